//! Faults that scramble a picture, so that only its fine detail tells them apart: a wrong pitch, and codes that wrap.

use chromacheck_oracle::reference::{Fault, Tier};

use super::evidence::Votes;
use super::model::{Model, Stream};
use crate::grid::{Moments, Rgb, UNKNOWN, channels, distance, in_parallel, is_known, quantile};
use crate::placement::{Area, Placement};
use crate::screenshot::Screenshot;

const SPOTS: usize = 320;
/// A spot is a square of this share of the frame's height, and at least two texels: a fine one, and a coarse one.
const SPOT_SHARES: [f64; 2] = [1.0 / 150.0, 1.0 / 55.0];
/// The share of the spots that may be covered.
const COVERED: f32 = 0.2;

#[derive(Clone, Copy, PartialEq)]
pub enum Grain {
    /// Tells any pitch from the next, and assumes nothing of what pads the rows.
    Fine,
    /// Survives scaling down and JPEG. It has only the pitches that decoders use, with zeros in their padding.
    Coarse,
}

/// Small squares scattered over the frame, and their colours under each model.
pub struct Spots<'a> {
    pub right: Model<'a>,
    side: usize,
    frame: [usize; 2],
    /// The column and row of each, counted in spots.
    pub places: Vec<[usize; 2]>,
    pub models: Vec<(Model<'a>, Vec<Rgb>)>,
}

impl<'a> Spots<'a> {
    /// With no models.
    pub fn bare(stream: &Stream<'a>, grain: Grain) -> Self {
        let (right, frame) = (stream.right(0), stream.sides().map(|side| side as usize));
        let side =
            ((frame[1] as f64 * SPOT_SHARES[grain as usize]).round() as usize).max(2).min(frame[0]).min(frame[1]);
        // A sequence of low discrepancy, from the plastic number.
        let place = |index: usize| {
            let shares = [0.754_877_666, 0.569_840_291].map(|step| (0.5 + step * index as f64).fract());
            [0, 1].map(|axis| (shares[axis] * (frame[axis] / side) as f64) as usize)
        };
        Self { right, side, frame, places: (0..SPOTS).map(place).collect(), models: Vec::new() }
    }

    pub fn new(stream: &Stream<'a>, grain: Grain) -> Self {
        let mut spots = Self::bare(stream, grain);
        let tried = [(Fault::PlanePitch, Tier::Pitch), (Fault::BitShift, Tier::Likely)];
        let models = tried.into_iter().flat_map(|(fault, tier)| spots.right.source.with_fault(fault, tier));
        let is_tried = |it: &Model| {
            grain == Grain::Fine || it.faults == [Fault::PlanePitch] && !it.source.sampling.has_unusual_pitch()
        };
        let models: Vec<_> = models.map(|model| spots.right.with(model)).filter(is_tried).collect();
        spots.models = in_parallel(&models, &|model| {
            let colours = if grain == Grain::Fine { spots.colours(model) } else { Vec::new() };
            if 2 * colours.iter().filter(|it| is_known(**it)).count() >= SPOTS {
                return (model.clone(), colours);
            }
            // Padding crosses most spots, so it must be guessed.
            let model = model.sampled_by(model.source.sampling.with_zero_padding());
            (model.clone(), spots.colours(&model))
        });
        spots
    }

    /// Every row of a spot counts, since each is displaced differently, and two or three of its columns.
    pub fn colours(&self, model: &Model) -> Vec<Rgb> {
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

    pub fn seen(&self, screenshot: &Screenshot, placement: Placement) -> Vec<Rgb> {
        let shares = |place: &[usize; 2]| {
            [0, 1].map(|axis| [0, 1].map(|end| ((place[axis] + end) * self.side) as f64 / self.frame[axis] as f64))
        };
        let is_shown = |spot: Area| placement.window.is_none_or(|window| spot.within(window) == spot);
        let spots = self.places.iter().map(|place| placement.part(shares(place)).area);
        spots.map(|spot| if is_shown(spot) { screenshot.mean(spot) } else { UNKNOWN }).collect()
    }
}

/// Lin's concordance: a correlation that also falls when the means or the contrasts differ. It leaves out the spots
/// that fit worst, and is NaN where too little is known or varies.
pub fn correlation(seen: &[Rgb], predicted: &[Rgb]) -> f32 {
    let pairs: Vec<_> =
        seen.iter().zip(predicted).map(|(&a, &b)| (a, b, distance(a, b))).filter(|it| !it.2.is_nan()).collect();
    let worst = quantile(pairs.iter().map(|it| it.2).collect(), 1.0 - COVERED).max(20.0);
    let kept = || pairs.iter().filter(|it| it.2 <= worst);
    let [one, other] = [Moments::of(kept().map(|it| it.0)), Moments::of(kept().map(|it| it.1))];
    let misses = kept().map(|it| it.2 * it.2).sum::<f32>() / one.count;
    let by_chance = one.spread().powi(2) + other.spread().powi(2) + distance(one.mean(), other.mean()).powi(2);
    if 4 * pairs.len() < SPOTS || other.spread() < 4.0 { f32::NAN } else { 1.0 - misses / by_chance }
}

/// The spots in which two predictions differ, and how many of them side with each.
pub fn votes(seen: &[Rgb], first: &[Rgb], second: &[Rgb]) -> Votes {
    let mut votes = Votes::default();
    for ((&seen, &first), &second) in seen.iter().zip(first).zip(second) {
        let apart = distance(first, second);
        if apart > 12.0 && is_known(channels(|at| seen[at] + apart)) {
            let [one, other] = [first, second].map(|predicted| distance(seen, predicted));
            votes.differing += 1;
            votes.first += usize::from(one < 0.6 * other && one < apart);
            votes.second += usize::from(other < 0.6 * one && other < apart);
        }
    }
    votes
}
