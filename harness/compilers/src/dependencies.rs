//! The files that a source may include, guessed from its text, for packs, reproducers and messages.
//!
//! The search takes every file that any compiler could mean by a name, in every branch of the preprocessor. It misses
//! a name that comes from a macro, so the cache never rests on it alone.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use itertools::iproduct;
use regex::Regex;

use chromacheck_core::model::{Blob, text};

use super::Source;

const MAX_FILES: usize = 10_000;

#[derive(Debug, PartialEq)]
pub struct Dependencies {
    /// The path and contents of each file found.
    pub files: BTreeMap<PathBuf, Blob>,
    /// False only when no compiler could read a file on disk for this source.
    pub may_reach_disk: bool,
    /// False when a macro hides a name, or there are too many files.
    pub is_complete: bool,
}

impl Dependencies {
    /// `flags` have been through [`anchor_paths`].
    pub fn of(source: &Source, flags: &[String]) -> Self {
        let (named_files, named_folders): (Vec<_>, Vec<_>) = paths_in(flags).partition(|path| path.is_file());
        let search_path: Vec<PathBuf> = source.folder.iter().cloned().chain(named_folders).collect();
        let own = source.embedded.iter().map(|(_, contents)| &**contents).chain([&*source.contents]);
        let mut mentions = Mentions::default();
        own.chain(flags.iter().map(String::as_bytes)).for_each(|contents| mentions.add(contents));
        let may_reach_disk = mentions.has_hidden_name
            || mentions.names.iter().any(|name| !search_path.is_empty() || Path::new(name).has_root())
            || !named_files.is_empty()
            || flags.iter().any(|flag| flag.starts_with('@'));
        mentions.names.extend(named_files.iter().map(|file| file.display().to_string()));
        let (files, is_complete) = search(mentions.names, &search_path);
        Self { files, may_reach_disk, is_complete: is_complete && !mentions.has_hidden_name }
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

/// Looks for each name on the search path, and beside each file in a chain of includes that leads to it. Also tells
/// whether every name in the files that it found was followed.
fn search(names: BTreeSet<String>, search_path: &[PathBuf]) -> (BTreeMap<PathBuf, Blob>, bool) {
    struct Includer {
        names: BTreeSet<String>,
        beside: BTreeSet<PathBuf>,
    }
    let (mut files, mut has_hidden_name) = (BTreeMap::new(), false);
    // The source itself has no path.
    let mut includers = HashMap::from([(PathBuf::new(), Includer { names, beside: BTreeSet::new() })]);
    let mut pending = BTreeSet::from([PathBuf::new()]);
    while let Some(next) = pending.pop_first().filter(|_| files.len() < MAX_FILES) {
        let Includer { names, beside } = &includers[&next];
        let folders = search_path.iter().chain(beside).map(PathBuf::as_path).chain([Path::new("")]);
        let paths = iproduct!(names, folders).map(|(name, folder)| folder.join(name));
        let found: BTreeSet<_> = paths.filter(|path| path.is_absolute() && path.is_file()).collect();
        let inherited = beside.clone();
        for path in found {
            if !includers.contains_key(&path) {
                let Ok(contents) = text::read_bytes(&path, text::MAX_TEXT_BYTES) else { continue };
                let mut mentions = Mentions::default();
                mentions.add(&contents);
                has_hidden_name |= mentions.has_hidden_name;
                let beside = path.parent().and_then(|folder| dunce::canonicalize(folder).ok()).into_iter().collect();
                includers.insert(path.clone(), Includer { names: mentions.names, beside });
                files.insert(path.clone(), Blob::new(contents));
                pending.insert(path.clone());
            }
            let includer = includers.get_mut(&path).expect("it is known by now");
            if !includer.names.is_empty() && !inherited.is_subset(&includer.beside) {
                includer.beside.extend(inherited.iter().cloned());
                pending.insert(path);
            }
        }
    }
    let is_complete = !has_hidden_name && files.len() < MAX_FILES;
    (files, is_complete)
}

#[derive(Default)]
struct Mentions {
    names: BTreeSet<String>,
    /// Whether a word that brings in a file is followed by no plain name.
    has_hidden_name: bool,
}

impl Mentions {
    fn add(&mut self, contents: &[u8]) {
        static MENTION: LazyLock<Regex> = LazyLock::new(|| {
            let comment_or_string = r#"//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*""#;
            let file = r#"\(?[ \t]*["<](?<file>[^">\n]+)[">]"#;
            let module = r#"(?:"(?<quoted>[^"\n]+)"|(?<dotted>[^";\s]+))\s*;"#;
            let include = format!(r"(?:include|__has_include)(?-u:\b)[ \t]*(?:{file})?");
            let import = format!(r"(?:import|__import|__include|implementing)(?-u:\b)\s*(?:{module})?");
            let pattern = format!(r"{comment_or_string}|(?-u:\b)(?<mention>{include}|{import})");
            Regex::new(&pattern).expect("the pattern is constant")
        });
        let text = text::decode(contents).replace("\\\n", "");
        if !["include", "import", "implementing"].iter().any(|word| text.contains(word)) {
            return;
        }
        for mention in MENTION.captures_iter(&text).filter(|found| found.name("mention").is_some()) {
            if let Some(file) = mention.name("file") {
                self.names.extend([file.as_str().to_owned(), file.as_str().replace('\\', "/")]);
            } else if let Some(module) = mention.name("quoted").or(mention.name("dotted")).map(|it| it.as_str()) {
                let nested = module.replace('.', "/");
                let stems = [module.to_owned(), module.replace('_', "-"), nested.replace('_', "-"), nested];
                let endings = ["", ".slang", ".slang-module", "-module"];
                self.names.extend(iproduct!(stems, endings).map(|(stem, ending)| stem + ending));
            } else {
                self.has_hidden_name = true;
            }
        }
    }
}

/// The files and folders that anchored flags name, whether or not they exist.
pub(crate) fn paths_in(flags: &[String]) -> impl Iterator<Item = PathBuf> {
    let named = flags.iter().enumerate().map(|(index, flag)| {
        let value = flag.split_once('=').filter(|_| flag.starts_with('-')).map_or(flag.as_str(), |(_, value)| value);
        PathBuf::from(include_folder(flags, index).unwrap_or(value))
    });
    // DXC's `/Od` is no path.
    named.filter(|path| path.is_absolute() && (path.iter().count() > 2 || path.exists()))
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
