//! The keys of `frame` and `sampler` as axes, and one point on them as an image.

use std::collections::HashMap;
use std::io::BufRead;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;

use chromacheck_core::frame::raw::{self, Alignment, Crop, RawLayout};
use chromacheck_core::frame::{Format, Packing, Pattern, Picture, Stride, y4m};
use chromacheck_core::model::words::Word;
use chromacheck_core::model::{AddressMode, ColourModel, Filter, Range, SamplerState, Siting, Size};
use chromacheck_core::request::{Codec, FrameSource, Tiling};
use chromacheck_yaml::document::{FrameDocument, SamplerDocument, SitingDocument};
use chromacheck_yaml::syntax::{At, Checked, Many, Place};

use super::files::Files;
use super::image::{Content, Frame, Image};
use super::name_part;

const MAX_LAYERS: u32 = 64;
/// Every device with anisotropy has this much.
const MAX_ANISOTROPY: u8 = 16;
/// The limit on the total size of the frames that one case reads from files.
const MAX_FILE_TEXELS: usize = 1 << 29;

/// One value of one key.
#[derive(Clone, Debug)]
pub enum Setting {
    Format(Format),
    Size(Size),
    Pattern(Pattern),
    Seed(u64),
    File(Arc<str>),
    Index(u32),
    CodedSize(Size),
    Stride(Stride),
    Crop(Crop),
    Alignment(Alignment),
    Tiling(Tiling),
    Disjoint(bool),
    Source(FrameSource),
    Layers(u32),
    Layer(u32),
    Model(ColourModel),
    Range(Range),
    Siting([Siting; 2]),
    Filter(Filter),
    ChromaFilter(Filter),
    Explicit(bool),
    SwapChroma(bool),
    AddressMode(AddressMode),
    Anisotropy(u8),
    ViewModel(ColourModel),
    ViewRange(Range),
    ViewSiting([Siting; 2]),
}

pub type Axis = Vec<At<Setting>>;

fn axis<T>(values: &Option<Many<T>>, setting: impl Fn(&T) -> Setting) -> Axis {
    axis_of_lists(values, |value| vec![setting(value)])
}

/// Like [`axis`], for a key where one written value can expand to several settings.
fn axis_of_lists<T>(values: &Option<Many<T>>, settings: impl Fn(&T) -> Vec<Setting>) -> Axis {
    // Loops, since this is compiled anew for every key, and a chain of iterators takes many times longer to build.
    let mut axis = Axis::new();
    for at in values.as_ref().map_or(&[][..], |many| &many.0) {
        for value in settings(at) {
            axis.push(At { value, place: at.place });
        }
    }
    axis
}

fn sitings(document: &SitingDocument, setting: fn([Siting; 2]) -> Setting) -> Vec<Setting> {
    let along = |values: &Option<Many<Siting>>| match values {
        Some(values) => values.values().copied().collect(),
        None => vec![document.both.unwrap_or(Siting::Cosited)],
    };
    itertools::iproduct!(along(&document.x), along(&document.y)).map(|pair| setting(pair.into())).collect()
}

