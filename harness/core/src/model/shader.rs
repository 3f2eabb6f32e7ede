//! Shader languages, stages, descriptor types and references to shader variables.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::words::{stored_as_text, words};

words! {
    pub enum Language as "language" {
        Glsl = "glsl",
        Hlsl = "hlsl",
        Slang = "slang",
        Wgsl = "wgsl",
        Spirv = "spirv" | "spv",
        SpirvAsm = "spirv-asm" | "spvasm",
    }
}

words! {
    pub enum Stage as "stage" {
        Fragment = "fragment" | "frag" | "pixel",
        Vertex = "vertex" | "vert",
        Compute = "compute" | "comp",
        Geometry = "geometry" | "geom",
        TessControl = "tess-control" | "tessellation-control" | "tesc" | "hull",
        TessEvaluation = "tess-evaluation" | "tessellation-evaluation" | "tese" | "domain",
        Task = "task" | "amplification",
        Mesh = "mesh",
        RayGeneration = "ray-generation" | "raygen" | "rgen",
        ClosestHit = "closest-hit" | "rchit",
        AnyHit = "any-hit" | "rahit",
        Miss = "miss" | "rmiss",
        Intersection = "intersection" | "rint",
        Callable = "callable" | "rcall",
    }
}

impl Language {
    pub fn of_file(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_lowercase().as_str() {
            "hlsli" | "fx" | "usf" => Some(Self::Hlsl),
            extension => extension.parse().ok().or_else(|| Stage::of_abbreviation(extension).map(|_| Self::Glsl)),
        }
    }
}

impl Stage {
    /// Infers the stage from a file name such as `blit.frag`, `blit.frag.glsl` or `blit_ps.hlsl`.
    pub fn of_file(name: &str) -> Option<Self> {
        let (stem, extension) = name.rsplit_once('.')?;
        Self::of_abbreviation(extension).or_else(|| Self::of_abbreviation(stem.rsplit_once(['.', '_', '-'])?.1))
    }

    pub fn of_abbreviation(word: &str) -> Option<Self> {
        Some(match word.to_lowercase().as_str() {
            "ps" | "fs" => Self::Fragment,
            "vs" => Self::Vertex,
            "cs" => Self::Compute,
            "gs" => Self::Geometry,
            "hs" => Self::TessControl,
            "ds" | "tesseval" => Self::TessEvaluation,
            "as" => Self::Task,
            "ms" => Self::Mesh,
            other => other.parse().ok()?,
        })
    }

    pub fn traces_rays(self) -> bool {
        self >= Self::RayGeneration
    }

    /// Whether the harness hands this stage `uv`. The others work it out from their invocation's position.
    pub fn receives_uv(self) -> bool {
        !matches!(self, Self::Compute | Self::Task | Self::Mesh | Self::RayGeneration)
    }
}

words! {
    pub enum DescriptorKind as "descriptor type" {
        CombinedImageSampler = "combined-image-sampler" | "combined" | "VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER",
        SampledImage = "sampled-image" | "VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE",
        Sampler = "sampler" | "VK_DESCRIPTOR_TYPE_SAMPLER",
        StorageImage = "storage-image" | "VK_DESCRIPTOR_TYPE_STORAGE_IMAGE",
        UniformBuffer = "uniform-buffer" | "VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER",
        StorageBuffer = "storage-buffer" | "VK_DESCRIPTOR_TYPE_STORAGE_BUFFER",
        UniformTexelBuffer = "uniform-texel-buffer" | "VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER",
        StorageTexelBuffer = "storage-texel-buffer" | "VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER",
        AccelerationStructure = "acceleration-structure" | "VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR",
    }
}

impl DescriptorKind {
    /// Whether a descriptor of this type can be bound to a variable of that one.
    pub fn serves(self, variable: Self) -> bool {
        self == variable
            || (self == Self::CombinedImageSampler && matches!(variable, Self::SampledImage | Self::Sampler))
    }
}

words! {
    /// How descriptors reach the pipeline.
    #[derive(Default)]
    pub enum DescriptorModel as "descriptor model" {
        #[default]
        Sets = "sets",
        Push = "push",
        Buffer = "buffer",
        /// Sets, written through a descriptor update template.
        Template = "template" | "update-template",
    }
    refusing [("heap", "chromacheck does not test descriptor heaps")]
}

/// A descriptor set and a binding in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Slot {
    pub set: u32,
    pub binding: u32,
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.set, self.binding)
    }
}

impl FromStr for Slot {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        typed
            .split_once(':')
            .and_then(|(set, binding)| {
                Some(Self { set: set.trim().parse().ok()?, binding: binding.trim().parse().ok()? })
            })
            .ok_or_else(|| format!("`{typed}` is not SET:BINDING, as in 0:1"))
    }
}

/// A shader's resource as the user identifies it: by name, or by set and binding.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum VariableRef {
    Name(String),
    Slot(Slot),
}

impl fmt::Display for VariableRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => name.fmt(f),
            Self::Slot(slot) => slot.fmt(f),
        }
    }
}

impl FromStr for VariableRef {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        match typed.trim().chars().next() {
            None => Err("name the image by its variable or as SET:BINDING".to_owned()),
            Some(first) if first.is_ascii_digit() => typed.parse().map(Self::Slot),
            Some(_) => Ok(Self::Name(typed.trim().to_owned())),
        }
    }
}

stored_as_text!(VariableRef);

words! {
    /// How a shader stores a picture in an array of floats.
    pub enum FloatLayout as "layout" {
        /// All of red, then green, then blue.
        Planar = "planar" | "chw",
        Rgb = "rgb" | "hwc",
        Rgba = "rgba",
    }
}
