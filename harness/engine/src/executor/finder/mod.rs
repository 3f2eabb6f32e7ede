//! Finding the devices, and choosing those to test.

mod gles;
mod metal;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;
use regex::Regex;

use chromacheck_compilers::toolchain::{MesaGpu, Platform, Toolchain};
use chromacheck_core::request::{DeviceInfo, InstanceOptions};
use chromacheck_vulkan::VALIDATION_LAYER;
use chromacheck_vulkan::loader_environment::{self, Place, Variables};

use super::driver::{Driver, DriverLoader};
use super::shim::Shim;

pub use gles::GlesDriver;
pub use metal::METAL;

const LONGEST_START: Duration = Duration::from_secs(30);
const SOFTWARE_DRIVERS: [&str; 2] = ["lavapipe", "swiftshader"];

/// Which drivers and devices the user asks for.
#[derive(Clone, Debug, Default)]
pub struct DriverChoice {
    /// Part of a name, an index, a UUID or `all`.
    pub device: Option<String>,
    /// Manifests, or the names of installed drivers.
    pub drivers: Vec<PathBuf>,
    /// The drm-shim that the drivers given by their manifests run under.
    pub shim: Option<PathBuf>,
    /// Whether a Vulkan device is tested too, when an OpenGL ES driver is named.
    pub keeps_vulkan: bool,
    pub validation: bool,
    pub renderer_check: Option<Regex>,
    pub version_check: Option<Regex>,
}

impl DriverChoice {
    fn check(&self, device: &DeviceInfo) -> Result<()> {
        let DeviceInfo { name, driver_name, driver_version, driver_info, .. } = device;
        ensure!(
            device.ycbcr_conversion,
            "{name} ({driver_name} {driver_version}) has no YCbCr sampling: it lacks the samplerYcbcrConversion feature, \
             so no test can run on it. {}",
            match Platform::HERE {
                Platform::Linux => "`chromacheck setup` installs a lavapipe that has it, for `--driver lavapipe`",
                other => other.lavapipe_advice(),
            }
        );
        if let Some(check) = self.renderer_check.as_ref().filter(|check| !check.is_match(name)) {
            bail!("the device is {name}, which does not match --renderer-check `{check}`");
        }
        let versions = [driver_version, driver_info, &format!("{driver_name} {driver_version}")];
        if let Some(check) = self.version_check.as_ref().filter(|check| !versions.iter().any(|it| check.is_match(it))) {
            bail!(
                "the driver is {driver_name} {driver_version} ({driver_info}), which does not match --version-check `{check}`"
            );
        }
        Ok(())
    }
}

pub struct Finder<'a> {
    toolchain: &'a Toolchain,
    system: DriverLoader,
}

impl<'a> Finder<'a> {
    pub fn new(toolchain: &'a Toolchain, validation: bool, timeout: Duration) -> Self {
        // A copy of the layers on the user's own path comes first. If there is none at all, the worker says so.
        let name = VALIDATION_LAYER.to_string_lossy();
        let layers = loader_environment::with_layer(&name, toolchain.layer_folder().as_deref(), Place::Last);
        let options = InstanceOptions { loader: toolchain.vulkan_loader(), validation, ..InstanceOptions::default() };
        // A short test time-out must not reject a driver that is slow to load.
        let timeout = timeout.clamp(Duration::from_secs(5), LONGEST_START);
        Self {
            toolchain,
            system: DriverLoader {
                options,
                environment: Vec::new(),
                validating: layers.unwrap_or_default(),
                timeout,
                resets: Arc::default(),
                shim: None,
                libraries: None,
                deadline: None,
            },
        }
    }

    /// Its drivers are not waited for after `deadline`, and then seem to hang.
    pub fn until(mut self, deadline: Instant) -> Self {
        self.system.deadline = Some(deadline);
        self
    }

    /// The devices of one driver, given by its manifest or by the name that `setup` knows it by.
    pub fn of_driver(&self, driver: &Path) -> Result<Vec<Driver>> {
        self.of_driver_under(driver, None)
    }