/// An axis for each key that is set. Keys that affect the pipeline come first, so tests that share one are adjacent.
pub fn axes(frame: &Option<FrameDocument>, sampler: &Option<SamplerDocument>) -> Checked<Vec<Axis>> {
    let (no_frame, no_sampler) = Default::default();
    let (frame, sampler) = (frame.as_ref().unwrap_or(&no_frame), sampler.as_ref().unwrap_or(&no_sampler));
    if let (Some(_), Some(file)) = (&frame.pattern, &frame.file) {
        return Err(file.0[0].place.mistake("a frame takes `pattern` or `file`, not both"));
    }
    for most in sampler.anisotropy.iter().flat_map(|many| &many.0) {
        most.place.require(most.0 <= MAX_ANISOTROPY, format_args!("`anisotropy` is 0 to {MAX_ANISOTROPY}"))?;
    }

    let axes = [
        axis_of_lists(&frame.format, |formats| formats.0.iter().copied().map(Setting::Format).collect()),
        axis(&sampler.model, |&model| Setting::Model(model)),
        axis(&sampler.range, |&range| Setting::Range(range)),
        axis_of_lists(&sampler.siting, |siting| sitings(&siting.0, Setting::Siting)),
        axis(&sampler.filter, |&filter| Setting::Filter(filter)),
        axis(&sampler.chroma_filter, |&filter| Setting::ChromaFilter(filter)),
        axis(&sampler.explicit, |explicit| Setting::Explicit(explicit.0)),
        axis(&sampler.swap_chroma, |swap| Setting::SwapChroma(swap.0)),
        axis(&sampler.address_mode, |&mode| Setting::AddressMode(mode)),
        axis(&sampler.anisotropy, |most| Setting::Anisotropy(most.0)),
        axis(&sampler.view_model, |&model| Setting::ViewModel(model)),
        axis(&sampler.view_range, |&range| Setting::ViewRange(range)),
        axis_of_lists(&sampler.view_siting, |siting| sitings(&siting.0, Setting::ViewSiting)),
        axis(&frame.size, |&size| Setting::Size(size)),
        axis(&frame.pattern, |&pattern| Setting::Pattern(pattern)),
        axis(&frame.seed, |seed| Setting::Seed(seed.0)),
        axis(&frame.file, |file| Setting::File(file.as_str().into())),
        axis(&frame.index, |index| Setting::Index(index.0)),
        axis(&frame.coded_size, |&size| Setting::CodedSize(size)),
        axis(&frame.stride, |stride| Setting::Stride(stride.0)),
        axis(&frame.crop, |crop| Setting::Crop(crop.0)),
        axis(&frame.alignment, |&alignment| Setting::Alignment(alignment)),
        axis(&frame.tiling, |&tiling| Setting::Tiling(tiling)),
        axis(&frame.disjoint, |disjoint| Setting::Disjoint(disjoint.0)),
        axis(&frame.source, |&source| Setting::Source(source)),
        axis(&frame.layers, |layers| Setting::Layers(layers.0)),
        axis(&frame.layer, |layer| Setting::Layer(layer.0)),
    ];
    Ok(axes.into_iter().filter(|axis| !axis.is_empty()).collect())
}

/// The keys that say which picture a file gives.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Reading {
    format: Option<Format>,
    size: Option<Size>,
    index: u32,
    coded_size: Option<Size>,
    stride: Option<Stride>,
    crop: Option<Crop>,
    alignment: Option<Alignment>,
    /// Whether the picture is padded to whole macroblocks.
    is_coded: bool,
}

/// An image's settings as they are gathered; a later one overrides an earlier one.
#[derive(Default)]
struct Draft {
    reading: Reading,
    pattern: Option<Pattern>,
    seed: u64,
    file: Option<At<Arc<str>>>,
    linear_tiling: bool,
    disjoint: Option<bool>,
    source: FrameSource,
    layers: Option<u32>,
    layer: u32,
    sampler: SamplerState,
    chroma_filter: Option<Filter>,
    size_place: Option<Place>,
    layer_place: Option<Place>,
    /// The position of a key that is valid only together with `file`.
    file_key_place: Option<Place>,
}

