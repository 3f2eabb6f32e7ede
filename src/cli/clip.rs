//! `chromacheck clip`.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};

use chromacheck_core::frame::{Format, Picture};
use chromacheck_core::model::{ColourModel, Range, Siting, Size, Transfer};
use chromacheck_inspect::clip::{self, Codec, Container, NoEncoder, Recipe};
use chromacheck_screenshot::chart::Label;

use super::Exit;
use super::args::{ForceArg, siting};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  chromacheck clip --out chart.mp4
  chromacheck clip --out chart.y4m --model bt601 --range full
  chromacheck clip --out hdr10.mp4 --transfer pq
  chromacheck clip --out chart.p010 --size 1920x1080")]
pub struct Args {
    /// A .y4m file; a raw frame (.yuv, .raw, or a format's name); or with FFmpeg a tagged .mp4, .mov, .mkv or .webm
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    force: ForceArg,
    /// bt601, bt709 or bt2020 [default: bt709, or bt2020 for HDR]
    #[arg(long)]
    model: Option<ColourModel>,
    /// sdr, or pq or hlg for an HDR chart
    #[arg(long, default_value_t = Label::default().transfer)]
    transfer: Transfer,
    /// narrow or full
    #[arg(long, default_value_t = Label::default().range)]
    range: Range,
    /// The depth and subsampling, and a raw frame's layout [default: what the extension names, or nv12, or p010 for HDR]
    #[arg(long, alias = "pix-fmt")]
    format: Option<Format>,
    #[arg(long, value_name = "WxH", default_value_t = Label::default().size)]
    size: Size,
    /// cosited or midpoint, for both axes or as X,Y [default: cosited,midpoint]
    #[arg(long, value_parser = siting)]
    siting: Option<[Siting; 2]>,
    /// h264, hevc, vp9 or av1 [default: the first of them that holds the chart; beyond 8 bits H.264 comes last]
    #[arg(long)]
    codec: Option<Codec>,
    /// The clip's length. A raw file has one frame
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=600))]
    seconds: u32,
}

pub fn run(Args { out, force, model, transfer, range, format, size, siting, codec, seconds }: Args) -> Result<Exit> {
    let container = Container::of(&out).with_context(|| {
        format!(
            "the name {} does not say what to write: end it in .mp4, .mov, .mkv, .webm, .y4m or .yuv",
            out.display()
        )
    })?;
    let usual = match transfer {
        Transfer::Sdr => Label::default(),
        Transfer::Pq | Transfer::Hlg => {
            let format = "p010".parse().expect("P010 is a format");
            Label { format, model: ColourModel::Bt2020, ..Label::default() }
        }
    };
    let model = model.unwrap_or(usual.model);
    let format = format.or_else(|| out.extension()?.to_str()?.parse().ok()).unwrap_or(usual.format);
    let is_tagged = matches!(container, Container::Tagged(_));
    let label = Label { format, size, model, range, siting: siting.unwrap_or(usual.siting), transfer, is_tagged };
    if let Some(misfit) = label.misfit().or(Picture::misfit(format, size).filter(|_| container == Container::Raw)) {
        bail!(misfit);
    }
    ensure!(is_tagged || codec.is_none(), "--codec is for a .mp4, .mov, .mkv or .webm file");
    let recipe = Recipe { seconds, codec, needs_siting: false };
    let stored =
        clip::write(&label, container, recipe, &out, force.into()).map_err(|error| match error.is::<NoEncoder>() {
            true => anyhow!("{error}\nWrite a .y4m, or choose another --format"),
            false => error,
        })?;
    println!("Wrote {}: {stored}, {size}, {}.", out.display(), label.caption());
    println!("Play it in your application, take a screenshot, and run: chromacheck diagnose shot.png");
    if !is_tagged {
        println!(
            "The file names no matrix, so a player may assume any. Add --model {model} there to hold it to this one."
        );
    }
    if !is_tagged && transfer != Transfer::Sdr {
        println!("It names no transfer either, so tell the player that it is {}.", transfer.to_string().to_uppercase());
    }
    Ok(Exit::AsExpected)
}
