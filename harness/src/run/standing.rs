//! From what happened to what it means. Pure.

use super::baseline::{Claim, Likeness, Line};
use crate::reference::Fault;
use crate::results::{Blame, Seen, Standing, Status, TestResult};

/// All that is said of one test beforehand.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub line: Option<&'a Line>,
    pub likeness: Likeness,
    pub is_listed_flake: bool,
    pub skips_are_pinned: bool,
    pub denied: &'a [Fault],
}

/// With a remark on why.
pub fn standing(result: &TestResult, terms: Terms) -> (Standing, Option<String>) {
    if result.status == Status::Error {
        return (Standing::Unexpected, None);
    }
    if let Some(fault) = result.fault.filter(|fault| terms.denied.contains(fault)) {
        return (Standing::Unexpected, Some(format!("--deny {fault}")));
    }
    let (standing, remark) = against_baseline(result, terms);
    let may_vary = terms.is_listed_flake || terms.line.is_some_and(|line| line.claim == Claim::Flake);
    match result.flake {
        Some(_) if may_vary => (Standing::KnownFlake, None),
        Some(_) => (Standing::Flake, remark),
        None if may_vary && standing.is_news() && result.status != Status::Skip => (Standing::KnownFlake, None),
        None => (standing, remark),
    }
}

fn against_baseline(result: &TestResult, terms: Terms) -> (Standing, Option<String>) {
    let Terms { line, likeness, skips_are_pinned, .. } = terms;
    let is_excused = likeness != Likeness::OtherCompiler || result.blame == Some(Blame::Driver);
    match line.filter(|line| line.claim != Claim::Flake) {
        Some(line) if foretells(line, result) && !result.status.is_bad() => (Standing::Expected, None),
        Some(line) if foretells(line, result) && is_excused => {
            (Standing::Known, line.explanation.as_deref().map(str::to_owned))
        }
        Some(line) if likeness == Likeness::Same => match change(line.claim, result, skips_are_pinned) {
            Standing::Expected => (Standing::Expected, None),
            standing => (standing, Some(format!("the baseline says {line}, and this is {}", result.as_baseline()))),
        },
        _ if result.status.is_bad() => (Standing::Unexpected, None),
        _ if result.status == Status::Skip && skips_are_pinned => {
            (Standing::Unexpected, Some("skips are pinned, and the baseline does not have this one".to_owned()))
        }
        _ => (Standing::Expected, None),
    }
}

fn foretells(line: &Line, result: &TestResult) -> bool {
    let same_status = match (line.claim, result.status) {
        // deqp-runner writes ExpectedFail for a known warning too.
        (Claim::AnyFailure, status) => status > Status::Pass,
        (claim, status) => claim.to_string() == status.in_csv(),
    };
    let same_picture = line.picture.is_none_or(|picture| match picture {
        Seen::Fault(fault) if result.also.contains(&fault) => true,
        Seen::NoFault if result.status > Status::Fail => result.fault.is_none(),
        picture => picture == result.seen(),
    });
    same_status && same_picture
}

/// Of a result that is not what `claim` says.
fn change(claim: Claim, result: &TestResult, skips_are_pinned: bool) -> Standing {
    match (claim, result.status) {
        (Claim::Skip, Status::Pass | Status::Warn) if skips_are_pinned => Standing::Improved,
        (Claim::Skip, Status::Pass | Status::Warn) => Standing::Expected,
        (Claim::Warn, Status::Warn) if result.seen() == Seen::NoFault => Standing::Improved,
        (Claim::Warn, Status::Pass) => Standing::Improved,
        (Claim::Pass | Claim::Warn, _) => Standing::Unexpected,
        (_, Status::Skip) if skips_are_pinned => Standing::Unexpected,
        (_, Status::Skip | Status::Pass | Status::Warn) => Standing::Improved,
        (Claim::Crash | Claim::Timeout, Status::Fail) => Standing::Improved,
        _ => Standing::Unexpected,
    }
}

#[cfg(test)]
mod tests {
    use Standing::*;

    use super::*;

    const PLAIN: Terms =
        Terms { line: None, likeness: Likeness::Same, is_listed_flake: false, skips_are_pinned: false, denied: &[] };

