//! The logical device, and the wrappers through which all its commands are called and timed.

use std::cell::{Cell, RefCell};
use std::ffi::CString;
use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use ash::prelude::VkResult;
use ash::{ext, khr, vk};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};
use itertools::Itertools;

use chromacheck_core::request::DeviceInfo;

use super::describe::Physical;
use super::failure::{Failure, Result};
use super::feature_chain::FeatureChain;
use super::instance::Instance;

/// Small, because every worker on a machine has blocks of its own.
const MEMORY_BLOCK_BYTES: u64 = 16 << 20;

/// Every object keeps its device alive. An extension's commands may be called only if `info` has the extension.
pub struct Gpu {
    pub info: DeviceInfo,
    pub device: ash::Device,
    pub queue: vk::Queue,
    pub queue_family: u32,
    pub decode_queues: Vec<DecodeQueue>,
    pub allocator: ManuallyDrop<RefCell<Allocator>>,
    pub acceleration: khr::acceleration_structure::Device,
    pub ray_tracing: khr::ray_tracing_pipeline::Device,
    pub mesh: ext::mesh_shader::Device,
    pub push_descriptor: khr::push_descriptor::Device,
    pub descriptor_buffer: ext::descriptor_buffer::Device,
    pub shader_object: ext::shader_object::Device,
    pub host_copy: ext::host_image_copy::Device,
    pub external_fd: khr::external_memory_fd::Device,
    pub external_host: ext::external_memory_host::Device,
    pub video: khr::video_queue::Device,
    pub video_decode: khr::video_decode_queue::Device,
    /// Enabled only where nothing is drawn, since capturing them may change how a driver builds.
    pub statistics: Option<khr::pipeline_executable_properties::Device>,
    addresses: khr::buffer_device_address::Device,
    driver_time: Cell<Duration>,
    physical: vk::PhysicalDevice,
    pub instance: Rc<Instance>,
}

#[derive(Clone, Copy)]
pub struct DecodeQueue {
    pub handle: vk::Queue,
    pub family: u32,
    pub codecs: vk::VideoCodecOperationFlagsKHR,
}

impl Gpu {
    pub fn new(instance: Instance, index: usize) -> anyhow::Result<Rc<Self>> {
        let all = instance.physical_devices()?;
        let raw =
            *all.get(index).with_context(|| format!("there is no device {index}: the loader lists {}", all.len()))?;
        let physical = Physical { instance: &instance.raw, raw };
        let info = physical.describe(index, instance.builds_only)?;
        ensure!(info.has("VK_VERSION_1_1"), "{} has Vulkan {}, and chromacheck needs 1.1", info.name, info.api_version);
        let decoders = if info.builds_only { Vec::new() } else { decode_families(physical, &info) };
        let instance = Rc::new(instance);
        let open = |decoders| Self::open(instance.clone(), raw, info.clone(), decoders);
        // A container may give a process the GPU without its decoder. That must cost only the tests that decode.
        open(&decoders).or_else(|error| if decoders.is_empty() { Err(error) } else { open(&[]) })
    }

    /// Another logical device on the same GPU.
    pub fn sibling(&self) -> Result<Rc<Self>> {
        let opened = Self::open(self.instance.clone(), self.physical, self.info.clone(), &[]);
        opened.map_err(|error| Failure::Error(format!("a second logical device is needed: {error:#}")))
    }

