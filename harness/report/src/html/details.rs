//! The files that the page loads on demand: whole results, and builds with their disassembly.

use std::borrow::Cow;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use chromacheck_core::file::write_file;
use chromacheck_core::model::{Blob, text};
use chromacheck_engine::results::{BuildRecord, PAGE_FILES, Results, TestResult, data_script, stored_file};
use chromacheck_spirv::Module;

#[derive(Serialize)]
pub struct PerFile {
    tests: usize,
    builds: usize,
}

pub const PER_FILE: PerFile = PerFile { tests: 1000, builds: 50 };

#[derive(Serialize)]
struct Build<'a> {
    #[serde(flatten)]
    record: &'a BuildRecord,
    disassembly: Option<String>,
    sound_disassembly: Option<String>,
}

pub fn write(results: &Results, folder: &Path) -> Result<()> {
    let own = folder.join(PAGE_FILES);
    ensure!(!own.is_symlink(), "{} is a link, and reports are written only inside their folder", own.display());
    write_series(&own, "tests", &results.results, PER_FILE.tests, |result| shown(result, folder))?;
    let builds = results.builds.values().collect_vec();
    write_series(&own, "builds", &builds, PER_FILE.builds, |&record| Build {
        record,
        disassembly: record.spirv.as_ref().and_then(|path| disassembly(path, folder)),
        sound_disassembly: record.sound.as_ref().and_then(|sound| disassembly(&sound.spirv, folder)),
    })
}

/// Also removes the rest of a longer series that an earlier report left.
fn write_series<'a, T: Sync, Shown: Serialize>(
    folder: &Path,
    kind: &str,
    items: &'a [T],
    per_file: usize,
    shown: impl Fn(&'a T) -> Shown + Sync,
) -> Result<()> {
    let path = |number: usize| -> PathBuf { folder.join(format!("{kind}-{number}.js")) };
    items.par_chunks(per_file).enumerate().try_for_each(|(number, items)| {
        let script = data_script(&items.iter().map(&shown).collect_vec())?;
        write_file(&path(number), |out| Ok(out.write_all(script.as_bytes())?))
    })?;
    let stale = (items.len().div_ceil(per_file)..).map(path).take_while(|path| path.is_file());
    Ok({ stale }.try_for_each(std::fs::remove_file)?)
}

/// The result, without its images if any is missing or lies outside the folder.
fn shown<'a>(result: &'a TestResult, folder: &Path) -> Cow<'a, TestResult> {
    if result.images.is_none() {
        return Cow::Borrowed(result);
    }
    let mut result = result.clone();
    let is_there = |path: &String| stored_file(folder, path).is_some();
    if let Some(images) = &mut result.images {
        images.values.take_if(|path| !is_there(path));
    }
    if result.images.take_if(|images| !images.paths().all(is_there)).is_some() {
        result.warnings.push("its pictures are not in the results folder".to_owned());
    }
    Cow::Owned(result)
}

fn disassembly(path: &str, folder: &Path) -> Option<String> {
    let bytes = text::read_bytes(&stored_file(folder, path)?, text::MAX_TEXT_BYTES).ok()?;
    Some(Module::parse(&Blob::new(bytes)).map_or_else(|error| format!("; {error}"), |module| module.disassemble()))
}
