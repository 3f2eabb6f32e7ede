//! `chromacheck diagnose`.

use std::path::PathBuf;

use anyhow::Result;

use chromacheck_core::frame::raw::Crop;
use chromacheck_core::model::Transfer;
use chromacheck_engine::results::{HTML, Status};
use chromacheck_engine::run::store;
use chromacheck_inspect::diagnose::{self, Request};
use chromacheck_report::status_style;

use super::Exit;
use super::args::{ImageArgs, OutArgs};
use crate::reporter::TerminalReporter;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  chromacheck diagnose shot.png
  chromacheck diagnose shot.png --frame movie.mp4 --index 120
  chromacheck diagnose shot.jpg --frame dump.nv12 --size 1920x1080 --model bt709
  chromacheck diagnose shot.png --good other-player.png --rect 1280x720+320+180

Exit codes: 0 a right picture; 1 a fault; 2 undecided, bad input, or no video was found.")]
#[command(mut_arg("frame", |it| it.help("The video that is shown: Y4M, raw with --size, or any file that FFmpeg reads")))]
#[command(mut_arg("size", |it| it.help("The size of a raw frame")))]
#[command(mut_arg("pattern", |it| it.help("The built-in pattern that is shown, in place of a file")))]
#[command(mut_arg("model", |it| it.help("bt601, bt709 or bt2020 [default: the file's tag, or else any of them]")))]
#[command(mut_arg("range", |it| it.help("narrow or full [default: the file's tag, or else narrow]")))]
#[command(mut_arg("siting", |it| it.help("cosited or midpoint, for both axes or as X,Y [default: either]")))]
#[command(mut_arg("filter", |it| it.help("linear or nearest [default: either]")))]
pub struct Args {
    /// A PNG or JPEG. Without --frame or --good, it should show the chart of `chromacheck clip`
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

pub fn run(Args { screenshot, good, rect, good_rect, transfer, unmanaged, out, image }: Args) -> Result<Exit> {
    let inputs: Vec<_> = good.iter().chain([&screenshot]).cloned().collect();
    let outcome = out.hold(&inputs, |folder| {
        let request =
            Request { screenshot, rect, good, good_rect, transfer, is_unmanaged: unmanaged, image: image.into() };
        let outcome = diagnose::diagnose(request)?;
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
