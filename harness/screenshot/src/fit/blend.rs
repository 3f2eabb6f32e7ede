//! Measures how a whole video is blended with what lies behind it.

use chromacheck_oracle::algebra::LeastSquares;

use crate::grid::{Grid, Rgb, channels, distance, is_known, quantile};

/// A cell that is this many levels out counts half, in each round of the fit.
const OUTLIER_SCALES: [f32; 5] = [f32::INFINITY, 20.0, 8.0, 4.0, 2.0];

/// The alpha and the one colour behind, in levels, that best turn `right` into `seen`.
pub fn over_one_colour(seen: &Grid<Rgb>, right: &Grid<Rgb>) -> (f32, Rgb) {
    let mut solution = [0.0; 4];
    for scale in OUTLIER_SCALES {
        let mut fit = LeastSquares::<4>::EMPTY;
        for (&seen, &right) in seen.cells.iter().zip(&right.cells).filter(|it| is_known(*it.0)) {
            let miss = distance(seen, channels(|at| solution[3] * right[at] + solution[at])) / scale;
            let weight = f64::from((1.0 + miss * miss).recip());
            (0..3).for_each(|at| fit.add_few(&[(at, 1.0), (3, right[at].into())], seen[at].into(), weight));
        }
        solution = fit.solve([0.0; 4], 1e-9).map(|term| term as f32);
    }
    (solution[3], channels(|at| solution[at] / (1.0 - solution[3])))
}

/// How the video shows through something that varies.
#[derive(Clone, Copy)]
pub struct SeeThrough {
    /// The share of its steps from cell to cell that each channel keeps.
    pub alphas: Rgb,
    /// The share of the large steps that are near that.
    pub consistency: f32,
    /// The share of cells in which what is left can be a colour behind the video.
    pub possible: f32,
    /// The share of the large steps that are as large as the video's own.
    pub unblended: f32,
}

pub fn over_anything(seen: &Grid<Rgb>, right: &Grid<Rgb>) -> SeeThrough {
    const LARGE_STEP: f32 = 8.0;
    let ratios = [0, 1, 2].map(|at| {
        let steps = |grid: &Grid<Rgb>| grid.cells.windows(2).map(|two| two[1][at] - two[0][at]).collect::<Vec<_>>();
        let pairs = steps(seen).into_iter().zip(steps(right)).filter(|it| it.1.abs() > LARGE_STEP && !it.0.is_nan());
        pairs.map(|(seen, right)| seen / right).collect::<Vec<_>>()
    });
    let alpha = quantile(ratios.concat(), 0.5);
    let share = |holds: &dyn Fn(f32) -> bool| {
        ratios.iter().flatten().filter(|ratio| holds(**ratio)).count() as f32 / ratios.concat().len() as f32
    };
    let cells = seen.cells.iter().zip(&right.cells).filter(|it| is_known(*it.0));
    let is_possible = |(seen, right): &(&Rgb, &Rgb)| {
        (0..3).all(|at| (-6.0..261.0 - 255.0 * alpha).contains(&(seen[at] - alpha * right[at])))
    };
    SeeThrough {
        consistency: share(&|ratio| (ratio - alpha).abs() < 0.15),
        unblended: share(&|ratio| (ratio - 1.0).abs() < 0.04),
        possible: cells.clone().filter(is_possible).count() as f32 / cells.count() as f32,
        alphas: ratios.map(|ratios| quantile(ratios, 0.5)),
    }
}
