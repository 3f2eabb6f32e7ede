//! A run as the terminal shows it.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::Path;

use itertools::Itertools;

use super::folder::NEXT_BASELINE;
use super::{findings, table};
use crate::model::words::Word;
use crate::results::{Results, RunRecord, Standing, Status};

const MOST_SKIP_REASONS: usize = 5;
const MOST_LINES: usize = 20;

/// What the run is on, and what it is held against.
pub fn write_heading(out: &mut impl Write, Results { environment, run, .. }: &Results) -> io::Result<()> {
    for device in &environment.devices {
        let layers =
            if device.layers.is_empty() { String::new() } else { format!(", layers {}", device.layers.join(" ")) };
        writeln!(out, "chromacheck {} on {device}{layers}", environment.harness)?;
        for baseline in run.baselines.iter().filter(|baseline| baseline.device == device.name) {
            writeln!(out, "baseline: {}", baseline.source)?;
        }
    }
    if let Some(shard) = run.shard {
        writeln!(out, "shard {} of {}", shard.number, shard.of)?;
    }
    let compilers = environment.compilers.iter().map(|compiler| format!("{} {}", compiler.name, compiler.version));
    writeln!(out, "{}\n", { compilers }.join(", "))
}

/// `folder` is where the results lie, as the user named it.
pub fn write_results(out: &mut impl Write, results: &Results, folder: &Path) -> io::Result<()> {
    let by_device = results.by_device();
    for (index, own) in by_device.iter().enumerate() {
        if by_device.len() > 1 {
            let title = format!("Device {index}: {}", results.environment.devices[index].name);
            writeln!(out, "{}{}\n", if index > 0 { "\n" } else { "" }, console::style(title).bold().underlined())?;
        }
        table::write(out, own)?;
        findings::write(out, own, results, folder)?;
    }
    write_notes(out, results)?;
    write_run_notes(out, &results.run)?;
    write_totals(out, results, folder)
}

fn write_totals(out: &mut impl Write, results: &Results, folder: &Path) -> io::Result<()> {
    let counts = Status::ALL[1..].iter().chain(&Status::ALL[..1]).filter(|&&status| results.count(status) > 0);
    let counts = counts.map(|&status| {
        let own = results.results.iter().filter(|result| result.status == status);
        let known = own.filter(|result| result.standing() == Standing::Known).count();
        let style = table::style(if known == results.count(status) { Status::Warn } else { status });
        let known = if known > 0 { format!(" ({known} known)") } else { String::new() };
        style.apply_to(format!("{} {status}{known}", results.count(status)))
    });
    writeln!(out, "\n{} tests: {}. Results are in {}", results.results.len(), { counts }.join(", "), folder.display())?;
    let news = results.results.iter().map(|result| result.standing()).filter(|standing| standing.is_news()).counts();
    if !news.is_empty() {
        let news = news.iter().sorted().rev().map(|(standing, count)| format!("{count} {standing}")).join(", ");
        let advice = format!("failures.csv lists them, and {NEXT_BASELINE} is a baseline of this run.");
        writeln!(out, "{} {advice}", table::style(Status::Fail).apply_to(format!("Not as expected: {news}.")))?;
    }
    Ok(())
}

fn write_run_notes(out: &mut impl Write, run: &RunRecord) -> io::Result<()> {
    let mut write_some = |title: String, lines: &[String]| {
        let more = lines.len().checked_sub(MOST_LINES + 1).map(|more| format!("and {} more in results.json", more + 1));
        let shown = lines.iter().take(MOST_LINES).chain(&more).join("\n  ");
        if lines.is_empty() { Ok(()) } else { writeln!(out, "\n{}\n  {shown}", console::style(title).yellow()) }
    };
    for baseline in run.baselines.iter().unique_by(|baseline| &baseline.source) {
        write_some(format!("These lines of {} match no test:", baseline.source), &baseline.stale)?;
    }
    write_some("The validation layers complained as the device was closed:".to_owned(), &run.teardown)?;
    let stopped = run.stopped.iter().map(|reason| format!("The run is not complete: {reason}"));
    run.notes.iter().cloned().chain(stopped).try_for_each(|note| writeln!(out, "\n{}", console::style(note).yellow()))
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
