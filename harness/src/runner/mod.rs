//! Carrying tests out: scheduling, supervised workers, and each test's way from source to result.

mod artifacts;
mod bench;
mod build;
mod control;
mod custom;
mod driver;
mod execute;
mod feeds;
mod gpu;
mod modules;
mod program;
mod resets;
mod rig;
mod schedule;
mod serve;
mod specimen;
mod values;
mod witnesses;

use std::sync::OnceLock;
use std::time::Duration;

use crate::toolchain::Toolchain;

pub use artifacts::{Artifacts, ImagePolicy};
pub use bench::Bench;
pub use driver::{Driver, DriverChoice, Finder, position_of};
pub use execute::Finished;
pub use gpu::Isolation;
pub use modules::{Modules, compile_ahead, jobs_ahead};
pub use serve::serve;
pub use specimen::{Answers, Specimen};

/// What the tests of one run on one device share.
pub struct Runner<'a> {
    pub toolchain: &'a Toolchain,
    pub compilers: &'a dyn Modules,
    pub driver: &'a Driver,
    /// `None` writes no files.
    pub artifacts: Option<&'a Artifacts>,
    pub timeout: Duration,
    pub isolation: Isolation,
    /// Found when blame first asks for it.
    second_driver: OnceLock<Option<Driver>>,
}

impl<'a> Runner<'a> {
    pub fn new(toolchain: &'a Toolchain, compilers: &'a dyn Modules, driver: &'a Driver, timeout: Duration) -> Self {
        Self {
            toolchain,
            compilers,
            driver,
            artifacts: None,
            timeout,
            isolation: Isolation::Shared,
            second_driver: OnceLock::new(),
        }
    }
}
