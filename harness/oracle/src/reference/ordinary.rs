//! An ordinary RGBA texture under a linear sampler: what the twin is judged against.

use chromacheck_core::model::Filter;
use chromacheck_core::request::Pixels;

use super::accuracy::{Accuracy, HALF_BITS};
use super::footprint::{Coordinate, Footprint, blend, spread};
use super::lookup::{Lookup, Rgb, RgbAnswer};

pub(super) struct RgbaLookup<'a> {
    texels: &'a Pixels,
    /// One footprint for each column, since a linear filter has only one. Likewise `rows`.
    columns: Vec<Footprint>,
    rows: Vec<Footprint>,
    bits: u32,
}

impl<'a> RgbaLookup<'a> {
    pub fn new(texels: &'a Pixels, [columns, rows]: [&[f64]; 2], accuracy: Accuracy) -> Self {
        let axis = |coordinates: &[f64], texels| {
            let footprints =
                |&s| Coordinate::new(s, texels, accuracy).footprints(Filter::Linear, accuracy.sub_texel_bits);
            coordinates.iter().flat_map(footprints).collect()
        };
        Self {
            texels,
            columns: axis(columns, texels.size.width),
            rows: axis(rows, texels.size.height),
            bits: accuracy.result_bits(HALF_BITS),
        }
    }

    fn channel(&self, channel: usize) -> impl Fn(u32, u32) -> f64 {
        move |x, y| self.texels.values[y as usize * self.texels.size.width as usize + x as usize][channel].into()
    }
}

impl Lookup for RgbaLookup<'_> {
    fn exact(&self, x: usize, y: usize) -> Rgb {
        [0, 1, 2].map(|channel| blend(self.columns[x].exact, self.rows[y].exact, self.channel(channel)))
    }

    /// The texture may hold half floats. This is their step at the largest converted value, which is just over 2.
    fn radius(&self) -> Rgb {
        [2.0 * 0.5f64.powi(self.bits as i32); 3]
    }

    fn exact_answers(&self, x: usize, y: usize, visit: &mut dyn FnMut(Rgb) -> bool) {
        visit(self.exact(x, y));
    }

    fn answers(&self, x: usize, y: usize) -> Vec<RgbAnswer> {
        let rounding = super::Interval::around(0.0, self.radius()[0]);
        let bounds = [0, 1, 2].map(|channel| spread(&self.columns[x], &self.rows[y], self.channel(channel)) + rounding);
        vec![RgbAnswer { exact: self.exact(x, y), bounds }]
    }

    fn codes(&self, _: usize, _: usize) -> Option<[f64; 3]> {
        None
    }
}
