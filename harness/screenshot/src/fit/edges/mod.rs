//! Looks along a video's edges for the green that codes of zero give, as a decoder's padding has them.

mod smear;

use chromacheck_core::model::ColourModel;

use super::management::Management;
use super::model::Model;
use crate::grid::{Grid, Moments, Rgb, channels, distance, greenness, is_known, quantile};
use crate::placement::{Area, Placement};
use crate::screenshot::Screenshot;

pub use smear::Smear;

/// Each line of pixels is measured in this many pieces.
const PIECES: usize = 24;
/// A thin line is looked for within this many pixels of the edge.
const REACH: isize = 3;
/// JPEG smears a colour over this many pixels.
const SMEAR: isize = 8;
/// The video is predicted up to this line.
const PREDICTED: isize = 2 * SMEAR;
/// A thin line is held against the lines this far to each side.
const NEIGHBOURS: [isize; 3] = [2, 4, 7];
/// How far a band may reach into the frame and beyond it, as shares of the frame's side.
const DEEPEST: [f64; 2] = [0.8, 0.36];
/// A piece of the video whose own greenness is above this cannot show a thin line.
const GREEN: f32 = 25.0;
/// The share of a line's pieces that must be pure green, for it to be a part of a band. Controls may cover the rest.
const PURE_SHARE: f32 = 0.65;
/// The pieces of a flat line are within this many levels of each other.
const FLAT: f32 = 6.0;
/// A scene does not tell two displays apart if they show most of it within this many levels, and this many times the error
/// of the fit.
const SAME_DISPLAY: [f32; 2] = [2.0, 4.0];

/// Left, right, top or bottom of the frame: the axis that crosses it, and which end of that axis it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Side {
    pub axis: usize,
    pub end: usize,
}

/// What lies along one side.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub side: Side,
    /// How many pixels of pure green lie within the frame, and how many beyond it. None beyond, where they do not end.
    pub inside: usize,
    pub outside: usize,
    /// Whether the green that lies within the frame goes on past the side's ends, as a desktop's does.
    pub goes_on: bool,
    /// The share of that band's pieces in which the video itself has another colour.
    pub unlike: f32,
    /// How much the band's brightness varies, in levels. It does where only chroma is zero.
    pub variation: f32,
    /// How much greener than all around it the greenest line is along nearly all of its length, in levels.
    pub line: f32,
    /// Whether that line lies within the frame.
    pub is_line_inside: bool,
    pub smear: Smear,
}

/// What each display that the screenshot may be of shows, for each level of green with no red and no blue. A dull scene
/// does not tell the display, and nor does one that is wrong. `error` is the typical error of one that is right.
fn greens(model: &Model, management: Management, error: Option<f32>) -> Vec<Vec<Rgb>> {
    let scene = model.means([16, 16], 2);
    let own = management.apply(&scene);
    let may_be = |display: &Management| {
        let apart = display.apply(&scene).cells.into_iter().zip(&own.cells).map(|(other, &own)| distance(other, own));
        let apart = quantile(apart.collect(), 0.75);
        management.is_mapping() || error.is_none_or(|error| apart < SAME_DISPLAY[0] + SAME_DISPLAY[1] * error)
    };
    let displays = Management::widest([ColourModel::Bt709; 2]).into_iter().filter(may_be);
    let greens = Grid::from_fn([256, 1], |level, _| [0.0, level as f32, 0.0]);
    displays.chain(management.tones.is_none().then_some(management)).map(|it| it.apply(&greens).cells).collect()
}

/// Of each side that is on the screen.
pub fn edges(
    screenshot: &Screenshot,
    placement: Placement,
    model: &Model,
    management: Management,
    error: Option<f32>,
) -> Vec<Edge> {
    let greens = greens(model, management, error);
    let shown = placement.shown(screenshot.area());
    let placement = Placement::new(Area(placement.area.0.map(|span| span.map(f64::round))), placement.orientation);
    let sides = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(axis, end)| Side { axis, end });
    sides
        .into_iter()
        .filter_map(|side| Strip::new(screenshot, placement, shown, side, model, management, &greens))
        .map(|it| it.edge())
        .collect()
}

