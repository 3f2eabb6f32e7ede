//! The device commands with which the layer takes pictures, and the objects that it makes with them.

use std::ptr::null;
use std::rc::Rc;

use super::driver::{Driver, Link};
use super::missing::{Missing, Taken};
use super::vk::{self, Dispatchable, Handle, Opaque, VkResult};

pub type Create<T> = unsafe extern "system" fn(Dispatchable, &T, Opaque, &mut Handle) -> VkResult;
pub type Destroy = unsafe extern "system" fn(Dispatchable, Handle, Opaque);

macro_rules! calls {
    ($($field:ident = $name:literal: $kind:ty;)*) => {
        pub struct Calls {
            pub device: Dispatchable,
            /// `None` unless the program has enabled conversions.
            pub conversions: Option<(Create<vk::SamplerYcbcrConversionCreateInfo>, Destroy)>,
            $(pub $field: $kind,)*
        }

        impl Calls {
            pub fn new(driver: &Driver) -> Option<Self> {
                let link = driver.device;
                let conversions = driver.abilities.has_conversion_feature.then(|| conversions(link)).flatten();
                // SAFETY: each member has its command's type.
                Some(Self { device: link.handle, conversions, $($field: unsafe { link.typed($name)? },)* })
            }
        }
    };
}

macro_rules! command {
    ($($argument:ty),* $(=> $returned:ty)?) => { unsafe extern "system" fn(Dispatchable $(, $argument)*) $(-> $returned)? };
}

calls! {
    create_buffer = c"vkCreateBuffer": Create<vk::BufferCreateInfo>;
    destroy_buffer = c"vkDestroyBuffer": Destroy;
    allocate_memory = c"vkAllocateMemory": Create<vk::MemoryAllocateInfo>;
    free_memory = c"vkFreeMemory": Destroy;
    buffer_requirements = c"vkGetBufferMemoryRequirements": command!(Handle, &mut vk::MemoryRequirements);
    image_requirements = c"vkGetImageMemoryRequirements": command!(Handle, &mut vk::MemoryRequirements);
    bind_buffer_memory = c"vkBindBufferMemory": command!(Handle, Handle, u64 => VkResult);
    map_memory = c"vkMapMemory": command!(Handle, u64, u64, u32, &mut *mut u8 => VkResult);
    create_fence = c"vkCreateFence": Create<vk::FenceCreateInfo>;
    destroy_fence = c"vkDestroyFence": Destroy;
    wait_for_fences = c"vkWaitForFences": command!(u32, &Handle, u32, u64 => VkResult);
    queue_submit = c"vkQueueSubmit": command!(u32, Opaque, Handle => VkResult);
    create_command_pool = c"vkCreateCommandPool": Create<vk::CommandPoolCreateInfo>;
    destroy_command_pool = c"vkDestroyCommandPool": Destroy;
    allocate_commands = c"vkAllocateCommandBuffers": command!(&vk::CommandBufferAllocateInfo, &mut Dispatchable => VkResult);
    free_commands = c"vkFreeCommandBuffers": command!(Handle, u32, &Dispatchable);
    begin = c"vkBeginCommandBuffer": command!(&vk::CommandBufferBeginInfo => VkResult);
    end = c"vkEndCommandBuffer": command!(=> VkResult);
    pipeline_barrier = c"vkCmdPipelineBarrier":
        command!(u32, u32, u32, u32, &vk::MemoryBarrier, u32, Opaque, u32, *const vk::ImageMemoryBarrier);
    copy_image_to_buffer = c"vkCmdCopyImageToBuffer": command!(Handle, i32, Handle, u32, &vk::BufferImageCopy);
    fill_buffer = c"vkCmdFillBuffer": command!(Handle, u64, u64, u32);

    create_view = c"vkCreateImageView": Create<vk::ImageViewCreateInfo>;
    destroy_view = c"vkDestroyImageView": Destroy;
    create_sampler = c"vkCreateSampler": Create<vk::SamplerCreateInfo>;
    destroy_sampler = c"vkDestroySampler": Destroy;
    create_module = c"vkCreateShaderModule": Create<vk::ShaderModuleCreateInfo>;
    destroy_module = c"vkDestroyShaderModule": Destroy;
    create_set_layout = c"vkCreateDescriptorSetLayout": Create<vk::DescriptorSetLayoutCreateInfo>;
    destroy_set_layout = c"vkDestroyDescriptorSetLayout": Destroy;
    create_layout = c"vkCreatePipelineLayout": Create<vk::PipelineLayoutCreateInfo>;
    destroy_layout = c"vkDestroyPipelineLayout": Destroy;
    create_pipelines = c"vkCreateComputePipelines":
        command!(Handle, u32, &vk::ComputePipelineCreateInfo, Opaque, &mut Handle => VkResult);
    destroy_pipeline = c"vkDestroyPipeline": Destroy;
    create_descriptor_pool = c"vkCreateDescriptorPool": Create<vk::DescriptorPoolCreateInfo>;
    destroy_descriptor_pool = c"vkDestroyDescriptorPool": Destroy;
    allocate_sets = c"vkAllocateDescriptorSets": command!(&vk::DescriptorSetAllocateInfo, &mut Handle => VkResult);
    update_sets = c"vkUpdateDescriptorSets": command!(u32, *const vk::WriteDescriptorSet, u32, Opaque);
    bind_pipeline = c"vkCmdBindPipeline": command!(i32, Handle);
    bind_sets = c"vkCmdBindDescriptorSets": command!(i32, Handle, u32, u32, &Handle, u32, Opaque);
    push_constants = c"vkCmdPushConstants": command!(Handle, u32, u32, u32, &[u32; 2]);
    dispatch = c"vkCmdDispatch": command!(u32, u32, u32);
}

