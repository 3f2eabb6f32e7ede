//! `chromacheck check`.

use anyhow::{Result, bail, ensure};

use super::Exit;
use super::selection::CompilerOptions;
use crate::check::{self, CheckOptions, Printer};
use crate::lint::DiagnosticFormat;
use crate::results::{Status, TestResult};
use crate::run::RunOptions;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  chromacheck check player.frag
  chromacheck check player.hlsl --ycbcr video --with dxc -- -T ps_6_0 -E PSMain -I include
  chromacheck check player.spv --ycbcr 0:1 --format p010 --save-case player.yaml")]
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
    if let Some((name, _)) = compilers.versions().into_iter().find(|(name, _)| !check.with.contains(name)) {
        bail!("--compiler gives {name}, but --with does not name it");
    }
    let printer = Printer { shader: &check.path, folder: &run.out, format: message_format };
    let results = check::check(&check, &run, &compilers.toolchain()?, &printer)?;
    println!("Results are in {}", run.out.display());
    let all = || results.results.iter();
    let is_undone = |result: &TestResult| result.status == Status::Error && !check::is_inconclusive(result);
    if all().any(|result| !is_undone(result) && result.standing().is_news()) {
        return Ok(Exit::Unexpected);
    }
    ensure!(!all().any(is_undone), "the check could not be carried out");
    let is_by_rule = all().any(check::is_checked_by_rule) && results.run.has_ended_cleanly();
    if is_by_rule { Ok(Exit::AsExpected) } else { super::run::exit_of(&results) }
}
