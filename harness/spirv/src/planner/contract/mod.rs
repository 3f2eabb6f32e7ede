//! Stage contracts: what a shader of each stage receives and must produce, and the pipeline built around it.

mod buffer_output;
mod drawing;
mod storing;
mod tracing;

use chromacheck_core::model::{Slot, Stage};
use chromacheck_core::request::{Launch, ShaderStage};

use super::binding_spec::Target;
use super::error::PlanError;
use super::inputs::Source;
use super::shader::Shader;
use super::values::Values;
use super::vertices::Vertices;
use crate::Varying;

pub use buffer_output::BufferOutput;
pub use storing::{Output, output};

/// How far the scene reaches along x and y.
const SCENE_REACH: f32 = 64.0;

/// The stages that the harness supplies around a shader, and how the pipeline is launched.
pub struct SupportStages {
    pub stages: Vec<ShaderStage>,
    pub start: Start,
    /// How many components of the target the pipeline writes.
    pub channels: u32,
    /// What a supplied vertex stage gives each input of a fragment shader.
    pub fed: Vec<(Varying, Source)>,
}

#[derive(Debug)]
pub enum Start {
    Draw(Vertices),
    /// A compute dispatch, with the shader's local size.
    Dispatch([u32; 3]),
    /// The same along x alone, for a shader that numbers the pixels of a buffer.
    DispatchInLine(u32),
    MeshTasks,
    TraceRays,
}

/// Bindings that the shader leaves free, for the ray generation shader that the harness supplies.
#[derive(Clone, Copy)]
pub struct Spare {
    pub target: Slot,
    pub scene: Slot,
}

impl Start {
    pub fn launch(&self, target: &Target) -> Launch {
        let (width, height) = (target.size.width, target.size.height);
        match self {
            Self::Draw(vertices) => vertices.draw(target),
            Self::Dispatch([x, y, _]) => Launch::Dispatch { groups: [width.div_ceil(*x), height.div_ceil(*y), 1] },
            Self::DispatchInLine(x) => Launch::Dispatch { groups: [(width * height).div_ceil(*x), 1, 1] },
            Self::MeshTasks => Launch::MeshTasks { groups: [width, height, 1] },
            Self::TraceRays => Launch::TraceRays,
        }
    }
}

pub fn surround(
    shader: Shader,
    vertex: Option<Shader>,
    spare: Spare,
    values: &mut Values,
) -> Result<SupportStages, PlanError> {
    match shader.stage() {
        Stage::Fragment => drawing::fragment(shader.reflection, vertex.map(|it| it.reflection), values),
        stage if vertex.is_some() => Err(PlanError::Mistake(format!(
            "only a fragment shader takes a vertex shader, and this is a {stage} shader"
        ))),
        Stage::Vertex | Stage::Geometry | Stage::TessControl | Stage::TessEvaluation => {
            drawing::before_fragment(shader.reflection, values)
        }
        Stage::Compute | Stage::Task | Stage::Mesh => storing::workgroups(shader.reflection),
        _ => tracing::surround(shader, spare),
    }
}

/// Whether a shader of this stage can be run on this target, and if not, why.
pub fn check_target(stage: Stage, target: &Target) -> Result<(), String> {
    let most_pixels = match stage {
        // Each pixel costs 96 bytes of vertices.
        Stage::Vertex | Stage::Geometry | Stage::TessControl | Stage::TessEvaluation => 1 << 20,
        // The workgroups that every device can launch at once.
        Stage::Task | Stage::Mesh => 1 << 22,
        _ => usize::MAX,
    };
    if target.size.area() > most_pixels {
        Err(format!("a {stage} shader can fill up to {most_pixels} pixels, and the target is {}", target.size))
    } else if !stage.receives_uv() && target.uv != [0.0, 1.0] {
        Err(format!("a {stage} shader works out its own uv, from 0 to 1, so the target cannot set it"))
    } else if stage.traces_rays() && target.uv.iter().any(|end| end.abs() > SCENE_REACH) {
        Err(format!("a {stage} shader's uv must stay between -{SCENE_REACH} and {SCENE_REACH}"))
    } else {
        Ok(())
    }
}
