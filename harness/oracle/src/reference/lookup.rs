//! What a YCbCr image and an RGBA texture have in common for the reference.

use super::interval::Interval;

pub(super) type Rgb = [f64; 3];

pub(super) struct RgbAnswer {
    pub exact: Rgb,
    pub bounds: [Interval; 3],
}

/// One image, sampled for the pixel in column `x` and row `y` of a target.
pub(super) trait Lookup: Sync {
    /// The exact value from the specification's formulas, with no optional clamp.
    fn exact(&self, x: usize, y: usize) -> Rgb;
    /// An error that is permitted around every exact answer.
    fn radius(&self) -> Rgb;
    /// Visits the exact value of each legal answer, until `visit` returns false.
    fn exact_answers(&self, x: usize, y: usize, visit: &mut dyn FnMut(Rgb) -> bool);
    fn answers(&self, x: usize, y: usize) -> Vec<RgbAnswer>;
    /// Whether `permits` holds for a part of some answer that is quick to work out. `false` says nothing.
    fn is_quickly_permitted(&self, _x: usize, _y: usize, _permits: &dyn Fn(RgbAnswer) -> bool) -> bool {
        false
    }
    /// The filtered Y, Cb and Cr.
    fn codes(&self, x: usize, y: usize) -> Option<[f64; 3]>;
}
