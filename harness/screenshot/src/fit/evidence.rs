//! The cells of a video as the screenshot has them, each with how far it can be trusted.

use super::model::Model;
use super::slack::{ROUNDING_LIMITS, Slack};
use crate::grid::{Grid, Moments, Rgb, channels, dimmed_tint, distance, dot, is_known, quantile, shape, tint};
use crate::placement::Placement;
use crate::screenshot::Screenshot;

const MOST_CELLS: f64 = 1296.0;
/// A video that is shown in part gets more cells, up to this many times as many.
const MOST_ZOOM: f64 = 4.0;
/// The least side of a cell in the screenshot's pixels, and in the frame's.
const LEAST_SIDE: [f64; 2] = [6.0, 4.0];
/// A cell is predicted from this many samples a side.
pub const SAMPLES: usize = 6;
/// A cell fits a prediction within this many deviations.
const FITS: f32 = 4.0;
/// Two predictions differ in a cell beyond this many deviations.
const DIFFERS: f32 = 3.0;
/// A cell's error is estimated from this many others of its colour.
const NEIGHBOURS: usize = 5;
/// A smaller error, in levels, may be a display's own.
const GROSS: f32 = 10.0;
/// The faintest overlay takes away this share of a colour.
const DIMMEST: f32 = 0.15;
/// The least noise in a flat cell, in levels, and the most that is believed of a PNG and of a JPEG.
const LEAST_NOISE: f32 = 0.9;
const MOST_NOISE: [f32; 2] = [1.8, 2.6];

pub struct Evidence {
    pub means: Grid<Rgb>,
    /// How many of the cells are on the screen.
    pub shown: usize,
    /// The variance that edges add to each mean, since neither the scaler nor the place is known exactly.
    blur: Vec<Rgb>,
    /// The reciprocal of each mean's deviation.
    trust: Vec<Rgb>,
    /// How much each cell says about colour, going by the frame and not by what may be drawn over it.
    weights: Vec<f32>,
    /// Whether each cell is clear of the top and the bottom of the video, as the screen has it.
    is_in_middle: Vec<bool>,
    is_lossy: bool,
}

/// The cells in which two predictions differ, and how many of them side with each.
#[derive(Clone, Copy, Debug, Default)]
pub struct Votes {
    pub differing: usize,
    pub first: usize,
    pub second: usize,
}

/// How well one prediction matches. Each share is of the judged cells, with the flatter cells counting more.
#[derive(Clone, Copy)]
pub struct Agreement {
    /// The share that fits, of the whole picture and of its middle.
    pub share: f32,
    pub middle_share: f32,
    /// The share that has another hue, of the whole picture and of its middle.
    pub discoloured: f32,
    pub discoloured_middle: f32,
    /// The median miss of the cells that fit, and of all cells in the middle.
    pub looseness: f32,
    pub middle_miss: f32,
    /// The median distance in the flatter half of the cells, in levels.
    pub error: f32,
    pub is_lossy: bool,
}

/// Every third cell of each row, in diagonals, as one row.
pub fn thinned(grid: &Grid<Rgb>) -> Grid<Rgb> {
    let cells: Vec<_> = (0..grid.shape[1]).flat_map(|y| grid.row(y).iter().skip(y % 3).step_by(3)).copied().collect();
    Grid { shape: [cells.len(), 1], cells }
}

