//! Installs a package whole or not at all.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};

use super::package::Package;
use super::platform::Platform;

const FETCH: &str = include_str!("fetch.py");
const NEEDS_PYTHON: &str = "set-up needs Python 3.10 or later, with pip";

/// Installs the package unless it is there already, and returns its folder. `say` announces each slow step.
pub fn install(package: &Package, root: &Path, say: &dyn Fn(&str)) -> Result<PathBuf> {
    install_once(package, root, say).map_err(|error| match package.otherwise {
        Some(otherwise) => anyhow!("{error:#}\n{otherwise}"),
        None => error,
    })
}

fn install_once(package: &Package, root: &Path, say: &dyn Fn(&str)) -> Result<PathBuf> {
    let folder = package.folder_in(root);
    if !folder.is_dir() {
        let is_offered = package.platforms.contains(&Platform::HERE);
        ensure!(is_offered, "cannot install {} here. {}", package.title, Platform::HERE.limits());
        let lock = lock(root, say).with_context(|| format!("cannot write to {}", root.display()))?;
        if !folder.is_dir() {
            say(&format!("Installing {}", package.title));
            unpack(package, root, &lock).with_context(|| format!("cannot install {}", package.title))?;
        }
    }
    Ok(folder)
}

fn lock(root: &Path, say: &dyn Fn(&str)) -> Result<File> {
    fs::create_dir_all(root)?;
    let file = File::options().read(true).append(true).create(true).open(root.join(".lock"))?;
    if file.try_lock().is_err() {
        say("Waiting for another `chromacheck setup` to finish");
        file.lock()?;
    }
    Ok(file)
}

fn unpack(package: &Package, root: &Path, lock: &File) -> Result<()> {
    let staging = root.join(".staging");
    if staging.exists() {
        fs::remove_dir_all(&staging)?;
    }
    fs::create_dir(&staging)?;
    let work = tempfile::tempdir_in(&staging)?;
    let unpacked = work.path().join("unpacked");
    fs::create_dir(&unpacked)?;
    let (python, script) = (python()?, work.path().join("fetch.py"));
    fs::write(&script, FETCH)?;
    for fetch in &package.fetches {
        let status = Command::new(python)
            .arg(&script)
            .arg(&fetch[0])
            .arg(&unpacked)
            .args(&fetch[1..])
            // pip imports from the current folder, which must not be the user's.
            .current_dir(work.path())
            .env("TMPDIR", work.path())
            // The lock then lasts as long as the download, even if this process is killed.
            .stdin(lock.try_clone()?)
            .status()
            .with_context(|| format!("cannot run {python}; {NEEDS_PYTHON}"))?;
        ensure!(status.success(), "it failed as shown above, and nothing of it was installed");
    }
    for (from, to) in &package.renames {
        if !unpacked.join(to).exists() {
            fs::rename(unpacked.join(from), unpacked.join(to))?;
        }
    }
    Ok(fs::rename(&unpacked, package.folder_in(root))?)
}

/// On Windows it may have either name, and the system's own `python` only offers to install one.
fn python() -> Result<&'static str> {
    if !cfg!(windows) {
        return Ok("python3");
    }
    let runs = |name: &&str| Command::new(name).arg("--version").output().is_ok_and(|ran| ran.status.success());
    ["python", "py"].into_iter().find(runs).with_context(|| format!("cannot run python or py; {NEEDS_PYTHON}"))
}
