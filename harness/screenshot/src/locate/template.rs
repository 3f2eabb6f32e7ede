//! Finds a known picture by the directions of its edges, which no fault of colour changes.

use itertools::{Itertools, izip};

use super::correlation::{correlate, window_sums};
use crate::borders::SMALLEST;
use crate::fit::model::Stream;
use crate::fit::predictions::Set;
use crate::grid::{self, Grid, Rgb, in_parallel, ranked, shape};
use crate::placement::{Area, Orientation, Placement};
use crate::screenshot::Screenshot;

/// The cells of the coarsest level. Each level has four times those of the one before.
const COARSEST: f64 = 336.0;
const LEVELS: usize = 4;
/// The level at which candidates are compared.
pub const COMPARED: usize = 2;
/// A likeness that ends the search.
pub const CERTAIN: f32 = 0.6;
/// A likeness below which nothing has been found.
const LEAST: f32 = 0.22;
/// What lying on a rectangle's borders adds to a likeness.
const ON_BORDERS: f32 = 0.03;
/// The ratio between one size that is searched and the next, and how many of them make about an octave.
const SIZE_STEP: f64 = 1.065;
const SIZES_AT_ONCE: i32 = 11;
/// The smallest video that is searched for, as a share of the longer side of the screenshot.
const SMALLEST_SHARE: f64 = 1.0 / 14.0;
/// The share of each side of a video that may be off the screen.
const OVERHANG: f64 = 0.42;

#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub placement: Placement,
    /// The correlation of the directions of the edges.
    pub likeness: f32,
}

/// Where a video is looked for.
#[derive(Clone, Copy)]
pub struct Search<'s> {
    pub within: Area,
    /// The copies that have been found already.
    pub taken: &'s [Area],
    /// The smallest video, as a share of the longer side of `within`.
    pub least_share: f64,
    /// Whether a part of the video may lie outside `within`, as when its window is partly off the screen.
    pub may_overhang: bool,
}

impl Search<'_> {
    pub fn of(within: Area) -> Self {
        Self { within, taken: &[], least_share: SMALLEST_SHARE, may_overhang: false }
    }

    /// Whether a video at `area` would be another than those that are taken.
    pub fn is_free(self, area: Area) -> bool {
        let area = if self.may_overhang { area.within(self.within) } else { area };
        area.share_under(self.taken) < 0.4 && self.taken.iter().all(|taken| taken.overlap(area) < 0.3)
    }
}

/// The direction of the edge in each cell as the cosine and sine of twice its angle, so that its sign does not count.
type Directions = Grid<[f32; 2]>;

pub struct Template {
    picture: Screenshot,
    aspect: f64,
    levels: Vec<Directions>,
}

impl Template {
    /// `colours` is the right picture, at [`Template::shape`].
    pub fn new(colours: &Grid<Rgb>, aspect: f64) -> Self {
        let picture = Screenshot::of_colours(colours);
        let level = |level| normalised(directions(&picture.means(picture.area(), level_shape(level, aspect)), None));
        Self { levels: (0..LEVELS).map(level).collect(), picture, aspect }
    }

    pub fn of_stream(stream: &Stream) -> Self {
        let predict = || vec![[stream.right(0).means(Self::shape(stream.aspect()), 3)].into()];
        Self::new(&stream.predicted(Set::Template, predict)[0][0], stream.aspect())
    }

    /// Of a part of a picture.
    pub fn of(picture: &Screenshot, area: Area) -> Self {
        let aspect = area.sides()[0] / area.sides()[1];
        Self::new(&picture.means(area, Self::shape(aspect)), aspect)
    }

    pub fn shape(aspect: f64) -> [usize; 2] {
        level_shape(LEVELS - 1, aspect)
    }

