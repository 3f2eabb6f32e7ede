//! Starting a program under a drm-shim: a library that stands in for a GPU's kernel driver, and executes nothing.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

const DYNAMIC_LOADER: &str =
    if cfg!(target_arch = "aarch64") { "ld-linux-aarch64.so.1" } else { "ld-linux-x86-64.so.2" };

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
    ///
    /// Debian's builds need a newer C library than the system's. They bring it, and it takes its own dynamic loader.
    pub fn around(&self, plain: &Command) -> Command {
        let loader = self.folder.join(DYNAMIC_LOADER);
        let mut command;
        if loader.is_file() {
            command = Command::new(loader);
            command.arg("--library-path").arg(&self.folder).arg("--preload").arg(&self.name).arg(plain.get_program());
        } else {
            // By name and folder, since LD_PRELOAD cannot hold a path with a space.
            let mut search = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
            search.push(if search.is_empty() { "" } else { ":" });
            search.push(&self.folder);
            command = Command::new(plain.get_program());
            command.env("LD_LIBRARY_PATH", search).env("LD_PRELOAD", &self.name);
        }
        // A cache could answer for a pipeline that the driver was never asked to compile.
        command.args(plain.get_args()).env("MESA_SHADER_CACHE_DISABLE", "true").env("__GL_SHADER_DISK_CACHE", "0");
        command
    }
}
