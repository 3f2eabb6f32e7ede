//! The chart that `clip` writes. Users keep clips, so neither its picture nor its label may change.

mod draw;
mod font;
mod label;

use chromacheck_core::model::Size;
use chromacheck_oracle::reference::Sampling;

use crate::decide::examine::has_room;
use crate::decide::thresholds::{is_better_found, is_found, is_surely_whole, may_be_found};
use crate::fit::model::{Stated, Stream};
use crate::locate::cropped::WholeFrame;
use crate::locate::slanted;
use crate::locate::template::{Match, Search, Template};
use crate::placement::{Area, Orientation, Placement};
use crate::screenshot::Screenshot;

pub use label::Label;

/// Each has the part of the screenshot that shows the chart, and those with no label the likeness of its edges.
pub enum Sighting {
    Read(Label, Area),
    /// The chart is there, but both copies of its label are covered, cropped off or blurred.
    Unreadable(Area, f32),
    /// It is rotated or in perspective.
    Slanted(Area, f32),
}

/// Looks for one chart in `given`, or else anywhere.
pub fn find(screenshot: &Screenshot, given: Option<Area>) -> Option<Sighting> {
    Finder::new(screenshot).next(given, &[])
}

/// What any SDR chart should look like, but for its caption and its label.
pub fn right_picture() -> Screenshot {
    let label = Label::default();
    let (picture, shape) = (label.draw(), [label.size.width, label.size.height].map(|side| side as usize));
    let stream = Stream::new(Sampling::new(&picture, label.state(), false), Stated::default());
    Screenshot::of_colours(&stream.right(0).means(shape, 1))
}

pub struct Finder<'f> {
    screenshot: &'f Screenshot,
    aspect: f64,
    template: Template,
    frame: WholeFrame,
}

impl<'f> Finder<'f> {
    /// All charts have the same large shapes, so a small one stands for any.
    pub fn new(screenshot: &'f Screenshot) -> Self {
        let draw = || {
            let small = Label { size: Size::new(680, 384), ..Label::default() };
            let picture = small.draw();
            let stream = Stream::new(Sampling::new(&picture, small.state(), false), Stated::default());
            let (aspect, template) = (stream.aspect(), Template::of_stream(&stream));
            Self {
                screenshot,
                aspect,
                template,
                frame: WholeFrame::new(aspect, |shape| stream.right(0).means(shape, 1)),
            }
        };
        rayon::join(draw, || screenshot.borders()).0
    }

    /// A chart in `given`, or else anywhere but in those that are `taken`.
    pub fn next(&self, given: Option<Area>, taken: &[Area]) -> Option<Sighting> {
        let (screenshot, screen) = (self.screenshot, self.screenshot.area());
        if !has_room(screen, taken) {
            return None;
        }
        let search = Search { taken, may_overhang: given.is_none(), ..Search::of(given.unwrap_or(screen)) };
        let (read, found) = self.whole(search);
        if let Some((label, found)) = read.filter(|it| is_found(it.1.likeness, true)) {
            return Some(Sighting::Read(label, found.placement.area));
        }
        let likeness = found.map_or(0.0, |it| it.likeness);
        let is_better = |other: f32| is_found(other, true) && is_better_found(other, likeness);
        let parts = match is_surely_whole(likeness) {
            true => Vec::new(),
            false => self.frame.find(screenshot, &self.template, search, given),
        };
        let read_part = |&Match { placement, .. }: &Match| {
            // More of the chart may be shown than the rectangle that matched.
            let label = Label::read(screenshot, placement)
                .or_else(|| Label::read(screenshot, Placement { window: Some(screen), ..placement }))
                .or_else(|| Label::restore(screenshot, placement))?;
            search.is_free(placement.shown(screen)).then(|| Sighting::Read(label, placement.shown(screen)))
        };
        let is_unread = |it: &&Match| read.is_none() && is_better(it.likeness) && is_found(it.likeness, false);
        let unread =
            parts.first().filter(is_unread).map(|it| Sighting::Unreadable(it.placement.shown(screen), it.likeness));
        if let Some(part) = parts.iter().filter(|it| may_be_found(it.likeness)).find_map(read_part).or(unread) {
            return Some(part);
        }
        let slanted = || {
            slanted::find(screenshot, &self.template, search, found.map(|it| it.placement.area))
                .filter(|it| is_found(it.likeness, taken.is_empty()) && is_better(it.likeness))
        };
        match (read, found) {
            (Some((label, read)), _) => Some(Sighting::Read(label, found.unwrap_or(read).placement.area)),
            (None, found) => {
                let unreadable = found
                    .filter(|it| is_found(it.likeness, taken.is_empty()))
                    .map(|it| Sighting::Unreadable(it.placement.area, it.likeness));
                slanted().map(|it| Sighting::Slanted(it.area, it.likeness)).or(unreadable)
            }
        }
    }

    /// The best place at which a label can be read, and a clearly better match whether or not one can.
    fn whole(&self, search: Search) -> (Option<(Label, Match)>, Option<Match>) {
        let (Self { screenshot, template, .. }, within) = (self, search.within);
        let (borders, more) = (screenshot.borders(), 1 + search.taken.len());
        let found =
            [vec![within], borders.rectangles_of_aspect(self.aspect, 10 * more), borders.rectangles(60)].concat();
        let rectangles: Vec<_> =
            found.into_iter().filter(|&it| it.within(within) == it && search.is_free(it)).collect();
        // One copy of the label can be read from a rectangle of the wrong height, so the edges choose among those read.
        let best_read = |placements: &[Placement]| {
            let read = placements
                .iter()
                .filter_map(|&it| Some((Label::read(screenshot, it)?, template.compare(screenshot, it))));
            read.reduce(|best, it| if it.1.likeness > best.1.likeness + 0.02 { it } else { best })
        };
        let on_borders = rectangles.iter().flat_map(|&area| Orientation::ALL.map(|it| Placement::new(area, it)));
        let read = best_read(&on_borders.collect::<Vec<_>>());
        if read.is_some_and(|it| is_found(it.1.likeness, true)) {
            return (read, None);
        }
        let matches = template.find(screenshot, search, &rectangles);
        let read = best_read(&read.iter().map(|it| &it.1).chain(&matches).map(|it| it.placement).collect::<Vec<_>>());
        let matched = matches.first().filter(|it| is_found(it.likeness, true));
        let read = read.or_else(|| matched.and_then(|it| Some((Label::restore(screenshot, it.placement)?, *it))));
        let is_better =
            |it: &&Match| is_found(it.likeness, true) && read.is_none_or(|read| read.1.likeness < 0.7 * it.likeness);
        (read, matches.first().filter(is_better).copied())
    }
}
