//! `chromacheck play`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use itertools::Itertools;
use regex::Regex;

use chromacheck_compilers::toolchain::Toolchain;
use chromacheck_engine::executor::ProgramDriver;
use chromacheck_engine::run::{Fraction, RunOptions};
use chromacheck_inspect::clip::Codec;
use chromacheck_inspect::play::{self, Player, Request};
use chromacheck_report::Detail;

use super::Exit;
use super::args::{DenyArgs, Images, OutArgs, SuiteArgs, seconds};
use super::patterns::unmatched_part;
use crate::reporter::TerminalReporter;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  chromacheck play -- mpv --no-config {clip}
  chromacheck play -- ffmpeg -i {clip} -frames:v 1 {shot}
  chromacheck play --shot 'grim {shot}' -- ./player {clip}
  chromacheck play -t full --baseline known.txt -- ./player --file={clip}

Exit codes: 0 every chart as expected; 1 an unexpected result; 2 bad input or set-up, or a chart is undecided.")]
#[command(mut_arg("deny", |it| it.help("Exit with 1 on this fault even where the baseline has it. With no name, on any fault or warning")))]
pub struct Args {
    /// The program and its arguments. {clip} stands for the chart's file, and {shot} for a picture that it writes itself
    #[arg(value_name = "PROGRAM", trailing_var_arg = true, required_unless_present = "list")]
    program: Vec<OsString>,
    /// Play on your own screen, of which this command writes a picture to {shot} [default: a private Xvfb]
    #[arg(long, value_name = "COMMAND")]
    shot: Option<String>,
    /// Only the charts whose name matches; give it again for more
    #[arg(short = 't', long, value_name = "REGEX")]
    include_tests: Vec<Regex>,
    /// Run nothing, and print the charts
    #[arg(long)]
    list: bool,
    /// h264, hevc, vp9 or av1 [default: H.264 at 8 bits and HEVC at 10, or else what your FFmpeg can write]
    #[arg(long)]
    codec: Option<Codec>,
    /// The program's Vulkan driver: lavapipe, lavapipe@VERSION, swiftshader or system [default: system with a GPU, or else lavapipe]
    #[arg(long, value_name = "DRIVER")]
    run_on: Option<String>,
    /// The program does not manage colour, so any change of colour is a fault
    #[arg(long)]
    unmanaged: bool,
    /// Charts to play at once; 0 is one for each CPU, up to 8
    #[arg(short, long, default_value_t = 0)]
    jobs: u16,
    /// Seconds that the program may take to show one chart
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    /// Whose pictures to keep
    #[arg(long, value_enum, default_value_t)]
    images: Images,
    #[command(flatten)]
    deny: DenyArgs,
    #[command(flatten)]
    out: OutArgs,
    /// Known results, as lines of `name,Status[,fault]`
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    suite: SuiteArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let Args { program, shot, include_tests, list, codec, run_on, unmanaged, jobs, timeout, images, deny, out, .. } =
        args;
    let (images, policy, baselines) = (images.into(), deny.policy(), Vec::from_iter(args.baseline));
    let inputs = [baselines.clone(), args.suite.inputs()].concat();
    let options = RunOptions { jobs, timeout, images, policy, baselines, ..args.suite.into() };
    if list {
        return print_charts(&select(&include_tests, options.allow_empty)?, options.fraction);
    }
    out.hold(&inputs, |folder| {
        let selected = select(&include_tests, options.allow_empty)?;
        let shot = shot.map(|command| shell_words::split(&command)).transpose().context("--shot")?;
        let shot = shot.map(|words| words.into_iter().map_into().collect());
        let player = Player::new(Request { program, shot, codec, is_unmanaged: unmanaged })?;
        let driver = ProgramDriver::choose(&Toolchain::discover(&[])?, run_on.as_deref(), timeout)?;
        let results = player.play(&selected, &driver, &options, folder, &TerminalReporter::default())?;
        super::run::report(&results, &folder.path, Detail::Full)
    })
}

fn select(patterns: &[Regex], allow_empty: bool) -> Result<Vec<String>> {
    let is_included = |name: &String| patterns.is_empty() || patterns.iter().any(|pattern| pattern.is_match(name));
    let names = play::suite().into_iter().map(|chart| chart.name).filter(is_included).collect_vec();
    match unmatched_part(patterns, |part| names.iter().any(|name| part.is_match(name))).filter(|_| !allow_empty) {
        Some(part) => anyhow::bail!("no chart matches `{part}`; `chromacheck play --list` prints their names"),
        None => Ok(names),
    }
}

fn print_charts(selected: &[String], fraction: Fraction) -> Result<Exit> {
    let share = fraction.of_list(selected)?;
    for chart in play::suite().iter().filter(|chart| share.contains(&&chart.name)) {
        println!("{:20}{:11}{}", chart.name, chart.label.size.to_string(), chart.properties().values().join(", "));
    }
    Ok(Exit::AsExpected)
}
