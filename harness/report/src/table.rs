//! The table of case by compiler.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use console::{Style, measure_text_width, pad_str};
use itertools::Itertools;

use chromacheck_core::model::words::Word;
use chromacheck_engine::results::{BUILT, BaselineOutcome, EndingKind, Status, TestResult};
use chromacheck_oracle::Faults;
use chromacheck_oracle::reference::Fault;

use super::detail::Detail;

/// With more cases than this, those with no finding are counted and not listed.
const MOST_QUIET_ROWS: usize = 40;
/// A folder this small is listed whole if it has a finding: a passing case beside the finding is often its cure.
const SMALL_FOLDER: usize = 20;

/// With more cases than this, a brief table has only `FOUNDING_CASES` and unexpected results.
const MOST_BRIEF_ROWS: usize = 12;
/// The bug that the project was built to find (a separate texture and sampler) in its usual spellings, and its cures.
const FOUNDING_CASES: [&str; 6] = [
    "founding/auto-sampled-textures",
    "founding/combined-attribute",
    "founding/glsl-sampler2d",
    "founding/pair-one-binding/hlsl",
    "founding/pair-two-bindings/hlsl",
    "founding/portable-source",
];

const WARN_LEGEND: &str =
    "warn: wrong on purpose, or perhaps meant; the run stays green. lucky: invalid, but the picture is right here.";
const BUILT_LEGEND: &str = "built: the pipeline builds, and some sample in it is converted. Nothing was drawn.";
const KNOWN_LEGEND: &str = "known: a real fault that the baseline has, so the run stays green.";

pub fn write(out: &mut impl Write, results: &[&TestResult], detail: Detail) -> io::Result<()> {
    let compilers: BTreeSet<&str> = results.iter().map(|result| result.compiler.as_str()).collect();
    let mut cases: BTreeMap<&str, Vec<&TestResult>> = BTreeMap::new();
    for &result in results {
        cases.entry(result.case()).or_default().push(result);
    }
    let all = cases.len();
    let sizes = cases.keys().map(|case| folder(case)).counts();
    let notable: BTreeSet<_> = results.iter().filter(|result| is_finding(result)).map(|result| result.case()).collect();
    let whole: BTreeSet<_> = notable.iter().map(|case| folder(case)).filter(|it| sizes[it] <= SMALL_FOLDER).collect();
    cases.retain(|case, own| match detail {
        Detail::Full => all <= MOST_QUIET_ROWS || notable.contains(case) || whole.contains(folder(case)),
        Detail::Brief => {
            all <= MOST_BRIEF_ROWS
                || FOUNDING_CASES.contains(case)
                || own.iter().any(|it| it.baseline_outcome().fails_the_run())
        }
    });

    let is_of_charts = results.iter().any(|result| !result.chart.is_empty());
    let heading = [if is_of_charts { "chart" } else { "case" }]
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
    if cases.len() < all && detail == Detail::Brief {
        writeln!(out, "{} cases not shown went as expected; --verbose has the detail.", all - cases.len())?;
    } else if cases.len() < all {
        writeln!(
            out,
            "In {} cases not shown, every test that ran {} or gave the warning that it declares.",
            all - cases.len(),
            if results.iter().all(|result| result.drawn) { "passed" } else { "was built" }
        )?;
    }
    let legend = [
        (!is_of_charts && cases.values().flatten().any(|result| result.status == Status::Warn), WARN_LEGEND),
        (cases.values().flatten().any(|result| result.is_built()), BUILT_LEGEND),
        (
            detail == Detail::Full && results.iter().any(|result| result.baseline_outcome() == BaselineOutcome::Known),
            KNOWN_LEGEND,
        ),
    ];
    let legend = legend.iter().filter(|(applies, _)| *applies).map(|(_, line)| line).join("\n");
    if legend.is_empty() { Ok(()) } else { writeln!(out, "\n{legend}") }
}

