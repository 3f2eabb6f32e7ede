//! Starting a program with the libraries that a driver brings.

use std::path::Path;
use std::process::Command;

const DYNAMIC_LOADER: &str =
    if cfg!(target_arch = "aarch64") { "ld-linux-aarch64.so.1" } else { "ld-linux-x86-64.so.2" };

/// The same program and arguments, which also find libraries in `folder`. `preload` is the name of one there.
///
/// Debian's builds need a newer C library than the system's. They bring it, and it takes its own dynamic loader.
pub fn with_libraries(plain: &Command, folder: &Path, preload: Option<&Path>) -> Command {
    let loader = folder.join(DYNAMIC_LOADER);
    let mut command;
    if loader.is_file() {
        command = Command::new(loader);
        command.arg("--library-path").arg(folder);
        command.args(preload.into_iter().flat_map(|name| [Path::new("--preload"), name])).arg(plain.get_program());
    } else {
        // By name and folder, since LD_PRELOAD cannot hold a path with a space.
        let mut search = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        search.push(if search.is_empty() { "" } else { ":" });
        search.push(folder);
        command = Command::new(plain.get_program());
        command.env("LD_LIBRARY_PATH", search).envs(preload.map(|name| ("LD_PRELOAD", name)));
    }
    command.args(plain.get_args());
    command
}
