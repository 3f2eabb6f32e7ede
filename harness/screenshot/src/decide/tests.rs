//! Each threshold, just inside and just outside. The figures are written out, so that a changed limit fails here.

use chromacheck_core::model::Filter;

use super::examination::{Doubt, Fit, Grounds};
use super::thresholds::*;
use crate::fit::blend::SeeThrough;
use crate::fit::chroma::Measure;
use crate::fit::edges::Smear;
use crate::fit::evidence::{Agreement, Votes};
use crate::fit::shift::Shift;
use crate::placement::Area;

const NUDGE: f32 = 0.0005;
const OUTLINE: Area = Area([[0.0, 100.0], [0.0, 50.0]]);
const EXACT: Agreement = Agreement {
    share: 1.0,
    middle_share: 1.0,
    discoloured: 0.0,
    discoloured_middle: 0.0,
    looseness: 0.0,
    middle_miss: 0.0,
    error: 0.0,
    is_lossy: false,
};

#[track_caller]
fn holds_above(limit: f32, holds: impl Fn(f32) -> bool) {
    assert_eq!([limit - NUDGE, limit + NUDGE].map(holds), [false, true]);
}

#[track_caller]
fn holds_below(limit: f32, holds: impl Fn(f32) -> bool) {
    holds_above(limit, |value| !holds(value));
}

#[track_caller]
fn holds_from(least: usize, holds: impl Fn(usize) -> bool) {
    assert_eq!([least - 1, least].map(holds), [false, true]);
}

#[test]
fn finding_the_video() {
    holds_above(0.45, |likeness| is_found(likeness, true));
    holds_above(0.62, |likeness| is_found(likeness, false));
    holds_above(0.97, is_clean);
    holds_above(0.7, fits_without_edges);
    holds_above(0.65, |share| is_better_placed(share, true, 0.8));
    holds_above(0.8, |share| is_better_placed(share, false, 0.8));
    holds_above(0.25, |patterned| grounds(patterned, 0.0) == Grounds::Pattern);
    holds_above(60.0, |tint| grounds(0.0, tint) == Grounds::Colour);
    holds_above(0.7, |black| is_black(black, 0.0));
    holds_below(0.0714, |coloured| is_black(0.8, coloured));
}

#[test]
fn refuting() {
    let votes = |first, second, differing| Votes { first, second, differing };
    holds_from(6, |first| cells_refute(votes(first, 0, 10), 100));
    holds_from(20, |first| cells_refute(votes(first, 0, 30), 1200));
    holds_from(40, |first| cells_refute(votes(first, 10, 60), 100));
    holds_from(25, |first| cells_refute(votes(first, 0, 100), 100));
    holds_from(12, |first| spots_refute(votes(first, 0, 20)));
    holds_from(40, |first| spots_refute(votes(first, 10, 60)));
    holds_from(40, |first| spots_refute(votes(first, 0, 100)));
}

#[test]
fn accepting_an_explanation() {
    let alone = |fit| is_explained(fit, fit, true);
    holds_above(0.6, |share| alone(Agreement { share, middle_share: 0.0, ..EXACT }));
    holds_above(0.75, |middle_share| alone(Agreement { share: 0.5, middle_share, ..EXACT }));
    holds_above(0.45, |share| alone(Agreement { share, ..EXACT }));
    holds_below(0.12, |discoloured| alone(Agreement { discoloured, ..EXACT }));
    holds_below(5.0, |looseness| alone(Agreement { looseness, ..EXACT }));
    let discoloured = |share, error| Agreement { share, error, discoloured: 0.2, ..EXACT };
    let of_fault = |fit| is_explained(fit, fit, false);
    holds_above(0.75, |share| of_fault(discoloured(share, 0.0)));
    holds_below(1.5, |error| of_fault(discoloured(0.8, error)));
    assert!(!alone(discoloured(0.8, 0.0)), "other hues may be a fault, so they are not passed");
    holds_above(0.4, |share| has_its_pattern(share, 1.0));
    holds_above(0.25, |patterned| has_its_pattern(1.0, patterned));
    let loose = |share| Agreement { share, looseness: 9.0, error: 9.0, ..EXACT };
    holds_above(0.95, |share| is_explained(loose(share), EXACT, true));
    holds_above(0.8, |share| is_explained(loose(share), EXACT, false));
}

