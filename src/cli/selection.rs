//! The options that say which tests, and under which compilers.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use regex::Regex;

use chromacheck_case::{BuiltIn, Goldens, Suite, Test, Wanted};
use chromacheck_compilers::toolchain::{CompilerOverride, Toolchain, compiler_name};
use chromacheck_compilers::{CompilerKind, Compilers, Reuse};
use chromacheck_engine::executor::Modules;
use chromacheck_engine::pack::{Pack, is_pack};
use chromacheck_engine::results::Subject;

use super::patterns::{Starts, unmatched_part};
use crate::embedded::EMBEDDED;

#[derive(clap::Args)]
pub struct CompilerOptions {
    /// Use your own build of a compiler. With NAME@VERSION[=PATH], test that version beside the usual one
    #[arg(long = "compiler", value_name = "NAME=PATH")]
    compilers: Vec<CompilerChoice>,
}

#[derive(Clone)]
enum CompilerChoice {
    Own(CompilerOverride),
    /// A version that `setup` installed.
    Installed(String, CompilerKind),
}

impl std::str::FromStr for CompilerChoice {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        if typed.contains('@') && !typed.contains('=') {
            return compiler_name(typed).map(|(name, kind)| Self::Installed(name, kind));
        }
        typed.parse().map(Self::Own).map_err(|error| error.to_string())
    }
}

impl CompilerOptions {
    pub fn toolchain(&self) -> Result<Toolchain> {
        let own = self
            .compilers
            .iter()
            .filter_map(|choice| if let CompilerChoice::Own(own) = choice { Some(own.clone()) } else { None });
        Toolchain::discover(&own.collect_vec())
    }

    pub fn versions(&self) -> Vec<(String, CompilerKind)> {
        let named = self.compilers.iter().map(|choice| match choice {
            CompilerChoice::Own(CompilerOverride { name, kind, .. }) | CompilerChoice::Installed(name, kind) => {
                (name.clone(), *kind)
            }
        });
        named.filter(|(name, _)| name.contains('@')).collect()
    }
}

#[derive(clap::Args)]
pub struct Selection {
    /// Case files, folders of them, or one pack [default: the built-in suite]
    pub paths: Vec<PathBuf>,
    /// The built-in suite: smoke, core or full; gles for OpenGL ES; experimental for Clang, naga and SPIRV-Cross; or
    /// metal for SPIRV-Cross's Metal conversion
    /// [default: core]
    #[arg(long, conflicts_with = "paths")]
    suite: Option<BuiltIn>,
    /// Only the tests whose name matches; give it again for more
    #[arg(short = 't', long, value_name = "REGEX")]
    pub include_tests: Vec<Regex>,
    #[command(flatten)]
    pub compilers: CompilerOptions,
    #[arg(skip)]
    pack: OnceLock<Arc<Pack>>,
}

impl Selection {
    /// The pack that it names, if any.
    pub fn pack(&self) -> Result<Option<&Arc<Pack>>> {
        if let (None, Some(path)) = (self.pack.get(), self.paths.iter().find(|path| is_pack(path))) {
            ensure!(self.paths.len() == 1, "{} is a pack, and a pack is given alone", path.display());
            ensure!(self.compilers.compilers.is_empty(), "a pack is compiled already: give --compiler to `pack`");
            _ = self.pack.set(Arc::new(Pack::read(path)?));
        }
        Ok(self.pack.get())
    }

    /// The source of SPIR-V modules: the pack, or else the real compilers.
    pub fn modules(&self, toolchain: &Toolchain, timeout: Duration, reuse: Reuse) -> Result<Arc<dyn Modules>> {
        Ok(match self.pack()? {
            Some(pack) => pack.clone(),
            None => Arc::new(Compilers::with_reuse(toolchain, timeout, reuse)),
        })
    }

    pub fn suite(&self, toolchain: &Toolchain) -> Result<Suite> {
        self.load(toolchain, &|_| true)
    }

    /// The same, less the built-in cases in which no test can match. Expanding those takes longer than most tests.
    pub fn narrow_suite(&self, toolchain: &Toolchain) -> Result<Suite> {
        let starts = Starts::of(&self.include_tests);
        self.load(toolchain, &|name| starts.allow(name))
    }

    fn load(&self, toolchain: &Toolchain, is_wanted: Wanted) -> Result<Suite> {
        if let Some(pack) = self.pack()? {
            return pack.suite(&EMBEDDED);
        }
        let mut suite = match self.paths.as_slice() {
            [] => Suite::part_of_built_in(self.suite.unwrap_or(BuiltIn::Core), is_wanted, Goldens::Read, &EMBEDDED)?,
            paths => Suite::from_paths(paths, Goldens::Read, &EMBEDDED)?,
        };
        suite.fit_to(toolchain, &self.compilers.versions());
        Ok(suite)
    }

    /// With its `-t` options, so that a part is not taken for the whole.
    pub fn subject(&self) -> Subject {
        let only = self.include_tests.iter().map(|it| format!(" -t {}", shell_words::quote(it.as_str()))).join("");
        match self.paths.as_slice() {
            [] => Subject::Suite(format!("{}{only}", self.suite.unwrap_or(BuiltIn::Core))),
            paths => Subject::Cases(format!("{}{only}", paths.iter().map(|path| path.display()).join(" "))),
        }
    }

    pub fn is_built_in(&self) -> bool {
        self.paths.is_empty() || self.pack.get().is_some_and(|pack| pack.built_in.is_some())
    }

    pub fn matching<'a>(&self, suite: &'a Suite) -> Vec<Test<'a>> {
        let is_included = |name: String| self.include_tests.iter().any(|pattern| pattern.is_match(&name));
        let starts = Starts::of(&self.include_tests);
        let builds = suite.cases.iter().flat_map(|case| case.variants.iter().map(move |variant| (case, variant)));
        let builds = builds.filter(|(case, variant)| starts.allow(&format!("{}/{}", case.name, variant.label)));
        let tests = builds
            .flat_map(|(case, variant)| case.scenarios.iter().map(move |scenario| Test { case, variant, scenario }));
        tests.filter(|test| self.include_tests.is_empty() || is_included(test.name())).collect()
    }

    /// The matching tests, or an error if there are none, or if a `-t` adds none: that is most likely a typo.
    pub fn tests<'a>(&self, suite: &'a Suite) -> Result<Vec<Test<'a>>> {
        let tests = self.matching(suite);
        ensure!(!tests.is_empty(), "no test matches; `chromacheck list` prints their names");
        match unmatched_part(&self.include_tests, |part| tests.iter().any(|test| part.is_match(&test.name()))) {
            Some(part) => bail!("no test matches `{part}`; `chromacheck list` prints their names"),
            None => Ok(tests),
        }
    }

    /// Selects the `full` suite, unless the user named one.
    pub fn widen(&mut self) {
        self.suite.get_or_insert(BuiltIn::Full);
    }
}
