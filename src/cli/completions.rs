//! `chromacheck completions`.

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Exit};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  chromacheck completions bash > ~/.local/share/bash-completion/completions/chromacheck
  chromacheck completions fish > ~/.config/fish/completions/chromacheck.fish")]
pub struct Args {
    shell: Shell,
}

pub fn run(Args { shell }: Args) -> Result<Exit> {
    // The generators would offer hidden subcommands too.
    let whole = Cli::command();
    let shown = whole.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let mut command = clap::Command::new("chromacheck").version(env!("CARGO_PKG_VERSION")).subcommands(shown);
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, whole.get_name(), &mut script);
    crate::output::stdout().write_all(&script)?;
    Ok(Exit::AsExpected)
}
