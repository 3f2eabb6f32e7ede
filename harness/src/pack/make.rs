//! From a suite and real compilers to a pack.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use anyhow::{Result, bail};
use itertools::Itertools;
use rayon::prelude::*;

use super::{Key, Pack, Recorder};
use crate::case::{Suite, Test};
use crate::compile::{CompileOutcome, CompilerKind};
use crate::report::Progress;
use crate::runner::{Modules, compile_ahead, jobs_ahead};

impl Pack {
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

        let recorder = Recorder::new(suite, modules)?;
        let progress = Mutex::new(Progress::of(jobs.len(), "shaders"));
        jobs.par_iter().for_each(|(key, job)| {
            compile_ahead(&recorder, &key.case, job);
            progress.lock().unwrap().advance(1);
        });
        drop(progress);
        let mut pack = recorder.into_pack();
        for (Key { case, compiler, .. }, compiled) in &pack.compiled {
            if let CompileOutcome::Error(reason) = &compiled.outcome {
                bail!("cannot compile {case} with {compiler}: {reason}");
            }
        }
        let builds: BTreeSet<_> =
            builds.iter().map(|test| format!("{}/{}", test.case.name, test.variant.label)).collect();
        // Cases that the selection leaves out are nobody's business on the other machine.
        pack.homes.retain(|home| builds.iter().any(|build| home.may_hold(build)));
        Ok(Self { patterns, builds, tests: tests.len(), compilers, ..pack })
    }
}
