//! A program's version and content hash, remembered for as long as its files do not change.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use itertools::Itertools;

use chromacheck_process::{Call, Launcher, Reuse, run_to_end, worker_command};

use crate::kind::CompilerKind;
use crate::program::{Form, Origin, Program};
use crate::store;

const TIMEOUT: Duration = Duration::from_secs(10);
const UNKNOWN: &str = "unknown";

pub struct Identifier {
    /// The folder in which versions and hashes are cached.
    pub folder: PathBuf,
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
        let stamps = files.iter().map(|file| fs::metadata(file).map(|data| (file, data.len(), data.modified().ok())));
        let key = blake3::hash(format!("{kind} {:?}", stamps.collect::<Result<Vec<_>, _>>()?).as_bytes());
        let (version, hash) = match store::load(&self.folder, &key) {
            Some(known) => known,
            None => {
                let found = (version(kind, speaker)?, hash(&files)?);
                if found.0 != UNKNOWN {
                    store::save(&self.folder, &key, &found);
                }
                found
            }
        };
        Ok(Program { path, origin, version, hash })
    }
}

/// The libraries near a program that do its real work.
fn libraries(kind: CompilerKind, program: &Path) -> Vec<PathBuf> {
    let families = kind.compiler().library_stems();
    let multiarch = format!("../lib/{}-linux-gnu", std::env::consts::ARCH);
    let folders = [".", "../lib", "../lib64", &multiarch].map(|folder| program.with_file_name(folder));
    let entries = folders.iter().flat_map(fs::read_dir).flatten().flatten();
    let in_family = |name: &str| families.iter().any(|family| name.trim_start_matches("lib").starts_with(family));
    entries
        .filter(|entry| in_family(&entry.file_name().to_string_lossy()) && Form::of(&entry.path()) == Form::Library)
        .filter_map(|entry| entry.path().canonicalize().ok())
        .filter(|file| file != program && file.is_file())
        .sorted()
        .dedup()
        .collect()
}

fn hash(files: &[PathBuf]) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    for file in files {
        File::open(file)
            .and_then(|open| hasher.update_reader(open).map(drop))
            .with_context(|| format!("cannot read {}", file.display()))?;
    }
    Ok(hasher.finalize().to_hex().to_string())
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
