//! The chart that `clip` writes. Users keep clips, so neither its picture nor its label may change.

mod draw;
mod font;
mod label;

use chromacheck_oracle::reference::Sampling;

use crate::examine::template;
use crate::model::{Stated, Stream};
use crate::placement::{Area, Orientation, Placement};
use crate::screenshot::Screenshot;

pub use label::Label;

pub enum Sighting {
    Read(Label, Area),
    /// The chart is there, but both copies of its label are covered or blurred.
    Unreadable(Area),
}

/// Looks for the chart in `given`, or else anywhere.
pub fn find(screenshot: &Screenshot, given: Option<Area>) -> Option<Sighting> {
    let (borders, usual) = (screenshot.borders(), Label::default());
    let within = given.unwrap_or(screenshot.area());
    let aspect = f64::from(usual.size.width) / f64::from(usual.size.height);
    let found = [borders.rectangles_of_aspect(aspect, 10), borders.rectangles(60)].concat();
    let rectangles: Vec<_> =
        [within].into_iter().chain(found.into_iter().filter(|it| it.within(within) == *it)).collect();
    let read = |placement: Placement| Some(Sighting::Read(Label::read(screenshot, placement)?, placement.area));
    let mut on_borders =
        rectangles.iter().flat_map(|&area| Orientation::ALL.map(|orientation| Placement { area, orientation }));
    on_borders.find_map(read).or_else(|| {
        let small = Label { size: chromacheck_core::model::Size::new(680, 384), ..usual };
        let picture = small.draw();
        let stream = Stream::new(Sampling::new(&picture, small.state(), false), Stated::default());
        let matches = template(&stream).find(screenshot, within, &rectangles);
        let unreadable =
            matches.first().filter(|it| it.likeness >= 0.45).map(|it| Sighting::Unreadable(it.placement.area));
        matches.iter().find_map(|it| read(it.placement)).or(unreadable)
    })
}
