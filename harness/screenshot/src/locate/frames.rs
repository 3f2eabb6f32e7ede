//! Finds which frame of a film a screenshot shows.
//!
//! Edges choose, since no fault of colour changes them: first those of thumbnails, and then those of the few frames
//! that come nearest. The frames of a fade have the same edges, so among equals the colours choose.

use itertools::Itertools;

use chromacheck_core::frame::{Picture, Y};
use chromacheck_core::model::{SamplerState, Size};
use chromacheck_oracle::reference::Sampling;

use super::template::{CERTAIN, COMPARED, Search, Template, directions, dot, level_shape, normalised};
use crate::fit::model::{Stated, Stream};
use crate::grid::{Grid, Moments, Rgb, distance, in_parallel, is_known, ranked};
use crate::placement::{Area, Orientation, Placement};
use crate::screenshot::Screenshot;

/// The likeness from which a frame counts as matched.
const MATCHED: f32 = 0.45;
/// A frame whose thumbnail is this like the screenshot, as a share of the best, may still be the one.
const NEAR_BEST: f32 = 0.8;
/// Frames whose fine edges differ in likeness by less than this share are told apart by their colours.
const TIED: f32 = 0.03;
/// Frames whose rough edges are this alike belong to one scene.
const SAME_SCENE: f32 = 0.6;
/// How many scenes are searched for anywhere on the screen, where no rectangle holds a frame.
const MOST_SCENES: usize = 24;
/// How many frames have their colours compared.
const MOST_COLOURED: usize = 400;
/// The error in levels from which a cell is taken as covered, and counts no further.
const MOST_ERROR: f32 = 40.0;
/// What lying on borders adds to a likeness. Without it, a later frame of a pan fits as well in a place further on.
const ON_BORDERS: f32 = 0.02;
/// How far a place may move to meet a border, as a share of its side, and how much of that side must then be an edge.
const SNAP_REACH: f64 = 0.1;
const SNAP_SUPPORT: f32 = 0.6;
/// The spread in levels from which a strip beside the video is not a plain bar.
const CLUTTERED: f32 = 20.0;
const FINEST: usize = 4;

/// A frame's codes in 8 bits, as three planes of [`Thumbnail::size`].
pub struct Thumbnail(pub Vec<u8>);

impl Thumbnail {
    pub fn size(aspect: f64) -> Size {
        let [width, height] = level_shape(COMPARED, aspect);
        Size::new(width as u32, height as u32)
    }

    pub fn of(picture: &Picture, size: Size) -> Self {
        let plane = |channel: usize| {
            let own = picture.channel_size(channel);
            let span = |cell: u32, cells: u32, texels: u32| {
                let from = cell * texels / cells;
                from as usize..((cell + 1) * texels / cells).max(from + 1) as usize
            };
            (0..size.width * size.height).map(move |at| {
                let columns = span(at % size.width, size.width, own.width);
                let rows = span(at / size.width, size.height, own.height);
                let count = (columns.len() * rows.len()) << (picture.format().bits() - 8);
                let codes = rows.flat_map(|y| &picture.channel(channel)[y * own.width as usize..][columns.clone()]);
                ((codes.map(|&code| usize::from(code)).sum::<usize>() + count / 2) / count).min(255) as u8
            })
        };
        Self((Y..3).flat_map(plane).collect())
    }

    /// Whether the two differ by no more than rounding.
    pub fn is_like(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(one, other)| one.abs_diff(*other) <= 1)
    }
}

/// The frames of one film, in their order.
pub struct Film<'a> {
    pub thumbnails: &'a [Thumbnail],
    pub aspect: f64,
    pub state: SamplerState,
}

/// The frames that come nearest to a screenshot.
pub struct Shortlist {
    /// Indices of thumbnails, in rising order.
    pub frames: Vec<usize>,
    /// Whether any has the screenshot's edges.
    pub is_matched: bool,
    /// Where the video may be. All but the first lie on borders.
    places: Vec<Placement>,
}

