//! What a driver is asked to do and what comes back, as plain data.
//!
//! A request is complete: the renderer and the reproducer need nothing else.

mod api;
mod capabilities;
mod device;
#[cfg(any(test, feature = "testing"))]
pub mod examples;
pub mod features;
pub mod gles;
mod path_needs;
mod paths;
mod program;
mod renderer;
mod resources;
mod support;
mod target_buffer;
#[cfg(test)]
mod tests;
pub mod upload;
mod vk_values;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::model::{DescriptorModel, SamplerState, Size};

pub use api::Api;
pub use device::{DeviceInfo, FormatSupport, ImageLimits, InstanceOptions, Limits, TilingSupport};
pub use paths::{Codec, FrameSource, PipelinePath};
pub use program::{AttributeFormat, Launch, Needs, Program, ShaderStage, VertexAttribute};
pub use renderer::Renderer;
pub use resources::{Binding, HostMistake, Resource, TexelFormat, Texture, TextureShape, Tiling, Video, VideoSetup};
pub use target_buffer::TargetBuffer;

/// What the target holds before the shader runs. No conversion can give this value.
pub const SENTINEL: [f32; 4] = [-8.0, 8.0, -8.0, -8.0];

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RenderRequest {
    pub program: Program,
    pub bindings: Vec<Binding>,
    pub descriptors: DescriptorModel,
    pub pipeline: PipelinePath,
    /// For [`PipelinePath::Cached`], the sampler states under which the same shaders are built first.
    pub primers: Vec<SamplerState>,
    pub push_constants: Vec<u8>,
    /// The size of the RGBA32F target.
    pub target: Size,
    /// The pixels to read back, as distinct indices into the target, if not all. They come as one row, in this order.
    /// Only Vulkan's renderer takes any.
    pub wanted: Vec<u32>,
}

impl RenderRequest {
    pub fn resources(&self) -> impl Iterator<Item = &Resource> {
        self.bindings.iter().flat_map(|binding| &binding.elements)
    }

    /// The buffer that the picture is read from, if it is not read from the target image.
    pub fn target_buffer(&self) -> Option<&TargetBuffer> {
        self.resources().find_map(|resource| match resource {
            Resource::TargetBuffer(buffer) => Some(buffer),
            _ => None,
        })
    }

    /// Whether some binding views one plane of this video.
    pub fn views_planes_of(&self, video: &Video) -> bool {
        self.resources().any(|resource| matches!(resource, Resource::Plane(other, _) if other == video))
    }

    /// The same request with a change to each image that is viewed with a conversion.
    pub fn with_videos(&self, change: impl Fn(&mut Video)) -> Self {
        let mut changed = self.clone();
        for resource in changed.bindings.iter_mut().flat_map(|binding| &mut binding.elements) {
            if let Resource::Video(video) = resource {
                change(video);
            }
        }
        changed
    }

    pub fn used_sets(&self) -> BTreeSet<u32> {
        self.bindings.iter().map(|binding| binding.slot.set).collect()
    }

    /// The number of set layouts, unused ones below the highest included.
    pub fn set_count(&self) -> u32 {
        self.bindings.iter().map(|binding| binding.slot.set.saturating_add(1)).max().unwrap_or(0)
    }

    /// The set to push. A pipeline can push only one: the video's, or that of the texture which replaces it in a twin.
    pub fn pushed_set(&self) -> Option<u32> {
        let rank = |binding: &&Binding| match binding.elements.first() {
            Some(Resource::Video(_) | Resource::Plane(..)) => 0,
            Some(Resource::Texture(_)) => 1,
            _ => 2,
        };
        let pushed = self.bindings.iter().min_by_key(rank).filter(|_| self.descriptors == DescriptorModel::Push);
        pushed.map(|binding| binding.slot.set)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rendered {
    pub outcome: RenderOutcome,
    /// What the validation layers said about this request.
    pub messages: Vec<LayerMessage>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum RenderOutcome {
    Pixels(Pixels),
    /// The pipeline was built, on a device that draws nothing.
    Built(Statistics),
    /// The device lacks something that the request needs. The text names it.
    Unsupported(String),
    /// The driver refused the shader or the state: the call and its `VkResult`.
    Refused(String),
    /// The decoder's planes are not those of the stream, so nothing was sampled. The text says where they differ.
    Misdecoded(String),
    /// The device was lost, so the renderer cannot be used again.
    DeviceLost(String),
    /// A failure unrelated to YCbCr, such as a lack of memory.
    Error(String),
}

/// The figures that a driver gives about a pipeline's code, such as its size, as bits. Empty if it gives none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statistics(pub Vec<u64>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LayerMessage {
    /// The VUID, or the layer's own name for the message.
    pub id: String,
    pub text: String,
}

/// An RGBA picture, row by row from the top.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pixels {
    pub size: Size,
    #[serde(with = "as_bytes")]
    pub values: Vec<[f32; 4]>,
}

impl Pixels {
    pub fn from_fn(size: Size, pixel: impl Fn(usize, usize) -> [f64; 4] + Sync + Send) -> Self {
        let mut values = vec![[0.0; 4]; size.area()];
        size.fill_rows(&mut values, |y, row| {
            row.iter_mut().enumerate().for_each(|(x, value)| *value = pixel(x, y).map(|channel| channel as f32));
        });
        Self { size, values }
    }

    #[inline]
    pub fn at(&self, x: usize, y: usize) -> [f64; 4] {
        self.values[y * self.size.width as usize + x].map(f64::from)
    }
}

/// Serialises the pixels as one byte string, which avoids a serde call for each float.
mod as_bytes {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(values: &[[f32; 4]], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(bytemuck::cast_slice(values))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<[f32; 4]>, D::Error> {
        Ok(bytemuck::pod_collect_to_vec(<&[u8]>::deserialize(from)?))
    }
}

/// How far a request has got, so that a crash can be attributed to a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    CreatingResources,
    BuildingPipeline,
    Executing,
}
