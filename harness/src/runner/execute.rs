//! The tests of one build, from rendering to their results.

use std::time::Instant;

use anyhow::Result;
use itertools::Itertools;

use super::Runner;
use super::artifacts::ImagePolicy;
use super::custom;
use super::feeds::Frames;
use super::gpu::{Drawn, Gpu, Isolation};
use super::program::Program;
use super::rig::{Pass, Rig, Staged};
use super::witnesses::Inquiry;
use crate::case::{Output, Test};
use crate::request::{LayerMessage, Pixels, RenderRequest, Rendered};
use crate::results::{BuildRecord, Status, TestResult};
use crate::verdict::{Ending, Envelope, Observation, Permitted, blame, conclude};

/// What older validation layers call the rules on shader access.
const FORMER_RULE_NUMBERS: [&str; 5] = ["-06550", "-06551", "-10715", "-10716", "-10717"];

pub struct Finished {
    /// `None` when nothing was compiled.
    pub build: Option<BuildRecord>,
    pub results: Vec<TestResult>,
}

/// What came of rendering one test.
struct Outcome<'a> {
    ending: Ending,
    /// The draw that the ending is about, and its picture if it gave one.
    pass: Option<(Pass<'a>, Option<Pixels>)>,
    messages: Vec<LayerMessage>,
    predicted: Vec<&'static str>,
    unexplained_death: Option<String>,
    /// What judged a custom output.
    twin: Option<Envelope>,
    warning: Option<String>,
}

impl From<Ending> for Outcome<'_> {
    fn from(ending: Ending) -> Self {
        Self {
            ending,
            pass: None,
            messages: Vec::new(),
            predicted: Vec::new(),
            unexplained_death: None,
            twin: None,
            warning: None,
        }
    }
}

impl Runner<'_> {
    /// `tests` are of one case and one variant. Fails only when the driver cannot be started or a file cannot be written.
    pub(super) fn execute(&self, tests: &[Test], gpu: &mut Gpu) -> Result<Finished> {
        let started = Instant::now();
        let Test { case, variant, .. } = tests[0];
        let for_all = self.lacks_for(case, variant);
        let lacking = tests.iter().map(|test| for_all.clone().or_else(|| self.lacks_for_images(test))).collect_vec();
        let possible =
            tests.iter().zip(&lacking).filter(|(_, lack)| lack.is_none()).map(|(test, _)| *test).collect_vec();
        let (mut build, mut program, mut outcomes) = (None, None, Vec::new());
        if !possible.is_empty() {
            let mut built = self.build(case, variant);
            built.record.spirv =
                self.artifacts.zip(built.spirv).map(|(files, spirv)| files.save_module(&spirv)).transpose()?;
            outcomes =
                match built.program.as_ref().map_err(Ending::clone).and_then(|it| Rig::new(it, &self.driver.device)) {
                    Ok(rig) => self.render(rig, &possible, gpu)?,
                    Err(ending) => possible.iter().map(|_| ending.clone().into()).collect(),
                };
            (build, program) = (Some(built.record), built.program.ok());
        }
        let mut outcomes = outcomes.into_iter();
        let outcomes = lacking
            .into_iter()
            .filter_map(|lack| lack.map(|reason| Ending::Skipped(reason).into()).or_else(|| outcomes.next()));
        let mut results: Vec<_> = tests
            .iter()
            .zip(outcomes)
            .map(|(test, outcome)| self.result(*test, program.as_ref(), outcome, gpu))
            .try_collect()?;
        let executed = results.iter().filter(|result| result.status != Status::Skip).count();
        let seconds = (started.elapsed().as_micros() / executed.max(1) as u128) as f64 / 1e6;
        results.iter_mut().filter(|result| result.status != Status::Skip).for_each(|result| result.seconds = seconds);
        Ok(Finished { build, results })
    }

    fn render<'t>(&self, rig: Rig, tests: &[Test<'t>], gpu: &mut Gpu) -> Result<Vec<Outcome<'t>>> {
        let mut frames = Frames::default();
        let staged: Vec<_> = tests.iter().map(|test| rig.stage(test.scenario, &mut frames, gpu)).try_collect()?;
        // After undefined behaviour, nothing else that a worker says can be trusted.
        let isolation = if rig.program.broken().is_empty() { self.isolation } else { Isolation::Alone };
        let mut drawn =
            gpu.draw(&staged.iter().flatten().map(|staged| &staged.job).collect_vec(), isolation)?.into_iter();
        let outcome = |staged: Result<Staged<'t>, Ending>| match staged {
            Ok(staged) => outcome(rig, staged, drawn.next().expect("each job is answered"), gpu),
            Err(ending) => Ok(ending.into()),
        };
        staged.into_iter().map(outcome).collect()
    }

    fn result(&self, test: Test, program: Option<&Program>, outcome: Outcome, gpu: &mut Gpu) -> Result<TestResult> {
        let Test { case, variant, scenario } = test;
        let is_skipped = matches!(outcome.ending, Ending::Skipped(_));
        let broken = program.filter(|_| !is_skipped).map(Program::broken).unwrap_or_default();
        let unpredicted = unpredicted(&outcome, &broken);
        let observation = Observation { ending: outcome.ending, broken, unpredicted };
        let (status, message) = conclude(&observation, &variant.expect);
        let pass = outcome.pass.as_ref().map(|(pass, _)| pass);
        // A fault that the harness injects is nobody's.
        let is_blamed = status != Status::Pass && scenario.injected.is_none();
        let blamed =
            is_blamed.then(|| blame(&observation, &mut Inquiry { runner: self, gpu, test, program, pass })).flatten();
        let (blame, evidence) = blamed.unzip();
        let diagnosis = observation.ending.diagnosis();
        let mut result = TestResult {
            build: format!("{}/{}", case.name, variant.label),
            compiler: variant.compiler.clone(),
            stage: Some(case.source.stage),
            device: self.driver.device.name.clone(),
            fault: diagnosis.map(|diagnosis| diagnosis.fault),
            particulars: diagnosis.and_then(|diagnosis| diagnosis.particulars.clone()),
            also: diagnosis.map(|diagnosis| diagnosis.also.clone()).unwrap_or_default(),
            blame,
            evidence,
            rules: observation.broken.iter().map(|(vuid, _)| (*vuid).to_owned()).collect(),
            message,
            warnings: warnings(pass).into_iter().chain(outcome.warning).collect(),
            flake: outcome.unexplained_death.or(gpu.take_stray_death()),
            validation: outcome.messages,
            // JSON has no infinity, which is how far a NaN is from anything.
            max_error: observation.ending.max_error().map(|error| (error.min(1e6) * 255e3).round() / 1e3),
            ..TestResult::new(test.name(), status)
        };
        let files = self.artifacts.filter(|files| files.policy == ImagePolicy::All || status != Status::Pass);
        let rig = program.and_then(|program| Rig::new(program, &self.driver.device).ok());
        if let (Some(files), Some(rig), Some((pass, Some(pixels)))) = (files, rig, &outcome.pass) {
            let save = |permitted: &dyn Permitted| files.save_images(&result.name, permitted, pixels).map(Box::new);
            result.images = match case.output {
                Output::Custom => outcome.twin.as_ref().map(|twin| save(twin)).transpose()?,
                Output::Swizzle(_) => Some(save(&rig.comparator(pass))?),
            };
        }
        Ok(result)
    }
}

