//! The page of `compare`. It holds its pictures, so it is one file that needs neither results folder.

use std::cell::Cell;
use std::path::Path;

use anyhow::Result;
use base64::Engine;

use chromacheck_core::home;
use chromacheck_core::model::text;
use chromacheck_engine::results::{Images, TestResult, stored_file};

use super::markup::{Html, all, badge, each, fact, h, paragraphs, prose, section};
use super::verdict::{Tone, card};
use crate::causes::{Standing, meaning};
use crate::words::{counted, digits};

/// These keep the page small enough to attach to a report.
const MOST_PICTURED_TESTS: usize = 2;
const MOST_LISTED_TESTS: usize = 200;
const MOST_PICTURE_BYTES: u64 = 16 << 20;

pub struct Comparison<'a> {
    /// The old results folder and the new.
    pub folders: [&'a Path; 2],
    /// The number of tests in each kind of change, as a sentence.
    pub totals: String,
    pub environment: Vec<String>,
    /// The most important first.
    pub kinds: Vec<Kind<'a>>,
}

pub struct Kind<'a> {
    pub title: String,
    pub effect: Effect,
    pub groups: Vec<Group<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Broken,
    Changed,
    Mended,
}

/// Tests that changed in the same way.
pub struct Group<'a> {
    /// The old headline and the new.
    pub headlines: [&'a str; 2],
    pub suspect: Option<&'a str>,
    pub device: Option<&'a str>,
    pub tests: Vec<Changed<'a>>,
}

pub struct Changed<'a> {
    pub name: &'a str,
    pub detail: Option<&'a str>,
    /// The old result and the new.
    pub results: [Option<&'a TestResult>; 2],
}

impl Comparison<'_> {
    pub fn write(&self, folder: &Path) -> Result<()> {
        let has = |effect| self.kinds.iter().any(|kind| kind.effect == effect);
        let (tone, title) = match (has(Effect::Broken), has(Effect::Changed)) {
            (true, _) => (Tone::Bad, "There are regressions"),
            (false, true) => (Tone::Wary, "No regressions, but some results changed"),
            (false, false) => (Tone::Good, "No regressions"),
        };
        let [old, new] = self.folders.map(|folder| h!("code", &*home::hidden(&folder.display().to_string())));
        let scope = h!("p", "The run in ", new, " was compared with the one in ", old, ". ", &self.totals);
        let environment = paragraphs(&self.environment).if_any().unwrap_or(h!("p", "No change."));
        let room = Cell::new(MOST_PICTURE_BYTES);
        let kinds = self.kinds.iter().map(|kind| {
            let groups = h!("ul.card", each(kind.groups.iter().map(|group| self.group(group, kind.effect, &room))));
            section(&kind.title.to_lowercase().replace(' ', "-"), &kind.title, groups)
        });
        let environment = section("environment", "Environment", h!("div.card.padded", environment));
        super::write_plain(all!(card(tone, title, scope).with("id", "verdict"), environment, each(kinds)), folder)
    }

    fn group(
        &self,
        Group { headlines: [was, now], suspect, device, tests }: &Group,
        effect: Effect,
        room: &Cell<u64>,
    ) -> Html {
        let standing = match effect {
            Effect::Broken => Standing::Unexpected,
            Effect::Changed => Standing::Warning,
            Effect::Mended => Standing::Fine,
        };
        let change = all!(badge(Standing::Unjudged, was), " → ", badge(standing, now));
        let scope = all!(" ", counted(tests.len(), "test"), device.map(|name| format!(" on {name}")));
        let name = |test: &Changed| h!("p", h!("span.mono", test.name), test.detail.map(|it| format!(": {it}")));
        let (pictured, rest) = tests.split_at(tests.len().min(MOST_PICTURED_TESTS));
        let unlisted = rest.len().saturating_sub(MOST_LISTED_TESTS);
        let more = h!(
            "details",
            h!("summary", format!("{} more", digits(rest.len()))),
            each(rest.iter().take(MOST_LISTED_TESTS).map(name)),
            (unlisted > 0).then(|| h!("p.quiet", prose("`compare --all` lists the rest."))),
        );
        h!(
            "li",
            h!("p.reason", change, scope, suspect.map(|suspect| format!(": {suspect}"))),
            cause(tests[0].results[usize::from(effect != Effect::Mended)]),
            each(pictured.iter().map(|test| all!(name(test), self.pictures(test, room)))),
            (!rest.is_empty()).then_some(more),
        )
    }

    /// A test that passes keeps no picture, so the other run's expected picture stands beside the wrong one.
    fn pictures(&self, test: &Changed, room: &Cell<u64>) -> Option<Html> {
        let figure = |title: &str, run: usize, path: fn(&Images) -> &String| {
            let file = stored_file(self.folders[run], path(test.results[run]?.images.as_ref()?))?;
            let Ok(bytes) = text::read_bytes(&file, room.get()) else {
                return Some(h!("figure", h!("figcaption", title), h!("p.quiet", "It is only in its results folder.")));
            };
            room.set(room.get().saturating_sub(bytes.len() as u64));
            let source = format!("data:image/png;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes));
            Some(h!("figure", h!("figcaption", title), h!("img").with("src", source).with("alt", title)))
        };
        let of_either = |title, path| [1, 0].into_iter().find_map(|run| figure(title, run, path));
        let expected = of_either("Expected", |images| &images.expected);
        let [old, new] = [("Old", 0), ("New", 1)].map(|(title, run)| figure(title, run, |images| &images.actual));
        h!("div.figures", expected, old, new, of_either("Difference", |images| &images.diff)).if_any()
    }
}

fn cause(result: Option<&TestResult>) -> Option<Html> {
    let result = result?;
    let finding = result.finding.as_ref().map(|it| format!("{}. {}", it.summary, it.workaround));
    let facts = all!(
        fact("fault", meaning(result)),
        fact("blame", result.accusation().as_deref().map(prose)),
        fact("known", finding.as_deref().map(prose)),
    );
    h!("dl", facts).if_any()
}
