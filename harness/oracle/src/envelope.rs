//! The permitted answers for a shader that does more than return the sample, from its renders on twin textures.

use itertools::izip;

use chromacheck_core::png::Png;
use chromacheck_core::request::{Pixels, SENTINEL};

use super::compare::Permitted;
use crate::reference::{Answer, Fit, Interval, Rgba};

/// A channel is unstable if legal errors move it by more than this fraction of what a different input picture does.
pub(crate) const MOST_SPREAD: f64 = 0.3;
/// Added on each side as a share of the spread, for the extremes that lie between the perturbations.
const MARGIN: f64 = 0.25;
/// The relative tolerance for the shader's own arithmetic, which a driver may reorder in another pipeline.
pub(crate) const ARITHMETIC: f64 = 1.0 / 512.0;

/// Two pictures that are nowhere further apart than this cannot be told apart through a driver's rounding.
const LEAST_GAP: f64 = 3.0 / 255.0;

/// The pixel with NaN in place of each infinity, and in every channel if the pixel was not written.
#[inline]
pub(crate) fn numbers(pixel: &[f32; 4]) -> [f32; 4] {
    std::array::from_fn(|at| if pixel[0] != SENTINEL[0] && pixel[at].is_finite() { pixel[at] } else { f32::NAN })
}

/// The range of values seen in one channel of one pixel.
#[derive(Clone, Copy)]
struct Span {
    low: f32,
    high: f32,
    was_blank: bool,
}

impl Span {
    fn width(self) -> f64 {
        f64::from(self.high - self.low).max(0.0)
    }

    fn has_numbers(self) -> bool {
        self.low <= self.high
    }
}

/// The range of values seen in each pixel over several renders.
#[derive(Clone)]
pub struct Spread(Vec<[Span; 4]>);

impl Spread {
    pub fn of(pixels: &Pixels) -> Self {
        let nothing = Span { low: f32::INFINITY, high: f32::NEG_INFINITY, was_blank: false };
        let mut spread = Self(vec![[nothing; 4]; pixels.values.len()]);
        spread.add(pixels);
        spread
    }

