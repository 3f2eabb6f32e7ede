//! Rectangles of cells.

use rayon::prelude::*;

/// Red, green and blue, in levels from 0 to 255. NaN where nothing is known.
pub type Rgb = [f32; 3];

pub const UNKNOWN: Rgb = [f32::NAN; 3];

#[inline]
pub fn is_known(colour: Rgb) -> bool {
    !(colour[0] + colour[1] + colour[2]).is_nan()
}

#[inline]
pub fn channels(value: impl Fn(usize) -> f32) -> Rgb {
    [value(0), value(1), value(2)]
}

#[inline]
pub fn distance(one: Rgb, other: Rgb) -> f32 {
    let [r, g, b] = channels(|at| one[at] - other[at]);
    (r * r + g * g + b * b).sqrt()
}

/// How far each channel is from the mean of the three.
#[inline]
pub fn tint([r, g, b]: Rgb) -> Rgb {
    [r, g, b].map(|level| level - (r + g + b) / 3.0)
}

/// The tint nearest to that of `seen` which `own` can have under something black, white or grey, however translucent.
#[inline]
pub fn dimmed_tint(seen: Rgb, own: Rgb) -> Rgb {
    let [seen, own] = [seen, own].map(tint);
    let kept = (dot(seen, own) / (dot(own, own) + 1e-3)).clamp(0.0, 1.0);
    own.map(|level| kept * level)
}

#[inline]
pub fn dot(one: Rgb, other: Rgb) -> f32 {
    one[0] * other[0] + one[1] * other[1] + one[2] * other[2]
}

#[inline]
pub fn greenness([r, g, b]: Rgb) -> f32 {
    g - (r + b) / 2.0
}

/// Between the weights of the usual matrices.
#[inline]
pub fn luma([r, g, b]: Rgb) -> f32 {
    0.25 * r + 0.65 * g + 0.1 * b
}

/// The mean and the variance of each channel.
#[derive(Default)]
pub struct Moments {
    pub count: f32,
    sums: [f64; 3],
    squares: [f64; 3],
}

impl Moments {
    /// Of the colours that are known.
    pub fn of(colours: impl Iterator<Item = Rgb>) -> Self {
        let mut moments = Self::default();
        for colour in colours.filter(|&colour| is_known(colour)) {
            moments.count += 1.0;
            for (at, &level) in colour.iter().enumerate() {
                let level = f64::from(level);
                moments.sums[at] += level;
                moments.squares[at] += level * level;
            }
        }
        moments
    }

    pub fn mean(&self) -> Rgb {
        channels(|at| self.sums[at] as f32 / self.count)
    }

    pub fn variance(&self) -> Rgb {
        let count = f64::from(self.count);
        channels(|at| (self.squares[at] / count - (self.sums[at] / count).powi(2)).max(0.0) as f32)
    }

    /// The root of the mean squared distance from the mean.
    pub fn spread(&self) -> f32 {
        self.variance().iter().sum::<f32>().sqrt()
    }
}

/// The value that this share of `values` lies below, or NaN if there are none.
pub fn quantile(mut values: Vec<f32>, share: f32) -> f32 {
    let at = (values.len().saturating_sub(1) as f32 * share) as usize;
    if values.is_empty() { f32::NAN } else { *values.select_nth_unstable_by(at, f32::total_cmp).1 }
}

/// The indices of `scores` that are numbers, from the highest score. Equal ones keep their order.
pub fn ranked(scores: &[f32]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).filter(|&at| !scores[at].is_nan()).collect();
    order.sort_by(|&one, &other| scores[other].total_cmp(&scores[one]));
    order
}

/// `work` on each item, in order, on all cores.
pub fn in_parallel<T: Sync, U: Send>(items: &[T], work: &(dyn Fn(&T) -> U + Sync)) -> Vec<U> {
    items.par_iter().map(work).collect()
}

/// Columns and rows of about `cells` square cells, for a picture this many times wider than high.
pub fn shape(cells: f64, aspect: f64) -> [usize; 2] {
    [(cells * aspect).sqrt(), (cells / aspect).sqrt()].map(|side| (side.round() as usize).max(1))
}

