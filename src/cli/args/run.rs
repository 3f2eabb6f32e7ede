//! The options of every subcommand that runs tests.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use regex::Regex;

use chromacheck_engine::executor::{DriverChoice, ImagePolicy};
use chromacheck_engine::run::{Fraction, RunOptions};

#[derive(clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub driver: DriverArgs,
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
    pub images: Images,
    /// Known results, as lines of `name,Status[,fault]`, in place of the embedded ones. DEVICE=FILE is for one device
    #[arg(long = "baseline", value_name = "FILE")]
    pub baselines: Vec<PathBuf>,
    #[command(flatten)]
    pub suite: SuiteArgs,
    /// Skip the tests of a compiler that is not installed
    #[arg(long)]
    pub allow_missing_compilers: bool,
}

impl RunArgs {
    /// The files that it names.
    pub fn inputs(&self) -> Vec<PathBuf> {
        // A baseline may be given as DEVICE=FILE.
        let of_devices = self.baselines.iter().filter_map(|path| Some(path.to_str()?.split_once('=')?.1.into()));
        self.baselines.iter().cloned().chain(self.suite.inputs()).chain(of_devices).collect()
    }
}

impl From<RunArgs> for RunOptions {
    fn from(args: RunArgs) -> Self {
        Self {
            driver: args.driver.into(),
            jobs: args.jobs,
            timeout: args.timeout,
            isolate: args.isolate,
            images: args.images.into(),
            baselines: args.baselines,
            allow_missing_compilers: args.allow_missing_compilers,
            ..args.suite.into()
        }
    }
}

/// What any suite takes in CI, whether of cases or of charts.
#[derive(clap::Args)]
pub struct SuiteArgs {
    /// Tests to leave out, one regular expression a line
    #[arg(long, value_name = "FILE")]
    pub skips: Vec<PathBuf>,
    /// Tests whose result may vary, one regular expression a line
    #[arg(long, value_name = "FILE")]
    pub flakes: Vec<PathBuf>,
    /// Fail on a skip that the baseline does not have, so that a lost capability is noticed
    #[arg(long)]
    pub pin_skips: bool,
    #[command(flatten)]
    pub fraction: FractionArgs,
    /// Keep the results that are in --out already, and run the rest
    #[arg(long)]
    pub resume: bool,
    /// Stop after this many unexpected results; 0 never stops
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub max_fails: usize,
    /// Accept a run in which no test is selected, or all are skipped
    #[arg(long)]
    pub allow_empty: bool,
}

impl SuiteArgs {
    /// The files that it names.
    pub fn inputs(&self) -> Vec<PathBuf> {
        [&self.skips[..], &self.flakes].concat()
    }
}

impl From<SuiteArgs> for RunOptions {
    fn from(args: SuiteArgs) -> Self {
        Self {
            skips: args.skips,
            flakes: args.flakes,
            pin_skips: args.pin_skips,
            fraction: args.fraction.into(),
            resume: args.resume,
            max_fails: args.max_fails,
            allow_empty: args.allow_empty,
            ..Self::default()
        }
    }
}

#[derive(clap::Args, Clone, Debug, Default)]
pub struct DriverArgs {
    /// Part of a device's name, its index, its UUID, or `all` [default: the GPU, or else lavapipe]
    #[arg(long, value_name = "TEXT")]
    pub device: Option<String>,
    /// A driver's manifest, or as `setup` installed it: `lavapipe`, `lavapipe@VERSION`, `swiftshader`, or `mesa`,
    /// `mesa:DRIVER` or `mesa:DRIVER:GPU`, which build pipelines with no GPU and draw nothing. For OpenGL ES: `gles`,
    /// `gles:llvmpipe`, `gles:system`, or `angle[:FOLDER]`, which runs on the Vulkan device that the other options choose.
    /// For SPIRV-Cross's Metal source on the CPU: `metal`, `metal@sid` or `metal:LIBRARY`
    #[arg(long = "driver", value_name = "ICD.json")]
    pub drivers: Vec<PathBuf>,
    /// Preload this drm-shim under the driver. Pipelines are then built, and nothing is drawn
    #[arg(long, value_name = "LIBRARY")]
    pub shim: Option<PathBuf>,
    /// Run under the Khronos validation layers; a message that a case does not predict fails its test
    #[arg(long)]
    pub validation: bool,
    /// Refuse to run unless the device's name matches
    #[arg(long, value_name = "REGEX")]
    pub renderer_check: Option<Regex>,
    /// Refuse to run unless the driver's version or description matches
    #[arg(long, value_name = "REGEX")]
    pub version_check: Option<Regex>,
}

impl From<DriverArgs> for DriverChoice {
    fn from(args: DriverArgs) -> Self {
        Self {
            device: args.device,
            drivers: args.drivers,
            shim: args.shim,
            keeps_vulkan: false,
            validation: args.validation,
            renderer_check: args.renderer_check,
            version_check: args.version_check,
        }
    }
}

#[derive(clap::Args, Clone, Copy)]
pub struct FractionArgs {
    /// Take one of N equal shards of the tests
    #[arg(long, value_name = "N", default_value = "1")]
    fraction: NonZero<u32>,
    /// Which shard, from 1
    #[arg(long, value_name = "K", default_value = "1")]
    fraction_start: NonZero<u32>,
}

impl From<FractionArgs> for Fraction {
    fn from(args: FractionArgs) -> Self {
        Self { number: args.fraction_start, of: args.fraction }
    }
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Images {
    /// Of every test that does not pass
    #[default]
    Failed,
    All,
}

impl From<Images> for ImagePolicy {
    fn from(images: Images) -> Self {
        match images {
            Images::Failed => Self::Failed,
            Images::All => Self::All,
        }
    }
}

pub fn seconds(typed: &str) -> Result<Duration> {
    let seconds: f64 = typed.parse()?;
    ensure!(seconds > 0.0 && seconds <= 1e6, "it must be more than 0 and at most 1000000");
    Ok(Duration::from_secs_f64(seconds))
}
