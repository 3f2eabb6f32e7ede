//! The connection between a supervisor and its worker, and the length-prefixed messages on it.
//!
//! It is neither of the worker's output streams, so nothing that a library prints can reach it.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

use std::io::{self, Write};

use serde::Serialize;

pub use platform::{Offer, SupervisorEnd, WorkerEnd, connect};

pub const HEADER_BYTES: usize = size_of::<u64>();

/// A buffer that has grown beyond this held a picture, and is freed as soon as that is done with.
const MOST_BYTES_KEPT: usize = 4 << 20;

/// The bytes that [`write_frame`] writes.
pub fn frame_bytes(message: &impl Serialize) -> usize {
    HEADER_BYTES + postcard::experimental::serialized_size(message).expect("messages are plain data")
}

/// Writes `message`, after its length.
pub fn write_frame(mut to: impl Write, message: &impl Serialize) -> io::Result<()> {
    to.write_all(&((frame_bytes(message) - HEADER_BYTES) as u64).to_le_bytes())?;
    postcard::to_io(message, to).map(drop).map_err(io::Error::other)
}

/// The length of the first message in `buffer`, once its header is there.
pub fn first_length(buffer: &[u8]) -> Option<usize> {
    usize::try_from(u64::from_le_bytes(*buffer.first_chunk()?)).ok()
}

/// The first message in `buffer`, once all of it is there.
pub fn first_frame(buffer: &[u8]) -> Option<&[u8]> {
    buffer.get(HEADER_BYTES..)?.get(..first_length(buffer)?)
}

pub fn empty(buffer: &mut Vec<u8>) {
    if buffer.capacity() > MOST_BYTES_KEPT { *buffer = Vec::new() } else { buffer.clear() }
}
