//! Skips and flakes: deqp-runner's files of one regular expression a line.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use regex::{Regex, RegexSet, RegexSetBuilder};

use chromacheck_core::model::text::{self, MAX_TEXT_BYTES};

use super::baseline_status::BaselineStatus;

const MOST_FILES: usize = 1000;
const DEEPEST_INCLUDE: usize = 16;

pub struct Patterns(RegexSet);

impl Patterns {
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut reader = Reader::default();
        paths.iter().try_for_each(|path| reader.read(path, 0))?;
        let set = RegexSetBuilder::new(reader.patterns).size_limit(256 << 20).dfa_size_limit(64 << 20).build();
        Ok(Self(set.context("the list is too long")?))
    }

    pub fn matches(&self, name: &str) -> bool {
        !self.0.is_empty() && self.0.is_match(name)
    }
}

#[derive(Default)]
struct Reader {
    patterns: Vec<String>,
    files: usize,
}

impl Reader {
    fn read(&mut self, path: &Path, depth: usize) -> Result<()> {
        self.files += 1;
        ensure!(depth <= DEEPEST_INCLUDE, "{} includes itself, or lies too deep in includes", path.display());
        ensure!(self.files <= MOST_FILES, "the lists include more than the limit of {MOST_FILES} files");
        let text = read_text(path)?;
        for (line, number) in text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.starts_with('#')) {
            if line.ends_with(".txt") || line.ends_with(".txt.zst") {
                self.read(&path.with_file_name(line), depth + 1)?;
            } else if !line.is_empty() {
                self.patterns.push(pattern(line).with_context(|| format!("{}:{number}", path.display()))?);
            }
        }
        Ok(())
    }
}

fn pattern(line: &str) -> Result<String> {
    if line.split(',').skip(1).any(|field| field.trim().parse::<BaselineStatus>().is_ok()) {
        bail!("`{line}` is a baseline's line; this list takes names and regular expressions, with no status");
    }
    // Match the line literally too: as a regular expression, a name such as `slangc+O0` does not match itself.
    let literal = regex::escape(line);
    if !line.contains(|c| "*+?()[]{}|^$\\".contains(c)) {
        return Ok(literal);
    }
    Regex::new(line)?;
    Ok(format!("(?:{line})|{literal}"))
}

/// A list or a baseline, unpacked if its name ends in `.zst`.
pub fn read_text(path: &Path) -> Result<String> {
    if path.extension().is_none_or(|extension| extension != "zst") {
        return text::read(path);
    }
    let packed = text::read_bytes(path, MAX_TEXT_BYTES)?;
    let mut bytes = Vec::new();
    let context = || format!("cannot unpack {}", path.display());
    let decoder = ruzstd::decoding::StreamingDecoder::new(packed.as_slice()).with_context(context)?;
    decoder.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes).with_context(context)?;
    ensure!(bytes.len() as u64 <= MAX_TEXT_BYTES, "{} unpacks to more than the limit", path.display());
    Ok(text::decode(&bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_matches_as_an_expression_or_as_the_name_that_it_is() {
        let matches = |line, name| Regex::new(&pattern(line).unwrap()).unwrap().is_match(name);
        assert!(matches("a.b", "x/a.b/y") && !matches("a.b", "a-b"));
        assert!(matches("^a.*z$", "abz") && !matches("^a.*z$", "babz"));
        assert!(matches("a/slangc+O0/b", "a/slangc+O0/b"));
        assert!(pattern("a/dxc/b,Fail,luma-only").is_err() && pattern("a{1,2}").is_ok() && pattern("(").is_err());
    }
}
