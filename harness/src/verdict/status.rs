//! What happened, held against what the case declares.

use itertools::Itertools;

use super::diagnose::Diagnosis;
use crate::case::Expect;
use crate::request::Step;
use crate::results::Status;
use crate::spirv::Rule;

pub const LUCK: &str = "the pixels are right on this device only by luck: other drivers may show luma alone, in red";
/// How the messages of two endings begin.
pub const INCONCLUSIVE: &str = "inconclusive";
pub const NOT_RENDERED: &str = "not rendered, only compiled and checked by rule";

/// How far a test got. Each text is a message for the user.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Skipped(String),
    Error(String),
    /// The compiler found fault with the source.
    Rejected(String),
    InvalidSpirv(String),
    CompilerCrashed(String),
    CompilerTimedOut(String),
    /// The shader does not fit the layout, or its bindings collide.
    Misfit(String),
    /// It was checked by rule alone.
    NotRendered(String),
    /// It was rendered, but the picture can prove nothing.
    Inconclusive(String),
    Refused(String),
    DriverCrashed(String, Step),
    DriverTimedOut(String),
    /// The worst error, on the scale of 0 to 1.
    Right(f64),
    Wrong {
        max_error: f64,
        diagnosis: Diagnosis,
        description: String,
    },
    /// The pixels fit the specification but not the case's golden.
    NotTheGolden {
        max_error: f64,
        description: String,
    },
}

#[derive(Clone, Debug)]
pub struct Observation {
    pub ending: Ending,
    /// The VUID of each broken rule, and how it is broken.
    pub broken: Vec<(&'static str, String)>,
    /// The ids of validation messages that nothing in the case predicts.
    pub unpredicted: Vec<String>,
}

impl From<Ending> for Observation {
    fn from(ending: Ending) -> Self {
        Self { ending, broken: Vec::new(), unpredicted: Vec::new() }
    }
}

impl Ending {
    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        if let Self::Wrong { diagnosis, .. } = self { Some(diagnosis) } else { None }
    }

    pub fn max_error(&self) -> Option<f64> {
        match self {
            Self::Right(max_error) | Self::Wrong { max_error, .. } | Self::NotTheGolden { max_error, .. } => {
                Some(*max_error)
            }
            _ => None,
        }
    }

    /// With no rule broken and nothing declared.
    fn status(&self) -> Status {
        match self {
            Self::Right(_) => Status::Pass,
            Self::Skipped(_) | Self::NotRendered(_) => Status::Skip,
            Self::Error(_) | Self::Inconclusive(_) => Status::Error,
            Self::CompilerCrashed(_) | Self::DriverCrashed(..) => Status::Crash,
            Self::CompilerTimedOut(_) | Self::DriverTimedOut(_) => Status::Timeout,
            Self::Rejected(_) | Self::InvalidSpirv(_) | Self::Misfit(_) | Self::Refused(_) => Status::Fail,
            Self::Wrong { .. } | Self::NotTheGolden { .. } => Status::Fail,
        }
    }

    pub fn message(&self) -> String {
        match self {
            Self::Right(_) => String::new(),
            Self::Wrong { diagnosis: Diagnosis { fault, particulars, also }, description, .. } => {
                let particulars =
                    particulars.as_ref().map(|particulars| format!(" ({particulars})")).unwrap_or_default();
                let also =
                    if also.is_empty() { String::new() } else { format!(", or else {}", also.iter().join(" or ")) };
                format!("{fault}{particulars}{also}: {description}")
            }
            Self::NotTheGolden { description, .. } => {
                format!("the picture fits the specification, but not the golden: {description}")
            }
            Self::Skipped(message)
            | Self::Error(message)
            | Self::Rejected(message)
            | Self::InvalidSpirv(message)
            | Self::CompilerCrashed(message)
            | Self::CompilerTimedOut(message)
            | Self::Misfit(message)
            | Self::NotRendered(message)
            | Self::Inconclusive(message)
            | Self::Refused(message)
            | Self::DriverCrashed(message, _)
            | Self::DriverTimedOut(message) => message.clone(),
        }
    }
}

/// One mistake breaks both rules of a pair, or either as the compiler has it, so declaring one declares the other.
pub fn same_mistake(declared: &str, broken: &str) -> bool {
    let pairs = [[Rule::SeparateSampler, Rule::SeparateImage], [Rule::SampledImageUse, Rule::ImageUse]];
    declared == broken
        || pairs.iter().map(|pair| pair.map(Rule::vuid)).any(|pair| pair.contains(&declared) && pair.contains(&broken))
}