impl Evidence {
    /// `likely` is roughly what is shown, and `frame` has the frame's sides.
    pub fn new(screenshot: &Screenshot, placement: Placement, frame: [f64; 2], likely: &Model) -> Self {
        let areas = [placement.area.pixels(), frame[0] * frame[1]];
        let shown = placement.shown(screenshot.area());
        let cells = (MOST_CELLS * (areas[0] / shown.pixels()).min(MOST_ZOOM))
            .min(areas[0] / LEAST_SIDE[0].powi(2))
            .min(areas[1] / LEAST_SIDE[1].powi(2));
        let shape = shape(cells, frame[0] / frame[1]);
        let side = (areas[0].min(areas[1]) / cells).sqrt() as f32;
        let leak = 0.04 + if screenshot.is_lossy { 1.6 } else { 1.2 } / side;

        // Each cell with a quarter of its neighbours, and at the border some of what surrounds the video.
        let margins = shape.map(|side| 0.25 / side as f64);
        let quarters =
            screenshot.view(placement.part(margins.map(|it| [-it, 1.0 + it])), shape.map(|side| 4 * side + 2));
        let rendering = likely.render(shape.map(|side| side * SAMPLES));
        let (mut blur, mut weights) = (Vec::new(), Vec::new());
        for (x, y) in (0..shape[1]).flat_map(|y| (0..shape[0]).map(move |x| (x, y))) {
            let seen = Moments::of((0..36).map(|at| quarters.at(4 * x + at % 6, 4 * y + at / 6))).variance();
            let predicted = rendering.moments([x, y], [SAMPLES; 2]).variance();
            // A scaler or an encoder lets an edge in one channel into the others.
            let shared = seen.iter().sum::<f32>() / 3.0;
            let sampling = 0.5 / (SAMPLES * SAMPLES) as f32;
            blur.push(channels(|at| leak * leak * (0.7 * seen[at] + 0.3 * shared) + sampling * predicted[at]));
            weights.push((1.0 + leak * leak * predicted.iter().sum::<f32>() / 6.0).sqrt().recip());
        }
        let [_, down] = placement.orientation.axes([0, 1]);
        let [top, bottom] = placement.area.shares_of(shown.part([[0.0, 1.0], [0.2, 0.8]]))[1];
        let is_in_middle = Grid::from_fn(placement.orientation.axes(shape), |_, y| {
            (top..bottom).contains(&((y as f64 + 0.5) / shape[down] as f64))
        });
        let (means, is_lossy) = (screenshot.view(placement, shape), screenshot.is_lossy);
        let is_in_middle = placement.orientation.upright(&is_in_middle).cells.into_iter().zip(&means.cells);
        let is_in_middle = is_in_middle.map(|(is_in_middle, &mean)| is_in_middle && is_known(mean)).collect();
        let shown = means.cells.iter().filter(|it| is_known(**it)).count().max(1);
        let mut evidence = Self { means, shown, blur, trust: Vec::new(), weights, is_in_middle, is_lossy };
        evidence.set_noise(f32::MAX);
        evidence
    }

    /// With a part of the cells, as [`thinned`] gives them. It is enough to choose colour management by.
    pub fn thinned(&self) -> Self {
        let means = thinned(&self.means);
        let trust = thinned(&Grid { shape: self.means.shape, cells: self.trust.clone() }).cells;
        let shown = means.cells.iter().filter(|it| is_known(**it)).count().max(1);
        Self { means, shown, trust, blur: vec![], weights: vec![], is_in_middle: vec![], is_lossy: self.is_lossy }
    }

    fn set_noise(&mut self, noise: f32) {
        let noise = noise.max(LEAST_NOISE).min(MOST_NOISE[usize::from(self.is_lossy)]);
        self.trust = self.blur.iter().map(|blur| blur.map(|blur| (noise * noise + blur).sqrt().recip())).collect();
    }

    /// Takes the noise from how far the best prediction is out in the flatter cells.
    pub fn learn_noise(&mut self, best: &Grid<Rgb>) {
        // The median length of three normal deviates.
        const MEDIAN: f32 = 1.54;
        self.set_noise(self.typical_error(best) / MEDIAN);
    }

    pub fn trust(&self, cell: usize) -> Rgb {
        self.trust[cell]
    }

    /// What a player's rounding would have to add to `predicted`, going by the cells that are near it.
    pub fn rounding(&self, predicted: &Grid<Rgb>) -> Rgb {
        let near = self.judged(predicted).filter(|&cell| distance(self.means.cells[cell], predicted.cells[cell]) < 6.0);
        let near: Vec<_> = near.collect();
        channels(|at| {
            // Nothing is added to a channel that is clipped.
            let cells = near.iter().filter(|&&cell| (3.0..253.0).contains(&predicted.cells[cell][at]));
            let (sum, weights) = cells.fold((0.0, 0.01 * self.shown as f32), |(sum, weights), &cell| {
                let weight = self.trust[cell][at].powi(2);
                (sum + weight * (self.means.cells[cell][at] - predicted.cells[cell][at]), weights + weight)
            });
            (sum / weights).clamp(ROUNDING_LIMITS[0], ROUNDING_LIMITS[1])
        })
    }

    /// `predicted`, with each cell moved towards what is seen as far as its slack allows. It stops a little short, so
    /// that a prediction that needs less slack costs less.
    pub fn eased(&self, predicted: &Grid<Rgb>, slack: &[Slack]) -> Grid<Rgb> {
        const SHORT: f32 = 0.93;
        let ease = |(cell, &own): (usize, &Rgb)| {
            let (miss, slack) = (channels(|at| SHORT * (self.means.cells[cell][at] - own[at])), slack[cell]);
            let (length, grey) = (|it: Rgb| dot(it, it).sqrt() + 1e-3, (miss[0] + miss[1] + miss[2]) / 3.0);
            let outward = tint(own).map(|it| it / length(tint(own)));
            let along = dot(miss, outward);
            let aside = channels(|at| tint(miss)[at] - along * outward[at]);
            let (grey, along) =
                (grey.clamp(-slack.brightness, slack.brightness), along.clamp(-slack.saturation, slack.saturation));
            let eased =
                channels(|at| own[at] + grey + along * outward[at] + aside[at] * (slack.hue / length(aside)).min(1.0));
            if is_known(eased) { eased } else { own }
        };
        Grid { shape: predicted.shape, cells: predicted.cells.iter().enumerate().map(ease).collect() }
    }

