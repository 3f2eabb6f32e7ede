//! Starting a program under a drm-shim: a library that stands in for a GPU's kernel driver, and executes nothing.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::runtime;

#[derive(Clone, Debug)]
pub struct Shim {
    folder: PathBuf,
    name: PathBuf,
}

impl Shim {
    pub fn new(library: &Path) -> Result<Self> {
        ensure!(cfg!(target_os = "linux"), "a drm-shim needs Linux");
        ensure!(library.is_file(), "there is no shim at {}", library.display());
        let library = std::path::absolute(library)?;
        let (folder, name) = library.parent().zip(library.file_name()).context("a shim is a file")?;
        // The dynamic loader would take these for separators, and go on without the shim.
        let is_loadable = !library.to_string_lossy().contains([':', ';']) && !name.to_string_lossy().contains(' ');
        ensure!(
            is_loadable,
            "{} cannot be preloaded: it has `:` or `;` in its path, or a space in its name",
            library.display()
        );
        Ok(Self { folder: folder.to_owned(), name: name.into() })
    }

    /// The Vulkan loader that lies beside it, if one does.
    pub fn vulkan_loader(&self) -> Option<PathBuf> {
        Some(self.folder.join("libvulkan.so.1")).filter(|path| path.is_file())
    }

    /// The same program and arguments, under the shim.
    pub fn around(&self, plain: &Command) -> Command {
        let mut command = runtime::with_libraries(plain, &self.folder, Some(&self.name));
        // A cache could answer for a pipeline that the driver was never asked to compile.
        command.env("MESA_SHADER_CACHE_DISABLE", "true").env("__GL_SHADER_DISK_CACHE", "0");
        command
    }
}
