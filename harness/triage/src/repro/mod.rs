//! Reproducers: folders that show one test's result without needing chromacheck.

mod axes;
mod backtrace;
mod contents;
mod device;
mod gles;
mod owned_test;
mod passages;
mod privacy;
mod recorded;
mod reduce;
mod reduced;
mod report;
mod sample;
mod script;
mod shrink;
mod spirv_reduce;
mod title;
mod verify;

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use chromacheck_case::{Embedded, Unstated};
use chromacheck_compilers::CompileOutcome;
use chromacheck_compilers::toolchain::Toolchain;
use chromacheck_core::model::Blob;
use chromacheck_core::ownership::Overwrite;
use chromacheck_core::request::{Api, DeviceInfo};
use chromacheck_engine::executor::{
    Artifacts, Driver, DriverChoice, Executor, ImagePolicy, Isolation, SerialExecutor, TestParts, fallback,
};
use chromacheck_engine::results::{DeathCause, EndingKind, Status, TestResult};
use chromacheck_engine::verdict::Ending;
use chromacheck_spirv::planner::ImageRef;

use crate::c_program::PermittedPixel;
use backtrace::Backtrace;
use contents::{Contents, permitted_pixels};
use device::Device;
use owned_test::OwnedTest;
use recorded::{Recorded, Replay};
use reduced::Reduced;
use shrink::{Shrunk, Symptom};

pub use contents::ensure_free;
pub use verify::Agreement;

pub struct Options<'a> {
    pub toolchain: &'a Toolchain,
    pub embedded: &'a Embedded,
    pub driver: &'a DriverChoice,
    pub timeout: Duration,
    pub shrinks: bool,
}

/// A test, as small as it could be made, and all that is known of it.
pub struct Reproducer {
    recorded: Recorded,
    device: Device,
    /// The device that `parts` are planned for.
    planned_for: DeviceInfo,
    subject: OwnedTest,
    /// The result of the test above: from this machine if the fault reproduces here, and else as recorded.
    result: TestResult,
    /// What shrinking found, or why the test was not shrunk.
    shrunk: Result<Shrunk, String>,
    parts: TestParts<Vec<PermittedPixel>>,
    /// The actual picture and its difference, as PNG files.
    pictures: Option<[Vec<u8>; 2]>,
    /// For a driver's fault, a smaller module that has it, or why there is none.
    reduced: Option<Result<Reduced>>,
    /// For a crash, where it is, or why that is not known.
    backtrace: Option<Result<Backtrace>>,
}

impl Reproducer {
    /// `test` is a test's name, or a part of it that no other has.
    pub fn make(results: &Path, test: &str, options: &Options) -> Result<Self> {
        let recorded = Recorded::read(results, test, options.driver.device.as_deref())?;
        if recorded.result.ending == EndingKind::OwnArithmetic {
            bail!(
                "the fault is in the shader's own arithmetic, and the driver samples right: there is no bug to report"
            );
        }
        let (mut subject, mut result) = (recorded.subject(options.embedded)?, recorded.result.clone());
        let device = Device::find(&recorded, options)?;
        let tested_on = device.described.as_ref().or(device.present.as_ref());
        if let Some(scenario) = tested_on.and_then(|driver| fallback(subject.test(), &driver.device)) {
            subject.scenario = scenario;
        }
        // The reproducer's case states the whole sampler, so that it is the same test on every device.
        subject.scenario.unstated = Unstated::default();
        let replay = Replay::new(&recorded, options);
        let executor = |driver| {
            let mut executor = Executor::new(options.toolchain, &replay, driver, options.timeout);
            executor.isolation = Isolation::Alone;
            executor
        };
        let scratch = chromacheck_process::Scratch::new()?;
        let artifacts = Artifacts { folder: scratch.path().to_owned(), policy: ImagePolicy::All };
        let mut pictures = recorded::pictures(&recorded.folder, &result);

        let mut shown_on = None;
        let shrunk = match &device.present {
            None => Err(format!("the device, {}, is not on this machine", recorded.device.name)),
            Some(_) if result.status == Status::Timeout => Err("each try would hang again".to_owned()),
            Some(driver) => {
                let mut executor = executor(driver);
                let again = SerialExecutor::new(&executor).result(subject.test())?;
                if Symptom::of(&again).matches_record(&result) {
                    let shrunk = shrink_if_wanted(&executor, &mut subject, &again, options)?;
                    executor.artifacts = Some(&artifacts);
                    result = SerialExecutor::new(&executor).result(subject.test())?;
                    (pictures, shown_on) = (recorded::pictures(scratch.path(), &result), Some(driver));
                    shrunk
                } else {
                    Err(format!("on {} it gives {} this time", driver.device.name, Symptom::of(&again)))
                }
            }
        };
        let driver = shown_on.map_or_else(|| device_for_requests(&device, &subject), Ok)?;
        let parts = executor(driver).parts(subject.test(), permitted_pixels)?;
        if let Err(Ending::Error(reason) | Ending::Skipped(reason)) = &parts.draws {
            bail!("cannot set the test up again: {reason}");
        }
        let mut recorded = recorded;
        if let Some(driver) = shown_on {
            recorded.device = (&driver.device).into();
        }
        let (is_shown, planned_for) = (shown_on.is_some(), driver.device.clone());
        let mut reproducer = Self {
            recorded,
            device,
            planned_for,
            subject,
            result,
            shrunk,
            parts,
            pictures,
            reduced: None,
            backtrace: None,
        };
        reproducer.backtrace = (reproducer.result.status == Status::Crash).then(|| reproducer.trace(is_shown, options));
        if reproducer.shrunk.is_ok() && !reproducer.is_gles() && reduce::applies_to(&reproducer.result) {
            reproducer.reduced =
                reproducer.device.present.as_ref().map(|driver| reduce::reduce(&reproducer, driver, options));
        }
        Ok(reproducer)
    }

