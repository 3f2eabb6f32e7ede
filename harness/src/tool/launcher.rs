//! Runs a tool, as a process of its own or as a library in a warm worker.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::library::{Call, Library, Reply};
use crate::timing;
use crate::worker::{self, Death, Worker, describe_exit, run_to_end};

/// Compilers' libraries leak, so a worker is replaced after this many calls.
const CALLS_PER_WORKER: u32 = 500;

/// A tool's log, and whether it was content.
pub type Ran = Result<Reply, Death>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reuse {
    /// Results, in memory and on disk, and warm workers.
    Everything,
    /// Every call starts fresh processes.
    Nothing,
}

pub struct Launcher {
    pub timeout: Duration,
    reuse: Reuse,
    /// By library, with the number of calls that each has served.
    idle: Mutex<HashMap<PathBuf, Vec<(Worker, u32)>>>,
}

impl Launcher {
    pub fn new(timeout: Duration, reuse: Reuse) -> Self {
        Self { timeout, reuse, idle: Mutex::default() }
    }

    pub fn keeps_workers(&self) -> bool {
        self.reuse == Reuse::Everything
    }

    pub fn execute(&self, program: &Path, arguments: &[String], folder: &Path) -> Result<Ran> {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(folder);
        let start = Instant::now();
        let finished =
            run_to_end(command, self.timeout).with_context(|| format!("cannot run {}", program.display()))?;
        let (log, time) = (finished.printed, start.elapsed());
        timing::IN_COMPILERS.add(time);
        let Some(status) = finished.status else { return Ok(Err(Death::TimedOut)) };
        Ok(match status.code() {
            Some(0) => Ok(Reply { succeeded: true, log, time }),
            Some(126 | 127) => bail!("cannot run {}: {}", program.display(), log.trim()),
            // 129 to 159 is how a wrapper script passes on a signal. A refusal always gives its reason.
            Some(-1 | 1..=125 | 160..=255) if !log.trim().is_empty() => Ok(Reply { succeeded: false, log, time }),
            _ => Err(Death::Crashed(format!("{}\n{log}", describe_exit(status)).trim_end().to_owned())),
        })
    }

    pub fn call(&self, call: &Call) -> Result<Ran> {
        let warm = self.idle.lock().unwrap().get_mut(&call.path).and_then(Vec::pop);
        if let Some((worker, calls)) = warm {
            match self.call_on(worker, calls, call)? {
                // An earlier job may have done the damage. Only a fresh worker's crash is this job's.
                Err(Death::Crashed(_)) => {}
                ran => return Ok(ran),
            }
        }
        self.call_on(Worker::spawn(worker_command(call)?)?, 0, call)
    }

    fn call_on(&self, mut worker: Worker, calls: u32, call: &Call) -> Result<Ran> {
        worker.send(call);
        let reply = match worker.receive::<Result<Reply, String>>(self.timeout) {
            Ok(reply) => reply.map_err(anyhow::Error::msg)?,
            Err(Death::Crashed(how)) if how.starts_with("exit code 127") => bail!("cannot start a worker: {how}"),
            // No compiler is written in Rust, so this one is not the compiler's fault.
            Err(Death::Crashed(how)) if how.contains(" panicked at ") => bail!("the compile worker failed: {how}"),
            Err(death) => return Ok(Err(death)),
        };
        timing::IN_COMPILERS.add(reply.time);
        if self.keeps_workers() && calls < CALLS_PER_WORKER {
            self.idle.lock().unwrap().entry(call.path.clone()).or_default().push((worker, calls + 1));
        }
        Ok(Ok(reply))
    }
}

fn worker_command(call: &Call) -> Result<Command> {
    let Library::Shaderc { folder } = &call.library else { return worker::command("compile") };
    let mut command = Command::new(&call.path);
    command.envs(folder.as_ref().map(|folder| ("LD_LIBRARY_PATH", folder)));
    Ok(command)
}

/// What DXC's library says of its version. It is empty when the library dies of the question.
pub fn dxc_library_version(path: &Path, timeout: Duration) -> Result<String> {
    let call = Call {
        library: Library::DxcVersion,
        path: path.to_owned(),
        folder: std::env::temp_dir(),
        arguments: Vec::new(),
    };
    Ok(Launcher::new(timeout, Reuse::Nothing).call(&call)?.map(|reply| reply.log).unwrap_or_default())
}
