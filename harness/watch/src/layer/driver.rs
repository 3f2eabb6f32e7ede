//! The layer's own questions to the driver. None of them changes anything that the program can see.

use std::ffi::{CStr, c_char};
use std::ptr::null;

use super::json::{Json, hex, object};
use super::vk::{self, Command, Dispatchable, Handle, Opaque, VkResult};

pub type GetProcAddr = unsafe extern "system" fn(Dispatchable, *const c_char) -> Option<Command>;

/// An instance extension's command on a device, which the loader asks the instance for.
pub const SET_NAME: &CStr = c"vkSetDebugUtilsObjectNameEXT";
const VULKAN_1_1: u32 = (1 << 22) | (1 << 12);

/// An instance or a device, and the next layer's way to its commands.
#[derive(Clone, Copy)]
pub struct Link {
    pub handle: Dispatchable,
    pub get_proc_addr: GetProcAddr,
}

impl Link {
    pub fn command(self, name: &CStr) -> Option<Command> {
        // SAFETY: the loader gave this function for this handle.
        unsafe { (self.get_proc_addr)(self.handle, name.as_ptr()) }
    }

    /// # Safety
    ///
    /// `F` must be the function pointer type of that command.
    pub unsafe fn typed<F>(self, name: &CStr) -> Option<F> {
        // SAFETY: the caller's promise.
        self.command(name).map(|command| unsafe { std::mem::transmute_copy(&command) })
    }
}

pub type Destroy = unsafe extern "system" fn(Dispatchable, Opaque);
type Query<T> = unsafe extern "system" fn(Dispatchable, *mut T);

/// The next layer's commands that this one calls on an instance and its physical devices.
///
/// They must be looked up inside `vkCreateInstance`. Later, older loaders such as 1.3.239 give the *first* layer's,
/// so a call would pass through the layers above this one again.
#[derive(Clone, Copy)]
pub struct InstanceCommands {
    pub destroy: Option<Destroy>,
    pub set_name: Option<Command>,
    properties: Option<Query<vk::PhysicalDeviceProperties>>,
    /// `None` unless the program asked for Vulkan 1.1.
    properties2: Option<Query<vk::PhysicalDeviceProperties2>>,
    memory_properties: Option<Query<vk::PhysicalDeviceMemoryProperties>>,
    family_properties: Option<unsafe extern "system" fn(Dispatchable, &mut u32, *mut vk::QueueFamilyProperties)>,
    format_properties: Option<unsafe extern "system" fn(Dispatchable, i32, &mut vk::FormatProperties)>,
    image_properties: Option<
        unsafe extern "system" fn(Dispatchable, i32, i32, i32, u32, u32, &mut vk::ImageFormatProperties) -> VkResult,
    >,
    surface_capabilities:
        Option<unsafe extern "system" fn(Dispatchable, Handle, &mut vk::SurfaceCapabilitiesKHR) -> VkResult>,
    format_properties2: Option<unsafe extern "system" fn(Dispatchable, i32, *mut vk::FormatProperties2)>,
}

impl InstanceCommands {
    pub fn new(link: Link, api_version: u32) -> Self {
        let is_1_1 = api_version >= VULKAN_1_1;
        // It is called only for a conversion, which on Vulkan 1.0 needs the extension that has this command.
        let format =
            if is_1_1 { c"vkGetPhysicalDeviceFormatProperties2" } else { c"vkGetPhysicalDeviceFormatProperties2KHR" };
        // SAFETY: each member has its command's type.
        unsafe {
            Self {
                destroy: link.typed(c"vkDestroyInstance"),
                set_name: link.command(SET_NAME),
                properties: link.typed(c"vkGetPhysicalDeviceProperties"),
                properties2: link.typed(c"vkGetPhysicalDeviceProperties2").filter(|_| is_1_1),
                memory_properties: link.typed(c"vkGetPhysicalDeviceMemoryProperties"),
                family_properties: link.typed(c"vkGetPhysicalDeviceQueueFamilyProperties"),
                format_properties: link.typed(c"vkGetPhysicalDeviceFormatProperties"),
                image_properties: link.typed(c"vkGetPhysicalDeviceImageFormatProperties"),
                surface_capabilities: link.typed(c"vkGetPhysicalDeviceSurfaceCapabilitiesKHR"),
                format_properties2: link.typed(format),
            }
        }
    }
}

