//! What a result means, and what there is to say of a run as a whole.

use serde::{Deserialize, Serialize};

use crate::model::words::words;

words! {
    /// A result, held against the baseline and the lists. The later, the more it matters.
    pub enum Standing as "standing" {
        Expected = "expected",
        /// A failure that the baseline has.
        Known = "known",
        KnownFlake = "known-flake",
        /// Better than the baseline says, which is then out of date.
        Improved = "improved",
        /// It gave two different results, and the flakes list does not have it.
        Flake = "flake",
        Unexpected = "unexpected",
    }
}

impl Standing {
    /// Whether it turns the run red.
    pub fn is_news(self) -> bool {
        self >= Self::Improved
    }
}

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
    /// The user accepts a run in which nothing is carried out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub may_be_empty: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub baselines: Vec<BaselineRecord>,
    /// What the user should know about the run as a whole.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShardRecord {
    /// From 1.
    pub number: u32,
    pub of: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BaselineRecord {
    pub device: String,
    pub source: String,
    /// The names in it that match no test.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stale: Vec<String>,
}
