//! The device that a reproducer is tried on.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use chromacheck_core::request::Api;
use chromacheck_engine::executor::{Driver, Finder, GlesDriver, METAL};
use chromacheck_engine::results::DeviceRecord;

use super::Options;
use super::recorded::Recorded;

pub struct Device {
    /// The device that the user chose, or else the recorded device if this machine has it.
    pub present: Option<Driver>,
    /// The recorded device, rebuilt from the run's description of it. It cannot render.
    pub described: Option<Driver>,
    pub validates: bool,
}

impl Device {
    pub fn find(recorded: &Recorded, Options { toolchain, driver: choice, timeout, .. }: &Options) -> Result<Self> {
        let validates = choice.validation || !recorded.result.validation.is_empty();
        let finder = Finder::new(toolchain, validates, *timeout);
        // A GPU under a shim is none of the system's, so its name alone only picks it among the run's results.
        let is_recorded_shim = |text: &String| {
            !recorded.device.drawn && recorded.device.name.to_lowercase().contains(&text.to_lowercase())
        };
        let present = if choice.device.as_ref().is_some_and(|it| !is_recorded_shim(it)) || !choice.drivers.is_empty() {
            let mut chosen = finder.choose(choice)?;
            ensure!(chosen.len() == 1, "a reproducer is made on one device: name it with --device");
            let kind = if recorded.device.drawn { "draws" } else { "runs under a shim" };
            ensure!(
                chosen[0].device.builds_only != recorded.device.drawn,
                "the test ran on a device that {kind}, and so must its reproducer: to change that, run the test again"
            );
            let api = recorded.device.api.title();
            ensure!(chosen[0].device.api == recorded.device.api, "the test ran on {api}, and so must its reproducer");
            chosen.pop()
        } else if !recorded.device.drawn {
            recorded.mesa_gpu().and_then(|gpu| finder.of_mesa(gpu).ok())
        } else {
            with_recorded_name(&finder, toolchain.software_drivers(), &recorded.device)
        };
        let noted = recorded.pack.devices.iter().filter(|device| recorded.device.name.starts_with(&device.name));
        let noted = noted.max_by_key(|device| device.uuid == recorded.device.uuid);
        Ok(Self { present, described: noted.map(|device| finder.absent(device.clone())), validates })
    }
}

/// Finds the device on this machine, preferring one with the same driver version.
fn with_recorded_name(finder: &Finder, installed: Vec<(String, PathBuf)>, wanted: &DeviceRecord) -> Option<Driver> {
    let installed = installed.into_iter().filter(|_| wanted.software);
    let installed = installed.flat_map(|(_, manifest)| finder.of_driver(&manifest).unwrap_or_default());
    let mut system = finder.of_system().ok().and_then(Result::ok).unwrap_or_default();
    system.sort_by_key(|driver| driver.device.uuid != wanted.uuid);
    // Identical devices are recorded with a number after their name.
    let name = wanted.name.rsplit_once(" #").map_or(wanted.name.as_str(), |(name, _)| name);
    let mut candidates: Box<dyn Iterator<Item = Driver>> = Box::new(system.into_iter().chain(installed));
    if wanted.api == Api::Gles {
        let of = |driver, vulkan: &[Driver]| finder.of_gles(&driver, vulkan).unwrap_or_default();
        let own = [GlesDriver::System, GlesDriver::Llvmpipe].into_iter().flat_map(move |driver| of(driver, &[]));
        candidates = Box::new(own.chain(candidates.flat_map(move |under| of(GlesDriver::Angle(None), &[under]))));
    }
    if wanted.api == Api::Metal {
        let of = |suffix| finder.of_driver(format!("{METAL}{suffix}").as_ref()).unwrap_or_default();
        candidates = Box::new(["", "@sid"].into_iter().flat_map(of));
    }
    let mut other_version = None;
    for driver in candidates.filter(|driver| driver.device.name == name) {
        if driver.device.driver_version == wanted.driver_version {
            return Some(driver);
        }
        other_version.get_or_insert(driver);
    }
    other_version
}
