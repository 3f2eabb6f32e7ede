//! A case as it is written. The comments here are the descriptions in the JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use chromacheck_compilers::{Preset, Route};
use chromacheck_core::frame::raw::{Alignment, Crop};
use chromacheck_core::frame::{Format, Pattern, Stride};
use chromacheck_core::model::words::{Word, words};
use chromacheck_core::model::{
    AddressMode, ColourModel, DescriptorKind, DescriptorModel, Filter, FloatLayout, Language, Range, Siting, Size,
    Stage,
};
use chromacheck_core::request::upload::Upload;
use chromacheck_core::request::{FrameSource, HostMistake, PipelinePath, Tiling};
use chromacheck_oracle::reference::Fault;

use super::recorded::Recorded;
use super::syntax::{Arguments, At, Many, OrShort, Parsed};

/// The JSON Schema of one case.
pub fn schema() -> schemars::Schema {
    schemars::schema_for!(CaseDocument)
}

/// A chromacheck case: a shader, its compilers, and the frames and sampler states to test it with.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "chromacheck case")]
pub struct CaseDocument {
    /// Follows the file's name in test names. Required when a file holds several cases.
    pub name: Option<At<String>>,
    /// Shown in the report.
    pub description: Option<String>,
    /// The only key that is required.
    pub shader: At<ShaderDocument>,
    /// A vertex stage of your own for a fragment shader, in place of the generated one.
    pub vertex: Option<At<ShaderDocument>>,
    /// Default: all that take the language.
    pub compilers: Option<Many<CompilerEntry>>,
    /// Named flag sets, as an axis. Each compiler gets those that it has.
    pub options: Option<Many<Preset>>,
    /// NAME or NAME=VALUE, for every compiler.
    pub defines: Option<Arguments>,
    /// The video.
    pub frame: Option<FrameDocument>,
    /// The conversion and its filters.
    pub sampler: Option<SamplerDocument>,
    /// The YCbCr images, by name or as SET:BINDING. Default: the shader's only texture.
    pub ycbcr: Option<Many<OrShort<String, ImageDocument>>>,
    /// The picture that is drawn, or a list of them.
    pub target: Option<Many<TargetDocument>>,
    /// What the shader makes of the sample: a swizzle such as gbra or rrr1; custom; or auto, to have it measured.
    /// Default: rgba; custom with several images; auto with stream.
    pub output: Option<At<String>>,
    /// The frames' true model and range, for a shader that converts by hand.
    pub stream: Option<At<StreamDocument>>,
    /// The part of the frame that is picture, as WIDTHxHEIGHT+X+Y. The shader must not read the padding around it.
    pub visible: Option<At<String>>,
    /// The expected picture: a PNG beside the case, or a built-in one. {format}, {size}, {pattern}, {model}, {range},
    /// {siting} and {filter} in its name are filled in.
    pub golden: Option<At<String>>,
    /// The application's own descriptor layout. Default: from reflection.
    pub layout: Option<Vec<At<LayoutDocument>>>,
    /// Values for the shader's other inputs, by name: numbers, or identity for a matrix or a look-up table.
    pub values: Option<BTreeMap<String, Many<Parsed<ValueWord>>>>,
    /// Like values, for guesses that are not known to be the application's.
    pub assumed: Option<BTreeMap<String, Many<Parsed<ValueWord>>>>,
    /// How the descriptors are bound. Default: sets.
    pub descriptors: Option<DescriptorModel>,
    /// How the shaders become something to bind, as an axis. Default: whole.
    pub pipeline: Option<Many<PipelinePath>>,
    /// The test is skipped without these.
    pub requires: Option<RequiresDocument>,
    /// Defines that are set on a device that has an extension or a feature.
    pub optional: Option<Many<OptionalDocument>>,
    /// Draw once with these changes first, with the same shader, and judge both pictures.
    pub after: Option<At<ChangesDocument>>,
    /// Give the driver these changes but judge the picture without them, to test the harness itself.
    pub inject: Option<At<ChangesDocument>>,
    /// Invalid API use for the harness to commit, as applications do.
    pub host: Option<HostMistake>,
    /// Render a module that fetches, gathers or offsets, which can take a driver down.
    pub execute: Option<bool>,
    /// Skip it on a device that builds pipelines and draws nothing.
    pub pixels_only: Option<bool>,
    /// What `watch` saw of the program that this case replays. Delete it to have the replay judged alone.
    pub recorded: Option<Recorded>,
    /// What goes wrong on purpose.
    pub expect: Option<At<ExpectEntry>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShaderDocument {
    /// Default: from the file's extension.
    pub language: Option<Language>,
    /// Default: from the file's extension, or else fragment.
    pub stage: Option<Stage>,
    /// Default: from the flags, or else main.
    pub entry: Option<String>,
    /// The text. Give this or file.
    pub source: Option<String>,
    /// Relative to the case.
    pub file: Option<At<String>>,
    /// For the vertex stage only. Default: the first that takes the language.
    pub compiler: Option<At<CompilerEntry>>,
}

pub type CompilerEntry = OrShort<String, CompilerDocument>;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CompilerDocument {
    /// glslang, shaderc, dxc, slangc, clang, naga or spirv; or NAME@VERSION for another installed version.
    pub name: String,
    /// Stands for the flags in test names.
    pub label: Option<String>,
    /// The compiler's own flags, passed as written. Relative paths start at the case.
    pub flags: Option<Arguments>,
    pub defines: Option<Arguments>,
    /// How slangc gets to SPIR-V.
    pub route: Option<Route>,
    /// Further steps, each a program with its flags, as ["spirv-cross --hlsl", dxc]. The last must give SPIR-V.
    pub then: Option<Many<String>>,
    /// The flags of a spirv-opt step at the end.
    pub spirv_opt: Option<Arguments>,
    pub requires: Option<RequiresDocument>,
    pub expect: Option<At<ExpectEntry>>,
}

impl From<String> for CompilerDocument {
    fn from(name: String) -> Self {
        Self { name, ..Self::default() }
    }
}

/// A list in place of any value is an axis of the matrix.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FrameDocument {
    /// FFmpeg's name, the FourCC or Vulkan's name; or all, for every Vulkan format. Default: nv12.
    pub format: Option<Many<Formats>>,
    /// WIDTHxHEIGHT. Default: 64x64, or what a Y4M header says.
    #[schemars(with = "Option<Many<String>>")]
    pub size: Option<Many<Size>>,
    /// Default: chart, or blocks for a custom output.
    pub pattern: Option<Many<Pattern>>,
    /// Of the noise in a pattern.
    pub seed: Option<Many<Parsed<u64>>>,
    /// A raw or Y4M file, relative to the case. One of an odd size needs an even crop.
    pub file: Option<Many<String>>,
    /// Which frame of the file, from 0.
    pub index: Option<Many<Parsed<u32>>>,
    /// The size of a raw frame with its padding, as 1920x1088.
    #[schemars(with = "Option<Many<String>>")]
    pub coded_size: Option<Many<Size>>,
    /// Bytes from one luma row of a raw frame to the next; or one for each plane, as "540,272,272"; or gstreamer.
    pub stride: Option<Many<Parsed<Stride>>>,
    /// The part that is shown, as WIDTHxHEIGHT+X+Y.
    #[schemars(with = "Option<Many<String>>")]
    pub crop: Option<Many<Parsed<Crop>>>,
    /// Where a raw file keeps 10 or 12 bits in 16. Default: as FFmpeg does.
    pub alignment: Option<Many<Alignment>>,
    pub tiling: Option<Many<Tiling>>,
    /// Each plane in memory of its own.
    pub disjoint: Option<Many<Parsed<bool>>>,
    /// How the frame gets into its image. Default: upload.
    pub source: Option<Many<FrameSource>>,
    /// Array layers. All but `layer` hold noise.
    pub layers: Option<Many<Parsed<u32>>>,
    /// The layer that the shader reads.
    pub layer: Option<Many<Parsed<u32>>>,
}

