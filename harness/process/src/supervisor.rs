//! The supervisor's handle on a worker: sending requests, receiving replies and detecting its death.

use std::io::{self, ErrorKind, Read, Write};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::child::Process;
use super::death::Death;
use super::exit::{Crash, Exit};
use super::link::{self, Offer, SupervisorEnd};
use super::trouble::Trouble;

const KEPT_OUTPUT_BYTES: usize = 2000;

/// A worker process. Dropping it kills the process.
pub struct Worker {
    process: Process,
    socket: SupervisorEnd,
    outbox: Vec<u8>,
    sent: usize,
    inbox: Vec<u8>,
    taken: usize,
    chunk: Box<[u8]>,
}

impl Worker {
    pub fn spawn(mut command: Command) -> Result<Self> {
        let context = format!("cannot start {}", command.get_program().display());
        let start = || -> io::Result<Self> {
            let offer = Offer::to(&mut command)?;
            let mut process = Process::spawn(command, KEPT_OUTPUT_BYTES)?;
            let socket = offer.accept(&mut process.child)?;
            let chunk = vec![0; 256 << 10].into();
            Ok(Self { process, socket, outbox: Vec::new(), sent: 0, inbox: Vec::new(), taken: 0, chunk })
        };
        start().context(context)
    }

    /// Never waits for a worker that is not reading: `receive` sends the rest, and reports a death.
    pub fn send(&mut self, message: &impl Serialize) {
        self.outbox.reserve_exact(link::frame_bytes(message));
        link::write_frame(&mut self.outbox, message).expect("messages are plain data");
        self.flush();
    }

    /// The next reply. Those that a worker sent before it died still arrive.
    pub fn receive<T: DeserializeOwned>(&mut self, timeout: Duration) -> Result<T, Death> {
        let start = Instant::now();
        loop {
            if let Some(frame) = link::first_frame(&self.inbox[self.taken..]) {
                self.taken += link::HEADER_BYTES + frame.len();
                let reply = postcard::from_bytes(frame);
                if self.taken == self.inbox.len() {
                    link::empty(&mut self.inbox);
                    self.taken = 0;
                }
                return reply.map_err(|_| self.crashed(Exit::GarbledReply));
            }
            self.flush();
            let left = timeout.saturating_sub(start.elapsed()).max(Duration::from_millis(1));
            match self.read(if self.outbox.is_empty() { left } else { Duration::from_millis(1) }) {
                Ok(1..) => {}
                Err(error) if is_pause(&error) && start.elapsed() < timeout => {}
                Err(error) if is_pause(&error) => return Err(self.death(Duration::ZERO)),
                Ok(0) | Err(_) => return Err(self.death(left)),
            }
        }
    }

    fn flush(&mut self) {
        while self.sent < self.outbox.len() {
            match self.socket.write(&self.outbox[self.sent..]) {
                Ok(count @ 1..) => self.sent += count,
                Err(error) if is_pause(&error) => return,
                // The worker is dead, and the next read will report how it ended.
                Ok(0) | Err(_) => break,
            }
        }
        link::empty(&mut self.outbox);
        self.sent = 0;
    }

    fn read(&mut self, timeout: Duration) -> io::Result<usize> {
        self.inbox.drain(..std::mem::take(&mut self.taken));
        self.socket.set_read_timeout(Some(timeout))?;
        let count = self.socket.read(&mut self.chunk)?;
        self.inbox.extend_from_slice(&self.chunk[..count]);
        // A garbled length must not exhaust our memory, so no more is set aside than the largest picture takes.
        let awaited = link::first_length(&self.inbox).unwrap_or(0).min(1 << 30) + link::HEADER_BYTES;
        self.inbox.reserve_exact(awaited.saturating_sub(self.inbox.len()));
        Ok(count)
    }

    fn death(&mut self, timeout: Duration) -> Death {
        let Some(status) = self.process.wait(timeout) else {
            self.process.finish();
            return Death::TimedOut;
        };
        Trouble::of_worker(status.into()).map_or_else(|| self.crashed(status.into()), Death::Machine)
    }

    fn crashed(&mut self, exit: Exit) -> Death {
        Death::Crashed(Crash { exit, output: self.process.finish().trim().to_owned() })
    }
}

fn is_pause(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    const LONG: Duration = Duration::from_secs(30);

    fn shell(script: &str) -> Worker {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        Worker::spawn(command).unwrap()
    }

    #[test]
    fn replies_survive_chatter_and_the_end_of_the_spawning_thread() {
        let mut echo = std::thread::spawn(|| shell("echo hello; echo there >&2; exec cat >&0")).join().unwrap();
        let messages = ["small".to_owned(), "large".repeat(1 << 20), String::new()];
        messages.iter().for_each(|message| echo.send(message));
        for message in messages {
            assert!(echo.receive::<String>(LONG) == Ok(message));
        }
    }

    #[test]
    fn a_crash_names_its_signal_and_last_words() {
        let death = shell("echo oh dear >&2; kill -SEGV $$").receive::<u8>(LONG);
        let Err(Death::Crashed(crash)) = death else { panic!("{death:?}") };
        assert_eq!((crash.exit, crash.to_string().as_str()), (Exit::Signal(11), "signal 11 (SIGSEGV)\noh dear"));
    }

    #[test]
    fn a_signal_from_outside_or_a_limit_is_no_crash() {
        for (signal, trouble) in
            [("KILL", Trouble::Killed(9)), ("TERM", Trouble::Killed(15)), ("XCPU", Trouble::CpuTimeLimit)]
        {
            assert_eq!(shell(&format!("kill -{signal} $$")).receive::<u8>(LONG), Err(Death::Machine(trouble)));
        }
    }

    #[test]
    fn a_stopped_worker_times_out_however_much_is_sent() {
        let mut stopped = shell("kill -STOP $$");
        stopped.send(&"x".repeat(8 << 20));
        assert_eq!(stopped.receive::<u8>(Duration::from_millis(100)), Err(Death::TimedOut));
        assert!(stopped.process.wait(Duration::ZERO).is_some());
    }
}
