//! What a run as a whole comes to. The exit code and the page both follow from it.

use chromacheck_engine::results::{Results, Status, TestResult};

#[derive(Clone, Debug, PartialEq)]
pub enum Conclusion {
    AsExpected,
    Unexpected,
    /// The run broke down, or nothing was carried out on one of its devices. Holds the reason.
    NoVerdict(String),
}

impl Conclusion {
    pub fn of(results: &Results) -> Self {
        let run = &results.run;
        if let Some(reason) = run.stopped.as_ref().filter(|_| run.has_broken_down) {
            return Self::NoVerdict(format!("the run broke down, and --resume takes it up again: {reason}"));
        }
        let idleness = |own: &Vec<&TestResult>| {
            let place = own.first().map(|result| format!(" on {}", result.device)).unwrap_or_default();
            if own.iter().all(|result| result.status == Status::Skip) {
                // With --max-fails, a device may never have come to a test that it can run.
                let is_excused = run.may_be_empty || run.stopped.is_some();
                (!is_excused).then(|| format!("no test ran{place}: all were skipped (--allow-empty accepts that)"))
            } else {
                let is_idle = own.iter().all(|result| matches!(result.status, Status::Skip | Status::Error));
                is_idle.then(|| format!("no test could be carried out{place}"))
            }
        };
        if let Some(reason) = results.by_device().iter().find_map(idleness) {
            return Self::NoVerdict(reason);
        }
        let has_failures = results.results.iter().any(|result| result.baseline_outcome().fails_the_run());
        if has_failures || !run.has_ended_cleanly() { Self::Unexpected } else { Self::AsExpected }
    }
}
