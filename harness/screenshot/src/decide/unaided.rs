//! What a screenshot proves with no right picture: a rectangle in which every colour is a function of luma alone, one that
//! has the colour of an empty frame, or rows that are skewed.

use itertools::{Itertools, iproduct};

use chromacheck_core::frame::{Format, Picture};
use chromacheck_core::model::{ColourModel, Range, SamplerState, Size};
use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::reference::{Clamps, Converter, Fault, Sampling, Tier};

use super::examination::{Doubt, Examination, Fit};
use super::thresholds;
use crate::borders::MOST_RECTANGLES;
use crate::fit::management::Management;
use crate::fit::model::{Stated, Stream};
use crate::grid::{Grid, Rgb, channels, distance, quantile};
use crate::locate::rectangles::is_video;
use crate::placement::{Area, Placement};
use crate::screenshot::Screenshot;

/// The shape in which an empty frame is looked for among the streaks of other borders.
const USUAL_ASPECT: f64 = 16.0 / 9.0;
const SHADES: usize = 110;
const POINTS: [usize; 2] = [24, 16];

pub fn examine_unaided(screenshot: &Screenshot, given: Option<Area>) -> Option<Examination<'static>> {
    let areas =
        given.map_or_else(|| [screenshot.borders().rectangles(40), vec![screenshot.area()]].concat(), |it| vec![it]);
    let largest = || areas.iter().copied().sorted_by(|one, other| other.pixels().total_cmp(&one.pixels()));
    let found = of_luma_alone(screenshot, &areas)
        .or_else(|| given.map_or_else(|| examine_empty(screenshot, &[]), |area| empty(screenshot, area)))
        .or_else(|| largest().find_map(|area| skewed(screenshot, area)))?;
    Some(Examination { doubt: Some(Doubt::NoReference), ..found })
}

/// The largest rectangle in the colour of an empty frame, apart from those that are `taken`.
pub fn examine_empty(screenshot: &Screenshot, taken: &[Area]) -> Option<Examination<'static>> {
    let borders = screenshot.borders();
    let areas =
        [borders.rectangles(MOST_RECTANGLES), borders.rectangles_of_aspect(USUAL_ASPECT, 20), vec![screenshot.area()]]
            .concat()
            .into_iter();
    let areas = areas.filter(|&area| is_video(screenshot, area) && area.share_under(taken) < 0.1);
    let worth = |it: &Examination| f64::from(it.fit.score()).powi(2) * it.placement.area.pixels();
    let found =
        areas.filter_map(|area| empty(screenshot, area)).max_by(|one, other| worth(one).total_cmp(&worth(other)))?;
    Some(Examination { doubt: Some(Doubt::NoReference), ..found })
}

fn empty(screenshot: &Screenshot, area: Area) -> Option<Examination<'static>> {
    let cells = screenshot.means(area, POINTS).cells;
    let streams = iproduct!(ColourModel::WITH_MATRIX, [Range::Narrow, Range::Full]);
    let greens = streams.map(|(model, range)| Converter::new(model, range, 8).exact([0.0; 3], Clamps::default()));
    let greens = greens.map(|green| green.map(|value| 255.0 * value.max(0.0) as f32)).collect_vec();
    let greens = Grid { shape: [greens.len(), 1], cells: greens };
    let median = channels(|at| quantile(cells.iter().map(|cell| cell[at]).collect(), 0.5));
    let shown = Management::of_most_displays().into_iter().flat_map(|it| it.apply(&greens).cells);
    let error = shown.map(|green| distance(median, green)).fold(f32::MAX, f32::min);
    let share = cells.iter().filter(|&&cell| distance(cell, median) < 2.0).count() as f32 / cells.len() as f32;
    if !thresholds::is_empty_green(error, share) {
        return None;
    }
    let diagnosis = Diagnosis::of(Fault::EmptyFrame, "every plane is zero");
    Some(Examination::new(Placement::upright(area), Some(diagnosis), Fit::Palette { share }))
}

