//! DXC's command line, which its library also takes.

use super::flags::{Arguments, joined, needs_vulkan_1_2};
use super::{Build, Source};
use crate::model::Stage;

/// The ray-tracing stages have no profile of their own: they are entries of a library.
const PROFILES: [(Stage, &str); 8] = [
    (Stage::Fragment, "ps_6_0"),
    (Stage::Vertex, "vs_6_0"),
    (Stage::Compute, "cs_6_0"),
    (Stage::Geometry, "gs_6_0"),
    (Stage::TessControl, "hs_6_0"),
    (Stage::TessEvaluation, "ds_6_0"),
    (Stage::Task, "as_6_5"),
    (Stage::Mesh, "ms_6_5"),
];

pub fn arguments(source: &Source, build: &Build) -> Arguments {
    let flags = &build.flags;
    let usual = PROFILES.iter().find(|(stage, _)| *stage == source.stage).map_or("lib_6_3", |(_, profile)| profile);
    let chosen = profile(flags).unwrap_or(usual);
    let needs_target = needs_vulkan_1_2(stage_of(chosen).unwrap_or(source.stage));
    Arguments::default()
        .add_if(!flags.iter().any(|flag| flag == "-spirv" || flag == "/spirv"), &["-spirv"])
        .add_if(profile(flags).is_none(), &["-T", usual])
        .add_if(
            entry(flags).is_none() && !chosen.starts_with("lib"),
            &["-E", source.entry.as_deref().unwrap_or("main")],
        )
        .add_if(needs_target && joined(flags, "-fspv-target-env=").is_none(), &["-fspv-target-env=vulkan1.2"])
        .add_build(build)
        .add(&[&source.argument(), "-Fo", &source.output_name()])
}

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