    pub fn add(&mut self, pixels: &Pixels) {
        for (spans, pixel) in self.0.iter_mut().zip(&pixels.values) {
            for (span, value) in spans.iter_mut().zip(numbers(pixel)) {
                span.was_blank |= value.is_nan();
                // These comparisons pass over NaN, as `min` and `max` do, in one instruction each.
                span.low = if value < span.low { value } else { span.low };
                span.high = if value > span.high { value } else { span.high };
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Channel {
    Within(Interval),
    /// Discarded, or not a number.
    Blank,
    Unstable,
}

impl Channel {
    /// `swing` is how far the contrasting input pictures move this channel.
    fn new(span: Span, swing: f64) -> Self {
        let (low, high) = (f64::from(span.low), f64::from(span.high));
        let arithmetic = ARITHMETIC * low.abs().max(high.abs()).max(0.5);
        match (span.has_numbers(), span.was_blank) {
            (false, _) => Self::Blank,
            (true, false) if span.width() <= (MOST_SPREAD * swing).max(arithmetic) => {
                Self::Within(Interval { low, high } + Interval::around(0.0, MARGIN * span.width() + arithmetic))
            }
            (true, _) => Self::Unstable,
        }
    }

    fn permits(self, value: f64) -> bool {
        match self {
            Self::Within(bounds) => bounds.contains(value),
            Self::Blank => value.is_nan(),
            Self::Unstable => true,
        }
    }
}

/// How many pixels show one video.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sensitivity {
    /// The pixels that change at all when the video is replaced by a contrasting picture.
    pub dependent: usize,
    /// The pixels that such a replacement would push outside their bounds.
    pub detectable: usize,
}

impl Sensitivity {
    pub fn is_enough(self) -> bool {
        self.detectable > 0 && self.detectable * 5 >= self.dependent
    }
}

/// Which a picture is more like: the twin's picture of the right frame, or that of a faulty one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Likeness {
    /// The two are the same wherever the twin is stable.
    Indistinguishable,
    /// `is_refuted` is whether the fault's picture is outside the bounds as well.
    OfTheTruth { is_refuted: bool },
    /// With the mean distance from the fault's picture. `is_clear` is whether next to no pixel says otherwise, as some
    /// would if the likeness came of a legal clamp or rounding.
    OfTheFault { error: f64, is_clear: bool },
}

pub struct Envelope {
    centre: Pixels,
    channels: Vec<[Channel; 4]>,
}

impl Envelope {
    /// `lawful` spans the renders under legal perturbations. Each of `contrasts` spans those with one video replaced.
    pub fn new(centre: Pixels, lawful: &Spread, contrasts: &[Spread]) -> Self {
        let pixel = |(at, spans): (usize, &[Span; 4])| {
            let swing = |channel: usize| contrasts.iter().map(|spread| spread.0[at][channel].width()).sum();
            [0, 1, 2, 3].map(|channel| Channel::new(spans[channel], swing(channel)))
        };
        Self { centre, channels: lawful.0.iter().enumerate().map(pixel).collect() }
    }

    /// With the golden's colours as the centre, wherever it differs by more than storing it as a PNG explains.
    pub fn centred_on(&self, golden: &Png) -> Self {
        let (mut centre, mut channels) = (self.centre.clone(), self.channels.clone());
        for ((centre, channels), stored) in centre.values.iter_mut().zip(&mut channels).zip(&golden.pixels.values) {
            for at in 0..3 {
                let shift = f64::from(stored[at] - centre[at].clamp(0.0, 1.0));
                if let Channel::Within(bounds) = &mut channels[at]
                    && shift.abs() > golden.step
                {
                    *bounds = *bounds + Interval::around(shift, golden.step);
                    centre[at] += shift as f32;
                }
            }
        }
        Self { centre, channels }
    }

    pub fn sensitivity(&self, contrasts: &Spread) -> Sensitivity {
        let mut sensitivity = Sensitivity::default();
        for (channels, spans) in self.channels.iter().zip(&contrasts.0) {
            let varies = |span: &Span| span.width() > 0.0 || (span.was_blank && span.has_numbers());
            let tells = |(channel, span): (&Channel, &Span)| {
                let numbers = [span.low, span.high].into_iter().filter(|_| span.has_numbers());
                numbers.chain(span.was_blank.then_some(f32::NAN)).any(|value| !channel.permits(value.into()))
            };
            sensitivity.dependent += usize::from(spans.iter().any(varies));
            sensitivity.detectable += usize::from(!is_unjudged(*channels) && channels.iter().zip(spans).any(tells));
        }
        sensitivity
    }

    /// Holds `pixels` against the centre and against `faulty`, in the stable channels where those two differ most.
    pub fn likeness(&self, faulty: &Pixels, pixels: &Pixels) -> Likeness {
        let all = izip!(
            self.channels.as_flattened(),
            self.centre.values.as_flattened(),
            faulty.values.as_flattened(),
            pixels.values.as_flattened()
        );
        let stable = all.filter(|(channel, _, faulty, _)| matches!(channel, Channel::Within(_)) && faulty.is_finite());
        // Nothing is as far apart as a written pixel and one that is not, so that distance is capped.
        let gap = |one: f32, other: f32| f64::from((one - other).abs().min(1.0));
        let widest = stable.clone().map(|(_, &right, &faulty, _)| gap(right, faulty)).fold(0.0, f64::max);
        let (mut votes, mut for_the_fault, mut is_refuted) = (0, 0, false);
        for (channel, &right, &faulty, &actual) in stable.clone() {
            is_refuted |= !channel.permits(faulty.into());
            if gap(right, faulty) >= widest / 3.0 {
                votes += 1;
                for_the_fault += usize::from(2.0 * gap(actual, faulty) < gap(actual, right));
            }
        }
        if widest < LEAST_GAP {
            Likeness::Indistinguishable
        } else if 2 * for_the_fault > votes {
            let errors = stable.clone().map(|(_, _, &faulty, &actual)| gap(actual, faulty));
            Likeness::OfTheFault {
                error: errors.sum::<f64>() / stable.count() as f64,
                is_clear: 20 * for_the_fault > 19 * votes,
            }
        } else {
            Likeness::OfTheTruth { is_refuted }
        }
    }

    fn at(&self, x: usize, y: usize) -> [Channel; 4] {
        self.channels[y * self.centre.size.width as usize + x]
    }
}

impl Permitted for Envelope {
    fn answers(&self, x: usize, y: usize) -> Vec<Answer> {
        let (channels, exact) = (self.at(x, y), self.centre.at(x, y));
        let bounds = [0, 1, 2, 3].map(|at| match channels[at] {
            Channel::Within(bounds) => bounds,
            Channel::Blank => Interval::at(exact[at]),
            Channel::Unstable => Interval::around(0.0, f64::INFINITY),
        });
        if is_unjudged(channels) { Vec::new() } else { vec![Answer { exact, bounds }] }
    }

    fn centre(&self, x: usize, y: usize) -> Rgba {
        self.centre.at(x, y)
    }

    fn fit(&self, x: usize, y: usize, value: Rgba) -> Fit {
        let [centre, value] = [self.centre.at(x, y), value].map(|it| numbers(&it.map(|it| it as f32)).map(f64::from));
        let channels = self.at(x, y);
        let stable = (0..4).filter(|&at| channels[at] != Channel::Unstable);
        let error = stable.map(|at| apart(centre[at], value[at])).fold(0.0, f64::max);
        if is_unjudged(channels) {
            Fit::Unjudged
        } else if (0..4).all(|at| channels[at].permits(value[at])) {
            Fit::Inside(error)
        } else {
            Fit::Outside(error)
        }
    }
}

fn is_unjudged(channels: [Channel; 4]) -> bool {
    channels[..3] == [Channel::Unstable; 3]
}

fn apart(one: f64, other: f64) -> f64 {
    match (one.is_nan(), other.is_nan()) {
        (true, true) => 0.0,
        (false, false) => (one - other).abs(),
        _ => f64::INFINITY,
    }
}

/// For each pixel of two pictures of one size, the largest difference in any channel.
pub fn differences(one: &Pixels, other: &Pixels) -> impl Iterator<Item = f64> {
    one.values.iter().zip(&other.values).map(|(one, other)| {
        let (one, other) = (numbers(one).map(f64::from), numbers(other).map(f64::from));
        (0..4).map(|at| apart(one[at], other[at])).fold(0.0, f64::max)
    })
}
