//! Tests of the reference against worked values and the Khronos suite's model.

use itertools::iproduct;
use proptest::prelude::*;
use proptest::sample::select;

use chromacheck_core::frame::{Format, Pattern, Picture};
use chromacheck_core::model::words::Word;
use chromacheck_core::model::{ColourModel, Filter, Range, SamplerState, Siting, Size};
use chromacheck_core::testing::property;

use super::*;

fn flat(format: &str, codes: [u16; 3]) -> Picture {
    Picture::from_fn(format.parse().unwrap(), Size::new(8, 8), |channel, _, _| codes[channel])
}

fn at_centres(picture: &Picture, state: SamplerState, explicit: bool) -> Expectation<'_> {
    Expectation::of_ycbcr(&[Sampling::new(picture, state, explicit)], View::of_centres(picture.size()))
}

fn filtered(filter: Filter, chroma_filter: Filter, siting: Siting) -> SamplerState {
    SamplerState { filter, chroma_filter, siting: [siting; 2], ..SamplerState::default() }
}

/// Luma 100, and Cb 40, 80, 160, 200 along x.
fn chroma_steps() -> Picture {
    Picture::from_fn(Format::NV12, Size::new(8, 2), |channel, x, _| {
        [100, [40, 80, 160, 200][x as usize % 4], 128][channel]
    })
}

fn cb_along(expectation: &Expectation) -> Vec<f64> {
    (0..expectation.picture().size.width as usize).map(|x| expectation.codes(x, 0).unwrap()[1]).collect()
}

#[test]
fn conversion_gives_the_values_worked_from_the_specification() {
    let rows = [
        ("nv12", ColourModel::Bt601, Range::Narrow, [81, 90, 240], [0.997804, -0.001884, -0.003803]),
        ("nv12", ColourModel::Bt709, Range::Narrow, [63, 102, 240], [1.002012, 0.002293, -0.000770]),
        ("nv12", ColourModel::Bt709, Range::Full, [128, 64, 192], [0.897205, 0.431485, 0.036242]),
        ("p010", ColourModel::Bt2020, Range::Narrow, [502, 300, 700], [0.809403, 0.419052, 0.054847]),
        ("nv12", ColourModel::YcbcrIdentity, Range::Narrow, [235, 16, 184], [0.25, 1.0, -0.5]),
        ("p016", ColourModel::RgbIdentity, Range::Narrow, [65535, 0, 13107], [0.2, 1.0, 0.0]),
    ];
    for (format, model, range, codes, colour) in rows {
        let picture = flat(format, codes);
        let exact = at_centres(&picture, SamplerState { model, range, ..SamplerState::default() }, false).exact(3, 3);
        assert!((0..3).all(|channel| (exact[channel] - colour[channel]).abs() < 1e-6), "{model} {range}: {exact:?}");
    }
}

#[test]
fn the_bounds_hold_those_of_the_khronos_model() {
    let picture = flat("nv12", [120, 90, 170]);
    let answer =
        at_centres(&picture, filtered(Filter::Nearest, Filter::Nearest, Siting::Midpoint), false).answers(2, 2)[0];
    for (bounds, [low, high]) in answer.bounds.iter().zip([[192.0, 201.0], [104.0, 111.0], [38.0, 46.0]]) {
        assert!(bounds.contains(low / 256.0) && bounds.contains(high / 256.0), "{bounds:?}");
        assert!(bounds.width() * 256.0 < high - low + 1.0, "{bounds:?}");
    }
}

#[test]
fn explicit_reconstruction_gives_the_hand_worked_values() {
    let picture = chroma_steps();
    let cb =
        |chroma_filter, siting| cb_along(&at_centres(&picture, filtered(Filter::Nearest, chroma_filter, siting), true));
    assert_eq!(cb(Filter::Nearest, Siting::Cosited), [40.0, 40.0, 80.0, 80.0, 160.0, 160.0, 200.0, 200.0]);
    assert_eq!(cb(Filter::Linear, Siting::Cosited), [40.0, 60.0, 80.0, 120.0, 160.0, 180.0, 200.0, 200.0]);
    assert_eq!(cb(Filter::Linear, Siting::Midpoint), [40.0, 50.0, 70.0, 100.0, 140.0, 170.0, 190.0, 200.0]);
}

#[test]
fn midpoint_differs_between_explicit_and_implicit_off_the_centres() {
    let picture = chroma_steps();
    let halfway = View { size: Size::new(4, 1), ..View::of_centres(picture.size()) };
    let state = filtered(Filter::Linear, Filter::Linear, Siting::Midpoint);
    let cb = |explicit| cb_along(&Expectation::of_ycbcr(&[Sampling::new(&picture, state, explicit)], halfway));
    assert_eq!(cb(false), [40.0, 80.0, 160.0, 200.0]);
    assert_eq!(cb(true), [45.0, 85.0, 155.0, 195.0]);
}

#[test]
fn a_tie_takes_either_texel_and_nothing_between() {
    let picture = chroma_steps();
    let state =
        SamplerState { model: ColourModel::RgbIdentity, ..filtered(Filter::Nearest, Filter::Nearest, Siting::Cosited) };
    let expectation = at_centres(&picture, state, false);
    let permits =
        |x, cb: f64| matches!(expectation.fit(x, 0, [128.0 / 255.0, 100.0 / 255.0, cb / 255.0, 1.0]), Fit::Inside(_));
    assert_eq!([80.0, 120.0, 160.0].map(|cb| permits(3, cb)), [true, false, true]);
    assert_eq!([40.0, 80.0, 160.0].map(|cb| permits(2, cb)), [false, true, false]);
}

