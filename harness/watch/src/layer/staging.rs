//! A buffer that the device copies a picture into, and the host reads.

use std::ptr::{null, null_mut};
use std::sync::atomic::{Ordering, fence};

use super::calls::{Calls, Owned, succeeded};
use super::missing::{Missing, Taken};
use super::vk::memory_property::{HOST_CACHED, HOST_COHERENT, HOST_VISIBLE};
use super::vk::{self, Dispatchable};

pub struct Staging {
    pub buffer: Owned,
    _memory: Owned,
    start: *mut u8,
    /// A multiple of 4. After that many bytes comes a word that the device sets once they are written. A fence would
    /// be later than the program's own, after which the program may end at once.
    pub length: usize,
}

impl Staging {
    /// `types` has the property flags of each memory type.
    pub fn new(calls: &Calls, types: &[u32], length: usize) -> Taken<Self> {
        let length = length.next_multiple_of(4);
        let usage = vk::buffer_usage::TRANSFER_DST | vk::buffer_usage::STORAGE_BUFFER;
        let info = vk::BufferCreateInfo { size: length as u64 + 4, usage, ..vk::blank(null()) };
        // SAFETY: each structure is whole, the memory is as the buffer requires, and the mapping holds the last word.
        unsafe {
            let buffer = calls.make(calls.create_buffer, &info, calls.destroy_buffer)?;
            let mut needs = vk::MemoryRequirements { size: 0, alignment: 0, memory_type_bits: 0 };
            (calls.buffer_requirements)(calls.device, buffer.handle, &mut needs);
            let with = |flags: u32| {
                (0..types.len()).find(|&it| needs.memory_type_bits >> it & 1 == 1 && types[it] & flags == flags)
            };
            let plain = HOST_VISIBLE | HOST_COHERENT;
            let memory_type_index = with(plain | HOST_CACHED).or_else(|| with(plain)).ok_or(Missing::Failed)? as u32;
            let info = vk::MemoryAllocateInfo { allocation_size: needs.size, memory_type_index, ..vk::blank(null()) };
            let memory = calls.make(calls.allocate_memory, &info, calls.free_memory).map_err(|_| Missing::NoRoom)?;
            succeeded((calls.bind_buffer_memory)(calls.device, buffer.handle, memory.handle, 0))?;
            let mut start = null_mut();
            succeeded((calls.map_memory)(calls.device, memory.handle, 0, u64::MAX, 0, &mut start))?;
            start.add(length).cast::<u32>().write_volatile(0);
            Ok(Self { buffer, _memory: memory, start, length })
        }
    }

    /// # Safety
    ///
    /// `commands` must be recording, with a barrier since the last write to the buffer and another to follow.
    pub unsafe fn mark_as_written(&self, calls: &Calls, commands: Dispatchable) {
        // SAFETY: the caller's promise, and the word is within the buffer.
        unsafe { (calls.fill_buffer)(commands, self.buffer.handle, self.length as u64, 4, 1) }
    }

    /// `None` until the device has written them.
    pub fn bytes(&self) -> Option<&[u8]> {
        // SAFETY: the mapping lasts as long as the memory, and the device writes nothing after that word.
        unsafe {
            let is_written = self.start.add(self.length).cast::<u32>().read_volatile() != 0;
            fence(Ordering::Acquire);
            is_written.then(|| std::slice::from_raw_parts(self.start, self.length))
        }
    }
}
