//! A right picture in RGB, turned back into the frames that it may have come from.

use itertools::Itertools;

use chromacheck_core::frame::{Format, Picture};
use chromacheck_core::model::{ColourModel, Range, SamplerState, Size};
use chromacheck_oracle::reference::{Converter, Fault, Sampling};

use super::borders::is_framed;
use super::chroma;
use super::examination::{Examination, Fit, Grounds, Undecided, Unseen};
use super::examine::examine_copies;
use super::thresholds;
use crate::fit::kinship;
use crate::fit::model::{Stated, Stream};
use crate::grid::{in_parallel, ranked, shape};
use crate::locate::pairing::{self, Pairing};
use crate::placement::{Area, Orientation, Placement};
use crate::screenshot::Screenshot;

/// The likeliest frame keeps its size up to this many pixels, so that a pitch can be told. The others are small.
const MOST_PIXELS: [f64; 2] = [1920.0 * 1200.0, 640.0 * 360.0];

pub struct GoodPicture {
    /// The video's place in the picture.
    pub area: Area,
    frames: Vec<(Picture, SamplerState)>,
}

impl GoodPicture {
    /// The stream may be of any of these models and ranges, the likeliest first.
    pub fn new(picture: &Screenshot, area: Area, streams: &[(ColourModel, Range)]) -> Self {
        let format: Format = "nv24".parse().expect("NV24 is a format");
        let frame = |(index, &(model, range)): (usize, &(ColourModel, Range))| {
            let [width, height] = area.sides();
            let shape = shape(area.pixels().min(MOST_PIXELS[index.min(1)]), width / height);
            let conversion = Converter::new(model, range, 8);
            let row = |&y: &usize| {
                let row = area.part([[0.0, 1.0], [y, y + 1].map(|edge| edge as f64 / shape[1] as f64)]);
                picture.means(row, [shape[0], 1]).map(|colour| conversion.codes(colour.map(|it| f64::from(it) / 255.0)))
            };
            let rows = in_parallel(&Vec::from_iter(0..shape[1]), &row);
            let size = Size::new(shape[0] as u32, shape[1] as u32);
            let frame = Picture::from_fn(format, size, |channel, x, y| rows[y as usize].at(x as usize, 0)[channel]);
            (frame, SamplerState { model, range, ..SamplerState::default() })
        };
        Self { area, frames: streams.iter().enumerate().map(frame).collect() }
    }

    /// Every copy. The first is looked for only at `near`.
    pub fn examine(
        &self,
        screenshot: &Screenshot,
        near: Option<Area>,
        given: Option<Area>,
        unmanaged: bool,
    ) -> Vec<Examination<'_>> {
        let readings: Vec<_> = self.frames.iter().map(|(frame, state)| Sampling::new(frame, *state, false)).collect();
        let likeliest = Stream::new(readings[0], Stated { matrix: true, unmanaged, ..Stated::default() });
        let stream =
            Stream { readings, is_of_screenshot: true, is_reduced: self.area.pixels() > MOST_PIXELS[0], ..likeliest };
        let mut copies = examine_copies(screenshot, &stream, near, given);
        for examined in copies.iter_mut().filter(|it| matches!(it.fit, Fit::Colours { .. }) && !it.is_unexplained()) {
            examined.unseen.extend(chroma::FAULTS.map(|fault| (fault, Unseen::NoFrame)));
        }
        copies
    }
}

/// Where the video may lie in both pictures, the likeliest first. `given` is its place in the screenshot.
pub fn pairings(good: &Screenshot, shot: &Screenshot, given: Option<Area>) -> Vec<Pairing> {
    pairing::pairings(good, shot, given, &|whole, others| kin_of(good, whole, shot, others))
}

