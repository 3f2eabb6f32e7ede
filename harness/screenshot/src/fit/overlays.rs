//! Tells an overlay from a fault, in the parts of a video that do not fit. An overlay is opaque, or blends the video
//! towards one colour. Where the video shows through in any other way, its own colours are wrong.

use itertools::iproduct;

use chromacheck_oracle::algebra::LeastSquares;

use super::detail::FINENESS;
use super::{blend, kinship};
use crate::grid::{Grid, Moments, Rgb, channels, dimmed_tint, distance, dot, is_known, luma, tint};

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
/// A region's other hues may be those of this many overlays, and then this many cells must be left to tell anything by.
const OVERLAYS: usize = 2;
const LEAST_CELLS_LEFT: usize = 64;

/// Cells that touch, and do not fit.
pub struct Misfit {
    pub cells: Vec<[usize; 2]>,
    /// How many of them show the video in a way that no overlay would.
    pub stained: usize,
    pub hues: OtherHues,
}

/// The cells of a region that have another hue than the video. They tell of a flat scene too, which has no glimpses.
#[derive(Default)]
pub struct OtherHues {
    /// How many there are. None, if overlays account for them.
    pub cells: usize,
    /// How closely they follow the video: see [`kinship`].
    pub kinship: f32,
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
        // An overlay covers each cell along its rim by another share.
        let inner = cells.iter().filter(|&&cell| around(cell, is_misfit.shape).all(|(x, y)| is_misfit.at(x, y)));
        Misfit {
            stained: left.len() - blended.filter(|count| *count >= LEAST_CELLS_OF_A_COLOUR).max().unwrap_or(0),
            hues: other_hues(inner.map(|&cell| [&seen, &predicted].map(|grid| mean(grid, cell))).collect()),
            cells,
        }
    };
    is_misfit.clone().regions().into_iter().map(misfit).collect()
}

/// A cell, and those that touch it.
fn around(cell: [usize; 2], shape: [usize; 2]) -> impl Iterator<Item = (usize, usize)> {
    let [across, down] = [0, 1].map(|axis| cell[axis].saturating_sub(1)..shape[axis].min(cell[axis] + 2));
    iproduct!(across, down)
}

fn points([x, y]: [usize; 2]) -> impl Iterator<Item = (usize, usize)> {
    iproduct!(x * POINTS..(x + 1) * POINTS, y * POINTS..(y + 1) * POINTS)
}

fn mean(grid: &Grid<Rgb>, cell: [usize; 2]) -> Rgb {
    Moments::of(points(cell).map(|(x, y)| grid.at(x, y))).mean()
}

/// Each pair is a cell as it is seen, and as it is predicted.
fn other_hues(mut pairs: Vec<[Rgb; 2]>) -> OtherHues {
    pairs.retain(|&[seen, predicted]| distance(tint(seen), dimmed_tint(seen, predicted)) > 2.0 * NEAR);
    // A fault of chroma keeps luma, and so sets its cells apart from those of any overlay that they touch.
    let keeps_luma = |&[seen, predicted]: &[Rgb; 2]| (luma(seen) - luma(predicted)).abs() < 2.0 * NEAR;
    if 2 * pairs.iter().filter(|it| keeps_luma(it)).count() > pairs.len() {
        pairs.retain(keeps_luma);
    }
    let side = |pairs: &[[Rgb; 2]], at: usize| Grid {
        shape: [pairs.len(), 1],
        cells: pairs.iter().map(|it| it[at]).collect(),
    };
    let mut left = pairs.clone();
    for _ in 0..OVERLAYS {
        let (alpha, behind) = blend::over_one_colour(&side(&left, 0), &side(&left, 1));
        let blended = |own: Rgb| channels(|at| alpha * own[at] + (1.0 - alpha) * behind[at]);
        left.retain(|&[seen, predicted]| alpha < -ALPHA_DOUBT || distance(seen, blended(predicted)) > 2.0 * NEAR);
    }
    let kinship = |pairs: &[[Rgb; 2]]| kinship::of_cells(&side(pairs, 1).cells, side(pairs, 0).cells);
    match left.len() >= LEAST_CELLS_LEFT {
        true => OtherHues { cells: pairs.len(), kinship: kinship(&pairs).min(kinship(&left)) },
        false => OtherHues::default(),
    }
}

/// Goes by the cell and those beside it that do not fit either. A slope across them says nothing, since an overlay may fade.
fn glimpse([x, y]: [usize; 2], is_misfit: &Grid<bool>, seen: &Grid<Rgb>, predicted: &Grid<Rgb>) -> Option<Glimpse> {
    let around = around([x, y], is_misfit.shape).filter(|&(x, y)| is_misfit.at(x, y)).flat_map(|it| points(it.into()));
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
    let [seen, predicted] = [seen, predicted].map(|grid| mean(grid, [x, y]));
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
