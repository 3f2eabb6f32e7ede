//! The precision that sampling is held to.

use super::interval::Grid;

/// What the device and the shader promise about their arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Accuracy {
    pub sub_texel_bits: u32,
    /// The shader holds the sample at relaxed precision or in half floats.
    pub half_result: bool,
    pub half_coordinates: bool,
}

/// The fraction bits of a half float, and the least that relaxed precision keeps.
pub(super) const HALF_BITS: u32 = 10;

impl Default for Accuracy {
    fn default() -> Self {
        Self { sub_texel_bits: 8, half_result: false, half_coordinates: false }
    }
}

impl Accuracy {
    pub(super) fn coordinate_grid(self) -> Grid {
        Grid { fraction_bits: if self.half_coordinates { HALF_BITS } else { 16 }, least_exponent: -32 }
    }

    /// The relative error that a few roundings can add to a coordinate.
    pub(super) fn coordinate_jitter(self) -> f64 {
        0.5f64.powi(if self.half_coordinates { HALF_BITS as i32 } else { 20 })
    }
}
