//! Skips and flakes: deqp-runner's files of one regular expression a line.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ruzstd::decoding::StreamingDecoder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};

use chromacheck_core::model::text::{self, MAX_TEXT_BYTES};

use super::baseline_status::BaselineStatus;
use super::cells::name_in_cell;
use super::matcher::{Matcher, MatcherBuilder};

const MOST_FILES: usize = 1000;
const DEEPEST_INCLUDE: usize = 16;

pub struct Patterns {
    matcher: Matcher,
    pub lines: Vec<PatternLine>,
}

pub struct PatternLine {
    /// The file and the line's number.
    pub place: String,
    pub text: String,
}

impl Patterns {
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut reader = Reader::default();
        paths.iter().try_for_each(|path| reader.read(path, 0))?;
        Ok(Self { matcher: reader.matcher.build()?, lines: reader.lines })
    }

    pub fn matches(&self, name: &str) -> bool {
        self.matching_lines(name).next().is_some()
    }

    /// Their indices in `lines`.
    pub fn matching_lines<'a>(&'a self, name: &'a str) -> impl Iterator<Item = usize> + 'a {
        self.matcher.matching_lines(name)
    }
}

#[derive(Default)]
struct Reader {
    matcher: MatcherBuilder,
    lines: Vec<PatternLine>,
    files: usize,
}

impl Reader {
    fn read(&mut self, path: &Path, depth: usize) -> Result<()> {
        self.files += 1;
        ensure!(
            depth <= DEEPEST_INCLUDE,
            "{} includes itself, or lies more than the limit of {DEEPEST_INCLUDE} includes deep",
            path.display()
        );
        ensure!(self.files <= MOST_FILES, "the lists include more than the limit of {MOST_FILES} files");
        let text = read_text(path)?;
        for (line, number) in text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.starts_with('#')) {
            if line.ends_with(".txt") || line.ends_with(".txt.zst") {
                self.read(&path.with_file_name(line), depth + 1)?;
            } else if !line.is_empty() {
                let place = format!("{}:{number}", path.display());
                self.add(name_in_cell(line)).with_context(|| place.clone())?;
                self.lines.push(PatternLine { place, text: line.to_owned() });
            }
        }
        Ok(())
    }

    fn add(&mut self, line: &str) -> Result<()> {
        if line.split(',').skip(1).any(|field| field.trim().parse::<BaselineStatus>().is_ok()) {
            bail!("`{line}` is a baseline's line; this list takes names and regular expressions, with no status");
        }
        self.matcher.add(line)
    }
}

/// A list or a baseline, unpacked if its name ends in `.zst`. As in deqp-runner, `x.txt.zst` stands in for `x.txt`.
pub fn read_text(path: &Path) -> Result<String> {
    let mut packed = path.to_owned();
    if path.extension().is_none_or(|extension| extension != "zst") {
        packed.as_mut_os_string().push(".zst");
        if path.exists() || !packed.exists() {
            return text::read(path);
        }
    }
    let bytes = unpack(&text::read_bytes(&packed, MAX_TEXT_BYTES)?);
    Ok(text::decode(&bytes.with_context(|| format!("cannot unpack {}", packed.display()))?))
}

/// A file may hold several frames, as after `cat` or from `pzstd`.
fn unpack(mut packed: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        let room = MAX_TEXT_BYTES + 1 - bytes.len() as u64;
        match StreamingDecoder::new(&mut packed) {
            Ok(frame) => _ = frame.take(room).read_to_end(&mut bytes)?,
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                packed = packed.get(length as usize..).context("it is cut short")?;
            }
            Err(error) => return Err(error.into()),
        }
        ensure!(bytes.len() as u64 <= MAX_TEXT_BYTES, "it holds more than the limit of {} MiB", MAX_TEXT_BYTES >> 20);
        if packed.is_empty() {
            return Ok(bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_baseline_is_not_taken_for_a_list() {
        assert!(Reader::default().add("a/dxc/b,Fail,luma-only").is_err() && Reader::default().add("a{1,2}").is_ok());
    }

    #[test]
    fn every_frame_of_a_packed_list_is_read_under_either_name() {
        use ruzstd::encoding::{CompressionLevel, compress_to_vec};
        let frame = |text: &str| compress_to_vec(text.as_bytes(), CompressionLevel::Fastest);
        let skippable = vec![0x50, 0x2a, 0x4d, 0x18, 1, 0, 0, 0, 0xff];
        let packed = [frame("one\n"), skippable, frame("two\n")].concat();
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        std::fs::write(path("a.txt.zst"), &packed).unwrap();
        assert_eq!(["a.txt", "a.txt.zst"].map(|name| read_text(&path(name)).unwrap()), ["one\ntwo\n"; 2]);
        std::fs::write(path("a.txt.zst"), &packed[..packed.len() - 6]).unwrap();
        assert!(read_text(&path("a.txt")).unwrap_err().to_string().contains("cannot unpack"));
    }
}