/// The lines of pixels along one side. Line 0 is the outermost of the frame, and those below 0 lie beyond it.
struct Strip<'g> {
    side: Side,
    seen: Grid<Rgb>,
    /// The same lines, just past each end of the side.
    flanks: [Grid<Rgb>; 2],
    beyond: isize,
    /// For the lines from 0 on: the mean of each piece, and the greenness of its greenest texels nearby.
    predicted: Grid<(Rgb, f32)>,
    /// See [`greens`].
    greens: &'g [Vec<Rgb>],
    is_lossy: bool,
}

impl<'g> Strip<'g> {
    fn new(
        screenshot: &Screenshot,
        placement: Placement,
        shown: Area,
        side: Side,
        model: &Model,
        management: Management,
        greens: &'g [Vec<Rgb>],
    ) -> Option<Self> {
        let (Side { axis, end }, pixels) = (side, placement.sides()[side.axis]);
        let [within, beyond] = DEEPEST.map(|share| (share * pixels).ceil());
        let visible = placement.orientation.axes(placement.area.shares_of(shown))[1 - axis];
        let [from, to] =
            if placement.orientation.reversed[1 - axis] { [1.0 - visible[1], 1.0 - visible[0]] } else { visible };
        let mut shares = [[from + 0.01 * (to - from), to - 0.01 * (to - from)]; 2];
        let along = shares[0];
        shares[axis] = [[-beyond / pixels, within / pixels], [1.0 - within / pixels, 1.0 + beyond / pixels]][end];
        let lines = (within + beyond) as usize;
        let turn = |[depth, piece]: [usize; 2]| if axis == 0 { [depth, piece] } else { [piece, depth] };
        let strip = |along: [f64; 2], pieces: usize| {
            let mut shares = shares;
            shares[1 - axis] = along;
            let view = screenshot.view(placement.part(shares), turn([lines, pieces]));
            Grid::from_fn([pieces, lines], |piece, line| {
                let [x, y] = turn([[line, lines - 1 - line][end], piece]);
                view.at(x, y)
            })
        };
        let (seen, flanks) =
            (strip(along, PIECES), [[from - 0.04, from - 0.02], [to + 0.02, to + 0.04]].map(|it| strip(it, 1)));

        let size = model.source.sampling.picture().size();
        let frame = [size.width, size.height].map(|side| side as usize);
        let (rendering, scale) = (model.render(frame), frame[axis] as f64 / pixels);
        let depth = ((PREDICTED + REACH + 1) as f64 * scale).ceil().min(frame[axis] as f64) as usize;
        let texels = management.apply(&Grid::from_fn([PIECES, depth], |piece, depth| {
            let sample = |at: usize| {
                let share =
                    along[0] + (along[1] - along[0]) * (piece as f64 + (at as f64 + 0.5) / 12.0) / PIECES as f64;
                let [x, y] = turn([
                    [depth, frame[axis] - 1 - depth][end],
                    ((share * frame[1 - axis] as f64) as usize).min(frame[1 - axis] - 1),
                ]);
                rendering.at(x, y)
            };
            Moments::of((0..12).map(sample)).mean()
        }));
        let predicted = Grid::from_fn([PIECES, PREDICTED as usize + 1], |piece, line| {
            let texel = |line: f64| ((line * scale).max(0.0) as usize).min(depth - 1);
            let near =
                (texel(line as f64 - 2.0)..=texel(line as f64 + 3.0)).map(|depth| greenness(texels.at(piece, depth)));
            (texels.at(piece, texel(line as f64 + 0.5)), near.fold(f32::MIN, f32::max))
        });
        let strip =
            Self { side, seen, flanks, beyond: beyond as isize, predicted, greens, is_lossy: screenshot.is_lossy };
        strip.line(1).iter().any(|it| is_known(*it)).then_some(strip)
    }

    fn line(&self, line: isize) -> &[Rgb] {
        self.seen.row((line + self.beyond).clamp(0, self.seen.shape[1] as isize - 1) as usize)
    }

    fn predicted(&self, line: isize, piece: usize) -> (Rgb, f32) {
        self.predicted.at(piece, line.clamp(0, PREDICTED) as usize)
    }

    /// The median of a line's pieces.
    fn typical(&self, line: isize) -> Rgb {
        channels(|at| quantile(self.line(line).iter().map(|it| it[at]).collect(), 0.5))
    }

