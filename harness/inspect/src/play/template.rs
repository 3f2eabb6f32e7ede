//! A command with places for the paths of a clip and a picture.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

pub const CLIP: &str = "{clip}";
pub const SHOT: &str = "{shot}";

/// A program and its arguments. No shell sees them.
pub struct Template(Vec<OsString>);

impl Template {
    /// Fails unless the first word is a program that can be run.
    pub fn new(words: Vec<OsString>) -> Result<Self> {
        let program = words.first().context("the command is empty")?;
        let hint = match program.to_string_lossy().contains(' ') {
            true => ". No shell reads the command, so give each word as an argument of its own",
            false => "",
        };
        which::which(program)
            .ok()
            .with_context(|| format!("cannot run {}: there is no such program{hint}", program.display()))?;
        Ok(Self(words))
    }

    pub fn has(&self, place: &str) -> bool {
        self.0[1..].iter().any(|word| word.to_string_lossy().contains(place))
    }

    /// The program's name, without its folder.
    pub fn name(&self) -> String {
        Path::new(&self.0[0]).file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn command(&self, clip: &Path, shot: &Path) -> Command {
        let mut command = Command::new(&self.0[0]);
        let paths = [(CLIP, clip), (SHOT, shot)];
        command.args(self.0[1..].iter().map(|word| filled(word, paths))).stdin(Stdio::null());
        command
    }
}

/// As a shell would take it.
impl std::fmt::Display for Template {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&shell_words::join(self.0.iter().map(|word| word.to_string_lossy())))
    }
}

/// In one pass, so that nothing in a path is taken for a place.
fn filled(word: &OsStr, paths: [(&str, &Path); 2]) -> OsString {
    let (mut rest, mut bytes) = (word.as_encoded_bytes(), Vec::new());
    while let Some(&byte) = rest.first() {
        match paths.iter().find(|(place, _)| rest.starts_with(place.as_bytes())) {
            Some((place, path)) => {
                bytes.extend(path.as_os_str().as_encoded_bytes());
                rest = &rest[place.len()..];
            }
            None => {
                bytes.push(byte);
                rest = &rest[1..];
            }
        }
    }
    // SAFETY: these are whole `OsStr`s and parts of one that was cut only beside ASCII, as the function allows.
    unsafe { OsString::from_encoded_bytes_unchecked(bytes) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_place_in_a_word_is_filled_once() {
        let paths = [(CLIP, Path::new("/a b/{shot}.mp4")), (SHOT, Path::new("é.png"))];
        assert_eq!(filled("in={clip},{shot}{shot}{x}".as_ref(), paths), "in=/a b/{shot}.mp4,é.pngé.png{x}");
    }
}
