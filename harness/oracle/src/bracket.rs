//! Shows with a few renders that a large picture lies within its twin's [`Envelope`](crate::Envelope).
//!
//! Each further render only widens an envelope. So a value that lies between two legal renders is permitted, whatever
//! the others would show. A bracket can therefore pass a picture, and can never fail one.

use itertools::izip;

use chromacheck_core::request::Pixels;

use super::envelope::{ARITHMETIC, MOST_SPREAD, Sensitivity, numbers};

/// A bit for each channel that some render does not exceed, and one for each that some render reaches.
const CLOSED: u8 = u8::MAX;

#[derive(Clone, Copy, Default)]
struct Pixel {
    sides: u8,
    /// The picture's distance from the twin's centre, and from the furthest legal render.
    error: f32,
    reach: f32,
}

pub struct Bracket<'a> {
    picture: &'a Pixels,
    pixels: Vec<Pixel>,
}

#[inline]
fn tolerance(value: f32) -> f32 {
    ARITHMETIC as f32 * value.abs().max(0.5)
}

/// The largest difference in any channel.
#[inline]
fn apart(one: [f32; 4], other: [f32; 4]) -> f32 {
    let of =
        |at: usize| if one[at].is_nan() == other[at].is_nan() { (one[at] - other[at]).abs() } else { f32::INFINITY };
    (0..4).map(of).fold(0.0, |most, by| if by > most { by } else { most })
}

impl<'a> Bracket<'a> {
    /// `centre` is the twin's picture of the exactly converted frame.
    pub fn new(picture: &'a Pixels, centre: &Pixels) -> Self {
        let mut bracket = Self { picture, pixels: vec![Pixel::default(); picture.values.len()] };
        bracket.add(centre);
        bracket.pixels.iter_mut().for_each(|pixel| pixel.error = pixel.reach);
        bracket
    }

    /// Takes in the twin's picture under a legal perturbation.
    pub fn add(&mut self, render: &Pixels) {
        for (pixel, own, legal) in izip!(&mut self.pixels, &self.picture.values, &render.values) {
            let (own, legal) = (numbers(own), numbers(legal));
            for at in 0..4 {
                let (by, is_blank) = (own[at] - legal[at], own[at].is_nan() & legal[at].is_nan());
                let sides = [by >= -tolerance(legal[at]), by <= tolerance(legal[at])].map(|it| u8::from(it | is_blank));
                pixel.sides |= (sides[0] | sides[1] << 4) << at;
            }
            pixel.reach = pixel.reach.max(apart(own, legal));
        }
    }

    pub fn is_closed(&self) -> bool {
        self.pixels.iter().all(|pixel| pixel.sides == CLOSED)
    }

    /// The largest error of a stable pixel, if enough of those tell the picture from `contrast`, which is the twin's
    /// picture of quite another frame. Most must also lie near the centre, as they would not under a slight fault.
    pub fn max_error(&self, contrast: &Pixels) -> Option<f64> {
        let (mut sensitivity, mut central, mut max_error) = (Sensitivity::default(), 0, 0f32);
        for (pixel, own, other) in izip!(&self.pixels, &self.picture.values, &contrast.values) {
            let swing = apart(numbers(own), numbers(other));
            let tolerance = tolerance(own[0].max(own[1]).max(own[2]));
            sensitivity.dependent += usize::from(swing > 0.0);
            if swing > tolerance && pixel.reach.is_finite() && 2.0 * pixel.reach <= MOST_SPREAD as f32 * swing {
                sensitivity.detectable += 1;
                central += usize::from(pixel.error <= pixel.reach / 3.0 + tolerance);
                max_error = max_error.max(pixel.error);
            }
        }
        (sensitivity.is_enough() && 2 * central > sensitivity.detectable).then_some(max_error.into())
    }
}

#[cfg(test)]
mod tests {
    use chromacheck_core::model::Size;
    use chromacheck_core::testing::property;

    use super::*;
    use crate::{Comparison, Envelope, Spread};

    fn row(values: &[f32]) -> Pixels {
        Pixels {
            size: Size::new(values.len() as u32, 1),
            values: values.iter().map(|&it| [it, 0.5, 0.5, 1.0]).collect(),
        }
    }

    #[test]
    fn what_a_few_renders_bracket_is_within_the_envelope_of_all() {
        let value =
            || proptest::sample::select(vec![0.1, 0.101, 0.11, 0.5, 40.0, 40.05, f32::NAN, f32::INFINITY, -8.0]);
        property((value(), [value(), value(), value(), value()]), |(own, renders)| {
            let (picture, renders) = (row(&[own]), renders.map(|it| row(&[it])));
            let mut bracket = Bracket::new(&picture, &renders[0]);
            bracket.add(&renders[1]);
            let mut lawful = Spread::of(&renders[0]);
            renders.iter().for_each(|render| lawful.add(render));
            let mut contrasts = Spread::of(&row(&[-1000.0]));
            contrasts.add(&row(&[1000.0]));
            let envelope = Envelope::new(renders[0].clone(), &lawful, &[contrasts]);
            assert!(!bracket.is_closed() || Comparison::of(&envelope, &picture).wrong == 0);
        });
    }

    #[test]
    fn it_passes_only_a_picture_that_is_between_near_the_centre_and_unlike_another() {
        let passes = |own: [f32; 3], contrast: f32| {
            let picture = row(&own);
            let mut bracket = Bracket::new(&picture, &row(&[0.2; 3]));
            [0.18, 0.22].iter().for_each(|&end| bracket.add(&row(&[end; 3])));
            bracket.is_closed() && bracket.max_error(&row(&[contrast; 3])).is_some()
        };
        assert!(passes([0.2, 0.205, 0.22], 0.8));
        assert!(!passes([0.2, 0.2, 0.225], 0.8));
        assert!(!passes([0.2, 0.2, f32::NAN], 0.8));
        assert!(!passes([0.2, 0.218, 0.218], 0.8));
        assert!(!passes([0.2; 3], 0.3));
    }
}
