//! Naming the mistake that accounts for a whole wrong picture.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use chromacheck_core::request::{Pixels, SENTINEL};

use super::compare::Comparator;
use super::reference::Comparison;
use crate::reference::{Expectation, Fault, FaultModel, Fit, Sampling, Tier, View};

/// Two mean errors count as equal within this tolerance: a relative part, and an absolute part for each pixel.
const EQUAL_FIT: (f64, f64) = (0.05, 0.02 / 255.0);

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnosis {
    pub fault: Fault,
    /// Another fault, when it takes two to account for the picture.
    pub second: Option<Fault>,
    pub particulars: Option<String>,
    /// Other faults that fit, which this frame cannot distinguish from `fault`.
    pub also: Vec<Fault>,
}

impl Diagnosis {
    pub const UNEXPLAINED: Self = Self { fault: Fault::Unexplained, second: None, particulars: None, also: Vec::new() };

    pub fn of(fault: Fault, particulars: &str) -> Self {
        Self { fault, particulars: Some(particulars.to_owned()), ..Self::UNEXPLAINED }
    }

    /// `model` must have a mistake.
    pub fn of_model(model: &FaultModel) -> Self {
        let faults = model.faults();
        Self { second: faults.get(1).copied(), ..Self::of(faults[0], &model.to_string()) }
    }

    /// Both faults at once.
    pub fn and(self, other: Self) -> Self {
        let particulars = Some(self.particulars.iter().chain(&other.particulars).join("; "));
        Self { second: Some(other.fault), particulars, ..self }
    }

    pub fn faults(&self) -> Faults {
        Faults(self.fault, self.second)
    }

    /// Whether it names the same fault or pair, in either order.
    pub fn has_faults_of(&self, other: &Self) -> bool {
        self.faults() == other.faults() || (Some(self.fault), self.second) == (other.second, Some(other.fault))
    }

    /// Picks the best of the models that fit, which are given with their mean errors in order of preference.
    pub fn best_of(fits: Vec<(Self, f64)>) -> Option<Self> {
        let least = fits.iter().map(|(_, error)| *error).reduce(f64::min)?;
        let (best, _) = fits.iter().find(|(_, error)| *error <= least * (1.0 + EQUAL_FIT.0) + EQUAL_FIT.1)?;
        let singles = fits.iter().filter(|(other, _)| other.second.is_none()).map(|(other, _)| other.fault);
        Some(Self { also: singles.filter(|&other| other != best.fault).unique().collect(), ..best.clone() })
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.faults().fmt(f)?;
        self.particulars.iter().try_for_each(|particulars| write!(f, " ({particulars})"))?;
        if self.also.is_empty() { Ok(()) } else { write!(f, ", or else {}", self.also.iter().format(" or ")) }
    }
}

/// One fault, or two at once. Written as `wrong-matrix+wrong-range`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Faults(pub Fault, pub Option<Fault>);

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", [self.0].into_iter().chain(self.1).format("+"))
    }
}

chromacheck_core::stored_as_text!(Faults);

impl FromStr for Faults {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let Some((one, other)) = typed.split_once('+') else { return Ok(Self(typed.parse()?, None)) };
        let (one, other): (Fault, Fault) = (one.trim().parse()?, other.trim().parse()?);
        Ok(Self(one.min(other), Some(one.max(other))))
    }
}

/// Recognises the faults that need no model: an unwritten target and a black one.
pub fn diagnose_blank(pixels: &Pixels) -> Option<Diagnosis> {
    if pixels.values.iter().all(|pixel| pixel[0] == SENTINEL[0]) {
        return Some(Diagnosis::of(Fault::NotWritten, "the target still holds what it was cleared to"));
    }
    let is_black = pixels.values.iter().all(|pixel| pixel[..3].iter().all(|channel| channel.abs() < 0.5 / 255.0));
    is_black.then(|| Diagnosis::of(Fault::Black, "every pixel is black"))
}

