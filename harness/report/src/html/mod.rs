//! `index.html`.
//!
//! The answer to the command's question is plain HTML, so that it can be read with scripts blocked, and without the
//! folder. A script adds the search, the filters and the view of each test, whose details it loads when asked.

mod causes;
pub mod comparison;
mod details;
mod device;
mod inspection;
mod markup;
mod outcome;
mod screenshots;
mod stored;
mod summary;
mod verdict;

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use base64::Engine;
use regex::{Captures, Regex};
use sha2::{Digest, Sha256};

use chromacheck_core::file::write_file;
use chromacheck_engine::results::{HTML, RESULTS_CSV, Results};

use crate::causes::Causes;
use markup::{Html, all, each, h};
use stored::Stored;
use summary::{Answer, Summary};

const PAGE: &str = include_str!("page/index.html");
const STYLE: &str = include_str!("page/style.css");
/// What every page runs. Each module comes after those that it imports.
const COMMON_MODULES: &[&str] =
    &[include_str!("page/elements.js"), include_str!("page/listing.js"), include_str!("page/enhance.js")];
/// What a page with a summary runs after those.
const MODULES: &[&str] = &[
    include_str!("page/summary.js"),
    include_str!("page/written.js"),
    include_str!("page/files.js"),
    include_str!("page/address.js"),
    include_str!("page/badges.js"),
    include_str!("page/disagreement.js"),
    include_str!("page/filter.js"),
    include_str!("page/controls.js"),
    include_str!("page/totals.js"),
    include_str!("page/causes.js"),
    include_str!("page/matrix.js"),
    include_str!("page/overview.js"),
    include_str!("page/pictures.js"),
    include_str!("page/modules.js"),
    include_str!("page/test.js"),
    include_str!("page/main.js"),
];

pub fn write(results: &Results, folder: &Path) -> Result<()> {
    details::write(results, folder)?;
    let (stored, causes) =
        (Stored { results, folder, way: "" }, Causes::of(&results.results, results.run.is_inquiry()));
    let answer = match Answer::of(results) {
        Answer::Causes => all!(),
        Answer::Charts => screenshots::charts(stored),
        Answer::Inspections => inspection::sections(stored),
        Answer::Screenshot => screenshots::copies(stored),
    };
    let has_causes = matches!(Answer::of(results), Answer::Causes | Answer::Charts);
    let unfiltered = h!(
        "div",
        device::list(results),
        has_causes.then(|| causes::sections(&causes, results)),
        h!("p.quiet", format!("With scripts, this page can also search and show each test. {RESULTS_CSV} lists them.")),
    );
    let (answer, unfiltered) = (h!("div", answer).with("id", "answer"), unfiltered.with("id", "unfiltered"));
    let verdict = verdict::verdict(stored, &causes).with("id", "verdict");
    let body = if has_causes { all!(verdict, unfiltered, answer) } else { all!(verdict, answer, unfiltered) };
    write_page(body, MODULES, &serde_json::to_string(&Summary::of(results, &causes))?, folder)
}

/// The top page of a program that used several devices. Each has its results in a subfolder of `folder`, by name.
pub fn write_for_devices(devices: &[(&str, &Results)], folder: &Path) -> Result<()> {
    let (mut verdicts, mut answers) = (Vec::new(), Vec::new());
    for &(name, results) in devices {
        let results = &*results.without_home()?;
        let stored = Stored { results, folder: &folder.join(name), way: &format!("{name}/") };
        let device = results.environment.devices.first().map_or(name.to_owned(), |device| device.name.clone());
        let link = h!("p", "On ", h!("a", device).with("href", format!("./{name}/{HTML}")));
        verdicts.push(verdict::verdict(stored, &Causes::of(&results.results, true)).and(link));
        answers.push(inspection::sections(stored));
    }
    write_plain(all!(each(verdicts), each(answers)), folder)
}

/// A page with no tests to search.
fn write_plain(body: Html, folder: &Path) -> Result<()> {
    write_page(body, &[], "null", folder)
}

fn write_page(body: Html, modules: &[&str], summary: &str, folder: &Path) -> Result<()> {
    let script = script(&[COMMON_MODULES, modules].concat());
    // With `<` escaped, no text in the summary can close its script element.
    let summary = summary.replace('<', "\\u003c");
    let hash = base64::prelude::BASE64_STANDARD.encode(Sha256::digest(&script));
    // In one pass, so that no user's text is taken for a placeholder.
    let (body, placeholder) = (body.markup(), Regex::new(r"\{\{(\w+)\}\}").expect("the pattern is constant"));
    let page = placeholder.replace_all(PAGE, |found: &Captures| match &found[1] {
        "hash" => &*hash,
        "style" => STYLE,
        "script" => &script,
        "summary" => &summary,
        _ => &body,
    });
    write_file(&folder.join(HTML), |out| Ok(out.write_all(page.as_bytes())?))
}

/// The modules as one, since a page at file:// cannot import. So no two of them may have a top-level name in common.
fn script(modules: &[&str]) -> String {
    let linkage = Regex::new(r"(?m)^import [^;]*;\n|^export ").expect("the pattern is constant");
    // A browser hashes a script after dropping the carriage returns that a Windows checkout adds.
    linkage.replace_all(&modules.concat().replace('\r', ""), "").into_owned()
}
