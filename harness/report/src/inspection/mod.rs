//! What `check` and `watch` found, as the terminal shows it.

mod cures;
mod shader;

use std::io::{self, Write};
use std::path::Path;

use console::style;
use itertools::Itertools;

use chromacheck_engine::results::inspection::{DetectedEncoding, UseRecord};
use chromacheck_engine::results::{EndingKind, Inspection, Results, TestResult};

use super::diagnostics::DiagnosticFormat;
use super::table::style as status_style;
use shader::ShaderPrinter;

pub use cures::Terminal;

/// `folder` is where the results lie, as the user named it.
pub fn write(out: &mut impl Terminal, results: &Results, folder: &Path, format: DiagnosticFormat) -> io::Result<()> {
    let result_of = |inspection: &Inspection| results.results.iter().find(|result| result.case() == inspection.case);
    let said = results.inspections.iter().map(|it| Some(said_of(it, it.recorded_use.as_ref()?, result_of(it)?)));
    let said = said.collect_vec();
    for (index, inspection @ Inspection { case, recorded_use, rows, .. }) in results.inspections.iter().enumerate() {
        let mut alike = said.iter().positions(|it| it.is_some() && *it == said[index]);
        if alike.next().is_some_and(|first| first < index) {
            continue;
        }
        let alike = alike.map(|other| &results.inspections[other].case).join(", ");
        recorded_use.iter().try_for_each(|it| write_use(out, case, it, &alike))?;
        match result_of(inspection).filter(|_| rows.is_empty() && recorded_use.is_some()) {
            Some(result) => write_unreplayed(out, result, folder)?,
            None => ShaderPrinter::new(inspection, results, folder).write(out, format)?,
        }
        recorded_use.iter().try_for_each(|it| write_host(out, case, it))?;
    }
    Ok(())
}

/// Uses with the same are one entry. One with a finding in its module is not, since its lines and its cures are its own.
fn said_of<'a>(inspection: &'a Inspection, own: &'a UseRecord, result: &'a TestResult) -> impl PartialEq + use<'a> {
    let apart = (!inspection.diagnostics.is_empty() || inspection.cures.is_some()).then_some(&inspection.case);
    (apart, &own.videos, own.encoding, result.status, result.blame, &result.message, &result.account, &result.warnings)
}

fn write_use(out: &mut impl Write, name: &str, own: &UseRecord, alike: &str) -> io::Result<()> {
    let UseRecord { title, videos, encoding, recorded, not_replayed, .. } = own;
    writeln!(out, "{}", style(format!("{name}: {title}")).bold())?;
    let encoding = encoding.map(|encoding| match encoding {
        DetectedEncoding::Known(model, range) => {
            format!("the shader converts by hand, with {} in {range} range", model.title())
        }
        _ => "the shader gets raw codes, and what it makes of them fits no standard conversion".to_owned(),
    });
    let account = recorded.picture.iter().flat_map(|picture| picture.account.clone());
    let not_replayed = not_replayed.as_ref().map(|why| format!("not replayed: {why}"));
    let alike = (!alike.is_empty()).then(|| format!("the same holds for {alike}"));
    let mut lines = videos.iter().cloned().chain(encoding).chain(account).chain(not_replayed).chain(alike);
    lines.try_for_each(|line| writeln!(out, "    {line}"))?;
    writeln!(out)
}

fn write_unreplayed(out: &mut impl Write, result: &TestResult, folder: &Path) -> io::Result<()> {
    let message = result.message_without_rules.as_deref().unwrap_or(&result.message);
    if matches!(result.ending, EndingKind::Skipped | EndingKind::Error | EndingKind::NotRendered) {
        return writeln!(out, "not judged: {message}\n");
    }
    writeln!(out, "{}", status_style(result.status).apply_to(shader::verdict(result, false)))?;
    let blame = result.accusation().map(|blame| format!("blame: {blame}"));
    let unseen =
        (!result.unseen.is_empty()).then(|| format!("its picture cannot show: {}", result.unseen.iter().join(", ")));
    let picture = result.images.as_ref().map(|it| format!("picture: {}", folder.join(&it.actual).display()));
    let mut lines = message.lines().map(str::to_owned).chain(blame).chain(unseen).chain(picture);
    lines.try_for_each(|line| writeln!(out, "    {line}"))?;
    writeln!(out)
}

fn write_host(
    out: &mut impl Write,
    name: &str,
    UseRecord { recorded, right_when_mended, case_file, .. }: &UseRecord,
) -> io::Result<()> {
    let breaches = recorded.breaches.iter().map(|it| format!("{} [{}]{}", it.explanation, it.rule, it.call_and_fix()));
    let mismatches = recorded.mismatches.iter().map(|it| {
        let call = it.call.as_deref().unwrap_or("vkCreateSamplerYcbcrConversion");
        format!("{}: {}\n    call: {call}", it.fault, it.explanation)
    });
    breaches
        .chain(mismatches)
        .try_for_each(|error| writeln!(out, "{name}: error: {error}\n    blame: application\n"))?;
    if let Some(scenario) = right_when_mended {
        let doubt = recorded.doubt().map(|doubt| format!(", though {doubt}")).unwrap_or_default();
        writeln!(out, "With the host set up rightly, the shader draws {scenario} right{doubt}.")?;
    }
    case_file.iter().try_for_each(|file| writeln!(out, "The case is saved as {}\n", file.display()))
}
