//! A GPU reset takes innocent workers down too. So each suspect is tried with the GPU to itself, and a worker that
//! died while another's job is found guilty has its explanation.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::Duration;

use crate::request::DeviceInfo;

static HARDWARE: RwLock<()> = RwLock::new(());
static TRIALS_BEGUN: AtomicUsize = AtomicUsize::new(0);
static TRIALS_ENDED: AtomicUsize = AtomicUsize::new(0);
static CONVICTIONS: AtomicUsize = AtomicUsize::new(0);

/// Ordinary work on a device. It holds nothing on a software driver, whose workers share nothing.
pub struct Turn {
    guard: Option<RwLockReadGuard<'static, ()>>,
    convictions_before: usize,
}

pub struct Trial {
    guard: Option<RwLockWriteGuard<'static, ()>>,
    convictions_before: usize,
}

impl Turn {
    pub fn shared(device: &DeviceInfo) -> Self {
        let guard = (!device.software).then(|| HARDWARE.read().unwrap());
        Self { guard, convictions_before: CONVICTIONS.load(SeqCst) }
    }

    /// Waits for all other work to end. By then, every worker that the same reset has killed awaits a trial too.
    pub fn alone(self) -> Trial {
        let guard = self.guard.map(|shared| {
            TRIALS_BEGUN.fetch_add(1, SeqCst);
            drop(shared);
            HARDWARE.write().unwrap()
        });
        Trial { guard, convictions_before: self.convictions_before }
    }
}

impl Trial {
    pub fn convict(self) {
        CONVICTIONS.fetch_add(usize::from(self.guard.is_some()), SeqCst);
    }

    /// Waits for the other suspects' trials.
    pub fn finds_another_guilty(self) -> bool {
        let (is_hardware, before) = (self.guard.is_some(), self.convictions_before);
        drop(self);
        while is_hardware && CONVICTIONS.load(SeqCst) == before && TRIALS_ENDED.load(SeqCst) < TRIALS_BEGUN.load(SeqCst)
        {
            std::thread::sleep(Duration::from_millis(10));
        }
        is_hardware && CONVICTIONS.load(SeqCst) > before
    }
}

impl Drop for Trial {
    fn drop(&mut self) {
        TRIALS_ENDED.fetch_add(usize::from(self.guard.is_some()), SeqCst);
    }
}
