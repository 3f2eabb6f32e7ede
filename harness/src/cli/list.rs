//! `chromacheck list`.

use std::io::{BufWriter, Write};

use anyhow::Result;

use super::Exit;
use super::selection::Selection;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
}

pub fn run(Args { selection }: Args) -> Result<Exit> {
    let suite = selection.suite(&selection.compilers.toolchain()?)?;
    let mut out = BufWriter::new(std::io::stdout().lock());
    for test in selection.tests(&suite)? {
        writeln!(out, "{}", test.name())?;
    }
    out.flush()?;
    Ok(Exit::AsExpected)
}
