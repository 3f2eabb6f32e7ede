//! What the expressions of `-t` say before any name is matched.

use regex::Regex;
use regex_syntax::ast::parse::Parser;
use regex_syntax::ast::{Alternation, Ast};
use regex_syntax::hir::Look;
use regex_syntax::hir::literal::Extractor;

/// The texts that a name must start with one of, if every pattern is anchored.
pub struct Starts(Option<Vec<Vec<u8>>>);

impl Starts {
    pub fn of(patterns: &[Regex]) -> Self {
        let of_pattern = |pattern: &Regex| {
            let parsed = regex_syntax::parse(pattern.as_str()).ok()?;
            let starts = parsed
                .properties()
                .look_set_prefix()
                .contains(Look::Start)
                .then(|| Extractor::new().extract(&parsed))?;
            Some(starts.literals()?.iter().map(|it| it.as_bytes().to_vec()).collect::<Vec<_>>())
        };
        let all = patterns.iter().map(of_pattern).collect::<Option<Vec<_>>>();
        Self(all.filter(|all| !all.is_empty()).map(|all| all.concat()))
    }

    /// Whether a name that starts with `start` may match.
    pub fn allow(&self, start: &str) -> bool {
        let agrees = |own: &Vec<u8>| own.starts_with(start.as_bytes()) || start.as_bytes().starts_with(own);
        self.0.as_ref().is_none_or(|all| all.iter().any(agrees))
    }
}

/// The first pattern, or choice within one, that selects nothing.
pub fn unmatched_part(patterns: &[Regex], selects: impl Fn(&Regex) -> bool) -> Option<Regex> {
    patterns.iter().flat_map(alternatives).find(|part| !selects(part))
}

/// The pattern with each choice narrowed to one of its words: `^(a|b)/` gives `^(a)/` and `^(b)/`. A branch with no word
/// in it, as in `(/|$)`, cannot be misspelt.
fn alternatives(pattern: &Regex) -> Vec<Regex> {
    fn choices(ast: &Ast) -> Vec<&Alternation> {
        match ast {
            Ast::Alternation(it) => vec![it],
            Ast::Concat(it) => it.asts.iter().flat_map(choices).collect(),
            Ast::Group(it) => choices(&it.ast),
            _ => Vec::new(),
        }
    }
    let (text, parsed) = (pattern.as_str(), Parser::new().parse(pattern.as_str()));
    // Flags at the start hold for every branch.
    let flags = text.find(')').filter(|&end| text.starts_with("(?") && !text[..end].contains([':', '<']));
    let flags = flags.map_or("", |end| &text[..=end]);
    let narrowed = parsed.iter().flat_map(choices).flat_map(|Alternation { span, asts }| {
        let branches = asts.iter().map(|branch| &text[branch.span().start.offset..branch.span().end.offset]);
        let (before, after) = (&text[..span.start.offset], &text[span.end.offset..]);
        let before = if before.is_empty() { flags } else { before };
        branches.filter(|it| it.contains(char::is_alphanumeric)).map(move |it| format!("{before}{it}{after}"))
    });
    // Each branch of the whole pattern stands alone, so its own choices are narrowed in turn.
    let is_split = matches!(parsed, Ok(Ast::Alternation(_)));
    let parts =
        narrowed.flat_map(|it| Regex::new(&it)).flat_map(|it| if is_split { alternatives(&it) } else { vec![it] });
    parts.chain([pattern.clone()]).collect()
}

#[test]
fn only_a_start_that_no_anchored_pattern_can_match_is_ruled_out() {
    let allowed = |patterns: &[&str]| {
        let starts = Starts::of(&patterns.iter().map(|it| Regex::new(it).unwrap()).collect::<Vec<_>>());
        ["sweep/magnified", "stages/mesh", "founding/glsl"].map(|start| starts.allow(start))
    };
    assert_eq!(allowed(&["^sweep/magnified/glsl/"]), [true, false, false]);
    assert_eq!(allowed(&["^s"]), [true, true, false]);
    assert_eq!(allowed(&["(?i)^(SWEEP|founding)/"]), [true, false, true]);
    assert_eq!(allowed(&["^sweep", "^f.*/dxc"]), [true, false, true]);
    for anywhere in [&[][..], &["sweep"], &["^sweep", "dxc"], &["^sweep|dxc"], &["^.*dxc"], &["^(sweep)?"], &["^x*"]] {
        assert_eq!(allowed(anywhere), [true; 3], "{anywhere:?}");
    }
}
