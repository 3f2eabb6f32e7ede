//! The command line: one thin file for each subcommand.

mod args;
mod bisect;
mod check;
mod clip;
mod compare;
mod compile;
mod completions;
mod deqp;
mod diagnose;
mod doctor;
mod exit;
mod gallery;
mod golden;
mod help;
mod lint;
mod list;
#[cfg(test)]
mod manual;
mod merge;
mod pack;
mod patterns;
mod play;
mod report;
mod repro;
mod run;
mod schema;
mod selection;
mod setup;
mod watch;
mod worker;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use exit::Exit;

pub use worker::serve_shaderc;

#[derive(Parser)]
#[command(name = "chromacheck", version, about)]
#[command(after_help = "Examples:
  chromacheck setup
  chromacheck run --suite smoke
  chromacheck check player.hlsl --ycbcr video
  chromacheck check --help

Exit codes: 0 everything as expected; 1 an unexpected result; 2 bad input or set-up, or nothing ran.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Install the pinned compilers and software driver in your cache folder
    Setup(setup::Args),
    /// Show the devices and tools that were found, and the cure for what is missing
    Doctor(doctor::Args),
    /// Run cases: compile, render, compare, and name what is wrong
    Run(run::Args),
    /// Print the names of the tests, one a line
    List(list::Args),
    /// Join the results of a run's shards
    Merge(merge::Args),
    /// Be the test binary of deqp-runner. Any --deqp-* option implies it
    Deqp(deqp::Args),
    /// Compile a suite into one file, which `run` takes on a machine with no compilers
    Pack(pack::Args),
    /// Write a folder that shows one test's result with only a C compiler and Vulkan, and a report for a tracker
    Repro(repro::Args),
    /// Write or verify golden images, from the reference and never from a driver
    Golden(golden::Args),
    /// Draw what each fault looks like, and print how wide the permitted intervals are
    Gallery(gallery::Args),
    /// Print the JSON Schema of a case, for editors
    Schema,
    /// Check your own shader: say why its video is wrong, and offer cures that have been tried
    Check(Box<check::Args>),
    /// Run an application, record how it samples video, and judge each use
    Watch(watch::Args),
    /// Check shaders against Vulkan's rules for YCbCr images, with no GPU
    Lint(lint::Args),
    /// Write a test clip to play in your application, for `diagnose`
    Clip(clip::Args),
    /// Find the video in a screenshot, and name what is wrong with it
    Diagnose(Box<diagnose::Args>),
    /// Play a suite of charts in any program, and diagnose a picture of each
    Play(Box<play::Args>),
    /// Rebuild the reports of a results folder from its results.json
    Report(report::Args),
    /// Show what changed between two runs, and whether the compiler or the driver did it
    Compare(compare::Args),
    /// Find the build of a compiler or a driver at which a test changes
    Bisect(bisect::Args),
    /// Print the script that completes these commands in your shell
    Completions(completions::Args),
    #[command(hide = true)]
    Compile(compile::Args),
    #[command(hide = true)]
    Worker(worker::Args),
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    chromacheck_process::shut_down_on_panic(chromacheck_process::PANIC_CODE);
    let arguments = deqp::implied(std::env::args_os().collect());
    let matches = help::arranged(Cli::command()).try_get_matches_from(arguments);
    let ended = matches
        .and_then(|matches| Cli::from_arg_matches(&matches))
        .map(|cli| dispatch(cli.command))
        .unwrap_or_else(|error| {
            let exit = bisect::exit_for_git(&error).unwrap_or_else(|| error.exit());
            _ = error.print();
            Ok(exit)
        });
    chromacheck_process::yield_to_shut_down();
    match ended {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn dispatch(command: Command) -> anyhow::Result<Exit> {
    // A signal must end a worker in the usual way, so that its supervisor can tell which it was. Under `watch` it
    // is for the program, until that has ended.
    if !matches!(command, Command::Worker(_) | Command::Watch(_)) {
        crate::interrupt::watch()?;
    }
    let is_worker = matches!(command, Command::Worker(_));
    let exit = run_command(command)?;
    if !is_worker {
        chromacheck_core::timing::save_if_asked()?;
    }
    Ok(exit)
}

fn run_command(command: Command) -> anyhow::Result<Exit> {
    match command {
        Command::Setup(args) => setup::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Run(args) => run::run(args),
        Command::List(args) => list::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Deqp(args) => deqp::run(args),
        Command::Pack(args) => pack::run(args),
        Command::Repro(args) => repro::run(args),
        Command::Golden(args) => golden::run(args),
        Command::Gallery(args) => gallery::run(args),
        Command::Schema => schema::run(),
        Command::Check(args) => check::run(*args),
        Command::Watch(args) => watch::run(args),
        Command::Lint(args) => lint::run(args),
        Command::Clip(args) => clip::run(args),
        Command::Diagnose(args) => diagnose::run(*args),
        Command::Play(args) => play::run(*args),
        Command::Report(args) => report::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Bisect(args) => bisect::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Compile(args) => compile::run(args),
        Command::Worker(args) => worker::run(args),
    }
}
