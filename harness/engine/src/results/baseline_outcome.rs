//! What a result means, given what was known beforehand.

use chromacheck_core::model::words::words;

words! {
    /// How a result compares with the baseline and the skips and flakes lists, from least to most serious.
    pub enum BaselineOutcome as "standing" {
        Expected = "expected",
        /// A failure that the baseline lists.
        Known = "known",
        KnownFlake = "known-flake",
        /// Better than the baseline says, which is then out of date.
        Improved = "improved",
        /// The test gave two different results, and is not in the flakes list.
        Flake = "flake",
        Unexpected = "unexpected",
    }
}

impl BaselineOutcome {
    /// Whether it makes the run fail.
    pub fn fails_the_run(self) -> bool {
        self >= Self::Improved
    }
}
