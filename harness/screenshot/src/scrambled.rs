//! Faults that scramble a picture, so that only its fine detail tells them apart: a wrong pitch, and codes that wrap.

use chromacheck_oracle::reference::{Fault, likely_models, pitch_models};

use crate::finding::{Doubt, Finding, Fit};
use crate::grid::{Grid, Moments, Rgb, channels, distance, in_parallel, is_known, quantile, ranked};
use crate::management::Management;
use crate::model::{Model, Stream};
use crate::placement::Placement;
use crate::screenshot::Screenshot;

const SPOTS: usize = 320;
/// A spot is a square of this share of the frame's height, and at least two texels.
const SPOT_SHARE: f64 = 1.0 / 150.0;
/// The least correlation that names a fault, and the least that is beyond doubt.
const LEAST: f32 = 0.7;
const SURE: f32 = 0.8;
/// Luma alone can fit a nearby pitch in a rectangle that is a little too small, so it must do better.
const SURE_OF_LUMA: f32 = 0.95;
/// More models than this cannot all be near the true one.
const CROWD: usize = 10;
/// The share of the spots that may be covered.
const COVERED: f32 = 0.2;

/// Small squares scattered over the frame, and their colours under each model.
pub struct Spots<'a> {
    right: Model<'a>,
    side: usize,
    frame: [usize; 2],
    /// The column and row of each, counted in spots.
    places: Vec<[usize; 2]>,
    models: Vec<(Model<'a>, Vec<Rgb>)>,
}

impl<'a> Spots<'a> {
    pub fn new(stream: &Stream<'a>) -> Self {
        let (right, frame) = (stream.right(0), stream.sides().map(|side| side as usize));
        let side = ((frame[1] as f64 * SPOT_SHARE).round() as usize).max(2).min(frame[0]).min(frame[1]);
        // A sequence of low discrepancy, from the plastic number.
        let place = |index: usize| {
            let shares = [0.754_877_666, 0.569_840_291].map(|step| (0.5 + step * index as f64).fract());
            [0, 1].map(|axis| (shares[axis] * (frame[axis] / side) as f64) as usize)
        };
        let mut spots = Self { right, side, frame, places: (0..SPOTS).map(place).collect(), models: Vec::new() };
        let shifts = likely_models(stream.readings[0]).into_iter().filter(|model| model.fault == Fault::BitShift);
        let models = pitch_models(stream.readings[0]).into_iter().chain(shifts).map(|model| spots.right.with(model));
        let models: Vec<_> = models.collect();
        spots.models = in_parallel(&models, &|model| {
            let colours = spots.colours(model);
            if 2 * colours.iter().filter(|it| is_known(**it)).count() >= SPOTS {
                return (model.clone(), colours);
            }
            // Padding crosses most spots, so it must be guessed.
            let model = model.sampled_by(model.sampling.with_zero_padding());
            (model.clone(), spots.colours(&model))
        });
        spots
    }

    /// Every row of a spot counts, since each is displaced differently, and two or three of its columns.
    fn colours(&self, model: &Model) -> Vec<Rgb> {
        let (rendering, side) = (model.render(self.frame), self.side);
        let columns = side.min(if side > 4 { 2 } else { 3 });
        let colour = |&[x, y]: &[usize; 2]| {
            let sample = |at: usize| {
                rendering.at(x * side + (2 * (at % columns) + 1) * side / (2 * columns), y * side + at / columns)
            };
            let moments = Moments::of((0..columns * side).map(sample));
            moments.mean().map(|level| if moments.count < (columns * side) as f32 { f32::NAN } else { level })
        };
        self.places.iter().map(colour).collect()
    }

    fn seen(&self, screenshot: &Screenshot, placement: Placement) -> Vec<Rgb> {
        let shares = |place: &[usize; 2]| {
            [0, 1].map(|axis| [0, 1].map(|end| ((place[axis] + end) * self.side) as f64 / self.frame[axis] as f64))
        };
        self.places.iter().map(|place| screenshot.mean(placement.part(shares(place)).area)).collect()
    }

