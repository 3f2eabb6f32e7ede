//! Helpers shared by the unit tests.

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// Checks a property on the same 200 inputs every time.
pub fn property<S: Strategy>(inputs: S, check: impl Fn(S::Value)) {
    let config = Config { cases: 200, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&inputs, |input| {
        check(input);
        Ok(())
    });
    outcome.unwrap();
}

/// `bytes` with some of them overwritten, and perhaps cut short.
pub fn damaged(bytes: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let edits = proptest::collection::vec((0..bytes.len(), proptest::num::u8::ANY), 0..4);
    (edits, 0..bytes.len() * 3).prop_map(move |(edits, length)| {
        let mut bytes = bytes.clone();
        for (at, byte) in edits {
            bytes[at] = byte;
        }
        bytes.truncate(length);
        bytes
    })
}

/// `None`, after saying so, when a program that a test needs is missing. With CI=true that fails the test.
pub fn or_skip<T>(found: anyhow::Result<T>) -> Option<T> {
    let skip = |missing: &anyhow::Error| {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "{missing}");
        eprintln!("skipped: {missing}");
    };
    found.inspect_err(skip).ok()
}
