//! The tests of one build, from rendering to their results.

use std::panic::resume_unwind;
use std::thread;
use std::time::Instant;

use anyhow::Result;
use itertools::Itertools;

use chromacheck_case::{Expect, Output, Test};
use chromacheck_core::request::{LayerMessage, Pixels, Rendered};
use chromacheck_oracle::colour::Effect;
use chromacheck_oracle::reference::Fault;
use chromacheck_oracle::{Permitted, Unjudged};
use chromacheck_rules::{Breach, host, same_mistake};

use super::artifacts::ImagePolicy;
use super::bound_program::{BoundProgram, Pass, Staged};
use super::colour::{self, Colour, ColourJudge};
use super::controls::ControlRunner;
use super::custom::Bounds;
use super::feeds::Frames;
use super::passes::{Drawing, Passed};
use super::program::Program;
use super::render_worker::{Drawn, RenderWorker};
use super::{Executor, Forecast, build, custom, reduced, undrawn};
use crate::results::{BuildRecord, EndingKind, PinnedPicture, Status, TestResult};
use crate::verdict::{Context, Ending, Observation, Setting, Verdict, judge, known_finding};

/// The VUID suffixes that older validation layers use for the rules on shader access.
const FORMER_RULE_NUMBERS: [&str; 5] = ["-06550", "-06551", "-10715", "-10716", "-10717"];

pub struct Finished {
    /// `None` when nothing was compiled.
    pub build: Option<BuildRecord>,
    pub results: Vec<TestResult>,
}

/// The result of rendering and judging one test.
struct Rendering<'a> {
    ending: Ending,
    /// The draw that the ending is about, and its picture if it gave one.
    pass: Option<(Pass<'a>, Option<Pixels>)>,
    messages: Vec<LayerMessage>,
    predicted: Vec<String>,
    unexplained_death: Option<String>,
    /// The bounds, from twin renders, that a custom output was judged against.
    twin: Bounds,
    warning: Option<String>,
    unseen: Vec<Fault>,
    /// What the shader does to colour, if an earlier try of the test has measured that.
    colour: Option<Colour>,
    /// What a pass is to be remembered by.
    drawing: Option<Drawing>,
}

impl From<Ending> for Rendering<'_> {
    fn from(ending: Ending) -> Self {
        Self {
            ending,
            pass: None,
            messages: Vec::new(),
            predicted: Vec::new(),
            unexplained_death: None,
            twin: Bounds::None,
            warning: None,
            unseen: Vec::new(),
            colour: None,
            drawing: None,
        }
    }
}

