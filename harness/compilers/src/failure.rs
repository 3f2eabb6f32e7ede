//! What it means when a tool fails.

use std::sync::LazyLock;

use regex::Regex;

use crate::job::CompileOutcome;

/// Classifies a tool's failure from its log. The patterns match at a line's start, so quoted source cannot match.
pub fn of_log(tool: &str, log: &str) -> CompileOutcome {
    static CAUSE: LazyLock<Regex> = LazyLock::new(|| {
        let start = r"(?mi)^(?:\S+: )?(?:fatal )?(?:error(?: \d+|\[\w+\])?: )?";
        let machine = r"(?<machine>(?:failed|unable) to (?:write|open output)|cannot write)";
        let lacking =
            r"(?<lacking>failed to load (?:downstream compiler|dynamic library)|SPIR-V CodeGen not available)";
        let invalid = r"(?<invalid>generated SPIR-V is invalid|failed to (?:optimi|legali)ze SPIR-V|glslang:.*error|shaderc: internal error)";
        let internal = r"internal (?:compiler )?error|Slang compilation aborted|error[ \[]E?9999\d";
        Regex::new(&format!("{start}(?:{machine}|{lacking}|{invalid}|{internal}).*")).expect("the pattern is constant")
    });
    // glslang words its refusal of a flag like the errors of the glslang inside slangc.
    let Some(cause) = CAUSE.captures(log).filter(|cause| !cause[0].trim_end().ends_with("(use -h for usage)")) else {
        let silent = log.trim().is_empty();
        return if silent {
            CompileOutcome::Crashed(format!("{tool}: failed in silence"))
        } else {
            CompileOutcome::Rejected
        };
    };
    let line = cause[0].trim().to_owned();
    match ["machine", "lacking", "invalid"].map(|group| cause.name(group).is_some()) {
        [true, ..] => CompileOutcome::Error(format!("{tool}: {line}")),
        [_, true, _] => CompileOutcome::Unsupported(format!("a part of {tool} ({line})")),
        [.., true] => CompileOutcome::Invalid { spirv: None, reason: line },
        _ => CompileOutcome::Crashed(format!("{tool}: {line}")),
    }
}

/// Whether a tool refuses its command line, whatever its input is.
pub fn is_about_flags(log: &str) -> bool {
    static USAGE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?i)unknown (?:argument|flag|command-line option)|(?:invalid|unsupported) argument|not a valid flag|\busage\b";
        Regex::new(pattern).expect("the pattern is constant")
    });
    USAGE.is_match(log)
}

/// The group `said` of the first match in a log.
pub fn said<'a>(pattern: &str, log: &'a str) -> Option<&'a str> {
    Some(Regex::new(pattern).expect("the patterns are constant").captures(log)?.name("said")?.as_str().trim())
}