    fn split(text: &str) -> (&str, Option<Seen>) {
        text.split_once(',').map_or((text, None), |(status, seen)| (status, Some(seen.parse().unwrap())))
    }

    fn result(text: &str) -> TestResult {
        let (status, seen) = split(text);
        let fault = if let Some(Seen::Fault(fault)) = seen { Some(fault) } else { None };
        TestResult { fault, max_error: seen.map(|_| 0.0), ..TestResult::new(String::new(), status.parse().unwrap()) }
    }

    fn judge(result: &TestResult, line: &str, terms: Terms) -> Standing {
        let (claim, picture) = split(line);
        let line = claim.parse().ok().map(|claim| Line { claim, picture, explanation: None });
        standing(result, Terms { line: line.as_ref(), ..terms }).0
    }

    #[test]
    fn a_standing_follows_from_the_result_and_its_line() {
        let rows = [
            ("pass", "", Expected),
            ("skip", "", Expected),
            ("warn,luma-only", "", Expected),
            ("fail", "", Unexpected),
            ("fail,black", "Fail", Known),
            ("fail,black", "Fail,black", Known),
            ("fail,black", "Fail,luma-only", Unexpected),
            ("fail,none", "Fail,none", Known),
            ("fail", "Fail,none", Unexpected),
            ("crash", "Fail", Unexpected),
            ("crash", "ExpectedFail", Known),
            ("timeout", "Timeout", Known),
            ("timeout", "Crash", Unexpected),
            ("fail", "Crash", Improved),
            ("pass", "Fail", Improved),
            ("skip", "Fail", Improved),
            ("warn", "Crash", Improved),
            ("warn,none", "Warn,none", Expected),
            ("warn,luma-only", "Warn", Expected),
            ("warn,luma-only", "Warn,none", Unexpected),
            ("warn", "Warn,none", Unexpected),
            ("warn", "Warn,luma-only", Unexpected),
            ("warn,none", "Warn,luma-only", Improved),
            ("skip", "Pass", Unexpected),
            ("pass", "Skip", Expected),
            ("fail", "Skip", Unexpected),
            ("crash", "Flake", KnownFlake),
            ("error", "ExpectedFail", Unexpected),
            ("error", "Missing", Unexpected),
        ];
        for (happened, line, expected) in rows {
            assert_eq!(judge(&result(happened), line, PLAIN), expected, "{happened} against {line}");
        }
    }

    #[test]
    fn pinned_skips_must_be_exactly_the_baselines() {
        let pinned = Terms { skips_are_pinned: true, ..PLAIN };
        let rows = [("skip", ""), ("skip", "Fail"), ("skip", "Skip"), ("pass", "Skip")];
        assert_eq!(
            rows.map(|(happened, line)| judge(&result(happened), line, pinned)),
            [Unexpected, Unexpected, Expected, Improved]
        );
    }

    #[test]
    fn another_compiler_is_neither_accused_nor_excused() {
        let other = Terms { likeness: Likeness::OtherCompiler, ..PLAIN };
        let blamed = |blame| TestResult { blame: Some(blame), ..result("fail,black") };
        assert_eq!(judge(&result("pass"), "Fail", other), Expected);
        assert_eq!(judge(&result("warn,black"), "Warn,none", other), Expected);
        assert_eq!(judge(&blamed(Blame::Driver), "Fail,black", other), Known);
        assert_eq!(judge(&blamed(Blame::Compiler), "Fail,black", other), Unexpected);
    }

    #[test]
    fn only_the_list_excuses_a_flake_and_nothing_excuses_an_error_or_a_denied_fault() {
        let listed = Terms { is_listed_flake: true, denied: &[Fault::LumaOnly], ..PLAIN };
        let flaky = TestResult { flake: Some(String::new()), ..result("pass") };
        assert_eq!((judge(&flaky, "", PLAIN), judge(&flaky, "", listed)), (Flake, KnownFlake));
        assert_eq!(judge(&result("fail"), "", listed), KnownFlake);
        assert_eq!(judge(&result("error"), "", listed), Unexpected);
        assert_eq!(judge(&result("warn,luma-only"), "Warn,luma-only", listed), Unexpected);
    }
}
