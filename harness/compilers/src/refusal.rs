//! Sources and flags from which no module for Vulkan can come. They are bad input, and nobody's fault.

use std::sync::LazyLock;

use regex::Regex;

use chromacheck_core::model::{Language, text};

use crate::build::Build;
use crate::causes::scan::without_comments;

const METAL: &str = "it is Metal source, which no compiler turns into SPIR-V. If it is generated, check the GLSL, HLSL, \
    Slang or SPIR-V that it comes from. Otherwise port the fragment function to HLSL, which has the same vector types, \
    and name the planes' textures: `chromacheck check video.hlsl --planes luma,chroma`";

/// Why a file is not taken, whatever language it is said to have.
pub fn of_source(name: &str, contents: &[u8]) -> Option<&'static str> {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^\s*(?:#\s*include\s*<metal_stdlib>|using\s+namespace\s+metal\s*;)")
            .expect("the pattern is constant")
    });
    let name = name.to_lowercase();
    // A header that several languages share has Metal's lines under an `#if`.
    let is_marked = || MARK.is_match(&before_any_condition(&without_comments(&text::decode(contents))));
    ([".metal", ".msl", ".metallib"].iter().any(|ending| name.ends_with(ending)) || is_marked()).then_some(METAL)
}

fn before_any_condition(code: &str) -> String {
    let is_condition =
        |line: &str| line.trim_start().strip_prefix('#').is_some_and(|it| it.trim_start().starts_with("if"));
    code.split_inclusive('\n').take_while(|line| !is_condition(line)).collect()
}

/// Why a build is not run.
pub fn of_build(build: &Build) -> Option<String> {
    let later = build.then.iter().filter_map(|step| Some((step.compiler.as_ref()?.1, &step.flags)));
    let other_target = [(build.kind, &build.flags)].into_iter().chain(later).find_map(|(kind, flags)| {
        let flag = kind.compiler().other_target(flags)?;
        Some(format!(
            "`{flag}` has {kind} write something other than a SPIR-V module for Vulkan, and only that can be checked. \
             Leave it out to check the same source"
        ))
    });
    other_target.or_else(|| of_languages(build))
}

/// Each step must take what the one before it writes, and the last must write SPIR-V.
fn of_languages(build: &Build) -> Option<String> {
    let mut language = build.kind.compiler().output(&build.flags);
    for step in &build.then {
        if !step.accepts(language) {
            return Some(format!("the step `{step}` does not take {language}, which the one before it writes"));
        }
        language = step.output();
    }
    (language != Language::Spirv).then(|| format!("the last step writes {language}, so add one that compiles it"))
}
