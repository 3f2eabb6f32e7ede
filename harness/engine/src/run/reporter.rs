//! What a run tells the program that started it.

use std::path::Path;

use anyhow::Result;

use crate::results::{Results, TestResult};

pub trait Reporter: Sync {
    /// Called once devices, compilers and baselines are chosen. `lacks_gpu` means a fallback to a software driver.
    fn planned(&self, results: &Results, lacks_gpu: bool) -> Result<()>;

    /// Called once the folder is locked, after which `--resume` works. `resumed` counts the results kept.
    fn began(&self, folder: &Path, tests: usize, resumed: Option<usize>);

    fn tests_finished(&self, results: &[TestResult]);

    /// No more results will come.
    fn ended(&self);

    /// Something that the user should know at once, such as a value that was assumed.
    fn note(&self, text: &str);

    /// Every note so far.
    fn notes(&self) -> Vec<String>;

    /// Writes `results.json` and the reports.
    fn write_folder(&self, results: &Results, folder: &Path) -> Result<()>;
}
