//! Makes a pack by compiling a suite with the real compilers.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use itertools::Itertools;
use rayon::prelude::*;

use chromacheck_case::{Suite, Test};
use chromacheck_compilers::CompileOutcome;

use super::{Key, Pack, Recorder};
use crate::executor::{Modules, compile_ahead, jobs_ahead};

impl Pack {
    /// `tests` are those of `suite` that match `patterns`. `compiled_one` is called after each job with the job count.
    pub fn make(
        suite: &Suite,
        tests: &[Test],
        patterns: Vec<String>,
        modules: &dyn Modules,
        compiled_one: &(dyn Fn(usize) + Sync),
    ) -> Result<Self> {
        let builds = tests.iter().dedup_by(|a, b| std::ptr::eq(a.variant, b.variant)).collect_vec();
        let mut jobs = BTreeMap::new();
        for Test { case, variant, .. } in &builds {
            jobs.extend(jobs_ahead(modules, case, variant)?.into_iter().map(|job| (Key::of(&case.name, &job), job)));
        }
        let names = jobs.values().flat_map(|job| job.compilers()).map(|(name, _)| name);
        let compilers = names.unique().sorted().map(|name| modules.compiler(name));
        let compilers = compilers.try_collect()?;

        let recorder = Recorder::new(suite, modules)?;
        jobs.par_iter().for_each(|(key, job)| {
            compile_ahead(&recorder, &key.case, job);
            compiled_one(jobs.len());
        });
        let mut pack = recorder.into_pack();
        for (Key { case, compiler, .. }, compiled) in &pack.compiled {
            if let CompileOutcome::Error(reason) = &compiled.outcome {
                bail!("cannot compile {case} with {compiler}: {reason}");
            }
        }
        let builds: BTreeSet<_> =
            builds.iter().map(|test| format!("{}/{}", test.case.name, test.variant.label)).collect();
        // Cases outside the selection must not be disclosed to the other machine.
        pack.sources.retain(|source| builds.iter().any(|build| source.may_hold(build)));
        Ok(Self { patterns, builds, tests: tests.len(), compilers, ..pack })
    }
}
