//! glslang's command line.

use super::flags::{Arguments, after, has, needs_vulkan_1_2};
use super::{Build, Source};
use crate::model::{Language, Stage};

pub fn arguments(source: &Source, build: &Build) -> Arguments {
    let flags = &build.flags;
    let hlsl = source.language != Language::Glsl;
    let wanted = source.entry.as_deref().unwrap_or("main");
    let names_entry = after(flags, &["-e", "--entry-point"]).is_none() && (hlsl || wanted != "main");
    let needs_target = needs_vulkan_1_2(stage(flags).unwrap_or(source.stage)) && !has(flags, "--target-env");
    Arguments::default()
        .add_if(!flags.iter().any(|flag| flag.starts_with("-V")), &["-V"])
        .add_if(hlsl && !has(flags, "-D"), &["-D"])
        .add_if(!has(flags, "-S"), &["-S", stage_word(source.stage)])
        .add_if(names_entry, &["-e", entry(flags).unwrap_or(wanted)])
        .add_if(names_entry && !hlsl && entry(flags).is_none(), &["--source-entrypoint", "main"])
        .add_if(needs_target, &["--target-env", "vulkan1.2"])
        .add_build(build)
        .add(&[&source.argument(), "-o", &source.output_name()])
}

pub fn stage(flags: &[String]) -> Option<Stage> {
    after(flags, &["-S"])?.parse().ok()
}

pub fn entry(flags: &[String]) -> Option<&str> {
    after(flags, &["-e", "--entry-point"]).or_else(|| after(flags, &["--source-entrypoint", "--sep"]))
}

pub fn stage_word(stage: Stage) -> &'static str {
    match stage {
        Stage::Fragment => "frag",
        Stage::Vertex => "vert",
        Stage::Compute => "comp",
        Stage::Geometry => "geom",
        Stage::TessControl => "tesc",
        Stage::TessEvaluation => "tese",
        Stage::Task => "task",
        Stage::Mesh => "mesh",
        Stage::RayGeneration => "rgen",
        Stage::ClosestHit => "rchit",
        Stage::AnyHit => "rahit",
        Stage::Miss => "rmiss",
        Stage::Intersection => "rint",
        Stage::Callable => "rcall",
    }
}
