//! Images, their memory and their views.

use std::rc::Rc;

use ash::vk::{self, ImageAspectFlags as Aspect, ImageLayout};

use chromacheck_core::model::Size;
use chromacheck_core::request::Tiling;

use super::arena::Span;
use super::cache::Weigh;
use super::commands::{Access, Commands, NOTHING, SHADERS, TRANSFER_WRITE};
use super::failure::Result;
use super::gpu::Gpu;
use super::memory::{Memory, Place};
use super::owned::Owned;
use super::sampler::Conversion;

pub const PLANE_ASPECTS: [Aspect; 3] = [Aspect::PLANE_0, Aspect::PLANE_1, Aspect::PLANE_2];

pub struct Image {
    handle: Owned<vk::Image>,
    /// One for each plane of a disjoint image, else one in all.
    pub memory: Vec<Memory>,
    aspect: Aspect,
}

impl Weigh for Image {
    fn bytes(&self) -> u64 {
        self.memory.iter().map(Memory::size).sum()
    }
}

/// Create info for a 2D image of one level and one sample, for the caller to amend.
pub fn image_info(format: vk::Format, size: Size, usage: vk::ImageUsageFlags) -> vk::ImageCreateInfo<'static> {
    vk::ImageCreateInfo::default()
        .image_type(vk::ImageType::TYPE_2D)
        .format(format)
        .extent(extent(size).into())
        .mip_levels(1)
        .array_layers(1)
        .samples(vk::SampleCountFlags::TYPE_1)
        .usage(usage)
}

pub fn extent(size: Size) -> vk::Extent2D {
    vk::Extent2D { width: size.width, height: size.height }
}

/// The copy of one tightly packed layer or plane.
pub fn region(span: Span, aspect: Aspect, layer: u32, size: Size) -> vk::BufferImageCopy {
    let layers = vk::ImageSubresourceLayers::default().aspect_mask(aspect).base_array_layer(layer).layer_count(1);
    vk::BufferImageCopy::default()
        .buffer_offset(span.offset)
        .image_subresource(layers)
        .image_extent(extent(size).into())
}

pub fn all_layers(aspect: Aspect) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(vk::REMAINING_ARRAY_LAYERS)
}

impl Image {
    /// The device must support the image. A linear one is put where the host can write it.
    pub fn new(gpu: &Rc<Gpu>, info: &vk::ImageCreateInfo, aspect: Aspect, planes: usize) -> Result<Self> {
        // SAFETY: the caller has checked the format's features and limits.
        let handle = gpu.create("vkCreateImage", |device| unsafe { device.create_image(info, None) })?;
        let (place, tiling) = match info.tiling {
            vk::ImageTiling::LINEAR => (Place::Host, Tiling::Linear),
            _ => (Place::Device, Tiling::Optimal),
        };
        let parts: Vec<Option<Aspect>> = match info.flags.contains(vk::ImageCreateFlags::DISJOINT) {
            true => PLANE_ASPECTS[..planes].iter().copied().map(Some).collect(),
            false => vec![None],
        };
        let memory = parts.iter().map(|&part| Memory::new(gpu, requirements(gpu, handle.raw(), part), place, tiling));
        let memory = memory.collect::<Result<Vec<_>>>()?;
        bind(gpu, handle.raw(), &parts, &memory)?;
        Ok(Self { handle, memory, aspect })
    }

    pub fn raw(&self) -> vk::Image {
        self.handle.raw()
    }

    pub fn transition(&self, commands: &Commands, from: (Access, ImageLayout), to: (Access, ImageLayout)) {
        let (((from_stage, from_access), old), ((to_stage, to_access), new)) = (from, to);
        let barrier = vk::ImageMemoryBarrier::default()
            .src_access_mask(from_access)
            .dst_access_mask(to_access)
            .old_layout(old)
            .new_layout(new)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .image(self.raw())
            .subresource_range(all_layers(self.aspect));
        // SAFETY: the buffer is recording, outside a render pass.
        commands.record(|device, buffer| unsafe {
            device.cmd_pipeline_barrier(buffer, from_stage, to_stage, Default::default(), &[], &[], &[barrier]);
        });
    }

