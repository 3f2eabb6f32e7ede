//! The page's first words: how the run ended, and what it was about.

use std::cmp::Reverse;

use itertools::Itertools;

use chromacheck_engine::results::{Environment, Results, RunRecord, Status, Subject, TestResult};
use chromacheck_engine::verdict::{Conclusion, conclude, objections};
use chromacheck_oracle::reference::Fault;

use super::inspection::gist;
use super::markup::{Html, all, badge, each, h, paragraphs, prose};
use super::stored::Stored;
use crate::causes::{Causes, Standing};
use crate::words::{counted, digits, utc};

const MOST_WARNINGS: usize = 10;
const BUILT: &str = "`built`: some sample in the pipeline is converted, unless it says that it cannot tell.";

#[derive(Clone, Copy)]
pub enum Tone {
    Good,
    Wary,
    Bad,
}

pub fn card(tone: Tone, title: &str, contents: Html) -> Html {
    let tag = match tone {
        Tone::Good => "div.card.verdict.good",
        Tone::Wary => "div.card.verdict.wary",
        Tone::Bad => "div.card.verdict.bad",
    };
    h!(tag, h!("h1", title).with("tabindex", -1), contents)
}

pub fn verdict(stored: Stored, causes: &Causes) -> Html {
    let results @ Results { run, results: tests, inspections, environment, .. } = stored.results;
    let conclusion = conclude(results);
    let (tone, title) =
        if run.is_inquiry() { title_of_inquiry(&conclusion, results) } else { title_of_run(&conclusion, results) };
    let copies = tests.iter().filter(|_| matches!(run.subject, Some(Subject::Screenshot(_))));
    let diagnosis =
        copies.rev().max_by_key(|it| (it.fault.is_some(), it.status)).and_then(|it| it.message.lines().next());
    let has_counts = tests.len() > 1 && !run.is_inquiry();
    let undrawn =
        results.note_on_pixels().map(|note| h!("p", h!("strong", note), " ", prose(BUILT)).with("id", "undrawn"));
    let problems = problems(conclusion, results);
    // An inspection shows its own warnings, with their places.
    let warnings = tests.iter().filter(|_| inspections.is_empty()).flat_map(|test| &test.warnings).counts();
    let warnings = warnings.into_iter().sorted_by_key(|&(text, count)| (Reverse(count), text)).take(MOST_WARNINGS);
    let contents = all!(
        diagnosis.map(|line| h!("p", h!("strong", line))),
        gist(stored),
        h!("p", prose(&scope(run.subject.as_ref())), " ", has_counts.then(|| counts(tests, causes))),
        undrawn,
        each(problems.iter().map(|problem| h!("p.lines", badge(Standing::Unexpected, "problem"), " ", problem))),
        each(warnings.map(|(text, count)| h!(
            "p",
            badge(Standing::Warning, &counted(count, "test")),
            " ",
            prose(text)
        ))),
        paragraphs(notes(run)),
        h!("p.quiet", setting(run, environment)),
    );
    card(tone, title, contents)
}

fn counts(tests: &[TestResult], causes: &Causes) -> String {
    let total = |standing| causes.with(standing).iter().map(|cause| cause.tests.len()).sum::<usize>();
    let (unexpected, known) = (total(Standing::Unexpected), total(Standing::Known));
    let (all, ran) = (counted(tests.len(), "test"), tests.iter().filter(|test| test.status != Status::Skip).count());
    let distinct = counted(causes.with(Standing::Unexpected).len(), "cause");
    let sentences = [
        Some(if ran < tests.len() { format!("{} of {all} ran.", digits(ran)) } else { format!("{all} ran.") }),
        (unexpected == 1).then(|| "1 result is not as expected.".to_owned()),
        (unexpected > 1).then(|| format!("{} results are not as expected. They have {distinct}.", digits(unexpected))),
        (known > 0)
            .then(|| format!("{} met a fault that was known beforehand, which fails no run.", counted(known, "test"))),
    ];
    sentences.into_iter().flatten().join(" ")
}

fn setting(run: &RunRecord, Environment { harness, platform, compilers, .. }: &Environment) -> String {
    let compilers = compilers.iter().map(|compiler| format!("{} {}", compiler.name, compiler.version));
    let own = (!harness.is_empty()).then(|| format!("chromacheck {harness} on {platform}"));
    run.started.map(utc).into_iter().chain(compilers).chain(own).join(" · ")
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
        _ if matches!(results.run.subject, Some(Subject::Linted(_))) => (Tone::Good, "No rule is broken"),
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
        Some(Subject::Linted(paths)) => {
            format!("Vulkan's rules for YCbCr images were checked in `{paths}`. Nothing was drawn.")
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
