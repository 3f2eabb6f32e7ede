//! `chromacheck run`.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::Exit;
use super::selection::Selection;
use crate::report::terminal;
use crate::results::{Results, Status};
use crate::run::{self, RunOptions, Work};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  chromacheck run --suite smoke
  chromacheck run my-cases --device NVIDIA --out results
  chromacheck run -t '^founding/.*/dxc/' --compiler dxc=build/bin/dxc
  chromacheck run --suite full --baseline known.txt --fraction 4 --fraction-start 2")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    options: RunOptions,
}

pub fn run(Args { selection, options }: Args) -> Result<Exit> {
    let toolchain = &selection.compilers.toolchain()?;
    let suite = &selection.suite(toolchain)?;
    let tests = &selection.matching(suite);
    let compilers = &*selection.modules(toolchain, options.timeout, options.reuse())?;
    let work = Work { toolchain, compilers, suite, tests, is_built_in: selection.is_built_in() };
    let (_, exit) = run_tests(work, &options)?;
    crate::timing::save_if_asked()?;
    Ok(exit)
}

/// Runs the tests, writes the results folder and prints the report. To print something else, call `run::execute`.
pub fn run_tests(work: Work, options: &RunOptions) -> Result<(Results, Exit)> {
    let results = run::execute(work, options)?;
    let exit = conclude(&results, &options.out)?;
    Ok((results, exit))
}

/// Prints the report of the results that lie in `folder`.
pub fn conclude(results: &Results, folder: &Path) -> Result<Exit> {
    terminal::write_results(&mut crate::output::stdout(), results, folder)?;
    exit_of(results)
}

/// An error when the run broke down, or nothing was carried out on one of its devices.
pub fn exit_of(results: &Results) -> Result<Exit> {
    if let Some(reason) = results.run.stopped.as_ref().filter(|_| results.run.has_broken_down) {
        bail!("the run broke down, and --resume takes it up again: {reason}");
    }
    let has_news = results.results.iter().any(|result| result.standing().is_news());
    // With --max-fails, a device may never have had its turn.
    for own in results.by_device().iter().filter(|own| results.run.stopped.is_none() || !own.is_empty()) {
        if own.iter().all(|result| matches!(result.status, Status::Skip | Status::Error)) {
            let place = own.first().map(|result| format!(" on {}", result.device)).unwrap_or_default();
            ensure!(own.iter().all(|result| result.status == Status::Skip), "no test could be carried out{place}");
            ensure!(results.run.may_be_empty, "no test ran{place}: all were skipped (--allow-empty accepts that)");
        }
    }
    let is_clean = !has_news && results.run.has_ended_cleanly();
    Ok(if is_clean { Exit::AsExpected } else { Exit::Unexpected })
}
