//! HTML elements. Text enters a page only through [`Content`] or [`Html::with`], and both escape it.

use quick_xml::escape::escape;

use crate::causes::Standing;

/// An element, or with no tag a series of nodes.
#[derive(Clone, Default)]
pub struct Html {
    tag: &'static str,
    attributes: String,
    inner: String,
}

pub trait Content {
    fn add_to(self, markup: &mut String);
}

/// An element with its contents, as in `h!("p.quiet", "text", other)`. The tag may end in classes.
macro_rules! h {
    ($tag:expr $(, $content:expr)* $(,)?) => { $crate::html::markup::Html::new($tag)$(.and($content))* };
}

/// Contents with no element around them.
macro_rules! all {
    ($($content:expr),* $(,)?) => { $crate::html::markup::Html::default()$(.and($content))* };
}

pub(super) use {all, h};

impl Html {
    pub fn new(tag: &'static str) -> Self {
        match tag.split_once('.') {
            Some((tag, classes)) => Self::new(tag).with("class", classes.replace('.', " ")),
            None => Self { tag, ..Self::default() },
        }
    }

    pub fn and(mut self, content: impl Content) -> Self {
        content.add_to(&mut self.inner);
        self
    }

    pub fn with(mut self, attribute: &'static str, value: impl ToString) -> Self {
        self.attributes += &format!(" {attribute}=\"{}\"", escape(value.to_string()));
        self
    }

    /// `None` if it holds nothing.
    pub fn if_any(self) -> Option<Self> {
        (!self.inner.is_empty()).then_some(self)
    }

    pub fn markup(self) -> String {
        let mut markup = String::new();
        self.add_to(&mut markup);
        markup
    }
}

impl Content for Html {
    fn add_to(self, markup: &mut String) {
        let Self { tag, attributes, inner } = self;
        *markup += &match tag {
            "" => inner,
            "img" => format!("<{tag}{attributes}>"),
            _ => format!("<{tag}{attributes}>{inner}</{tag}>"),
        };
    }
}

impl Content for &str {
    fn add_to(self, markup: &mut String) {
        markup.push_str(&quick_xml::escape::partial_escape(self));
    }
}

impl Content for &String {
    fn add_to(self, markup: &mut String) {
        self.as_str().add_to(markup);
    }
}

impl Content for String {
    fn add_to(self, markup: &mut String) {
        self.as_str().add_to(markup);
    }
}

impl<T: Content> Content for Option<T> {
    fn add_to(self, markup: &mut String) {
        self.into_iter().for_each(|content| content.add_to(markup));
    }
}

pub fn each<T: Content>(contents: impl IntoIterator<Item = T>) -> Html {
    contents.into_iter().fold(Html::default(), Html::and)
}

/// Sets `quoted` words as code.
pub fn prose(text: &str) -> Html {
    let is_paired = text.matches('`').count().is_multiple_of(2);
    let part = |(index, part): (usize, &str)| if index % 2 == 1 { h!("code", part) } else { all!(part) };
    if is_paired { each(text.split('`').enumerate().map(part)) } else { all!(text) }
}

pub fn paragraphs<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> Html {
    each(texts.into_iter().map(|text| h!("p.lines", prose(text.as_ref()))))
}

/// Only what fails the run is red. A sign goes with each colour, for those who cannot tell them apart.
pub fn badge(standing: Standing, text: &str) -> Html {
    let (tag, sign) = match standing {
        Standing::Unjudged => ("span.badge.unjudged", "–"),
        Standing::Fine => ("span.badge.fine", "✓"),
        Standing::Warning => ("span.badge.warning", "!"),
        Standing::Known => ("span.badge.known", "•"),
        Standing::Unexpected => ("span.badge.unexpected", "✗"),
    };
    h!(tag, h!("span", sign, "\u{a0}").with("aria-hidden", true), text)
}

pub fn section(id: &str, title: &str, contents: Html) -> Html {
    h!("section", h!("h2", title).with("tabindex", -1), contents).with("id", id)
}

/// A title and its contents, or nothing if there are none.
pub fn part(title: &str, contents: Html) -> Option<Html> {
    contents.if_any().map(|contents| all!(h!("h3", title), contents))
}

/// A row of a description list, or nothing if it has no contents.
pub fn fact(term: &str, contents: impl Content) -> Option<Html> {
    h!("dd", contents).if_any().map(|contents| all!(h!("dt", term), contents))
}

/// The first row is of headings. It scrolls by itself where the window is too narrow.
pub fn table(rows: Vec<Vec<Html>>) -> Html {
    let mut rows = rows.into_iter();
    let headings = rows.next().into_iter().flatten().map(|title| h!("th", title).with("scope", "col"));
    let head = h!("thead", h!("tr", each(headings)));
    let body = each(rows.map(|cells| h!("tr", each(cells.into_iter().map(|cell| h!("td", cell))))));
    h!("div.wide.card", h!("table", head, h!("tbody", body))).with("tabindex", 0)
}

/// A link to another place on this page.
pub fn jump(id: &str, contents: impl Content) -> Html {
    h!("a", contents).with("href", format!("#{id}")).with("data-jump", "")
}

/// `page/enhance.js` puts a button that copies its text after it. `what` names it for a screen reader.
pub fn copyable(element: Html, what: &str) -> Html {
    element.with("data-copy", what)
}