    fn open(
        instance: Rc<Instance>,
        raw: vk::PhysicalDevice,
        info: DeviceInfo,
        decoders: &[DecodeQueue],
    ) -> anyhow::Result<Rc<Self>> {
        let physical = Physical { instance: &instance.raw, raw };
        let queue_family =
            queue_family(physical).with_context(|| format!("{} cannot both draw and compute", info.name))?;
        // A device that has this extension must have its one feature.
        let has_statistics =
            info.builds_only && physical.extensions()?.contains("VK_KHR_pipeline_executable_properties");
        let families = decoders.iter().map(|queue| queue.family).chain([queue_family]).sorted().dedup().collect_vec();
        let device = create_device(physical, &info, &families, has_statistics)?;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: device.clone(),
            physical_device: raw,
            debug_settings: Default::default(),
            buffer_device_address: info.has("bufferDeviceAddress"),
            allocation_sizes: AllocationSizes::new(MEMORY_BLOCK_BYTES, MEMORY_BLOCK_BYTES),
        })?;
        // SAFETY: the device was made with one queue of each of these families.
        let queue = |family| unsafe { device.get_device_queue(family, 0) };
        Ok(Rc::new(Self {
            info,
            queue: queue(queue_family),
            queue_family,
            decode_queues: decoders.iter().map(|&it| DecodeQueue { handle: queue(it.family), ..it }).collect(),
            allocator: ManuallyDrop::new(RefCell::new(allocator)),
            acceleration: khr::acceleration_structure::Device::new(&instance.raw, &device),
            ray_tracing: khr::ray_tracing_pipeline::Device::new(&instance.raw, &device),
            mesh: ext::mesh_shader::Device::new(&instance.raw, &device),
            push_descriptor: khr::push_descriptor::Device::new(&instance.raw, &device),
            descriptor_buffer: ext::descriptor_buffer::Device::new(&instance.raw, &device),
            shader_object: ext::shader_object::Device::new(&instance.raw, &device),
            host_copy: ext::host_image_copy::Device::new(&instance.raw, &device),
            external_fd: khr::external_memory_fd::Device::new(&instance.raw, &device),
            external_host: ext::external_memory_host::Device::new(&instance.raw, &device),
            video: khr::video_queue::Device::new(&instance.raw, &device),
            video_decode: khr::video_decode_queue::Device::new(&instance.raw, &device),
            statistics: has_statistics
                .then(|| khr::pipeline_executable_properties::Device::new(&instance.raw, &device)),
            addresses: khr::buffer_device_address::Device::new(&instance.raw, &device),
            device,
            driver_time: Cell::default(),
            physical: raw,
            instance,
        }))
    }

    pub fn physical(&self) -> Physical<'_> {
        Physical { instance: &self.instance.raw, raw: self.physical }
    }

    /// The flags that every pipeline is made with.
    pub fn pipeline_flags(&self) -> vk::PipelineCreateFlags {
        self.statistics.as_ref().map(|_| vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR).unwrap_or_default()
    }

    pub fn driver_time(&self) -> Duration {
        self.driver_time.get()
    }

    /// Calls the driver, and counts the time.
    pub fn run<T>(&self, command: impl FnOnce(&ash::Device) -> T) -> T {
        let start = Instant::now();
        let answer = command(&self.device);
        self.driver_time.set(self.driver_time.get() + start.elapsed());
        answer
    }

    /// Runs a command that can fail.
    pub fn call<T>(&self, name: &str, command: impl FnOnce(&ash::Device) -> VkResult<T>) -> Result<T> {
        self.run(command).map_err(|result| Failure::of_call(name, result))
    }

    /// The buffer must be bound, and made with the usage `SHADER_DEVICE_ADDRESS`.
    pub fn address_of(&self, buffer: vk::Buffer) -> vk::DeviceAddress {
        let info = vk::BufferDeviceAddressInfo::default().buffer(buffer);
        // SAFETY: that usage requires `bufferDeviceAddress`, which comes with Vulkan 1.2 or else with the extension.
        self.run(|device| unsafe {
            match self.info.has("VK_VERSION_1_2") {
                true => device.get_buffer_device_address(&info),
                false => self.addresses.get_buffer_device_address(&info),
            }
        })
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // SAFETY: every object and allocation holds the `Gpu`, so none is left. The allocator is not used again.
        unsafe {
            ManuallyDrop::drop(&mut self.allocator);
            self.device.destroy_device(None);
        }
    }
}

fn queue_family(physical: Physical) -> Option<u32> {
    // SAFETY: the device belongs to the instance.
    let families = unsafe { physical.instance.get_physical_device_queue_family_properties(physical.raw) };
    let wanted = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
    families.iter().position(|family| family.queue_flags.contains(wanted)).map(|index| index as u32)
}

/// The families that decode, with no handles yet.
fn decode_families(physical: Physical, info: &DeviceInfo) -> Vec<DecodeQueue> {
    if !info.has("VK_KHR_video_decode_queue") {
        return Vec::new();
    }
    // SAFETY: the device belongs to the instance.
    let count = unsafe { physical.instance.get_physical_device_queue_family_properties2_len(physical.raw) };
    let mut video = vec![vk::QueueFamilyVideoPropertiesKHR::default(); count];
    let mut heads = video.iter_mut().map(|it| vk::QueueFamilyProperties2::default().push_next(it)).collect_vec();
    // SAFETY: as above, and the device has the extension for the chained structure.
    unsafe { physical.instance.get_physical_device_queue_family_properties2(physical.raw, &mut heads) };
    let decodes = |head: &vk::QueueFamilyProperties2| {
        head.queue_family_properties.queue_flags.contains(vk::QueueFlags::VIDEO_DECODE_KHR)
    };
    let families = heads.iter().positions(decodes).collect_vec();
    let queue = |index: usize| DecodeQueue {
        handle: vk::Queue::null(),
        family: index as u32,
        codecs: video[index].video_codec_operations,
    };
    families.into_iter().map(queue).collect()
}

fn create_device(
    physical: Physical,
    info: &DeviceInfo,
    families: &[u32],
    has_statistics: bool,
) -> anyhow::Result<ash::Device> {
    let names = info.extensions.iter().map(|name| CString::new(name.as_str()));
    let names = names.collect::<std::result::Result<Vec<_>, _>>()?;
    let mut extensions: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
    extensions.extend(has_statistics.then_some(khr::pipeline_executable_properties::NAME.as_ptr()));
    let mut capture =
        vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default().pipeline_executable_info(true);
    let mut features = FeatureChain::new(|name| info.has(name));
    features.switch_on(&info.features);
    let queue =
        |&family: &u32| vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0]);
    let queues = families.iter().map(queue).collect_vec();
    let create = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .push_next(features.head());
    let create = if has_statistics { create.push_next(&mut capture) } else { create };
    // SAFETY: the device reported each of these extensions and features.
    let device = unsafe { physical.instance.create_device(physical.raw, &create, None) };
    Ok(device.map_err(|result| Failure::of_call("vkCreateDevice", result))?)
}
