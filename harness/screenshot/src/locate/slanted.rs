//! Finds a video that is rotated or in perspective, mostly by its four straight borders. It can be found, but not judged.

use std::f32::consts::PI;

use itertools::{Itertools, iproduct};

use super::template::{COMPARED, Search, Template};
use crate::grid::{Grid, Rgb, UNKNOWN, channels, distance, ranked, shape};
use crate::placement::Area;
use crate::screenshot::Screenshot;

/// The screenshot is searched at about this size.
const PIXELS: f64 = 480.0 * 270.0;
/// The least step between the two sides of a border, in levels.
const STEP: f32 = 14.0;
/// The directions that a line may have, and how many to each side of its own an edge votes for.
const ANGLES: usize = 360;
const SPREAD: usize = 8;
/// A line within this many directions of level or upright is straight.
const STRAIGHT: usize = 1;
/// The fewest pixels of a line, and how many lines are tried of each kind: across or down, and straight or slanted.
const LEAST_VOTES: f32 = 40.0;
const LINES: usize = 7;
/// The least share of each side that is an edge, and how many outlines are compared with the frame.
const LEAST_SUPPORT: f32 = 0.5;
const OUTLINES: usize = 24;
/// How many slants are tried to each side, up to an eighth of a turn.
const TILTS: i32 = 9;

type Point = [f32; 2];
/// Clockwise from the frame's top left.
type Corners = [Point; 4];

/// The points whose product with `normal` is `offset`.
#[derive(Clone, Copy)]
struct Line {
    normal: Point,
    offset: f32,
    is_slanted: bool,
}

pub struct Slanted {
    /// A rectangle within its outline.
    pub area: Area,
    pub likeness: f32,
}

/// `near` is where it seems to be if it is taken as upright.
pub fn find(screenshot: &Screenshot, template: &Template, search: Search, near: Option<Area>) -> Option<Slanted> {
    let (within, [width, height]) = (search.within, search.within.sides());
    let picture = screenshot.means(within, shape(PIXELS.min(within.pixels()), width / height));
    let normals = normals(&picture);
    let [across, down] = lines(&normals);
    let inner = |corners: &Corners| {
        within.part([0, 1].map(|axis| {
            let sorted = corners.iter().map(|it| it[axis]).sorted_by(f32::total_cmp).collect_vec();
            [sorted[1], sorted[2]].map(|at| f64::from(at) / picture.shape[axis] as f64)
        }))
    };
    let pairs = |lines: &[Line]| lines.iter().copied().array_combinations::<2>().collect_vec();
    let outlines = iproduct!(pairs(&across), pairs(&down))
        .filter(|(across, down)| across.iter().chain(down).any(|line| line.is_slanted))
        .filter_map(|(across, down)| outline(across, down, &normals))
        .filter(|(corners, _)| search.is_free(inner(corners)))
        .collect_vec();
    let best = ranked(&outlines.iter().map(|it| it.1).collect_vec()).into_iter().take(OUTLINES);
    // Its borders may not show, so the upright place is tried at each slant too.
    let near = near
        .map(|it| [0, 1].map(|axis| within.shares_of(it)[axis].map(|share| share as f32 * picture.shape[axis] as f32)));
    let tilted =
        iproduct!(near, -TILTS..=TILTS).map(|(near, tilt)| rotated(near, tilt as f32 * PI / 4.0 / TILTS as f32));
    let turned = iproduct!(best.map(|index| outlines[index].0).chain(tilted).collect_vec(), 0..4)
        .map(|(corners, turns)| -> Corners { std::array::from_fn(|at| corners[(at + turns) % 4]) });
    let likeness = |corners: Corners, level| template.likeness(level, |shape| rectified(&picture, corners, shape));
    let (corners, _) = turned.map(|it| (it, likeness(it, 0))).max_by(|one, other| one.1.total_cmp(&other.1))?;
    let corners = refined(corners, |it| likeness(it, 1));
    // An upright video has a match in any outline that is nearly its own.
    let slant = |side: usize| {
        let [x, y] = [0, 1].map(|axis| (corners[side][axis] - corners[(side + 1) % 4][axis]).abs());
        x.min(y) / x.max(y)
    };
    ((0..4).any(|side| slant(side) > 0.015) && search.is_free(inner(&corners)))
        .then(|| Slanted { area: inner(&corners), likeness: likeness(corners, COMPARED) })
}

