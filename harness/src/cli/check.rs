//! `chromacheck check`.

use anyhow::{Result, bail};

use super::Exit;
use super::selection::CompilerOptions;
use crate::check::{self, CheckOptions, Printer};
use crate::lint::DiagnosticFormat;
use crate::results::{Status, TestResult};
use crate::run::RunOptions;

#[derive(clap::Args)]
pub struct Args {
    /// How findings are printed
    #[arg(long, value_enum, default_value_t, value_name = "FORM")]
    message_format: DiagnosticFormat,
    #[command(flatten)]
    check: CheckOptions,
    #[command(flatten, next_help_heading = "Running")]
    compilers: CompilerOptions,
    #[command(flatten)]
    run: RunOptions,
}

pub fn run(Args { message_format, check, compilers, run }: Args) -> Result<Exit> {
    let printer = Printer { shader: &check.path, folder: &run.out, format: message_format };
    let results = check::check(&check, &run, &compilers.toolchain()?, &printer)?.results;
    println!("Results are in {}", run.out.display());
    let is_undone = |result: &TestResult| result.status == Status::Error && !check::is_inconclusive(result);
    if results.iter().any(|result| !is_undone(result) && result.standing().is_news()) {
        return Ok(Exit::Unexpected);
    }
    let is_skipped = |result: &TestResult| result.status == Status::Skip && !check::is_checked_by_rule(result);
    if results.iter().any(is_undone) || results.iter().all(is_skipped) {
        bail!("the check could not be carried out");
    }
    Ok(Exit::AsExpected)
}