impl Draft {
    fn set(&mut self, setting: &At<Setting>) {
        let place = setting.place;
        match setting.value {
            Setting::Format(format) => self.reading.format = Some(format),
            Setting::Size(size) => (self.reading.size, self.size_place) = (Some(size), Some(place)),
            Setting::Pattern(pattern) => (self.pattern, self.file, self.file_key_place) = (Some(pattern), None, None),
            Setting::Seed(seed) => self.seed = seed,
            Setting::File(ref name) => self.file = Some(At { value: name.clone(), place }),
            Setting::Index(index) => (self.reading.index, self.file_key_place) = (index, Some(place)),
            Setting::CodedSize(size) => (self.reading.coded_size, self.file_key_place) = (Some(size), Some(place)),
            Setting::Stride(stride) => (self.reading.stride, self.file_key_place) = (Some(stride), Some(place)),
            Setting::Crop(crop) => (self.reading.crop, self.file_key_place) = (Some(crop), Some(place)),
            Setting::Alignment(alignment) => {
                (self.reading.alignment, self.file_key_place) = (Some(alignment), Some(place))
            }
            Setting::Tiling(tiling) => self.linear_tiling = tiling == Tiling::Linear,
            Setting::Disjoint(disjoint) => self.disjoint = Some(disjoint),
            Setting::Source(source) => (self.source, self.reading.is_coded) = (source, source == FrameSource::Decode),
            Setting::Layers(layers) => (self.layers, self.layer_place) = (Some(layers), Some(place)),
            Setting::Layer(layer) => (self.layer, self.layer_place) = (layer, Some(place)),
            Setting::Model(model) => self.sampler.model = model,
            Setting::Range(range) => self.sampler.range = range,
            Setting::Siting(siting) => self.sampler.siting = siting,
            Setting::Filter(filter) => self.sampler.filter = filter,
            Setting::ChromaFilter(filter) => self.chroma_filter = Some(filter),
            Setting::Explicit(explicit) => self.sampler.force_explicit = explicit,
            Setting::SwapChroma(swap) => self.sampler.swap_chroma = swap,
            Setting::AddressMode(mode) => self.sampler.misuse.address_mode = mode,
            Setting::Anisotropy(most) => self.sampler.misuse.anisotropy = most,
            Setting::ViewModel(model) => self.sampler.misuse.view_model = Some(model),
            Setting::ViewRange(range) => self.sampler.misuse.view_range = Some(range),
            Setting::ViewSiting(siting) => self.sampler.misuse.view_siting = Some(siting),
        }
    }
}

const DEFAULT_SIZE: Size = Size::new(64, 64);

/// A file's own size, its picture with any padding, and its header's tags.
type FilePicture = (Size, Arc<Picture>, y4m::Tags);

/// Makes a case's images, reading each frame of its files once.
pub struct ImageMaker<'a> {
    files: &'a Files,
    folder: &'a Path,
    default_pattern: Pattern,
    pictures: HashMap<(Arc<str>, Reading), FilePicture>,
    texels_read: usize,
    /// Whether a file's frame may end in half a chroma sample, since no device will get it.
    pub takes_odd_sizes: bool,
}

impl<'a> ImageMaker<'a> {
    pub fn new(files: &'a Files, folder: &'a Path, default_pattern: Pattern) -> Self {
        Self { files, folder, default_pattern, pictures: HashMap::new(), texels_read: 0, takes_odd_sizes: false }
    }

