//! The limits that decide a verdict, each with the question that it answers. After a change, score
//! `tests/screenshots` again. A level is one of 255, and a miss is a squared distance in a cell's own deviations.

use chromacheck_core::model::Filter;

use super::examination::{Doubt, Examination, Fit, Grounds};
use crate::fit::blend::SeeThrough;
use crate::fit::chroma::Measure;
use crate::fit::edges::Smear;
use crate::fit::evidence::{Agreement, Votes};
use crate::fit::shift::Shift;
use crate::grid::Rgb;
use crate::placement::Area;

/// How alike the edges must be for the video to count as found. If nothing explains its colours they must be more
/// alike, since a window's corner can resemble a frame with few edges.
const MIN_LIKENESS: f32 = 0.45;
const MIN_LIKENESS_IF_UNEXPLAINED: f32 = 0.62;

pub fn is_found(likeness: f32, is_explained: bool) -> bool {
    likeness >= if is_explained { MIN_LIKENESS } else { MIN_LIKENESS_IF_UNEXPLAINED }
}

/// With a smaller share of cells that fit, the rest may be scrambled chroma and not an overlay.
const MIN_CLEAN_SHARE: f32 = 0.97;
/// The share of cells that must fit in a rectangle that was found by its borders alone.
const MIN_SHARE_WITHOUT_EDGES: f32 = 0.7;
/// How much smaller a share may fit at another placement, if the picture is right there, for that to be preferred.
const MAX_FIT_GAP_IF_RIGHT_ELSEWHERE: f32 = 0.15;

/// How much larger a share one explanation must fit, to outweigh a likelier one.
const MIN_FIT_GAIN: f32 = 0.08;

/// A share that is smaller by less than this fits as well.
const MAX_FIT_LOSS: f32 = 0.015;

pub fn fits_less(share: f32, other: f32) -> bool {
    share < other - MAX_FIT_LOSS
}

pub fn fits_more(share: f32, other: f32) -> bool {
    share >= other + MIN_FIT_GAIN
}

pub fn is_clean(share: f32) -> bool {
    share >= MIN_CLEAN_SHARE
}

pub fn fits_without_edges(share: f32) -> bool {
    share >= MIN_SHARE_WITHOUT_EDGES
}

pub fn is_better_placed(share: f32, is_right: bool, first_share: f32) -> bool {
    share + if is_right { MAX_FIT_GAP_IF_RIGHT_ELSEWHERE } else { 0.0 } > first_share
}

/// The share of cells that must vary as predicted, or else how many levels from grey a flat picture must be.
const MIN_PATTERNED_SHARE: f32 = 0.25;
const MIN_TINT: f32 = 60.0;

pub fn grounds(patterned: f32, tint: f32) -> Grounds {
    let flat = if tint > MIN_TINT { Grounds::Colour } else { Grounds::None };
    if patterned >= MIN_PATTERNED_SHARE { Grounds::Pattern } else { flat }
}

/// The share of a black video that must be black, and the most that may have colour, as controls and subtitles do.
const MIN_BLACK_SHARE: f32 = 0.7;
const MAX_COLOURED_SHARE: f32 = 1.0 / 14.0;

pub fn is_black(black: f32, coloured: f32) -> bool {
    black >= MIN_BLACK_SHARE && coloured < MAX_COLOURED_SHARE
}

/// One prediction refutes another when the places that tell them apart side with it by this many to one.
const MIN_MAJORITY: usize = 4;
/// Its votes must also be this many, one in so many of all cells, and this share of the cells that differ.
const MIN_CELL_VOTES: usize = 6;
const MAX_CELLS_PER_VOTE: usize = 60;
const MIN_CELL_TURNOUT: f32 = 0.25;
/// The same for the spots of a scrambled picture, of which there are always 320.
const MIN_SPOT_VOTES: usize = 12;
const MIN_SPOT_TURNOUT: f32 = 0.4;

fn wins(Votes { differing, first, second }: Votes, least: usize, turnout: f32) -> bool {
    first >= least && first >= MIN_MAJORITY * second && first as f32 / differing as f32 >= turnout
}

pub fn cells_refute(votes: Votes, cells: usize) -> bool {
    wins(votes, MIN_CELL_VOTES.max(cells / MAX_CELLS_PER_VOTE), MIN_CELL_TURNOUT)
}

pub fn spots_refute(votes: Votes) -> bool {
    wins(votes, MIN_SPOT_VOTES, MIN_SPOT_TURNOUT)
}

/// An explanation must fit this share of the picture, or this share of its middle, which bars of controls leave clear.
const MIN_SHARE: f32 = 0.6;
const MIN_MIDDLE_SHARE: f32 = 0.75;
/// The share that may have another hue, as under a logo or yellow subtitles.
const MAX_DISCOLOURED_SHARE: f32 = 0.12;
/// The median miss of the cells that fit.
const MAX_LOOSENESS: f32 = 5.0;
/// The simplest explanation may fall short of those limits if the best one meets them. It must then fit this share,
/// and trail the best one's share by no more than these gaps.
const MIN_SHARE_BEHIND_BEST: f32 = 0.45;
const MAX_FIT_GAP_IF_RIGHT: f32 = 0.05;
const MAX_FIT_GAP_IF_FAULTY: f32 = 0.2;

/// A fault that fits this share within this many levels explains the picture, whatever colours the rest has.
const MIN_SHARE_IF_EXACT: f32 = 0.75;
const MAX_ERROR_IF_EXACT: f32 = 1.5;

pub fn is_explained(chosen: Agreement, best: Agreement, is_right: bool) -> bool {
    let suffices = |fit: Agreement| {
        let is_enough = fit.share >= MIN_SHARE || fit.middle_share >= MIN_MIDDLE_SHARE;
        is_enough && fit.discoloured < MAX_DISCOLOURED_SHARE && fit.looseness < MAX_LOOSENESS
    };
    let is_near_best = chosen.share >= best.share - if is_right { MAX_FIT_GAP_IF_RIGHT } else { MAX_FIT_GAP_IF_FAULTY };
    let is_exact = !is_right && chosen.share >= MIN_SHARE_IF_EXACT && chosen.error < MAX_ERROR_IF_EXACT;
    chosen.share >= MIN_SHARE_BEHIND_BEST && (is_exact || suffices(chosen) || is_near_best && suffices(best))
}