#[test]
fn being_sure_of_a_fault() {
    let sure = |best| is_sure(EXACT, best, false);
    holds_above(0.6, |share| sure(Agreement { share, ..EXACT }));
    holds_above(0.8, |middle_share| sure(Agreement { middle_share, ..EXACT }));
    holds_below(3.5, |looseness| sure(Agreement { looseness, ..EXACT }));
    holds_below(5.0, |error| sure(Agreement { error, ..EXACT }));
    holds_below(1.8, |error| is_sure(Agreement { error, ..EXACT }, EXACT, true));
    holds_below(5.0, is_crushed);
}

#[test]
fn suspecting_a_fault_that_has_no_model() {
    let strained = Agreement { middle_miss: 9.0, middle_share: 0.5, ..EXACT };
    holds_above(2.4, |middle_miss| is_strained(Agreement { middle_miss, ..strained }));
    holds_below(0.95, |middle_share| is_strained(Agreement { middle_share, ..strained }));
    holds_above(5.0, |error| is_strained(Agreement { error, is_lossy: true, ..strained }));
    holds_above(0.05, |recoloured| is_recoloured(recoloured, EXACT));
    holds_above(0.03, |recoloured| is_recoloured(recoloured, Agreement { discoloured_middle: 0.5, ..EXACT }));
    holds_above(0.08, |discoloured_middle| is_recoloured(0.04, Agreement { discoloured_middle, ..EXACT }));
}

#[test]
fn choosing_between_explanations() {
    holds_below(0.102, |cost| is_tied(cost, 0.1));
    holds_below(0.35, |cost| is_clearly_better(cost, 0.5));
    holds_above(5.0, |moved| is_visible(&[moved; 10]));
    holds_from(20, |moved| is_visible(&[vec![9.0; moved], vec![0.0; 990 - moved]].concat()));
}

#[test]
fn naming_a_scrambled_picture() {
    holds_below(0.7, is_unlike);
    holds_above(0.7, |best| scrambling(best, None, false).is_some());
    holds_above(0.8, |best| scrambling(best, None, false) == Some(None));
    holds_above(0.8, |best| scrambling(best, None, true).is_some());
    holds_above(0.95, |best| scrambling(best, None, true) == Some(None));
    holds_above(0.8, |best| scrambling(best, Some(0.79), false) == Some(Some(Doubt::Rivals)));
    holds_above(0.88, |best| scrambling(best, Some(0.8), false) == Some(None));
    holds_above(0.88, |best| scrambling(best, Some(0.8), true).is_some());
    holds_above(0.87, |correlation| is_rival(correlation, 0.9));
}

#[test]
fn measuring_chroma() {
    let measure = |value: f32, error: f32| Measure { value: value.into(), error: error.into() };
    holds_below(0.98, |scale| is_downscaled(scale.into()));
    holds_above(0.3, |steps| chroma_filter(measure(steps, 0.0), true) == Some(Filter::Nearest));
    holds_below(0.1, |error| chroma_filter(measure(0.6, error), true) == Some(Filter::Nearest));
    holds_below(0.09, |steps| chroma_filter(measure(steps, 0.01), false) == Some(Filter::Linear));
    assert_eq!(chroma_filter(measure(0.0, 0.0), true), None);
    holds_above(-0.04, |steps| may_be_steps(measure(steps, 0.02)));
    holds_below(0.3, |displacement| is_sited(measure(-displacement, 0.0)));
    holds_below(0.15, |error| is_sited(measure(0.1, error)));
    holds_below(0.2, |displacement| is_surely_sited(measure(-displacement, 0.0)));
}

