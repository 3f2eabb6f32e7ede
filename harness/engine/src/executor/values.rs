//! The numbers behind a test's pictures, which the HTML report shows under the pointer.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};
use serde::Serialize;

use chromacheck_core::model::Size;
use chromacheck_core::request::Pixels;
use chromacheck_oracle::{Comparison, Permitted, grid_step};

/// A larger frame keeps only a grid of this many pixels, and those within `REACH` of its worst pixel.
const MOST_PIXELS: usize = 128 * 128;
const REACH: usize = 24;
/// Values are stored as integers at this scale, which is finer than a 16-bit code.
const SCALE: f64 = 1e5;
const LARGEST: f64 = 1e12;
const NAN: i64 = -2 * LARGEST as i64;

#[derive(Serialize)]
pub struct Values {
    width: u32,
    height: u32,
    /// Which of the kept pixels is the worst.
    start: usize,
    scale: f64,
    nan: i64,
    /// For each of a pixel's fields and each channel: the difference from one kept pixel to the next.
    planes: BTreeMap<&'static str, Vec<Vec<i64>>>,
}

struct Pixel {
    index: [i64; 1],
    /// A bit for each channel that is outside its interval, or -1 for a pixel that is not judged.
    outside: [i64; 1],
    actual: [i64; 4],
    exact: [i64; 4],
    /// How far the interval reaches from the exact value.
    below: [i64; 4],
    above: [i64; 4],
    codes: [i64; 3],
}

impl Values {
    pub fn of(permitted: &dyn Permitted, actual: &Pixels, comparison: &Comparison) -> Self {
        let worst = comparison.worst.map_or((0, 0), |(_, x, y)| (y, x));
        let places = kept(actual.size, worst, if comparison.is_of_a_grid { MOST_PIXELS / 4 } else { MOST_PIXELS });
        let pixels = places.iter().map(|&(y, x)| Pixel::at(permitted, actual, x, y)).collect_vec();
        let planes = [
            ("pixel", planes(&pixels, |pixel| pixel.index)),
            ("outside", planes(&pixels, |pixel| pixel.outside)),
            ("actual", planes(&pixels, |pixel| pixel.actual)),
            ("exact", planes(&pixels, |pixel| pixel.exact)),
            ("below", planes(&pixels, |pixel| pixel.below)),
            ("above", planes(&pixels, |pixel| pixel.above)),
            ("codes", planes(&pixels, |pixel| pixel.codes)),
        ];
        let Size { width, height } = actual.size;
        let start = places.binary_search(&worst).unwrap_or_default();
        Self { width, height, start, scale: SCALE, nan: NAN, planes: planes.into() }
    }
}

impl Pixel {
    fn at(permitted: &dyn Permitted, pixels: &Pixels, x: usize, y: usize) -> Self {
        let value = pixels.at(x, y);
        let answers = permitted.answers(x, y);
        let nearest = || answers.iter().min_by(|a, b| a.distance(value).total_cmp(&b.distance(value)));
        let answer = answers.iter().find(|answer| answer.permits(value)).or_else(nearest);
        let exact = answer.map_or([0; 4], |answer| answer.exact.map(stored));
        let bounds = |channel: usize| answer.map(|answer| answer.bounds[channel]);
        let outside = (0..4).map(|channel| Some(i64::from(!bounds(channel)?.contains(value[channel])) << channel));
        Self {
            index: [(y * pixels.size.width as usize + x) as i64],
            outside: [outside.sum::<Option<i64>>().unwrap_or(-1)],
            actual: value.map(stored),
            exact,
            below: std::array::from_fn(|channel| bounds(channel).map_or(0, |it| exact[channel] - stored(it.low))),
            above: std::array::from_fn(|channel| bounds(channel).map_or(0, |it| stored(it.high) - exact[channel])),
            codes: permitted.codes(x, y).map_or([NAN; 3], |codes| codes.map(stored)),
        }
    }
}

fn stored(value: f64) -> i64 {
    if value.is_nan() { NAN } else { (value * SCALE).clamp(-LARGEST, LARGEST).round() as i64 }
}

fn planes<const CHANNELS: usize>(pixels: &[Pixel], field: fn(&Pixel) -> [i64; CHANNELS]) -> Vec<Vec<i64>> {
    let plane = |channel: usize| {
        let values = pixels.iter().map(|pixel| field(pixel)[channel]);
        [0].into_iter().chain(values).tuple_windows().map(|(before, value)| value - before).collect()
    };
    (0..CHANNELS).map(plane).collect()
}

/// The row and column of each pixel to keep, sorted.
fn kept(size: Size, (row, column): (usize, usize), most: usize) -> Vec<(usize, usize)> {
    let (width, height) = (size.width as usize, size.height as usize);
    let step = grid_step(size, most);
    let around = |centre: usize, limit: usize| centre.saturating_sub(REACH)..limit.min(centre + REACH + 1);
    let grid = iproduct!((0..height).step_by(step), (0..width).step_by(step));
    grid.merge(iproduct!(around(row, height), around(column, width))).dedup().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_frame_keeps_every_pixel_once() {
        assert_eq!(kept(Size::new(96, 70), (69, 3), MOST_PIXELS), iproduct!(0..70, 0..96).collect_vec());
    }

    #[test]
    fn a_large_frame_keeps_a_bounded_number_and_the_worst_among_them() {
        let places = kept(Size::new(7680, 4320), (4319, 1234), MOST_PIXELS);
        assert!(places.len() <= MOST_PIXELS + (2 * REACH + 1).pow(2) && places.is_sorted());
        assert!(places.contains(&(4319, 1234)) && places.contains(&(4318, 1235)));
    }
}
