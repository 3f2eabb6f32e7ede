//! The sources whose memory comes from outside the device: from another logical device, or from the host.

use std::rc::Rc;

use ash::vk::{
    self, ExternalMemoryFeatureFlags as Can, ExternalMemoryHandleTypeFlags as Handle, ImageAspectFlags as Aspect,
    ImageLayout, MemoryPropertyFlags as Kind,
};
use itertools::Itertools;

use chromacheck_core::request::Tiling;

use super::video::{SAMPLED, VideoImage};
use crate::commands::{Commands, HOST_WRITE};
use crate::failure::{Failure, Result};
use crate::gpu::Gpu;
use crate::image::{Image, extent};
use crate::memory::{allocate, memory_type};
use crate::owned::Owned;

const FD_NAME: &str = "VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT";
const HOST_NAME: &str = "VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT";

/// A second logical device on the same GPU, opened when it is first needed.
#[derive(Default)]
pub struct Exporter(Option<Rc<Gpu>>);

impl Exporter {
    pub fn import(&mut self, video: &VideoImage, commands: &mut Commands) -> Result<Image> {
        let (gpu, handle) = (&commands.gpu, Handle::OPAQUE_FD);
        video.require_feature(gpu, vk::FormatFeatureFlags::TRANSFER_DST)?;
        // A disjoint image cannot have a dedicated allocation.
        let is_dedicated = !video.setup.disjoint;
        let can = require_external(video, gpu, handle, FD_NAME)?;
        if !can.contains(Can::EXPORTABLE | Can::IMPORTABLE) || !is_dedicated && can.contains(Can::DEDICATED_ONLY) {
            return Err(video.lack(FD_NAME));
        }
        let other = self.0.take().map_or_else(|| gpu.sibling(), Ok)?;
        let mut theirs = Commands::new(&other)?;
        let mut external = vk::ExternalMemoryImageCreateInfo::default().handle_types(handle);
        let info = video.info().push_next(&mut external);
        let mut exported = Image::unbound(&other, &info, Aspect::COLOR, video.plane_count())?;
        let mut image = Image::unbound(gpu, &info, Aspect::COLOR, video.plane_count())?;

        // Both devices must allocate the same size of the same type.
        let (mut of_exporter, mut of_importer) = (Vec::new(), Vec::new());
        for needs in exported.requirements(&other) {
            let kind = memory_type(&other, needs.memory_type_bits, Kind::DEVICE_LOCAL)
                .or_else(|| memory_type(&other, needs.memory_type_bits, Kind::empty()));
            let kind = kind.ok_or_else(|| video.lack("a memory type to export"))?;
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(kind);
            let dedicated_to = |image: &Image| is_dedicated.then(|| image.raw());
            let mut export = vk::ExportMemoryAllocateInfo::default().handle_types(handle);
            let memory = allocate(&other, info.push_next(&mut export), dedicated_to(&exported))?;
            let wanted = vk::MemoryGetFdInfoKHR::default().memory(memory.raw()).handle_type(handle);
            // SAFETY: the memory was allocated for export as this type.
            let fd = other.call("vkGetMemoryFdKHR", |_| unsafe { other.external_fd.get_memory_fd(&wanted) })?;
            let mut import = vk::ImportMemoryFdInfoKHR::default().handle_type(handle).fd(fd);
            of_importer.push(allocate(gpu, info.push_next(&mut import), dedicated_to(&image))?);
            of_exporter.push(memory);
        }
        exported.bind_own(&other, of_exporter)?;
        image.bind_own(gpu, of_importer)?;

        theirs.begin()?;
        let copies = video.staged(&mut theirs)?;
        exported.upload(&theirs, &copies, SAMPLED);
        exported.hand_over(&theirs, SAMPLED.1, [other.queue_family, vk::QUEUE_FAMILY_EXTERNAL]);
        theirs.execute()?;
        image.hand_over(commands, SAMPLED.1, [vk::QUEUE_FAMILY_EXTERNAL, gpu.queue_family]);
        image.keep(exported);
        self.0 = Some(other);
        Ok(image)
    }
}

fn require_external(video: &VideoImage, gpu: &Gpu, handle: Handle, name: &str) -> Result<Can> {
    let mut external = vk::PhysicalDeviceExternalImageFormatInfo::default().handle_type(handle);
    video.require(gpu, &video.info(), vk::PhysicalDeviceImageFormatInfo2::default().push_next(&mut external), name)
}

/// Bytes of this process, at an address and of a length that the device can import.
struct HostBytes {
    all: Vec<u8>,
    start: usize,
    length: usize,
}

impl HostBytes {
    fn new(gpu: &Gpu, least: u64) -> Self {
        let limits: vk::PhysicalDeviceExternalMemoryHostPropertiesEXT = gpu.physical().properties();
        let alignment = limits.min_imported_host_pointer_alignment as usize;
        let length = (least as usize).next_multiple_of(alignment);
        let all = vec![0; length + alignment];
        Self { start: all.as_ptr().addr().next_multiple_of(alignment) - all.as_ptr().addr(), all, length }
    }

    fn bytes(&mut self) -> &mut [u8] {
        &mut self.all[self.start..][..self.length]
    }

