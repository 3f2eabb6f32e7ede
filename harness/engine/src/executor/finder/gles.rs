//! Finding the OpenGL ES drivers: Mesa's llvmpipe from `setup gles`, the system's own EGL, and ANGLE over Vulkan.

use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::{Either, Itertools};

use chromacheck_compilers::toolchain::Package;
use chromacheck_core::model::words::unknown;
use chromacheck_core::request::{Api, DeviceInfo, InstanceOptions};

use super::{DriverChoice, Finder, among};
use crate::executor::driver::{Driver, DriverLoader};

/// An OpenGL ES driver, as `--driver` names it.
#[derive(Clone, Debug, PartialEq)]
pub enum GlesDriver {
    /// The system's if that is a GPU's, and else llvmpipe.
    Best,
    Llvmpipe,
    System,
    /// In this folder, or else as `setup` installed it.
    Angle(Option<PathBuf>),
}

impl GlesDriver {
    /// `None` for any other text. A manifest of that name comes first, but a folder does not.
    pub fn named(driver: &Path) -> Option<Result<Self>> {
        let typed = driver.to_str().filter(|_| !driver.is_file())?;
        let (name, rest) = typed.split_once(':').map_or((typed, None), |(name, rest)| (name, Some(rest)));
        Some(Ok(match (name.to_lowercase().as_str(), rest) {
            ("gles", None) => Self::Best,
            ("gles", Some("llvmpipe")) => Self::Llvmpipe,
            ("gles", Some("system")) => Self::System,
            ("gles", Some(other)) => return Some(Err(anyhow!(unknown("driver", other, ["llvmpipe", "system"])))),
            ("angle", folder) => Self::Angle(folder.map(PathBuf::from)),
            _ => return None,
        }))
    }
}

