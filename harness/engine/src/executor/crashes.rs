//! What a run knows of its driver's crashes, so that each costs as few workers as it can.
//!
//! A GPU starts only five or six workers a second. So there a crash in building a pipeline is confirmed by a worker that
//! outlives it, and that never draws. It counts only at a site where the same job or another has killed a fresh worker.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;

use chromacheck_case::Test;
use chromacheck_core::request::Step;
use chromacheck_process::{CAN_PARK, CrashSite};

use super::driver::Driver;
use super::serve::{Job, Order, Trial};
use super::sound::SoundDraw;
use super::worker_pool::{Taken, WorkerPool};
use crate::results::{DeathCause, DriverDeath};

/// A crash may leave a lock held, and then the next build hangs. A slower build is left to a fresh worker.
const PATIENCE: Duration = Duration::from_secs(2);
/// A driver that has left this many trials unclear gets no more.
const MOST_UNCLEAR: usize = 4;

/// How a new worker crashed, if it has. Locked while that is found out, so that a like job waits for the answer.
pub type Record = Arc<Mutex<Option<DriverDeath>>>;

pub struct Crashes<'a> {
    driver: &'a Driver,
    /// The cases whose next build is likely to crash the driver.
    cases: Mutex<HashSet<String>>,
    jobs: Mutex<HashMap<Job, Record>>,
    sites: Mutex<HashMap<CrashSite, Record>>,
    damaged: WorkerPool<'a>,
    unclear: AtomicUsize,
    /// Whether a crash has come that no baseline foretold. Any build may then be the next.
    has_surprised: AtomicBool,
}

impl<'a> Crashes<'a> {
    pub fn new(driver: &'a Driver) -> Self {
        let (cases, jobs, sites, unclear, has_surprised) = Default::default();
        Self { driver, cases, jobs, sites, damaged: WorkerPool::new(driver), unclear, has_surprised }
    }

    pub fn can_try(&self) -> bool {
        let is_offered = CAN_PARK && self.driver.device.api.is_vulkan() && self.driver.confines_shaders_to_the_device();
        is_offered && self.unclear.load(Relaxed) < MOST_UNCLEAR
    }

    pub fn are_likely_in(&self, test: Test) -> bool {
        self.has_surprised.load(Relaxed) && self.can_try() || self.cases.lock().unwrap().contains(&test.case.name)
    }

    /// Where a wrong guess costs only a trial, a case that has crashed once stays under suspicion.
    pub fn note(&self, test: Test, has_crashed: bool, was_foretold: bool) {
        self.has_surprised.fetch_or(has_crashed && !was_foretold, Relaxed);
        let mut cases = self.cases.lock().unwrap();
        if has_crashed {
            cases.insert(test.case.name.clone());
        } else if !self.can_try() {
            cases.remove(&test.case.name);
        }
    }

    pub fn record_of(&self, job: &Job) -> Record {
        Arc::clone(self.jobs.lock().unwrap().entry(job.clone()).or_default())
    }

    pub fn record_at(&self, site: CrashSite) -> Record {
        Arc::clone(self.sites.lock().unwrap().entry(site).or_default())
    }

    /// Builds the job's pipeline in a worker that outlives a crash. Fails only when the driver cannot be started.
    pub fn trial(&self, job: &Job, sound: Option<&SoundDraw>) -> Result<Trial> {
        let ([request], Some(sound), true) = (&job[..], sound, self.can_try()) else { return Ok(Trial::Unclear) };
        let (Taken::New(mut worker) | Taken::Used(mut worker)) = self.damaged.take()?;
        worker.send(&Order::<()>::Try(Box::new([request.clone(), sound.request.clone()])));
        let trial = worker.receive(self.driver.patience(PATIENCE)).unwrap_or(Trial::Unclear);
        match trial {
            Trial::Unclear => _ = self.unclear.fetch_add(1, Relaxed),
            Trial::Survived | Trial::Crashed(_) => self.damaged.give_back(worker),
        }
        Ok(trial)
    }
}

/// Whether a death says all that there is to say of another at the same site. What a driver prints may differ.
pub fn speaks_for_its_site(death: &DriverDeath) -> bool {
    death.step == Step::BuildingPipeline
        && matches!(&death.cause, DeathCause::Crashed(crash) if crash.output.is_empty())
}
