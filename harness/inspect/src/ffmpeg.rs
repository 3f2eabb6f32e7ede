//! The user's own FFmpeg, which reads and writes compressed video.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use itertools::{Itertools, iproduct};

use chromacheck_core::model::{ColourModel, Range, Siting, Transfer};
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

/// What a stream says of its frames.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tags {
    pub model: Option<ColourModel>,
    pub range: Option<Range>,
    pub siting: Option<[Siting; 2]>,
    /// The width of a texel over its height.
    pub texel_aspect: Option<f64>,
    pub transfer: Transfer,
}

/// FFmpeg's names for the sitings that Vulkan has.
pub const SITINGS: [(&str, [Siting; 2]); 4] = [
    ("left", [Siting::Cosited, Siting::Midpoint]),
    ("center", [Siting::Midpoint; 2]),
    ("topleft", [Siting::Cosited; 2]),
    ("top", [Siting::Midpoint, Siting::Cosited]),
];

/// Runs it from one file to another, with these words before the input and before the output. Returns its log.
pub fn convert(before: &str, input: &Path, after: &str, output: &Path) -> Result<String> {
    // With the protocol named, no colon or dash in a path means anything else.
    let file = |path: &Path| OsString::from_iter(["file:".as_ref(), path.as_os_str()]);
    let mut command = Command::new("ffmpeg");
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

/// Writes frame `index` of `video` as Y4M, with its codes as they are.
pub fn extract(video: &Path, index: u32, y4m: &Path) -> Result<Tags> {
    let formats = iproduct!(["420", "422", "444"], [("", ""), ("j", ""), ("", "10le"), ("", "12le"), ("", "16le")]);
    let formats = formats.map(|(subsampling, (full, depth))| format!("yuv{full}{subsampling}p{depth}")).join("|");
    let filters = format!("select=eq(n\\,{index}),format={formats},showinfo");
    let options = format!("-map 0:v:0 -vf {filters} -frames:v 1 -strict -1 -f yuv4mpegpipe");
    let log = convert("-noautorotate", video, &options, y4m)?;
    Tags::parse(&log).with_context(|| format!("it has no frame with index {index}; the first is 0"))
}

impl Tags {
    /// From what the filter `showinfo` prints of a frame. `None` if it saw none.
    fn parse(log: &str) -> Option<Self> {
        let value = |key: &str| {
            let words = log.lines().filter(|line| line.starts_with("[Parsed_showinfo")).flat_map(str::split_whitespace);
            { words }.find_map(|word| word.strip_prefix(key))
        };
        let (width, height) = value("sar:")?.split_once('/')?;
        Some(Self {
            model: value("color_space:").and_then(|name| name.parse().ok()),
            range: value("color_range:").and_then(|name| name.parse().ok()),
            siting: SITINGS.into_iter().find(|(name, _)| Some(*name) == value("cl:")).map(|(_, siting)| siting),
            texel_aspect: Some(width.parse::<f64>().ok()? / height.parse::<f64>().ok()?)
                .filter(|it| (0.25..=4.0).contains(it)),
            transfer: value("color_trc:").and_then(|name| name.parse().ok()).unwrap_or_default(),
        })
    }
}
