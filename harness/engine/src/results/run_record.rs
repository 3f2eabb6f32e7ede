//! Facts about a run as a whole, as opposed to its tests.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunRecord {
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

impl RunRecord {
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
