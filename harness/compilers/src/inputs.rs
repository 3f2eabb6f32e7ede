//! What a cached compile depends on: the files that the compiler says it read, and any that could take their place.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use chromacheck_core::model::text;

use crate::dependencies::paths_in;
use crate::job::Source;
use crate::stamp::was_settled;

#[derive(Default, Serialize, Deserialize)]
pub struct Inputs {
    /// The digest of each file that was read.
    files: BTreeMap<PathBuf, [u8; 32]>,
    /// Where the compiler was told to look.
    folders: Vec<PathBuf>,
    namesakes: BTreeSet<PathBuf>,
}

impl Inputs {
    /// Of a compile that began at `start` and read `read`. `None` when something that it depends on cannot be known.
    pub fn of(source: &Source, flags: &[String], read: Vec<PathBuf>, start: SystemTime) -> Option<Self> {
        let (named_files, named_folders): (Vec<_>, Vec<_>) = paths_in(flags).partition(|path| path.is_file());
        let folders = source.folder.iter().cloned().chain(named_folders).collect();
        let mut inputs = Self { folders, ..Self::default() };
        // No depfile lists a file that was only asked about, or says what a file of flags holds.
        let asks_for_a_file = |contents: &[u8]| memchr::memmem::find(contents, b"__has_include").is_some();
        let mut own = source.embedded.iter().map(|(_, contents)| contents).chain([&source.contents]);
        if flags.iter().any(|flag| flag.starts_with('@')) || own.any(|it| asks_for_a_file(it)) {
            return None;
        }
        for path in read.into_iter().chain(named_files) {
            let contents = text::read_bytes(&path, text::MAX_TEXT_BYTES).ok().filter(|it| !asks_for_a_file(it))?;
            inputs.files.insert(path, blake3::hash(&contents).into());
        }
        inputs.namesakes = inputs.find_namesakes();
        // A file that changed meanwhile may or may not be in the module.
        let is_settled = |path: &PathBuf| path.metadata().is_ok_and(|file| was_settled(&file, start));
        inputs.files.keys().chain(&inputs.namesakes).all(is_settled).then_some(inputs)
    }

    pub fn are_unchanged(&self) -> bool {
        let is_same = |(path, digest): (&PathBuf, &[u8; 32])| {
            text::read_bytes(path, text::MAX_TEXT_BYTES).is_ok_and(|contents| blake3::hash(&contents) == *digest)
        };
        self.files.iter().all(is_same) && self.find_namesakes() == self.namesakes
    }

    /// Every file that a compiler might find in place of one that was read.
    ///
    /// A depfile does not say by what name a file was asked for. But that name is some `..` and then the end of its
    /// path, and it starts from a folder of the search path or from that of a file that was read. So each of those
    /// folders, and each above them, is listed once, and so is each below them that is named as in one of the paths.
    fn find_namesakes(&self) -> BTreeSet<PathBuf> {
        let mut found = BTreeSet::new();
        if self.files.is_empty() {
            return found;
        }
        let homes = || self.files.keys().filter_map(|file| file.parent());
        let file_names: HashSet<_> = self.files.keys().map(|file| loose_name(file)).collect();
        let folder_names: HashSet<_> = homes().flat_map(Path::ancestors).map(loose_name).collect();
        let starts: BTreeSet<_> = homes().chain(self.folders.iter().map(PathBuf::as_path)).collect();
        // Some compilers take `..` from the path as it is written, and some from where its links lead.
        let starts = starts.into_iter().flat_map(|it| [Some(it.to_owned()), it.canonicalize().ok()]).flatten();
        let above = |start: PathBuf| start.ancestors().map(Path::to_owned).collect::<Vec<_>>();
        let mut pending = Vec::from_iter(starts.flat_map(above).collect::<BTreeSet<_>>());
        let mut listed = HashSet::new();
        while let Some(folder) = pending.pop() {
            let Some(folder) = folder.canonicalize().ok().filter(|real| listed.insert(real.clone())) else { continue };
            for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
                let name = loose_name(&path);
                if file_names.contains(&name) && path.is_file() {
                    found.insert(path);
                } else if folder_names.contains(&name) && path.is_dir() {
                    pending.push(path);
                }
            }
        }
        found
    }
}

/// Slang takes `a-b.slang` and `a_b.slang-module` for one module, and some file systems ignore case.
fn loose_name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace('_', "-")
}
