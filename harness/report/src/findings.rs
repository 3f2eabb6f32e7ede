//! The findings under the terminal's table: what is unexpected in full, then hazards and known faults briefly.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::Path;

use itertools::Itertools;

use chromacheck_engine::results::{BaselineOutcome, EndingKind, Results, Status, TestResult};
use chromacheck_oracle::reference::Fault;

use super::detail::Detail;
use super::table::{is_finding, label, write_columns};

/// The rest of a program's log is in the results.
const MOST_LOG_LINES: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Section {
    Unexpected,
    LumaOnlyHazards,
    Known,
}

impl Section {
    /// `None` for a hazard other than luma-only, since the table says all there is to say of it.
    fn of(result: &TestResult) -> Option<Self> {
        match result.baseline_outcome() {
            baseline_outcome if baseline_outcome.fails_the_run() => Some(Self::Unexpected),
            BaselineOutcome::Expected => (result.fault == Some(Fault::LumaOnly)).then_some(Self::LumaOnlyHazards),
            _ => Some(Self::Known),
        }
    }

    fn most_groups(self) -> usize {
        if self == Self::Known { 10 } else { 25 }
    }
}

pub fn write(
    out: &mut impl Write,
    own: &[&TestResult],
    results: &Results,
    folder: &Path,
    detail: Detail,
) -> io::Result<()> {
    let findings = own.iter().copied().filter(|result| is_finding(result));
    let sections = findings.filter_map(|result| Some((Section::of(result)?, result))).into_group_map();
    for (section, findings) in sections.into_iter().sorted_by_key(|(section, _)| *section) {
        match (section, detail) {
            (Section::LumaOnlyHazards, Detail::Brief) => continue,
            (Section::Known, Detail::Brief) => {
                write_known_briefly(out, &findings)?;
                continue;
            }
            _ => {}
        }
        let groups = findings.into_iter().into_group_map_by(|result| {
            // One explanation in the baseline is one fault, however many cases show it.
            let topic = result.remark.as_deref().filter(|_| section == Section::Known);
            let topic = topic.or(result.finding.as_ref().map(|finding| finding.id.as_str()));
            let topic = topic.or(result.follows.as_deref()).unwrap_or(result.case());
            let rank = Reverse((result.baseline_outcome(), result.status, result.fault.is_some()));
            let complaint = result.complaint.as_ref().filter(|_| result.ending == EndingKind::NotShown);
            (rank, topic, result.faults(), result.blame, &result.rules, complaint)
        });
        for (index, (_, alike)) in groups.iter().sorted_by_key(|(key, _)| *key).take(section.most_groups()).enumerate()
        {
            let first = alike[0];
            let mut fields = match section {
                Section::Known => vec![("why", reason(first).to_owned())],
                Section::LumaOnlyHazards if index > 0 => Vec::new(),
                _ => account(first, results),
            };
            fields.extend(images(first, folder).into_iter().chain(likewise(alike)));
            writeln!(out, "\n{}  {}", label(first), first.name)?;
            for (title, text) in fields {
                let titles = [title].into_iter().chain(std::iter::repeat(""));
                text.lines().zip(titles).try_for_each(|(line, title)| writeln!(out, "  {title:<9} {line}"))?;
            }
        }
        if groups.len() > section.most_groups() {
            let kind = if section == Section::Known { "known faults" } else { "findings" };
            writeln!(out, "\n{} more {kind} are in the results.", groups.len() - section.most_groups())?;
        }
    }
    Ok(())
}

/// One line for each explanation in the baseline, the commonest first.
fn write_known_briefly(out: &mut impl Write, known: &[&TestResult]) -> io::Result<()> {
    let groups = known.iter().copied().into_group_map_by(|result| reason(result));
    let row = |(reason, alike): (&&str, &Vec<&TestResult>)| {
        let reason = reason.lines().next().unwrap_or(alike[0].case());
        vec![format!("{:>5}", alike.len()), label(alike[0]), reason.to_owned()]
    };
    let commonest = groups.iter().sorted_by_key(|(reason, alike)| (Reverse(alike.len()), **reason));
    writeln!(out, "\nKnown faults, by number of tests. The baseline has them, so they keep the run green:")?;
    write_columns(out, &commonest.take(Section::Known.most_groups()).map(row).collect_vec())?;
    match groups.len().saturating_sub(Section::Known.most_groups()) {
        0 => Ok(()),
        more => writeln!(out, "{more} more known faults are in the results."),
    }
}

fn reason(TestResult { remark, flake, evidence, .. }: &TestResult) -> &str {
    remark.iter().chain(flake).chain(evidence).next().map_or("", String::as_str)
}

/// A title, and the lines that follow it. One with no text is not printed.
type Field = (&'static str, String);

fn account(result: &TestResult, results: &Results) -> Vec<Field> {
    let messages = result.validation.iter().filter(|_| result.status > Status::Warn);
    vec![
        ("news", result.remark.iter().chain(&result.flake).join("\n")),
        ("follows", result.follows.clone().unwrap_or_default()),
        ("what", result.message.clone()),
        ("log", result.log.iter().flat_map(|log| log.lines()).tail(MOST_LOG_LINES).join("\n")),
        ("blame", result.accusation().unwrap_or_default()),
        ("known", result.finding.iter().map(|it| format!("{}.\nWorkaround: {}", it.summary, it.workaround)).collect()),
        ("cure", results.builds.get(&result.build).map(|build| build.advice.join("\n")).unwrap_or_default()),
        ("layers", messages.map(|message| &message.text).take(3).join("\n")),
    ]
}

fn images(result: &TestResult, folder: &Path) -> Vec<Field> {
    let Some(images) = &result.images else { return Vec::new() };
    let all = [("expected", &images.expected), ("actual", &images.actual), ("diff", &images.diff)];
    let is_brief = result.baseline_outcome() == BaselineOutcome::Known && result.fault != Some(Fault::LumaOnly);
    let shown = all.into_iter().filter(|(title, _)| !is_brief || *title == "actual");
    shown.map(|(title, path)| (title, folder.join(path).display().to_string())).collect()
}

/// Sums up the tests after the first, which is shown in full.
fn likewise(alike: &[&TestResult]) -> Option<Field> {
    let (others, cases) = (&alike[1..], alike.iter().map(|result| result.case()).unique().count());
    if !alike[0].chart.is_empty() {
        return Some(("likewise", others.iter().map(|result| &result.name).join(", ")));
    }
    let cases = if cases > 1 { format!(" in {cases} cases") } else { String::new() };
    let compilers = others.iter().map(|result| &result.compiler).unique().join(", ");
    (!others.is_empty()).then(|| ("likewise", format!("{} more{cases}, under {compilers}", others.len())))
}
