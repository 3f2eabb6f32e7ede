//! RGBA textures that between them span everything that a correct YCbCr sampler may give a shader.

use std::array::from_fn;

use itertools::{Itertools, iproduct};

use chromacheck_core::model::Size;
use chromacheck_core::request::Pixels;

use crate::reference::{Accuracy, Expectation, Sampling, View};

/// Stripe patterns make taps up to `2^STRIPE_BITS` texels apart err in opposite directions.
const STRIPE_BITS: u32 = 5;
/// How many texels away a chroma sample can still affect the result.
const REACH: usize = 2;
/// The precision of half floats, in which the twin texture may be stored.
const HALF_STEP: f64 = 1.0 / 1024.0;

/// Where, between texel centres, a linear filter over converted texels agrees with the YCbCr sampler.
#[derive(Clone, Copy, PartialEq)]
pub enum FilterAgreement {
    /// The two are the same function.
    Everywhere,
    WhereFlat,
}

/// The converted frame of one video, and how far each texel may be from it.
#[derive(Clone)]
pub struct TwinTexture {
    pub centre: Pixels,
    /// The frame under each optional clamp of the codes that changes it.
    clamped_codes: Vec<Pixels>,
    rounding: [f64; 3],
    /// The permitted error of each texel, in addition to `rounding`.
    slack: Vec<f32>,
}

/// One legal deviation from the exactly converted frame.
#[derive(Clone, Copy)]
pub struct Perturbation {
    /// The fraction of the permitted error to add to each channel, from -1 to 1.
    lean: [f64; 3],
    /// The axis and the bit of a texel's position that flip the sign of `lean`, which makes stripes.
    stripes: Option<(usize, u32)>,
    /// The index of the frame in `TwinTexture::clamped_codes` to start from, in place of the exact one.
    clamped_codes: Option<usize>,
    clamps_colour: bool,
    /// The video whose `lean` has the opposite sign to the others'.
    contrary: Option<usize>,
}

impl TwinTexture {
    /// `sampling` may be a fault model. `clamped` is the same sampling of each copy of the picture with clamped codes.
    pub fn new(
        size: Size,
        sampling: Sampling,
        clamped: &[Sampling],
        agreement: FilterAgreement,
        accuracy: Accuracy,
    ) -> Self {
        let centre = converted(size, sampling);
        let share = match agreement {
            // The weights snap to a grid, which in a chroma plane is twice as coarse.
            FilterAgreement::Everywhere => 2.0 * 0.5f32.powi(accuracy.sub_texel_bits as i32),
            // One texel's luma can combine with another's chroma, giving a colour outside the range of the two.
            FilterAgreement::WhereFlat => 2.0,
        };
        Self {
            clamped_codes: clamped.iter().map(|&it| converted(size, it)).filter(|it| *it != centre).collect(),
            rounding: rounding(sampling, accuracy),
            slack: unevenness(&centre).into_iter().map(|range| range * share).collect(),
            centre,
        }
    }

    /// A texture that gives `colour` everywhere, with no permitted error.
    pub fn flat(size: Size, colour: [f64; 4]) -> Self {
        let centre = Pixels::from_fn(size, |_, _| colour);
        Self { centre, clamped_codes: Vec::new(), rounding: [0.0; 3], slack: vec![0.0; size.area()] }
    }

    /// The texture with `perturbation` applied. `video` is its index among the shader's videos.
    pub fn perturbed(&self, perturbation: Perturbation, video: usize) -> Pixels {
        let base = perturbation.clamped_codes.and_then(|index| self.clamped_codes.get(index)).unwrap_or(&self.centre);
        Pixels::from_fn(base.size, |x, y| {
            let is_odd = perturbation.stripes.is_some_and(|(axis, bit)| [x, y][axis] >> bit & 1 == 1);
            let sign = if is_odd != (perturbation.contrary == Some(video)) { -1.0 } else { 1.0 };
            let slack = f64::from(self.slack[y * base.size.width as usize + x]);
            let mut colour = base.at(x, y);
            for (channel, value) in colour[..3].iter_mut().enumerate() {
                *value += sign * perturbation.lean[channel] * (self.rounding[channel] + slack);
                *value = if perturbation.clamps_colour { value.clamp(0.0, 1.0) } else { *value };
            }
            colour
        })
    }

    /// Pictures that are nothing like the frame: a pixel that none of them changes does not show this video.
    pub fn contrasts(&self) -> impl Iterator<Item = Pixels> {
        let changes: [fn([f64; 4]) -> [f64; 4]; 4] = [
            |[r, g, b, a]| [1.0 - r, 1.0 - g, 1.0 - b, a],
            |[r, g, b, a]| [g, b, r, a],
            |[.., a]| [0.0, 0.0, 0.0, a],
            |[.., a]| [1.0, 1.0, 1.0, a],
        ];
        changes.into_iter().map(|change| Pixels::from_fn(self.centre.size, |x, y| change(self.centre.at(x, y))))
    }

    fn leaves_the_gamut(&self) -> bool {
        self.centre.values.iter().flatten().any(|value| !(0.0..=1.0).contains(value))
    }
}

impl Perturbation {
    pub const CENTRE: Self =
        Self { lean: [0.0; 3], stripes: None, clamped_codes: None, clamps_colour: false, contrary: None };

