//! Runs a tool, as a process of its own or as a library in a reusable worker.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use chromacheck_core::timing;

use super::child::run_to_end;
use super::death::Death;
use super::exit::{Crash, Exit};
use super::library::{Call, Reply};
use super::supervisor::Worker;
use super::trouble::Trouble;

/// Compilers' libraries leak, so a worker is replaced after this many calls.
const CALLS_PER_WORKER: u32 = 500;

/// A tool's log and whether it succeeded, or how it died.
pub type Ran = Result<Reply, Death>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reuse {
    /// Reuse cached results, in memory and on disk, and idle workers.
    Everything,
    /// Every call starts fresh processes.
    Nothing,
}

pub struct Launcher {
    pub timeout: Duration,
    /// The words of a program that runs each child, such as a debugger. Empty for none.
    pub wrapper: Vec<OsString>,
    reuse: Reuse,
    /// Idle workers by library path, each with the number of calls that it has served.
    idle: Mutex<HashMap<PathBuf, Vec<(Worker, u32)>>>,
}

impl Launcher {
    pub fn new(timeout: Duration, reuse: Reuse) -> Self {
        Self { timeout, wrapper: Vec::new(), reuse, idle: Mutex::default() }
    }

    pub fn keeps_workers(&self) -> bool {
        self.reuse == Reuse::Everything
    }

    pub fn execute(&self, program: &Path, arguments: &[String], folder: &Path) -> Result<Ran> {
        let mut command = Command::new(program);
        // If it is killed, its own temporary files go with the folder.
        command.args(arguments).current_dir(folder).env(if cfg!(windows) { "TMP" } else { "TMPDIR" }, folder);
        let start = Instant::now();
        let finished = run_to_end(wrapped(&self.wrapper, command), self.timeout)
            .with_context(|| format!("cannot run {}", program.display()))?;
        let (log, time) = (finished.printed, start.elapsed());
        timing::IN_COMPILERS.add(time);
        let Some(exit) = finished.status.map(Exit::from) else { return Ok(Err(Death::TimedOut)) };
        if let Some(trouble) = Trouble::of_program(exit) {
            return Ok(Err(Death::Machine(trouble)));
        }
        Ok(match exit {
            Exit::Code(0) => Ok(Reply { succeeded: true, log, time }),
            _ if exit.is_failure_to_start() => {
                let why = if log.trim().is_empty() { exit.to_string() } else { log };
                bail!("cannot run {}: {}", program.display(), why.trim())
            }
            // A refusal always gives its reason.
            _ if exit.may_be_refusal() && !log.trim().is_empty() => Ok(Reply { succeeded: false, log, time }),
            _ => Err(Death::Crashed(Crash { exit, output: log })),
        })
    }

    /// `worker` starts a process that serves the library, and is used only when none is idle.
    pub fn call(&self, call: &Call, worker: Command) -> Result<Ran> {
        let warm = self.idle.lock().unwrap().get_mut(&call.library).and_then(Vec::pop);
        if let Some((worker, calls)) = warm {
            match self.call_on(worker, calls, call)? {
                // An earlier job may have corrupted the worker, so only a fresh worker's crash counts against this job.
                Err(Death::Crashed(_) | Death::Machine(_)) => {}
                ran => return Ok(ran),
            }
        }
        self.call_on(Worker::spawn(wrapped(&self.wrapper, worker))?, 0, call)
    }

    fn call_on(&self, mut worker: Worker, calls: u32, call: &Call) -> Result<Ran> {
        worker.send(call);
        let reply = match worker.receive::<Result<Reply, String>>(self.timeout) {
            Ok(reply) => reply.map_err(anyhow::Error::msg)?,
            Err(Death::Crashed(how)) if how.exit.is_failure_to_start() => bail!("cannot start a worker: {how}"),
            Err(Death::Crashed(how)) if how.exit.is_panic() => bail!("the compile worker failed: {how}"),
            Err(death) => return Ok(Err(death)),
        };
        timing::IN_COMPILERS.add(reply.time);
        if self.keeps_workers() && calls < CALLS_PER_WORKER {
            self.idle.lock().unwrap().entry(call.library.clone()).or_default().push((worker, calls + 1));
        }
        Ok(Ok(reply))
    }
}

/// `command` as the last arguments of `wrapper`, with its folder and its environment.
pub fn wrapped(wrapper: &[OsString], command: Command) -> Command {
    let Some((program, arguments)) = wrapper.split_first() else { return command };
    let mut outer = Command::new(program);
    outer.args(arguments).arg(command.get_program()).args(command.get_args());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => outer.env(name, value),
            None => outer.env_remove(name),
        };
    }
    if let Some(folder) = command.get_current_dir() {
        outer.current_dir(folder);
    }
    outer
}
