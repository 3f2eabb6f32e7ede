//! Supervised child processes, for code that may crash or hang: drivers and compiler libraries.

mod channel;
mod link;
mod process;
mod supervisor;

pub use channel::Channel;
pub use process::{describe_exit, run_to_end};
pub use supervisor::{Death, Worker};

use std::process::Command;

use anyhow::{Context, Result};

/// The command that starts this executable as a worker of `kind`.
pub fn command(kind: &str) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe().context("cannot find this program's own executable")?);
    command.args(["worker", kind]);
    Ok(command)
}
