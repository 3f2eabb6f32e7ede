//! One thread's render worker: restarted when it dies, with each death traced to the job that caused it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;

use chromacheck_core::request::{RenderOutcome, Rendered, Step};
use chromacheck_core::timing;
use chromacheck_process::{Death, Worker};

use super::crashes::{Crashes, Record, speaks_for_its_site};
use super::driver::Driver;
use super::serve::{Job, Order, Reply, Trial};
use super::sound::SoundDraw;
use super::worker_pool::{Taken, WorkerPool};
use crate::results::{DeathCause, DriverDeath, PinnedPicture};
use crate::verdict::Ending;

const UNEXPLAINED: &str = "a worker died with this test in its batch, but not when each was run alone";
/// A worker grows by some 30 KB with each new pipeline, destroyed or not, so it is replaced after this many.
const PIPELINES_PER_WORKER: usize = 3000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Isolation {
    /// In a long-lived worker, batched with others.
    Shared,
    /// In a new worker that is then thrown away.
    Alone,
}

pub struct Drawn {
    /// One result for each request, or how the worker ended.
    pub rendered: Result<Vec<Rendered>, Ending>,
    /// How a worker died with this job in its batch, when no retry reproduced the death.
    pub unexplained_death: Option<String>,
}

impl Drawn {
    pub fn of(rendered: Result<Vec<Rendered>, Ending>) -> Self {
        Self { rendered, unexplained_death: None }
    }
}

/// What the threads of a run share.
pub struct Workers<'a> {
    sound: WorkerPool<'a>,
    /// Those that have run a job with undefined behaviour, and may run only more of those.
    pub tainted: WorkerPool<'a>,
    /// What each case of those has shown on new devices. Locked while one is drawn there, so that the next can learn.
    pub hazards_seen: Mutex<HashMap<String, Arc<Mutex<Vec<PinnedPicture>>>>>,
    pub crashes: Crashes<'a>,
    pub sound_draw: Option<SoundDraw>,
}

impl<'a> Workers<'a> {
    pub fn new(driver: &'a Driver, sound_draw: Option<SoundDraw>) -> Self {
        let [sound, tainted] = [(); 2].map(|()| WorkerPool::new(driver));
        Self { sound, tainted, hazards_seen: Mutex::default(), crashes: Crashes::new(driver), sound_draw }
    }
}

pub struct RenderWorker<'a> {
    pub driver: &'a Driver,
    timeout: Duration,
    /// `None` outside a run.
    pub shared: Option<&'a Workers<'a>>,
    worker: Option<Worker>,
    /// An unexplained death during an auxiliary job, such as a control.
    stray_death: Option<String>,
    /// Why an auxiliary job gave no picture, if the driver or the machine failed in it. Its reader clears it.
    pub failure: Option<String>,
}

impl Drop for RenderWorker<'_> {
    fn drop(&mut self) {
        match (self.worker.take(), self.shared) {
            (Some(worker), Some(shared)) => shared.sound.give_back(worker),
            (Some(worker), None) => self.driver.retire(worker),
            (None, _) => {}
        }
    }
}

impl<'a> RenderWorker<'a> {
    pub fn new(driver: &'a Driver, timeout: Duration) -> Self {
        Self::with(driver, timeout, None)
    }

    pub fn with(driver: &'a Driver, timeout: Duration, worker: Option<Worker>) -> Self {
        Self { driver, timeout, shared: None, worker, stray_death: None, failure: None }
    }

    pub fn into_worker(mut self) -> Option<Worker> {
        self.worker.take()
    }

    /// Draws in the worker that is there. If that dies, nothing is tried again and nothing is learnt.
    pub fn try_once(&mut self, job: &Job) -> Option<Vec<Rendered>> {
        let _access = self.driver.resets().share(&self.driver.device);
        self.worker.as_ref()?;
        self.submit(&[job]).ok()?.ok()
    }

    /// Fails only when the driver cannot be started.
    pub fn draw(&mut self, jobs: &[&Job], isolation: Isolation) -> Result<Vec<Drawn>> {
        match isolation {
            Isolation::Shared if jobs.is_empty() => Ok(Vec::new()),
            Isolation::Shared => self.draw_together(jobs),
            Isolation::Alone => jobs
                .iter()
                .map(|job| Ok(Self::new(self.driver, self.timeout).draw_together(&[job])?.remove(0)))
                .collect(),
        }
    }

