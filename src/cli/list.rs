//! `chromacheck list`.

use std::io::{BufWriter, Write};

use anyhow::Result;

use chromacheck_engine::run::Fraction;

use super::Exit;
use super::args::FractionArgs;
use super::selection::Selection;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  chromacheck list --suite smoke
  chromacheck list my-cases -t p010")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    fraction: FractionArgs,
}

pub fn run(Args { selection, fraction }: Args) -> Result<Exit> {
    let suite = selection.suite(&selection.compilers.toolchain()?)?;
    let mut out = BufWriter::new(crate::output::stdout());
    for test in Fraction::from(fraction).of(&selection.tests(&suite)?)? {
        writeln!(out, "{}", test.name())?;
    }
    out.flush()?;
    Ok(Exit::AsExpected)
}
