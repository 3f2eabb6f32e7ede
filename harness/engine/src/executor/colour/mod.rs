//! Judges the shader's own arithmetic. A twin runs the same arithmetic, so a comparison with it cannot show these faults.
//!
//! A shader passes only when its place, its colour and its alpha are all accounted for.
//!
//! Each video in turn is replaced by 47 flat colours, and up to 32 of the pixels that show it are followed; a fault must
//! cover a quarter of those. Twelve frames of stripes give, in Gray code, where each pixel looks, which no grade moves.
//! Before the shader is blamed, each value that the user did not give is changed, alone and then all together. If the
//! finding changes too, or there are more than 16 such values, the result is inconclusive.
//!
//! A conversion by hand is proved by the output, or else by some value inside the shader: one copy of the module draws
//! each of its first 4,096 numbers, and another holds three of them still. A shader that writes integers has only the
//! first proof.

mod alpha;
mod chroma;
mod conversion;
mod copies;
mod extremes;
mod flat;
mod gauge;
mod geometry;
mod grade;
mod inside;
mod measurement;
mod planes;
mod probe;
mod survey;
mod values;

use anyhow::Result;
use itertools::Itertools;

use chromacheck_case::{Output, Test};
use chromacheck_core::request::Pixels;
use chromacheck_oracle::reference::{Entry, Expectation, Fault, Swizzle, View};
use chromacheck_oracle::{Comparator, Comparison, Diagnosis};
use chromacheck_spirv::planner::Value;

use super::Executor;
use super::bound_program::{BoundProgram, Pass, Stop};
use super::program::Program;
use super::render_worker::RenderWorker;
use super::unset::{NotGiven, values_to_set};
use crate::verdict::{Ending, OwnFault};
use measurement::{Alpha, ColourMeasurement, Concern};
use survey::{padding_read, survey};
use values::{Open, Trial};

pub use copies::Copier;
pub use flat::{leaves_flat_colours, looks_converted, takes_raw_codes, writes_ycbcr};
pub use planes::{SitingSeen, reading as planes_reading, siting};
pub use probe::Probe;
pub use survey::{converts_the_stream, converts_under_controls, misplaces_chroma};

/// The largest target at which an unexplained picture of a declared pass-through is probed. That takes some 60 draws.
const MOST_AREA_TO_NAME: usize = 256 * 256;

/// What the shader does to the video, and what that adds to the test's ending.
#[derive(Clone, Default)]
pub struct Colour {
    /// What follows "the shader".
    pub effect: Option<String>,
    /// What follows "the shader shows".
    pub place: Option<String>,
    /// What follows "its alpha".
    pub alpha: Option<String>,
    pub unseen: Vec<Fault>,
    pub warnings: Vec<String>,
    /// The lines of the source that have the weights of a wrong conversion.
    pub lines: Vec<u32>,
}

pub struct ColourJudge<'a, 'g> {
    pub executor: &'a Executor<'a>,
    pub test: Test<'a>,
    pub bound: BoundProgram<'a>,
    pub pass: &'a Pass<'a>,
    /// The test's own picture.
    pub pixels: &'a Pixels,
    pub renderer: &'a mut RenderWorker<'g>,
}

