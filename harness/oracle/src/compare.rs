//! The one comparator: a picture against the permitted answers for each pixel.

use itertools::Itertools;

use chromacheck_core::model::Size;
use chromacheck_core::png::Png;
use chromacheck_core::request::Pixels;

use crate::reference::channels::four;
use crate::reference::{Answer, Comparison, Expectation, Fit, Interval, Rgba};

/// A source of permitted answers.
pub trait Permitted: Sync {
    /// Every legal answer, the most likely first. Empty for a pixel that is not judged.
    fn answers(&self, x: usize, y: usize) -> Vec<Answer>;

    /// The value to show as expected.
    fn centre(&self, x: usize, y: usize) -> Rgba;

    fn fit(&self, x: usize, y: usize, value: Rgba) -> Fit {
        let answers = self.answers(x, y);
        match answers.iter().map(|answer| answer.distance(value)).reduce(f64::min) {
            None => Fit::Unjudged,
            Some(error) if answers.iter().any(|answer| answer.permits(value)) => Fit::Inside(error),
            Some(error) => Fit::Outside(error),
        }
    }

    /// The filtered Y, Cb and Cr behind a pixel.
    fn codes(&self, _x: usize, _y: usize) -> Option<[f64; 3]> {
        None
    }
}

/// A picture to show as expected, which holds no pixel to anything.
pub struct Unjudged<'a>(pub &'a dyn Permitted);

impl Permitted for Unjudged<'_> {
    fn answers(&self, _x: usize, _y: usize) -> Vec<Answer> {
        Vec::new()
    }

    fn centre(&self, x: usize, y: usize) -> Rgba {
        self.0.centre(x, y)
    }

    fn codes(&self, x: usize, y: usize) -> Option<[f64; 3]> {
        self.0.codes(x, y)
    }
}

/// The reference's answers, moved to a golden's centre values if there is one.
pub struct Comparator<'a> {
    pub expectation: Expectation<'a>,
    pub golden: Option<&'a Png>,
}

impl Comparator<'_> {
    /// [`Comparison::of`], which a shared expectation may know already.
    pub fn compare(&self, pixels: &Pixels) -> Comparison {
        match self.expectation.pixel_cache.as_ref().filter(|_| self.golden.is_none()) {
            Some(cache) => cache.comparison(pixels, || Comparison::of(self, pixels)),
            None => Comparison::of(self, pixels),
        }
    }

    /// How far the golden is from the reference, beyond what storing it as a PNG explains.
    fn shift(&self, x: usize, y: usize) -> Rgba {
        let Some(golden) = self.golden else { return [0.0; 4] };
        let (stored, exact) = (golden.pixels.at(x, y), self.expectation.exact(x, y));
        [0, 1, 2, 3]
            .map(|channel| stored[channel] - exact[channel].clamp(0.0, 1.0))
            .map(|shift| if shift.abs() > golden.step { shift } else { 0.0 })
    }
}

impl Permitted for Comparator<'_> {
    fn answers(&self, x: usize, y: usize) -> Vec<Answer> {
        let shift = self.shift(x, y);
        let moved = |answer: Answer| Answer {
            exact: [0, 1, 2, 3].map(|channel| answer.exact[channel] + shift[channel]),
            bounds: [0, 1, 2, 3].map(|channel| answer.bounds[channel] + Interval::at(shift[channel])),
        };
        self.expectation.answers(x, y).iter().copied().map(moved).collect()
    }

    fn centre(&self, x: usize, y: usize) -> Rgba {
        self.golden.map_or_else(|| self.expectation.exact(x, y), |golden| golden.pixels.at(x, y))
    }

    #[inline]
    fn fit(&self, x: usize, y: usize, value: Rgba) -> Fit {
        let shift = self.shift(x, y);
        self.expectation.fit(x, y, four(|channel| value[channel] - shift[channel]))
    }

    fn codes(&self, x: usize, y: usize) -> Option<[f64; 3]> {
        self.expectation.codes(x, y)
    }
}

