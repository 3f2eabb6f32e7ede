//! What a run found, as `results.json` stores it.

mod baseline_outcome;
mod detour;
mod ending;
mod environment;
mod evidence;
mod files;
mod follows;
pub mod inspection;
mod migration;
mod own_files;
mod pinned;
mod properties;
mod record;
mod run_record;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use chromacheck_core::file::write_file;
use chromacheck_core::home;
use chromacheck_core::model::text;

pub use baseline_outcome::BaselineOutcome;
pub use detour::Detour;
pub use ending::{DeathCause, DriverDeath, EndingKind};
pub use environment::{CompilerRecord, DeviceRecord, Environment, subfolder};
pub use evidence::{Clue, DriverFailure, Failure, evidence};
pub use files::{
    CURES, FAILURES_CSV, FILE_NAME, HTML, JOURNAL, JUNIT, NEXT_BASELINE, PACK_MAGIC, PACK_NAME, PAGE_FILES,
    RESULTS_CSV, data_script, report_files, starts_as_pack, stored_file,
};
pub use inspection::Inspection;
pub use migration::names_fault;
pub use own_files::{artifacts, artifacts_in, own_files, permit_reports};
pub use pinned::PinnedPicture;
pub use properties::{Properties, Property};
pub use record::{BUILT, Blame, BuildRecord, Images, KnownFinding, ScreenshotRecord, SoundBuild, Status, TestResult};
pub use run_record::{BaselineRecord, Policy, RunRecord, ShardRecord, Subject};

/// The format version, raised only for a change that an older reader would misread.
const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 8 << 30;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Results {
    pub format: u32,
    #[serde(default)]
    pub environment: Environment,
    #[serde(default)]
    pub run: RunRecord,
    /// What the tests of one case and one compiler with its flags have in common, by `TestResult::build`.
    #[serde(default)]
    pub builds: BTreeMap<String, BuildRecord>,
    pub results: Vec<TestResult>,
    /// One for each of a user's shaders, or each use in a recorded program.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inspections: Vec<Inspection>,
}

impl Results {
    pub fn new(environment: Environment) -> Self {
        Self { format: FORMAT, environment, ..Self::default() }
    }

    /// `path` is a results folder, or the `results.json` in one.
    pub fn read(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { path.join(FILE_NAME) } else { path.to_owned() };
        Self::parse(&text::decode(&text::read_bytes(&path, MAX_BYTES)?))
            .with_context(|| format!("cannot use {}", path.display()))
    }

    /// Replaces the `results.json` in `folder`.
    pub fn write(&self, folder: &Path) -> Result<()> {
        write_file(&folder.join(FILE_NAME), |out| Ok(serde_json::to_writer(out, self)?))
    }

    /// The results as they are published.
    pub fn without_home(&self) -> Result<Cow<'_, Self>> {
        // Only these parts can hold a path, and a large run has far more of the rest.
        let is_plain = |it: &TestResult| {
            it.status <= Status::Pass && it.warnings.is_empty() && it.chart.is_empty() && !home::is_in(&it.message)
        };
        let tests = self.results.iter().filter(|result| !is_plain(result)).collect_vec();
        let parts = serde_json::to_string(&(&self.environment, &self.run, &self.builds, &self.inspections, tests))?;
        Ok(match home::is_in(&parts) {
            true => Cow::Owned(Self::parse(&home::hidden(&serde_json::to_string(self)?))?),
            false => Cow::Borrowed(self),
        })
    }

    fn parse(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let Version { format } = serde_json::from_str(json)?;
        ensure!(
            format <= FORMAT,
            "it is in format {format}, from a newer chromacheck; this one reads up to format {FORMAT}"
        );
        let mut results: Self = serde_json::from_str(json)?;
        results.complete();
        Ok(results)
    }

    /// Fills in what the stored form leaves out. Whatever deserializes results must call it.
    pub fn complete(&mut self) {
        self.results.iter_mut().for_each(migration::complete);
    }

    /// Adds the results of one build, and its record.
    pub fn add(&mut self, build: Option<BuildRecord>, results: Vec<TestResult>) {
        self.builds.extend(results.first().map(|result| result.build.clone()).zip(build));
        self.results.extend(results);
    }

    /// Merges in the results of another device or another shard.
    pub fn absorb(&mut self, Self { run, builds, results, inspections, .. }: Self) {
        self.inspections.extend(inspections);
        self.run.stopped = self.run.stopped.take().filter(|_| !run.has_broken_down).or(run.stopped);
        self.run.has_broken_down |= run.has_broken_down;
        self.run.teardown.extend(run.teardown);
        self.run.baselines.extend(run.baselines);
        self.run.notes.extend(run.notes);
        self.builds.extend(builds);
        if self.results.is_empty() { self.results = results } else { self.results.extend(results) }
    }

    /// Sorts the results, says what their failures follow, and removes duplicate baselines, notes and teardown messages.
    pub fn tidy(&mut self) {
        // A result is large, and this sort moves each only once.
        self.results.sort_by_cached_key(|result| (result.name.clone(), result.device.clone()));
        follows::explain(&mut self.results);
        self.run.baselines = self.run.baselines.drain(..).unique().collect();
        for texts in [&mut self.run.notes, &mut self.run.teardown] {
            *texts = texts.drain(..).unique().collect();
        }
    }

    /// The results grouped by device, in the environment's order. With no device listed, they form one group.
    pub fn by_device(&self) -> Vec<Vec<&TestResult>> {
        match self.environment.devices.as_slice() {
            [] | [_] => vec![self.results.iter().collect()],
            devices => devices
                .iter()
                .map(|device| self.results.iter().filter(|it| it.device == device.name).collect())
                .collect(),
        }
    }

    /// What every report must say of a run in which some device draws nothing.
    pub fn note_on_pixels(&self) -> Option<String> {
        let devices = &self.environment.devices;
        let undrawn = devices.iter().filter(|device| !device.drawn).map(|device| &device.name).collect_vec();
        let place =
            if undrawn.len() < devices.len() { format!(" on {}", undrawn.iter().join(", ")) } else { String::new() };
        (!undrawn.is_empty())
            .then(|| format!("No pixel was judged{place}: pipelines were built, and nothing was drawn."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use chromacheck_core::testing::{damaged, property};

    const SMALLEST: &str = r#"{"format": 1, "environment": {"devices": [], "compilers": []}, "results": [{"name": "a/dxc/x",
        "compiler": "dxc", "stage": "fragment", "device": "d", "status": "fail", "fault": "luma-only", "blame": "shader",
        "rules": ["VUID-RuntimeSpirv-OpTypeImage-12204"], "message": "m", "max_error": 171.3, "seconds": 0.004}]}"#;

    #[test]
    fn keys_that_do_not_apply_may_be_left_out() {
        let results = Results::parse(SMALLEST).unwrap();
        assert_eq!((results.results[0].ending, results.results[0].blame), (EndingKind::Wrong, Some(Blame::Shader)));
    }

    #[test]
    fn a_newer_format_is_refused_by_name() {
        assert!(Results::parse(r#"{"format": 2, "results": 0}"#).unwrap_err().to_string().contains("format 2"));
    }

    #[test]
    fn a_damaged_file_gives_an_error_or_results_that_can_be_stored_again() {
        property(damaged(SMALLEST.into()), |bytes| {
            if let Ok(results) = Results::parse(&text::decode(&bytes)) {
                Results::parse(&serde_json::to_string(&results).unwrap()).unwrap();
            }
        });
    }
}