#[test]
fn judging_with_no_right_picture() {
    holds_above(0.75, |share| is_a_picture_in_palette(share, 50, 50));
    holds_from(12, |shades| is_a_picture_in_palette(1.0, shades, 50));
    holds_from(12, |turns| is_a_picture_in_palette(1.0, 50, turns));
    holds_below(5.0, |error| is_empty_green(error, 1.0));
    holds_above(0.7, |share| is_empty_green(0.0, share));
    holds_from(4, |by| is_skewed(-(by as isize), 1.0, 50.0));
    holds_above(0.7, |gain| is_skewed(9, gain, 50.0));
    holds_above(8.0, |difference| is_skewed(9, 1.0, difference));
}

#[test]
fn choosing_a_place() {
    holds_above(0.45, |side| is_framed([side, 1.0, 1.0, 1.0], 2));
    holds_above(0.7, |each| is_framed([each; 4], 0));
    holds_from(3, |of_screen| !is_framed([1.0; 4], of_screen));
    holds_above(0.85, is_kin);
    holds_above(10.0, |error| is_far_out(Fit::Colours { share: 1.0, error }));
    holds_above(0.99, is_exactly_kin);
    holds_above(3.5, |error| is_rough(Fit::Colours { share: 1.0, error }));
    holds_below(7.5, |error| price_of_outline(error, 0.0) < price_of_outline(5.0, 0.1));
    holds_above(0.35, may_be_found);
    holds_above(0.85, is_surely_whole);
    holds_above(0.75, is_found_if_flat);
    holds_above(0.58, |likeness| is_better_found(likeness, 0.5));
    holds_above(0.72, |likeness| is_same_frame(likeness, 0.8));
    holds_above(0.88, |likeness| is_placed(likeness, [0.0; 4]));
    holds_above(0.75, |likeness| is_placed(likeness, [1.0, 0.0, 0.0, 0.0]));
    holds_below(0.75, |share| is_too_loose_to_pass(Fit::Colours { share, error: 4.0 }, None));
    holds_above(1.2, |miss| is_too_loose_to_pass(Fit::Colours { share: 0.7, error: 4.0 }, Some(miss)));
    holds_above(3.5, |error| is_too_loose_to_pass(Fit::Colours { share: 0.7, error }, None));
    holds_from(3, |cells| !is_strip(cells));
    holds_below(0.45, |share| is_small_part(share.into()));
    holds_above(0.6, |third| is_placed(0.0, [1.0, 0.0, third, 1.0]));
    holds_above(0.5, is_plain);
    holds_below(1.012, |stretch| has_shape(stretch.into()));
    let moved = |from: f32, to: f32| is_slid(Area([[from.into(), (100.0 + to).into()], [0.0, 50.0]]), OUTLINE);
    holds_above(2.5, |by| moved(by, 9.0));
    holds_above(2.5, |by| moved(-9.0, -by));
    assert!(!moved(-9.0, 9.0) && !moved(0.0, -9.0), "a zoom and padding are no slide");
    holds_below(15.0, is_near_a_model);
    holds_above(0.975, |overlap| is_same_place(overlap.into()));
    holds_above(0.9, |overlap| is_a_nudge(overlap.into()));
    holds_above(0.85, is_mostly_fitted);
    holds_above(0.4, is_worth_keeping);
    holds_above(0.58, |share| fits_more(share, 0.5));
    holds_below(0.485, |share| fits_less(share, 0.5));
    holds_above(0.52, |share| is_better_reading(share, 0.5));
    holds_above(2.5, |pixels| is_misplaced(pixels.into(), true));
    holds_above(0.5, |pixels| is_misplaced(pixels.into(), false));
}

