//! `chromacheck run`.

use std::io::{BufWriter, Write};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::Exit;
use super::selection::Selection;
use crate::case::Test;
use crate::compile::{CompilerKind, Compilers};
use crate::reference::Fault;
use crate::report::{Progress, terminal};
use crate::results::{self, CompilerRecord, Environment, Results, Status};
use crate::runner::{Artifacts, DriverChoice, Finder, ImagePolicy, Runner};
use crate::toolchain::Toolchain;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    options: RunOptions,
}

#[derive(clap::Args)]
pub struct RunOptions {
    /// The folder for results and images
    #[arg(long, alias = "output", value_name = "DIR", default_value = "chromacheck-results")]
    pub out: PathBuf,
    #[command(flatten)]
    pub driver: DriverChoice,
    /// Tests to run at once; 0 is one for each CPU
    #[arg(short, long, default_value_t = 0)]
    jobs: u16,
    /// Seconds that a compiler or the driver may take over one test
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    pub timeout: Duration,
    /// Whose images to write
    #[arg(long, value_enum, default_value_t)]
    images: ImagePolicy,
    /// Fail the run on this fault even where a case declares a hazard
    #[arg(long, value_name = "FAULT", value_delimiter = ',')]
    deny: Vec<Fault>,
}

fn seconds(typed: &str) -> Result<Duration> {
    let seconds: f64 = typed.parse()?;
    ensure!(seconds > 0.0 && seconds <= 1e6, "it must be more than 0 and at most 1000000");
    Ok(Duration::from_secs_f64(seconds))
}

pub fn run(Args { selection, options }: Args) -> Result<Exit> {
    let toolchain = selection.compilers.toolchain()?;
    let suite = selection.suite(&toolchain)?;
    let tests = selection.tests(&suite)?;
    let compiler_records = compilers_of(&tests, &toolchain)?;
    let driver =
        Finder::new(&toolchain, options.driver.validation, options.timeout).choose(&options.driver)?.swap_remove(0);

    let mut out = std::io::stdout();
    let mut results = Results::new(Environment::new(vec![(&driver.device).into()], compiler_records));
    if driver.is_stand_in {
        let notice =
            "NO GPU was found, so this run tests a software driver (lavapipe) and says nothing about any hardware.";
        writeln!(out, "{}", console::style(notice).yellow().bold())?;
    }
    terminal::write_environment(&mut out, &results.environment)?;

    std::fs::create_dir_all(&options.out).with_context(|| format!("cannot create {}", options.out.display()))?;
    let artifacts = Artifacts { folder: options.out.clone(), policy: options.images };
    let compilers = Compilers::new(&toolchain, options.timeout);
    let mut runner = Runner::new(&toolchain, &compilers, &driver, options.timeout);
    runner.artifacts = Some(&artifacts);
    let jobs = NonZero::new(usize::from(options.jobs)).map_or_else(std::thread::available_parallelism, Ok)?.get();
    let mut progress = Progress::new(tests.len());
    runner.run(&tests, jobs, |finished| {
        progress.add(&finished.results);
        results.builds.extend(finished.build.map(|build| (finished.results[0].build.clone(), build)));
        results.results.extend(finished.results);
        Ok(ControlFlow::Continue(()))
    })?;
    drop(progress);

    results.results.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    let mut file = BufWriter::new(std::fs::File::create(options.out.join(results::FILE_NAME))?);
    serde_json::to_writer(&mut file, &results)?;
    file.flush()?;
    terminal::write_results(&mut out, &results, &options.out)?;

    if results.results.iter().all(|result| matches!(result.status, Status::Skip | Status::Error)) {
        bail!("no test could be carried out");
    }
    let is_unexpected = |result: &results::TestResult| {
        result.status.is_bad() || result.fault.is_some_and(|fault| options.deny.contains(&fault))
    };
    Ok(if results.results.iter().any(is_unexpected) { Exit::Unexpected } else { Exit::AsExpected })
}

/// Fails, with the cure, if one is missing.
fn compilers_of(tests: &[Test], toolchain: &Toolchain) -> Result<Vec<CompilerRecord>> {
    let variants =
        tests.iter().flat_map(|test| test.case.vertex.iter().map(|(_, variant)| variant).chain([test.variant]));
    let names = variants
        .filter(|variant| variant.build.kind != CompilerKind::Spirv)
        .map(|variant| &variant.compiler)
        .unique()
        .sorted();
    names.map(|name| toolchain.compiler(name).map(CompilerRecord::from)).collect()
}
