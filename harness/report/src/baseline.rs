//! Writes the baseline that would make this run's results expected, except for flakes and errors.

use std::io::Write;

use anyhow::Result;
use itertools::Itertools;

use chromacheck_engine::results::{BaselineOutcome, Results, Status, TestResult};
use chromacheck_engine::run::name_as_cell;

/// `own` are the results of the environment's `device`.
pub fn write(out: &mut dyn Write, results: &Results, device: usize, own: &[&TestResult]) -> Result<()> {
    if let Some(device) = results.environment.devices.get(device) {
        let model = device.name.split(" #").next().unwrap_or_default();
        writeln!(out, "# driver: {} {}\n# device: {model}", device.driver_name, device.driver_version)?;
        if !device.drawn {
            writeln!(out, "# drawn: false")?;
        }
    }
    let compilers = results.environment.compilers.iter().map(|it| format!("{} {}", it.name, it.version));
    match results.run.player() {
        Some(command) => writeln!(out, "# player: {}", command.lines().join(" "))?,
        None => writeln!(out, "# compilers: {}", { compilers }.join(", "))?,
    }
    let pinned = own.iter().filter(|result| match (result.baseline_outcome(), result.status) {
        (BaselineOutcome::Flake | BaselineOutcome::KnownFlake, _) | (_, Status::Pass | Status::Error) => false,
        (_, status) => status != Status::Skip || results.run.skips_are_pinned,
    });
    let paragraphs = pinned.into_group_map_by(|result| (!result.status.is_bad(), explanation(result)));
    for ((_, explanation), results) in paragraphs.iter().sorted_by_key(|(key, _)| *key) {
        writeln!(out, "\n# {}", explanation.lines().next().unwrap_or_default())?;
        for result in results {
            writeln!(out, "{},{}", name_as_cell(&result.name), result.as_baseline())?;
        }
    }
    Ok(())
}

/// The comment for a result's entry: the one in the previous baseline, or else the evidence for the blame.
fn explanation(result: &TestResult) -> String {
    let kept = result.remark.clone().filter(|_| result.baseline_outcome() == BaselineOutcome::Known);
    match result.status {
        _ if !result.chart.is_empty() => kept.unwrap_or_else(|| match &result.follows {
            Some(charts) => format!("{}: {charts}", result.gist()),
            None => result.gist().to_owned(),
        }),
        Status::Warn => "Declared hazards: undefined behaviour, pinned so that a change is noticed.".to_owned(),
        _ => kept.or(result.accusation()).unwrap_or_else(|| result.message.clone()),
    }
}
