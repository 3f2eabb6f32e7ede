//! A run as a whole: its devices, shards, baselines, reruns and journal.

mod baseline;
mod baseline_status;
mod cells;
mod device_run;
mod expectations;
mod folder;
mod identity;
mod journal;
mod listed;
mod lists;
mod matcher;
mod memory;
mod merge;
mod options;
mod outcome;
mod plan;
mod reporter;
mod rerun;
mod shard;
mod stale;
mod store;

use std::collections::HashSet;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use itertools::{Itertools, izip};

use chromacheck_case::{BuiltIn, Embedded, Suite, Test, notes_on_tags};
use chromacheck_compilers::toolchain::Toolchain;
use chromacheck_core::request::Api;

use crate::executor::{Driver, DriverChoice, Finder, GlesDriver, METAL, Modules, Passes};
use crate::pack::{Pack, Recorder};
use crate::results::{DeviceRecord, Environment, PACK_NAME, Results, RunRecord, Status, Subject, TestResult};
use device_run::{DeviceRun, RunState};
use expectations::Expectations;
use journal::Journal;
use lists::Patterns;
use plan::Plan;

pub use cells::{name_as_cell, name_in_cell};
pub use folder::ResultsFolder;
pub use listed::{ListedWork, execute_listed};
pub use memory::threads_that_fit;
pub use merge::merge;
pub use options::RunOptions;
pub use outcome::BaselineContext;
pub use reporter::Reporter;
pub use shard::Fraction;
pub use store::store;

pub const NO_GPU: &str =
    "NO GPU was found, so this run tests a software driver (lavapipe) and says nothing about any hardware.";

const NO_APPLE_DEVICE: &str =
    "No Apple device drew these: SPIRV-Cross's Metal source ran on the CPU, against a stand-in for Metal's library.";

const HOLDS_PICTURES: &str = "The results folder holds your own frame or golden: look at it before you publish it.";

/// What to run, and with what.
pub struct Work<'a> {
    pub subject: Subject,
    pub toolchain: &'a Toolchain,
    pub compilers: &'a dyn Modules,
    /// Where the tests come from.
    pub suite: &'a Suite,
    /// The selected tests, before the skips list and the shard are applied.
    pub tests: &'a [Test<'a>],
    pub embedded: &'a Embedded,
    /// Whether these are built-in tests, to which the embedded baselines apply.
    pub is_built_in: bool,
    /// See [`crate::executor::Executor::outputs_are_measured`].
    pub outputs_are_measured: bool,
    /// What earlier tries of these tests have shown, in a run on one device.
    pub passes: Option<&'a Passes>,
}

impl Work<'_> {
    /// The built-in suite for OpenGL ES runs on that API alone, and needs no driver named. That for Metal also runs on
    /// any Vulkan device that is named.
    fn driver_choice(&self, options: &RunOptions) -> Result<DriverChoice> {
        let mut choice = options.driver.clone();
        if self.suite.built_in == Some(BuiltIn::Gles) {
            let named = choice.drivers.iter().filter_map(|it| GlesDriver::named(it)).collect::<Result<Vec<_>>>()?;
            let has_angle = named.iter().any(|it| matches!(it, GlesDriver::Angle(_)));
            ensure!(
                has_angle || named.len() == choice.drivers.len(),
                "the gles suite runs on OpenGL ES: name --driver gles, or add --driver angle to run on a Vulkan driver"
            );
            choice.drivers.extend(named.is_empty().then(|| "gles".into()));
        }
        if self.suite.built_in == Some(BuiltIn::Metal) && choice.drivers.is_empty() && choice.device.is_none() {
            choice.drivers.push(METAL.into());
        }
        Ok(choice)
    }
}

