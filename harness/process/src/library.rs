//! Inside a worker: a library that is called as a command-line tool would be, with the same arguments and output files.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::channel::Channel;

#[derive(Serialize, Deserialize)]
pub struct Call {
    /// The library to load. It is the same in every call to one worker.
    pub library: PathBuf,
    pub folder: PathBuf,
    pub arguments: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Reply {
    pub succeeded: bool,
    pub log: String,
    pub time: Duration,
}

/// The tool's log: `Ok` if it succeeded, `Err` if it rejected its input.
pub type Logged = Result<String, String>;

/// Loads the library that the first call names, and hands it the arguments of every call.
pub fn serve_library<L>(
    channel: Channel,
    load: fn(&Path) -> Result<L>,
    call: fn(&L, &[String]) -> Result<Logged>,
) -> Result<()> {
    let mut loaded = None;
    serve_calls(channel, |Call { library, arguments, .. }| match &loaded {
        Some(library) => call(library, arguments),
        None => call(loaded.insert(load(library)?), arguments),
    })
}

/// Answers calls, each in its own folder, until the supervisor hangs up.
pub fn serve_calls(mut channel: Channel, mut answer: impl FnMut(&Call) -> Result<Logged>) -> Result<()> {
    while let Some(call) = channel.receive::<Call>()? {
        std::env::set_current_dir(&call.folder)?;
        let start = Instant::now();
        let reply = answer(&call).map_err(|error| format!("{error:#}")).map(|logged| Reply {
            succeeded: logged.is_ok(),
            log: logged.unwrap_or_else(|log| log),
            time: start.elapsed(),
        });
        // Windows cannot delete a process's current folder.
        std::env::set_current_dir(std::env::temp_dir())?;
        channel.send(&reply)?;
    }
    Ok(())
}