/// How near one frame comes.
#[derive(Clone, Copy)]
pub struct Rating {
    likeness: f32,
    colour_error: f32,
}

impl Film<'_> {
    /// At most `most` frames, looking in `given` or else anywhere.
    pub fn shortlist(&self, screenshot: &Screenshot, given: Option<Area>, most: usize) -> Shortlist {
        let (within, borders) = (given.unwrap_or(screenshot.area()), screenshot.borders());
        let found = [borders.rectangles_of_aspect(self.aspect, 10), borders.rectangles(24)].concat();
        let inside = found.into_iter().filter(|it| it.within(within) == *it);
        let rectangles = [within].into_iter().chain(inside).collect_vec();
        let all = (0..self.thumbnails.len()).collect_vec();
        let rough = in_parallel(&all, &|&frame| self.edges(frame, 0));

        let (frame, bordered, likeness) = self.on_borders(screenshot, &rectangles, &rough);
        let scenes = if likeness >= CERTAIN { vec![] } else { scenes(&rough) };
        let search = Search { may_overhang: given.is_none(), ..Search::of(within) };
        let mut free: Option<(usize, Placement, f32)> = None;
        for frame in [frame].into_iter().chain(scenes) {
            let found = self.template(frame).find(screenshot, search, &rectangles).first().copied();
            if let Some(found) = found.filter(|it| free.is_none_or(|best| it.likeness > best.2)) {
                free = Some((frame, found.placement, found.likeness));
            }
        }
        let free = free.map(|(frame, placement, _)| self.follow(screenshot, frame, placement));
        let snapped = free.map(|free| snapped(screenshot, free));
        let places = free.into_iter().chain(snapped).chain([bordered]).dedup().collect_vec();

        let seen = places.iter().map(|&place| seen_edges(screenshot, place, COMPARED, self.aspect)).collect_vec();
        let ratings = in_parallel(&all, &|&frame| best_of(&self.edges(frame, COMPARED), &seen));
        let by_edges = ranked(&ratings.iter().map(|it| it.1).collect_vec());
        let (place, best) = ratings[by_edges[0]];
        let is_matched = best >= MATCHED;
        let near = all.into_iter().filter(|&frame| !is_matched || ratings[frame].1 >= NEAR_BEST * best).collect_vec();
        let coloured = near.iter().copied().step_by(near.len().div_ceil(MOST_COLOURED)).collect_vec();
        let error = |&frame: &usize| -self.with_stream(frame, |stream| colour_error(screenshot, places[place], stream));
        let by_colour = ranked(&in_parallel(&coloured, &error)).into_iter().map(|rank| coloured[rank]);
        let frames = by_edges.into_iter().take(near.len()).interleave(by_colour).unique().take(most).sorted().collect();
        Shortlist { frames, is_matched, places }
    }

    /// The frame and the rectangle that are most alike, and their likeness.
    fn on_borders(&self, screenshot: &Screenshot, rectangles: &[Area], rough: &[Vec<f32>]) -> (usize, Placement, f32) {
        let places =
            rectangles.iter().flat_map(|&area| Orientation::ALL.map(|orientation| Placement::new(area, orientation)));
        let places = places.collect_vec();
        let seen = in_parallel(&places, &|&place| seen_edges(screenshot, place, 0, self.aspect));
        let best = in_parallel(rough, &|edges| best_of(edges, &seen));
        let likely = ranked(&best.iter().map(|it| it.1).collect_vec()).into_iter().take(24).collect_vec();
        let pairs = in_parallel(&likely, &|&frame| {
            // Rough edges cannot tell a video from the window round it.
            let near = ranked(&seen.iter().map(|seen| dot(seen, &rough[frame])).collect_vec()).into_iter().take(6);
            let near = near.map(|at| places[at]).collect_vec();
            let seen = near.iter().map(|&place| seen_edges(screenshot, place, COMPARED, self.aspect)).collect_vec();
            let (at, likeness) = best_of(&self.edges(frame, COMPARED), &seen);
            (frame, near[at], likeness)
        });
        pairs[ranked(&pairs.iter().map(|it| it.2).collect_vec())[0]]
    }

    /// Under a moving camera another frame of the scene fits too, in a place that is as far out. So this climbs through
    /// time and place together, and gives the place at the top.
    fn follow(&self, screenshot: &Screenshot, mut frame: usize, placement: Placement) -> Placement {
        let settle = |frame: usize, placement| {
            let template = self.template(frame);
            template.refine(screenshot, template.refine(screenshot, placement, 1).placement, COMPARED)
        };
        let mut best = settle(frame, placement);
        for step in [16, 4, 1, -16, -4, -1, 1] {
            while let Some(next) = frame.checked_add_signed(step).filter(|next| *next < self.thumbnails.len())
                && let tried = settle(next, best.placement)
                && tried.likeness > best.likeness
            {
                (frame, best) = (next, tried);
            }
        }
        best.placement
    }

    fn with_stream<T>(&self, frame: usize, work: impl FnOnce(&Stream) -> T) -> T {
        let (size, codes) = (Thumbnail::size(self.aspect), &self.thumbnails[frame].0);
        let code =
            |channel: usize, x: u32, y: u32| u16::from(codes[channel * size.area() + (y * size.width + x) as usize]);
        let picture = Picture::from_fn("yuv444p".parse().expect("it is a format"), size, code);
        let stated = Stated { matrix: true, ..Stated::default() };
        work(&Stream::new(Sampling::new(&picture, self.state, false), stated))
    }

    fn edges(&self, frame: usize, level: usize) -> Vec<f32> {
        let samples = if level < COMPARED { 2 } else { 1 };
        edges(&self.with_stream(frame, |stream| stream.right(0).means(level_shape(level, self.aspect), samples)))
    }

    fn template(&self, frame: usize) -> Template {
        self.with_stream(frame, |stream| {
            Template::new(&stream.right(0).means(Template::shape(self.aspect), 1), self.aspect)
        })
    }
}

