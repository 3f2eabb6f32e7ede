//! How tests are to be run.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use chromacheck_compilers::Reuse;

use super::Fraction;
use crate::executor::{DriverChoice, ImagePolicy};
use crate::results::{Policy, RunRecord, Subject};

#[derive(Clone, Default)]
pub struct RunOptions {
    pub driver: DriverChoice,
    /// The number of threads. 0 means one for each CPU.
    pub jobs: u16,
    /// The time that a compiler or the driver may take over one test.
    pub timeout: Duration,
    /// Whether every test gets processes of its own, and no cache is used.
    pub isolate: bool,
    pub images: ImagePolicy,
    pub policy: Policy,
    pub baselines: Vec<PathBuf>,
    pub skips: Vec<PathBuf>,
    pub flakes: Vec<PathBuf>,
    pub pin_skips: bool,
    pub fraction: Fraction,
    pub resume: bool,
    /// Stop after this many unexpected results. 0 means no limit.
    pub max_fails: usize,
    pub allow_empty: bool,
    pub allow_missing_compilers: bool,
}

impl RunOptions {
    pub fn reuse(&self) -> Reuse {
        if self.isolate { Reuse::Nothing } else { Reuse::Everything }
    }

    /// The record of a run under these options that begins now.
    pub(super) fn record(&self, subject: Subject) -> Result<RunRecord> {
        Ok(RunRecord {
            shard: self.fraction.shard()?,
            may_be_empty: self.allow_empty,
            policy: self.policy.clone(),
            skips_are_pinned: self.pin_skips,
            ..RunRecord::of(subject)
        })
    }

    pub fn threads(&self) -> usize {
        NonZero::new(usize::from(self.jobs)).or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
    }
}
