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

pub struct Buffer {
    pub handle: Owned<vk::Buffer>,
    pub memory: Memory,
    pub size: u64,
    /// Zero on a device that has no buffer addresses.
    pub address: vk::DeviceAddress,
}

impl Buffer {
    pub fn new(gpu: &Rc<Gpu>, size: u64, mut usage: vk::BufferUsageFlags, place: Place) -> Result<Self> {
        let addressable = gpu.info.has("bufferDeviceAddress");
        if addressable {
            usage |= vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
        }
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        // SAFETY: callers name only usages whose features are enabled.
        let handle = gpu.create("vkCreateBuffer", |device| unsafe { device.create_buffer(&info, None) })?;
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
