//! The device, and objects that are destroyed together.

use std::cell::RefCell;
use std::ffi::CStr;
use std::sync::Mutex;

use ash::{ext, khr, vk};

use crate::addresses;
use crate::options::has;

pub struct Gpu {
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    pub queue: Mutex<vk::Queue>,
}

impl Gpu {
    pub unsafe fn new(entry: &ash::Entry) -> Self {
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let extensions = [ext::debug_utils::NAME.as_ptr()];
        let info =
            vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&extensions);
        let instance = entry.create_instance(&info, None).unwrap();
        let physical = instance.enumerate_physical_devices().unwrap()[0];

        let extensions = [
            (has("khr"), khr::sampler_ycbcr_conversion::NAME),
            (has("khr"), khr::synchronization2::NAME),
            (has("push"), khr::push_descriptor::NAME),
            (has("buffer"), ext::descriptor_buffer::NAME),
            (has("library"), khr::pipeline_library::NAME),
            (has("library"), ext::graphics_pipeline_library::NAME),
            (has("object"), ext::shader_object::NAME),
            (has("second"), khr::maintenance6::NAME),
            (has("inline"), khr::maintenance5::NAME),
            (has("rgba10x6"), ext::rgba10x6_formats::NAME),
            (has("address"), addresses::NAME),
        ];
        let extensions: Vec<_> = extensions.iter().filter(|(is_on, _)| *is_on).map(|(_, name)| name.as_ptr()).collect();
        let mut v11 = vk::PhysicalDeviceVulkan11Features::default().sampler_ycbcr_conversion(true);
        let mut v12 = vk::PhysicalDeviceVulkan12Features::default()
            .buffer_device_address(true)
            .descriptor_binding_sampled_image_update_after_bind(true);
        let mut v13 = vk::PhysicalDeviceVulkan13Features::default()
            .dynamic_rendering(true)
            .synchronization2(true)
            .inline_uniform_block(true);
        let mut buffer = vk::PhysicalDeviceDescriptorBufferFeaturesEXT::default().descriptor_buffer(true);
        let mut library =
            vk::PhysicalDeviceGraphicsPipelineLibraryFeaturesEXT::default().graphics_pipeline_library(true);
        let mut object = vk::PhysicalDeviceShaderObjectFeaturesEXT::default().shader_object(true);
        let mut inline = vk::PhysicalDeviceMaintenance5FeaturesKHR::default().maintenance5(true);
        let mut deep =
            vk::PhysicalDeviceRGBA10X6FormatsFeaturesEXT::default().format_rgba10x6_without_y_cb_cr_sampler(true);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let mut info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        info = info.push_next(&mut v11).push_next(&mut v12).push_next(&mut v13);
        let mut address = addresses::FEATURES;
        let features: [(_, &mut dyn vk::ExtendsDeviceCreateInfo); 6] = [
            ("address", &mut address),
            ("buffer", &mut buffer),
            ("library", &mut library),
            ("object", &mut object),
            ("inline", &mut inline),
            ("rgba10x6", &mut deep),
        ];
        for (_, feature) in features.into_iter().filter(|(option, _)| has(option)) {
            info = info.push_next(feature);
        }
        let device = instance.create_device(physical, &info, None).unwrap();
        Self { queue: Mutex::new(device.get_device_queue(0, 0)), instance, physical, device }
    }

    pub unsafe fn name<H: vk::Handle + Copy>(&self, handle: H, name: &CStr) -> H {
        let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle).object_name(name);
        ext::debug_utils::Device::new(&self.instance, &self.device).set_debug_utils_object_name(&info).unwrap();
        handle
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        unsafe {
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}

type Destroy<H> = unsafe fn(&ash::Device, H, Option<&vk::AllocationCallbacks>);

pub struct Scope<'g> {
    pub gpu: &'g Gpu,
    pub device: &'g ash::Device,
    endings: RefCell<Vec<Box<dyn FnOnce() + 'g>>>,
}

#[derive(Clone, Copy)]
pub struct Buffer {
    pub handle: vk::Buffer,
    pub memory: vk::DeviceMemory,
    pub bytes: *mut u8,
    pub address: u64,
}

