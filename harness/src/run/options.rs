//! The options of every subcommand that runs tests.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::Fraction;
use crate::compile::Reuse;
use crate::reference::Fault;
use crate::runner::{DriverChoice, ImagePolicy};

pub const CI_HEADING: &str = "In CI";

#[derive(clap::Args)]
pub struct RunOptions {
    /// The folder for results and images
    #[arg(long, alias = "output", value_name = "DIR", default_value = "chromacheck-results")]
    pub out: PathBuf,
    #[command(flatten)]
    pub driver: DriverChoice,
    /// Tests to run at once; 0 is one for each CPU
    #[arg(short, long, default_value_t = 0)]
    pub jobs: u16,
    /// Seconds that a compiler or the driver may take over one test
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    pub timeout: Duration,
    /// Give every test compiler and driver processes of its own, and use no cache. Slow, for when reuse is in doubt
    #[arg(long)]
    pub isolate: bool,
    /// Whose images to write
    #[arg(long, value_enum, default_value_t)]
    pub images: ImagePolicy,
    /// Fail the run on this fault even where a case declares a hazard or a baseline has it
    #[arg(long, value_name = "FAULT", value_delimiter = ',')]
    pub deny: Vec<Fault>,
    /// Known results, as lines of `name,Status[,fault]`, in place of the embedded ones. DEVICE=FILE is for one device
    #[arg(long = "baseline", value_name = "FILE", help_heading = CI_HEADING)]
    pub baselines: Vec<PathBuf>,
    /// Tests to leave out, one regular expression a line
    #[arg(long, value_name = "FILE", help_heading = CI_HEADING)]
    pub skips: Vec<PathBuf>,
    /// Tests whose result may vary, one regular expression a line
    #[arg(long, value_name = "FILE", help_heading = CI_HEADING)]
    pub flakes: Vec<PathBuf>,
    /// Fail on a skip that the baseline does not have, so that a lost capability is noticed
    #[arg(long, help_heading = CI_HEADING)]
    pub pin_skips: bool,
    #[command(flatten)]
    pub fraction: Fraction,
    /// Keep the results that are in --out already, and run the rest
    #[arg(long, help_heading = CI_HEADING)]
    pub resume: bool,
    /// Stop after this many unexpected results; 0 never stops
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = CI_HEADING)]
    pub max_fails: usize,
    /// Accept a run in which no test is selected, or all are skipped
    #[arg(long, help_heading = CI_HEADING)]
    pub allow_empty: bool,
    /// Skip the tests of a compiler that is not installed
    #[arg(long, help_heading = CI_HEADING)]
    pub allow_missing_compilers: bool,
}

impl RunOptions {
    pub fn reuse(&self) -> Reuse {
        if self.isolate { Reuse::Nothing } else { Reuse::Everything }
    }

    pub fn threads(&self) -> usize {
        NonZero::new(usize::from(self.jobs)).or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
    }
}

pub fn seconds(typed: &str) -> Result<Duration> {
    let seconds: f64 = typed.parse()?;
    ensure!(seconds > 0.0 && seconds <= 1e6, "it must be more than 0 and at most 1000000");
    Ok(Duration::from_secs_f64(seconds))
}
