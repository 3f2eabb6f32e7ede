//! A submit's batches, with the layer's command buffers among the program's.

use std::ptr::null;

use super::missing::Missing;
use super::vk::{self, Dispatchable, Ptr};

/// What follows each of a batch's command buffers.
pub type Followers = Vec<Option<Dispatchable>>;

/// Batches, and the arrays that they point to.
pub struct Batches<B: Batch> {
    pub batches: Vec<B>,
    _buffers: Vec<Vec<B::Buffer>>,
    _signals: Vec<Vec<vk::SemaphoreSubmitInfo>>,
}

pub trait Batch: Copy + vk::Tagged {
    type Buffer: Copy;

    fn entries(&self) -> &[Self::Buffer];
    fn handle(entry: &Self::Buffer) -> Dispatchable;
    fn entry(handle: Dispatchable) -> Self::Buffer;
    /// Why no command buffer can be added to it.
    fn ban(&self) -> Option<Missing>;

    /// # Safety
    ///
    /// The arrays must stay where they are for as long as the batch is used.
    unsafe fn with(self, buffers: &[Self::Buffer], signals: &mut Vec<vk::SemaphoreSubmitInfo>) -> Self;
}

impl Batch for vk::SubmitInfo {
    type Buffer = Dispatchable;

    fn entries(&self) -> &[Dispatchable] {
        self.buffers()
    }

    fn handle(entry: &Dispatchable) -> Dispatchable {
        *entry
    }

    fn entry(handle: Dispatchable) -> Dispatchable {
        handle
    }

    fn ban(&self) -> Option<Missing> {
        let is_protected = self.p_next.find::<vk::ProtectedSubmitInfo>().is_some_and(|it| it.protected_submit != 0);
        // That structure has a mask for each command buffer.
        let has_masks = self.p_next.find::<vk::DeviceGroupSubmitInfo>().is_some();
        is_protected.then_some(Missing::Protected).or(has_masks.then_some(Missing::Failed))
    }

    unsafe fn with(self, buffers: &[Dispatchable], _: &mut Vec<vk::SemaphoreSubmitInfo>) -> Self {
        // SAFETY: the caller's promise.
        let p_command_buffers = unsafe { Ptr::new(buffers.as_ptr()) };
        Self { command_buffer_count: buffers.len() as u32, p_command_buffers, ..self }
    }
}

impl Batch for vk::SubmitInfo2 {
    type Buffer = vk::CommandBufferSubmitInfo;

    fn entries(&self) -> &[Self::Buffer] {
        self.buffers()
    }

    fn handle(entry: &Self::Buffer) -> Dispatchable {
        entry.command_buffer
    }

    fn entry(command_buffer: Dispatchable) -> Self::Buffer {
        vk::CommandBufferSubmitInfo { command_buffer, ..vk::blank(null()) }
    }

    fn ban(&self) -> Option<Missing> {
        (self.flags & vk::submit_flag::PROTECTED != 0).then_some(Missing::Protected)
    }

    unsafe fn with(self, buffers: &[Self::Buffer], signals: &mut Vec<vk::SemaphoreSubmitInfo>) -> Self {
        // A semaphore that waits for only some stages would not wait for the copies.
        let stage_mask = vk::pipeline_stage::ALL_COMMANDS.into();
        signals.extend(self.signals().iter().map(|it| vk::SemaphoreSubmitInfo { stage_mask, ..*it }));
        // SAFETY: the caller's promise.
        let (p_command_buffer_infos, p_signal_semaphore_infos) =
            unsafe { (Ptr::new(buffers.as_ptr()), Ptr::new(signals.as_ptr())) };
        Self {
            command_buffer_info_count: buffers.len() as u32,
            p_command_buffer_infos,
            p_signal_semaphore_infos,
            ..self
        }
    }
}

impl<B: Batch> Batches<B> {
    /// `None` if nothing follows any command buffer. What cannot go in its batch gets one of its own after that.
    pub fn new(given: &[B], followers: &[Followers]) -> Option<Self> {
        followers.iter().flatten().flatten().next()?;
        let (mut batches, mut all_buffers, mut all_signals) = (Vec::new(), Vec::new(), Vec::new());
        for (&batch, followers) in given.iter().zip(followers) {
            let is_closed = batch.ban().is_some();
            let (mut buffers, mut signals) = (Vec::new(), Vec::new());
            for (&entry, follower) in batch.entries().iter().zip(followers) {
                buffers.extend((!is_closed).then_some(entry).into_iter().chain(follower.map(B::entry)));
            }
            let has_followers = followers.iter().any(Option::is_some);
            batches.extend((is_closed || !has_followers).then_some(batch));
            if has_followers {
                // SAFETY: a vector's elements stay where they are when it moves, and these are kept with the batches.
                batches.push(unsafe { if is_closed { vk::blank(null()) } else { batch }.with(&buffers, &mut signals) });
            }
            all_buffers.push(buffers);
            all_signals.push(signals);
        }
        Some(Self { batches, _buffers: all_buffers, _signals: all_signals })
    }
}
