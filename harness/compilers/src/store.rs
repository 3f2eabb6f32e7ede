//! Values on disk under a hash. It is only ever a cache: what cannot be read or written is simply not there.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn load<T: DeserializeOwned>(folder: &Path, key: &blake3::Hash) -> Option<T> {
    let bytes = std::fs::read(path(folder, key)).ok()?;
    let (checksum, body) = bytes.split_first_chunk()?;
    (blake3::keyed_hash(key.as_bytes(), body) == *checksum).then(|| postcard::from_bytes(body).ok())?
}

/// Returns whether it was saved.
pub fn save(folder: &Path, key: &blake3::Hash, value: &impl Serialize) -> bool {
    let write = || -> anyhow::Result<()> {
        let body = postcard::to_stdvec(value)?;
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&[blake3::keyed_hash(key.as_bytes(), &body).as_bytes().as_slice(), &body].concat())?;
        file.persist(path(folder, key))?;
        Ok(())
    };
    write().is_ok()
}

fn path(folder: &Path, key: &blake3::Hash) -> PathBuf {
    folder.join(&key.to_hex()[..32])
}