impl<'a> ColourJudge<'a, '_> {
    /// Takes how the sampling was judged, and gives how the test ends. Fails only when the driver cannot be started.
    pub fn judge(&mut self, sampling: Ending) -> Result<(Ending, Colour)> {
        let Program { output, visible, .. } = self.bound.program;
        let is_right = matches!(sampling, Ending::Right(_));
        let is_unexplained = sampling.diagnosis().is_some_and(|it| it.fault.may_be_any_slip());
        let judged = match output {
            Output::Auto => self.measured(sampling.clone()),
            Output::Swizzle(_) if is_right && visible.is_some() => self.padding(sampling.clone()),
            Output::Swizzle(Swizzle::RGBA) if is_unexplained && self.pixels.values.len() <= MOST_AREA_TO_NAME => {
                self.named(sampling.clone())
            }
            Output::Swizzle(_) | Output::Custom => return Ok((sampling, Colour::default())),
        };
        judged.or_else(|stop| {
            let stopped = stop.ending("what the shader does to colour could not be measured")?;
            Ok((if is_right { stopped } else { sampling }, Colour::default()))
        })
    }

    fn videos(&self) -> Vec<usize> {
        self.bound.program.shown.iter().positions(|&shown| shown).collect()
    }

    fn copier(&self) -> Copier<'a> {
        Copier { executor: self.executor, test: self.test }
    }

    fn measured(&mut self, sampling: Ending) -> Result<(Ending, Colour), Stop> {
        let (videos, is_right, copier) = (self.videos(), matches!(sampling, Ending::Right(_)), self.copier());
        let own = is_right.then_some(self.pixels);
        let of_video =
            |&video: &usize| survey(&mut Probe::new(self.bound, self.pass, video, self.renderer), copier, own);
        let measured: Vec<_> = videos.iter().map(of_video).try_collect()?;
        let alpha =
            measured.iter().filter_map(|found| found.alpha).find_or_first(|alpha| *alpha == Alpha::FollowsVideo);
        // One video of several may be a mask, which colours nothing.
        let is_any_shown = measured.iter().any(|found| found.is_shown);
        let measured =
            videos.iter().copied().zip(measured).filter(|(_, it)| it.is_shown || !is_any_shown).collect_vec();
        let told = |words: fn(&ColourMeasurement) -> Option<&String>| {
            let of_video = |(video, found): &(usize, ColourMeasurement)| {
                let words = words(found).filter(|words| !words.is_empty())?;
                Some(if videos.len() > 1 { format!("{words} (video {})", video + 1) } else { words.clone() })
            };
            measured.iter().filter_map(of_video).reduce(|one, other| format!("{one}; {other}"))
        };
        let mut colour = Colour {
            effect: told(|found| Some(&found.effect)),
            place: told(|found| found.place.as_ref()),
            alpha: alpha.map(|alpha| alpha.to_string()),
            unseen: measured.iter().flat_map(|(_, found)| found.unseen.clone()).collect(),
            ..Colour::default()
        };
        let needs_stream = measured.iter().any(|(_, found)| found.needs_stream);
        let passed = sampling.max_error().filter(|_| is_right && needs_stream).map(Ending::ConversionUnjudged);
        let concerns = measured.iter().rev().filter_map(|(video, found)| Some((*video, found, found.concern.clone()?)));
        let Some((video, found, concern)) = concerns.max_by_key(|(.., concern)| concern.rank()) else {
            return Ok((passed.unwrap_or(sampling), colour));
        };
        let ending = match sampling {
            Ending::Right(_) if !found.is_shown && self.bound.program.reads_planes() => Ending::Inconclusive(format!(
                "the output does not depend on the planes{}",
                values_to_set(self.bound.plan)
            )),
            Ending::Right(_) if found.is(Fault::Transparent) && self.is_opaque_with_other_values(video)? => {
                colour.alpha = Some("is 0 with the values that were not given, and not with others".to_owned());
                passed.unwrap_or(sampling)
            }
            Ending::Right(max_error) => {
                colour.lines.clone_from(&found.lines);
                self.ending(video, found, concern, max_error)?
            }
            // NaN hides the video from the twin.
            Ending::Inconclusive(_) if found.is(Fault::NotANumber) => self.ending(video, found, concern, 0.0)?,
            // With no value left to set, no application would get a pixel of it either.
            Ending::Inconclusive(_)
                if NotGiven::of(self.bound.plan).is_empty() && !self.pixels.values.iter().any(probe::is_written) =>
            {
                let diagnosis = Diagnosis::of(Fault::Undrawn, "the shader writes no pixel at all");
                let own = OwnFault {
                    diagnosis,
                    advice: "look at its defines, and at what it discards".to_owned(),
                    max_error: 0.0,
                };
                return Ok((Ending::Miscoloured(own), Colour::default()));
            }
            Ending::Inconclusive(_) => return Ok((sampling, Colour::default())),
            _ => {
                colour.warnings.extend(concern.diagnosis().map(|it| format!("sampled right, it would still be {it}")));
                sampling
            }
        };
        // An inconclusive measurement may depend on values that were guessed, so it is not reported.
        let is_inconclusive = matches!(ending, Ending::Inconclusive(_));
        Ok((ending, if is_inconclusive { Colour::default() } else { colour }))
    }

    fn ending(
        &mut self,
        video: usize,
        found: &ColourMeasurement,
        concern: Concern,
        max_error: f64,
    ) -> Result<Ending, Stop> {
        let not_given = NotGiven::of(self.bound.plan);
        let (is_certain, diagnosis) = match concern {
            Concern::Fault(diagnosis) => (true, diagnosis),
            Concern::Suspicion(diagnosis) => (false, diagnosis),
            Concern::Doubt(doubt) if not_given.is_empty() => return Ok(Ending::Inconclusive(doubt)),
            Concern::Doubt(doubt) => {
                return Ok(Ending::Inconclusive(format!("{doubt}{}", values_to_set(self.bound.plan))));
            }
        };
        let open = values::open_values(not_given);
        // If unset rows of a matrix give such a picture, changing any one row leaves it so. All of them are suspects.
        let Entry { is_degenerate, advice, .. } = *diagnosis.fault.entry();
        let vectors =
            open.iter().filter(|it| matches!(&it.value, Value::Numbers(numbers) if numbers.len() > 2)).collect_vec();
        let is_by_hand = self.bound.program.by_hand(video, self.pass.images[video].sampler).is_some();
        let is_of_conversion =
            is_by_hand && !found.is_proved && ![Fault::NotANumber, Fault::WrongSiting].contains(&diagnosis.fault);
        let decisive = match diagnosis.fault {
            Fault::Misplaced => self.decisive(video, &open, |probe, _| survey::is_misplaced(probe))?,
            _ if !is_certain && !is_of_conversion => Vec::new(),
            _ if is_degenerate && !vectors.is_empty() => vectors,
            _ => self.decisive(video, &open, |probe, copier| survey::has_too(probe, copier, &diagnosis))?,
        };
        if !decisive.is_empty() {
            return Ok(Ending::Inconclusive(format!(
                "the picture is {diagnosis}, but that may rest on values that were not given. Set what the application \
                 would, with `values` in a case or --set NAME=VALUE: {}",
                decisive.iter().map(|it| &it.name).join(", "),
            )));
        }
        let advice = match is_certain {
            false => self.how_to_declare(found, diagnosis.fault),
            true if is_of_conversion && self.test.case.recorded.is_of_program() => String::new(),
            true if is_of_conversion => {
                "if that is a grade that you mean, --output custom leaves the shader's colours unjudged".to_owned()
            }
            true if !found.details.is_empty() => String::new(),
            true => advice.unwrap_or_default().to_owned(),
        };
        let advice = [&advice].into_iter().chain(&found.details).filter(|line| !line.is_empty()).join("\n");
        let own = OwnFault { diagnosis, advice, max_error };
        Ok(if is_certain { Ending::Miscoloured(own) } else { Ending::Suspicious(own) })
    }

    fn is_opaque_with_other_values(&mut self, video: usize) -> Result<bool, Stop> {
        let open = values::open_values(NotGiven::of(self.bound.plan));
        let is_transparent = |probe: &mut Probe, _: Copier| {
            let showing = flat::showing(probe)?;
            Ok(matches!(alpha::measure(probe, &showing, None)?, None | Some(Alpha::Zero)))
        };
        Ok(!self.decisive(video, &open, is_transparent)?.is_empty())
    }

    fn how_to_declare(&self, found: &ColourMeasurement, fault: Fault) -> String {
        let gives_the_picture = |swizzle: &Swizzle| {
            let view = self.bound.view(self.pass.scenario.target);
            let view = View { output: swizzle.first(self.bound.plan.channels()), ..view };
            let expectation = Expectation::of_ycbcr(&self.bound.shown_samplings(self.pass), view);
            Comparison::of(&Comparator { expectation, golden: None }, self.pixels).is_right()
        };
        let swizzle = found.swizzle.filter(|_| fault != Fault::PaddingRead).filter(gives_the_picture);
        let mut advice = Vec::from_iter(fault.entry().advice.filter(|_| found.details.is_empty()).map(str::to_owned));
        advice.push(match swizzle.map_or(Output::Custom, Output::Swizzle) {
            _ if self.test.case.recorded.is_of_program() => "the program may mean that".to_owned(),
            output => format!("if it is meant, declare it with --output {output}"),
        });
        let not_given = NotGiven::of(self.bound.plan);
        advice.extend((!not_given.is_empty()).then(|| format!("it may also come of a value. {not_given}")));
        advice.join("; ")
    }

    /// The open values under whose change the finding no longer `stands`.
    fn decisive<'o>(
        &mut self,
        video: usize,
        open: &'o [Open],
        stands: impl Fn(&mut Probe, Copier) -> Result<bool, Stop>,
    ) -> Result<Vec<&'o Open>, Stop> {
        let (copier, &mut Self { executor, test, bound, pass, .. }) = (self.copier(), &mut *self);
        values::decisive(open, |changed| {
            let mut case = test.case.clone();
            case.binding_spec.values.extend(changed.clone());
            let Some(program) = copier.with_values(changed) else { return Ok(Trial::Unfit) };
            let bound = BoundProgram::new(&program, bound.device).map_err(Stop::Ended)?;
            let copier = Copier { executor, test: Test { case: &case, ..test } };
            Ok(if stands(&mut Probe::new(bound, pass, video, self.renderer), copier)? {
                Trial::Same
            } else {
                Trial::Different
            })
        })
    }

    /// Checks that the shader does not read the padding, which declaring a swizzle does not permit.
    fn padding(&mut self, sampling: Ending) -> Result<(Ending, Colour), Stop> {
        for video in self.videos() {
            let concern = padding_read(&mut Probe::new(self.bound, self.pass, video, self.renderer))?;
            if let Some(diagnosis) = concern.as_ref().and_then(Concern::diagnosis).cloned() {
                let advice = self.how_to_declare(&ColourMeasurement::default(), diagnosis.fault);
                let own = OwnFault { diagnosis, advice, max_error: sampling.max_error().unwrap_or_default() };
                return Ok((Ending::Suspicious(own), Colour::default()));
            }
        }
        Ok((sampling, Colour::default()))
    }

    /// Names a picture that no fault of a sampler explains, if the shader does the like to known colours.
    fn named(&mut self, mut sampling: Ending) -> Result<(Ending, Colour), Stop> {
        let (&[video], Ending::Wrong { diagnosis, .. }) = (&self.videos()[..], &mut sampling) else {
            return Ok((sampling, Colour::default()));
        };
        let (copier, probe) = (self.copier(), &mut Probe::new(self.bound, self.pass, video, self.renderer));
        let showing = flat::showing(probe)?;
        let found = flat::measure(probe, copier, &showing)?;
        // A shader that leaves known colours alone has no part in the fault, even if they are raw codes.
        let is_its_own = found.is_shown && !found.is_unchanged;
        let Some(fault) = found.diagnosis().filter(|it| is_its_own && it.fault != Fault::Unexplained) else {
            return Ok((sampling, Colour::default()));
        };
        *diagnosis = fault.clone();
        Ok((sampling, Colour { effect: Some(found.effect), ..Colour::default() }))
    }
}
