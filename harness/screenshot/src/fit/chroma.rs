//! Measures how chroma was sited and filtered, from the sharp edges of colour in a video that was not scaled down.

use chromacheck_core::frame::{CB, CR, Y};
use chromacheck_core::model::Filter;
use chromacheck_oracle::algebra::LeastSquares;

use super::management::Management;
use super::model::{Model, Rendering};
use crate::grid::{Grid, Rgb, channels, is_known, ranked};
use crate::placement::Placement;
use crate::screenshot::Screenshot;

/// The side of a tile, in texels, and how many are measured for each axis.
const TILE: usize = 20;
const TILES: usize = 24;
/// The distance between two sitings, in chroma texels.
pub const STEP: f64 = 0.25;
/// The fit's terms: siting along x and y, the nearest filter, and then what scaling and compression do.
const TERMS: usize = 13;

/// The terms for one channel of one texel, and what is seen there beyond the model.
type Equation = ([f32; TERMS], f32);

/// A coefficient, with its standard error.
#[derive(Clone, Copy, Debug, Default)]
pub struct Measure {
    pub value: f64,
    pub error: f64,
}

impl Measure {
    /// The largest that its magnitude can plausibly be.
    pub fn upper_bound(self) -> f64 {
        self.value.abs() + 3.0 * self.error
    }

    /// Of two measures of one thing, with the surer counting more.
    pub fn mean_with(self, other: Self) -> Self {
        let share = other.error.powi(2) / (self.error.powi(2) + other.error.powi(2));
        Self { value: share * self.value + (1.0 - share) * other.value, error: self.error.min(other.error) }
    }
}

pub struct Gauge<'g, 'a> {
    pub screenshot: &'g Screenshot,
    pub placement: Placement,
    pub model: &'g Model<'a>,
    pub management: Management,
    pub frame: [usize; 2],
    /// The first texel of each tile.
    pub tiles: Vec<[usize; 2]>,
}

/// The uncovered tiles whose chroma changes most along x and along y, and then those whose luma does: without the
/// luma tiles, displaced chroma cannot be told from a displaced video.
pub fn tiles(model: &Model, fitting: Option<&Grid<Option<bool>>>) -> Vec<[usize; 2]> {
    let picture = model.source.sampling.picture();
    let (size, halved) = (picture.size(), picture.format().halved().map(u32::from));
    let counts = [size.width, size.height].map(|side| (side as usize).saturating_sub(4) / TILE);
    let is_uncovered = |&[x, y]: &[usize; 2]| {
        fitting.is_none_or(|fitting| {
            let cell = |at: usize, side: u32, axis: usize| (at + TILE / 2) * fitting.shape[axis] / side as usize;
            fitting.at(cell(x, size.width, 0), cell(y, size.height, 1)) == Some(true)
        })
    };
    let all: Vec<_> =
        Grid::from_fn(counts, |x, y| [x, y].map(|at| 2 + at * TILE)).cells.into_iter().filter(is_uncovered).collect();
    let mut chosen = Vec::new();
    let groups = [(&[CB, CR][..], halved, 6, TILES), (&[Y][..], [0; 2], 12, TILES / 2)];
    for ((channels, halved, side, count), [right, down]) in
        groups.into_iter().flat_map(|it| [(it, [1, 0]), (it, [0, 1])])
    {
        let change = |corner: &[usize; 2]| {
            let [left, top] = [0, 1].map(|axis| (corner[axis] as u32 + 4) >> halved[axis]);
            let step = |(channel, at): (usize, u32)| {
                let (x, y) = (left + at % side, top + at / side);
                f32::from(picture.code(channel, x, y).abs_diff(picture.code(channel, x + right, y + down))).powi(2)
            };
            channels.iter().flat_map(|&channel| (0..side * side).map(move |at| (channel, at))).map(step).sum()
        };
        let best = ranked(&all.iter().map(change).collect::<Vec<f32>>()).into_iter().map(|index| all[index]);
        // A scaler moves all of one straight edge alike, so the tiles must be of many edges.
        let mut own: Vec<[usize; 2]> = Vec::new();
        for tile in best.filter(|tile| !chosen.contains(tile)) {
            let in_line = own.iter().filter(|it| it[down as usize] == tile[down as usize]).count();
            own.extend((own.len() < count && in_line < count / 8).then_some(tile));
        }
        chosen.extend(own);
    }
    chosen
}

