//! A run of tests that have only a name, and that the caller carries out. They need no device and no compiler.

use std::sync::Mutex;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::expectations::Expectations;
use super::journal::Journal;
use super::lists::Patterns;
use super::{Reporter, ResultsFolder, RunOptions, resume, stale};
use crate::executor::Artifacts;
use crate::results::{BaselineOutcome, Environment, Results, RunRecord, Subject, TestResult};
use crate::verdict::{Ending, result_of};

pub struct ListedWork<'a> {
    pub subject: Subject,
    /// What heads the results' column, where a run of cases has the compiler.
    pub column: &'a str,
    /// Every test that there is.
    pub all: &'a [String],
    /// The selected tests, before the skips list and the shard are applied.
    pub selected: &'a [String],
    /// Whatever else the results depend on. Shards and resumed runs must agree on it.
    pub setting: &'a str,
    /// An error stops the run.
    pub carry_out: &'a (dyn Fn(&str, &Artifacts) -> Result<TestResult> + Sync),
    /// What is known of the run as a whole once its tests have ended.
    pub notes: &'a dyn Fn() -> Vec<String>,
}

/// Runs the tests, applies the baseline and writes the results folder, as [`super::execute`] does for cases.
pub fn execute_listed(
    work: ListedWork,
    options: &RunOptions,
    folder: &ResultsFolder,
    reporter: &dyn Reporter,
) -> Result<Results> {
    let (flakes, skips) = (Patterns::read(&options.flakes)?, Patterns::read(&options.skips)?);
    let share = options.fraction.of_list(work.selected)?;
    options.fraction.require_tests(share.len(), work.selected.len(), options.allow_empty)?;
    let (excused, tests): (Vec<_>, Vec<_>) = share.into_iter().partition(|name| skips.matches(name));
    let wanted = work.selected.iter().filter(|name| !skips.matches(name)).join("\n");
    let digest = blake3::hash(format!("{}\n{wanted}", work.setting).as_bytes()).to_hex()[..16].to_owned();

    let mut results = Results::new(Environment::new(Vec::new(), Vec::new()));
    results.run = RunRecord { suite: digest, ..options.record(work.subject.clone())? };
    let expectations = Expectations::of_list(work.all, options, &flakes, &mut results.run)?;
    results.run.notes.extend([&skips, &flakes].into_iter().filter_map(|list| stale::note_on_list(list, work.all)));
    reporter.planned(&results, false)?;

    let journal = Journal::begin(folder, &mut results, options.resume.then_some(resume))?;
    reporter.began(&folder.path, tests.len(), Some(results.results.len()).filter(|&done| done > 0));
    results.results.iter_mut().for_each(|result| expectations.apply(result));
    reporter.tests_finished(&results.results);
    let rest = tests.iter().filter(|name| !results.results.iter().any(|done| done.name == ***name)).collect_vec();

    let artifacts = Artifacts { folder: folder.path.clone(), policy: options.images };
    let (carry_out, column) = (work.carry_out, work.column);
    let in_column = |result| TestResult { compiler: column.to_owned(), ..result };
    let state = Mutex::new((rest.into_iter(), &mut results));
    let next = || {
        let (rest, results) = &mut *state.lock().unwrap();
        rest.next().filter(|_| !results.run.has_broken_down && !has_enough_failures(results, options))
    };
    let run_one = |name: &str| {
        let ended = carry_out(name, &artifacts).map(in_column);
        let (_, results) = &mut *state.lock().unwrap();
        let stored = ended.and_then(|mut result| {
            expectations.apply(&mut result);
            journal.append(None, std::slice::from_ref(&result))?;
            reporter.tests_finished(std::slice::from_ref(&result));
            results.results.push(result);
            Ok(())
        });
        if let Err(error) = stored {
            results.run.has_broken_down = true;
            results.run.stopped = Some(format!("the run broke down, and --resume takes it up again: {error:#}"));
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..options.threads().min(tests.len()) {
            scope.spawn(|| std::iter::from_fn(next).for_each(|name| run_one(name)));
        }
    });
    reporter.ended();

    if results.results.len() < tests.len() {
        results.run.stopped.get_or_insert(format!("--max-fails {} was reached", options.max_fails));
    }
    let skipped = |name: &String| result_of(name.clone(), Ending::Skipped("the skips list has it".to_owned()).into());
    results.results.extend(excused.into_iter().map(skipped).map(in_column));
    results.run.notes.extend((work.notes)());
    results.tidy();
    journal.finish(&results, reporter).context("the run cannot be saved; once that is mended, --resume finishes it")?;
    Ok(results)
}

fn has_enough_failures(results: &Results, options: &RunOptions) -> bool {
    let unexpected = results.results.iter().filter(|it| it.baseline_outcome() == BaselineOutcome::Unexpected).count();
    (1..=unexpected).contains(&options.max_fails)
}
