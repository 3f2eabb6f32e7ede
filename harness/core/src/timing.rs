//! Where a process's time went, for `scripts/bench`.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

/// The environment variable that names the file to which a process appends its totals as it ends.
const FILE_VARIABLE: &str = "CHROMACHECK_TIMINGS";

pub static IN_COMPILERS: Total = Total::new();
/// Time in driver calls, including device creation.
pub static IN_DRIVERS: Total = Total::new();
/// Time that render workers spend on a batch outside the driver.
pub static AROUND_DRIVERS: Total = Total::new();

/// Time spent comparing pictures with the reference.
pub static COMPARING: Total = Total::new();

/// A duration, summed over all threads.
pub struct Total(AtomicU64);

impl Total {
    const fn new() -> Self {
        Self(AtomicU64::new(0))
    }

    pub fn add(&self, time: Duration) {
        self.0.fetch_add(time.as_nanos() as u64, Ordering::Relaxed);
    }

    pub fn count<T>(&self, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let outcome = work();
        self.add(started.elapsed());
        outcome
    }

    pub fn seconds(&self) -> f64 {
        self.0.load(Ordering::Relaxed) as f64 / 1e9
    }
}

pub fn save_if_asked() -> std::io::Result<()> {
    let Some(path) = std::env::var_os(FILE_VARIABLE) else { return Ok(()) };
    let totals = serde_json::json!({
        "compilers": IN_COMPILERS.seconds(), "drivers": IN_DRIVERS.seconds(), "around_drivers": AROUND_DRIVERS.seconds(),
        "comparing": COMPARING.seconds(),
    });
    std::io::Write::write_all(
        &mut std::fs::File::options().create(true).append(true).open(path)?,
        format!("{totals}\n").as_bytes(),
    )
}
