//! Where chromacheck keeps things between runs.

use std::path::PathBuf;

/// Where `setup` installs.
pub fn install_folder() -> PathBuf {
    folder("CHROMACHECK_TOOLCHAIN", "toolchain")
}

/// The folder for data that can be rebuilt. It may not exist, and may not be writable.
pub fn cache_folder() -> PathBuf {
    folder("CHROMACHECK_CACHE", "cache")
}

fn folder(variable: &str, name: &str) -> PathBuf {
    std::env::var_os(variable)
        .and_then(|path| std::path::absolute(path).ok())
        .unwrap_or_else(|| dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("chromacheck").join(name))
}