    fn of_driver_under(&self, driver: &Path, shim: Option<&Path>) -> Result<Vec<Driver>> {
        if let Some(gpus) = mesa_gpus(driver) {
            ensure!(shim.is_none(), "{} has its own shim: --shim is for a driver's manifest", driver.display());
            return gpus?.into_iter().map(|gpu| self.of_mesa(gpu)).collect();
        }
        if let Some(spirv_cross) = metal::SpirvCross::named(driver) {
            ensure!(shim.is_none(), "--shim is for a Vulkan driver's manifest");
            return Ok(vec![self.of_metal(spirv_cross)?]);
        }
        let name = driver.to_string_lossy();
        let is_name = !driver.exists() && SOFTWARE_DRIVERS.iter().any(|known| name.split('@').next() == Some(known));
        let manifest = if is_name { self.toolchain.software_driver(&name)? } else { std::path::absolute(driver)? };
        ensure!(manifest.is_file(), "there is no driver manifest at {}", driver.display());
        let loader = self.loader_of(&manifest, shim)?;
        self.drivers_of(loader)?.map_err(|error| anyhow!("cannot use the driver {}: {error}", driver.display()))
    }

    /// One of the GPUs that `setup mesa` provides.
    pub fn of_mesa(&self, gpu: MesaGpu) -> Result<Driver> {
        let mesa = self.toolchain.mesa()?;
        let mut loader = self.loader_of(&mesa.manifest(gpu), Some(&mesa.shim(gpu)))?;
        loader.environment.extend(gpu.variable().map(|(variable, value)| (variable, value.into())));
        loader.environment.push(("DRIRC_CONFIGDIR", mesa.folder.join("drirc.d").into()));
        let found = self.drivers_of(loader).and_then(|found| found.map_err(anyhow::Error::msg));
        let mut driver = found.with_context(|| format!("cannot use the driver {gpu}"))?.remove(0);
        // Under its shim, NVK gives every GPU the same name.
        driver.device.name = format!("{gpu} ({})", driver.device.name.trim());
        driver.device.alias = Some(gpu.to_string());
        Ok(driver)
    }

    fn loader_of(&self, manifest: &Path, shim: Option<&Path>) -> Result<DriverLoader> {
        let mut loader = DriverLoader { shim: shim.map(Shim::new).transpose()?, ..self.system.clone() };
        loader.environment.extend(loader_environment::with_driver(manifest)?);
        if let Some(shim) = &loader.shim {
            loader.options.builds_only = true;
            loader.options.loader = shim.vulkan_loader().or(loader.options.loader);
            // With no GPU to share, one driver's hang cannot reset another.
            loader.resets = Arc::default();
        }
        Ok(loader)
    }

    /// The devices that the loader finds by itself, or why it finds none.
    pub fn of_system(&self) -> Result<Result<Vec<Driver>, String>> {
        self.drivers_of(self.system.clone())
    }

    /// Drivers that fail only under validation are an outer error, so that no other driver is tested in their place.
    fn drivers_of(&self, loader: DriverLoader) -> Result<Result<Vec<Driver>, String>> {
        let with = |options| DriverLoader { options, ..loader.clone() }.drivers();
        let options = || loader.options.clone();
        let listed = with(options())?;
        if listed.is_ok() || !options().validation || with(InstanceOptions { validation: false, ..options() })?.is_err()
        {
            return Ok(listed);
        }
        // A driver brings in the system's libstdc++, which may be too old for the pinned layers. Theirs is tried only
        // now, since it may in turn be too old for a driver.
        let cpp_runtime = self.toolchain.pinned("lib/libstdc++.so.6");
        let listed = if cpp_runtime.is_some() { with(InstanceOptions { cpp_runtime, ..options() })? } else { listed };
        listed.map(Ok).map_err(|error| anyhow!("the Vulkan driver starts, but not with --validation: {error}"))
    }

    /// A driver for another machine's device: enough to build its requests, but not to render them.
    pub fn absent(&self, device: DeviceInfo) -> Driver {
        self.system.driver(device)
    }

    /// The software drivers that `setup` installed, each loaded only when it is reached.
    pub fn installed(&self) -> impl Iterator<Item = Driver> {
        SOFTWARE_DRIVERS.into_iter().flat_map(|name| self.of_driver(Path::new(name)).unwrap_or_default())
    }

    /// The devices to test: at least one, each able to sample YCbCr.
    pub fn choose(&self, choice: &DriverChoice) -> Result<Vec<Driver>> {
        let chosen = self.choose_with_gles(choice)?.map_or_else(|| self.choose_vulkan(choice), Ok)?;
        chosen.iter().try_for_each(|driver| choice.check(&driver.device))?;
        Ok(chosen)
    }

