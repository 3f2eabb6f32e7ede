//! From a screenshot and what its video should be, to a finding.

use chromacheck_core::request::Pixels;
use chromacheck_oracle::reference::{Fault, Sampling, View};
use chromacheck_oracle::{Diagnosis, diagnose};

use crate::chroma;
use crate::colours::Candidates;
use crate::finding::{Doubt, Finding, Fit, Grounds};
use crate::grid::{Moments, distance, quantile, ranked};
use crate::locate::{Match, Template};
use crate::model::{Stated, Stream};
use crate::placement::{Area, Orientation, Placement};
use crate::scrambled::Spots;
use crate::screenshot::Screenshot;

/// With edges as alike as this, the video has been found; with the second, even if nothing explains its colours.
pub(crate) const FOUND: f32 = 0.45;
const UNMISTAKABLE: f32 = 0.62;
/// Where less than this share fits, the rest may be scrambled chroma and not an overlay.
const CLEAN: f32 = 0.97;

/// Looks for the video in `given`, or else anywhere. `None` if it is not there; never with `given`.
pub fn examine<'a>(screenshot: &Screenshot, stream: &Stream<'a>, given: Option<Area>) -> Option<Finding<'a>> {
    examine_near(screenshot, stream, given, given)
}

/// Like [`examine`], but looks only at `near`, where the video may or may not be.
pub(crate) fn examine_near<'a>(
    screenshot: &Screenshot,
    stream: &Stream<'a>,
    near: Option<Area>,
    given: Option<Area>,
) -> Option<Finding<'a>> {
    let (borders, aspect) = (screenshot.borders(), stream.aspect());
    let within = near.map_or(screenshot.area(), |area| area.part([[-0.03, 1.03]; 2]).within(screenshot.area()));
    let inside = |areas: Vec<Area>| near.into_iter().chain(areas.into_iter().filter(|it| it.within(within) == *it));
    let shaped: Vec<_> = inside(borders.rectangles_of_aspect(aspect, 10)).collect();
    let rectangles: Vec<_> = shaped.iter().copied().chain(inside(borders.rectangles(24))).chain([within]).collect();
    let matches = template(stream).find(screenshot, within, &rectangles);

    let candidates = Candidates::new(stream);
    let rating = |it: &Match| {
        let mirrored = if it.placement.orientation.is_mirrored() { 1.1 } else { 1.0 };
        it.likeness / (mirrored * (candidates.rough_error(screenshot, it.placement) + 5.0))
    };
    let found = ranked(&matches.iter().map(rating).collect::<Vec<_>>()).first().map(|&index| matches[index]);
    let framed = framed(&rectangles, aspect, given);
    let by_colour = found.map(|it| explain_fairly(screenshot, &candidates, it.placement, &framed));
    let is_credible = |it: &Finding| !it.is_unexplained() && it.grounds > Grounds::None;
    // A corner of a window can be like a frame with few edges, and a flat model then fits the desktop round it.
    let least = if by_colour.as_ref().is_some_and(is_credible) || given.is_some() { FOUND } else { UNMISTAKABLE };
    let is_found = found.is_some_and(|it| it.likeness >= least);
    let by_colour = by_colour.map(|it| Finding { grounds: if is_found { Grounds::Edges } else { it.grounds }, ..it });
    let finish = |mut finding: Finding<'a>| {
        if !finding.is_unexplained() {
            chroma::examine(screenshot, stream, &mut finding);
        }
        if given.is_none() && finding.grounds < Grounds::Pattern {
            finding.doubt = Some(Doubt::Blank);
        }
        finding
    };
    if is_found && by_colour.as_ref().is_some_and(|it| it.fit.score() >= CLEAN && it.doubt.is_none()) {
        return by_colour.map(finish);
    }

    let explained = by_colour.as_ref().filter(|it| is_credible(it));
    let others = framed.iter().copied().filter(|_| !is_found || explained.is_none());
    let placements: Vec<_> = found.map(|it| it.placement).into_iter().chain(others).collect();
    let rival = explained.and_then(|it| Some((it.explanation.as_ref()?, it.management)));
    let scrambled = (!placements.is_empty() && !stream.is_reduced)
        .then(|| Spots::new(stream).explain(screenshot, &placements, rival));
    if let Some(finding) = scrambled.flatten() {
        let is_placed = given.is_some() || is_found && found.is_some_and(|it| it.placement == finding.placement);
        return Some(if is_placed { finding } else { doubt_unusual_pitch(screenshot, finding) });
    }
    if explained.is_some() || is_found {
        return by_colour.map(finish);
    }

    // What is left has too few edges to be matched: a smooth scene, or a fault that leaves the picture nearly flat.
    let errors: Vec<f32> = framed.iter().map(|&placement| -candidates.rough_error(screenshot, placement)).collect();
    let nearest = || ranked(&errors).into_iter().map(|index| framed[index]);
    let is_blank = |placement: &Placement| is_blank(screenshot, placement.area);
    let framed_finding = nearest().find(|it| !is_blank(it)).map(|placement| candidates.explain(screenshot, placement));
    if framed_finding.as_ref().is_some_and(|it| is_credible(it) && it.fit.score() >= 0.7) {
        return framed_finding.map(finish);
    }
    let windows = rectangles.iter().flat_map(|&window| [aspect, aspect.recip()].map(|it| (window, fitted(window, it))));
    let in_windows = windows.filter(|&(window, video)| has_black_bars(screenshot, window, video)).map(|it| it.1);
    let anywhere = || shaped.into_iter().chain([fitted(within, aspect)]).chain(in_windows).collect();
    let black = given.map_or_else(anywhere, |area| vec![area]).into_iter().find_map(|area| black(screenshot, area));
    if let Some(black) = black {
        return Some(Finding { right: Some(stream.right(0)), doubt: black.doubt.filter(|_| given.is_none()), ..black });
    }
    given.map(|area| by_colour.unwrap_or_else(|| candidates.explain(screenshot, Placement::upright(area))))
}

