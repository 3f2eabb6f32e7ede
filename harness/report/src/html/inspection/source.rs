//! A user's shaders and their includes, with each finding under its line.

use itertools::Itertools;

use chromacheck_engine::results::inspection::SourceText;
use chromacheck_engine::results::{Inspection, Status, TestResult};
use chromacheck_rules::Diagnostic;

use crate::html::markup::{Html, all, each, h, jump, prose, section};
use crate::html::stored::Stored;

const MOST_LINES: usize = 5000;

pub struct Sources<'a> {
    stored: Stored<'a>,
    files: Vec<&'a SourceText>,
}

struct Mark<'a> {
    note: &'a str,
    is_warning: bool,
}

impl<'a> Sources<'a> {
    pub fn of(stored: Stored<'a>) -> Self {
        let files = stored.results.inspections.iter().flat_map(|inspection| &inspection.sources);
        Self { stored, files: files.unique_by(|source| &source.file).collect() }
    }

    /// The index of its file, and its line from 1.
    fn position(&self, diagnostic: &Diagnostic) -> Option<(usize, usize)> {
        let location = diagnostic.finding.location.as_ref()?;
        Some((self.files.iter().position(|source| source.file == location.file)?, location.line as usize))
    }

    fn id(&self, (file, line): (usize, usize)) -> String {
        self.stored.id(&format!("file-{}-line-{line}", file + 1))
    }

    pub fn line(&self, diagnostic: &Diagnostic) -> Option<&'a str> {
        let (file, line) = self.position(diagnostic)?;
        self.files[file].text.lines().nth(line.checked_sub(1)?)
    }

    /// As `file:line`, which leads to that line if the page has it.
    pub fn place(&self, diagnostic: &Diagnostic) -> Html {
        let line = diagnostic.finding.location.as_ref().map(|it| format!(":{}", it.line)).unwrap_or_default();
        let place = format!("{}{line}", diagnostic.file().display());
        match self.position(diagnostic) {
            Some(position) => jump(&self.id(position), place),
            None => all!(place),
        }
    }

    /// The first line that a result names in the shader's own file, likewise.
    pub fn place_of_result(&self, inspection: &Inspection, result: &TestResult) -> Option<Html> {
        let position = self.positions(inspection, result).next()?;
        Some(jump(&self.id(position), format!("{}:{}", inspection.shader, position.1)))
    }

    fn positions(&self, inspection: &Inspection, result: &TestResult) -> impl Iterator<Item = (usize, usize)> {
        let file = self.files.iter().position(|source| source.file == inspection.shader);
        file.into_iter().cartesian_product(result.lines.iter().map(|&line| line as usize))
    }

    fn marks(&self, inspection: &'a Inspection) -> Vec<((usize, usize), Mark<'a>)> {
        let of_diagnostics = inspection.diagnostics.iter().filter_map(|it| {
            Some((self.position(it)?, Mark { note: &it.finding.explanation, is_warning: it.is_hazard() }))
        });
        let results = self.stored.results.results.iter().filter(|result| result.case() == inspection.case);
        let of_results = results.flat_map(|result| {
            let note = result.particulars.as_deref().unwrap_or(result.gist());
            let is_warning = result.status == Status::Warn;
            self.positions(inspection, result).map(move |position| (position, Mark { note, is_warning }))
        });
        of_diagnostics.chain(of_results).collect()
    }

    /// The first file and those with a finding are open.
    pub fn section(&self) -> Option<Html> {
        let marks = self.stored.results.inspections.iter().flat_map(|it| self.marks(it)).into_group_map();
        let file = |(index, source): (usize, &&SourceText)| {
            let first_mark = marks.keys().filter(|(file, _)| *file == index).map(|(_, line)| *line).min();
            let count = source.text.lines().count();
            let skipped = first_mark.filter(|_| count > MOST_LINES).unwrap_or(0).saturating_sub(MOST_LINES / 2);
            let line = |(text, number): (&str, usize)| match marks.get(&(index, number)) {
                None => h!("span", text, "\n"),
                Some(found) => marked(text, found).with("id", self.id((index, number))).with("tabindex", -1),
            };
            let listing = h!(
                "pre.listing.card",
                (count > MOST_LINES).then(|| h!("em", format!("Only {MOST_LINES} of {count} lines are shown."))),
                each(source.text.lines().zip(1..).skip(skipped).take(MOST_LINES).map(line)),
            );
            let listing = listing.with("tabindex", 0).with("style", format!("counter-reset: line {skipped}"));
            let details = h!("details", h!("summary.mono", &source.file), listing);
            if index == 0 || first_mark.is_some() { details.with("open", "") } else { details }
        };
        let files = each(self.files.iter().enumerate().map(file)).if_any()?;
        Some(section(&self.stored.id("source"), "Source", files))
    }
}

fn marked(line: &str, found: &[Mark]) -> Html {
    let notes = found.iter().map(|it| it.note).unique().map(|note| h!("em", prose(note)));
    h!(if found.iter().all(|it| it.is_warning) { "mark.wary" } else { "mark" }, line, "\n", each(notes))
}
