//! One device of any API, and how to start a worker that renders on it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail, ensure};
use itertools::Itertools;

use chromacheck_core::model::Size;
use chromacheck_core::request::{DeviceInfo, InstanceOptions, LayerMessage};
use chromacheck_core::timing;
use chromacheck_process::{Death, Worker, worker_command};

use super::feeds::MOST_PIXELS_WHOLE;
use super::readings::Readings;
use super::resets::Resets;
use super::runtime;
use super::serve::{Open, Opened, Order};
use super::shim::Shim;

/// How to start a worker that sees some drivers.
#[derive(Clone, Debug)]
pub(super) struct DriverLoader {
    pub options: InstanceOptions,
    pub environment: Vec<(&'static str, OsString)>,
    /// What is added to it under validation.
    pub validating: Vec<(&'static str, OsString)>,
    pub timeout: Duration,
    pub resets: Arc<Resets>,
    pub shim: Option<Shim>,
    /// The folder of the libraries that a driver with no shim brings.
    pub libraries: Option<PathBuf>,
    /// When to stop waiting for the driver, however long a time-out is.
    pub deadline: Option<Instant>,
}

impl DriverLoader {
    fn command(&self, plain: Command) -> Command {
        let plain =
            self.libraries.as_ref().map(|folder| runtime::with_libraries(&plain, folder, None)).unwrap_or(plain);
        let mut command = self.shim.as_ref().map(|shim| shim.around(&plain)).unwrap_or(plain);
        command
            .envs(self.environment.iter().chain(self.validating.iter().filter(|_| self.options.validation)).cloned());
        command
    }

    fn patience(&self, timeout: Duration) -> Duration {
        self.deadline.map_or(timeout, |deadline| timeout.min(deadline.saturating_duration_since(Instant::now())))
    }

    /// The outer error is a driver that crashed or hung; the inner one is an error from the loader or the driver.
    fn start(&self, device: Option<usize>) -> Result<(Worker, Opened)> {
        ensure!(!self.patience(self.timeout).is_zero(), "the time for this driver is up");
        let mut worker = Worker::spawn(self.command(worker_command(&self.options.api.worker())?))?;
        worker.send(&Open { options: self.options.clone(), device });
        let started = Instant::now();
        let opened = worker.receive(self.patience(self.timeout));
        timing::IN_DRIVERS.add(started.elapsed());
        let api = self.options.api.title();
        match opened {
            Ok(opened) => Ok((worker, opened)),
            Err(Death::Crashed(how)) => bail!("the {api} driver crashed at start-up: {how}"),
            Err(Death::Machine(trouble)) => bail!("the render worker {trouble}"),
            Err(Death::TimedOut) => bail!("the {api} driver hung at start-up: no answer in {:?}", self.timeout),
        }
    }

    /// Every device that a worker sees. The errors are those of [`Self::start`].
    pub fn drivers(self) -> Result<Result<Vec<Driver>, String>> {
        Ok(self.start(None)?.1.map(|devices| devices.into_iter().map(|device| self.driver(device)).collect()))
    }

    pub fn driver(&self, device: DeviceInfo) -> Driver {
        Driver { device, loader: self.clone(), is_fallback: false, readings: Arc::default(), teardown: Arc::default() }
    }
}

/// One device, and the way to reach it.
#[derive(Clone, Debug)]
pub struct Driver {
    pub device: DeviceInfo,
    /// Whether this software driver was chosen only because there is no GPU.
    pub is_fallback: bool,
    pub(super) loader: DriverLoader,
    pub(super) readings: Arc<Readings>,
    teardown: Arc<Mutex<Vec<LayerMessage>>>,
}

impl Driver {
    /// For work whose targets are all of these sizes. Mesa's software drivers take longer to hand a small one to their
    /// threads than to draw it, so they then get none, unless the user has chosen a number.
    pub fn suited_to(mut self, mut targets: impl Iterator<Item = Size>) -> Self {
        const THREADS: &str = "LP_NUM_THREADS";
        let is_small = targets.all(|it| it.area() <= MOST_PIXELS_WHOLE);
        if is_small && self.device.software && std::env::var_os(THREADS).is_none() {
            self.loader.environment.push((THREADS, "0".into()));
        }
        self
    }

    /// Ends a healthy worker. Under validation it first closes the device, which is when leaks are reported.
    pub(super) fn retire(&self, mut worker: Worker) {
        if self.loader.options.validation {
            worker.send(&Order::<()>::Close);
            let heard = worker.receive::<Vec<LayerMessage>>(self.loader.timeout).unwrap_or_default();
            self.teardown.lock().unwrap().extend(heard);
        }
    }

    /// The validation messages that retired workers gave on closing the device, one for each message id.
    pub fn teardown_messages(&self) -> Vec<String> {
        self.teardown
            .lock()
            .unwrap()
            .iter()
            .unique_by(|it| &it.id)
            .map(|it| format!("{}: {}", it.id, it.text))
            .collect()
    }

    pub(super) fn with_fallback(self, is_fallback: bool) -> Self {
        Self { is_fallback, ..self }
    }

    pub(super) fn resets(&self) -> &Resets {
        &self.loader.resets
    }

    /// A worker with the device open.
    pub(super) fn start(&self) -> Result<Worker> {
        // Try twice, in case the GPU is being reset just now. More tries could go on for ever.
        self.start_once().or_else(|_| self.start_once())
    }

    fn start_once(&self) -> Result<Worker> {
        let (worker, opened) = self.loader.start(Some(self.device.index))?;
        let opened = opened.map_err(|error| anyhow!("cannot open {}: {error}", self.device.name))?;
        let same = opened.iter().all(|opened| (&opened.uuid, &opened.name) == (&self.device.uuid, &self.device.name));
        ensure!(
            same || self.device.alias.is_some(),
            "{} is no longer where it was among the devices",
            self.device.name
        );
        Ok(worker)
    }

    /// The worker with a new device in place of its old one. `None` if it fails to open one.
    pub(super) fn reopen(&self, mut worker: Worker) -> Option<Worker> {
        worker.send(&Order::<()>::Reopen);
        let started = Instant::now();
        let opened = worker.receive::<Opened>(self.patience(self.loader.timeout));
        timing::IN_DRIVERS.add(started.elapsed());
        matches!(opened, Ok(Ok(_))).then_some(worker)
    }

    pub(super) fn is_on_a_gpu(&self) -> bool {
        !self.device.software && !self.device.builds_only
    }

    /// Whether closing the device is enough to undo what a shader did. A software driver runs shaders in the worker's
    /// own memory, and the validation layers report on a device only as its worker ends.
    pub(super) fn confines_shaders_to_the_device(&self) -> bool {
        self.is_on_a_gpu() && !self.loader.options.validation
    }

    /// How long to wait for an answer that may take `timeout`.
    pub(super) fn patience(&self, timeout: Duration) -> Duration {
        self.loader.patience(timeout)
    }

    /// The command that runs another program with this driver, its shim and the layers.
    pub fn command(&self, program: &Path) -> Command {
        self.loader.command(Command::new(program))
    }

    /// The library that its renderer starts from, if that is not the system's.
    pub fn library(&self) -> Option<&Path> {
        self.loader.options.loader.as_deref()
    }

    /// Sets a variable for this driver's workers alone.
    pub fn set_variable(&mut self, name: &'static str, value: PathBuf) {
        self.loader.environment.push((name, value.into()));
    }

    pub(super) fn is_called(&self, text: &str) -> bool {
        let DeviceInfo { name, driver_name, uuid, .. } = &self.device;
        // Mesa's software Vulkan driver calls itself by the name of its rasteriser.
        let text = text.to_lowercase().replace("lavapipe", "llvmpipe");
        let digits = |uuid: &str| uuid.trim_start_matches("gpu-").replace('-', "");
        [name, driver_name].iter().any(|name| name.to_lowercase().contains(&text))
            || digits(&uuid.to_lowercase()) == digits(&text)
    }
}
