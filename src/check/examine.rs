//! What `check` adds to a run's results: pictures compared across compilers, the host's set-up, and cures.

use anyhow::Result;
use itertools::Itertools;

use chromacheck_engine::case::{Case, Test};
use chromacheck_engine::executor::SerialExecutor;
use chromacheck_engine::results::{Blame, DeviceRecord, Status, TestResult};
use chromacheck_engine::run::RunOptions;

use super::cure::{Cure, CureSearch, FailingBuild};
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
    pub cures: Option<Vec<Cure>>,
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
