//! What a result means, and what there is to say of a run as a whole.

use serde::{Deserialize, Serialize};

use super::{Status, TestResult};
use crate::model::words::words;
use crate::reference::Fault;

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

/// What a test's picture shows, as a baseline pins it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Seen {
    Fault(Fault),
    NoFault,
    NoPicture,
}

impl std::fmt::Display for Seen {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Fault(fault) => fault.fmt(f),
            Self::NoFault => f.write_str("none"),
            Self::NoPicture => f.write_str("no-picture"),
        }
    }
}

impl std::str::FromStr for Seen {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        match [Self::NoFault, Self::NoPicture].into_iter().find(|seen| seen.to_string().eq_ignore_ascii_case(typed)) {
            Some(seen) => Ok(seen),
            None => typed.parse().map(Self::Fault).map_err(|error| format!("{error}, none, no-picture")),
        }
    }
}

impl Status {
    /// As deqp-runner's files spell it.
    pub fn in_csv(self) -> &'static str {
        match self {
            Self::Skip => "Skip",
            Self::Pass => "Pass",
            Self::Warn => "Warn",
            Self::Fail => "Fail",
            Self::Timeout => "Timeout",
            Self::Crash => "Crash",
            Self::Error => "Missing",
        }
    }
}

impl TestResult {
    pub fn seen(&self) -> Seen {
        self.fault.map_or(if self.max_error.is_some() { Seen::NoFault } else { Seen::NoPicture }, Seen::Fault)
    }

    /// What a baseline that pins this result has after the name.
    pub fn as_baseline(&self) -> String {
        match self.status {
            Status::Warn | Status::Fail => format!("{},{}", self.status.in_csv(), self.seen()),
            status => status.in_csv().to_owned(),
        }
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
    /// What stopped it was an error, not `--max-fails`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_broken_down: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub skips_are_pinned: bool,
    /// What the validation layers said as a device was closed. No case predicts any of it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub teardown: Vec<String>,
    /// The user accepts a run in which nothing is carried out.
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
    /// From 1.
    pub number: u32,
    pub of: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct BaselineRecord {
    pub device: String,
    pub source: String,
    /// The names in it that match no test.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stale: Vec<String>,
}
