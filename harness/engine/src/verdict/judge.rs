//! The one judge: from an observation and what its case expects, to a status, a fault and a blame.

use chromacheck_case::Expect;
use chromacheck_oracle::Diagnosis;
use chromacheck_rules::{Breach, same_mistake};

use super::blame::{self, Blamed, Controls};
use super::ending::Ending;
use super::observation::Observation;
use super::replay;
use crate::results::{EndingKind, Status, names_fault};

pub struct Context<'a> {
    pub expect: &'a Expect,
    /// Without controls, only the host can be blamed.
    pub controls: Option<&'a mut dyn Controls>,
}

pub struct Verdict {
    pub status: Status,
    pub diagnosis: Option<Diagnosis>,
    pub blame: Option<Blamed>,
    /// How the case's `expect` was or was not met.
    pub(super) surprise: Option<String>,
    /// The observation as it was judged, which may have another ending and other breaches than it came with.
    pub(super) observation: Observation,
}

impl Verdict {
    /// Whether it rests on what a recorded program did, which the replay's picture does not show.
    pub fn rests_on_recording(&self) -> bool {
        let Observation { ending, recorded, .. } = &self.observation;
        ending.kind() == EndingKind::OwnPicture || (ending.diagnosis().is_none() && !recorded.mismatches.is_empty())
    }
}

pub fn judge(observation: Observation, Context { expect, controls }: Context) -> Verdict {
    let observation = replay::weigh(weigh_rules(observation, expect));
    let Observation { ending, recorded, .. } = &observation;
    let (status, surprise) = against_expectation(&observation, expect);
    // What the recording shows needs no replay, so it stands even if the replay passes or breaks down.
    let is_mismatched = !recorded.mismatches.is_empty() && expect.fault.is_none() && status < Status::Fail;
    let status =
        if is_mismatched || (status == Status::Error && recorded.has_findings()) { Status::Fail } else { status };
    let mismatch = recorded.mismatches.iter().map(|it| Diagnosis::of(it.fault, &it.explanation));
    let (own, mismatch) = (ending.diagnosis().cloned(), mismatch.take(2).reduce(Diagnosis::and));
    // It is named for what makes it fail, and not for a warning beside that.
    let diagnosis = if ending.status() == Status::Warn { mismatch.or(own) } else { own.or(mismatch) };
    let blame = match status {
        Status::Pass | Status::Skip | Status::Error => None,
        _ => blame::of_host(&observation).or_else(|| blame::by_controls(&observation, controls?)),
    };
    Verdict { status, diagnosis, blame, surprise, observation }
}

fn is_declared(breach: &Breach, expect: &Expect) -> bool {
    expect.rules.iter().any(|declared| same_mistake(declared, &breach.rule))
}

fn weigh_rules(mut observation: Observation, expect: &Expect) -> Observation {
    let Observation { ending, breaches, recorded, .. } = &mut observation;
    // A case can only imitate the program's mistakes, so the recorded breaches replace the imitation's.
    if !recorded.breaches.is_empty() {
        breaches.retain(|breach| breach.shader_rule().is_some());
        breaches.extend_from_slice(&recorded.breaches);
    }
    // The rules need no device, so a device that cannot render a test does not excuse it. A declared hazard is there
    // to show what the device does, so that stays a skip.
    if let Ending::Skipped(reason) = ending {
        let is_hazard = expect.fault.is_some() || breaches.iter().all(|breach| is_declared(breach, expect));
        match is_hazard && recorded.mismatches.is_empty() {
            true => breaches.clear(),
            false => *ending = Ending::NotRendered(std::mem::take(reason)),
        }
    }
    observation
}

