//! Where two screenshots of one desktop differ.

use std::cmp::Reverse;

use itertools::Itertools;

use super::rectangles::is_video;
use crate::borders::SMALLEST;
use crate::grid::{Grid, bounds, distance, greenness};
use crate::placement::{Area, Placement};
use crate::screenshot::Screenshot;

const TILE: usize = 8;
/// A tile has changed if its mean has moved by more levels than this.
const MOVED: f32 = 2.0;
/// JPEG spreads a change over this many pixels beyond it.
const BLEED: usize = 16;
/// The share of a region's side that must be an edge in both pictures, to be the border of a video.
const BORDER: f32 = 0.5;
/// The share of a video's side that a changed strip must run along.
const SPANNED: f64 = 0.7;

pub struct Changes<'a> {
    pictures: [&'a Screenshot; 2],
    tiles: Grid<bool>,
}

impl<'a> Changes<'a> {
    /// `None` unless they are of one size, and a fifth of them is the same.
    pub fn between(pictures: [&'a Screenshot; 2]) -> Option<Self> {
        if pictures[0].size() != pictures[1].size() {
            return None;
        }
        let shape = pictures[0].pixels.shape.map(|side| side / TILE);
        let tiled = Area(shape.map(|count| [0.0, (count * TILE) as f64]));
        let [one, other] = pictures.map(|it| it.means(tiled, shape));
        let changes =
            Self { pictures, tiles: Grid::from_fn(shape, |x, y| distance(one.at(x, y), other.at(x, y)) > MOVED) };
        (changes.share_in(tiled) <= 0.8).then_some(changes)
    }

    pub fn share_in(&self, area: Area) -> f64 {
        let area = area.within(self.pictures[0].area());
        let [across, down] = area.0.map(|[from, to]| from as usize / TILE..to as usize / TILE);
        let changed = down.clone().flat_map(|y| &self.tiles.row(y)[across.clone()]).filter(|it| **it).count();
        changed as f64 / (across.len() * down.len()) as f64
    }

    /// The rectangle round each region that has changed and is large enough for a video, from the largest. With no such
    /// region, those that a changed line runs along.
    pub fn rectangles(&self, most: usize) -> Vec<Area> {
        let area = |tiles: &[[usize; 2]]| Area(bounds(tiles).map(|span| span.map(|tile| (tile * TILE) as f64)));
        let regions = self.tiles.clone().regions().into_iter().sorted_by_key(|tiles| Reverse(tiles.len()));
        let is_large = |area: &Area| area.sides().iter().all(|&side| side > SMALLEST as f64);
        let (large, thin): (Vec<_>, Vec<_>) = regions.map(|tiles| area(&tiles)).partition(is_large);
        match large.is_empty() {
            true => thin.into_iter().filter_map(|line| self.video_along(line)).take(most).collect(),
            false => large.into_iter().take(most).map(|region| self.video_at(region)).collect(),
        }
    }

    /// Whether a line that is as long as a video's side has turned green, as a row of padding does.
    pub fn has_green_line(&self) -> bool {
        self.tiles.clone().regions().iter().any(|tiles| {
            let area = Area(bounds(tiles).map(|span| span.map(|tile| (tile * TILE) as f64)));
            let [before, after] = self.pictures.map(|it| greenness(it.mean(area)));
            area.sides().iter().any(|&side| side >= 4.0 * SMALLEST as f64) && after - before > MOVED
        })
    }

    /// The rectangles that may be a video, and that `strip` spans along its longer side.
    fn spanned_by(&self, strip: Area) -> impl Iterator<Item = Area> {
        let (right, along) = (self.pictures[0], usize::from(strip.sides()[0] < strip.sides()[1]));
        let is_spanned = move |video: &Area| {
            strip.sides()[along] > SPANNED * video.sides()[along] && video.grown(BLEED as f64).contains(strip)
        };
        right.borders().rectangles(60).into_iter().filter(move |it| is_video(right, *it) && is_spanned(it))
    }

    /// The video that has `line` for one of its sides, as it has a row of padding.
    fn video_along(&self, line: Area) -> Option<Area> {
        self.spanned_by(line).find(|video| line.share_under(&[video.grown(-(BLEED as f64))]) == 0.0)
    }

    /// The video that a region is, or that it lies in: a fault may change only a part of a video, and so do controls.
    fn video_at(&self, region: Area) -> Area {
        let inner = region.0.map(|[from, to]| [from as usize + BLEED, to as usize - BLEED]);
        let support = |picture: &Screenshot, axis: usize, line| picture.borders().support(axis, line, inner[1 - axis]);
        let outward = |axis: usize, end: usize| {
            let (from, last) = (inner[axis][end], self.pictures[0].pixels.shape[axis]);
            (0..=[from, last - from][end]).map(move |by| [from.wrapping_sub(by), from + by][end])
        };
        let sides = |side: &dyn Fn(usize, usize) -> Option<usize>| [0, 1].map(|axis| [0, 1].map(|end| side(axis, end)));
        let [one, other] = self.pictures.map(|picture| {
            sides(&|axis, end| {
                outward(axis, end).take(2 * BLEED + TILE).find(|&it| support(picture, axis, it) >= BORDER)
            })
        });
        // Controls are flatter than any video, and a menu or a button has its borders in only one of the pictures.
        let is_whole_video = Placement::upright(region).stretch(1.0) < 2.6
            && [one, other].iter().all(|borders| borders.as_flattened().iter().flatten().count() >= 2);
        if let Some(video) = self.spanned_by(region).next().filter(|_| !is_whole_video) {
            return video;
        }
        let borders = sides(&|axis, end| match is_whole_video {
            true => one[axis][end].or(other[axis][end]),
            false => outward(axis, end).find(|&line| self.pictures.iter().all(|it| support(it, axis, line) >= BORDER)),
        });
        Area([0, 1].map(|axis| [0, 1].map(|end| borders[axis][end].unwrap_or(inner[axis][end]) as f64)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_in_part_of_a_video_gives_the_whole_video_and_a_clock_gives_nothing() {
        let desktop = |video: f32, clock: f32| {
            Screenshot::of_colours(&Grid::from_fn([400, 240], |x, y| match (x, y) {
                (120..190, 70..130) => [video, 90.0, 90.0],
                (51..251, 30..181) => [90.0; 3],
                (340..390, 224..236) => [clock; 3],
                _ => [200.0; 3],
            }))
        };
        let rectangles = |other| Changes::between([&desktop(90.0, 0.0), &other]).unwrap().rectangles(3);
        assert_eq!(rectangles(desktop(140.0, 50.0)), [Area([[51.0, 251.0], [30.0, 181.0]])]);
        assert_eq!(rectangles(desktop(90.0, 50.0)), []);

        let mut striped = desktop(90.0, 0.0).pixels.map(|pixel| pixel.map(f32::from));
        (100..140).for_each(|y| striped.cells[y * 400..][51..251].fill([140.0, 90.0, 90.0]));
        assert_eq!(rectangles(Screenshot::of_colours(&striped)), [Area([[51.0, 251.0], [30.0, 181.0]])]);

        let mut lined = desktop(90.0, 0.0).pixels;
        lined.cells[180 * 400..][51..251].fill([0, 135, 0]);
        let lined = Screenshot::of_colours(&lined.map(|pixel| pixel.map(f32::from)));
        assert_eq!(rectangles(lined), [Area([[51.0, 251.0], [30.0, 181.0]])]);
    }
}
