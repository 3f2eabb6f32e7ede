//! Looks for the whole frame: by its edges, as a scrambled picture, and then by borders alone.

use itertools::Itertools;

use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::reference::Fault;

use super::borders::{is_framed, is_outline};
use super::examination::{Doubt, Examination, Fit, Grounds, Undecided};
use super::places::Places;
use super::scrambled::Scramblings;
use super::{hdr, offset, thresholds, whole};
use crate::fit::colours::Candidates;
use crate::fit::model::Stream;
use crate::fit::scrambled::Grain;
use crate::grid::{Rgb, distance, quantile, ranked};
use crate::locate::outlines::{Outlines, filling, framed, is_blank, slid_onto_borders};
use crate::locate::rectangles::is_video;
use crate::locate::streaks::streaked;
use crate::locate::template::{Match, Search};
use crate::placement::{Area, Placement};
use crate::screenshot::Screenshot;

/// One search for one copy.
pub(super) struct Uncropped<'u, 's, 'a> {
    pub screenshot: &'u Screenshot,
    pub candidates: &'u Candidates<'s, 'a>,
    pub places: &'u Places<'u>,
    pub spots: &'u Scramblings<'s, 'a>,
    pub search: Search<'u>,
    pub outlines: Outlines,
    pub given: Option<Area>,
}

fn is_credible(examined: &Examination) -> bool {
    !examined.is_unexplained() && examined.grounds > Grounds::None
}

