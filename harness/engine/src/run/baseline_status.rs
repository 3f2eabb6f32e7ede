//! The statuses that a baseline can give a test, in deqp-runner's spellings.

use chromacheck_core::model::words::words;

use crate::results::Status;

words! {
    /// The status that a baseline line expects of a test.
    pub enum BaselineStatus as "status" {
        Pass = "Pass" | "UnexpectedImprovement(Pass)",
        Warn = "Warn" | "UnexpectedImprovement(Warn)",
        Skip = "Skip" | "Missing" | "UnexpectedImprovement(Skip)",
        Fail = "Fail" | "UnexpectedImprovement(Fail)",
        Crash = "Crash",
        Timeout = "Timeout",
        AnyFailure = "ExpectedFail",
        Flake = "Flake" | "KnownFlake",
    }
}

impl BaselineStatus {
    pub fn covers(self, status: Status) -> bool {
        match self {
            Self::Pass => status == Status::Pass,
            Self::Warn => status == Status::Warn,
            Self::Skip => status == Status::Skip,
            Self::Fail => status == Status::Fail,
            Self::Crash => status == Status::Crash,
            Self::Timeout => status == Status::Timeout,
            // deqp-runner writes ExpectedFail for a known warning too.
            Self::AnyFailure => status > Status::Pass,
            Self::Flake => false,
        }
    }
}
