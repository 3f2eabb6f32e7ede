//! Runs tests one at a time, outside a run, on a worker that stays alive between them.
//!
//! A probe in which the driver fails gives `None` or `false`, like one that finds nothing. So whoever shapes a case by
//! probes must end with [`SerialExecutor::vouch_for_probes`].

use anyhow::{Result, ensure};

use chromacheck_case::{Case, Test};
use chromacheck_core::request::{Pixels, RenderRequest};
use chromacheck_oracle::Comparison;
use chromacheck_spirv::planner::Unset;

use super::bound_program::{BoundProgram, Staged, Stop};
use super::colour::{Copier, Probe, SitingSeen};
use super::components::components_read;
use super::fallback::fallback;
use super::feeds::Frames;
use super::program::Program;
use super::render_worker::{Isolation, RenderWorker};
use super::visibility::VisibilityProbe;
use super::{Executor, Passes, colour};
use crate::results::TestResult;

pub struct SerialExecutor<'a> {
    executor: &'a Executor<'a>,
    renderer: RenderWorker<'a>,
    frames: Frames,
    /// Why a probe gave no answer, since probes were last vouched for.
    unanswered: Option<String>,
    /// A death in a probe that then answered at a second try, likewise.
    unrepeated: Option<String>,
}

impl<'a> SerialExecutor<'a> {
    pub fn new(executor: &'a Executor<'a>) -> Self {
        let renderer = RenderWorker::new(executor.driver, executor.timeout);
        Self { executor, renderer, frames: Frames::default(), unanswered: None, unrepeated: None }
    }

