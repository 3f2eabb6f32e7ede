//! What happened in a test, in as much detail as the overview shows.

use itertools::Itertools;
use serde::Serialize;

use chromacheck_engine::results::{BaselineOutcome, Status, TestResult};
use chromacheck_oracle::reference::Fault;

use crate::causes::meaning;
use crate::headline;

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Outcome {
    /// An index into the summary's causes.
    cause: usize,
    status: &'static str,
    headline: String,
    /// What its fault looks like. Empty with no fault.
    picture: String,
    /// What a search should find it by, beyond its cause.
    words: String,
    baseline_outcome: BaselineOutcome,
    /// Two tests disagree when this differs. `None` for one that shows nothing of its driver or compiler.
    behaviour: Option<String>,
}

impl Outcome {
    pub fn of(result: &TestResult, cause: usize, is_inquiry: bool) -> Self {
        // A suite's messages differ from test to test, and would each need an outcome of their own.
        let message = is_inquiry.then_some(&result.message);
        let headline = match result.status {
            _ if result.is_inconclusive() => "INCONCLUSIVE".to_owned(),
            Status::Pass if is_inquiry && !result.warnings.is_empty() => {
                format!("{}, with a warning", headline(result))
            }
            _ => headline(result),
        };
        Self {
            cause,
            status: result.status_word(),
            headline,
            picture: meaning(result),
            words: message.into_iter().chain(&result.complaint).chain(&result.warnings).join("\n"),
            baseline_outcome: result.baseline_outcome(),
            behaviour: behaviour(result),
        }
    }
}

/// A driver that draws nothing agrees with one that draws, as far as its pipeline shows.
fn behaviour(result: &TestResult) -> Option<String> {
    let effect = match (result.status, result.faults()) {
        (Status::Skip | Status::Error, _) => return None,
        _ if result.cannot_tell() => return None,
        _ if result.has_fault(Fault::NotConverted) => Fault::LumaOnly.to_string(),
        (_, Some(faults)) => faults.to_string(),
        (status, None) if status > Status::Fail || (status == Status::Fail && result.rules.is_empty()) => {
            status.to_string()
        }
        _ => "right".to_owned(),
    };
    Some(if result.rules.is_empty() { effect } else { format!("invalid, {effect}") })
}
