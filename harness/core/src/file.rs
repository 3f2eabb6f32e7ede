//! Atomic file writes, for files that other processes may be reading.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// The file appears whole or not at all.
pub fn write_file(path: &Path, contents: impl FnOnce(&mut BufWriter<&mut File>) -> Result<()>) -> Result<()> {
    let write = || -> Result<()> {
        let folder = path.parent().unwrap_or(Path::new(""));
        std::fs::create_dir_all(folder)?;
        // Not `NamedTempFile::new_in`, whose file only its owner could read.
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        let mut out = BufWriter::with_capacity(1 << 16, file.as_file_mut());
        contents(&mut out)?;
        out.flush()?;
        drop(out);
        Ok(file.persist(path).map(drop)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