    pub fn make<'s>(&mut self, settings: impl Iterator<Item = &'s At<Setting>>) -> Checked<Image> {
        let mut draft = Draft::default();
        settings.for_each(|setting| draft.set(setting));
        let (layers, layer) = (draft.layers.unwrap_or(1), draft.layer);
        if let Some(place) = draft.layer_place {
            place.require(
                (1..=MAX_LAYERS).contains(&layers),
                format_args!("`layers` is 1 to {MAX_LAYERS}, not {layers}"),
            )?;
            place.require(layer < layers, format_args!("there is no layer {layer} among {layers}; the first is 0"))?;
        }
        let (format, stated, content) = match &draft.file {
            Some(file) => self.file_content(file, &draft.reading)?,
            None => self.pattern_content(&draft)?,
        };
        let tiling = if draft.linear_tiling { Tiling::Linear } else { Tiling::Optimal };
        let size = if draft.reading.is_coded { Codec::coded_size(stated) } else { stated };
        let (source, padding) = (draft.source, [size.width - stated.width, size.height - stated.height]);
        let disjoint = draft.disjoint.unwrap_or(source.needs_disjoint_planes());
        Ok(Image {
            frame: Frame { format, size, content, tiling, disjoint, source, padding, layers, layer },
            sampler: SamplerState {
                chroma_filter: draft.chroma_filter.unwrap_or(draft.sampler.filter),
                ..draft.sampler
            },
        })
    }

    fn pattern_content(&self, draft: &Draft) -> Checked<(Format, Size, Content)> {
        if let Some(place) = draft.file_key_place {
            return Err(place.mistake("this key describes a file, and the frame has no `file`"));
        }
        let (format, size) = (draft.reading.format.unwrap_or(Format::NV12), draft.reading.size.unwrap_or(DEFAULT_SIZE));
        if let (Some(place), Some(misfit)) = (draft.size_place, Picture::misfit(format, size)) {
            return Err(place.mistake(misfit));
        }
        Ok((
            format,
            size,
            Content::Pattern { pattern: draft.pattern.unwrap_or(self.default_pattern), seed: draft.seed },
        ))
    }

    fn file_content(&mut self, file: &At<Arc<str>>, reading: &Reading) -> Checked<(Format, Size, Content)> {
        let key = (file.value.clone(), reading.clone());
        if !self.pictures.contains_key(&key) {
            let picture = self.read(file, reading).with_context(|| format!("the frame file `{}`", file.value));
            let (picture, tags) = picture.map_err(|error| file.place.mistake(error))?;
            self.texels_read += picture.size().area();
            let limit = format_args!("the case's frames come to more than the limit of {MAX_FILE_TEXELS} pixels");
            file.place.require(self.texels_read <= MAX_FILE_TEXELS, limit)?;
            let stated = picture.size();
            let picture = if reading.is_coded { padded(&picture) } else { picture };
            self.pictures.insert(key.clone(), (stated, Arc::new(picture), tags));
        }
        let (stated, picture, tags) = self.pictures[&key].clone();
        Ok((picture.format(), stated, Content::File { file: key.0, name: reading.name(file).into(), picture, tags }))
    }

    fn read(&self, name: &str, reading: &Reading) -> anyhow::Result<(Picture, y4m::Tags)> {
        let mut file = self.files.open(&self.folder.join(name))?;
        let check = |crop: Crop, format| if self.takes_odd_sizes { Ok(()) } else { crop.require_whole_chroma(format) };
        if !name.to_lowercase().ends_with(".y4m") && !file.fill_buf()?.starts_with(y4m::MAGIC) {
            let layout = reading.raw_layout();
            check(layout.crop, layout.format)?;
            return Ok((raw::read(&mut file, &layout, reading.index)?, y4m::Tags::default()));
        }
        let header = y4m::read_header(&mut file)?;
        let Reading { coded_size: None, stride: None, alignment: None, .. } = reading else {
            anyhow::bail!("`coded_size`, `stride` and `alignment` describe raw files, and this one is Y4M");
        };
        let sizes = [header.size, reading.crop.map_or(header.size, |crop| crop.size)];
        if let Some(size) = reading.size.filter(|size| !sizes.contains(size)) {
            anyhow::bail!("its header says {}, but `size` says {size}; leave `size` out, or use `crop`", header.size);
        }
        check(reading.crop.unwrap_or(Crop { size: header.size, origin: [0, 0] }), header.format)?;
        file.rewind()?;
        y4m::read(
            &mut file,
            reading.format.unwrap_or_else(|| two_plane_form(header.format)),
            reading.crop,
            reading.index,
        )
        .map(|picture| (picture, header.tags))
    }
}

impl Reading {
    fn raw_layout(&self) -> RawLayout {
        let format = self.format.unwrap_or(Format::NV12);
        let size = self.size.or(self.coded_size).unwrap_or(DEFAULT_SIZE);
        RawLayout {
            format,
            coded: self.coded_size.unwrap_or(size),
            stride: self.stride,
            crop: self.crop.unwrap_or(Crop { size, origin: [0, 0] }),
            alignment: self.alignment.unwrap_or(Alignment::usual(format)),
        }
    }

    fn name(&self, file: &str) -> String {
        let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
        let index = (self.index > 0).then(|| format!("@{}", self.index));
        let origin =
            self.crop.map(|crop| crop.origin).filter(|origin| *origin != [0, 0]).map(|[x, y]| format!("+{x}+{y}"));
        [Some(name_part(&stem)), index, origin].into_iter().flatten().collect()
    }
}

/// The picture in whole macroblocks, with its last column and row repeated, as an encoder has it.
fn padded(picture: &Picture) -> Picture {
    Picture::from_fn(picture.format(), Codec::coded_size(picture.size()), |channel, x, y| {
        let Size { width, height } = picture.channel_size(channel);
        picture.code(channel, x.min(width - 1), y.min(height - 1))
    })
}

/// The two-plane format that a decoder would output for this planar one: NV12 for 8-bit 4:2:0.
fn two_plane_form(planar: Format) -> Format {
    let alike = |format: &Format| {
        (format.packing(), format.halved(), format.bits()) == (Packing::TwoPlanes, planar.halved(), planar.bits())
    };
    Format::ALL.iter().copied().find(alike).unwrap_or(planar)
}
