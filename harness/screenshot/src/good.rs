//! A right picture in RGB, turned back into the frames that it may have come from.

use std::cmp::Reverse;

use chromacheck_core::frame::{Format, Picture};
use chromacheck_core::model::{ColourModel, Range, SamplerState, Size};
use chromacheck_oracle::reference::{Conversion, Sampling};

use crate::chroma;
use crate::examine::examine;
use crate::finding::{Finding, Fit, Unseen};
use crate::grid::{Grid, distance, shape};
use crate::model::{Stated, Stream};
use crate::placement::{Area, Placement};
use crate::screenshot::Screenshot;

/// The likeliest frame keeps its size up to this many pixels, so that a pitch can be told. The others are small.
const MOST_PIXELS: [f64; 2] = [1920.0 * 1200.0, 640.0 * 360.0];
const TILE: usize = 8;

pub struct GoodPicture {
    /// The video's place in the picture.
    pub area: Area,
    frames: Vec<(Picture, SamplerState)>,
}

impl GoodPicture {
    /// The stream may be of any of these models and ranges, the likeliest first.
    pub fn new(picture: &Screenshot, area: Area, streams: &[(ColourModel, Range)]) -> Self {
        let format: Format = "nv24".parse().expect("NV24 is a format");
        let frame = |(index, &(model, range)): (usize, &(ColourModel, Range))| {
            let [width, height] = area.sides();
            let shape = shape(area.pixels().min(MOST_PIXELS[index.min(1)]), width / height);
            let conversion = Conversion::new(model, range, 8);
            let codes =
                picture.means(area, shape).map(|colour| conversion.codes(colour.map(|it| f64::from(it) / 255.0)));
            let size = Size::new(shape[0] as u32, shape[1] as u32);
            let frame = Picture::from_fn(format, size, |channel, x, y| codes.at(x as usize, y as usize)[channel]);
            (frame, SamplerState { model, range, ..SamplerState::default() })
        };
        Self { area, frames: streams.iter().enumerate().map(frame).collect() }
    }

    /// Where the video may lie in a right picture, the likeliest first. That picture may be a screenshot too.
    ///
    /// If `screenshot` shows the same desktop, the video is the rectangle in which they differ. Otherwise it is the one
    /// with fewest flat tiles, of which a desktop has many. The rest are for a video that is as flat as a desktop.
    pub fn areas(picture: &Screenshot, screenshot: &Screenshot) -> Vec<Area> {
        let (pixels, whole) = (&picture.pixels, picture.area());
        let areas = [vec![whole], picture.borders().rectangles(60)].concat();
        let areas: Vec<_> = areas.into_iter().filter(|area| area.pixels() > 0.015 * whole.pixels()).collect();
        let tiles = pixels.shape.map(|side| side / TILE);
        let varied = Grid::from_fn(tiles, |x, y| {
            let rows = (0..TILE).map(|row| &pixels.row(y * TILE + row)[x * TILE..][..TILE]);
            let corner = pixels.at(x * TILE, y * TILE);
            2 * rows.flatten().filter(|pixel| **pixel == corner).count() < TILE * TILE
        });
        let changed = changed_tiles(picture, screenshot).map(|changed| {
            // A bar of controls or subtitles is no video.
            let is_video = |area: &Area| Placement::upright(*area).stretch(1.0) < 2.6;
            let (area, count) = fullest(&changed, areas.iter().copied().filter(is_video))?;
            (2 * count > changed.cells.iter().filter(|it| **it).count()).then_some(area)
        });
        let likeliest = [changed.flatten(), fullest(&varied, areas.iter().copied()).map(|(area, _)| area)];
        let mut chosen: Vec<Area> = Vec::new();
        for area in likeliest.into_iter().flatten().chain(areas) {
            if chosen.len() < 4 && chosen.iter().all(|other| other.overlap(area) < 0.8) {
                chosen.push(area);
            }
        }
        chosen
    }

    /// Whether `area` may be a part of a desktop that both show: they agree in it, and differ in a video's worth outside.
    pub fn may_be_desktop(picture: &Screenshot, screenshot: &Screenshot, area: Area) -> bool {
        changed_tiles(picture, screenshot).is_some_and(|changed| {
            let (inside, tiles) = marked_in(&changed, area);
            let outside = changed.cells.iter().filter(|it| **it).count() - inside;
            4 * inside < tiles && outside as f64 > 0.015 * changed.cells.len() as f64
        })
    }

    pub fn examine(&self, screenshot: &Screenshot, given: Option<Area>) -> Option<Finding<'_>> {
        let readings: Vec<_> = self.frames.iter().map(|(frame, state)| Sampling::new(frame, *state, false)).collect();
        let likeliest = Stream::new(readings[0], Stated { matrix: true, ..Stated::default() });
        let stream = Stream { readings, ..likeliest };
        let mut finding = examine(screenshot, &stream, given)?;
        if matches!(finding.fit, Fit::Colours { .. }) && !finding.is_unexplained() {
            finding.unseen.extend(chroma::FAULTS.map(|fault| (fault, Unseen::NoFrame)));
        }
        Some(finding)
    }
}

/// `None` for pictures of different sizes.
fn changed_tiles(picture: &Screenshot, screenshot: &Screenshot) -> Option<Grid<bool>> {
    let tiles = picture.pixels.shape.map(|side| side / TILE);
    let tiled = Area(tiles.map(|count| [0.0, (count * TILE) as f64]));
    (picture.size() == screenshot.size()).then(|| {
        let [one, other] = [picture, screenshot].map(|it| it.means(tiled, tiles));
        Grid::from_fn(tiles, |x, y| distance(one.at(x, y), other.at(x, y)) > 2.0)
    })
}

/// How many tiles in `area` are marked, and how many it has.
fn marked_in(marks: &Grid<bool>, area: Area) -> (usize, usize) {
    let [across, down] = area.0.map(|[from, to]| (from as usize).div_ceil(TILE)..to as usize / TILE);
    let marked = down.clone().flat_map(|y| &marks.row(y)[across.clone()]).filter(|it| **it).count();
    (marked, across.len() * down.len())
}

/// The area with most marked tiles and fewest others, and how many marked ones it has. `None` if all have few.
fn fullest(marks: &Grid<bool>, areas: impl Iterator<Item = Area>) -> Option<(Area, usize)> {
    let rated = areas.map(|area| {
        let (marked, tiles) = marked_in(marks, area);
        (area, marked, (5 * marked).saturating_sub(tiles))
    });
    rated.filter(|it| it.2 > 0).min_by_key(|it| Reverse(it.2)).map(|(area, marked, _)| (area, marked))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_that_both_show_is_no_video_while_they_differ_elsewhere() {
        let desktop = |video: f32| {
            Screenshot::of_colours(&Grid::from_fn(
                [320, 160],
                |x, _| if x < 96 { [video, 90.0, 90.0] } else { [200.0; 3] },
            ))
        };
        let (video, window) = (Area([[0.0, 96.0], [0.0, 160.0]]), Area([[160.0, 320.0], [0.0, 160.0]]));
        assert!(GoodPicture::may_be_desktop(&desktop(40.0), &desktop(140.0), window));
        assert!(!GoodPicture::may_be_desktop(&desktop(40.0), &desktop(140.0), video));
        assert!(!GoodPicture::may_be_desktop(&desktop(40.0), &desktop(40.0), video));
    }
}
