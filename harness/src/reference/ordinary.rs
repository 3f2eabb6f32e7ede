//! An ordinary RGBA texture under an ordinary sampler: what the twin is judged against.

use itertools::iproduct;

use super::expectation::{Lookup, Rgb, RgbAnswer};
use super::footprint::{Coordinate, Footprint, blend, spread};
use super::ycbcr::{Accuracy, HALF_BITS};
use crate::model::Filter;
use crate::request::Pixels;

#[derive(Clone, Copy)]
pub struct RgbaImage<'a> {
    pub texels: &'a Pixels,
    pub filter: Filter,
}

pub(super) struct RgbaLookup<'a> {
    texels: &'a Pixels,
    columns: Vec<Vec<Footprint>>,
    rows: Vec<Vec<Footprint>>,
}

impl<'a> RgbaImage<'a> {
    pub(super) fn over(self, [columns, rows]: [&[f64]; 2], accuracy: Accuracy) -> RgbaLookup<'a> {
        let axis = |coordinates: &[f64], texels| {
            let footprints = |&s| Coordinate::new(s, texels, accuracy).footprints(self.filter, accuracy.sub_texel_bits);
            coordinates.iter().map(footprints).collect()
        };
        let size = self.texels.size;
        RgbaLookup { texels: self.texels, columns: axis(columns, size.width), rows: axis(rows, size.height) }
    }
}

impl RgbaLookup<'_> {
    fn channel(&self, channel: usize) -> impl Fn(u32, u32) -> f64 {
        move |x, y| self.texels.values[y as usize * self.texels.size.width as usize + x as usize][channel].into()
    }

    fn colour(&self, x: &Footprint, y: &Footprint) -> Rgb {
        [0, 1, 2].map(|channel| blend(x.exact, y.exact, self.channel(channel)))
    }
}

impl Lookup for RgbaLookup<'_> {
    fn exact(&self, x: usize, y: usize) -> Rgb {
        self.colour(&self.columns[x][0], &self.rows[y][0])
    }

    /// The texture may be of half floats, whose step is this large at a converted colour's greatest, just over 2.
    fn radius(&self) -> Rgb {
        [2.0 * 0.5f64.powi(HALF_BITS as i32); 3]
    }

    fn exact_answers(&self, x: usize, y: usize, visit: &mut dyn FnMut(Rgb) -> bool) {
        let _finished = iproduct!(&self.columns[x], &self.rows[y]).all(|(x, y)| visit(self.colour(x, y)));
    }

    fn answers(&self, x: usize, y: usize) -> Vec<RgbAnswer> {
        let rounding = super::Interval::around(0.0, self.radius()[0]);
        let answer = |(x, y)| RgbAnswer {
            exact: self.colour(x, y),
            bounds: [0, 1, 2].map(|channel| spread(x, y, self.channel(channel)) + rounding),
        };
        iproduct!(&self.columns[x], &self.rows[y]).map(answer).collect()
    }

    fn codes(&self, _: usize, _: usize) -> Option<[f64; 3]> {
        None
    }
}