/// The one of `others` that has the shape of `whole`, and holds the same picture in any colours.
fn kin_of(good: &Screenshot, whole: Area, shot: &Screenshot, others: &[Area]) -> Option<Area> {
    let aspect = whole.sides()[0] / whole.sides()[1];
    let colours = good.means(whole, kinship::cells(aspect));
    // The first is all of the screenshot but a letterbox, or was given.
    let framed = others.iter().filter(|&&it| it == others[0] || is_framed(shot, it));
    let turned = framed.flat_map(|&area| Orientation::ALL[..4].iter().map(move |&turn| Placement::new(area, turn)));
    let places = turned.filter(|it| thresholds::has_shape(it.stretch(aspect))).collect_vec();
    let kinships = places.iter().map(|&it| kinship::kinship(&colours, shot, it)).collect_vec();
    let best = *ranked(&kinships).first().filter(|&&at| thresholds::is_kin(kinships[at]))?;
    Some(places[best].area)
}

/// Any two rectangles differ. A guess that fits in one place and not in another is only partly the video.
pub fn is_one_video(examined: &Examination) -> bool {
    let is_wrong_all_over = examined.is_recoloured || thresholds::fits_nowhere(examined.fit.score());
    let placement = examined.placement;
    let is_small_part = placement.window.is_some_and(|it| thresholds::is_small_part(placement.shown_share(it)));
    let is_matched =
        examined.grounds == Grounds::Edges && (is_wrong_all_over || examined.stain.is_some()) && !is_small_part;
    // The corners of two windows are roughly alike, and their flat colours fit.
    let is_roughly_alike = examined.grounds == Grounds::Edges && !thresholds::is_found(examined.likeness, false);
    let is_chance = examined.is_right() && is_roughly_alike && !thresholds::is_clean(examined.fit.score());
    // A part of a pattern is often like its own mirror image.
    let is_chance = is_chance || examined.has(Fault::Flipped) && !examined.is_sure();
    examined.undecided != Some(Undecided::Covered) && (is_matched || !examined.is_unexplained() && !is_chance)
}

/// Two screenshots may share more than the video, so a plain fault in any pairing outweighs a pass in a part. `share` is
/// how much of the right picture this pairing has. A later one that is a small part of it may take in its window, whose
/// other colours are no stain.
pub fn settles_pairing(copies: &[Examination], share: f64, is_first: bool) -> bool {
    let examined = &copies[0];
    match examined.diagnosis {
        None if copies.iter().any(|it| it.diagnosis.is_some() && !it.is_unexplained()) => is_first,
        None => examined.is_right() && thresholds::is_whole_picture(share, examined.fit.score()),
        Some(_) => examined.is_sure() || examined.stain.is_some() && (is_first || thresholds::is_bare_video(share)),
    }
}

/// Whether the two rectangles surely hold one picture, whose colours are not shown to be right.
pub fn is_left_open(examined: &Examination) -> bool {
    let is_of_colours = matches!(
        examined.undecided,
        Some(Undecided::Rival(_) | Undecided::Faint(_) | Undecided::Slight(_) | Undecided::Loose)
    );
    is_of_colours && thresholds::is_mostly_fitted(examined.fit.score())
}

pub fn is_part_of(area: Area, whole: Area) -> bool {
    thresholds::is_a_nudge(area.share_under(&[whole])) && !thresholds::is_a_nudge(area.overlap(whole))
}

/// A pairing that leaves anything open comes after any that does not.
pub fn worth_of_pairing(copies: &[Examination]) -> f32 {
    // A fault that may be there is not ruled out by a part that does not show it.
    let is_unjudged = |it: &Examination| {
        it.undecided.as_ref().is_some_and(|why| !matches!(why, Undecided::Rival(_) | Undecided::Faint(_)))
    };
    let is_open = copies[0].is_unexplained() || copies.iter().any(is_unjudged);
    // What a pass leaves out of the right picture may be the very part that is wrong.
    let is_partial = copies[0].is_right() && copies[0].placement.is_cropped();
    if is_open { 0.0 } else { copies[0].fit.score() * if is_partial { 0.5 } else { 1.0 } }
}

pub use thresholds::is_better_pairing;
