//! Runs tests one at a time, outside a run, on a worker that stays alive between them.

use anyhow::Result;

use chromacheck_core::request::{Pixels, RenderRequest};
use chromacheck_spirv::planner::Unset;

use super::Executor;
use super::bound_program::{BoundProgram, Staged};
use super::fallback::fallback;
use super::feeds::Frames;
use super::program::Program;
use super::render_worker::{Isolation, RenderWorker};
use super::visibility::VisibilityProbe;
use crate::case::Test;
use crate::results::TestResult;

/// Float rounding alone stays below this, and any deliberate change to the sample does not.
const UNCHANGED: f64 = 1e-4;

pub struct SerialExecutor<'a> {
    executor: &'a Executor<'a>,
    renderer: RenderWorker<'a>,
}

impl<'a> SerialExecutor<'a> {
    pub fn new(executor: &'a Executor<'a>) -> Self {
        Self { executor, renderer: RenderWorker::new(executor.driver, executor.timeout) }
    }

    pub fn result(&mut self, test: Test) -> Result<TestResult> {
        Ok(self.executor.execute_with_fallbacks(&[test], &mut self.renderer)?.results.remove(0))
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
            let isolation = if bound.program.broken().is_empty() { Isolation::Shared } else { Isolation::Alone };
            draw(bound, staged.job.pop()?, renderer, isolation)
        })
    }

    /// What the shader draws from RGBA twin textures, with no YCbCr sampler involved.
    pub fn twin_picture(&mut self, test: Test) -> Option<Pixels> {
        self.with_bound(test, |bound, staged, renderer| {
            draw(bound, bound.twin(staged.passes.last()?)?.request, renderer, Isolation::Shared)
        })
    }

    /// Whether the twin's output is what the case's swizzle says. `None` when there is no twin.
    pub fn returns_the_sample(&mut self, test: Test) -> Option<bool> {
        let is_exact = test.scenario.is_one_to_one() && self.executor.driver.device.filters_rgba32f;
        self.with_bound(test, |bound, staged, renderer| {
            let twin = bound.twin(staged.passes.last()?)?;
            let comparison = twin.compare(&draw(bound, twin.request.clone(), renderer, Isolation::Shared)?);
            Some(comparison.is_right() && (!is_exact || comparison.max_error < UNCHANGED))
        })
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
        let staged = bound.stage(scenario, &mut Frames::default(), &mut self.renderer).ok()?.ok()?;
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
