//! Ownership of Vulkan handles, which are destroyed on drop.

use std::rc::Rc;

use ash::prelude::VkResult;
use ash::vk;

use super::failure::Result;
use super::gpu::Gpu;

/// A kind of handle, with the command that destroys it.
pub trait Destroy: Copy {
    /// # Safety
    /// The handle is of this device, no pending command uses it, and it is not used again.
    unsafe fn destroy(self, gpu: &Gpu);
}

macro_rules! destroyed_by {
    ($($handle:ident: $table:ident.$command:ident,)+) => {$(
        impl Destroy for vk::$handle {
            unsafe fn destroy(self, gpu: &Gpu) {
                // SAFETY: this function's contract is what the destroy command requires.
                gpu.run(|_| unsafe { gpu.$table.$command(self, None) });
            }
        }
    )+};
}

destroyed_by! {
    AccelerationStructureKHR: acceleration.destroy_acceleration_structure,
    Buffer: device.destroy_buffer,
    BufferView: device.destroy_buffer_view,
    CommandPool: device.destroy_command_pool,
    DescriptorPool: device.destroy_descriptor_pool,
    DescriptorSetLayout: device.destroy_descriptor_set_layout,
    DescriptorUpdateTemplate: device.destroy_descriptor_update_template,
    DeviceMemory: device.free_memory,
    Fence: device.destroy_fence,
    Framebuffer: device.destroy_framebuffer,
    Image: device.destroy_image,
    ImageView: device.destroy_image_view,
    Pipeline: device.destroy_pipeline,
    PipelineCache: device.destroy_pipeline_cache,
    PipelineLayout: device.destroy_pipeline_layout,
    RenderPass: device.destroy_render_pass,
    Sampler: device.destroy_sampler,
    SamplerYcbcrConversion: device.destroy_sampler_ycbcr_conversion,
    ShaderEXT: shader_object.destroy_shader,
    ShaderModule: device.destroy_shader_module,
}

/// For Vulkan Video's commands, which ash gives only as function pointers.
macro_rules! destroyed_by_video {
    ($($handle:ident: $command:ident,)+) => {$(
        impl Destroy for vk::$handle {
            unsafe fn destroy(self, gpu: &Gpu) {
                // SAFETY: this function's contract is what the destroy command requires.
                gpu.run(|device| unsafe { (gpu.video.fp().$command)(device.handle(), self, std::ptr::null()) });
            }
        }
    )+};
}

destroyed_by_video! {
    VideoSessionKHR: destroy_video_session_khr,
    VideoSessionParametersKHR: destroy_video_session_parameters_khr,
}

/// The one owner of a Vulkan object.
pub struct Owned<H: Destroy> {
    handle: H,
    gpu: Rc<Gpu>,
}

impl<H: Destroy> Owned<H> {
    pub fn new(gpu: &Rc<Gpu>, handle: H) -> Self {
        Self { handle, gpu: gpu.clone() }
    }

    pub fn raw(&self) -> H {
        self.handle
    }
}

impl<H: Destroy> Drop for Owned<H> {
    fn drop(&mut self) {
        // SAFETY: caches give objects up only between submissions, and `Commands::keep` holds all others until then.
        unsafe { self.handle.destroy(&self.gpu) };
    }
}

impl Gpu {
    /// Runs a command that makes an object, and owns the object.
    pub fn create<H: Destroy>(
        self: &Rc<Self>,
        name: &str,
        command: impl FnOnce(&ash::Device) -> VkResult<H>,
    ) -> Result<Owned<H>> {
        Ok(Owned::new(self, self.call(name, command)?))
    }
}