fn folder(case: &str) -> &str {
    case.split_once('/').map_or("", |(folder, _)| folder)
}

/// Whether a result is worth reporting. A hazard that does no harm here is not, nor an injected fault with no blame.
pub fn is_finding(result: &TestResult) -> bool {
    result.fault.is_some() && result.blame.is_some() || result.baseline_outcome() != BaselineOutcome::Expected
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
    let Some(worst) = results
        .iter()
        .max_by_key(|result| (result.baseline_outcome(), result.status, result.fault.is_some(), result.cannot_tell()))
    else {
        return "-".to_owned();
    };
    let kind = |result: &TestResult| (result.baseline_outcome(), result.status, result.faults(), result.cannot_tell());
    let ran = results.iter().filter(|result| result.status != Status::Skip).count();
    let alike = results.iter().filter(|result| kind(result) == kind(worst)).count();
    let share = if alike < ran { format!(" {alike}/{ran}") } else { String::new() };
    format!("{}{share}", label(worst))
}

/// The headline with the baseline outcome, in colour.
pub fn label(result: &TestResult) -> String {
    let (baseline_outcome, headline) = (result.baseline_outcome(), headline(result));
    let label = match baseline_outcome {
        BaselineOutcome::Expected => return style(result.status).apply_to(headline).to_string(),
        BaselineOutcome::Unexpected if result.status.is_bad() => headline,
        BaselineOutcome::Known => format!(
            "known {}",
            qualifier(result).filter(|_| result.status == Status::Fail).unwrap_or(headline.to_lowercase())
        ),
        BaselineOutcome::KnownFlake => format!("known flake: {}", headline.to_lowercase()),
        BaselineOutcome::Flake => format!("FLAKE {headline}"),
        BaselineOutcome::Improved | BaselineOutcome::Unexpected => format!("UNEXPECTED {headline}"),
    };
    style(if baseline_outcome.fails_the_run() { Status::Fail } else { Status::Warn }).apply_to(label).to_string()
}

/// As in `FAIL luma-only`.
pub fn headline(result: &TestResult) -> String {
    let status =
        if result.status.is_bad() { result.status.to_string().to_uppercase() } else { result.status_word().to_owned() };
    [status].into_iter().chain(qualifier(result)).join(" ")
}

/// What follows the status in a headline.
fn qualifier(result: &TestResult) -> Option<String> {
    match (result.faults(), result.rules.last()) {
        // A known fault that has no model still has a name.
        (Some(Faults(Fault::Unexplained, None)), _) if result.finding.is_some() => {
            result.finding.as_ref().map(|finding| finding.id.clone())
        }
        (Some(fault), _) => Some(fault.to_string()),
        _ if result.ending == EndingKind::NotShown && result.status == Status::Fail => Some("not shown".to_owned()),
        _ if result.ending == EndingKind::Undecided && !result.chart.is_empty() => Some("undecided".to_owned()),
        _ if result.cannot_tell() && !result.status.is_bad() => Some("(cannot tell)".to_owned()),
        _ if result.is_built() && result.status == Status::Warn => Some(BUILT.to_owned()),
        _ if result.is_lucky() && result.status == Status::Warn => Some("lucky".to_owned()),
        (None, vuid) => vuid.map(|vuid| format!("rule {}", vuid.rsplit('-').next().unwrap_or(vuid))),
    }
}

/// Every word that a status can read as, from the least serious.
pub fn status_words() -> Vec<&'static str> {
    let words = |status: &Status| (*status == Status::Pass).then_some(BUILT).into_iter().chain([status.name()]);
    Status::ALL.iter().flat_map(words).collect()
}

pub fn style(status: Status) -> Style {
    match status {
        Status::Pass => Style::new().green(),
        Status::Skip => Style::new().dim(),
        Status::Warn => Style::new().yellow(),
        _ => Style::new().red().bold(),
    }
}
