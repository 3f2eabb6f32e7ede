//! From a suite and real compilers to a pack.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use anyhow::{Result, bail};
use itertools::Itertools;
use rayon::prelude::*;

use super::{Key, Pack};
use crate::case::{Files, Home, Suite, Test};
use crate::compile::{CompileJob, CompileOutcome, Compiled, CompilerKind};
use crate::report::Progress;
use crate::results::CompilerRecord;
use crate::runner::{Modules, compile_ahead, jobs_ahead};

/// Keeps each answer that passes through it.
struct Recorder<'a> {
    modules: &'a dyn Modules,
    compiled: Mutex<BTreeMap<Key, Arc<Compiled>>>,
}

impl Modules for Recorder<'_> {
    fn compiler(&self, name: &str) -> Result<CompilerRecord> {
        self.modules.compiler(name)
    }

    fn compile(&self, case: &str, job: &CompileJob) -> Arc<Compiled> {
        let compiled = self.modules.compile(case, job);
        self.compiled.lock().unwrap().insert(Key::of(case, job), compiled.clone());
        compiled
    }
}

impl Pack {
    /// The suite's cases alone, with nothing compiled.
    pub fn of_cases(suite: &Suite) -> Result<Self> {
        let kept = |home: &Arc<Home>| {
            let (path, files) = home.files.snapshot(&home.path)?;
            anyhow::Ok(Arc::new(Home { path, name: home.name.clone(), files: Files::Memory(files) }))
        };
        Ok(Self {
            built_in: suite.built_in,
            homes: suite.homes.iter().map(kept).try_collect()?,
            versions: suite.versions.clone(),
            patterns: Vec::new(),
            builds: Default::default(),
            tests: 0,
            compilers: Vec::new(),
            compiled: BTreeMap::new(),
        })
    }

    /// `tests` are those of `suite` that match `patterns`. Shows its progress.
    pub fn make(suite: &Suite, tests: &[Test], patterns: Vec<String>, modules: &dyn Modules) -> Result<Self> {
        let builds = tests.iter().dedup_by(|a, b| std::ptr::eq(a.variant, b.variant)).collect_vec();
        let mut jobs = BTreeMap::new();
        for Test { case, variant, .. } in &builds {
            jobs.extend(jobs_ahead(modules, case, variant)?.into_iter().map(|job| (Key::of(&case.name, &job), job)));
        }
        let names = jobs.values().filter(|job| job.build.kind != CompilerKind::Spirv);
        let compilers = names.map(|job| &job.compiler).unique().sorted().map(|name| modules.compiler(name));
        let compilers = compilers.try_collect()?;

        let recorder = Recorder { modules, compiled: Mutex::default() };
        let progress = Mutex::new(Progress::of(jobs.len(), "shaders"));
        jobs.par_iter().for_each(|(key, job)| {
            compile_ahead(&recorder, &key.case, job);
            progress.lock().unwrap().advance(1);
        });
        drop(progress);
        let compiled = recorder.compiled.into_inner().unwrap();
        for (Key { case, compiler, .. }, compiled) in &compiled {
            if let CompileOutcome::Error(reason) = &compiled.outcome {
                bail!("cannot compile {case} with {compiler}: {reason}");
            }
        }
        let builds = builds.iter().map(|test| format!("{}/{}", test.case.name, test.variant.label)).collect();
        let mut pack = Self { patterns, builds, tests: tests.len(), compilers, compiled, ..Self::of_cases(suite)? };
        // Cases that the selection leaves out are nobody's business on the other machine.
        pack.homes.retain(|home| {
            let start = format!("{}/", home.name);
            pack.builds.range(start.clone()..).next().is_some_and(|build| build.starts_with(&start))
        });
        Ok(pack)
    }
}
