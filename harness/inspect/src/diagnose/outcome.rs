//! An examination as a result, with its pictures.

use std::path::Path;

use itertools::Itertools;

use chromacheck_case::name_part;
use chromacheck_core::png;
use chromacheck_core::request::Pixels;
use chromacheck_engine::results::{Environment, Images, Results, RunRecord, ScreenshotRecord, Subject, TestResult};
use chromacheck_engine::verdict::{Ending, result_of};
use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::reference::Fault;
use chromacheck_screenshot::{Assumption, Examination, Grounds, Pictures, Screenshot, outlined};

use super::account::{self, Reference};

/// What stands in a result's name where a run has the compiler.
const KIND: &str = "screenshot";

/// One copy of the video in a screenshot.
pub struct Judged {
    /// `None` for a picture that is right or undecided.
    pub diagnosis: Option<Diagnosis>,
    /// Whether the screenshot shows neither that the picture is right nor that it is wrong.
    pub is_undecided: bool,
    /// Whether its edges are the frame's.
    pub(super) is_matched: bool,
    /// Whether it takes a tone mapping to explain the picture.
    pub is_tone_mapped: bool,
    pub headline: String,
    /// Each with its title.
    pub details: Vec<(&'static str, String)>,
    /// With any, a right picture is `warn`.
    pub warnings: Vec<String>,
    pub unseen: Vec<Fault>,
    pub record: ScreenshotRecord,
    pub(super) pictures: Pictures,
    located: Pixels,
}

/// Pictures, by their paths in the results folder.
pub type Files = Vec<(String, Vec<u8>)>;

impl Judged {
    pub(super) fn new(screenshot: &Screenshot, examined: &Examination, reference: &Reference) -> Self {
        let assumed = |assumption: &Assumption| match assumption {
            Assumption::Matrix(model) => ("model".to_owned(), model.to_string()),
            Assumption::Siting([x, y]) => ("siting".to_owned(), format!("{x},{y}")),
            Assumption::LowChroma => ("siting".to_owned(), "below midpoint".to_owned()),
            Assumption::NearestChroma => ("chroma_filter".to_owned(), "nearest".to_owned()),
        };
        let record = ScreenshotRecord {
            rect: examined.placement.shown(screenshot.area()).rounded().to_string(),
            turn: 90 * examined.placement.quarter_turns() as u32,
            confident: examined.is_sure(),
            fit: (f64::from(examined.fit.score()) * 1e3).round() / 1e3,
            assumed: examined.assumptions.iter().map(assumed).collect(),
        };
        Self {
            diagnosis: examined.diagnosis.clone(),
            is_undecided: examined.undecided.is_some(),
            is_matched: examined.grounds == Grounds::Edges,
            is_tone_mapped: examined.tones.is_some(),
            headline: account::headline(examined),
            details: account::details(examined, reference, screenshot.area()),
            warnings: account::warnings(examined),
            unseen: examined.unseen.iter().map(|(fault, _)| *fault).unique().collect(),
            record,
            pictures: examined.pictures(screenshot),
            located: outlined(screenshot, examined.placement.shown(screenshot.area())),
        }
    }

    /// The details, and then the warnings.
    pub fn lines(&self) -> Vec<(&'static str, String)> {
        self.details.iter().cloned().chain(self.warnings.iter().map(|text| ("warning", text.clone()))).collect()
    }

    pub fn ending(&self) -> Ending {
        match self.diagnosis.clone() {
            Some(diagnosis) => Ending::Wrong { max_error: 0.0, diagnosis, description: String::new() },
            None if self.is_undecided => Ending::Undecided(self.headline.clone()),
            None if self.warnings.is_empty() => Ending::Right(0.0),
            None => Ending::RightWithWarning(self.warnings.join("; ")),
        }
    }

    /// Adds its pictures to `files`, as `images/STEM.KIND.png`.
    pub fn images(&self, stem: &str, files: &mut Files) -> Images {
        let mut save = |kind: &str, pixels: &Pixels| {
            files.push((format!("images/{stem}.{kind}.png"), png::encode_rgb(pixels)));
            format!("images/{stem}.{kind}.png")
        };
        let Pictures { seen, right, explained, difference } = &self.pictures;
        let diff = save("diff", difference);
        Images {
            // With nothing to compare with, the difference image is all "not judged", and so is the right picture.
            expected: right.as_ref().map_or_else(|| diff.clone(), |right| save("expected", right)),
            actual: save("actual", seen),
            explained: explained.as_ref().map(|explained| save("explained", explained)),
            located: Some(save("located", &self.located)),
            diff,
            values: None,
            taken: None,
        }
    }

    /// The result called `name`, with no pictures.
    pub fn result(&self, name: String) -> TestResult {
        let lines = self.lines().into_iter().map(|(title, text)| format!("{title}: {text}"));
        TestResult {
            build: name.clone(),
            compiler: KIND.to_owned(),
            // A screenshot has no exact value to be measured from.
            max_error: None,
            unseen: self.unseen.clone(),
            message: [self.headline.clone()].into_iter().chain(lines).join("\n"),
            screenshot: Some(Box::new(self.record.clone())),
            ..result_of(name, self.ending().into())
        }
    }
}

pub struct Outcome {
    /// One result for each of `copies`, in their order.
    pub results: Results,
    pub files: Files,
    pub copies: Vec<Judged>,
}

impl Outcome {
    pub(super) fn new(path: &Path, copies: Vec<Judged>) -> Self {
        let (file, mut files) = (name_part(&path.file_stem().unwrap_or_default().to_string_lossy()), Files::new());
        let result = |(index, copy): (usize, &Judged)| {
            let stem = if index == 0 { KIND.to_owned() } else { format!("{KIND}-{}", index + 1) };
            let images = Some(Box::new(copy.images(&stem, &mut files)));
            TestResult { images, ..copy.result(format!("{file}/{stem}")) }
        };
        let mut results = Results::new(Environment::new(Vec::new(), Vec::new()));
        results.run = RunRecord::of(Subject::Screenshot(path.display().to_string()));
        results.add(None, copies.iter().enumerate().map(result).collect());
        Self { results, files, copies }
    }
}
