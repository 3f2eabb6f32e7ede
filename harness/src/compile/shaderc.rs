//! glslc's command line, which the shaderc worker also takes.

use super::flags::{Arguments, joined, needs_vulkan_1_2};
use super::glslang::stage_word;
use super::{Build, Source};
use crate::model::{Language, Stage};

pub fn arguments(source: &Source, build: &Build) -> Arguments {
    let flags = &build.flags;
    let hlsl = source.language != Language::Glsl;
    let needs_target = needs_vulkan_1_2(stage(flags).unwrap_or(source.stage));
    let entry_flag = format!("-fentry-point={}", source.entry.as_deref().unwrap_or("main"));
    Arguments::default()
        .add_if(hlsl && joined(flags, "-x").is_none(), &["-x", "hlsl"])
        .add_if(joined(flags, "-fshader-stage=").is_none(), &[&format!("-fshader-stage={}", stage_word(source.stage))])
        .add_if(hlsl && entry(flags).is_none(), &[&entry_flag])
        .add_if(needs_target && joined(flags, "--target-env=").is_none(), &["--target-env=vulkan1.2"])
        .add_build(build)
        .add(&[&source.argument(), "-o", &source.output_name()])
}

pub fn stage(flags: &[String]) -> Option<Stage> {
    joined(flags, "-fshader-stage=")?.replace("tesseval", "tese").parse().ok()
}

pub fn entry(flags: &[String]) -> Option<&str> {
    joined(flags, "-fentry-point=")
}
