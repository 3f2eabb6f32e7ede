//! Finds each copy of the video: whole, cropped or in perspective.

use std::cell::OnceCell;

use chromacheck_oracle::reference::Fault;

use super::borders::{is_framed, is_outline};
use super::examination::{Doubt, Examination, Fit, Grounds, Undecided};
use super::places::Places;
use super::scrambled::Scramblings;
use super::uncropped::Uncropped;
use super::{hdr, offset, thresholds, whole};
use crate::fit::colours::Candidates;
use crate::fit::kinship;
use crate::fit::model::Stream;
use crate::fit::scrambled::{Grain, Spots};
use crate::locate::cropped::WholeFrame;
use crate::locate::outlines::Outlines;
use crate::locate::slanted;
use crate::locate::template::{Match, Search};
use crate::placement::{Area, Placement};
use crate::screenshot::Screenshot;

/// The most copies of a video that are judged in one screenshot.
const MOST_COPIES: usize = 16;
/// The most places at which a part of the frame is judged.
const MOST_PARTS: usize = 3;

/// Looks for one copy of the video in `given`, or else anywhere. `None` if it is not there; never with `given`.
pub fn examine<'a>(screenshot: &Screenshot, stream: &Stream<'a>, given: Option<Area>) -> Option<Examination<'a>> {
    Examiner::new(screenshot, stream).copy(given, given, &[])
}

/// Every copy of the video, or the one in `given`. The first is looked for only at `near`, where it may or may not be.
pub fn examine_copies<'a>(
    screenshot: &Screenshot,
    stream: &Stream<'a>,
    near: Option<Area>,
    given: Option<Area>,
) -> Vec<Examination<'a>> {
    let (examiner, screen) = (Examiner::new(screenshot, stream), screenshot.area());
    let mut copies = Vec::from_iter(examiner.copy(given.or(near), given, &[]));
    while given.is_none() && copies.first().is_some_and(|it| it.undecided != Some(Undecided::Unplaced)) {
        let taken: Vec<_> = copies.iter().map(|it| it.placement.shown(screen)).collect();
        let is_same_frame = |it: &Examination| thresholds::is_same_frame(it.likeness, copies[0].likeness);
        let is_copy = |it: &Examination| it.undecided != Some(Undecided::Unplaced) || is_same_frame(it);
        // Much of a desktop is flat or black, as a small part of a frame is under some fault.
        let is_chance = |it: &Examination| {
            let is_small = it.placement.is_cropped() && thresholds::is_small_part(it.placement.shown_share(screen));
            let is_black = it.doubt == Some(Doubt::Crushed) && !thresholds::is_found(it.likeness, false);
            it.diagnosis.is_some() && (is_small || is_black)
        };
        let next = || examiner.copy(None, None, &taken).filter(|it| is_copy(it) && !is_chance(it));
        let Some(mut copy) = has_room(screen, &taken).then(next).flatten() else { break };
        // Another frame of one scene has the same colours.
        let has_other_colours =
            thresholds::is_surely_whole(copy.likeness) && thresholds::fits_nowhere(copy.fit.score());
        if copy.is_unexplained() && !is_same_frame(&copy) && !has_other_colours {
            (copy.diagnosis, copy.undecided) = (None, Some(Undecided::OtherFrame));
        }
        // A part of a picture can pass for a whole that is wrong, as each quarter does under a wrong layout.
        let around = (copy.diagnosis.is_some() && !copy.is_unexplained()).then(|| copy.placement.shown(screen));
        let is_part = |it: &Examination| {
            around.is_some_and(|around| thresholds::is_a_nudge(it.placement.shown(screen).share_under(&[around])))
        };
        copies.retain(|it| it.is_right() || !is_part(it));
        copies.push(copy);
    }
    copies
}

