//! A run as the terminal shows it.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::Path;

use itertools::Itertools;

use chromacheck_engine::results::{BaselineOutcome, HTML, NEXT_BASELINE, Results, RunRecord, Status, TestResult};
use chromacheck_engine::verdict::{Conclusion, conclude};

use super::causes::{Cause, Causes, Standing};
use super::detail::Detail;
use super::words::{counted, listed};
use super::{findings, table};

const MOST_LINES: usize = 20;

/// Prints the run's devices, baselines, shard and compilers.
pub fn write_heading(out: &mut impl Write, Results { environment, run, .. }: &Results) -> io::Result<()> {
    if let Some(command) = run.player() {
        writeln!(out, "chromacheck {} plays with {command}", environment.harness)?;
        run.baselines.iter().try_for_each(|baseline| writeln!(out, "baseline: {}", baseline.source))?;
    }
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
    if run.player().is_some() { writeln!(out) } else { writeln!(out, "{}\n", { compilers }.join(", ")) }
}

/// `folder` is where the results lie, as the user named it.
pub fn write_results(out: &mut impl Write, results: &Results, folder: &Path, detail: Detail) -> io::Result<()> {
    write_causes(out, results)?;
    let by_device = results.by_device();
    for (index, own) in by_device.iter().enumerate() {
        if by_device.len() > 1 {
            let title = format!("Device {index}: {}", results.environment.devices[index].name);
            writeln!(out, "{}{}\n", if index > 0 { "\n" } else { "" }, console::style(title).bold().underlined())?;
        }
        table::write(out, own, detail)?;
        findings::write(out, own, results, folder, detail)?;
    }
    write_notes(out, results, detail)?;
    write_run_notes(out, &results.run)?;
    write_totals(out, results, folder)
}

/// A lone failure needs no list, since it is shown in full below.
fn write_causes(out: &mut impl Write, results: &Results) -> io::Result<()> {
    let causes = Causes::of(results.results.iter().filter(|it| it.baseline_outcome().fails_the_run()), false);
    if causes.of_test.len() < 2 {
        return Ok(());
    }
    let [tests, count] = [counted(causes.of_test.len(), "test"), counted(causes.all.len(), "cause")];
    writeln!(out, "{}", table::style(Status::Fail).apply_to(format!("{tests} went wrong, from {count}:")))?;
    let row = |cause: &&Cause| {
        let cases = listed(cause.tests.iter().map(|test| test.case()), "case", 1);
        let reason = cause.reason().lines().next().unwrap_or_default().to_owned();
        vec![format!("{:>5}", cause.tests.len()), table::label(cause.worst()), cases, reason]
    };
    table::write_columns(out, &causes.with(Standing::Unexpected).iter().take(MOST_LINES).map(row).collect_vec())?;
    match causes.all.len().saturating_sub(MOST_LINES) {
        0 => writeln!(out),
        more => writeln!(out, "{more} more are in {HTML}.\n"),
    }
}

fn write_totals(out: &mut impl Write, results: &Results, folder: &Path) -> io::Result<()> {
    let (words, by_word) = (table::status_words(), results.results.iter().into_group_map_by(|it| it.status_word()));
    let counts = words[1..].iter().chain(&words[..1]).filter_map(|word| by_word.get_key_value(word));
    let counts = counts.map(|(word, own)| {
        let known = own.iter().filter(|result| result.baseline_outcome() == BaselineOutcome::Known).count();
        let cannot_tell = own.iter().filter(|result| result.status == Status::Pass && result.cannot_tell()).count();
        let style = table::style(if known == own.len() { Status::Warn } else { own[0].status });
        let aside = |count, what| if count > 0 { format!(" ({count} {what})") } else { String::new() };
        style.apply_to(format!("{} {word}{}{}", own.len(), aside(known, "known"), aside(cannot_tell, "cannot tell")))
    });
    let totals = match results.results.len() {
        0 => "There were no tests".to_owned(),
        all => format!("{all} tests: {}", { counts }.join(", ")),
    };
    writeln!(out, "\n{totals}. Results are in {}", folder.display())?;
    let outcomes = results.results.iter().map(TestResult::baseline_outcome);
    let surprises = outcomes.filter(|outcome| outcome.fails_the_run()).counts();
    if !surprises.is_empty() {
        let surprises = surprises.iter().sorted().rev().map(|(outcome, count)| format!("{count} {outcome}")).join(", ");
        let advice = format!("failures.csv lists them, and {NEXT_BASELINE} is a baseline of this run.");
        writeln!(out, "{} {advice}", table::style(Status::Fail).apply_to(format!("Not as expected: {surprises}.")))?;
    } else if conclude(results) == Conclusion::AsExpected && results.results.iter().any(|it| it.status != Status::Skip)
    {
        writeln!(out, "{}", table::style(Status::Pass).apply_to("Everything is as expected."))?;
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
fn write_notes(out: &mut impl Write, results: &Results, detail: Detail) -> io::Result<()> {
    let warnings =
        results.results.iter().flat_map(|result| result.warnings.iter().map(move |warning| (warning, &result.name)));
    for (warning, tests) in warnings.into_group_map().into_iter().sorted() {
        let more = if tests.len() > 1 { format!(" and {} more", tests.len() - 1) } else { String::new() };
        writeln!(out, "\n{}: {warning} ({}{more})", console::style("warning").yellow(), tests[0])?;
    }
    let logs = results.builds.values().filter(|build| build.spirv.is_some() && build.log.contains("warning")).count();
    if logs > 0 && detail == Detail::Full {
        writeln!(out, "\nCompiler warnings on {logs} builds are kept in the results.")?;
    }
    let most_reasons = if detail == Detail::Brief { 1 } else { 5 };
    let reasons =
        results.results.iter().filter(|result| result.status == Status::Skip).counts_by(|result| &result.message);
    let commonest = reasons.iter().sorted_by_key(|&(reason, count)| (Reverse(count), reason));
    for (index, (reason, count)) in commonest.take(most_reasons).enumerate() {
        writeln!(out, "{}skipped {count}: {reason}", if index == 0 { "\n" } else { "" })?;
    }
    if reasons.len() > most_reasons {
        writeln!(out, "and others, for {} more reasons", reasons.len() - most_reasons)?;
    }
    Ok(())
}
