//! What a driver says of a pipeline's code, through `VK_KHR_pipeline_executable_properties`.

use ash::vk::{self, PipelineExecutableStatisticFormatKHR as Format};

use chromacheck_core::request::Statistics;

use super::failure::Result;
use super::gpu::Gpu;

/// Those of every executable of `pipeline`, which must have been made with [`Gpu::pipeline_flags`].
pub fn of(gpu: &Gpu, pipeline: vk::Pipeline) -> Result<Statistics> {
    let Some(extension) = &gpu.statistics else { return Ok(Statistics::default()) };
    let info = vk::PipelineInfoKHR::default().pipeline(pipeline);
    // SAFETY: the feature is enabled, and the pipeline is alive.
    let list = |_: &_| unsafe { extension.get_pipeline_executable_properties(&info) };
    let mut all = Vec::new();
    for index in 0..gpu.call("vkGetPipelineExecutablePropertiesKHR", list)?.len() as u32 {
        let info = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline).executable_index(index);
        // SAFETY: the pipeline has this executable, and has captured its statistics.
        let query = |_: &_| unsafe { extension.get_pipeline_executable_statistics(&info) };
        all.extend(gpu.call("vkGetPipelineExecutableStatisticsKHR", query)?.iter().filter_map(bits));
    }
    Ok(Statistics(all))
}

/// `None` for a hash, which covers the layout's samplers whether the code does or not.
fn bits(statistic: &vk::PipelineExecutableStatisticKHR) -> Option<u64> {
    let is_hash = statistic.name_as_c_str().ok()?.to_string_lossy().to_lowercase().contains("hash");
    // SAFETY: the format says whether 32 or 64 bits were written, and any bits make a number.
    let bits =
        unsafe { if statistic.format == Format::BOOL32 { statistic.value.b32.into() } else { statistic.value.u64 } };
    (!is_hash).then_some(bits)
}