    /// The best place, and then any other that is nearly as good. `rectangles` are tried first.
    pub fn find(&self, screenshot: &Screenshot, search: Search, rectangles: &[Area]) -> Vec<Match> {
        let on_borders = self.on_borders(screenshot, rectangles, 3.3, 16);
        let mut found = self.narrow_down(screenshot, on_borders.iter().take(3).copied().collect());
        let [width, height] = search.within.sides();
        let longest = |aspect: f64| width.min(height * aspect) * aspect.recip().max(1.0);
        let largest = longest(self.aspect).max(longest(self.aspect.recip()));
        let smallest = (width.max(height) * search.least_share).max(2.0 * SMALLEST as f64).min(largest);
        let sizes: Vec<f64> =
            (0..).map(|step| largest / SIZE_STEP.powi(step)).take_while(|it| *it >= smallest).collect();
        for sizes in sizes.chunks(SIZES_AT_ONCE as usize) {
            let is_large = |it: &Match| it.placement.area.sides().iter().any(|side| *side > sizes[0] * 0.5);
            if found.iter().any(|it| it.likeness >= CERTAIN && is_large(it)) {
                break;
            }
            let peaks = in_parallel(sizes, &|&size| self.peaks(screenshot, search, size)).concat();
            found.extend(self.narrow_down(screenshot, best(peaks, 32, 0.75)));
        }

        found.retain(|it| search.is_free(it.placement.area));
        let mut found = best(found, 3, 0.9);
        if let Some(first) = found.first_mut() {
            let polished = self.refine(screenshot, first.placement, LEVELS - 1).placement;
            if polished.area.pixels() > 4.0 * self.levels[COMPARED].cells.len() as f64 {
                first.placement = polished;
            }
        }
        found.extend(on_borders.iter().map(|it| Match { likeness: it.likeness + ON_BORDERS, ..*it }));
        let Some(&first) = best(found.clone(), 1, 1.0).first() else { return Vec::new() };
        let turns = Orientation::ALL.into_iter().filter(|it| it.transposed == first.placement.orientation.transposed);
        found.extend(
            turns.map(|orientation| self.rate(screenshot, Placement { orientation, ..first.placement }, COMPARED)),
        );
        found.retain(|it| it.likeness >= LEAST.max(0.8 * first.likeness));
        best(found, 8, 0.9999)
    }

    pub fn compare(&self, screenshot: &Screenshot, placement: Placement) -> Match {
        self.rate(screenshot, placement, COMPARED)
    }

    /// How like its own middle the picture is.
    pub fn likeness_with_a_part(&self) -> f32 {
        self.compare(&self.picture, Placement::upright(self.picture.area().part([[0.1, 0.85]; 2]))).likeness
    }

    /// The best of `rectangles` as they are, among those of its own shape.
    pub fn best_of(&self, screenshot: &Screenshot, rectangles: &[Area]) -> Option<Match> {
        self.on_borders(screenshot, rectangles, 1.04, 2).first().copied()
    }

    /// The rectangle in which a match's slanted edges agree, as shares of its width and height. `None` if hardly any
    /// do: two desktops can have their level and upright edges in common, and no video.
    pub fn common_part(&self, screenshot: &Screenshot, placement: Placement) -> Option<[[f64; 2]; 2]> {
        let shape = level_shape(COMPARED, self.aspect);
        let [own, seen] = [self.picture.means(self.picture.area(), shape), screenshot.view(placement, shape)]
            .map(|colours| directions(&colours, None));
        let agrees = Grid::from_fn(own.shape, |x, y| {
            let (own, seen) = (own.at(x, y), seen.at(x, y));
            own[1] * seen[1] > 0.05 && dot(&own, &seen) > 0.9 * (dot(&own, &own) * dot(&seen, &seen)).sqrt()
        });
        let share = agrees.cells.iter().filter(|it| **it).count() as f32 / agrees.cells.len() as f32;
        let (spans, gain) = agrees.map(|agrees| f32::from(agrees) - (0.7 * share).min(0.15)).richest_rectangle();
        let shares = |axis: usize| spans[axis].map(|cell| (cell + 1) as f64 / shape[axis] as f64);
        (gain > 0.012 * agrees.cells.len() as f32).then(|| [shares(0), shares(1)])
    }

