//! A request's bindings with their objects made, ready for any descriptor model.

use ash::vk;

use chromacheck_core::model::DescriptorKind;
use chromacheck_core::request::Binding;

use super::arena::Span;

/// What one descriptor points to. The handles live until the submission has ended.
#[derive(Clone, Copy)]
pub enum Descriptor {
    /// An image, a sampler or both, and how many descriptors that takes.
    Image(vk::DescriptorImageInfo, u32),
    Buffer(Span),
    Texels(Span, vk::Format, vk::BufferView),
    Geometry(vk::AccelerationStructureKHR, vk::DeviceAddress),
}

pub struct Bound<'a> {
    pub binding: &'a Binding,
    pub descriptors: Vec<Descriptor>,
}

impl Bound<'_> {
    /// Every element of a binding takes as many descriptors as the element that needs most.
    pub fn descriptors_per_element(&self) -> u32 {
        let counts = self.descriptors.iter().map(|descriptor| match descriptor {
            Descriptor::Image(_, count) if self.binding.kind == DescriptorKind::CombinedImageSampler => *count,
            _ => 1,
        });
        counts.max().unwrap_or(1)
    }
}
