//! The versions of a compiler that a case needs.

use std::fmt;
use std::str::FromStr;

use chromacheck_core::model::words::stored_as_text;

use crate::compiler::Compiler;
use crate::version::numbers;

const OPERATORS: [&str; 7] = [">=", "<=", "==", "!=", ">", "<", "="];

/// As in `>=1.9.2607` or `>=2025.1, <2026`. A bare version means at least that one.
/// Only as many numbers count as are written, so 2025.1.3 is `=2025.1`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VersionRequirement(Vec<(&'static str, Vec<u32>)>);

impl VersionRequirement {
    /// `None` if undecidable: the version is unknown, or the requirement needs a release date that it lacks.
    pub fn is_met_by(&self, compiler: &dyn Compiler, version: &str) -> Option<bool> {
        let mut found = numbers(version);
        let undated = compiler.is_undated(&found);
        let known = !found.is_empty();
        found.resize(8, 0);
        let answers = self.0.iter().map(|(operator, wanted)| {
            let needs_date = wanted.get(2).is_some_and(|&date| date != 0) && wanted[..2] == found[..2];
            let order = found.iter().take(wanted.len()).cmp(wanted);
            (known && !(undated && needs_date)).then(|| match *operator {
                ">=" => order.is_ge(),
                "<=" => order.is_le(),
                ">" => order.is_gt(),
                "<" => order.is_lt(),
                "!=" => order.is_ne(),
                _ => order.is_eq(),
            })
        });
        let answers: Vec<Option<bool>> = answers.collect();
        if answers.contains(&Some(false)) { Some(false) } else { (!answers.contains(&None)).then_some(true) }
    }
}

impl FromStr for VersionRequirement {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let bound = |text: &str| {
            let operator = OPERATORS.into_iter().find(|operator| text.starts_with(operator));
            let version = text[operator.map_or(0, str::len)..].trim().trim_start_matches('v');
            let numbers = version.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
            Some((operator.unwrap_or(">="), numbers))
        };
        let bounds: Option<_> = typed.split(',').map(str::trim).map(bound).collect();
        bounds.map(Self).ok_or_else(|| format!("`{typed}` is not a version requirement, as in >=1.9.2607"))
    }
}

impl fmt::Display for VersionRequirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use itertools::Itertools;
        let bounds = self.0.iter().map(|(operator, version)| format!("{operator}{}", version.iter().join(".")));
        f.write_str(&bounds.format(", ").to_string())
    }
}

stored_as_text!(VersionRequirement);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kind::CompilerKind::{Dxc, Slangc};

    #[test]
    fn versions_compare_by_number_and_an_undated_dxc_may_not_tell() {
        for (requirement, kind, version, expected) in [
            (">=1.9.2607", Dxc, "1.8.0.4597", Some(false)),
            (">=1.9.2607", Dxc, "1.9.2602.17", Some(false)),
            (">=1.9.2607", Dxc, "1.9.2607.1", Some(true)),
            (">=1.9.2607", Dxc, "1.9.0.5200", None),
            (">=1.9.2607", Dxc, "1.10.0.5400", Some(true)),
            (">= 2025.9, <2026", Slangc, "2025.10-3-gabc", Some(true)),
            ("=2025.1", Slangc, "2025.1.3", Some(true)),
            ("2025.1", Slangc, "unknown", None),
        ] {
            let parsed: VersionRequirement = requirement.parse().unwrap();
            assert_eq!(parsed.is_met_by(kind.compiler(), version), expected, "{version} {requirement}");
        }
        assert!("newest".parse::<VersionRequirement>().is_err());
    }
}
