//! The layer's side of the loader's interface: its place in the chain of each instance and device.

use std::ffi::{CStr, CString, c_char};
use std::panic::catch_unwind;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::devices::{Device, State};
use super::driver::{Abilities, Destroy, Driver, GetProcAddr, InstanceCommands, Link, SET_NAME};
use super::hooks::{self, as_command};
use super::journal::Journal;
use super::vk::result::{ERROR_INITIALIZATION_FAILED, SUCCESS};
use super::vk::structure_type::{LOADER_DEVICE_CREATE_INFO, LOADER_INSTANCE_CREATE_INFO};
use super::vk::{self, Command, Dispatchable, Opaque, Ptr, VkResult};

/// Names the folder to record in. Without it the layer only passes calls on.
const FOLDER_VARIABLE: &str = "CHROMACHECK_RECORDING";
/// Names the folder for pictures. Without it the layer reads no image, and passes every call on unchanged.
const PICTURES_VARIABLE: &str = "CHROMACHECK_PICTURES";
const INTERFACE_VERSION: u32 = 2;

/// Extensions with which a shader can sample a video unseen, or differently.
const NOT_FOLLOWED: [(&str, &str); 9] = [
    ("VK_EXT_descriptor_heap", "descriptor heaps (VK_EXT_descriptor_heap is enabled)"),
    ("VK_EXT_device_generated_commands", "generated commands (VK_EXT_device_generated_commands is enabled)"),
    ("VK_NV_device_generated_commands", "generated commands (VK_NV_device_generated_commands is enabled)"),
    ("VK_NV_ray_tracing", "NVIDIA's first ray tracing (VK_NV_ray_tracing is enabled)"),
    ("VK_NVX_image_view_handle", "views that are reached by number (VK_NVX_image_view_handle is enabled)"),
    ("VK_AMDX_shader_enqueue", "work graphs (VK_AMDX_shader_enqueue is enabled)"),
    ("VK_HUAWEI_cluster_culling_shader", "cluster draws (VK_HUAWEI_cluster_culling_shader is enabled)"),
    ("VK_QCOM_tile_shading", "tile dispatches (VK_QCOM_tile_shading is enabled)"),
    ("VK_QCOM_ycbcr_degamma", "sRGB decoding in a conversion (VK_QCOM_ycbcr_degamma is enabled)"),
];

/// `VkNegotiateLayerInterface`. This and the next two are from vk_layer.h, which ash does not cover.
#[repr(C)]
struct Negotiation {
    s_type: i32,
    p_next: Opaque,
    version: u32,
    get_instance_proc_addr: Option<GetProcAddr>,
    get_device_proc_addr: Option<GetProcAddr>,
    get_physical_device_proc_addr: Option<GetProcAddr>,
}

/// The start of `VkLayerInstanceCreateInfo` and of `VkLayerDeviceCreateInfo`.
#[repr(C)]
struct LayerCreateInfo {
    s_type: i32,
    p_next: *mut LayerCreateInfo,
    /// 0 where the next member is the link.
    function: i32,
    link: *const LayerLink,
}

/// `VkLayerDeviceLink`, and `VkLayerInstanceLink` up to its last member.
#[repr(C)]
#[derive(Clone, Copy)]
struct LayerLink {
    p_next: *const LayerLink,
    get_instance_proc_addr: GetProcAddr,
    get_device_proc_addr: Option<GetProcAddr>,
}

#[derive(Clone, Copy)]
struct Instance {
    key: usize,
    link: Link,
    commands: InstanceCommands,
}

fn instances() -> MutexGuard<'static, Vec<Instance>> {
    static INSTANCES: Mutex<Vec<Instance>> = Mutex::new(Vec::new());
    INSTANCES.lock().unwrap_or_else(PoisonError::into_inner)
}

fn instance_of(key: usize) -> Option<Instance> {
    instances().iter().copied().find(|instance| instance.key == key)
}

#[unsafe(no_mangle)]
extern "system" fn vkNegotiateLoaderLayerInterfaceVersion(negotiation: &mut Negotiation) -> VkResult {
    if negotiation.version < INTERFACE_VERSION {
        return ERROR_INITIALIZATION_FAILED;
    }
    // This library has a `std` of its own, so the program's panics are not affected.
    std::panic::set_hook(Box::new(|_| {}));
    negotiation.version = INTERFACE_VERSION;
    negotiation.get_instance_proc_addr = Some(get_instance_proc_addr);
    negotiation.get_device_proc_addr = Some(get_device_proc_addr);
    negotiation.get_physical_device_proc_addr = None;
    SUCCESS
}

