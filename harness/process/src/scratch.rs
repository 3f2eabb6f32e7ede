//! A temporary folder that is removed even if the process is interrupted.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::cleanup::FOLDERS;
use super::trouble::Trouble;

/// A folder with less room than this counts as full. Other jobs may have freed a little since a write failed.
const LEAST_ROOM: usize = 1 << 20;

pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> Result<Self> {
        let mut folders = FOLDERS.lock().unwrap();
        let path = tempfile::TempDir::with_prefix("chromacheck-").context("cannot make a temporary folder")?.keep();
        folders.insert(path.clone());
        Ok(Self(path))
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
        FOLDERS.lock().unwrap().remove(&self.0);
    }
}
