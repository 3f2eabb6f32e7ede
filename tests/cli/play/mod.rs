//! `play`, on FFmpeg and ffplay, and on scripts that make them misbehave.

mod converters;
mod display;
mod in_ci;
mod mishaps;
mod own_screen;

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::{FFMPEG_BILINEAR, Ran, chromacheck, folder, lacks, run, stored_results, write, write_script};

/// Two charts that differ only in their range.
const BOTH_RANGES: &str = "-t bt709-.*-8bit";
const ONE: &str = "-t bt709-narrow-8bit";

/// `words` are split as a shell would. The results go to `out`, unless they name another folder.
fn command(folder: &Path, words: &str) -> Command {
    let mut command = chromacheck();
    command.current_dir(folder).arg("play");
    if !words.contains("--out ") {
        command.args(["--out", "out"]);
    }
    command.args(shell_words::split(words).unwrap());
    command
}

fn play(folder: &Path, words: &str) -> Ran {
    run(&mut command(folder, words))
}

#[track_caller]
fn result(folder: &Path, chart: &str) -> Value {
    let results = stored_results(&folder.join("out"));
    results["results"].as_array().unwrap().iter().find(|it| it["name"] == chart).unwrap().clone()
}

/// FFmpeg as a converter. `told` are options of its `scale` filter, each with a colon after it.
fn converter(told: &str) -> String {
    format!("ffmpeg -v error -i {{clip}} -vf scale={told}{FFMPEG_BILINEAR} -frames:v 1 {{shot}}")
}

/// ffplay, with FFmpeg's own conversion in place of SDL's.
fn ffplay(told: &str) -> String {
    format!("ffplay -v error -vf scale={told}{FFMPEG_BILINEAR}")
}

/// Whether any process has this text in its command line.
fn is_running(text: &str) -> bool {
    let lines = std::fs::read_dir("/proc").unwrap().flatten().flat_map(|it| std::fs::read(it.path().join("cmdline")));
    { lines }.any(|line| String::from_utf8_lossy(&line).contains(text))
}