/// Takes this layer's link from a create info's chain, and leaves the next for the layer below.
fn take_link(chain: Ptr<vk::BaseInStructure>, s_type: i32) -> Option<LayerLink> {
    let mut info = chain.raw().cast_mut().cast::<LayerCreateInfo>();
    // SAFETY: every structure in a chain starts with a tag and a pointer. Those with this tag are the loader's, which
    // it has each layer advance in this way.
    unsafe {
        while !info.is_null() && ((*info).s_type != s_type || (*info).function != 0) {
            info = (*info).p_next;
        }
        let link = *info.as_ref()?.link.as_ref()?;
        (*info).link = link.p_next;
        Some(link)
    }
}

/// The hook for a command that the next layer has, or else whatever that layer gives.
fn hooked(next: Command, name: &CStr) -> Option<Command> {
    hooks::names().position(|hook| hook.as_bytes() == name.to_bytes()).and_then(hooks::function).or(Some(next))
}

unsafe extern "system" fn get_instance_proc_addr(instance: Dispatchable, name: *const c_char) -> Option<Command> {
    // SAFETY: Vulkan's names end in a zero.
    let name = unsafe { CStr::from_ptr(name) };
    // SAFETY: for any command but the layer's own, the instance is null or alive.
    let known = || instance_of(unsafe { instance.key() });
    match name.to_str().unwrap_or_default() {
        "vkGetInstanceProcAddr" => as_command(get_instance_proc_addr as *const ()),
        "vkGetDeviceProcAddr" => as_command(get_device_proc_addr as *const ()),
        "vkCreateInstance" => as_command(create_instance as *const ()),
        "vkDestroyInstance" => as_command(destroy_instance as *const ()),
        "vkCreateDevice" => as_command(create_device as *const ()),
        _ if name == SET_NAME => hooked(known()?.commands.set_name?, name),
        _ => Link { handle: instance, ..known()?.link }.command(name),
    }
}

unsafe extern "system" fn get_device_proc_addr(device: Dispatchable, name: *const c_char) -> Option<Command> {
    // SAFETY: Vulkan's names end in a zero.
    let name = unsafe { CStr::from_ptr(name) };
    match name.to_bytes() {
        b"vkGetDeviceProcAddr" => as_command(get_device_proc_addr as *const ()),
        b"vkDestroyDevice" => as_command(destroy_device as *const ()),
        // SAFETY: the device is alive.
        _ => hooked(Device::of(unsafe { device.key() })?.link.command(name)?, name),
    }
}

unsafe extern "system" fn create_instance(
    info: Ptr<vk::InstanceCreateInfo>,
    allocator: Opaque,
    instance: Ptr<Dispatchable>,
) -> VkResult {
    type Create = unsafe extern "system" fn(Ptr<vk::InstanceCreateInfo>, Opaque, Ptr<Dispatchable>) -> VkResult;
    let create = || {
        let get_proc_addr = take_link(info.get()?.p_next, LOADER_INSTANCE_CREATE_INFO)?.get_instance_proc_addr;
        let global = Link { handle: Dispatchable::NULL, get_proc_addr };
        // SAFETY: that is the command's type, and it gets the same arguments.
        let result = unsafe { global.typed::<Create>(c"vkCreateInstance")?(info, allocator, instance) };
        if result == SUCCESS {
            let link = Link { handle: *instance.get()?, get_proc_addr };
            let api_version = info.get()?.p_application_info.get().map_or(0, |it| it.api_version);
            let commands = InstanceCommands::new(link, api_version);
            // SAFETY: it has just been made.
            instances().push(Instance { key: unsafe { link.handle.key() }, link, commands });
        }
        Some(result)
    };
    create().unwrap_or(ERROR_INITIALIZATION_FAILED)
}

unsafe extern "system" fn destroy_instance(instance: Dispatchable, allocator: Opaque) {
    // SAFETY: it is null, or still alive.
    let Some(Instance { key, commands, .. }) = instance_of(unsafe { instance.key() }) else { return };
    instances().retain(|other| other.key != key);
    instances().shrink_to_fit();
    // SAFETY: it gets the same arguments.
    commands.destroy.inspect(|destroy| unsafe { destroy(instance, allocator) });
}

