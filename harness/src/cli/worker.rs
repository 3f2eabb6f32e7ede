//! The hidden subcommand that supervisors start.

use anyhow::Result;

use super::Exit;
use crate::worker::Channel;

#[derive(clap::Args)]
pub struct Args {
    kind: Kind,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Compile,
    Render,
}

pub fn run(args: Args) -> Result<Exit> {
    let channel = Channel::open()?;
    match args.kind {
        Kind::Compile => crate::tool::serve_libraries(channel)?,
        Kind::Render => crate::runner::serve(channel)?,
    }
    Ok(Exit::AsExpected)
}
