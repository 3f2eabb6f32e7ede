//! The connection between a supervisor and its worker, and the length-prefixed messages on it.
//!
//! It is neither of the worker's output streams, so nothing that a library prints can reach it.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

use serde::Serialize;

pub use platform::{Offer, SupervisorEnd, WorkerEnd, connect};

pub const HEADER_BYTES: usize = size_of::<u64>();

/// Appends `message`, after its length.
pub fn append_frame(buffer: &mut Vec<u8>, message: &impl Serialize) {
    let start = buffer.len();
    buffer.extend([0; HEADER_BYTES]);
    // `to_extend` would copy a picture a byte at a time.
    postcard::to_io(message, &mut *buffer).expect("messages are plain data");
    let length = (buffer.len() - start - HEADER_BYTES) as u64;
    buffer[start..][..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());
}

/// The first message in `buffer`, once all of it is there.
pub fn first_frame(buffer: &[u8]) -> Option<&[u8]> {
    let (header, rest) = buffer.split_first_chunk()?;
    rest.get(..usize::try_from(u64::from_le_bytes(*header)).ok()?)
}
