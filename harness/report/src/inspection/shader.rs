//! One of a user's shaders: its table, its findings and its messages.

use std::io::{self, Write};
use std::path::Path;

use console::style;
use itertools::Itertools;

use chromacheck_engine::results::inspection::{EntryRecord, Likeness, Method, Row};
use chromacheck_engine::results::{Clue, EndingKind, Inspection, Results, Status, TestResult};
use chromacheck_rules::Diagnostic;

use super::cures::{Terminal, write_cures, write_mesa};
use crate::diagnostics::{DiagnosticFormat, render};
use crate::table::{headline, style as status_style, write_columns};

const MOST_LOG_LINES: usize = 6;

pub struct ShaderPrinter<'a> {
    inspection: &'a Inspection,
    /// One for each of the inspection's rows.
    results: Vec<(&'a Row, &'a TestResult)>,
    folder: &'a Path,
}

impl<'a> ShaderPrinter<'a> {
    pub fn new(inspection: &'a Inspection, all: &'a Results, folder: &'a Path) -> Self {
        let own = all.results.iter().filter(|result| result.case() == inspection.case).collect_vec();
        let result_of =
            |row: &Row| own.iter().find(|it| it.compiler == row.compiler && it.device == row.device).copied();
        Self {
            inspection,
            results: inspection.rows.iter().filter_map(|row| Some((row, result_of(row)?))).collect(),
            folder,
        }
    }

    pub fn write(&self, out: &mut impl Terminal, format: DiagnosticFormat) -> io::Result<()> {
        let Inspection { entry, left_out, diagnostics, cures, host_setup, mesa, .. } = self.inspection;
        entry.iter().try_for_each(|entry| self.heading(out, entry))?;
        self.table(out)?;
        colour(out, &self.results.iter().map(|(_, result)| *result).collect_vec())?;
        for (compiler, why) in left_out {
            writeln!(out, "\n{compiler} was left out: {}", why.lines().take(MOST_LOG_LINES).join("\n    "))?;
        }
        let distinct =
            diagnostics.iter().unique_by(|it| (&it.finding.rule, &it.finding.variable, &it.finding.location));
        let (hazards, errors): (Vec<_>, Vec<_>) = distinct.partition(|diagnostic| diagnostic.is_hazard());
        errors.iter().try_for_each(|error| writeln!(out, "\n{}", render(error, format)))?;
        self.messages(out)?;
        hazards.iter().try_for_each(|hazard| writeln!(out, "\n{}", render(hazard, format)))?;
        cures.iter().try_for_each(|cures| write_cures(out, cures))?;
        if let Some((compiler, setup)) = host_setup {
            writeln!(out, "\nIt passes through {compiler} with this host set-up:")?;
            setup.iter().try_for_each(|line| writeln!(out, "    {line}"))?;
        }
        writeln!(out)?;
        mesa.iter().try_for_each(|table| write_mesa(out, table))
    }

    fn heading(&self, out: &mut impl Write, entry: &EntryRecord) -> io::Result<()> {
        let EntryRecord { name, stage, images, reads_planes, scenario, method } = entry;
        let role = if *reads_planes { "the planes are" } else { "YCbCr is" };
        writeln!(out, "{}: in `{name}` ({stage}), {role} {}", self.inspection.shader, images.join("; "))?;
        if self.results.iter().any(|(_, result)| result.ending == EndingKind::OwnPicture) {
            return writeln!(out, "judged by the program's own picture\n");
        }
        let judge = match method {
            _ if self.results.iter().all(|(_, result)| !result.drawn) => "its pipelines, which are built and not drawn",
            Method::SamplingAlone if *reads_planes => "nothing but whether plain GLSL reads the planes right",
            Method::KnownColours if *reads_planes => "known colours, once plain GLSL has read the planes right",
            Method::KnownColours => "its twin, the same module on an RGBA texture, and by known colours",
            Method::SamplingAlone => "its twin, the same module on an RGBA texture",
            Method::Declared => "the specification's arithmetic",
            Method::ReturnsSample => "the specification's arithmetic, since it returns the sample",
        };
        writeln!(out, "{scenario}, judged by {judge}\n")
    }

