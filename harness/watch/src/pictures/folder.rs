//! Where the layer puts its copies.

use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use chromacheck_process::Scratch;

pub enum PictureFolder {
    /// Only the user can open it, and it is gone once this is dropped, or this process ends in any way.
    Temporary(Scratch),
    /// Within a recording.
    Kept(PathBuf),
}

impl PictureFolder {
    pub fn temporary() -> Result<Self> {
        Ok(Self::Temporary(Scratch::private()?))
    }

    pub fn kept(recording: &Path) -> Self {
        Self::Kept(kept_in(recording))
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Temporary(scratch) => scratch.path(),
            Self::Kept(path) => path,
        }
    }
}

/// Where a recording has its pictures, if it keeps them.
pub fn kept_in(recording: &Path) -> PathBuf {
    recording.join("pictures")
}

/// The files in `folder` that the layer wrote.
pub fn own_files(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "texels")).sorted().collect()
}
