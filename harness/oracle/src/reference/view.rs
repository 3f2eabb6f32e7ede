//! Where on the target each sample goes.

use chromacheck_core::model::Size;

use super::accuracy::Accuracy;
use super::swizzle::Swizzle;

/// How the shader lays samples out on the target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub size: Size,
    /// `uv` at the left and top edges, and at the right and bottom edges.
    pub uv: [f32; 2],
    pub output: Swizzle,
    pub accuracy: Accuracy,
}

impl View {
    /// A view with one pixel on each texel's centre, and no swizzle.
    pub fn of_centres(size: Size) -> Self {
        Self { size, uv: [0.0, 1.0], output: Swizzle::RGBA, accuracy: Accuracy::default() }
    }

    pub(super) fn coordinates(&self, pixels: u32) -> Vec<f64> {
        let [from, to] = self.uv.map(f64::from);
        (0..pixels).map(|pixel| from + (to - from) * (f64::from(pixel) + 0.5) / f64::from(pixels)).collect()
    }
}
