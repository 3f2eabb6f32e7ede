//! A pipeline cache that has been filled, saved and loaded again, as on an application's second start.

use std::rc::Rc;

use ash::vk;

use super::failure::Result;
use super::gpu::Gpu;
use super::owned::Owned;

pub fn reloaded(gpu: &Rc<Gpu>, fill: impl FnOnce(vk::PipelineCache) -> Result<()>) -> Result<Owned<vk::PipelineCache>> {
    let first = create(gpu, &[])?;
    fill(first.raw())?;
    // SAFETY: the cache is alive.
    let saved = gpu.call("vkGetPipelineCacheData", |device| unsafe { device.get_pipeline_cache_data(first.raw()) })?;
    drop(first);
    create(gpu, &saved)
}

fn create(gpu: &Rc<Gpu>, saved: &[u8]) -> Result<Owned<vk::PipelineCache>> {
    let empty = vk::PipelineCacheCreateInfo::default();
    let info = if saved.is_empty() { empty } else { empty.initial_data(saved) };
    // SAFETY: any data is this device's own.
    gpu.create("vkCreatePipelineCache", |device| unsafe { device.create_pipeline_cache(&info, None) })
}