impl Executor<'_> {
    /// `tests` share one case and variant. Fails only when the driver cannot be started or a file cannot be written.
    pub(super) fn execute(&self, tests: &[Test], renderer: &mut RenderWorker) -> Result<Finished> {
        let started = Instant::now();
        let Test { case, variant, .. } = tests[0];
        let for_all = self.lacks_for(case, variant);
        let needs_pixels = |test| self.driver.device.builds_only.then(|| undrawn::only_about_pixels(test)).flatten();
        let lacks = |test| needs_pixels(test).or_else(|| for_all.clone()).or_else(|| self.lacks_for_images(test));
        let lacking = tests.iter().map(lacks).collect_vec();
        let possible =
            tests.iter().zip(&lacking).filter(|(_, lack)| lack.is_none()).map(|(test, _)| *test).collect_vec();
        // The rules judge a user's shader even where it cannot be rendered. The built-in suites are about the device,
        // and a test that it cannot render would only repeat what another says of the compiler.
        let has_rules = !case.is_built_in && !self.is_gles();
        let is_wanted = !possible.is_empty() || (has_rules && self.lacks_version(variant).is_none());
        let (mut build, mut program, mut renderings) = (None, None, Vec::new());
        if is_wanted {
            let mut built = self.build(case, variant);
            self.save_modules(case, variant, &mut built)?;
            let bound = built.program.as_ref().map_err(Ending::clone);
            renderings = match bound.and_then(|program| BoundProgram::new(program, &self.driver.device)) {
                Ok(bound) if !possible.is_empty() => self.render(bound, &possible, renderer)?,
                Ok(_) => Vec::new(),
                Err(ending) => possible.iter().map(|_| ending.clone().into()).collect(),
            };
            (build, program) = (Some(built.record), built.program.ok());
        }
        let is_judged_by_rule = program.is_some()
            && variant.expect == Expect::default()
            && self.driver.device.lacks_stage(case.source.stage).is_some();
        let unrendered = if is_judged_by_rule { Ending::NotRendered } else { Ending::Skipped };
        let mut renderings = renderings.into_iter();
        let renderings = lacking
            .into_iter()
            .filter_map(|lack| lack.map(|reason| unrendered(reason).into()).or_else(|| renderings.next()));
        let mut results: Vec<_> = tests
            .iter()
            .zip(renderings)
            .map(|(test, rendering)| self.result(*test, program.as_ref(), rendering, renderer))
            .try_collect()?;
        let executed = results.iter().filter(|result| result.status != Status::Skip).count();
        let seconds = (started.elapsed().as_micros() / executed.max(1) as u128) as f64 / 1e6;
        results.iter_mut().filter(|result| result.status != Status::Skip).for_each(|result| result.seconds = seconds);
        if let Some(build) = build.as_mut().filter(|_| results.iter().any(|result| result.status > Status::Pass)) {
            build.includes = build::includes(case);
        }
        Ok(Finished { build, results })
    }

    fn render<'t>(
        &self,
        bound: BoundProgram,
        tests: &[Test<'t>],
        renderer: &mut RenderWorker,
    ) -> Result<Vec<Rendering<'t>>> {
        let mut frames = Frames::default();
        let staged: Vec<_> =
            tests.iter().map(|test| bound.stage(test.scenario, &mut frames, renderer)).try_collect()?;
        if self.driver.device.builds_only {
            let built = |staged: Result<Staged<'t>, Ending>| match staged {
                Ok(staged) => self.built(bound, staged, renderer),
                Err(ending) => Ok(ending.into()),
            };
            return staged.into_iter().map(built).collect();
        }
        let ready = tests.iter().zip(&staged).filter_map(|(&test, staged)| Some((test, staged.as_ref().ok()?)));
        let mut drawn = self.draw(bound, &ready.collect_vec(), renderer)?.into_iter();
        let rendering = |(&test, staged): (&Test, Result<Staged<'t>, Ending>)| {
            let staged = match staged {
                Ok(staged) => staged,
                Err(ending) => return Ok(ending.into()),
            };
            let drawn = drawn.next().expect("each job is answered");
            let drawing = self.passes.and_then(|_| Drawing::of(test, &staged.job, drawn.rendered.as_ref().ok()?));
            let passed = self.passes.zip(drawing.as_ref()).and_then(|(passes, drawing)| passes.get(drawing));
            let drawing = drawing.filter(|_| passed.is_none());
            Ok(Rendering { drawing, ..rendering(bound, staged, drawn, passed, renderer)? })
        };
        tests.iter().zip(staged).map(rendering).collect()
    }

    /// Draws tests that share one build.
    fn draw(&self, bound: BoundProgram, tests: &[(Test, &Staged)], renderer: &mut RenderWorker) -> Result<Vec<Drawn>> {
        let Some(&(first, _)) = tests.first() else { return Ok(Vec::new()) };
        let is_sound = tests.iter().all(|(test, _)| bound.program.broken_in(test.scenario).is_empty());
        let crashes = renderer.shared.map(|shared| &shared.crashes).filter(|crashes| is_sound || crashes.can_try());
        let is_foretold = matches!(
            self.forecasts.get(first.name().as_str()),
            Some(Forecast::Crash | Forecast::Hazard(PinnedPicture::NoPicture))
        );
        let has_crashed =
            |it: &Drawn| matches!(&it.rendered, Err(Ending::DriverDied(death)) if !death.can_be_a_reset());
        let mut drawn = Vec::new();
        if crashes.is_some_and(|crashes| is_foretold || crashes.are_likely_in(first)) {
            // One job that survives speaks for the rest of its build.
            while let Some((_, staged)) = tests.get(drawn.len()).filter(|_| drawn.last().is_none_or(has_crashed))
                && let Some(outcome) = renderer.likely_crash(&staged.job, is_sound)?
            {
                drawn.push(outcome);
            }
        }
        let rest = &tests[drawn.len()..];
        if is_sound {
            drawn.extend(renderer.draw(&rest.iter().map(|(_, staged)| &staged.job).collect_vec(), self.isolation)?);
        } else {
            for &(test, staged) in rest {
                drawn.push(self.draw_undefined(bound, test, staged, renderer)?);
            }
        }
        crashes.iter().for_each(|crashes| crashes.note(first, has_crashed(&drawn[0]), is_foretold));
        Ok(drawn)
    }

    /// How one test ends, before the shader's own arithmetic is looked at.
    pub(super) fn ending_of(&self, bound: BoundProgram, test: Test, renderer: &mut RenderWorker) -> Result<Ending> {
        Ok(self.render(bound, &[test], renderer)?.remove(0).ending)
    }

    /// A test that is not only about pixels has one draw.
    fn built<'t>(
        &self,
        bound: BoundProgram,
        mut staged: Staged<'t>,
        renderer: &mut RenderWorker,
    ) -> Result<Rendering<'t>> {
        let (ending, messages) = self.judge_undrawn(bound, &staged.job[0], renderer)?;
        Ok(Rendering {
            pass: staged.passes.pop().map(|pass| (pass, None)),
            messages,
            predicted: host::predicted_messages(&staged.job[0]).into_iter().collect(),
            unexplained_death: renderer.take_stray_death(),
            ..ending.into()
        })
    }

    fn result(
        &self,
        test: Test,
        program: Option<&Program>,
        rendering: Rendering,
        renderer: &mut RenderWorker,
    ) -> Result<TestResult> {
        let Test { case, variant, scenario } = test;
        let is_skipped = matches!(rendering.ending, Ending::Skipped(_));
        let held_to_rules = program.filter(|_| !(is_skipped && case.is_built_in));
        let breaches = held_to_rules.map(|program| program.broken_in(scenario)).unwrap_or_default();
        let unpredicted = unpredicted(&rendering, &breaches);
        let bound = program.and_then(|program| BoundProgram::new(program, &self.driver.device).ok());
        let (ending, colour) = match (bound, &rendering.pass) {
            // The probes of a shader's own arithmetic edit its module, which an OpenGL ES driver does not get.
            _ if self.is_gles() => (self.witnessed(case, variant, rendering.ending), Colour::default()),
            (Some(bound), Some((pass, Some(pixels)))) if rendering.colour.is_none() => {
                ColourJudge { executor: self, test, bound, pass, pixels, renderer }.judge(rendering.ending)?
            }
            _ => (rendering.ending, rendering.colour.unwrap_or_default()),
        };
        if let (Some((passes, drawing)), Ending::Right(_)) = (self.passes.zip(rendering.drawing), &ending) {
            let (warning, unseen) = (rendering.warning.clone(), rendering.unseen.clone());
            passes.add(drawing, Passed { ending: ending.clone(), colour: colour.clone(), warning, unseen });
        }
        let observation = Observation { ending, breaches, unpredicted, recorded: case.recorded.clone() };
        let drawn = !self.driver.device.builds_only;
        let expect = if drawn { &variant.expect } else { &undrawn::without_pixels(&variant.expect) };
        // Controls cost renders and compiles, so the judge first says whether there is anything to blame.
        let unblamed = judge(observation.clone(), Context { expect, controls: None });
        let (status, pass) = (unblamed.status, rendering.pass.as_ref().map(|(pass, _)| pass));
        // Nobody is to blame for a fault that the harness injects, unless it imitates a recorded program's.
        let is_injected = scenario.injected.is_some() && !case.recorded.has_findings();
        let needs_controls = self.assigns_blame && status > Status::Pass && !is_injected;
        let files = self.artifacts.filter(|files| files.policy == ImagePolicy::All || status != Status::Pass);
        let files = files.filter(|_| !unblamed.rests_on_recording());
        let picture = rendering.pass.as_ref().and_then(|(pass, pixels)| Some((files?, bound?, pass, pixels.as_ref()?)));
        // Where flat colours judged it, the reference's picture is only there to look at.
        let is_of_flat_colours = |bound: BoundProgram| {
            bound.program.output == Output::Auto
                && (bound.program.reads_planes() || matches!(observation.ending, Ending::Miscoloured(_)))
        };
        let twin = match picture.filter(|&(_, bound, ..)| !is_of_flat_colours(bound)) {
            Some((_, bound, pass, pixels)) => rendering.twin.envelope(bound, pass, pixels, renderer)?,
            None => None,
        };
        let save_images = picture.map(|(files, bound, pass, pixels)| {
            let (name, twin, is_unjudged) = (test.name(), twin.as_ref(), is_of_flat_colours(bound));
            move || {
                let save = |permitted: &dyn Permitted| files.save_images(&name, permitted, pixels).map(Box::new);
                match bound.program.output {
                    Output::Swizzle(_) => Some(save(&bound.comparator(pass))),
                    _ if is_unjudged => Some(save(&Unjudged(&bound.comparator(pass)))),
                    Output::Custom | Output::Auto => twin.map(|twin| save(twin)),
                }
            }
        });
        // Blame mostly waits for compilers and drivers, so the images are made meanwhile.
        let (verdict, images) = thread::scope(|scope| {
            let saving = save_images.map(|save| thread::Builder::new().spawn_scoped(scope, save)).transpose()?;
            let controls = ControlRunner { executor: self, renderer, test, program, pass, reduced: None };
            let verdict = if needs_controls { judge_with(controls, observation.clone(), expect)? } else { unblamed };
            let images = saving.and_then(|saving| saving.join().unwrap_or_else(|panic| resume_unwind(panic)));
            anyhow::Ok((verdict, images.transpose()?))
        })?;
        let judged = verdict.stored(test.name());
        let is_earlier = judged.ending == EndingKind::Wrong && pass.is_some_and(|pass| pass.is_earlier);
        let is_unchanged = self.outputs_are_measured && case.output.swizzle().is_some() && judged.ending.has_picture();
        // What rests on a substitution is not stated as a fact.
        let told = |measured: Option<String>, unchanged: String| {
            let words = measured.or(is_unchanged.then_some(unchanged));
            words.filter(|_| judged.ending == observation.ending.kind()).map(Into::into)
        };
        // The replay's caveats are no part of a verdict that rests on the program's own picture.
        let is_rendered = judged.ending != EndingKind::OwnPicture;
        let unseen = rendering.unseen.into_iter().chain(colour.unseen).filter(|_| is_rendered);
        let unseen = unseen.chain(judged.unseen.clone()).filter(|_| !status.is_bad());
        let of_twin = rendering.warning.filter(|_| judged.fault.is_none());
        let warnings = warnings(pass.filter(|_| drawn)).into_iter().chain(of_twin).chain(colour.warnings);
        let of_gles = self.gles_warnings(test, pass, judged.ending);
        let warnings = warnings.chain(of_gles).filter(|_| is_rendered);
        let constructs = program.filter(|_| status.is_bad()).map(|program| program.constructs.clone());
        let mut result = TestResult {
            constructs: constructs.unwrap_or_default(),
            build: format!("{}/{}", case.name, variant.label),
            compiler: variant.compiler.clone(),
            stage: Some(case.source.stage),
            device: self.driver.device.name.clone(),
            drawn,
            ending: if is_earlier { EndingKind::WrongInEarlierDraw } else { judged.ending },
            unseen: unseen.sorted().dedup().collect(),
            colour: told(colour.effect, Effect::Unchanged.to_string()),
            lines: if judged.ending == EndingKind::OwnArithmetic { colour.lines } else { Vec::new() },
            place: told(colour.place, "the whole frame".to_owned()),
            alpha: told(colour.alpha, "is the sample's".to_owned()),
            warnings: warnings.chain(judged.warnings).collect(),
            flake: rendering.unexplained_death.or(renderer.take_stray_death()),
            validation: rendering.messages,
            images,
            ..judged
        };
        if status.is_bad() {
            let setting = Setting {
                device: &(&self.driver.device).into(),
                compiler: variant.build.kind,
                source: &String::from_utf8_lossy(&case.source.contents),
                format: scenario.images.first().map(|image| image.frame.format),
            };
            result.finding = known_finding(&result, &setting).map(Box::new);
        }
        Ok(result)
    }
}

