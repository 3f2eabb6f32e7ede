//! The lines of a baseline that match no test.

use std::collections::BTreeSet;

use anyhow::Result;

use chromacheck_compilers::CompilerKind;
use chromacheck_core::model::words::Word;

use crate::case::{BuiltIn, Goldens, Suite};
use crate::embedded::Embedded;

/// The `names` that match no test in `suite`, or, if that is `None`, in any built-in suite.
pub fn stale_names<'a>(
    names: impl Iterator<Item = &'a String>,
    suite: Option<&Suite>,
    embedded: &Embedded,
) -> Result<Vec<String>> {
    let mut names: BTreeSet<&str> = names.map(String::as_str).collect();
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let full;
    let suite = match suite {
        Some(suite) => suite,
        None => {
            full = Suite::built_in(BuiltIn::Full, Goldens::Read, embedded)?;
            &full
        }
    };
    for test in suite.tests() {
        names.remove(test.name().as_str());
    }
    let present: BTreeSet<&str> = suite.cases.iter().flat_map(|case| &case.variants).map(|it| &*it.compiler).collect();
    let is_absent_compiler = |step: &str| {
        let compiler = step.split('+').next().unwrap_or(step);
        let is_version = compiler.split_once('@').is_some_and(|(kind, _)| CompilerKind::parse(kind).is_ok());
        (is_version || CompilerKind::ALL.iter().any(|kind| kind.name() == compiler && kind.compiler().is_optional()))
            && !present.contains(compiler)
    };
    Ok(names.into_iter().filter(|name| !name.split('/').any(is_absent_compiler)).map(str::to_owned).collect())
}