#[test]
fn weighing_one_place_against_another() {
    const PLAIN: Witnesses = Witnesses {
        likeness: 0.0,
        borders: [Some(0.0); 4],
        stretch: 1.0,
        shown: 1.0,
        pixels: 1.0,
        is_turned: false,
        kinship: 0.0,
    };
    let bordered = |side| Witnesses { borders: [side, Some(0.0), Some(0.0), Some(0.0)], ..PLAIN };
    for (witnesses, worth) in [
        (PLAIN, 0.0),
        (Witnesses { likeness: 1.0, ..PLAIN }, 4.1),
        (Witnesses { kinship: 1.0, ..PLAIN }, 3.3),
        (bordered(Some(0.5)), 0.95 / 4.0),
        (bordered(None), 0.15),
        (Witnesses { pixels: std::f64::consts::E, ..PLAIN }, 2.2),
        (Witnesses { shown: 0.5, ..PLAIN }, -0.7),
        (Witnesses { is_turned: true, ..PLAIN }, -1.4),
        (Witnesses { stretch: 0.025f64.exp(), ..PLAIN }, -1.1),
        (Witnesses { stretch: 2.0, ..PLAIN }, -2.2),
    ] {
        holds_above(worth, |limit| worth_of_place(witnesses) < limit);
    }
    holds_above(0.7 - 0.57, |limit| worth_of_fit(Fit::Colours { share: 0.5, error: 1f32.exp_m1() }) < limit);
}

#[test]
fn finding_a_window() {
    holds_above(0.15, |share| is_window(share.into()));
    holds_below(0.96, |share| is_window(share.into()));
    holds_above(0.9, |ratio| is_whole_window(ratio.into(), true, true));
    holds_above(0.9, |ratio| is_whole_window(ratio.into(), false, false));
    holds_above(2.0, |ratio| is_whole_window(ratio.into(), true, false));
    assert!(is_whole_window(0.1, false, true), "wrong colours cannot find a window that borders have found");
    holds_above(0.03, |share| is_cut(share.into()));
    holds_below(0.23, |cut| is_centred([0.2, cut.into()]));
    holds_above(0.6, is_border);
    holds_below(8.0, |spread| is_black_bar(spread, 0.0));
    holds_below(30.0, |level| is_black_bar(0.0, level));
}

#[test]
fn telling_an_overlay_from_a_fault() {
    holds_above(0.25, |share| is_right_in_part(Agreement { share, ..EXACT }, 1.0));
    holds_above(0.12, |patterned| is_right_in_part(EXACT, patterned));
    holds_below(2.5, |looseness| is_right_in_part(Agreement { looseness, ..EXACT }, 1.0));
    holds_from(31, |stained| is_stain(stained, 101));
    holds_from(8, |stained| is_stained(stained, 100, false));
    holds_from(13, |stained| is_stained(stained, 1296, false));
    holds_from(65, |stained| is_stained(stained, 1296, true));
    holds_above(0.7, is_one_cover);
    holds_above(0.93, follows_the_video);
    holds_above(0.55, |likeness| shows_where_it_does_not_fit(likeness, 0.3));
    holds_above(0.24, |discoloured| is_discoloured(Agreement { discoloured, ..EXACT }));
    holds_below(16.0, |error| slight_error(&[error; 50], 1000).is_some());
    holds_from(26, |cells| slight_error(&vec![9.0; cells], 1001) == Some(9.0));
}