    fn choose_vulkan(&self, choice: &DriverChoice) -> Result<Vec<Driver>> {
        let wanted = choice.device.as_deref().map(str::trim);
        ensure!(wanted != Some(""), "--device is empty: name a device, or leave the option out");
        ensure!(choice.shim.is_none() || !choice.drivers.is_empty(), "--shim needs the driver's manifest, as --driver");
        Ok(if !choice.drivers.is_empty() {
            let found = choice.drivers.iter().map(|driver| self.of_driver_under(driver, choice.shim.as_deref()));
            // Whoever names one of Mesa's GPUs has chosen already.
            let names_gpus = choice.drivers.iter().any(|driver| mesa_gpus(driver).is_some());
            among(found.flatten_ok().try_collect()?, wanted.or(names_gpus.then_some("all")))?
        } else if !loader_environment::named_drivers().is_empty() {
            among(
                self.of_system()?
                    .map_err(|error| anyhow!("cannot use the drivers that the environment names: {error}"))?,
                wanted,
            )?
        } else {
            self.on_this_machine(wanted)?
        })
    }

    fn on_this_machine(&self, wanted: Option<&str>) -> Result<Vec<Driver>> {
        let system = self.of_system()?;
        let why_none = system.as_ref().err().map(|error| format!(" ({error})")).unwrap_or_default();
        let system = system.unwrap_or_default();
        let gpus = system.iter().filter(|driver| !driver.device.software).cloned().collect_vec();
        match wanted {
            None if gpus.is_empty() => {
                let driver = self.installed().next().or(system.into_iter().next());
                let driver = driver.with_context(|| {
                    format!("there is no Vulkan device{why_none}; {}", Platform::HERE.lavapipe_advice())
                })?;
                Ok(vec![driver.with_fallback(true)])
            }
            Some("all") if gpus.is_empty() => bail!("--device all asks for every GPU, and there is none{why_none}"),
            None | Some("all") => among(gpus, wanted),
            Some(text) if text.parse::<u8>().is_ok() => {
                // When a GPU's driver dies, its index passes to a software driver.
                let fallback = |driver: Driver| driver.with_fallback(gpus.is_empty());
                among(system.into_iter().chain(self.installed()).map(fallback).collect(), wanted)
            }
            Some(text) if gpus.iter().any(|gpu| gpu.is_called(text)) => among(gpus, wanted),
            Some(text) => match self.installed().find(|driver| driver.is_called(text)) {
                Some(driver) => Ok(vec![driver]),
                None => among(system.into_iter().chain(self.installed()).collect(), wanted),
            },
        }
    }
}

/// The variables under which any program runs on the installed software driver of this name, for `Command::envs`.
pub fn program_environment(toolchain: &Toolchain, driver: &str) -> Result<Variables> {
    let manifest = toolchain.software_driver(driver)?;
    Ok([loader_environment::with_driver(&manifest)?, loader_environment::with_libraries_of(&manifest)?].concat())
}

/// `None` unless `driver` is a name that starts with `mesa`. A manifest of that name comes first, but a folder does not.
fn mesa_gpus(driver: &Path) -> Option<Result<Vec<MesaGpu>>> {
    MesaGpu::named(driver.to_str().filter(|_| !driver.is_file())?)
}

fn among(mut drivers: Vec<Driver>, wanted: Option<&str>) -> Result<Vec<Driver>> {
    ensure!(!drivers.is_empty(), "there is no Vulkan device; `chromacheck doctor` shows what was found");
    let position = match wanted {
        Some("all") => return Ok(drivers),
        Some(text) => position_of(&drivers, text)?,
        None => drivers.iter().position(|driver| !driver.device.software).unwrap_or(0),
    };
    Ok(vec![drivers.swap_remove(position)])
}

/// The index of the one device that `text` names.
pub fn position_of(drivers: &[Driver], text: &str) -> Result<usize> {
    let listing = drivers
        .iter()
        .enumerate()
        .map(|(index, Driver { device, .. })| format!("\n  {index}: {} ({})", device.name, device.uuid))
        .join("");
    // A larger number is part of a name, as in 4090.
    let index = text.parse::<usize>().ok().filter(|&index| index < 64);
    let is_wanted = |at: &usize| index.map_or_else(|| drivers[*at].is_called(text), |index| index == *at);
    match (0..drivers.len()).filter(is_wanted).collect_vec()[..] {
        [] => bail!("no device matches `{text}`. There are:{listing}"),
        [position] => Ok(position),
        _ => bail!("several devices match `{text}`: give an index or a UUID. There are:{listing}"),
    }
}
