//! The shader stages of a render request, and the command that runs them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::model::{Blob, Slot, Stage};

/// The shaders of one pipeline, and the draw, dispatch or trace that runs them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Program {
    pub stages: Vec<ShaderStage>,
    pub launch: Launch,
    pub needs: Needs,
    /// What an OpenGL ES driver compiles in place of `stages`. No other device is sent it.
    pub gles: Option<Arc<GlesProgram>>,
}

impl Program {
    pub fn has(&self, stage: Stage) -> bool {
        self.stages.iter().any(|shader| shader.stage == stage)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ShaderStage {
    pub stage: Stage,
    pub spirv: Blob,
    pub entry: String,
    /// Specialization constants by their id.
    pub constants: Vec<(u32, Vec<u8>)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Launch {
    /// Triangles, or patches of three, onto the target as colour attachment 0.
    Draw {
        /// Interleaved in this order.
        attributes: Vec<VertexAttribute>,
        vertices: Blob,
        vertex_count: u32,
    },
    Dispatch {
        groups: [u32; 3],
    },
    MeshTasks {
        groups: [u32; 3],
    },
    /// One ray generation invocation for each pixel of the target.
    TraceRays,
}

/// Four 32-bit numbers for each vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct VertexAttribute {
    pub location: u32,
    pub format: AttributeFormat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum AttributeFormat {
    Float,
    Signed,
    Unsigned,
}

/// What the device must have, beyond what the stages and resources imply.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Needs {
    /// Device extensions, as `VK_KHR_shader_expect_assume`.
    pub extensions: Vec<String>,
    /// Features by their name in Vulkan's structures, as `shaderFloat16`.
    pub features: Vec<String>,
}

/// The program for an OpenGL ES driver, which compiles the shaders itself and binds by name. The request's SPIR-V was
/// made from a copy of it, and says what to bind.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GlesProgram {
    pub shaders: Vec<(Stage, String)>,
    /// Each vertex attribute's name, with its first location.
    pub attributes: Vec<(String, u32)>,
    /// Samplers, images and uniform blocks.
    pub resources: Vec<NamedResource>,
    /// The uniforms outside blocks, with one entry for each element of an array.
    pub uniforms: Vec<Uniform>,
}

/// A name in the program, and the element of a binding that it gets.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NamedResource {
    pub name: String,
    pub slot: Slot,
    pub element: usize,
}

/// A scalar, vector or matrix. A `bool` is given as unsigned.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Uniform {
    pub name: String,
    pub format: AttributeFormat,
    pub rows: u32,
    pub columns: u32,
    /// The bits of each component, column by column.
    pub words: Vec<u32>,
}
