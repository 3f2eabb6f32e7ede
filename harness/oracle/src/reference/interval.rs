//! Interval arithmetic, with outward rounding to a given precision.

use std::ops::{Add, Mul, Sub};

/// A closed range of numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub fn at(value: f64) -> Self {
        Self { low: value, high: value }
    }

    pub fn around(centre: f64, radius: f64) -> Self {
        Self { low: centre - radius, high: centre + radius }
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn hull_of(intervals: impl Iterator<Item = Self>) -> Self {
        intervals.fold(Self { low: f64::INFINITY, high: f64::NEG_INFINITY }, Self::hull)
    }

    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn width(self) -> f64 {
        self.high - self.low
    }

    pub fn clamp(self, low: f64, high: f64) -> Self {
        Self { low: self.low.clamp(low, high), high: self.high.clamp(low, high) }
    }
}

impl Add for Interval {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { low: self.low + other.low, high: self.high + other.high }
    }
}

impl Sub<f64> for Interval {
    type Output = Self;

    fn sub(self, value: f64) -> Self {
        self + Self::at(-value)
    }
}

impl Mul<f64> for Interval {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::at(self.low * factor).hull(Self::at(self.high * factor))
    }
}

impl Mul for Interval {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        (self * other.low).hull(self * other.high)
    }
}

/// The values representable at some precision. The rounding mode is unknown, so intervals are rounded outward.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub fraction_bits: u32,
    /// Below 2 to this power the steps get no finer.
    pub least_exponent: i32,
}

impl Grid {
    /// Arithmetic that is as precise as a format of this depth.
    pub fn of_depth(bits: u32) -> Self {
        Self { fraction_bits: bits, least_exponent: 0 }
    }

    #[inline]
    fn round_down(self, value: f64) -> f64 {
        let exponent = (value.to_bits() >> 52 & 0x7ff) as i32 - 1023;
        let step =
            f64::from_bits(((exponent.max(self.least_exponent) - self.fraction_bits as i32 + 1023) as u64) << 52);
        // Adding a number whose last place is `step` rounds to the nearest step. `floor` is a library call on x86-64.
        let shift = step * (3u64 << 51) as f64;
        let nearest = (value + shift) - shift;
        if nearest > value { nearest - step } else { nearest }
    }

    #[inline]
    pub fn round(self, Interval { low, high }: Interval) -> Interval {
        Interval { low: self.round_down(low), high: -self.round_down(-high) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use chromacheck_core::testing::property;

    #[test]
    fn rounding_gives_the_steps_on_either_side() {
        property((-70_000.0..70_000.0f64, 0..24, 8..=16u32), |(large, shrink, bits)| {
            let value = large / 2f64.powi(shrink);
            let step = 2f64.powi((value.abs().log2().floor() as i32).max(0) - bits as i32);
            let (low, high) = ((value / step).floor() * step, (value / step).ceil() * step);
            assert_eq!(Grid::of_depth(bits).round(Interval::at(value)), Interval { low, high });
            assert_eq!(Grid::of_depth(bits).round(Interval { low, high }), Interval { low, high });
        });
    }
}
