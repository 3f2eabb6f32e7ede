//! Reading DXC's flags.

use chromacheck_core::model::Stage;

/// The ray-tracing stages have no profile of their own: they are entries of a library.
pub const PROFILES: [(Stage, &str); 8] = [
    (Stage::Fragment, "ps_6_0"),
    (Stage::Vertex, "vs_6_0"),
    (Stage::Compute, "cs_6_0"),
    (Stage::Geometry, "gs_6_0"),
    (Stage::TessControl, "hs_6_0"),
    (Stage::TessEvaluation, "ds_6_0"),
    (Stage::Task, "as_6_5"),
    (Stage::Mesh, "ms_6_5"),
];

pub fn profile(flags: &[String]) -> Option<&str> {
    value(flags, "T")
}

pub fn entry(flags: &[String]) -> Option<&str> {
    value(flags, "E")
}

pub fn stage_of(profile: &str) -> Option<Stage> {
    PROFILES.iter().find(|(_, known)| profile.starts_with(&known[..3])).map(|(stage, _)| *stage)
}

/// DXC takes `-E main`, `-Emain`, `/E main` and `/Emain`.
fn value<'a>(flags: &'a [String], letter: &str) -> Option<&'a str> {
    let mut found = None;
    let mut words = flags.iter().map(String::as_str);
    while let Some(word) = words.next() {
        match word.strip_prefix(['-', '/']) {
            Some("I") => drop(words.next()),
            Some(name) if name == letter => found = words.next(),
            Some(name) if !name.contains(['/', '.']) => found = name.strip_prefix(letter).or(found),
            _ => {}
        }
    }
    found
}
