//! What the page knows of every test when it opens: four numbers, each an index into a table.

use std::collections::HashMap;
use std::hash::Hash;

use serde::{Serialize, Serializer};

use chromacheck_engine::results::{BuildRecord, Results, Subject, TestResult};

use super::details::{PER_FILE, PerFile};
use super::device::{Device, devices};
use super::outcome::Outcome;
use crate::causes::{Causes, Standing};
use crate::table::status_words;

/// What follows the verdict.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    Causes,
    /// The causes, and then the table of `play`.
    Charts,
    Inspections,
    Screenshot,
}

impl Answer {
    pub fn of(results: &Results) -> Self {
        match results.run.subject {
            Some(Subject::Screenshot(_)) => Self::Screenshot,
            Some(Subject::Player(_)) => Self::Charts,
            _ if !results.inspections.is_empty() => Self::Inspections,
            _ => Self::Causes,
        }
    }
}

/// `page/types.d.ts` describes it to the page.
#[derive(Serialize)]
pub struct Summary<'a> {
    answer: Answer,
    /// From the least serious.
    statuses: Vec<&'static str>,
    per_file: PerFile,
    devices: Vec<Device<'a>>,
    builds: Table<Build<'a>>,
    /// What follows a build's prefix in a test's name.
    tails: Table<&'a str>,
    /// What a search should find a build by: its case's description, and its advice.
    texts: Table<(&'a str, &'a [String])>,
    /// That of each cause.
    standings: Vec<Standing>,
    outcomes: Table<Outcome>,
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
    texts: usize,
    /// Its index among the results' builds.
    record: Option<usize>,
}

impl<'a> Summary<'a> {
    pub fn of(results: &'a Results, causes: &Causes) -> Self {
        let mut summary = Self {
            answer: Answer::of(results),
            statuses: status_words(),
            per_file: PER_FILE,
            devices: devices(results),
            builds: Table::new(),
            tails: Table::new(),
            texts: Table::new(),
            standings: causes.all.iter().map(|cause| cause.standing).collect(),
            outcomes: Table::new(),
            columns: Columns::default(),
        };
        let records: HashMap<_, _> =
            results.builds.iter().enumerate().map(|(at, (name, it))| (name, (at, it))).collect();
        for (result, &cause) in results.results.iter().zip(&causes.of_test) {
            let outcome = Outcome::of(result, cause, results.run.is_inquiry());
            summary.add(result, outcome, records.get(&result.build).copied());
        }
        summary
    }

    fn add(&mut self, result: &'a TestResult, outcome: Outcome, record: Option<(usize, &'a BuildRecord)>) {
        let TestResult { name, build, compiler, device, .. } = result;
        let has_prefix = !build.is_empty() && name.starts_with(build);
        let (prefix, tail) =
            name.split_at(if has_prefix { build.len() } else { name.rfind('/').unwrap_or(name.len()) });
        let texts = self.texts.index(record.map_or(("", &[]), |(_, record)| (&record.description, &record.advice)));
        let device = self.devices.iter().position(|it| it.name == device).expect("every result's device is listed");
        self.columns.build.push(self.builds.index(Build { prefix, compiler, texts, record: record.map(|(at, _)| at) }));
        self.columns.tail.push(self.tails.index(tail));
        self.columns.device.push(device);
        self.columns.outcome.push(self.outcomes.index(outcome));
    }
}

/// Distinct values, in the order of first use.
struct Table<Value> {
    indices: HashMap<Value, usize>,
    values: Vec<Value>,
    /// The index that was given last. Sorted tests come in long runs of one value.
    last: usize,
}

impl<Value: Clone + Eq + Hash> Table<Value> {
    fn new() -> Self {
        Self { indices: HashMap::new(), values: Vec::new(), last: 0 }
    }

    fn index(&mut self, value: Value) -> usize {
        if self.values.get(self.last) != Some(&value) {
            self.last = *self.indices.entry(value).or_insert_with_key(|value| {
                self.values.push(value.clone());
                self.values.len() - 1
            });
        }
        self.last
    }
}

impl<Value: Serialize> Serialize for Table<Value> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.values.serialize(to)
    }
}
