//! What `check` adds to a run's results: pictures compared across compilers, the host's set-up, and cures.

use anyhow::Result;
use itertools::Itertools;

use chromacheck_engine::case::{Case, Test};
use chromacheck_engine::executor::SerialExecutor;
use chromacheck_engine::results::{Blame, DeviceRecord, Status, TestResult};
use chromacheck_engine::run::RunOptions;

use super::cure::{CureSearch, Cures, FailingBuild, named_videos};
use super::pictures;
use super::rule_check::{Entry, RuleCheck, RuleChecker};

/// All that is known of one entry point.
pub struct Examined<'a> {
    pub entry: &'a Entry,
    pub case: &'a Case,
    pub results: Vec<&'a TestResult>,
    /// For each result, how its picture compares with the others.
    pub pictures: Vec<String>,
    /// `None` when there is nothing to cure.
    pub cures: Option<Cures>,
    /// The first compiler that passes, and the host set-up that it passed with.
    pub host_setup: Option<(String, Vec<String>)>,
}

pub fn rule_check_of<'a>(entry: &'a Entry, result: &TestResult) -> Option<&'a RuleCheck> {
    entry.builds.iter().find(|(variant, _)| variant.compiler == result.compiler)?.1.as_ref()
}

/// Makes the extra renders for comparing pictures and trying cures, on the device that gave each result.
pub struct Examiner<'a> {
    pub checker: RuleChecker<'a>,
    pub devices: Vec<DeviceRecord>,
    /// One for each device.
    pub serials: Vec<SerialExecutor<'a>>,
    pub run: &'a RunOptions,
}

impl Examiner<'_> {
    pub fn examine<'e>(
        &mut self,
        entry: &'e Entry,
        case: &'e Case,
        results: Vec<&'e TestResult>,
    ) -> Result<Examined<'e>> {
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
            .find(|result| result.status == Status::Pass && result.drawn)
            .and_then(|result| Some((result.compiler.clone(), serials[device(result)].host_setup(test(result)?)?)));
        let bad = results.iter().filter(|it| it.status.is_bad() || !it.rules.is_empty()).unique_by(|it| &it.compiler);
        let bad = bad.filter_map(|&result| Some((result, test(result)?.variant))).collect_vec();
        let uncombined = |&(result, variant): &(&TestResult, _)| {
            let has_no_module = rule_check_of(entry, result).is_none();
            has_no_module.then(|| checker.uncombined(&case.source, variant, &named_videos(case))).flatten()
        };
        let uncombined = bad.iter().map(uncombined).collect_vec();
        let failing = bad.iter().zip(&uncombined).filter_map(|(&(result, variant), uncombined)| {
            let rule_check = rule_check_of(entry, result).or(uncombined.as_ref())?;
            let binding_faults = rule_check.binding_faults(case, variant);
            let is_unsound = !rule_check.diagnostics.is_empty() || !binding_faults.is_empty();
            let is_curable = is_unsound || result.blame == Some(Blame::Driver);
            is_curable.then_some(FailingBuild {
                variant,
                rule_check,
                result,
                binding_faults,
                has_module: uncombined.is_none(),
            })
        });
        let search = CureSearch { case, failing: failing.collect(), checker };
        let cures = search
            .failing
            .first()
            .map(|failing| search.cures(&mut serials[device(failing.result)], &run.out.join("cures")));
        Ok(Examined { entry, case, pictures, host_setup, cures: cures.transpose()?, results })
    }
}