/// Under a wrong pitch each row is the one above, moved sideways and wrapped round. Scaling blurs that away.
fn skewed(screenshot: &Screenshot, area: Area) -> Option<Examination<'static>> {
    const ROWS: usize = 24;
    const COLUMNS: usize = 48;
    let [[left, right], [top, bottom]] = area.0.map(|span| span.map(|at| at as usize));
    let luma = |x: usize, y: usize| {
        let [r, g, b] = screenshot.pixels.at(left + x % (right - left), y).map(f32::from);
        0.3 * r + 0.6 * g + 0.1 * b
    };
    let difference = |by: isize| {
        let point = |(row, column): (usize, usize)| {
            let (x, y) =
                ((column * ROWS + row) * (right - left) / (ROWS * COLUMNS), top + row * (bottom - top - 1) / ROWS);
            (luma(x, y) - luma((x + right - left).wrapping_add_signed(by), y + 1)).abs()
        };
        quantile(iproduct!(0..ROWS, 0..COLUMNS).map(point).collect(), 0.5)
    };
    let (straight, reach) = (difference(0), (right - left) as isize / 2);
    // A pattern that repeats matches at many moves, and a video at one.
    let moves = (-reach..reach).filter(|_| thresholds::is_skewed(isize::MAX, 1.0, straight));
    let gains = moves.map(|by| (by, 1.0 - difference(by) / straight)).collect_vec();
    let &(by, gain) = gains.iter().max_by(|one, other| one.1.total_cmp(&other.1))?;
    let is_alone = gains.iter().all(|it| it.0.abs_diff(by) <= reach as usize / 8 || it.1 < gain - 0.2);
    let way = if by > 0 { "right" } else { "left" };
    let diagnosis =
        Diagnosis::of(Fault::PlanePitch, &format!("each row lies {} pixels to the {way} of the one above", by.abs()));
    (is_alone && thresholds::is_skewed(by, gain, straight))
        .then(|| Examination::new(Placement::upright(area), Some(diagnosis), Fit::Rows { gain }))
}

/// A grey rectangle proves nothing, since the video may be grey. A red or a green one does.
fn of_luma_alone(screenshot: &Screenshot, areas: &[Area]) -> Option<Examination<'static>> {
    let ramp = |chroma: u16| {
        Picture::from_fn(Format::NV12, Size::new(SHADES as u32, 2), |channel, x, _| {
            [16 + 2 * x as u16, chroma, chroma][channel]
        })
    };
    let ramps = [ramp(128), ramp(160)];
    let mut palettes = Vec::new();
    for model in [ColourModel::Bt709, ColourModel::Bt601] {
        let [grey, tinted] = ramps.each_ref().map(|ramp| {
            let right = Sampling::new(ramp, SamplerState { model, ..SamplerState::default() }, false);
            let right = Stream::new(right, Stated::default()).right(0);
            let models = [Fault::LumaOnly, Fault::ChromaZero].map(|fault| right.source.with_fault(fault, Tier::Likely));
            let models = models.into_iter().flatten().map(|model| right.with(model));
            models.map(|model| (model.diagnosis(&[]), model.means([SHADES, 1], 1))).collect::<Vec<_>>()
        });
        for ((diagnosis, colours), (_, other)) in grey.into_iter().zip(tinted) {
            if colours.cells == other.cells && colours.cells.iter().any(|[r, g, b]| r != g || g != b) {
                palettes
                    .extend([Management::NONE, Management::P3].map(|it| (diagnosis.clone(), it, it.apply(&colours))));
            }
        }
    }
    let mut best: Option<(f64, Examination)> = None;
    for &area in areas {
        let point = |x: usize, y: usize| {
            let centre = area.part([0, 1].map(|axis| [([x, y][axis] as f64 + 0.5) / POINTS[axis] as f64; 2]));
            screenshot.mean(Area(centre.0.map(|[at, _]| [at - 1.5, at + 1.5])))
        };
        let points = Grid::from_fn(POINTS, point);
        for (diagnosis, management, palette) in &palettes {
            let Some(share) = share_in(&points, &palette.cells, if screenshot.is_lossy { 12.0 } else { 5.0 }) else {
                continue;
            };
            let score = f64::from(share).powi(4) * area.pixels();
            if best.as_ref().is_none_or(|(best, _)| score > best * 1.001) {
                let examined = Examination::new(Placement::upright(area), diagnosis.clone(), Fit::Palette { share });
                best = Some((score, Examination { management: *management, ..examined }));
            }
        }
    }
    best.map(|(_, examined)| examined)
}

/// The share of `points` that are in `palette`, if they make a picture.
fn share_in(points: &Grid<Rgb>, palette: &[Rgb], tolerance: f32) -> Option<f32> {
    let shades = points.map(|point| {
        let errors = palette.iter().map(|&colour| distance(point, colour)).enumerate();
        // Black is in some palettes, and in every letterbox.
        let errors = errors.filter(|_| distance(point, [0.0; 3]) > tolerance);
        errors.min_by(|one, other| one.1.total_cmp(&other.1)).filter(|(_, error)| *error < tolerance)
    });
    let fitting: Vec<_> = shades.cells.iter().flatten().collect();
    let share = fitting.len() as f32 / shades.cells.len() as f32;
    let different = (0..SHADES).filter(|&shade| fitting.iter().any(|it| it.0 == shade)).count();
    let turns = (0..POINTS[1]).flat_map(|y| shades.row(y).windows(3)).filter(|three| match three {
        [Some((a, _)), Some((b, _)), Some((c, _))] => *b > a.max(c) + 1 || b + 1 < *a.min(c),
        _ => false,
    });
    thresholds::is_a_picture_in_palette(share, different, turns.count()).then_some(share)
}