    fn flank(&self, which: usize, line: isize) -> Rgb {
        let flank = &self.flanks[which];
        flank.at(0, (line + self.beyond).clamp(0, flank.shape[1] as isize - 1) as usize)
    }

    /// Whether most of a line has one colour, as memory that was never written has, and a lawn has not.
    fn is_flat(&self, line: isize) -> bool {
        let (pieces, typical) = (self.line(line), self.typical(line));
        quantile(pieces.iter().map(|&it| distance(it, typical)).collect(), 0.6) < FLAT
    }

    /// The band of the greens that one display shows, and no thin line.
    fn band(&self, greens: &[Rgb]) -> Edge {
        // Translucent controls may have darkened it.
        let is_pure = |colour: Rgb| {
            let green = greens[(colour[1] as usize).min(255)];
            colour[1] >= 24.0
                && distance(colour, green.map(|level| level * colour[1] / green[1])) < 5.0 + 0.12 * colour[1]
        };
        let is_band = |line: &isize| {
            self.line(*line).iter().filter(|it| is_pure(**it)).count() as f32 >= PURE_SHARE * PIECES as f32
        };
        let mut edge = Edge {
            side: self.side,
            inside: 0,
            outside: 0,
            goes_on: false,
            unlike: 0.0,
            variation: 0.0,
            line: 0.0,
            is_line_inside: false,
            smear: Smear::default(),
        };
        // Compression smears the video's colours a few lines into a band.
        let is_greenish =
            |line: &isize| quantile(self.line(*line).iter().map(|it| greenness(*it)).collect(), 0.5) > GREEN;
        let smeared = (-SMEAR..=-2).rev().take_while(is_greenish);
        // A progress bar may hide the outermost lines, but for the part that is still to play.
        let shows_through = self.line(1).iter().filter(|it| greenness(**it) > GREEN).count() >= PIECES / 12;
        let hidden = (3..=SMEAR).filter(|line| shows_through && is_band(&(line + 1)));
        // It may also lie along the frame's edge, and part a deep band from the video.
        let parted = (-SMEAR..=-3).rev().filter(|line| (1..SMEAR).all(|further| is_band(&(line - further))));
        if let Some(start) = [0, -1, 1, -2, 2].into_iter().chain(smeared).chain(hidden).chain(parted).find(is_band) {
            let last = self.seen.shape[1] as isize - self.beyond - 1;
            let inner = (start..=last).take_while(is_band).last().unwrap_or(start);
            let outer = (-self.beyond..=start).rev().take_while(is_band).last().unwrap_or(start);
            let middle = ((outer.max(0) + inner) / 2).min(REACH).clamp(outer, inner);
            let is_unlike = |piece: &usize| {
                let ((colour, greenness), seen) =
                    (self.predicted(middle.min(REACH), *piece), self.line(middle)[*piece]);
                let is_greener = greenness < GREEN || crate::grid::greenness(seen) > greenness + 2.0 * GREEN;
                // Controls may have dimmed the video's own green.
                let dimmed = colour.map(|level| level * (seen[1] / colour[1].max(1.0)).min(1.0));
                let is_other = distance(seen, dimmed) > GREEN;
                is_pure(seen) && if inner - outer < 4 { is_greener } else { is_other }
            };
            // JPEG smears a green desktop over a window's dark border, which then looks pure.
            let [own, around] = [middle, outer - SMEAR / 2].map(|line| greenness(self.typical(line)));
            if self.is_lossy && inner - outer < SMEAR / 2 && around >= own {
                return edge;
            }
            edge.inside = (inner + 1).max(0) as usize;
            // Padding is as long as the frame, and nothing comes before the frame's first texel. What goes on there in
            // the same colour lies behind it.
            let goes_on = |line: isize| {
                let (own, flank) = (self.typical(line), (0..2).map(|it| self.flank(it, line)).find(|it| is_known(*it)));
                flank.is_some_and(|it| greenness(it) > GREEN && (is_pure(it) || distance(it, own) < GREEN))
            };
            let is_beyond = outer > -self.beyond && !goes_on((outer + inner.min(-1)) / 2);
            let is_padding = is_beyond && (outer > -SMEAR || self.is_flat(outer / 2));
            edge.goes_on = goes_on((outer.max(0) + inner) / 2);
            edge.outside = if is_padding { (-outer).max(0) as usize } else { 0 };
            edge.unlike = (0..PIECES).filter(is_unlike).count() as f32 / PIECES as f32;
            let pure = self.line((inner + outer.max(0)) / 2).iter().copied().filter(|it| is_pure(*it));
            edge.variation = Moments::of(pure).spread();
        }
        edge
    }

