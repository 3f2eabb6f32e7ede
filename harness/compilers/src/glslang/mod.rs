//! glslang, the reference compiler for GLSL. It also has a front end for HLSL.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use chromacheck_core::model::{Language, Stage, text};
use chromacheck_rules::Finding;

use crate::build::Build;
use crate::compiler::{Advice, Compiler, Installation, Invocation};
use crate::depfile::DEPFILE;
use crate::flags::{Arguments, Shift, after, has, joined, needs_vulkan_1_2, with_value};
use crate::job::Source;
use crate::preset::Preset;
use crate::program::{Origin, Program, executable, found_at};
use crate::setup::Package;
use crate::version::numbers;

const COMBINING_FLAG: &str = "--auto-sampled-textures";

pub struct Glslang;

impl Compiler for Glslang {
    fn takes(&self, language: Language) -> bool {
        matches!(language, Language::Glsl | Language::Hlsl)
    }

    fn lacks_for(&self, source: &Source) -> Option<String> {
        (source.language == Language::Hlsl && needs_vulkan_1_2(source.stage))
            .then(|| format!("{} stage in HLSL", source.stage))
    }

    fn takes_opengl(&self) -> bool {
        true
    }

    fn may_lack_hlsl(&self) -> bool {
        true
    }
}

impl Installation for Glslang {
    fn file_names(&self) -> Vec<String> {
        vec![executable("glslang"), executable("glslangValidator")]
    }

    fn pinned(&self, root: &Path) -> Option<(PathBuf, Origin)> {
        found_at(&Package::vulkan().folder_in(root), &self.file_names(), Origin::Pinned)
    }

    fn library_stems(&self) -> &'static [&'static str] {
        &["glslang", "SPIRV.", "SPIRV-Tools"]
    }

    fn has_other_versions(&self) -> bool {
        true
    }
}

impl Invocation for Glslang {
    fn command_name(&self) -> &'static str {
        "glslang"
    }

    fn arguments(&self, source: &Source, build: &Build, _: &str) -> Arguments {
        let flags = &build.flags;
        let hlsl = source.language != Language::Glsl;
        let wanted = source.entry.as_deref().unwrap_or("main");
        let names_entry = after(flags, &["-e", "--entry-point"]).is_none() && (hlsl || wanted != "main");
        let needs_target = needs_vulkan_1_2(self.stage(flags).unwrap_or(source.stage)) && !has(flags, "--target-env");
        Arguments::default()
            .add_if(!flags.iter().any(|flag| flag.starts_with("-V")), &["-V"])
            .add_if(hlsl && !has(flags, "-D"), &["-D"])
            .add_if(!has(flags, "-S"), &["-S", stage_word(source.stage)])
            .add_if(names_entry, &["-e", self.entry(flags).unwrap_or(wanted)])
            .add_if(names_entry && !hlsl && self.entry(flags).is_none(), &["--source-entrypoint", "main"])
            .add_if(needs_target, &["--target-env", "vulkan1.2"])
            .add_build(build)
            .add(&[&source.argument(), "-o", &source.output_name()])
    }

    fn stage(&self, flags: &[String]) -> Option<Stage> {
        after(flags, &["-S"])?.parse().ok()
    }

    fn entry<'a>(&self, flags: &'a [String]) -> Option<&'a str> {
        after(flags, &["-e", "--entry-point"]).or_else(|| after(flags, &["--source-entrypoint", "--sep"]))
    }

    fn entry_flags(&self, entry: &str) -> Vec<String> {
        vec!["-e".to_owned(), entry.to_owned()]
    }

    fn recognises(&self, flags: &[String]) -> bool {
        ["-V", "-S", "-e", "--target-env"].iter().any(|flag| has(flags, flag))
            || ["--auto-", "--shift-"].iter().any(|start| joined(flags, start).is_some())
    }

    fn other_target(&self, flags: &[String]) -> Option<String> {
        let for_opengl = |name| with_value(flags, name, |target| target.starts_with("opengl"));
        let plain = flags.iter().find(|flag| ["-G", "-G100", "-E"].contains(&flag.as_str())).cloned();
        plain.or_else(|| for_opengl("--target-env")).or_else(|| for_opengl("--client"))
    }

    /// It takes `-D` and `-I` only when they are joined to their values.
    fn respelt(&self, flags: Vec<String>) -> Vec<String> {
        let join = |flag: String, next: String| {
            let is_pair = ["-D", "-I"].contains(&flag.as_str()) && !next.starts_with('-');
            if is_pair { Ok(flag + &next) } else { Err((flag, next)) }
        };
        flags.into_iter().coalesce(join).collect()
    }

    fn preset_flags(&self, preset: Preset, _: &Build) -> Option<&'static str> {
        match preset {
            Preset::Size => Some("-Os"),
            Preset::Debug => Some("-g"),
            Preset::DebugNonSemantic => Some("-gVS"),
            Preset::Stripped => Some("-g0"),
            Preset::Vulkan11 => Some("--target-env vulkan1.1"),
            Preset::Vulkan12 => Some("--target-env vulkan1.2"),
            Preset::Vulkan13 => Some("--target-env vulkan1.3"),
            // It leaves GLSL unoptimised anyway, and its -Od also skips the passes that make HLSL legal.
            Preset::Unoptimised => None,
            Preset::Default | Preset::Optimised | Preset::ViaGlsl | Preset::SpirvOpt => None,
        }
    }

    fn debug_flags(&self) -> &'static [&'static str] {
        &["-g"]
    }

    fn combining_flag(&self) -> Option<&'static str> {
        Some(COMBINING_FLAG)
    }

    fn numbering_flag(&self) -> Option<&'static str> {
        Some("--auto-map-bindings")
    }

    fn shift_flags(&self, Shift { class, by, space, .. }: &Shift) -> Vec<String> {
        [format!("--shift-{class}-binding"), by.to_string()].into_iter().chain(space.map(|it| it.to_string())).collect()
    }

    fn depfile_flags(&self, program: &Program, flags: &[String]) -> Option<&'static [&'static str]> {
        (numbers(&program.version) >= vec![12] && !has(flags, "--depfile")).then_some(&["--depfile", DEPFILE])
    }

    fn rejects_encoding_of(&self, included: &[u8]) -> bool {
        text::has_byte_order_mark(included)
    }
}

impl Advice for Glslang {
    fn combining_advice(&self, _: &Finding, _: &str) -> String {
        advice_for_flag(COMBINING_FLAG)
    }

    fn unrolling_advice(&self, language: Language) -> Option<&'static str> {
        Some(match language {
            Language::Glsl => {
                "For a loop, use `[[unroll]]` from GL_EXT_control_flow_attributes and compile with `-Os`."
            }
            _ => "For a loop, use `[unroll]`.",
        })
    }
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

/// `flag` switches on the merging of textures and samplers in glslang's HLSL front end.
pub fn advice_for_flag(flag: &str) -> String {
    format!("Compile with `{flag}`. It merges every other texture of the shader with its sampler too.")
}
