//! A program's version and content hash, remembered for as long as its files do not change.

use std::env::consts::DLL_PREFIX;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use itertools::Itertools;

use chromacheck_process::{Call, Launcher, Reuse, run_to_end, worker_command};

use crate::kind::CompilerKind;
use crate::program::{Form, Origin, Program};
use crate::stamp::{stamp, was_settled};
use crate::store;

const TIMEOUT: Duration = Duration::from_secs(10);
const UNKNOWN: &str = "unknown";

#[derive(Clone, Debug)]
pub struct Identifier {
    /// Versions and hashes are cached in the first of these that can be written.
    pub folders: Vec<PathBuf>,
    /// Where the shaderc worker's library is.
    pub shaderc_prefix: PathBuf,
}

impl Identifier {
    /// `kind` is `Spirv` for the SPIR-V tools.
    pub fn identify(&self, kind: CompilerKind, path: PathBuf, origin: Origin) -> Result<Program> {
        // The shaderc worker is a thin wrapper, so the version and libraries come from shaderc's own glslc.
        let glslc = self.shaderc_prefix.join("bin/glslc");
        let speaker = if Form::of(&path) == Form::Worker && glslc.is_file() { &glslc } else { &path };
        let real = speaker.canonicalize().with_context(|| format!("cannot read {}", speaker.display()))?;
        let files: Vec<PathBuf> = [path.clone()].into_iter().chain(libraries(kind, &real)).collect();
        let start = SystemTime::now();
        let stamp_of = |file| fs::metadata(file).ok().filter(|it| was_settled(it, start)).as_ref().and_then(stamp);
        let stamps: Option<Vec<_>> = files.iter().map(stamp_of).collect();
        let key = stamps.map(|stamps| blake3::hash(format!("{kind} {files:?} {stamps:?}").as_bytes()));
        let known = key.and_then(|key| self.folders.iter().find_map(|folder| store::load(folder, &key)));
        if let Some((version, hash)) = known {
            return Ok(Program { path, origin, version, hash, is_launcher: false });
        }
        let (version, (hash, is_launcher)) = (version(kind, speaker)?, examine(kind, &files)?);
        if let Some(key) = key.filter(|_| version != UNKNOWN && !is_launcher) {
            _ = self.folders.iter().any(|folder| store::save(folder, &key, &(&version, &hash)));
        }
        Ok(Program { path, origin, version, hash, is_launcher })
    }
}

/// The libraries that may do a program's real work: those near it, and those that the loader is told to prefer.
fn libraries(kind: CompilerKind, program: &Path) -> Vec<PathBuf> {
    let families = kind.compiler().library_stems();
    let multiarch = format!("../lib/{}-linux-gnu", std::env::consts::ARCH);
    let folders = [".", "../lib", "../lib64", &multiarch].map(|folder| program.with_file_name(folder));
    let preferred = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let entries = std::env::split_paths(&preferred).chain(folders).flat_map(fs::read_dir).flatten().flatten();
    let in_family = |name: &str| families.iter().any(|family| name.trim_start_matches("lib").starts_with(family));
    entries
        .filter(|entry| in_family(&entry.file_name().to_string_lossy()) && Form::of(&entry.path()) == Form::Library)
        .filter_map(|entry| entry.path().canonicalize().ok())
        .filter(|file| file != program && file.is_file())
        .sorted()
        .dedup()
        .collect()
}

/// The hash of a program and then its libraries, and whether it is a launcher: a script, or a binary that neither
/// holds a compiler nor links to a library that does.
fn examine(kind: CompilerKind, files: &[PathBuf]) -> Result<(String, bool)> {
    const OVERLAP: usize = 64;
    let links = kind.compiler().library_stems().iter().map(|stem| format!("{DLL_PREFIX}{stem}")).collect_vec();
    let (mut hasher, mut is_script, mut is_linked, mut is_marked) = (blake3::Hasher::new(), false, false, false);
    for (index, path) in files.iter().enumerate() {
        let context = || format!("cannot read {}", path.display());
        let (mut file, mut window) = (File::open(path).with_context(context)?, Vec::new());
        while let count @ 1.. = file.by_ref().take(1 << 20).read_to_end(&mut window).with_context(context)? {
            let holds = |text: &[u8]| memchr::memmem::find(&window, text).is_some();
            is_script |= hasher.count() == 0 && window.starts_with(b"#!");
            is_linked = is_linked || index == 0 && links.iter().any(|name| holds(name.as_bytes()));
            is_marked = is_marked || (index == 0 || is_linked) && holds(kind.compiler().mark());
            hasher.update(&window[window.len() - count..]);
            // A name may lie across two reads.
            window.drain(..window.len().saturating_sub(OVERLAP));
        }
    }
    Ok((hasher.finalize().to_hex().to_string(), is_script || !is_marked))
}

fn version(kind: CompilerKind, path: &Path) -> Result<String> {
    let compiler = kind.compiler();
    let arguments = vec![compiler.version_flag().to_owned()];
    let printed = match Form::of(path) {
        Form::Library => {
            let call = Call { library: path.to_owned(), folder: std::env::temp_dir(), arguments };
            let ran = Launcher::new(TIMEOUT, Reuse::Nothing).call(&call, worker_command(&kind.to_string())?)?;
            ran.map(|reply| reply.log).unwrap_or_default()
        }
        Form::Worker => String::new(),
        Form::Executable => {
            let mut command = Command::new(path);
            command.args(arguments);
            let finished = run_to_end(command, TIMEOUT).with_context(|| format!("cannot run {}", path.display()))?;
            if finished.status.is_some_and(|status| status.success()) { finished.printed } else { String::new() }
        }
    };
    Ok(compiler.version_in(&printed).unwrap_or_else(|| UNKNOWN.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_compiler_prints_its_version_in_its_own_way() {
        for (kind, printed, version) in [
            (CompilerKind::Glslang, "Glslang Version: 11:16.6.0\nESSL Version: 3.20", "16.6.0"),
            (CompilerKind::Shaderc, "shaderc v2026.3 2fbab05\n\nTarget: SPIR-V 1.0", "2026.3"),
            (CompilerKind::Slangc, "2025.6.1-12-g0a1b2c3\n", "2025.6.1-12-g0a1b2c3"),
            (CompilerKind::Dxc, "libdxcompiler.so: 1.8(dev;4662-416fab6b); libdxil.so: 1.8", "1.8.0.4662"),
            (CompilerKind::Dxc, "dxcompiler.dll: 1.8 - 1.8.2502.8 (b4711839e)", "1.8.2502.8"),
        ] {
            assert_eq!(kind.compiler().version_in(printed).as_deref(), Some(version));
        }
    }
}
