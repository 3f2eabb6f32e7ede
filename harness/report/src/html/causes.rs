//! Each distinct cause once. The page's script builds its filtered lists from these rows.

use itertools::Itertools;

use chromacheck_engine::results::{EndingKind, Results, TestResult};

use super::markup::{Html, all, badge, each, h, prose, section};
use crate::causes::{Cause, Causes, Standing, meaning};
use crate::table::headline;
use crate::words::{counted, listed};

const LUCKY: &str = " `lucky`: the use is invalid, and the picture is right on that device all the same.";
const KNOWN: &str =
    "Real faults that were found before. A baseline lists them, with the reasons given here, so they fail no run.";

pub fn sections(causes: &Causes, results: &Results) -> Html {
    let lucky = if results.results.iter().any(TestResult::is_lucky) { LUCKY } else { "" };
    let kinds = [
        (Standing::Unexpected, "unexpected", "What went wrong", ""),
        (Standing::Known, "known", "Known faults", KNOWN),
        (Standing::Warning, "warning", "Warnings", &format!("Wrong on purpose, or perhaps meant.{lucky}")),
        (Standing::Unjudged, "unjudged", "Not judged", "These tests were skipped, or show nothing either way."),
    ];
    each(kinds.map(|(standing, id, title, note)| {
        let rows = h!("ul.card", each(causes.with(standing).iter().map(|cause| row(cause, results)))).if_any()?;
        Some(section(id, title, all!(h!("p.quiet", prose(note)).if_any(), rows)))
    }))
}

fn row(cause: &Cause, results: &Results) -> Html {
    let names = |name: fn(&TestResult) -> &str, noun, most| listed(cause.tests.iter().map(|it| name(it)), noun, most);
    let scope = [names(TestResult::case, "case", 2), names(|it| &it.compiler, "compiler", 4)];
    let result = badge(cause.standing, &headline(cause.worst()));
    h!(
        "li.cause",
        h!("div", account(cause, results), h!("p.quiet", scope.join(" · "))),
        h!("div", h!("p", result, " ", h!("span.quiet", names(|it| &it.device, "device", 2)))),
        h!("span", counted(cause.tests.len(), "test")),
    )
}

fn account(cause: &Cause, results: &Results) -> Html {
    let (reason, worst) = (cause.reason(), cause.worst());
    let (is_known, is_in_full) = (cause.standing == Standing::Known, cause.standing == Standing::Unexpected);
    let titled = |title: &str, text: &str| h!("p", h!("strong", title), prose(text));
    let picture = worst.faults().filter(|_| !is_known && meaning(worst) != reason && cause.finding().is_none());
    let particulars = cause.shared(|test| match test.ending {
        EndingKind::OwnArithmetic => Some(test.gist()),
        _ if test.is_lucky() && test.status.is_bad() => Some("The picture is right here only by luck."),
        _ => test.particulars.as_deref(),
    });
    let remark = cause.shared(|test| test.remark.as_deref()).filter(|_| is_in_full);
    let evidence = cause.shared(|test| test.evidence.as_deref()).map(|evidence| format!(" ({evidence})"));
    let blame = cause.shared(|test| test.blame).map(|blame| match is_in_full {
        true => titled(&format!("Blame: {blame}"), &evidence.unwrap_or_default()),
        false => h!("p.quiet", format!("blame: {blame}")),
    });
    let finding = cause.finding().map(|finding| {
        let known = is_in_full.then(|| titled("A known fault: ", &format!("`{}`", finding.id)));
        all!(known, titled("Workaround: ", &finding.workaround))
    });
    let account = h!(
        "div",
        h!("p.reason", prose(&reason)),
        picture.map(|faults| h!("p", h!("code", faults.to_string()), format!(" {}.", meaning(worst)))),
        particulars.filter(|_| !is_known).map(|text| h!("p", prose(text))),
        cause.shared(|test| test.follows.as_deref()).map(|charts| h!("p", format!("It follows {charts}."))),
        remark.map(|remark| h!("p", h!("span.quiet", "Why it is unexpected: "), remark)),
        blame,
        finding,
        is_in_full.then(|| each(fixes(cause, results).iter().map(|(title, fix)| titled(title, fix)))),
        cause.shared(|test| Some(&test.rules)).and_then(|rules| h!("p.quiet", rules.join(", ")).if_any()),
    );
    account.with("data-cause", cause.index)
}

/// The advice for each language and compiler among the cause's tests, since that of one misleads for another.
fn fixes(cause: &Cause, results: &Results) -> Vec<(String, String)> {
    let advised = cause.tests.iter().filter_map(|test| {
        let build = results.builds.get(&test.build)?;
        Some((build.language, &test.compiler, build.advice.first()?))
    });
    let advised = advised.unique_by(|&(language, compiler, _)| (language, compiler)).collect_vec();
    let distinct = advised.iter().map(|&(.., advice)| advice).unique().collect_vec();
    let titled = |&advice: &&String| {
        let users = advised.iter().filter(|it| it.2 == advice);
        let users = users.map(|(language, compiler, _)| format!("{compiler} ({language})")).join(", ");
        (if distinct.len() > 1 { format!("Fix, with {users}: ") } else { "Fix: ".to_owned() }, advice.clone())
    };
    distinct.iter().map(titled).collect()
}
