//! A frame and its sampler state, on the command line.

use chromacheck_case::ImageOptions;
use chromacheck_core::frame::raw::{Alignment, Crop};
use chromacheck_core::frame::{Format, Pattern, Stride};
use chromacheck_core::model::{ColourModel, Filter, Range, Siting, Size};

#[derive(clap::Args)]
pub struct ImageArgs {
    /// FFmpeg's, GStreamer's or Vulkan's name, or the FourCC [default: nv12]
    #[arg(long, alias = "pix-fmt")]
    format: Option<Format>,
    /// [default: 64x64, or what a Y4M header says]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// [default: chart, or blocks for a shader that changes the sample]
    #[arg(long, conflicts_with = "frame")]
    pattern: Option<Pattern>,
    /// Y4M, raw with --size, or any file that FFmpeg reads, in place of a pattern
    #[arg(long, value_name = "FILE")]
    frame: Option<String>,
    /// Which frame of the file, from 0
    #[arg(long, requires = "frame")]
    index: Option<u32>,
    /// The size of a raw frame with its padding
    #[arg(long, value_name = "WxH", requires = "frame")]
    coded_size: Option<Size>,
    /// Bytes from one luma row of a raw frame to the next; or one for each plane, as 540,272,272; or gstreamer
    #[arg(long, requires = "frame")]
    stride: Option<Stride>,
    /// The part of the file's frame that is shown
    #[arg(long, value_name = "WxH+X+Y", requires = "frame")]
    crop: Option<Crop>,
    /// Where a raw file keeps 10 or 12 bits in 16: low or high [default: as FFmpeg does]
    #[arg(long, requires = "frame")]
    alignment: Option<Alignment>,
    /// bt601, bt709, bt2020, ycbcr-identity or rgb-identity [default: bt709]
    #[arg(long)]
    model: Option<ColourModel>,
    /// narrow or full [default: narrow]
    #[arg(long)]
    range: Option<Range>,
    /// cosited or midpoint, for both axes or as X,Y [default: cosited]
    #[arg(long, value_parser = siting)]
    siting: Option<[Siting; 2]>,
    /// linear or nearest [default: linear]
    #[arg(long)]
    filter: Option<Filter>,
    /// [default: as --filter]
    #[arg(long, value_name = "FILTER")]
    chroma_filter: Option<Filter>,
    /// Force explicit chroma reconstruction
    #[arg(long)]
    explicit: bool,
    /// Exchange Cb and Cr with the conversion's swizzle
    #[arg(long)]
    swap_chroma: bool,
}

pub fn siting(typed: &str) -> Result<[Siting; 2], String> {
    let (x, y) = typed.split_once(',').unwrap_or((typed, typed));
    Ok([x.parse()?, y.parse()?])
}

impl From<ImageArgs> for ImageOptions {
    fn from(args: ImageArgs) -> Self {
        Self {
            format: args.format,
            size: args.size,
            pattern: args.pattern,
            frame: args.frame,
            index: args.index,
            coded_size: args.coded_size,
            stride: args.stride,
            crop: args.crop,
            alignment: args.alignment,
            model: args.model,
            range: args.range,
            siting: args.siting,
            filter: args.filter,
            chroma_filter: args.chroma_filter,
            explicit: args.explicit,
            swap_chroma: args.swap_chroma,
        }
    }
}