/// The rectangle with these spans along x and y, turned about its middle.
fn rotated([[left, right], [top, bottom]]: [[f32; 2]; 2], angle: f32) -> Corners {
    let (middle, (sine, cosine)) = ([(left + right) / 2.0, (top + bottom) / 2.0], angle.sin_cos());
    [[left, top], [right, top], [right, bottom], [left, bottom]].map(|[x, y]| {
        let [x, y] = [x - middle[0], y - middle[1]];
        [middle[0] + x * cosine - y * sine, middle[1] + x * sine + y * cosine]
    })
}

/// The direction across the edge at each pixel, from 0 to pi. NaN where there is none.
fn normals(picture: &Grid<Rgb>) -> Grid<f32> {
    Grid::from_fn(picture.shape, |x, y| {
        if x == 0 || y == 0 || x + 1 == picture.shape[0] || y + 1 == picture.shape[1] {
            return f32::NAN;
        }
        let at = |right: usize, down: usize| picture.at(x + right - 1, y + down - 1);
        if distance(at(0, 1), at(2, 1)).max(distance(at(1, 0), at(1, 2))) < STEP {
            return f32::NAN;
        }
        let slope = |at: &dyn Fn(usize, usize) -> Rgb| {
            channels(|channel| (0..3).map(|it| [3.0, 10.0, 3.0][it] * (at(2, it)[channel] - at(0, it)[channel])).sum())
        };
        let (across, down) = (slope(&at), slope(&|down, right| at(right, down)));
        let dot = crate::grid::dot;
        (0.5 * (2.0 * dot(across, down)).atan2(dot(across, across) - dot(down, down))).rem_euclid(PI)
    })
}

/// The longest lines that run across the picture, and those that run down it, by a Hough transform.
fn lines(normals: &Grid<f32>) -> [Vec<Line>; 2] {
    let reach = normals.shape[0] + normals.shape[1];
    let directions = (0..ANGLES).map(|angle| (PI * angle as f32 / ANGLES as f32).sin_cos()).collect_vec();
    let mut votes = Grid::from_fn([2 * reach, ANGLES], |_, _| 0.0);
    for (at, normal) in normals.cells.iter().enumerate().filter(|it| !it.1.is_nan()) {
        let (x, y) = ((at % normals.shape[0]) as f32 + 0.5, (at / normals.shape[0]) as f32 + 0.5);
        let own = (normal / PI * ANGLES as f32).round() as usize + ANGLES;
        for angle in (own - SPREAD..=own + SPREAD).map(|angle| angle % ANGLES) {
            let (sine, cosine) = directions[angle];
            votes.cells[angle * 2 * reach + (x * cosine + y * sine + reach as f32) as usize] += 1.0;
        }
    }
    let peaks = votes.cells.iter().enumerate().filter(|it| *it.1 >= LEAST_VOTES).collect_vec();
    let centre = normals.shape.map(|side| side as f32 / 2.0);
    let mut found = [Vec::<Line>::new(), Vec::new()];
    for (at, _) in peaks.into_iter().sorted_by(|one, other| other.1.total_cmp(one.1)) {
        let (angle, offset) = (at / (2 * reach), (at % (2 * reach)) as f32 + 0.5 - reach as f32);
        let ((sine, cosine), from_axis) = (directions[angle], angle % (ANGLES / 2));
        let is_down = cosine.abs() > sine;
        let sign = if is_down { cosine.signum() } else { 1.0 };
        let is_slanted = from_axis.min(ANGLES / 2 - from_axis) > STRAIGHT;
        let line = Line { normal: [sign * cosine, sign * sine], offset: sign * offset, is_slanted };
        // A long line also gets votes at the angles beside its own, from the stretch where the two cross.
        let is_echo = |other: &Line| {
            let is_near = (line.side(centre) - other.side(centre)).abs() < 3.0;
            let crosses = line.crossing(*other).iter().zip(centre).all(|(at, half)| (at - half).abs() < half);
            let apart = (line.normal[0] * other.normal[1] - line.normal[1] * other.normal[0]).abs();
            apart < 0.08 && (is_near || crosses)
        };
        let kind = &mut found[usize::from(is_down)];
        if kind.iter().filter(|it| it.is_slanted == is_slanted).count() < LINES && !kind.iter().any(is_echo) {
            kind.push(line);
        }
    }
    found.map(|lines| {
        lines.into_iter().sorted_by(|one, other| other.side(centre).total_cmp(&one.side(centre))).collect()
    })
}

