//! What there is to say of one of a user's shaders. The terminal and the page both show these sentences.

use itertools::Itertools;

use chromacheck_engine::results::inspection::{
    DetectedEncoding, EntryRecord, Likeness, MesaCell, MesaRow, Method, Proof, Row, UseRecord,
};
use chromacheck_engine::results::{Clue, EndingKind, Inspection, Results, Status, TestResult};
use chromacheck_rules::Diagnostic;

use crate::table::headline;

pub const NO_CURE: &str = "No cure could be both applied and proved here.";
pub const MESA_KEY: &str =
    "These pipelines were built, and not drawn. built: some sample is converted. `--driver mesa` has the detail.";

pub struct Account<'a> {
    pub inspection: &'a Inspection,
    /// One for each of the inspection's rows.
    pub results: Vec<(&'a Row, &'a TestResult)>,
    /// The result of a use that was not replayed, which has no row.
    pub unreplayed: Option<&'a TestResult>,
    /// The later uses of which the same is said.
    pub alike: Vec<&'a str>,
}

/// Something other than a broken rule or a hazard, with all the compilers that it holds for.
pub struct Message<'a> {
    pub severity: &'static str,
    pub compilers: String,
    pub lines: Vec<String>,
    pub result: &'a TestResult,
}

/// A mistake of a recorded program's host code.
pub struct HostError<'a> {
    pub text: String,
    pub call: Option<&'a str>,
    pub fix: Option<&'a str>,
}

/// One for each inspection, but for the uses that repeat an earlier one.
pub fn accounts(results: &Results) -> Vec<Account<'_>> {
    let result_of = |inspection: &Inspection| results.results.iter().find(|result| result.case() == inspection.case);
    let said = results.inspections.iter().map(|it| Some(said_of(it, it.recorded_use.as_ref()?, result_of(it)?)));
    let said = said.collect_vec();
    let mut accounts = Vec::new();
    for (index, inspection) in results.inspections.iter().enumerate() {
        let mut alike = said.iter().positions(|it| it.is_some() && *it == said[index]);
        if alike.next().is_some_and(|first| first < index) {
            continue;
        }
        let own = results.results.iter().filter(|result| result.case() == inspection.case).collect_vec();
        let of_row = |row: &Row| own.iter().find(|it| it.compiler == row.compiler && it.device == row.device).copied();
        let is_unreplayed = inspection.rows.is_empty() && inspection.recorded_use.is_some();
        accounts.push(Account {
            inspection,
            results: inspection.rows.iter().filter_map(|row| Some((row, of_row(row)?))).collect(),
            unreplayed: own.first().copied().filter(|_| is_unreplayed),
            alike: alike.map(|other| results.inspections[other].case.as_str()).collect(),
        });
    }
    accounts
}

/// Uses with the same are one entry. One with a finding in its module is not, since its lines and its cures are its own.
fn said_of<'a>(inspection: &'a Inspection, own: &'a UseRecord, result: &'a TestResult) -> impl PartialEq + use<'a> {
    let apart = (!inspection.diagnostics.is_empty() || inspection.cures.is_some()).then_some(&inspection.case);
    (apart, &own.videos, own.encoding, result.status, result.blame, &result.message, &result.account, &result.warnings)
}

impl<'a> Account<'a> {
    /// What a recorded program asked for, and what its picture showed.
    pub fn of_use(&self, UseRecord { videos, encoding, recorded, not_replayed, .. }: &UseRecord) -> Vec<String> {
        let encoding = encoding.map(|encoding| match encoding {
            DetectedEncoding::Known(model, range) => {
                format!("the shader converts by hand, with {} in {range} range", model.title())
            }
            _ => "the shader gets raw codes, and what it makes of them fits no standard conversion".to_owned(),
        });
        let account = recorded.picture.iter().flat_map(|picture| picture.account.clone());
        let not_replayed = not_replayed.as_ref().map(|why| format!("not replayed: {why}"));
        let alike = (!self.alike.is_empty()).then(|| format!("the same holds for {}", self.alike.join(", ")));
        videos.iter().cloned().chain(encoding).chain(account).chain(not_replayed).chain(alike).collect()
    }

    /// Where the video is in the shader, and how its picture was judged.
    pub fn heading(&self) -> Option<[String; 2]> {
        let EntryRecord { name, stage, images, reads_planes, scenario, method } = self.inspection.entry.as_ref()?;
        let role = if *reads_planes { "the planes are" } else { "YCbCr is" };
        let place = format!("in `{name}` ({stage}), {role} {}", images.join("; "));
        if self.results.iter().any(|(_, result)| result.ending == EndingKind::OwnPicture) {
            return Some([place, "judged by the program's own picture".to_owned()]);
        }
        let judge = match method {
            _ if self.results.iter().all(|(_, result)| !result.drawn) => "its pipelines, which are built and not drawn",
            Method::SamplingAlone if *reads_planes => "nothing but whether plain GLSL reads the planes right",
            Method::KnownColours if *reads_planes => "known colours, once plain GLSL has read the planes right",
            Method::KnownColours => "its twin, the same module on an RGBA texture, and by known colours",
            Method::SamplingAlone => "its twin, the same module on an RGBA texture",
            Method::Declared => "the specification's arithmetic",
            Method::ReturnsSample => "the specification's arithmetic, since it returns the sample",
        };
        Some([place, format!("{scenario}, judged by {judge}")])
    }

