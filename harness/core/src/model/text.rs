//! Reading users' text files, with a size limit.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// The largest case, shader or list that is read.
pub const MAX_TEXT_BYTES: u64 = 64 << 20;

/// Reads a whole file, and refuses one of more than `limit` bytes without reading on.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let too_large = || format!("{} is larger than the limit of {} MiB", path.display(), limit >> 20);
    ensure!(!path.metadata().is_ok_and(|file| file.len() > limit), too_large());
    // A pipe reports no length, so the read is limited too.
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() as u64 <= limit, too_large());
    Ok(bytes)
}

/// Reads a text file, with its byte-order mark dropped and its line ends as `\n`.
pub fn read(path: &Path) -> Result<String> {
    Ok(decode(&read_bytes(path, MAX_TEXT_BYTES)?))
}

pub fn has_byte_order_mark(bytes: &[u8]) -> bool {
    encoding_rs::Encoding::for_bom(bytes).is_some()
}

/// Decodes as UTF-8, unless a byte-order mark names another encoding.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

/// Spells out the control characters that a terminal would obey, as JSON does. Tabs and line ends stay.
pub fn escape_controls(text: &str) -> std::borrow::Cow<'_, str> {
    let is_obeyed = |c: char| c.is_control() && !matches!(c, '\t' | '\n');
    if !text.contains(is_obeyed) {
        return text.into();
    }
    let spelt = |c| if is_obeyed(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    text.replace("\r\n", "\n").chars().map(spelt).collect()
}

/// Whether it is text in a legacy encoding such as Latin-1, which some compilers refuse even in a comment.
pub fn is_legacy_encoded(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_err() && !bytes.contains(&0)
}
