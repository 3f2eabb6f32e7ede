//! Finds a video whose rows are skewed. Its streaks break its own borders, and pass for borders themselves.

use itertools::Itertools;

use super::outlines::framed;
use super::rectangles::is_video;
use super::template::Search;
use crate::grid::{Grid, distance, ranked};
use crate::placement::Placement;
use crate::screenshot::Screenshot;

/// A place is looked at in this many blocks a side, each of this many rows.
const BLOCKS: usize = 6;
const ROWS: usize = 10;
/// A block is streaked if its rows differ by this many levels from one to the next, on average.
const LEAST_STEP: f32 = 6.0;
/// The share of its blocks that must be streaked, and how many places are kept.
const LEAST_SHARE: f32 = 0.7;
const MOST: usize = 12;

/// The places of the shape `aspect` that are streaked all over, however faint their borders, from the likeliest.
pub fn streaked(screenshot: &Screenshot, aspect: f64, search: Search) -> Vec<Placement> {
    let mut areas = screenshot.borders().rectangles_of_aspect(aspect, usize::MAX);
    areas.retain(|&it| search.within.contains(it) && search.is_free(it) && is_video(screenshot, it));
    let placements = framed(&areas, aspect, None);
    let worth = |&placement: &Placement| {
        let rows = screenshot.view(placement, [BLOCKS, BLOCKS * ROWS]);
        let blocks = Grid::from_fn([BLOCKS; 2], |x, y| {
            let steps = (y * ROWS + 1..(y + 1) * ROWS).map(|row| distance(rows.at(x, row), rows.at(x, row - 1)));
            steps.sum::<f32>() >= LEAST_STEP * (ROWS - 1) as f32
        });
        let share = blocks.cells.iter().filter(|it| **it).count() as f32 / blocks.cells.len() as f32;
        let borders: f32 = screenshot.borders().supports(placement.area, 0).iter().sum();
        if share >= LEAST_SHARE {
            share.powi(2) * borders * placement.area.pixels().powf(0.25) as f32
        } else {
            f32::NAN
        }
    };
    ranked(&placements.iter().map(worth).collect_vec()).into_iter().take(MOST).map(|at| placements[at]).collect()
}