    /// The best `most` of `rectangles`, each in any orientation that is stretched by less than `stretch`.
    fn on_borders(&self, screenshot: &Screenshot, rectangles: &[Area], stretch: f64, most: usize) -> Vec<Match> {
        let placements =
            rectangles.iter().flat_map(|&area| Orientation::ALL.map(|orientation| Placement::new(area, orientation)));
        let rough = placements.filter(|it| it.stretch(self.aspect) < stretch).map(|it| self.rate(screenshot, it, 0));
        let rough = best(rough.collect(), most, 1.0);
        best(rough.iter().map(|it| self.rate(screenshot, it.placement, COMPARED)).collect(), 6, 1.0)
    }

    /// By luma alone, whose edges stay where they are when chroma is read from the wrong place.
    pub fn compare_luma(&self, screenshot: &Screenshot, placements: &[Placement]) -> Vec<Match> {
        let shape = level_shape(COMPARED, self.aspect);
        let edges = |colours: Grid<Rgb>| normalised(directions(&colours.map(|it| [grid::luma(it); 3]), None)).cells;
        let own = edges(self.picture.means(self.picture.area(), shape));
        let likeness = |it: Placement| dot(edges(screenshot.view(it, shape)).as_flattened(), own.as_flattened());
        placements.iter().map(|&placement| Match { placement, likeness: likeness(placement) }).collect()
    }

    /// Refines many rough places at coarse levels, and ever fewer at finer ones.
    fn narrow_down(&self, screenshot: &Screenshot, mut matches: Vec<Match>) -> Vec<Match> {
        for (level, kept) in [(0, 10), (1, 3), (COMPARED, 3)] {
            let refined = in_parallel(&matches, &|it| self.refine(screenshot, it.placement, level));
            matches = best(refined, kept, 0.9);
            let least = matches.first().map_or(0.0, |first| (0.6 * first.likeness).max(0.6 * LEAST));
            matches.retain(|it| it.likeness >= least);
        }
        matches
    }

    fn rate(&self, screenshot: &Screenshot, placement: Placement, level: usize) -> Match {
        Match { placement, likeness: self.likeness(level, |shape| screenshot.view(placement, shape)) }
    }

    /// How alike a picture is that `view` gives upright, in the columns and rows of this level.
    pub fn likeness(&self, level: usize, view: impl FnOnce([usize; 2]) -> Grid<Rgb>) -> f32 {
        let seen = directions(&view(level_shape(level, self.aspect)), None);
        dot(normalised(seen).cells.as_flattened(), self.levels[level].cells.as_flattened())
    }

    /// Climbs to the best place nearby. From the level that is compared, the shape may change too.
    pub(super) fn refine(&self, screenshot: &Screenshot, placement: Placement, level: usize) -> Match {
        const KEEPING_SHAPE: [[f64; 4]; 3] = [[1.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 1.0], [-1.0, 1.0, -1.0, 1.0]];
        const EACH_SIDE: [[f64; 4]; 4] =
            [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];
        let mut best = self.rate(screenshot, placement, level);
        let cells = placement.orientation.axes(level_shape(level, self.aspect)).map(|cells| cells as f64);
        let (moves, steps): (&[[f64; 4]], &[f64]) = match level {
            0 => (&KEEPING_SHAPE, &[0.3]),
            1 => (&KEEPING_SHAPE, &[0.4, 0.2]),
            _ => (&EACH_SIDE, &[0.3, 0.1]),
        };
        for &step in steps {
            for _ in 0..6 {
                let before = best.likeness;
                for (edges, sign) in moves.iter().flat_map(|edges| [(edges, step), (edges, -step)]) {
                    let [across, down] = if edges == &KEEPING_SHAPE[2] { [cells[0].max(cells[1]); 2] } else { cells };
                    let [left, right, top, bottom] = edges.map(|edge| edge * sign);
                    let shares = [[left / across, 1.0 + right / across], [top / down, 1.0 + bottom / down]];
                    let placement = Placement { area: best.placement.area.part(shares), ..placement };
                    let tried = self.rate(screenshot, placement, level);
                    if tried.likeness > best.likeness + 2e-4 {
                        best = tried;
                    }
                }
                if best.likeness == before {
                    break;
                }
            }
        }
        best
    }