/// A fault is beyond doubt only within these tighter limits, where a fault that has no model is unlikely to fit.
const MIN_SURE_MIDDLE_SHARE: f32 = 0.8;
const MAX_SURE_LOOSENESS: f32 = 3.5;
/// The typical error, in levels. A fitted display profile or a rare mistake can imitate a fault that has no model,
/// such as too much contrast, so an explanation with either must do better.
const MAX_SURE_ERROR: f32 = 5.0;
const MAX_SURE_ERROR_IF_FAR_FETCHED: f32 = 1.8;

pub fn is_sure(chosen: Agreement, best: Agreement, is_far_fetched: bool) -> bool {
    let is_close = best.looseness < MAX_SURE_LOOSENESS && best.error < MAX_SURE_ERROR;
    let is_loose = is_far_fetched && chosen.error >= MAX_SURE_ERROR_IF_FAR_FETCHED;
    best.share >= MIN_SHARE && best.middle_share >= MIN_SURE_MIDDLE_SHARE && is_close && !is_loose
}

/// A picture does not pass if its middle has a larger median miss than the first of these, less than the second share
/// fits, and its typical error is over the third, in levels. Controls alone give the last two, and a small JPEG the first
/// and the last.
const MAX_MISS_IF_COVERED: f32 = 1.2;
const MIN_SHARE_IF_LOOSE: f32 = 0.75;
const MAX_ERROR_IF_COVERED: f32 = 3.5;

/// A fault that is typically this many levels out only resembles the picture.
const MIN_ERROR_IF_FAR_OUT: f32 = 10.0;

pub fn is_far_out(fit: Fit) -> bool {
    matches!(fit, Fit::Colours { error, .. } if error > MIN_ERROR_IF_FAR_OUT)
}

pub fn is_rough(fit: Fit) -> bool {
    matches!(fit, Fit::Colours { error, .. } if error > MAX_ERROR_IF_COVERED)
}

pub fn is_too_loose_to_pass(fit: Fit, middle_miss: Option<f32>) -> bool {
    is_rough(fit) && fit.score() < MIN_SHARE_IF_LOOSE && middle_miss.is_none_or(|miss| miss > MAX_MISS_IF_COVERED)
}

/// The largest median miss that noise gives in the middle, and the share of the middle that fits under noise alone.
const MAX_NOISE_MISS: f32 = 2.4;
const MIN_NOISE_SHARE: f32 = 0.95;

/// Whether the picture is a little out everywhere, as under a fault that has no model. An overlay leaves the rest exact.
pub fn is_strained(fit: Agreement) -> bool {
    // JPEG rounds all the blocks of one flat colour the same way, so it too is a little out everywhere.
    let may_be_jpeg = fit.is_lossy && fit.error < MAX_SURE_ERROR;
    fit.middle_miss > MAX_NOISE_MISS && fit.middle_share < MIN_NOISE_SHARE && !may_be_jpeg
}

/// The share of the middle whose error may go by its colour, and not by its place, before overlays cannot be the cause.
const MAX_RECOLOURED_SHARE: f32 = 0.05;
/// The same when at least the second share of the middle has another hue.
const MAX_RECOLOURED_SHARE_IF_DISCOLOURED: f32 = 0.03;
const MIN_DISCOLOURED_MIDDLE: f32 = 0.08;

/// Hues are in their place if less than this share of the middle has another.
const MAX_DISCOLOURED_IF_HUES_KEPT: f32 = 0.02;

pub fn keeps_hues(fit: Agreement) -> bool {
    fit.discoloured_middle < MAX_DISCOLOURED_IF_HUES_KEPT
}

pub fn is_recoloured(recoloured: f32, fit: Agreement) -> bool {
    let is_discoloured = fit.discoloured_middle >= MIN_DISCOLOURED_MIDDLE;
    recoloured >= if is_discoloured { MAX_RECOLOURED_SHARE_IF_DISCOLOURED } else { MAX_RECOLOURED_SHARE }
}

/// Cells that do not fit but are within this many levels look like the video, and not like an overlay. They are
/// reported from this share of all cells.
const MAX_SLIGHT_ERROR: f32 = 16.0;
const MIN_SLIGHT_SHARE: f32 = 0.025;

/// The largest of the slight ones among `errors`, if there are enough of them.
pub fn slight_error(errors: &[f32], cells: usize) -> Option<f32> {
    let slight = || errors.iter().copied().filter(|error| *error < MAX_SLIGHT_ERROR);
    (slight().count() as f32 >= MIN_SLIGHT_SHARE * cells as f32).then(|| slight().fold(0.0, f32::max))
}

/// Costs run from 0 to 1. Two within this difference are tied; one below this share of another is better beyond chance.
const MAX_TIED_COST: f32 = 0.002;
const CLEARLY_BETTER_COST: f32 = 0.7;

pub fn is_tied(cost: f32, least: f32) -> bool {
    cost <= least + MAX_TIED_COST
}

pub fn is_clearly_better(cost: f32, other: f32) -> bool {
    cost < CLEARLY_BETTER_COST * other
}

/// A fault is named only if it moves this share of the cells by this many levels, which no player's rounding does.
const MIN_MOVED_SHARE: f32 = 0.02;
const MIN_VISIBLE_LEVELS: f32 = 5.0;

pub fn is_visible(moves: &[f32]) -> bool {
    moves.iter().filter(|&&moved| moved >= MIN_VISIBLE_LEVELS).count() as f32 >= MIN_MOVED_SHARE * moves.len() as f32
}

/// Whether a picture whose median cell is this many levels from black shows too little to be sure of its fault.
pub fn is_crushed(median: f32) -> bool {
    median < MIN_VISIBLE_LEVELS
}