    pub fn passes(&self) -> Option<&'a Passes> {
        self.executor.passes
    }

    pub fn result(&mut self, test: Test) -> Result<TestResult> {
        self.collect_failures();
        let result =
            self.executor.execute_with_fallbacks(&[test], &mut self.renderer).map(|mut it| it.results.remove(0));
        // The result accounts for its own controls. It may itself serve as a probe.
        self.renderer.failure = match &result {
            Ok(result) => result.death.as_ref().map(ToString::to_string),
            Err(error) => Some(format!("{error:#}")),
        };
        result
    }

    /// Takes over what the probes have met, so that none of it is laid on the next test.
    fn collect_failures(&mut self) {
        self.unanswered = self.unanswered.take().or(self.renderer.failure.take());
        self.unrepeated = self.unrepeated.take().or(self.renderer.take_stray_death());
    }

    /// Fails if a probe since the last call gave no answer, as `case` may then be judged as something that it is not.
    /// That is only a warning where a test of the case fails whatever the answer, by a death or a broken rule.
    pub fn vouch_for_probes(&mut self, case: &Case) -> Result<Option<String>> {
        self.collect_failures();
        let unrepeated = self.unrepeated.take();
        let Some(why) = self.unanswered.take() else {
            return Ok(unrepeated.map(|death| format!("a probe of the shader answered only at a second try: {death}")));
        };
        let fails = |result: TestResult| result.death.is_some() || !result.rules.is_empty();
        let fails_anyway = case.tests().any(|test| self.result(test).is_ok_and(fails));
        (self.unanswered, self.renderer.failure) = (None, None);
        let message = format!("a probe of what the shader does gave no answer: {why}");
        ensure!(fails_anyway, message);
        Ok(Some(message))
    }

    /// Describes the host set-up that the test's plan uses. `None` when the test is not rendered.
    pub fn host_setup(&self, Test { case, variant, .. }: Test) -> Option<Vec<String>> {
        Some(self.executor.build(case, variant).program.ok()?.plan.ok()?.host_setup())
    }

    /// What the test's shaders read and its case does not set. `None` when they cannot be run with its values.
    pub fn unset(&self, Test { case, variant, .. }: Test) -> Option<Vec<Unset>> {
        let (shader, vertex, binding_spec) = self.executor.stages(case, variant)?;
        Some(Program::plain(&shader, vertex.as_ref(), &binding_spec, case.output).ok()?.plan.ok()?.unset().to_vec())
    }

    /// `None` when the test's shaders do not compile, or the device lacks what they need.
    pub fn visibility_probe<'p>(&'p mut self, test: Test<'p>) -> Option<VisibilityProbe<'p, 'a>> {
        let Test { case, variant, scenario } = test;
        let (shader, vertex, binding_spec) = self.executor.stages(case, variant)?;
        let (device, renderer) = (&self.executor.driver.device, &mut self.renderer);
        Some(VisibilityProbe { case, shader, vertex, binding_spec, scenario, device, renderer, feeds: Vec::new() })
    }

    pub fn picture(&mut self, test: Test) -> Option<Pixels> {
        self.with_bound(test, |bound, mut staged, renderer| {
            draw(bound, staged.job.pop()?, renderer, bound.isolation(test.scenario))
        })
    }

    /// The test's frame as the specification converts it, whatever the shader makes of that.
    pub fn video(&mut self, test: Test) -> Option<Pixels> {
        self.with_bound(test, |bound, staged, _| Some(bound.video(staged.passes.last()?)))
    }

    /// What the shader draws from RGBA twin textures, with no YCbCr sampler involved.
    pub fn twin_picture(&mut self, test: Test) -> Option<Pixels> {
        self.with_bound(test, |bound, staged, renderer| {
            draw(bound, bound.twin(staged.passes.last()?)?.request, renderer, Isolation::Shared)
        })
    }

    /// Whether the shader returns the sample, whatever the driver's conversion. `None` when there is no twin.
    pub fn returns_the_sample(&mut self, test: Test) -> Option<bool> {
        self.with_bound(test, |bound, staged, renderer| {
            let pass = staged.passes.last().filter(|_| !bound.program.reads_planes())?;
            // The picture shows where it reads. Its bounds allow for a filter, so flat colours must show the rest.
            if !colour::leaves_flat_colours(bound, pass, renderer).ok()? {
                return Some(false);
            }
            // A large twin takes far more memory than the frame, and a right picture of that shows as much.
            let is_right = |own: Pixels| Comparison::of(&bound.comparator(pass), &own).is_right();
            if bound.takes_in_parts(pass.images[0].frame.size)
                && bound.program.broken_in(test.scenario).is_empty()
                && bound.picture_if_any(&staged, renderer).is_some_and(is_right)
            {
                return Some(true);
            }
            let twin = bound.twin(pass)?;
            Some(twin.compare(&draw(bound, twin.request.clone(), renderer, Isolation::Shared)?).is_right())
        })
    }

    /// Whether the shader reads chroma from another place than the frame has it.
    pub fn misplaces_chroma(&mut self, test: Test) -> bool {
        let work = |bound: BoundProgram, mut staged: Staged, renderer: &mut RenderWorker| {
            let pixels = draw(bound, staged.job.pop()?, renderer, bound.isolation(test.scenario))?;
            // This only shapes the case, whose run looks at every row. An odd step meets both rows of a chroma sample.
            let nth = if bound.takes_in_parts(pixels.size) { 7 } else { 1 };
            Some(colour::siting(bound, staged.passes.last()?, &pixels, nth))
        };
        match self.with_bound(test, work) {
            // A grade or a filter hides it from the picture, on this device if not on every one.
            Some(SitingSeen::Unknown) => self.ask(test, |probe, _| colour::misplaces_chroma(probe)),
            seen => matches!(seen, Some(SitingSeen::Wrong(_))),
        }
    }

    /// Whether the shader treats what it reads as raw codes of YCbCr, rightly or not.
    pub fn takes_raw_codes(&mut self, test: Test) -> bool {
        self.ask(test, |probe, _| colour::takes_raw_codes(probe))
    }

    /// Whether the shader reads RGB and writes YCbCr.
    pub fn writes_ycbcr(&mut self, test: Test) -> bool {
        self.ask(test, colour::writes_ycbcr)
    }

    /// Whether the shader is shown to convert the case's stream by hand, whatever else it does.
    pub fn converts_the_stream(&mut self, test: Test) -> bool {
        self.ask(test, colour::converts_the_stream)
    }

    /// The same, even if a control such as brightness is folded into the matrix.
    pub fn converts_under_controls(&mut self, test: Test) -> bool {
        self.ask(test, colour::converts_under_controls)
    }

    /// A quick and rough test of the same, which a strong grade can fail.
    pub fn looks_converted(&mut self, test: Test) -> bool {
        self.ask(test, |probe, _| colour::looks_converted(probe))
    }

    /// Puts a question to the first video's probe.
    fn ask(&mut self, test: Test, question: fn(&mut Probe, Copier) -> Result<bool, Stop>) -> bool {
        let copier = Copier { executor: self.executor, test };
        let work = |bound: BoundProgram, staged: Staged, renderer: &mut RenderWorker| {
            question(&mut Probe::new(bound, staged.passes.last()?, 0, renderer), copier).ok()
        };
        self.with_bound(test, work) == Some(true)
    }

    /// For each plane of the first image, which must have uploads, whether the colour depends on each of its components.
    pub fn components_read(&mut self, test: Test) -> Option<Vec<[bool; 4]>> {
        self.with_bound(test, |bound, staged, renderer| components_read(bound, staged.passes.last()?, renderer).ok())
    }

    fn with_bound<T>(
        &mut self,
        test: Test,
        work: impl FnOnce(BoundProgram, Staged, &mut RenderWorker) -> Option<T>,
    ) -> Option<T> {
        let Test { case, variant, scenario } = test;
        let fallback = fallback(test, &self.executor.driver.device);
        let scenario = fallback.as_ref().unwrap_or(scenario);
        let program =
            self.executor.lacks_for(case, variant).is_none().then(|| self.executor.build(case, variant).program);
        let program = program?.ok()?;
        let bound = BoundProgram::new(&program, &self.executor.driver.device).ok()?;
        let staged = bound.stage(scenario, &mut self.frames, &mut self.renderer).ok()?.ok()?;
        work(bound, staged, &mut self.renderer)
    }
}

fn draw(
    bound: BoundProgram,
    request: RenderRequest,
    renderer: &mut RenderWorker,
    isolation: Isolation,
) -> Option<Pixels> {
    bound.pixels(renderer.draw_one(&vec![request], isolation).ok()?.ok()?.remove(0)).ok()
}
