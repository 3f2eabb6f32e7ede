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

/// How all the pixels of a picture fit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub judged: usize,
    pub wrong: usize,
    /// The largest distance of any pixel from its nearest exact answer.
    pub max_error: f64,
    pub total_error: f64,
    /// The wrong pixel that is furthest out: its distance, column and row.
    pub worst: Option<(f64, usize, usize)>,
    /// Whether these figures are of a grid of the pixels alone. Never so for a right picture.
    pub is_of_a_grid: bool,
}