impl<'g> Scope<'g> {
    pub fn new(gpu: &'g Gpu) -> Self {
        Self { gpu, device: &gpu.device, endings: RefCell::default() }
    }

    pub fn at_end(&self, ending: impl FnOnce() + 'g) {
        self.endings.borrow_mut().push(Box::new(ending));
    }

    pub unsafe fn own<H: Copy + 'g>(&self, made: ash::prelude::VkResult<H>, destroy: Destroy<H>) -> H {
        let (handle, device) = (made.unwrap(), self.device);
        self.at_end(move || destroy(device, handle, None));
        handle
    }

    pub unsafe fn memory(&self, needs: vk::MemoryRequirements, wanted: vk::MemoryPropertyFlags) -> vk::DeviceMemory {
        let types = self.gpu.instance.get_physical_device_memory_properties(self.gpu.physical).memory_types;
        let fits = |&index: &u32| {
            needs.memory_type_bits >> index & 1 == 1 && types[index as usize].property_flags.contains(wanted)
        };
        let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index((0..32).find(fits).unwrap());
        self.own(self.device.allocate_memory(&info.push_next(&mut flags), None), ash::Device::free_memory)
    }

    pub unsafe fn buffer(&self, size: usize, usage: vk::BufferUsageFlags) -> Buffer {
        let info = vk::BufferCreateInfo::default()
            .size(size as u64)
            .usage(usage | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS);
        let handle = self.own(self.device.create_buffer(&info, None), ash::Device::destroy_buffer);
        let host = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let memory = self.memory(self.device.get_buffer_memory_requirements(handle), host);
        self.device.bind_buffer_memory(handle, memory, 0).unwrap();
        let address = self.device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(handle));
        Buffer { handle, memory, bytes: self.map(memory), address }
    }

    pub unsafe fn map(&self, memory: vk::DeviceMemory) -> *mut u8 {
        self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default()).unwrap().cast()
    }

    pub unsafe fn command_buffer(&self, level: vk::CommandBufferLevel) -> vk::CommandBuffer {
        let info = vk::CommandPoolCreateInfo::default().flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
        let pool = self.own(self.device.create_command_pool(&info, None), ash::Device::destroy_command_pool);
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).level(level).command_buffer_count(1);
        self.device.allocate_command_buffers(&info).unwrap()[0]
    }

    /// Ends the command buffer, submits it and waits.
    pub unsafe fn submit(&self, commands: vk::CommandBuffer) {
        self.device.end_command_buffer(commands).unwrap();
        let queue = self.gpu.queue.lock().unwrap();
        if has("khr") {
            let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(commands)];
            let submit = [vk::SubmitInfo2::default().command_buffer_infos(&buffers)];
            let khr = khr::synchronization2::Device::new(&self.gpu.instance, self.device);
            khr.queue_submit2(*queue, &submit, vk::Fence::null()).unwrap();
        } else {
            let buffers = [commands];
            self.device
                .queue_submit(*queue, &[vk::SubmitInfo::default().command_buffers(&buffers)], vk::Fence::null())
                .unwrap();
        }
        self.device.queue_wait_idle(*queue).unwrap();
    }

    /// Waits for everything before it, and may take an image from no layout to the general one.
    pub unsafe fn barrier(&self, commands: vk::CommandBuffer, fresh: Option<vk::Image>) {
        let (all, access) =
            (vk::PipelineStageFlags::ALL_COMMANDS, vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
        let memory = [vk::MemoryBarrier::default().src_access_mask(access).dst_access_mask(access)];
        let image = vk::ImageMemoryBarrier::default()
            .dst_access_mask(access)
            .new_layout(vk::ImageLayout::GENERAL)
            .subresource_range(whole(vk::ImageAspectFlags::COLOR));
        let images = Vec::from_iter(fresh.map(|it| image.image(it)));
        self.device.cmd_pipeline_barrier(commands, all, all, Default::default(), &memory, &[], &images);
    }
}

impl Drop for Scope<'_> {
    fn drop(&mut self) {
        self.endings.take().into_iter().rev().for_each(|ending| ending());
    }
}

pub fn whole(aspect: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1)
}
