//! The precision that sampling is held to.

use super::interval::Grid;

/// What the device and the shader promise about their arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Accuracy {
    pub sub_texel_bits: u32,
    /// The shader holds the sample at relaxed precision or in half floats.
    pub half_result: bool,
    pub half_coordinates: bool,
    /// The same at the `lowp` of GLSL ES, which is less.
    pub low_result: bool,
    pub low_coordinates: bool,
}

/// The fraction bits of a half float, and the least that relaxed precision keeps.
pub(super) const HALF_BITS: u32 = 10;
/// `lowp` has an absolute precision of this many bits.
const LOW_BITS: u32 = 8;

impl Default for Accuracy {
    fn default() -> Self {
        Self {
            sub_texel_bits: 8,
            half_result: false,
            half_coordinates: false,
            low_result: false,
            low_coordinates: false,
        }
    }
}

impl Accuracy {
    /// How many of a format's `bits` the shader is sure to get.
    pub(super) fn result_bits(self, bits: u32) -> u32 {
        match (self.low_result, self.half_result) {
            (true, _) => bits.min(LOW_BITS),
            (_, true) => bits.min(HALF_BITS),
            _ => bits,
        }
    }

    pub(super) fn coordinate_grid(self) -> Grid {
        Grid { fraction_bits: if self.half_coordinates { HALF_BITS } else { 16 }, least_exponent: -32 }
    }

    /// The relative error that a few roundings can add to a coordinate.
    pub(super) fn coordinate_jitter(self) -> f64 {
        0.5f64.powi(match (self.low_coordinates, self.half_coordinates) {
            (true, _) => LOW_BITS as i32,
            (_, true) => HALF_BITS as i32,
            _ => 20,
        })
    }
}