/// The correlation of fine detail that names a scrambling fault, and that which is beyond doubt. Luma alone can match
/// a nearby pitch in a rectangle that is a little too small, so it must do better.
const MIN_CORRELATION: f32 = 0.7;
const MIN_SURE_CORRELATION: f32 = 0.8;
const MIN_SURE_CORRELATION_OF_LUMA: f32 = 0.95;
/// Any large error of pitch smears rows alike. So the best must fall short of 1 by under this share of what others do.
const MAX_SHORTFALL_BESIDE_CROWD: f32 = 0.6;
/// A model whose correlation is within this of the best is a rival, unless the spots refute it.
const MAX_RIVAL_GAP: f32 = 0.03;

pub fn is_unlike(correlation: f32) -> bool {
    correlation < MIN_CORRELATION
}

/// The correlations of chroma alone: under the model, and under the rival. The second is NaN for a grey video.
pub fn is_chroma_scrambled(correlation: f32, rival: f32) -> bool {
    correlation >= MIN_CORRELATION && 1.0 - correlation < MAX_SHORTFALL_BESIDE_CROWD * (1.0 - rival.max(0.0))
}

pub fn is_rival(correlation: f32, best: f32) -> bool {
    correlation > best - MAX_RIVAL_GAP
}

/// `None` if the best model is not named, and else the doubt about it. `crowd` is the correlation of a middling model.
pub fn scrambling(best: f32, crowd: Option<f32>, is_of_luma: bool) -> Option<Option<Doubt>> {
    let stands_out = crowd.is_none_or(|crowd| 1.0 - best < MAX_SHORTFALL_BESIDE_CROWD * (1.0 - crowd));
    match (stands_out, is_of_luma) {
        (true, false) if !is_unlike(best) => Some((best < MIN_SURE_CORRELATION).then_some(Doubt::PoorFit)),
        (true, true) if best >= MIN_SURE_CORRELATION => {
            Some((best < MIN_SURE_CORRELATION_OF_LUMA).then_some(Doubt::PoorFit))
        }
        (false, false) if best >= MIN_SURE_CORRELATION => Some(Some(Doubt::Rivals)),
        _ => None,
    }
}

/// A video that is shown smaller than this has lost the detail that siting and the chroma filter change.
const MIN_CHROMA_SCALE: f64 = 0.98;
/// The share of a nearest filter's steps that shows one, and how many standard errors it must be.
const MIN_NEAREST_STEPS: f64 = 0.3;
const MIN_NEAREST_ERRORS: f64 = 6.0;
/// The share of those steps that a linear filter may show, with three standard errors added.
const MAX_LINEAR_STEPS: f64 = 0.12;
/// How far chroma may lie from a siting, in steps between sitings: as measured, and with three standard errors added.
const MAX_DISPLACEMENT: f64 = 0.3;
const MAX_POSSIBLE_DISPLACEMENT: f64 = 0.55;
/// Chroma that is further than this from a wrong siting may have been moved by compression.
const MAX_SURE_DISPLACEMENT: f64 = 0.2;

pub fn is_downscaled(scale: f64) -> bool {
    scale < MIN_CHROMA_SCALE
}

/// No scaler makes a nearest filter's steps. Their absence counts only where compression cannot have erased them.
pub fn chroma_filter(steps: Measure, is_lossy: bool) -> Option<Filter> {
    let is_nearest = steps.value > MIN_NEAREST_STEPS && steps.value > MIN_NEAREST_ERRORS * steps.error;
    let is_linear = steps.upper_bound() < MAX_LINEAR_STEPS && !is_lossy;
    is_nearest.then_some(Filter::Nearest).or(is_linear.then_some(Filter::Linear))
}

/// Whether what compression has left could be a nearest filter's steps. Most players that put chroma at the midpoint
/// do so by that filter, so only two standard errors below none speak against it.
pub fn may_be_steps(steps: Measure) -> bool {
    steps.value > -2.0 * steps.error
}

pub fn is_sited(displacement: Measure) -> bool {
    displacement.value.abs() < MAX_DISPLACEMENT && displacement.upper_bound() < MAX_POSSIBLE_DISPLACEMENT
}

/// Chroma is not at a siting if it lies this many steps from it, and three standard errors.
const MIN_OFF_SITING: f64 = 0.5;
/// Under JPEG a wrong siting is named only from this many steps.
const MIN_WHOLE_STEP: f64 = 0.7;

pub fn is_off_its_siting(Measure { value, error }: Measure) -> bool {
    value.abs() >= MIN_OFF_SITING.max(3.0 * error)
}

pub fn is_whole_step(displacement: [Measure; 2]) -> bool {
    displacement.iter().any(|it| it.value.abs() >= MIN_WHOLE_STEP)
}

pub fn is_surely_sited(displacement: Measure) -> bool {
    displacement.value.abs() < MAX_SURE_DISPLACEMENT
}

/// With no right picture, this share of a rectangle must have a fault's colours.
const MIN_PALETTE_SHARE: f32 = 0.75;
/// It must have this many shades, and rise and fall this often. A flat panel has few shades, and a gradient runs one way.
const MIN_SHADES: usize = 12;
const MIN_TURNS: usize = 12;

/// The colour of an empty frame is within this many levels of what some display shows for codes of zero.
const MAX_EMPTY_ERROR: f32 = 5.0;

pub fn is_empty_green(error: f32, share: f32) -> bool {
    error < MAX_EMPTY_ERROR && fits_without_edges(share)
}

pub fn is_a_picture_in_palette(share: f32, shades: usize, turns: usize) -> bool {
    share >= MIN_PALETTE_SHARE && shades >= MIN_SHADES && turns >= MIN_TURNS
}

/// With this likeness a place is worth a closer look, since chroma that is displaced blurs the match. With the second,
/// the whole frame is there, and no part of it is searched for.
const MIN_POSSIBLE_LIKENESS: f32 = 0.35;
const MIN_WHOLE_LIKENESS: f32 = 0.85;
/// How much more alike a part or a slanted outline must be than the whole, to take its place.
const MIN_LIKENESS_GAIN: f32 = 0.08;
/// Another copy whose likeness is below this share of the first one's may be of another frame.
const MIN_SHARE_OF_FIRST_LIKENESS: f32 = 0.9;
/// A rectangle with no edges to match may be another copy if some model is within this many levels of it.
const MAX_ROUGH_ERROR: f32 = 15.0;