/// A picture with more pixels than this is first compared on a grid.
const LARGE: usize = 512 * 256;
const GRID_PIXELS: usize = 64 * 64;

/// The distance between the rows, and between the columns, of a grid of at most `pixels`. It is odd, and so meets each
/// position within a block of subsampled chroma.
pub fn grid_step(size: Size, pixels: usize) -> usize {
    let (width, height) = (size.width as usize, size.height as usize);
    (1..).step_by(2).find(|&step| width.div_ceil(step) * height.div_ceil(step) <= pixels).unwrap_or(1)
}

impl Comparison {
    /// A wrong pixel takes many times longer to judge than a right one, so a large picture that is wrong on a grid is
    /// not compared any further.
    pub fn of(permitted: &dyn Permitted, pixels: &Pixels) -> Self {
        let grid =
            (pixels.size.area() > LARGE).then(|| Self::of_grid(permitted, pixels, grid_step(pixels.size, GRID_PIXELS)));
        grid.filter(|grid| grid.wrong > 0).unwrap_or_else(|| Self::of_grid(permitted, pixels, 1))
    }

    fn of_grid(permitted: &dyn Permitted, pixels: &Pixels, step: usize) -> Self {
        let row = |y: usize| {
            let columns = (0..pixels.size.width as usize).step_by(step).take_while(|_| y.is_multiple_of(step));
            columns.map(|x| Self::of_pixel(permitted.fit(x, y, pixels.at(x, y)), x, y)).fold(Self::default(), Self::and)
        };
        Self { is_of_a_grid: step > 1, ..pixels.size.map_rows(row).into_iter().fold(Self::default(), Self::and) }
    }

    #[inline]
    fn of_pixel(fit: Fit, x: usize, y: usize) -> Self {
        match fit {
            Fit::Unjudged => Self::default(),
            Fit::Inside(error) => Self { judged: 1, wrong: 0, max_error: error, total_error: error, ..Self::default() },
            Fit::Outside(error) => Self {
                judged: 1,
                wrong: 1,
                max_error: error,
                total_error: error,
                worst: Some((error, x, y)),
                is_of_a_grid: false,
            },
        }
    }

    #[inline]
    fn and(self, other: Self) -> Self {
        let error = |worst: Option<(f64, usize, usize)>| worst.map(|(error, ..)| error);
        Self {
            judged: self.judged + other.judged,
            wrong: self.wrong + other.wrong,
            max_error: self.max_error.max(other.max_error),
            total_error: self.total_error + other.total_error,
            worst: if error(other.worst) > error(self.worst) { other.worst } else { self.worst },
            is_of_a_grid: self.is_of_a_grid,
        }
    }

    pub fn is_right(&self) -> bool {
        self.wrong == 0 && self.judged > 0
    }

    /// How many pixels are wrong, and the worst with its codes, its value and its interval.
    pub fn describe(&self, permitted: &dyn Permitted, pixels: &Pixels) -> String {
        let grid = if self.is_of_a_grid { " on a grid over the picture" } else { "" };
        let count = format!("{} of {} pixels{grid} are wrong", self.wrong, self.judged);
        let Some((_, x, y)) = self.worst else { return count };
        let value = pixels.at(x, y);
        let nearest =
            permitted.answers(x, y).into_iter().min_by(|a, b| a.distance(value).total_cmp(&b.distance(value)));
        let Some(answer) = nearest else { return count };
        let codes = permitted
            .codes(x, y)
            .map(|[y, cb, cr]| format!(" with Y {y:.1}, Cb {cb:.1}, Cr {cr:.1}"))
            .unwrap_or_default();
        let channels = (0..4).filter(|&channel| channel < 3 || !answer.bounds[3].contains(value[3])).map(|channel| {
            let Interval { low, high } = answer.bounds[channel];
            format!("{} {:.4} (permitted {low:.4} to {high:.4})", ["R", "G", "B", "A"][channel], value[channel])
        });
        format!("{count}; the worst, at ({x}, {y}){codes}, is {}", channels.format(", "))
    }
}