/// The status, and the message: one line for each thing that there is to say.
pub fn conclude(observation: &Observation, expect: &Expect) -> (Status, String) {
    let Observation { ending, broken, unpredicted } = observation;
    let (status, surprise) = status(observation, expect);
    let rules = broken.iter().map(|(vuid, how)| format!("breaks {vuid}: {how}"));
    let luck = (!broken.is_empty() && matches!(ending, Ending::Right(_))).then(|| LUCK.to_owned());
    let validation =
        (!unpredicted.is_empty()).then(|| format!("the validation layers report {}", unpredicted.join(", ")));
    let lines = surprise.into_iter().chain([ending.message()]).chain(rules).chain(luck).chain(validation);
    (status, { lines }.filter(|line| !line.is_empty()).join("\n"))
}

/// With what the case declared and did not happen.
fn status(Observation { ending, broken, unpredicted }: &Observation, expect: &Expect) -> (Status, Option<String>) {
    match ending {
        Ending::Rejected(_) if expect.compile_error => {
            return (Status::Pass, Some("the source is rejected, as the case declares".to_owned()));
        }
        Ending::Skipped(_) | Ending::Error(_) | Ending::Rejected(_) | Ending::InvalidSpirv(_) => {
            return (ending.status(), None);
        }
        Ending::CompilerCrashed(_) | Ending::CompilerTimedOut(_) => return (ending.status(), None),
        _ => {}
    }
    let failed =
        if matches!(ending.status(), Status::Crash | Status::Timeout) { ending.status() } else { Status::Fail };
    let shown = ending
        .diagnosis()
        .into_iter()
        .flat_map(|diagnosis| diagnosis.also.iter().chain([&diagnosis.fault]))
        .collect_vec();
    let kept_rule = expect.rules.iter().find(|declared| !broken.iter().any(|(vuid, _)| same_mistake(declared, vuid)));
    let surprise =
        (expect.compile_error.then(|| "the case expects a compile error, but the shader compiled".to_owned()))
            .or(kept_rule.map(|vuid| format!("the case expects {vuid} to be broken, but it is not")))
            .or(expect
                .fault
                .filter(|fault| !shown.contains(&fault))
                .map(|fault| format!("the case expects {fault}, which did not happen")));
    let all_declared = broken.iter().all(|(vuid, _)| expect.rules.iter().any(|declared| same_mistake(declared, vuid)));
    let status = match () {
        () if surprise.is_some() || !unpredicted.is_empty() => failed,
        () if expect.fault.is_some() && (expect.rules.is_empty() || all_declared) => Status::Warn,
        () if broken.is_empty() => ending.status(),
        () if all_declared && !matches!(ending, Ending::Misfit(_)) => Status::Warn,
        () => failed,
    };
    (status, surprise)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::Fault;

    #[test]
    fn a_status_follows_from_the_ending_the_rules_and_the_declaration() {
        let diagnosis = Diagnosis { fault: Fault::LumaOnly, ..Diagnosis::UNEXPLAINED };
        let red = || Ending::Wrong { max_error: 1.0, diagnosis: diagnosis.clone(), description: String::new() };
        let crash = || Ending::DriverCrashed(String::new(), Step::Executing);
        let split = [Rule::SeparateSampler, Rule::SeparateImage];
        let nothing = Expect::default();
        let hazard = Expect { rules: vec![Rule::SeparateImage.vuid()], ..Expect::default() };
        let luma_only = Expect { fault: Some(Fault::LumaOnly), ..Expect::default() };
        let compile_error = Expect { compile_error: true, ..Expect::default() };
        let rows: [(Ending, &[Rule], &Expect, Status); 15] = [
            (
                red(),
                &[Rule::SeparateImage, Rule::Offset],
                &Expect { fault: luma_only.fault, ..hazard.clone() },
                Status::Fail,
            ),
            (Ending::Right(0.0), &[], &nothing, Status::Pass),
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
            let broken = rules.iter().map(|rule| (rule.vuid(), String::new())).collect();
            let observation = Observation { broken, ..ending.into() };
            assert_eq!(conclude(&observation, expect).0, expected, "{observation:?} {expect:?}");
        }
    }

    #[test]
    fn a_message_that_was_not_predicted_fails_a_right_picture() {
        let observation = Observation { unpredicted: vec!["VUID-x".to_owned()], ..Ending::Right(0.0).into() };
        assert_eq!(
            conclude(&observation, &Expect::default()),
            (Status::Fail, "the validation layers report VUID-x".to_owned())
        );
    }
}