pub fn may_be_found(likeness: f32) -> bool {
    likeness >= MIN_POSSIBLE_LIKENESS
}

/// A place is proved by borders on this many of its sides. So it is by a likeness: with no border at all, and with some.
const MIN_PLACED_LIKENESS: [f32; 2] = [0.88, 0.75];
const MIN_BORDERED_SIDES: usize = 3;

/// `borders` has the share of each side that is an edge.
pub fn bordered_sides(borders: [f32; 4]) -> usize {
    borders.into_iter().filter(|it| is_border(*it)).count()
}

pub fn is_enclosed(borders: [f32; 4]) -> bool {
    bordered_sides(borders) >= MIN_BORDERED_SIDES
}

pub fn is_placed(likeness: f32, borders: [f32; 4]) -> bool {
    likeness >= MIN_PLACED_LIKENESS[usize::from(bordered_sides(borders) > 0)] || is_enclosed(borders)
}

/// Borders run all round a rectangle if each side has the first share of an edge, and they have the second on average.
const MIN_FRAME_SUPPORTS: [f32; 2] = [0.45, 0.7];

/// The screen's own sides may be two of the four, as any rectangle can borrow those.
pub fn is_framed(borders: [f32; 4], sides_of_screen: usize) -> bool {
    let [each, mean] = MIN_FRAME_SUPPORTS;
    borders.iter().all(|it| *it >= each) && borders.iter().sum::<f32>() >= 4.0 * mean && sides_of_screen <= 2
}

/// What speaks for a place.
#[derive(Clone, Copy)]
pub struct Witnesses {
    /// Of its edges with the whole frame's.
    pub likeness: f32,
    /// The share of each side that is an edge. `None` for a side of the screen, which any rectangle can borrow.
    pub borders: [Option<f32>; 4],
    pub stretch: f64,
    /// The share of the frame that is shown, and in how many pixels.
    pub shown: f64,
    pub pixels: f64,
    pub is_turned: bool,
    pub kinship: f32,
}

/// What each witness adds to the logarithm of the odds that a place is the video's, and not another that was tried.
/// They are a logistic fit to the survey's seeds, and only differences mean anything.
const WORTH_OF_LIKENESS: f32 = 4.1;
const WORTH_OF_KINSHIP: f32 = 3.3;
/// For each side: by the square of its share of edge, and if it is the screen's.
const WORTH_OF_BORDER: [f32; 2] = [0.95, 0.15];
/// By the logarithm of its pixels, since a part of a picture often fits better than the whole.
const WORTH_OF_SIZE: f32 = 2.2;
/// By the share of the frame that it leaves out; if it is turned or mirrored; and if it is stretched by `FULL_STRETCH`.
const PRICE_OF_CROP: f32 = 1.4;
const PRICE_OF_TURN: f32 = 1.4;
const PRICE_OF_STRETCH: f32 = 2.2;
const FULL_STRETCH: f64 = 0.05;
/// By the share of its colours that fit, and by the logarithm of their error in levels, plus one.
const WORTH_OF_SHARE: f32 = 1.4;
const PRICE_OF_ERROR: f32 = 0.57;

pub fn worth_of_place(Witnesses { likeness, borders, stretch, shown, pixels, is_turned, kinship }: Witnesses) -> f32 {
    let borders = borders.map(|side| side.map_or(WORTH_OF_BORDER[1], |it| WORTH_OF_BORDER[0] * it * it));
    let of_picture = WORTH_OF_LIKENESS * likeness + WORTH_OF_KINSHIP * kinship + WORTH_OF_SIZE * pixels.ln() as f32;
    let of_shape =
        PRICE_OF_STRETCH * (stretch.ln() / FULL_STRETCH).min(1.0) as f32 + PRICE_OF_CROP * (1.0 - shown as f32);
    of_picture + borders.iter().sum::<f32>() - of_shape - PRICE_OF_TURN * f32::from(is_turned)
}

pub fn worth_of_fit(fit: Fit) -> f32 {
    WORTH_OF_SHARE * fit.score()
        - if let Fit::Colours { error, .. } = fit { PRICE_OF_ERROR * error.ln_1p() } else { 0.0 }
}

/// A place shows the video, in whatever colours, if a mixing of its channels accounts for this share of what varies.
const MIN_KINSHIP: f32 = 0.85;

/// With this share of the finest detail, only rounding and clipping are left.
const MIN_EXACT_KINSHIP: f32 = 0.99;

pub fn is_exactly_kin(kinship: f32) -> bool {
    kinship >= MIN_EXACT_KINSHIP
}

pub fn is_kin(kinship: f32) -> bool {
    kinship >= MIN_KINSHIP
}

/// A rectangle has the frame's shape if it is stretched by less than this.
const MAX_STRETCH: f64 = 1.012;
/// A side is another than a border from this many pixels away.
pub const BORDER_PIXELS: f64 = 2.5;

pub fn has_shape(stretch: f64) -> bool {
    stretch < MAX_STRETCH
}

/// Whether a video would leave its outline on one side, and fall short of it on the other. A zoom does only the first,
/// and padding only the second.
pub fn is_slid(video: Area, outline: Area) -> bool {
    let moves = |axis: usize| [0, 1].map(|end| video.0[axis][end] - outline.0[axis][end]);
    (0..2).map(moves).any(|[from, to]| from * to > 0.0 && from.abs().min(to.abs()) >= BORDER_PIXELS)
}

/// A wrong offset is fitted if its rough error is below this share of any other model's, and below this many levels.
const MAX_OFFSET_ERROR: [f32; 2] = [0.9, 25.0];

pub fn may_be_offset(rough_error: f32, of_others: f32) -> bool {
    rough_error < MAX_OFFSET_ERROR[0] * of_others && rough_error < MAX_OFFSET_ERROR[1]
}

/// Errors that differ by less than this many levels are a matter of rounding.
const ROUNDING_ERROR: f32 = 0.25;

