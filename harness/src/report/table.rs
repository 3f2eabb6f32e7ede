//! The table of case by compiler.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use console::{Style, measure_text_width, pad_str};
use itertools::Itertools;

use crate::results::{Standing, Status, TestResult};

/// With more cases than this, those in which nothing happened are only counted.
const MOST_QUIET_ROWS: usize = 40;
/// Except in a folder this small that has a finding: what passes beside it is often its cure.
const SMALL_FOLDER: usize = 20;

const WARN_LEGEND: &str =
    "warn: the case is wrong on purpose, so the run stays green. lucky: invalid, but the picture is right here.";
const KNOWN_LEGEND: &str = "known: a real fault that the baseline has, so the run stays green.";

pub fn write(out: &mut impl Write, results: &[&TestResult]) -> io::Result<()> {
    let compilers: BTreeSet<&str> = results.iter().map(|result| result.compiler.as_str()).collect();
    let mut cases: BTreeMap<&str, Vec<&TestResult>> = BTreeMap::new();
    for &result in results {
        cases.entry(result.case()).or_default().push(result);
    }
    let all = cases.len();
    let sizes = cases.keys().map(|case| folder(case)).counts();
    let notable: BTreeSet<_> = results.iter().filter(|result| is_finding(result)).map(|result| result.case()).collect();
    let whole: BTreeSet<_> = notable.iter().map(|case| folder(case)).filter(|it| sizes[it] <= SMALL_FOLDER).collect();
    cases.retain(|case, _| all <= MOST_QUIET_ROWS || notable.contains(case) || whole.contains(folder(case)));

    let heading = ["case"]
        .into_iter()
        .chain(compilers.iter().copied())
        .map(|title| console::style(title).bold().to_string())
        .collect_vec();
    let row = |(case, results): (&&str, &Vec<&TestResult>)| {
        let cells = compilers
            .iter()
            .map(|compiler| cell(&results.iter().copied().filter(|result| result.compiler == *compiler).collect_vec()));
        [case.to_string()].into_iter().chain(cells).collect_vec()
    };
    let rows = [heading].into_iter().chain(cases.iter().map(row)).collect_vec();
    if !cases.is_empty() {
        write_columns(out, &rows)?;
    }
    if cases.len() < all {
        writeln!(
            out,
            "In {} cases not shown, every test that ran passed or gave the warning that it declares.",
            all - cases.len()
        )?;
    }
    let legend = [
        (results.iter().any(|result| result.status == Status::Warn), WARN_LEGEND),
        (results.iter().any(|result| result.standing() == Standing::Known), KNOWN_LEGEND),
    ];
    let legend = legend.iter().filter(|(applies, _)| *applies).map(|(_, line)| line).join("\n");
    if legend.is_empty() { Ok(()) } else { writeln!(out, "\n{legend}") }
}

fn folder(case: &str) -> &str {
    case.split_once('/').map_or("", |(folder, _)| folder)
}

/// Not a hazard that does no harm here, nor a fault that the harness injects, for which nobody is blamed.
pub fn is_finding(result: &TestResult) -> bool {
    result.fault.is_some() && result.blame.is_some() || result.standing() != Standing::Expected
}

/// Each column is as wide as its widest cell.
pub fn write_columns(out: &mut impl Write, rows: &[Vec<String>]) -> io::Result<()> {
    let width = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0);
    let widths = (0..rows[0].len()).map(width).collect_vec();
    for row in rows {
        let mut cells =
            row.iter().zip(&widths).map(|(cell, &width)| pad_str(cell, width, console::Alignment::Left, None));
        writeln!(out, "{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}

/// The worst of a case's tests under one compiler, and how many are like it.
fn cell(results: &[&TestResult]) -> String {
    let Some(worst) = results.iter().max_by_key(|result| (result.standing(), result.status, result.fault.is_some()))
    else {
        return "-".to_owned();
    };
    let kind = |result: &TestResult| (result.standing(), result.status, result.fault);
    let ran = results.iter().filter(|result| result.status != Status::Skip).count();
    let alike = results.iter().filter(|result| kind(result) == kind(worst)).count();
    let share = if alike < ran { format!(" {alike}/{ran}") } else { String::new() };
    format!("{}{share}", label(worst))
}

/// The headline with the standing, in colour.
pub fn label(result: &TestResult) -> String {
    let (standing, headline) = (result.standing(), headline(result));
    let label = match standing {
        Standing::Expected => return style(result.status).apply_to(headline).to_string(),
        Standing::Unexpected if result.status.is_bad() => headline,
        Standing::Known => format!("known {}", headline.trim_start_matches("FAIL ").to_lowercase()),
        Standing::KnownFlake => format!("known flake: {}", headline.to_lowercase()),
        Standing::Flake => format!("FLAKE {headline}"),
        Standing::Improved | Standing::Unexpected => format!("UNEXPECTED {headline}"),
    };
    style(if standing.is_news() { Status::Fail } else { Status::Warn }).apply_to(label).to_string()
}

/// As in `FAIL luma-only`.
pub fn headline(result: &TestResult) -> String {
    let status =
        if result.status.is_bad() { result.status.to_string().to_uppercase() } else { result.status.to_string() };
    match (result.fault, result.rules.last()) {
        (Some(fault), _) => format!("{status} {fault}"),
        (None, Some(_)) if result.max_error.is_some() && result.status == Status::Warn => format!("{status} lucky"),
        (None, Some(vuid)) => format!("{status} rule {}", vuid.rsplit('-').next().unwrap_or(vuid)),
        (None, None) => status,
    }
}

pub fn style(status: Status) -> Style {
    match status {
        Status::Pass => Style::new().green(),
        Status::Skip => Style::new().dim(),
        Status::Warn => Style::new().yellow(),
        _ => Style::new().red().bold(),
    }
}
