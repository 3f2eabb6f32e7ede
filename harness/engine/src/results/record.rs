//! One test's result, and the build that it shares with others.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use chromacheck_core::model::words::{Word, words};
use chromacheck_core::model::{ColourModel, Language, Stage};
use chromacheck_core::request::LayerMessage;
use chromacheck_oracle::Faults;
use chromacheck_oracle::reference::Fault;
use chromacheck_rules::{Breach, Construct, Finding};

use super::baseline_outcome::BaselineOutcome;
use super::ending::{DriverDeath, EndingKind};
use super::evidence::Clue;
use super::properties::Properties;

/// What stands for `pass` where nothing is drawn.
pub const BUILT: &str = "built";

words! {
    /// What happened, before any baseline is applied, from least to most serious.
    #[derive(Default)]
    pub enum Status as "status" {
        #[default]
        Skip = "skip",
        Pass = "pass",
        Warn = "warn",
        Fail = "fail",
        Timeout = "timeout",
        Crash = "crash",
        Error = "error",
    }
}

impl Status {
    /// Whether it fails a run unless a baseline expects it.
    pub fn is_bad(self) -> bool {
        self >= Self::Fail
    }
}

words! {
    pub enum Blame as "blame" {
        Driver = "driver",
        Compiler = "compiler",
        Shader = "shader",
        /// The host's use of the API.
        Application = "application",
        Unknown = "unknown",
    }
}

/// The stored form of a verdict. Only [`crate::verdict::Verdict::stored`] makes one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    /// The start of the name: the case, and after the last `/` the compiler with its flags.
    #[serde(default)]
    pub build: String,
    #[serde(default)]
    pub compiler: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stage: Option<Stage>,
    #[serde(default)]
    pub device: String,
    pub status: Status,
    /// False on a device that builds pipelines and draws nothing, where no status rests on a pixel.
    #[serde(default = "yes", skip_serializing_if = "is_true")]
    pub drawn: bool,
    #[serde(default, skip_serializing_if = "EndingKind::is_implied")]
    pub ending: EndingKind,
    /// The line in which a compiler or a driver says why there is no picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complaint: Option<String>,
    /// How the driver died, if it did. Not stored: in `results.json` only the message describes it.
    #[serde(skip)]
    pub death: Option<Box<DriverDeath>>,
    /// `None` for a test that the user left out. Read it with [`TestResult::baseline_outcome()`].
    #[serde(rename = "standing", default, skip_serializing_if = "Option::is_none")]
    pub baseline_outcome: Option<BaselineOutcome>,
    /// Explains `baseline_outcome`: what the baseline expected, or its comment on a known failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
    /// The baseline's comment on a known failure, if someone wrote it and it is not the one that a run puts there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known_as: Option<String>,
    /// What another attempt gave, if it differed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flake: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
    /// Another fault, when it takes two at once to account for the picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub second_fault: Option<Fault>,
    /// The details of `fault`: which matrix, which order, which axis.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub particulars: Option<String>,
    /// Other faults that fit the picture.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<Fault>,
    /// Faults that could be there although the test did not fail, since its picture cannot show them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unseen: Vec<Fault>,
    /// What the shader was measured to do to colour, as in "applies a curve".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colour: Option<Box<str>>,
    /// Which part of the frame it was measured to show, as in "the whole frame, upside down".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Box<str>>,
    /// What its alpha was measured to be, as in "is 1".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alpha: Option<Box<str>>,
    /// The lines of the shader's own file, from 1, that have the weights of a wrong conversion.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<u32>,
    /// What a watched program's own picture showed, and what was not judged.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub account: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blame: Option<Blame>,
    /// The evidence for `blame`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clues: Vec<Clue>,
    /// `clues` in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<String>,
    /// The fault of a driver or a compiler, found before, that this failure matches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finding: Option<Box<KnownFinding>>,
    /// What the module does that some driver is known to get wrong. It is kept only for a failure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub constructs: Vec<Construct>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub breaches: Vec<Breach>,
    /// The VUIDs of `breaches`, each once.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    /// `message` for reports that list the broken rules separately. `None` when no rule is broken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message_without_rules: Option<Box<str>>,
    /// Caveats that weaken the verdict without changing it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// What the validation layers said.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub validation: Vec<LayerMessage>,
    /// The largest distance from the exact value, in units of 1/255.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_error: Option<f64>,
    #[serde(default)]
    pub seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub images: Option<Box<Images>>,
    /// Where the video is, for a result that rests on a screenshot and not on a render.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub screenshot: Option<Box<ScreenshotRecord>>,
    /// What the chart that `play` gave the program is like.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub chart: Properties,
    /// Which charts fail as this one does, as in "every full-range chart".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follows: Option<String>,
    /// The end of what that program printed, if its chart did not pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<Box<str>>,
}

pub(super) fn yes() -> bool {
    true
}

pub(super) fn is_true(value: &bool) -> bool {
    *value
}

impl TestResult {
    pub fn baseline_outcome(&self) -> BaselineOutcome {
        self.baseline_outcome.unwrap_or(if self.status.is_bad() {
            BaselineOutcome::Unexpected
        } else {
            BaselineOutcome::Expected
        })
    }

