//! Finds a video of which only a part is shown. The search runs the other way: for the screenshot's rectangles, in the frame.

use itertools::Itertools;

use super::outlines::is_blank;
use super::rectangles::{is_video, likeliest, rectangles};
use super::template::{CERTAIN, COMPARED, Match, Search, Template};
use crate::grid::{Grid, Rgb, ranked, shape};
use crate::placement::{Area, Placement};
use crate::screenshot::Screenshot;

/// The frame is searched at about this size.
const FRAME_PIXELS: f64 = 640.0 * 360.0;
/// The smallest part that is searched for, as a share of the frame's longer side.
const LEAST_SHARE: f64 = 0.26;
/// How many rectangles of each kind are searched for, for the first copy of a video.
const SEEDS: usize = 4;
/// A certain match ends the search if it has this likeness with the whole frame.
const ENOUGH_OF_FRAME: f32 = 0.42;
/// What a window gains by having the frame's shape, as it has under a zoom.
const OF_FRAMES_SHAPE: f32 = 1.1;

/// A frame, for parts of it to be found in.
pub struct WholeFrame(Screenshot);

impl WholeFrame {
    /// `draw` gives the right picture, which is `aspect` times wider than high, in these columns and rows.
    pub fn new(aspect: f64, draw: impl FnOnce([usize; 2]) -> Grid<Rgb>) -> Self {
        Self(Screenshot::of_colours(&draw(shape(FRAME_PIXELS, aspect))))
    }

    /// Where the whole frame may lie, the likeliest first. Each window is a rectangle that matches, and more of it may be shown.
    /// `template` is of the whole frame.
    pub fn find(
        &self,
        screenshot: &Screenshot,
        template: &Template,
        search: Search,
        given: Option<Area>,
    ) -> Vec<Match> {
        if let Some(area) = given {
            return Vec::from_iter(self.around(screenshot, area));
        }
        // A small part of a pattern matches in many places, so parts are compared by how much of the frame they match.
        let (mut matches, mut likenesses) = (Vec::new(), Vec::new());
        for found in self.seeds(screenshot, search).into_iter().filter_map(|seed| self.around(screenshot, seed)) {
            let found = self.widened(screenshot, template, found);
            let of_frame = template.compare(screenshot, found.placement).likeness;
            matches.push(found);
            likenesses.push(of_frame);
            if found.likeness >= CERTAIN && of_frame >= ENOUGH_OF_FRAME {
                break;
            }
        }
        ranked(&likenesses).into_iter().map(|at| matches[at]).collect()
    }

    /// The rectangles to search for, the likeliest first.
    fn seeds(&self, screenshot: &Screenshot, search: Search) -> Vec<Area> {
        let is_free = |area: &Area| area.share_under(search.taken) < 0.1 && search.within.contains(*area);
        let detailed = likeliest(screenshot, &rectangles(screenshot).into_iter().filter(is_free).collect_vec());
        if !search.taken.is_empty() {
            return detailed.into_iter().take(1).collect();
        }
        // A zoom leaves a video its shape, and may leave it no detail.
        let [width, height] = self.0.area().sides();
        let borders = screenshot.borders();
        let outlines = [borders.rectangles_of_aspect(width / height, 20), borders.rectangles(40)].map(|mut all| {
            all.retain(|it| is_free(it) && is_video(screenshot, *it) && !is_blank(screenshot, *it));
            ranked(&all.iter().map(|&it| enclosure(screenshot, it) * it.pixels().powf(0.1) as f32).collect_vec())
                .into_iter()
                .map(move |at| all[at])
        });
        let [shaped, others] = outlines;
        let mut outlines: Vec<Area> = Vec::new();
        for area in shaped.interleave(others) {
            outlines.extend(outlines.iter().all(|it| it.overlap(area) < 0.8).then_some(area));
        }
        // A video may have no borders to be seen, and it most often covers the middle of the screen.
        let middle = search.within.part([[0.25, 0.75]; 2]);
        let mut seeds: Vec<Area> = Vec::new();
        for seed in outlines.into_iter().take(SEEDS).interleave(detailed.into_iter().take(SEEDS)).chain([middle]) {
            seeds.extend(seeds.iter().all(|it| it.overlap(seed) < 0.97).then_some(seed));
        }
        seeds
    }

    fn around(&self, screenshot: &Screenshot, seed: Area) -> Option<Match> {
        let (frame, template) = (self.0.area(), Template::of(screenshot, seed));
        let search = Search { least_share: LEAST_SHARE, ..Search::of(frame) };
        let Match { placement: part, likeness } = *template.find(&self.0, search, &[]).first()?;
        let shown = Placement { area: seed, orientation: part.orientation.inverse(), window: Some(seed) };
        Some(Match { placement: shown.part(part.area.shares_of(frame)), likeness })
    }

    /// In the window with borders that shows most of the frame's edges. Controls add edges of their own, so of those
    /// that do about as well it takes the largest.
    fn widened(&self, screenshot: &Screenshot, template: &Template, found: Match) -> Match {
        let (whole, seed) = (found.placement.area, found.placement.shown(screenshot.area()));
        let ([width, height], borders) = (found.placement.sides(), screenshot.borders());
        let all = [vec![seed], borders.rectangles_of_aspect(width / height, 20), borders.rectangles(60)].concat();
        let windows = all.into_iter().filter(|&it| seed.share_under(&[it]) > 0.5 && it.share_under(&[whole]) > 0.95);
        let in_window = |it| template.compare(screenshot, Placement { window: Some(it), ..found.placement });
        let matches = windows.map(in_window).collect_vec();
        let worth = |it: &Match| {
            let window = it.placement.shown(screenshot.area());
            let is_shaped = Placement::new(window, it.placement.orientation).stretch(width / height) < 1.012;
            let shape = if is_shaped { OF_FRAMES_SHAPE } else { 1.0 };
            it.likeness * shape * enclosure(screenshot, window).powf(0.25) * window.pixels().powf(0.1) as f32
        };
        let Some(&best) = ranked(&matches.iter().map(worth).collect_vec()).first() else { return found };
        let placement = template.refine(screenshot, matches[best].placement, COMPARED).placement;

        let window = placement.shown(screenshot.area());
        if seed.overlap(window) > 0.8 {
            return Match { placement, ..found };
        }
        let part =
            Placement::new(self.0.area(), placement.orientation.inverse()).part(placement.area.shares_of(window));
        Match { placement, likeness: Template::of(screenshot, window).compare(&self.0, part).likeness }
    }
}

/// How surely borders enclose it, from 0 to 1. Any rectangle can borrow the screen's sides, so those count half.
fn enclosure(screenshot: &Screenshot, area: Area) -> f32 {
    let (screen, supports) = (screenshot.area().0, screenshot.borders().supports(area, 1));
    let is_of_screen =
        area.0.into_iter().flatten().zip(screen.into_iter().flatten()).map(|(own, screen)| own == screen);
    supports
        .into_iter()
        .zip(is_of_screen)
        .map(|(it, is_of_screen)| if is_of_screen { 0.5 } else { it * it })
        .sum::<f32>()
        / 4.0
}