impl Line {
    fn side(self, [x, y]: Point) -> f32 {
        x * self.normal[0] + y * self.normal[1] - self.offset
    }

    fn crossing(self, other: Self) -> Point {
        let ([a, b], [c, d]) = (self.normal, other.normal);
        [self.offset * d - b * other.offset, a * other.offset - self.offset * c].map(|it| it / (a * d - b * c))
    }
}

/// The corners between these lines, with a score for how much of the outline is an edge, and a little for its size.
fn outline([top, bottom]: [Line; 2], [left, right]: [Line; 2], normals: &Grid<f32>) -> Option<(Corners, f32)> {
    const POINTS: usize = 16;
    let corners = [top.crossing(left), top.crossing(right), bottom.crossing(right), bottom.crossing(left)];
    let [width, height] = [
        (corners[1][0] - corners[0][0]).min(corners[2][0] - corners[3][0]),
        (corners[3][1] - corners[0][1]).min(corners[2][1] - corners[1][1]),
    ];
    let support = |(side, line): (usize, Line)| {
        let (from, to, normal) = (corners[side], corners[(side + 1) % 4], line.normal[1].atan2(line.normal[0]));
        let is_edge = |point: &usize| {
            let [x, y] =
                [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * (*point as f32 + 0.5) / POINTS as f32);
            let is_inside = x >= 0.0 && y >= 0.0 && (x as usize) < normals.shape[0] && (y as usize) < normals.shape[1];
            is_inside
                && ((normals.at(x as usize, y as usize) - normal + PI / 2.0).rem_euclid(PI) - PI / 2.0).abs() < 0.3
        };
        Some((0..POINTS).filter(is_edge).count() as f32 / POINTS as f32).filter(|share| *share >= LEAST_SUPPORT)
    };
    let sides = [top, right, bottom, left].into_iter().enumerate();
    let support: f32 = (width.min(height) >= 24.0).then(|| sides.map(support).sum::<Option<f32>>())??;
    Some((corners, support * (width * height).powf(0.15)))
}

/// Moves each corner while that raises `likeness`.
fn refined(mut corners: Corners, likeness: impl Fn(Corners) -> f32) -> Corners {
    let mut best = likeness(corners);
    for (step, corner, axis, sign) in iproduct!([8.0, 8.0, 4.0, 4.0, 2.0, 2.0, 1.0, 0.5], 0..4, 0..2, [1.0, -1.0]) {
        let mut tried = corners;
        tried[corner][axis] += sign * step;
        let own = likeness(tried);
        if own > best {
            (corners, best) = (tried, own);
        }
    }
    corners
}

/// What lies between `corners`, seen from the front.
fn rectified(picture: &Grid<Rgb>, [a, b, c, d]: Corners, shape: [usize; 2]) -> Grid<Rgb> {
    // The projective map from the unit square divides by 1 + g u + h v.
    let (warp, [p, q]) =
        ([0, 1].map(|at| a[at] - b[at] + c[at] - d[at]), [b, d].map(|it| [it[0] - c[0], it[1] - c[1]]));
    let cross = |one: Point, other: Point| one[0] * other[1] - one[1] * other[0];
    let (g, h) = (cross(warp, q) / cross(p, q), cross(p, warp) / cross(p, q));
    let point = |x: usize, y: usize| {
        let (u, v) = ((x as f32 + 0.5) / (2 * shape[0]) as f32, (y as f32 + 0.5) / (2 * shape[1]) as f32);
        let along = |at: usize| a[at] + u * (b[at] * (1.0 + g) - a[at]) + v * (d[at] * (1.0 + h) - a[at]);
        let [x, y] = [0, 1].map(|at| along(at) / (1.0 + g * u + h * v));
        let is_inside = x >= 0.0 && y >= 0.0 && (x as usize) < picture.shape[0] && (y as usize) < picture.shape[1];
        if is_inside { picture.at(x as usize, y as usize) } else { UNKNOWN }
    };
    Grid::from_fn(shape.map(|side| 2 * side), point).reduced(2)
}
