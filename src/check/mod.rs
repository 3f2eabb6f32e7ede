//! A user's own shader, with no YAML: what is wrong with it, and cures that have been tried.

mod builds;
mod cases;
mod cure;
mod flags;
mod options;
mod pictures;
mod print;
mod rule_check;

use anyhow::{Context, Result};
use itertools::Itertools;

use chromacheck_compilers::Compilers;
use chromacheck_compilers::toolchain::Toolchain;
use chromacheck_engine::case::{Case, Test};
use chromacheck_engine::executor::{Driver, Executor, Finder, SerialExecutor};
use chromacheck_engine::results::{Blame, DeviceRecord, Results, Status, TestResult};
use chromacheck_engine::run::{self, RunOptions, Work};
use chromacheck_engine::verdict::Ending;

use crate::embedded::EMBEDDED;
use crate::{output, report};
use builds::Builds;
use cure::{Cure, CureSearch, FailingBuild};
use rule_check::{Entry, RuleCheck, RuleChecker};

pub use options::{CheckOptions, OwnFlags};
pub use print::Printer;

/// All that is known of one entry point.
pub struct Examined<'a> {
    entry: &'a Entry,
    case: &'a Case,
    results: Vec<&'a TestResult>,
    /// For each result, how its picture compares with the others.
    pictures: Vec<String>,
    /// `None` when there is nothing to cure.
    cures: Option<Vec<Cure>>,
    /// The first compiler that passes, and the host set-up that it passed with.
    host_setup: Option<(String, Vec<String>)>,
}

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
    let subjects = || entries.iter().zip(&suite.cases);
    for (entry, case) in subjects() {
        let skipped = results.results.iter_mut().filter(|it| it.case() == case.name && it.status == Status::Skip);
        // Tests that the `--skips` list leaves out have no baseline outcome, and stay skipped.
        skipped
            .filter(|result| result.baseline_outcome.is_some())
            .for_each(|result| hold_to_the_rules(result, entry, &drivers));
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

fn rule_check_of<'a>(entry: &'a Entry, result: &TestResult) -> Option<&'a RuleCheck> {
    entry.builds.iter().find(|(variant, _)| variant.compiler == result.compiler)?.1.as_ref()
}

/// Applies the rules to a skipped test. They need no device, so a missing device feature does not excuse the shader.
fn hold_to_the_rules(result: &mut TestResult, entry: &Entry, drivers: &[Driver]) {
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

/// Makes the extra renders for comparing pictures and trying cures, on the device that gave each result.
struct Examiner<'a> {
    checker: RuleChecker<'a>,
    devices: Vec<DeviceRecord>,
    /// One for each device.
    serials: Vec<SerialExecutor<'a>>,
    run: &'a RunOptions,
}

impl Examiner<'_> {
    fn examine<'e>(&mut self, entry: &'e Entry, case: &'e Case, results: Vec<&'e TestResult>) -> Result<Examined<'e>> {
        let Self { checker, devices, serials, run } = self;
        let device = |result: &TestResult| devices.iter().position(|it| it.name == result.device).unwrap_or(0);
        let test =
            |result: &TestResult| -> Option<Test> { case.tests().find(|it| it.variant.compiler == result.compiler) };
        let picture = |result: &&'e TestResult| {
            let is_wanted = results.len() > 1 && result.max_error.is_some();
            let drawn = test(result).filter(|_| is_wanted).and_then(|test| serials[device(result)].picture(test));
            (result.compiler.as_str(), drawn)
        };
        let pictures = pictures::compared(&results.iter().map(picture).collect_vec());
        let host_setup = results
            .iter()
            .find(|result| result.status == Status::Pass)
            .and_then(|result| Some((result.compiler.clone(), serials[device(result)].host_setup(test(result)?)?)));
        let curable = results.iter().filter(|result| !result.rules.is_empty() || result.blame == Some(Blame::Driver));
        let failing = curable.unique_by(|result| &result.compiler).filter_map(|&result| {
            Some(FailingBuild { variant: test(result)?.variant, rule_check: rule_check_of(entry, result)?, result })
        });
        let search = CureSearch { case, failing: failing.collect(), checker };
        let cures = search
            .failing
            .first()
            .map(|failing| search.cures(&mut serials[device(failing.result)], &run.out.join("cures")));
        Ok(Examined { entry, case, pictures, host_setup, cures: cures.transpose()?, results })
    }
}
