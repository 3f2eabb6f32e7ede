//! A verdict in its stored form. This is where its sentences are made.

use itertools::Itertools;

use chromacheck_case::Expect;
use chromacheck_rules::host::HostRule;
use chromacheck_rules::{Breach, Rule};

use super::ending::Ending;
use super::judge::{Context, Verdict, judge};
use super::observation::Observation;
use crate::results::{EndingKind, Status, TestResult, evidence};

const LUCK: &str = "the pixels are right on this device only by luck: other drivers may show luma alone, in red";
const UNDEFINED: &str = "the pixels are right on this device, but another driver may draw them otherwise";
const TOLERATED: &str = "the pixels are right on this device, but another driver may refuse the module or crash on it";

/// Judges something that has no case and no controls, such as a screenshot or a module that is only linted.
pub fn result_of(name: String, observation: Observation) -> TestResult {
    judge(observation, Context { expect: &Expect::default(), controls: None }).stored(name)
}

impl Verdict {
    /// The caller adds what the judge does not know: the build, the device and the pictures.
    pub fn stored(self, name: String) -> TestResult {
        let Self { status, diagnosis, blame, surprise, observation } = self;
        let Observation { ending, breaches, unpredicted, recorded } = observation;
        let (blame, clues) = blame.unzip();
        let luck = (!breaches.is_empty() && matches!(ending, Ending::Right(_) | Ending::DrewRight))
            .then(|| luck(&breaches).to_owned());
        let validation =
            (!unpredicted.is_empty()).then(|| format!("the validation layers report {}", unpredicted.join(", ")));
        let message = |broken: Vec<String>| {
            let before = surprise.iter().cloned().chain([ending.message()]);
            before.chain(broken).chain(luck.clone()).chain(validation.clone()).filter(|it| !it.is_empty()).join("\n")
        };
        let broken = breaches.iter().map(|it| format!("breaks {}: {}{}", it.rule, it.explanation, it.call_and_fix()));
        let mismatches = recorded.mismatches.iter().map(|it| format!("{}: {}", it.fault, it.explanation));
        let broken = broken.chain(mismatches).collect_vec();
        let own_picture = recorded.picture.as_ref().filter(|_| ending.kind() == EndingKind::OwnPicture);
        let left_out = recorded.left_out.iter().map(|why| format!("not replayed: {why}"));
        TestResult {
            name,
            status,
            ending: ending.kind(),
            complaint: ending.complaint(),
            death: ending.death().cloned().map(Box::new),
            fault: diagnosis.as_ref().map(|it| it.fault),
            second_fault: diagnosis.as_ref().and_then(|it| it.second),
            particulars: diagnosis.as_ref().and_then(|it| it.particulars.clone()),
            also: diagnosis.map(|it| it.also).unwrap_or_default(),
            unseen: own_picture.map(|picture| picture.unseen.clone()).unwrap_or_default(),
            account: recorded.picture.iter().flat_map(|picture| picture.account.clone()).collect(),
            blame,
            evidence: clues.as_deref().map(evidence),
            clues: clues.unwrap_or_default(),
            rules: breaches.iter().map(|breach| breach.rule.clone()).unique().collect(),
            message_without_rules: (!broken.is_empty()).then(|| message(Vec::new()).into()),
            message: message(broken),
            warnings: recorded.doubt().filter(|_| status != Status::Skip).into_iter().chain(left_out).collect(),
            // JSON has no infinity, which is how far a NaN is from anything.
            max_error: ending.max_error().map(|error| (error.min(1e6) * 255e3).round() / 1e3),
            breaches,
            drawn: true,
            ..TestResult::default()
        }
    }
}

/// What a right picture is worth when these rules are broken.
fn luck(breaches: &[Breach]) -> &'static str {
    let keeps_the_conversion = |breach: &Breach| {
        breach.shader_rule().is_none() && matches!(breach.rule.parse(), Ok(HostRule::SamplerState) | Err(_))
    };
    match breaches.iter().all(|breach| breach.shader_rule().is_some_and(Rule::unsafe_to_execute)) {
        true => TOLERATED,
        false if breaches.iter().all(keeps_the_conversion) => UNDEFINED,
        false => LUCK,
    }
}
