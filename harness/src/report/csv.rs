//! `results.csv` and `failures.csv`, as deqp-runner writes them.

use std::io::Write;

use anyhow::Result;

use crate::results::{Standing, Status, TestResult};

/// Results, and what goes before their names.
pub type Section<'a> = (String, Vec<&'a TestResult>);

fn rows<'a>(sections: &'a [Section]) -> impl Iterator<Item = (&'a String, &'a TestResult)> {
    sections.iter().flat_map(|(prefix, results)| results.iter().map(move |result| (prefix, *result)))
}

pub fn write_results(out: &mut dyn Write, sections: &[Section]) -> Result<()> {
    for (prefix, result) in rows(sections) {
        writeln!(out, "{prefix}{},{},{}", result.name, word(result), result.seconds)?;
    }
    Ok(())
}

pub fn write_failures(out: &mut dyn Write, sections: &[Section]) -> Result<()> {
    for (prefix, result) in rows(sections).filter(|(_, result)| result.standing().is_news()) {
        writeln!(out, "{prefix}{},{}", result.name, word(result))?;
    }
    Ok(())
}

/// deqp-runner's tools count the word as a success exactly when we do.
fn word(result: &TestResult) -> String {
    let happened = result.status.in_csv();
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