/// Judges with controls. Those of a large picture are made at a small size, if the test fails alike there.
fn judge_with(mut controls: ControlRunner, observation: Observation, expect: &Expect) -> Result<Verdict> {
    let ControlRunner { executor, test, program, .. } = controls;
    let bound = program.and_then(|program| BoundProgram::new(program, &executor.driver.device).ok());
    let reduced = bound.map(|bound| reduced::reproduced(bound, test.scenario, &observation.ending, controls.renderer));
    let Some((scenario, ending)) = &reduced.transpose()?.flatten() else {
        return Ok(judge(observation, Context { expect, controls: Some(&mut controls) }));
    };
    let pictures = scenario.images.iter().map(|image| image.frame.picture()).collect();
    let readings = controls.pass.map(|pass| pass.readings.clone()).unwrap_or_default();
    let pass = Some(&Pass { scenario, images: &scenario.images, pictures, readings, is_earlier: false });
    let controls = &mut ControlRunner { test: Test { scenario, ..test }, pass, reduced: Some(ending), ..controls };
    Ok(judge(observation, Context { expect, controls: Some(controls) }))
}

/// Judges a test's draws, and returns the first that is not right, or else the last.
fn rendering<'t>(
    bound: BoundProgram,
    Staged { mut passes, job }: Staged<'t>,
    Drawn { rendered, unexplained_death }: Drawn,
    mut passed: Option<Passed>,
    renderer: &mut RenderWorker,
) -> Result<Rendering<'t>> {
    let mut rendered = match rendered {
        Ok(rendered) => rendered,
        Err(ending) => return Ok(Rendering { pass: passes.pop().map(|pass| (pass, None)), ..ending.into() }),
    };
    let messages = rendered.iter_mut().flat_map(|rendered| std::mem::take(&mut rendered.messages)).collect_vec();
    let predicted = job.iter().filter(|_| !messages.is_empty()).flat_map(host::predicted_messages).collect();
    let judged =
        passes.into_iter().zip(rendered).map(|(pass, rendered)| judged(bound, pass, rendered, passed.take(), renderer));
    let last = judged.find_or_last(|rendering| !matches!(rendering, Ok(Rendering { ending: Ending::Right(_), .. })));
    Ok(Rendering { messages, predicted, unexplained_death, ..last.expect("a test has a draw")? })
}

