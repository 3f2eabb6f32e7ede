//! Supervised child processes, for code that may crash or hang: drivers and compiler libraries.

mod allocator;
mod channel;
mod child;
mod cleanup;
mod death;
mod exit;
mod launcher;
mod library;
mod link;
mod memory;
mod nt_status;
mod orphans;
mod parking;
#[cfg(unix)]
mod reaper;
mod scratch;
mod supervisor;
mod trouble;
#[cfg(windows)]
mod windows;

pub use channel::Channel;
pub use child::{Finished, Process, Tied, run_to_end};
pub use cleanup::{shut_down, shut_down_on_panic, yield_to_shut_down};
pub use death::Death;
pub use exit::{Crash, Exit, PANIC_CODE};
pub use launcher::{Launcher, Ran, Reuse, wrapped};
pub use library::{Call, Logged, Reply, serve_calls, serve_library};
pub use memory::{MemoryLimit, memory_left};
pub use orphans::Orphans;
pub use parking::{CAN_PARK, CrashSite, park_on_crash};
pub use scratch::Scratch;
pub use supervisor::Worker;
pub use trouble::Trouble;

use std::process::Command;

use anyhow::{Context, Result};

/// The command that starts this executable as a worker of `kind`.
pub fn worker_command(kind: &str) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe().context("cannot find this program's own executable")?);
    command.args(["worker", kind]);
    Ok(command)
}