/// A list in place of any value is an axis of the matrix.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SamplerDocument {
    /// Default: bt709.
    pub model: Option<Many<ColourModel>>,
    /// Default: narrow.
    pub range: Option<Many<Range>>,
    /// For both axes, or {x: ..., y: ...}. Default: cosited.
    pub siting: Option<Many<OrShort<Siting, SitingDocument>>>,
    /// Default: linear.
    pub filter: Option<Many<Filter>>,
    /// Default: as filter.
    pub chroma_filter: Option<Many<Filter>>,
    /// Force explicit chroma reconstruction.
    pub explicit: Option<Many<Parsed<bool>>>,
    /// Exchange Cb and Cr with the conversion's swizzle.
    pub swap_chroma: Option<Many<Parsed<bool>>>,
    /// Any but clamp-to-edge is invalid with a conversion.
    pub address_mode: Option<Many<AddressMode>>,
    /// 1 to 16, which is invalid with a conversion; or 0 for none.
    pub anisotropy: Option<Many<Parsed<u8>>>,
    /// Another model for the image view's conversion than for the sampler's, which is invalid.
    pub view_model: Option<Many<ColourModel>>,
    /// Likewise another range.
    pub view_range: Option<Many<Range>>,
    /// Likewise another siting.
    pub view_siting: Option<Many<OrShort<Siting, SitingDocument>>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StreamDocument {
    pub model: ColourModel,
    pub range: Range,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SitingDocument {
    pub x: Option<Many<Siting>>,
    pub y: Option<Many<Siting>>,
    #[serde(skip)]
    pub both: Option<Siting>,
}

impl From<Siting> for SitingDocument {
    fn from(siting: Siting) -> Self {
        Self { x: None, y: None, both: Some(siting) }
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ImageDocument {
    /// A name or SET:BINDING, with [N] after it for one element of an array.
    #[serde(alias = "name", alias = "binding")]
    pub image: Option<String>,
    /// The textures that hold the planes, for a shader that converts by hand.
    pub planes: Option<Vec<String>>,
    /// What kind of texture each of `planes` is, or one kind for all. Default: views of a multi-planar image.
    pub upload: Option<Many<Upload>>,
    /// The texture gets the RGBA result of a first pass.
    pub first_pass: Option<bool>,
    /// False for an image that must not reach the output.
    pub shown: Option<bool>,
    pub frame: Option<FrameDocument>,
    pub sampler: Option<SamplerDocument>,
}

impl From<String> for ImageDocument {
    fn from(image: String) -> Self {
        Self { image: Some(image), ..Self::default() }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ChangesDocument {
    /// Under `after` only.
    pub descriptors: Option<DescriptorModel>,
    pub frame: Option<FrameDocument>,
    pub sampler: Option<SamplerDocument>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TargetDocument {
    /// Default: the frame's size.
    #[schemars(with = "Option<String>")]
    pub size: Option<Size>,
    /// The span of uv across the target. Default: [0, 1].
    pub uv: Option<[f32; 2]>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LayoutDocument {
    pub set: Option<u32>,
    pub binding: u32,
    #[serde(rename = "type")]
    pub kind: DescriptorKind,
    /// The length of an array. Default: 1.
    pub count: Option<u32>,
    /// Whether it has the conversion's sampler as its immutable sampler. Default: wherever a video is.
    pub immutable: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RequiresDocument {
    pub extensions: Option<Many<String>>,
    pub features: Option<Many<String>>,
    /// Versions by compiler, as {dxc: ">=1.9.2607"}.
    pub compilers: Option<BTreeMap<String, At<String>>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OptionalDocument {
    pub extensions: Option<Many<String>>,
    pub features: Option<Many<String>>,
    pub define: String,
}

pub type ExpectEntry = OrShort<Ending, ExpectDocument>;

words! {
    pub enum Ending as "expectation" {
        Correct = "correct" | "pass",
        CompileError = "compile-error",
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExpectDocument {
    /// The number or the VUID of a rule that is broken on purpose. 12203 and 12204 declare each other, as do 12206
    /// and 12207.
    #[schemars(with = "Option<Many<serde_json::Value>>")]
    pub rule: Option<Many<String>>,
    /// What the picture must show.
    pub fault: Option<Fault>,
    #[serde(skip)]
    pub ending: Option<Ending>,
}

impl From<Ending> for ExpectDocument {
    fn from(ending: Ending) -> Self {
        Self { rule: None, fault: None, ending: Some(ending) }
    }
}

/// A number, true or false; identity; uv; or the layout of an output array.
#[derive(Clone, Copy)]
pub enum ValueWord {
    Number(f64),
    Identity,
    Layout(FloatLayout),
    Uv,
}

impl std::str::FromStr for ValueWord {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        if typed.eq_ignore_ascii_case("identity") {
            return Ok(Self::Identity);
        } else if typed.eq_ignore_ascii_case("uv") {
            return Ok(Self::Uv);
        }
        let truth = typed.parse::<bool>().map(f64::from);
        let word = truth.or(typed.parse()).map(Self::Number).or_else(|_| typed.parse().map(Self::Layout));
        word.map_err(|_| "it is not a number, true, false, identity, uv, planar, rgb or rgba")
    }
}

impl JsonSchema for ValueWord {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Value".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"anyOf": [{"type": ["number", "boolean"]}, {"enum": ["identity", "uv", "planar", "rgb", "rgba"]}]})
    }
}

/// One format, or all.
pub struct Formats(pub Vec<Format>);

impl<'de> Deserialize<'de> for Formats {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match String::deserialize(from)? {
            all if all.eq_ignore_ascii_case("all") => Ok(Self(
                Format::ALL.iter().copied().filter(|format| !format.cr_first() && !format.is_ordinary()).collect(),
            )),
            one => one.parse().map(|format| Self(vec![format])).map_err(serde::de::Error::custom),
        }
    }
}

impl JsonSchema for Formats {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Formats".into()
    }

    fn json_schema(schemas: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"anyOf": [{"const": "all"}, schemas.subschema_for::<Format>()]})
    }
}
