//! Finding the job that reset a GPU.
//!
//! A reset takes innocent workers down too. So each worker that died retries its jobs with the GPU to itself. If its
//! own jobs then run and another's do not, its death is explained.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::Duration;

use chromacheck_core::request::DeviceInfo;

/// Shared by all the devices of a run, since two drivers may reach one GPU.
#[derive(Debug, Default)]
pub struct Resets {
    hardware: RwLock<()>,
    retries_begun: AtomicUsize,
    retries_ended: AtomicUsize,
    culprits: AtomicUsize,
}

/// Shared use of the GPU, held during ordinary work. A software driver needs no lock: its workers share nothing.
pub struct SharedAccess<'a> {
    resets: &'a Resets,
    guard: Option<RwLockReadGuard<'a, ()>>,
    culprits_before: usize,
}

/// Sole use of the GPU, held during a retry.
pub struct ExclusiveAccess<'a> {
    resets: &'a Resets,
    guard: Option<RwLockWriteGuard<'a, ()>>,
    culprits_before: usize,
}

impl Resets {
    pub fn share(&self, device: &DeviceInfo) -> SharedAccess<'_> {
        let guard = (!device.software).then(|| self.hardware.read().unwrap());
        SharedAccess { resets: self, guard, culprits_before: self.culprits.load(SeqCst) }
    }
}

impl<'a> SharedAccess<'a> {
    /// Waits for all other work to end. By then, every worker that the same reset has killed is waiting here too.
    pub fn into_exclusive(self) -> ExclusiveAccess<'a> {
        let Self { resets, guard, culprits_before } = self;
        let guard = guard.map(|shared| {
            resets.retries_begun.fetch_add(1, SeqCst);
            drop(shared);
            resets.hardware.write().unwrap()
        });
        ExclusiveAccess { resets, guard, culprits_before }
    }
}

impl ExclusiveAccess<'_> {
    pub fn record_culprit(self) {
        self.resets.culprits.fetch_add(usize::from(self.guard.is_some()), SeqCst);
    }

    /// Whether another worker's job caused the reset. Waits for the other workers' retries.
    pub fn found_another_culprit(self) -> bool {
        let (resets, is_hardware, before) = (self.resets, self.guard.is_some(), self.culprits_before);
        drop(self);
        let is_found = || resets.culprits.load(SeqCst) > before;
        while is_hardware && !is_found() && resets.retries_ended.load(SeqCst) < resets.retries_begun.load(SeqCst) {
            std::thread::sleep(Duration::from_millis(10));
        }
        is_hardware && is_found()
    }
}

impl Drop for ExclusiveAccess<'_> {
    fn drop(&mut self) {
        self.resets.retries_ended.fetch_add(usize::from(self.guard.is_some()), SeqCst);
    }
}