/// `other` is of a place that has the share `covered` of the offset's. An offset gives a band of green as padding does,
/// so if the other `is_padded`, the offset must fit the rest better too.
pub fn is_offset_better(offset: Fit, other: Fit, covered: f32, is_padded: bool) -> bool {
    let is_closer = match (offset, other) {
        (Fit::Colours { error, .. }, Fit::Colours { error: other, .. }) => {
            is_clearly_better(error + ROUNDING_ERROR, other + ROUNDING_ERROR)
        }
        _ => true,
    };
    let share = other.score() * covered;
    is_closer && !fits_less(offset.score(), share)
        || fits_more(offset.score(), if is_padded { other.score() } else { share })
}

/// A frame that is this like a part of itself, as a gradient is, matches much else too.
const MIN_SELF_LIKENESS_IF_PLAIN: f32 = 0.5;

pub fn is_plain(likeness_with_a_part: f32) -> bool {
    likeness_with_a_part >= MIN_SELF_LIKENESS_IF_PLAIN
}

pub fn is_surely_whole(likeness: f32) -> bool {
    likeness >= MIN_WHOLE_LIKENESS
}

pub fn is_better_found(likeness: f32, other: f32) -> bool {
    likeness >= other + MIN_LIKENESS_GAIN
}

pub fn is_same_frame(likeness: f32, first: f32) -> bool {
    likeness >= MIN_SHARE_OF_FIRST_LIKENESS * first
}

/// Two places are one from the first overlap. From the second, one may be the other as luma's detail corrects it.
const MIN_SAME_OVERLAP: f64 = 0.975;
const MIN_NUDGED_OVERLAP: f64 = 0.9;
/// An outline is tried in place of a match from this overlap.
pub const MIN_OUTLINE_OVERLAP: f64 = 0.35;
/// The levels of rough error that an outline costs if the whole frame would be off the screen. A part costs its share.
const PRICE_OF_HIDING: f32 = 25.0;
/// A part of the frame that is nearly flat must be this alike, since much of a desktop is flat too.
const MIN_LIKENESS_IF_FLAT: f32 = 0.75;

pub fn price_of_outline(rough_error: f32, hidden: f32) -> f32 {
    rough_error + PRICE_OF_HIDING * hidden
}

pub fn is_same_place(overlap: f64) -> bool {
    overlap >= MIN_SAME_OVERLAP
}

pub fn is_a_nudge(overlap: f64) -> bool {
    overlap >= MIN_NUDGED_OVERLAP
}

pub fn is_found_if_flat(likeness: f32) -> bool {
    likeness >= MIN_LIKENESS_IF_FLAT
}

pub fn is_near_a_model(rough_error: f32) -> bool {
    rough_error < MAX_ROUGH_ERROR
}

/// With this share of cells that fit, no window is looked for. Below the second, the nearest fault says nothing.
const MIN_SETTLED_SHARE: f32 = 0.85;
const MIN_TELLING_SHARE: f32 = 0.4;
/// Colours are fitted again where luma lies this many pixels off: for a picture that is settled, and for another.
const MIN_MOVE: [f64; 2] = [2.5, 0.5];

pub fn is_mostly_fitted(share: f32) -> bool {
    share >= MIN_SETTLED_SHARE
}

impl Examination<'_> {
    /// Whether something explains enough of it to show that it is the video, though perhaps not beyond doubt.
    pub(crate) fn is_mostly_explained(&self) -> bool {
        !self.is_unexplained() && self.grounds > Grounds::None && fits_without_edges(self.fit.score())
    }

    /// Whether it is sure, and accounts for so much of the video that no other place is worth trying.
    pub(crate) fn is_settled(&self) -> bool {
        self.is_sure() && self.grounds >= Grounds::Pattern && is_mostly_fitted(self.fit.score())
    }
}

pub fn is_worth_keeping(share: f32) -> bool {
    share >= MIN_TELLING_SHARE
}

/// For a fault whose pattern is like no other's.
pub fn has_its_pattern(share: f32, patterned: f32) -> bool {
    is_worth_keeping(share) && patterned >= MIN_PATTERNED_SHARE
}

pub fn is_misplaced(pixels: f64, is_settled: bool) -> bool {
    pixels >= MIN_MOVE[usize::from(!is_settled)]
}

/// A window shows between these shares of the frame.
const WINDOW_SHARES: std::ops::Range<f64> = 0.15..0.96;
/// A side is cut if it loses this share of the frame, and two are cut alike within the same share.
const MIN_CUT: f64 = 0.03;
/// The share of a line that must be an edge, for it to be a border.
const MIN_BORDER_SUPPORT: f32 = 0.6;

/// A strip beside a video is a black bar if it varies by less than this many levels, and is this near to black.
const MAX_BAR_LEVELS: [f32; 2] = [8.0, 30.0];

pub fn is_black_bar(spread: f32, level: f32) -> bool {
    spread < MAX_BAR_LEVELS[0] && level < MAX_BAR_LEVELS[1]
}

/// A smaller share of a frame than this may match by chance, so it fails only for a fault that has a name.
const MIN_SHARE_IF_UNEXPLAINED: f64 = 0.45;

pub fn is_small_part(share: f64) -> bool {
    share < MIN_SHARE_IF_UNEXPLAINED
}

pub fn is_window(share: f64) -> bool {
    WINDOW_SHARES.contains(&share)
}

/// The rectangle that matched is the window if it is this many times the size of the part whose colours fit: when
/// they are wrong or it has borders, and otherwise.
const MIN_SEED_RATIOS: [f64; 2] = [0.9, 2.0];

pub fn is_whole_window(ratio: f64, is_fitted: bool, is_enclosed: bool) -> bool {
    is_enclosed && !is_fitted || ratio > MIN_SEED_RATIOS[usize::from(is_fitted && !is_enclosed)]
}

pub fn is_cut(share: f64) -> bool {
    share >= MIN_CUT
}

pub fn is_centred([one, other]: [f64; 2]) -> bool {
    !is_cut((one - other).abs())
}

pub fn is_border(support: f32) -> bool {
    support >= MIN_BORDER_SUPPORT
}

/// A video is right in a part if this share fits, this share varies as predicted, and what fits has this median miss.
const MIN_PART_SHARE: f32 = 0.25;
const MIN_PART_PATTERNED: f32 = 0.12;
const MAX_PART_LOOSENESS: f32 = 2.5;

