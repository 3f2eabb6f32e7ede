//! A run as a whole: its devices, shards, baselines, reruns and journal.

mod options;

use std::num::NonZero;
use std::ops::ControlFlow;

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::case::{Suite, Test};
use crate::compile::CompilerKind;
use crate::pack::Recorder;
use crate::report::{self, Progress, terminal};
use crate::results::{CompilerRecord, Environment, Results, Standing};
use crate::runner::{Artifacts, Finder, Modules, Runner};
use crate::toolchain::Toolchain;

pub use options::{RunOptions, seconds};

/// What to run, and with what.
pub struct Work<'a> {
    pub toolchain: &'a Toolchain,
    pub compilers: &'a dyn Modules,
    /// Where the tests come from.
    pub suite: &'a Suite,
    /// Before the skips list and the shard are applied.
    pub tests: &'a [Test<'a>],
    /// Whether the embedded baselines speak of these tests.
    pub is_built_in: bool,
}

/// Prints what it runs on, shows progress, and writes the results folder.
pub fn execute(Work { toolchain, compilers, suite, tests, .. }: Work, options: &RunOptions) -> Result<Results> {
    let compiler_records = compilers_of(tests, compilers)?;
    let driver =
        Finder::new(toolchain, options.driver.validation, options.timeout).choose(&options.driver)?.swap_remove(0);
    let mut results = Results::new(Environment::new(vec![(&driver.device).into()], compiler_records));
    if driver.is_stand_in {
        let notice =
            "NO GPU was found, so this run tests a software driver (lavapipe) and says nothing about any hardware.";
        println!("{}", console::style(notice).yellow().bold());
    }
    terminal::write_environment(&mut std::io::stdout(), &results.environment)?;

    std::fs::create_dir_all(&options.out).with_context(|| format!("cannot create {}", options.out.display()))?;
    let artifacts = Artifacts { folder: options.out.clone(), policy: options.images };
    let recorder = Recorder::new(suite, compilers)?;
    let mut runner = Runner::new(toolchain, &recorder, &driver, options.timeout);
    runner.artifacts = Some(&artifacts);
    let jobs = NonZero::new(usize::from(options.jobs)).map_or_else(std::thread::available_parallelism, Ok)?.get();
    let mut progress = Progress::new(tests.len());
    runner.run(tests, jobs, |finished| {
        progress.add(&finished.results);
        results.builds.extend(finished.build.map(|build| (finished.results[0].build.clone(), build)));
        results.results.extend(finished.results);
        Ok(ControlFlow::Continue(()))
    })?;
    drop(progress);
    for result in &mut results.results {
        result.standing = result.fault.filter(|fault| options.deny.contains(fault)).map(|_| Standing::Unexpected);
    }
    results.results.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    recorder.save(&options.out)?;
    report::write_folder(&results, &options.out)?;
    Ok(results)
}

/// Fails, with the cure, if one is missing.
fn compilers_of(tests: &[Test], compilers: &dyn Modules) -> Result<Vec<CompilerRecord>> {
    let variants =
        tests.iter().flat_map(|test| test.case.vertex.iter().map(|(_, variant)| variant).chain([test.variant]));
    let names = variants
        .filter(|variant| variant.build.kind != CompilerKind::Spirv)
        .map(|variant| &variant.compiler)
        .unique()
        .sorted();
    names.map(|name| compilers.compiler(name)).collect()
}
