//! Names a wrong siting or chroma filter, in a video whose colours are explained.

use chromacheck_core::model::{Filter, Siting};
use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::reference::{Fault, FaultModel, Tier};

use super::displaced::Displacement;
use super::examination::{Assumption, Doubt, Examination, Undecided, Unseen};
use super::thresholds;
use crate::fit::chroma::{Gauge, Measure, STEP, tiles};
use crate::fit::model::Stream;
use crate::screenshot::Screenshot;

pub const FAULTS: [Fault; 2] = [Fault::WrongSiting, Fault::WrongChromaFilter];

/// Adds what the video shows of siting and of the chroma filter to `examined`, whose colours are explained.
pub fn examine(screenshot: &Screenshot, stream: &Stream, examined: &mut Examination) {
    let Some(model) = examined.explanation.clone() else { return };
    let right = stream.readings[model.reading];
    if right.halved() == [false; 2] || model.source.sampling.halved() != right.halved() {
        return;
    }
    if examined.management.tones.is_some() {
        return examined.unseen.extend(FAULTS.map(|fault| (fault, Unseen::ToneMapped)));
    }
    let (placement, stated, state) = (examined.placement, stream.stated, right.state());
    let scale = (placement.sides()[0] / stream.sides()[0]).min(placement.sides()[1] / stream.sides()[1]);
    if thresholds::is_downscaled(scale) {
        return examined.unseen.extend(FAULTS.map(|fault| (fault, Unseen::Downscaled)));
    }
    let (frame, tiles) = (stream.sides().map(|side| side as usize), tiles(&model, examined.fitting.as_ref()));
    let gauge = Gauge { screenshot, placement, model: &model, management: examined.management, frame, tiles };
    let name = |fault: Fault, offset: [f64; 2], filter: Filter| {
        let is_it =
            |it: &&FaultModel| (it.sampling.chroma_offset(), it.sampling.state().chroma_filter) == (offset, filter);
        FaultModel::right(right).with_fault(fault, Tier::Likely).iter().find(is_it).map(Diagnosis::of_model)
    };

    let measure = |offset| {
        let measures = gauge.measure(offset, 2);
        [0, 1].map(|axis| if right.halved()[axis] { measures[axis] } else { Measure::default() })
    };
    // A scene that is like its mirror image may have been placed as that, which turns any siting round.
    let may_be_mirrored = !stated.siting
        && (examined.unseen.iter().any(|(fault, _)| *fault == Fault::Flipped)
            || placement.orientation.is_mirrored() && !examined.has(Fault::Flipped));
    let (asked, apart) = (right.chroma_offset(), measure(right.chroma_offset()));
    let Some((offset, is_sure)) = siting(measure, asked, apart).filter(|_| !may_be_mirrored) else {
        if stated.siting && apart.into_iter().any(thresholds::is_off_its_siting) {
            let rival = Diagnosis::of(Fault::WrongSiting, "chroma lies off the stated siting, and at no other");
            examined.withhold_pass(Undecided::Faint(rival));
        }
        return examined.unseen.extend(FAULTS.map(|fault| (fault, Unseen::NoDetail)));
    };
    // Over a whole texel, the two filters give the same for chroma that is cosited.
    // A nearest filter puts it at a midpoint: its own, or by a tie the one before.
    let is_nearest_place = |axis: usize| offset[axis] == 0.0 || offset[axis] == 2.0 * right.chroma_offset()[axis];
    let is_midpoint = (0..2).all(|axis| !right.halved()[axis] || is_nearest_place(axis));
    let steps = is_midpoint.then(|| gauge.measure(offset, 0)[2]);
    let filter = steps.and_then(|steps| thresholds::chroma_filter(steps, screenshot.is_lossy));
    match filter {
        None if stated.chroma_filter => examined.unseen.push((Fault::WrongChromaFilter, Unseen::NoDetail)),
        Some(filter) if stated.chroma_filter && filter != state.chroma_filter => {
            name(Fault::WrongChromaFilter, right.chroma_offset(), filter).into_iter().for_each(|it| examined.add(it));
        }
        Some(Filter::Nearest) if !stated.chroma_filter => examined.assumptions.push(Assumption::NearestChroma),
        _ => {}
    }
    // The specification lets nearest chroma lie at the midpoint, whatever was asked.
    if is_midpoint && filter.unwrap_or(state.chroma_filter) == Filter::Nearest {
        return;
    }
    let usual =
        offset.map(|offset| [(0.0, Siting::Midpoint), (STEP, Siting::Cosited)].into_iter().find(|it| it.0 == offset));
    match (name(Fault::WrongSiting, offset, state.chroma_filter), usual) {
        (None, _) if offset == right.chroma_offset() => {}
        // libswscale's bilinear path has put it there for years, and it is no further out than another siting is.
        (_, [Some(_), None]) if !stated.siting && offset[1] == -STEP => {
            examined.assumptions.push(Assumption::LowChroma)
        }
        (None, _) => {
            let by = [0, 1].map(|axis| 2.0 * (right.chroma_offset()[axis] - offset[axis]));
            examined.add(Displacement([by; 2]).diagnosis(false));
            examined.doubt_if(!is_sure, Doubt::PoorFit);
        }
        (Some(_), [Some(x), Some(y)]) if !stated.siting => examined.assumptions.push(Assumption::Siting([x.1, y.1])),
        // JPEG has chroma at the midpoint itself, and pulls a video's towards that.
        (Some(diagnosis), _) if is_midpoint && screenshot.is_lossy && !thresholds::is_whole_step(apart) => {
            examined.withhold_pass(Undecided::Faint(diagnosis));
        }
        (Some(diagnosis), _) if is_midpoint && filter.is_none() => {
            // Either puts chroma there. What compression has left of a nearest filter's steps says which is likelier.
            let nearest = name(Fault::WrongChromaFilter, right.chroma_offset(), Filter::Nearest);
            examined.add(
                match nearest.filter(|_| stated.chroma_filter && steps.is_some_and(thresholds::may_be_steps)) {
                    Some(nearest) => Diagnosis { also: vec![Fault::WrongSiting], ..nearest },
                    None => Diagnosis { also: vec![Fault::WrongChromaFilter], ..diagnosis },
                },
            );
            examined.doubt = Some(Doubt::Rivals);
        }
        (Some(diagnosis), _) => {
            examined.add(diagnosis);
            examined.doubt_if(!is_sure, Doubt::PoorFit);
        }
    }
}

/// Starts at `asked`, from which chroma lies `apart`, and moves to the siting that leaves no displacement. Also says
/// whether that is beyond doubt.
fn siting(
    measure: impl Fn([f64; 2]) -> [Measure; 2],
    asked: [f64; 2],
    apart: [Measure; 2],
) -> Option<([f64; 2], bool)> {
    let mut offset = asked;
    for turn in 0..3 {
        let left = if turn == 0 { apart } else { measure(offset) };
        if left.into_iter().all(thresholds::is_sited) {
            return Some((offset, left.into_iter().all(thresholds::is_surely_sited)));
        }
        offset = [0, 1].map(|axis| (offset[axis] + STEP * left[axis].value.round()).clamp(-3.0 * STEP, 4.0 * STEP));
    }
    None
}