/// If this share of what does not fit has one colour, it is something that covers the video, whatever colours lie under it.
const MIN_COVER_SHARE: f32 = 0.7;

pub fn is_one_cover(share: f32) -> bool {
    share >= MIN_COVER_SHARE
}

/// A cover takes away as much likeness as fit. With this much more of the first, the video shows where it does not fit.
const MIN_LIKENESS_BEYOND_FIT: f32 = 0.25;

pub fn shows_where_it_does_not_fit(likeness: f32, share: f32) -> bool {
    likeness >= share + MIN_LIKENESS_BEYOND_FIT
}

pub fn is_discoloured(fit: Agreement) -> bool {
    fit.discoloured >= 2.0 * MAX_DISCOLOURED_SHARE
}

pub fn is_right_in_part(fit: Agreement, patterned: f32) -> bool {
    fit.share >= MIN_PART_SHARE && patterned >= MIN_PART_PATTERNED && fit.looseness < MAX_PART_LOOSENESS
}

/// A region that does not fit is a stain, and no overlay, if the video shows in other colours in this share of it.
const MIN_STAINED_SHARE: f32 = 0.3;
/// Stains fail a picture from this many cells, and this share of all. A player's own mapping of tones or of the gamut
/// may treat a few extreme colours in any way, and a right picture may have a button of its own, so
/// with either the share is the second.
const MIN_STAINED_CELLS: usize = 8;
const MIN_STAINED_SHARE_OF_ALL: [f32; 2] = [0.01, 0.05];

/// Other hues are the video's own, and no cover's, if they have this kinship with it.
const MIN_KINSHIP_OF_HUES: f32 = 0.93;

pub fn follows_the_video(kinship: f32) -> bool {
    kinship >= MIN_KINSHIP_OF_HUES
}

/// A region that is at most this many cells thick is a strip.
const MAX_STRIP_CELLS: usize = 2;

pub fn is_strip(cells: usize) -> bool {
    cells <= MAX_STRIP_CELLS
}

pub fn is_stain(stained: usize, cells: usize) -> bool {
    stained as f32 >= MIN_STAINED_SHARE * cells as f32
}

pub fn is_stained(stained: usize, judged: usize, is_lenient: bool) -> bool {
    stained >= MIN_STAINED_CELLS && stained as f32 >= MIN_STAINED_SHARE_OF_ALL[usize::from(is_lenient)] * judged as f32
}

/// How much an explanation's colour management may take from the screenshot, from the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Freedom {
    None,
    /// One of the usual displays and curves.
    Usual,
    Fitted,
    /// A mapping of the gamut, which leaves each cell some slack.
    Mapped,
}

/// How an explanation with a fault fits, beside one without it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Worse,
    AsGood,
    Better,
}

/// Rounding alone gives about this cost, so smaller ones count as equal.
const LEAST_COST: f32 = 0.03;
/// What each [`Freedom`] multiplies a cost by, since a freer explanation fits any picture better.
const PRICE_OF_FREEDOM: [f32; 4] = [1.0, 1.4, 1.7, 2.2];
/// What a rare mistake multiplies its cost by.
const PRICE_OF_RARITY: f32 = 1.25;
/// Below the first ratio of priced costs a fault is named, and below the second the picture is undecided.
const MAX_COST_RATIOS: [f32; 2] = [0.62, 0.8];
/// The same under a tone mapping: beside a plain right picture, and beside one that needs a wide display or dull colours.
const MAX_MAPPED_COST_RATIOS: [[f32; 2]; 2] = [[0.55, 0.7], [0.85, 1.1]];

pub fn is_far_worse(cost: f32, other: f32) -> bool {
    is_clearly_better(other + LEAST_COST, cost + LEAST_COST)
}

fn standing_of(ratio: f32, [better, as_good]: [f32; 2]) -> Standing {
    [(better, Standing::Better), (as_good, Standing::AsGood)]
        .into_iter()
        .find(|it| ratio < it.0)
        .map_or(Standing::Worse, |it| it.1)
}

/// Each pair has the explanation with the fault first.
pub fn standing(costs: [f32; 2], freedoms: [Freedom; 2], is_rare: bool) -> Standing {
    let [faulty, other] = [0, 1].map(|at| (costs[at] + LEAST_COST) * PRICE_OF_FREEDOM[freedoms[at] as usize]);
    standing_of(faulty / other * if is_rare { PRICE_OF_RARITY } else { 1.0 }, MAX_COST_RATIOS)
}

pub fn standing_when_mapped([faulty, right]: [f32; 2], is_strained: bool) -> Standing {
    standing_of((faulty + LEAST_COST) / (right + LEAST_COST), MAX_MAPPED_COST_RATIOS[usize::from(is_strained)])
}

/// What each fault adds to the cost of a tone-mapped explanation, as a share. One that is better than the right picture
/// counts two thirds of one that is only as good.
const PRICE_OF_MAPPED_FAULT: f32 = 0.15;

pub fn price_when_mapped(cost: f32, faults: usize, standing: Standing) -> f32 {
    (cost + LEAST_COST) * (1.0 + PRICE_OF_MAPPED_FAULT * faults as f32) / (1 + standing as u8) as f32
}

/// A blend has an alpha between these, and a colour behind it that is at most this many levels outside the range.
const ALPHAS: std::ops::Range<f32> = 0.1..0.95;
const MAX_EXCESS_BEHIND: f32 = 30.0;
/// Over something that varies, the channels' alphas are within this of each other, and these shares of the steps and
/// of the cells agree. With more steps that keep their size, the blend is an overlay.
const MAX_ALPHA_SPREAD: f32 = 0.085;
const MIN_CONSISTENCY: f32 = 0.4;
const MIN_POSSIBLE_SHARE: f32 = 0.8;
const MAX_UNBLENDED_SHARE: f32 = 0.2;

/// A picture in narrow range is a blend with grey too, and is `wrong-range`. Steps give its alpha to within the second.
const NARROW_ALPHA: f32 = 219.0 / 255.0;
const MAX_ALPHA_ERROR: f32 = 0.07;

pub fn may_be_narrow(alpha: f32) -> bool {
    (alpha - NARROW_ALPHA).abs() < MAX_ALPHA_ERROR
}

