//! What `check`, `lint` and `watch` find out about a shader beyond its tests' verdicts: findings, cures and comparisons.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use chromacheck_case::Recorded;
use chromacheck_core::model::words::words;
use chromacheck_core::model::{ColourModel, Range, Stage};
use chromacheck_rules::Diagnostic;

/// One entry point of a user's shader, or one use of a video in a recorded program.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Inspection {
    /// The case of its tests.
    pub case: String,
    /// The shader's file, as the user named it.
    pub shader: String,
    /// That file and then its includes, under the names that the diagnostics use. Empty for a SPIR-V binary.
    pub sources: Vec<SourceText>,
    /// A picture of the video as the specification converts it, relative to the results folder.
    pub video: Option<String>,
    /// `None` when no compiler gave a module.
    pub entry: Option<EntryRecord>,
    /// For `lint`, in place of `entry`: which entry points were checked, and for which images.
    pub linted: Option<String>,
    /// One for each of its tests, in the order of its compilers.
    pub rows: Vec<Row>,
    /// The compilers that the user did not ask for and that cannot take the shader, each with the reason.
    pub left_out: Vec<(String, String)>,
    /// The broken rules of every build, and then the driver hazards.
    pub diagnostics: Vec<Diagnostic>,
    /// `None` when there is nothing to cure.
    pub cures: Option<Cures>,
    /// The first compiler that passes, and the host set-up that it passed with.
    pub host_setup: Option<(String, Vec<String>)>,
    pub mesa: Option<MesaTable>,
    pub recorded_use: Option<UseRecord>,
}

impl Inspection {
    /// The paths of its pictures, relative to the results folder.
    pub fn pictures(&self) -> impl Iterator<Item = &String> {
        let cured = self.cures.iter().flat_map(|cures| &cures.proved).flat_map(|cure| &cure.picture);
        self.video.iter().chain(self.rows.iter().flat_map(|row| &row.drawing)).chain(cured)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceText {
    pub file: String,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EntryRecord {
    pub name: String,
    pub stage: Stage,
    /// The variables that hold the video or its planes.
    pub images: Vec<String>,
    pub reads_planes: bool,
    pub scenario: String,
    pub method: Method,
}

words! {
    /// What a shader's picture was judged by.
    pub enum Method as "method" {
        /// The specification's arithmetic, for the swizzle that the user declared.
        Declared = "declared",
        /// The same, since the shader was seen to return the sample.
        ReturnsSample = "returns-sample",
        KnownColours = "known-colours",
        SamplingAlone = "sampling-alone",
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    pub compiler: String,
    pub device: String,
    pub has_module: bool,
    /// Whether it breaks rules, but only in code that the case's constants never run.
    pub is_all_dead: bool,
    pub picture: Option<Likeness>,
    /// What it drew, relative to the results folder.
    pub drawing: Option<String>,
}

/// How a picture compares with that of the named compiler.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Likeness {
    SameAs(String),
    /// With the largest difference, on a scale of 0 to 1.
    DiffersFrom(String, f64),
    WritesOtherPixelsThan(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cures {
    /// The least invasive first.
    pub proved: Vec<Cure>,
    /// What kept a cure from being tried, where the user can remove it.
    pub obstacles: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Cure {
    pub title: String,
    pub compilers: Vec<String>,
    pub proof: Proof,
    /// The cure's compile commands, where they differ from the user's own.
    pub commands: Vec<String>,
    pub descriptors: Vec<String>,
    /// What to know before taking it.
    pub notes: Vec<String>,
    /// The edit as text. Empty when no file changes.
    pub diff: String,
    /// The same in the bytes of the user's files, which `patch` needs. The saved `.diff` file keeps these.
    #[serde(skip)]
    pub exact_diff: Vec<u8>,
    /// The cured shader.
    pub saved_as: Option<PathBuf>,
    /// The command that edits the user's files.
    pub apply_with: Option<String>,
    /// What the cured shader drew, relative to the results folder.
    pub picture: Option<String>,
}

words! {
    /// How far a cure was tried, from the strongest proof.
    #[derive(Default)]
    pub enum Proof as "proof" {
        #[default]
        Rendered = "rendered",
        /// Its pipeline has the conversion, on a device that draws nothing.
        Built = "built",
        /// Only the rules were checked: no picture of this shader can be judged, before or after the cure.
        RulesAlone = "rules-alone",
    }
}

/// What Mesa's hardware drivers make of the shader, and of each cure.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MesaTable {
    pub version: String,
    /// Each column's vendor and driver.
    pub drivers: Vec<[String; 2]>,
    pub rows: Vec<MesaRow>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MesaRow {
    /// The cure's number, from 1. `None` for the shader as it is.
    pub cure: Option<usize>,
    pub compilers: Vec<String>,
    pub cells: Vec<MesaCell>,
}

words! {
    /// From the least serious.
    pub enum MesaCell as "result on Mesa" {
        Untried = "-",
        Built = "built",
        CannotTell = "cannot tell",
        OutOfTime = "out of time",
        NotConverted = "not-converted",
        Refused = "refused",
        Crash = "crash",
    }
}

/// What `watch` adds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct UseRecord {
    /// Where in the program it is.
    pub title: String,
    /// What the program asked for, a line for each video.
    pub videos: Vec<String>,
    pub recorded: Recorded,
    /// What the shader does with raw codes. `None` if it gets none.
    pub encoding: Option<DetectedEncoding>,
    /// The scenario that the shader draws right once the host is set up rightly, if it does.
    pub right_when_mended: Option<String>,
    /// `None` for a use that could not be replayed.
    pub case_file: Option<PathBuf>,
    /// Why it could not.
    pub not_replayed: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DetectedEncoding {
    Known(ColourModel, Range),
    /// It fits no standard conversion, or a grade hides which.
    Unknown,
    /// The textures only had the shapes of planes.
    NoVideo,
}
