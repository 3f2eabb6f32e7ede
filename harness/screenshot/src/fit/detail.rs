//! A video in much finer cells than its colours are judged in, for what depends on where things are.

use super::management::Management;
use super::model::Model;
use crate::grid::{Grid, Rgb, distance};
use crate::placement::{Area, Placement};
use crate::screenshot::Screenshot;

/// How many fine cells lie along each side of a cell of the evidence.
pub const FINENESS: usize = 6;
/// A fine cell is predicted from at most this many samples a side.
const MOST_SAMPLES: f64 = 5.0;
/// A fine cell shows the video if it is within this many levels, and this share of the step to its neighbours.
const NEAR: f32 = 12.0;
const NEAR_SHARE: f32 = 0.5;

/// What a model predicts.
pub struct Detail {
    pub predicted: Grid<Rgb>,
}

impl Detail {
    /// `cells` is the shape of the evidence.
    pub fn new(model: &Model, management: Management, cells: [usize; 2]) -> Self {
        let shape = cells.map(|side| side * FINENESS);
        let texels = f64::from(model.source.sampling.picture().size().width) / shape[0] as f64;
        Self { predicted: management.apply(&model.means(shape, texels.clamp(2.0, MOST_SAMPLES).ceil() as usize)) }
    }

    pub fn seen(&self, screenshot: &Screenshot, placement: Placement) -> Grid<Rgb> {
        screenshot.view(placement, self.predicted.shape)
    }

    /// The rectangle of the screenshot in which most of what is seen is the video, whatever window `placement` has.
    pub fn window(&self, screenshot: &Screenshot, placement: Placement) -> Area {
        let whole = Placement { window: Some(screenshot.area()), ..placement };
        let predicted = self.predicted.reduced(2);
        let (seen, [width, height]) = (screenshot.view(whole, predicted.shape), predicted.shape);
        let gains = Grid::from_fn(seen.shape, |x, y| {
            let (own, beside) = (predicted.at(x, y), [(x + 1).min(width - 1), (y + 1).min(height - 1)]);
            let step = distance(own, predicted.at(beside[0], y)).max(distance(own, predicted.at(x, beside[1])));
            if distance(own, seen.at(x, y)) < NEAR + NEAR_SHARE * step { 1.0 } else { -1.5 }
        });
        let (spans, _) = gains.richest_rectangle();
        placement.part([0, 1].map(|axis| spans[axis].map(|cell| cell as f64 / seen.shape[axis] as f64))).area
    }
}
