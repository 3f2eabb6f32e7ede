//! Finds the window of a video of which only a part is shown.

use super::Account;
use crate::decide::borders::is_outline;
use crate::decide::{hdr, thresholds};
use crate::grid::{Moments, distance};
use crate::placement::{Area, Placement};

impl Account<'_, '_, '_> {
    pub(super) fn find_window(&mut self) {
        let (screen, seed) = (self.screenshot.area(), self.aligned.window);
        if seed.is_none() && self.examined.is_settled() {
            return;
        }
        let shown = self.detail.window(self.screenshot, self.aligned);
        // The rectangle that matched is a part of the window, unless its colours are too wrong to find the rest by.
        let is_fitted = self.examined.is_sure() || self.examined.may_be_covered;
        let is_window = |seed: &Area| {
            let is_enclosed = thresholds::is_enclosed(self.screenshot.borders().supports(*seed, 2));
            thresholds::is_whole_window(seed.pixels() / shown.pixels(), is_fitted, is_enclosed)
        };
        let window = seed.filter(is_window).unwrap_or(shown);
        let cropped = Placement { window: self.crop(window), ..self.aligned };
        let (is_crop, share) = (cropped.window.is_some(), cropped.shown_share(screen));
        if is_crop && seed.is_some() {
            self.aligned = cropped;
            self.adopt(hdr::explain(self.candidates, self.screenshot, cropped));
        } else if is_crop && thresholds::is_window(share) {
            self.try_at(cropped);
            self.aligned.window = self.examined.placement.window;
        } else if seed.is_some() {
            self.aligned.window = None;
            self.adopt(hdr::explain(self.candidates, self.screenshot, self.aligned));
        }
    }

    /// `window`, at each side on which it is a crop. A player crops both sides alike, or the video ends where its window
    /// or the screen does. If the rest of the frame's own rectangle can still be made out, that rest is covered or wrong.
    /// If the picture goes on beyond the window, it is of another frame, as in a pan.
    fn crop(&self, window: Area) -> Option<Area> {
        let (screen, whole) = (self.screenshot.area(), self.aligned.area);
        let (shares, shown) = (whole.shares_of(window), window.within(screen));
        let has_border = |area: Area, axis: usize, end: usize, reach: i32| {
            let mut line = shown;
            line.0[axis] = area.0[axis];
            thresholds::is_border(self.screenshot.borders().support_near(line, axis, end, reach))
        };
        // A window is found to within a few of the detail's cells.
        let reach = 2 + (3.0 * self.aligned.sides()[0] / self.detail.predicted.shape[0] as f64) as i32;
        let ends_there = |axis: usize, end: usize| {
            let (mut beyond, mut shape) = (shown, [32; 2]);
            let at = shown.0[axis][end] + [-1.5, 1.5][end] * f64::from(reach);
            (beyond.0[axis], shape[axis]) = ([at - 1.0, at + 1.0], 1);
            let beyond = Moments::of(self.screenshot.means(beyond, shape).cells.into_iter());
            has_border(shown, axis, end, reach)
                || thresholds::is_black_bar(beyond.spread(), distance(beyond.mean(), [0.0; 3]))
        };
        // A line of the desktop may lie where the frame would end, but then no side of the video leads to it.
        let has_flank = |axis: usize, end: usize| {
            let mut rest = shown;
            rest.0[axis] = [[whole.0[axis][0], shown.0[axis][0]], [shown.0[axis][1], whole.0[axis][1]]][end];
            let support = |side| self.screenshot.borders().support_near(rest.within(screen), 1 - axis, side, reach);
            (0..2).any(|side| thresholds::is_border(support(side)))
        };
        let cuts = |axis: usize| [shares[axis][0], 1.0 - shares[axis][1]];
        let is_open = |axis: usize, end: usize| {
            !thresholds::is_cut(cuts(axis)[end]) || !has_border(whole, axis, end, 2) || !has_flank(axis, end)
        };
        let is_crop = |axis: usize, end: usize| {
            thresholds::is_centred(cuts(axis)) || is_open(axis, end) && (0..2).all(|end| ends_there(axis, end))
        };
        let is_large = shown.sides().iter().all(|&side| side >= crate::SMALLEST as f64);
        // A zoom leaves the window the frame's shape.
        let zoomed = Placement::new(shown, self.aligned.orientation);
        let is_zoom = is_outline(self.screenshot, zoomed, self.candidates.stream.aspect())
            && (0..2).any(|axis| (0..2).all(|end| is_crop(axis, end)));
        let side = |axis: usize, end: usize| {
            let ends = if is_large && (is_zoom || is_crop(axis, end)) { window } else { whole };
            ends.0[axis][end]
        };
        Some(Area([0, 1].map(|axis| [0, 1].map(|end| side(axis, end)))))
            .filter(|it| it.distance(whole) >= thresholds::BORDER_PIXELS)
    }
}