pub fn is_blend(alpha: f32, behind: Rgb) -> bool {
    let is_narrow = (alpha - NARROW_ALPHA).abs() < 0.02 && behind.iter().all(|level| (level - 110.0).abs() < 25.0);
    ALPHAS.contains(&alpha)
        && behind.iter().all(|level| (level - 127.5).abs() < 127.5 + MAX_EXCESS_BEHIND)
        && !is_narrow
}

pub fn is_see_through(SeeThrough { alphas, consistency, possible, unblended }: SeeThrough) -> bool {
    let is_one_alpha =
        alphas.iter().all(|it| (it - alphas[1]).abs() < MAX_ALPHA_SPREAD && ALPHAS.contains(&(it + 0.05)));
    is_one_alpha && consistency >= MIN_CONSISTENCY && possible >= MIN_POSSIBLE_SHARE && unblended < MAX_UNBLENDED_SHARE
}

/// A band of pure green counts if the video has another colour along this share of it.
const MIN_UNLIKE_SHARE: f32 = 0.3;
/// A line counts if it is this many levels greener than all around it: in a PNG, and in a JPEG, which rings at a border.
const MIN_GREEN_EXCESS: [f32; 2] = [5.0, 6.5];
/// A band that takes this share of the frame is no padding, but a part that was never written.
const MIN_UNWRITTEN_SHARE: f64 = 0.15;
/// A band that varies by this many levels has the video's luma.
const MIN_BAND_VARIATION: f32 = 5.0;

pub fn is_band(pixels: usize, unlike: f32) -> bool {
    pixels > 0 && unlike >= MIN_UNLIKE_SHARE
}

/// Ringing makes a line greener and its neighbours less so, and adds nothing to their sum.
pub fn is_green_line(excess: f32, smear: Smear, is_lossy: bool) -> bool {
    excess >= MIN_GREEN_EXCESS[usize::from(is_lossy)] && (!is_lossy || smear.purity >= 0.0)
}

/// A smear may be a line of padding from this much green, in a PNG and in a JPEG. One row of green sums to about 130.
const MIN_SMEAR: [f32; 2] = [60.0, 20.0];
/// It must have this purity, less than this beside it, and less than this shade.
const MIN_SMEAR_PURITY: f32 = 25.0;
const MAX_SMEAR_BESIDE: f32 = 40.0;
const MAX_SMEAR_SHADE: f32 = 14.0;
/// A band under controls may be padding from this many levels of green.
const MIN_DIMMED_BAND: f32 = 8.0;

pub fn may_be_padding(Smear { green, purity, beside, shade, band }: Smear, is_lossy: bool) -> bool {
    let is_line = green >= MIN_SMEAR[usize::from(is_lossy)] && purity >= MIN_SMEAR_PURITY && shade < MAX_SMEAR_SHADE;
    is_line && beside < MAX_SMEAR_BESIDE || band >= MIN_DIMMED_BAND
}

pub fn is_more_than_padding(share: f64) -> bool {
    share >= MIN_UNWRITTEN_SHARE
}

pub fn has_luma(variation: f32) -> bool {
    variation >= MIN_BAND_VARIATION
}

/// The correlation of a chroma channel's detail that says where it lies: alone, and where the other channel agrees.
const MIN_CHROMA_LIKENESS: [f32; 2] = [0.5, 0.35];
/// Sitings differ by half a texel. A scaler or an encoder that sites its own chroma otherwise adds half a pixel or more.
/// Each is along x, and along y, where players stray further.
const MAX_SITING_TEXELS: [f64; 2] = [0.55, 0.6];
const MAX_SITING_PIXELS: [f64; 2] = [0.5, 0.7];
/// The rows that chroma has left show other memory if their colours are this many levels from those of the plane's edge.
const MIN_OTHER_MEMORY: f32 = 12.0;

/// Along a smooth stretch any move fits about as well, so it must gain this share of what a move of its length can.
const MIN_SHARE_OF_GAIN: f32 = 0.2;
/// A move that gains the first correlation is clear if both planes agree on it. With the second it is beyond doubt.
const MIN_GAINS: [f32; 2] = [0.085, 0.4];
/// A likeness and a gain that make a move worth trying, where compression has left little of chroma's detail.
const MIN_HINT: [f32; 2] = [0.12, 0.04];

/// `agrees` says that the other plane lies at the same place.
pub fn is_chroma_found(Shift { likeness, gain, cells, is_rough, .. }: Shift, agrees: bool) -> bool {
    let possible = likeness * (cells * cells / 4.0).min(1.0) as f32;
    !is_rough && likeness >= MIN_CHROMA_LIKENESS[usize::from(agrees)] && gain + 0.02 >= MIN_SHARE_OF_GAIN * possible
}

pub fn is_chroma_hinted(Shift { likeness, gain, .. }: Shift) -> bool {
    likeness >= MIN_HINT[0] && gain >= MIN_HINT[1]
}

/// A move of this share of the frame is of several cells, so it changes their colours wherever it can be seen.
const MIN_SHARE_IN_CELLS: f64 = 0.06;

pub fn should_show_in_cells(share: f64) -> bool {
    share >= MIN_SHARE_IN_CELLS
}

/// How strongly the detail alone speaks for a displacement, from the weakest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    /// It only says where to try the colours.
    Hint,
    Faint,
    Clear,
    /// It shows whatever the colours are.
    Plain,
}

pub fn sign_of_displacement(gain: f32, agrees: bool) -> Sign {
    let weaker = if agrees && gain >= MIN_GAINS[0] { Sign::Clear } else { Sign::Faint };
    if gain >= MIN_GAINS[1] { Sign::Plain } else { weaker }
}

/// The share of the colours' cost that a move may leave: to bear out a faint sign, and to stand by itself.
const MAX_COST_AFTER_MOVE: [f32; 2] = [0.97, 0.88];

pub fn mends_colours(cost: f32, in_place: f32, has_sign: bool) -> bool {
    cost + LEAST_COST < MAX_COST_AFTER_MOVE[usize::from(!has_sign)] * (in_place + LEAST_COST)
}

