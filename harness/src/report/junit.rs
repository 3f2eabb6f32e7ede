//! `junit.xml`: one suite for each device, in which a test fails exactly when it turns the run red.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::table::headline;
use crate::results::{Results, Standing, Status, TestResult};

pub fn write(out: &mut dyn Write, results: &Results) -> Result<()> {
    let mut report = Report::new("chromacheck");
    let by_device = results.results.iter().into_group_map_by(|result| result.device.as_str());
    for (device, tests) in by_device.into_iter().sorted_by_key(|(device, _)| *device) {
        let mut suite = TestSuite::new(device);
        for (name, value) in properties(results, device) {
            suite.add_property((name, value));
        }
        suite.add_test_cases(tests.into_iter().map(test_case));
        report.add_test_suite(suite);
    }
    let complaints = results.run.stopped.iter().map(|reason| ("every test has a result", reason));
    let complaints = complaints.chain(results.run.teardown.first().map(|text| ("the device closes cleanly", text)));
    for (name, message) in complaints {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(message);
        let mut suite = TestSuite::new("run");
        suite.add_test_case(TestCase::new(name, status));
        report.add_test_suite(suite);
    }
    Ok(report.serialize(out)?)
}

fn properties(Results { environment, .. }: &Results, device: &str) -> Vec<(String, String)> {
    let mut properties = vec![("chromacheck".to_owned(), environment.harness.clone())];
    for device in environment.devices.iter().filter(|record| record.name == device) {
        properties.push(("driver".to_owned(), format!("{} {}", device.driver_name, device.driver_version)));
        properties.push(("layers".to_owned(), device.layers.join(" ")));
    }
    properties.extend(environment.compilers.iter().map(|compiler| (compiler.name.clone(), compiler.version.clone())));
    properties
}

fn test_case(result: &TestResult) -> TestCase {
    let standing = result.standing();
    let mut status = match (standing.is_news(), result.status) {
        (true, Status::Error) => TestCaseStatus::non_success(NonSuccessKind::Error),
        (true, _) => TestCaseStatus::non_success(NonSuccessKind::Failure),
        (false, Status::Skip) => TestCaseStatus::skipped(),
        (false, _) => TestCaseStatus::success(),
    };
    let details = details(result);
    if standing.is_news() {
        status.set_type(result.status.to_string()).set_message(title(result)).set_description(&details);
    } else if result.status == Status::Skip {
        status.set_message(&result.message);
    }
    let mut case = TestCase::new(&result.name, status);
    case.set_classname(result.case()).set_time(Duration::try_from_secs_f64(result.seconds).unwrap_or_default());
    if !standing.is_news() && (result.status > Status::Pass || standing != Standing::Expected) {
        case.set_system_out(format!("{}\n{details}", title(result)));
    }
    case
}

fn title(result: &TestResult) -> String {
    format!("{} ({})", headline(result), result.standing())
}

pub fn details(result: &TestResult) -> String {
    let blame = result.blame.zip(result.evidence.as_ref()).map(|(blame, evidence)| format!("{blame}: {evidence}"));
    let images = result.images.iter().flat_map(|images| [&images.expected, &images.actual, &images.diff]);
    let lines = result.remark.iter().chain(&result.flake).chain([&result.message]).chain(&blame).chain(images);
    lines.filter(|line| !line.is_empty()).join("\n")
}
