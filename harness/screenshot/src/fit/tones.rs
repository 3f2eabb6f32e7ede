//! Fits a tone mapping to a picture of HDR video. The curve is the player's choice, so it is measured. Whatever is
//! fitted keeps brightness in order, greys neutral and hues in their place: a picture that does not, does not fit.

use chromacheck_core::model::Transfer;
use chromacheck_oracle::algebra::{LeastSquares, times};
use chromacheck_oracle::curve::{Curve, REFERENCE_WHITE, hlg, pq};
use chromacheck_oracle::primaries::{BT709, BT2020, Matrix, Primaries};

use super::evidence::Evidence;
use super::primaries::conversion;
use super::slack::{Slack, nearness_to_gamut_edge};
use crate::grid::{Grid, Rgb, channels, distance, is_known, quantile};

/// The knots of the curve, evenly spaced in PQ's signal, and those of each of the two corrections to colours.
const KNOTS: usize = 21;
const COLOUR_KNOTS: usize = 8;
const TERMS: usize = KNOTS + 2 * COLOUR_KNOTS;
/// sRGB's levels are a power of light, less this lift. So a colour whose light is scaled keeps its ratios above the lift.
const POWER: f64 = 1.0 / 2.4;
const LIFT: f64 = 0.055 * 255.0;
/// How hard the curve is held straight, and the corrections to zero and to their neighbours, where the picture leaves them open.
const STIFFNESS: f64 = 0.004;
const COLOUR_PULL: f64 = 0.0002;
/// A cell that is this many levels out counts half, in each round of the fit. Overlays drop out as it narrows.
const OUTLIER_SCALES: [f32; 5] = [f32::INFINITY, 20.0, 8.0, 4.0, 3.0];

/// What a tone mapper puts through its curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Norm {
    EachChannel,
    /// For these two, all channels are then scaled alike.
    Largest,
    Luminance,
}

/// One kind of tone mapper.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Method {
    pub norm: Norm,
    /// The primaries that it works in, and those that it writes. BT.2020 for both converts nothing.
    pub working: Primaries,
    pub display: Primaries,
}

