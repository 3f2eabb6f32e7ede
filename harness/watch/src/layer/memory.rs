//! Buffers and their memory, so that uniforms and descriptor buffers can be read at submit.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::driver::Driver;
use super::table::{Shared, Table};
use super::vk::{self, Handle};

#[derive(Clone, Copy)]
pub enum Mapping {
    Unmapped,
    /// The program is inside a call that maps or unmaps it.
    Changing,
    Mapped {
        start: *const u8,
        offset: u64,
        size: u64,
    },
}

pub struct Allocation {
    handle: Handle,
    size: u64,
    pub is_host_visible: bool,
    mapping: Cell<Mapping>,
}

pub struct Buffer {
    size: u64,
    bound: RefCell<Option<(Shared<Allocation>, u64)>>,
    address: Cell<Option<u64>>,
    /// If so, what the host sees at submit need not be what a shader reads.
    is_written_by_device: Cell<bool>,
}

#[derive(Default)]
pub struct Memory {
    /// The property flags of each.
    types: Vec<u32>,
    pub allocations: Table<Allocation>,
    pub buffers: Table<Buffer>,
    by_address: BTreeMap<u64, Shared<Buffer>>,
}

impl Memory {
    pub fn new(driver: &Driver) -> Self {
        Self { types: driver.memory_types().unwrap_or_default(), ..Self::default() }
    }

    pub fn allocate(&mut self, info: &vk::MemoryAllocateInfo, handle: Handle) {
        let is_host_visible = self
            .types
            .get(info.memory_type_index as usize)
            .is_some_and(|it| it & vk::memory_property::HOST_VISIBLE != 0);
        let mapping = Cell::new(Mapping::Unmapped);
        self.allocations.insert(handle, Allocation { handle, size: info.allocation_size, is_host_visible, mapping });
    }

    pub fn set_mapping(&mut self, memory: Handle, mapping: Mapping) {
        self.allocations.get(memory).inspect(|allocation| allocation.mapping.set(mapping));
    }

    pub fn create_buffer(&mut self, info: &vk::BufferCreateInfo, handle: Handle) {
        let (bound, address, is_written_by_device) = Default::default();
        self.buffers.insert(handle, Buffer { size: info.size, bound, address, is_written_by_device });
    }

    pub fn destroy_buffer(&mut self, handle: Handle) {
        let address = self.buffers.get(handle).and_then(|buffer| buffer.address.get());
        self.buffers.remove(handle);
        if let Some(address) = address.filter(|at| self.by_address.get(at).is_some_and(|it| it.is_destroyed())) {
            self.by_address.remove(&address);
        }
    }

    pub fn bind(&mut self, buffer: Handle, memory: Handle, offset: u64) {
        let bound = self.allocations.get(memory).map(|allocation| (allocation, offset));
        self.buffers.get(buffer).map(|buffer| buffer.bound.replace(bound));
    }

    pub fn set_address(&mut self, buffer: Handle, address: u64) {
        if let Some(buffer) = self.buffers.get(buffer) {
            buffer.address.set(Some(address));
            self.by_address.insert(address, buffer);
        }
    }

    pub fn note_device_write(&self, buffer: Handle) {
        self.buffers.get(buffer).inspect(|buffer| buffer.is_written_by_device.set(true));
    }

    /// Several buffers may share an address.
    pub fn note_write_at(&self, range: vk::DeviceAddressRangeKHR) {
        let before_end = self.by_address.range(..range.address.saturating_add(range.size));
        let reached = before_end.filter(|(start, buffer)| start.saturating_add(buffer.size) > range.address);
        reached.for_each(|(_, buffer)| buffer.is_written_by_device.set(true));
    }

    pub fn place(&self, buffer: Handle, offset: u64) -> Option<(Shared<Buffer>, u64)> {
        self.buffers.get(buffer).map(|buffer| (buffer, offset))
    }

    /// The buffer that holds a device address, and the offset in it.
    pub fn locate(&self, address: u64) -> Option<(Shared<Buffer>, u64)> {
        let (start, buffer) = self.by_address.range(..=address).next_back()?;
        (address - start < buffer.size).then(|| (buffer.clone(), address - start))
    }
}

impl Buffer {
    /// Up to `most` bytes. `None` if the host cannot know what they are.
    pub fn read(&self, driver: &Driver, offset: u64, most: u64) -> Option<Vec<u8>> {
        let (allocation, base) = self.bound.borrow().clone()?;
        let (first, length) = (base.checked_add(offset)?, most.min(self.size.checked_sub(offset)?));
        let is_inside = length > 0 && first.checked_add(length)? <= allocation.size;
        if !is_inside || !allocation.is_host_visible || allocation.is_destroyed() || self.is_written_by_device.get() {
            return None;
        }
        let (count, from_start) = (usize::try_from(length).ok()?, usize::try_from(first).ok()?);
        match allocation.mapping.get() {
            Mapping::Changing => None,
            // SAFETY: checked above. A call that maps or frees it would first wait for the lock that the caller holds.
            Mapping::Unmapped => unsafe { driver.read_unmapped(allocation.handle, from_start, count) },
            Mapping::Mapped { start, offset, size } => {
                let skipped = first.checked_sub(offset).filter(|skipped| skipped + length <= size)?;
                // SAFETY: the range is within the mapping, which cannot end while the caller holds the lock.
                Some(unsafe { std::slice::from_raw_parts(start.add(skipped as usize), count) }.to_vec())
            }
        }
    }
}
