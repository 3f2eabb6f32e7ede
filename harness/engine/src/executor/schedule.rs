//! Spreading tests over threads, which share a pool of workers.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc;

use anyhow::Result;

use chromacheck_case::Test;

use super::Executor;
use super::bound_program::BoundProgram;
use super::execute::Finished;
use super::render_worker::{Isolation, RenderWorker, Workers};
use super::sound::{self, SoundDraw};

const MOST_TESTS_IN_A_BATCH: usize = 256;
const MOST_PIXELS_IN_A_BATCH: usize = 1 << 20;

impl Executor<'_> {
    /// Hands results to `sink` as they come, on this thread, until all are in or it says to stop.
    pub fn run(
        &self,
        tests: &[Test],
        jobs: usize,
        mut sink: impl FnMut(Finished) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let batches = if self.isolation == Isolation::Alone { tests.chunks(1).collect() } else { batches(tests) };
        let (next, stop) = (AtomicUsize::new(0), AtomicBool::new(false));
        let control = self.driver.is_on_a_gpu().then(|| BoundProgram::of_control(&self.driver.device));
        let sound_draw = control.and_then(|it| SoundDraw::on(it.device, it.plan, it.view(sound::TARGET)));
        let workers = &Workers::new(self.driver, sound_draw);
        std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::sync_channel(4 * jobs);
            for sender in vec![sender; jobs.min(batches.len())] {
                let (batches, next, stop) = (&batches, &next, &stop);
                scope.spawn(move || {
                    let execute = |batch| {
                        let mut renderer = RenderWorker::new(self.driver, self.timeout);
                        renderer.shared = (self.isolation == Isolation::Shared).then_some(workers);
                        self.execute_with_fallbacks(batch, &mut renderer)
                    };
                    while let Some(batch) = batches.get(next.fetch_add(1, Ordering::Relaxed)) {
                        if stop.load(Ordering::Relaxed) || sender.send(execute(batch)).is_err() {
                            break;
                        }
                    }
                });
            }
            let flow = receiver
                .into_iter()
                .map(|finished| sink(finished?))
                .find(|flow| !matches!(flow, Ok(ControlFlow::Continue(()))));
            stop.store(true, Ordering::Relaxed);
            flow.transpose().map(drop)
        })
    }
}

/// Splits `tests` into batches of consecutive tests that share a build.
fn batches<'a, 't>(tests: &'a [Test<'t>]) -> Vec<&'a [Test<'t>]> {
    let area = |test: &Test| {
        test.scenario
            .images
            .iter()
            .map(|image| image.frame.size.area())
            .fold(test.scenario.target.size.area(), usize::max)
    };
    let split = |build: &'a [Test<'t>]| {
        let largest = build.iter().map(area).max().unwrap_or(1);
        build.chunks((MOST_PIXELS_IN_A_BATCH / largest).clamp(1, MOST_TESTS_IN_A_BATCH))
    };
    tests.chunk_by(|a, b| std::ptr::eq(a.variant, b.variant)).flat_map(split).collect()
}
