//! The table of case by compiler.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use console::{Style, measure_text_width, pad_str};
use itertools::Itertools;

use crate::results::{Status, TestResult};

/// With more cases than this, those in which nothing happened are only counted.
const MOST_QUIET_ROWS: usize = 40;

pub fn write(out: &mut impl Write, results: &[TestResult]) -> io::Result<()> {
    let compilers: BTreeSet<&str> = results.iter().map(|result| result.compiler.as_str()).collect();
    let mut cases: BTreeMap<&str, Vec<&TestResult>> = BTreeMap::new();
    for result in results {
        cases.entry(result.case()).or_default().push(result);
    }
    let all = cases.len();
    cases.retain(|_, results| all <= MOST_QUIET_ROWS || results.iter().any(|result| result.status > Status::Pass));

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
    let widths = (0..rows[0].len())
        .map(|column| rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0))
        .collect_vec();
    for row in rows.iter().filter(|_| !cases.is_empty()) {
        let line = row
            .iter()
            .zip(&widths)
            .map(|(cell, &width)| pad_str(cell, width, console::Alignment::Left, None))
            .join("  ");
        writeln!(out, "{}", line.trim_end())?;
    }
    if cases.len() < all {
        writeln!(out, "In {} cases not shown, every test that ran passed.", all - cases.len())?;
    }
    if results.iter().any(|result| result.status == Status::Warn) {
        writeln!(
            out,
            "\nwarn: the case is wrong on purpose, so the run stays green. lucky: invalid, but the picture is right here."
        )?;
    }
    Ok(())
}

/// The worst of a case's tests under one compiler, and how many are like it.
fn cell(results: &[&TestResult]) -> String {
    let Some(worst) = results.iter().max_by_key(|result| (result.status, result.fault.is_some())) else {
        return "-".to_owned();
    };
    let ran = results.iter().filter(|result| result.status != Status::Skip).count();
    let alike = results.iter().filter(|result| (result.status, result.fault) == (worst.status, worst.fault)).count();
    let share = if alike < ran { format!(" {alike}/{ran}") } else { String::new() };
    style(worst.status).apply_to(format!("{}{share}", headline(worst))).to_string()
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
