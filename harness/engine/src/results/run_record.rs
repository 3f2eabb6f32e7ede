//! Facts about a run as a whole, as opposed to its tests.

use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunRecord {
    /// `None` in the results of release 0.1.0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<Subject>,
    /// When it began, in seconds since 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started: Option<u64>,
    /// A digest of the selected tests, those of the other shards included.
    pub suite: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardRecord>,
    /// Why some tests have no result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<String>,
    /// Whether the run was stopped by an error rather than by `--max-fails`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_broken_down: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub skips_are_pinned: bool,
    /// What the validation layers said as a device was closed. No case predicts any of it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub teardown: Vec<String>,
    /// Whether the user accepts a run in which no test is executed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub may_be_empty: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub baselines: Vec<BaselineRecord>,
    /// What the user should know about the run as a whole.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// What the user brought to be judged, by the name that they gave it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "name", rename_all = "kebab-case")]
pub enum Subject {
    /// A built-in suite.
    Suite(String),
    /// Case files or a pack.
    Cases(String),
    Shader(String),
    Program(String),
    Screenshot(String),
}

impl RunRecord {
    /// The record of a run that begins now.
    pub fn of(subject: Subject) -> Self {
        let started = UNIX_EPOCH.elapsed().ok().map(|since| since.as_secs());
        Self { subject: Some(subject), started, ..Self::default() }
    }

    pub fn has_ended_cleanly(&self) -> bool {
        self.stopped.is_none() && self.teardown.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShardRecord {
    /// The shard's number, counted from 1.
    pub number: u32,
    pub of: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct BaselineRecord {
    pub device: String,
    pub source: String,
    /// The baseline's test names that match no test.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stale: Vec<String>,
}