impl<'a> Uncropped<'_, '_, 'a> {
    pub fn examine(&self) -> Option<Examination<'a>> {
        let by_edges = self.by_edges();
        let is_found = by_edges.as_ref().is_some_and(|it| it.grounds == Grounds::Edges);
        if is_found && by_edges.as_ref().is_some_and(|it| thresholds::is_clean(it.fit.score()) && it.is_sure()) {
            return by_edges.map(|it| self.on_outline(it));
        }
        let scrambled = self.scrambled(by_edges.as_ref());
        let is_placed = is_found || by_edges.as_ref().is_some_and(is_credible);
        let (found, unplaced) = if is_placed { (scrambled.or(by_edges), None) } else { (scrambled, by_edges) };
        let found = match found {
            Some(found) if found.is_sure() && matches!(found.fit, Fit::Colours { .. }) => Some(self.on_outline(found)),
            // A part of a picture can have the edges of the whole, as each quarter has under a wrong layout.
            Some(found) => {
                let is_shown = |it: &Examination| {
                    it.is_sure() && it.grounds >= Grounds::Pattern || it.has(Fault::EmptyFrame) && !found.is_sure()
                };
                let elsewhere = self.by_borders(Some(found.placement)).filter(is_shown);
                Some(elsewhere.unwrap_or_else(|| self.on_outline(found)))
            }
            None => self.by_borders(None),
        };
        let found = found.map(|it| if it.is_settled() { it } else { self.or_likeliest(it, &self.outlines.framed) });
        let found = self.with_wrong_offset(found.as_ref()).or(found);
        let as_given = |area| {
            let explained = || self.account_for(self.explain(Placement::upright(area)));
            self.black().or(unplaced).unwrap_or_else(explained)
        };
        found.map(|it| self.doubt_blank(it)).or_else(|| self.given.map(as_given))
    }

    /// `found`, or the same in a window that has borders, which wrong colours cannot find by themselves. Or else what
    /// looked like a window is the whole frame, a little to one side.
    pub fn in_window(&self, found: Examination<'a>) -> Examination<'a> {
        let windows = if found.is_settled() { Vec::new() } else { self.places.windows(found.placement) };
        let slid = slid_onto_borders(self.screenshot, found.placement).filter(|_| found.placement.is_cropped());
        slid.into_iter().fold(self.or_likeliest(found, &windows), |found, placement| self.or_at(found, placement))
    }

    /// For a video with no edges to match: one that fills a window of another shape, or is black.
    pub fn examine_edgeless(mut self) -> Option<Examination<'a>> {
        self.outlines.framed = filling(&self.outlines.rectangles, self.candidates.stream.aspect());
        let filling = || self.scrambled(None).or_else(|| self.by_borders(None)).map(|it| self.doubt_blank(it));
        match self.search.taken.is_empty().then(filling)? {
            Some(found) if found.is_sure() => Some(found),
            found => self.black().or(found),
        }
    }

    fn explain(&self, placement: Placement) -> Examination<'a> {
        hdr::explain(self.candidates, self.screenshot, placement)
    }

    fn account_for(&self, examined: Examination<'a>) -> Examination<'a> {
        whole::account_for(self.candidates, self.screenshot, examined)
    }

    /// At the best match. Its grounds say whether that is good enough to be the video.
    fn by_edges(&self) -> Option<Examination<'a>> {
        let mut matches = self.places.template.find(self.screenshot, self.search, &self.outlines.rectangles);
        if matches.iter().all(|it| !thresholds::is_found(it.likeness, false)) {
            let outlines = self.outlines.framed.iter().copied().filter(|it| self.is_outline(*it)).collect_vec();
            let of_luma = self.places.template.compare_luma(self.screenshot, &outlines);
            matches.extend(of_luma.into_iter().filter(|it| thresholds::is_found(it.likeness, true)));
        }
        let rating = |it: &Match| {
            let mirrored = if it.placement.orientation.is_mirrored() { 1.1 } else { 1.0 };
            it.likeness / (mirrored * (self.candidates.rough_error(self.screenshot, it.placement) + 5.0))
        };
        let Match { placement, likeness } = matches[*ranked(&matches.iter().map(rating).collect_vec()).first()?];
        let is_another = !self.search.taken.is_empty();
        if is_another && !thresholds::is_found(likeness, true) {
            return None;
        }
        let mut examined = Examination { likeness, ..self.explain_fairly(placement) };
        if is_another && !examined.is_unexplained() && examined.grounds < Grounds::Pattern {
            return None;
        }
        if is_credible(&examined) || thresholds::may_be_found(likeness) {
            examined = self.account_for(examined);
        }
        if thresholds::is_found(likeness, is_credible(&examined) || self.given.is_some() || self.is_outline(placement))
        {
            examined.grounds = Grounds::Edges;
        }
        Some(examined)
    }

    /// A smooth scene that is placed a little wrongly can look like a fault. So one stands only if the video is not
    /// right in the nearest rectangle that has borders and its shape.
    fn explain_fairly(&self, placement: Placement) -> Examination<'a> {
        let examined = self.explain(placement);
        let is_elsewhere = |it: &Placement| !thresholds::is_same_place(it.area.overlap(placement.area));
        let other = self.outline_near(placement).filter(|it| is_elsewhere(it) && !examined.is_right());
        let is_better = |other: &Examination| {
            !other.is_unexplained()
                && thresholds::is_better_placed(other.fit.score(), other.is_right(), examined.fit.score())
        };
        other.map(|it| self.explain(it)).filter(is_better).unwrap_or(examined)
    }

    /// The nearest outline of the same orientation.
    fn outline_near(&self, placement: Placement) -> Option<Placement> {
        let overlap = |it: &Placement| it.area.overlap(placement.area);
        let alike = self.outlines.framed.iter().copied().filter(|it| it.orientation == placement.orientation);
        let near = alike.filter(|it| overlap(it) >= thresholds::MIN_OUTLINE_OVERLAP);
        near.max_by(|one, other| overlap(one).total_cmp(&overlap(other)))
    }

    fn borders(&self, area: Area) -> [f32; 4] {
        self.screenshot.borders().supports(area.within(self.screenshot.area()), 2)
    }

    fn is_outline(&self, placement: Placement) -> bool {
        is_outline(self.screenshot, placement, self.candidates.stream.aspect())
    }

    fn or_likeliest(&self, found: Examination<'a>, placements: &[Placement]) -> Examination<'a> {
        match self.places.likeliest(placements) {
            Some(placement) => self.or_at(found, placement),
            None => found,
        }
    }

    /// `found`, or the video at `placement` if that is the better account.
    fn or_at(&self, found: Examination<'a>, placement: Placement) -> Examination<'a> {
        let own = found.placement;
        let may_be =
            || thresholds::is_a_nudge(placement.area.overlap(own.area)) || self.places.may_prefer(placement, &found);
        if self.places.are_same(placement, own) || !may_be() {
            return found;
        }
        let own_likeness = || self.places.template.compare(self.screenshot, placement).likeness;
        let likeness = if placement.area == own.area { found.likeness } else { own_likeness() };
        let other = self.account_for(Examination { likeness, ..self.explain(placement) });
        // Size counts towards a place's worth, so something must first show that it is the video at all.
        let is_shown = other.is_mostly_explained() || thresholds::may_be_found(likeness);
        let is_matched = found.grounds == Grounds::Edges || !is_credible(&other);
        let other = Examination { grounds: if is_matched { Grounds::Edges } else { other.grounds }, ..other };
        if is_shown && self.places.prefers(&other, &found) { other } else { found }
    }

    /// A match may follow displaced chroma, or drift in a smooth scene. Borders do neither, so the video is also judged
    /// in an outline that has more of them. A match that goes beyond the outline all round is a zoom, and stands.
    fn on_outline(&self, found: Examination<'a>) -> Examination<'a> {
        let (area, sides) = (found.placement.area, |area| thresholds::bordered_sides(self.borders(area)));
        let is_zoom = |outline: Area| area.grown(thresholds::BORDER_PIXELS).contains(outline) && found.is_sure();
        let may_be = |it: Placement| self.is_outline(it) && sides(it.area) > sides(area) && !is_zoom(it.area);
        let turns = |&it: &Placement| [it, Placement { orientation: found.placement.orientation, ..it }];
        let near = self
            .outlines
            .framed
            .iter()
            .flat_map(turns)
            .filter(|it| it.area.overlap(area) >= thresholds::MIN_OUTLINE_OVERLAP);
        let near = near.filter(|it| may_be(*it) && !self.is_outline(found.placement)).collect_vec();
        let error = |&it: &Placement| {
            let turned = if it.orientation == found.placement.orientation { 1.0 } else { 1.1 };
            // A scene that is the same all the way down fits as well with its overlays off the screen.
            let hidden = 1.0 - it.shown_share(self.screenshot.area()) as f32;
            -thresholds::price_of_outline(turned * self.candidates.rough_error(self.screenshot, it), hidden)
        };
        let nearest = ranked(&near.iter().map(error).collect_vec()).first().map(|&at| near[at]);
        let slid = slid_onto_borders(self.screenshot, found.placement);
        [nearest, slid].into_iter().flatten().fold(found, |found, placement| self.or_at(found, placement))
    }

    fn with_wrong_offset(&self, found: Option<&Examination>) -> Option<Examination<'a>> {
        let matched = found.map(|it| Placement { window: None, ..it.placement });
        let places = self.outlines.framed.iter().copied().chain(matched).collect_vec();
        let examined = offset::explain(self.candidates, self.screenshot, &places, found)?;
        Some(Examination { likeness: found.map_or(0.0, |it| it.likeness), ..examined })
    }

    fn scrambled(&self, by_edges: Option<&Examination<'a>>) -> Option<Examination<'a>> {
        let (stream, explained) = (self.candidates.stream, by_edges.filter(|it| is_credible(it)));
        let found = by_edges.filter(|it| it.grounds == Grounds::Edges);
        let may_be = |it: &Placement| {
            found.and(explained).is_none() && (self.search.taken.is_empty() || !is_blank(self.screenshot, it.area))
        };
        let others = self.outlines.framed.iter().copied().filter(may_be);
        let is_lost = explained.is_none() && self.given.is_none();
        let streaked = if is_lost { streaked(self.screenshot, stream.aspect(), self.search) } else { Vec::new() };
        let matched = by_edges.map(|it| Placement { window: None, ..it.placement });
        let placements = matched.into_iter().chain(others).chain(streaked.iter().copied()).collect_vec();
        if placements.is_empty() || stream.is_reduced {
            return None;
        }
        let rival = explained.and_then(|it| Some((it.explanation.as_ref()?, it.management)));
        let is_open = !by_edges.is_some_and(Examination::is_settled) && !explained.is_some_and(Examination::is_right);
        let is_likely = |it: &Placement| {
            let is_found = found.is_some_and(|found| found.placement.area == it.area);
            is_open && (is_found || streaked.contains(it) || is_framed_picture(self.screenshot, it.area))
        };
        let examined = self.spots.explain_at_any_grain(self.screenshot, &placements, is_likely, rival)?;
        // Where chroma has little detail, or JPEG has blurred it, any pitch of it correlates well.
        let is_of_chroma =
            examined.explanation.as_ref().is_some_and(|it| it.source.sampling.has_pitch_of_chroma_alone());
        let is_right = explained.is_some_and(|it| {
            it.diagnosis.is_none() && it.grounds >= Grounds::Pattern && thresholds::is_mostly_fitted(it.fit.score())
        });
        // Only the video's own steps show a blend with something that varies, and those are in place.
        let is_see_through = explained.is_some_and(|it| it.has(Fault::Blended))
            && rival.is_some_and(|it| !it.0.faults.contains(&Fault::Blended));
        if examined.doubt.is_some() && is_right || is_of_chroma && (is_right || is_see_through) {
            return None;
        }
        let is_placed = self.given.is_some() || found.is_some_and(|it| it.placement.area == examined.placement.area);
        Some(if is_placed { examined } else { doubt_unusual_pitch(self.screenshot, examined) })
    }

    fn is_dark(&self) -> bool {
        is_black(&self.candidates.stream.right(0).means([32, 32], 2).cells).is_some()
    }

    /// For a smooth scene, or a fault that leaves the picture nearly flat. `tried` has been judged already.
    fn by_borders(&self, tried: Option<Placement>) -> Option<Examination<'a>> {
        let (framed, is_dark) = (&self.outlines.framed, self.is_dark());
        // Controls must not hide another copy.
        let uncovered =
            |it: Placement| if self.search.taken.is_empty() { it } else { it.middle(self.screenshot.area()) };
        let errors =
            framed.iter().map(|&it| -self.candidates.rough_error(self.screenshot, uncovered(it))).collect_vec();
        let is_first = self.search.taken.is_empty() && tried.is_none();
        let near = ranked(&errors).into_iter().filter(|&at| is_first || thresholds::is_near_a_model(-errors[at]));
        let nearest = near
            .map(|at| framed[at])
            .find(|it| is_dark || !is_blank(self.screenshot, it.shown(self.screenshot.area())))?;
        if tried.is_some_and(|it| {
            it.orientation == nearest.orientation && thresholds::is_same_place(it.area.overlap(nearest.area))
        }) {
            return None;
        }
        let examined = self.explain(nearest);
        let fits = (is_credible(&examined) || is_dark && examined.is_right())
            && thresholds::fits_without_edges(examined.fit.score());
        fits.then(|| self.account_for(examined))
    }

    fn doubt_blank(&self, mut examined: Examination<'a>) -> Examination<'a> {
        let is_whole_screen = examined.placement.area == self.screenshot.area();
        if self.given.is_none() && examined.grounds < Grounds::Pattern && !is_whole_screen {
            examined.withhold_pass(Undecided::Blank);
            examined.doubt = Some(Doubt::Blank);
        }
        examined
    }

    fn black(&self) -> Option<Examination<'a>> {
        let stream = self.candidates.stream;
        let anywhere = || self.outlines.of_black.clone();
        let mut areas = self.given.map_or_else(anywhere, |area| vec![area]).into_iter().filter(|_| !self.is_dark());
        let (area, fit) =
            areas.find_map(|area| Some((area, is_black(&self.screenshot.means(area, [32, 32]).cells)?)))?;
        Some(Examination {
            right: Some(stream.right(0)),
            doubt: self.given.is_none().then_some(Doubt::Blank),
            grounds: Grounds::None,
            ..Examination::new(Placement::upright(area), Some(Diagnosis::of(Fault::Black, "the video is black")), fit)
        })
    }
}

/// For a video that is known not to be there unless it is scrambled.
pub fn examine_scrambled<'a>(
    screenshot: &Screenshot,
    stream: &Stream<'a>,
    given: Option<Area>,
    taken: &[Area],
) -> Option<Examination<'a>> {
    let found = || [screenshot.borders().rectangles_of_aspect(stream.aspect(), 10), vec![screenshot.area()]].concat();
    let mut placements = framed(&given.map_or_else(found, |area| vec![area]), stream.aspect(), given);
    let search = Search { taken, ..Search::of(screenshot.area()) };
    placements.retain(|it| taken.is_empty() || search.is_free(it.area) && !is_blank(screenshot, it.area));
    let streaked = if given.is_none() { streaked(screenshot, stream.aspect(), search) } else { Vec::new() };
    placements.extend(&streaked);
    if placements.is_empty() && !taken.is_empty() {
        return None;
    }
    let spots = Scramblings::new(stream);
    let windows =
        || filling(&given.map_or_else(|| screenshot.borders().rectangles(24), |area| vec![area]), stream.aspect());
    let cropped = || taken.is_empty().then(|| spots.explain(screenshot, &windows(), None, Grain::Fine))?;
    let is_likely = |it: &Placement| streaked.contains(it) || is_framed_picture(screenshot, it.area);
    let examined = spots.explain_at_any_grain(screenshot, &placements, is_likely, None).or_else(cropped)?;
    Some(if given.is_some() { examined } else { doubt_unusual_pitch(screenshot, examined) })
}

