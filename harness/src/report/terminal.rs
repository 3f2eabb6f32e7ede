//! A run as the terminal shows it.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::Path;

use itertools::Itertools;

use super::table::{self, headline};
use crate::model::words::Word;
use crate::results::{Environment, Results, Status, TestResult};

const MOST_FINDINGS: usize = 25;
const MOST_SKIP_REASONS: usize = 5;

pub fn write_environment(out: &mut impl Write, environment: &Environment) -> io::Result<()> {
    for device in &environment.devices {
        let layers =
            if device.layers.is_empty() { String::new() } else { format!(", layers {}", device.layers.join(" ")) };
        writeln!(out, "chromacheck {} on {device}{layers}", environment.harness)?;
    }
    let compilers = environment.compilers.iter().map(|compiler| format!("{} {}", compiler.name, compiler.version));
    writeln!(out, "{}\n", { compilers }.join(", "))
}

/// `folder` is where the results lie, as the user named it.
pub fn write_results(out: &mut impl Write, results: &Results, folder: &Path) -> io::Result<()> {
    table::write(out, &results.results)?;
    let findings = results.results.iter().filter(|result| result.status > Status::Pass);
    let groups = findings.into_group_map_by(|result| {
        (Reverse(result.status), result.fault.is_none(), result.case(), result.fault, result.blame, &result.rules)
    });
    for (_, alike) in groups.iter().sorted_by_key(|(key, _)| *key).take(MOST_FINDINGS) {
        write_finding(out, alike, results, folder)?;
    }
    if groups.len() > MOST_FINDINGS {
        writeln!(out, "\n{} more findings are in the results.", groups.len() - MOST_FINDINGS)?;
    }
    write_notes(out, results)?;
    let counts = Status::ALL[1..].iter().chain(&Status::ALL[..1]).map(|&status| (results.count(status), status));
    let counts = counts
        .filter(|(count, _)| *count > 0)
        .map(|(count, status)| table::style(status).apply_to(format!("{count} {status}")));
    writeln!(out, "\n{} tests: {}. Results are in {}", results.results.len(), { counts }.join(", "), folder.display())
}

/// The first of some tests that went wrong in the same way.
fn write_finding(out: &mut impl Write, alike: &[&TestResult], results: &Results, folder: &Path) -> io::Result<()> {
    let first = alike[0];
    writeln!(out, "\n{}  {}", table::style(first.status).apply_to(headline(first)), first.name)?;
    let mut field = |label: &str, text: &str| {
        text.lines()
            .enumerate()
            .try_for_each(|(index, line)| writeln!(out, "  {:<9} {line}", if index == 0 { label } else { "" }))
    };
    field("what", &first.message)?;
    if let Some((blame, evidence)) = first.blame.zip(first.evidence.as_ref()) {
        field("blame", &format!("{blame}: {evidence}"))?;
    }
    field("cure", &results.builds.get(&first.build).map(|build| build.advice.join("\n")).unwrap_or_default())?;
    if first.status.is_bad() {
        field("layers", &first.validation.iter().map(|message| &message.text).take(3).join("\n"))?;
    }
    for (label, path) in first
        .images
        .iter()
        .flat_map(|images| [("expected", &images.expected), ("actual", &images.actual), ("diff", &images.diff)])
    {
        field(label, &folder.join(path).display().to_string())?;
    }
    if alike.len() > 1 {
        field(
            "likewise",
            &format!(
                "{} more, under {}",
                alike.len() - 1,
                alike[1..].iter().map(|result| &result.compiler).unique().join(", ")
            ),
        )?;
    }
    Ok(())
}

/// Warnings, and the commonest reasons for skipping.
fn write_notes(out: &mut impl Write, results: &Results) -> io::Result<()> {
    let warnings =
        results.results.iter().flat_map(|result| result.warnings.iter().map(move |warning| (warning, &result.name)));
    for (warning, tests) in warnings.into_group_map().into_iter().sorted() {
        let more = if tests.len() > 1 { format!(" and {} more", tests.len() - 1) } else { String::new() };
        writeln!(out, "\n{}: {warning} ({}{more})", console::style("warning").yellow(), tests[0])?;
    }
    let logs = results.builds.values().filter(|build| build.spirv.is_some() && build.log.contains("warning")).count();
    if logs > 0 {
        writeln!(out, "\nCompiler warnings on {logs} builds are kept in the results.")?;
    }
    let reasons =
        results.results.iter().filter(|result| result.status == Status::Skip).counts_by(|result| &result.message);
    for (index, (reason, count)) in
        reasons.iter().sorted_by_key(|&(reason, count)| (Reverse(count), reason)).take(MOST_SKIP_REASONS).enumerate()
    {
        writeln!(out, "{}skipped {count}: {reason}", if index == 0 { "\n" } else { "" })?;
    }
    if reasons.len() > MOST_SKIP_REASONS {
        writeln!(out, "and others, for {} more reasons", reasons.len() - MOST_SKIP_REASONS)?;
    }
    Ok(())
}
