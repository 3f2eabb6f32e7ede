//! Rectangles that long straight edges enclose. They find a video whose picture is too wrong to be matched.

use std::sync::Mutex;

use itertools::Itertools;

use crate::grid::{Grid, ranked};
use crate::placement::Area;

/// The least side of a video, in pixels.
pub const SMALLEST: usize = 32;
/// How many of the longest edges are tried, along each axis.
const LINES: usize = 30;
/// How many rectangles of any shape are kept.
pub const MOST_RECTANGLES: usize = 80;
/// The least step between two pixels that is an edge, as the sum of its channels.
const STEP: u16 = 14;
/// The least share of each side of a rectangle that is an edge.
const LEAST_SUPPORT: f32 = 0.3;

pub struct Borders {
    /// The edges that cross x, then those that cross y.
    edges: [Edges; 2],
    lines: [Vec<usize>; 2],
    /// The best rectangles of any shape, from the best.
    enclosed: Vec<Area>,
    /// Those of each aspect that has been asked for. A search asks for the frame's many times.
    shaped: Mutex<Vec<(f64, Vec<Area>)>>,
}

/// For each line between two columns, or two rows, a bit for each pixel along it.
struct Edges {
    words: usize,
    bits: Vec<u64>,
    /// How many bits are set before each word.
    counts: Vec<u32>,
    last: usize,
}

impl Edges {
    fn new(last: usize, length: usize) -> Self {
        let words = length / 64 + 1;
        Self { words, bits: vec![0; words * (last + 1)], counts: Vec::new(), last }
    }

    #[inline]
    fn mark(&mut self, line: usize, along: usize, [before, step, after]: [u16; 3]) {
        let is_edge = (step >= STEP) & (step >= before) & (step > after);
        self.bits[line * self.words + along / 64] |= u64::from(is_edge) << (along % 64);
    }

    fn count(&mut self) {
        let before = |count: &mut u32, word: &u64| Some(std::mem::replace(count, *count + word.count_ones()));
        self.counts = self.bits.iter().scan(0, before).collect();
    }

    /// The share of this stretch that is an edge. The screenshot's own border nearly counts as one.
    fn support(&self, line: usize, [from, to]: [usize; 2]) -> f32 {
        if line == 0 || line == self.last {
            return 0.85;
        }
        let before = |at: usize| {
            let word = line * self.words + at / 64;
            self.counts[word] + (self.bits[word] & ((1 << (at % 64)) - 1)).count_ones()
        };
        (before(to) - before(from)) as f32 / (to - from) as f32
    }

    /// The lines with the most unbroken edge, and the screenshot's borders, in order.
    fn longest(&self) -> Vec<usize> {
        let length = |words: &[u64]| {
            let unbroken = words.iter().map(|&word| (0..8).fold(word, |runs, by| runs & word >> by).count_ones());
            unbroken.sum::<u32>() as f32
        };
        let lengths: Vec<f32> = self.bits.chunks(self.words).map(length).collect();
        let mut lines = vec![0, self.last];
        lines.extend(ranked(&lengths).into_iter().take(LINES).filter(|&line| lengths[line] >= 8.0));
        lines.sort_unstable();
        lines
    }
}

impl Borders {
    pub fn of(pixels: &Grid<[u8; 3]>) -> Self {
        let [width, height] = pixels.shape;
        let mut edges = [Edges::new(width, height), Edges::new(height, width)];
        let steps = |one: &[[u8; 3]], other: &[[u8; 3]]| -> Vec<u16> {
            let step =
                |(one, other): (&[u8; 3], &[u8; 3])| (0..3).map(|at| u16::from(one[at].abs_diff(other[at]))).sum();
            one.iter().zip(other).map(step).collect()
        };
        let [mut before, mut here] = [vec![0; width], vec![0; width]];
        for y in 0..height {
            let row = pixels.row(y);
            for (x, three) in steps(row, &row[1..]).windows(3).enumerate().filter(|(_, three)| three[1] >= STEP) {
                edges[0].mark(x + 2, y, [three[0], three[1], three[2]]);
            }
            let after = steps(row, pixels.row((y + 1).min(height - 1)));
            for x in (0..width).filter(|&x| here[x] >= STEP) {
                edges[1].mark(y, x, [before[x], here[x], after[x]]);
            }
            (before, here) = (here, after);
        }
        edges.iter_mut().for_each(Edges::count);
        let borders =
            Self { lines: edges.each_ref().map(Edges::longest), edges, enclosed: Vec::new(), shaped: Mutex::default() };
        let between = |across: [usize; 2]| {
            let spans = |&line: &usize| borders.edges[1].support(line, across) >= LEAST_SUPPORT;
            spans_of(&borders.lines[1].iter().copied().filter(spans).collect::<Vec<_>>())
                .into_iter()
                .map(move |down| [across, down])
        };
        let enclosed =
            borders.best(spans_of(&borders.lines[0]).into_iter().flat_map(between).collect(), MOST_RECTANGLES);
        Self { enclosed, ..borders }
    }

