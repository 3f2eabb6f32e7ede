//! Tests one at a time, for a caller that has a clock and threads of its own.

use anyhow::Result;

use super::Runner;
use super::gpu::Gpu;
use crate::case::Test;
use crate::results::TestResult;

impl Runner<'_> {
    /// The function keeps its worker warm from one test to the next.
    pub fn singly(&self) -> impl FnMut(Test) -> Result<TestResult> {
        let mut gpu = Gpu::new(self.driver, self.timeout);
        move |test| Ok(self.execute(&[test], &mut gpu)?.results.remove(0))
    }
}
