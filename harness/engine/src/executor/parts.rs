//! One test taken apart: its builds, its render requests, and the pixels that each request may give.

use std::sync::Arc;

use anyhow::Result;

use chromacheck_case::{Case, Output, Scenario, Test};
use chromacheck_compilers::{CompileJob, Compiled};
use chromacheck_core::request::{Pixels, RenderRequest};
use chromacheck_oracle::Permitted;

use super::bound_program::{BoundProgram, Staged};
use super::feeds::Frames;
use super::program::Program;
use super::render_worker::RenderWorker;
use super::undrawn::Comparisons;
use super::{Executor, custom};
use crate::results::BuildRecord;
use crate::verdict::Ending;

pub struct TestParts<T> {
    pub record: BuildRecord,
    /// The shader, and then the case's own vertex stage if it has one.
    pub builds: Vec<(CompileJob, Arc<Compiled>)>,
    /// Each request with what `keep` made of its permitted answers, or why there are no requests.
    pub draws: Result<Vec<(RenderRequest, T)>, Ending>,
    /// On a device that draws nothing, the pipelines that take the place of the draws.
    pub undrawn: Option<Comparisons>,
}

/// The permitted answers to one request.
pub struct Answers<'a> {
    pub permitted: &'a dyn Permitted,
    pub request: &'a RenderRequest,
    /// How many channels the shader writes. The others may hold anything.
    pub channels: usize,
}

impl Executor<'_> {
    /// Takes `test` apart. Renders only a first pass and a custom output's twin, never the test itself.
    pub fn parts<T>(&self, test: Test, keep: impl Fn(Answers) -> T) -> Result<TestParts<T>> {
        let Test { case, variant, scenario } = test;
        let built = self.build(&Case { execute: true, ..case.clone() }, variant);
        let vertex = case.vertex.iter().map(|(source, variant)| variant.job(source));
        let jobs = [self.job_for(case, variant).0].into_iter().chain(vertex);
        let (draws, undrawn) = match built.program {
            Ok(program) if self.driver.device.builds_only => match self.comparisons(&program, scenario)? {
                Ok(comparisons) => (Ok(Vec::new()), Some(comparisons)),
                Err(ending) => (Err(ending), None),
            },
            Ok(program) => (self.draws(&program, scenario, keep)?, None),
            Err(ending) => (Err(ending), None),
        };
        Ok(TestParts {
            record: built.record,
            builds: jobs.map(|job| (job.clone(), self.compilers.compile(&case.name, &job))).collect(),
            draws,
            undrawn,
        })
    }

    fn comparisons(&self, program: &Program, scenario: &Scenario) -> Result<Result<Comparisons, Ending>> {
        let bound = match BoundProgram::new(program, &self.driver.device) {
            Ok(bound) => bound,
            Err(ending) => return Ok(Err(ending)),
        };
        let staged =
            bound.stage(scenario, &mut Frames::default(), &mut RenderWorker::new(self.driver, self.timeout))?;
        Ok(staged.map(|staged| Comparisons::of(bound, &staged.job[0])))
    }

    fn draws<T>(
        &self,
        program: &Program,
        scenario: &Scenario,
        keep: impl Fn(Answers) -> T,
    ) -> Result<Result<Vec<(RenderRequest, T)>, Ending>> {
        let renderer = &mut RenderWorker::new(self.driver, self.timeout);
        let bound = match BoundProgram::new(program, &self.driver.device) {
            Ok(bound) => bound,
            Err(ending) => return Ok(Err(ending)),
        };
        let Staged { passes, job } = match bound.stage(scenario, &mut Frames::default(), renderer)? {
            Ok(staged) => staged,
            Err(ending) => return Ok(Err(ending)),
        };
        let mut draws = Vec::new();
        for (pass, request) in passes.iter().zip(job) {
            let kept = |permitted: &dyn Permitted| {
                keep(Answers { permitted, request: &request, channels: bound.plan.channels() })
            };
            let kept = match program.output {
                Output::Swizzle(_) => kept(&bound.comparator(pass)),
                Output::Auto if program.converts_by_hand() => kept(&bound.comparator(pass)),
                // The twin's bounds do not depend on the picture being judged, so a blank one will do.
                Output::Custom | Output::Auto => {
                    let blank = &Pixels::from_fn(request.target, |_, _| [0.0; 4]);
                    let judged = custom::judge(bound, pass, blank, renderer)?;
                    match judged.bounds.envelope(bound, pass, blank, renderer)? {
                        Some(twin) => kept(&twin),
                        None => return Ok(Err(judged.ending)),
                    }
                }
            };
            draws.push((request, kept));
        }
        Ok(Ok(draws))
    }
}
