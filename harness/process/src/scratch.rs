//! A temporary folder that is removed even if the process is interrupted.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Child;

use anyhow::{Context, Result};

use super::cleanup::FOLDERS;
use super::trouble::Trouble;

/// A folder with less room than this counts as full. Other jobs may have freed a little since a write failed.
const LEAST_ROOM: usize = 1 << 20;

/// With the process that removes it if this one is killed.
pub struct Scratch(PathBuf, Option<Child>);

impl Scratch {
    pub fn new() -> Result<Self> {
        let mut folders = FOLDERS.lock().unwrap();
        let path = tempfile::TempDir::with_prefix("chromacheck-").context("cannot make a temporary folder")?.keep();
        folders.insert(path.clone());
        Ok(Self(path, None))
    }

    /// One for what must not be seen or left behind. On Unix only the user can open it, and it is removed even after
    /// `kill -9`.
    pub fn private() -> Result<Self> {
        #[cfg_attr(not(unix), allow(unused_mut))]
        let mut scratch = Self::new()?;
        #[cfg(unix)]
        {
            use std::os::unix::{fs::PermissionsExt, process::CommandExt};
            use std::process::{Command, Stdio};
            fs::set_permissions(&scratch.0, fs::Permissions::from_mode(0o700))?;
            // Its input ends with this process. A writer that is being killed too may add a file during the first try.
            let script = r#"trap '' HUP INT TERM; read -r _; for try in 1 2 3; do command -p rm -rf -- "$0"; done"#;
            let mut shell = Command::new("/bin/sh");
            shell
                .args(["-c", script])
                .arg(std::path::absolute(&scratch.0)?)
                .env_clear()
                .current_dir("/")
                .process_group(0);
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            scratch.1 = Some(shell.spawn().context("cannot start /bin/sh")?);
        }
        Ok(scratch)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Makes a folder inside, unless the whole has been removed at an interruption.
    pub fn create_folder(&self, path: &Path) -> io::Result<()> {
        let _folders = FOLDERS.lock().unwrap();
        fs::create_dir_all(path)
    }

    /// Whether it is full. A tool that cannot write its output may say anything, or claim success.
    pub fn trouble(&self) -> Option<Trouble> {
        let kind = fs::write(self.0.join("room"), vec![0; LEAST_ROOM]).err()?.kind();
        matches!(kind, ErrorKind::StorageFull | ErrorKind::QuotaExceeded).then_some(Trouble::TemporaryFolderFull(kind))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.0);
        // Waiting closes its input.
        _ = self.1.as_mut().map(Child::wait);
        FOLDERS.lock().unwrap().remove(&self.0);
    }
}
