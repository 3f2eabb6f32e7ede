//! Compilers' logs, for editors and for people.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::{CompileOutcome, Compiled, Source};
use crate::model::{Language, text};

const CONTEXT_LINES: usize = 2;
const MAX_LOG_LINES: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub file: String,
    pub line: usize,
    pub column: Option<usize>,
    pub message: String,
}

/// The errors and warnings that have a place, from the log of any compiler.
pub fn diagnostics(log: &str) -> Vec<Diagnostic> {
    static FORMS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
        let place = r"(?<file>.+?):(?<line>\d+)(?::(?<column>\d+))?";
        let severity = r"(?:fatal )?(?<severity>error|warning)";
        [
            format!(r"(?<severity>ERROR|WARNING): {place}: (?<message>.*)"), // glslang
            format!(r"{place}: {severity}: (?<message>.*)"),                 // DXC and shaderc
            format!(r"(?<file>.+?)\((?<line>\d+)(?:, ?(?<column>\d+))?\): {severity}[^:]*: (?<message>.*)"), // older Slang
            format!(r"{severity}(?:\[\w+\])?: (?<message>.*)\n *--> {place}$"),                              // Slang
            format!(r"{severity}: (?<line>\d+): (?<column>\d+): (?<message>.*)"),                            // spirv-as
        ]
        .map(|form| Regex::new(&format!("(?m)^{form}")).expect("the patterns are constant"))
    });
    let found = FORMS.iter().flat_map(|form| form.captures_iter(log));
    found
        .sorted_by_key(|found| found.get(0).map(|whole| whole.start()))
        .filter(|found| !found["message"].contains("compilation terminated"))
        .filter_map(|found| {
            Some(Diagnostic {
                severity: if found["severity"].eq_ignore_ascii_case("error") {
                    Severity::Error
                } else {
                    Severity::Warning
                },
                file: found.name("file").map_or("", |file| file.as_str().trim_start_matches("./")).to_owned(),
                line: found["line"].parse().ok()?,
                column: found.name("column").and_then(|column| column.as_str().parse().ok()),
                message: found["message"].trim().to_owned(),
            })
        })
        .collect()
}

/// The commands, the log, what went wrong, and the numbered lines round each error.
pub fn explain(source: &Source, compiled: &Compiled) -> String {
    let mut lines: Vec<String> =
        compiled.commands.iter().map(|words| format!("$ {}", shell_words::join(words))).collect();
    lines.extend(compiled.log.lines().take(MAX_LOG_LINES).map(str::to_owned));
    if let Some(more @ 1..) = compiled.log.lines().count().checked_sub(MAX_LOG_LINES) {
        lines.push(format!("({more} more lines)"));
    }
    match &compiled.outcome {
        CompileOutcome::Module(_) => {}
        CompileOutcome::Rejected => lines.extend(excerpt(source, &compiled.log)),
        CompileOutcome::Invalid { reason, .. } => lines.push(format!("invalid SPIR-V: {reason}")),
        CompileOutcome::Crashed(how) => lines.push(format!("crash in {how}")),
        CompileOutcome::TimedOut(how) => lines.push(format!("time-out in {how}")),
        CompileOutcome::Unsupported(text) | CompileOutcome::Error(text) => lines.push(text.clone()),
    }
    lines.join("\n")
}

fn excerpt(source: &Source, log: &str) -> Vec<String> {
    let in_source = |error: &Diagnostic| error.file == source.name || source.language == Language::SpirvAsm;
    let errors = diagnostics(log).into_iter().filter(|found| found.severity == Severity::Error).filter(in_source);
    let marked: BTreeSet<usize> = errors.map(|error| error.line).take(10).collect();
    let mut shown = Vec::new();
    let mut previous = None;
    for (number, line) in (1_usize..).zip(text::decode(&source.contents).lines()) {
        if marked.iter().any(|error| error.abs_diff(number) <= CONTEXT_LINES) {
            if previous.replace(number) != Some(number - 1) {
                shown.push(String::new());
            }
            shown.push(format!("{} {number:>4} | {line}", if marked.contains(&number) { '>' } else { ' ' }));
        }
    }
    shown
}
