//! What came of one chart, as a result.

use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use chromacheck_engine::executor::{Artifacts, ImagePolicy};
use chromacheck_engine::results::{Status, TestResult};
use chromacheck_engine::verdict::{Ending, result_of};
use chromacheck_process::Exit;
use chromacheck_still::Still;

use super::waiting::{Miss, Outcome};
use crate::diagnose::{Files, Judged};

/// One run of the program.
pub struct Performance {
    pub outcome: Outcome,
    /// `None` if it had to be ended.
    pub status: Option<ExitStatus>,
    pub timeout: Duration,
    pub log: String,
    /// Whether the picture is of the user's own screen. Results are published, so only its video is kept.
    pub is_of_shared_screen: bool,
    /// The picture, if the program wrote it. It is kept as it is, since its tags bear on the verdict.
    pub file: Option<PathBuf>,
}

impl Performance {
    pub fn result(self, name: &str, artifacts: &Artifacts) -> Result<TestResult> {
        let failure = self.status.filter(|status| !status.success()).map(Exit::from);
        let unshown = |ending: Ending| result_of(name.to_owned(), ending.into());
        let result = match (&self.outcome, failure) {
            (_, Some(exit)) if !exit.may_be_refusal() && !exit.is_failure_to_start() => {
                unshown(Ending::PlayerCrashed(format!("the program crashed with {exit}")))
            }
            (_, Some(exit)) => unshown(Ending::PlayerRefused(format!("the program gave up with {exit}"))),
            (Outcome::Judged(picture, copies), None) => self.judged(name, picture, copies, artifacts)?,
            (Outcome::Missed(miss), None) if self.status.is_some() && !self.is_of_shared_screen => {
                unshown(Ending::PlayerRefused(format!("the program ended, and {}", in_words(miss))))
            }
            (Outcome::Missed(miss), None) => {
                unshown(Ending::PlayerTimedOut(format!("{:?} passed, and {}", self.timeout, in_words(miss))))
            }
        };
        let log = Some(plain(&self.log)).filter(|log| result.status != Status::Pass && !log.is_empty());
        Ok(TestResult { log: log.map(Into::into), ..result })
    }

    /// The result of the worst copy.
    fn judged(&self, name: &str, picture: &Still, copies: &[Judged], artifacts: &Artifacts) -> Result<TestResult> {
        let results = copies.iter().rev().map(|copy| (copy, copy.result(name.to_owned())));
        let (copy, mut result) =
            results.max_by_key(|(_, it)| (it.fault.is_some(), it.status)).expect("there is a copy");
        result.warnings.clone_from(&copy.warnings);
        // Each cell of the table opens its picture. On the user's own screen, a window of theirs may lie over a pass.
        let is_wanted = result.status != Status::Pass || artifacts.policy == ImagePolicy::All;
        if is_wanted || !self.is_of_shared_screen {
            let (stem, mut files) = (Artifacts::stem(name), Files::new());
            let mut images = copy.images(&stem, &mut files);
            if is_wanted && !self.is_of_shared_screen {
                let written = self.file.as_ref().and_then(|file| std::fs::read(file).ok());
                let taken = written.map_or_else(|| picture.png(), Ok)?;
                images.taken = Some(artifacts.write(format!("images/{stem}.taken.png"), &taken)?);
            }
            files.into_iter().try_for_each(|(path, bytes)| artifacts.write(path, &bytes).map(drop))?;
            result.images = Some(Box::new(images));
        }
        Ok(result)
    }
}

fn in_words(miss: &Miss) -> String {
    match miss {
        Miss::NothingDrawn => "no window was seen".to_owned(),
        Miss::NeverSteady => "its picture was never steady for half a second".to_owned(),
        Miss::OffScreen => "its window does not fit the screen".to_owned(),
        Miss::NotOnScreen => "the chart was not seen steady on the screen".to_owned(),
        Miss::OtherChart(label) => format!("the picture shows another chart ({}, {})", label.caption(), label.size),
        Miss::NoFile => "no picture was written".to_owned(),
        Miss::BadFile(error) => format!("what it wrote cannot be judged: {error:#}"),
    }
}

/// The log as a terminal would leave it: without colours, and with only the last state of a status line.
fn plain(log: &str) -> String {
    let log = console::strip_ansi_codes(log);
    let lines = log.lines().filter_map(|line| line.rsplit('\r').map(str::trim_end).find(|it| !it.is_empty()));
    lines.dedup().join("\n")
}
