//! Executes tests: scheduling, supervised workers, and each test's path from source to result.

mod artifacts;
mod bound_program;
mod build;
mod colour;
mod components;
mod control;
mod controls;
mod crashes;
mod custom;
mod driver;
mod execute;
mod fallback;
mod feeds;
mod finder;
mod gles;
mod hazards;
mod luma_order;
mod modules;
mod ordinary_path;
mod parts;
mod passes;
mod program;
mod program_driver;
mod readings;
mod reduced;
mod render_worker;
mod resets;
mod rgba_proof;
mod runtime;
mod schedule;
mod serial;
mod serve;
mod shim;
mod sound;
mod undrawn;
mod unset;
mod uploads;
mod values;
mod visibility;
mod worker_pool;

use std::collections::HashMap;
use std::sync::OnceLock;
use std::time::Duration;

use chromacheck_compilers::toolchain::Toolchain;

use crate::results::PinnedPicture;

pub use artifacts::{Artifacts, ImagePolicy};
pub use driver::Driver;
pub use execute::Finished;
pub use fallback::fallback;
pub use finder::{DriverChoice, Finder, GlesDriver, METAL, position_of, program_environment};
pub use modules::{Modules, compile_ahead, jobs_ahead};
pub use parts::{Answers, TestParts};
pub use passes::Passes;
pub use program_driver::ProgramDriver;
pub use render_worker::Isolation;
pub use serial::SerialExecutor;
pub use serve::serve;
pub use undrawn::Comparisons;
pub use unset::unset_names;
pub use visibility::{Visibility, VisibilityProbe};

#[derive(Clone, Copy, PartialEq)]
pub enum Forecast {
    Crash,
    Hazard(PinnedPicture),
}

/// What the tests of one run on one device share.
pub struct Executor<'a> {
    pub toolchain: &'a Toolchain,
    pub compilers: &'a dyn Modules,
    pub driver: &'a Driver,
    /// `None` writes no files.
    pub artifacts: Option<&'a Artifacts>,
    pub timeout: Duration,
    pub isolation: Isolation,
    /// False when only statuses and faults are wanted, which spares the controls.
    pub assigns_blame: bool,
    /// Whether `check` found each swizzle in `output` by measuring, so that it says what the shader does to colour.
    pub outputs_are_measured: bool,
    /// What a baseline expects of tests, by name. It changes how they are run, and never a verdict.
    pub forecasts: HashMap<&'a str, Forecast>,
    /// Where passing tests are remembered, if they will be run again.
    pub passes: Option<&'a Passes>,
    /// A different driver to cross-check with, found when blame first asks for it.
    second_driver: OnceLock<Option<Driver>>,
    builds: undrawn::Builds,
}

impl<'a> Executor<'a> {
    pub fn new(toolchain: &'a Toolchain, compilers: &'a dyn Modules, driver: &'a Driver, timeout: Duration) -> Self {
        Self {
            toolchain,
            compilers,
            driver,
            artifacts: None,
            timeout,
            isolation: Isolation::Shared,
            assigns_blame: true,
            outputs_are_measured: false,
            forecasts: HashMap::new(),
            passes: None,
            second_driver: OnceLock::new(),
            builds: undrawn::Builds::default(),
        }
    }
}
