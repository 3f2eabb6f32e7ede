//! Images, their memory and their views.

use std::any::Any;
use std::rc::Rc;

use ash::vk::{self, ImageAspectFlags as Aspect, ImageLayout};

use chromacheck_core::model::Size;
use chromacheck_core::request::Tiling;

use super::arena::Span;
use super::cache::Weigh;
use super::commands::{Access, Commands, EVERYTHING, HOST_WRITE, NOTHING, TRANSFER_WRITE};
use super::failure::Result;
use super::gpu::Gpu;
use super::memory::Memory;
use super::owned::Owned;
use super::sampler::Conversion;

pub const PLANE_ASPECTS: [Aspect; 3] = [Aspect::PLANE_0, Aspect::PLANE_1, Aspect::PLANE_2];

pub struct Image {
    handle: Owned<vk::Image>,
    /// One for each part or one for all, unless the memory is the image's own.
    pub memory: Vec<Memory>,
    /// What memory is bound to: each plane of a disjoint image, or else the whole.
    parts: Vec<Option<Aspect>>,
    aspect: Aspect,
    /// Its own memory, and whatever else must outlive it, dropped in this order.
    kept: Vec<Box<dyn Any>>,
    bytes: u64,
}

impl Weigh for Image {
    fn bytes(&self) -> u64 {
        self.bytes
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
        let mut image = Self::unbound(gpu, info, aspect, planes)?;
        let tiling = if info.tiling == vk::ImageTiling::LINEAR { Tiling::Linear } else { Tiling::Optimal };
        let memory = image.requirements(gpu).into_iter().map(|needs| Memory::for_image(gpu, needs, tiling));
        image.own(memory.collect::<Result<_>>()?);
        image.bind(gpu, image.memory.iter().map(Memory::location))?;
        Ok(image)
    }

    pub fn unbound(gpu: &Rc<Gpu>, info: &vk::ImageCreateInfo, aspect: Aspect, planes: usize) -> Result<Self> {
        // SAFETY: the caller has checked the format's features and limits.
        let handle = gpu.create("vkCreateImage", |device| unsafe { device.create_image(info, None) })?;
        let parts = match info.flags.contains(vk::ImageCreateFlags::DISJOINT) {
            true => PLANE_ASPECTS[..planes].iter().copied().map(Some).collect(),
            false => vec![None],
        };
        Ok(Self { handle, memory: Vec::new(), parts, aspect, kept: Vec::new(), bytes: 0 })
    }

    /// Those of each part.
    pub fn requirements(&self, gpu: &Gpu) -> Vec<vk::MemoryRequirements> {
        // A plane's alias is disjoint and is bound as a plane, but its requirements are asked for as a whole.
        self.parts.iter().map(|part| requirements(gpu, self.raw(), part.filter(|_| self.parts.len() > 1))).collect()
    }

    /// Binds each part of an unbound image to a memory object, at an offset.
    pub fn bind(&self, gpu: &Gpu, places: impl IntoIterator<Item = (vk::DeviceMemory, u64)>) -> Result<()> {
        bind(gpu, self.raw(), &self.parts, places.into_iter())
    }

    /// Takes the memory that the image is bound to.
    pub fn own(&mut self, memory: Vec<Memory>) {
        self.bytes = memory.iter().map(Memory::size).sum();
        self.memory = memory;
    }

    /// Binds a whole memory object to each part of an unbound image.
    pub fn bind_own(&mut self, gpu: &Gpu, memory: Vec<Owned<vk::DeviceMemory>>) -> Result<()> {
        self.bytes = self.requirements(gpu).iter().map(|needs| needs.size).sum();
        self.bind(gpu, memory.iter().map(|memory| (memory.raw(), 0)))?;
        self.keep(memory);
        Ok(())
    }

    pub fn keep(&mut self, object: impl Any) {
        self.kept.push(Box::new(object));
    }

    /// A view of one layer that has only some of the image's usage, and so needs no conversion.
    pub fn layer_view(
        &self,
        gpu: &Rc<Gpu>,
        format: vk::Format,
        aspect: Aspect,
        layer: u32,
        usage: vk::ImageUsageFlags,
    ) -> Result<Owned<vk::ImageView>> {
        let mut usage = vk::ImageViewUsageCreateInfo::default().usage(usage);
        let info = vk::ImageViewCreateInfo::default()
            .image(self.raw())
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(format)
            .subresource_range(all_layers(aspect).base_array_layer(layer).layer_count(1))
            .push_next(&mut usage);
        // SAFETY: the image is bound and has the layer, and the caller has checked the format for the usage.
        gpu.create("vkCreateImageView", |device| unsafe { device.create_image_view(&info, None) })
    }

