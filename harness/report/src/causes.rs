//! Why tests did not simply pass, and what they must share to count as having one cause.

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;
use serde::Serialize;

use chromacheck_engine::results::{BaselineOutcome, Blame, Clue, EndingKind, KnownFinding, Status, TestResult};
use chromacheck_oracle::Faults;
use chromacheck_oracle::reference::Fault;
use chromacheck_rules::Construct;

const MOST_CHARACTERS: usize = 400;
/// Where a long message is cut depends on the length of the names in it, so only its start is compared.
const COMPARED_CHARACTERS: usize = 100;

/// What a result means for the run, from the least serious.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Unjudged,
    Fine,
    Warning,
    Known,
    Unexpected,
}

impl Standing {
    /// In an inquiry into a user's own shader, a pass with a caveat is a warning. In a suite, most caveats are routine.
    pub fn of(result: &TestResult, is_inquiry: bool) -> Self {
        match (result.baseline_outcome(), result.status) {
            (outcome, _) if outcome.fails_the_run() => Self::Unexpected,
            (BaselineOutcome::Known | BaselineOutcome::KnownFlake, _) => Self::Known,
            (_, Status::Skip) => Self::Unjudged,
            (_, Status::Pass) if is_inquiry && !result.warnings.is_empty() => Self::Warning,
            (_, Status::Pass) if result.cannot_tell() => Self::Unjudged,
            (_, Status::Pass) => Self::Fine,
            _ => Self::Warning,
        }
    }
}

pub struct Causes<'a> {
    /// In the order of their first tests.
    pub all: Vec<Cause<'a>>,
    /// For each test, an index into `all`.
    pub of_test: Vec<usize>,
}

impl<'a> Causes<'a> {
    pub fn of(results: impl IntoIterator<Item = &'a TestResult>, is_inquiry: bool) -> Self {
        let (mut all, mut of_test, mut indices) = (Vec::new(), Vec::new(), HashMap::new());
        for result in results {
            let standing = Standing::of(result, is_inquiry);
            let basis = Basis::of(result, standing);
            let culprit = basis.needs_culprit().then(|| Culprit::of(result));
            let index = *indices.entry((standing, basis, culprit)).or_insert_with_key(|(_, basis, _)| {
                all.push(Cause { index: all.len(), standing, basis: basis.clone(), tests: Vec::new() });
                all.len() - 1
            });
            all[index].tests.push(result);
            of_test.push(index);
        }
        Self { all, of_test }
    }

    /// Those with this standing: the most serious first, and then the commonest.
    pub fn with(&self, standing: Standing) -> Vec<&Cause<'a>> {
        let own = self.all.iter().filter(|cause| cause.standing == standing);
        own.sorted_by_cached_key(|cause| Reverse((cause.worst().status, cause.tests.len()))).collect()
    }
}

pub struct Cause<'a> {
    pub index: usize,
    pub standing: Standing,
    basis: Basis<'a>,
    /// Never empty.
    pub tests: Vec<&'a TestResult>,
}

impl<'a> Cause<'a> {
    /// The first of its most serious tests.
    pub fn worst(&self) -> &'a TestResult {
        self.tests.iter().rev().max_by_key(|test| (test.status, test.fault.is_some())).expect("a cause has a test")
    }

    /// What all of its tests agree on.
    pub fn shared<T: PartialEq>(&self, part: impl Fn(&'a TestResult) -> Option<T>) -> Option<T> {
        self.tests.iter().map(|test| part(test)).all_equal_value().ok().flatten()
    }

    pub fn finding(&self) -> Option<&'a KnownFinding> {
        self.shared(|test| test.finding.as_deref())
    }

    pub fn reason(&self) -> String {
        let result = self.tests[0];
        let cut = |text: &str| text.chars().take(MOST_CHARACTERS).collect();
        match &self.basis {
            Basis::Stated(text) => cut(text),
            Basis::Finding(finding) => cut(finding),
            Basis::Outcome(BaselineOutcome::Improved) => {
                "It does better than the baseline says, which is out of date".into()
            }
            Basis::Outcome(BaselineOutcome::Flake) => "It gave another result when it was run again".into(),
            Basis::Outcome(_) => "It is listed as a flake, so its result may vary".into(),
            Basis::Rules(_) => {
                result.breaches.iter().map(|it| it.shader_rule().map_or(&*it.explanation, |it| it.summary())).join(". ")
            }
            _ if result.fault.is_some() => meaning(result),
            _ => cut(result.gist()),
        }
    }
}

