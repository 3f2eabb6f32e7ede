//! Tests one at a time, outside a run, on a worker that stays warm between them.

use anyhow::Result;

use super::Runner;
use super::feeds::Frames;
use super::gpu::{Gpu, Isolation};
use super::rig::{Rig, Staged};
use crate::case::Test;
use crate::request::{Pixels, RenderRequest};
use crate::results::TestResult;

/// Float rounding alone stays below this, and any deliberate change to the sample does not.
const UNCHANGED: f64 = 1e-4;

pub struct Bench<'a> {
    runner: &'a Runner<'a>,
    gpu: Gpu<'a>,
}

impl<'a> Bench<'a> {
    pub fn new(runner: &'a Runner<'a>) -> Self {
        Self { runner, gpu: Gpu::new(runner.driver, runner.timeout) }
    }

    pub fn result(&mut self, test: Test) -> Result<TestResult> {
        Ok(self.runner.execute(&[test], &mut self.gpu)?.results.remove(0))
    }

    /// `None` when the test is not rendered.
    pub fn host_setup(&self, Test { case, variant, .. }: Test) -> Option<Vec<String>> {
        Some(self.runner.build(case, variant).program.ok()?.plan.ok()?.host_setup())
    }

    pub fn picture(&mut self, test: Test) -> Option<Pixels> {
        self.with_rig(test, |rig, mut staged, gpu| {
            let isolation = if rig.program.broken().is_empty() { Isolation::Shared } else { Isolation::Alone };
            draw(rig, staged.job.pop()?, gpu, isolation)
        })
    }

    /// What the shader draws when its sampler is beyond doubt.
    pub fn twin_picture(&mut self, test: Test) -> Option<Pixels> {
        self.with_rig(test, |rig, staged, gpu| {
            draw(rig, rig.twin(staged.passes.last()?)?.request, gpu, Isolation::Shared)
        })
    }

    /// Whether the twin's output is what the case's swizzle says. `None` when there is no twin.
    pub fn returns_the_sample(&mut self, test: Test) -> Option<bool> {
        let is_exact = test.scenario.is_one_to_one() && self.runner.driver.device.filters_rgba32f;
        self.with_rig(test, |rig, staged, gpu| {
            let twin = rig.twin(staged.passes.last()?)?;
            let comparison = twin.compare(&draw(rig, twin.request.clone(), gpu, Isolation::Shared)?);
            Some(comparison.is_right() && (!is_exact || comparison.max_error < UNCHANGED))
        })
    }

    fn with_rig<T>(&mut self, test: Test, work: impl FnOnce(Rig, Staged, &mut Gpu) -> Option<T>) -> Option<T> {
        let Test { case, variant, scenario } = test;
        let program = self.runner.lacks_for(case, variant).is_none().then(|| self.runner.build(case, variant).program);
        let program = program?.ok()?;
        let rig = Rig::new(&program, &self.runner.driver.device).ok()?;
        let staged = rig.stage(scenario, &mut Frames::default(), &mut self.gpu).ok()?.ok()?;
        work(rig, staged, &mut self.gpu)
    }
}

fn draw(rig: Rig, request: RenderRequest, gpu: &mut Gpu, isolation: Isolation) -> Option<Pixels> {
    rig.pixels(gpu.draw_one(&vec![request], isolation).ok()?.ok()?.remove(0)).ok()
}
