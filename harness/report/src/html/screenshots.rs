//! The answers of `diagnose` and `play`.

use itertools::Itertools;

use chromacheck_engine::results::TestResult;

use super::markup::{Html, all, each, fact, h, prose, section, table};
use super::stored::Stored;
use crate::table::headline;

/// Each copy of the video in a screenshot.
pub fn copies(stored: Stored) -> Html {
    let all = &stored.results.results;
    each(all.iter().zip(1..).map(|(result, number)| {
        let mut lines = result.message.lines();
        let headline = all!(stored.badge(result, result.status.to_string().as_str()), " ", lines.next());
        // The details are stored as the terminal shows them, each after its title.
        let details = lines.map(|line| line.split_once(": ").unwrap_or(("", line)));
        let facts = h!("dl.card.padded", fact("result", headline), each(details.map(|it| fact(it.0, prose(it.1)))));
        let (id, title) = match all.len() {
            1 => (String::new(), "The video".to_owned()),
            count => (format!("-{number}"), format!("Copy {number} of {count}")),
        };
        let contents = all!(stored.seen(result, "Screenshot"), facts.with("id", format!("facts{id}")));
        section(&format!("copy{id}"), &title, contents)
    }))
}

/// The table of `play`.
pub fn charts(stored: Stored) -> Html {
    let row = |result: &TestResult| {
        let picture = result.images.as_ref().and_then(|images| {
            let small = h!("img.thumbnail").with("src", stored.address(&images.actual)?).with("alt", "Its picture");
            Some(h!("a", small).with("href", stored.address(images.taken.as_ref().unwrap_or(&images.actual))?))
        });
        let said = result.particulars.as_deref().unwrap_or(result.gist());
        vec![
            all!(h!("span.mono", &result.name), h!("p.quiet", result.chart.values().join(", "))),
            all!(stored.test_link(result, stored.badge(result, &headline(result))), h!("p", prose(said))),
            all!(picture),
        ]
    };
    let headings = ["Chart", "Result", "Picture"].map(|title| all!(title)).to_vec();
    let rows = [headings].into_iter().chain(stored.results.results.iter().map(row)).collect();
    let note = h!("p.quiet", prose("A chart that passes keeps its picture only under `--images all`."));
    section("charts", "Charts", all!(note, table(rows)))
}