    fn edge(&self) -> Edge {
        let bands = self.greens.iter().map(|greens| self.band(greens));
        let mut edge =
            bands.reduce(|best, it| if it.unlike > best.unlike { it } else { best }).expect("there is a display");
        for (line, apart) in itertools::iproduct!(-REACH..=REACH, NEIGHBOURS) {
            let excess = self.excess(line, apart);
            if excess > edge.line {
                (edge.line, edge.is_line_inside) = (excess, line >= 0);
            }
        }
        Edge { smear: self.smear(), ..edge }
    }

    /// How much greener a line is than grey, than the video, and than the lines to each side, in all but a few pieces.
    fn excess(&self, line: isize, apart: isize) -> f32 {
        let piece = |piece: usize| {
            let (own @ [r, g, b], predicted) = (self.line(line)[piece], self.predicted(line, piece).1);
            let beside = [line + apart, line - apart].map(|line| self.line(line)[piece]);
            let [inner, outer] = beside.map(greenness);
            // A scaler or an encoder overshoots at a step, by a share of it.
            let around = inner.max(outer).max(predicted).max(0.0) + 0.15 * (inner - outer).abs().max(0.0);
            // Yellow, orange and cyan are as green by this measure. Codes of zero take both red and blue away.
            let has_more = |at: usize| beside.iter().all(|it| own[at] - g > it[at] - it[1] || it[1].is_nan());
            // They take about as much of each, so they leave the balance of the two between the video's and none.
            let balances = beside.map(|[r, _, b]| b - r);
            let is_bluer = balances.iter().fold(0.0, |most: f32, it| most.max(*it)) + GREEN < b - r;
            let is_other_hue =
                greenness(own) > 45.0 && g - r.max(b) < 0.3 * greenness(own) || has_more(0) || has_more(2) || is_bluer;
            // A progress bar of another colour hides the line, and says nothing against it. A green bar's pale track
            // only lightens the video, and does speak against it.
            let video = self.predicted(line, piece).0;
            let has_own_colour = [0, 2].into_iter().any(|at| own[at] - g > (video[at] - video[1]).max(2.0 * GREEN));
            let is_covered = (has_own_colour || b - r > 1.5 * GREEN) && distance(own, video) > 3.0 * GREEN;
            let is_judged = is_known(own) && predicted < GREEN && !is_covered;
            // A sliver of wallpaper at the screen's edge has nothing beyond it to be held against.
            let trust = if line < 0 && outer.is_nan() { 0.6 } else { 1.0 };
            is_judged.then_some(if is_other_hue { 0.0 } else { trust * (greenness(own) - around) })
        };
        // A line that goes on past the ends of the frame is the window's, or the wallpaper.
        let flank = |which: usize, line: isize| greenness(self.flank(which, line));
        let own = quantile(self.line(line).iter().map(|it| greenness(*it)).collect(), 0.5);
        let goes_on = match line < 0 {
            // Another window, or a bar, may cover the wallpaper at one of them.
            true => (0..2).any(|it| flank(it, line) > (own / 2.0).clamp(FLAT, GREEN)),
            false => (0..2).all(|it| flank(it, line) > GREEN + flank(it, line + apart).max(0.0)),
        };
        if goes_on {
            return 0.0;
        }
        let excesses: Vec<_> = (0..PIECES).filter_map(piece).collect();
        if 3 * excesses.len() < PIECES {
            return 0.0;
        }
        // A green progress bar stops short of one end.
        let (most, typical) = (quantile(excesses.clone(), 0.17), quantile(excesses.clone(), 0.5));
        let stops_short = excesses[0].min(excesses[excesses.len() - 1]) < 0.1 * typical && typical > GREEN;
        if stops_short { 0.0 } else { most * excesses.len() as f32 / PIECES as f32 }
    }
}
