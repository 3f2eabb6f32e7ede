//! The most serious finding in four lines: what is wrong, whose fault it is, where, and what to do.

use chromacheck_engine::results::{Status, TestResult};
use chromacheck_rules::Diagnostic;

use super::cures::cure_id;
use super::source::Sources;
use super::{Shown, shown};
use crate::causes::meaning;
use crate::html::markup::{Html, all, fact, h, jump, prose};
use crate::html::stored::Stored;
use crate::inspection::account::{NO_CURE, own_message};

/// From the least serious. A broken rule outranks a wrong picture, since it is the picture's cause.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Hazard,
    Warning,
    Undecided,
    Failure,
    HostError,
    BrokenRule,
}

#[derive(Default)]
struct Gist {
    what: Html,
    whose: Html,
    place: Html,
    remedy: Html,
}

/// `None` when nothing was found.
pub fn gist(stored: Stored) -> Option<Html> {
    let (all, sources) = (shown(stored), Sources::of(stored));
    let found = all.iter().rev().flat_map(|shown| shown.gists(&sources));
    let (_, Gist { what, whose, place, remedy }) = found.max_by(|one, other| one.0.cmp(&other.0))?;
    let facts = all!(fact("What", what), fact("Whose fault", whose), fact("Where", place), fact("What to do", remedy));
    Some(h!("dl.gist", facts))
}

impl Shown<'_> {
    fn gists(&self, sources: &Sources) -> Vec<(Weight, Gist)> {
        let account = &self.account;
        let results = account.results.iter().map(|(_, result)| *result).chain(account.unreplayed);
        let worst = results.rev().max_by_key(|result| (result.status, result.fault.is_some()));
        let seen = worst.and_then(|result| match result.fault {
            Some(_) => Some(format!("{}. ", meaning(result))),
            None => result.is_lucky().then(|| "The picture is right on this device only by luck. ".to_owned()),
        });
        let (errors, hazards) = account.diagnostics();
        let of_diagnostic = |diagnostic: &Diagnostic, seen: Option<&String>, whose: &str| Gist {
            what: all!(seen, prose(&diagnostic.finding.explanation), "."),
            whose: all!(whose),
            place: sources.place(diagnostic),
            remedy: prose(&diagnostic.advice),
        };
        let broken = errors.first().map(|error| {
            let whose = format!("The shader's: it breaks {}.", error.finding.rule);
            let gist = of_diagnostic(error, seen.as_ref(), &whose);
            let untried =
                error.compiler.as_ref().map_or("Not tried: ".to_owned(), |it| format!("Not tried, for {it}: "));
            let remedy = self.cure().unwrap_or(all!(self.no_cure(), untried, gist.remedy));
            (Weight::BrokenRule, Gist { remedy, ..gist })
        });
        let of_host = account.host_errors().into_iter().next().map(|error| {
            let gist = Gist {
                what: all!(seen.as_ref(), prose(&error.text)),
                whose: all!("The application's."),
                place: all!(error.call.map(prose)),
                remedy: all!(error.fix.map(prose)),
            };
            (Weight::HostError, gist)
        });
        let hazard = hazards.first().map(|it| (Weight::Hazard, of_diagnostic(it, None, "That driver's.")));
        [broken, of_host, worst.and_then(|result| self.of_result(result, sources)), hazard]
            .into_iter()
            .flatten()
            .collect()
    }

    fn of_result(&self, result: &TestResult, sources: &Sources) -> Option<(Weight, Gist)> {
        let weight = match result.status {
            Status::Skip | Status::Pass => return None,
            Status::Warn => Weight::Warning,
            Status::Error => Weight::Undecided,
            _ => Weight::Failure,
        };
        let inspection = self.account.inspection;
        let place = inspection.recorded_use.as_ref().map_or(&inspection.shader, |own| &own.title);
        // The rest of the message, such as a compiler's log or a table of weights, is further down.
        let what = result.complaint.as_deref().or(own_message(result).lines().next()).unwrap_or_default();
        let workaround =
            result.finding.as_ref().map(|it| prose(&format!("It is known. {}. {}", it.summary, it.workaround)));
        let gist = Gist {
            what: prose(what),
            whose: all!(result.accusation().as_deref().map(prose)),
            place: sources.place_of_result(inspection, result).unwrap_or(jump(&self.id, place)),
            remedy: all!(self.cure().or(workaround)),
        };
        Some((weight, gist))
    }

    fn cure(&self) -> Option<Html> {
        let first = self.account.inspection.cures.as_ref()?.proved.first()?;
        Some(all!("Take ", jump(&cure_id(&self.id, 1), "cure 1"), ", which was tried: ", prose(&first.title), "."))
    }

    fn no_cure(&self) -> Option<String> {
        self.account.inspection.cures.as_ref().map(|_| format!("{NO_CURE} "))
    }
}
