//! A request's bindings as Metal's tables of textures, samplers and buffers.

use chromacheck_core::model::{DescriptorKind, SamplerMisuse};
use chromacheck_core::request::{Binding, FrameSource, RenderRequest, Resource, Video};

use crate::conversion::filter_number;
use crate::spirv_cross::{PUSH_CONSTANTS, Placement};
use crate::texels::{self, Texels};
use crate::{Outcome, lacking};

#[derive(Default)]
pub struct Arguments {
    pub placements: Vec<Placement>,
    pub textures: Vec<Texels>,
    /// Each one's filter.
    pub samplers: Vec<u32>,
    pub buffers: Vec<Vec<Vector>>,
}

/// Room for a `float4`, aligned as Metal aligns one.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Vector([u8; 16]);

impl Arguments {
    pub fn of(request: &RenderRequest) -> Outcome<Self> {
        let mut arguments = Self::default();
        arguments.placements.push(Placement { slot: PUSH_CONSTANTS, count: 1, indices: [0; 3], conversion: None });
        arguments.buffers.push(aligned(&request.push_constants));
        request.bindings.iter().try_for_each(|binding| arguments.add(binding))?;
        Ok(arguments)
    }

    fn add(&mut self, binding: &Binding) -> Outcome<()> {
        use DescriptorKind::{CombinedImageSampler, SampledImage, Sampler, UniformBuffer};
        if !matches!(binding.kind, CombinedImageSampler | SampledImage | Sampler | UniformBuffer) {
            return Err(lacking(format!("a {} binding", binding.kind)));
        }
        self.placements.push(Placement {
            slot: binding.slot,
            count: binding.elements.len() as u32,
            indices: [self.buffers.len(), self.textures.len(), self.samplers.len()].map(|index| index as u32),
            conversion: binding.videos().next().filter(|_| binding.holds_sampler()).map(|video| video.setup),
        });
        for resource in &binding.elements {
            self.samplers.push(filter_number(resource.filter()));
            match resource {
                Resource::Video(video) => self.textures.extend(planes(video)?),
                Resource::Plane(video, plane) => self.textures.push(planes(video)?.swap_remove(*plane as usize)),
                Resource::Texture(texture) => self.textures.push(texels::of_texture(texture)?),
                Resource::Buffer(bytes) => self.buffers.push(aligned(bytes)),
                Resource::Target | Resource::TargetBuffer(_) | Resource::Scene => {
                    return Err(lacking("such a resource"));
                }
            }
        }
        Ok(())
    }
}

/// What happens on the host is MoltenVK's own code, which does not run here. So a test of that must not pass.
fn planes(video: &Video) -> Outcome<Vec<Texels>> {
    let setup = video.setup;
    if setup.source != FrameSource::Upload {
        return Err(lacking(format!("the source `{}`", setup.source)));
    }
    if setup.mistake.is_some() || setup.sampler.misuse != SamplerMisuse::default() {
        return Err(lacking("a host that could misuse a sampler"));
    }
    texels::of_video(video)
}

fn aligned(bytes: &[u8]) -> Vec<Vector> {
    bytes.chunks(16).map(|part| Vector(std::array::from_fn(|at| part.get(at).copied().unwrap_or(0)))).collect()
}