    fn trace(&self, is_shown_here: bool, options: &Options) -> Result<Backtrace> {
        if self.fails_to_compile() {
            return Backtrace::of_compiler(self, options);
        }
        ensure!(is_shown_here, "the crash does not show on this machine");
        let is_crash = self.result.death.as_ref().is_some_and(|death| matches!(death.cause, DeathCause::Crashed(_)));
        ensure!(is_crash, "the device was lost, and the process did not crash");
        Backtrace::of_driver(self, None, options)
    }

    /// Whether the driver compiles the source itself, so that no module has a part in the fault.
    fn is_gles(&self) -> bool {
        self.planned_for.api == Api::Gles
    }

    fn reduced(&self) -> Option<&Reduced> {
        self.reduced.as_ref()?.as_ref().ok()
    }

    /// The valid module of the shader under test.
    fn module(&self) -> Option<&Blob> {
        if let CompileOutcome::Module(spirv) = &self.parts.builds[0].1.outcome { Some(spirv) } else { None }
    }

    /// The file that the C program loads that module from.
    fn loaded_as(&self) -> String {
        self.placed().swap_remove(0).steps.loaded_as
    }

    /// Writes the reproducer into `folder`, and returns notes for the user.
    pub fn write(&self, folder: &Path, overwrite: Overwrite) -> Result<Vec<String>> {
        let contents = Contents::of(self)?;
        contents.write(folder, overwrite)?;
        let shrinking = match &self.shrunk {
            Ok(shrunk) => report::shrinking(self, shrunk),
            Err(reason) => vec![format!("Not shrunk: {reason}.")],
        };
        let leaks = contents.naming_paths().map(|name| format!("Before you share it: {name} holds an absolute path."));
        let why = match &self.shrunk {
            Ok(_) => "the fault does not show without it",
            Err(_) => "none of chromacheck's was tried in its place",
        };
        let pictures = (self.subject.scenario.has_own_pictures())
            .then(|| format!("Before you share it: it holds your own picture, since {why}."));
        let reduction = self.reduced.iter().map(|reduced| match reduced {
            Ok(Reduced { sizes: [before, after], .. }) => {
                format!("Reduced the module from {before} instructions to {after}.")
            }
            Err(reason) => format!("The module is not reduced: {reason:#}."),
        });
        let untraced =
            self.backtrace.iter().filter_map(|it| it.as_ref().err()).map(|why| format!("No backtrace: {why:#}."));
        Ok(shrinking.into_iter().chain(reduction).chain(untraced).chain(leaks).chain(pictures).collect())
    }
}

fn shrink_if_wanted(
    executor: &Executor,
    subject: &mut OwnedTest,
    result: &TestResult,
    options: &Options,
) -> Result<Result<Shrunk, String>> {
    Ok(match result.status {
        _ if !options.shrinks => Err("--no-shrink was given".to_owned()),
        Status::Pass if result.is_built() => Err("nothing is wrong with its pipeline".to_owned()),
        Status::Pass => Err("the test passes".to_owned()),
        _ => Ok(shrink::shrink(executor, subject, result)?),
    })
}

/// The device to plan requests for when the result cannot be reproduced. Requests depend on what a device offers.
fn device_for_requests<'a>(device: &'a Device, subject: &OwnedTest) -> Result<&'a Driver> {
    let OwnedTest { case, .. } = subject;
    let has_first_pass = case.binding_spec.images.iter().any(|image| matches!(image, ImageRef::Converted(_)));
    let draws = device.described.as_ref().is_none_or(|driver| !driver.device.builds_only);
    let must_render = draws && (has_first_pass || case.output.swizzle().is_none());
    match (device.described.as_ref().filter(|_| !must_render), &device.present) {
        (Some(driver), _) | (None, Some(driver)) => Ok(driver),
        (None, None) if must_render => bail!(
            "this test's first pass or twin must be rendered, and its device is not on this machine; \
             choose another with --device or --driver"
        ),
        (None, None) => bail!("the test's device is not on this machine; choose another with --device or --driver"),
    }
}
