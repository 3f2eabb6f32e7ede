//! A ray-tracing pipeline and its shader binding table.

use std::rc::Rc;

use ash::vk::{self, RayTracingShaderGroupTypeKHR as GroupType, ShaderStageFlags as Stages};
use itertools::Itertools;

use chromacheck_core::model::Size;

use super::commands::Commands;
use super::failure::Result;
use super::gpu::Gpu;
use super::memory::{Buffer, Place};
use super::owned::Owned;
use super::recipe::{Recipe, only};

/// The specification fixes the size of a group's handle.
const HANDLE_BYTES: usize = 32;
/// The largest `shaderGroupBaseAlignment` that a device may have.
const RECORD_BYTES: usize = 64;
/// The table's records: ray generation, miss, hit and callable.
const RECORDS: usize = 4;

/// One record for each kind of group. Where the pipeline has no such group its handle is zeros, which runs nothing.
pub struct BindingTable(Buffer);

pub fn pipeline(gpu: &Rc<Gpu>, recipe: &Recipe) -> Result<(Owned<vk::Pipeline>, BindingTable)> {
    let records = groups(recipe.stages);
    let groups = records.iter().flatten().copied().collect_vec();
    let info = vk::RayTracingPipelineCreateInfoKHR::default()
        .flags(recipe.flags)
        .stages(recipe.stages)
        .groups(&groups)
        .max_pipeline_ray_recursion_depth(1)
        .layout(recipe.layout);
    let pipeline = gpu.create("vkCreateRayTracingPipelinesKHR", |_| {
        // SAFETY: the device traces rays, and all that the structure points to outlives the call.
        only(unsafe { gpu.ray_tracing.create_ray_tracing_pipelines(Default::default(), recipe.cache, &[info], None) })
    })?;
    let (count, bytes) = (groups.len() as u32, groups.len() * HANDLE_BYTES);
    // SAFETY: the pipeline has that many groups.
    let handles = gpu.call("vkGetRayTracingShaderGroupHandlesKHR", |_| unsafe {
        gpu.ray_tracing.get_ray_tracing_shader_group_handles(pipeline.raw(), 0, count, bytes)
    })?;
    let usage = vk::BufferUsageFlags::SHADER_BINDING_TABLE_KHR;
    let mut table = Buffer::new(gpu, (RECORDS * RECORD_BYTES) as u64, usage, Place::Host)?;
    let memory = table.memory.bytes();
    memory.fill(0);
    for (record, handle) in records.iter().positions(Option::is_some).zip(handles.chunks_exact(HANDLE_BYTES)) {
        memory[record * RECORD_BYTES..][..HANDLE_BYTES].copy_from_slice(handle);
    }
    Ok((pipeline, BindingTable(table)))
}

fn groups(
    stages: &[vk::PipelineShaderStageCreateInfo],
) -> [Option<vk::RayTracingShaderGroupCreateInfoKHR<'static>>; RECORDS] {
    let find = |stage| stages.iter().position(|info| info.stage == stage).map(|index| index as u32);
    let group = |kind, shaders: [Option<u32>; 4]| {
        let [general, closest_hit, any_hit, intersection] = shaders.map(|index| index.unwrap_or(vk::SHADER_UNUSED_KHR));
        let group = vk::RayTracingShaderGroupCreateInfoKHR::default()
            .ty(kind)
            .general_shader(general)
            .closest_hit_shader(closest_hit)
            .any_hit_shader(any_hit)
            .intersection_shader(intersection);
        shaders.iter().any(Option::is_some).then_some(group)
    };
    let general = |stage| group(GroupType::GENERAL, [find(stage), None, None, None]);
    let intersection = find(Stages::INTERSECTION_KHR);
    let kind = if intersection.is_some() { GroupType::PROCEDURAL_HIT_GROUP } else { GroupType::TRIANGLES_HIT_GROUP };
    let hit = group(kind, [None, find(Stages::CLOSEST_HIT_KHR), find(Stages::ANY_HIT_KHR), intersection]);
    [general(Stages::RAYGEN_KHR), general(Stages::MISS_KHR), hit, general(Stages::CALLABLE_KHR)]
}

impl BindingTable {
    /// The table's pipeline must be bound.
    pub fn trace(&self, commands: &Commands, size: Size) {
        let [generation, miss, hit, callable] = std::array::from_fn(|record| vk::StridedDeviceAddressRegionKHR {
            device_address: self.0.address + (record * RECORD_BYTES) as u64,
            stride: RECORD_BYTES as u64,
            size: RECORD_BYTES as u64,
        });
        // SAFETY: each region is an aligned record of the table, which lives as long as its pipeline.
        commands.record(|_, buffer| unsafe {
            commands.gpu.ray_tracing.cmd_trace_rays(
                buffer,
                &generation,
                &miss,
                &hit,
                &callable,
                size.width,
                size.height,
                1,
            );
        });
    }
}
