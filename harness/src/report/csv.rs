//! `results.csv` and `failures.csv`, as deqp-runner writes them.

use std::io::Write;

use anyhow::Result;

use crate::results::{Standing, Status, TestResult};

pub fn write_results(out: &mut dyn Write, results: &[&TestResult]) -> Result<()> {
    for result in results {
        writeln!(out, "{},{},{}", result.name, word(result), result.seconds)?;
    }
    Ok(())
}

pub fn write_failures(out: &mut dyn Write, results: &[&TestResult]) -> Result<()> {
    for result in results.iter().filter(|result| result.standing().is_news()) {
        writeln!(out, "{},{}", result.name, word(result))?;
    }
    Ok(())
}

/// deqp-runner's tools count the word as a success exactly when we do.
fn word(result: &TestResult) -> String {
    let happened = status_word(result.status);
    match (result.standing(), result.status) {
        (Standing::Expected, _) => happened,
        (Standing::Known, _) => "ExpectedFail",
        (Standing::KnownFlake, _) => "KnownFlake",
        (Standing::Improved, _) => return format!("UnexpectedImprovement({happened})"),
        (Standing::Flake | Standing::Unexpected, Status::Skip) => "Missing",
        (Standing::Flake | Standing::Unexpected, Status::Pass | Status::Warn) => "Fail",
        (Standing::Flake | Standing::Unexpected, _) => happened,
    }
    .to_owned()
}

pub fn status_word(status: Status) -> &'static str {
    match status {
        Status::Skip => "Skip",
        Status::Pass => "Pass",
        Status::Warn => "Warn",
        Status::Fail => "Fail",
        Status::Timeout => "Timeout",
        Status::Crash => "Crash",
        Status::Error => "Missing",
    }
}
