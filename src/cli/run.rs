//! `chromacheck run`.

use std::mem::ManuallyDrop;
use std::path::Path;

use anyhow::Result;

use chromacheck_engine::results::{Policy, Results, Status};
use chromacheck_engine::run::{self, ResultsFolder, RunOptions, Work};
use chromacheck_oracle::reference::Fault;
use chromacheck_report::{Detail, terminal};

use super::Exit;
use super::args::{OutArgs, RunArgs};
use super::selection::Selection;
use crate::embedded::EMBEDDED;
use crate::reporter::TerminalReporter;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  chromacheck run --suite smoke
  chromacheck run my-cases --device NVIDIA --out results
  chromacheck run -t '^founding/.*/dxc/' --compiler dxc=build/bin/dxc
  chromacheck run --suite full --baseline known.txt --fraction 4 --fraction-start 2")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Also show every hazard and known fault, with its pictures
    #[arg(short, long)]
    verbose: bool,
    /// Fail the run on this fault even where a case declares a hazard or a baseline has it
    #[arg(long, value_name = "FAULT", value_delimiter = ',')]
    deny: Vec<Fault>,
    #[command(flatten)]
    out: OutArgs,
    #[command(flatten)]
    options: RunArgs,
}

pub fn run(Args { selection, verbose, deny, out, options }: Args) -> Result<Exit> {
    let inputs = [options.inputs(), selection.paths.clone()].concat();
    let options = RunOptions { policy: Policy { faults: deny, ..Policy::default() }, ..options.into() };
    out.hold(&inputs, |folder| run_in(folder, &selection, &options, if verbose { Detail::Full } else { Detail::Brief }))
}

fn run_in(folder: &ResultsFolder, selection: &Selection, options: &RunOptions, detail: Detail) -> Result<Exit> {
    let toolchain = &selection.compilers.toolchain()?;
    // A line of a list is stale only if no test of the whole suite matches it.
    let has_lists = [&options.baselines, &options.skips, &options.flakes].iter().any(|files| !files.is_empty());
    let suite = if has_lists { selection.suite(toolchain)? } else { selection.narrow_suite(toolchain)? };
    // Freeing a large suite or its results piece by piece is a noticeable part of a thin shard's time.
    let suite = &*ManuallyDrop::new(suite);
    let tests = &if options.allow_empty { selection.matching(suite) } else { selection.tests(suite)? };
    let compilers = &*selection.modules(toolchain, options.timeout, options.reuse())?;
    let (subject, is_built_in) = (selection.subject(), selection.is_built_in());
    let work = Work {
        subject,
        toolchain,
        compilers,
        suite,
        tests,
        embedded: &EMBEDDED,
        is_built_in,
        outputs_are_measured: false,
        passes: None,
    };
    let results = run::execute(work, options, folder, &TerminalReporter::default(), &mut |_| Ok(()))?;
    report(&ManuallyDrop::new(results), &folder.path, detail)
}

/// Prints the report of the results that lie in `folder`. The last lines say if over nine tenths were skipped, and
/// if no pixel was judged.
pub fn report(results: &Results, folder: &Path, detail: Detail) -> Result<Exit> {
    terminal::write_results(&mut crate::output::stdout(), results, folder, detail)?;
    let exit = Exit::of([results]);
    for own in results.by_device().into_iter().filter(|_| exit.is_ok()) {
        let ran = own.iter().filter(|result| result.status != Status::Skip).count();
        if ran * 10 < own.len() {
            let note = format!("Only {ran} of {} tests ran on {}: the rest were skipped.", own.len(), own[0].device);
            println!("{}", console::style(note).yellow().bold());
        }
    }
    if let Some(note) = results.note_on_pixels() {
        println!("{}", console::style(note).yellow().bold());
    }
    exit
}
