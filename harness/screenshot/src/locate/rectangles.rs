//! The rectangles of a screenshot that may be a video, going by the screenshot alone.

use crate::borders::{MOST_RECTANGLES, SMALLEST};
use crate::grid::{Moments, distance, ranked};
use crate::placement::{Area, Placement};
use crate::screenshot::Screenshot;

const LEAST_PIXELS: f64 = 160.0 * 90.0;

/// Rules out a long thin area, such as a bar of controls, and a tiny one, which would match something in any picture.
pub fn is_video(picture: &Screenshot, area: Area) -> bool {
    let whole = picture.area().pixels();
    area.sides().iter().all(|&side| side >= SMALLEST as f64)
        && Placement::upright(area).stretch(1.0) < 3.0
        && area.pixels() >= LEAST_PIXELS.clamp(0.01 * whole, 0.5 * whole)
}

/// The whole picture first, without any letterbox. Each is there without its flat margins too, as a window's video is.
pub fn rectangles(picture: &Screenshot) -> Vec<Area> {
    let whole = trimmed(picture, picture.area(), 10.0);
    let mut areas = vec![if is_video(picture, whole) { whole } else { picture.area() }];
    for area in [picture.area()].into_iter().chain(picture.borders().rectangles(MOST_RECTANGLES)) {
        for area in [f32::MAX, 10.0].map(|lightest| trimmed(picture, area, lightest)) {
            if is_video(picture, area) && areas.iter().all(|other| other.overlap(area) < 0.985) {
                areas.push(area);
            }
        }
    }
    areas
}

/// Without the margins that are flat, and no further than `lightest` from black.
fn trimmed(picture: &Screenshot, mut area: Area, lightest: f32) -> Area {
    for (axis, end) in [(1, 0), (1, 1), (0, 0), (0, 1), (1, 0), (1, 1)] {
        let inward = [1.0, -1.0][end];
        // Not the outermost line itself, which compression smears.
        let is_flat = |area: Area| {
            let mut line = area.part([[0.02, 0.98]; 2]);
            let at = area.0[axis][end] + 1.5 * inward;
            line.0[axis] = [at - 0.5, at + 0.5];
            let pieces = picture.means(line, if axis == 0 { [1, 12] } else { [12, 1] });
            let pieces = Moments::of(pieces.cells.into_iter());
            pieces.spread() < if picture.is_lossy { 5.0 } else { 1.0 } && distance(pieces.mean(), [0.0; 3]) < lightest
        };
        let start = area.0[axis][end];
        while area.sides()[axis] > SMALLEST as f64 && is_flat(area) {
            area.0[axis][end] += inward;
        }
        area.0[axis][end] += if area.0[axis][end] == start { 0.0 } else { inward };
    }
    area
}

/// From those with detail all over: a desktop has flat and smooth stretches.
pub fn likeliest(picture: &Screenshot, areas: &[Area]) -> Vec<Area> {
    let worth = |&area: &Area| {
        let cells = picture.means(area, [48, 48]);
        let has_detail = |block: &usize| {
            let cell = |at: usize| cells.at(block % 8 * 6 + at % 6, block / 8 * 6 + at / 6);
            let bend = |at: usize, step: usize| {
                distance(
                    cell(at + step),
                    std::array::from_fn(|channel| (cell(at)[channel] + cell(at + 2 * step)[channel]) / 2.0),
                )
            };
            (0..24).any(|at| bend(at, 6) > 4.0) && (0..24).any(|at| bend(at / 4 * 6 + at % 4, 1) > 4.0)
        };
        let share = (0..64).filter(has_detail).count() as f32 / 64.0;
        share.powi(2) * area.pixels().powf(0.3) as f32
    };
    let mut kept: Vec<Area> = Vec::new();
    for index in ranked(&areas.iter().map(worth).collect::<Vec<_>>()) {
        if kept.iter().all(|other| other.overlap(areas[index]) < 0.8) {
            kept.push(areas[index]);
        }
    }
    kept
}
