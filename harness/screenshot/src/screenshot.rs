//! A decoded screenshot, and the mean colour of any rectangle in it.

use std::sync::OnceLock;

use chromacheck_core::model::{Size, Transfer};
use chromacheck_core::request::Pixels;

use crate::borders::Borders;
use crate::grid::{Grid, Rgb, UNKNOWN, channels};
use crate::placement::{Area, Placement};

pub struct Screenshot {
    pub(crate) pixels: Grid<[u8; 3]>,
    /// At each corner of a pixel, the sum of all pixels above and to the left. It may wrap, which differences undo.
    sums: Grid<[u32; 3]>,
    pub(crate) is_lossy: bool,
    pub(crate) transfer: Transfer,
    borders: OnceLock<Borders>,
}

impl Screenshot {
    /// From rows of R'G'B'. For an SDR `transfer` they are sRGB, and else that curve's signal with BT.2020's primaries.
    /// `is_lossy` says that they were compressed in blocks, as by JPEG or a video encoder.
    pub fn of_levels(size: Size, cells: Vec<[u8; 3]>, is_lossy: bool, transfer: Transfer) -> Self {
        let shape = [size.width, size.height].map(|side| side as usize);
        Self { transfer, ..Self::new(Grid { shape, cells }, is_lossy) }
    }

    pub fn of_pixels(pixels: &Pixels) -> Self {
        let cells =
            pixels.values.iter().map(|&[r, g, b, _]| [r, g, b].map(|value| (value * 255.0 + 0.5) as u8)).collect();
        Self::new(Grid { shape: [pixels.size.width, pixels.size.height].map(|side| side as usize), cells }, false)
    }

    pub(crate) fn of_colours(colours: &Grid<Rgb>) -> Self {
        Self::new(colours.map(|colour| colour.map(|level| (level + 0.5) as u8)), false)
    }

    fn new(pixels: Grid<[u8; 3]>, is_lossy: bool) -> Self {
        let shape = pixels.shape.map(|side| side + 1);
        let mut cells = vec![[0u32; 3]; shape[0] * shape[1]];
        for y in 0..pixels.shape[1] {
            let (above, below) = cells[y * shape[0]..].split_at_mut(shape[0]);
            let mut row = [0u32; 3];
            for ((pixel, above), sum) in pixels.row(y).iter().zip(&above[1..]).zip(&mut below[1..]) {
                for at in 0..3 {
                    row[at] += u32::from(pixel[at]);
                    sum[at] = above[at].wrapping_add(row[at]);
                }
            }
        }
        Self { pixels, sums: Grid { shape, cells }, is_lossy, transfer: Transfer::Sdr, borders: OnceLock::new() }
    }

    pub fn size(&self) -> Size {
        Size::new(self.pixels.shape[0] as u32, self.pixels.shape[1] as u32)
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.size() == other.size() && self.pixels.cells == other.pixels.cells
    }

    pub fn area(&self) -> Area {
        Area::whole(self.size())
    }

    /// The video, upright, as the means of these columns and rows. A cell is unknown if it is mostly off the
    /// screen, or partly outside the video's window.
    pub(crate) fn view(&self, placement: Placement, shape: [usize; 2]) -> Grid<Rgb> {
        let mut shown = self.means(placement.area, placement.orientation.axes(shape));
        if let Some(window) = placement.window {
            let shares = placement.area.shares_of(window);
            let [across, down] = [0, 1].map(|axis| {
                let [from, to] = shares[axis].map(|share| share * shown.shape[axis] as f64);
                (from - 0.02).ceil() as usize..(to + 0.02).floor() as usize
            });
            let cell = |x, y| if across.contains(&x) && down.contains(&y) { shown.at(x, y) } else { UNKNOWN };
            shown = Grid::from_fn(shown.shape, cell);
        }
        placement.orientation.upright(&shown)
    }

    pub(crate) fn mean(&self, area: Area) -> Rgb {
        self.means(area, [1, 1]).cells[0]
    }

