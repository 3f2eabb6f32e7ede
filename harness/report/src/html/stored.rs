//! Stored results as a page refers to them: their pictures, and the views of single tests.

use std::path::Path;

use chromacheck_engine::results::{Images, Results, Status, TestResult, stored_file};

use super::markup::{Content, Html, all, badge, each, h};
use crate::causes::Standing;

#[derive(Clone, Copy)]
pub struct Stored<'a> {
    pub results: &'a Results,
    /// The folder that holds them.
    pub folder: &'a Path,
    /// The way from the page to that folder: empty, or a name and a slash. It also keeps the page's ids distinct.
    pub way: &'a str,
}

impl Stored<'_> {
    pub fn id(&self, name: &str) -> String {
        format!("{}{name}", self.way.replace('/', "-"))
    }

    pub fn badge(&self, result: &TestResult, text: &str) -> Html {
        badge(Standing::of(result, self.results.run.is_inquiry()), text)
    }

    /// `None` for a file that is missing, or that lies outside the folder.
    pub fn address(&self, path: &str) -> Option<String> {
        stored_file(self.folder, path).map(|_| format!("./{}", encoded(&format!("{}{path}", self.way))))
    }

    /// A link to a test's own view, which needs the page's script.
    pub fn test_link(&self, result: &TestResult, contents: impl Content) -> Html {
        let page = if self.way.is_empty() { String::new() } else { format!("./{}index.html", encoded(self.way)) };
        let has_several = self.results.environment.devices.len() > 1;
        let device = if has_several { format!("&device={}", encoded(&result.device)) } else { String::new() };
        h!("a", contents).with("href", format!("{page}#test={}{device}", encoded(&result.name)))
    }

    /// The picture is a link to its file, where it can be seen at its own size.
    pub fn figure(&self, title: &str, path: &str) -> Option<Html> {
        let address = self.address(path)?;
        let image = h!("img").with("src", &address).with("alt", title);
        Some(h!("figure", h!("figcaption", title), h!("a", image).with("href", address)))
    }

    /// The pictures of a result that rests on a screenshot, or on what a program drew.
    pub fn seen(&self, result: &TestResult, title: &str) -> Option<Html> {
        let Images { expected, actual, diff, explained, located, .. } = result.images.as_deref()?;
        let titled = [
            (title, Some(actual)),
            ("Right picture", Some(expected).filter(|&expected| expected != diff)),
            ("Explanation", explained.as_ref()),
            ("Where the video is", located.as_ref()),
            ("Difference from the explanation", explained.as_ref().map(|_| diff)),
        ];
        let figures = each(titled.map(|(title, path)| self.figure(title, path?))).if_any()?;
        let misfit = if result.status > Status::Warn { "does not fit" } else { "is covered, and not judged" };
        let key = format!("Difference: black to grey fits, red to yellow {misfit}, and dark blue was not compared. ");
        let key = h!("p.quiet", explained.as_ref().map(|_| key), self.test_link(result, "Zoom in"));
        Some(all!(h!("div.figures.smooth.card.padded", figures), key))
    }
}

/// As part of an address. Slashes stay.
fn encoded(text: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._/".contains(&byte);
    text.bytes()
        .map(|byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") })
        .collect()
}
