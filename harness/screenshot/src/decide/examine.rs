//! Locates the video, tries each kind of explanation on it, and picks the verdict.

use std::cell::OnceCell;

use chromacheck_core::request::Pixels;
use chromacheck_oracle::reference::{Fault, Sampling, View};
use chromacheck_oracle::{Diagnosis, diagnose};

use super::examination::{Doubt, Examination, Fit, Grounds, Undecided};
use super::{colours, hdr, scrambled, thresholds, whole};
use crate::fit::colours::Candidates;
use crate::fit::model::{Stated, Stream};
use crate::grid::{Moments, Rgb, distance, quantile, ranked};
use crate::locate::cropped::WholeFrame;
use crate::locate::slanted;
use crate::locate::template::{Match, Search, Template};
use crate::placement::{Area, Orientation, Placement};
use crate::screenshot::Screenshot;

/// The most copies of a video that are judged in one screenshot.
const MOST_COPIES: usize = 16;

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
    while given.is_none() && !copies.is_empty() {
        let taken: Vec<_> = copies.iter().map(|it| it.placement.shown(screen)).collect();
        let Some(mut copy) = has_room(screen, &taken).then(|| examiner.copy(None, None, &taken)).flatten() else {
            break;
        };
        if copy.is_unexplained() && !thresholds::is_same_frame(copy.likeness, copies[0].likeness) {
            (copy.diagnosis, copy.undecided) = (None, Some(Undecided::OtherFrame));
        }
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
    template: Template,
    frame: OnceCell<WholeFrame>,
}

impl<'e, 'a> Examiner<'e, 'a> {
    fn new(screenshot: &'e Screenshot, stream: &'e Stream<'a>) -> Self {
        let ((candidates, template), _) =
            rayon::join(|| (Candidates::new(stream), stream.template()), || screenshot.borders());
        Self { screenshot, stream, candidates, template, frame: OnceCell::new() }
    }

