//! slangc's command line, which its library also takes.

use super::flags::{Arguments, after, has};
use super::{Build, Route, Source, dxc};
use crate::model::words::Word;
use crate::model::{Language, Stage};

pub const VIA_GLSL: &str = "-emit-spirv-via-glsl";
pub const DIRECTLY: &str = "-emit-spirv-directly";

pub fn arguments(source: &Source, build: &Build, version: &str) -> Arguments {
    let flags = &build.flags;
    let language = source.language.name();
    let route_is_open = !has(flags, VIA_GLSL) && !has(flags, DIRECTLY);
    // The first releases in wheels went through GLSL unless told otherwise.
    let defaults_to_glsl = version.starts_with("2024.1.");
    // The order matters: `-lang` applies to the files after it, and `-stage` to the entry before it.
    Arguments::default()
        .add_if(
            !source.name.ends_with(&format!(".{language}")),
            &["-lang", after(flags, &["-lang"]).unwrap_or(language)],
        )
        .add(&[&source.argument()])
        .add_if(source.language == Language::Glsl && !has(flags, "-allow-glsl"), &["-allow-glsl"])
        .add_if(!has(flags, "-target"), &["-target", "spirv"])
        .add_if(route_is_open && build.route == Route::Glsl, &[VIA_GLSL])
        .add_if(route_is_open && build.route == Route::Direct && defaults_to_glsl, &[DIRECTLY])
        .add_build(build)
        .add_if(entry(flags).is_none(), &["-entry", source.entry.as_deref().unwrap_or("main")])
        .add_if(!has(flags, "-stage"), &["-stage", stage_word(stage(flags).unwrap_or(source.stage))])
        .add(&["-o", &source.output_name()])
}

pub fn stage(flags: &[String]) -> Option<Stage> {
    after(flags, &["-stage"]).and_then(|word| word.parse().ok()).or_else(|| dxc::stage_of(after(flags, &["-profile"])?))
}

pub fn entry(flags: &[String]) -> Option<&str> {
    after(flags, &["-entry"])
}

fn stage_word(stage: Stage) -> &'static str {
    match stage {
        Stage::TessControl => "hull",
        Stage::TessEvaluation => "domain",
        Stage::Task => "amplification",
        Stage::RayGeneration => "raygeneration",
        Stage::ClosestHit => "closesthit",
        Stage::AnyHit => "anyhit",
        other => other.name(),
    }
}
