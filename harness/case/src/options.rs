//! Command-line equivalents of a case's YAML keys.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};

use chromacheck_core::frame::raw::{Alignment, Crop};
use chromacheck_core::frame::{Format, Pattern, Stride};
use chromacheck_core::model::{ColourModel, Filter, Range, Siting, Size, text};
use chromacheck_spirv::planner::{LayoutEntry, Value};
use chromacheck_yaml::document::ValueWord;
use chromacheck_yaml::syntax::{At, Place};

use super::check::layout;
use super::files::Files;
use super::image::Image;
use super::matrix::{ImageMaker, Setting};
use super::scenario::Unstated;
use super::values::value;

/// The keys of a case's `frame` and `sampler`, each with one value.
#[derive(Clone, Default)]
pub struct ImageOptions {
    pub format: Option<Format>,
    pub size: Option<Size>,
    pub pattern: Option<Pattern>,
    pub frame: Option<String>,
    pub index: Option<u32>,
    pub coded_size: Option<Size>,
    pub stride: Option<Stride>,
    pub crop: Option<Crop>,
    pub alignment: Option<Alignment>,
    pub model: Option<ColourModel>,
    pub range: Option<Range>,
    pub siting: Option<[Siting; 2]>,
    pub filter: Option<Filter>,
    pub chroma_filter: Option<Filter>,
    pub explicit: bool,
    pub swap_chroma: bool,
}

impl ImageOptions {
    pub fn unstated(&self) -> Unstated {
        Unstated { filters: self.filter.or(self.chroma_filter).is_none(), siting: self.siting.is_none() }
    }

    /// `pattern` is the default, used when the options give neither a pattern nor a frame file.
    pub fn image(&self, pattern: Pattern) -> Result<Image> {
        self.make(pattern, false)
    }

    /// Like [`Self::image`], for a frame that no device will get, and that may therefore have an odd size.
    pub fn image_of_any_size(&self, pattern: Pattern) -> Result<Image> {
        self.make(pattern, true)
    }

    fn make(&self, pattern: Pattern, takes_odd_sizes: bool) -> Result<Image> {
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
        let files = Files::disk();
        let mut maker = ImageMaker::new(&files, Path::new(""), pattern);
        maker.takes_odd_sizes = takes_odd_sizes;
        maker.make(settings.iter()).map_err(|mistake| anyhow!(mistake.message))
    }
}

/// One entry of `values`, as `tint=1,0.5,0` or `lut=identity`.
#[derive(Clone)]
pub struct NamedValue(pub String, pub Value);

impl FromStr for NamedValue {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let (name, list) = typed.split_once('=').ok_or("write NAME=VALUE, as in gain=1 or tint=1,0.5,0")?;
        let word = |word: &str| word.trim().parse().map_err(|why| format!("`{word}`: {why}"));
        let words: Result<Vec<ValueWord>, _> = list.trim().trim_matches(['[', ']']).split(',').map(word).collect();
        Ok(Self(name.trim().to_owned(), value(&words?)?))
    }
}

/// From `SET:BINDING=TYPE[*COUNT]` with commas between, or from a YAML file of what a case has under `layout`.
pub fn layout_option(typed: &str) -> Result<Vec<LayoutEntry>> {
    if typed.contains('=') && !Path::new(typed).is_file() {
        let entry = |entry| layout_entry(entry).with_context(|| format!("--layout: cannot use `{entry}`"));
        return typed.split(',').map(str::trim).map(entry).collect();
    }
    let text = text::read(Path::new(typed)).context("--layout takes SET:BINDING=TYPE, or a YAML file")?;
    let entries = chromacheck_yaml::layout(&text).and_then(|entries| layout(&entries));
    let entries = entries.map_err(|mistake| mistake.shown_in(typed, &text))?;
    ensure!(!entries.is_empty(), "the layout file {typed} is empty: it needs at least the YCbCr image's binding");
    Ok(entries)
}

fn layout_entry(typed: &str) -> Result<LayoutEntry> {
    let Some((slot, rest)) = typed.split_once('=') else { bail!("write SET:BINDING=TYPE, as in 0:1=combined") };
    let (kind, count) = rest.split_once('*').unwrap_or((rest, "1"));
    Ok(LayoutEntry {
        slot: slot.parse().map_err(anyhow::Error::msg)?,
        kind: kind.parse().map_err(anyhow::Error::msg)?,
        count: count.parse().context("the count is not a whole number")?,
        immutable: None,
    })
}