#[derive(Clone, Debug)]
pub struct Grid<T> {
    /// Columns, then rows.
    pub shape: [usize; 2],
    pub cells: Vec<T>,
}

impl<T: Copy> Grid<T> {
    pub fn from_fn(shape: [usize; 2], mut cell: impl FnMut(usize, usize) -> T) -> Self {
        let mut cells = Vec::with_capacity(shape[0] * shape[1]);
        for y in 0..shape[1] {
            cells.extend((0..shape[0]).map(|x| cell(x, y)));
        }
        Self { shape, cells }
    }

    #[inline]
    pub fn at(&self, x: usize, y: usize) -> T {
        self.cells[y * self.shape[0] + x]
    }

    pub fn row(&self, y: usize) -> &[T] {
        &self.cells[y * self.shape[0]..][..self.shape[0]]
    }

    pub fn map<U>(&self, cell: impl Fn(T) -> U) -> Grid<U> {
        Grid { shape: self.shape, cells: self.cells.iter().copied().map(cell).collect() }
    }
}

impl Grid<bool> {
    /// Each group of set cells that touch, at a side or a corner.
    pub fn regions(mut self) -> Vec<Vec<[usize; 2]>> {
        let ([width, height], mut regions) = (self.shape, Vec::new());
        for first in 0..self.cells.len() {
            let mut region =
                Vec::from_iter(std::mem::take(&mut self.cells[first]).then_some([first % width, first / width]));
            let mut done = 0;
            while let Some(&[x, y]) = region.get(done) {
                for (x, y) in
                    itertools::iproduct!(x.saturating_sub(1)..width.min(x + 2), y.saturating_sub(1)..height.min(y + 2))
                {
                    region.extend(std::mem::take(&mut self.cells[y * width + x]).then_some([x, y]));
                }
                done += 1;
            }
            regions.extend((done > 0).then_some(region));
        }
        regions
    }
}

/// The columns and the rows that these cells span.
pub fn bounds(cells: &[[usize; 2]]) -> [[usize; 2]; 2] {
    [0, 1].map(|axis| cells.iter().fold([usize::MAX, 0], |[from, to], it| [from.min(it[axis]), to.max(it[axis] + 1)]))
}

impl Grid<Rgb> {
    /// The means of squares of `side` cells.
    pub fn reduced(&self, side: usize) -> Self {
        Self::from_fn(self.shape.map(|cells| cells / side), |x, y| {
            let rows = (0..side).flat_map(|down| &self.row(y * side + down)[x * side..][..side]);
            rows.fold([0.0; 3], |sum, cell| channels(|at| sum[at] + cell[at])).map(|sum| sum / (side * side) as f32)
        })
    }
}

impl Grid<f32> {
    /// By a binomial filter of three by three. The outermost cells are repeated.
    pub fn blurred(&self) -> Self {
        let [width, height] = self.shape;
        let rows = Self::from_fn(self.shape, |x, y| {
            (self.at(x.saturating_sub(1), y) + 2.0 * self.at(x, y) + self.at((x + 1).min(width - 1), y)) / 4.0
        });
        Self::from_fn(self.shape, |x, y| {
            (rows.at(x, y.saturating_sub(1)) + 2.0 * rows.at(x, y) + rows.at(x, (y + 1).min(height - 1))) / 4.0
        })
    }

    /// The columns and the rows of the rectangle with the highest sum, and that sum.
    pub fn richest_rectangle(&self) -> ([[usize; 2]; 2], f32) {
        let mut best = ([[0; 2]; 2], 0.0);
        for top in 0..self.shape[1] {
            let mut columns = vec![0.0; self.shape[0]];
            for bottom in top..self.shape[1] {
                let (mut left, mut sum) = (0, 0.0);
                for (right, column) in columns.iter_mut().enumerate() {
                    *column += self.at(right, bottom);
                    (left, sum) = if sum > 0.0 { (left, sum + *column) } else { (right, *column) };
                    if sum > best.1 {
                        best = ([[left, right + 1], [top, bottom + 1]], sum);
                    }
                }
            }
        }
        best
    }
}