/// Names the fault behind `pixels`, which differ from what `images` should give in `view`.
pub fn diagnose<'a>(images: &[Sampling<'a>], view: View, pixels: &Pixels) -> Diagnosis {
    let right = Comparator { expectation: Expectation::shared(images, view), golden: None };
    let worst = Comparison::of(&right, pixels).worst.map(|(_, x, y)| (x, y));
    let best = |models: &dyn Fn(&FaultModel<'a>) -> Vec<FaultModel<'a>>| {
        let fit = |(model, faulty): (FaultModel, Vec<Sampling>)| {
            let error = mean_error(Expectation::of_ycbcr(&faulty, view), &right.expectation, worst, pixels)?;
            Some((Diagnosis::of_model(&model), error))
        };
        Diagnosis::best_of(candidates(images, models).into_iter().filter_map(fit).collect())
    };
    let single = |tier| best(&|right| right.with_each(tier));
    let pair = |tier| best(&|right| right.with_pairs(tier));
    diagnose_blank(pixels)
        .or_else(|| [Tier::Likely, Tier::Pitch, Tier::Slight].into_iter().find_map(single))
        .or_else(|| [Tier::Likely, Tier::Slight].into_iter().find_map(pair))
        .unwrap_or(Diagnosis::UNEXPLAINED)
}

/// Each of the `models` of a right image, applied to all the images and then to each alone, with the resulting samplings.
pub fn candidates<'a>(
    images: &[Sampling<'a>],
    models: impl Fn(&FaultModel<'a>) -> Vec<FaultModel<'a>>,
) -> Vec<(FaultModel<'a>, Vec<Sampling<'a>>)> {
    let of_each = images.iter().map(|&image| models(&FaultModel::right(image))).collect_vec();
    let in_all = of_each[0].iter().filter_map(|model| {
        let same = |all: &Vec<FaultModel<'a>>| Some(all.iter().find(|it| it.mistakes == model.mistakes)?.sampling);
        Some((model.clone(), of_each.iter().map(same).collect::<Option<_>>()?))
    });
    let in_one = of_each.iter().enumerate().filter(|_| images.len() > 1).flat_map(|(index, models)| {
        models.iter().map(move |model| {
            let mut faulty = images.to_vec();
            faulty[index] = model.sampling;
            (FaultModel { image: Some(index), ..model.clone() }, faulty)
        })
    });
    in_all.chain(in_one).collect()
}

/// The model's mean error. `None` unless it permits every pixel that it predicts, and those include a fair share of the
/// wrong pixels.
fn mean_error(model: Expectation, right: &Expectation, worst: Option<(usize, usize)>, pixels: &Pixels) -> Option<f64> {
    let (width, area) = (pixels.size.width as usize, pixels.size.area());
    let is_outside =
        |expectation: &Expectation, (x, y)| matches!(expectation.fit(x, y, pixels.at(x, y)), Fit::Outside(_));
    // Most models are refuted by the worst pixel or by a few scattered ones, so try those first.
    let scattered =
        || (0..area.min(256)).map(|index| (index * 7919 + area / 2) % area).map(|at| (at % width, at / width));
    if worst.into_iter().chain(scattered()).any(|pixel| is_outside(&model, pixel)) {
        return None;
    }
    let model = Comparator { expectation: model, golden: None };
    let comparison = Comparison::of(&model, pixels);
    let is_known = |&(x, y): &(usize, usize)| model.expectation.fit(x, y, pixels.at(x, y)) != Fit::Unjudged;
    let explains_enough = comparison.judged == area || {
        let wrong: Vec<_> = scattered().filter(|&pixel| is_outside(right, pixel)).collect();
        wrong.iter().filter(|pixel| is_known(pixel)).count() >= (wrong.len() / 16).max(4)
    };
    (comparison.is_right() && explains_enough).then(|| comparison.total_error / comparison.judged as f64)
}

#[cfg(test)]
mod tests {
    use proptest::sample::select;

    use super::*;
    use crate::reference::Change;
    use chromacheck_core::frame::{Format, Pattern};
    use chromacheck_core::model::words::Word;
    use chromacheck_core::model::{ColourModel, Range, SamplerState, Siting, Size};
    use chromacheck_core::testing::property;

    const SIZE: Size = Size::new(64, 64);

    #[test]
    fn the_default_pattern_tells_each_fault_from_the_truth_and_from_every_other() {
        let models = select(&[ColourModel::Bt601, ColourModel::Bt709, ColourModel::Bt2020][..]);
        let inputs =
            (select(Format::ALL), models, select(Range::ALL), select(Siting::ALL), proptest::num::usize::ANY, 0..10);
        property(inputs, |(format, model, range, siting, which, pitch)| {
            let picture = Pattern::Chart.draw(format, SIZE, 0);
            let right = Sampling::new(
                &picture,
                SamplerState { model, range, siting: [siting; 2], ..SamplerState::default() },
                false,
            );
            let mut models = FaultModel::right(right).with_each(if pitch == 0 { Tier::Pitch } else { Tier::Likely });
            // These are no mistakes at texel centres, or without subsampling.
            models.retain(|model| !matches!(model.mistakes[0].change, Change::Explicit(_)));
            models.retain(|model| model.faults() != [Fault::WrongChromaFilter] || format.halved()[0]);
            let (model, view) = (&models[which % models.len()], View::of_centres(SIZE));
            let mut pixels = Expectation::of_ycbcr(&[model.sampling], view).picture();
            pixels.values.iter_mut().flatten().filter(|value| value.is_nan()).for_each(|value| *value = 0.5);

            let comparator = Comparator { expectation: Expectation::of_ycbcr(&[right], view), golden: None };
            assert!(!Comparison::of(&comparator, &pixels).is_right(), "{model} passes");
            let diagnosis = diagnose(&[right], view, &pixels);
            assert_eq!((diagnosis.fault, diagnosis.also), (model.faults()[0], vec![]), "{model}");
        });
    }

    #[test]
    fn a_frame_that_cannot_tell_two_faults_apart_lists_both() {
        let picture = Pattern::Grey.draw(Format::NV12, SIZE, 0);
        let (right, view) = (Sampling::new(&picture, SamplerState::default(), false), View::of_centres(SIZE));
        let full = Sampling::new(&picture, SamplerState { range: Range::Full, ..SamplerState::default() }, false);
        let diagnosis = diagnose(&[right], view, &Expectation::of_ycbcr(&[full], view).picture());
        assert_eq!((diagnosis.fault, diagnosis.also), (Fault::LumaOnly, vec![Fault::WrongRange]));
    }

    #[test]
    fn two_faults_at_once_are_both_named() {
        let picture = Pattern::Chart.draw(Format::NV12, SIZE, 0);
        let (right, view) = (Sampling::new(&picture, SamplerState::default(), false), View::of_centres(SIZE));
        let bt601 = SamplerState { model: ColourModel::Bt601, ..SamplerState::default() };
        let rows = [
            (SamplerState { range: Range::Full, ..bt601 }, "wrong-matrix+wrong-range"),
            (SamplerState { siting: [Siting::Midpoint; 2], ..bt601 }, "wrong-matrix+wrong-siting"),
            (SamplerState { swap_chroma: true, ..bt601 }, "chroma-swapped+wrong-matrix"),
        ];
        for (state, expected) in rows {
            let pixels = Expectation::of_ycbcr(&[Sampling::new(&picture, state, false)], view).picture();
            assert_eq!(Ok(diagnose(&[right], view, &pixels).faults()), expected.parse());
        }
    }

    #[test]
    fn slight_errors_are_named_from_pictures_that_their_models_did_not_make() {
        let named = |pattern: Pattern, size, state, wrong: &dyn Fn(f32) -> f32| {
            let picture = pattern.draw(Format::NV12, size, 0);
            let (right, view) = (Sampling::new(&picture, state, false), View::of_centres(size));
            let mut pixels = Expectation::of_ycbcr(&[right], view).picture();
            pixels.values.iter_mut().flat_map(|pixel| &mut pixel[..3]).for_each(|value| *value = wrong(*value));
            diagnose(&[right], view, &pixels).fault
        };
        let identity = SamplerState { model: ColourModel::RgbIdentity, ..SamplerState::default() };
        let extremes = |state, wrong: &dyn Fn(f32) -> f32| named(Pattern::Extremes, Size::new(12, 12), state, wrong);
        assert_eq!(extremes(SamplerState::default(), &|value| value.clamp(-1.0, 1.0)), Fault::Saturated);
        assert_eq!(extremes(SamplerState::default(), &|value| value.clamp(-0.5, 1.0)), Fault::Unexplained);
        assert_eq!(extremes(identity, &|value| (value * 255.0 - 0.01).max(0.0).floor() / 256.0), Fault::WrongScale);
        assert_eq!(extremes(identity, &|value| value * 0.97), Fault::Unexplained);
    }

    #[test]
    fn a_mistake_is_found_in_images_of_different_depths_and_in_one_alone() {
        let pictures = [Format::NV12, "p010".parse().unwrap()].map(|format| Pattern::Chart.draw(format, SIZE, 0));
        let under = |models: [ColourModel; 2]| {
            [0, 1]
                .map(|at| Sampling::new(&pictures[at], SamplerState { model: models[at], ..Default::default() }, false))
        };
        let (right, view) = (under([ColourModel::Bt709; 2]), View::of_centres(SIZE));
        let said = |models| diagnose(&right, view, &Expectation::of_ycbcr(&under(models), view).picture()).to_string();
        assert_eq!(said([ColourModel::Bt601; 2]), "wrong-matrix (BT.601 was used where BT.709 was asked)");
        assert_eq!(
            said([ColourModel::Bt709, ColourModel::Bt601]),
            "wrong-matrix (BT.601 was used where BT.709 was asked, in image 2)"
        );
    }

    #[test]
    fn one_wrong_pixel_has_no_name() {
        let picture = Pattern::Chart.draw(Format::NV12, SIZE, 0);
        let (right, view) = (Sampling::new(&picture, SamplerState::default(), false), View::of_centres(SIZE));
        let mut pixels = Expectation::of_ycbcr(&[right], view).picture();
        pixels.values[1234][1] += 0.3;
        assert_eq!(diagnose(&[right], view, &pixels), Diagnosis::UNEXPLAINED);
    }
}
