//! Inside a worker: libraries that stand in for their command-line tools, with the same arguments and output files.

mod dxc;
mod slang;
mod spirv_val;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::worker::Channel;

#[derive(Serialize, Deserialize)]
pub enum Library {
    Dxc {
        entry: String,
        profile: String,
    },
    DxcVersion,
    Slang,
    SpirvVal,
    /// It is linked into a worker of its own, which finds it in `folder`.
    Shaderc {
        folder: Option<PathBuf>,
    },
}

#[derive(Serialize, Deserialize)]
pub struct Call {
    pub library: Library,
    /// The same in every call to one worker.
    pub path: PathBuf,
    pub folder: PathBuf,
    pub arguments: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Reply {
    pub succeeded: bool,
    pub log: String,
    pub time: Duration,
}

/// The log of a success or of a refusal.
type Logged = Result<String, String>;

/// The loop of `chromacheck worker compile`.
pub fn serve_libraries(channel: Channel) -> Result<()> {
    let (mut dxc, mut slang, mut validator) = (None, None, None);
    serve(channel, |Call { library, path, arguments, .. }| match library {
        Library::Dxc { entry, profile } => loaded(&mut dxc, path, dxc::Dxc::load)?.compile(entry, profile, arguments),
        Library::DxcVersion => loaded(&mut dxc, path, dxc::Dxc::load)?.version().map(Ok),
        Library::Slang => loaded(&mut slang, path, slang::Slang::load)?.compile(arguments),
        Library::SpirvVal => loaded(&mut validator, path, spirv_val::Validator::load)?.validate(arguments),
        Library::Shaderc { .. } => unreachable!("shaderc has a worker of its own"),
    })
}

/// The loop of the shaderc worker. `compile` takes glslc's arguments, and gives the log of a success or of a refusal.
pub fn serve_shaderc(mut compile: impl FnMut(&[String]) -> Result<Result<String, String>>) -> Result<()> {
    serve(Channel::open()?, |call| compile(&call.arguments))
}

fn serve(mut channel: Channel, mut answer: impl FnMut(&Call) -> Result<Logged>) -> Result<()> {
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

fn loaded<'a, T>(slot: &'a mut Option<T>, path: &Path, load: fn(&Path) -> Result<T>) -> Result<&'a T> {
    match slot {
        Some(library) => Ok(library),
        None => Ok(slot.insert(load(path)?)),
    }
}