    /// The best places for a video whose longer side is `size`, in each orientation.
    fn peaks(&self, screenshot: &Screenshot, search: Search, size: f64) -> Vec<Match> {
        let upright = self.picture.means(self.picture.area(), level_shape(0, self.aspect));
        let sides = [self.aspect.min(1.0), self.aspect.recip().min(1.0)].map(|share| share * size);
        let mut peaks = Vec::new();
        for transposed in [false, true] {
            let axes = Orientation { transposed, ..Orientation::default() };
            let (shape, sides) = (axes.axes(upright.shape), axes.axes(sides));
            let steps = [0, 1].map(|axis| sides[axis] / shape[axis] as f64);
            let margins = [0, 1].map(|axis| {
                if search.may_overhang { (OVERHANG * shape[axis] as f64).round() * steps[axis] } else { 0.0 }
            });
            let within = Area(
                [0, 1].map(|axis| [search.within.0[axis][0] - margins[axis], search.within.0[axis][1] + margins[axis]]),
            );
            let cells = [0, 1].map(|axis| (within.sides()[axis] / steps[axis]).round() as usize);
            if cells[0] < shape[0] || cells[1] < shape[1] || shape[0].min(shape[1]) < 3 {
                continue;
            }
            let searched =
                Area([0, 1].map(|axis| [0, cells[axis]].map(|at| within.0[axis][0] + steps[axis] * at as f64)));
            let seen = directions(&screenshot.means(searched, cells), Some(1.5));
            let planes = [0, 1].map(|part| seen.map(|direction| direction[part]));
            let window = shape.map(|side| side - 2);
            let sums = |plane: &Grid<f32>| window_sums(plane, window);
            let (cosines, energy) = (sums(&planes[0]), sums(&seen.map(|[cosine, sine]| cosine * cosine + sine * sine)));
            let count = (window[0] * window[1]) as f32;
            let orientations = Orientation::ALL.into_iter().filter(|it| it.transposed == transposed);
            let orientations: [_; 4] = orientations.collect_array().expect("half of them are transposed");
            let wanted = orientations.map(|it| normalised(directions(&it.shown(&upright), None)));
            for (orientation, products) in orientations.into_iter().zip(correlate(&planes, &wanted)) {
                let likeness = |at: usize| {
                    let variation = energy.cells[at] - cosines.cells[at].powi(2) / count;
                    products.cells[at] / (variation + 0.02 * count).sqrt()
                };
                let area = |at: usize| {
                    let corner = [at % products.shape[0], at / products.shape[0]];
                    Area([0, 1].map(|axis| {
                        [0, shape[axis]].map(|end| searched.0[axis][0] + steps[axis] * (corner[axis] + end) as f64)
                    }))
                };
                let (at, likeness) = (0..products.cells.len())
                    .map(|at| (at, likeness(at)))
                    .fold((0, 0.0), |best, it| if it.1 > best.1 && search.is_free(area(it.0)) { it } else { best });
                peaks.push(Match { placement: Placement::new(area(at), orientation), likeness });
            }
        }
        peaks
    }
}

pub(super) fn level_shape(level: usize, aspect: f64) -> [usize; 2] {
    shape(COARSEST, aspect).map(|side| side.max(3) << level)
}