pub struct Driver {
    pub instance: InstanceCommands,
    pub physical: Dispatchable,
    /// A device's commands may be looked up at any time, since the last link asks the driver itself.
    pub device: Link,
    pub abilities: Abilities,
}

/// What the program has enabled on the device, and what the layer may do with it.
#[derive(Default)]
pub struct Abilities {
    pub takes_pictures: bool,
    pub has_modifiers: bool,
    pub has_conversion_feature: bool,
    /// Whether a view may be given a usage of its own.
    pub has_view_usage: bool,
    /// Of those that can run shaders.
    pub has_several_queues: bool,
}

impl Driver {
    /// The device's properties, and a `T` of further ones unless the instance or the device has only Vulkan 1.0.
    fn properties<T: vk::Tagged + Copy>(&self) -> Option<(vk::PhysicalDeviceProperties, Option<T>)> {
        let mut extra: T = vk::blank(null());
        let mut all: vk::PhysicalDeviceProperties2 = vk::blank((&raw mut extra).cast_const().cast());
        // SAFETY: the structure is whole.
        unsafe { self.instance.properties?(self.physical, &raw mut all.properties) };
        let query = self.instance.properties2.filter(|_| all.properties.api_version >= VULKAN_1_1);
        // SAFETY: the chain is made of whole structures that outlive the call.
        let filled = query.map(|query| unsafe { query(self.physical, &raw mut all) });
        Some((all.properties, filled.map(|()| extra)))
    }

    pub fn describe(&self) -> Option<Json> {
        let (properties, id) = self.properties::<vk::PhysicalDeviceIDProperties>()?;
        let name = CStr::from_bytes_until_nul(&properties.device_name).ok()?.to_string_lossy().into_owned();
        Some(object! { name: name, uuid: id.map(|id| hex(id.device_uuid.into_iter().map(Some))) })
    }

    /// The sizes of a combined descriptor's image part and of the whole, if the device keeps an array's images apart
    /// from its samplers. The program must use descriptor buffers.
    pub fn split_descriptor(&self) -> Option<[usize; 2]> {
        let it = self.properties::<vk::PhysicalDeviceDescriptorBufferPropertiesEXT>()?.1?;
        let sizes = [it.sampled_image_descriptor_size, it.combined_image_sampler_descriptor_size];
        (it.combined_image_sampler_descriptor_single_array == 0).then_some(sizes)
    }

    /// Whether both the instance and the device have Vulkan 1.1.
    pub fn has_1_1(&self) -> bool {
        self.properties::<vk::PhysicalDeviceIDProperties>().is_some_and(|(_, further)| further.is_some())
    }

    /// The property flags of each memory type.
    pub fn memory_types(&self) -> Option<Vec<u32>> {
        // SAFETY: the structure holds only numbers, and is whole.
        let properties = unsafe {
            let mut properties: vk::PhysicalDeviceMemoryProperties = std::mem::zeroed();
            self.instance.memory_properties?(self.physical, &raw mut properties);
            properties
        };
        Some(
            properties
                .memory_types
                .iter()
                .take(properties.memory_type_count as usize)
                .map(|it| it.property_flags)
                .collect(),
        )
    }

    /// The flags of each queue family.
    pub fn family_flags(&self) -> Option<Vec<u32>> {
        let (query, mut count) = (self.instance.family_properties?, 0);
        // SAFETY: the structure holds only numbers, and the driver is told the array's length.
        unsafe {
            query(self.physical, &mut count, std::ptr::null_mut());
            let mut families: Vec<vk::QueueFamilyProperties> = vec![std::mem::zeroed(); count as usize];
            query(self.physical, &mut count, families.as_mut_ptr());
            Some(families.iter().map(|it| it.queue_flags).collect())
        }
    }

    /// The features of a format with any tiling but a modifier's.
    fn features(&self, format: i32, tiling: i32) -> Option<u32> {
        let mut it = vk::FormatProperties { linear_tiling_features: 0, optimal_tiling_features: 0, buffer_features: 0 };
        // SAFETY: the structure is whole.
        unsafe { self.instance.format_properties?(self.physical, format, &mut it) };
        [(vk::tiling::OPTIMAL, it.optimal_tiling_features), (vk::tiling::LINEAR, it.linear_tiling_features)]
            .into_iter()
            .find_map(|(own, features)| (own == tiling).then_some(features))
    }

