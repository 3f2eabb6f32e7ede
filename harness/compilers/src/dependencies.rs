//! The files that a compile may read, found without running it.
//!
//! The search takes every file that any compiler could mean by a name, in every branch of the preprocessor. So the
//! set changes when a file is edited, removed, or shadowed by a new one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use itertools::iproduct;
use regex::Regex;

use chromacheck_core::model::{Blob, text};

use super::Source;

const MAX_FILES: usize = 2000;

#[derive(Debug, PartialEq)]
pub struct Dependencies {
    /// The path and contents of each file found.
    pub files: BTreeMap<PathBuf, Blob>,
    /// False when a macro or a file of flags hides a name. Such a compile is not cached.
    pub complete: bool,
}

impl Dependencies {
    /// `flags` have been through [`anchor_paths`].
    pub fn of(source: &Source, flags: &[String]) -> Self {
        let mut search = Search { folders: source.folder.iter().cloned().collect(), ..Search::default() };
        for (index, flag) in flags.iter().enumerate() {
            match include_folder(flags, index) {
                Some(folder) => drop(search.folders.insert(folder.into())),
                None if flag.starts_with('@') => search.blind = true,
                None if Path::new(flag).is_absolute() => drop(search.names.insert(flag.clone())),
                None => {}
            }
        }
        search.scan(&source.contents);
        source.embedded.iter().for_each(|(_, contents)| search.scan(contents));
        search.run()
    }
}

/// The contents of every file that a compile with these flags, as typed, may read beside its source.
pub fn included(source: &Source, typed: &[String]) -> Vec<Blob> {
    let embedded = source.embedded.iter().map(|(_, contents)| contents.clone());
    let on_disk = source.folder.iter().flat_map(|_| {
        Dependencies::of(source, &anchor_paths(typed, source.working_folder.as_deref())).files.into_values()
    });
    embedded.chain(on_disk).collect()
}

#[derive(Default)]
struct Search {
    folders: BTreeSet<PathBuf>,
    names: BTreeSet<String>,
    blind: bool,
}

impl Search {
    fn run(mut self) -> Dependencies {
        let mut files = BTreeMap::new();
        let mut tried = BTreeSet::new();
        loop {
            let folders = self.folders.iter().map(PathBuf::as_path).chain([Path::new("")]);
            let fresh: Vec<PathBuf> = iproduct!(folders, &self.names)
                .map(|(folder, name)| folder.join(name))
                .filter(|path| path.is_absolute() && tried.insert(path.clone()) && path.is_file())
                .collect();
            if fresh.is_empty() || files.len() > MAX_FILES {
                return Dependencies { files, complete: !self.blind && fresh.is_empty() };
            }
            for path in fresh {
                let Ok(contents) = text::read_bytes(&path, text::MAX_TEXT_BYTES) else {
                    self.blind = true;
                    continue;
                };
                self.scan(&contents);
                self.folders.extend(path.parent().and_then(|folder| folder.canonicalize().ok()));
                files.insert(path, Blob::new(contents));
            }
        }
    }

    fn scan(&mut self, contents: &[u8]) {
        static MENTION: LazyLock<Regex> = LazyLock::new(|| {
            let include = r#"(?:#[ \t]*include|__has_include\s*\()[ \t]*(?:["<](?<file>[^">\n]+)[">])?"#;
            let import = r#"(?:import|__include|implementing)\s+"?(?<module>[^";\s]+)"?\s*;"#;
            Regex::new(&format!("{include}|{import}")).expect("the pattern is constant")
        });
        for mention in MENTION.captures_iter(&text::decode(contents).replace("\\\n", "")) {
            if let Some(file) = mention.name("file") {
                self.names.extend([file.as_str().to_owned(), file.as_str().replace('\\', "/")]);
            } else if let Some(module) = mention.name("module").map(|module| module.as_str()) {
                let nested = module.replace('.', "/");
                let stems = [module.to_owned(), module.replace('_', "-"), nested.replace('_', "-"), nested];
                let endings = ["", ".slang", ".slang-module", "-module"];
                self.names.extend(iproduct!(stems, endings).map(|(stem, ending)| stem + ending));
            } else {
                self.blind = true;
            }
        }
    }
}

/// Makes the paths in `flags` absolute, since the compiler runs in another folder than the user's.
pub fn anchor_paths(flags: &[String], working_folder: Option<&Path>) -> Vec<String> {
    let Some(base) = working_folder else { return flags.to_vec() };
    let anchored = |(index, flag): (usize, &String)| {
        let bare = flag.strip_prefix('@').unwrap_or(flag);
        let is_output = index > 0 && ["-o", "-Fo"].contains(&flags[index - 1].as_str());
        let is_file = !is_output && bare.contains(['.', '/']) && base.join(bare).is_file();
        match include_folder(flags, index).or(is_file.then_some(bare)) {
            Some(path) => format!("{}{}", &flag[..flag.len() - path.len()], base.join(path).display()),
            None => flag.clone(),
        }
    };
    flags.iter().enumerate().map(anchored).collect()
}

/// The folder that `flags[index]` gives, as `-IDIR` or as the word after `-I`.
pub fn include_folder(flags: &[String], index: usize) -> Option<&str> {
    if index > 0 && ["-I", "/I"].contains(&flags[index - 1].as_str()) {
        return Some(&flags[index]);
    }
    flags[index].strip_prefix("-I").or_else(|| flags[index].strip_prefix("/I")).filter(|folder| !folder.is_empty())
}
