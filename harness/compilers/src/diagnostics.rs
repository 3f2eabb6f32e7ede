//! Formats compilers' logs for users.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use chromacheck_core::model::{Language, text};

use super::{CompileOutcome, Compiled, Source};

const CONTEXT_LINES: usize = 2;
const MAX_LOG_LINES: usize = 60;

/// The file and line of each error that has them, from the log of any compiler. spirv-as names no file.
fn error_places(log: &str) -> Vec<(&str, usize)> {
    static FORMS: LazyLock<[Regex; 6]> = LazyLock::new(|| {
        let place = r"(?<file>.+?):(?<line>\d+)(?::\d+)?";
        let error = r"(?:fatal )?error";
        [
            format!(r"ERROR: {place}: .*"),                                        // glslang
            format!(r"{place}: {error}: .*"),                                      // DXC, Clang and shaderc
            format!(r"(?<file>.+?)\((?<line>\d+)(?:, ?\d+)?\): {error}[^:]*: .*"), // older Slang
            format!(r"{error}(?:\[\w+\])?: .*\n *--> {place}$"),                   // Slang
            format!(r"{error}: .*\n *┌─ {place}$"),                                // naga
            format!(r"{error}: (?<line>\d+): \d+: .*"),                            // spirv-as
        ]
        .map(|form| Regex::new(&format!("(?m)^{form}")).expect("the patterns are constant"))
    });
    let found = FORMS.iter().flat_map(|form| form.captures_iter(log));
    found
        .sorted_by_key(|found| found.get_match().start())
        .filter(|found| !found[0].contains("compilation terminated"))
        .filter_map(|found| {
            let file = found.name("file").map_or("", |file| file.as_str().trim_start_matches("./"));
            Some((file, found["line"].parse().ok()?))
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
    text::escape_controls(&lines.join("\n")).into_owned()
}

/// The line of an [`explain`]ed log that says most: the compiler's first error, or else its first line.
pub fn first_error(explained: &str) -> &str {
    // Clang's driver calls its own crash an error, and says less of it than the line that names the signal.
    let said = || explained.lines().filter(|line| !line.starts_with("$ ") && !line.contains("failed due to signal"));
    said().find(|line| line.to_lowercase().contains("error")).or_else(|| said().next()).unwrap_or_default().trim()
}

/// The log without a terminal's codes for colours, which naga writes even to a pipe.
pub(crate) fn without_colours(log: &str) -> Cow<'_, str> {
    static COLOUR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*m").expect("the pattern is constant"));
    COLOUR.replace_all(log, "")
}

/// The numbered lines round each error in `source`.
pub(crate) fn excerpt(source: &Source, log: &str) -> Vec<String> {
    let in_source = |&(file, _): &(&str, usize)| file == source.name || source.language == Language::SpirvAsm;
    let marked: BTreeSet<usize> =
        error_places(log).into_iter().filter(in_source).map(|(_, line)| line).take(10).collect();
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
