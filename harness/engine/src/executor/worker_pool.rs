//! The idle render workers that the threads of a run share.

use std::sync::{Condvar, Mutex};

use anyhow::Result;

use chromacheck_process::Worker;

use super::driver::Driver;

pub struct WorkerPool<'a> {
    driver: &'a Driver,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    idle: Vec<Worker>,
    is_starting: bool,
}

pub enum Taken {
    New(Worker),
    Used(Worker),
}

impl<'a> WorkerPool<'a> {
    pub fn new(driver: &'a Driver) -> Self {
        Self { driver, state: Mutex::default(), changed: Condvar::new() }
    }

    /// A GPU's kernel driver opens one device at a time. So while one worker starts there, the other threads wait for
    /// whichever worker is free first, and a short run never pays for a device on every thread.
    pub fn take(&self) -> Result<Taken> {
        let is_worth_waiting = |state: &mut State| state.idle.is_empty() && state.is_starting;
        let mut state = self.changed.wait_while(self.state.lock().unwrap(), is_worth_waiting).unwrap();
        if let Some(worker) = state.idle.pop() {
            return Ok(Taken::Used(worker));
        }
        state.is_starting = self.driver.is_on_a_gpu();
        drop(state);
        let started = self.driver.start();
        self.state.lock().unwrap().is_starting = false;
        self.changed.notify_all();
        started.map(Taken::New)
    }

    pub fn clear(&self) {
        self.state.lock().unwrap().idle.clear();
    }

    pub fn give_back(&self, worker: Worker) {
        self.state.lock().unwrap().idle.push(worker);
        self.changed.notify_one();
    }
}

impl Drop for WorkerPool<'_> {
    fn drop(&mut self) {
        let idle = self.state.get_mut().map(|state| std::mem::take(&mut state.idle));
        idle.into_iter().flatten().for_each(|worker| self.driver.retire(worker));
    }
}
