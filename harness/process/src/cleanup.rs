//! What this process must not leave behind when it ends early: its descendants and its temporary folders.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

#[cfg(windows)]
pub(crate) use super::windows::Job as Group;

/// The group of each live child, by its id. Like `FOLDERS`, it is locked while its entries are made and removed.
pub(crate) static GROUPS: Mutex<BTreeMap<u32, Group>> = Mutex::new(BTreeMap::new());
pub(crate) static FOLDERS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Kills every descendant, removes every temporary folder, and exits.
///
/// The locks are never released, so no other thread starts anything new, or reports these deaths as results.
pub fn shut_down(code: i32) -> ! {
    let (groups, folders) = (lock_soon(&GROUPS), lock_soon(&FOLDERS));
    #[cfg(target_os = "linux")]
    adopt_orphans();
    groups.iter().flat_map(|groups| groups.values()).for_each(Group::kill);
    #[cfg(target_os = "linux")]
    kill_children(|_| true);
    for folder in folders.iter().flat_map(|folders| folders.iter()) {
        patiently(|| (std::fs::remove_dir_all(folder).is_ok() || !folder.exists()).then_some(()));
    }
    std::process::exit(code)
}

/// From now on a panic on any thread is reported, and then [shuts down](shut_down) with `code`.
pub fn shut_down_on_panic(code: i32) {
    static CODE: AtomicI32 = AtomicI32::new(0);
    if CODE.swap(code, Ordering::SeqCst) == 0 {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            report(panic);
            shut_down(CODE.load(Ordering::SeqCst))
        }));
    }
}

/// Never returns once [`shut_down`] has begun, so that the process ends with that call's exit code.
pub fn yield_to_shut_down() {
    drop(GROUPS.lock());
}

/// Gives up in the end, since the thread that holds the lock may be the one that ran out of memory.
fn lock_soon<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    patiently(|| mutex.try_lock().ok())
}

/// Tries for about a second.
fn patiently<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    (0..1000).find_map(|_| {
        attempt().or_else(|| {
            std::thread::sleep(Duration::from_millis(1));
            None
        })
    })
}

/// A child and all that it starts.
#[cfg(unix)]
pub(crate) struct Group(libc::pid_t);

#[cfg(unix)]
impl Group {
    pub fn around(child: &std::process::Child) -> std::io::Result<Self> {
        Ok(Self(child.id() as libc::pid_t))
    }

    pub fn kill(&self) {
        // SAFETY: it takes no pointers. A child leads the group, whose number stays taken while it has members.
        unsafe { libc::killpg(self.0, libc::SIGKILL) };
    }

    pub fn ask_to_end(&self) {
        // SAFETY: as in `kill`.
        unsafe { libc::killpg(self.0, libc::SIGTERM) };
    }
}

#[cfg(target_os = "linux")]
pub(crate) fn adopt_orphans() {
    // SAFETY: it takes no pointers.
    unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong) };
}

/// The children of the process that has this name in /proc. Only Linux lists them.
pub(crate) fn children_of(process: &str) -> Vec<u32> {
    let threads = std::fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let lists: String = threads.flat_map(|thread| std::fs::read_to_string(thread.path().join("children"))).collect();
    lists.split_whitespace().flat_map(str::parse).collect()
}

/// Until none that `is_meant` is left. A descendant that left its group becomes a child of this process once its parent
/// dies.
#[cfg(target_os = "linux")]
pub(crate) fn kill_children(is_meant: impl Fn(libc::pid_t) -> bool) {
    patiently(|| {
        let children = children_of("self").into_iter().map(|id| id as libc::pid_t).filter(|&id| is_meant(id));
        // SAFETY: a null status is allowed. The number stays this child's until it has been waited for.
        let killed = children.inspect(|&child| unsafe {
            libc::kill(child, libc::SIGKILL);
            libc::waitpid(child, std::ptr::null_mut(), libc::WNOHANG);
        });
        (killed.count() == 0).then_some(())
    });
}