/// The status, and a note on how the case's `expect` was or was not met.
fn against_expectation(observation: &Observation, expect: &Expect) -> (Status, Option<String>) {
    let Observation { ending, breaches, unpredicted, .. } = observation;
    match ending {
        Ending::Rejected(_) if expect.compile_error => {
            return (Status::Pass, Some("the source is rejected, as the case declares".to_owned()));
        }
        Ending::Skipped(_) | Ending::Error(_) => return (ending.status(), None),
        _ if ending.kind().is_of_compiler() => return (ending.status(), None),
        _ => {}
    }
    let failed =
        if matches!(ending.status(), Status::Crash | Status::Timeout) { ending.status() } else { Status::Fail };
    // `expect` speaks of what is rendered, and a golden's fault is not in that.
    let rendered = ending.diagnosis().filter(|_| !matches!(ending, Ending::NotTheGolden { .. }));
    let is_shown = |fault| rendered.is_some_and(|it| names_fault(fault, it.faults()) || it.also.contains(&fault));
    let kept_rule = expect.rules.iter().find(|declared| !breaches.iter().any(|it| same_mistake(declared, &it.rule)));
    let surprise =
        (expect.compile_error.then(|| "the case expects a compile error, but the shader compiled".to_owned()))
            .or(kept_rule.map(|vuid| format!("the case expects {vuid} to be broken, but it is not")))
            .or(expect
                .fault
                .filter(|&fault| !is_shown(fault))
                .map(|fault| format!("the case expects {fault}, which did not happen")));
    let all_declared = breaches.iter().all(|breach| is_declared(breach, expect));
    let status = match () {
        () if surprise.is_some() || !unpredicted.is_empty() => failed,
        () if expect.fault.is_some() && (expect.rules.is_empty() || all_declared) => Status::Warn,
        () if breaches.is_empty() => ending.status(),
        () if all_declared && !matches!(ending, Ending::Misfit(_)) => Status::Warn,
        () => failed,
    };
    (status, surprise)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::{DeathCause, DriverDeath};
    use chromacheck_core::request::Step;
    use chromacheck_oracle::reference::Fault;
    use chromacheck_process::{Crash, Exit};
    use chromacheck_rules::Rule;

    #[test]
    fn a_status_follows_from_the_ending_the_rules_and_the_declaration() {
        let diagnosis = Diagnosis { fault: Fault::LumaOnly, ..Diagnosis::UNEXPLAINED };
        let red = || Ending::Wrong { max_error: 1.0, diagnosis: diagnosis.clone(), description: String::new() };
        let crash = || {
            Ending::DriverDied(DriverDeath {
                cause: DeathCause::Crashed(Crash { exit: Exit::Signal(11), output: String::new() }),
                step: Step::Executing,
            })
        };
        let split = [Rule::SeparateSampler, Rule::SeparateImage];
        let nothing = Expect::default();
        let hazard = Expect { rules: vec![Rule::SeparateImage.vuid()], ..Expect::default() };
        let luma_only = Expect { fault: Some(Fault::LumaOnly), ..Expect::default() };
        let compile_error = Expect { compile_error: true, ..Expect::default() };
        let rows: [(Ending, &[Rule], &Expect, Status); 18] = [
            (
                red(),
                &[Rule::SeparateImage, Rule::Offset],
                &Expect { fault: luma_only.fault, ..hazard.clone() },
                Status::Fail,
            ),
            (Ending::Right(0.0), &[], &nothing, Status::Pass),
            (Ending::Skipped(String::new()), &split, &nothing, Status::Fail),
            (Ending::Skipped(String::new()), &split, &hazard, Status::Skip),
            (Ending::Skipped(String::new()), &split, &luma_only, Status::Skip),
            (red(), &[], &nothing, Status::Fail),
            (Ending::Right(0.0), &split, &nothing, Status::Fail),
            (Ending::NotRendered(String::new()), &[Rule::Offset], &nothing, Status::Fail),
            (crash(), &split, &nothing, Status::Crash),
            (red(), &split, &hazard, Status::Warn),
            (crash(), &split, &hazard, Status::Warn),
            (Ending::Right(0.0), &[], &hazard, Status::Fail),
            (red(), &[Rule::SeparateImage, Rule::Offset], &hazard, Status::Fail),
            (red(), &split, &luma_only, Status::Warn),
            (Ending::Right(0.0), &[], &luma_only, Status::Fail),
            (Ending::Rejected(String::new()), &[], &compile_error, Status::Pass),
            (Ending::CompilerCrashed(String::new()), &[], &compile_error, Status::Crash),
            (Ending::Right(0.0), &[], &compile_error, Status::Fail),
        ];
        for (ending, rules, expect, expected) in rows {
            let breaches = rules.iter().map(|rule| Breach::new(rule, "")).collect();
            let observation = Observation { breaches, ..ending.into() };
            assert_eq!(
                judge(observation.clone(), Context { expect, controls: None }).status,
                expected,
                "{observation:?} {expect:?}"
            );
        }
    }

    #[test]
    fn a_message_that_was_not_predicted_fails_a_right_picture() {
        let observation = Observation { unpredicted: vec!["VUID-x".to_owned()], ..Ending::Right(0.0).into() };
        let crate::results::TestResult { status, message, .. } = crate::verdict::result_of(String::new(), observation);
        assert_eq!((status, message.as_str()), (Status::Fail, "the validation layers report VUID-x"));
    }
}