fn judged<'t>(
    bound: BoundProgram,
    pass: Pass<'t>,
    rendered: Rendered,
    passed: Option<Passed>,
    renderer: &mut RenderWorker,
) -> Result<Rendering<'t>> {
    let pixels = bound.pixels(rendered);
    if let Some(Passed { ending, colour, warning, unseen }) = passed {
        let has_twin = bound.program.output.swizzle().is_none() && !bound.program.reads_planes();
        let (twin, pass) = (if has_twin { Bounds::Deferred } else { Bounds::None }, Some((pass, pixels.ok())));
        return Ok(Rendering { pass, twin, warning, unseen, colour: Some(colour), ..ending.into() });
    }
    let rendering = match &pixels {
        Ok(_) if bound.program.output == Output::Auto && bound.program.reads_planes() => {
            colour::planes_reading(bound, &pass, renderer)?.into()
        }
        Ok(_)
            if bound.program.output == Output::Custom
                && bound.program.reads_planes()
                && bound.program.stream.is_some() =>
        {
            match colour::planes_reading(bound, &pass, renderer)? {
                Ending::Right(error) => Ending::ConversionUnjudged(error).into(),
                ending => ending.into(),
            }
        }
        Ok(pixels) if bound.program.output.swizzle().is_none() => {
            let custom::Judgement { ending, bounds, warning, unseen } = custom::judge(bound, &pass, pixels, renderer)?;
            Rendering { twin: bounds, warning, unseen, ..ending.into() }
        }
        Ok(pixels) => bound.judge(&pass, pixels).into(),
        Err(ending) => ending.clone().into(),
    };
    Ok(Rendering { pass: Some((pass, pixels.ok())), ..rendering })
}

fn unpredicted(rendering: &Rendering, breaches: &[Breach]) -> Vec<String> {
    let is_predicted = |id: &str| {
        let is_former_name = !breaches.is_empty() && FORMER_RULE_NUMBERS.iter().any(|number| id.ends_with(number));
        is_former_name
            || rendering.predicted.iter().any(|predicted| predicted == id)
            || breaches.iter().any(|breach| same_mistake(&breach.rule, id))
    };
    rendering.messages.iter().map(|message| &message.id).filter(|id| !is_predicted(id)).unique().cloned().collect()
}

fn warnings(pass: Option<&Pass>) -> Vec<String> {
    let Some(pass) = pass else { return Vec::new() };
    let grey = pass.pictures.iter().any(|picture| picture.is_grey());
    let golden_unused = pass.scenario.golden.is_some() && pass.scenario.usable_golden().is_none();
    let warnings = [
        grey.then(|| "the frame is grey, so it cannot reveal luma-only sampling: use one with colour in it".to_owned()),
        golden_unused.then(|| {
            "a PNG cannot hold the signed or tied values of this state, so the computed golden was used".to_owned()
        }),
    ];
    warnings.into_iter().flatten().collect()
}
