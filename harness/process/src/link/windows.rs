//! A pipe each way.
//!
//! Windows' sockets will not do: one must not be used again after a time-out, and a worker's crash resets it, which
//! throws away the replies that were not read yet.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, IsTerminal, PipeReader, PipeWriter, Read, Write};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use windows_sys::Win32::Foundation::{DUPLICATE_SAME_ACCESS, DuplicateHandle};
use windows_sys::Win32::System::Threading::GetCurrentProcess;

use crate::windows::checked;

/// It starts the offer, so that a worker that is started by hand takes no stray bytes for handles.
const GREETING: [u8; 8] = *b"handles:";
const CHUNK_BYTES: usize = 256 << 10;

/// The worker reads the numbers of its two handles from standard input.
pub struct Offer;

impl Offer {
    pub fn to(command: &mut Command) -> io::Result<Self> {
        command.stdin(Stdio::piped());
        Ok(Self)
    }

    pub fn accept(self, child: &mut Child) -> io::Result<SupervisorEnd> {
        let ((their_requests, requests), (replies, their_replies)) = (io::pipe()?, io::pipe()?);
        let mut stdin = child.stdin.take().expect("`to` piped it");
        let mut offer = || {
            let handles = [give(child, their_requests.as_raw_handle())?, give(child, their_replies.as_raw_handle())?];
            stdin.write_all(&[GREETING, handles[0], handles[1]].concat())
        };
        // If the worker is dead already, the first read will report how it ended.
        _ = offer();
        SupervisorEnd::new(requests, replies)
    }
}

/// The number of a copy of `handle` in `child`. No program that a driver starts inherits it, and so hides a death.
fn give(child: &Child, handle: RawHandle) -> io::Result<[u8; 8]> {
    let mut copy = std::ptr::null_mut();
    // SAFETY: both handles are open, and `copy` outlives the call.
    checked(unsafe {
        DuplicateHandle(GetCurrentProcess(), handle, child.as_raw_handle(), &mut copy, 0, 0, DUPLICATE_SAME_ACCESS)
    })?;
    Ok((copy as u64).to_le_bytes())
}

/// A pipe has no time-outs, so a thread waits on each. They end when the worker does.
pub struct SupervisorEnd {
    requests: mpsc::Sender<Vec<u8>>,
    replies: mpsc::Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
    timeout: Duration,
}

impl SupervisorEnd {
    fn new(mut to_worker: PipeWriter, mut from_worker: PipeReader) -> io::Result<Self> {
        let ((requests, unsent), (arrived, replies)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
        std::thread::Builder::new().spawn(move || unsent.iter().try_for_each(|bytes| to_worker.write_all(&bytes)))?;
        std::thread::Builder::new().spawn(move || {
            let mut chunk = vec![0; CHUNK_BYTES];
            while let Ok(count @ 1..) = from_worker.read(&mut chunk)
                && arrived.send(chunk[..count].to_vec()).is_ok()
            {}
        })?;
        Ok(Self { requests, replies, unread: VecDeque::new(), timeout: Duration::MAX })
    }

    pub fn set_read_timeout(&mut self, timeout: Option<Duration>) -> io::Result<()> {
        self.timeout = timeout.unwrap_or(Duration::MAX);
        Ok(())
    }
}

impl Read for SupervisorEnd {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() {
            self.unread = match self.replies.recv_timeout(self.timeout) {
                Ok(bytes) => bytes.into(),
                Err(RecvTimeoutError::Timeout) => return Err(ErrorKind::TimedOut.into()),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            };
        }
        self.unread.read(buffer)
    }
}

impl Write for SupervisorEnd {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.requests.send(bytes.to_vec()).map(|()| bytes.len()).map_err(|_| ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct WorkerEnd {
    requests: PipeReader,
    replies: PipeWriter,
}

impl Read for WorkerEnd {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.requests.read(buffer)
    }
}

impl Write for WorkerEnd {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.replies.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn connect() -> io::Result<WorkerEnd> {
    let mut offer = [[0; 8]; 3];
    if io::stdin().is_terminal() || io::stdin().read_exact(offer.as_flattened_mut()).is_err() || offer[0] != GREETING {
        return Err(io::Error::other("standard input does not lead to a supervisor"));
    }
    // SAFETY: the supervisor made these handles for this process, in which nothing else knows of them.
    let own = |number| unsafe { OwnedHandle::from_raw_handle(u64::from_le_bytes(number) as RawHandle) };
    Ok(WorkerEnd { requests: own(offer[1]).into(), replies: own(offer[2]).into() })
}
