//! Chooses among the places at which one copy of the video has been judged.

use itertools::Itertools;

use chromacheck_oracle::reference::Fault;

use super::borders::{is_framed, is_outline};
use super::examination::{Examination, Fit};
use super::thresholds::{self, Witnesses};
use crate::borders::MOST_RECTANGLES;
use crate::fit::kinship;
use crate::fit::model::Stream;
use crate::grid::{Grid, Rgb, ranked};
use crate::locate::template::Template;
use crate::placement::Placement;
use crate::screenshot::Screenshot;

pub(super) struct Places<'p> {
    screenshot: &'p Screenshot,
    aspect: f64,
    pub template: Template,
    /// The right picture, in the cells of [`kinship`].
    colours: Grid<Rgb>,
}

impl<'p> Places<'p> {
    pub fn new(screenshot: &'p Screenshot, stream: &Stream) -> Self {
        let (aspect, template) = (stream.aspect(), Template::of_stream(stream));
        Self { screenshot, aspect, template, colours: stream.right(0).means(kinship::cells(aspect), 6) }
    }

    pub fn kinship(&self, placement: Placement) -> f32 {
        kinship::kinship(&self.colours, self.screenshot, placement)
    }

    /// What speaks for a place before any colours are fitted there.
    fn witnesses(&self, placement: Placement) -> Witnesses {
        let (screenshot, screen) = (self.screenshot, self.screenshot.area());
        let (shown, supports) = (placement.shown(screen), screenshot.borders().supports(placement.shown(screen), 2));
        let is_of_screen = |side: usize| (shown.0.as_flattened()[side] - screen.0.as_flattened()[side]).abs() <= 1.0;
        Witnesses {
            likeness: self.template.compare(screenshot, placement).likeness,
            borders: std::array::from_fn(|side| (!is_of_screen(side)).then_some(supports[side])),
            stretch: placement.stretch(self.aspect),
            shown: placement.shown_share(screen),
            pixels: shown.pixels(),
            is_turned: placement.orientation != Placement::upright(shown).orientation,
            kinship: self.kinship(placement),
        }
    }

    fn worth(&self, placement: Placement, fit: Fit) -> f32 {
        let witnesses = self.witnesses(placement);
        // The edges of luma stay where they are when chroma is read from the wrong place.
        let likeness = witnesses.likeness.max(self.template.compare_luma(self.screenshot, &[placement])[0].likeness);
        thresholds::worth_of_place(Witnesses { likeness, ..witnesses }) + thresholds::worth_of_fit(fit)
    }

    /// Whether the two differ too little for a second verdict to mean more than the first.
    pub fn are_same(&self, one: Placement, other: Placement) -> bool {
        let shown = [one, other].map(|it| it.shown(self.screenshot.area()));
        let apart = one.area.distance(other.area).max(shown[0].distance(shown[1]));
        one.orientation == other.orientation && apart < thresholds::BORDER_PIXELS
    }

    /// Whether `placement` would be preferred to `found` if its colours fitted exactly.
    pub fn may_prefer(&self, placement: Placement, found: &Examination) -> bool {
        self.worth(placement, Fit::Colours { share: 1.0, error: 0.0 }) > self.worth(found.placement, found.fit)
    }

    /// Whether `other` is the better account of the copy that `found` is of.
    pub fn prefers(&self, other: &Examination, found: &Examination) -> bool {
        // A place that is stretched over padding has the better borders, and makes chroma look displaced.
        let is_stretched = other.is_right() || other.has(Fault::PlaneOffset) || other.has(Fault::ChromaDisplaced);
        let hides_padding = found.has(Fault::PaddingRead) && found.is_sure() && is_stretched;
        // Where colours are saturated even luma follows chroma that is displaced. Borders all round do not.
        let holds = |one: &Examination, match_: &Examination| {
            let (own, area) = (one.placement, match_.placement.area);
            let is_slid = thresholds::is_slid(area, own.area) && thresholds::is_a_nudge(area.overlap(own.area));
            let is_placed = || is_outline(self.screenshot, own, self.aspect) && is_framed(self.screenshot, own.area);
            let is_whole = self.screenshot.area().contains(own.area) && !thresholds::is_surely_whole(match_.likeness);
            is_slid && is_whole && one.is_sure() && is_placed() && !is_framed(self.screenshot, area)
        };
        // Of two windows on one place, that which fits the lesser share cannot show the other's doubt to be wrong.
        let outweighs = |doubted: &Examination, right: &Examination| {
            let is_one = doubted.placement.area.distance(right.placement.area) < thresholds::BORDER_PIXELS;
            is_one && right.is_right() && doubted.undecided.is_some() && doubted.fit.score() > right.fit.score()
        };
        match found.fit {
            // A scrambled picture has neither the edges nor the colours of the frame.
            Fit::Detail { .. } => !found.is_sure() && other.is_settled(),
            _ if hides_padding || other.is_right() && self.are_same(other.placement, found.placement) => false,
            _ if holds(found, other) || outweighs(found, other) => false,
            _ if holds(other, found) || outweighs(other, found) => true,
            _ => self.worth(other.placement, other.fit) > self.worth(found.placement, found.fit),
        }
    }

    /// The one of `placements` that is most worth fitting colours at.
    pub fn likeliest(&self, placements: &[Placement]) -> Option<Placement> {
        let worths = placements.iter().map(|&it| thresholds::worth_of_place(self.witnesses(it))).collect_vec();
        ranked(&worths).first().map(|&at| placements[at])
    }

    /// `placement` in each rectangle with borders that could be its window.
    pub fn windows(&self, placement: Placement) -> Vec<Placement> {
        let all = self.screenshot.borders().rectangles(MOST_RECTANGLES).into_iter();
        let inside = all.filter(|it| thresholds::is_same_place(it.share_under(&[placement.area])));
        let windows = inside.map(|window| Placement { window: Some(window), ..placement });
        windows.filter(|it| thresholds::is_window(it.shown_share(self.screenshot.area()))).collect()
    }
}
