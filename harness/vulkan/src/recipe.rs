//! What the creation of graphics, compute and ray-tracing pipelines has in common.

use ash::vk;

/// What every kind of pipeline is made from.
pub struct Recipe<'a> {
    pub stages: &'a [vk::PipelineShaderStageCreateInfo<'a>],
    pub layout: vk::PipelineLayout,
    pub flags: vk::PipelineCreateFlags,
}

/// Unwraps the result of a `vkCreate*Pipelines` call that was asked for one pipeline.
pub fn only(
    answer: std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
) -> ash::prelude::VkResult<vk::Pipeline> {
    answer.map(|pipelines| pipelines[0]).map_err(|(_, result)| result)
}
