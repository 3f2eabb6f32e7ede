//! Which files in a results folder are chromacheck's own. The user may keep others there, or put one in a report's place.

use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use chromacheck_core::ownership::{Manifest, Overwrite, head};

use super::files::{
    CURES, DATA_SCRIPT_START, FILE_NAME, HTML, JOURNAL, JUNIT, NEXT_BASELINE, PACK_NAME, PAGE_FILES, report_files,
    starts_as_pack, stored_file,
};
use super::{BuildRecord, Inspection, Results};

/// Every word that a row of `results.csv` or `failures.csv` can have after the name.
const ROW_WORDS: &str = "Pass Fail Warn Skip Crash Timeout Missing ExpectedFail KnownFlake UnexpectedImprovement";

/// deqp-runner writes such tables too, and users copy baselines, so those count only where a run has been.
fn is_own_report(path: &Path, is_of_run: bool) -> bool {
    let start = head(path);
    let is_row = |line: &str| line.split([',', '(']).skip(1).any(|cell| ROW_WORDS.split(' ').contains(&cell));
    match path.file_name().and_then(|name| name.to_str()).unwrap_or_default() {
        FILE_NAME => Results::read(path).is_ok(),
        HTML => start.contains("<title>chromacheck</title>"),
        JUNIT => start.contains("<testsuites name=\"chromacheck\""),
        PACK_NAME => starts_as_pack(path),
        _ if !is_of_run => false,
        NEXT_BASELINE => ["# driver: ", "# compilers:", "# player: "].iter().any(|key| start.starts_with(key)),
        _ => start.lines().find(|line| !line.starts_with('#')).is_none_or(is_row),
    }
}

fn reports_of(folder: &Path, results: Option<&Results>) -> Vec<PathBuf> {
    report_files(folder, results.map_or(1, |results| results.environment.devices.len().max(1)))
}

/// Fails if the reports of `results` would replace a file in `folder` that is the user's.
pub fn permit_reports(folder: &Path, results: Option<&Results>, overwrite: Overwrite) -> Result<()> {
    // Reading the results again would take long.
    let is_own =
        |path: &Path| (results.is_some() && path.ends_with(FILE_NAME)) || is_own_report(path, results.is_some());
    reports_of(folder, results).iter().try_for_each(|path| overwrite.permit(path, "a report", is_own))
}

/// What chromacheck wrote in `folder` with `results`, which are those in its `results.json`. That file comes last.
pub fn own_files(folder: &Path, results: Option<&Results>) -> Vec<PathBuf> {
    let entries = |name| {
        let own = Some(folder.join(name)).filter(|own| !own.is_symlink());
        own.and_then(|own| own.read_dir().ok()).into_iter().flatten().flatten().map(|entry| entry.path())
    };
    let reports = reports_of(folder, results).into_iter().unique().filter(|path| !path.ends_with(FILE_NAME));
    let is_of_run = results.is_some() || head(&folder.join(JOURNAL)).starts_with("{\"format\":");
    let reports = reports.filter(|path| path.is_file() && is_own_report(path, is_of_run));
    let scripts = entries(PAGE_FILES).filter(|path| head(path).starts_with(DATA_SCRIPT_START));
    let cures = entries(CURES).flat_map(unedited_cure);
    let stored = results.into_iter().flat_map(|results| [artifacts_in(folder, results), vec![folder.join(FILE_NAME)]]);
    reports.chain(scripts).chain(cures).chain(stored.flatten()).collect()
}

/// A cure's folder and its diff, unless the user has changed or added a file there.
fn unedited_cure(cure: PathBuf) -> Vec<PathBuf> {
    let Some(manifest) = Manifest::read(&cure) else { return Vec::new() };
    let diff = cure.with_extension("diff");
    let beside = diff.file_name().filter(|_| diff.exists()).map(|name| Path::new("..").join(name));
    let is_unedited = Manifest::files_in(&cure).iter().chain(&beside).all(|file| manifest.has(&cure, file));
    if is_unedited { beside.map(|_| diff).into_iter().chain([cure]).collect() } else { Vec::new() }
}

/// The images and modules that `results` name. Other paths are ignored, since a results file can be edited.
pub fn artifacts(results: &Results) -> impl Iterator<Item = &String> {
    let images = results.results.iter().flat_map(|result| &result.images).flat_map(|images| images.paths());
    let images = images.chain(results.inspections.iter().flat_map(Inspection::pictures));
    images.chain(results.builds.values().flat_map(BuildRecord::modules)).unique().filter(|relative| {
        let folder = Path::new(relative).parent().and_then(Path::file_name);
        folder.is_some_and(|folder| folder == "images" || folder == "spirv")
    })
}

/// Those of them that are in `folder`.
pub fn artifacts_in(folder: &Path, results: &Results) -> Vec<PathBuf> {
    let present = artifacts(results).filter(|relative| stored_file(folder, relative).is_some());
    present.map(|relative| folder.join(relative)).collect()
}