impl Method {
    /// Every kind that writes these primaries.
    pub fn each(display: Primaries) -> impl Iterator<Item = Self> {
        let workings = [BT2020, BT709].into_iter().take(if display == BT2020 { 1 } else { 2 });
        let norms = [Norm::Largest, Norm::EachChannel, Norm::Luminance];
        workings.flat_map(move |working| norms.map(|norm| Self { norm, working, display }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ToneMap {
    transfer: Transfer,
    pub method: Method,
    /// The level of grey at each knot, with the lift; then how saturation is changed, and how it changes brightness.
    terms: [f32; TERMS],
}

/// The terms of one channel of one colour, each with its index.
type Row = [(usize, f64); 6];

fn nits(transfer: Transfer, colour: Rgb) -> [f64; 3] {
    let signal = colour.map(|level| f64::from(level) / 255.0);
    match transfer {
        Transfer::Pq => signal.map(pq::nits),
        Transfer::Hlg => hlg::nits(signal),
        Transfer::Sdr => times(conversion(BT709, BT2020), signal.map(|it| REFERENCE_WHITE * Curve::Srgb.decode(it))),
    }
}

/// The means of squares of `side` samples of a signal. PQ's signal is nearly the logarithm of light, so its plain mean
/// is darker, in a cell with much contrast, than the mean of what a tone mapper shows.
pub fn as_a_screen_averages(transfer: Transfer, signal: &Grid<Rgb>, side: usize) -> Grid<Rgb> {
    if transfer != Transfer::Pq {
        return signal.reduced(side);
    }
    // Like most mappers, it is a power of light up to white, and flattens beyond.
    let shown = |level: usize| {
        let light = pq::nits(level as f64 / 255.0) / REFERENCE_WHITE;
        (light / (1.0 + 0.5 * light)).powf(POWER) as f32
    };
    let table: [f32; 256] = std::array::from_fn(shown);
    let forward = |level: f32| {
        let below = (level as usize).min(254);
        table[below] + (table[below + 1] - table[below]) * (level - below as f32)
    };
    let back = |mean: f32| {
        let below = table.partition_point(|it| *it <= mean).clamp(1, 255) - 1;
        below as f32 + (mean - table[below]) / (table[below + 1] - table[below])
    };
    signal.map(|colour| colour.map(forward)).reduced(side).map(|colour| colour.map(back))
}

fn largest([r, g, b]: [f64; 3]) -> f64 {
    r.max(g).max(b)
}

/// The two of `count` knots from `first` on that a PQ signal lies between, each with its share of `factor`.
fn knots(signal: f64, first: usize, count: usize, factor: f64) -> [(usize, f64); 2] {
    let place = signal.clamp(0.0, 0.9999) * (count - 1) as f64;
    [(first + place as usize, factor * (1.0 - place.fract())), (first + place as usize + 1, factor * place.fract())]
}

/// Levels of sRGB's curve, in other primaries.
fn converted(levels: Rgb, matrix: Matrix) -> Rgb {
    let light = times(matrix, levels.map(|level| Curve::Srgb.decode(f64::from(level) / 255.0)));
    light.map(|light| 255.0 * Curve::Srgb.encode(light.clamp(0.0, 1.0)) as f32)
}

/// The rows of a colour of the video, from its light in BT.2020.
fn rows(method: Method) -> impl Fn([f64; 3]) -> [Row; 3] {
    let (matrix, weights) = (conversion(BT2020, method.working), method.working.weights());
    move |nits| {
        let nits = times(matrix, nits).map(|light| light.max(1e-6));
        let (most, luminance) = (largest(nits), (0..3).map(|at| weights[at] * nits[at]).sum::<f64>());
        let (norm, other) = match method.norm {
            Norm::Largest => (most, luminance),
            Norm::Luminance => (luminance, most),
            Norm::EachChannel => {
                return nits.map(|light| {
                    let [below, above] = knots(pq::signal(light), 0, KNOTS, 1.0);
                    [below, above, (0, 0.0), (0, 0.0), (0, 0.0), (0, 0.0)]
                });
            }
        };
        let (signal, ratio) = (pq::signal(norm), |light: f64| (light / norm).powf(POWER));
        let (grey, [e, f]) = (ratio(luminance), knots(signal, KNOTS + COLOUR_KNOTS, COLOUR_KNOTS, ratio(other) - 1.0));
        nits.map(ratio).map(|own| {
            let ([a, b], [c, d]) = (knots(signal, 0, KNOTS, own), knots(signal, KNOTS, COLOUR_KNOTS, own - grey));
            [a, b, c, d, e, f]
        })
    }
}

/// The cells of a video, as light.
pub struct Light {
    transfer: Transfer,
    nits: Vec<[f64; 3]>,
}

impl Light {
    /// `signal` is the video's R'G'B'.
    pub fn of(transfer: Transfer, signal: &Grid<Rgb>) -> Self {
        Self { transfer, nits: signal.cells.iter().map(|&colour| nits(transfer, colour)).collect() }
    }

    pub fn fit(&self, method: Method, evidence: &Evidence) -> ToneMap {
        let (rows, back) = (rows(method), conversion(method.display, method.working));
        let cells = self.nits.iter().zip(&evidence.means.cells).enumerate();
        let cells =
            cells.filter(|(_, (nits, seen))| is_known(**seen) && !nits[0].is_nan()).map(|(cell, (&nits, &seen))| {
                let seen = if method.display == method.working { seen } else { converted(seen, back) };
                (rows(nits), seen, evidence.trust(cell))
            });
        let cells: Vec<_> = cells.collect();
        let mut map = ToneMap { transfer: self.transfer, method, terms: [0.0; TERMS] };
        for scale in OUTLIER_SCALES {
            let mut fit = priors();
            for (rows, seen, trust) in &cells {
                let levels = channels(|at| map.level(&rows[at]));
                let miss = distance(levels.map(|level| level.clamp(0.0, 255.0)), *seen) / scale;
                // A channel that is clipped, and predicted to be, says nothing more.
                let is_clipped = |at: &usize| {
                    seen[*at].min(levels[*at]) > 253.0 || seen[*at].max(levels[*at] + 1.5) < 1.5 && scale < 99.0
                };
                for at in (0..3).filter(|at| !is_clipped(at)) {
                    let weight = trust[at] * trust[at] / (1.0 + miss * miss);
                    fit.add_few(&rows[at], f64::from(seen[at]) + LIFT, weight.into());
                }
            }
            map.terms = fit.solve([0.0; TERMS], 1e-9).map(|term| term as f32);
            let weights: [f32; KNOTS] = std::array::from_fn(|knot| fit.energy(knot) as f32);
            let ordered = in_order(&map.terms[..KNOTS], &weights);
            map.terms[..KNOTS].copy_from_slice(&ordered);
        }
        map
    }

    /// The light of the brightest channel of each cell that the screenshot shows, in nits.
    pub fn peaks(&self, evidence: &Evidence) -> Vec<f32> {
        let shown = self.nits.iter().zip(&evidence.means.cells).filter(|it| is_known(*it.1));
        shown.map(|(&nits, _)| largest(nits) as f32).collect()
    }
}

fn priors() -> LeastSquares<TERMS> {
    let mut fit = LeastSquares::EMPTY;
    for knot in 1..KNOTS - 1 {
        fit.add_few(&[(knot - 1, 1.0), (knot, -2.0), (knot + 1, 1.0)], 0.0, STIFFNESS);
    }
    for term in KNOTS..TERMS {
        fit.add_few(&[(term, 1.0)], 0.0, COLOUR_PULL / 10.0);
        if !(term - KNOTS).is_multiple_of(COLOUR_KNOTS) {
            fit.add_few(&[(term - 1, 1.0), (term, -1.0)], 0.0, COLOUR_PULL);
        }
    }
    fit
}

/// The nearest values that never fall.
fn in_order(values: &[f32], weights: &[f32]) -> Vec<f32> {
    // Each pool is a mean, its weight, and how many values it stands for.
    let mut pools: Vec<(f32, f32, usize)> = Vec::new();
    for (&value, &weight) in values.iter().zip(weights) {
        let mut pool = (value, weight, 1);
        while let Some((mean, weight, count)) = pools.pop_if(|last| last.0 > pool.0) {
            pool = ((mean * weight + pool.0 * pool.1) / (weight + pool.1), weight + pool.1, count + pool.2);
        }
        pools.push(pool);
    }
    pools.into_iter().flat_map(|(mean, _, count)| std::iter::repeat_n(mean, count)).collect()
}

impl ToneMap {
    /// Not clamped.
    fn level(&self, row: &[(usize, f64)]) -> f32 {
        row.iter().map(|&(index, term)| self.terms[index] * term as f32).sum::<f32>() - LIFT as f32
    }

    pub(crate) fn apply(&self, signal: &Grid<Rgb>) -> Grid<Rgb> {
        let (rows, Method { working, display, .. }) = (rows(self.method), self.method);
        let matrix = conversion(working, display);
        signal.map(|colour| {
            let levels = rows(nits(self.transfer, colour)).map(|row| self.level(&row).clamp(0.0, 255.0));
            let levels = if is_known(colour) { levels } else { colour };
            if working == display { levels } else { converted(levels, matrix) }
        })
    }

    /// The same curve, for a display with these primaries.
    pub(crate) fn on(self, display: Primaries) -> Self {
        Self { method: Method { display, ..self.method }, ..self }
    }

    /// The level of 255 at which it shows a grey of this light.
    pub fn grey(&self, nits: f32) -> f32 {
        self.level(&knots(pq::signal(nits.into()), 0, KNOTS, 1.0)).clamp(0.0, 255.0)
    }

    /// The share of their saturation that the darker colours of the video keep. Mappers fade only the highlights.
    pub(crate) fn saturation(&self, peaks: &[f32]) -> f32 {
        let at = |share: f32| {
            let signal = pq::signal(quantile(peaks.to_vec(), share).clamp(5.0, REFERENCE_WHITE as f32).into());
            let [grey, change] = [(0, KNOTS), (KNOTS, COLOUR_KNOTS)]
                .map(|(first, count)| self.level(&knots(signal, first, count, 1.0)) + LIFT as f32);
            1.0 + change / grey.max(LIFT as f32)
        };
        (at(0.25) + at(0.5)) / 2.0
    }

    /// For a colour of the video that is shown `chroma` levels from grey. Mappers differ most in highlights, and at the gamut's edge.
    pub(crate) fn slack(&self, colour: Rgb, chroma: f32) -> Slack {
        let light =
            times(conversion(BT2020, BT709), nits(self.transfer, colour)).map(|nits| (nits / REFERENCE_WHITE) as f32);
        let chroma = chroma.max(0.1 * distance(colour, [colour[1]; 3])) * (1.0 + 1.5 * nearness_to_gamut_edge(light));
        let is_highlight = light.iter().any(|it| *it > 1.0);
        let faded = if is_highlight { 0.6 * distance(colour, [colour[1]; 3]) } else { 0.0 };
        Slack { brightness: 5.0 + 0.12 * chroma, saturation: 2.0 + 0.2 * chroma + faded, hue: 1.5 + 0.12 * chroma }
    }
}