impl Shortlist {
    /// Rates one of the frames at its full size.
    pub fn rate(&self, screenshot: &Screenshot, stream: &Stream) -> Rating {
        let (aspect, pixels) = (stream.aspect(), self.places[0].area.pixels().min(stream.sides().iter().product()));
        let has_room = |level: &usize| level_shape(*level, aspect).iter().product::<usize>() as f64 <= pixels;
        let level = (COMPARED..=FINEST).rev().find(has_room).unwrap_or(COMPARED);
        let seen = self.places.iter().map(|&place| seen_edges(screenshot, place, level, aspect)).collect_vec();
        let own = edges(&stream.right(0).means(level_shape(level, aspect), 3));
        let likenesses =
            (0..).zip(&seen).map(|(place, seen)| dot(&own, seen) + if place > 0 { ON_BORDERS } else { 0.0 });
        let likenesses = likenesses.collect_vec();
        let place = ranked(&likenesses)[0];
        Rating { likeness: likenesses[place], colour_error: colour_error(screenshot, self.places[place], stream) }
    }

    /// The indices of the ratings that are worth judging, the likeliest first: the best by edges and the best by colour.
    pub fn likeliest(&self, ratings: &[Rating]) -> Vec<usize> {
        let by_edges = ranked(&ratings.iter().map(|it| it.likeness).collect_vec())[0];
        let Rating { likeness, colour_error } = ratings[by_edges];
        let by_colour = ranked(&ratings.iter().map(|it| -it.colour_error).collect_vec())[0];
        let other = ratings[by_colour];
        match other.colour_error + 0.2 < 0.8 * colour_error {
            true if !self.is_matched || other.likeness >= (1.0 - TIED) * likeness => vec![by_colour, by_edges],
            true => vec![by_edges, by_colour],
            false => vec![by_edges],
        }
    }
}

