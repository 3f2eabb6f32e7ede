//! What a case says in YAML, said on a command line.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail};

use super::check::layout;
use super::document::{LayoutDocument, Number};
use super::files::Files;
use super::image::Image;
use super::matrix::{ImageMaker, Setting};
use super::syntax::{self, At, Place};
use crate::frame::raw::{Alignment, Crop};
use crate::frame::{Format, Pattern};
use crate::model::{ColourModel, Filter, Range, Siting, Size, text};
use crate::scene::{LayoutEntry, Value};

#[derive(clap::Args)]
#[command(next_help_heading = "Frame and sampler")]
pub struct ImageOptions {
    /// FFmpeg's name, the FourCC or Vulkan's name [default: nv12]
    #[arg(long, alias = "pix-fmt")]
    format: Option<Format>,
    /// [default: 64x64, or what a Y4M header says]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// [default: chart, or blocks for a shader that changes the sample]
    #[arg(long, conflicts_with = "frame")]
    pattern: Option<Pattern>,
    /// A raw or Y4M file, in place of a pattern
    #[arg(long, value_name = "FILE")]
    frame: Option<String>,
    /// Which frame of the file, from 0
    #[arg(long, requires = "frame")]
    index: Option<u32>,
    /// The size of a raw frame with its padding
    #[arg(long, value_name = "WxH", requires = "frame")]
    coded_size: Option<Size>,
    /// Bytes from one luma row of a raw frame to the next
    #[arg(long, requires = "frame")]
    stride: Option<u32>,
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

fn siting(typed: &str) -> Result<[Siting; 2], String> {
    let (x, y) = typed.split_once(',').unwrap_or((typed, typed));
    Ok([x.parse()?, y.parse()?])
}

impl ImageOptions {
    /// `pattern` is for when the options name no content.
    pub fn image(&self, pattern: Pattern) -> Result<Image> {
        let settings = [
            self.format.map(Setting::Format),
            self.size.map(Setting::Size),
            self.pattern.map(Setting::Pattern),
            self.frame.as_deref().map(|file| Setting::File(file.into())),
            self.index.map(Setting::Index),
            self.coded_size.map(Setting::CodedSize),
            self.stride.map(Setting::Stride),
            self.crop.map(Setting::Crop),
            self.alignment.map(Setting::Alignment),
            self.model.map(Setting::Model),
            self.range.map(Setting::Range),
            self.siting.map(Setting::Siting),
            self.filter.map(Setting::Filter),
            self.chroma_filter.map(Setting::ChromaFilter),
            Some(Setting::Explicit(self.explicit)),
            Some(Setting::SwapChroma(self.swap_chroma)),
        ];
        let settings: Vec<_> = settings.into_iter().flatten().map(|value| At { value, place: Place::START }).collect();
        let image = ImageMaker::new(&Files::disk(), Path::new(""), pattern).make(settings.iter());
        image.map_err(|mistake| anyhow!(mistake.message))
    }
}

/// One entry of `values`, as `tint=1,0.5,0`.
#[derive(Clone)]
pub struct NamedValue(pub String, pub Value);

impl FromStr for NamedValue {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let (name, list) = typed.split_once('=').ok_or("write NAME=VALUE, as in gain=1 or tint=1,0.5,0")?;
        let number = |word: &str| word.trim().parse().map(|Number(it)| it).map_err(|why| format!("`{word}`: {why}"));
        let numbers: Result<_, _> = list.trim().trim_matches(['[', ']']).split(',').map(number).collect();
        Ok(Self(name.trim().to_owned(), numbers?))
    }
}

/// From `SET:BINDING=TYPE[*COUNT]` with commas between, or from a YAML file of what a case has under `layout`.
pub fn layout_option(typed: &str) -> Result<Vec<LayoutEntry>> {
    #[derive(serde::Deserialize)]
    struct Keyed {
        layout: Vec<At<LayoutDocument>>,
    }
    if typed.contains('=') && !Path::new(typed).is_file() {
        let entry = |entry| layout_entry(entry).with_context(|| format!("--layout: cannot use `{entry}`"));
        return typed.split(',').map(str::trim).map(entry).collect();
    }
    let text = text::read(Path::new(typed)).context("--layout takes SET:BINDING=TYPE, or a YAML file")?;
    let entries = match text.lines().any(|line| line.starts_with("layout:")) {
        true => syntax::parse::<Keyed>(&text).map(|all| all.into_iter().map(|keyed| keyed.layout).collect()),
        false => syntax::parse::<Vec<At<LayoutDocument>>>(&text),
    };
    let entries = entries.map(|documents| documents.into_iter().flatten().collect::<Vec<_>>());
    entries.and_then(|entries| layout(&entries)).map_err(|mistake| mistake.shown_in(typed, &text))
}

fn layout_entry(typed: &str) -> Result<LayoutEntry> {
    let Some((slot, rest)) = typed.split_once('=') else { bail!("write SET:BINDING=TYPE, as in 0:1=combined") };
    let (kind, count) = rest.split_once('*').unwrap_or((rest, "1"));
    Ok(LayoutEntry {
        slot: slot.parse().map_err(anyhow::Error::msg)?,
        kind: kind.parse().map_err(anyhow::Error::msg)?,
        count: count.parse().context("the count is not a whole number")?,
    })
}
