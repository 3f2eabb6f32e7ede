//! What the page knows of every test when it opens: four numbers, each an index into a table.

use std::collections::HashMap;
use std::hash::Hash;

use serde::{Serialize, Serializer};

use chromacheck_engine::results::{BaselineOutcome, Environment, Results, Status, TestResult};

use super::cause::Cause;
use super::details::{PER_FILE, PerFile};
use crate::report::table::status_words;

#[derive(Serialize)]
pub struct Summary<'a> {
    environment: &'a Environment,
    /// Failures of the run other than those of its tests.
    problems: Vec<String>,
    notes: Vec<String>,
    /// From the least serious.
    statuses: Vec<&'static str>,
    /// That no pixel was judged, where that is so.
    undrawn: Option<String>,
    per_file: PerFile,
    builds: Table<Build<'a>>,
    /// What follows a build's prefix in a test's name.
    tails: Table<&'a str>,
    devices: Table<&'a str>,
    causes: Table<Cause<'a>>,
    outcomes: Table<TestState>,
    columns: Columns,
}

#[derive(Default, Serialize)]
struct Columns {
    build: Vec<usize>,
    tail: Vec<usize>,
    device: Vec<usize>,
    outcome: Vec<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct Build<'a> {
    prefix: &'a str,
    compiler: &'a str,
    /// Its index among the results' builds.
    record: Option<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct TestState {
    cause: usize,
    /// `None` where it follows from the status.
    baseline_outcome: Option<BaselineOutcome>,
    unexpected: bool,
}

impl<'a> Summary<'a> {
    pub fn of(results: &'a Results) -> Self {
        let mut summary = Self {
            environment: &results.environment,
            problems: problems(results),
            notes: notes(results),
            statuses: status_words(),
            undrawn: results.note_on_pixels(),
            per_file: PER_FILE,
            builds: Table::new(),
            tails: Table::new(),
            devices: Table::new(),
            causes: Table::new(),
            outcomes: Table::new(),
            columns: Columns::default(),
        };
        let records: HashMap<&String, usize> = results.builds.keys().zip(0..).collect();
        for result in &results.results {
            summary.add(result, records.get(&result.build).copied());
        }
        summary
    }

    fn add(&mut self, result: &'a TestResult, record: Option<usize>) {
        let TestResult { name, build, compiler, device, status, .. } = result;
        let has_prefix = !build.is_empty() && name.starts_with(build);
        let (prefix, tail) =
            name.split_at(if has_prefix { build.len() } else { name.rfind('/').unwrap_or(name.len()) });
        let cause = Cause::of(result);
        let baseline_outcome = result.baseline_outcome();
        let is_plain =
            baseline_outcome == if status.is_bad() { BaselineOutcome::Unexpected } else { BaselineOutcome::Expected };
        let outcome = TestState {
            cause: self.causes.index_by(cause.in_general(), cause),
            baseline_outcome: (!is_plain).then_some(baseline_outcome),
            unexpected: baseline_outcome.fails_the_run(),
        };
        self.columns.build.push(self.builds.index(Build { prefix, compiler, record }));
        self.columns.tail.push(self.tails.index(tail));
        self.columns.device.push(self.devices.index(device));
        self.columns.outcome.push(self.outcomes.index(outcome));
    }
}

fn problems(results: &Results) -> Vec<String> {
    let Results { run, .. } = results;
    let stopped = run.stopped.iter().map(|reason| format!("Some tests have no result: {reason}"));
    let teardown = run.teardown.iter().map(|text| format!("As the device was closed, the layers said: {text}"));
    let is_idle = |own: &Vec<&TestResult>| own.iter().all(|it| matches!(it.status, Status::Skip | Status::Error));
    let idle = results.by_device().into_iter().filter(|own| !run.may_be_empty && is_idle(own)).map(|own| {
        format!("No test was carried out{}.", own.first().map(|it| format!(" on {}", it.device)).unwrap_or_default())
    });
    stopped.chain(teardown).chain(idle).collect()
}

fn notes(Results { run, .. }: &Results) -> Vec<String> {
    let shard = run.shard.map(|shard| format!("This is shard {} of {}.", shard.number, shard.of));
    let baselines = run.baselines.iter().map(|baseline| {
        let stale = match baseline.stale.len() {
            0 => String::new(),
            count => format!(" Names in it that match no test: {count}."),
        };
        format!("Baseline for {}: {}.{stale}", baseline.device, baseline.source)
    });
    shard.into_iter().chain(baselines).chain(run.notes.iter().cloned()).collect()
}

/// Each value once, in the order of first use.
struct Table<T> {
    indices: HashMap<T, usize>,
    values: Vec<T>,
}

impl<T: Clone + Eq + Hash> Table<T> {
    fn new() -> Self {
        Self { indices: HashMap::new(), values: Vec::new() }
    }

    fn index(&mut self, value: T) -> usize {
        self.index_by(value.clone(), value)
    }

    /// The index for `key`. Only the first value given for each key is stored.
    fn index_by(&mut self, key: T, value: T) -> usize {
        *self.indices.entry(key).or_insert_with(|| {
            self.values.push(value);
            self.values.len() - 1
        })
    }
}

impl<T: Serialize> Serialize for Table<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.values.serialize(to)
    }
}
