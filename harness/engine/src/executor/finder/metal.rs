//! Finding SPIRV-Cross's library and Clang, which together run Metal source on the CPU.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use chromacheck_compilers::toolchain::Package;
use chromacheck_core::request::{Api, InstanceOptions};
use chromacheck_metal::CLANG_VARIABLE;

use super::Finder;
use crate::executor::driver::{Driver, DriverLoader};
use crate::executor::render_worker::RenderWorker;
use crate::executor::rgba_proof::rgba_fault;

/// What `--driver` takes for the pinned SPIRV-Cross.
pub const METAL: &str = "metal";

/// Where SPIRV-Cross's library comes from.
pub(super) enum SpirvCross {
    /// The name that `setup` knows it by.
    Installed(String),
    Library(PathBuf),
}

impl SpirvCross {
    /// For `metal`, `metal@VERSION` and `metal:LIBRARY`. A manifest of that name comes first, but a folder does not.
    pub fn named(driver: &Path) -> Option<Self> {
        let rest = driver.to_str().filter(|_| !driver.is_file())?.strip_prefix(METAL)?;
        match rest.strip_prefix(':') {
            Some(library) => Some(Self::Library(library.into())),
            None => (rest.is_empty() || rest.starts_with('@')).then(|| Self::Installed(format!("spirv-cross{rest}"))),
        }
    }
}

impl Finder<'_> {
    /// Fails unless the stand-in for Metal's library draws an RGBA texture as the reference says, since otherwise a
    /// fault of the stand-in, or of the Clang that builds it, would be blamed on SPIRV-Cross.
    pub(super) fn of_metal(&self, spirv_cross: SpirvCross) -> Result<Driver> {
        ensure!(!self.system.options.validation, "--validation is for Vulkan's layers, and the metal driver has none");
        let (library, version) = match spirv_cross {
            SpirvCross::Library(library) => {
                ensure!(library.is_file(), "there is no library of SPIRV-Cross at `{}`", library.display());
                (std::path::absolute(library)?, None)
            }
            SpirvCross::Installed(name) => {
                let folder = name.parse::<Package>().map_err(anyhow::Error::msg)?.folder_in(self.toolchain.root());
                let Ok(version) = fs::read_to_string(folder.join("VERSION")) else {
                    bail!("SPIRV-Cross's library was not found: run `chromacheck setup {name} clang`");
                };
                (folder.join("lib/libspirv-cross-c-shared.so.0"), Some(version.trim().to_owned()))
            }
        };
        // Debian's build needs a newer C++ library than an old system has, so `setup` puts one beside it.
        let cpp_runtime = Some(library.with_file_name("libstdc++.so.6")).filter(|path| path.exists());
        let clang = &self.toolchain.compiler("clang")?.program.path;
        let loader = DriverLoader {
            options: InstanceOptions { api: Api::Metal, loader: Some(library), cpp_runtime, ..Default::default() },
            environment: vec![(CLANG_VARIABLE, clang.into())],
            ..self.system.clone()
        };
        let found = loader.drivers()?.map_err(|error| anyhow!("cannot use the metal driver: {error}"))?;
        let mut driver = found.into_iter().next().context("the metal driver has no device")?;
        driver.device.driver_version = version.unwrap_or(driver.device.driver_version);
        if let Some(fault) = rgba_fault(&mut RenderWorker::new(&driver, self.system.timeout))? {
            bail!("the stand-in for Metal fails an ordinary RGBA texture, so nothing that it draws is judged: {fault}");
        }
        Ok(driver)
    }
}
