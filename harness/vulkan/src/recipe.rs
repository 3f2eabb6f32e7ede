//! What the creation of graphics, compute and ray-tracing pipelines has in common.

use std::rc::Rc;

use ash::vk;

use super::failure::Result;
use super::gpu::Gpu;
use super::owned::Owned;

/// The bytes of one vertex attribute: four 32-bit numbers.
pub const ATTRIBUTE_BYTES: u32 = 16;

/// What every kind of pipeline is made from.
#[derive(Clone, Copy, Default)]
pub struct Recipe<'a> {
    pub stages: &'a [vk::PipelineShaderStageCreateInfo<'a>],
    pub layout: vk::PipelineLayout,
    pub flags: vk::PipelineCreateFlags,
    pub cache: vk::PipelineCache,
}

/// Unwraps the result of a `vkCreate*Pipelines` call that was asked for one pipeline.
pub fn only(
    answer: std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
) -> ash::prelude::VkResult<vk::Pipeline> {
    answer.map(|pipelines| pipelines[0]).map_err(|(_, result)| result)
}

pub fn compute(gpu: &Rc<Gpu>, recipe: &Recipe) -> Result<Owned<vk::Pipeline>> {
    let info =
        vk::ComputePipelineCreateInfo::default().flags(recipe.flags).stage(recipe.stages[0]).layout(recipe.layout);
    gpu.create("vkCreateComputePipelines", |device| {
        // SAFETY: all that the structure points to outlives the call.
        only(unsafe { device.create_compute_pipelines(recipe.cache, &[info], None) })
    })
}

pub fn graphics(gpu: &Rc<Gpu>, recipe: &Recipe, info: &vk::GraphicsPipelineCreateInfo) -> Result<Owned<vk::Pipeline>> {
    gpu.create("vkCreateGraphicsPipelines", |device| {
        // SAFETY: all that the structure points to outlives the call.
        only(unsafe { device.create_graphics_pipelines(recipe.cache, &[*info], None) })
    })
}