    /// The bytes must outlive the memory. It is coherent, since nothing maps it and so nothing can flush it.
    fn import(&mut self, gpu: &Rc<Gpu>, video: &VideoImage, types: u32) -> Result<Owned<vk::DeviceMemory>> {
        let (pointer, handle) = (self.bytes().as_mut_ptr().cast(), Handle::HOST_ALLOCATION_EXT);
        let mut offered = vk::MemoryHostPointerPropertiesEXT::default();
        let query = gpu.external_host.fp().get_memory_host_pointer_properties_ext;
        // SAFETY: the pointer is aligned as the device asks.
        gpu.call("vkGetMemoryHostPointerPropertiesEXT", |device| unsafe {
            query(device.handle(), handle, pointer, &mut offered).result()
        })?;
        let kind = memory_type(gpu, types & offered.memory_type_bits, Kind::HOST_COHERENT);
        let kind = kind.ok_or_else(|| video.lack(format!("a coherent memory type with {HOST_NAME}")))?;
        let mut import = vk::ImportMemoryHostPointerInfoEXT::default().handle_type(handle).host_pointer(pointer);
        let info = vk::MemoryAllocateInfo::default().allocation_size(self.length as u64).memory_type_index(kind);
        allocate(gpu, info.push_next(&mut import), None)
    }
}

/// A host pointer cannot be imported into a dedicated allocation.
fn imports_pointers(can: Can) -> bool {
    can.contains(Can::IMPORTABLE) && !can.contains(Can::DEDICATED_ONLY)
}

pub fn from_host(video: &VideoImage, commands: &mut Commands) -> Result<Image> {
    match video.setup.tiling {
        Tiling::Linear => host_image(video, commands),
        Tiling::Optimal => through_host_buffer(video, commands),
    }
}

fn host_image(video: &VideoImage, commands: &mut Commands) -> Result<Image> {
    let (gpu, handle) = (&commands.gpu, Handle::HOST_ALLOCATION_EXT);
    if !imports_pointers(require_external(video, gpu, handle, HOST_NAME)?) {
        return Err(video.lack(HOST_NAME));
    }
    // Declared first, so that a failure frees them last.
    let mut parts: Vec<HostBytes>;
    let mut external = vk::ExternalMemoryImageCreateInfo::default().handle_types(handle);
    let mut image = Image::unbound(gpu, &video.info().push_next(&mut external), Aspect::COLOR, video.plane_count())?;
    let needs = image.requirements(gpu);
    parts = needs.iter().map(|needs| HostBytes::new(gpu, needs.size)).collect_vec();
    let memory = parts.iter_mut().zip(needs).map(|(part, needs)| part.import(gpu, video, needs.memory_type_bits));
    image.bind_own(gpu, memory.collect::<Result<_>>()?)?;

    // An external image cannot begin preinitialised, and leaving its first layout may discard what it holds.
    image.open_to_host(gpu)?;
    for piece in video.pieces()? {
        piece.write_rows(gpu, image.raw(), parts[if video.setup.disjoint { piece.plane } else { 0 }].bytes())?;
    }
    image.transition(commands, (HOST_WRITE, ImageLayout::GENERAL), SAMPLED);
    image.keep(parts);
    Ok(image)
}

fn through_host_buffer(video: &VideoImage, commands: &mut Commands) -> Result<Image> {
    /// A multiple of every texel's size.
    const PIECE_ALIGNMENT: usize = 8;
    let (gpu, handle, usage) = (commands.gpu.clone(), Handle::HOST_ALLOCATION_EXT, vk::BufferUsageFlags::TRANSFER_SRC);
    let (physical, mut offered) = (gpu.physical(), vk::ExternalBufferProperties::default());
    let query = vk::PhysicalDeviceExternalBufferInfo::default().usage(usage).handle_type(handle);
    // SAFETY: the device belongs to the instance, and has the handle type's extension.
    unsafe { physical.instance.get_physical_device_external_buffer_properties(physical.raw, &query, &mut offered) };
    if !imports_pointers(offered.external_memory_properties.external_memory_features) {
        return Err(Failure::Unsupported(format!("the device lacks {HOST_NAME} for buffers")));
    }
    let pieces = video.pieces()?;
    let size: usize = pieces.iter().map(|piece| piece.bytes.len().next_multiple_of(PIECE_ALIGNMENT)).sum();
    let mut external = vk::ExternalMemoryBufferCreateInfo::default().handle_types(handle);
    let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage).push_next(&mut external);
    // SAFETY: the device can import such a buffer.
    let buffer = gpu.create("vkCreateBuffer", |device| unsafe { device.create_buffer(&info, None) })?;
    // SAFETY: the buffer is alive.
    let needs = gpu.run(|device| unsafe { device.get_buffer_memory_requirements(buffer.raw()) });
    let (mut host, mut copies, mut offset) = (HostBytes::new(&gpu, needs.size), Vec::new(), 0);
    for piece in pieces {
        host.bytes()[offset..][..piece.bytes.len()].copy_from_slice(piece.bytes);
        let copy = vk::BufferImageCopy::default().buffer_offset(offset as u64).image_subresource(piece.subresource());
        copies.push((buffer.raw(), copy.image_extent(extent(piece.layout.size).into())));
        offset += piece.bytes.len().next_multiple_of(PIECE_ALIGNMENT);
    }
    let memory = host.import(&gpu, video, needs.memory_type_bits)?;
    // SAFETY: the memory meets the buffer's requirements.
    gpu.call("vkBindBufferMemory", |device| unsafe { device.bind_buffer_memory(buffer.raw(), memory.raw(), 0) })?;
    let image = Image::new(&gpu, &video.info(), Aspect::COLOR, video.plane_count())?;
    image.upload(commands, &copies, SAMPLED);
    commands.keep((buffer, memory, host));
    Ok(image)
}
