//! Ends the descendants that left their process group, as a daemon does. Only Linux needs it and can do it: on Windows no
//! descendant can leave its job.

use std::process::Command;

#[cfg(target_os = "linux")]
use super::cleanup::{adopt_orphans, kill_children};

/// While it lasts, a descendant whose parent has ended becomes a child of this process. Dropping it kills every child,
/// so drop it only when no other is needed.
pub struct Orphans(());

impl Orphans {
    pub fn adopt() -> Self {
        #[cfg(target_os = "linux")]
        adopt_orphans();
        Self(())
    }

    /// Has the program adopt its own orphans. They then reach this process only once it has ended, and until then the
    /// reaper finds them under it.
    pub fn keep_under(&self, #[cfg_attr(not(target_os = "linux"), allow(unused))] program: &mut Command) {
        #[cfg(target_os = "linux")]
        // SAFETY: between fork and exec this makes one system call, which neither allocates nor locks.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(program, || {
                adopt_orphans();
                Ok(())
            });
        }
    }

    /// Kills the daemons of the programs that have ended. No child that this process starts has a session of its own.
    pub fn end_daemons(&self) {
        #[cfg(target_os = "linux")]
        // SAFETY: it takes no pointers.
        kill_children(|child| unsafe { libc::getsid(child) != libc::getsid(0) });
    }
}

impl Drop for Orphans {
    fn drop(&mut self) {
        #[cfg(target_os = "linux")]
        kill_children(|_| true);
    }
}