/// The best `most`, leaving out any that overlaps a better one of its orientation by more than `alike`.
fn best(matches: Vec<Match>, most: usize, alike: f64) -> Vec<Match> {
    let mut kept: Vec<Match> = Vec::new();
    for index in ranked(&matches.iter().map(|it| it.likeness).collect::<Vec<_>>()) {
        let Placement { area, orientation, .. } = matches[index].placement;
        let is_like = |it: &Match| it.placement.orientation == orientation && it.placement.area.overlap(area) > alike;
        if kept.len() < most && !kept.iter().any(is_like) {
            kept.push(matches[index]);
        }
    }
    kept
}

/// Of all cells but the outermost. A slope well above `faint` levels a cell counts in full, so that subtitles weigh no
/// more than the picture. By default `faint` follows the picture's contrast.
pub(super) fn directions(colours: &Grid<Rgb>, faint: Option<f32>) -> Directions {
    let [width, height] = colours.shape;
    let mut tensors = Vec::with_capacity((width - 2) * (height - 2));
    let (mut across, mut down) = (vec![0.0; 3 * (width - 2)], vec![0.0; 3 * (width - 2)]);
    let (mut sums, mut steps) = (vec![0.0; 3 * width], vec![0.0; 3 * width]);
    for y in 0..height - 2 {
        // Sobel's filter. The channels of a row lie end to end, so a cell's neighbour is three values on.
        let row = |down: usize| colours.row(y + down).as_flattened();
        for (sum, step, above, own, below) in izip!(&mut sums, &mut steps, row(0), row(1), row(2)) {
            (*sum, *step) = (above + 2.0 * own + below, below - above);
        }
        izip!(&mut across, &sums, &sums[6..]).for_each(|(across, left, right)| *across = (right - left) / 8.0);
        for (down, left, own, right) in izip!(&mut down, &steps, &steps[3..], &steps[6..]) {
            *down = (left + 2.0 * own + right) / 8.0;
        }
        tensors.extend(across.as_chunks().0.iter().zip(down.as_chunks().0).map(|(&across, &down)| {
            let [xx, yy, xy] = [grid::dot(across, across), grid::dot(down, down), grid::dot(across, down)];
            if (xx + yy).is_nan() { [0.0; 3] } else { [xx - yy, 2.0 * xy, xx + yy] }
        }));
    }
    let typical = || tensors.iter().map(|tensor| tensor[2].sqrt()).sum::<f32>() / tensors.len() as f32;
    let faint = faint.unwrap_or_else(|| (0.3 * typical()).max(0.3)).powi(2);
    let cells =
        tensors.iter().map(|[cosine, sine, energy]| [cosine / (energy + faint), sine / (energy + faint)]).collect();
    Grid { shape: [width - 2, height - 2], cells }
}

/// With a length of 1, and no mean cosine: a desktop's many level and upright edges must not look like a match.
pub(super) fn normalised(mut directions: Directions) -> Directions {
    let mean = directions.cells.iter().map(|direction| direction[0]).sum::<f32>() / directions.cells.len() as f32;
    directions.cells.iter_mut().for_each(|direction| direction[0] -= mean);
    let parts = directions.cells.as_flattened_mut();
    let scale = (dot(parts, parts) + 0.1).sqrt().recip();
    parts.iter_mut().for_each(|part| *part *= scale);
    directions
}

pub(super) fn dot(one: &[f32], other: &[f32]) -> f32 {
    // One sum for each lane of a vector, since the compiler may not reorder a single one.
    let ((ones, one_rest), (others, other_rest)) = (one.as_chunks::<8>(), other.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (one, other) in ones.iter().zip(others) {
        (0..8).for_each(|at| sums[at] += one[at] * other[at]);
    }
    sums.iter().sum::<f32>() + one_rest.iter().zip(other_rest).map(|(one, other)| one * other).sum::<f32>()
}
