//! Reads what a results folder recorded about one test.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use chromacheck_case::{Embedded, Includes, Test};
use chromacheck_compilers::toolchain::MesaGpu;
use chromacheck_compilers::{CompileJob, Compiled, Compilers};
use chromacheck_core::model::text;
use chromacheck_engine::executor::Modules;
use chromacheck_engine::pack::Pack;
use chromacheck_engine::results::{
    CompilerRecord, DeviceRecord, Environment, PACK_NAME, Results, Status, TestResult, stored_file,
};

use super::Options;
use super::owned_test::OwnedTest;

const MOST_NAMES_LISTED: usize = 10;
const MAX_PICTURE_BYTES: u64 = 1 << 30;

pub struct Recorded {
    pub folder: PathBuf,
    pub result: TestResult,
    pub environment: Environment,
    pub device: DeviceRecord,
    pub pack: Pack,
    pub includes: Includes,
}

impl Recorded {
    /// If the test ran on several devices, this takes the result of `device`, or else the worst.
    pub fn read(path: &Path, test: &str, device: Option<&str>) -> Result<Self> {
        let results = Results::read(path)?;
        let folder = if path.is_dir() { path.to_owned() } else { path.with_file_name(".") };
        let name = whole_name(&results, test.trim())?;
        let is_asked_for = |result: &TestResult| {
            device.is_some_and(|device| result.device.to_lowercase().contains(&device.to_lowercase()))
        };
        let named = results.results.iter().filter(|result| result.name == name);
        let result = named.max_by_key(|result| (is_asked_for(result), result.status)).expect("it was found").clone();
        ensure!(
            !matches!(result.status, Status::Skip | Status::Error),
            "{name} has no result to reproduce. Its status is {}: {}",
            result.status,
            result.message
        );
        ensure!(
            result.chart.is_empty(),
            "{name} is a chart of `play`, and has no shader: play its clip, which its result names"
        );
        let pack = stored_file(&folder, PACK_NAME).with_context(|| {
            format!("{} has no {PACK_NAME}, which holds its cases: copy the whole folder", folder.display())
        })?;
        let pack = Pack::read(&pack)?;
        let environment = results.environment;
        let device = environment.devices.iter().find(|device| device.name == result.device).cloned();
        let device = device.with_context(|| format!("the results do not describe the device {}", result.device))?;
        Ok(Self { includes: pack.includes(result.case()), folder, result, environment, device, pack })
    }

    /// The GPU of `setup mesa` that the test ran on, if it did.
    pub fn mesa_gpu(&self) -> Option<MesaGpu> {
        MesaGpu::named(self.device.alias.as_ref()?)?.ok()?.pop()
    }

    pub fn subject(&self, embedded: &Embedded) -> Result<OwnedTest> {
        let name = &self.result.name;
        let suite = self.pack.suite_around(name, embedded)?;
        let is_it = |test: &Test| name.ends_with(&test.scenario.name) && test.name() == *name;
        suite.tests().find(is_it).map(OwnedTest::of).with_context(|| {
            format!("{PACK_NAME} has no test named {name}. Your own frames are kept only for a finding, or under --images all")
        })
    }
}

fn whole_name<'a>(results: &'a Results, typed: &'a str) -> Result<&'a str> {
    let names = results.results.iter().map(|result| result.name.as_str());
    let matches = names.filter(|name| name.contains(typed)).unique().collect_vec();
    match matches[..] {
        _ if matches.contains(&typed) => Ok(typed),
        [only] => Ok(only),
        [] => bail!("no test in the results has `{typed}` in its name; failures.csv lists those that went wrong"),
        _ => bail!(
            "{} tests have `{typed}` in their names, such as:\n  {}",
            matches.len(),
            matches.iter().take(MOST_NAMES_LISTED).join("\n  ")
        ),
    }
}

/// The actual picture and its difference, if they are in `folder`.
pub fn pictures(folder: &Path, result: &TestResult) -> Option<[Vec<u8>; 2]> {
    let images = result.images.as_ref()?;
    let read = |relative: &str| text::read_bytes(&stored_file(folder, relative)?, MAX_PICTURE_BYTES).ok();
    Some([read(&images.actual)?, read(&images.diff)?])
}

/// Supplies the run's recorded modules. It compiles new ones only with the exact compilers that the run used.
pub struct Replay<'a> {
    recorded: &'a Recorded,
    compilers: Compilers,
}

impl<'a> Replay<'a> {
    pub fn new(recorded: &'a Recorded, options: &Options) -> Self {
        Self { recorded, compilers: Compilers::new(options.toolchain, options.timeout) }
    }
}

impl Modules for Replay<'_> {
    fn compiler(&self, name: &str) -> Result<CompilerRecord> {
        let found = self.recorded.environment.compilers.iter().find(|compiler| compiler.name == name);
        found.cloned().or_else(|| self.compilers.compiler(name).ok()).with_context(|| format!("the run had no {name}"))
    }

    fn compile(&self, case: &str, job: &CompileJob) -> Arc<Compiled> {
        let Recorded { pack, includes, .. } = self.recorded;
        let is_the_same = job
            .compilers()
            .all(|(name, _)| self.compilers.compiler(name).is_ok_and(|here| self.compiler(name).ok() == Some(here)));
        if is_the_same && !pack.holds(case, job) {
            return self.compilers.compile(&includes.supplied(job));
        }
        pack.compile(case, job)
    }
}
