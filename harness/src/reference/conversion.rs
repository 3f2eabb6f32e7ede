//! Range expansion and the colour model: from normalised Y, Cb, Cr to what the shader gets.

use super::interval::{Grid, Interval};
use crate::frame::{CB, CR, Y};
use crate::model::{ColourModel, Range};

/// Which of the specification's three optional clamps an implementation applies.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clamps {
    pub luma: bool,
    pub chroma: bool,
    pub colour: bool,
}

impl Clamps {
    /// No clamp first, then the colour alone: the two that most drivers choose between.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..8).map(|bits| Self { colour: bits & 1 != 0, luma: bits & 2 != 0, chroma: bits & 4 != 0 })
    }

    fn limits(self, channel: usize) -> Option<(f64, f64)> {
        if channel == Y { self.luma.then_some((0.0, 1.0)) } else { self.chroma.then_some((-0.5, 0.5)) }
    }
}

#[derive(Clone, Debug)]
pub struct Conversion {
    model: ColourModel,
    range: Range,
    /// The largest code.
    top: f64,
    /// Expansion is `(code - offset) / span`, for Y, Cb and Cr.
    offset: [f64; 3],
    span: [f64; 3],
    /// Rows R, G, B; columns Y, Cb, Cr.
    matrix: [[f64; 3]; 3],
}

impl Conversion {
    pub fn new(model: ColourModel, range: Range, bits: u32) -> Self {
        let (top, unit) = (f64::from((1u32 << bits) - 1), f64::from(1u32 << (bits - 8)));
        let (offset, span) = match (model, range) {
            (ColourModel::RgbIdentity, _) => ([0.0; 3], [top; 3]),
            (_, Range::Full) => ([0.0, 128.0 * unit, 128.0 * unit], [top; 3]),
            (_, Range::Narrow) => {
                ([16.0, 128.0, 128.0].map(|code| code * unit), [219.0, 224.0, 224.0].map(|codes| codes * unit))
            }
        };
        let matrix = match luma_weights(model) {
            None => [[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]],
            Some((red, blue)) => {
                let (green, from_cr, from_cb) = (1.0 - red - blue, 2.0 * (1.0 - red), 2.0 * (1.0 - blue));
                [[1.0, 0.0, from_cr], [1.0, -from_cb * blue / green, -from_cr * red / green], [1.0, from_cb, 0.0]]
            }
        };
        Self { model, range, top, offset, span, matrix }
    }

    /// The clamps that mean something under this model.
    pub fn clamps(&self) -> impl Iterator<Item = Clamps> + Clone + use<> {
        let model = self.model;
        Clamps::all().filter(move |clamps| match model {
            ColourModel::RgbIdentity => *clamps == Clamps::default(),
            ColourModel::YcbcrIdentity => !clamps.colour,
            _ => true,
        })
    }

    #[inline]
    pub fn exact(&self, codes: [f64; 3], clamps: Clamps) -> [f64; 3] {
        let [y, cb, cr] = [Y, CB, CR].map(|channel| {
            let value = (codes[channel] - self.offset[channel]) / self.span[channel];
            clamps.limits(channel).map_or(value, |(low, high)| value.clamp(low, high))
        });
        self.matrix.map(|row| {
            let value = row[Y] * y + row[CB] * cb + row[CR] * cr;
            if clamps.colour { value.clamp(0.0, 1.0) } else { value }
        })
    }

    /// How far each output moves when every input is wrong by `codes`.
    pub fn gain(&self, codes: f64) -> [f64; 3] {
        self.matrix.map(|row| [Y, CB, CR].map(|channel| row[channel].abs() * codes / self.span[channel]).iter().sum())
    }

    /// The same steps on normalised intervals, each rounded outward to `grid`.
    pub fn bounds(&self, values: [Interval; 3], clamps: Clamps, grid: Grid) -> [Interval; 3] {
        let expanded = [Y, CB, CR].map(|channel| {
            let value = self.expand(channel, values[channel], grid);
            clamps.limits(channel).map_or(value, |(low, high)| value.clamp(low, high))
        });
        self.matrix.map(|row| {
            let terms = [Y, CB, CR].into_iter().filter(|&channel| row[channel] != 0.0);
            let value = terms.fold(Interval::at(0.0), |sum, channel| {
                grid.round(sum + grid.round(expanded[channel] * self.coefficient(row, channel, grid)))
            });
            if clamps.colour { value.clamp(0.0, 1.0) } else { value }
        })
    }

    fn expand(&self, channel: usize, value: Interval, grid: Grid) -> Interval {
        if self.model == ColourModel::RgbIdentity || self.range == Range::Full {
            return grid.round(value + grid.round(Interval::at(self.offset[channel] / self.top)) * -1.0);
        }
        grid.round(grid.round(grid.round(value * self.top) - self.offset[channel]) * self.span[channel].recip())
    }

    /// The Khronos suite lets BT.2020's green coefficients be rounded too.
    fn coefficient(&self, row: [f64; 3], channel: usize, grid: Grid) -> Interval {
        let exact = Interval::at(row[channel]);
        if self.model == ColourModel::Bt2020 && row[channel] < 0.0 { grid.round(exact) } else { exact }
    }
}

/// Kr and Kb, for the models that have a matrix.
fn luma_weights(model: ColourModel) -> Option<(f64, f64)> {
    match model {
        ColourModel::Bt601 => Some((0.299, 0.114)),
        ColourModel::Bt709 => Some((0.2126, 0.0722)),
        ColourModel::Bt2020 => Some((0.2627, 0.0593)),
        ColourModel::YcbcrIdentity | ColourModel::RgbIdentity => None,
    }
}
