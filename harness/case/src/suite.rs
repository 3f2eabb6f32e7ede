//! Many cases: from files and folders, or built in.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use include_dir::Dir;
use itertools::Itertools;
use rayon::prelude::*;

use chromacheck_compilers::CompilerKind;
use chromacheck_compilers::toolchain::Toolchain;
use chromacheck_core::home;
use chromacheck_core::model::Blob;
use chromacheck_core::model::words::{Word, words};

use super::check::{CaseFile, Goldens, Wanted};
use super::files::Files;
use super::variant::Presence;
use super::{Case, Excerpt, Includes, Scenario, Test, experimental, name_part, pairwise};
use crate::embedded::Embedded;

/// The most tests in one run.
const MAX_TESTS: usize = 5_000_000;
/// What a slip, or an editor that adds its own extension, makes of `.yaml`.
const MISSPELT_ENDS: [&str; 8] = [".yam", ".ymal", ".yalm", ".yamll", ".ymll", ".ylm", ".yaml.txt", ".yml.txt"];

words! {
    /// The built-in suites. Up to `full`, each includes the one before it.
    pub enum BuiltIn as "suite" {
        Smoke = "smoke",
        Core = "core",
        Full = "full",
        Gles = "gles",
        /// The constructs and stages through Clang, naga and SPIRV-Cross.
        Experimental = "experimental",
        /// The conversion that SPIRV-Cross writes for Metal.
        Metal = "metal",
    }
}

impl BuiltIn {
    /// Between them, these hold every built-in test.
    pub const WIDEST: [Self; 4] = [Self::Gles, Self::Metal, Self::Full, Self::Experimental];

    fn holds(self, file: &Path) -> bool {
        match (file.iter().next().and_then(|folder| folder.to_str()), self) {
            (Some("wgsl" | "constructs" | "stages"), Self::Experimental) => true,
            (Some("gles"), Self::Gles) | (Some("metal"), Self::Metal) => true,
            (Some("wgsl" | "gles" | "metal"), _) | (_, Self::Experimental | Self::Gles | Self::Metal) => false,
            (Some("founding"), _) => true,
            (Some("crossed" | "sweep"), _) => self == Self::Full,
            _ => self >= Self::Core,
        }
    }

    /// The folder of its embedded baselines, if it does not share those of `full`.
    pub fn baselines(self) -> Option<&'static str> {
        (self == Self::Experimental).then(|| self.name())
    }
}

#[derive(Debug)]
pub struct Suite {
    pub cases: Vec<Case>,
    /// Which built-in suite it is, or was when it was packed.
    pub built_in: Option<BuiltIn>,
    /// What the cases were read from.
    pub sources: Vec<Arc<CaseSource>>,
    /// Extra compiler versions to test beside the default ones, such as `slangc@2025.1`.
    pub versions: Vec<(String, CompilerKind)>,
}

/// A case file, and the files that it names.
#[derive(Debug)]
pub struct CaseSource {
    pub path: PathBuf,
    /// The start of its tests' names.
    pub name: String,
    pub files: Files,
    /// Each case's included files, by case name. Filled in by [`Self::snapshot`].
    pub includes: BTreeMap<String, Includes>,
}

fn is_yaml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ["yaml", "yml"].iter().any(|yaml| extension.eq_ignore_ascii_case(yaml)))
}

/// `founding/glsl` for `founding/glsl.yaml`.
fn name_of(relative: &Path) -> String {
    relative.with_extension("").iter().map(|part| name_part(&part.to_string_lossy())).join("/")
}