    /// The headings, and then a row for each compiler. `text` makes a plain cell, and `judged` that of a result.
    pub fn table<Cell>(
        &self,
        text: impl Fn(&str) -> Cell,
        judged: impl Fn(&'a TestResult, String) -> Cell,
    ) -> Vec<Vec<Cell>> {
        let has_devices = !self.results.iter().map(|(row, _)| &row.device).all_equal();
        let shown = [true, has_devices, true, true, self.results.len() > 1];
        let line = |cells: [Cell; 5]| cells.into_iter().zip(shown).filter(|it| it.1).map(|it| it.0).collect_vec();
        let of_result = |&(row, result): &(&Row, &'a TestResult)| {
            let rules = match result.rules.iter().filter_map(|vuid| vuid.rsplit('-').next()).join(", ") {
                numbers if !numbers.is_empty() => format!("breaks {numbers}"),
                _ => if row.has_module { "kept" } else { "-" }.to_owned(),
            };
            let picture = match &row.picture {
                None => "-".to_owned(),
                Some(Likeness::SameAs(name)) => format!("same as {name}"),
                Some(Likeness::DiffersFrom(name, by)) => format!("differs from {name} by {:.1}/255", by * 255.0),
                Some(Likeness::WritesOtherPixelsThan(name)) => format!("differs from {name} in which pixels it writes"),
            };
            let verdict = judged(result, verdict(result, row.is_all_dead));
            line([text(&row.compiler), text(&row.device), verdict, text(&rules), text(&picture)])
        };
        let heading = line(["compiler", "device", "result", "rules", "picture"].map(&text));
        let left_out =
            self.inspection.left_out.iter().map(|(name, _)| line([name, "-", "left out", "-", "-"].map(&text)));
        [heading].into_iter().chain(self.results.iter().map(of_result)).chain(left_out).collect()
    }

    /// What the shader does to the video, and what that hides. The compilers are named only where they differ.
    pub fn colour(&self) -> Vec<String> {
        let told = |result: &TestResult| {
            let accounted = [("The shader", &result.colour), ("It shows", &result.place), ("Its alpha", &result.alpha)];
            let accounted = accounted.map(|(start, words)| words.as_ref().map(|words| format!("{start} {words}.")));
            let unseen = (!result.unseen.is_empty())
                .then(|| format!("This test could not have seen: {}.", result.unseen.iter().join(", ")));
            accounted.into_iter().chain([unseen]).flatten().join("\n")
        };
        match &self.by_compilers(|result| Some(told(result)).filter(|text| !text.is_empty()))[..] {
            [(text, ..)] => vec![text.clone()],
            all => all.iter().map(|(text, compilers, _)| format!("{compilers}:\n{text}")).collect(),
        }
    }

    /// Each distinct thing that `say` gives, with the compilers that it holds for and its first result.
    fn by_compilers<T: Clone + Eq + std::hash::Hash>(
        &self,
        say: impl Fn(&TestResult) -> Option<T>,
    ) -> Vec<(T, String, &'a TestResult)> {
        let said = self.results.iter().filter_map(|&(_, result)| Some((say(result)?, result))).collect_vec();
        let with_compilers = |(words, first): &(T, &'a TestResult)| {
            let alike = said.iter().filter(|(other, _)| other == words);
            (words.clone(), alike.map(|(_, result)| &result.compiler).unique().join(", "), *first)
        };
        said.iter().unique_by(|(words, _)| words).map(with_compilers).collect()
    }

    /// The distinct broken rules, and the distinct hazards.
    pub fn diagnostics(&self) -> (Vec<&'a Diagnostic>, Vec<&'a Diagnostic>) {
        let all = self.inspection.diagnostics.iter();
        all.unique_by(|it| (&it.finding.rule, &it.finding.variable, &it.finding.location))
            .partition(|it| !it.is_hazard())
    }

    pub fn messages(&self) -> Vec<Message<'a>> {
        let hazards = self.inspection.diagnostics.iter().map(Diagnostic::one_line).collect_vec();
        let said = self.by_compilers(|result| Some(message(result, &hazards)).filter(|lines| !lines.is_empty()));
        let with_severity = |(lines, compilers, result): (_, _, &'a TestResult)| {
            let severity = match result.status {
                Status::Warn => "warning",
                status if status.is_bad() => "error",
                _ => "note",
            };
            Message { severity, compilers, lines, result }
        };
        said.into_iter().map(with_severity).collect()
    }

