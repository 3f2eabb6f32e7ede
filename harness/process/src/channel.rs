//! The worker's end of the connection to its supervisor.

use std::io::{BufRead, BufReader, BufWriter, Read, Write};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::exit::PANIC_CODE;
use super::link::{self, WorkerEnd};

pub struct Channel {
    socket: BufReader<WorkerEnd>,
    buffer: Vec<u8>,
}

impl Channel {
    pub fn open() -> Result<Self> {
        let socket = link::connect().context("a worker is started by chromacheck itself, not by hand")?;
        // A panic inside a library's callback would abort, and be mistaken for that library's crash.
        super::cleanup::shut_down_on_panic(PANIC_CODE);
        super::allocator::report_to_supervisor();
        super::allocator::reuse_pictures();
        Ok(Self { socket: BufReader::with_capacity(64 << 10, socket), buffer: Vec::new() })
    }

    /// The next request, or `None` when the supervisor has hung up.
    pub fn receive<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        if self.socket.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let mut header = [0; link::HEADER_BYTES];
        self.socket.read_exact(&mut header)?;
        let length = u64::from_le_bytes(header);
        self.buffer.reserve_exact(usize::try_from(length)?);
        self.socket.by_ref().take(length).read_to_end(&mut self.buffer)?;
        let request = postcard::from_bytes(&self.buffer);
        link::empty(&mut self.buffer);
        request.map(Some).context("cannot read the supervisor's request")
    }

    pub fn send(&mut self, message: &impl Serialize) -> Result<()> {
        // A picture goes past this buffer, and so is not copied.
        let mut socket = BufWriter::with_capacity(link::frame_bytes(message).min(256 << 10), self.socket.get_mut());
        link::write_frame(&mut socket, message).and_then(|()| socket.flush()).context("cannot reach the supervisor")
    }
}
