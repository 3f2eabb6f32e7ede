//! A graphics pipeline that is linked from four libraries.

use std::rc::Rc;

use ash::vk::{
    self, GraphicsPipelineLibraryFlagsEXT as Part, PipelineCreateFlags as Flags, ShaderStageFlags as Stages,
};
use itertools::Itertools;

use chromacheck_core::request::PipelinePath;

use super::failure::Result;
use super::gpu::Gpu;
use super::layout::Layout;
use super::owned::Owned;
use super::recipe::{Recipe, graphics};

/// It must outlive the pipeline that is linked from it.
pub struct Library {
    handle: Owned<vk::Pipeline>,
    _own_layout: Option<Owned<vk::PipelineLayout>>,
}

/// `whole` has the state of the whole pipeline. Each library takes its own part of that, and ignores the rest.
pub fn link(
    gpu: &Rc<Gpu>,
    path: PipelinePath,
    recipe: &Recipe,
    layout: &Layout,
    whole: &vk::GraphicsPipelineCreateInfo,
) -> Result<(Owned<vk::Pipeline>, Vec<Library>)> {
    let (retaining, optimising) = match path {
        PipelinePath::OptimisedLibrary => {
            (Flags::RETAIN_LINK_TIME_OPTIMIZATION_INFO_EXT, Flags::LINK_TIME_OPTIMIZATION_EXT)
        }
        _ => (Flags::empty(), Flags::empty()),
    };
    let parts = [
        (Part::VERTEX_INPUT_INTERFACE, Stages::empty()),
        (Part::PRE_RASTERIZATION_SHADERS, !Stages::FRAGMENT),
        (Part::FRAGMENT_SHADER, Stages::FRAGMENT),
        (Part::FRAGMENT_OUTPUT_INTERFACE, Stages::empty()),
    ];
    let library = |(part, own): (Part, Stages)| {
        let stages = recipe.stages.iter().copied().filter(|shader| own.contains(shader.stage)).collect_vec();
        let is_independent = path == PipelinePath::IndependentLibrary && !own.is_empty();
        let own_layout = is_independent.then(|| layout.seen_by(gpu, own)).transpose()?;
        let mut subset = vk::GraphicsPipelineLibraryCreateInfoEXT::default().flags(part);
        let info = (whole.flags(recipe.flags | Flags::LIBRARY_KHR | retaining))
            .stages(&stages)
            .layout(own_layout.as_ref().map_or(recipe.layout, Owned::raw))
            .push_next(&mut subset);
        Ok(Library { handle: graphics(gpu, recipe, &info)?, _own_layout: own_layout })
    };
    let is_mesh = whole.p_vertex_input_state.is_null();
    let libraries = parts.into_iter().skip(usize::from(is_mesh)).map(library).collect::<Result<Vec<_>>>()?;
    let handles = libraries.iter().map(|library| library.handle.raw()).collect_vec();
    let mut linked = vk::PipelineLibraryCreateInfoKHR::default().libraries(&handles);
    let info = vk::GraphicsPipelineCreateInfo::default().flags(recipe.flags | optimising).layout(recipe.layout);
    Ok((graphics(gpu, recipe, &info.push_next(&mut linked))?, libraries))
}