/// A device has the extension's commands only if that is enabled, and otherwise those of Vulkan 1.1.
fn conversions(link: Link) -> Option<(Create<vk::SamplerYcbcrConversionCreateInfo>, Destroy)> {
    // SAFETY: those are the commands' types.
    let named = |create, destroy| unsafe { link.typed(create).zip(link.typed(destroy)) };
    named(c"vkCreateSamplerYcbcrConversionKHR", c"vkDestroySamplerYcbcrConversionKHR")
        .or_else(|| named(c"vkCreateSamplerYcbcrConversion", c"vkDestroySamplerYcbcrConversion"))
}

pub fn succeeded(result: VkResult) -> Taken<()> {
    if result == vk::result::SUCCESS { Ok(()) } else { Err(Missing::Failed) }
}

/// An object of the layer's own. Whoever holds it keeps it until the device has finished with it.
pub struct Owned {
    pub handle: Handle,
    device: Dispatchable,
    destroy: Destroy,
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: see the type. The layer's state is dropped before its device is destroyed.
        unsafe { (self.destroy)(self.device, self.handle, null()) }
    }
}

impl Calls {
    /// # Safety
    ///
    /// `info` must be valid, and `destroy` the command that undoes `create`.
    pub unsafe fn make<T>(&self, create: Create<T>, info: &T, destroy: Destroy) -> Taken<Owned> {
        let mut handle = 0;
        // SAFETY: the caller's promise.
        succeeded(unsafe { create(self.device, info, null(), &mut handle) })?;
        Ok(self.own(handle, destroy))
    }

    pub fn own(&self, handle: Handle, destroy: Destroy) -> Owned {
        Owned { handle, device: self.device, destroy }
    }

    /// Has everything after it, and the host, wait for everything before it.
    ///
    /// # Safety
    ///
    /// `commands` must be recording outside a render pass, and each of `images` must be valid there.
    pub unsafe fn barrier(&self, commands: Dispatchable, images: &[vk::ImageMemoryBarrier]) {
        use vk::access::{HOST_READ, MEMORY_READ, MEMORY_WRITE};
        use vk::pipeline_stage::{ALL_COMMANDS, HOST};
        let (src_access_mask, dst_access_mask) = (MEMORY_WRITE, MEMORY_READ | MEMORY_WRITE | HOST_READ);
        let mut memory = vk::MemoryBarrier { src_access_mask, dst_access_mask, ..vk::blank(null()) };
        // The host's stage may not be named in a barrier that transfers ownership.
        let host =
            if images.iter().all(|it| it.src_queue_family_index == it.dst_queue_family_index) { HOST } else { 0 };
        memory.dst_access_mask &= if host == 0 { !HOST_READ } else { u32::MAX };
        let (count, later) = (images.len() as u32, ALL_COMMANDS | host);
        // SAFETY: the caller's promise.
        unsafe {
            (self.pipeline_barrier)(commands, ALL_COMMANDS, later, 0, 1, &memory, 0, null(), count, images.as_ptr())
        }
    }
}

pub type SharedCalls = Rc<Calls>;