/// What a result's faults look like. Empty with no fault.
pub fn meaning(result: &TestResult) -> String {
    result.fault.into_iter().chain(result.second_fault).map(Fault::meaning).join(". ")
}

/// What a result comes down to.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Basis<'a> {
    /// The reason for a skip, an error or a warning, or a baseline's comment.
    Stated(&'a str),
    Outcome(BaselineOutcome),
    /// The summary of a known finding.
    Finding(&'a str),
    Rules(&'a [String]),
    Picture(Faults),
    /// With the complaint of the compiler or the driver, less its numbers and names.
    NoPicture(EndingKind, String, Trigger<'a>),
    /// Nothing shows that two cases share it.
    Case(EndingKind, &'a str),
}

/// What tells apart failures with one complaint. Most crashes say only `SIGSEGV`, whatever their cause.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Trigger<'a> {
    /// The complaint says enough, or the driver fails on any shader.
    Any,
    Constructs(&'a [Construct]),
    Case(&'a str),
}

impl<'a> Trigger<'a> {
    fn of(result: &'a TestResult) -> Self {
        let fails_on_all = result.clues.iter().any(|clue| matches!(clue, Clue::ControlDies | Clue::NothingBuilds));
        let is_mute = result.status == Status::Crash || result.ending == EndingKind::Refused;
        match &result.constructs[..] {
            _ if !is_mute || fails_on_all || !result.chart.is_empty() => Self::Any,
            [] if result.status == Status::Crash => Self::Case(result.case()),
            constructs => Self::Constructs(constructs),
        }
    }
}

impl<'a> Basis<'a> {
    fn of(result: &'a TestResult, standing: Standing) -> Self {
        use BaselineOutcome::{Flake, Improved, KnownFlake};
        if let Some(finding) = result.finding.as_ref().filter(|_| result.known_as.is_none() && result.flake.is_none()) {
            return Self::Finding(&finding.summary);
        }
        match (result.baseline_outcome(), &result.known_as, result.faults(), &result.complaint) {
            _ if standing == Standing::Fine => Self::Stated(""),
            _ if standing == Standing::Unjudged => Self::Stated(result.gist()),
            _ if standing == Standing::Warning && result.status == Status::Pass => Self::Stated(&result.warnings[0]),
            (outcome @ (Improved | Flake | KnownFlake), ..) => Self::Outcome(outcome),
            (_, Some(comment), ..) => Self::Stated(comment),
            _ if !result.rules.is_empty() => Self::Rules(&result.rules),
            (.., Some(faults), _) if faults.0 != Fault::Unexplained => Self::Picture(faults),
            (.., Some(complaint)) => Self::NoPicture(result.ending, in_general(complaint), Trigger::of(result)),
            _ if matches!(result.ending, EndingKind::Error | EndingKind::Skipped) => Self::Stated(result.gist()),
            _ => Self::Case(result.ending, result.follows.as_deref().unwrap_or(result.case())),
        }
    }

    /// A broken rule, for one, is a single cause whatever each driver makes of it.
    fn needs_culprit(&self) -> bool {
        matches!(self, Self::Picture(_) | Self::NoPicture(..) | Self::Case(..))
    }
}

/// Who is blamed. Two drivers or compilers that fail in the same way are two causes.
#[derive(PartialEq, Eq, Hash)]
struct Culprit<'a> {
    status: Status,
    blame: Option<Blame>,
    clues: &'a [Clue],
    name: Option<&'a str>,
}

impl<'a> Culprit<'a> {
    fn of(result: &'a TestResult) -> Self {
        let name = match result.blame {
            Some(Blame::Driver) => Some(result.device.as_str()),
            Some(Blame::Compiler) => Some(result.compiler.as_str()),
            _ => None,
        };
        Self { status: result.status, blame: result.blame, clues: &result.clues, name }
    }
}

/// Another program's message without its numbers and quoted names.
fn in_general(message: &str) -> String {
    let unquoted = message.split(['\'', '"', '`']).step_by(2).flat_map(str::chars);
    unquoted.filter(|c| !c.is_ascii_digit()).take(COMPARED_CHARACTERS).collect()
}