impl CaseSource {
    /// Whether the case or test called `name` may come from this file.
    pub fn may_hold(&self, name: &str) -> bool {
        name.strip_prefix(&self.name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// An in-memory copy that needs nothing on this machine. `cases` must include those loaded from this file.
    pub fn snapshot(&self, cases: &[Case]) -> Result<Self> {
        let (path, files) = self.files.snapshot(&self.path)?;
        let mut includes = self.includes.clone();
        for case in cases.iter().filter(|case| case.source.folder.is_some() && self.may_hold(&case.name)) {
            let Includes { files, flags } = Includes::of(case);
            let flags = flags.into_iter().map(|(typed, placed)| (home::hidden(&typed).into_owned(), placed)).collect();
            includes.insert(case.name.clone(), Includes { files, flags });
        }
        includes.retain(|_, includes| *includes != Includes::default());
        Ok(Self { path, name: self.name.clone(), files: Files::Memory(files), includes })
    }

    fn cases(
        &self,
        built_in: Option<BuiltIn>,
        is_wanted: Wanted,
        goldens: Goldens,
        embedded: &Embedded,
    ) -> Result<Vec<Case>> {
        let Self { path, name, files, .. } = self;
        let written =
            CaseFile { files, path, name, goldens, embedded, is_built_in: built_in.is_some() }.load(is_wanted)?;
        let Some(which) = built_in else { return Ok(written) };
        if which == BuiltIn::Experimental {
            return Ok(written.into_iter().filter_map(experimental::rebuilt).collect());
        }
        let is_crossed = which == BuiltIn::Full && (path.starts_with("constructs") || path.starts_with("stages"));
        let mut cases = Vec::new();
        for mut case in written {
            for variant in case.variants.iter_mut().filter(|variant| variant.build.kind.compiler().is_optional()) {
                variant.presence = Presence::IfInstalled;
            }
            let crossings = if is_crossed { pairwise::crossings(&case) } else { Vec::new() };
            cases.push(case);
            cases.extend(crossings);
        }
        Ok(cases)
    }
}

impl Suite {
    pub fn built_in(which: BuiltIn, goldens: Goldens, embedded: &Embedded) -> Result<Self> {
        Self::part_of_built_in(which, &|_| true, goldens, embedded)
    }

    pub fn part_of_built_in(which: BuiltIn, is_wanted: Wanted, goldens: Goldens, embedded: &Embedded) -> Result<Self> {
        let (cases, others): (Vec<_>, Vec<_>) =
            embedded_files(&embedded.cases).into_iter().partition(|(path, _)| is_yaml(path));
        let wanted = cases.into_iter().filter(|(path, _)| which.holds(path) && is_wanted(&name_of(path)));
        let sources = wanted.map(|(path, text)| {
            let files = Files::Memory(others.iter().cloned().chain([(path.clone(), text)]).collect());
            Arc::new(CaseSource { name: name_of(&path), path, files, includes: BTreeMap::new() })
        });
        Self::part_of_sources(sources.collect(), Some(which), is_wanted, goldens, embedded)
    }

    /// A test is named from its file's path below the folder that was given, or from the file's own name.
    pub fn from_paths(paths: &[PathBuf], goldens: Goldens, embedded: &Embedded) -> Result<Self> {
        let found: Vec<_> = paths.iter().map(|path| case_files(path)).flatten_ok().try_collect()?;
        let distinct = found.into_iter().unique_by(|(path, _)| path.canonicalize().unwrap_or(path.clone()));
        let sources = distinct
            .map(|(path, name)| Arc::new(CaseSource { path, name, files: Files::disk(), includes: BTreeMap::new() }));
        Self::of_sources(sources.collect(), None, goldens, embedded)
    }

    pub fn of_sources(
        sources: Vec<Arc<CaseSource>>,
        built_in: Option<BuiltIn>,
        goldens: Goldens,
        embedded: &Embedded,
    ) -> Result<Self> {
        Self::part_of_sources(sources, built_in, &|_| true, goldens, embedded)
    }

    pub fn part_of_sources(
        sources: Vec<Arc<CaseSource>>,
        built_in: Option<BuiltIn>,
        is_wanted: Wanted,
        goldens: Goldens,
        embedded: &Embedded,
    ) -> Result<Self> {
        let (mut cases, mut count) = (Vec::new(), 0);
        let mut owners: HashMap<String, &Arc<CaseSource>> = HashMap::new();
        let loaded: Vec<_> =
            sources.par_iter().map(|source| source.cases(built_in, is_wanted, goldens, embedded)).collect();
        for (source, own) in sources.iter().zip(loaded) {
            for case in own? {
                if let Some(other) =
                    owners.insert(case.name.clone(), source).filter(|other| !Arc::ptr_eq(other, source))
                {
                    let (other, path) = (other.path.display(), source.path.display());
                    bail!(
                        "{other} and {path} would both be named `{}`: give one a `name`, or pass the folder above both",
                        case.name
                    );
                }
                count += case.variants.len() * case.scenarios.len();
                ensure!(count <= MAX_TESTS, "the cases come to more than the limit of {MAX_TESTS} tests in one run");
                cases.push(case);
            }
        }
        Ok(Self { cases, built_in, sources, versions: Vec::new() })
    }

    /// Keeps only the tests that are wanted.
    pub fn narrow(&mut self, is_wanted: impl Fn(Test) -> bool) {
        let narrowed = |case: &Case| {
            let of_variant = |variant| {
                let wanted = |scenario: &&Scenario| is_wanted(Test { case, variant, scenario });
                let kept = case.scenarios.iter().filter(wanted).collect_vec();
                let scenarios = match kept.len() {
                    0 => return None,
                    all if all == case.scenarios.len() => case.scenarios.clone(),
                    _ => kept.into_iter().cloned().collect(),
                };
                Some(Case { variants: vec![variant.clone()], scenarios, ..case.clone() })
            };
            case.variants.iter().filter_map(of_variant).collect_vec()
        };
        self.cases = self.cases.iter().flat_map(narrowed).collect();
    }

    pub fn tests(&self) -> impl Iterator<Item = Test<'_>> {
        self.cases.iter().flat_map(Case::tests)
    }

    /// Drops the optional compilers that are not installed, and adds each of `versions` beside its compiler.
    pub fn fit_to(&mut self, toolchain: &Toolchain, versions: &[(String, CompilerKind)]) {
        self.fit(|name| toolchain.compiler(name).is_ok(), versions);
    }

    pub fn fit(&mut self, is_installed: impl Fn(&str) -> bool, versions: &[(String, CompilerKind)]) {
        self.versions = versions.to_vec();
        for case in &mut self.cases {
            let pairs = case.variants.iter().cartesian_product(versions);
            let added: Vec<_> = pairs.filter_map(|(variant, (name, kind))| variant.with_version(name, *kind)).collect();
            let all =
                std::mem::take(&mut case.variants).into_iter().chain(added).unique_by(|variant| variant.label.clone());
            case.variants = all
                .filter(|variant| variant.presence == Presence::Required || is_installed(&variant.compiler))
                .collect();
        }
    }
}

fn embedded_files(folder: &Dir) -> BTreeMap<PathBuf, Excerpt> {
    let own = folder.files().map(|file| (file.path().to_owned(), Blob::new(file.contents()).into()));
    own.chain(folder.dirs().flat_map(embedded_files)).collect()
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
        let name = entry.file_name().to_string_lossy().to_lowercase();
        ensure!(
            !entry.file_type().is_file() || !MISSPELT_ENDS.iter().any(|end| name.ends_with(end)),
            "{} looks like a case, but would not be run: end its name in .yaml, or move it",
            entry.path().display()
        );
        if entry.file_type().is_file() && is_yaml(entry.path()) {
            files.push((entry.path().to_owned(), name_of(entry.path().strip_prefix(path)?)));
        }
    }
    ensure!(!files.is_empty(), "{} holds no .yaml or .yml file", path.display());
    Ok(files)
}
