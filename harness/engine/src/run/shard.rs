//! One machine's share of the tests.

use std::collections::BTreeMap;
use std::num::NonZero;

use anyhow::{Result, ensure};
use itertools::Itertools;

use chromacheck_case::Test;

use crate::results::ShardRecord;

#[derive(Clone, Copy)]
pub struct Fraction {
    /// Which shard, from 1.
    pub number: NonZero<u32>,
    pub of: NonZero<u32>,
}

impl Default for Fraction {
    fn default() -> Self {
        Self { number: NonZero::<u32>::MIN, of: NonZero::<u32>::MIN }
    }
}

impl Fraction {
    /// `None` when the run is not sharded.
    pub fn shard(self) -> Result<Option<ShardRecord>> {
        let (number, of) = (self.number.get(), self.of.get());
        ensure!(number <= of, "--fraction-start {number} is past the last shard of --fraction {of}");
        Ok((of > 1).then_some(ShardRecord { number, of }))
    }

    /// Fails if this shard has none of `all` tests.
    pub(super) fn require_tests(self, own: usize, all: usize, allow_empty: bool) -> Result<()> {
        let cause = format!("this shard has no test, since there are only {all} in all (--allow-empty accepts that)");
        ensure!(allow_empty || own > 0, cause);
        Ok(())
    }

    /// This shard's part of a list whose order is the same on every machine.
    pub fn of_list<T>(self, all: &[T]) -> Result<Vec<&T>> {
        self.shard()?;
        Ok(all.iter().skip(self.number.get() as usize - 1).step_by(self.of.get() as usize).collect())
    }

    /// This shard's tests, in their original order. The choice depends only on the tests' names.
    pub fn of<'a>(self, tests: &[Test<'a>]) -> Result<Vec<Test<'a>>> {
        let Some(ShardRecord { number, of }) = self.shard()? else { return Ok(tests.to_vec()) };
        // Shuffle the builds so that no shard gets just one compiler. Spread each build evenly, since it may be slow.
        let mut builds: BTreeMap<[u8; 32], Vec<usize>> = BTreeMap::new();
        let mut next = 0..tests.len();
        for tests in tests.chunk_by(|one, other| std::ptr::eq(one.variant, other.variant)) {
            let build = blake3::hash(format!("{}/{}", tests[0].case.name, tests[0].variant.label).as_bytes());
            builds.entry(build.into()).or_default().extend(next.by_ref().take(tests.len()));
        }
        builds.values_mut().for_each(|build| build.sort_by_key(|&index| &tests[index].scenario.name));
        let deck = builds.into_values().flatten();
        Ok(deck.skip(number as usize - 1).step_by(of as usize).sorted().map(|index| tests[index]).collect())
    }
}
