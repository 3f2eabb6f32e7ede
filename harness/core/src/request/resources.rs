//! The descriptor bindings of a render request, and the images and buffers bound to them.

use serde::{Deserialize, Serialize};

use super::{FrameSource, TargetBuffer};
use crate::frame::Format;
use crate::model::words::words;
use crate::model::{Blob, DescriptorKind, Filter, SamplerState, Size, Slot};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Binding {
    pub slot: Slot,
    pub kind: DescriptorKind,
    /// One for each array element. The binding's kind says whether its image, its sampler or both are bound.
    pub elements: Vec<Resource>,
}

impl Binding {
    pub fn holds_image(&self) -> bool {
        use DescriptorKind::{CombinedImageSampler, SampledImage, StorageImage};
        matches!(self.kind, CombinedImageSampler | SampledImage | StorageImage)
    }

    pub fn holds_sampler(&self) -> bool {
        matches!(self.kind, DescriptorKind::CombinedImageSampler | DescriptorKind::Sampler)
    }

    /// Whether the binding's samplers are immutable. Vulkan makes all of them so or none.
    pub fn has_immutable_samplers(&self) -> bool {
        self.holds_sampler() && self.videos().any(|video| video.setup.mistake != Some(HostMistake::MutableSampler))
    }

    /// The elements that are viewed whole, with a conversion.
    pub fn videos(&self) -> impl Iterator<Item = &Video> {
        self.elements.iter().filter_map(|element| match element {
            Resource::Video(video) => Some(video),
            _ => None,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Resource {
    /// An image view and an immutable sampler, both with the YCbCr conversion.
    Video(Video),
    /// A view of one plane, and an ordinary sampler. Plane 0 takes the state's `filter`, the others its `chroma_filter`.
    Plane(Video, u32),
    /// An ordinary image, and an ordinary sampler that clamps to the edge.
    Texture(Texture),
    Buffer(Blob),
    /// The target, as a storage image.
    Target,
    TargetBuffer(TargetBuffer),
    /// The geometry that the harness's rays hit.
    Scene,
}

impl Resource {
    pub fn video(&self) -> Option<&Video> {
        match self {
            Self::Video(video) | Self::Plane(video, _) => Some(video),
            _ => None,
        }
    }

    /// The minification and magnification filter of its sampler.
    pub fn filter(&self) -> Filter {
        match self {
            Self::Video(video) => video.setup.sampler.filter,
            Self::Plane(video, plane) => video.setup.plane_filter(*plane),
            Self::Texture(texture) => texture.filter,
            Self::Buffer(_) | Self::Target | Self::TargetBuffer(_) | Self::Scene => Filter::Nearest,
        }
    }

    /// Whether its sampler has depth comparison enabled, as that of every depth texture does.
    pub fn compares(&self) -> bool {
        matches!(self, Self::Texture(texture) if texture.format.is_depth())
    }

    /// What a texel buffer holds: a texture's first layer in its own format, or a buffer's bytes as RGBA32F.
    pub fn texels(&self) -> Option<(TexelFormat, &Blob)> {
        let (format, bytes) = match self {
            Self::Texture(texture) => (texture.format, texture.layers.first()?),
            Self::Buffer(bytes) => (TexelFormat::Rgba32Float, bytes),
            _ => return None,
        };
        (!bytes.is_empty() && bytes.len().is_multiple_of(format.bytes())).then_some((format, bytes))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Video {
    pub setup: VideoSetup,
    /// For each array layer, its tightly packed planes one after another, as `Format::planes` lays them out.
    pub layers: Vec<Blob>,
}

/// Everything about a YCbCr image but its contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct VideoSetup {
    pub format: Format,
    pub size: Size,
    pub tiling: Tiling,
    pub disjoint: bool,
    pub source: FrameSource,
    /// The last columns and rows of `size` that a decoded stream says to crop. They hold known samples all the same.
    pub padding: [u32; 2],
    /// Whether the view is a 2D array.
    pub arrayed: bool,
    pub sampler: SamplerState,
    pub mistake: Option<HostMistake>,
}

impl VideoSetup {
    /// One uploaded layer with optimal tiling, and no mistake.
    pub fn plain(format: Format, size: Size, sampler: SamplerState) -> Self {
        let (tiling, source, padding) = (Tiling::Optimal, FrameSource::Upload, [0; 2]);
        Self { format, size, tiling, disjoint: false, source, padding, arrayed: false, sampler, mistake: None }
    }

    /// Whether the conversion's swizzle exchanges R and B.
    pub fn swaps_red_and_blue(&self) -> bool {
        self.sampler.swap_chroma != self.format.cr_first()
    }

    /// The set-up that the view's conversion is made from.
    pub fn of_view(&self) -> Self {
        Self { sampler: self.sampler.of_view(), ..*self }
    }

    /// The filter of the ordinary sampler that goes with a view of this plane.
    pub fn plane_filter(&self, plane: u32) -> Filter {
        if plane == 0 { self.sampler.filter } else { self.sampler.chroma_filter }
    }
}

words! {
    pub enum Tiling as "tiling" {
        Optimal = "optimal" | "VK_IMAGE_TILING_OPTIMAL",
        Linear = "linear" | "VK_IMAGE_TILING_LINEAR",
    }
}

words! {
    /// Invalid API use that is seen in applications, and that a test can make on purpose.
    pub enum HostMistake as "host mistake" {
        /// The conversion sampler is written into the descriptor, not fixed in the layout.
        MutableSampler = "mutable-sampler",
        ViewWithoutConversion = "view-without-conversion",
        SamplerWithoutConversion = "sampler-without-conversion",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Texture {
    pub format: TexelFormat,
    pub shape: TextureShape,
    pub size: Size,
    /// One for each array layer or cube face.
    pub layers: Vec<Blob>,
    /// For each row of the image, which of a layer's rows it has. Empty if a layer has them all, in order. Only Vulkan's
    /// renderer takes others.
    pub rows: Vec<u32>,
    pub filter: Filter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TexelFormat {
    Rgba32Float,
    Rgba16Float,
    Rgba8Unorm,
    /// Any other `VkFormat`, which a shader's own declaration calls for.
    Other {
        vk_format: i32,
        bytes: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TextureShape {
    Line,
    LineArray,
    Flat,
    FlatArray,
    Volume,
    Cube,
    CubeArray,
}
