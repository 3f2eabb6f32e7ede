//! The files that results refer to.

use std::io::Write;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use base64::Engine;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

/// The file that a stored path names, if it is there and no `..`, root or link takes it outside `folder`.
pub fn stored_file(folder: &Path, relative: &str) -> Option<PathBuf> {
    if !Path::new(relative).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return None;
    }
    let folder = Path::new(".").join(folder).canonicalize().ok()?;
    folder.join(relative).canonicalize().ok().filter(|file| file.starts_with(&folder) && file.is_file())
}

/// A script that hands `data` to the HTML report as compressed JSON. A page at `file://` may not fetch a file.
pub fn data_script(data: &impl Serialize) -> Result<String> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(&serde_json::to_vec(data)?)?;
    Ok(format!("chromacheckData(\"{}\");\n", base64::prelude::BASE64_STANDARD.encode(gzip.finish()?)))
}
