//! The command buffers of one submission, and the objects that must outlive their execution.

use std::any::Any;
use std::rc::Rc;

use ash::vk;

use super::arena::Arena;
use super::failure::Result;
use super::gpu::Gpu;
use super::owned::Owned;

/// One side of a barrier.
pub type Access = (vk::PipelineStageFlags, vk::AccessFlags);

pub const NOTHING: Access = (vk::PipelineStageFlags::TOP_OF_PIPE, vk::AccessFlags::NONE);
pub const TRANSFER_READ: Access = (vk::PipelineStageFlags::TRANSFER, vk::AccessFlags::TRANSFER_READ);
pub const TRANSFER_WRITE: Access = (vk::PipelineStageFlags::TRANSFER, vk::AccessFlags::TRANSFER_WRITE);
pub const HOST_WRITE: Access = (vk::PipelineStageFlags::HOST, vk::AccessFlags::HOST_WRITE);
/// Any access on any queue, a decoder's included.
pub const EVERYTHING: Access = (
    vk::PipelineStageFlags::ALL_COMMANDS,
    vk::AccessFlags::from_raw(vk::AccessFlags::MEMORY_READ.as_raw() | vk::AccessFlags::MEMORY_WRITE.as_raw()),
);
pub const SHADERS: Access = (
    vk::PipelineStageFlags::ALL_COMMANDS,
    vk::AccessFlags::from_raw(vk::AccessFlags::SHADER_READ.as_raw() | vk::AccessFlags::SHADER_WRITE.as_raw()),
);

pub struct Commands {
    pub gpu: Rc<Gpu>,
    queue: vk::Queue,
    pub family: u32,
    buffers: Vec<vk::CommandBuffer>,
    /// How many buffers this submission has begun. The last of those is recording.
    begun: usize,
    pool: Owned<vk::CommandPool>,
    fence: Owned<vk::Fence>,
    kept: Vec<Box<dyn Any>>,
    pub arena: Arena,
}

impl Commands {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        Self::on_queue(gpu, gpu.queue, gpu.queue_family)
    }

    pub fn on_queue(gpu: &Rc<Gpu>, queue: vk::Queue, family: u32) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
        // SAFETY: the family is the device's.
        let pool = gpu.create("vkCreateCommandPool", |device| unsafe { device.create_command_pool(&info, None) })?;
        // SAFETY: the default structure is valid.
        let fence = gpu.create("vkCreateFence", |device| unsafe { device.create_fence(&Default::default(), None) })?;
        let arena = Arena::for_data(gpu);
        Ok(Self {
            gpu: gpu.clone(),
            queue,
            family,
            buffers: Vec::new(),
            begun: 0,
            pool,
            fence,
            kept: Vec::new(),
            arena,
        })
    }

    /// Goes on in a new command buffer, which inherits no bound state from those before it.
    pub fn begin(&mut self) -> Result<()> {
        self.end()?;
        if self.begun == self.buffers.len() {
            let info = vk::CommandBufferAllocateInfo::default().command_pool(self.pool.raw()).command_buffer_count(1);
            // SAFETY: the pool is alive, and frees the buffer with itself.
            let allocate = |device: &ash::Device| unsafe { device.allocate_command_buffers(&info) };
            self.buffers.extend(self.gpu.call("vkAllocateCommandBuffers", allocate)?);
        }
        let buffer = self.buffers[self.begun];
        self.begun += 1;
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the buffer is new, or `reset` has run since it was last begun.
        self.gpu.call("vkBeginCommandBuffer", |device| unsafe { device.begin_command_buffer(buffer, &info) })
    }

    fn end(&self) -> Result<()> {
        let Some(&buffer) = self.buffers[..self.begun].last() else { return Ok(()) };
        // SAFETY: the buffer is recording.
        self.gpu.call("vkEndCommandBuffer", |device| unsafe { device.end_command_buffer(buffer) })
    }

    /// Records into the current command buffer. Call it only between `begin` and `execute`.
    pub fn record(&self, commands: impl FnOnce(&ash::Device, vk::CommandBuffer)) {
        self.gpu.run(|device| commands(device, self.buffers[self.begun - 1]));
    }

    /// Keeps an uncached object alive until the submission has ended.
    pub fn keep(&mut self, object: impl Any) {
        self.kept.push(Box::new(object));
    }

    pub fn barrier(&self, from: Access, to: Access) {
        let barrier = vk::MemoryBarrier::default().src_access_mask(from.1).dst_access_mask(to.1);
        // SAFETY: the buffer is recording, outside a render pass.
        self.record(|device, buffer| unsafe {
            device.cmd_pipeline_barrier(buffer, from.0, to.0, Default::default(), &[barrier], &[], &[]);
        });
    }

    /// Like `submit`, and the host can then read what was copied.
    pub fn execute(&mut self) -> Result<()> {
        self.barrier(TRANSFER_WRITE, (vk::PipelineStageFlags::HOST, vk::AccessFlags::HOST_READ));
        self.submit()
    }

    /// Submits, and waits with no time-out: the supervisor ends a worker that hangs.
    pub fn submit(&mut self) -> Result<()> {
        self.end()?;
        let (gpu, fence) = (&self.gpu, self.fence.raw());
        let submit = vk::SubmitInfo::default().command_buffers(&self.buffers[..self.begun]);
        // SAFETY: all that the commands use is alive, and the fence is unsignalled.
        gpu.call("vkQueueSubmit", |device| unsafe { device.queue_submit(self.queue, &[submit], fence) })?;
        // SAFETY: the fence was submitted.
        let waited = gpu.call("vkWaitForFences", |device| unsafe { device.wait_for_fences(&[fence], true, u64::MAX) });
        if waited.is_err() {
            // SAFETY: this thread alone uses the queue. Nothing may be destroyed while work could be pending.
            gpu.call("vkDeviceWaitIdle", |device| unsafe { device.device_wait_idle() })?;
        }
        waited
    }

    /// Forgets the submission, which must not be pending.
    pub fn reset(&mut self) -> Result<()> {
        let (gpu, pool, fence) = (&self.gpu, self.pool.raw(), self.fence.raw());
        // SAFETY: the pool's buffers are not pending.
        gpu.call("vkResetCommandPool", |device| unsafe { device.reset_command_pool(pool, Default::default()) })?;
        // SAFETY: the fence is not pending.
        gpu.call("vkResetFences", |device| unsafe { device.reset_fences(&[fence]) })?;
        self.begun = 0;
        self.kept.clear();
        self.arena.reset();
        Ok(())
    }
}
