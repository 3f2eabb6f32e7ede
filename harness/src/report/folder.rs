//! The files of a results folder.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;

use super::csv::{self, Section};
use super::{baseline, html, junit};
use crate::results::{self, Results};

const RESULTS: &str = "results.csv";
const FAILURES: &str = "failures.csv";
const JUNIT: &str = "junit.xml";
pub(super) const NEXT_BASELINE: &str = "next-baseline.txt";

/// Writes every report from `results`. The images and modules that they name are there already.
pub fn write_folder(results: &Results, folder: &Path) -> Result<()> {
    let store = || write_file(&folder.join(results::FILE_NAME), |out| Ok(serde_json::to_writer(out, results)?));
    let (stored, reported) = rayon::join(store, || write_reports(results, folder));
    stored.and(reported)
}

/// Everything but `results.json`.
pub fn write_reports(results: &Results, folder: &Path) -> Result<()> {
    let write_tables = |folder: &Path, sections: &[Section]| {
        write_file(&folder.join(RESULTS), |out| csv::write_results(out, sections))?;
        write_file(&folder.join(FAILURES), |out| csv::write_failures(out, sections))
    };
    let sections = (0..).map(|device| results.environment.subfolder(device)).zip(results.by_device()).collect_vec();
    write_tables(folder, &sections)?;
    for (device, (subfolder, own)) in sections.into_iter().enumerate() {
        write_file(&folder.join(&subfolder).join(NEXT_BASELINE), |out| baseline::write(out, results, device, &own))?;
        if !subfolder.is_empty() {
            write_tables(&folder.join(subfolder), &[(String::new(), own)])?;
        }
    }
    write_file(&folder.join(JUNIT), |out| junit::write(out, results))?;
    html::write(results, folder)
}

/// The reports that a run on so many devices writes.
pub fn files_in(folder: &Path, devices: usize) -> Vec<PathBuf> {
    let shared = [results::FILE_NAME, RESULTS, FAILURES, JUNIT, html::FILE_NAME, results::PACK_NAME]
        .map(|name| folder.join(name));
    let subfolders = (0..devices).map(|device| folder.join(results::subfolder(device, devices)));
    let own = subfolders.flat_map(|subfolder| [RESULTS, FAILURES, NEXT_BASELINE].map(|name| subfolder.join(name)));
    shared.into_iter().chain(own).collect()
}

/// The file appears whole or not at all.
pub fn write_file(path: &Path, contents: impl FnOnce(&mut BufWriter<&mut File>) -> Result<()>) -> Result<()> {
    let write = || -> Result<()> {
        let folder = path.parent().unwrap_or(Path::new(""));
        std::fs::create_dir_all(folder)?;
        // Not `NamedTempFile::new_in`, whose file only its owner could read.
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        let mut out = BufWriter::with_capacity(1 << 16, file.as_file_mut());
        contents(&mut out)?;
        out.flush()?;
        drop(out);
        Ok(file.persist(path).map(drop)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
