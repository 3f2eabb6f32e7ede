//! The answers of `check`, `lint` and `watch`: all that the terminal says, with the source and the pictures.

mod cures;
mod gist;
mod source;

use itertools::Itertools;

use chromacheck_engine::results::Inspection;
use chromacheck_rules::Diagnostic;

use super::markup::{Html, all, badge, each, fact, h, paragraphs, part, prose, section, table};
use super::stored::Stored;
use crate::causes::Standing;
use crate::inspection::account::{Account, HostError, Message, accounts, of_unreplayed, own_message};
use source::Sources;

pub use gist::gist;

/// One inspection on a page.
struct Shown<'a> {
    stored: Stored<'a>,
    account: Account<'a>,
    id: String,
}

fn shown(stored: Stored<'_>) -> Vec<Shown<'_>> {
    let numbered = accounts(stored.results).into_iter().zip(1..);
    numbered.map(|(account, number)| Shown { stored, account, id: stored.id(&format!("shader-{number}")) }).collect()
}

pub fn sections(stored: Stored) -> Html {
    let (run, sources) = (&stored.results.run, Sources::of(stored));
    let preparation = paragraphs(run.preparation.iter().filter(|note| !run.notes.contains(note))).if_any();
    all!(
        each(shown(stored).iter().map(|shown| shown.section(&sources))),
        preparation.map(|notes| section(&stored.id("assumed"), "Assumptions and notes", h!("div.card.padded", notes))),
        sources.section(),
    )
}

impl Shown<'_> {
    fn section(&self, sources: &Sources) -> Html {
        let (account, stored) = (&self.account, self.stored);
        let Inspection { case, shader, linted, left_out, cures, host_setup, mesa, recorded_use, .. } =
            account.inspection;
        let title = match (recorded_use, linted) {
            (Some(_), _) | (_, Some(_)) => case,
            _ => shader,
        };
        let of_use = recorded_use.iter().flat_map(|own| [vec![own.title.clone()], account.of_use(own)].concat());
        let heading = of_use.chain(linted.clone()).chain(account.heading().into_iter().flatten());
        let results =
            account.table(|text| all!(text), |result, it| stored.test_link(result, stored.badge(result, &it)));
        let left_out = left_out.iter().map(|(compiler, why)| {
            h!("details", h!("summary", format!("{compiler} was left out")), h!("pre.card.padded", why))
        });
        let host_setup = host_setup.as_ref().map(|(compiler, setup)| {
            all!(h!("p", format!("It passes through {compiler} with:")), h!("pre.card.padded", setup.join("\n")))
        });
        let case_file = recorded_use.iter().flat_map(|own| &own.case_file);
        let contents = all!(
            h!("div.quiet", paragraphs(heading)),
            self.pictures(),
            (results.len() > 1).then(|| table(results)),
            paragraphs(account.colour()),
            each(left_out),
            part("Findings", self.findings(sources)),
            (linted.is_some() && account.inspection.diagnostics.is_empty()).then(|| h!("p", "No findings.")),
            paragraphs(account.when_mended()),
            cures.as_ref().map(|own| cures::cures(own, &self.id, stored)),
            mesa.as_ref().map(cures::mesa),
            part("Host set-up", all!(host_setup)),
            each(case_file.map(|file| h!("p", "The case is saved as ", h!("code", file.display().to_string())))),
        );
        section(&self.id, title, contents)
    }

    /// The video beside each distinct picture that the shader made of it; or else what a recorded program drew.
    fn pictures(&self) -> Option<Html> {
        let (account, stored) = (&self.account, self.stored);
        let Some(video) = &account.inspection.video else {
            let result = account.results.iter().map(|(_, result)| *result).chain(account.unreplayed).next()?;
            let images = result.images.as_ref()?;
            if images.located.is_some() {
                return stored.seen(result, "The program's picture");
            }
            let figures = all!(stored.figure("Expected", &images.expected), stored.figure("Drawn", &images.actual));
            return h!("div.figures.card.padded", figures).if_any();
        };
        let rows = &account.inspection.rows;
        let distinct = rows.iter().filter_map(|row| row.drawing.as_ref()).unique().collect_vec();
        let drawings = distinct.iter().map(|&drawing| {
            let own = rows.iter().filter(|row| row.drawing.as_ref() == Some(drawing));
            let compilers = own.map(|row| &row.compiler).unique().join(", ");
            stored.figure(&format!("What the shader drew ({compilers})"), drawing)
        });
        h!("div.figures.card.padded", stored.figure("The video", video), each(drawings)).if_any()
    }

    fn findings(&self, sources: &Sources) -> Html {
        let account = &self.account;
        let (errors, hazards) = account.diagnostics();
        let of_host = account.host_errors().into_iter().map(|HostError { text, call, fix }| {
            let facts = all!(fact("call", call.map(prose)), fact("fix", fix.map(prose)), fact("blame", "application"));
            finding("error", prose(&text), h!("dl", facts))
        });
        let messages = account.messages().into_iter().map(|Message { severity, compilers, lines, .. }| {
            // A log or a table of weights keeps its columns.
            let rest = h!("pre", lines[1..].join("\n")).if_any();
            finding(severity, all!(compilers), all!(paragraphs(&lines[..1]), rest))
        });
        let unreplayed = account.unreplayed.map(|result| {
            let (verdict, lines) =
                of_unreplayed(result).unwrap_or(("not judged".to_owned(), vec![own_message(result).to_owned()]));
            h!("li", h!("p", self.stored.badge(result, &verdict)), paragraphs(lines))
        });
        let diagnostics = |all: Vec<&Diagnostic>| each(all.iter().map(|it| self.diagnostic(it, sources)));
        let all = all!(each(of_host), diagnostics(errors), each(messages), unreplayed, diagnostics(hazards));
        all!(h!("ul.card.findings", all).if_any())
    }

    fn diagnostic(&self, diagnostic: &Diagnostic, sources: &Sources) -> Html {
        let found = &diagnostic.finding;
        // Advice is not tried, and can fail where the cures that were tried work. So those replace it.
        let fix = match &self.account.inspection.cures {
            Some(cures) if !diagnostic.is_hazard() && !cures.proved.is_empty() => None,
            _ => fact(if diagnostic.is_hazard() { "workaround" } else { "fix, not tried" }, prose(&diagnostic.advice)),
        };
        let line = sources.line(diagnostic).map(|line| h!("code", line.trim()));
        let facts = all!(
            fact("where", all!(sources.place(diagnostic), " ", line)),
            fact(&format!("instruction {}", found.index), h!("code", &found.instruction)),
            fix,
        );
        let title = all!(prose(&found.explanation), " ", h!("span.quiet", format!("[{}]", found.rule)));
        finding(found.rule.severity(), title, h!("dl", facts))
    }
}

fn finding(severity: &str, title: Html, details: Html) -> Html {
    let standing = match severity {
        "error" => Standing::Unexpected,
        "warning" => Standing::Warning,
        _ => Standing::Unjudged,
    };
    h!("li", h!("p.reason", badge(standing, severity), " ", title), details)
}