    /// Every channel at one of its bounds. Each is followed by its opposite, and those that keep the hue come first.
    pub fn corners() -> impl Iterator<Item = Self> + Clone {
        let halves = [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];
        iproduct!(halves, [1.0, -1.0]).map(|(lean, sign)| Self { lean: lean.map(|end| sign * end), ..Self::CENTRE })
    }

    /// The perturbations to render. Each channel goes to its bounds separately, and half-way there too, since a shader
    /// need not be monotonic.
    pub fn all(videos: &[TwinTexture]) -> Vec<Self> {
        let leaning = |lean| Self { lean, ..Self::CENTRE };
        let ends = || [-1.0, 1.0];
        let corners = Self::corners().collect_vec();
        let inner = corners.iter().map(|corner| leaning(corner.lean.map(|end| end / 2.0)));
        // The channels get unequal errors, so that these do not cancel in a difference of two channels.
        let striped = iproduct!(0..2, 0..STRIPE_BITS, ends()).map(|(axis, bit, end)| Self {
            stripes: Some((axis, bit)),
            ..leaning(if bit % 2 == 0 { [end, 0.6 * end, end] } else { [0.6 * end, end, 0.8 * end] })
        });
        let code_clamps = videos.iter().map(|video| video.clamped_codes.len()).max().unwrap_or(0);
        let colour_clamps = [false].into_iter().chain(videos.iter().any(TwinTexture::leaves_the_gamut).then_some(true));
        let clamped = iproduct!([None].into_iter().chain((0..code_clamps).map(Some)), colour_clamps, &corners)
            .map(|(clamped_codes, clamps_colour, &corner)| Self { clamped_codes, clamps_colour, ..corner });
        let opposed = iproduct!(1..videos.len(), &corners).map(|(video, &it)| Self { contrary: Some(video), ..it });
        clamped.chain(inner).chain(striped).chain(opposed).collect()
    }
}

pub fn converted(size: Size, sampling: Sampling) -> Pixels {
    Expectation::of_ycbcr(&[sampling], View::of_centres(size)).picture()
}

/// Each channel's rounding error: the reference's widest bounds at scattered points between texel centres, where the
/// most terms are rounded.
fn rounding(sampling: Sampling, accuracy: Accuracy) -> [f64; 3] {
    const PLACES: usize = 7;
    let view = View { uv: [0.013, 0.991], accuracy, ..View::of_centres(Size::new(PLACES as u32, PLACES as u32)) };
    let expectation = Expectation::of_ycbcr(&[sampling], view);
    let answers = iproduct!(0..PLACES, 0..PLACES).filter_map(|(x, y)| expectation.answers(x, y).first().copied());
    answers.fold([HALF_STEP; 3], |widest, answer| {
        [0, 1, 2].map(|channel| {
            let (exact, bounds) = (answer.exact[channel], answer.bounds[channel]);
            widest[channel].max(bounds.high - exact).max(exact - bounds.low)
        })
    })
}

/// For each texel, the largest difference in any channel from a texel within `REACH`.
fn unevenness(picture: &Pixels) -> Vec<f32> {
    let (width, height) = (picture.size.width as usize, picture.size.height as usize);
    let near = |at: usize, length: usize| at.saturating_sub(REACH)..(at + REACH + 1).min(length);
    // These comparisons pass over NaN, as `min` and `max` do, and take one instruction for a whole texel.
    let hull = |[low, high]: [[f32; 4]; 2], [lower, higher]: [[f32; 4]; 2]| {
        let least = from_fn(|at| if lower[at] < low[at] { lower[at] } else { low[at] });
        [least, from_fn(|at| if higher[at] > high[at] { higher[at] } else { high[at] })]
    };
    const NOTHING: [[f32; 4]; 2] = [[f32::INFINITY; 4], [f32::NEG_INFINITY; 4]];
    let mut all = vec![0.0; picture.values.len()];
    picture.size.fill_rows(&mut all, |y, row| {
        let mut columns = vec![NOTHING; width];
        for others in near(y, height).map(|y| &picture.values[y * width..][..width]) {
            columns.iter_mut().zip(others).for_each(|(column, &other)| *column = hull(*column, [other; 2]));
        }
        for (x, (most, own)) in row.iter_mut().zip(&picture.values[y * width..]).enumerate() {
            let [low, high] = columns[near(x, width)].iter().copied().fold(NOTHING, hull);
            *most = (0..3).fold(0.0, |most: f32, at| most.max(high[at] - own[at]).max(own[at] - low[at]));
        }
    });
    all
}

#[cfg(test)]
mod tests {
    use chromacheck_core::testing::property;

    use super::*;

    #[test]
    fn unevenness_is_the_largest_difference_from_a_texel_in_reach() {
        let texel = [0.0f32..1.0, 0.0..1.0, 0.0..1.0, 0.0..9.0];
        property(proptest::collection::vec(texel, 7 * 6), |values| {
            let picture = Pixels { size: Size::new(7, 6), values };
            for (at, found) in unevenness(&picture).into_iter().enumerate() {
                let near =
                    (0..7 * 6).filter(|it: &usize| (it % 7).abs_diff(at % 7).max((it / 7).abs_diff(at / 7)) <= REACH);
                let apart =
                    iproduct!(near, 0..3).map(|(it, of)| (picture.values[it][of] - picture.values[at][of]).abs());
                assert_eq!(found, apart.fold(0.0, f32::max));
            }
        });
    }
}
