//! Names a plane's offset that is too far out to be measured, from the frames that a decoder's usual heights would give.

use chromacheck_core::model::Transfer;
use chromacheck_oracle::reference::Fault;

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
    let offsets = candidates.offsets();
    let error = |&place: &Placement| {
        let error = offsets.rough_error(screenshot, place);
        if thresholds::may_be_offset(error, candidates.rough_error(screenshot, place)) { -error } else { f32::NAN }
    };
    let place = places[*ranked(&places.iter().map(error).collect::<Vec<_>>()).first()?];
    let examined = colours::explain_among(offsets, screenshot, place);
    let screen = screenshot.area();
    let is_better = found.is_none_or(|it| {
        let covered = place.shown(screen).share_under(&[it.placement.shown(screen)]) as f32;
        it.is_unexplained() || thresholds::is_offset_better(examined.fit, it.fit, covered, it.has(Fault::PaddingRead))
    });
    let fits = thresholds::fits_without_edges(examined.fit.score()) && examined.grounds >= Grounds::Pattern;
    (examined.has(Fault::PlaneOffset) && fits && is_better).then(|| whole::account_for(offsets, screenshot, examined))
}