    fn explain(&self, placement: Placement) -> Examination<'a> {
        hdr::explain(&self.candidates, self.screenshot, placement)
    }

    /// The video as a whole, or failing that a part of it, or in perspective.
    fn copy(&self, near: Option<Area>, given: Option<Area>, taken: &[Area]) -> Option<Examination<'a>> {
        let screen = self.screenshot.area();
        let search =
            Search { taken, ..Search::of(near.map_or(screen, |area| area.part([[-0.03, 1.03]; 2]).within(screen))) };
        let is_credible = |it: &Examination| it.grounds >= Grounds::Pattern && !it.is_unexplained();
        let is_empty = |it: &Examination| it.diagnosis.as_ref().is_some_and(|it| it.fault == Fault::EmptyFrame);
        // Much on a desktop is flat and has the video's shape, so another copy must show more than that.
        let is_a_copy =
            |it: &Examination| it.grounds == Grounds::Edges || is_credible(it) && it.is_sure() || is_empty(it);
        let mut found = self.whole(search, near, given).filter(|it| taken.is_empty() || is_a_copy(it));
        let is_settled =
            |it: &Examination| is_credible(it) && it.is_sure() && thresholds::is_mostly_fitted(it.fit.score());
        if found.as_ref().is_some_and(|it| is_settled(it) || thresholds::is_surely_whole(it.likeness)) {
            return found;
        }
        let is_better = |likeness: f32, found: &Option<Examination>| {
            found.as_ref().is_none_or(|it| {
                thresholds::is_better_found(likeness, it.likeness) && !matches!(it.fit, Fit::Detail { .. })
            })
        };
        let frame = self
            .frame
            .get_or_init(|| WholeFrame::new(self.stream.aspect(), |shape| self.stream.right(0).means(shape, 2)));
        let part = frame.find(self.screenshot, search, given).filter(|it| thresholds::is_found(it.likeness, true));
        if let Some(Match { placement, likeness }) = part.filter(|it| is_better(it.likeness, &found)) {
            let cropped = Examination { grounds: Grounds::Edges, likeness, ..self.explain(placement) };
            let cropped = whole::account_for(&self.candidates, self.screenshot, cropped);
            let is_free = search.is_free(cropped.placement.shown(screen));
            found = Some(cropped).filter(|it| is_free && thresholds::is_found(likeness, it.is_sure())).or(found);
        }
        if found.as_ref().is_some_and(is_settled) {
            return found;
        }
        let slanted = slanted::find(self.screenshot, &self.template, search);
        let slanted = slanted.filter(|it| thresholds::is_found(it.likeness, true) && is_better(it.likeness, &found));
        slanted
            .map(|it| Examination {
                right: Some(self.stream.right(0)),
                ..Examination::unjudged(it.area, it.likeness, Undecided::Slanted)
            })
            .or(found)
    }

    fn whole(&self, search: Search, near: Option<Area>, given: Option<Area>) -> Option<Examination<'a>> {
        let (Self { screenshot, stream, candidates, .. }, within) = (self, search.within);
        let (borders, aspect) = (screenshot.borders(), stream.aspect());
        let inside = |areas: Vec<Area>| {
            near.into_iter().chain(areas.into_iter().filter(|it| it.within(within) == *it && search.is_free(*it)))
        };
        let shaped: Vec<_> = inside(borders.rectangles_of_aspect(aspect, 10 * (1 + search.taken.len()))).collect();
        let others = inside([borders.rectangles(24), vec![within]].concat());
        let rectangles: Vec<_> = shaped.iter().copied().chain(others).collect();
        let matches = self.template.find(screenshot, search, &rectangles);

        let rating = |it: &Match| {
            let mirrored = if it.placement.orientation.is_mirrored() { 1.1 } else { 1.0 };
            it.likeness / (mirrored * (candidates.rough_error(screenshot, it.placement) + 5.0))
        };
        let found = ranked(&matches.iter().map(rating).collect::<Vec<_>>()).first().map(|&index| matches[index]);
        let found = found.filter(|it| search.taken.is_empty() || thresholds::is_found(it.likeness, true));
        let framed = framed(&rectangles, aspect, given);
        let is_credible = |it: &Examination| !it.is_unexplained() && it.grounds > Grounds::None;
        let account_for = |examined| whole::account_for(candidates, screenshot, examined);
        let by_colour =
            found.map(|it| Examination { likeness: it.likeness, ..self.explain_fairly(it.placement, &framed) });
        let by_colour = by_colour
            .map(|it| if is_credible(&it) || thresholds::may_be_found(it.likeness) { account_for(it) } else { it });
        let is_explained = by_colour.as_ref().is_some_and(is_credible) || given.is_some();
        let is_found = found.is_some_and(|it| thresholds::is_found(it.likeness, is_explained));
        let by_colour =
            by_colour.map(|it| Examination { grounds: if is_found { Grounds::Edges } else { it.grounds }, ..it });
        let finish = |mut examined: Examination<'a>| {
            if given.is_none() && examined.grounds < Grounds::Pattern && examined.placement.area != screenshot.area() {
                examined.undecided = examined.is_right().then_some(Undecided::Blank).or(examined.undecided);
                examined.doubt = Some(Doubt::Blank);
            }
            examined
        };
        if is_found && by_colour.as_ref().is_some_and(|it| thresholds::is_clean(it.fit.score()) && it.is_sure()) {
            return by_colour.map(finish);
        }

        let is_blank = |placement: &Placement| is_blank(screenshot, placement.area);
        let explained = by_colour.as_ref().filter(|it| is_credible(it));
        let others = framed
            .iter()
            .copied()
            .filter(|it| (!is_found || explained.is_none()) && (search.taken.is_empty() || !is_blank(it)));
        let placements: Vec<_> = found.map(|it| it.placement).into_iter().chain(others).collect();
        let rival = explained.and_then(|it| Some((it.explanation.as_ref()?, it.management)));
        let scrambled = (!placements.is_empty() && !stream.is_reduced)
            .then(|| scrambled::explain(screenshot, stream, &placements, rival));
        if let Some(examined) = scrambled.flatten() {
            let is_placed = given.is_some() || is_found && found.is_some_and(|it| it.placement == examined.placement);
            return Some(if is_placed { examined } else { doubt_unusual_pitch(screenshot, examined) });
        }
        if explained.is_some() || is_found {
            return by_colour.map(finish);
        }

        // What is left has too few edges to be matched: a smooth scene, or a fault that leaves the picture nearly flat.
        let errors: Vec<f32> = framed.iter().map(|&placement| -candidates.rough_error(screenshot, placement)).collect();
        let is_dark = is_black(&stream.right(0).means([32, 32], 2).cells).is_some();
        let nearest = ranked(&errors)
            .into_iter()
            .filter(|&index| search.taken.is_empty() || thresholds::is_near_a_model(-errors[index]));
        let by_borders =
            nearest.map(|index| framed[index]).find(|it| is_dark || !is_blank(it)).map(|it| self.explain(it));
        let fits = |it: &Examination| {
            (is_credible(it) || is_dark && it.is_right()) && thresholds::fits_without_edges(it.fit.score())
        };
        if let Some(examined) = by_borders.filter(fits) {
            return Some(finish(account_for(examined)));
        }
        let windows =
            rectangles.iter().flat_map(|&window| [aspect, aspect.recip()].map(|it| (window, fitted(window, it))));
        let in_windows = windows.filter(|&(window, video)| has_black_bars(screenshot, window, video)).map(|it| it.1);
        let anywhere = || shaped.into_iter().chain([fitted(within, aspect)]).chain(in_windows).collect();
        let black = given.map_or_else(anywhere, |area| vec![area]).into_iter().find_map(|area| black(screenshot, area));
        if let Some(black) = black.filter(|_| !is_dark) {
            return Some(Examination {
                right: Some(stream.right(0)),
                doubt: black.doubt.filter(|_| given.is_none()),
                ..black
            });
        }
        given.map(|area| by_colour.unwrap_or_else(|| account_for(self.explain(Placement::upright(area)))))
    }

    /// A smooth scene that is placed a little wrongly can look like a fault. So one stands only if the video is not
    /// right in the nearest rectangle that has borders and its shape.
    fn explain_fairly(&self, placement: Placement, framed: &[Placement]) -> Examination<'a> {
        let examined = self.explain(placement);
        let overlap = |it: &Placement| it.area.overlap(placement.area);
        let nearest = framed.iter().filter(|it| it.orientation == placement.orientation);
        let nearest = nearest.max_by(|one, other| overlap(one).total_cmp(&overlap(other)));
        let other = nearest.filter(|it| !examined.is_right() && (0.6..0.98).contains(&overlap(it)));
        let is_better = |other: &Examination| {
            !other.is_unexplained()
                && thresholds::is_better_placed(other.fit.score(), other.is_right(), examined.fit.score())
        };
        other.map(|&it| self.explain(it)).filter(is_better).unwrap_or(examined)
    }
}

