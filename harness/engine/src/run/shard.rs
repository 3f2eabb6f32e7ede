//! One machine's share of the tests.

use std::num::NonZero;

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::case::Test;
use crate::results::ShardRecord;

#[derive(Clone, Copy)]
pub struct Fraction {
    /// Which shard, from 1.
    pub number: NonZero<u32>,
    pub of: NonZero<u32>,
}

impl Fraction {
    /// `None` when the run is not sharded.
    pub fn shard(self) -> Result<Option<ShardRecord>> {
        let (number, of) = (self.number.get(), self.of.get());
        ensure!(number <= of, "--fraction-start {number} is past the last shard of --fraction {of}");
        Ok((of > 1).then_some(ShardRecord { number, of }))
    }

    /// This shard's tests, in their original order. The choice depends only on the tests' names.
    pub fn of<'a>(self, tests: &[Test<'a>]) -> Result<Vec<Test<'a>>> {
        let Some(ShardRecord { number, of }) = self.shard()? else { return Ok(tests.to_vec()) };
        // Shuffle the builds so that no shard gets just one compiler. Spread each build evenly, since it may be slow.
        let builds = tests.chunk_by(|one, other| std::ptr::eq(one.variant, other.variant)).flat_map(|tests| {
            let build = blake3::hash(format!("{}/{}", tests[0].case.name, tests[0].variant.label).as_bytes());
            tests.iter().map(move |test| (*build.as_bytes(), &test.scenario.name))
        });
        let deck = builds.zip(0..tests.len()).sorted_unstable().map(|(_, index)| index);
        Ok(deck.skip(number as usize - 1).step_by(of as usize).sorted().map(|index| tests[index]).collect())
    }
}
