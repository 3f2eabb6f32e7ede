//! What `check` found, as the terminal shows it.

use std::io::{self, Write};
use std::path::Path;

use console::style;
use itertools::Itertools;

use chromacheck_engine::case::Output;
use chromacheck_engine::results::{Status, TestResult};

use super::cure::{Cure, Proof};
use super::examine::Examined;
use crate::lint::DiagnosticFormat;
use crate::report::{headline, status_style, write_columns};

const MOST_LOG_LINES: usize = 6;

pub struct Printer<'a> {
    pub shader: &'a Path,
    pub folder: &'a Path,
    pub format: DiagnosticFormat,
}

impl Printer<'_> {
    pub fn write(&self, out: &mut impl Write, examined: &Examined) -> io::Result<()> {
        self.heading(out, examined)?;
        table(out, examined)?;
        for (compiler, why) in &examined.entry.left_out {
            writeln!(out, "\n{compiler} was left out: {}", why.lines().take(MOST_LOG_LINES).join("\n    "))?;
        }
        let rule_checks = examined.entry.builds.iter().filter_map(|(_, rule_check)| rule_check.as_ref());
        let diagnostics = rule_checks.flat_map(|rule_check| &rule_check.diagnostics);
        for diagnostic in diagnostics.unique_by(|it| (it.finding.rule, &it.finding.variable, &it.finding.location)) {
            writeln!(out, "\n{}", diagnostic.render(self.format))?;
        }
        self.messages(out, examined)?;
        match examined.cures.as_deref() {
            Some([]) => writeln!(out, "\nNo cure could be both applied and proved here.")?,
            Some(cures) => cures.iter().zip(1..).try_for_each(|(it, number)| cure(out, it, number, cures.len()))?,
            None => {}
        }
        if let Some((compiler, setup)) = &examined.host_setup {
            writeln!(out, "\nIt passes through {compiler} with this host set-up:")?;
            setup.iter().try_for_each(|line| writeln!(out, "    {line}"))?;
        }
        writeln!(out)
    }

    fn heading(&self, out: &mut impl Write, Examined { entry, case, .. }: &Examined) -> io::Result<()> {
        let Some(rule_check) = entry.builds.iter().find_map(|(_, rule_check)| rule_check.as_ref()) else {
            return Ok(());
        };
        let name = entry.source.entry.as_ref().unwrap_or(&rule_check.reflection.entry.name);
        let images = rule_check.images.iter().join("; ");
        writeln!(out, "{}: in `{name}` ({}), YCbCr is {images}", self.shader.display(), entry.source.stage)?;
        let judge = match case.output {
            Output::Custom => "its twin, the same module on an RGBA texture",
            Output::Swizzle(_) => "the specification's arithmetic, since it returns the sample",
        };
        writeln!(out, "{}, judged by {judge}\n", case.scenarios[0].name)
    }

    /// Prints the messages other than rule findings, each once, with all the compilers that it applies to.
    fn messages(&self, out: &mut impl Write, examined: &Examined) -> io::Result<()> {
        let said = examined.results.iter().map(|result| (self.message(result), *result)).collect_vec();
        for (message, first) in said.iter().filter(|(message, _)| !message.is_empty()).unique_by(|(message, _)| message)
        {
            let alike = said.iter().filter(|(other, _)| other == message);
            let compilers = alike.map(|(_, result)| &result.compiler).unique().join(", ");
            let severity = if first.status.is_bad() { "error" } else { "note" };
            writeln!(out, "\n{}: {severity}: {compilers}: {message}", self.shader.display())?;
            if let Some(images) = first.images.as_ref().filter(|_| first.fault.is_some()) {
                writeln!(out, "    picture: {}", self.folder.join(&images.actual).display())?;
            }
        }
        Ok(())
    }

    fn message(&self, result: &TestResult) -> String {
        let own = result.message_without_rules.as_deref().unwrap_or(&result.message).lines().map(str::to_owned);
        let blame = result.blame.zip(result.evidence.as_ref()).filter(|_| result.rules.is_empty());
        let blame = blame.map(|(blame, evidence)| format!("blame: {blame}: {evidence}"));
        own.chain(blame).chain(result.warnings.iter().map(|warning| format!("warning: {warning}"))).join("\n    ")
    }
}

fn table(out: &mut impl Write, Examined { entry, results, pictures, .. }: &Examined) -> io::Result<()> {
    let (has_devices, has_pictures) = (!results.iter().map(|it| &it.device).all_equal(), results.len() > 1);
    let row = |cells: [String; 5]| {
        let shown = [true, has_devices, true, true, has_pictures];
        cells.into_iter().zip(shown).filter(|(_, shown)| *shown).map(|(cell, _)| cell).collect_vec()
    };
    let of_result = |(result, picture): (&&TestResult, &String)| {
        let numbers = result.rules.iter().filter_map(|vuid| vuid.rsplit('-').next()).join(", ");
        let is_checked =
            entry.builds.iter().any(|(it, rule_check)| it.compiler == result.compiler && rule_check.is_some());
        let rules = match (numbers.is_empty(), is_checked) {
            (false, _) => format!("breaks {numbers}"),
            (true, true) => "kept".to_owned(),
            (true, false) => "-".to_owned(),
        };
        let verdict = status_style(result.status).apply_to(verdict(result)).to_string();
        row([result.compiler.clone(), result.device.clone(), verdict, rules, picture.clone()])
    };
    let heading = row(["compiler", "device", "result", "rules", "picture"].map(|it| style(it).bold().to_string()));
    let left_out = entry.left_out.iter().map(|(name, _)| row([name, "-", "left out", "-", "-"].map(str::to_owned)));
    write_columns(
        out,
        &[heading].into_iter().chain(results.iter().zip(pictures).map(of_result)).chain(left_out).collect_vec(),
    )
}

fn verdict(result: &TestResult) -> String {
    match result.status {
        _ if result.is_inconclusive() => "INCONCLUSIVE".to_owned(),
        Status::Skip if result.is_checked_by_rule() => "not rendered".to_owned(),
        Status::Fail if result.is_lucky() => "FAIL right by luck".to_owned(),
        Status::Fail if result.fault.is_none() => "FAIL".to_owned(),
        _ => headline(result),
    }
}

fn cure(out: &mut impl Write, cure: &Cure, number: usize, count: usize) -> io::Result<()> {
    let title = format!("Cure {number} of {count}: {} ({})", cure.title, cure.compilers.iter().unique().join(", "));
    writeln!(out, "\n{}", style(title).bold())?;
    let proof = match cure.proof {
        Proof::Rendered => "it compiles, keeps the rules and renders right",
        Proof::RulesAlone => "it compiles and keeps the rules; there was no picture to judge",
    };
    writeln!(out, "    tried: {proof}")?;
    cure.commands.iter().try_for_each(|command| writeln!(out, "    command: {command}"))?;
    cure.descriptors.iter().try_for_each(|change| writeln!(out, "    descriptor {change}"))?;
    if cure.descriptors.is_empty() {
        writeln!(out, "    no descriptor changes")?;
    }
    cure.saved.iter().try_for_each(|path| writeln!(out, "    saved as {}", path.display()))?;
    for line in cure.diff.lines() {
        match line.chars().next() {
            Some('+') => writeln!(out, "{}", style(line).green())?,
            Some('-') => writeln!(out, "{}", style(line).red())?,
            _ => writeln!(out, "{line}")?,
        }
    }
    Ok(())
}
