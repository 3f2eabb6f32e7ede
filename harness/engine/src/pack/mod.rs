//! A suite with its SPIR-V in one file, for a machine with no compilers.

mod container;
mod index;
mod make;
mod recorder;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use regex::RegexSet;
use serde::{Deserialize, Serialize};

use chromacheck_case::{BuiltIn, CaseSource, Embedded, Goldens, Includes, Suite};
use chromacheck_compilers::{Build, CompileJob, CompileOutcome, Compiled, CompilerKind, Route, Step};
use chromacheck_core::model::Stage;
use chromacheck_core::request::DeviceInfo;

use crate::executor::{ImagePolicy, Modules};
use crate::results::{CompilerRecord, Results};

pub use container::is_pack;
pub use recorder::Recorder;

#[derive(Clone, Debug, Default)]
pub struct Pack {
    pub built_in: Option<BuiltIn>,
    sources: Vec<Arc<CaseSource>>,
    versions: Vec<(String, CompilerKind)>,
    /// A test is in the pack if its name matches one of these. An empty list matches every test.
    patterns: Vec<String>,
    /// The `case/variant` prefixes of the packed tests' names.
    builds: BTreeSet<String>,
    tests: usize,
    compilers: Vec<CompilerRecord>,
    compiled: BTreeMap<Key, Arc<Compiled>>,
    /// Only in a results folder: the capabilities of the run's devices, on which the render requests depend.
    pub devices: Vec<DeviceInfo>,
}

/// Identifies a compile job, in the same way on every machine. Its fields are keys of the stored [`index`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Key {
    case: String,
    stage: Stage,
    compiler: String,
    route: Route,
    flags: Vec<String>,
    defines: Vec<String>,
    /// The steps after the first, but for a last one that runs spirv-opt, whose flags have always had their own key.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    then: Vec<Step>,
    spirv_opt: Option<Vec<String>>,
}

impl Key {
    fn of(case: &str, job: &CompileJob) -> Self {
        let Build { kind: _, flags, defines, route, mut then } = job.build.clone();
        let spirv_opt = then.pop_if(|last| last.compiler.is_none()).map(|last| last.flags);
        let (case, stage, compiler) = (case.to_owned(), job.source.stage, job.compiler.clone());
        Self { case, stage, compiler, route, flags, defines, then, spirv_opt }
    }
}

impl Pack {
    /// A suite of all the case files that may hold the test called `test`.
    pub fn suite_around(&self, test: &str, embedded: &Embedded) -> Result<Suite> {
        let sources = self.sources.iter().filter(|source| source.may_hold(test)).cloned().collect();
        let mut suite = Suite::of_sources(sources, self.built_in, Goldens::Read, embedded)?;
        suite.fit(|_| true, &self.versions);
        Ok(suite)
    }

    pub fn includes(&self, case: &str) -> Includes {
        self.sources.iter().find_map(|source| source.includes.get(case)).cloned().unwrap_or_default()
    }

    pub fn holds(&self, case: &str, job: &CompileJob) -> bool {
        self.compiled.contains_key(&Key::of(case, job))
    }

    /// The tests that were packed.
    pub fn suite(&self, embedded: &Embedded) -> Result<Suite> {
        ensure!(self.tests > 0, "this pack is part of a results folder, and serves only `repro`");
        let is_packed = |case: &str| self.builds.range(case.to_owned()..).next().is_some_and(|it| it.starts_with(case));
        let mut suite =
            Suite::part_of_sources(self.sources.clone(), self.built_in, &is_packed, Goldens::Read, embedded)?;
        suite.fit(|_| true, &self.versions);
        let patterns = RegexSet::new(&self.patterns)?;
        for case in &mut suite.cases {
            case.variants.retain(|variant| self.builds.contains(&format!("{}/{}", case.name, variant.label)));
        }
        if !patterns.is_empty() {
            suite.narrow(|test| patterns.is_match(&test.name()));
        }
        let (packed, found) = (self.tests, suite.tests().count());
        ensure!(found >= packed, "{packed} tests were packed, but its cases give only {found}");
        Ok(suite)
    }

    /// Adds the modules of another shard of the same run.
    pub fn joined(mut self, other: Self) -> Self {
        self.compiled.extend(other.compiled);
        self.sources = self.sources.into_iter().chain(other.sources).unique_by(|source| source.name.clone()).collect();
        self
    }

    /// Drops each case file that has the user's own pictures, unless one of its `results` has its images kept. Says
    /// whether any such file stays.
    pub fn keep_needed_pictures(&mut self, suite: &Suite, results: &Results, images: ImagePolicy) -> bool {
        let private = suite.cases.iter().filter(|case| !case.is_built_in && case.has_own_pictures()).collect_vec();
        // `a/b` is of `a/b.yaml` if there is one, and otherwise of `a.yaml`.
        let holds = |source: &CaseSource, name: &str| {
            source.may_hold(name)
                && !suite.sources.iter().any(|it| it.name.len() > source.name.len() && it.may_hold(name))
        };
        let is_private = |source: &CaseSource| private.iter().any(|case| holds(source, &case.name));
        let findings = results.results.iter().filter(|it| images == ImagePolicy::All || it.is_finding()).collect_vec();
        self.sources.retain(|source| !is_private(source) || findings.iter().any(|it| holds(source, &it.name)));
        self.sources.iter().any(|source| is_private(source))
    }

    pub fn module_count(&self) -> usize {
        let modules = self.compiled.values().filter_map(|compiled| match &compiled.outcome {
            CompileOutcome::Module(spirv) => Some(spirv),
            _ => None,
        });
        modules.unique().count()
    }
}

impl Modules for Pack {
    fn compiler(&self, name: &str) -> Result<CompilerRecord> {
        let found = self.compilers.iter().find(|compiler| compiler.name == name);
        found.cloned().with_context(|| format!("the pack was made without {name}"))
    }

    fn compile(&self, case: &str, job: &CompileJob) -> Arc<Compiled> {
        self.compiled.get(&Key::of(case, job)).cloned().unwrap_or_else(|| {
            let outcome = CompileOutcome::Error(format!("the pack holds no module of {case} from `{}`", job.build));
            Arc::new(Compiled::without_steps(outcome))
        })
    }
}