    /// Fills a new image, and transitions it to `layout` for shaders. The image must then outlive the submission.
    pub fn upload(&self, commands: &Commands, copies: &[(Span, vk::BufferImageCopy)], layout: ImageLayout) {
        let receiving = (TRANSFER_WRITE, ImageLayout::TRANSFER_DST_OPTIMAL);
        self.transition(commands, (NOTHING, ImageLayout::UNDEFINED), receiving);
        for (span, region) in copies {
            // SAFETY: the caller has checked that the span holds exactly the region's texels.
            commands.record(|device, buffer| unsafe {
                device.cmd_copy_buffer_to_image(buffer, span.buffer, self.raw(), receiving.1, &[*region]);
            });
        }
        self.transition(commands, receiving, (SHADERS, layout));
    }
}

fn requirements(gpu: &Gpu, image: vk::Image, plane: Option<Aspect>) -> vk::MemoryRequirements {
    let mut of_plane = plane.map(|plane| vk::ImagePlaneMemoryRequirementsInfo::default().plane_aspect(plane));
    let mut info = vk::ImageMemoryRequirementsInfo2::default().image(image);
    if let Some(of_plane) = &mut of_plane {
        info = info.push_next(of_plane);
    }
    let mut requirements = vk::MemoryRequirements2::default();
    // SAFETY: a plane is named exactly when the image is disjoint.
    gpu.run(|device| unsafe { device.get_image_memory_requirements2(&info, &mut requirements) });
    requirements.memory_requirements
}

fn bind(gpu: &Gpu, image: vk::Image, parts: &[Option<Aspect>], memory: &[Memory]) -> Result<()> {
    let plane_info = |plane| vk::BindImagePlaneMemoryInfo::default().plane_aspect(plane);
    let mut planes: Vec<_> = parts.iter().map(|part| part.map(plane_info)).collect();
    let binds = planes.iter_mut().zip(memory).map(|(plane, memory)| {
        let (block, offset) = memory.location();
        let bind = vk::BindImageMemoryInfo::default().image(image).memory(block).memory_offset(offset);
        plane.as_mut().map_or(bind, |plane| bind.push_next(plane))
    });
    let binds: Vec<_> = binds.collect();
    // SAFETY: each part's memory meets its requirements, and all planes are bound at once.
    gpu.call("vkBindImageMemory2", |device| unsafe { device.bind_image_memory2(&binds) })
}

/// The parameters of an image view.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ViewParameters {
    pub kind: vk::ImageViewType,
    pub format: vk::Format,
    pub aspect: Aspect,
}

pub struct View {
    pub handle: Owned<vk::ImageView>,
    pub image: Rc<Image>,
    _conversion: Option<Rc<Conversion>>,
}

impl Weigh for View {
    fn bytes(&self) -> u64 {
        self.image.bytes()
    }
}

impl View {
    pub fn new(
        gpu: &Rc<Gpu>,
        image: Rc<Image>,
        viewing: ViewParameters,
        conversion: Option<Rc<Conversion>>,
    ) -> Result<Self> {
        let mut range = all_layers(viewing.aspect);
        if matches!(viewing.kind, vk::ImageViewType::TYPE_1D | vk::ImageViewType::TYPE_2D) {
            range.layer_count = 1;
        }
        let mut chained = conversion.as_deref().map(Conversion::info);
        let mut info = vk::ImageViewCreateInfo::default()
            .image(image.raw())
            .view_type(viewing.kind)
            .format(viewing.format)
            .subresource_range(range);
        if let Some(chained) = &mut chained {
            info = info.push_next(chained);
        }
        // SAFETY: the image is bound, and the view holds it and the conversion.
        let handle = gpu.create("vkCreateImageView", |device| unsafe { device.create_image_view(&info, None) })?;
        Ok(Self { handle, image, _conversion: conversion })
    }
}
