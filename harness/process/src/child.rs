//! Child processes that cannot outlive this one, whether workers or plain programs.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::ops::{Deref, DerefMut};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use super::cleanup::{self, GROUPS, Group};

/// A child that is killed, with all that it has started, if this process ends before dropping it.
///
/// On Windows that holds once a [`Process`] has been started, which puts this process in a job.
pub struct Tied(Child);

impl Tied {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        return super::reaper::spawn(command).map(Self);
        #[cfg(windows)]
        command.spawn().map(Self)
    }
}

#[cfg(unix)]
impl Drop for Tied {
    fn drop(&mut self) {
        super::reaper::forget(&self.0);
    }
}

impl Deref for Tied {
    type Target = Child;

    fn deref(&self) -> &Child {
        &self.0
    }
}

impl DerefMut for Tied {
    fn deref_mut(&mut self) -> &mut Child {
        &mut self.0
    }
}

/// A child in a process group of its own, so that Ctrl-C does not reach it. Dropping it kills the group.
pub struct Process {
    pub child: Tied,
    status: Option<ExitStatus>,
    printed: Arc<Mutex<VecDeque<u8>>>,
    /// Disconnects when the child's output ends.
    printing: mpsc::Receiver<()>,
}

impl Process {
    /// Starts `command`, and keeps the last `kept_bytes` of its two output streams.
    pub fn spawn(mut command: Command, kept_bytes: usize) -> io::Result<Self> {
        let (mut reader, writer) = io::pipe()?;
        command.stdout(writer.try_clone()?).stderr(writer);
        confine(&mut command);
        let mut groups = GROUPS.lock().unwrap();
        let child = Tied::spawn(&mut command)?;
        // Only a child that has ended already can have no group.
        groups.extend(Group::around(&child).map(|group| (child.id(), group)));
        drop(groups);
        let (still_printing, printing) = mpsc::channel();
        let process = Self { child, status: None, printed: Arc::default(), printing };
        let printed = Arc::clone(&process.printed);
        std::thread::Builder::new().spawn(move || {
            let mut chunk = [0; 8192];
            while let Ok(count @ 1..) = reader.read(&mut chunk) {
                let mut printed = printed.lock().unwrap();
                printed.extend(&chunk[..count]);
                let excess = printed.len().saturating_sub(kept_bytes);
                printed.drain(..excess);
            }
            drop(still_printing);
        })?;
        Ok(process)
    }

    /// The child's exit status, if it exits within `timeout`.
    pub fn wait(&mut self, timeout: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        // The child's output closes when it exits, so waiting for that nearly always avoids polling.
        let _ = self.printing.recv_timeout(timeout.min(Duration::from_secs(1)));
        let mut pause = Duration::from_micros(50);
        while self.status.is_none() {
            self.status = self.child.try_wait().ok().flatten();
            if self.status.is_some() {
                GROUPS.lock().unwrap().remove(&self.child.id()).inspect(Group::kill);
            } else if start.elapsed() >= timeout {
                break;
            } else {
                std::thread::sleep(pause);
                pause = (pause * 2).min(Duration::from_millis(10));
            }
        }
        cleanup::yield_to_shut_down();
        self.status
    }

    /// What it has printed so far.
    pub fn printed(&self) -> String {
        String::from_utf8_lossy(self.printed.lock().unwrap().make_contiguous()).into_owned()
    }

    /// The ids of the child and of its descendants, while it runs.
    pub fn family(&self) -> Vec<u32> {
        let mut ids = Vec::from_iter(self.status.is_none().then(|| self.child.id()));
        let mut visited = 0;
        while let Some(id) = ids.get(visited) {
            ids.extend(cleanup::children_of(&id.to_string()));
            visited += 1;
        }
        ids
    }

    /// Gives the child and its group this long to end in good order. Windows has no way to ask.
    pub fn ask_to_end(&mut self, patience: Duration) {
        if cfg!(unix) && self.status.is_none() {
            #[cfg(unix)]
            GROUPS.lock().unwrap().get(&self.child.id()).inspect(|group| group.ask_to_end());
            self.wait(patience);
        }
    }

    /// Kills the child, and returns what it printed.
    pub fn finish(&mut self) -> String {
        self.kill();
        let _ = self.printing.recv_timeout(Duration::from_millis(500));
        self.printed()
    }

    fn kill(&mut self) {
        if self.status.is_none() {
            GROUPS.lock().unwrap().get(&self.child.id()).inspect(|group| group.kill());
            _ = self.child.kill();
            // A process stuck inside a kernel driver never dies, and must not take the run with it.
            self.wait(Duration::from_secs(5));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// The exit status and output of a program.
pub struct Finished {
    /// `None` when it ran out of time.
    pub status: Option<ExitStatus>,
    /// Both output streams, interleaved.
    pub printed: String,
}

/// Runs a program that takes no input, for at most `timeout`.
pub fn run_to_end(mut command: Command, timeout: Duration) -> io::Result<Finished> {
    command.stdin(Stdio::null());
    let mut process = Process::spawn(command, 16 << 20)?;
    let status = process.wait(timeout);
    Ok(Finished { status, printed: process.finish() })
}

#[cfg(unix)]
fn confine(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    // A limit of one byte also stops dumps that are piped to a handler, which zero does not.
    let no_core = libc::rlimit { rlim_cur: 1, rlim_max: 1 };
    // SAFETY: between fork and exec this makes only system calls, which neither allocate nor lock.
    unsafe {
        command.process_group(0).pre_exec(move || {
            libc::setrlimit(libc::RLIMIT_CORE, &no_core);
            Ok(())
        });
    }
}

#[cfg(windows)]
fn confine(command: &mut Command) {
    use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;
    super::windows::prepare_for_children();
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
}
