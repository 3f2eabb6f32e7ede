//! Tells an overlay from a fault, in the parts of a video that do not fit. An overlay is opaque, or blends the video
//! towards one colour. Where the video shows through in any other way, its own colours are wrong.

use itertools::iproduct;

use chromacheck_oracle::algebra::LeastSquares;

use super::detail::FINENESS;
use crate::grid::{Grid, Moments, Rgb, channels, distance, dot, is_known, tint};

/// How many points lie along each side of a cell.
const POINTS: usize = 3;
/// The video shows through where it varies by this many levels, so does what is seen, and it accounts for this share of that.
const LEAST_VARIATION: f64 = 2.5;
const LEAST_ACCOUNTED: f64 = 0.85;
/// How far a blend's alpha may be from the measured one, and its colour from what is seen, in levels.
const ALPHA_DOUBT: f32 = 0.15;
const NEAR: f32 = 9.0;
/// The fewest cells that show a coloured overlay, and how many colours are tried for it.
const LEAST_CELLS_OF_A_COLOUR: usize = 6;
const COLOURS: usize = 32;

/// Cells that touch, and do not fit.
pub struct Misfit {
    pub cells: Vec<[usize; 2]>,
    /// How many of them show the video in a way that no overlay would.
    pub stained: usize,
}

/// A cell in which the video shows through.
struct Glimpse {
    seen: Rgb,
    predicted: Rgb,
    /// The share of the video's variation that is left. `None` unless all channels keep the same.
    alpha: Option<f32>,
}

/// `seen` and `predicted` are in the fine cells of a [`super::detail::Detail`].
pub fn misfits(fitting: &Grid<Option<bool>>, seen: &Grid<Rgb>, predicted: &Grid<Rgb>) -> Vec<Misfit> {
    let is_misfit = fitting.map(|fits| fits == Some(false));
    let [seen, predicted] = [seen, predicted].map(|grid| grid.reduced(FINENESS / POINTS));
    let misfit = |cells: Vec<[usize; 2]>| {
        let glimpses: Vec<_> = cells.iter().filter_map(|&cell| glimpse(cell, &is_misfit, &seen, &predicted)).collect();
        let left: Vec<_> = glimpses.iter().filter(|it| !it.is_blend(None)).collect();
        let colours = left.iter().step_by(left.len() / COLOURS + 1).filter_map(|it| it.colour_over());
        let blended = colours.map(|colour| left.iter().filter(|it| it.is_blend(Some(colour))).count());
        Misfit {
            stained: left.len() - blended.filter(|count| *count >= LEAST_CELLS_OF_A_COLOUR).max().unwrap_or(0),
            cells,
        }
    };
    is_misfit.clone().regions().into_iter().map(misfit).collect()
}

/// Goes by the cell and those beside it that do not fit either. A slope across them says nothing, since an overlay may fade.
fn glimpse([x, y]: [usize; 2], is_misfit: &Grid<bool>, seen: &Grid<Rgb>, predicted: &Grid<Rgb>) -> Option<Glimpse> {
    let beside = |at: usize, axis: usize| at.saturating_sub(1)..is_misfit.shape[axis].min(at + 2);
    let points = |(x, y): (usize, usize)| iproduct!(x * POINTS..(x + 1) * POINTS, y * POINTS..(y + 1) * POINTS);
    let around = iproduct!(beside(x, 0), beside(y, 1)).filter(|&(x, y)| is_misfit.at(x, y)).flat_map(points);
    let around: Vec<_> = around.filter(|&(x, y)| is_known(seen.at(x, y)) && is_known(predicted.at(x, y))).collect();
    let slope =
        |(across, down): (usize, usize)| [1.0, across as f64 - (x * POINTS) as f64, down as f64 - (y * POINTS) as f64];
    let [seen_left, predicted_left] = [seen, predicted].map(|grid| {
        let planes = [0, 1, 2].map(|at| {
            let mut fit = LeastSquares::<3>::EMPTY;
            around.iter().for_each(|&(x, y)| fit.add(slope((x, y)), grid.at(x, y)[at].into()));
            fit.solve([0.0; 3], 1e-9)
        });
        let plane =
            |at: usize, point| planes[at].iter().zip(slope(point)).map(|(factor, term)| factor * term).sum::<f64>();
        let left = |&(x, y): &(usize, usize)| [0, 1, 2].map(|at| f64::from(grid.at(x, y)[at]) - plane(at, (x, y)));
        around.iter().map(left).collect::<Vec<_>>()
    });
    let pairs = || seen_left.iter().flatten().zip(predicted_left.iter().flatten());
    let [own, both, other] = pairs().fold([0.0; 3], |sums, (seen, predicted)| {
        [sums[0] + seen * seen, sums[1] + seen * predicted, sums[2] + predicted * predicted]
    });
    let (count, in_any_colours) = (around.len() as f64, |at: usize| {
        let mut fit = LeastSquares::<3>::EMPTY;
        seen_left.iter().zip(&predicted_left).for_each(|(seen, &predicted)| fit.add(predicted, seen[at]));
        fit.miss(fit.solve([0.0; 3], 1e-3))
    });
    // Six terms are fitted to each channel, which would account for much of a few points by chance.
    let unaccounted = (0..3).map(in_any_colours).sum::<f64>() * (count - 3.0) / (count - 6.0).max(1e-3);
    if own.min(other) < count * LEAST_VARIATION.powi(2) || unaccounted > (1.0 - LEAST_ACCOUNTED) * own {
        return None;
    }
    let is_uniform = own - both * both / other < 2.0 * unaccounted + 0.1 * own + count * 3.0;
    let [seen, predicted] =
        [seen, predicted].map(|grid| Moments::of(points((x, y)).map(|(x, y)| grid.at(x, y))).mean());
    Some(Glimpse { seen, predicted, alpha: is_uniform.then_some((both / other) as f32) })
}

impl Glimpse {
    /// The colour that it would have to be blended towards.
    fn colour_over(&self) -> Option<Rgb> {
        let alpha = self.alpha?.clamp(0.0, 1.0 - ALPHA_DOUBT);
        Some(channels(|at| ((self.seen[at] - alpha * self.predicted[at]) / (1.0 - alpha)).clamp(0.0, 255.0)))
    }

    /// Whether it is a blend towards `colour`, or without one towards any grey.
    fn is_blend(&self, colour: Option<Rgb>) -> bool {
        let is_under = |alpha: f32| {
            let left = channels(|at| self.seen[at] - alpha * self.predicted[at]);
            let grey = [(left[0] - tint(left)[0]).clamp(0.0, 255.0 * (1.0 - alpha)); 3];
            let over = colour.map_or(grey, |colour| colour.map(|level| (1.0 - alpha) * level));
            distance(left, over) < NEAR + 0.05 * dot(tint(self.predicted), tint(self.predicted)).sqrt()
        };
        let near = |alpha: f32| (-3..=3).map(move |step| (alpha + ALPHA_DOUBT * step as f32 / 3.0).clamp(0.0, 1.0));
        distance(self.seen, self.predicted) < NEAR || self.alpha.is_some_and(|alpha| near(alpha).any(is_under))
    }
}
