//! Facts about a run as a whole, as opposed to its tests.

use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use chromacheck_oracle::reference::Fault;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunRecord {
    /// `None` in the first release's results.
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
    #[serde(rename = "deny")]
    pub policy: Policy,
    /// Whether `watch` could not follow or judge some part of the program.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_gaps: bool,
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
    /// What `check` or `watch` said while it made its cases, such as the values that it assumed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub preparation: Vec<String>,
}

/// What `--deny` forbids. It is stored, so that the page and the exit code agree.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    /// These fail the run whatever a case or a baseline says.
    pub faults: Vec<Fault>,
    /// Any result of `warn`.
    pub warnings: bool,
    pub hazards: bool,
    pub gaps: bool,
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
    /// Shaders that were only held to the rules.
    Linted(String),
    Program(String),
    Screenshot(String),
    /// The command that `play` ran on each chart.
    Player(String),
}

impl RunRecord {
    /// The record of a run that begins now.
    pub fn of(subject: Subject) -> Self {
        let started = UNIX_EPOCH.elapsed().ok().map(|since| since.as_secs());
        Self { subject: Some(subject), started, ..Self::default() }
    }

    /// The command that `play` ran, if these are its results.
    pub fn player(&self) -> Option<&str> {
        if let Some(Subject::Player(command)) = &self.subject { Some(command) } else { None }
    }

    /// Whether it is about the user's own shader, program or screenshot, and not about a driver or a compiler.
    pub fn is_inquiry(&self) -> bool {
        matches!(
            self.subject,
            Some(Subject::Shader(_) | Subject::Linted(_) | Subject::Program(_) | Subject::Screenshot(_))
        )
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