    /// How a job that will probably crash ends, at the cost of one worker at most. `None` if it is still to be drawn in the
    /// usual way. A new worker's crash needs no second try to count, and an identical job crashes only once in a run.
    pub fn likely_crash(&mut self, job: &Job, is_sound: bool) -> Result<Option<Drawn>> {
        let Some(Workers { crashes, sound_draw, .. }) = self.shared else { return Ok(None) };
        let died = |death: &DriverDeath| Some(Drawn::of(Err(Ending::DriverDied(death.clone()))));
        let of_job = crashes.record_of(job);
        let mut of_job = of_job.lock().unwrap();
        if let Some(death) = &*of_job {
            return Ok(died(death));
        }
        let of_site = match crashes.trial(job, sound_draw.as_ref())? {
            Trial::Survived => return Ok(None),
            Trial::Crashed(site) => crashes.record_at(site),
            Trial::Unclear => Record::default(),
        };
        let mut of_site = of_site.lock().unwrap();
        if let Some(death) = &*of_site {
            return Ok(died(of_job.insert(death.clone())));
        }
        let mut new = Self::new(self.driver, self.timeout);
        let access = self.driver.resets().share(&self.driver.device);
        let outcome = new.submit(&[job])?;
        drop(access);
        match outcome {
            Err(Ending::DriverDied(death)) if !death.can_be_a_reset() => {
                *of_site = speaks_for_its_site(&death).then(|| death.clone());
                Ok(died(of_job.insert(death)))
            }
            outcome => {
                self.worker = self.worker.take().or(new.worker.take().filter(|_| is_sound));
                Ok(outcome.ok().map(|rendered| Drawn::of(Ok(rendered))))
            }
        }
    }

    pub fn draw_one(&mut self, job: &Job, isolation: Isolation) -> Result<Result<Vec<Rendered>, Ending>> {
        Ok(self.draw_auxiliary(&[job], isolation)?.remove(0))
    }

    /// Like [`Self::draw`], for jobs that are no tests. Their failures and unexplained deaths are kept for the asker.
    pub fn draw_auxiliary(
        &mut self,
        jobs: &[&Job],
        isolation: Isolation,
    ) -> Result<Vec<Result<Vec<Rendered>, Ending>>> {
        let drawn = self.draw(jobs, isolation).inspect_err(|error| self.failure = Some(format!("{error:#}")))?;
        let keep = |Drawn { rendered, unexplained_death }| {
            self.stray_death = self.stray_death.take().or(unexplained_death);
            let failure = rendered.as_ref().map_or_else(|it| Some(it.message()), |all| error_in(all).cloned());
            self.failure = self.failure.take().or(failure);
            rendered
        };
        Ok(drawn.into_iter().map(keep).collect())
    }

    /// Takes the unexplained death that [`Self::draw_auxiliary`] has met since the last call, if any.
    pub fn take_stray_death(&mut self) -> Option<String> {
        self.stray_death.take()
    }

    fn draw_together(&mut self, jobs: &[&Job]) -> Result<Vec<Drawn>> {
        let access = self.driver.resets().share(&self.driver.device);
        if let (None, Some(shared)) = (&self.worker, self.shared) {
            let (Taken::New(worker) | Taken::Used(worker)) = shared.sound.take()?;
            self.worker = Some(worker);
        }
        let mut death = match self.submit(jobs)? {
            Ok(rendered) => {
                let mut rendered = rendered.into_iter();
                return Ok(jobs.iter().map(|job| Drawn::of(Ok(rendered.by_ref().take(job.len()).collect()))).collect());
            }
            Err(hang) if is_hang(&hang) && jobs.len() == 1 && self.driver.device.software => {
                return Ok(vec![Drawn::of(Err(hang))]);
            }
            Err(death) => death,
        };
        // Only a driver's death makes a flake. The machine's trouble, once it has passed, says nothing of a test.
        let unexplained = |ending: &Ending| ending.death().map(|death| format!("{UNEXPLAINED}: {death}"));
        // A crash does not affect other workers, so they keep running while the jobs are retried.
        if !can_be_a_reset(&death) {
            let mut singly = self.retry_each(jobs)?;
            let reset = endings(&singly).find(|ending| can_be_a_reset(ending)).cloned();
            let Some(reset) = reset else {
                singly[0].unexplained_death = unexplained(&death).filter(|_| endings(&singly).count() == 0);
                return Ok(singly);
            };
            death = reset;
        }
        let exclusive = access.into_exclusive();
        let started = Instant::now();
        let mut singly = self.retry_each(jobs)?;
        // The time-out is meant for one test. A healthy batch can exceed it, especially with a cold driver cache.
        let was_only_slow = is_hang(&death) && jobs.len() > 1 && started.elapsed() > self.timeout / 10;
        if endings(&singly).any(can_be_a_reset) {
            // The reset has taken the idle workers' devices too.
            self.shared.iter().for_each(|shared| shared.sound.clear());
            exclusive.record_culprit();
        } else if endings(&singly).count() == 0 && !was_only_slow && !exclusive.found_another_culprit() {
            singly[0].unexplained_death = unexplained(&death);
        }
        Ok(singly)
    }

