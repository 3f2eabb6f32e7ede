//! A least-recently-used cache of Vulkan objects.

use std::collections::HashMap;
use std::hash::Hash;
use std::rc::Rc;

use itertools::Itertools;

use super::failure::Result;

/// What a cached value costs.
pub trait Weigh {
    /// The device memory that it keeps alive.
    fn bytes(&self) -> u64 {
        0
    }
}

/// The memory that a cache keeps, unless it is given another limit: that of a few large frames.
const MAX_BYTES: u64 = 32 << 20;

/// Keeps the most recently used values, bounded in number and in memory.
///
/// Only `trim` drops a value, so whatever a submission looked up lives until that is called.
pub struct Cache<K, V> {
    capacity: usize,
    max_bytes: u64,
    entries: HashMap<K, (Rc<V>, u64)>,
    bytes: u64,
    clock: u64,
}

/// How much to keep between submissions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    Recent,
    Nothing,
}

impl<K: Eq + Hash, V: Weigh> Cache<K, V> {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, max_bytes: MAX_BYTES, entries: HashMap::new(), bytes: 0, clock: 0 }
    }

    /// For images of floats, of which one at 3840x2160 must fit.
    pub fn of_floats(capacity: usize) -> Self {
        Self { max_bytes: 160 << 20, ..Self::new(capacity) }
    }

    pub fn get_or_make(&mut self, key: K, make: impl FnOnce(&K) -> Result<V>) -> Result<Rc<V>> {
        self.clock += 1;
        if let Some((value, used)) = self.entries.get_mut(&key) {
            *used = self.clock;
            return Ok(value.clone());
        }
        let value = Rc::new(make(&key)?);
        self.bytes += value.bytes();
        self.entries.insert(key, (value.clone(), self.clock));
        Ok(value)
    }

    pub fn trim(&mut self, keep: Keep) {
        let (capacity, max_bytes) = if keep == Keep::Recent { (self.capacity, self.max_bytes) } else { (0, 0) };
        if self.entries.len() <= capacity && self.bytes <= max_bytes {
            return;
        }
        let newest_first = self.entries.drain().sorted_by_key(|(_, (_, used))| std::cmp::Reverse(*used));
        self.bytes = 0;
        // Trimming to below the capacity keeps this sort rare.
        for (key, entry) in newest_first {
            if self.entries.len() < capacity - capacity / 8 && self.bytes + entry.0.bytes() <= max_bytes {
                self.bytes += entry.0.bytes();
                self.entries.insert(key, entry);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Weigh for u64 {
        fn bytes(&self) -> u64 {
            *self
        }
    }

    fn touch(cache: &mut Cache<u32, u64>, key: u32, bytes: u64) {
        cache.get_or_make(key, |_| Ok(bytes)).unwrap();
    }

    fn keys(cache: &Cache<u32, u64>) -> Vec<u32> {
        cache.entries.keys().copied().sorted().collect()
    }

    #[test]
    fn the_least_recently_used_goes_and_only_when_trimmed() {
        let mut cache = Cache::new(2);
        for key in [1, 2, 1, 3] {
            touch(&mut cache, key, 0);
        }
        assert_eq!(keys(&cache), [1, 2, 3]);
        cache.trim(Keep::Recent);
        assert_eq!(keys(&cache), [1, 3]);
        cache.trim(Keep::Nothing);
        assert!(keys(&cache).is_empty());
    }

    #[test]
    fn memory_is_bounded_too() {
        let mut cache = Cache::new(100);
        for (key, bytes) in [(1, 1), (2, MAX_BYTES / 2), (3, MAX_BYTES / 2 + 1), (4, MAX_BYTES + 1)] {
            touch(&mut cache, key, bytes);
        }
        cache.trim(Keep::Recent);
        assert_eq!(keys(&cache), [1, 3]);
    }
}
