//! The stages that write the target themselves.

use itertools::Itertools;
use rspirv::spirv::{Dim, ImageFormat};

use chromacheck_core::model::{Blob, DescriptorKind, Stage};

use super::buffer_output::{BufferOutput, written_array};
use super::{Start, SupportStages};
use crate::planner::error::{PlanError, refuse};
use crate::planner::raw_module::RawModule;
use crate::planner::shader::Shader;
use crate::planner::support::raster;
use crate::planner::values::Values;
use crate::{Reflection, ScalarKind, Variable};

pub fn workgroups(shader: &Reflection) -> Result<SupportStages, PlanError> {
    let (stages, start) = match (shader.entry.stage, shader.local_size) {
        (Stage::Task, _) => (vec![raster::empty_mesh()], Start::MeshTasks),
        (Stage::Mesh, _) => (vec![], Start::MeshTasks),
        (_, Some(size)) if !size.contains(&0) => (vec![], Start::Dispatch(size)),
        _ => refuse!(NotRunnable, "its local size is unknown or 0"),
    };
    Ok(SupportStages { stages, start, channels: 4, fed: Vec::new() })
}

/// What the shader writes its picture to.
#[derive(Debug)]
pub enum Output {
    Image {
        variable: Variable,
        /// The module, if it had to be changed to declare the target's format.
        redeclared: Option<Blob>,
    },
    Buffer(BufferOutput),
}

pub fn output(shader: Shader, values: &mut Values) -> Result<Output, PlanError> {
    let raw = RawModule::new(shader.spirv);
    let variables = shader.reflection.variables.iter();
    let images = variables.filter(|it| it.used && it.kind == DescriptorKind::StorageImage).collect_vec();
    let named = images.iter().find(|image| image.is_called("target"));
    let written = || raw.written_images().into_iter().find_map(|id| images.iter().find(|image| image.id == id));
    let image = named.or_else(written);
    // A buffer cannot be copied in and out inside the render pass that the other stages need.
    let takes_buffer = matches!(shader.stage(), Stage::Compute | Stage::RayGeneration);
    let writes_image = image.is_some() || (!images.is_empty() && raw.writes_images());
    if let Some(array) = written_array(shader.reflection).filter(|_| takes_buffer && !writes_image) {
        return BufferOutput::new(array, values).map(Output::Buffer);
    }
    let Some(&variable) = image.or(images.first()) else {
        let or_buffer = if takes_buffer { ", or to a buffer's array of 32-bit vec4, vec3 or float" } else { "" };
        refuse!(NotRunnable, "a {} shader must write its result to a storage image{or_buffer}", shader.stage());
    };
    let image = variable.image.filter(|it| it.dim == Dim::Dim2D && !it.arrayed && !it.multisampled);
    let Some(image) = image.filter(|it| it.sampled_type.kind == ScalarKind::Float && variable.arrays.is_empty()) else {
        refuse!(NotRunnable, "{variable} cannot be the target, which is a single 2D image of floats");
    };
    let redeclared = match image.format {
        ImageFormat::Unknown | ImageFormat::Rgba32f => None,
        format => match raw.with_rgba32f(variable.id) {
            None => {
                refuse!(NotRunnable, "{variable} is declared as {format:?}; declare it as rgba32f, like the target")
            }
            changed => changed,
        },
    };
    Ok(Output::Image { variable: variable.clone(), redeclared })
}
