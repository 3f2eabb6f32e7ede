//! What one pixel may hold.

use super::interval::Interval;

pub type Rgba = [f64; 4];

/// One of the results that the specification allows for a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer {
    pub exact: Rgba,
    pub bounds: [Interval; 4],
}

impl Answer {
    pub fn permits(&self, value: Rgba) -> bool {
        (0..4).all(|channel| self.bounds[channel].contains(value[channel]))
    }

    pub fn distance(&self, value: Rgba) -> f64 {
        distance(self.exact, value)
    }
}

/// Whether a pixel lies within a permitted interval, with its distance from the nearest exact answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    Inside(f64),
    Outside(f64),
    /// Nothing is known about this pixel.
    Unjudged,
}

/// The largest difference in any channel. A value that is not a number is infinitely far.
#[inline]
pub(super) fn distance(exact: Rgba, value: Rgba) -> f64 {
    let apart = |channel: usize| (exact[channel] - value[channel]).abs();
    (0..4).map(apart).fold(0.0, |worst, apart| if apart.is_nan() { f64::INFINITY } else { worst.max(apart) })
}