    /// The share of this stretch of a line across `axis` that is an edge.
    pub fn support(&self, axis: usize, line: usize, stretch: [usize; 2]) -> f32 {
        self.edges[axis].support(line, stretch)
    }

    /// The most that any line has, within `reach` pixels of one side of `area`. That side may be off the screen.
    pub fn support_near(&self, area: Area, axis: usize, end: usize, reach: i32) -> f32 {
        let along = area.0[1 - axis].map(|at| (at as usize).min(self.edges[1 - axis].last));
        let lines = (-reach..=reach).filter_map(|by| usize::try_from(area.0[axis][end].round() as i32 + by).ok());
        let lines = lines.filter(|&line| line <= self.edges[axis].last);
        lines.map(|line| self.support(axis, line, along)).fold(0.0, f32::max)
    }

    /// [`Self::support_near`] of the left, the right, the top and the bottom.
    pub fn supports(&self, area: Area, reach: i32) -> [f32; 4] {
        [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(axis, end)| self.support_near(area, axis, end, reach))
    }

    /// The best rectangles of any shape.
    pub fn rectangles(&self, most: usize) -> Vec<Area> {
        self.enclosed.iter().copied().take(most).collect()
    }

    /// The best rectangles that are `aspect` times wider than high, or higher than wide. Two sides settle where the
    /// others may be, so these are found even among the streaks of a scrambled picture.
    pub fn rectangles_of_aspect(&self, aspect: f64, most: usize) -> Vec<Area> {
        let mut shaped = self.shaped.lock().expect("no search panics");
        let at = shaped.iter().position(|it| it.0 == aspect).unwrap_or_else(|| {
            shaped.push((aspect, self.of_aspect(aspect)));
            shaped.len() - 1
        });
        shaped[at].1.iter().copied().take(most).collect()
    }

    fn of_aspect(&self, aspect: f64) -> Vec<Area> {
        let mut found = Vec::new();
        for (axis, ratio) in [(0, aspect), (0, aspect.recip()), (1, aspect), (1, aspect.recip())] {
            let (own, other) = (&self.edges[axis], &self.edges[1 - axis]);
            for span in spans_of(&self.lines[axis]) {
                let length = ((span[1] - span[0]) as f64 * ratio).round() as usize;
                if length < SMALLEST || length > other.last + 2 {
                    continue;
                }
                let ends: Vec<f32> = (0..=other.last).map(|line| other.support(line, span)).collect();
                let mut best = (0.0, None);
                for from in (0..=other.last).filter(|&from| ends[from] >= LEAST_SUPPORT) {
                    let tos = (from + length - 2..=other.last).take(5).filter(|&to| ends[to] >= LEAST_SUPPORT);
                    for to in tos {
                        let sides = own.support(span[0], [from, to]) + own.support(span[1], [from, to]);
                        let score = 2.0 * sides + ends[from] + ends[to] - 0.03 * (to - from).abs_diff(length) as f32;
                        if score > best.0 {
                            best = (score, Some([from, to]));
                        }
                    }
                }
                found.extend(best.1.map(|ends| if axis == 0 { [span, ends] } else { [ends, span] }));
            }
        }
        self.best(found, usize::MAX)
    }

    /// By how much of their outline is an edge, and a little by size. Squares put one whole side above two halves, since
    /// unrelated lines often give a half.
    fn best(&self, rectangles: Vec<[[usize; 2]; 2]>, most: usize) -> Vec<Area> {
        let area = |spans: [[usize; 2]; 2]| Area(spans.map(|span| span.map(|line| line as f64)));
        let score = |&spans: &[[usize; 2]; 2]| {
            let side = |(axis, end): (usize, usize)| self.edges[axis].support(spans[axis][end], spans[1 - axis]);
            let supports = [(0, 0), (0, 1), (1, 0), (1, 1)].map(side);
            let is_enclosed = supports.iter().all(|support| *support >= LEAST_SUPPORT);
            if is_enclosed {
                supports.iter().map(|it| it * it).sum::<f32>() * area(spans).pixels().powf(0.15) as f32
            } else {
                f32::NAN
            }
        };
        let order = ranked(&rectangles.iter().map(score).collect::<Vec<_>>());
        order.into_iter().map(|index| rectangles[index]).unique().take(most).map(area).collect()
    }
}

fn spans_of(lines: &[usize]) -> Vec<[usize; 2]> {
    let pairs = lines.iter().flat_map(|&from| lines.iter().map(move |&to| [from, to]));
    pairs.filter(|[from, to]| *to >= from + SMALLEST).collect()
}