#[test]
fn weighing_a_fault_against_colour_management() {
    let plain = |cost, is_rare| standing([cost, 0.97], [Freedom::None; 2], is_rare);
    holds_below(0.59, |cost| plain(cost, false) == Standing::Better);
    holds_above(0.77, |cost| plain(cost, false) == Standing::Worse);
    holds_above(0.61, |cost| plain(cost, true) == Standing::Worse);
    holds_below(0.838, |cost| standing([cost, 0.97], [Freedom::None, Freedom::Usual], false) == Standing::Better);
    holds_below(0.497, |cost| standing([cost, 0.47], [Freedom::None, Freedom::Fitted], false) == Standing::Better);
    holds_below(0.652, |cost| standing([cost, 0.47], [Freedom::None, Freedom::Mapped], false) == Standing::Better);
    holds_above(0.97, |cost| is_far_worse(cost, 0.67));
    for (is_strained, better, as_good) in [(false, 0.52, 0.67), (true, 0.82, 1.07)] {
        holds_below(better, |cost| standing_when_mapped([cost, 0.97], is_strained) == Standing::Better);
        holds_above(as_good, |cost| standing_when_mapped([cost, 0.97], is_strained) == Standing::Worse);
    }
    let price = price_when_mapped(0.97, 0, Standing::AsGood);
    holds_below(0.97 / 1.15 - 0.0039, |cost| price_when_mapped(cost, 1, Standing::AsGood) < price);
    holds_below(1.47, |cost| price_when_mapped(cost, 0, Standing::Better) < price);
}

#[test]
fn naming_a_blend() {
    holds_above(0.7888, may_be_narrow);
    holds_above(0.1, |alpha| is_blend(alpha, [0.0; 3]));
    holds_below(0.95, |alpha| is_blend(alpha, [0.0; 3]));
    holds_below(285.0, |red| is_blend(0.5, [red, 0.0, 0.0]));
    assert!(!is_blend(219.0 / 255.0, [113.0; 3]), "that is narrow range");
    let even = SeeThrough { alphas: [0.6; 3], consistency: 1.0, possible: 1.0, unblended: 0.0 };
    holds_below(0.685, |red| is_see_through(SeeThrough { alphas: [red, 0.6, 0.6], ..even }));
    holds_above(0.4, |consistency| is_see_through(SeeThrough { consistency, ..even }));
    holds_above(0.8, |possible| is_see_through(SeeThrough { possible, ..even }));
    holds_below(0.2, |unblended| is_see_through(SeeThrough { unblended, ..even }));
}

#[test]
fn naming_green_at_an_edge() {
    holds_above(0.3, |unlike| is_band(1, unlike));
    holds_from(1, |pixels| is_band(pixels, 1.0));
    holds_above(5.0, |excess| is_green_line(excess, Smear::default(), false));
    holds_above(6.5, |excess| is_green_line(excess, Smear::default(), true));
    holds_above(0.0, |purity| is_green_line(9.0, Smear { purity, ..Smear::default() }, true));
    holds_above(0.15, |share| is_more_than_padding(share.into()));
    holds_above(5.0, has_luma);
    let row = Smear { green: 130.0, purity: 130.0, ..Smear::default() };
    holds_above(60.0, |green| may_be_padding(Smear { green, ..row }, false));
    holds_above(20.0, |green| may_be_padding(Smear { green, ..row }, true));
    holds_above(25.0, |purity| may_be_padding(Smear { purity, ..row }, true));
    holds_below(40.0, |beside| may_be_padding(Smear { beside, ..row }, true));
    holds_below(14.0, |shade| may_be_padding(Smear { shade, ..row }, true));
    holds_above(8.0, |band| may_be_padding(Smear { band, ..Smear::default() }, true));
}