/// Like [`examine`], for a video that is known not to be there unless it is scrambled.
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
    if placements.is_empty() {
        return None;
    }
    let examined = scrambled::explain(screenshot, stream, &placements, None)?;
    Some(if given.is_some() { examined } else { doubt_unusual_pitch(screenshot, examined) })
}

/// A part of a scrambled video is like the whole under a slightly different pitch, and its streaks pass for borders.
/// So an unusual pitch is sure only where the video's size is.
fn doubt_unusual_pitch<'a>(screenshot: &Screenshot, mut examined: Examination<'a>) -> Examination<'a> {
    let is_unusual = examined.explanation.as_ref().is_some_and(|it| it.source.sampling.has_unusual_pitch());
    examined.doubt_if(is_unusual && examined.placement.area != screenshot.area(), Doubt::Blank);
    examined
}

/// Each turn of each rectangle that then has the video's shape. A given rectangle may have any.
fn framed(rectangles: &[Area], aspect: f64, given: Option<Area>) -> Vec<Placement> {
    let mut placements = Vec::new();
    for &area in rectangles {
        for placement in Orientation::ALL[..4].iter().map(|&orientation| Placement::new(area, orientation)) {
            if (placement.stretch(aspect) < 1.02 || Some(area) == given) && !placements.contains(&placement) {
                placements.push(placement);
            }
        }
    }
    placements
}