/// That of the first draw that is not right, or else of the last.
fn outcome<'t>(
    rig: Rig,
    Staged { mut passes, job }: Staged<'t>,
    Drawn { rendered, unexplained_death }: Drawn,
    gpu: &mut Gpu,
) -> Result<Outcome<'t>> {
    let mut rendered = match rendered {
        Ok(rendered) => rendered,
        Err(ending) => return Ok(Outcome { pass: passes.pop().map(|pass| (pass, None)), ..ending.into() }),
    };
    let messages = rendered.iter_mut().flat_map(|rendered| std::mem::take(&mut rendered.messages)).collect_vec();
    let predicted = job.iter().filter(|_| !messages.is_empty()).flat_map(RenderRequest::predicted_messages).collect();
    let judged = passes.into_iter().zip(rendered).map(|(pass, rendered)| judged(rig, pass, rendered, gpu));
    let last = judged.find_or_last(|outcome| !matches!(outcome, Ok(Outcome { ending: Ending::Right(_), .. })));
    Ok(Outcome { messages, predicted, unexplained_death, ..last.expect("a test has a draw")? })
}

fn judged<'t>(rig: Rig, pass: Pass<'t>, rendered: Rendered, gpu: &mut Gpu) -> Result<Outcome<'t>> {
    let pixels = rig.pixels(rendered);
    let outcome = match &pixels {
        Ok(pixels) if rig.program.output == Output::Custom => {
            let custom::Judgement { ending, permitted, warning } = custom::judge(rig, &pass, pixels, gpu)?;
            Outcome { twin: permitted, warning, ..ending.into() }
        }
        Ok(pixels) => rig.judge(&pass, pixels).into(),
        Err(ending) => ending.clone().into(),
    };
    Ok(Outcome { pass: Some((pass, pixels.ok())), ..outcome })
}

fn unpredicted(outcome: &Outcome, broken: &[(&str, String)]) -> Vec<String> {
    let is_predicted = |id: &str| {
        let is_former_name = !broken.is_empty() && FORMER_RULE_NUMBERS.iter().any(|number| id.ends_with(number));
        is_former_name
            || outcome.predicted.contains(&id)
            || broken.iter().any(|(vuid, _)| crate::verdict::same_mistake(vuid, id))
    };
    outcome.messages.iter().map(|message| &message.id).filter(|id| !is_predicted(id)).unique().cloned().collect()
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
