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
        let spans = |axis: usize| {
            let pixels = self.pixels.shape[axis];
            let edge = |index: usize| (area.0[axis][0] + steps[axis] * index as f64).clamp(0.0, pixels as f64);
            let span = |index: usize| {
                let (at, length) = (edge(index), edge(index) - edge(index.saturating_sub(1)));
                let whole = (at as usize).min(pixels - 1);
                Edge { length: length as f32, whole, part: (at - whole as f64) as f32 }
            };
            (0..=shape[axis]).map(span).collect::<Vec<_>>()
        };
        let (columns, least) = (spans(0), (steps[0] * steps[1] / 2.0) as f32);
        let mut cells = Vec::with_capacity(shape[0] * shape[1]);
        let (mut above, mut below) = (Vec::with_capacity(shape[0]), Vec::with_capacity(shape[0]));
        for row in spans(1) {
            let rows = [self.sums.row(row.whole), self.sums.row(row.whole + 1)];
            let mut left = Sum::to_corner(rows, columns[0], row);
            below.extend(columns[1..].iter().map(|&column| {
                let right = Sum::to_corner(rows, column, row);
                right.minus(std::mem::replace(&mut left, right))
            }));
            cells.extend(above.iter().zip(&below).zip(&columns[1..]).map(|((&above, below), column)| {
                let (Sum { whole, parts }, pixels) = (below.minus(above), column.length * row.length);
                let share = if pixels > least { pixels.recip() } else { f32::NAN };
                channels(|at| (whole[at] as f32 + parts[at]) * share)
            }));
            (above, below) = (below, above);
            below.clear();
        }
        Grid { shape, cells }
    }

    pub(crate) fn borders(&self) -> &Borders {
        self.borders.get_or_init(|| Borders::of(&self.pixels))
    }
}

/// A sum of whole pixels, which may wrap, and of parts of pixels. The fourth channel only fills a vector.
#[derive(Clone, Copy)]
struct Sum {
    whole: [u32; 4],
    parts: [f32; 4],
}

impl Sum {
    /// Of all that lies above and to the left of a point. `rows` are the sums above the pixel that it lies in, and below it.
    #[inline(always)]
    fn to_corner(rows: [&[[u32; 3]]; 2], column: Edge, row: Edge) -> Self {
        let both = |sums: &[[u32; 3]]| {
            let two = &sums[column.whole..][..2];
            ([two[0][0], two[0][1], two[0][2], two[1][0]], [two[1][0], two[1][1], two[1][2], two[1][2]])
        };
        let ((a, b), (c, d)) = (both(rows[0]), both(rows[1]));
        let part = |at: usize| {
            let (above, beside) = (b[at].wrapping_sub(a[at]), c[at].wrapping_sub(a[at]));
            let own = d[at].wrapping_sub(c[at]).wrapping_sub(above);
            column.part * (above as i32 as f32 + row.part * own as i32 as f32) + row.part * beside as i32 as f32
        };
        Self { whole: a, parts: std::array::from_fn(part) }
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self {
            whole: std::array::from_fn(|at| self.whole[at].wrapping_sub(other.whole[at])),
            parts: std::array::from_fn(|at| self.parts[at] - other.parts[at]),
        }
    }
}

/// The border of a cell: the pixel that it crosses, how far into that pixel, and how far from the border before.
#[derive(Clone, Copy)]
struct Edge {
    whole: usize,
    part: f32,
    length: f32,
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