/// Whether another copy could lie beside those that are taken.
pub(crate) fn has_room(screen: Area, taken: &[Area]) -> bool {
    let beside =
        |area: &Area| (0..2).map(|axis| area.0[axis][0].max(screen.0[axis][1] - area.0[axis][1])).fold(0.0, f64::max);
    taken.len() < MOST_COPIES
        && taken
            .iter()
            .all(|area| beside(area) >= (screen.sides()[0].max(screen.sides()[1]) / 28.0).max(crate::SMALLEST as f64))
}

struct Examiner<'e, 'a> {
    screenshot: &'e Screenshot,
    stream: &'e Stream<'a>,
    candidates: Candidates<'e, 'a>,
    places: Places<'e>,
    frame: OnceCell<WholeFrame>,
    spots: Scramblings<'e, 'a>,
}

impl<'e, 'a> Examiner<'e, 'a> {
    fn new(screenshot: &'e Screenshot, stream: &'e Stream<'a>) -> Self {
        let ((candidates, places), _) =
            rayon::join(|| (Candidates::new(stream), Places::new(screenshot, stream)), || screenshot.borders());
        Self { screenshot, stream, candidates, places, frame: OnceCell::new(), spots: Scramblings::new(stream) }
    }

    /// The video as a whole, or failing that a part of it, or in perspective.
    fn copy(&self, near: Option<Area>, given: Option<Area>, taken: &[Area]) -> Option<Examination<'a>> {
        let (Self { screenshot, candidates, places, spots, .. }, screen) = (self, self.screenshot.area());
        if let Some(graded) = given.and_then(|area| self.graded(Placement::upright(area))) {
            return Some(graded);
        }
        let within = near.map_or(screen, |area| area.part([[-0.03, 1.03]; 2]).within(screen));
        let search = Search { taken, may_overhang: near.is_none(), ..Search::of(within) };
        let outlines = Outlines::new(screenshot, search, self.stream.aspect(), near, given.is_some());
        let uncropped = Uncropped { screenshot, candidates, places, spots, search, outlines, given };
        let mut found = uncropped.examine().filter(|it| taken.is_empty() || self.is_another_copy(it, search));
        // A frame whose edges all run one way matches at any stretch along them.
        let has_shape = |it: &Examination| thresholds::has_shape(it.placement.stretch(self.stream.aspect()));
        let is_whole = |it: &Examination| {
            thresholds::is_surely_whole(it.likeness) && (it.is_sure() || has_shape(it) && !it.placement.is_cropped())
        };
        // A stretch takes up much of what a crop does to a smooth scene, and a fitted tone curve of what a zoom does.
        let is_rough = |it: &Examination| {
            !has_shape(it) && given.is_none() || it.management.is_mapping() && thresholds::is_rough(it.fit)
        };
        if found.as_ref().is_some_and(|it| it.is_settled() && !is_rough(it) || is_whole(it)) {
            return found;
        }
        found = self.cropped(search, given, found.as_ref()).or(found);
        found = found.map(|it| uncropped.in_window(it));
        // A video in perspective has no upright borders.
        if !found
            .as_ref()
            .is_some_and(|it| it.is_settled() || is_outline(screenshot, it.placement, self.stream.aspect()))
        {
            found = self.slanted(search, found.as_ref()).or(found);
        }
        // Any black corner fits a fault that leaves the video black.
        let is_black_corner = |it: &Examination| {
            it.doubt == Some(Doubt::Crushed)
                && it.grounds < Grounds::Edges
                && !is_framed(screenshot, it.placement.shown(screen))
        };
        let found = found.filter(|it| given.is_some() || !is_black_corner(it)).or_else(|| uncropped.examine_edgeless());
        found.map(|it| if given.is_some() { it } else { self.doubt_place(it) })
    }

    /// A picture that is exactly the frame in other colours, which no fault explains. No other place, and no fault of
    /// place, can then account for it, and the search for those takes longest.
    fn graded(&self, placement: Placement) -> Option<Examination<'a>> {
        let spots = Spots::bare(self.stream, Grain::Fine);
        let kinship = kinship::of_cells(&spots.colours(&spots.right), spots.seen(self.screenshot, placement));
        if !thresholds::is_exactly_kin(kinship) {
            return None;
        }
        let likeness = self.places.template.compare(self.screenshot, placement).likeness;
        let explain = || hdr::explain(&self.candidates, self.screenshot, placement);
        let examined = thresholds::is_surely_whole(likeness).then(explain)?;
        let is_far =
            examined.is_unexplained() || examined.doubt == Some(Doubt::PoorFit) && thresholds::is_far_out(examined.fit);
        let is_graded = is_far && examined.is_recoloured && !examined.may_be_covered;
        is_graded.then_some(Examination { likeness, grounds: Grounds::Edges, ..examined })
    }

    /// Much on a desktop is flat and has the video's shape, so another copy must show more than that.
    fn is_another_copy(&self, examined: &Examination, search: Search) -> bool {
        let is_on_outline = is_outline(self.screenshot, examined.placement, self.stream.aspect());
        let is_placed = examined.is_sure() || is_on_outline || examined.has(Fault::Blended);
        let is_framed = is_on_outline && (examined.is_sure() || is_framed(self.screenshot, examined.placement.area));
        let likeness = if is_framed { examined.likeness } else { self.telling(examined.likeness) };
        let is_matched = examined.grounds == Grounds::Edges && thresholds::is_found(likeness, is_placed);
        let is_shown = is_matched || examined.grounds >= Grounds::Pattern && examined.is_sure();
        // These leave it flat, in a green that little else has.
        let is_green = examined.has(Fault::EmptyFrame) || examined.has(Fault::ChromaZero) && is_on_outline;
        (is_shown || is_green) && search.is_free(examined.placement.shown(self.screenshot.area()))
    }

    /// `likeness`, or none for a frame whose edges do not tell one place from another.
    fn telling(&self, likeness: f32) -> f32 {
        if thresholds::is_plain(self.places.template.likeness_with_a_part()) { 0.0 } else { likeness }
    }

    /// A part of the frame, if that is a better account than `whole`.
    fn cropped(&self, search: Search, given: Option<Area>, whole: Option<&Examination>) -> Option<Examination<'a>> {
        let draw = |shape| self.stream.right(0).means(shape, 2);
        let frame = self.frame.get_or_init(|| WholeFrame::new(self.stream.aspect(), draw));
        let mut matches = frame.find(self.screenshot, &self.places.template, search, given).into_iter();
        let best = matches.next()?;
        let first = self.cropped_at(best, search, whole);
        if !first.as_ref().is_some_and(Examination::is_unexplained) {
            return first;
        }
        // A part of a pattern may have the edges of another part, or of its half turn.
        let others = matches.filter(|it| !thresholds::is_better_found(best.likeness, it.likeness)).take(MOST_PARTS - 1);
        others.filter_map(|it| self.cropped_at(it, search, whole)).find(Examination::is_settled).or(first)
    }

    fn cropped_at(&self, found: Match, search: Search, whole: Option<&Examination>) -> Option<Examination<'a>> {
        let (screenshot, screen, Match { placement, likeness }) = (self.screenshot, self.screenshot.area(), found);
        let is_open = whole.is_none_or(|whole| {
            let is_another = thresholds::is_window(placement.shown_share(screen))
                || !thresholds::is_same_place(whole.placement.area.overlap(placement.area));
            is_another && !(whole.is_sure() && is_outline(screenshot, whole.placement, self.stream.aspect()))
        });
        if !thresholds::may_be_found(likeness) || !is_open && !is_better_found(likeness, whole) {
            return None;
        }
        let cropped = Examination { likeness, ..hdr::explain(&self.candidates, screenshot, placement) };
        let cropped = whole::account_for(&self.candidates, screenshot, cropped);
        let offset = offset::explain(&self.candidates, screenshot, &[cropped.placement], Some(&cropped));
        let cropped = offset.map_or(cropped, |it| Examination { likeness, ..it });

        // A part of a pattern is often like its own mirror image.
        let is_chance = placement.orientation.is_mirrored() && !cropped.is_sure();
        let is_explained = cropped.is_sure() || cropped.diagnosis.is_some() && cropped.is_mostly_explained();
        let is_found = thresholds::is_found(likeness, is_explained) && !is_chance || cropped.is_settled();
        let may_be_flat = search.taken.is_empty() && thresholds::is_found_if_flat(likeness);
        let is_flat_copy = cropped.grounds < Grounds::Pattern && !may_be_flat;
        // Some part of any desktop is roughly like some part of the frame.
        let is_shown = cropped.is_right() || cropped.is_sure() && thresholds::is_found(likeness, false);
        let is_rough_copy =
            !(search.taken.is_empty() || is_shown || thresholds::is_found(self.telling(likeness), false));
        let is_free = search.is_free(cropped.placement.shown(screen)) && !is_flat_copy && !is_rough_copy;
        let is_better = || whole.is_none_or(|whole| self.places.prefers(&cropped, whole));
        (is_free && is_found && is_better()).then(|| Examination { grounds: Grounds::Edges, ..cropped })
    }

    fn slanted(&self, search: Search, upright: Option<&Examination>) -> Option<Examination<'a>> {
        let found = slanted::find(
            self.screenshot,
            &self.places.template,
            search,
            upright.filter(|it| !it.is_sure()).map(|it| it.placement.area),
        )?;
        let likeness = if search.taken.is_empty() { found.likeness } else { self.telling(found.likeness) };
        (thresholds::is_found(likeness, false) && is_better_found(found.likeness, upright)).then(|| Examination {
            right: Some(self.stream.right(0)),
            ..Examination::unjudged(found.area, found.likeness, Undecided::Slanted)
        })
    }

    /// A right picture looks wrong in the wrong place. So a loose fit decides nothing unless its place is proved.
    fn doubt_place(&self, examined: Examination<'a>) -> Examination<'a> {
        let fits_enough = match examined.diagnosis {
            // A blend is told by the video's own steps, which prove its place.
            Some(_) => examined.is_settled() || examined.has(Fault::Blended),
            None => examined.undecided.is_some() || thresholds::fits_without_edges(examined.fit.score()),
        };
        let is_loose = matches!(examined.fit, Fit::Colours { .. }) && !fits_enough;
        let shown = examined.placement.shown(self.screenshot.area());
        let borders = self.screenshot.borders().supports(shown, 3.max((0.012 * shown.pixels().sqrt()) as i32));
        // Of all the parts of a pattern, turned every way, some have the edges of another.
        let (placement, screen) = (examined.placement, self.screenshot.area());
        let is_turned = placement.orientation != Placement::upright(shown).orientation;
        let is_chance = is_turned && placement.is_cropped() && thresholds::fits_nowhere(examined.fit.score())
            || examined.is_unexplained() && thresholds::is_small_part(placement.shown_share(screen));
        let is_placed = thresholds::is_placed(self.telling(examined.likeness), borders) && !is_chance;
        // Edges and colours that both follow the frame's, in its own shape, are two witnesses. Bars that are turned
        // round follow them too, but fit nowhere.
        let is_placed = is_placed
            || thresholds::is_found(self.telling(examined.likeness), false)
                && thresholds::has_shape(placement.stretch(self.stream.aspect()))
                && !thresholds::fits_nowhere(examined.fit.score())
                && (thresholds::is_kin(self.places.kinship(placement)) || examined.has(Fault::PlaneLayout));
        // A smooth scene fits roughly in many places, above all under a fitted tone curve.
        let is_rough = examined.is_right() && examined.grounds < Grounds::Edges && thresholds::is_rough(examined.fit);
        match is_rough || is_loose && examined.grounds == Grounds::Edges && !is_placed {
            true => Examination {
                diagnosis: None,
                stain: None,
                doubt: None,
                undecided: Some(Undecided::Unplaced),
                ..examined
            },
            false => examined,
        }
    }
}

fn is_better_found(likeness: f32, other: Option<&Examination>) -> bool {
    other.is_none_or(|it| thresholds::is_better_found(likeness, it.likeness) && !matches!(it.fit, Fit::Detail { .. }))
}