/// A smooth scene that is placed a little wrongly can look like a fault. So one stands only if the video is not right
/// in the nearest rectangle that has borders and its shape.
fn explain_fairly<'a>(
    screenshot: &Screenshot,
    candidates: &Candidates<'_, 'a>,
    placement: Placement,
    framed: &[Placement],
) -> Finding<'a> {
    let finding = candidates.explain(screenshot, placement);
    let overlap = |it: &Placement| it.area.overlap(placement.area);
    let nearest = framed.iter().filter(|it| it.orientation == placement.orientation);
    let nearest = nearest.max_by(|one, other| overlap(one).total_cmp(&overlap(other)));
    let other = nearest.filter(|it| finding.diagnosis.is_some() && (0.6..0.98).contains(&overlap(it)));
    let is_better = |other: &Finding| {
        let allowance = if other.diagnosis.is_none() { 0.15 } else { 0.0 };
        !other.is_unexplained() && other.fit.score() + allowance > finding.fit.score()
    };
    other.map(|&it| candidates.explain(screenshot, it)).filter(is_better).unwrap_or(finding)
}

/// Like [`examine`], for a video that is known not to be there unless it is scrambled.
pub fn examine_scrambled<'a>(screenshot: &Screenshot, stream: &Stream<'a>, given: Option<Area>) -> Option<Finding<'a>> {
    let found = || [screenshot.borders().rectangles_of_aspect(stream.aspect(), 10), vec![screenshot.area()]].concat();
    let placements = framed(&given.map_or_else(found, |area| vec![area]), stream.aspect(), given);
    let finding = Spots::new(stream).explain(screenshot, &placements, None)?;
    Some(if given.is_some() { finding } else { doubt_unusual_pitch(screenshot, finding) })
}

/// A part of a scrambled video is like the whole under a slightly different pitch, and its streaks pass for borders.
/// So an unusual pitch is sure only where the video's size is.
fn doubt_unusual_pitch<'a>(screenshot: &Screenshot, mut finding: Finding<'a>) -> Finding<'a> {
    let is_unusual = finding.explanation.as_ref().is_some_and(|it| it.sampling.has_unusual_pitch());
    finding.doubt_if(is_unusual && finding.placement.area != screenshot.area(), Doubt::Blank);
    finding
}

/// Each turn of each rectangle that then has the video's shape. A given rectangle may have any.
fn framed(rectangles: &[Area], aspect: f64, given: Option<Area>) -> Vec<Placement> {
    let mut placements = Vec::new();
    for &area in rectangles {
        for placement in Orientation::ALL[..4].iter().map(|&orientation| Placement { area, orientation }) {
            if (placement.stretch(aspect) < 1.02 || Some(area) == given) && !placements.contains(&placement) {
                placements.push(placement);
            }
        }
    }
    placements
}

pub(crate) fn template(stream: &Stream) -> Template {
    Template::new(&stream.right(0).means(Template::shape(stream.aspect()), 3), stream.aspect())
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

/// Whether the video fills half of the window, and the rest is all black. A terminal's has its prompt in it.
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

fn black<'a>(screenshot: &Screenshot, area: Area) -> Option<Finding<'a>> {
    let cells = screenshot.means(area, [32, 32]).cells;
    // Controls and subtitles have little colour. The rest of a scene with a black part has more.
    let coloured = cells.iter().filter(|&&cell| distance(cell, [cell[1]; 3]) > 12.0).count();
    let levels: Vec<_> = cells.iter().map(|&cell| distance(cell, [0.0; 3])).collect();
    let share = levels.iter().filter(|level| **level < 3.0).count() as f32 / levels.len() as f32;
    let fit = Fit::Colours { share, error: quantile(levels, 0.5) };
    let finding = Finding::new(Placement::upright(area), Some(Diagnosis::of(Fault::Black, "the video is black")), fit);
    (share >= 0.7 && 14 * coloured < cells.len()).then_some(Finding {
        doubt: Some(Doubt::Blank),
        grounds: Grounds::None,
        ..finding
    })
}

/// The fault that a golden of `images` shows. It is held to the specification's intervals first, and is then taken as a
/// screenshot that nothing covers, since it may have another converter's rounding or a fault of transfer.
pub fn diagnose_golden(images: &[Sampling], view: View, golden: &Pixels) -> Option<Diagnosis> {
    let exact = Some(diagnose(images, view, golden)).filter(|it| it.fault != Fault::Unexplained);
    let (None, &[right]) = (&exact, images) else { return exact };
    let screenshot = Screenshot::of_pixels(golden);
    let stream = Stream { view, ..Stream::new(right, Stated { matrix: true, ..Stated::default() }) };
    let placement = Placement::upright(screenshot.area());
    let by_colour = Candidates::new(&stream).explain(&screenshot, placement);
    let finding = match by_colour.fit {
        Fit::Colours { share, .. } if share >= CLEAN => by_colour,
        _ => Spots::new(&stream).explain(&screenshot, &[placement], None)?,
    };
    finding.diagnosis.filter(|_| finding.doubt != Some(Doubt::PoorFit))
}
