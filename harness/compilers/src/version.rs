//! Reading compilers' versions.

use std::sync::LazyLock;

use regex::Regex;

/// As `16.6.0`, or `2025.6.1-12-g0a1b2c3` for a build between releases.
pub fn first_version_in(printed: &str) -> Option<String> {
    static VERSION: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d+(\.\d+)+(-\d+-g[0-9a-f]+)?").unwrap());
    Some(VERSION.find(printed)?.as_str().to_owned())
}

/// The numbers that a version starts with, for ordering.
pub fn numbers(version: &str) -> Vec<u32> {
    let dotted = version.split(|c: char| c != '.' && !c.is_ascii_digit()).next().unwrap_or_default();
    dotted.split('.').map_while(|part| part.parse().ok()).collect()
}
