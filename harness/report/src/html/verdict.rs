//! The page's first words: how the run ended, and what it was about.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::Serialize;

use chromacheck_engine::results::{Results, RunRecord, Status, Subject, TestResult};
use chromacheck_engine::verdict::{Conclusion, conclude, objections};
use chromacheck_oracle::reference::Fault;

const MOST_WARNINGS: usize = 10;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Tone {
    Good,
    Wary,
    Bad,
}

#[derive(Serialize)]
pub struct PageVerdict<'a> {
    tone: Tone,
    title: &'static str,
    /// What was tested, as a sentence.
    scope: String,
    /// What a screenshot shows of its worst copy, in a line. Its results then take the place of the overview.
    diagnosis: Option<&'a str>,
    started: Option<u64>,
    /// Failures of the run other than those of its tests.
    problems: Vec<String>,
    /// That no pixel was judged, where that is so.
    undrawn: Option<String>,
    /// The commonest caveats of single tests, each with its number of tests.
    warnings: Vec<(String, usize)>,
    notes: Vec<String>,
}

impl<'a> PageVerdict<'a> {
    pub fn of(results: &'a Results) -> Self {
        let Results { run, results: tests, .. } = results;
        let conclusion = conclude(results);
        let (tone, title) =
            if run.is_inquiry() { title_of_inquiry(&conclusion, results) } else { title_of_run(&conclusion, results) };
        let warnings = tests.iter().flat_map(|test| &test.warnings).cloned().counts();
        let warnings = warnings.into_iter().sorted_by_key(|(text, count)| (Reverse(*count), text.clone()));
        let copies = tests.iter().filter(|_| matches!(run.subject, Some(Subject::Screenshot(_))));
        let worst_copy = copies.rev().max_by_key(|it| (it.fault.is_some(), it.status));
        Self {
            tone,
            title,
            scope: scope(run.subject.as_ref()),
            diagnosis: worst_copy.and_then(|it| it.message.lines().next()),
            started: run.started,
            problems: problems(conclusion, results),
            undrawn: results.note_on_pixels(),
            warnings: warnings.take(MOST_WARNINGS).collect(),
            notes: notes(run),
        }
    }
}

fn title_of_run(conclusion: &Conclusion, results: &Results) -> (Tone, &'static str) {
    let mut ran = results.results.iter().filter(|result| result.status != Status::Skip).peekable();
    match conclusion {
        Conclusion::NoVerdict(_) => (Tone::Bad, "The run failed, with no verdict"),
        Conclusion::Unexpected => (Tone::Bad, "The run failed"),
        Conclusion::AsExpected if ran.peek().is_none() => (Tone::Wary, "The run passed, but no test ran"),
        Conclusion::AsExpected if ran.all(|result| !result.drawn) => (Tone::Good, "The run passed, with nothing drawn"),
        Conclusion::AsExpected => (Tone::Good, "The run passed"),
    }
}

/// For a user's own shader, program or screenshot.
fn title_of_inquiry(conclusion: &Conclusion, results: &Results) -> (Tone, &'static str) {
    let any = |is: fn(&TestResult) -> bool| results.results.iter().any(is);
    let has_hazard = results.inspections.iter().flat_map(|it| &it.diagnostics).any(|it| it.is_hazard());
    match conclusion {
        _ if any(|it| it.screenshot.is_some() && it.fault == Some(Fault::Unexplained)) => {
            (Tone::Bad, "The picture is wrong, and no known fault fits it")
        }
        _ if any(|it| it.fault.is_some() && it.screenshot.as_ref().is_some_and(|shot| !shot.confident)) => {
            (Tone::Bad, "A fault is likely")
        }
        Conclusion::Unexpected if any(|it| it.status != Status::Error && it.baseline_outcome().fails_the_run()) => {
            (Tone::Bad, "A fault was found")
        }
        Conclusion::Unexpected if !any(TestResult::is_inconclusive) => (Tone::Bad, "The check failed"),
        Conclusion::NoVerdict(_) | Conclusion::Unexpected => (Tone::Bad, "There is no verdict"),
        _ if any(|it| it.status.is_bad()) => (Tone::Wary, "Only known faults were found"),
        _ if has_hazard || any(|it| it.status == Status::Warn || !it.warnings.is_empty()) => {
            (Tone::Wary, "There are warnings")
        }
        _ if !any(|it| it.status == Status::Pass && it.drawn) => (Tone::Wary, "No fault was found, with nothing drawn"),
        _ if any(|it| it.status == Status::Skip) => (Tone::Wary, "No fault was found in what could be judged"),
        Conclusion::AsExpected => (Tone::Good, "No fault was found"),
    }
}

fn scope(subject: Option<&Subject>) -> String {
    const SAMPLING: &str = "Vulkan's sampling of YCbCr video was tested";
    match subject {
        None => format!("{SAMPLING}."),
        Some(Subject::Suite(name)) => format!("{SAMPLING} with the built-in suite `{name}`."),
        Some(Subject::Cases(paths)) => format!("{SAMPLING} with the cases of `{paths}`."),
        Some(Subject::Shader(path)) => {
            format!("The shader `{path}` was checked for how it samples YCbCr video in Vulkan.")
        }
        Some(Subject::Program(name)) => {
            format!(
                "The program `{name}` was watched, and each way in which it samples YCbCr video in Vulkan was checked."
            )
        }
        Some(Subject::Player(command)) => {
            format!("Charts of YCbCr video were played with `{command}`, and a picture of each was judged.")
        }
        Some(Subject::Screenshot(path)) => {
            format!("The screenshot `{path}` was searched for faults in the conversion of YCbCr video.")
        }
    }
}

fn problems(conclusion: Conclusion, results: &Results) -> Vec<String> {
    let no_verdict = if let Conclusion::NoVerdict(reason) = conclusion { Some(reason) } else { None };
    let objections = objections(results).into_iter().filter(|_| !results.run.has_broken_down);
    no_verdict.into_iter().chain(objections.map(|objection| objection.text)).collect()
}

fn notes(run: &RunRecord) -> Vec<String> {
    let shard = run.shard.map(|shard| format!("This is shard {} of {}.", shard.number, shard.of));
    let stale = run.baselines.iter().filter(|baseline| !baseline.stale.is_empty()).unique_by(|it| &it.source);
    let stale = stale.map(|it| format!("Names in {} that match no test: {}.", it.source, it.stale.len()));
    shard.into_iter().chain(stale).chain(run.notes.iter().cloned()).collect()
}
