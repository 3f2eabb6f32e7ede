//! Many cases: from files and folders, or built in.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use include_dir::{Dir, include_dir};
use itertools::Itertools;

use super::check::{CaseFile, Goldens};
use super::files::Files;
use super::variant::Presence;
use super::{Case, Test, name_part, pairwise};
use crate::compile::CompilerKind;
use crate::model::words::words;
use crate::toolchain::Toolchain;

static CASES: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");

/// The most tests in one run.
const MAX_TESTS: usize = 5_000_000;

words! {
    /// Each holds the one before it.
    pub enum BuiltIn as "suite" {
        Smoke = "smoke",
        Core = "core",
        Full = "full",
    }
}

impl BuiltIn {
    /// The smallest suite that holds a built-in file.
    fn of(path: &Path) -> Self {
        match path.iter().next().and_then(|folder| folder.to_str()) {
            Some("founding") => Self::Smoke,
            Some("sweep") => Self::Full,
            _ => Self::Core,
        }
    }
}

#[derive(Debug)]
pub struct Suite {
    pub cases: Vec<Case>,
}

fn is_yaml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ["yaml", "yml"].iter().any(|yaml| extension.eq_ignore_ascii_case(yaml)))
}

/// `founding/glsl` for `founding/glsl.yaml`.
fn name_of(relative: &Path) -> String {
    relative.with_extension("").iter().map(|part| name_part(&part.to_string_lossy())).join("/")
}

impl Suite {
    pub fn built_in(which: BuiltIn, goldens: Goldens) -> Result<Self> {
        let files = Files::embedded(&CASES);
        let mut cases = Vec::new();
        for path in files.paths().filter(|path| is_yaml(path) && BuiltIn::of(path) <= which) {
            for mut case in (CaseFile { files: &files, path, name: &name_of(path), goldens }).load()? {
                case.scenarios = case.scenarios.iter().filter(|scenario| !scenario.is_redundant()).cloned().collect();
                for variant in case.variants.iter_mut().filter(|variant| variant.build.kind == CompilerKind::Shaderc) {
                    variant.presence = Presence::IfInstalled;
                }
                let is_crossed =
                    which == BuiltIn::Full && (path.starts_with("constructs") || path.starts_with("stages"));
                let crossings = if is_crossed { pairwise::crossings(&case) } else { Vec::new() };
                cases.push(case);
                cases.extend(crossings);
            }
        }
        Ok(Self { cases })
    }

    /// A test is named from its file's path below the folder that was given, or from the file's own name.
    pub fn from_paths(paths: &[PathBuf], goldens: Goldens) -> Result<Self> {
        let mut suite = Self { cases: Vec::new() };
        let mut seen = HashSet::new();
        let mut homes: HashMap<String, PathBuf> = HashMap::new();
        for (path, name) in paths.iter().map(|path| case_files(path)).flatten_ok().collect::<Result<Vec<_>>>()? {
            if !seen.insert(path.canonicalize().unwrap_or(path.clone())) {
                continue;
            }
            for case in (CaseFile { files: &Files::Disk, path: &path, name: &name, goldens }).load()? {
                if let Some(other) = homes.insert(case.name.clone(), path.clone()) {
                    let (other, path) = (other.display(), path.display());
                    bail!(
                        "{other} and {path} would both be named `{}`: give one a `name`, or pass the folder above both",
                        case.name
                    );
                }
                suite.cases.push(case);
                ensure!(
                    suite.count() <= MAX_TESTS,
                    "the cases come to more than the limit of {MAX_TESTS} tests in one run"
                );
            }
        }
        Ok(suite)
    }

    fn count(&self) -> usize {
        self.cases.iter().map(|case| case.variants.len() * case.scenarios.len()).sum()
    }

    pub fn tests(&self) -> impl Iterator<Item = Test<'_>> {
        self.cases.iter().flat_map(Case::tests)
    }

    /// Drops the optional compilers that are not installed, and adds each of `versions` beside its compiler.
    pub fn fit_to(&mut self, toolchain: &Toolchain, versions: &[(String, CompilerKind)]) {
        for case in &mut self.cases {
            let plain = case.variants.iter().filter(|variant| !variant.compiler.contains('@'));
            let pairs = plain.cartesian_product(versions).filter(|(variant, (_, kind))| variant.build.kind == *kind);
            let added: Vec<_> = pairs.map(|(variant, (name, _))| variant.with_compiler(name)).collect();
            let all =
                std::mem::take(&mut case.variants).into_iter().chain(added).unique_by(|variant| variant.label.clone());
            case.variants = all
                .filter(|variant| {
                    variant.presence == Presence::Required || toolchain.compiler(&variant.compiler).is_ok()
                })
                .collect();
        }
    }
}

/// Each case file at or below `path`, with its name.
fn case_files(path: &Path) -> Result<Vec<(PathBuf, String)>> {
    if !path.is_dir() {
        return Ok(vec![(path.to_owned(), name_of(Path::new(path.file_name().unwrap_or_default())))]);
    }
    let mut files = Vec::new();
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    for entry in walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible)
    {
        let entry = entry.with_context(|| format!("cannot read {}", path.display()))?;
        if entry.file_type().is_file() && is_yaml(entry.path()) {
            files.push((entry.path().to_owned(), name_of(entry.path().strip_prefix(path)?)));
        }
    }
    ensure!(!files.is_empty(), "{} holds no .yaml or .yml file", path.display());
    Ok(files)
}