    fn typical_error(&self, predicted: &Grid<Rgb>) -> f32 {
        let flat = quantile(self.weights.clone(), 0.5);
        let cells = self.judged(predicted).filter(|&cell| self.weights[cell] >= flat);
        quantile(cells.map(|cell| distance(self.means.cells[cell], predicted.cells[cell])).collect(), 0.5)
    }

    pub fn agreement(&self, predicted: &Grid<Rgb>) -> Agreement {
        let weight = |holds: &dyn Fn(usize) -> bool| -> f32 {
            self.judged(predicted).filter(|&cell| holds(cell)).map(|cell| self.weights[cell]).sum()
        };
        let median_miss = |holds: &dyn Fn(usize) -> bool| {
            quantile(
                self.judged(predicted).filter(|&cell| holds(cell)).map(|cell| self.miss(cell, predicted)).collect(),
                0.5,
            )
        };
        let (fits, is_in_middle) = (|cell| self.miss(cell, predicted) < FITS * FITS, |cell| self.is_in_middle[cell]);
        let is_discoloured = |cell| self.is_discoloured(cell, predicted);
        let (whole, middle) = (weight(&|_| true), weight(&is_in_middle));
        Agreement {
            share: weight(&fits) / whole,
            middle_share: weight(&|cell| is_in_middle(cell) && fits(cell)) / middle,
            discoloured: weight(&is_discoloured) / whole,
            discoloured_middle: weight(&|cell| is_in_middle(cell) && is_discoloured(cell)) / middle,
            looseness: median_miss(&fits),
            middle_miss: median_miss(&is_in_middle),
            error: self.typical_error(predicted),
            is_lossy: self.is_lossy,
        }
    }

    /// The share of the middle's cells that have the same error as distant cells of their colour in `right`. An
    /// overlay's error goes by place, while that of a fault with no model goes by colour.
    pub fn recoloured_share(&self, right: &Grid<Rgb>, predicted: &Grid<Rgb>) -> f32 {
        let (shape, edgy) = (predicted.shape, quantile(self.weights.clone(), 0.25));
        let plain = self.judged(predicted).filter(|&cell| self.weights[cell] >= edgy);
        let plain: Vec<_> = plain.map(|cell| (cell, [cell % shape[0], cell / shape[0]])).collect();
        let corrected = Grid::from_fn(shape, |x, y| {
            if !self.is_in_middle[y * shape[0] + x] {
                return predicted.at(x, y);
            }
            let mut nearest = [(f32::MAX, 0); NEIGHBOURS];
            // Only cells in other rows and other columns count, since one bar may cover all of either.
            let is_far =
                |[column, row]: [usize; 2]| 5 * column.abs_diff(x) > shape[0] && 5 * row.abs_diff(y) > shape[1];
            for &(cell, _) in plain.iter().filter(|it| is_far(it.1)) {
                let apart = distance(right.at(x, y), right.cells[cell]);
                if apart < nearest[NEIGHBOURS - 1].0 {
                    let rank = nearest.partition_point(|it| it.0 < apart);
                    nearest[rank..].rotate_right(1);
                    nearest[rank] = (apart, cell);
                }
            }
            let error = channels(|at| {
                let cells = nearest.iter().filter(|it| it.0 < f32::MAX).map(|it| it.1);
                let errors = cells.map(|cell| self.means.cells[cell][at] - predicted.cells[cell][at]);
                quantile(errors.collect(), 0.5)
            });
            channels(|at| predicted.at(x, y)[at] + if distance(error, [0.0; 3]) >= GROSS { error[at] } else { 0.0 })
        });
        let middle = self.is_in_middle.iter().filter(|it| **it).count();
        self.votes(&corrected, predicted).first as f32 / middle as f32
    }

    /// The share of cells that follow the prediction rather than one flat colour, and that colour's distance from grey.
    pub fn distinctness(&self, predicted: &Grid<Rgb>) -> (f32, f32) {
        let flat =
            channels(|at| quantile(self.judged(predicted).map(|cell| self.means.cells[cell][at]).collect(), 0.5));
        let patterned = self.votes(predicted, &predicted.map(|_| flat)).first as f32 / self.shown as f32;
        (patterned, distance(flat, [flat[1]; 3]))
    }

