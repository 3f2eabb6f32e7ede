//! Sightings beside their recording, so that `--from` has them once the pictures are gone.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use chromacheck_core::file::write_file;
use chromacheck_core::model::text;

use super::Sighting;
use crate::recording;

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    /// The recording's files. No two recordings have the same names.
    chromacheck_sightings_of: Vec<PathBuf>,
    sightings: Vec<T>,
}

pub fn file_in(recording: &Path) -> PathBuf {
    recording.join("sightings.json")
}

fn names(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(recording::files(folder)?.iter().flat_map(|path| path.file_name()).map(PathBuf::from).collect())
}

pub fn write(folder: &Path, sightings: &[Rc<Sighting>]) -> Result<()> {
    let sightings = sightings.iter().map(Rc::as_ref).collect();
    let stored = Stored { chromacheck_sightings_of: names(folder)?, sightings };
    write_file(&file_in(folder), |out| Ok(serde_json::to_writer(out, &stored)?))
}

/// `None` unless the file is whole, and is of this recording and its number of routes.
pub fn read(folder: &Path, routes: usize) -> Option<Vec<Sighting>> {
    let stored: Stored<Sighting> = serde_json::from_str(&text::read(&file_in(folder)).ok()?).ok()?;
    (stored.chromacheck_sightings_of == names(folder).ok()? && stored.sightings.len() == routes)
        .then_some(stored.sightings)
}
