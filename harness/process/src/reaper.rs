//! Ends this process's descendants when it cannot do so itself, as after `kill -9`.
//!
//! The reaper is a shell in a process group of its own. It is told the ids of the live children through a socket,
//! which the system closes however this process ends. Windows has job objects for that.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, OnceLock};

/// A line is `+` and an id to add, or `=` and all the ids. Each process is stopped first, so that it starts no more.
/// Its group has those descendants whose parents are gone, and on Linux its tree has those that left the group.
///
/// The trees are noted before anything is stopped. The system hangs up on a group with a stopped member when it loses
/// its parent, which may happen a moment after the socket closes, and a tree whose root has died cannot be walked.
const SCRIPT: &str = r#"
while read -r sign ids; do if [ "$sign" = + ]; then all="$all $ids"; else all=$ids; fi; done
each_child() {
    for list in /proc/"$2"/task/*/children; do
        children=; read -r children < "$list"
        for child in $children; do "$1" "$child"; done
    done
}
note() { all="$all $1"; each_child note "$1"; }
end() { kill -s STOP "$1"; each_child end "$1"; kill -s KILL -- "-$1"; kill -s KILL "$1"; }
for id in $all; do each_child note "$id"; done
for id in $all; do end "$id"; done"#;

static REAPER: OnceLock<(UnixStream, u32)> = OnceLock::new();
/// It is locked while the reaper is started or told anything, so that lines arrive whole and in order.
static CHILDREN: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());

pub fn spawn(command: &mut Command) -> io::Result<Child> {
    let mut children = CHILDREN.lock().unwrap();
    if REAPER.get().is_none() {
        _ = REAPER.set(start().map_err(|error| io::Error::other(format!("cannot start /bin/sh: {error}")))?);
    }
    // The child announces itself, since this process may be killed before it learns the id.
    // SAFETY: between fork and exec this formats on the stack and makes system calls, which neither allocate nor lock.
    let child = unsafe {
        command.pre_exec(|| {
            let mut line = io::Cursor::new([0; 16]);
            writeln!(line, "+ {}", std::process::id())?;
            tell(&line.get_ref()[..line.position() as usize]);
            Ok(())
        })
    };
    let child = child.spawn().inspect_err(|_| tell_all(&children))?;
    children.insert(child.id());
    Ok(child)
}

pub fn forget(child: &Child) {
    let mut children = CHILDREN.lock().unwrap();
    children.remove(&child.id());
    tell_all(&children);
}

fn start() -> io::Result<(UnixStream, u32)> {
    let (ours, theirs) = UnixStream::pair()?;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT]).env_clear().current_dir("/").process_group(0);
    let id = shell.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.id();
    // SAFETY: the function lasts as long as the process.
    unsafe { libc::atexit(finish) };
    Ok((ours, id))
}

/// At an ordinary exit the reaper is waited for, since a container may have no process that collects orphans.
extern "C" fn finish() {
    if let Some((socket, id)) = REAPER.get() {
        _ = socket.shutdown(std::net::Shutdown::Write);
        // SAFETY: a null status is allowed.
        unsafe { libc::waitpid(*id as libc::pid_t, std::ptr::null_mut(), 0) };
    }
}

fn tell_all(children: &BTreeSet<u32>) {
    tell(format!("={}\n", String::from_iter(children.iter().map(|id| format!(" {id}")))).as_bytes());
}

/// If the reaper has been killed, that must not raise SIGPIPE in a child, which would seem to have crashed.
fn tell(line: &[u8]) {
    if let Some((socket, _)) = REAPER.get() {
        // SAFETY: the socket is open, and the length is the line's.
        unsafe { libc::send(socket.as_raw_fd(), line.as_ptr().cast(), line.len(), libc::MSG_NOSIGNAL) };
    }
}
