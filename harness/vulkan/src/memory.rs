//! Device memory allocations and buffers.

use std::rc::Rc;

use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use chromacheck_core::request::Tiling;

use super::failure::{Failure, Result};
use super::gpu::Gpu;
use super::owned::Owned;

/// The largest alignment that a device may ask of an offset or an address in a buffer.
pub const ALIGNMENT: u64 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Device,
    /// Mapped and coherent, and cached where the device offers that: reading uncached memory is very slow.
    Host,
}

pub struct Memory {
    allocation: Allocation,
    gpu: Rc<Gpu>,
}

impl Memory {
    /// For a buffer, pass linear `tiling`.
    pub fn new(gpu: &Rc<Gpu>, requirements: vk::MemoryRequirements, place: Place, tiling: Tiling) -> Result<Self> {
        let wanted = AllocationCreateDesc {
            name: "",
            requirements: requirements.alignment(requirements.alignment.max(ALIGNMENT)),
            location: match place {
                Place::Device => MemoryLocation::GpuOnly,
                Place::Host => MemoryLocation::GpuToCpu,
            },
            linear: tiling == Tiling::Linear,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        };
        let allocation = gpu.run(|_| gpu.allocator.borrow_mut().allocate(&wanted));
        let failed =
            |error| Failure::Error(format!("cannot allocate {} bytes for the device: {error}", requirements.size));
        Ok(Self { allocation: allocation.map_err(failed)?, gpu: gpu.clone() })
    }

    /// That of a linear image is put where the host can write it.
    pub fn for_image(gpu: &Rc<Gpu>, requirements: vk::MemoryRequirements, tiling: Tiling) -> Result<Self> {
        Self::new(gpu, requirements, if tiling == Tiling::Linear { Place::Host } else { Place::Device }, tiling)
    }

    /// The memory object, and the offset in it.
    pub fn location(&self) -> (vk::DeviceMemory, u64) {
        // SAFETY: callers only bind the handle; they neither map nor free it.
        (unsafe { self.allocation.memory() }, self.allocation.offset())
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        self.allocation.mapped_slice_mut().expect("only host memory is read or written, and it is mapped")
    }

    pub fn size(&self) -> u64 {
        self.allocation.size()
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let allocation = std::mem::take(&mut self.allocation);
        let freed = self.gpu.run(|_| self.gpu.allocator.borrow_mut().free(allocation));
        freed.expect("the allocator takes back what it gave");
    }
}

/// The first of `types` that has these properties.
pub fn memory_type(gpu: &Gpu, types: u32, properties: vk::MemoryPropertyFlags) -> Option<u32> {
    let physical = gpu.physical();
    // SAFETY: the device belongs to the instance.
    let offered = unsafe { physical.instance.get_physical_device_memory_properties(physical.raw) };
    let has_them = |index: u32| offered.memory_types[index as usize].property_flags.contains(properties);
    (0..offered.memory_type_count).find(|&index| types >> index & 1 == 1 && has_them(index))
}

/// A memory object that is shared with nothing, for what the allocator cannot do.
pub fn allocate(
    gpu: &Rc<Gpu>,
    info: vk::MemoryAllocateInfo,
    dedicated_to: Option<vk::Image>,
) -> Result<Owned<vk::DeviceMemory>> {
    let mut dedicated = dedicated_to.map(|image| vk::MemoryDedicatedAllocateInfo::default().image(image));
    let info = dedicated.as_mut().map_or(info, |dedicated| info.push_next(dedicated));
    // SAFETY: the caller has the size and the type from the requirements of what is to be bound.
    gpu.create("vkAllocateMemory", |device| unsafe { device.allocate_memory(&info, None) })
}

pub struct Buffer {
    pub handle: Owned<vk::Buffer>,
    pub memory: Memory,
    pub size: u64,
    /// Zero on a device that has no buffer addresses.
    pub address: vk::DeviceAddress,
}

impl Buffer {
    pub fn new(gpu: &Rc<Gpu>, size: u64, mut usage: vk::BufferUsageFlags, place: Place) -> Result<Self> {
        if gpu.info.has("bufferDeviceAddress") {
            usage |= vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
        }
        Self::of(gpu, &vk::BufferCreateInfo::default().size(size).usage(usage), place)
    }

    pub fn of(gpu: &Rc<Gpu>, info: &vk::BufferCreateInfo, place: Place) -> Result<Self> {
        let (size, addressable) = (info.size, info.usage.contains(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS));
        // SAFETY: callers name only usages whose features are enabled.
        let handle = gpu.create("vkCreateBuffer", |device| unsafe { device.create_buffer(info, None) })?;
        // SAFETY: the buffer is alive.
        let requirements = gpu.run(|device| unsafe { device.get_buffer_memory_requirements(handle.raw()) });
        let memory = Memory::new(gpu, requirements, place, Tiling::Linear)?;
        let (block, offset) = memory.location();
        // SAFETY: the memory meets the buffer's requirements.
        gpu.call("vkBindBufferMemory", |device| unsafe { device.bind_buffer_memory(handle.raw(), block, offset) })?;
        let address = if addressable { gpu.address_of(handle.raw()) } else { 0 };
        Ok(Self { handle, memory, size, address })
    }
}
