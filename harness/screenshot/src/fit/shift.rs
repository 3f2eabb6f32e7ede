//! Measures where a video's luma lies to a fraction of a pixel, and how far from it each channel of chroma does.

use itertools::iproduct;

use chromacheck_core::frame::{CB, CR, Y};
use chromacheck_core::model::ColourModel;
use chromacheck_oracle::algebra::LeastSquares;
use chromacheck_oracle::reference::luma_weights;

use super::chroma::Measure;
use super::detail::Detail;
use crate::grid::{Grid, Rgb};
use crate::placement::Placement;
use crate::screenshot::Screenshot;

/// Chroma is searched for within this share of the frame's sides, in cells this many times coarser than the detail's.
const REACH: f64 = 0.3;
const COARSENESS: usize = 3;
/// With this correlation where it should be, it is not searched for elsewhere.
const IN_PLACE: f32 = 0.85;
/// The fit's terms: a move along x and y, a stretch along each, a gain and a blur.
const TERMS: usize = 6;
/// The error comes from leaving out one of this many groups of tiles at a time, each tile of this many cells a side.
const GROUPS: usize = 8;
const TILE: usize = 18;

/// How one channel lies, against where it should.
#[derive(Clone, Copy, Debug)]
pub struct Shift {
    /// To the right and down, in shares of the frame's sides.
    pub by: [Measure; 2],
    /// The correlation of its detail there.
    pub likeness: f32,
    /// How much less that is where it should lie, and how many of the detail's cells lie between the two.
    pub gain: f32,
    pub cells: f64,
    /// Whether it is known only to a whole cell, since compression has left too little detail for a fit.
    pub is_rough: bool,
}

pub struct Gauge<'g> {
    pub screenshot: &'g Screenshot,
    pub detail: &'g Detail,
    /// The matrix that the picture was converted with.
    pub model: ColourModel,
}

impl Gauge<'_> {
    /// The detail of Y, Cb or Cr. Without its mean nearby, an error of colour or an overlay's shade counts for little.
    pub fn channel(&self, colours: &Grid<Rgb>, channel: usize) -> Grid<f32> {
        let (red, blue) = luma_weights(self.model).map_or((0.25, 0.25), |(red, blue)| (red as f32, blue as f32));
        let luma = |[r, g, b]: Rgb| red * r + (1.0 - red - blue) * g + blue * b;
        let soft = colours.map(|it| [luma(it), it[2] - luma(it), it[0] - luma(it)][channel]).blurred();
        let around = soft.blurred().blurred().blurred();
        Grid {
            shape: soft.shape,
            cells: soft.cells.iter().zip(around.cells).map(|(own, around)| own - around).collect(),
        }
    }

    /// `placement`, moved and stretched onto the luma. `None` if luma has too little detail to say.
    pub fn aligned(&self, placement: Placement) -> Option<Placement> {
        self.settle(placement, Y).map(|(placement, _)| placement)
    }

    /// Of Cb and of Cr. `placement` is that of luma.
    pub fn chroma(&self, placement: Placement) -> [Shift; 2] {
        let placement = Placement { window: Some(placement.shown(self.screenshot.area())), ..placement };
        let predicted = self.detail.predicted.reduced(COARSENESS);
        let seen = self.screenshot.view(placement, predicted.shape);
        let in_place = self.detail.seen(self.screenshot, placement);
        let shift = |channel: usize| {
            let start = search(&self.channel(&seen, channel), &self.channel(&predicted, channel));
            let [seen, own] = [&in_place, &self.detail.predicted].map(|colours| self.channel(colours, channel));
            let settled = self.settle(placement.part(start.map(|by| [by, 1.0 + by])), channel).map(|(found, shift)| {
                // From the screen's axes back to the frame's.
                let moved = placement.orientation.axes(placement.area.shares_of(found.area));
                let by =
                    |axis: usize| if placement.orientation.reversed[axis] { -moved[axis][0] } else { moved[axis][0] };
                Shift { by: [0, 1].map(|axis| Measure { value: by(axis), ..shift.by[axis] }), ..shift }
            });
            let shift = settled.unwrap_or_else(|| in_whole_cells(&seen, &own, start));
            let [across, down] = [0, 1].map(|axis| shift.by[axis].value * own.shape[axis] as f64);
            Shift { gain: shift.likeness - correlation(&seen, &own, [0, 0]), cells: across.hypot(down), ..shift }
        };
        rayon::join(|| shift(CB), || shift(CR)).into()
    }

    /// Moves `placement` until one channel's detail lies where it is predicted. Only luma may stretch it.
    fn settle(&self, mut placement: Placement, channel: usize) -> Option<(Placement, Shift)> {
        let predicted = self.channel(&self.detail.predicted, channel);
        let cells = predicted.shape.map(|side| side as f64);
        for _ in 0..6 {
            let seen = self.channel(&self.detail.seen(self.screenshot, placement), channel);
            let (terms, errors) = step(&seen, &predicted, channel == Y)?;
            let ends = |axis: usize| [-0.5, 0.5].map(|end| terms[axis] + end * terms[2 + axis]);
            let [across, down] = [0, 1].map(ends);
            let shares = |[from, to]: [f64; 2], cells: f64| [from / cells, 1.0 + to / cells];
            placement = placement.part([shares(across, cells[0]), shares(down, cells[1])]);
            if across.iter().chain(&down).all(|moved| moved.abs() < 0.06) {
                let by = [0, 1].map(|axis| Measure { value: 0.0, error: errors[axis] / cells[axis] });
                let likeness = correlation(&seen, &predicted, [0, 0]);
                return Some((placement, Shift { by, likeness, gain: 0.0, cells: 0.0, is_rough: false }));
            }
        }
        None
    }
}