    pub fn host_errors(&self) -> Vec<HostError<'a>> {
        let Some(UseRecord { recorded, .. }) = &self.inspection.recorded_use else { return Vec::new() };
        let breaches = recorded.breaches.iter().map(|it| HostError {
            text: format!("{} [{}]", it.explanation, it.rule),
            call: it.call.as_deref(),
            fix: it.fix.as_deref(),
        });
        let mismatches = recorded.mismatches.iter().map(|it| HostError {
            text: format!("{}: {}", it.fault, it.explanation),
            call: it.call.as_deref().or(Some("vkCreateSamplerYcbcrConversion")),
            fix: None,
        });
        breaches.chain(mismatches).collect()
    }

    /// That the shader is right once the host is, if so.
    pub fn when_mended(&self) -> Option<String> {
        let UseRecord { recorded, right_when_mended, .. } = self.inspection.recorded_use.as_ref()?;
        let doubt = recorded.doubt().map(|doubt| format!(", though {doubt}")).unwrap_or_default();
        Some(format!("With the host set up rightly, the shader draws {} right{doubt}.", right_when_mended.as_ref()?))
    }
}

/// Leaves out the warnings that are `hazards`, which are shown in full by themselves.
fn message(result: &TestResult, hazards: &[String]) -> Vec<String> {
    let own = own_message(result).lines().map(str::to_owned);
    // A broken rule and a host's wrong conversion are shown by themselves, each with its blame.
    let is_blamed_elsewhere = !result.rules.is_empty() || result.clues == [Clue::NotTheStream];
    let blame = result.accusation().filter(|_| !is_blamed_elsewhere).map(|blame| format!("blame: {blame}"));
    let finding = result.finding.iter();
    let finding = finding.flat_map(|it| [format!("known: {}.", it.summary), format!("workaround: {}", it.workaround)]);
    let warnings = result.warnings.iter().filter(|it| !hazards.contains(it)).map(|it| format!("warning: {it}"));
    let rejected = (result.ending == EndingKind::Rejected).then(|| "it does not compile:".to_owned());
    rejected.into_iter().chain(own).chain(blame).chain(finding).chain(warnings).collect()
}

/// Without the broken rules.
pub fn own_message(result: &TestResult) -> &str {
    result.message_without_rules.as_deref().unwrap_or(&result.message)
}

/// The verdict on a use that was not replayed, and its lines. `None` if nothing judged it.
pub fn of_unreplayed(result: &TestResult) -> Option<(String, Vec<String>)> {
    if matches!(result.ending, EndingKind::Skipped | EndingKind::Error | EndingKind::NotRendered) {
        return None;
    }
    let blame = result.accusation().map(|blame| format!("blame: {blame}"));
    let unseen =
        (!result.unseen.is_empty()).then(|| format!("its picture cannot show: {}", result.unseen.iter().join(", ")));
    Some((verdict(result, false), own_message(result).lines().map(str::to_owned).chain(blame).chain(unseen).collect()))
}

pub fn verdict(result: &TestResult, is_all_dead: bool) -> String {
    match result.status {
        _ if result.is_inconclusive() => "INCONCLUSIVE".to_owned(),
        Status::Skip if result.is_checked_by_rule() => "not rendered".to_owned(),
        Status::Fail if result.is_lucky() && is_all_dead => "FAIL only in dead code".to_owned(),
        Status::Fail if result.is_lucky() => "FAIL right by luck".to_owned(),
        Status::Fail if result.is_built() && !result.cannot_tell() => "FAIL built by luck".to_owned(),
        Status::Fail if result.fault.is_none() => "FAIL".to_owned(),
        _ => headline(result),
    }
}

pub fn proof(proof: Proof) -> &'static str {
    match proof {
        Proof::Rendered => "it compiles, keeps the rules and renders right",
        Proof::Built => "it compiles, keeps the rules and builds with the conversion; nothing was drawn",
        Proof::RulesAlone => "it compiles and keeps the rules; there was no picture to judge",
    }
}

pub fn mesa_title(MesaRow { cure, compilers, .. }: &MesaRow) -> String {
    let title = cure.map_or("this shader".to_owned(), |number| format!("cure {number}"));
    format!("{title} ({})", compilers.iter().unique().join(", "))
}

/// The status whose colour the cell gets.
pub fn mesa_status(cell: MesaCell) -> Status {
    match cell {
        MesaCell::Built => Status::Pass,
        MesaCell::Untried | MesaCell::CannotTell | MesaCell::OutOfTime => Status::Skip,
        MesaCell::NotConverted | MesaCell::Refused | MesaCell::Crash => Status::Fail,
    }
}
