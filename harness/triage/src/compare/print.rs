//! A comparison for a terminal, or as Markdown for a pull request.

use std::io::{self, Write};

use chromacheck_report::markdown;

use super::{Change, Comparison, Entry};

/// These limits keep a comparison short enough to read, and to post as a comment.
const MOST_GROUPS: usize = 10;
const MOST_TESTS: usize = 5;
const MOST_CHARACTERS: usize = 300;

#[derive(Clone, Copy)]
pub enum Form {
    Text,
    Markdown,
}

impl Form {
    fn heading(self, text: &str) -> String {
        match self {
            Self::Text => console::style(text).bold().to_string(),
            Self::Markdown => format!("### {text}\n"),
        }
    }

    fn item(self, depth: usize, text: &str) -> String {
        match self {
            Self::Text => format!("{}{text}", "  ".repeat(depth + 1)),
            Self::Markdown => format!("{}- {text}", "  ".repeat(depth)),
        }
    }

    /// Quotes text from a results file. A one-line code span stops it from acting as markup, a link or a mention.
    fn quote(self, text: &str) -> String {
        let line: String = text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
        match self {
            Self::Text => line,
            Self::Markdown => markdown::span(&console::truncate_str(&line, MOST_CHARACTERS, "...")),
        }
    }
}

impl Comparison<'_> {
    /// Unless `is_whole`, only the first groups of each kind and the first tests of each group are listed.
    pub fn write(&self, out: &mut impl Write, form: Form, is_whole: bool) -> io::Result<()> {
        let [most_groups, most_tests] = if is_whole { [usize::MAX; 2] } else { [MOST_GROUPS, MOST_TESTS] };
        let all_clear = if self.has_regressions() { "" } else { "No regressions. " };
        writeln!(out, "{all_clear}{}\n\n{}", self.totals(), form.heading("Environment"))?;
        if self.environment.is_empty() {
            writeln!(out, "{}", form.item(0, "no change"))?;
        }
        for change in self.environment.iter().chain(&self.caveats) {
            writeln!(out, "{}", form.item(0, &form.quote(change)))?;
        }
        for (kind, count, groups) in self.by_kind() {
            writeln!(out, "\n{}", form.heading(&format!("{kind}: {count}")))?;
            for (change, entries) in groups.iter().take(most_groups) {
                write_group(out, form, change, entries, most_tests)?;
            }
            if groups.len() > most_groups {
                writeln!(out, "{}", form.item(0, &format!("and {} more groups", groups.len() - most_groups)))?;
            }
        }
        Ok(())
    }
}

fn write_group(out: &mut impl Write, form: Form, change: &Change, entries: &[Entry], most: usize) -> io::Result<()> {
    let Change { was, now, suspect, device, .. } = change;
    let device = device.as_ref().map(|name| format!(" on {}", form.quote(name))).unwrap_or_default();
    let suspect = suspect.map(|suspect| format!(": {suspect}")).unwrap_or_default();
    let title = format!("{} -> {} ({}){device}{suspect}", form.quote(was), form.quote(now), entries.len());
    writeln!(out, "{}", form.item(0, &title))?;
    for Entry { name, detail, .. } in entries.iter().take(most) {
        let detail = detail.as_ref().map(|detail| format!(": {}", form.quote(detail))).unwrap_or_default();
        writeln!(out, "{}", form.item(1, &format!("{}{detail}", form.quote(name))))?;
    }
    if entries.len() > most {
        writeln!(out, "{}", form.item(1, &format!("and {} more", entries.len() - most)))?;
    }
    Ok(())
}
