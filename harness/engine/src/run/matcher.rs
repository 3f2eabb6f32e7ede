//! Matches a name against a list of any length, in a time that does not grow with the list.
//!
//! Most lines are tests' names. One automaton for thousands of expressions takes minutes to build as it runs, so a line
//! is first looked for as text. Its expression is tried only on a name that has the texts which every match must have.

use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use anyhow::{Context, Result, bail};
use regex::{Regex, RegexSet, RegexSetBuilder};
use regex_syntax::hir::{Dot, Hir, HirKind};

use chromacheck_case::name_part;

/// A longer line may be too large to compile, which must be found out as the list is read.
const LONGEST_DEFERRED: usize = 1000;

/// What it means that a name has a needle in it.
enum Needle {
    Matches { line: usize },
    MayMatch { line: usize, expression: String, texts: Vec<String>, compiled: OnceLock<Regex> },
}

#[derive(Default)]
pub struct MatcherBuilder {
    lines: usize,
    needles: Vec<(String, Needle)>,
    /// The expressions that are tried on every name, each with its line.
    others: Vec<(String, usize)>,
}

pub struct Matcher {
    automaton: AhoCorasick,
    needles: Vec<Needle>,
    others: RegexSet,
    lines_of_others: Vec<usize>,
}

/// The texts that every match has. `None` for an expression with a count or a set of characters, either of which can
/// make it too large to compile.
fn required_texts(expression: &Hir) -> Option<Vec<String>> {
    match expression.kind() {
        HirKind::Literal(text) => Some(vec![String::from_utf8(text.0.to_vec()).ok()?]),
        HirKind::Concat(parts) => parts.iter().map(required_texts).collect::<Option<Vec<_>>>().map(|all| all.concat()),
        HirKind::Repetition(repeated) if repeated.min <= 1 && repeated.max.is_none_or(|most| most == 1) => {
            required_texts(&repeated.sub).map(|_| Vec::new())
        }
        HirKind::Class(_) if *expression == Hir::dot(Dot::AnyCharExceptLF) => Some(Vec::new()),
        HirKind::Look(_) | HirKind::Empty => Some(Vec::new()),
        _ => None,
    }
}

impl MatcherBuilder {
    /// A line matches as an expression, and as the text that it is: a name such as `slangc+O0` does not match itself.
    pub fn add(&mut self, text: &str) -> Result<()> {
        let line = self.lines;
        self.lines += 1;
        self.needles.push((text.into(), Needle::Matches { line }));
        if !text.contains(|c| ".*+?()[]{}|^$\\".contains(c)) {
            return Ok(());
        }
        let parsed = regex_syntax::parse(text).ok().filter(|_| text.len() <= LONGEST_DEFERRED);
        let texts = parsed.as_ref().and_then(required_texts).unwrap_or_default();
        if let Some(longest) = texts.iter().max_by_key(|text| text.len()).cloned() {
            let needle = Needle::MayMatch { line, expression: text.to_owned(), texts, compiled: OnceLock::new() };
            self.needles.push((longest, needle));
            return Ok(());
        }
        match Regex::new(text) {
            // As `a|` and `a*` do. In a flakes list that would excuse every failure.
            Ok(regex) if regex.is_match("") && regex.is_match("\0") && text.trim_matches(['^', '$']) != ".*" => {
                bail!("`{text}` matches every test; if that is meant, write `.*`")
            }
            Ok(_) => self.others.push((text.to_owned(), line)),
            Err(_) if text.split('/').all(|part| name_part(part) == part) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    pub fn build(self) -> Result<Matcher> {
        const TOO_LARGE: &str = "the lists come to more than the limit of 256 MiB when compiled";
        let (texts, needles): (Vec<_>, _) = self.needles.into_iter().unzip();
        let (others, lines_of_others): (Vec<_>, _) = self.others.into_iter().unzip();
        let automaton = AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(texts)?;
        let others = RegexSetBuilder::new(others).size_limit(256 << 20).dfa_size_limit(64 << 20).build();
        Ok(Matcher { automaton, needles, others: others.context(TOO_LARGE)?, lines_of_others })
    }
}

impl Matcher {
    /// The lines that match, numbered from 0 as they were added. One may come more than once.
    pub fn matching_lines<'a>(&'a self, name: &'a str) -> impl Iterator<Item = usize> + 'a {
        let found =
            (!self.needles.is_empty()).then(|| self.automaton.find_overlapping_iter(name)).into_iter().flatten();
        let by_needles = found.filter_map(move |found| match &self.needles[found.pattern().as_usize()] {
            Needle::Matches { line } => Some(*line),
            Needle::MayMatch { line, expression, texts, compiled } => {
                let regex = || compiled.get_or_init(|| Regex::new(expression).expect("it was parsed, and is small"));
                let may_match = texts.iter().all(|text| name.contains(text));
                (may_match && (name.contains(expression) || regex().is_match(name))).then_some(*line)
            }
        });
        let has_others = !self.others.is_empty() && self.others.is_match(name);
        let others = has_others.then(|| self.others.matches(name)).into_iter().flatten();
        by_needles.chain(others.map(|nth| self.lines_of_others[nth]))
    }
}

#[cfg(test)]
mod tests {
    use chromacheck_core::testing::property;
    use itertools::Itertools;
    use proptest::collection::vec;
    use proptest::sample::select;

    use super::*;

    fn matches(line: &str, name: &str) -> Result<bool> {
        let mut builder = MatcherBuilder::default();
        builder.add("another line")?;
        builder.add(line)?;
        Ok(builder.build()?.matching_lines(name).contains(&1))
    }

    #[test]
    fn a_line_matches_as_an_expression_or_as_the_name_that_it_is() {
        let matches = |line, name| matches(line, name).unwrap();
        assert!(matches("a.b", "x/a.b/y") && matches("a.b", "a-b") && !matches(r"a\.b", "a-b"));
        assert!(matches("+cmd/dxc", "+cmd/dxc/x"));
        assert!(matches("^a.*z$", "abz") && !matches("^a.*z$", "babz"));
        assert!(matches("a/slangc+O0/b", "a/slangc+O0/b"));
        assert!(matches("a{1,2}", "a") && self::matches("(", "").is_err() && self::matches("a|", "").is_err());
    }

    #[test]
    fn looking_for_text_first_changes_no_match() {
        let pieces = select(vec!["a", "b", "ab", ".", "*", "+", "?", "^", "$", "|", "(a)", "[ab]", "{2}", r"\."]);
        property((vec(pieces, 1..6), vec(select(vec!["a", "b", "."]), 0..6)), |(line, name)| {
            let (line, name) = (line.concat(), name.concat());
            if let (Ok(regex), Ok(found)) = (Regex::new(&line), matches(&line, &name)) {
                assert_eq!(found, regex.is_match(&name) || name.contains(&line), "{line} in {name}");
            }
        });
    }
}