    fn retry_each(&mut self, jobs: &[&Job]) -> Result<Vec<Drawn>> {
        jobs.iter().map(|job| self.retry(job).map(Drawn::of)).collect()
    }

    /// Reruns one job. A crash counts against it only in a fresh worker that has run nothing else.
    fn retry(&mut self, job: &Job) -> Result<Result<Vec<Rendered>, Ending>> {
        let is_used = self.worker.is_some();
        match self.submit(&[job])? {
            Err(ending) if is_used && !is_hang(&ending) => self.submit(&[job]),
            outcome => Ok(outcome),
        }
    }

    fn submit(&mut self, jobs: &[&Job]) -> Result<Result<Vec<Rendered>, Ending>> {
        let mut worker = self.worker.take().map_or_else(|| self.driver.start(), Ok)?;
        worker.send(&Order::Render(jobs));
        let died = |cause, step| Ok(Err(Ending::DriverDied(DriverDeath { cause, step })));
        let mut step = Step::CreatingResources;
        let (rendered, pipelines_built) = loop {
            match worker.receive(self.driver.patience(self.timeout)) {
                Ok(Reply::Reached(next)) => step = next,
                Ok(Reply::Done { rendered, pipelines_built, in_driver, around_driver }) => {
                    timing::IN_DRIVERS.add(in_driver);
                    timing::AROUND_DRIVERS.add(around_driver);
                    break (rendered, pipelines_built);
                }
                // A panic in a driver cannot unwind into our code, and aborts. So this panic is the harness's own.
                Err(Death::Crashed(crash)) if crash.exit.is_panic() => {
                    return Ok(Err(Ending::Error(format!("the render worker failed: {crash}"))));
                }
                Err(Death::Machine(trouble)) => return Ok(Err(Ending::Error(format!("the render worker {trouble}")))),
                Err(Death::Crashed(crash)) => return died(DeathCause::Crashed(crash), step),
                Err(Death::TimedOut) => return died(DeathCause::TimedOut(self.timeout), step),
            }
        };
        for Rendered { outcome, .. } in &rendered {
            if let RenderOutcome::DeviceLost(how) = outcome {
                return died(DeathCause::DeviceLost(how.clone()), step);
            }
        }
        // A driver that is short of memory does better in a new process.
        if pipelines_built < PIPELINES_PER_WORKER {
            self.worker = error_in(&rendered).is_none().then_some(worker);
        } else {
            self.driver.retire(worker);
        }
        Ok(Ok(rendered))
    }
}

fn error_in(rendered: &[Rendered]) -> Option<&String> {
    rendered.iter().find_map(|it| if let RenderOutcome::Error(error) = &it.outcome { Some(error) } else { None })
}

fn endings(drawn: &[Drawn]) -> impl Iterator<Item = &Ending> {
    drawn.iter().filter_map(|drawn| drawn.rendered.as_ref().err())
}

fn can_be_a_reset(ending: &Ending) -> bool {
    ending.death().is_some_and(DriverDeath::can_be_a_reset)
}

fn is_hang(ending: &Ending) -> bool {
    ending.death().is_some_and(DriverDeath::is_hang)
}
