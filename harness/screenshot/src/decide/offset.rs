//! Names a plane's offset that is too far out to be measured, from the frames that a decoder's usual heights would give.

use chromacheck_core::model::Transfer;
use chromacheck_oracle::reference::Fault;

use super::borders::is_framed;
use super::examination::{Examination, Grounds};
use super::{colours, thresholds, whole};
use crate::fit::colours::Candidates;
use crate::grid::ranked;
use crate::placement::Placement;
use crate::screenshot::Screenshot;

/// The offset that fits one of `places` best, if it accounts for the video better than `found` does.
pub fn explain<'a>(
    candidates: &Candidates<'_, 'a>,
    screenshot: &Screenshot,
    places: &[Placement],
    found: Option<&Examination>,
) -> Option<Examination<'a>> {
    let is_of_place = |it: &&Examination| it.has(Fault::PlaneOffset) || it.has(Fault::ChromaDisplaced);
    let is_measured = found.filter(is_of_place).is_some_and(Examination::is_settled);
    if places.is_empty() || is_measured || candidates.stream.transfer != Transfer::Sdr {
        return None;
    }
    let (offsets, screen) = (candidates.offsets(), screenshot.area());
    // A place must not fit better by leaving out a part of a video that has been explained.
    let leaves_out = |place: Placement| {
        let shown = found
            .filter(|it| it.is_sure() && is_framed(screenshot, it.placement.area))
            .map(|it| it.placement.shown(screen));
        shown.is_some_and(|it| !thresholds::is_a_nudge(it.share_under(&[place.shown(screen)])))
    };
    let error = |&place: &Placement| {
        let error = offsets.rough_error(screenshot, place);
        // An offset of a few rows is too small for the rough cells, and shows as a stain or a band along an edge.
        let is_stained =
            found.is_some_and(|it| (it.stain.is_some() || has_band(it)) && it.placement.area == place.area);
        let may_be = is_stained || thresholds::may_be_offset(error, candidates.rough_error(screenshot, place));
        if may_be && !leaves_out(place) { -error } else { f32::NAN }
    };
    let place = places[*ranked(&places.iter().map(error).collect::<Vec<_>>()).first()?];
    let examined = colours::explain_among(offsets, screenshot, place);
    let is_better = found.is_none_or(|it| {
        let covered = place.shown(screen).share_under(&[it.placement.shown(screen)]) as f32;
        let explains_band = has_band(it) && thresholds::fits_less(it.fit.score(), examined.fit.score());
        it.is_unexplained()
            || explains_band
            || thresholds::is_offset_better(examined.fit, it.fit, covered, it.has(Fault::PaddingRead))
    });
    let fits = thresholds::fits_without_edges(examined.fit.score()) && examined.grounds >= Grounds::Pattern;
    (examined.has(Fault::PlaneOffset) && fits && is_better).then(|| whole::account_for(offsets, screenshot, examined))
}

/// Whether a picture has no fault, though most of the frame's first row of cells does not fit. That is where chroma that is
/// read too early has luma in it, and in a grey scene nothing else shows the offset.
fn has_band(examined: &Examination) -> bool {
    let first = examined.fitting.iter().flat_map(|it| it.row(0)).flatten();
    (examined.diagnosis.is_none() || examined.may_be_covered)
        && first.map(|&fits| if fits { -1 } else { 1 }).sum::<i32>() > 0
}
