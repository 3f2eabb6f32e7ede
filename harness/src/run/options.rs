//! The options of every subcommand that runs tests.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::reference::Fault;
use crate::runner::{DriverChoice, ImagePolicy};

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
    /// Whose images to write
    #[arg(long, value_enum, default_value_t)]
    pub images: ImagePolicy,
    /// Fail the run on this fault even where a case declares a hazard
    #[arg(long, value_name = "FAULT", value_delimiter = ',')]
    pub deny: Vec<Fault>,
}

pub fn seconds(typed: &str) -> Result<Duration> {
    let seconds: f64 = typed.parse()?;
    ensure!(seconds > 0.0 && seconds <= 1e6, "it must be more than 0 and at most 1000000");
    Ok(Duration::from_secs_f64(seconds))
}
