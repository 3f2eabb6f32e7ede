//! What a result means, given what was known beforehand.

use chromacheck_core::model::words::words;

words! {
    /// A result, held against the baseline and the lists. The later, the more it matters.
    pub enum BaselineOutcome as "standing" {
        Expected = "expected",
        /// A failure that the baseline has.
        Known = "known",
        KnownFlake = "known-flake",
        /// Better than the baseline says, which is then out of date.
        Improved = "improved",
        /// It gave two different results, and the flakes list does not have it.
        Flake = "flake",
        Unexpected = "unexpected",
    }
}

impl BaselineOutcome {
    /// Whether it turns the run red.
    pub fn fails_the_run(self) -> bool {
        self >= Self::Improved
    }
}
