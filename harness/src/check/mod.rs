//! A user's own shader, with no YAML: what is wrong with it, and cures that have been tried.

mod builds;
mod cases;
mod cure;
mod flags;
mod options;
mod pictures;
mod print;
mod survey;

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::case::{Case, Test};
use crate::compile::Compilers;
use crate::results::{Blame, DeviceRecord, Results, Status, TestResult};
use crate::run::{self, RunOptions, Work};
use crate::runner::{Bench, Driver, Finder, Runner};
use crate::toolchain::Toolchain;
use crate::verdict::{INCONCLUSIVE, NOT_RENDERED};
use crate::{output, report};
use builds::Builds;
use cure::{Cure, Patient, Sick};
use survey::{Entry, Survey, Surveyor};

pub use options::CheckOptions;
pub use print::Printer;

/// All that is known of one entry point.
pub struct Examined<'a> {
    entry: &'a Entry,
    case: &'a Case,
    results: Vec<&'a TestResult>,
    /// For each result, how its picture stands to the others.
    pictures: Vec<String>,
    /// `None` when there is nothing to cure.
    cures: Option<Vec<Cure>>,
    /// Of the first compiler that passes.
    host_setup: Option<(String, Vec<String>)>,
}

/// The picture proves nothing.
pub fn is_inconclusive(result: &TestResult) -> bool {
    result.status == Status::Error && result.message.starts_with(INCONCLUSIVE)
}

/// It cannot be run alone, and keeps the rules.
pub fn is_checked_by_rule(result: &TestResult) -> bool {
    result.status == Status::Skip && result.message.starts_with(NOT_RENDERED)
}

/// Writes the results folder, and prints as it goes.
pub fn check(options: &CheckOptions, run: &RunOptions, toolchain: &Toolchain, printer: &Printer) -> Result<Results> {
    let shader = || options.path.display().to_string();
    let builds = Builds::new(options, toolchain).with_context(shader)?;
    builds.notes.iter().for_each(|note| println!("note: {note}"));
    let compilers = &Compilers::new(toolchain, run.timeout);
    let surveyor = Surveyor { path: &options.path, compilers };
    let entries = surveyor.entries(&builds, &options.ycbcr).with_context(shader)?;

    let drivers = Finder::new(toolchain, run.driver.validation, run.timeout).choose(&run.driver)?;
    let runners = drivers.iter().map(|driver| Runner::new(toolchain, compilers, driver, run.timeout)).collect_vec();
    let mut benches = runners.iter().map(Bench::new).collect_vec();
    let drafts: Vec<_> = entries.iter().map(|it| cases::draft(it, &builds, options, &mut benches[0])).try_collect()?;
    let suite = &cases::suite(&drafts, options)?;
    if let Some(path) = &options.save_case {
        cases::save(&drafts, options, path)?;
        println!("note: the case is saved as {}", path.display());
    }
    let tests = &suite.tests().collect_vec();
    let mut results = run::execute(Work { toolchain, compilers, suite, tests, is_built_in: false }, run)?;
    let subjects = || entries.iter().zip(&suite.cases);
    for (entry, case) in subjects() {
        let skipped = results.results.iter_mut().filter(|it| it.case() == case.name && it.status == Status::Skip);
        // Those that the skips list excuses have no standing.
        skipped
            .filter(|result| result.standing.is_some())
            .for_each(|result| hold_to_the_rules(result, entry, &drivers));
    }
    report::write_folder(&results, &run.out)?;

    let mut lab = Lab { surveyor, devices: results.environment.devices.clone(), benches, run };
    for (entry, case) in subjects() {
        let own = results.results.iter().filter(|result| result.case() == case.name);
        let order = |result: &&TestResult| case.variants.iter().position(|it| it.compiler == result.compiler);
        printer.write(&mut output::stdout(), &lab.examine(entry, case, own.sorted_by_key(order).collect())?)?;
    }
    Ok(results)
}

fn survey_of<'a>(entry: &'a Entry, result: &TestResult) -> Option<&'a Survey> {
    entry.builds.iter().find(|(variant, _)| variant.compiler == result.compiler)?.1.as_ref()
}

/// The rules need no device, so what this one lacks does not excuse a shader from them.
fn hold_to_the_rules(result: &mut TestResult, entry: &Entry, drivers: &[Driver]) {
    let Some(survey) = survey_of(entry, result) else { return };
    let lacks_stage = drivers.iter().any(|driver| driver.device.lacks_stage(entry.source.stage).is_some());
    if !result.message.starts_with(NOT_RENDERED) && (lacks_stage || !survey.diagnostics.is_empty()) {
        result.message = format!("{NOT_RENDERED}: {}", result.message);
    }
    if !survey.diagnostics.is_empty() {
        result.rules = survey.diagnostics.iter().map(|it| it.finding.rule.to_string()).unique().collect();
        (result.status, result.blame, result.standing) = (Status::Fail, Some(Blame::Shader), None);
    }
}

/// Where further renders are made, on the device that gave each result.
struct Lab<'a> {
    surveyor: Surveyor<'a>,
    devices: Vec<DeviceRecord>,
    /// One for each device.
    benches: Vec<Bench<'a>>,
    run: &'a RunOptions,
}

impl Lab<'_> {
    fn examine<'e>(&mut self, entry: &'e Entry, case: &'e Case, results: Vec<&'e TestResult>) -> Result<Examined<'e>> {
        let Self { surveyor, devices, benches, run } = self;
        let device = |result: &TestResult| devices.iter().position(|it| it.name == result.device).unwrap_or(0);
        let test =
            |result: &TestResult| -> Option<Test> { case.tests().find(|it| it.variant.compiler == result.compiler) };
        let picture = |result: &&'e TestResult| {
            let is_wanted = results.len() > 1 && result.max_error.is_some();
            let drawn = test(result).filter(|_| is_wanted).and_then(|test| benches[device(result)].picture(test));
            (result.compiler.as_str(), drawn)
        };
        let pictures = pictures::compared(&results.iter().map(picture).collect_vec());
        let host_setup = results
            .iter()
            .find(|result| result.status == Status::Pass)
            .and_then(|result| Some((result.compiler.clone(), benches[device(result)].host_setup(test(result)?)?)));
        let curable = results.iter().filter(|result| !result.rules.is_empty() || result.blame == Some(Blame::Driver));
        let sick = curable.unique_by(|result| &result.compiler).filter_map(|&result| {
            Some(Sick { variant: test(result)?.variant, survey: survey_of(entry, result)?, result })
        });
        let patient = Patient { case, sick: sick.collect(), surveyor };
        let cures =
            patient.sick.first().map(|sick| patient.cures(&mut benches[device(sick.result)], &run.out.join("cures")));
        Ok(Examined { entry, case, pictures, host_setup, cures: cures.transpose()?, results })
    }
}
