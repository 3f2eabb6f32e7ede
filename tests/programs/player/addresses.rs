//! Two commands of `VK_KHR_device_address_commands`, which is newer than ash.

use std::ffi::{CStr, c_void};
use std::mem::transmute;

use ash::vk::{self, StructureType};

use crate::gpu::{Gpu, Scope};

pub const NAME: &CStr = c"VK_KHR_device_address_commands";

#[repr(C)]
pub struct Chained<T>(StructureType, *const c_void, T);

pub const FEATURES: Chained<vk::Bool32> = Chained(StructureType::from_raw(1_000_318_006), std::ptr::null(), vk::TRUE);

unsafe impl vk::ExtendsDeviceCreateInfo for Chained<vk::Bool32> {}

#[repr(C)]
struct DrawIndirect {
    address_size_and_stride: [u64; 3],
    flags: u32,
    count: u32,
}

unsafe fn command(gpu: &Gpu, name: &CStr) -> unsafe extern "system" fn() {
    gpu.instance.get_device_proc_addr(gpu.device.handle(), name.as_ptr()).unwrap()
}

pub unsafe fn update(gpu: &Gpu, commands: vk::CommandBuffer, address: u64, bytes: &[u8]) {
    let update: unsafe extern "system" fn(vk::CommandBuffer, &[u64; 2], u32, u64, *const u8) =
        transmute(command(gpu, c"vkCmdUpdateMemoryKHR"));
    update(commands, &[address, bytes.len() as u64], 0, bytes.len() as u64, bytes.as_ptr());
}

/// One triangle.
pub unsafe fn draw(scope: &Scope, commands: vk::CommandBuffer) {
    let counts = scope.buffer(16, vk::BufferUsageFlags::INDIRECT_BUFFER);
    counts.bytes.cast::<[u32; 4]>().write([3, 1, 0, 0]);
    let info = DrawIndirect { address_size_and_stride: [counts.address, 16, 16], flags: 0, count: 1 };
    let draw: unsafe extern "system" fn(vk::CommandBuffer, &Chained<DrawIndirect>) =
        transmute(command(scope.gpu, c"vkCmdDrawIndirect2KHR"));
    draw(commands, &Chained(StructureType::from_raw(1_000_318_009), std::ptr::null(), info));
}
