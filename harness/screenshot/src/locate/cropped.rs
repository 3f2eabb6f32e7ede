//! Finds a video of which only a part is shown. The search runs the other way: for the screenshot's rectangles, in the frame.

use super::rectangles::{likeliest, rectangles};
use super::template::{CERTAIN, Match, Search, Template};
use crate::grid::{Grid, Rgb, shape};
use crate::placement::{Area, Placement};
use crate::screenshot::Screenshot;

/// The frame is searched at about this size.
const FRAME_PIXELS: f64 = 640.0 * 360.0;
/// The smallest part that is searched for, as a share of the frame's longer side.
const LEAST_SHARE: f64 = 0.26;
/// How many rectangles are searched for: for the first copy of a video, and for another.
const SEEDS: [usize; 2] = [4, 1];

/// A frame, for parts of it to be found in.
pub struct WholeFrame(Screenshot);

impl WholeFrame {
    /// `draw` gives the right picture, which is `aspect` times wider than high, in these columns and rows.
    pub fn new(aspect: f64, draw: impl FnOnce([usize; 2]) -> Grid<Rgb>) -> Self {
        Self(Screenshot::of_colours(&draw(shape(FRAME_PIXELS, aspect))))
    }

    /// Where the whole frame would lie. Its window is the rectangle that matched, and more of it may be shown.
    pub fn find(&self, screenshot: &Screenshot, search: Search, given: Option<Area>) -> Option<Match> {
        let found = || {
            let mut free = rectangles(screenshot);
            free.retain(|&area| area.share_under(search.taken) < 0.1 && area.within(search.within) == area);
            let mut seeds = likeliest(screenshot, &free);
            seeds.truncate(SEEDS[usize::from(!search.taken.is_empty())]);
            // A video may have no borders to be seen, and it most often covers the middle of the screen.
            seeds.extend(search.taken.is_empty().then(|| search.within.part([[0.25, 0.75]; 2])));
            seeds
        };
        let mut best: Option<Match> = None;
        for seed in given.map_or_else(found, |area| vec![area]) {
            let found = self.around(screenshot, seed).filter(|it| best.is_none_or(|best| it.likeness > best.likeness));
            best = found.or(best);
            if best.is_some_and(|it| it.likeness >= CERTAIN) {
                break;
            }
        }
        best
    }

    fn around(&self, screenshot: &Screenshot, seed: Area) -> Option<Match> {
        let (frame, template) = (self.0.area(), Template::of(screenshot, seed));
        let search = Search { least_share: LEAST_SHARE, ..Search::of(frame) };
        let Match { placement: part, likeness } = *template.find(&self.0, search, &[]).first()?;
        let shown = Placement { area: seed, orientation: part.orientation.inverse(), window: Some(seed) };
        Some(Match { placement: shown.part(part.area.shares_of(frame)), likeness })
    }
}
