//! The places that a screenshot's borders leave for a whole frame. They find a video that has no edges to match.

use itertools::{Itertools, iproduct};

use super::template::Search;
use crate::grid::{Moments, distance, quantile, ranked};
use crate::placement::{Area, Orientation, Placement};
use crate::screenshot::Screenshot;

pub struct Outlines {
    /// Where a black video may be.
    pub of_black: Vec<Area>,
    /// Those of the frame's shape, and the best of any shape.
    pub rectangles: Vec<Area>,
    /// The frame in each rectangle that has its shape.
    pub framed: Vec<Placement>,
}

impl Outlines {
    /// `near` is tried first. It may have any shape if it `is_given`.
    pub fn new(screenshot: &Screenshot, search: Search, aspect: f64, near: Option<Area>, is_given: bool) -> Self {
        let (borders, within) = (screenshot.borders(), search.within);
        let inside = |areas: Vec<Area>| {
            near.into_iter().chain(areas.into_iter().filter(|it| it.within(within) == *it && search.is_free(*it)))
        };
        let shaped = inside(borders.rectangles_of_aspect(aspect, 10 * (1 + search.taken.len()))).collect_vec();
        let bordered = borders.rectangles(24);
        let overhanging = bordered.iter().flat_map(|&it| overhanging(it, within, aspect));
        let overhanging = overhanging.filter(|&it| search.may_overhang && search.is_free(it));
        let others = inside([&bordered[..], &[within]].concat());
        let mut rectangles = shaped.iter().copied().chain(others).collect_vec();
        // A dark video has no borders against its bars, so it is also placed in each window as a player would.
        let videos =
            rectangles.iter().flat_map(|&window| [aspect, aspect.recip()].map(|it| (window, fitted(window, it))));
        let barred =
            videos.filter(|&(window, video)| has_black_bars(screenshot, window, video)).map(|it| it.1).collect_vec();
        let of_black = [&shaped[..], &[fitted(within, aspect)], &barred].concat();
        rectangles.extend(overhanging.chain(barred));
        Self { framed: framed(&rectangles, aspect, near.filter(|_| is_given)), of_black, rectangles }
    }
}

/// The same, in the rectangle with borders and the frame's shape that is nearly its own, if that is another.
pub fn on_borders(screenshot: &Screenshot, placement: Placement, aspect: f64) -> Option<Placement> {
    let shaped = screenshot.borders().rectangles_of_aspect(aspect, 10).into_iter().chain([screenshot.area()]);
    let overlap = |it: &Placement| it.area.overlap(placement.area);
    let near = shaped.map(|area| Placement { area, ..placement }).filter(|it| overlap(it) > 0.975);
    let nearest = near.min_by(|one, other| one.stretch(aspect).total_cmp(&other.stretch(aspect)));
    nearest.filter(|it| it.stretch(aspect) < 1.005 && it.area != Area(placement.area.0.map(|it| it.map(f64::round))))
}

/// The whole frame at the same size, moved until its sides lie on borders, if that is another place. Stripes and bars
/// match anywhere along them, and their own edges crowd the video's out of the screenshot's rectangles.
pub fn slid_onto_borders(screenshot: &Screenshot, placement: Placement) -> Option<Placement> {
    /// How far it is moved, as a share of its side.
    const REACH: f64 = 0.2;
    /// Each side that is on the screen must then have this share of an edge. With one alone, its size may be wrong.
    const LEAST_SUPPORT: f32 = 0.6;
    let (screen, mut area) = (screenshot.area(), placement.area);
    for axis in 0..2 {
        let moved = |by: i32| {
            let mut moved = area;
            moved.0[axis] = area.0[axis].map(|side| side + f64::from(by));
            moved
        };
        let support = |by: i32| {
            let on_screen = (0..2).filter(|&end| (0.0..=screen.0[axis][1]).contains(&moved(by).0[axis][end].round()));
            let supports =
                on_screen.map(|end| screenshot.borders().support_near(moved(by).within(screen), axis, end, 1));
            supports.reduce(f32::min).filter(|it| *it >= LEAST_SUPPORT).unwrap_or(f32::NAN)
        };
        let reach = if support(0).is_nan() { (REACH * area.sides()[axis]) as i32 } else { 0 };
        let moves = (-reach..=reach).sorted_by_key(|by| by.abs()).collect_vec();
        area = moved(ranked(&moves.iter().map(|&by| support(by)).collect_vec()).first().map_or(0, |&at| moves[at]));
    }
    (area != placement.area).then(|| Placement::new(area, placement.orientation))
}

/// Each turn of each rectangle that then has the video's shape. A given rectangle may have any.
pub fn framed(rectangles: &[Area], aspect: f64, given: Option<Area>) -> Vec<Placement> {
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

/// The upright frame, scaled to fill each window that has another shape, and cropped alike on both sides.
pub fn filling(windows: &[Area], aspect: f64) -> Vec<Placement> {
    let fill = |&window: &Area| {
        let [width, height] = window.sides();
        let sides = [(height * aspect / width).max(1.0), (width / aspect / height).max(1.0)];
        let area = window.part(sides.map(|side| [0.5 - side / 2.0, 0.5 + side / 2.0]));
        (1.02..2.0)
            .contains(&(sides[0] * sides[1]))
            .then(|| Placement { window: Some(window), ..Placement::upright(area) })
    };
    windows.iter().filter_map(fill).collect()
}

/// The rectangles of this shape, either way up, of which `shown` would be the part that is on the screen.
fn overhanging(shown: Area, screen: Area, aspect: f64) -> Vec<Area> {
    let whole = |(axis, end, ratio): (usize, usize, f64)| {
        let (mut whole, hidden) = (shown, shown.sides()[1 - axis] * ratio - shown.sides()[axis]);
        whole.0[axis][end] += [-hidden, hidden][end];
        let is_at_edge = |end: usize| shown.0[axis][end] == screen.0[axis][end];
        (is_at_edge(end) && !is_at_edge(1 - end) && (0.03..1.0).contains(&(hidden / shown.sides()[axis])))
            .then_some(whole)
    };
    iproduct!(0..2, 0..2, [aspect, aspect.recip()]).filter_map(whole).collect()
}

/// Whether it is mostly one shade of grey, as much of any desktop is.
pub fn is_blank(screenshot: &Screenshot, area: Area) -> bool {
    let cells = screenshot.means(area.within(screenshot.area()), [16, 16]).cells;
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
