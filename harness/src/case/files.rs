//! Where a case and the files that it names are read from.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

use crate::model::{Blob, text};

pub enum Files {
    Disk,
    /// By path, with no `.` or `..` in it.
    Memory(BTreeMap<PathBuf, Blob>),
}

pub trait Stream: BufRead + Seek {}

impl<T: BufRead + Seek> Stream for T {}

impl Files {
    pub fn embedded(folder: &include_dir::Dir) -> Self {
        let mut files = BTreeMap::new();
        let mut folders = vec![folder];
        while let Some(folder) = folders.pop() {
            files.extend(folder.files().map(|file| (file.path().to_owned(), Blob::new(file.contents()))));
            folders.extend(folder.dirs());
        }
        Self::Memory(files)
    }

    /// None are known on disk.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let files = if let Self::Memory(files) = self { Some(files) } else { None };
        files.into_iter().flat_map(|files| files.keys().map(PathBuf::as_path))
    }

    fn held<'a>(files: &'a BTreeMap<PathBuf, Blob>, path: &Path) -> Result<&'a Blob> {
        let mut plain = PathBuf::new();
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => _ = plain.pop(),
                other => plain.push(other),
            }
        }
        files.get(&plain).with_context(|| format!("there is no file {}", path.display()))
    }

    pub fn exists(&self, path: &Path) -> bool {
        match self {
            Self::Disk => path.exists(),
            Self::Memory(files) => Self::held(files, path).is_ok(),
        }
    }

    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        match self {
            Self::Disk => text::read_bytes(path, text::MAX_TEXT_BYTES),
            Self::Memory(files) => Ok(Self::held(files, path)?.to_vec()),
        }
    }

    /// For a file that may be far larger than the part of it that is wanted.
    pub fn open(&self, path: &Path) -> Result<Box<dyn Stream + '_>> {
        Ok(match self {
            Self::Disk => {
                Box::new(BufReader::new(File::open(path).with_context(|| format!("cannot read {}", path.display()))?))
            }
            Self::Memory(files) => Box::new(Cursor::new(&Self::held(files, path)?[..])),
        })
    }

    /// What a shader in `folder` can include when there is no disk to look on.
    pub fn includes(&self, folder: &Path) -> Vec<(String, Blob)> {
        let Self::Memory(files) = self else { return Vec::new() };
        let headers = files.iter().filter(|(path, _)| path.extension().is_some_and(|extension| extension == "h"));
        headers
            .filter_map(|(path, blob)| Some((path.strip_prefix(folder).ok()?.to_str()?.to_owned(), blob.clone())))
            .collect()
    }
}
