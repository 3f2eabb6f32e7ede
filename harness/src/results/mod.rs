//! What a run found, as `results.json` stores it.

mod environment;
mod files;
mod record;
mod standing;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::model::text;

pub use environment::{CompilerRecord, DeviceRecord, Environment};
pub use files::{data_script, stored_file};
pub use record::{Blame, BuildRecord, Images, Status, TestResult};
pub use standing::{BaselineRecord, RunRecord, ShardRecord, Standing};

pub const FILE_NAME: &str = "results.json";

/// Raised only for a change that an older reader would misread.
const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 8 << 30;

#[derive(Clone, Debug, Serialize, Deserialize)]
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
}

impl Results {
    pub fn new(environment: Environment) -> Self {
        Self { format: FORMAT, environment, run: RunRecord::default(), builds: BTreeMap::new(), results: Vec::new() }
    }

    /// `path` is a results folder, or the `results.json` in one.
    pub fn read(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { path.join(FILE_NAME) } else { path.to_owned() };
        Self::parse(&text::decode(&text::read_bytes(&path, MAX_BYTES)?))
            .with_context(|| format!("cannot use {}", path.display()))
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
        Ok(serde_json::from_str(json)?)
    }

    pub fn count(&self, status: Status) -> usize {
        self.results.iter().filter(|result| result.status == status).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{damaged, property};

    const SMALLEST: &str = r#"{"format": 1, "environment": {"devices": [], "compilers": []}, "results": [{"name": "a/dxc/x",
        "compiler": "dxc", "stage": "fragment", "device": "d", "status": "fail", "fault": "luma-only", "blame": "shader",
        "rules": ["VUID-RuntimeSpirv-OpTypeImage-12204"], "message": "m", "max_error": 171.3, "seconds": 0.004}]}"#;

    #[test]
    fn keys_that_do_not_apply_may_be_left_out() {
        let results = Results::parse(SMALLEST).unwrap();
        assert_eq!((results.count(Status::Fail), results.results[0].blame), (1, Some(Blame::Shader)));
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