    fn judged<'a>(&'a self, predicted: &'a Grid<Rgb>) -> impl Iterator<Item = usize> + 'a {
        (0..self.trust.len()).filter(|&cell| is_known(self.means.cells[cell]) && is_known(predicted.cells[cell]))
    }

    /// The square of the distance between two colours, in this cell's deviations.
    #[inline]
    fn apart(&self, cell: usize, one: Rgb, other: Rgb) -> f32 {
        let [r, g, b] = channels(|at| (one[at] - other[at]) * self.trust[cell][at]);
        r * r + g * g + b * b
    }

    #[inline]
    fn miss(&self, cell: usize, predicted: &Grid<Rgb>) -> f32 {
        self.apart(cell, self.means.cells[cell], predicted.cells[cell])
    }

    /// From 0 to 1. A covered cell costs every prediction the same.
    pub fn cost(&self, predicted: &Grid<Rgb>) -> f32 {
        let costs =
            self.judged(predicted).map(|cell| self.miss(cell, predicted)).map(|miss| miss / (miss + FITS * FITS));
        costs.sum::<f32>() / self.shown as f32
    }

    /// The costs of two predictions, in the cells that fit either.
    pub fn uncovered_costs(&self, predictions: [&Grid<Rgb>; 2]) -> [f32; 2] {
        let misses = self.judged(predictions[0]).map(|cell| predictions.map(|predicted| self.miss(cell, predicted)));
        let uncovered = misses.filter(|misses| misses[0].min(misses[1]) < FITS * FITS);
        let (sums, count) = uncovered.fold(([0.0; 2], 1e-3), |(sums, count), misses| {
            ([0, 1].map(|at| sums[at] + misses[at] / (misses[at] + FITS * FITS)), count + 1.0)
        });
        sums.map(|sum| sum / count)
    }

    /// Of the cells that do not fit, the share that have their typical colour.
    pub fn cover_share(&self, predicted: &Grid<Rgb>) -> f32 {
        let misfits = self.judged(predicted).filter(|&cell| self.miss(cell, predicted) >= FITS * FITS);
        let seen: Vec<_> = misfits.map(|cell| self.means.cells[cell]).collect();
        let typical = channels(|at| quantile(seen.iter().map(|it| it[at]).collect(), 0.5));
        seen.iter().filter(|&&it| distance(it, typical) < 2.0 * GROSS).count() as f32 / seen.len() as f32
    }

    /// How far out each cell is that does not fit, in levels. Infinite where an overlay that dims or lightens it would do that.
    pub fn errors_of_colour(&self, predicted: &Grid<Rgb>) -> Vec<f32> {
        let error = |cell: usize| {
            let (own, error) =
                (predicted.cells[cell], channels(|at| self.means.cells[cell][at] - predicted.cells[cell][at]));
            let is_of_colour = 2.0 * dot(tint(error), tint(error)) > dot(error, error);
            if is_of_colour && dot(error, error) < DIMMEST.powi(2) * dot(own, own) {
                dot(error, error).sqrt()
            } else {
                f32::INFINITY
            }
        };
        self.judged(predicted).filter(|&cell| self.miss(cell, predicted) >= FITS * FITS).map(error).collect()
    }

    /// Whether each cell fits. `None` where it is not judged.
    pub fn fitting(&self, predicted: &Grid<Rgb>) -> Grid<Option<bool>> {
        let fits = |cell| Some(self.miss(cell, predicted)).filter(|miss| !miss.is_nan()).map(|miss| miss < FITS * FITS);
        Grid { shape: self.means.shape, cells: (0..self.trust.len()).map(fits).collect() }
    }

    /// Whether its colour is out in a way that nothing black, white or grey, however translucent, would cause: its hue
    /// has changed, or it is more saturated.
    fn is_discoloured(&self, cell: usize, predicted: &Grid<Rgb>) -> bool {
        let seen = self.means.cells[cell];
        self.apart(cell, tint(seen), dimmed_tint(seen, predicted.cells[cell])) > FITS * FITS
    }

    pub fn votes(&self, first: &Grid<Rgb>, second: &Grid<Rgb>) -> Votes {
        let mut votes = Votes::default();
        let differs = |&cell: &usize| self.apart(cell, first.cells[cell], second.cells[cell]) > DIFFERS * DIFFERS;
        for cell in self.judged(first).filter(differs) {
            let [one, other] = [first, second].map(|predicted| self.miss(cell, predicted));
            votes.differing += 1;
            votes.first += usize::from(one < FITS * FITS && 2.5 * one < other);
            votes.second += usize::from(other < FITS * FITS && 2.5 * other < one);
        }
        votes
    }
}
