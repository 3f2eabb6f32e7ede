//! Host-visible buffer space that lasts for one submission: uploads, vertices, uniforms and readback.

use std::rc::Rc;

use ash::vk::{self, BufferUsageFlags as Usage};

use super::failure::Result;
use super::gpu::Gpu;
use super::memory::{ALIGNMENT, Buffer, Place};

/// How much of an arena is kept for the next submission: enough to upload and read back a 3840x2160 frame.
const KEPT_BYTES: u64 = 192 << 20;

/// A part of an arena, valid until that is reset.
#[derive(Clone, Copy)]
pub struct Span {
    chunk: usize,
    pub buffer: vk::Buffer,
    pub offset: u64,
    pub size: u64,
    pub address: vk::DeviceAddress,
}

pub struct Arena {
    gpu: Rc<Gpu>,
    usage: Usage,
    chunk_bytes: u64,
    /// Each buffer, and how much of it is taken.
    chunks: Vec<(Buffer, u64)>,
}

impl Arena {
    pub fn for_data(gpu: &Rc<Gpu>) -> Self {
        let mut usage = Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::VERTEX_BUFFER;
        usage |=
            Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER | Usage::UNIFORM_TEXEL_BUFFER | Usage::STORAGE_TEXEL_BUFFER;
        if gpu.info.has("accelerationStructure") {
            usage |= Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
        }
        Self { gpu: gpu.clone(), usage, chunk_bytes: 4 << 20, chunks: Vec::new() }
    }

    pub fn for_descriptors(gpu: &Rc<Gpu>, usage: Usage) -> Self {
        Self { gpu: gpu.clone(), usage, chunk_bytes: 256 << 10, chunks: Vec::new() }
    }

    /// The contents are whatever an earlier submission left.
    pub fn reserve(&mut self, size: usize) -> Result<Span> {
        let size = size as u64;
        let chunk = match self.chunks.iter().position(|(buffer, taken)| taken + size <= buffer.size) {
            Some(chunk) => chunk,
            None => {
                self.chunks.push((Buffer::new(&self.gpu, size.max(self.chunk_bytes), self.usage, Place::Host)?, 0));
                self.chunks.len() - 1
            }
        };
        let (buffer, taken) = &mut self.chunks[chunk];
        let offset = std::mem::replace(taken, (*taken + size).next_multiple_of(ALIGNMENT));
        Ok(Span { chunk, buffer: buffer.handle.raw(), offset, size, address: buffer.address + offset })
    }

    /// Copies `bytes` into the arena. Vulkan allows no empty range, so an empty slice becomes 16 zero bytes.
    pub fn store(&mut self, bytes: &[u8]) -> Result<Span> {
        let bytes = if bytes.is_empty() { &[0; 16] } else { bytes };
        let span = self.reserve(bytes.len())?;
        self.bytes(span).copy_from_slice(bytes);
        Ok(span)
    }

    pub fn bytes(&mut self, span: Span) -> &mut [u8] {
        &mut self.chunks[span.chunk].0.memory.bytes()[span.offset as usize..][..span.size as usize]
    }

    /// Frees every span. No pending command may use one.
    pub fn reset(&mut self) {
        let mut kept = 0;
        self.chunks.retain_mut(|(buffer, taken)| {
            // An oversized buffer that this submission did not use is freed.
            let wanted = std::mem::take(taken) > 0 || buffer.size == self.chunk_bytes;
            let keep = wanted && kept + buffer.size <= KEPT_BYTES;
            kept += if keep { buffer.size } else { 0 };
            keep
        });
    }
}
