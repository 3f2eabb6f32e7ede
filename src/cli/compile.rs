//! A hidden subcommand that lets tests reach the compilers without a device: JSON jobs in, JSON results out.

use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};

use chromacheck_compilers::toolchain::{CompilerOverride, Toolchain};
use chromacheck_compilers::{CompileJob, Compilers, Preset, Reuse, explain};

use super::Exit;

#[derive(clap::Args)]
pub struct Args {
    /// A JSON list of jobs, each paired with a preset
    jobs: std::path::PathBuf,
    #[arg(long = "compiler")]
    compilers: Vec<CompilerOverride>,
    #[arg(long, default_value_t = 60)]
    timeout: u64,
    /// Use neither the cache nor warm workers
    #[arg(long)]
    cold: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let jobs: Vec<(CompileJob, Preset)> = serde_json::from_str(&chromacheck_core::model::text::read(&args.jobs)?)?;
    let reuse = if args.cold { Reuse::Nothing } else { Reuse::Everything };
    let compilers =
        Compilers::with_reuse(&Toolchain::discover(&args.compilers)?, Duration::from_secs(args.timeout), reuse);
    let compile = |(job, preset): &(CompileJob, Preset)| {
        let build = preset.apply(&job.build, job.source.language, job.source.stage)?;
        let compiled = compilers.compile(&CompileJob { build, ..job.clone() });
        Some(json!({"outcome": compiled.outcome, "text": explain(&job.source, &compiled)}))
    };
    let results: Vec<Option<Value>> = jobs.par_iter().map(compile).collect();
    println!("{}", json!({"results": results, "seconds": chromacheck_core::timing::IN_COMPILERS.seconds()}));
    Ok(Exit::AsExpected)
}
