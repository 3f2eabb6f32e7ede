//! `chromacheck deqp`: acts as deqp-runner's test binary. deqp-runner handles the baseline, the lists and the threads.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use chromacheck_case::Suite;
use chromacheck_compilers::toolchain::Toolchain;
use chromacheck_core::model::text;
use chromacheck_core::ownership::{Overwrite, head};
use chromacheck_engine::executor::{Artifacts, Driver, Executor, Finder, ImagePolicy, SerialExecutor};
use chromacheck_engine::results::{Policy, Results, Status};
use chromacheck_engine::run::{BaselineContext, NO_GPU, name_in_cell, threads_that_fit};
use chromacheck_engine::verdict::{Ending, result_of};
use chromacheck_oracle::reference::Fault;
use chromacheck_report::{deqp, details};

use super::Exit;
use super::args::{DriverArgs, ForceArg, seconds};
use super::selection::Selection;

#[derive(clap::Args)]
#[command(after_help = "Example:
  deqp-runner run --deqp chromacheck --caselist caselist.txt --output results -- --device NVIDIA")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    driver: DriverArgs,
    /// Seconds for a compiler or the driver. Keep deqp-runner's own limit at four times this
    #[arg(long, value_name = "SECONDS", default_value = "15", value_parser = seconds)]
    timeout: Duration,
    /// Fail a test on this fault even where its case declares a hazard
    #[arg(long, value_name = "FAULT", value_delimiter = ',')]
    deny: Vec<Fault>,
    /// The tests to run, one a line
    #[arg(long, value_name = "FILE", required_unless_present = "deqp_case")]
    deqp_caselist_file: Option<PathBuf>,
    /// The tests to run
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    deqp_case: Vec<String>,
    /// The log. Images go beside it
    #[arg(long, value_name = "FILE")]
    deqp_log_filename: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArg,
    /// The device, counted from 1
    #[arg(long, value_name = "N", conflicts_with = "device", value_parser = clap::value_parser!(u8).range(1..))]
    deqp_vk_device_id: Option<u8>,
    #[arg(long, hide = true, aliases = ["deqp-shadercache", "deqp-shadercache-filename", "deqp-shadercache-truncate"])]
    deqp_log_flush: Vec<String>,
}

/// Inserts the `deqp` subcommand if there is a `--deqp-*` option, since deqp-runner names no subcommand.
pub fn implied(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let mut own = arguments.iter().take_while(|argument| *argument != "--");
    if own.any(|argument| argument.as_encoded_bytes().starts_with(b"--deqp-")) && arguments.len() > 1 {
        let is_named = arguments[1] == "deqp" || arguments[1] == "run";
        arguments.splice(1..1 + usize::from(is_named), ["deqp".into()]);
    }
    arguments
}

pub fn run(mut args: Args) -> Result<Exit> {
    let toolchain = args.selection.compilers.toolchain()?;
    args.driver.device = args.deqp_vk_device_id.map(|id| (id - 1).to_string()).or(args.driver.device);
    let mut drivers =
        Finder::new(&toolchain, args.driver.validation, args.timeout).choose(&args.driver.clone().into())?;
    ensure!(drivers.len() == 1, "deqp-runner takes one device for each process: use its --vk-device-id");
    let driver = drivers.remove(0);
    if driver.is_fallback {
        eprintln!("{NO_GPU}");
    }
    let list = args.deqp_caselist_file.as_deref().map(text::read).transpose()?.unwrap_or_default();
    let names = list.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned);
    let (questions, names): (Vec<_>, Vec<_>) =
        names.chain(args.deqp_case.clone()).partition(|it| deqp::is_question(it));
    if let Some(path) = &args.deqp_log_filename {
        if path.is_file() {
            Overwrite::from(args.force).permit(path, "a log", |path| head(path).starts_with(deqp::LOG_START))?;
        }
        let log = deqp::answers(&questions, &driver.device);
        // deqp-runner names the log after a test, slashes included, so its folder may not exist.
        let written = std::fs::create_dir_all(path.with_file_name("")).and_then(|()| std::fs::write(path, log));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    if names.is_empty() {
        return Ok(Exit::AsExpected);
    }
    let mut suite = args.selection.suite(&toolchain)?;
    let known = suite.tests().map(|test| test.name()).collect::<std::collections::HashSet<_>>();
    if args.selection.is_built_in() && !names.iter().all(|name| known.contains(name_in_cell(name))) {
        args.selection.widen();
        suite = args.selection.suite(&toolchain)?;
    }
    run_in_order(&args, &names, &suite, &toolchain, &driver)
}

/// deqp-runner pairs a rerun's results with the first run's by their order, and times each from its announcement.
fn run_in_order(args: &Args, names: &[String], suite: &Suite, toolchain: &Toolchain, driver: &Driver) -> Result<Exit> {
    let mut tests: HashMap<_, _> = names.iter().map(|name| (name_in_cell(name), None)).collect();
    for test in suite.tests() {
        tests.get_mut(test.name().as_str()).into_iter().for_each(|slot| *slot = Some(test));
    }
    let folder = args.deqp_log_filename.as_deref().and_then(Path::parent);
    let artifacts = folder.map(|folder| Artifacts { folder: folder.to_owned(), policy: ImagePolicy::Failed });
    let compilers = args.selection.modules(toolchain, args.timeout, chromacheck_compilers::Reuse::Everything)?;
    let mut executor = Executor::new(toolchain, &*compilers, driver, args.timeout);
    executor.artifacts = artifacts.as_ref();
    let mut serial = SerialExecutor::new(&executor);
    let (policy, mut results) = (Policy { faults: args.deny.clone(), ..Policy::default() }, Results::default());
    for name in names.iter().unique() {
        println!("\nTest case '{name}'..");
        let outcome = tests[name_in_cell(name)].context("there is no such test").and_then(|test| {
            threads_that_fit([test].into_iter(), 1)?;
            serial.result(test)
        });
        let mut result =
            outcome.unwrap_or_else(|error| result_of(name.clone(), Ending::Error(format!("{error:#}")).into()));
        BaselineContext::of(&policy).apply(&mut result);
        if result.status > Status::Pass || result.flake.is_some() {
            // deqp-runner keeps standard error, and does not parse it.
            eprintln!("{name}\n{}\n", details(&result));
        }
        println!("{}", deqp::status_line(&result));
        results.results.push(result);
    }
    drop(serial);
    (results.run.teardown, results.run.may_be_empty) = (driver.teardown_messages(), true);
    results.run.teardown.iter().for_each(|message| eprintln!("as the device was closed: {message}"));
    println!("\nDONE!");
    // deqp-runner takes any exit code above 1 for a crash of the last test.
    Ok(Exit::of([&results]).unwrap_or(Exit::Unexpected))
}
