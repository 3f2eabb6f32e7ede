//! A user's own shader, with no YAML: what is wrong with it, and cures that have been tried.

mod assume;
mod builds;
mod cases;
mod cure;
mod examine;
mod flags;
mod options;
mod pictures;
mod print;
mod rule_check;

use anyhow::{Context, Result};
use itertools::Itertools;

use chromacheck_compilers::Compilers;
use chromacheck_compilers::toolchain::Toolchain;
use chromacheck_engine::case::notes_on_tags;
use chromacheck_engine::executor::{Driver, Executor, Finder, SerialExecutor};
use chromacheck_engine::results::{Blame, Results, Status, TestResult};
use chromacheck_engine::run::{self, RunOptions, Work};
use chromacheck_engine::verdict::Ending;

use crate::embedded::EMBEDDED;
use crate::{output, report};
use builds::Builds;
use examine::{Examiner, rule_check_of};
use rule_check::{Entry, RuleChecker};

pub use options::{CheckOptions, OwnFlags};
pub use print::Printer;

/// Writes the results folder, and prints as it goes.
pub fn check(options: &CheckOptions, run: &RunOptions, toolchain: &Toolchain, printer: &Printer) -> Result<Results> {
    let shader = || options.path.display().to_string();
    let builds = Builds::new(options, toolchain).with_context(shader)?;
    builds.notes.iter().for_each(|note| println!("note: {note}"));
    let compilers = &Compilers::with_reuse(toolchain, run.timeout, run.reuse());
    let checker = RuleChecker { path: &options.path, compilers };
    let entries = checker.entries(&builds, &options.ycbcr).with_context(shader)?;

    let drivers = Finder::new(toolchain, run.driver.validation, run.timeout).choose(&run.driver)?;
    let executors = drivers.iter().map(|driver| Executor::new(toolchain, compilers, driver, run.timeout)).collect_vec();
    let mut serials = executors.iter().map(SerialExecutor::new).collect_vec();
    let drafts: Vec<_> = entries.iter().map(|it| cases::draft(it, &builds, options, &mut serials[0])).try_collect()?;
    notes_on_tags(drafts.iter().flat_map(|draft| &*draft.scenarios)).iter().for_each(|note| println!("note: {note}"));
    let suite = &cases::suite(&drafts, options)?;
    if let Some(path) = &options.save_case {
        cases::save(&drafts, options, path)?;
        println!("note: the case is saved as {}", path.display());
    }
    let tests = &suite.tests().collect_vec();
    let mut results = run::execute(
        Work { toolchain, compilers, suite, tests, embedded: &EMBEDDED, is_built_in: false },
        run,
        &report::TerminalReporter::default(),
    )?;
    results.run.notes.iter().filter(|note| *note != run::NO_GPU).for_each(|note| println!("note: {note}"));
    let subjects = || entries.iter().zip(&suite.cases);
    for (entry, case) in subjects() {
        let skipped = results.results.iter_mut().filter(|it| it.case() == case.name && it.status == Status::Skip);
        // Tests that the `--skips` list leaves out have no baseline outcome, and stay skipped.
        skipped
            .filter(|result| result.baseline_outcome.is_some())
            .for_each(|result| apply_rules_to_skipped(result, entry, &drivers));
    }
    report::write_folder(&results, &run.out)?;

    let mut examiner = Examiner { checker, devices: results.environment.devices.clone(), serials, run };
    for (entry, case) in subjects() {
        let own = results.results.iter().filter(|result| result.case() == case.name);
        let order = |result: &&TestResult| case.variants.iter().position(|it| it.compiler == result.compiler);
        printer.write(&mut output::stdout(), &examiner.examine(entry, case, own.sorted_by_key(order).collect())?)?;
    }
    Ok(results)
}

/// Applies the rules to a skipped test. They need no device, so a missing device feature does not excuse the shader.
fn apply_rules_to_skipped(result: &mut TestResult, entry: &Entry, drivers: &[Driver]) {
    let Some(rule_check) = rule_check_of(entry, result) else { return };
    let lacks_stage = drivers.iter().any(|driver| driver.device.lacks_stage(entry.source.stage).is_some());
    if result.ending.is_none() && result.rules.is_empty() && (lacks_stage || !rule_check.diagnostics.is_empty()) {
        let ending = Ending::NotRendered(std::mem::take(&mut result.message));
        (result.ending, result.message) = (ending.special(false), ending.message());
    }
    if !rule_check.diagnostics.is_empty() {
        result.rules = rule_check.diagnostics.iter().map(|it| it.finding.rule.to_string()).unique().collect();
        (result.status, result.blame, result.baseline_outcome) = (Status::Fail, Some(Blame::Shader), None);
    }
}