impl Gauge<'_, '_> {
    /// A tile as a scaler with a nearest filter shows it, which moves each border of a texel to that of a pixel.
    fn snapped(&self, tile: &Grid<Rgb>, corner: [usize; 2]) -> Grid<Rgb> {
        let Placement { area, orientation, .. } = self.placement;
        let moves = [0, 1].map(|axis| {
            let [from, to] = orientation.axes(area.0)[axis].map(f64::round);
            let [from, to] = if orientation.reversed[axis] { [to, from] } else { [from, to] };
            let scale = (to - from) / self.frame[axis] as f64;
            let borders = (0..=TILE).map(|at| from + scale * (corner[axis] + at) as f64);
            borders.map(|at| (((at - 0.5).ceil() - at) / scale) as f32).collect::<Vec<_>>()
        });
        Grid::from_fn(tile.shape, |x, y| {
            let (own, last) = (tile.at(x, y), TILE - 1);
            let inflows = [
                (tile.at(x.saturating_sub(1), y), moves[0][x]),
                (tile.at(last.min(x + 1), y), -moves[0][x + 1]),
                (tile.at(x, y.saturating_sub(1)), moves[1][y]),
                (tile.at(x, last.min(y + 1)), -moves[1][y + 1]),
            ];
            channels(|at| own[at] + inflows.iter().map(|(from, by)| (from[at] - own[at]) * by.max(0.0)).sum::<f32>())
        })
    }

    /// How much of each of the first three terms the video has, beyond linear chroma at `offset`. Each pass of
    /// `smoothing` makes the scaler's own blur matter less.
    pub fn measure(&self, offset: [f64; 2], smoothing: usize) -> [Measure; 3] {
        let render = |[x, y]: [f64; 2], filter| {
            self.model
                .sampled_by(self.model.source.sampling.with_chroma([offset[0] + x, offset[1] + y], filter))
                .render(self.frame)
        };
        let moves = [[0.0, 0.0], [STEP, 0.0], [-STEP, 0.0], [0.0, STEP], [0.0, -STEP]];
        let renderings = moves.map(|by| render(by, Filter::Linear));
        let nearest = (smoothing == 0).then(|| render([0.0; 2], Filter::Nearest));
        let mut fits = Vec::new();
        for &[left, top] in &self.tiles {
            let smooth = |tile: Grid<Rgb>| (0..smoothing).fold(tile, |tile, _| blurred(&tile));
            let sharp =
                |it: &Rendering| self.management.apply(&Grid::from_fn([TILE; 2], |x, y| it.at(left + x, top + y)));
            let tile = |rendering: &Rendering| smooth(sharp(rendering));
            let snapped = smooth(self.snapped(&sharp(&renderings[0]), [left, top]));
            let [own, right, leftward, down, up] = renderings.each_ref().map(tile);
            let nearest = nearest.as_ref().map_or_else(|| own.clone(), tile);
            let shares =
                [0, 1].map(|axis| [0, TILE].map(|end| ([left, top][axis] + end) as f64 / self.frame[axis] as f64));
            let seen = smooth(self.screenshot.view(self.placement.part(shares), [TILE; 2]));
            let [across, along] = shares.map(|[from, _]| from as f32 - 0.5);
            let (once, inner) = (blurred(&own), own.shape[0] - 4);
            let twice = blurred(&once);
            let rows = Grid::from_fn([inner; 2], |x, y| {
                let [soft, softer] = [once.at(x + 1, y + 1), twice.at(x, y)];
                let (x, y) = (x + 2, y + 2);
                let [soft, softer] = [soft, softer].map(|blurred| channels(|at| blurred[at] - own.at(x, y)[at]));
                let grey = |[r, g, b]: Rgb| 0.3 * r + 0.59 * g + 0.11 * b;
                [0, 1, 2].map(|at| {
                    let half = |one: &Grid<Rgb>, other: &Grid<Rgb>| (one.at(x, y)[at] - other.at(x, y)[at]) / 2.0;
                    let slopes =
                        [own.at(x + 1, y)[at] - own.at(x - 1, y)[at], own.at(x, y + 1)[at] - own.at(x, y - 1)[at]];
                    let terms = [
                        half(&right, &leftward),
                        half(&down, &up),
                        2.0 * half(&nearest, &own),
                        slopes[0],
                        slopes[1],
                        slopes[0] * across,
                        slopes[1] * along,
                        soft[at],
                        softer[at],
                        grey(soft),
                        grey(softer),
                        own.at(x, y)[at],
                        2.0 * half(&snapped, &own),
                    ];
                    (terms, 2.0 * half(&seen, &own))
                })
            });
            if seen.cells.iter().all(|&colour| is_known(colour)) {
                fits.push(without_means(&rows.cells));
            }
        }
        estimate(&fits)
    }
}

