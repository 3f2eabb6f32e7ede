//! `chromacheck run`.

use std::path::Path;

use anyhow::{Result, bail};

use super::Exit;
use super::selection::Selection;
use crate::report::terminal;
use crate::results::{Results, Status};
use crate::run::{self, RunOptions, Work};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    options: RunOptions,
}

pub fn run(Args { selection, options }: Args) -> Result<Exit> {
    let toolchain = &selection.compilers.toolchain()?;
    let suite = &selection.suite(toolchain)?;
    let tests = &selection.tests(suite)?;
    let compilers = &*selection.modules(toolchain, options.timeout)?;
    let work = Work { toolchain, compilers, suite, tests, is_built_in: selection.is_built_in() };
    run_tests(work, &options).map(|(_, exit)| exit)
}

/// Runs the tests, writes the results folder and prints the report. To print something else, call `run::execute`.
pub fn run_tests(work: Work, options: &RunOptions) -> Result<(Results, Exit)> {
    let results = run::execute(work, options)?;
    let exit = conclude(&results, &options.out)?;
    Ok((results, exit))
}

/// Prints the report of the results that lie in `folder`.
pub fn conclude(results: &Results, folder: &Path) -> Result<Exit> {
    terminal::write_results(&mut std::io::stdout(), results, folder)?;
    exit_of(results)
}

/// An error when nothing was carried out.
pub fn exit_of(results: &Results) -> Result<Exit> {
    if results.results.iter().all(|result| matches!(result.status, Status::Skip | Status::Error)) {
        bail!("no test could be carried out");
    }
    let has_news = results.results.iter().any(|result| result.standing().is_news());
    Ok(if has_news { Exit::Unexpected } else { Exit::AsExpected })
}
