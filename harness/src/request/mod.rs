//! What a driver is asked to do and what comes back, as plain data.
//!
//! A request is complete: the renderer and the reproducer need nothing else.

mod device;
mod program;
mod resources;

use serde::{Deserialize, Serialize};

use crate::model::{DescriptorModel, Size};

pub use device::DeviceInfo;
pub use program::{Launch, Needs, Program, ShaderStage};
pub use resources::{Binding, HostMistake, Resource, TexelFormat, Texture, TextureShape, Tiling, Video, VideoSetup};

/// What the target holds before the shader runs. No conversion can give this value.
pub const SENTINEL: [f32; 4] = [-8.0, 8.0, -8.0, -8.0];

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RenderRequest {
    pub program: Program,
    pub bindings: Vec<Binding>,
    pub descriptors: DescriptorModel,
    pub push_constants: Vec<u8>,
    /// The size of the RGBA32F target.
    pub target: Size,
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
    /// The device lacks what this names.
    Unsupported(String),
    /// The driver refused the shader or the state: the call and its `VkResult`.
    Refused(String),
    /// The device is gone, and the renderer with it.
    DeviceLost(String),
    /// Something that says nothing about YCbCr, such as a lack of memory.
    Error(String),
}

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

/// One copy in place of a call for each float.
mod as_bytes {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(values: &[[f32; 4]], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(bytemuck::cast_slice(values))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<[f32; 4]>, D::Error> {
        Ok(bytemuck::pod_collect_to_vec(<&[u8]>::deserialize(from)?))
    }
}

/// How far a request has got, so that a crash can be placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    CreatingResources,
    BuildingPipeline,
    Executing,
}