/// How many texels from luma a siting can put chroma. `scale` is the screenshot's pixels to a texel.
pub fn siting_reach(axis: usize, scale: f64) -> f64 {
    MAX_SITING_TEXELS[axis] + MAX_SITING_PIXELS[axis] / scale
}

/// The same for nearly all players, which scale chroma from the frame's own planes: texels, and pixels.
const USUAL_SITING_TEXELS: [f64; 2] = [0.7, 1.1];
const USUAL_SITING_PIXELS: f64 = 0.22;

/// A slip by one texel of chroma.
const SLIP_TEXELS: f64 = 2.0;

/// It is there to catch a slip. At full size `siting_reach` does that, and in a tiny video neither can.
pub fn usual_reach(axis: usize, scale: f64) -> f64 {
    let usual = USUAL_SITING_TEXELS[axis] + USUAL_SITING_PIXELS / scale;
    if scale < 1.0 && usual < SLIP_TEXELS { usual } else { siting_reach(axis, scale) }
}

pub fn is_displaced(by: Measure, reach: f64) -> bool {
    by.value.abs() - 2.0 * by.error > reach
}

pub fn are_alike(one: Measure, other: Measure, reach: f64) -> bool {
    !is_displaced(Measure { value: one.value - other.value, error: one.error.hypot(other.error) }, reach)
}

pub fn is_other_memory(miss: f32) -> bool {
    miss >= MIN_OTHER_MEMORY
}

/// The typical error, in levels, within which HDR video's signal is shown as it is, or a fault under a tone mapping is sure.
const MAX_EXACT_ERROR: f32 = 2.2;
/// A curve is PQ's own if it is within this many levels of it, over at least this many stops.
const MAX_PQ_MISS: f32 = 5.0;
const MIN_PQ_STOPS: f32 = 2.0;
/// The share of their saturation that darker colours must keep: in SDR, and in an HDR picture, whose curve is flatter.
const MIN_SATURATION: [f32; 2] = [0.35, 0.15];
/// The saturations that tone mappers and displays' curves give them.
const PLAIN_SATURATIONS: std::ops::Range<f32> = 0.8..1.25;
/// Light is shown as the peak is within this many levels. Highlights are clipped if this share of the frame is this
/// many times brighter than the least such light.
const MAX_LEVELS_BELOW_PEAK: f32 = 2.0;
const MIN_CLIPPED_SHARE: f32 = 0.005;
const MIN_CLIPPED_RATIO: f32 = 2.0;

/// Colours that have moved less than this share of the way to BT.709's were left as they are.
const MAX_UNCONVERTED_SHARE: f32 = 0.25;

pub fn is_unconverted(share: f32) -> bool {
    share < MAX_UNCONVERTED_SHARE
}

pub fn is_exact(error: f32) -> bool {
    error < MAX_EXACT_ERROR
}

/// Below this many nits a tone mapper's curve can be PQ's own, so a dark scene is told by its highlights.
const MAX_SHADOW_NITS: f32 = 15.0;

pub fn is_in_shadow(nits: f32) -> bool {
    nits < MAX_SHADOW_NITS
}

pub fn is_pq_curve(miss: f32, stops: f32) -> bool {
    miss < MAX_PQ_MISS && stops >= MIN_PQ_STOPS
}

pub fn keeps_colour(saturation: f32, is_hdr: bool) -> bool {
    saturation >= MIN_SATURATION[usize::from(is_hdr)]
}

pub fn is_plain_saturation(saturation: f32) -> bool {
    PLAIN_SATURATIONS.contains(&saturation)
}

/// A fault may need duller colours than those, down to this, if the right picture needs duller ones still.
const MIN_LIKELY_SATURATION: f32 = 0.65;

pub fn is_likely_saturation(saturation: f32, of_right: f32) -> bool {
    is_plain_saturation(saturation) || (MIN_LIKELY_SATURATION.max(of_right)..1.0).contains(&saturation)
}

pub fn is_level_with_peak(level: f32, peak: f32) -> bool {
    level >= peak - MAX_LEVELS_BELOW_PEAK
}

/// `knee` and `lights` are in nits.
pub fn is_clipped(knee: f32, lights: &[f32]) -> bool {
    lights.iter().filter(|&&nits| nits >= MIN_CLIPPED_RATIO * knee).count() as f32
        >= MIN_CLIPPED_SHARE * lights.len() as f32
}

/// With no right picture, rows are skewed if moving each by at least this many pixels takes away this share of their
/// differences, which must be this many levels.
const MIN_SKEW: isize = 4;
const MIN_SKEW_GAIN: f32 = 0.7;
const MIN_ROW_DIFFERENCE: f32 = 8.0;

pub fn is_skewed(by: isize, gain: f32, difference: f32) -> bool {
    by.abs() >= MIN_SKEW && gain >= MIN_SKEW_GAIN && difference >= MIN_ROW_DIFFERENCE
}

/// Below this share of cells that fit, a video is wrong all over.
const MAX_SHARE_BY_CHANCE: f32 = 0.3;
/// A pass on this share of a right picture ends the search among its rectangles.
const MIN_WHOLE_SHARE: f64 = 0.9;
/// How much more a later pairing of rectangles must fit.
const MIN_PAIRING_GAIN: f32 = 0.2;

/// A rectangle that is this share of a right picture is in no window.
const MIN_BARE_SHARE: f64 = 0.5;

pub fn is_bare_video(share_of_picture: f64) -> bool {
    share_of_picture >= MIN_BARE_SHARE
}

pub fn fits_nowhere(share: f32) -> bool {
    share < MAX_SHARE_BY_CHANCE
}

pub fn is_whole_picture(share_of_picture: f64, share_that_fits: f32) -> bool {
    share_of_picture >= MIN_WHOLE_SHARE && fits_without_edges(share_that_fits)
}

pub fn is_better_pairing(worth: f32, earlier: f32) -> bool {
    worth > earlier + MIN_PAIRING_GAIN
}

/// How much larger a share of the video one reading of the files must fit, to take the place of one with a like verdict.
const MIN_GAIN_AMONG_READINGS: f32 = 0.02;

pub fn is_better_reading(share: f32, other: f32) -> bool {
    share > other + MIN_GAIN_AMONG_READINGS
}
