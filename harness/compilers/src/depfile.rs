//! The makefile rule in which a compiler lists the files that it read.

use std::path::{Path, PathBuf};

/// Its name in the folder where the compiler runs.
pub const DEPFILE: &str = "chromacheck.d";

/// The files that the depfile in `folder` lists. `None` unless it is whole, and every name in it is a file's.
pub fn read(folder: &Path) -> Option<Vec<PathBuf>> {
    let rule = std::fs::read_to_string(folder.join(DEPFILE)).ok()?;
    let (_, names) = rule.strip_suffix('\n')?.trim_end_matches('\r').split_once(": ")?;
    let (mut files, mut name) = (Vec::new(), String::new());
    // glslc does not escape spaces, so a name runs on until it is a file's.
    for word in words(names) {
        name += &word;
        if folder.join(&name).is_file() {
            files.push(folder.join(std::mem::take(&mut name)));
        } else if !name.is_empty() {
            name.push(' ');
        }
    }
    name.is_empty().then_some(files)
}

fn words(text: &str) -> Vec<String> {
    let (mut words, mut characters) = (vec![String::new()], text.chars().peekable());
    while let Some(character) = characters.next() {
        let escaped = match character {
            '\\' => characters.next_if(|next| r" #:[]\".contains(*next)),
            '$' => characters.next_if_eq(&'$'),
            _ => None,
        };
        match words.last_mut().filter(|_| character != ' ') {
            Some(word) => word.push(escaped.unwrap_or(character)),
            None => words.push(String::new()),
        }
    }
    words
}

/// Writes one as glslc would, for a library whose include handler has read `files`.
pub fn write(path: &str, source: &str, files: &[String]) -> std::io::Result<()> {
    std::fs::write(path, format!("module: {source} {}\n", files.join(" ")))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_escaped_or_not_and_a_doubtful_list_is_no_list() {
        let folder = tempfile::tempdir().unwrap();
        let files = ["a.frag", "my #$1.h"].map(|name| folder.path().join(name));
        files.iter().for_each(|file| std::fs::write(file, "").unwrap());
        let listed = |rule: &str| {
            std::fs::write(folder.path().join(DEPFILE), rule).unwrap();
            read(folder.path())
        };
        assert_eq!(listed("a.spv: a.frag my\\ \\#$$1.h\n").unwrap(), files);
        assert_eq!(listed("a.spv: a.frag my #$1.h\n").unwrap(), files);
        assert_eq!([listed("a.spv: a.frag"), listed("a.spv: gone.h a.frag\n"), listed("")], [None, None, None]);
    }
}