#[test]
fn naming_displaced_chroma() {
    let measure = |value: f32, error: f32| Measure { value: value.into(), error: error.into() };
    let in_place = Shift { by: [Measure::default(); 2], likeness: 1.0, gain: 0.0, cells: 0.0, is_rough: false };
    holds_above(0.5, |likeness| is_chroma_found(Shift { likeness, ..in_place }, false));
    holds_above(0.35, |likeness| is_chroma_found(Shift { likeness, ..in_place }, true));
    holds_above(0.18, |gain| is_chroma_found(Shift { gain, cells: 9.0, ..in_place }, false));
    holds_above(0.03, |gain| is_chroma_found(Shift { gain, cells: 1.0, ..in_place }, false));
    assert!(!is_chroma_found(Shift { is_rough: true, ..in_place }, true));
    holds_above(0.12, |likeness| is_chroma_hinted(Shift { likeness, gain: 0.1, ..in_place }));
    holds_above(0.04, |gain| is_chroma_hinted(Shift { gain, ..in_place }));
    holds_above(0.085, |gain| sign_of_displacement(gain, true) == Sign::Clear);
    holds_above(0.4, |gain| sign_of_displacement(gain, false) != Sign::Faint);
    holds_below(0.41, |cost| mends_colours(cost, 0.47, false));
    holds_below(0.455, |cost| mends_colours(cost, 0.47, true));
    holds_above(0.5, |by| is_off_its_siting(measure(-by, 0.1)));
    holds_above(0.6, |by| is_off_its_siting(measure(by, 0.2)));
    holds_above(0.7, |by| is_whole_step([measure(0.0, 0.0), measure(-by, 0.0)]));
    holds_above(0.06, |share| should_show_in_cells(share.into()));
    assert_eq!([siting_reach(0, 0.5), siting_reach(1, 0.5)], [1.55, 2.0]);
    holds_above(1.14, |by| is_displaced(measure(by, 0.0), usual_reach(0, 0.5)));
    holds_above(1.54, |by| is_displaced(measure(by, 0.0), usual_reach(1, 0.5)));
    holds_above(1.7, |by| is_displaced(measure(-by, 0.2), 1.3));
    holds_below(6.3, |by| are_alike(measure(by, 0.0), measure(5.0, 0.0), 1.3));
    holds_above(12.0, is_other_memory);
    holds_above(0.7, |correlation| is_chroma_scrambled(correlation, f32::NAN));
    holds_above(0.88, |correlation| is_chroma_scrambled(correlation, 0.8));
}

#[test]
fn naming_a_large_offset() {
    holds_below(9.0, |error| may_be_offset(error, 10.0));
    holds_below(25.0, |error| may_be_offset(error, 50.0));
    let fit = |share, error| Fit::Colours { share, error };
    holds_below(1.325, |error| is_offset_better(fit(0.5, error), fit(0.5, 2.0), 1.0, true));
    holds_above(0.98, |share| is_offset_better(fit(share, 2.0), fit(0.9, 2.0), 0.5, true));
    holds_above(0.435, |share| is_offset_better(fit(share, 1.0), fit(0.9, 2.0), 0.5, true));
    holds_above(0.58, |share| is_offset_better(fit(share, 2.0), fit(0.5, 2.0), 1.0, false));
}

#[test]
fn judging_hdr() {
    holds_below(15.0, is_in_shadow);
    holds_below(0.02, |discoloured_middle| keeps_hues(Agreement { discoloured_middle, ..EXACT }));
    holds_below(2.2, is_exact);
    holds_below(0.25, is_unconverted);
    holds_below(5.0, |miss| is_pq_curve(miss, 9.0));
    holds_above(2.0, |stops| is_pq_curve(0.0, stops));
    holds_above(0.35, |saturation| keeps_colour(saturation, false));
    holds_above(0.15, |saturation| keeps_colour(saturation, true));
    holds_above(0.8, is_plain_saturation);
    holds_below(1.25, is_plain_saturation);
    holds_above(0.65, |saturation| is_likely_saturation(saturation, 0.4));
    holds_above(0.7, |saturation| is_likely_saturation(saturation, 0.7));
    holds_above(198.0, |level| is_level_with_peak(level, 200.0));
    holds_above(400.0, |nits| is_clipped(200.0, &[nits]));
    holds_from(5, |bright| is_clipped(200.0, &[vec![900.0; bright], vec![0.0; 990 - bright]].concat()));
}

#[test]
fn pairing_with_a_right_picture() {
    holds_below(0.3, fits_nowhere);
    holds_above(0.5, |share| is_bare_video(share.into()));
    holds_above(0.9, |share| is_whole_picture(share.into(), 1.0));
    holds_above(0.7, |fits| is_whole_picture(1.0, fits));
    holds_above(0.7, |worth| is_better_pairing(worth, 0.5));
}
