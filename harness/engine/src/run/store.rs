//! A results folder for results that no run made.

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use chromacheck_core::file::write_file;

use super::journal::Journal;
use super::reporter::Reporter;
use crate::results::Results;

/// Replaces the results in `folder`, as a run would. `files` are those that they name, by their paths in the folder.
pub fn store(folder: &Path, results: &Results, files: &[(String, Vec<u8>)], reporter: &dyn Reporter) -> Result<()> {
    let (mut journal, earlier) = Journal::open(folder)?;
    earlier.iter().for_each(|earlier| journal.discard(earlier));
    journal.begin(results, earlier.map_or(0, |earlier| earlier.environment.devices.len()))?;
    for (path, bytes) in files {
        write_file(&folder.join(path), |out| Ok(out.write_all(bytes)?))?;
    }
    journal.finish(results, reporter)
}
