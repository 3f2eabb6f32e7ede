//! `chromacheck bisect`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Error, Result, ensure};
use clap::error::{ContextKind, ErrorKind};
use itertools::Itertools;

use chromacheck_compilers::toolchain::{Toolchain, compiler_name};
use chromacheck_oracle::reference::Fault;
use chromacheck_triage::bisect::{BisectVerdict, Bisection, Candidate, TestSetup, details, verdict_text};

use super::Exit;
use super::args::{DriverArgs, seconds};
use super::selection::Selection;

#[derive(clap::Args)]
#[command(after_help = "With no list of builds it tests once, and exits as `git bisect run` wants: 0 good, 1 bad, \
125 cannot test, and 128 to stop at a mistake in the command or the case.

Examples:
  chromacheck bisect case.yaml --compilers slangc@2024.17 slangc@2025.6 slangc=build/bin/slangc
  chromacheck bisect -t '^founding/glsl-sampler2d/glslang/' --drivers lavapipe@26.1.6 new/lvp_icd.json
  git bisect run sh -c 'ninja -C build || exit 125; chromacheck bisect case.yaml --compiler dxc=build/bin/dxc'")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Builds of one compiler, the oldest first: NAME@VERSION as `setup` installed it, NAME, or NAME=PATH
    #[arg(long = "compilers", value_name = "BUILD", num_args = 1.., value_delimiter = ',')]
    compiler_builds: Vec<String>,
    /// Builds of a driver, the oldest first, each as --driver takes it
    #[arg(long = "drivers", value_name = "BUILD", num_args = 1.., value_delimiter = ',')]
    #[arg(conflicts_with_all = ["compiler_builds", "drivers"])]
    driver_builds: Vec<PathBuf>,
    /// Look for the first `bad` build, or the first `good` one
    #[arg(long, value_name = "VERDICT", default_value = "bad")]
    find: BisectVerdict,
    /// Only this fault is bad, even in a declared hazard; a build that fails in another way cannot be tested
    #[arg(long)]
    fault: Option<Fault>,
    #[command(flatten)]
    driver: DriverArgs,
    /// Seconds that a compiler or the driver may take over one test
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,
}

pub fn run(args: Args) -> Result<Exit> {
    if !args.compiler_builds.is_empty() || !args.driver_builds.is_empty() {
        return over_list(&args);
    }
    // Git would read the usual exit codes of an error and of a panic as "bad".
    chromacheck_process::shut_down_on_panic(Exit::StopBisecting as i32);
    Ok(once(&args).inspect_err(|error| eprintln!("error: {error:#}")).unwrap_or(Exit::StopBisecting))
}

/// The exit code for a command line that does not parse, if `git bisect run` may be the caller.
pub fn exit_for_git(error: &clap::Error) -> Option<Exit> {
    let words = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect_vec();
    let has_list = words.iter().any(|word| matches!(word.split('=').next(), Some("--compilers" | "--drivers")));
    let option = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let is_build_missing = error.kind() == ErrorKind::ValueValidation && option.starts_with("--compiler ");
    (error.use_stderr() && words.get(1).is_some_and(|word| word == "bisect") && !has_list)
        .then_some(if is_build_missing { Exit::CannotTest } else { Exit::StopBisecting })
}

impl Args {
    fn setup<'a>(&'a self, toolchain: &'a Toolchain) -> Result<TestSetup<'a>> {
        let pack = self.selection.pack()?.map(AsRef::as_ref);
        Ok(TestSetup { toolchain, pack, driver: self.driver.clone().into(), timeout: self.timeout, fault: self.fault })
    }
}

fn over_list(args: &Args) -> Result<Exit> {
    let compilers = args.compiler_builds.iter().cloned().map(Candidate::Compiler);
    let candidates = compilers.chain(args.driver_builds.iter().cloned().map(Candidate::Driver)).collect_vec();
    ensure!(candidates.len() >= 2, "give at least two builds, the oldest first");
    let names = args.compiler_builds.iter().map(|typed| typed.split_once('=').map_or(typed.as_str(), |(name, _)| name));
    let kinds: Vec<_> =
        names.map(|name| compiler_name(name).map(|(_, kind)| kind).map_err(Error::msg)).try_collect()?;
    ensure!(kinds.iter().all_equal(), "--compilers takes builds of one compiler");

    let toolchain = args.selection.compilers.toolchain()?;
    let suite = args.selection.suite(&toolchain)?;
    let mut tests = args.selection.tests(&suite)?;
    if let Some(kind) = kinds.first() {
        ensure!(args.selection.pack()?.is_none(), "a pack is compiled already: give --compilers the cases themselves");
        tests.retain(|test| test.variant.compilers().any(|(name, _)| name == kind.to_string()));
        ensure!(!tests.is_empty(), "none of the selected tests is compiled by {kind}");
    }
    let (setup, say) = (args.setup(&toolchain)?, &|line| println!("{line}"));
    let found = Bisection { setup, candidates: &candidates, sought: args.find, say }.run(&tests)?;
    Ok(if found.start() == found.end() { Exit::AsExpected } else { Exit::Unexpected })
}

/// Tests one build for `git bisect run`. An error is a mistake that no other commit would mend.
fn once(args: &Args) -> Result<Exit> {
    let cannot_test = |error: Error| {
        println!("{}: {error:#}", verdict_text(None));
        Ok(Exit::CannotTest)
    };
    let toolchain = match args.selection.compilers.toolchain() {
        Ok(toolchain) => toolchain,
        Err(error) => return cannot_test(error),
    };
    let suite = args.selection.suite(&toolchain)?;
    let setup = args.setup(&toolchain)?;
    let trial = match setup.run(&args.selection.tests(&suite)?) {
        Ok(trial) => trial,
        Err(error) => return cannot_test(error),
    };
    let result = setup.decisive(&trial.results);
    let verdict = setup.verdict(result);
    println!("On {}\n{}: {}", trial.device, verdict_text(verdict), details(result));
    Ok(match verdict {
        None => Exit::CannotTest,
        Some(verdict) if verdict == args.find => Exit::Unexpected,
        Some(_) => Exit::AsExpected,
    })
}