    /// A pixel that a cell covers in part counts in proportion.
    pub(crate) fn means(&self, area: Area, shape: [usize; 2]) -> Grid<Rgb> {
        let steps = [0, 1].map(|axis| area.sides()[axis] / shape[axis] as f64);
        let edges = |axis: usize| {
            let pixels = self.pixels.shape[axis];
            (0..=shape[axis]).map(move |index| {
                let at = (area.0[axis][0] + steps[axis] * index as f64).clamp(0.0, pixels as f64);
                let whole = (at as usize).min(pixels - 1);
                Edge { at, whole, part: at - whole as f64 }
            })
        };
        let columns: Vec<_> = edges(0).collect();
        let mut cells = Vec::with_capacity(shape[0] * shape[1]);
        let (mut top, mut above, mut below) = (0.0, Vec::new(), Vec::new());
        for row in edges(1) {
            let (upper, lower) = (self.sums.row(row.whole), self.sums.row(row.whole + 1));
            below.extend(columns.iter().map(|&column| Corner::new([upper, lower], column, row)));
            for ((above, below), sides) in above.windows(2).zip(below.windows(2)).zip(columns.windows(2)) {
                let pixels = (sides[1].at - sides[0].at) * (row.at - top);
                let (is_on_screen, share) = (2.0 * pixels > steps[0] * steps[1], pixels.recip());
                let mean = |at| (Corner::between(above, below, at) * share) as f32;
                cells.push(if is_on_screen { channels(mean) } else { UNKNOWN });
            }
            (top, above, below) = (row.at, below, above);
            below.clear();
        }
        Grid { shape, cells }
    }

    pub(crate) fn borders(&self) -> &Borders {
        self.borders.get_or_init(|| Borders::of(&self.pixels))
    }
}

/// The sum of all that lies above and to the left of a point: of whole pixels, which may wrap, and of parts of pixels.
struct Corner {
    whole: [u32; 3],
    parts: [f64; 3],
}

impl Corner {
    /// `rows` are the sums above the pixel that the point lies in, and below it.
    #[inline(always)]
    fn new(rows: [&[[u32; 3]]; 2], column: Edge, row: Edge) -> Self {
        let (a, b) = (rows[0][column.whole], rows[0][column.whole + 1]);
        let (c, d) = (rows[1][column.whole], rows[1][column.whole + 1]);
        let part = |at: usize| {
            let (above, beside) = (b[at].wrapping_sub(a[at]), c[at].wrapping_sub(a[at]));
            let own = d[at].wrapping_sub(c[at]).wrapping_sub(above);
            column.part * (f64::from(above) + row.part * f64::from(own)) + row.part * f64::from(beside)
        };
        Self { whole: a, parts: [part(0), part(1), part(2)] }
    }

    /// One channel's sum over the cell with these two corners above and these two below.
    #[inline(always)]
    fn between(above: &[Self], below: &[Self], at: usize) -> f64 {
        let whole = |two: &[Self]| two[1].whole[at].wrapping_sub(two[0].whole[at]);
        let parts = |two: &[Self]| two[1].parts[at] - two[0].parts[at];
        f64::from(whole(below).wrapping_sub(whole(above))) + parts(below) - parts(above)
    }
}

/// The border of a cell: its place, the pixel that it crosses, and how far into that pixel.
#[derive(Clone, Copy)]
struct Edge {
    at: f64,
    whole: usize,
    part: f64,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_weighs_each_pixel_by_how_much_of_it_is_covered() {
        let shot = Screenshot::of_colours(&Grid::from_fn([4, 3], |x, y| [10.0 * x as f32, 100.0 * y as f32, 7.0]));
        assert_eq!(shot.mean(Area([[1.5, 4.0], [0.5, 1.5]])), [22.0, 50.0, 7.0]);
        let [inside, outside] = shot.means(Area([[2.0, 6.0], [0.0, 3.0]]), [2, 1]).cells[..] else { panic!() };
        assert!(inside == [25.0, 100.0, 7.0] && outside[0].is_nan());
    }
}