    /// With a modifier, only the image's usage says so.
    pub fn can_sample(&self, format: i32, tiling: i32) -> bool {
        self.features(format, tiling).is_none_or(|features| features & vk::feature::SAMPLED_IMAGE != 0)
    }

    /// Whether the device can make this image, whose usage has `TRANSFER_SRC`, and copy from it.
    pub fn can_copy_from(&self, info: &vk::ImageCreateInfo) -> bool {
        let &vk::ImageCreateInfo { format, image_type, tiling, usage, flags, .. } = info;
        let has_feature = self.features(format, tiling).is_some_and(|it| it & vk::feature::TRANSFER_SRC != 0);
        let Some(query) = self.instance.image_properties.filter(|_| has_feature) else { return false };
        // SAFETY: the structure holds only numbers, and is whole.
        let (result, most) = unsafe {
            let mut most: vk::ImageFormatProperties = std::mem::zeroed();
            (query(self.physical, format, image_type, tiling, usage, flags, &mut most), most)
        };
        result == vk::result::SUCCESS
            && info.extent.iter().zip(most.max_extent).all(|(side, most)| *side <= most)
            && info.mip_levels <= most.max_mip_levels
            && info.array_layers <= most.max_array_layers
    }

    /// What a swapchain's images on this surface may be used for.
    pub fn surface_usage(&self, surface: Handle) -> u32 {
        // SAFETY: the structure holds only numbers, and the program is making a swapchain for this surface.
        unsafe {
            let mut it: vk::SurfaceCapabilitiesKHR = std::mem::zeroed();
            let result = self.instance.surface_capabilities.map(|query| query(self.physical, surface, &mut it));
            if result == Some(vk::result::SUCCESS) { it.supported_usage_flags } else { 0 }
        }
    }

    pub fn format_features(&self, format: i32) -> Option<Json> {
        // SAFETY: it holds only numbers.
        let mut modifiers: [vk::DrmFormatModifierPropertiesEXT; 256] = unsafe { std::mem::zeroed() };
        let mut list: vk::DrmFormatModifierPropertiesListEXT = vk::blank(null());
        list.drm_format_modifier_count = modifiers.len() as u32;
        list.p_drm_format_modifier_properties = modifiers.as_mut_ptr();
        let mut all: vk::FormatProperties2 =
            vk::blank(if self.abilities.has_modifiers { (&raw mut list).cast_const().cast() } else { null() });
        // SAFETY: the chain and the array outlive the call, and the driver is told the array's length.
        unsafe { self.instance.format_properties2?(self.physical, format, &raw mut all) };
        Some(object! {
            optimal: all.format_properties.optimal_tiling_features,
            linear: all.format_properties.linear_tiling_features,
            modifiers: modifiers.iter().fold(0, |union, it| union | it.drm_format_modifier_tiling_features),
        })
    }

    /// The layout must be one for descriptor buffers.
    pub fn binding_offset(&self, layout: Handle, binding: u32) -> Option<u64> {
        type Get = unsafe extern "system" fn(Dispatchable, Handle, u32, *mut u64);
        let (name, mut offset) = (c"vkGetDescriptorSetLayoutBindingOffsetEXT", 0);
        // SAFETY: that is the command's type, and the layout has this binding.
        unsafe { self.device.typed::<Get>(name)?(self.device.handle, layout, binding, &raw mut offset) };
        Some(offset)
    }

    /// Maps the memory just long enough to copy from it.
    ///
    /// # Safety
    ///
    /// The memory must be host-visible and hold the range, and the program must not map or free it meanwhile.
    pub unsafe fn read_unmapped(&self, memory: Handle, offset: usize, length: usize) -> Option<Vec<u8>> {
        type Map = unsafe extern "system" fn(Dispatchable, Handle, u64, u64, u32, *mut *const u8) -> VkResult;
        type Unmap = unsafe extern "system" fn(Dispatchable, Handle);
        // SAFETY: those are the commands' types, and the rest is the caller's promise.
        unsafe {
            let (map, unmap) =
                (self.device.typed::<Map>(c"vkMapMemory")?, self.device.typed::<Unmap>(c"vkUnmapMemory")?);
            let mut start = null();
            let result = map(self.device.handle, memory, 0, (offset + length) as u64, 0, &raw mut start);
            (result == vk::result::SUCCESS).then(|| {
                let bytes = std::slice::from_raw_parts(start.add(offset), length).to_vec();
                unmap(self.device.handle, memory);
                bytes
            })
        }
    }
}
