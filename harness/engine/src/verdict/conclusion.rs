//! What a command's results come to as a whole. The exit code, the page and JUnit all follow from it.

use chromacheck_rules::{DRIVER_HAZARD, Diagnostic};

use crate::results::{EndingKind, Results, Status, Subject, TestResult};

/// From the least serious.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conclusion {
    AsExpected,
    /// The command broke down, or judged nothing on one of its devices. Holds the reason.
    NoVerdict(String),
    Unexpected,
}

/// A failure of the run as a whole, and not of one test.
pub struct Objection {
    /// What should have held.
    pub claim: &'static str,
    pub text: String,
}

pub fn objections(Results { run, inspections, .. }: &Results) -> Vec<Objection> {
    let has_hazard = inspections.iter().flat_map(|it| &it.diagnostics).any(Diagnostic::is_hazard);
    let hazard = (has_hazard && run.policy.hazards).then(|| format!("--deny forbids the warning {DRIVER_HAZARD}"));
    let gap =
        (run.has_gaps && run.policy.gaps).then(|| "--deny forbids what was not followed or not judged".to_owned());
    let teardown = run.teardown.first().map(|text| format!("as the device was closed, the layers said: {text}"));
    let all = [
        ("every test has a result", run.stopped.as_ref().map(|reason| format!("some tests have no result: {reason}"))),
        ("the device closes cleanly", teardown),
        ("no driver hazard is met", hazard),
        ("all of the program is judged", gap),
    ];
    all.into_iter().filter_map(|(claim, text)| Some(Objection { claim, text: text? })).collect()
}

pub fn conclude(results: &Results) -> Conclusion {
    let run = &results.run;
    if let Some(reason) = run.stopped.as_ref().filter(|_| run.has_broken_down) {
        return Conclusion::NoVerdict(reason.clone());
    }
    let failures = || results.results.iter().filter(|result| result.baseline_outcome().fails_the_run());
    let is_objected_to = !objections(results).is_empty();
    // Whoever brings a shader or a program wants to hear of a finding first, whatever else could not be judged.
    if run.is_inquiry() || run.player().is_some() {
        if is_objected_to || failures().any(|result| obstacle(result).is_none()) {
            return Conclusion::Unexpected;
        } else if let Some(reason) = failures().find_map(obstacle) {
            return Conclusion::NoVerdict(reason.to_owned());
        }
    }
    match results.by_device().iter().find_map(|own| idleness(own, results)) {
        Some(reason) => Conclusion::NoVerdict(reason),
        None if is_objected_to || failures().next().is_some() => Conclusion::Unexpected,
        None => Conclusion::AsExpected,
    }
}

/// What kept a shader or a program from being judged, if this result is no finding about its video.
pub fn obstacle(result: &TestResult) -> Option<&'static str> {
    match result.ending {
        EndingKind::Error if result.status == Status::Error => Some("the check could not be carried out"),
        EndingKind::Undecided => Some("the screenshot does not settle whether the picture is right"),
        EndingKind::Rejected => Some("the shader does not compile"),
        _ => None,
    }
}

/// Why one device's results prove nothing, if they do not.
fn idleness(own: &[&TestResult], Results { run, results, .. }: &Results) -> Option<String> {
    let place =
        own.first().filter(|it| !it.device.is_empty()).map(|it| format!(" on {}", it.device)).unwrap_or_default();
    if own.iter().any(|result| result.status != Status::Skip) {
        let is_idle = own.iter().all(|result| matches!(result.status, Status::Skip | Status::Error));
        return is_idle.then(|| format!("no test could be carried out{place}"));
    }
    match own.first() {
        // With --max-fails, a device may never have come to a test that it can run.
        _ if run.may_be_empty || run.stopped.is_some() => None,
        _ if !run.is_inquiry() => Some(format!("no test ran{place}: all were skipped (--allow-empty accepts that)")),
        // No picture was asked of a device that draws nothing, so the rules are enough there.
        Some(first) if !first.drawn && results.iter().any(TestResult::is_checked_by_rule) => None,
        _ if matches!(run.subject, Some(Subject::Program(_))) => {
            Some(format!("the program samples video, but none of its uses could be judged{place}"))
        }
        _ => {
            Some(format!("no picture was judged{place}, so this is no pass. `chromacheck lint` checks the rules alone"))
        }
    }
}
