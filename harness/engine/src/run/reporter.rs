//! What a run tells the program that started it.

use std::path::Path;

use anyhow::Result;

use crate::results::{Results, TestResult};

pub trait Reporter: Sync {
    /// The devices, compilers and baselines are chosen. `lacks_gpu` is whether a software driver had to do.
    fn planned(&self, results: &Results, lacks_gpu: bool) -> Result<()>;

    /// The folder is claimed, and `--resume` can take the run up from here on. `resumed` counts the results kept.
    fn began(&self, folder: &Path, tests: usize, resumed: Option<usize>);

    fn tests_finished(&self, results: &[TestResult]);

    /// No more results will come. Writes `results.json` and the reports.
    fn write_folder(&self, results: &Results, folder: &Path) -> Result<()>;
}