/// Of `predicted` with `seen` moved back by these cells. Each product is limited, so that an overlay's edges cannot outweigh the rest.
fn correlation(seen: &Grid<f32>, predicted: &Grid<f32>, [right, down]: [isize; 2]) -> f32 {
    let span = |by: isize, cells: usize| (-by).max(0) as usize..(cells as isize - by.max(0)).max(0) as usize;
    let (across, mut sums) = (span(right, seen.shape[0]), [0.0, 1e-3, 1e-3]);
    for y in span(down, seen.shape[1]) {
        let moved = &seen.row(y.wrapping_add_signed(down))[across.start.wrapping_add_signed(right)..];
        for (own, other) in predicted.row(y)[across.clone()].iter().zip(moved).filter(|it| !(it.0 + it.1).is_nan()) {
            let (own, other) = (own / (1.0 + own.abs() / 2.0), other / (1.0 + other.abs() / 2.0));
            sums = [sums[0] + own * other, sums[1] + own * own, sums[2] + other * other];
        }
    }
    sums[0] / (sums[1] * sums[2]).sqrt()
}

/// The move that matches best, in shares of the frame's sides.
fn search(seen: &Grid<f32>, predicted: &Grid<f32>) -> [f64; 2] {
    let in_place = correlation(seen, predicted, [0, 0]);
    let reach = seen.shape.map(|side| if in_place >= IN_PLACE { 1 } else { (side as f64 * REACH) as isize });
    // Of two moves that match alike, as along a straight edge, the shorter is meant.
    let score = |by: [isize; 2]| correlation(seen, predicted, by) - 0.002 * (by[0].abs() + by[1].abs()) as f32;
    let moves = iproduct!(-reach[0]..=reach[0], -reach[1]..=reach[1])
        .map(|(right, down)| ([right, down], score([right, down])));
    let (best, _) = moves.fold(([0, 0], in_place), |best, it| if it.1 > best.1 { it } else { best });
    [0, 1].map(|axis| best[axis] as f64 / seen.shape[axis] as f64)
}

/// The best match within a coarse cell of `start`.
fn in_whole_cells(seen: &Grid<f32>, predicted: &Grid<f32>, start: [f64; 2]) -> Shift {
    let near = |axis: usize| {
        let middle = (start[axis] * seen.shape[axis] as f64).round() as isize;
        middle - COARSENESS as isize..=middle + COARSENESS as isize
    };
    let matches = iproduct!(near(0), near(1)).map(<[_; 2]>::from).map(|by| (by, correlation(seen, predicted, by)));
    let (best, likeness) = matches.max_by(|one, other| one.1.total_cmp(&other.1)).expect("there is a move");
    let measure = |axis: usize| {
        let cell = (seen.shape[axis] as f64).recip();
        Measure { value: best[axis] as f64 * cell, error: cell / 4.0 }
    };
    Shift { by: [0, 1].map(measure), likeness, gain: 0.0, cells: 0.0, is_rough: true }
}

/// One round of a linear fit: how many cells `seen` is moved and stretched by, with the standard errors of the move.
fn step(seen: &Grid<f32>, predicted: &Grid<f32>, may_stretch: bool) -> Option<([f64; 4], [f64; 2])> {
    let [width, height] = seen.shape;
    let mut rows = Vec::new();
    for (y, x) in iproduct!(1..height - 1, 1..width - 1) {
        let (own, value) = (predicted.at(x, y), seen.at(x, y));
        let [left, right, above, below] =
            [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].map(|(x, y)| predicted.at(x, y));
        let [across, down] = [(left - right) / 2.0, (above - below) / 2.0];
        let place = |at: usize, cells: usize| if may_stretch { (at as f32 + 0.5) / cells as f32 - 0.5 } else { 0.0 };
        let terms = [
            across,
            down,
            across * place(x, width),
            down * place(y, height),
            own,
            left + right + above + below - 4.0 * own,
        ];
        let size = across.abs() + down.abs() + own.abs();
        if size > 0.1 && !value.is_nan() {
            rows.push((terms.map(f64::from), f64::from(value), f64::from(size), (x / TILE + 3 * (y / TILE)) % GROUPS));
        }
    }
    let mut solution = [0.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let mut groups = [LeastSquares::<TERMS>::EMPTY; GROUPS];
    let sum = |groups: &[LeastSquares<TERMS>], left_out: usize| {
        let mut sum = LeastSquares::EMPTY;
        groups.iter().enumerate().filter(|it| it.0 != left_out).for_each(|(_, group)| sum.absorb(group, 1.0));
        sum
    };
    for _ in 0..2 {
        groups = [LeastSquares::EMPTY; GROUPS];
        for &(terms, value, size, group) in &rows {
            let miss = value - terms.iter().zip(solution).map(|(term, factor)| term * factor).sum::<f64>();
            let root = ((0.5 + 0.5 * size).powi(2) + miss * miss).sqrt().recip();
            groups[group].add(terms.map(|term| root * term), root * value);
        }
        solution = sum(&groups, GROUPS).solve([0.0; TERMS], 1e-4);
    }
    let (whole, gain) = (sum(&groups, GROUPS), solution[4]);
    let parts: [_; GROUPS] = std::array::from_fn(|group| sum(&groups, group).solve([0.0; TERMS], 1e-4));
    let error = |axis: usize| {
        let scatter: f64 = parts.iter().map(|part| (part[axis] - solution[axis]).powi(2)).sum();
        (scatter + (1e-9 + whole.energy(axis)).recip()).sqrt() / gain
    };
    (gain > 0.2).then(|| ([0, 1, 2, 3].map(|term| (solution[term] / gain).clamp(-2.0, 2.0)), [0, 1].map(error)))
}