/// Runs the tests on each device, and writes the results folder. Before that, `inspect` may add what is learnt from the
/// verdicts, such as cures.
pub fn execute(
    work: Work,
    options: &RunOptions,
    folder: &ResultsFolder,
    reporter: &dyn Reporter,
    inspect: &mut dyn FnMut(&mut Results) -> Result<()>,
) -> Result<Results> {
    let flakes = Patterns::read(&options.flakes)?;
    let skips = Patterns::read(&options.skips)?;
    let plan = Plan::new(&work, &skips, options)?;
    let threads = threads_that_fit(plan.tests.iter().copied(), options.threads())?;
    let drivers = Finder::new(work.toolchain, options.driver.validation, options.timeout)
        .choose(&work.driver_choice(options)?)?;
    let targets = || plan.tests.iter().map(|test| test.scenario.target.size);
    let suited = |driver: Driver| if options.isolate { driver } else { driver.suited_to(targets()) };
    let drivers = drivers.into_iter().map(suited).collect_vec();
    let mut results = Results::new(Environment::new(device_records(&drivers), plan.compilers.clone()));
    results.run = RunRecord { suite: plan.digest.clone(), ..options.record(work.subject.clone())? };
    let expectations = Expectations::gather(&work, options, &flakes, &drivers, &mut results)?;
    let lacks_gpu = drivers.iter().any(|driver| driver.is_fallback);
    results.run.notes.extend(lacks_gpu.then(|| NO_GPU.to_owned()));
    results.run.notes.extend(drivers.iter().any(|it| it.device.api == Api::Metal).then(|| NO_APPLE_DEVICE.to_owned()));
    results.run.notes.extend(notes_on_tags(plan.tests.iter().map(|test| test.scenario)));
    for list in [&skips, &flakes] {
        results.run.notes.extend(stale::note_on_stale_lines(list, &work)?);
    }
    reporter.planned(&results, lacks_gpu)?;

    let recorder = Recorder::new(work.suite, work.compilers)?;
    let work = Work { compilers: &recorder, ..work };
    let journal = Journal::begin(folder, &mut results, options.resume.then_some(resume))?;
    let resumed = Some(results.results.len()).filter(|&done| done > 0);
    reporter.began(&folder.path, plan.tests.len() * drivers.len(), resumed);
    recompile_failures(&work, &results)?;
    let state = Mutex::new(RunState { journal: &journal, unexpected: 0 });
    let devices = izip!(0.., &drivers, &expectations, &results.environment.devices);
    let device_runs = devices.map(|(index, driver, expectations, device)| DeviceRun {
        work: &work,
        options,
        folder: &folder.path,
        driver,
        expectations,
        name: device.name.clone(),
        subfolder: results.environment.subfolder(index),
        threads: threads.div_ceil(drivers.len()),
        reporter,
        state: &state,
    });
    run_side_by_side(&device_runs.collect_vec(), &plan, &mut results);

    reporter.ended();
    inspect(&mut results)?;
    let mut pack = recorder.finish(&drivers);
    if pack.keep_needed_pictures(work.suite, &results, options.images) {
        results.run.notes.push(HOLDS_PICTURES.to_owned());
    }
    let saved = pack.write(&folder.path.join(PACK_NAME)).and_then(|()| journal.finish(&results, reporter));
    saved.context("the run cannot be saved; once that is mended, --resume finishes it")?;
    Ok(results)
}

fn run_side_by_side(device_runs: &[DeviceRun], plan: &Plan, results: &mut Results) {
    let mut earlier = std::mem::take(&mut results.results).into_iter().into_group_map_by(|it| it.device.clone());
    std::thread::scope(|scope| {
        let threads = device_runs.iter().map(|device_run| {
            let earlier = earlier.remove(&device_run.name).unwrap_or_default();
            scope.spawn(move || device_run.run(&plan.tests, earlier))
        });
        for thread in threads.collect_vec() {
            results.absorb(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
    });
    results.results.extend(device_runs.iter().flat_map(|it| plan.excused_on(&it.name, !it.driver.device.builds_only)));
    results.tidy();
}

/// Recompiles a resumed run's earlier warnings and failures, so that the recorder has their modules for reproducers.
fn recompile_failures(work: &Work, earlier: &Results) -> Result<()> {
    let names: HashSet<_> = earlier.results.iter().filter(|it| it.status > Status::Pass).map(|it| &it.name).collect();
    if !names.is_empty() {
        let tests = work.tests.iter().copied().filter(|test| names.contains(&test.name())).collect_vec();
        Pack::make(work.suite, &tests, Vec::new(), work.compilers, &|_| {})?;
    }
    Ok(())
}

/// Identical devices get a number after their name.
fn device_records(drivers: &[Driver]) -> Vec<DeviceRecord> {
    let record = |(index, Driver { device, .. }): (usize, &Driver)| {
        let is_shared = drivers.iter().filter(|other| other.device.name == device.name).count() > 1;
        let name = if is_shared { format!("{} #{index}", device.name) } else { device.name.clone() };
        DeviceRecord { name, ..device.into() }
    };
    drivers.iter().enumerate().map(record).collect()
}

/// Takes over the results of `earlier`, which must be of the same run.
fn resume(results: &mut Results, earlier: Results) -> Result<()> {
    identity::ensure_alike(&earlier, results)?;
    ensure!(earlier.run.shard == results.run.shard, "it is another shard");
    results.builds = earlier.builds;
    results.run.teardown = earlier.run.teardown;
    // Drop excused tests, which alone have no `baseline_outcome`: the plan adds them again. Drop errors too, since the
    // cause may have been the machine's.
    let is_done = |result: &TestResult| result.baseline_outcome.is_some() && result.status != Status::Error;
    results.results = earlier.results.into_iter().filter(is_done).collect();
    Ok(())
}