/// Whether it is mostly one shade of grey, as much of any desktop is.
fn is_blank(screenshot: &Screenshot, area: Area) -> bool {
    let cells = screenshot.means(area, [16, 16]).cells;
    let typical = quantile(cells.iter().map(|cell| cell[1]).collect(), 0.5);
    let others = Moments::of(cells.iter().copied().filter(|&cell| distance(cell, [typical; 3]) > 12.0));
    others.count < 0.3 * cells.len() as f32
}

/// Where a player would put a video of this shape.
fn fitted(window: Area, aspect: f64) -> Area {
    let [width, height] = window.sides();
    let shares = [(height * aspect / width).min(1.0), (width / aspect / height).min(1.0)];
    window.part(shares.map(|share| [0.5 - share / 2.0, 0.5 + share / 2.0]))
}

/// Whether the video fills half of the window, and the rest is all black. A terminal fails this by its prompt.
fn has_black_bars(screenshot: &Screenshot, window: Area, video: Area) -> bool {
    let axis = usize::from(video.sides()[1] < window.sides()[1] - 1.0);
    let is_black = |end: usize| {
        let mut bar = window;
        bar.0[axis][1 - end] = video.0[axis][end];
        // Not the outermost pixels, which compression smears.
        let bar = Area(bar.0.map(|[from, to]| [from + 2.0, to - 2.0]));
        let shape = bar.sides().map(|side| (side / 16.0).ceil() as usize);
        !shape.contains(&0) && screenshot.means(bar, shape).cells.iter().all(|&it| distance(it, [0.0; 3]) < 8.0)
    };
    2.0 * video.pixels() >= window.pixels() && (0..2).all(is_black)
}

/// How well these cells fit a black picture, if they are one.
fn is_black(cells: &[Rgb]) -> Option<Fit> {
    let coloured = cells.iter().filter(|&&cell| distance(cell, [cell[1]; 3]) > 12.0).count();
    let levels: Vec<_> = cells.iter().map(|&cell| distance(cell, [0.0; 3])).collect();
    let share = levels.iter().filter(|level| **level < 3.0).count() as f32 / levels.len() as f32;
    thresholds::is_black(share, coloured as f32 / cells.len() as f32)
        .then(|| Fit::Colours { share, error: quantile(levels, 0.5) })
}

fn black<'a>(screenshot: &Screenshot, area: Area) -> Option<Examination<'a>> {
    let (fit, diagnosis) =
        (is_black(&screenshot.means(area, [32, 32]).cells)?, Diagnosis::of(Fault::Black, "the video is black"));
    let examined = Examination::new(Placement::upright(area), Some(diagnosis), fit);
    Some(Examination { doubt: Some(Doubt::Blank), grounds: Grounds::None, ..examined })
}

/// The fault that a golden of `images` shows. It is held to the specification's intervals first, and is then taken as a
/// screenshot that nothing covers, since it may have another converter's rounding or a fault of transfer.
pub fn diagnose_golden(images: &[Sampling], view: View, golden: &Pixels) -> Option<Diagnosis> {
    let exact = Some(diagnose(images, view, golden)).filter(|it| it.fault != Fault::Unexplained);
    let (None, &[right]) = (&exact, images) else { return exact };
    let screenshot = Screenshot::of_pixels(golden);
    let stream = Stream { view, ..Stream::new(right, Stated { matrix: true, ..Stated::default() }) };
    let placement = Placement::upright(screenshot.area());
    let by_colour = colours::explain(&Candidates::new(&stream), &screenshot, placement);
    let examined = match by_colour.fit {
        Fit::Colours { share, .. } if thresholds::is_clean(share) => by_colour,
        _ => scrambled::explain(&screenshot, &stream, &[placement], None)?,
    };
    examined.diagnosis.filter(|_| examined.doubt != Some(Doubt::PoorFit))
}
