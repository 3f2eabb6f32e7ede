//! The files of a results folder.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::{csv, html, junit};
use crate::results::{self, Results};

/// Writes every report from `results`. The images and modules that they name are there already.
pub fn write_folder(results: &Results, folder: &Path) -> Result<()> {
    write_file(&folder.join(results::FILE_NAME), |out| Ok(serde_json::to_writer(out, results)?))?;
    write_reports(results, folder)
}

/// Everything but `results.json`.
pub fn write_reports(results: &Results, folder: &Path) -> Result<()> {
    let all = results.results.iter().collect_vec();
    write_file(&folder.join("results.csv"), |out| csv::write_results(out, &all))?;
    write_file(&folder.join("failures.csv"), |out| csv::write_failures(out, &all))?;
    write_file(&folder.join("junit.xml"), |out| junit::write(out, results))?;
    html::write(results, folder)
}

/// The file appears whole or not at all.
pub fn write_file(path: &Path, contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let write = || -> Result<()> {
        let folder = path.parent().unwrap_or(Path::new(""));
        std::fs::create_dir_all(folder)?;
        // Not `NamedTempFile::new_in`, whose file only its owner could read.
        let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        let mut out = BufWriter::with_capacity(1 << 16, file.as_file_mut());
        contents(&mut out)?;
        out.flush()?;
        drop(out);
        Ok(file.persist(path).map(drop)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
