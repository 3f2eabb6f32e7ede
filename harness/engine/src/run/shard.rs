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
    /// `None` for the whole.
    pub fn shard(self) -> Result<Option<ShardRecord>> {
        let (number, of) = (self.number.get(), self.of.get());
        ensure!(number <= of, "--fraction-start {number} is past the last shard of --fraction {of}");
        Ok((of > 1).then_some(ShardRecord { number, of }))
    }

    /// In their own order. Which they are depends on the names alone.
    pub fn of<'a>(self, tests: &[Test<'a>]) -> Result<Vec<Test<'a>>> {
        let Some(ShardRecord { number, of }) = self.shard()? else { return Ok(tests.to_vec()) };
        // Builds are shuffled, lest a shard get one compiler, and each build is dealt out evenly, since it may be slow.
        let place = |Test { case, variant, scenario }: Test<'a>| {
            let build = blake3::hash(format!("{}/{}", case.name, variant.label).as_bytes());
            (*build.as_bytes(), &scenario.name)
        };
        let deck = (0..tests.len()).sorted_by_cached_key(|&index| place(tests[index]));
        Ok(deck.skip(number as usize - 1).step_by(of as usize).sorted().map(|index| tests[index]).collect())
    }
}