    pub fn raw(&self) -> vk::Image {
        self.handle.raw()
    }

    pub fn transition(&self, commands: &Commands, from: (Access, ImageLayout), to: (Access, ImageLayout)) {
        self.barrier(commands, from, to, [vk::QUEUE_FAMILY_IGNORED; 2]);
    }

    /// Takes a new image to the general layout, and waits, so that the host can then write to it.
    pub fn open_to_host(&self, gpu: &Rc<Gpu>) -> Result<()> {
        let mut commands = Commands::new(gpu)?;
        commands.begin()?;
        self.transition(&commands, (NOTHING, ImageLayout::UNDEFINED), (HOST_WRITE, ImageLayout::GENERAL));
        commands.execute()
    }

    /// Records one half of a transfer from the first queue family to the second. Each must record its own.
    pub fn hand_over(&self, commands: &Commands, layout: ImageLayout, families: [u32; 2]) {
        let (used, unused) = ((EVERYTHING, layout), ((EVERYTHING.0, vk::AccessFlags::NONE), layout));
        let (from, to) = if commands.family == families[0] { (used, unused) } else { (unused, used) };
        self.barrier(commands, from, to, families);
    }

    fn barrier(&self, commands: &Commands, from: (Access, ImageLayout), to: (Access, ImageLayout), families: [u32; 2]) {
        let (((from_stage, from_access), old), ((to_stage, to_access), new)) = (from, to);
        let barrier = vk::ImageMemoryBarrier::default()
            .src_access_mask(from_access)
            .dst_access_mask(to_access)
            .old_layout(old)
            .new_layout(new)
            .src_queue_family_index(families[0])
            .dst_queue_family_index(families[1])
            .image(self.raw())
            .subresource_range(all_layers(self.aspect));
        // SAFETY: the buffer is recording, outside a render pass.
        commands.record(|device, buffer| unsafe {
            device.cmd_pipeline_barrier(buffer, from_stage, to_stage, Default::default(), &[], &[], &[barrier]);
        });
    }

    /// Fills an image, after any shader has read it, and transitions it for its next use. The image must then outlive the submission.
    pub fn upload(
        &self,
        commands: &Commands,
        copies: &[(vk::Buffer, vk::BufferImageCopy)],
        next: (Access, ImageLayout),
    ) {
        let receiving = (TRANSFER_WRITE, ImageLayout::TRANSFER_DST_OPTIMAL);
        self.transition(commands, ((EVERYTHING.0, NOTHING.1), ImageLayout::UNDEFINED), receiving);
        for (source, region) in copies {
            // SAFETY: the caller has checked that the buffer holds the region's texels.
            commands.record(|device, buffer| unsafe {
                device.cmd_copy_buffer_to_image(buffer, *source, self.raw(), receiving.1, &[*region]);
            });
        }
        self.transition(commands, receiving, next);
    }
}

fn requirements(gpu: &Gpu, image: vk::Image, plane: Option<Aspect>) -> vk::MemoryRequirements {
    let mut of_plane = plane.map(|plane| vk::ImagePlaneMemoryRequirementsInfo::default().plane_aspect(plane));
    let mut info = vk::ImageMemoryRequirementsInfo2::default().image(image);
    if let Some(of_plane) = &mut of_plane {
        info = info.push_next(of_plane);
    }
    let mut requirements = vk::MemoryRequirements2::default();
    // SAFETY: a plane is named exactly when the image is disjoint and has several.
    gpu.run(|device| unsafe { device.get_image_memory_requirements2(&info, &mut requirements) });
    requirements.memory_requirements
}

fn bind(
    gpu: &Gpu,
    image: vk::Image,
    parts: &[Option<Aspect>],
    memory: impl Iterator<Item = (vk::DeviceMemory, u64)>,
) -> Result<()> {
    let plane_info = |plane| vk::BindImagePlaneMemoryInfo::default().plane_aspect(plane);
    let mut planes: Vec<_> = parts.iter().map(|part| part.map(plane_info)).collect();
    let binds = planes.iter_mut().zip(memory).map(|(plane, (block, offset))| {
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
    /// Less than the image's own, where the view's format cannot have all of that.
    pub usage: Option<vk::ImageUsageFlags>,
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
        let mut usage = viewing.usage.map(|usage| vk::ImageViewUsageCreateInfo::default().usage(usage));
        if let Some(usage) = &mut usage {
            info = info.push_next(usage);
        }
        // SAFETY: the image is bound, and the view holds it and the conversion.
        let handle = gpu.create("vkCreateImageView", |device| unsafe { device.create_image_view(&info, None) })?;
        Ok(Self { handle, image, _conversion: conversion })
    }
}
