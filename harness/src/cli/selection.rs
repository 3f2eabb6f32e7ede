//! The options that say which tests, and under which compilers.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use itertools::Itertools;
use regex::Regex;

use crate::case::{BuiltIn, Goldens, Suite, Test};
use crate::compile::CompilerKind;
use crate::toolchain::{CompilerOverride, Toolchain, compiler_name};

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
    /// Case files, or folders of them [default: the built-in suite]
    paths: Vec<PathBuf>,
    /// The built-in suite: smoke, core or full [default: core]
    #[arg(long, conflicts_with = "paths")]
    suite: Option<BuiltIn>,
    /// Only the tests whose name matches; give it again for more
    #[arg(short = 't', long, value_name = "REGEX")]
    include_tests: Vec<Regex>,
    #[command(flatten)]
    pub compilers: CompilerOptions,
}

impl Selection {
    pub fn suite(&self, toolchain: &Toolchain) -> Result<Suite> {
        let mut suite = match self.paths.as_slice() {
            [] => Suite::built_in(self.suite.unwrap_or(BuiltIn::Core), Goldens::Read)?,
            paths => Suite::from_paths(paths, Goldens::Read)?,
        };
        suite.fit_to(toolchain, &self.compilers.versions());
        Ok(suite)
    }

    pub fn is_built_in(&self) -> bool {
        self.paths.is_empty()
    }

    /// At least one.
    pub fn tests<'a>(&self, suite: &'a Suite) -> Result<Vec<Test<'a>>> {
        let is_included = |name: String| self.include_tests.iter().any(|pattern| pattern.is_match(&name));
        let tests =
            suite.tests().filter(|test| self.include_tests.is_empty() || is_included(test.name())).collect_vec();
        ensure!(!tests.is_empty(), "no test matches; `chromacheck list` prints their names");
        Ok(tests)
    }
}