#[test]
fn each_clamp_is_optional_and_nothing_lies_between() {
    let picture = flat("nv12", [255, 128, 16]);
    let expectation = at_centres(&picture, filtered(Filter::Nearest, Filter::Nearest, Siting::Midpoint), false);
    let permits = |[r, g, b]: [f64; 3]| matches!(expectation.fit(0, 0, [r, g, b, 1.0]), Fit::Inside(_));
    assert!(permits([0.303924, 1.325386, 1.091324]));
    assert!(permits([0.303924, 1.0, 1.0]));
    assert!(permits([0.2126, 1.234062, 1.0]));
    assert!(permits([0.303924, 1.0, 1.091324]));
    assert!(!permits([0.258, 1.0, 1.0]));
    assert!(!permits([0.303924, 1.16, 1.091324]));
}

fn states() -> impl Strategy<Value = SamplerState> {
    let (sitings, filters) = (|| select(Siting::ALL), || select(Filter::ALL));
    (select(ColourModel::ALL), select(Range::ALL), [sitings(), sitings()], filters(), filters(), any::<[bool; 2]>())
        .prop_map(|(model, range, siting, filter, chroma_filter, [force_explicit, swap_chroma])| SamplerState {
            model,
            range,
            siting,
            filter,
            chroma_filter,
            force_explicit,
            swap_chroma,
            ..SamplerState::default()
        })
}

#[test]
fn every_exact_value_lies_inside_its_interval_and_the_shortcut_agrees() {
    let patterns = select(&[Pattern::Noise, Pattern::Extremes][..]);
    property(
        (select(Format::ALL), patterns, states(), 1..9u32, -0.02..0.02f64),
        |(format, pattern, state, width, nudge)| {
            let picture = pattern.draw(format, Size::new(6, 4), width.into());
            let view = View { size: Size::new(width, 3), uv: [-0.25, 1.25], ..View::of_centres(picture.size()) };
            let expectation = Expectation::of_ycbcr(&[Sampling::new(&picture, state, state.force_explicit)], view);
            for (x, y) in iproduct!(0..width as usize, 0..3) {
                let answers = expectation.answers(x, y);
                assert_eq!(answers[0].exact, expectation.exact(x, y));
                for answer in answers.iter() {
                    assert!(answer.permits(answer.exact));
                    let [r, g, b, a] = answer.exact;
                    let value = [r + nudge, g - nudge, b, a];
                    let permitted = answers.iter().any(|answer| answer.permits(value));
                    assert_eq!(matches!(expectation.fit(x, y, value), Fit::Inside(_)), permitted);
                }
            }
        },
    );
}

#[test]
fn the_product_of_two_weights_may_be_snapped_to_the_sub_texel_grid() {
    let codes = [[48413, 8262], [15304, 54023]];
    let picture = Picture::from_fn("p416".parse().unwrap(), Size::new(2, 2), |_, x, y| codes[y as usize][x as usize]);
    let state = SamplerState { model: ColourModel::RgbIdentity, ..SamplerState::default() };
    // Both weights are 11/256. Their product, 0.47/256, snaps to 0 or to 1/256.
    let at = (0.5 + 11.0 / 256.0) / 2.0;
    let view = View { size: Size::new(1, 1), uv: [at - 0.25, at + 0.25], ..View::of_centres(picture.size()) };
    let expectation = Expectation::of_ycbcr(&[Sampling::new(&picture, state, false)], view);
    let permits = |product: f64| {
        let value =
            (48413.0 * (234.0 + product) + (8262.0 + 15304.0) * (11.0 - product) + 54023.0 * product) / 256.0 / 65535.0;
        matches!(expectation.fit(0, 0, [value, value, value, 1.0]), Fit::Inside(_))
    };
    assert_eq!([-2.0, 0.0, 1.0, 3.0].map(permits), [false, true, true, false]);
}

#[test]
fn a_shared_expectation_knows_a_picture_again_only_if_every_value_is_the_same() {
    let picture = Pattern::Noise.draw(Format::NV12, Size::new(6, 4), 1);
    let (images, view) = ([Sampling::new(&picture, SamplerState::default(), false)], View::of_centres(picture.size()));
    let right = Expectation::of_ycbcr(&images, view).picture();
    let mut wrong = right.clone();
    wrong.values[23][1] += 0.25;
    let wrong_pixels = |pixels| {
        crate::Comparator { expectation: Expectation::shared(&images, view), golden: None }.compare(pixels).wrong
    };
    assert_eq!([&right, &right, &wrong, &wrong, &right].map(wrong_pixels), [0, 0, 1, 1, 0]);
}

#[test]
fn a_value_just_inside_or_outside_any_bound_gets_the_verdict_of_the_full_intervals() {
    let patterns = select(&[Pattern::Noise, Pattern::Extremes][..]);
    property(
        (select(Format::ALL), patterns, states(), 1..9u32, 0..3usize),
        |(format, pattern, state, width, channel)| {
            let picture = pattern.draw(format, Size::new(6, 4), width.into());
            let view = View { size: Size::new(width, 3), uv: [-0.25, 1.25], ..View::of_centres(picture.size()) };
            let expectation = Expectation::of_ycbcr(&[Sampling::new(&picture, state, state.force_explicit)], view);
            for (x, y) in iproduct!(0..width as usize, 0..3) {
                let answers = expectation.answers(x, y);
                let (mut value, bounds) = (answers[0].exact, answers[0].bounds[channel]);
                for (bound, nudge) in iproduct!([bounds.low, bounds.high], [-1e-9, 1e-9]) {
                    value[channel] = bound + nudge;
                    let is_permitted = answers.iter().any(|answer| answer.permits(value));
                    assert_eq!(matches!(expectation.fit(x, y, value), Fit::Inside(_)), is_permitted);
                }
            }
        },
    );
}