/// One tile's equations, with each channel's mean taken out: a colour that is a little off says nothing of siting.
fn without_means(rows: &[[Equation; 3]]) -> LeastSquares<TERMS> {
    let mut fit = LeastSquares::EMPTY;
    for channel in 0..3 {
        let mean =
            |of: &dyn Fn(&Equation) -> f32| rows.iter().map(|row| of(&row[channel])).sum::<f32>() / rows.len() as f32;
        let (means, level): ([f32; TERMS], f32) =
            (std::array::from_fn(|term| mean(&|row| row.0[term])), mean(&|row| row.1));
        for (terms, value) in rows.iter().map(|row| row[channel]) {
            fit.add(std::array::from_fn(|term| f64::from(terms[term] - means[term])), f64::from(value - level));
        }
    }
    fit
}

/// Tiles that fit badly weigh less. The error comes from leaving out one group of tiles at a time.
fn estimate(tiles: &[LeastSquares<TERMS>]) -> [Measure; 3] {
    const GROUPS: usize = 8;
    const RIDGE: f64 = 1e-6;
    /// Rounding alone leaves about this much in a tile.
    const LEAST_MISS: f64 = 100.0;
    let sum = |weights: &[f64], left_out: usize| {
        let mut sum = LeastSquares::EMPTY;
        let kept = tiles.iter().zip(weights).enumerate().filter(|(index, _)| index % GROUPS != left_out);
        kept.for_each(|(_, (tile, &weight))| sum.absorb(tile, weight));
        sum
    };
    let mut weights = vec![1.0; tiles.len()];
    for _ in 0..3 {
        let solution = sum(&weights, GROUPS).solve([0.0; TERMS], RIDGE);
        weights = tiles.iter().map(|tile| (tile.miss(solution) + LEAST_MISS).recip()).collect();
    }
    let whole = sum(&weights, GROUPS);
    let (solution, parts) = (
        whole.solve([0.0; TERMS], RIDGE),
        [0, 1, 2, 3, 4, 5, 6, 7].map(|group| sum(&weights, group).solve([0.0; TERMS], RIDGE)),
    );
    [0, 1, 2].map(|term| {
        let scatter = parts.iter().map(|part| (part[term] - solution[term]).powi(2)).sum::<f64>();
        // A term that is small beside the misses is uncertain even where the tiles agree.
        let weakness = if tiles.len() < GROUPS { f64::INFINITY } else { 0.02 / whole.energy(term) };
        Measure { value: solution[term], error: (scatter + weakness).sqrt() }
    })
}

/// By a binomial filter of three by three, without the outermost cells.
fn blurred(tile: &Grid<Rgb>) -> Grid<Rgb> {
    let mix = |a: Rgb, b: Rgb, c: Rgb| channels(|at| (a[at] + 2.0 * b[at] + c[at]) / 4.0);
    let [width, height] = tile.shape;
    let rows = Grid::from_fn([width - 2, height], |x, y| mix(tile.at(x, y), tile.at(x + 1, y), tile.at(x + 2, y)));
    Grid::from_fn([width - 2, height - 2], |x, y| mix(rows.at(x, y), rows.at(x, y + 1), rows.at(x, y + 2)))
}