    /// The status as people read it. A pipeline that is not drawn does not pass: it is built.
    pub fn status_word(&self) -> &'static str {
        if self.status == Status::Pass && self.is_built() { BUILT } else { self.status.name() }
    }

    /// Whether its pipeline was built and not drawn, and nothing was found wrong with the pipeline.
    pub fn is_built(&self) -> bool {
        matches!(self.ending, EndingKind::Built | EndingKind::CannotTell)
    }

    pub fn cannot_tell(&self) -> bool {
        self.ending == EndingKind::CannotTell
    }

    pub fn faults(&self) -> Option<Faults> {
        self.fault.map(|fault| Faults(fault, self.second_fault))
    }

    pub fn has_fault(&self, fault: Fault) -> bool {
        [self.fault, self.second_fault].contains(&Some(fault))
    }

    /// Whether a picture was judged, and some of it is not what it should be.
    pub fn has_wrong_pixels(&self) -> bool {
        (self.drawn && self.fault.is_some()) || self.ending == EndingKind::NotTheGolden
    }

    /// Whether a rule is broken and the picture is right all the same.
    pub fn is_lucky(&self) -> bool {
        !self.rules.is_empty() && self.ending.has_picture() && !self.has_wrong_pixels()
    }

    /// Whether it warns or fails for a reason that the frame may have a part in.
    pub fn is_finding(&self) -> bool {
        self.status > Status::Pass && self.status != Status::Error && self.ending != EndingKind::Rejected
    }

    pub fn is_inconclusive(&self) -> bool {
        (self.status, self.ending) == (Status::Error, EndingKind::Inconclusive)
    }

    /// Whether the shader passed the rule checks but could not be rendered.
    pub fn is_checked_by_rule(&self) -> bool {
        (self.status, self.ending) == (Status::Skip, EndingKind::NotRendered)
    }

    /// The line that says most, for a report that has room for only one.
    pub fn gist(&self) -> &str {
        let of_compiler = self.complaint.as_deref().filter(|_| self.ending != EndingKind::Refused);
        of_compiler.or(self.message.lines().next()).unwrap_or_default()
    }

    /// Who is blamed and why, as `driver: ...`.
    pub fn accusation(&self) -> Option<String> {
        self.blame.zip(self.evidence.as_ref()).map(|(blame, evidence)| format!("{blame}: {evidence}"))
    }

    pub fn case(&self) -> &str {
        self.build.rsplit_once('/').map_or(&self.name, |(case, _)| case)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownFinding {
    pub id: String,
    /// One sentence, with no full stop.
    pub summary: String,
    pub workaround: String,
}

/// Paths relative to the results folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Images {
    pub expected: String,
    pub actual: String,
    pub diff: String,
    /// The script that holds each pixel's codes, interval and value, for the HTML report.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<String>,
    /// For a screenshot: the picture that the diagnosis predicts, and the whole screenshot with the video outlined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explained: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub located: Option<String>,
    /// For `play`: the picture as it was taken, unless it is of the user's own screen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub taken: Option<String>,
}

impl Images {
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        [&self.expected, &self.actual, &self.diff]
            .into_iter()
            .chain(&self.values)
            .chain(&self.explained)
            .chain(&self.located)
            .chain(&self.taken)
    }

    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let optional =
            [&mut self.values, &mut self.explained, &mut self.located, &mut self.taken].into_iter().flatten();
        [&mut self.expected, &mut self.actual, &mut self.diff].into_iter().chain(optional)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScreenshotRecord {
    /// The video's place, as `WxH+X+Y`.
    pub rect: String,
    /// Clockwise, in degrees.
    pub turn: u32,
    /// False where the fault is only likely.
    pub confident: bool,
    /// How well the explanation fits, from 0 to 1.
    pub fit: f64,
    /// What the player chose where the stream says nothing, by key: `model`, `siting` and `chroma_filter`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub assumed: BTreeMap<String, String>,
}

impl ScreenshotRecord {
    pub fn assumed_model(&self) -> Option<ColourModel> {
        self.assumed.get("model")?.parse().ok()
    }

    pub fn assumes_nearest_chroma(&self) -> bool {
        self.assumed.contains_key("chroma_filter")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BuildRecord {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    pub language: Language,
    /// The source's name in the commands and the log.
    pub file: String,
    /// Empty for a SPIR-V binary.
    #[serde(default)]
    pub source: String,
    /// The text of each file that the source includes, by its name. It is kept only if a test warns or fails.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub includes: BTreeMap<String, String>,
    /// Each step's whole command line.
    #[serde(default)]
    pub commands: Vec<String>,
    /// The compiler's errors and warnings.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub log: String,
    /// The module's path, relative to the results folder. It is named by its contents.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spirv: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    /// The edits that fix the findings, for this compiler.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub advice: Vec<String>,
    /// Another build of the source, whose module has none of the findings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sound: Option<SoundBuild>,
}

impl BuildRecord {
    pub fn modules(&self) -> impl Iterator<Item = &String> {
        self.spirv.iter().chain(self.sound.iter().map(|sound| &sound.spirv))
    }

    pub fn modules_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.spirv.iter_mut().chain(self.sound.iter_mut().map(|sound| &mut sound.spirv))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SoundBuild {
    /// The compiler and its flags.
    pub label: String,
    /// The module's path, relative to the results folder.
    pub spirv: String,
}
