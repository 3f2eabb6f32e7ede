//! Keeps the path of the user's home folder out of results, which are published.

use std::borrow::Cow;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

/// What stands in its place. A shell expands it, and YAML takes it as plain text.
pub const STAND_IN: &str = "$HOME";

static HOME: LazyLock<Option<Home>> = LazyLock::new(|| {
    let home = std::env::home_dir()?;
    let spellings = [home.canonicalize().ok(), Some(home)].into_iter().flatten().filter(|it| it.parent().is_some());
    Home::new(&spellings.filter_map(|home| Some(home.to_str()?.to_owned())).collect_vec())
});

struct Home {
    /// The last part of each spelling. Nearly all text lacks it, which is far quicker to tell than a match.
    names: Vec<String>,
    pattern: Regex,
}

impl Home {
    fn new(spellings: &[String]) -> Option<Self> {
        let name =
            |home: &String| home.split(['/', '\\']).rfind(|part| !part.is_empty()).unwrap_or_default().to_owned();
        Some(Self { names: spellings.iter().map(name).dedup().collect(), pattern: pattern(spellings)? })
    }

    /// `None` if it cannot match.
    fn pattern_for(&self, text: &str) -> Option<&Regex> {
        self.names.iter().any(|name| text.contains(name)).then_some(&self.pattern)
    }
}

/// Matches a home where a path starts: not after a name, unless that is a flag such as `-I` or an escape of JSON.
fn pattern(homes: &[String]) -> Option<Regex> {
    let either_slash =
        |home: &String| home.trim_end_matches(['/', '\\']).split(['/', '\\']).map(regex::escape).join(r"[/\\]+");
    let homes = homes.iter().map(either_slash).reduce(|one, other| format!("{one}|{other}"))?;
    Regex::new(&format!(r#"(?<before>^|[\s"'`=:;,(<\[@+|]|\\[nt"]|-[A-Za-z]{{1,2}}|/I)(?:{homes})(?<after>$|[^\w.-])"#))
        .ok()
}

fn hidden_by<'a>(home: Option<&Home>, text: &'a str) -> Cow<'a, str> {
    let pattern = home.and_then(|home| home.pattern_for(text));
    pattern.map_or(text.into(), |pattern| pattern.replace_all(text, format!("${{before}}${STAND_IN}${{after}}")))
}

/// `text`, which may be JSON, with [`STAND_IN`] for the home folder. It is borrowed if nothing changes.
pub fn hidden(text: &str) -> Cow<'_, str> {
    hidden_by(HOME.as_ref(), text)
}

pub fn is_in(text: &str) -> bool {
    HOME.as_ref().and_then(|home| home.pattern_for(text)).is_some_and(|pattern| pattern.is_match(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_path_that_starts_at_the_home_is_changed() {
        let homes = Home::new(&["/root".to_owned(), r"C:\Users\Ann Lee".to_owned()]);
        for (text, expected) in [
            ("/root/a.h:3 -I/root -DP=/root/b+/root", "$HOME/a.h:3 -I$HOME -DP=$HOME/b+$HOME"),
            (r#"["/root","no\n/root/a","C:\\Users\\Ann Lee\\a"]"#, r#"["$HOME","no\n$HOME/a","$HOME\\a"]"#),
            (r#""say \"/root\"" C:/Users/Ann Lee/a"#, r#""say \"$HOME\"" $HOME/a"#),
            ("cases/root/glsl /rootfs/a /root.old /srv/root/a", "cases/root/glsl /rootfs/a /root.old /srv/root/a"),
        ] {
            assert_eq!(hidden_by(homes.as_ref(), text), expected);
        }
    }
}
