//! The part of a run that one device does.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;

use anyhow::Result;
use itertools::Itertools;

use chromacheck_case::Test;

use super::expectations::Expectations;
use super::journal::Journal;
use super::reporter::Reporter;
use super::rerun::rerun;
use super::{RunOptions, Work};
use crate::executor::{Artifacts, Driver, Executor, Finished, Isolation};
use crate::results::{BaselineOutcome, BuildRecord, Environment, Results, TestResult};

/// What the devices of a run share.
pub struct RunState<'a> {
    pub journal: &'a Journal<'a>,
    pub unexpected: usize,
}

pub struct DeviceRun<'a> {
    pub work: &'a Work<'a>,
    pub options: &'a RunOptions,
    pub folder: &'a Path,
    pub driver: &'a Driver,
    pub expectations: &'a Expectations<'a>,
    /// The device's name in the results, unique within the run.
    pub name: String,
    /// Where the device's images and modules go, below the results folder.
    pub subfolder: String,
    pub threads: usize,
    pub reporter: &'a dyn Reporter,
    pub state: &'a Mutex<RunState<'a>>,
}

impl DeviceRun<'_> {
    /// Runs the `tests` that have no result in `earlier`. The returned results record any reason for stopping early.
    pub fn run(&self, tests: &[Test], earlier: Vec<TestResult>) -> Results {
        let mut part = Results { results: earlier, ..Results::new(Environment::default()) };
        let error = self.run_the_rest(tests, &mut part).and_then(|()| self.detect_flakes(tests, &mut part)).err();
        part.run.has_broken_down = error.is_some();
        let is_short = part.results.len() < tests.len();
        let limit = is_short.then(|| format!("--max-fails {} was reached", self.options.max_fails));
        part.run.stopped =
            error.map(|error| format!("the run broke down, and --resume takes it up again: {error:#}")).or(limit);
        part.run.teardown = self.driver.teardown_messages();
        part
    }

    fn executor(&self) -> Executor<'_> {
        Executor::new(self.work.toolchain, self.work.compilers, self.driver, self.options.timeout)
    }

    fn run_the_rest(&self, tests: &[Test], results: &mut Results) -> Result<()> {
        let done: HashSet<&str> = results.results.iter().map(|result| result.name.as_str()).collect();
        let rest = tests.iter().copied().filter(|test| done.is_empty() || !done.contains(&*test.name())).collect_vec();
        results.results.reserve_exact(rest.len());
        results.results.iter_mut().for_each(|result| self.expectations.apply(result));
        if self.count(&results.results).is_break() {
            return Ok(());
        }
        let artifacts = Artifacts { folder: self.folder.join(&self.subfolder), policy: self.options.images };
        let mut executor = self.executor();
        executor.artifacts = Some(&artifacts);
        executor.outputs_are_measured = self.work.outputs_are_measured;
        executor.forecasts = self.expectations.forecasts().collect();
        if self.options.isolate {
            executor.isolation = Isolation::Alone;
        } else {
            executor.passes = self.work.passes;
        }
        executor.run(&rest, self.threads, |mut finished| {
            self.adopt(&mut finished);
            self.state.lock().unwrap().journal.append(finished.build.as_ref(), &finished.results)?;
            let flow = self.count(&finished.results);
            results.add(finished.build, finished.results);
            Ok(flow)
        })
    }

    fn adopt(&self, Finished { build, results, .. }: &mut Finished) {
        for result in results.iter_mut() {
            result.device.clone_from(&self.name);
            self.expectations.apply(result);
        }
        let images = results.iter_mut().flat_map(|result| &mut result.images);
        let images = images.flat_map(|images| images.paths_mut());
        for path in images.chain(build.iter_mut().flat_map(BuildRecord::modules_mut)) {
            path.insert_str(0, &self.subfolder);
        }
    }

    fn count(&self, results: &[TestResult]) -> ControlFlow<()> {
        let mut state = self.state.lock().unwrap();
        state.unexpected +=
            results.iter().filter(|result| result.baseline_outcome() == BaselineOutcome::Unexpected).count();
        self.reporter.tests_finished(results);
        let is_enough = (1..=state.unexpected).contains(&self.options.max_fails);
        if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn detect_flakes(&self, tests: &[Test], results: &mut Results) -> Result<()> {
        let mut executor = self.executor();
        (executor.isolation, executor.assigns_blame) = (Isolation::Alone, false);
        let reruns = rerun(&executor, tests, &results.results, self.threads)?;
        for (index, flake) in reruns.flakes {
            let result = &mut results.results[index];
            result.flake = Some(flake);
            self.expectations.apply(result);
            self.state.lock().unwrap().journal.append(None, std::slice::from_ref(result))?;
        }
        if reruns.not_rerun > 0 {
            let note =
                format!("{} unexpected results on {} were not rerun to tell flakes.", reruns.not_rerun, self.name);
            results.run.notes.push(note);
        }
        Ok(())
    }
}
