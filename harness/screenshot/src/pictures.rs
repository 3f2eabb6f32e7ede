//! The pictures of an examination, for the report.

use chromacheck_core::model::Size;
use chromacheck_core::request::Pixels;

use crate::decide::examination::Examination;
use crate::fit::model::Model;
use crate::grid::{Grid, Rgb, distance, is_known, shape};
use crate::placement::{Area, Orientation, Placement};
use crate::screenshot::Screenshot;

const MOST_PIXELS: f64 = 640.0 * 360.0;
/// How many of the screenshot's pixels around the video are shown: enough for a green line, too few for a line of text.
const KEPT_EDGE: f64 = 4.0;

/// All of one size, with the video turned upright.
pub struct Pictures {
    pub seen: Pixels,
    pub right: Option<Pixels>,
    pub explained: Option<Pixels>,
    /// Between `seen` and `explained`: grey where they fit, red to yellow where they do not, and blue where it is not
    /// known, as under a right picture's overlays.
    pub difference: Pixels,
}

impl Examination<'_> {
    pub fn pictures(&self, screenshot: &Screenshot) -> Pictures {
        let (Placement { area, orientation, .. }, [width, height]) = (self.placement, self.placement.sides());
        let shape = shape(area.pixels().min(MOST_PIXELS), width / height);
        // A turn is undone. A mirror image is a fault, and stays.
        let mirror = if orientation.is_mirrored() {
            Orientation { transposed: false, ..orientation }
        } else {
            Orientation::default()
        };
        let mirror = if mirror.is_mirrored() == orientation.is_mirrored() { mirror } else { Orientation::ALL[4] };
        let seen = screenshot.view(self.placement, shape);
        let draw = |model: &Model| model.means(shape, 1);
        let right = self.right.as_ref().map(draw);
        let is_right = self.explanation.as_ref().is_some_and(|it| it.faults.is_empty());
        let explained = if is_right { right.clone() } else { self.explanation.as_ref().map(draw) };
        let explained = explained.map(|picture| self.management.apply(&picture));
        let difference = Grid::from_fn(shape, |x, y| {
            let error = explained.as_ref().map_or(f32::NAN, |explained| distance(seen.at(x, y), explained.at(x, y)));
            let fits = self
                .fitting
                .as_ref()
                .map_or(Some(true), |it| it.at(x * it.shape[0] / shape[0], y * it.shape[1] / shape[1]));
            match fits.filter(|_| !error.is_nan()) {
                Some(true) => [(2.0 * error).min(64.0); 3],
                Some(false) if !self.is_right() || self.slight_error.is_some() => [255.0, error, 0.0],
                _ => [0.0, 0.0, 77.0],
            }
        });
        Pictures {
            seen: pixels(&mirror.shown(&seen)),
            right: right.as_ref().map(pixels),
            explained: explained.map(|picture| pixels(&mirror.shown(&picture))),
            difference: pixels(&mirror.shown(&difference)),
        }
    }
}

/// Where `area` lies in the screenshot, reduced, with a dashed line round it. Reports are published, so all beyond its
/// edge is left grey.
pub fn outlined(screenshot: &Screenshot, area: Area) -> Pixels {
    let (whole, [width, height]) = (screenshot.area(), screenshot.area().sides());
    let reduced = screenshot.means(whole, shape(whole.pixels().min(MOST_PIXELS), width / height));
    let edges = [0, 1]
        .map(|axis| area.within(whole).0[axis].map(|edge| edge * reduced.shape[axis] as f64 / whole.sides()[axis]));
    let edge = KEPT_EDGE * reduced.shape[0] as f64 / width;
    pixels(&Grid::from_fn(reduced.shape, |x, y| {
        let depth = |axis: usize, at: usize| (at as f64 + 0.5 - edges[axis][0]).min(edges[axis][1] - at as f64 - 0.5);
        let dash = if (x + y) / 8 % 2 == 0 { [255.0, 0.0, 255.0] } else { [255.0; 3] };
        match depth(0, x).min(depth(1, y)) {
            0.0..3.0 => dash,
            depth if depth < -edge => [64.0; 3],
            _ => reduced.at(x, y),
        }
    }))
}

fn pixels(colours: &Grid<Rgb>) -> Pixels {
    let pixel = |colour: Rgb| {
        let [r, g, b] = if is_known(colour) { colour.map(|level| (level / 255.0).min(1.0)) } else { [0.0; 3] };
        [r, g, b, 1.0]
    };
    Pixels { size: Size::new(colours.shape[0] as u32, colours.shape[1] as u32), values: colours.map(pixel).cells }
}
