//! Descriptor set layouts and pipeline layouts.

use std::rc::Rc;

use ash::vk::{self, DescriptorSetLayoutCreateFlags as SetFlags};
use itertools::Itertools;

use chromacheck_core::model::{DescriptorKind, DescriptorModel, Slot};
use chromacheck_core::request::{Binding, RenderRequest};

use super::cache::Weigh;
use super::failure::{Failure, Result};
use super::gpu::Gpu;
use super::owned::Owned;
use super::sampler::{Sampler, SamplerKey, Samplers};

/// All that defines a pipeline layout. Layouts with equal keys are identically defined, and so compatible.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct LayoutKey {
    bindings: Vec<BindingKey>,
    /// The creation flags of each set layout, by set number.
    set_flags: Vec<SetFlags>,
    pub model: DescriptorModel,
    stages: vk::ShaderStageFlags,
    push_constant_bytes: u32,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct BindingKey {
    slot: Slot,
    kind: DescriptorKind,
    count: u32,
    /// The immutable samplers: one for each element, or none.
    immutable: Vec<SamplerKey>,
}

impl LayoutKey {
    pub fn of(gpu: &Gpu, request: &RenderRequest) -> Self {
        let key = |binding: &Binding| {
            let fixed = if binding.has_immutable_samplers() { &binding.elements[..] } else { &[] };
            let immutable = fixed.iter().map(|element| SamplerKey::of(gpu, element)).collect();
            BindingKey { slot: binding.slot, kind: binding.kind, count: binding.elements.len() as u32, immutable }
        };
        Self {
            bindings: request.bindings.iter().map(key).collect(),
            set_flags: (0..request.set_count()).map(|set| request.set_layout_flags(set)).collect(),
            model: request.descriptors,
            stages: request.program.stage_flags(),
            push_constant_bytes: request.padded_push_constants().len() as u32,
        }
    }
}

pub struct Layout {
    pub handle: Owned<vk::PipelineLayout>,
    /// By set number. A set that no binding names has an empty layout.
    pub sets: Vec<Owned<vk::DescriptorSetLayout>>,
    _immutable: Vec<Vec<Rc<Sampler>>>,
}

impl Weigh for Layout {}

impl Layout {
    pub fn new(gpu: &Rc<Gpu>, key: &LayoutKey, samplers: &mut Samplers) -> Result<Self> {
        if let Some(slot) = key.bindings.iter().map(|binding| binding.slot).duplicates().next() {
            return Err(Failure::malformed(format!("two bindings share {slot}")));
        }
        let immutable = (key.bindings.iter())
            .map(|binding| binding.immutable.iter().map(|&sampler| samplers.sampler(sampler)).collect())
            .collect::<Result<Vec<Vec<_>>>>()?;
        let sets = (0..key.set_flags.len() as u32)
            .map(|set| set_layout(gpu, key, set, &immutable))
            .collect::<Result<Vec<_>>>()?;
        let raw_sets: Vec<_> = sets.iter().map(Owned::raw).collect();
        let range = vk::PushConstantRange { stage_flags: key.stages, offset: 0, size: key.push_constant_bytes };
        let ranges = Vec::from_iter((range.size > 0).then_some(range));
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&raw_sets).push_constant_ranges(&ranges);
        // SAFETY: the set layouts are alive, and the renderer has checked the limits.
        let handle =
            gpu.create("vkCreatePipelineLayout", |device| unsafe { device.create_pipeline_layout(&info, None) })?;
        Ok(Self { handle, sets, _immutable: immutable })
    }
}

fn set_layout(
    gpu: &Rc<Gpu>,
    key: &LayoutKey,
    set: u32,
    immutable: &[Vec<Rc<Sampler>>],
) -> Result<Owned<vk::DescriptorSetLayout>> {
    let raw = |samplers: &Vec<Rc<Sampler>>| samplers.iter().map(|sampler| sampler.handle.raw()).collect_vec();
    let immutable = immutable.iter().map(raw).collect_vec();
    let in_set = key.bindings.iter().zip(&immutable).filter(|(binding, _)| binding.slot.set == set);
    let bindings = in_set.map(|(binding, samplers)| {
        let entry = vk::DescriptorSetLayoutBinding::default()
            .binding(binding.slot.binding)
            .descriptor_type(binding.kind.into())
            .descriptor_count(binding.count)
            .stage_flags(key.stages);
        if samplers.is_empty() { entry } else { entry.immutable_samplers(samplers) }
    });
    let bindings = bindings.collect_vec();
    let flags = key.set_flags[set as usize];
    let info = vk::DescriptorSetLayoutCreateInfo::default().flags(flags).bindings(&bindings);
    // SAFETY: the device has the descriptor model, and the layout's owner holds the samplers.
    gpu.create("vkCreateDescriptorSetLayout", |device| unsafe { device.create_descriptor_set_layout(&info, None) })
}