/// The same place, moved along each axis to where its sides are most like edges. One side is enough, since a dark video
/// runs into the bars round it.
fn snapped(screenshot: &Screenshot, place: Placement) -> Placement {
    let (whole, mut area) = (screenshot.area(), place.area);
    let spans = place.area.within(whole).0.map(|span| span.map(|edge| edge.round() as usize));
    for axis in (0..2).filter(|axis| spans[1 - axis][0] < spans[1 - axis][1]) {
        let reach = (SNAP_REACH * place.area.sides()[axis]) as isize;
        let support = |shift: isize| {
            let lines = spans[axis].into_iter().filter_map(|line| line.checked_add_signed(shift));
            let lines = lines.filter(|line| *line as f64 <= whole.sides()[axis]);
            lines.map(|line| screenshot.borders().support(axis, line, spans[1 - axis])).sum::<f32>()
        };
        let shifts = (-reach..=reach).sorted_by_key(|shift| shift.abs()).collect_vec();
        let shifts = shifts.into_iter().filter(|&shift| support(shift) >= SNAP_SUPPORT).collect_vec();
        // The window has borders too, but a place that meets those leaves some of the picture outside it.
        let clutter = |shift: isize| {
            let [from, to] = spans[axis].map(|edge| edge as f64 + shift as f64);
            let strips = [[from - 4.0, from - 2.0], [to + 2.0, to + 4.0]].map(|strip| {
                let (mut outside, mut shape) = (place.area, [32; 2]);
                (outside.0[axis], shape[axis]) = (strip, 1);
                let cells = Moments::of(screenshot.means(outside, shape).cells.into_iter());
                if cells.count > 0.0 { (cells.spread() / CLUTTERED).min(1.0) } else { 0.0 }
            });
            (strips[0] + strips[1]) / 2.0
        };
        let scores = shifts.iter().map(|&shift| support(shift) - clutter(shift)).collect_vec();
        if let Some(shift) = ranked(&scores).first().map(|&rank| shifts[rank]) {
            area.0[axis] = place.area.0[axis].map(|edge| edge.round() + shift as f64);
        }
    }
    Placement { area, ..place }
}

/// The middle frame of each of the longest scenes.
fn scenes(rough: &[Vec<f32>]) -> Vec<usize> {
    let mut scenes: Vec<Vec<usize>> = Vec::new();
    for (frame, edges) in rough.iter().enumerate().filter(|(_, edges)| dot(edges, edges) > 0.5) {
        match scenes.iter_mut().rev().take(4 * MOST_SCENES).find(|it| dot(&rough[it[0]], edges) >= SAME_SCENE) {
            Some(scene) => scene.push(frame),
            None => scenes.push(vec![frame]),
        }
    }
    scenes.sort_by_key(|scene| std::cmp::Reverse(scene.len()));
    scenes.iter().take(MOST_SCENES).map(|scene| scene[scene.len() / 2]).collect()
}

fn edges(colours: &Grid<Rgb>) -> Vec<f32> {
    normalised(directions(colours, None)).cells.into_flattened()
}

fn seen_edges(screenshot: &Screenshot, place: Placement, level: usize, aspect: f64) -> Vec<f32> {
    edges(&screenshot.view(place, level_shape(level, aspect)))
}

/// Which of `seen` is most like `edges`, and that likeness.
fn best_of(edges: &[f32], seen: &[Vec<f32>]) -> (usize, f32) {
    let likenesses = seen.iter().map(|seen| dot(edges, seen)).enumerate();
    likenesses.reduce(|best, it| if it.1 > best.1 { it } else { best }).expect("there is a place")
}

/// The mean error in levels, under the right conversion or the single fault that fits best.
fn colour_error(screenshot: &Screenshot, place: Placement, stream: &Stream) -> f32 {
    let shape = level_shape(0, stream.aspect());
    let seen = screenshot.view(place, shape);
    let models = stream.colour_models(false).into_iter().filter(|model| model.faults.len() < 2);
    let errors = models.map(|model| {
        let pairs = model.means(shape, 3).cells.into_iter().zip(&seen.cells).filter(|(_, seen)| is_known(**seen));
        pairs.map(|(own, seen)| distance(own, *seen).min(MOST_ERROR)).sum::<f32>() / seen.cells.len() as f32
    });
    errors.fold(MOST_ERROR, f32::min)
}