    fn table(&self, out: &mut impl Write) -> io::Result<()> {
        let has_devices = !self.results.iter().map(|(row, _)| &row.device).all_equal();
        let shown = [true, has_devices, true, true, self.results.len() > 1];
        let line = |cells: [String; 5]| cells.into_iter().zip(shown).filter(|it| it.1).map(|it| it.0).collect_vec();
        let of_result = |(row, result): &(&Row, &TestResult)| {
            let rules = match result.rules.iter().filter_map(|vuid| vuid.rsplit('-').next()).join(", ") {
                numbers if !numbers.is_empty() => format!("breaks {numbers}"),
                _ => if row.has_module { "kept" } else { "-" }.to_owned(),
            };
            let picture = match &row.picture {
                None => "-".to_owned(),
                Some(Likeness::SameAs(name)) => format!("same as {name}"),
                Some(Likeness::DiffersFrom(name, by)) => format!("differs from {name} by {:.1}/255", by * 255.0),
                Some(Likeness::WritesOtherPixelsThan(name)) => format!("differs from {name} in which pixels it writes"),
            };
            let verdict = status_style(result.status).apply_to(verdict(result, row.is_all_dead)).to_string();
            line([row.compiler.clone(), row.device.clone(), verdict, rules, picture])
        };
        let heading = line(["compiler", "device", "result", "rules", "picture"].map(|it| style(it).bold().to_string()));
        let left_out =
            self.inspection.left_out.iter().map(|(name, _)| line([name, "-", "left out", "-", "-"].map(str::to_owned)));
        write_columns(
            out,
            &[heading].into_iter().chain(self.results.iter().map(of_result)).chain(left_out).collect_vec(),
        )
    }

    /// Prints the messages other than broken rules, each once, with all the compilers that it applies to.
    fn messages(&self, out: &mut impl Write) -> io::Result<()> {
        let hazards = self.inspection.diagnostics.iter().map(Diagnostic::one_line).collect_vec();
        let said = self.results.iter().map(|(_, result)| (message(result, &hazards), *result)).collect_vec();
        for (message, first) in said.iter().filter(|(message, _)| !message.is_empty()).unique_by(|it| &it.0) {
            let alike = said.iter().filter(|(other, _)| other == message);
            let compilers = alike.map(|(_, result)| &result.compiler).unique().join(", ");
            let severity = match first.status {
                Status::Warn => "warning",
                status if status.is_bad() => "error",
                _ => "note",
            };
            writeln!(out, "\n{}: {severity}: {compilers}: {message}", self.inspection.shader)?;
            if let Some(images) = first.images.as_ref().filter(|_| first.fault.is_some()) {
                writeln!(out, "    picture: {}", self.folder.join(&images.actual).display())?;
            }
        }
        Ok(())
    }
}

/// Leaves out the warnings that are `hazards`, which are printed in full by themselves.
fn message(result: &TestResult, hazards: &[String]) -> String {
    let own = result.message_without_rules.as_deref().unwrap_or(&result.message).lines().map(str::to_owned);
    // A broken rule and a host's wrong conversion are printed by themselves, each with its blame.
    let is_blamed_elsewhere = !result.rules.is_empty() || result.clues == [Clue::NotTheStream];
    let blame = result.accusation().filter(|_| !is_blamed_elsewhere).map(|blame| format!("blame: {blame}"));
    let warnings = result.warnings.iter().filter(|it| !hazards.contains(it)).map(|it| format!("warning: {it}"));
    let rejected = (result.ending == EndingKind::Rejected).then(|| "it does not compile:".to_owned());
    rejected.into_iter().chain(own).chain(blame).chain(warnings).join("\n    ")
}

/// What the shader does to the video, and what that hides. The compilers are named only where they differ.
fn colour(out: &mut impl Write, results: &[&TestResult]) -> io::Result<()> {
    let line = |result: &TestResult| {
        let accounted = [("It shows", &result.place), ("The shader", &result.colour), ("Its alpha", &result.alpha)];
        let [place, effect, alpha] =
            accounted.map(|(start, words)| words.as_ref().map(|words| format!("{start} {words}.")));
        let unseen = (!result.unseen.is_empty())
            .then(|| format!("This test could not have seen: {}.", result.unseen.iter().join(", ")));
        [effect, place, alpha, unseen].into_iter().flatten().join("\n")
    };
    let lines = results
        .iter()
        .map(|result| (line(result), &result.compiler))
        .filter(|(line, _)| !line.is_empty())
        .collect_vec();
    let distinct = lines.iter().map(|(line, _)| line).unique().collect_vec();
    distinct.iter().try_for_each(|&line| {
        let compilers =
            lines.iter().filter(|(other, _)| other == line).map(|(_, compiler)| compiler).unique().join(", ");
        if distinct.len() == 1 { writeln!(out, "\n{line}") } else { writeln!(out, "\n{compilers}:\n{line}") }
    })
}

pub fn verdict(result: &TestResult, is_all_dead: bool) -> String {
    match result.status {
        _ if result.is_inconclusive() => "INCONCLUSIVE".to_owned(),
        Status::Skip if result.is_checked_by_rule() => "not rendered".to_owned(),
        Status::Fail if result.is_lucky() && is_all_dead => "FAIL only in dead code".to_owned(),
        Status::Fail if result.is_lucky() => "FAIL right by luck".to_owned(),
        Status::Fail if result.is_built() && !result.cannot_tell() => "FAIL built by luck".to_owned(),
        Status::Fail if result.fault.is_none() => "FAIL".to_owned(),
        _ => headline(result),
    }
}
