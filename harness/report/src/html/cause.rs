//! Why a test did not simply pass, and what tests must share to count as having one cause.

use itertools::Itertools;
use serde::Serialize;

use chromacheck_engine::results::{BaselineOutcome, Blame, Clue, EndingKind, Status, TestResult};
use chromacheck_oracle::Faults;
use chromacheck_oracle::reference::Fault;

const MOST_CHARACTERS: usize = 400;
/// Where a long message is cut depends on the length of the names in it, so only its start is compared.
const COMPARED_CHARACTERS: usize = 100;

/// What a result means for the run, from the least serious.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Unjudged,
    Fine,
    Warning,
    Known,
    Unexpected,
}

impl Standing {
    fn of(result: &TestResult) -> Self {
        match (result.baseline_outcome(), result.status) {
            (outcome, _) if outcome.fails_the_run() => Self::Unexpected,
            (BaselineOutcome::Known | BaselineOutcome::KnownFlake, _) => Self::Known,
            (_, Status::Skip) => Self::Unjudged,
            (_, Status::Pass) if result.cannot_tell() => Self::Unjudged,
            (_, Status::Pass) => Self::Fine,
            _ => Self::Warning,
        }
    }
}

#[derive(Clone, Serialize)]
pub struct Cause<'a> {
    standing: Standing,
    reason: String,
    // Each of the rest is kept only while all of the cause's tests agree on it.
    particulars: Option<&'a str>,
    follows: Option<&'a str>,
    /// What the baseline or an option expected instead.
    remark: Option<&'a str>,
    blame: Option<Blame>,
    evidence: Option<&'a str>,
    rules: Option<&'a [String]>,
}

/// Tests with the same identity have one cause.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Identity<'a> {
    standing: Standing,
    basis: Basis<'a>,
    /// `None` where the basis is one cause whatever each driver makes of it, as a broken rule is.
    culprit: Option<Culprit<'a>>,
}

/// What a result comes down to.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Basis<'a> {
    /// The reason for a skip or an error, or a baseline's comment.
    Stated(&'a str),
    Outcome(BaselineOutcome),
    Rules(&'a [String]),
    Picture(Faults),
    /// With the complaint of the compiler or the driver, less its numbers and names.
    NoPicture(EndingKind, String),
    /// Nothing shows that two cases share it.
    Case(EndingKind, &'a str),
}

/// Who is blamed. Two drivers or compilers that fail in the same way are two causes.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Culprit<'a> {
    status: Status,
    blame: Option<Blame>,
    clues: &'a [Clue],
    name: Option<&'a str>,
}

impl<'a> Cause<'a> {
    pub fn of(result: &'a TestResult) -> (Identity<'a>, Self) {
        let standing = Standing::of(result);
        let basis = Basis::of(result, standing);
        let name = match result.blame {
            Some(Blame::Driver) => Some(result.device.as_str()),
            Some(Blame::Compiler) => Some(result.compiler.as_str()),
            _ => None,
        };
        let culprit = matches!(basis, Basis::Picture(_) | Basis::NoPicture(..) | Basis::Case(..)).then_some(Culprit {
            status: result.status,
            blame: result.blame,
            clues: &result.clues,
            name,
        });
        let particulars = match result.ending {
            EndingKind::OwnArithmetic => Some(result.gist()),
            _ if result.is_lucky() && result.status.is_bad() => Some("The picture is right here only by luck."),
            _ => result.particulars.as_deref(),
        };
        let cause = Self {
            standing,
            reason: basis.reason(result),
            particulars,
            follows: result.follows.as_deref(),
            remark: result.remark.as_deref().filter(|_| standing == Standing::Unexpected),
            blame: result.blame,
            evidence: result.evidence.as_deref(),
            rules: Some(&result.rules),
        };
        (Identity { standing, basis, culprit }, cause)
    }

    /// Forgets what another test with this cause does not share.
    pub fn narrow_to(&mut self, other: &Self) {
        fn keep_shared<T: PartialEq + Copy>(own: &mut Option<T>, other: Option<T>) {
            own.take_if(|own| Some(*own) != other);
        }
        keep_shared(&mut self.particulars, other.particulars);
        keep_shared(&mut self.follows, other.follows);
        keep_shared(&mut self.remark, other.remark);
        keep_shared(&mut self.blame, other.blame);
        keep_shared(&mut self.evidence, other.evidence);
        keep_shared(&mut self.rules, other.rules);
    }
}

impl<'a> Basis<'a> {
    fn of(result: &'a TestResult, standing: Standing) -> Self {
        use BaselineOutcome::{Flake, Improved, KnownFlake};
        match (result.baseline_outcome(), &result.known_as, result.faults(), &result.complaint) {
            _ if standing == Standing::Fine => Self::Stated(""),
            _ if standing == Standing::Unjudged => Self::Stated(result.gist()),
            (outcome @ (Improved | Flake | KnownFlake), ..) => Self::Outcome(outcome),
            (_, Some(comment), ..) => Self::Stated(comment),
            _ if !result.rules.is_empty() => Self::Rules(&result.rules),
            (.., Some(faults), _) if faults.0 != Fault::Unexplained => Self::Picture(faults),
            (.., Some(complaint)) => Self::NoPicture(result.ending, in_general(complaint)),
            _ if matches!(result.ending, EndingKind::Error | EndingKind::Skipped) => Self::Stated(result.gist()),
            _ => Self::Case(result.ending, result.follows.as_deref().unwrap_or(result.case())),
        }
    }

    /// In words. `result` is one that has this basis.
    fn reason(&self, result: &TestResult) -> String {
        match self {
            Self::Stated(text) => text.chars().take(MOST_CHARACTERS).collect(),
            Self::Outcome(BaselineOutcome::Improved) => {
                "It does better than the baseline says, which is out of date".into()
            }
            Self::Outcome(BaselineOutcome::Flake) => "It gave another result when it was run again".into(),
            Self::Outcome(_) => "It is listed as a flake, so its result may vary".into(),
            Self::Rules(_) => {
                result.breaches.iter().map(|it| it.shader_rule().map_or(&*it.explanation, |it| it.summary())).join(". ")
            }
            _ if result.fault.is_some() => {
                result.fault.into_iter().chain(result.second_fault).map(Fault::meaning).join(". ")
            }
            _ => Basis::Stated(result.gist()).reason(result),
        }
    }
}

/// Another program's message without its numbers and quoted names.
fn in_general(message: &str) -> String {
    let unquoted = message.split(['\'', '"', '`']).step_by(2).flat_map(str::chars);
    unquoted.filter(|c| !c.is_ascii_digit()).take(COMPARED_CHARACTERS).collect()
}
