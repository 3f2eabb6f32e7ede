//! `chromacheck diagnose`.

use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::Result;

use chromacheck_core::frame::raw::Crop;
use chromacheck_core::model::Transfer;
use chromacheck_engine::results::{HTML, Status};
use chromacheck_engine::run::store;
use chromacheck_inspect::diagnose::{self, Request};
use chromacheck_report::status_style;

use super::Exit;
use super::args::{ImageArgs, OutArgs};
use crate::progress::Progress;
use crate::reporter::TerminalReporter;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  chromacheck diagnose shot.png
  chromacheck diagnose shot.png --frame movie.mp4
  chromacheck diagnose recording.mp4 --frame film.mkv --time 1:02:30
  chromacheck diagnose shot.jpg --frame dump.nv12 --size 1920x1080 --model bt709
  chromacheck diagnose shot.png --good other-player.png --rect 1280x720+320+180

Exit codes: 0 a right picture; 1 a fault; 2 undecided, bad input, or no video was found.")]
#[command(mut_arg("frame", |it| it.help("The video that is shown: Y4M, raw with --size, or any file that FFmpeg reads")))]
#[command(mut_arg("index", |it| it.help("Which frame of the file, from 0 [default: it is searched for]")))]
#[command(mut_arg("size", |it| it.help("The size of a raw frame")))]
#[command(mut_arg("pattern", |it| it.help("The built-in pattern that is shown, in place of a file")))]
#[command(mut_arg("model", |it| it.help("bt601, bt709 or bt2020 [default: the file's tag, or else any of them]")))]
#[command(mut_arg("range", |it| it.help("narrow or full [default: the file's tag, or else narrow]")))]
#[command(mut_arg("siting", |it| it.help("cosited or midpoint, for both axes or as X,Y [default: either]")))]
#[command(mut_arg("filter", |it| it.help("linear or nearest [default: either]")))]
pub struct Args {
    /// PNG, JPEG, WebP, BMP, TIFF, PPM, QOI, or a screen recording. Without --frame or --good, it should show the chart of `chromacheck clip`
    #[arg(value_name = "SCREENSHOT")]
    screenshot: PathBuf,
    /// A right picture of the same frame, which may be a screenshot too
    #[arg(long, value_name = "PICTURE", conflicts_with_all = ["frame", "pattern"])]
    good: Option<PathBuf>,
    /// Where the video is in the screenshot [default: it is searched for]
    #[arg(long, value_name = "WxH+X+Y")]
    rect: Option<Crop>,
    /// Where the video is in the right picture [default: it is searched for]
    #[arg(long, value_name = "WxH+X+Y", requires = "good")]
    good_rect: Option<Crop>,
    /// When the frame is shown, to the nearest second, as 83.5 or 1:23 [default: it is searched for]
    #[arg(long, value_parser = seconds, requires = "frame", conflicts_with = "index")]
    time: Option<f64>,
    /// The moment of a screen recording that is judged [default: its middle]
    #[arg(long, value_parser = seconds, value_name = "TIME")]
    shot_time: Option<f64>,
    /// What the frame's codes are: sdr, pq or hlg [default: the file's tag, or else sdr]
    #[arg(long, requires = "frame")]
    transfer: Option<Transfer>,
    /// Nothing between the player and the screenshot manages colour, so any change of colour is a fault
    #[arg(long)]
    unmanaged: bool,
    #[command(flatten)]
    out: OutArgs,
    #[command(flatten)]
    image: ImageArgs,
}

/// From `[[HOURS:]MINUTES:]SECONDS`.
fn seconds(typed: &str) -> Result<f64, String> {
    let part = |part: &str| part.trim().parse::<f64>().ok().filter(|it| (0.0..1e7).contains(it));
    let sum = typed.splitn(3, ':').try_fold(0.0, |sum, it| Some(60.0 * sum + part(it)?));
    sum.ok_or_else(|| "write seconds, as in 83.5, or a clock's time, as in 1:23.5 or 1:02:30".to_owned())
}

pub fn run(args: Args) -> Result<Exit> {
    let Args { screenshot, good, rect, good_rect, time, shot_time, transfer, unmanaged, out, image } = args;
    let inputs: Vec<_> = good.iter().chain([&screenshot]).cloned().collect();
    let (is_unmanaged, image) = (unmanaged, image.into());
    let request = Request { screenshot, shot_time, rect, good, good_rect, time, transfer, is_unmanaged, image };
    let outcome = out.hold(&inputs, |folder| {
        let bar = Mutex::new(None);
        let outcome = diagnose::diagnose(&request, &move |done, all| {
            bar.lock().unwrap().get_or_insert_with(|| Progress::new(all, "frames")).reach(done, all);
        })?;
        store(folder, &outcome.results, &outcome.files, &TerminalReporter::default()).map(|()| outcome)
    })?;
    for (copy, result) in outcome.copies.iter().zip(&outcome.results.results) {
        let word = match result.status {
            Status::Pass => "pass",
            Status::Warn => "warn",
            Status::Error => "UNDECIDED",
            _ => "FAIL",
        };
        println!("{} {}\n", status_style(result.status).apply_to(word), copy.headline);
        for (title, text) in copy.lines() {
            println!("  {}{text}", console::style(format!("{title:14}")).dim());
        }
        println!();
    }
    println!("The pictures are side by side in {}", out.out.join(HTML).display());
    Exit::of([&outcome.results])
}
