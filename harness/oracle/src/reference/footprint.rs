//! Which texels a coordinate reaches along one axis, and with what weights.

use chromacheck_core::model::Filter;

use super::accuracy::Accuracy;
use super::interval::{Grid, Interval};

/// Two neighbouring texels, clamped to the edge, and the weight of the second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tap {
    pub texels: [u32; 2],
    pub weight: f64,
}

impl Tap {
    /// `position` is 0 at the centre of the first texel.
    pub fn at(position: f64, texels: u32) -> Self {
        let first = position.floor();
        let clamped = |index: f64| index.clamp(0.0, f64::from(texels - 1)) as u32;
        Self { texels: [clamped(first), clamped(first + 1.0)], weight: position - first }
    }

    /// What the formulas give for an unnormalised coordinate.
    pub fn filtering(coordinate: f64, filter: Filter, texels: u32) -> Self {
        Self::at(if filter == Filter::Linear { coordinate - 0.5 } else { coordinate.floor() }, texels)
    }

    /// The texels that have a non-zero weight, with their weights.
    pub fn terms(self) -> impl Iterator<Item = (u32, f64)> + Clone {
        [(self.texels[0], 1.0 - self.weight), (self.texels[1], self.weight)].into_iter().filter(|term| term.1 > 0.0)
    }
}

/// The exact bilinear blend. A texel with no weight is not read.
#[inline(always)]
pub fn blend(x: Tap, y: Tap, texel: impl Fn(u32, u32) -> f64) -> f64 {
    #[inline(always)]
    fn mix(tap: Tap, value: impl Fn(u32) -> f64) -> f64 {
        let first = value(tap.texels[0]);
        if tap.weight == 0.0 { first } else { first + (value(tap.texels[1]) - first) * tap.weight }
    }
    mix(y, |row| mix(x, |column| texel(column, row)))
}

/// One legal way to filter along one axis.
#[derive(Clone, Debug)]
pub struct Footprint {
    pub exact: Tap,
    /// The sub-texel positions that the coordinate can snap to.
    pub snapped: Vec<Tap>,
    /// The furthest that the position can stray, and each texel centre between, where the blend has its extremes.
    pub extremes: Vec<Tap>,
    /// The spacing of the sub-texel grid.
    step: f64,
}

/// An unnormalised coordinate in one plane.
#[derive(Clone, Copy, Debug)]
pub struct Coordinate {
    exact: f64,
    /// The range of the coordinate after limited-precision arithmetic on the exact input.
    rounded: Interval,
    /// Like `rounded`, for an input that interpolation or the shader's arithmetic has moved by a few roundings.
    reach: Interval,
    grid: Grid,
    texels: u32,
}

impl Coordinate {
    pub fn new(normalised: f64, texels: u32, accuracy: Accuracy) -> Self {
        let (size, grid) = (f64::from(texels), accuracy.coordinate_grid());
        let scaled = |input| grid.round(grid.round(input) * size);
        Self {
            exact: normalised * size,
            rounded: scaled(Interval::at(normalised)),
            reach: scaled(Interval::around(normalised, normalised.abs().max(1.0) * accuracy.coordinate_jitter())),
            grid,
            texels,
        }
    }

    /// This coordinate in a half-size plane, whose samples lie `offset` of its texels before the midpoint.
    pub fn halved(self, offset: f64) -> Self {
        let halve = |coordinate| self.grid.round(coordinate + Interval::at(2.0 * offset)) * 0.5;
        Self {
            exact: self.exact / 2.0 + offset,
            rounded: halve(self.rounded),
            reach: halve(self.reach),
            texels: self.texels / 2,
            ..self
        }
    }

    /// This coordinate when it may lie `by` texels to either side.
    pub fn straying(self, by: f64) -> Self {
        Self { reach: self.reach + Interval::around(0.0, by), ..self }
    }

    /// The legal footprints, the formula's exact one first. Only a nearest filter on a texel boundary has more.
    pub fn footprints(self, filter: Filter, sub_texel_bits: u32) -> Vec<Footprint> {
        let steps = f64::from(1u32 << sub_texel_bits.min(24));
        let snap = |range: Interval| [(range.low * steps).floor() / steps, (range.high * steps).ceil() / steps];
        let tap = |position| Tap::at(position, self.texels);
        let taps = |positions: &mut dyn Iterator<Item = f64>| {
            let mut taps: Vec<Tap> = positions.map(tap).collect();
            taps.dedup();
            taps
        };

        let own = Tap::filtering(self.exact, filter, self.texels);
        let whole = |low: f64, high: f64| (low as i64..=high as i64).map(|index| index as f64);
        match filter {
            Filter::Linear => {
                let [low, high] = snap(self.grid.round(self.reach - 0.5));
                vec![Footprint {
                    exact: own,
                    snapped: taps(&mut snap(self.grid.round(self.rounded - 0.5)).into_iter()),
                    extremes: taps(&mut [low].into_iter().chain(whole(low.ceil(), high.floor())).chain([high])),
                    step: steps.recip(),
                }]
            }
            Filter::Nearest => {
                let [low, high] = snap(self.reach);
                let mut others = taps(&mut whole(low.floor(), high.floor()));
                others.dedup_by_key(|other| other.texels[0]);
                others.retain(|other| other.texels[0] != own.texels[0]);
                let only = |tap| Footprint { exact: tap, snapped: vec![tap], extremes: vec![tap], step: steps.recip() };
                [own].into_iter().chain(others).map(only).collect()
            }
        }
    }
}

/// Every value that a blend takes over two footprints.
///
/// The specification snaps each axis's weight to the sub-texel grid, and leaves open how finely their product is kept.
/// NVIDIA's filter snaps that too.
pub fn spread(x: &Footprint, y: &Footprint, texel: impl Fn(u32, u32) -> f64) -> Interval {
    let step = x.step;
    let corner = |(&x, &y): (&Tap, &Tap)| {
        let ([left, right], [top, bottom]) = (x.texels, y.texels);
        let has_product = x.weight != 0.0 && y.weight != 0.0;
        let twist = if has_product {
            texel(left, top) - texel(right, top) - texel(left, bottom) + texel(right, bottom)
        } else {
            0.0
        };
        Interval::around(blend(x, y, &texel), twist.abs() * step)
    };
    Interval::hull_of(itertools::iproduct!(&x.extremes, &y.extremes).map(corner))
}