unsafe extern "system" fn create_device(
    physical: Dispatchable,
    info: Ptr<vk::DeviceCreateInfo>,
    allocator: Opaque,
    device: Ptr<Dispatchable>,
) -> VkResult {
    type Create =
        unsafe extern "system" fn(Dispatchable, Ptr<vk::DeviceCreateInfo>, Opaque, Ptr<Dispatchable>) -> VkResult;
    let create = || {
        // SAFETY: a physical device lives as long as its instance.
        let instance = instance_of(unsafe { physical.key() })?;
        let next = take_link(info.get()?.p_next, LOADER_DEVICE_CREATE_INFO)?;
        let below = Link { get_proc_addr: next.get_instance_proc_addr, ..instance.link };
        // SAFETY: that is the command's type, and it gets the same arguments.
        let result = unsafe { below.typed::<Create>(c"vkCreateDevice")?(physical, info, allocator, device) };
        if result == SUCCESS {
            let link = Link { handle: *device.get()?, get_proc_addr: next.get_device_proc_addr? };
            add_device(instance, physical, link, info.get()?);
        }
        Some(result)
    };
    create().unwrap_or(ERROR_INITIALIZATION_FAILED)
}

fn add_device(instance: Instance, physical: Dispatchable, device: Link, info: &vk::DeviceCreateInfo) {
    let next = hooks::names().map(|name| {
        let own = CString::new(name).ok()?;
        instance.commands.set_name.filter(|_| *own == *SET_NAME).or_else(|| device.command(&own))
    });
    let extensions: Vec<_> = info.extensions().iter().filter_map(|name| name.text()).collect();
    let is_enabled = |name: &str| extensions.iter().any(|it| it == name);
    let state = catch_unwind(|| {
        let folder = |variable| std::env::var_os(variable).filter(|it| !it.is_empty()).map(PathBuf::from);
        let (mut journal, pictures) = (Journal::create(&folder(FOLDER_VARIABLE)?), folder(PICTURES_VARIABLE));
        NOT_FOLLOWED.iter().filter(|(name, _)| is_enabled(name)).for_each(|(_, what)| journal.gap(what));
        let mut driver = Driver { instance: instance.commands, physical, device, abilities: Abilities::default() };
        let abilities = abilities(&driver, info, &is_enabled);
        driver.abilities = Abilities { takes_pictures: abilities.takes_pictures && pictures.is_some(), ..abilities };
        let mut state = State::new(driver, journal, pictures);
        let feature = info.p_next.find::<vk::PhysicalDeviceRGBA10X6FormatsFeaturesEXT>();
        state.images.has_plain_rgba10x6 = feature.is_some_and(|it| it.format_rgba10x6_without_y_cb_cr_sampler != 0);
        Some(state)
    });
    // SAFETY: it has just been made.
    Device::add(unsafe { device.handle.key() }, device, next.collect(), state.unwrap_or_default());
}

fn abilities(driver: &Driver, info: &vk::DeviceCreateInfo, is_enabled: &dyn Fn(&str) -> bool) -> Abilities {
    let own =
        info.p_next.find::<vk::PhysicalDeviceSamplerYcbcrConversionFeatures>().map(|it| it.sampler_ycbcr_conversion);
    let of_version = info.p_next.find::<vk::PhysicalDeviceVulkan11Features>().map(|it| it.sampler_ycbcr_conversion);
    let families = driver.family_flags().unwrap_or_default();
    let runs_shaders = |it: &&vk::DeviceQueueCreateInfo| {
        let flags = families.get(it.queue_family_index as usize);
        flags.is_some_and(|flags| flags & (vk::queue_flag::GRAPHICS | vk::queue_flag::COMPUTE) != 0)
    };
    Abilities {
        // In a group of devices, each may have its own copy of an image.
        takes_pictures: info
            .p_next
            .find::<vk::DeviceGroupDeviceCreateInfo>()
            .is_none_or(|it| it.physical_device_count <= 1),
        has_modifiers: is_enabled("VK_EXT_image_drm_format_modifier"),
        has_conversion_feature: own.into_iter().chain(of_version).any(|it| it != 0),
        has_view_usage: driver.has_1_1() || is_enabled("VK_KHR_maintenance2"),
        has_several_queues: info.queues().iter().filter(runs_shaders).map(|it| it.queue_count).sum::<u32>() > 1,
    }
}

unsafe extern "system" fn destroy_device(device: Dispatchable, allocator: Opaque) {
    // SAFETY: it is null, or still alive.
    let key = unsafe { device.key() };
    let Some(link) = Device::of(key).map(|device| device.link) else { return };
    // SAFETY: that is the command's type.
    let destroy = unsafe { link.typed::<Destroy>(c"vkDestroyDevice") };
    Device::remove(key);
    // SAFETY: it gets the same arguments.
    destroy.inspect(|destroy| unsafe { destroy(device, allocator) });
}
