//! A compile job and its outcome.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use chromacheck_core::model::{Blob, Language, Stage};

use crate::build::Build;
use crate::kind::CompilerKind;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Source {
    /// The file name that the compiler sees, without a folder.
    pub name: String,
    pub language: Language,
    pub stage: Stage,
    /// `None` leaves it to the flags, or else `main`.
    pub entry: Option<String>,
    /// UTF-8 with `\n` line ends, or a SPIR-V binary.
    pub contents: Blob,
    /// The folder in which `#include "..."` looks first. `None` for a built-in case.
    pub folder: Option<PathBuf>,
    /// The folder that relative paths in the flags start from. `None` for a built-in case.
    pub working_folder: Option<PathBuf>,
    /// Files that a built-in case includes, by their relative names.
    pub embedded: Vec<(String, Blob)>,
}

impl Source {
    /// Its name on a command line, where it must not read as a flag.
    pub(super) fn argument(&self) -> String {
        if self.name.starts_with(['-', '@']) { format!("./{}", self.name) } else { self.name.clone() }
    }

    /// The file that a step writes when it translates this one into `language`.
    pub(super) fn translated_name(&self, language: Language) -> String {
        if language == Language::Spirv { self.output_name() } else { format!("{}.{language}", self.argument()) }
    }

    /// The file that its module is written to in `Compiled::commands`.
    pub fn output_name(&self) -> String {
        format!("{}.spv", self.argument())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CompileJob {
    pub source: Source,
    pub build: Build,
    /// Which installed compiler of the build's kind: `slangc`, or `slangc@2025.1` beside it.
    pub compiler: String,
}

impl CompileJob {
    /// The name and the kind of each installed compiler that it runs.
    pub fn compilers(&self) -> impl Iterator<Item = (&str, CompilerKind)> {
        self.build.compilers(&self.compiler)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Compiled {
    pub outcome: CompileOutcome,
    /// Each step's whole command line as one would type it, with tools by name and no temporary paths.
    pub commands: Vec<Vec<String>>,
    /// Errors and warnings.
    pub log: String,
    /// The step of the build that gave the outcome, from 0.
    pub step: usize,
}

impl Compiled {
    /// An outcome for which nothing was run.
    pub fn without_steps(outcome: CompileOutcome) -> Self {
        Self { outcome, commands: Vec::new(), log: String::new(), step: 0 }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum CompileOutcome {
    /// It passed spirv-val.
    Module(Blob),
    /// The compiler found fault with the source or the flags.
    Rejected,
    /// The compiler's output, if it left any, is not valid SPIR-V.
    Invalid { spirv: Option<Blob>, reason: String },
    /// A tool crashed. The text says which, and how.
    Crashed(String),
    /// A tool timed out. The text says which, and after how long.
    TimedOut(String),
    /// This build of the compiler lacks a feature, which the text names.
    Unsupported(String),
    /// The harness could not run it.
    Error(String),
}