    /// The scrambling that fits one of `placements` best, if it fits far better than `rival`, or than the right picture.
    /// Failing that, a pitch that fits luma alone: chroma is elsewhere again when its plane's offset is wrong too.
    pub fn explain(
        &self,
        screenshot: &Screenshot,
        placements: &[Placement],
        rival: Option<(&Model, Management)>,
    ) -> Option<Finding<'a>> {
        let (rival, management) = rival.unwrap_or((&self.right, Management::NONE));
        let rival = management.apply(&Grid { shape: [SPOTS, 1], cells: self.colours(rival) }).cells;
        let seen: Vec<_> = placements.iter().map(|&placement| (placement, self.seen(screenshot, placement))).collect();
        self.best(&seen, &rival, false).or_else(|| self.best(&seen, &rival, true))
    }

    fn best(&self, seen: &[(Placement, Vec<Rgb>)], rival: &[Rgb], is_of_luma: bool) -> Option<Finding<'a>> {
        let luma = |[r, g, b]: Rgb| [0.25 * r + 0.65 * g + 0.1 * b; 3];
        let reduced = |colours: &[Rgb]| -> Vec<Rgb> {
            colours.iter().map(|&it| if is_of_luma { luma(it) } else { it }).collect()
        };
        let models: Vec<_> = self.models.iter().map(|(_, colours)| reduced(colours)).collect();
        let scored = seen.iter().map(|(placement, seen)| {
            let seen = reduced(seen);
            let scores: Vec<f32> = models.iter().map(|model| correlation(&seen, model)).collect();
            (scores.iter().copied().fold(0.0, f32::max), *placement, seen, scores)
        });
        let (correlation, placement, seen, scores) = scored.reduce(|best, it| if it.0 > best.0 { it } else { best })?;
        let order = ranked(&scores);
        let (&first, others) = order.split_first()?;
        let model = &self.models[first].0;
        // Any large error of pitch smears each row alike, so the right one must stand out from the crowd.
        let stands_out = others.get(CROWD).is_none_or(|&other| 1.0 - correlation < 0.6 * (1.0 - scores[other]));
        let scrambles_luma = || self::correlation(&models[first], &reduced(&self.colours(&self.right))) < LEAST;
        let is_convincing = match is_of_luma {
            true => stands_out && correlation >= SURE && model.faults == [Fault::PlanePitch] && scrambles_luma(),
            false => correlation >= if stands_out { LEAST } else { SURE },
        };
        if !is_convincing || !beats(&seen, &models[first], &reduced(rival)) {
            return None;
        }
        let is_rival =
            |&&other: &&usize| scores[other] > correlation - 0.03 && !beats(&seen, &models[first], &models[other]);
        let rivals: Vec<_> = others.iter().take(CROWD).filter(is_rival).map(|&other| &self.models[other].0).collect();
        let mut diagnosis = model.diagnosis()?;
        for rival in rivals.iter().filter(|_| !is_of_luma).take(2) {
            *diagnosis.particulars.get_or_insert_default() += &format!("; or else {}", rival.particulars);
        }
        diagnosis.also = Vec::from_iter(rivals.iter().map(|it| it.faults[0]).find(|fault| *fault != diagnosis.fault));
        let doubt = (!diagnosis.also.is_empty() || !stands_out).then_some(Doubt::Rivals);
        let sure = if is_of_luma { SURE_OF_LUMA } else { SURE };
        Some(Finding {
            doubt: doubt.or((correlation < sure).then_some(Doubt::PoorFit)),
            right: Some(self.right.clone()),
            explanation: Some(model.clone()),
            ..Finding::new(placement, Some(diagnosis), Fit::Detail { correlation, is_of_luma })
        })
    }
}

/// Lin's concordance: a correlation that also falls when the means or the contrasts differ. It leaves out the spots
/// that fit worst, and is NaN where too little is known or varies.
fn correlation(seen: &[Rgb], predicted: &[Rgb]) -> f32 {
    let pairs: Vec<_> =
        seen.iter().zip(predicted).map(|(&a, &b)| (a, b, distance(a, b))).filter(|it| !it.2.is_nan()).collect();
    let worst = quantile(pairs.iter().map(|it| it.2).collect(), 1.0 - COVERED).max(20.0);
    let kept = || pairs.iter().filter(|it| it.2 <= worst);
    let [one, other] = [Moments::of(kept().map(|it| it.0)), Moments::of(kept().map(|it| it.1))];
    let misses = kept().map(|it| it.2 * it.2).sum::<f32>() / one.count;
    let by_chance = one.spread().powi(2) + other.spread().powi(2) + distance(one.mean(), other.mean()).powi(2);
    if 4 * pairs.len() < SPOTS || other.spread() < 4.0 { f32::NAN } else { 1.0 - misses / by_chance }
}

/// Whether, where two predictions differ, the spots side with the first.
fn beats(seen: &[Rgb], first: &[Rgb], second: &[Rgb]) -> bool {
    let [mut differing, mut votes, mut against] = [0; 3];
    for ((&seen, &first), &second) in seen.iter().zip(first).zip(second) {
        let apart = distance(first, second);
        if apart > 12.0 && is_known(channels(|at| seen[at] + apart)) {
            let [one, other] = [first, second].map(|predicted| distance(seen, predicted));
            differing += 1;
            votes += usize::from(one < 0.6 * other && one < apart);
            against += usize::from(other < 0.6 * one && other < apart);
        }
    }
    votes >= SPOTS / 25 && votes >= 4 * against && 5 * votes >= 2 * differing
}