fn is_framed_picture(screenshot: &Screenshot, area: Area) -> bool {
    is_video(screenshot, area) && is_framed(screenshot, area) && !is_blank(screenshot, area)
}

/// A part of a scrambled video is like the whole under a slightly different pitch, and its streaks pass for borders.
/// So an unusual pitch is sure only where the video's size is.
fn doubt_unusual_pitch<'a>(screenshot: &Screenshot, mut examined: Examination<'a>) -> Examination<'a> {
    let is_unusual = examined.explanation.as_ref().is_some_and(|it| it.source.sampling.has_unusual_pitch());
    examined.doubt_if(is_unusual && examined.placement.area != screenshot.area(), Doubt::Blank);
    examined
}

/// How well these cells fit a black picture, if they are one.
fn is_black(cells: &[Rgb]) -> Option<Fit> {
    let coloured = cells.iter().filter(|&&cell| distance(cell, [cell[1]; 3]) > 12.0).count();
    let levels: Vec<_> = cells.iter().map(|&cell| distance(cell, [0.0; 3])).collect();
    let share = levels.iter().filter(|level| **level < 3.0).count() as f32 / levels.len() as f32;
    thresholds::is_black(share, coloured as f32 / cells.len() as f32)
        .then(|| Fit::Colours { share, error: quantile(levels, 0.5) })
}
