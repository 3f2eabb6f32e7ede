//! The lines of a baseline or a list that match no test.

use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;

use chromacheck_case::{BuiltIn, Goldens, Suite};
use chromacheck_compilers::CompilerKind;
use chromacheck_core::model::words::Word;

use super::Work;
use super::lists::Patterns;

const MOST_LINES: usize = 20;

/// The `names` that match no test in the work's suite, nor, if that is built in, in any built-in suite.
pub fn stale_names<'a>(names: impl Iterator<Item = &'a String>, work: &Work) -> Result<Vec<String>> {
    let mut stale = names_not_in(work.suite, names);
    for widest in BuiltIn::WIDEST {
        if work.is_built_in && !stale.is_empty() {
            stale = names_not_in(&Suite::built_in(widest, Goldens::Read, work.embedded)?, stale.iter());
        }
    }
    Ok(stale)
}

pub fn names_not_in<'a>(suite: &Suite, names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut names: BTreeSet<&str> = names.map(String::as_str).collect();
    for test in suite.tests() {
        names.remove(test.name().as_str());
    }
    let needs_absent_compiler = needs_absent_compiler(suite);
    names.into_iter().filter(|name| !needs_absent_compiler(name)).map(str::to_owned).collect()
}

/// A note on the lines of `list` that are stale in the same sense.
pub fn note_on_stale_lines(
    list: &Patterns,
    &Work { suite, is_built_in, embedded, .. }: &Work,
) -> Result<Option<String>> {
    let needs_absent_compiler = needs_absent_compiler(suite);
    let mut stale: BTreeSet<usize> = list.lines.iter().positions(|line| !needs_absent_compiler(&line.text)).collect();
    let strike_out = |stale: &mut BTreeSet<usize>, suite: &Suite| {
        let mut tests = suite.tests();
        while !stale.is_empty()
            && let Some(test) = tests.next()
        {
            list.matching_lines(&test.name()).for_each(|line| _ = stale.remove(&line));
        }
    };
    strike_out(&mut stale, suite);
    for widest in BuiltIn::WIDEST {
        if is_built_in && !stale.is_empty() && suite.built_in != Some(widest) {
            strike_out(&mut stale, &Suite::built_in(widest, Goldens::Read, embedded)?);
        }
    }
    Ok(note_on(list, &stale))
}

/// A note on the lines of `list` that match none of `names`.
pub fn note_on_list(list: &Patterns, names: &[String]) -> Option<String> {
    let used: BTreeSet<_> = names.iter().flat_map(|name| list.matching_lines(name)).collect();
    note_on(list, &(0..list.lines.len()).filter(|line| !used.contains(line)).collect())
}

fn note_on(list: &Patterns, stale: &BTreeSet<usize>) -> Option<String> {
    let shown =
        stale.iter().take(MOST_LINES).map(|&line| &list.lines[line]).map(|it| format!("{}: {}", it.place, it.text));
    let more = (stale.len() > MOST_LINES).then(|| format!("and {} more", stale.len() - MOST_LINES));
    (!stale.is_empty()).then(|| format!("These lines match no test:\n  {}", shown.chain(more).join("\n  ")))
}

/// Tells whether a name is for an optional compiler, or another version of one, that `suite` goes without.
fn needs_absent_compiler(suite: &Suite) -> impl Fn(&str) -> bool {
    let present: BTreeSet<&str> = suite.cases.iter().flat_map(|case| &case.variants).map(|it| &*it.compiler).collect();
    let is_absent_compiler = move |step: &str| {
        let compiler = step.split('+').next().unwrap_or(step);
        let is_version = compiler.split_once('@').is_some_and(|(kind, _)| CompilerKind::parse(kind).is_ok());
        (is_version || CompilerKind::ALL.iter().any(|kind| kind.name() == compiler && kind.compiler().is_optional()))
            && !present.contains(compiler)
    };
    move |name| name.split('/').any(&is_absent_compiler)
}