impl Finder<'_> {
    /// `None` unless `choice` names an OpenGL ES driver. Its other drivers, and its device, choose the Vulkan device
    /// that ANGLE runs on. Without ANGLE, they are tested too.
    pub(super) fn choose_with_gles(&self, choice: &DriverChoice) -> Result<Option<Vec<Driver>>> {
        let split = |it: &PathBuf| GlesDriver::named(it).map_or_else(|| Either::Right(it.clone()), Either::Left);
        let (named, drivers): (Vec<_>, Vec<_>) = choice.drivers.iter().partition_map(split);
        let named: Vec<GlesDriver> = named.into_iter().try_collect()?;
        if named.is_empty() {
            return Ok(None);
        }
        ensure!(!choice.validation, "--validation is for Vulkan's layers, and no OpenGL ES driver takes it");
        ensure!(choice.shim.is_none(), "--shim is for a Vulkan driver's manifest");
        let has_angle = named.iter().any(|it| matches!(it, GlesDriver::Angle(_)));
        let tests_vulkan = choice.keeps_vulkan || (!has_angle && !drivers.is_empty());
        let vulkan =
            (has_angle || tests_vulkan).then(|| self.choose_vulkan(&DriverChoice { drivers, ..choice.clone() }));
        let vulkan = vulkan.transpose()?;
        let found = named.iter().map(|it| self.of_gles(it, vulkan.as_deref().unwrap_or_default()));
        let found: Vec<Driver> = found.flatten_ok().try_collect()?;
        Ok(Some(match vulkan {
            Some(vulkan) => vulkan.into_iter().filter(|_| tests_vulkan).chain(found).collect(),
            None => among(found, choice.device.as_deref().or(Some("all")))?,
        }))
    }

    /// ANGLE has a device for each of `vulkan`. The error says what is missing, and how to get it.
    pub fn of_gles(&self, driver: &GlesDriver, vulkan: &[Driver]) -> Result<Vec<Driver>> {
        match driver {
            GlesDriver::Best => match (self.system_gles(), || self.llvmpipe()) {
                (Ok(gpu), _) if !gpu.device.software => Ok(vec![gpu]),
                (system, llvmpipe) => match (llvmpipe(), system) {
                    (Ok(driver), _) | (_, Ok(driver)) => Ok(vec![driver]),
                    (Err(cure), Err(system)) => bail!("{cure:#}\nThis machine's own will not do: {:#}", system),
                },
            },
            GlesDriver::Llvmpipe => Ok(vec![self.llvmpipe()?]),
            GlesDriver::System => Ok(vec![self.system_gles()?]),
            GlesDriver::Angle(folder) => vulkan.iter().map(|under| self.angle(folder.as_deref(), under)).collect(),
        }
    }

    fn system_gles(&self) -> Result<Driver> {
        only_device(gles_loader(&self.system, None))
    }

    fn llvmpipe(&self) -> Result<Driver> {
        let folder = Package::gles().folder_in(self.toolchain.root());
        ensure!(folder.is_dir(), "OpenGL ES on llvmpipe is not installed: run `chromacheck setup gles`");
        let mut loader = gles_loader(&self.system, Some(folder.join("lib/libEGL.so.1")));
        loader.environment.extend([
            ("__EGL_VENDOR_LIBRARY_FILENAMES", folder.join("50_mesa.json").into()),
            ("LIBGL_ALWAYS_SOFTWARE", "true".into()),
            ("GALLIUM_DRIVER", "llvmpipe".into()),
        ]);
        only_device(loader).context("cannot use OpenGL ES on llvmpipe")
    }

    fn angle(&self, folder: Option<&Path>, under: &Driver) -> Result<Driver> {
        let installed = Package::angle().folder_in(self.toolchain.root());
        ensure!(
            folder.is_some() || installed.is_dir(),
            "ANGLE is not installed: run `chromacheck setup angle`, or name its folder, as --driver angle:FOLDER"
        );
        let folder = folder.unwrap_or(&installed);
        let [egl, gles] = ["libEGL", "libGLESv2"].map(|name| folder.join(format!("{name}{DLL_SUFFIX}")));
        if let Some(missing) = [&egl, &gles].into_iter().find(|library| !library.is_file()) {
            bail!("ANGLE's folder needs libEGL and libGLESv2, and there is no {}", missing.display());
        }
        let DeviceInfo { name, driver_name, driver_version, sub_texel_bits, .. } = under.device.clone();
        ensure!(!under.device.builds_only, "ANGLE needs a device that draws, and {name} is under a shim");
        let mut loader = gles_loader(&under.loader, Some(std::path::absolute(egl)?));
        loader.environment.push(("ANGLE_PREFERRED_DEVICE", name.clone().into()));
        let lacks_loader = cfg!(target_os = "linux") && !folder.join("libvulkan.so.1").exists();
        let hint = if lacks_loader { " (Chromium's build also needs its libvulkan.so.1 in the folder)" } else { "" };
        let mut driver = only_device(loader).with_context(|| format!("cannot use ANGLE on {name}{hint}"))?;
        // ANGLE drops the commas of a name.
        let is_there = driver.device.name.starts_with("ANGLE") && driver.device.name.contains(&name.replace(',', ""));
        ensure!(is_there, "{} gives {}, and not ANGLE on {name}", folder.display(), driver.device.name);
        // ANGLE's builds seldom know their own version, and most of its faults are those of the driver under it.
        let driver_name = format!("ANGLE on {driver_name}");
        driver.device = DeviceInfo { driver_name, driver_version, sub_texel_bits, ..driver.device };
        Ok(driver.with_fallback(under.is_fallback))
    }
}

/// `library` is the EGL to load in place of the system's. What it needs lies beside it.
fn gles_loader(base: &DriverLoader, library: Option<PathBuf>) -> DriverLoader {
    let libraries = library.as_deref().and_then(Path::parent).map(Path::to_owned);
    let options = InstanceOptions { api: Api::Gles, loader: library, ..InstanceOptions::default() };
    DriverLoader { options, libraries, ..base.clone() }
}

fn only_device(loader: DriverLoader) -> Result<Driver> {
    loader.drivers()?.map_err(anyhow::Error::msg)?.pop().context("it has no device")
}
