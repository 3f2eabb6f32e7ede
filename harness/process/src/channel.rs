//! The worker's end of the connection to its supervisor.

use std::io::{BufRead, BufReader, Read, Write};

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
        Ok(Self { socket: BufReader::with_capacity(64 << 10, socket), buffer: Vec::new() })
    }

    /// The next request, or `None` when the supervisor has hung up.
    pub fn receive<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        if self.socket.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let mut header = [0; link::HEADER_BYTES];
        self.socket.read_exact(&mut header)?;
        self.buffer.clear();
        let length = u64::from_le_bytes(header);
        self.buffer.reserve_exact(usize::try_from(length)?);
        self.socket.by_ref().take(length).read_to_end(&mut self.buffer)?;
        postcard::from_bytes(&self.buffer).map(Some).context("cannot read the supervisor's request")
    }

    pub fn send(&mut self, message: &impl Serialize) -> Result<()> {
        self.buffer.clear();
        link::append_frame(&mut self.buffer, message);
        self.socket.get_mut().write_all(&self.buffer).context("cannot reach the supervisor")
    }
}
