//! Starts FFmpeg, and says why it failed.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use chromacheck_process::run_to_end;

const PATIENCE: Duration = Duration::from_secs(600);

/// The error when there is no FFmpeg.
#[derive(Debug)]
pub struct Missing;

impl std::fmt::Display for Missing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("ffmpeg is not on PATH")
    }
}

/// Runs it from one file to another, with these words before the input and before the output. Returns its log.
pub fn convert(before: &str, input: &Path, after: &str, output: &Path) -> Result<String> {
    // With the protocol named, no colon or dash in a path means anything else.
    let file = |path: &Path| OsString::from_iter(["file:".as_ref(), path.as_os_str()]);
    let mut command = Command::new("ffmpeg");
    command.env("AV_LOG_FORCE_NOCOLOR", "1");
    command.args("-nostdin -hide_banner -nostats -y -loglevel level+info -protocol_whitelist file".split(' '));
    command.args(before.split_whitespace()).arg("-i").arg(file(input)).args(after.split_whitespace()).arg(file(output));
    let finished = match run_to_end(command, PATIENCE) {
        Err(error) if error.kind() == ErrorKind::NotFound => bail!(Missing),
        finished => finished.context("cannot start ffmpeg")?,
    };
    let status = finished.status.with_context(|| format!("ffmpeg did not finish in {PATIENCE:?}"))?;
    let errors =
        finished.printed.lines().filter_map(|line| line.split_once("[error] ").or(line.split_once("[fatal] ")));
    ensure!(status.success(), "ffmpeg failed: {}", errors.map(|(_, error)| error.trim()).take(2).join("; "));
    Ok(finished.printed)
}
