//! Names a fault that scrambles the picture, from the correlation of its fine detail.

use std::cell::OnceCell;

use chromacheck_oracle::reference::Fault;

use super::examination::{Doubt, Examination, Fit};
use super::thresholds;
use crate::fit::management::Management;
use crate::fit::model::{Model, Stream};
use crate::fit::scrambled::{Grain, Spots, correlation, votes};
use crate::grid::{Grid, Rgb, luma, ranked, tint};
use crate::placement::Placement;
use crate::screenshot::Screenshot;

/// At most this many models can be near the true one. The next best is typical of the rest.
const CROWD: usize = 10;

/// The spots of a stream at each grain. They take long to predict, so each is made when it is first needed.
pub struct Scramblings<'s, 'a> {
    stream: &'s Stream<'a>,
    spots: [OnceCell<Spots<'a>>; 2],
}

impl<'s, 'a> Scramblings<'s, 'a> {
    pub fn new(stream: &'s Stream<'a>) -> Self {
        Self { stream, spots: Default::default() }
    }

    /// The scrambling that fits one of `placements` best, if it fits far better than `rival`, or than the right picture.
    pub fn explain(
        &self,
        screenshot: &Screenshot,
        placements: &[Placement],
        rival: Option<(&Model, Management)>,
        grain: Grain,
    ) -> Option<Examination<'a>> {
        let spots = || self.spots[grain as usize].get_or_init(|| Spots::new(self.stream, grain));
        (!placements.is_empty()).then(|| explain(screenshot, spots(), placements, rival))?
    }

    /// The same at the finest grain that shows one. The coarse one fits more by chance, so its places must be likely.
    pub fn explain_at_any_grain(
        &self,
        screenshot: &Screenshot,
        placements: &[Placement],
        is_likely: impl Fn(&Placement) -> bool,
        rival: Option<(&Model, Management)>,
    ) -> Option<Examination<'a>> {
        self.explain(screenshot, placements, rival, Grain::Fine).or_else(|| {
            let likely: Vec<_> = placements.iter().copied().filter(is_likely).collect();
            self.explain(screenshot, &likely, rival, Grain::Coarse)
        })
    }
}

/// Failing all channels, a pitch may fit luma alone: chroma is elsewhere again when its plane's offset is wrong too.
fn explain<'a>(
    screenshot: &Screenshot,
    spots: &Spots<'a>,
    placements: &[Placement],
    rival: Option<(&Model, Management)>,
) -> Option<Examination<'a>> {
    let (rival, management) = rival.unwrap_or((&spots.right, Management::NONE));
    let rival = management.apply(&Grid { shape: [spots.places.len(), 1], cells: spots.colours(rival) }).cells;
    let seen: Vec<_> = placements.iter().map(|&placement| (placement, spots.seen(screenshot, placement))).collect();
    best(spots, &seen, &rival, false).or_else(|| best(spots, &seen, &rival, true))
}

fn best<'a>(
    spots: &Spots<'a>,
    seen: &[(Placement, Vec<Rgb>)],
    rival: &[Rgb],
    is_of_luma: bool,
) -> Option<Examination<'a>> {
    let reduced =
        |colours: &[Rgb]| Vec::from_iter(colours.iter().map(|&it| if is_of_luma { [luma(it); 3] } else { it }));
    let predictions: Vec<_> = spots.models.iter().map(|(_, colours)| reduced(colours)).collect();
    let scored = seen.iter().map(|(placement, seen)| {
        let seen = reduced(seen);
        let scores: Vec<f32> = predictions.iter().map(|predicted| correlation(&seen, predicted)).collect();
        (scores.iter().copied().fold(0.0, f32::max), *placement, seen, scores)
    });
    let (score, placement, seen, scores) = scored.reduce(|best, it| if it.0 > best.0 { it } else { best })?;
    let order = ranked(&scores);
    let (&first, others) = order.split_first()?;
    let (model, predicted) = (&spots.models[first].0, &predictions[first]);
    let doubt = thresholds::scrambling(score, others.get(CROWD).map(|&other| scores[other]), is_of_luma)?;
    let beats = |other: &[Rgb]| thresholds::spots_refute(votes(&seen, predicted, other));
    let scrambles_luma = || {
        let is_unlike = thresholds::is_unlike(correlation(predicted, &reduced(&spots.colours(&spots.right))));
        is_unlike && !model.source.sampling.has_pitch_of_chroma_alone()
    };
    if is_of_luma && !(model.faults == [Fault::PlanePitch] && scrambles_luma()) || !beats(&reduced(rival)) {
        return None;
    }
    // Luma outweighs chroma in a correlation, so chroma that alone is scrambled must show that by itself.
    let tints = |colours: &[Rgb]| colours.iter().map(|&it| tint(it)).collect::<Vec<_>>();
    let in_tints = |other: &[Rgb]| correlation(&tints(&seen), &tints(other));
    if !is_of_luma
        && model.source.sampling.has_pitch_of_chroma_alone()
        && !thresholds::is_chroma_scrambled(in_tints(predicted), in_tints(rival))
    {
        return None;
    }
    let is_rival = |&&other: &&usize| thresholds::is_rival(scores[other], score) && !beats(&predictions[other]);
    let rivals: Vec<_> = others.iter().take(CROWD).filter(is_rival).map(|&other| &spots.models[other].0).collect();
    let mut diagnosis = model.diagnosis(if is_of_luma { &[] } else { &rivals })?;
    diagnosis.also = Vec::from_iter(rivals.iter().map(|it| it.faults[0]).find(|fault| *fault != diagnosis.fault));
    Some(Examination {
        doubt: if diagnosis.also.is_empty() { doubt } else { Some(Doubt::Rivals) },
        right: Some(spots.right.clone()),
        explanation: Some(model.clone()),
        ..Examination::new(placement, Some(diagnosis), Fit::Detail { correlation: score, is_of_luma })
    })
}
