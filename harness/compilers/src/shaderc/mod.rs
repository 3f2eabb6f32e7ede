//! shaderc, which wraps glslang. It runs as glslc, or as a library in a worker that takes glslc's command line.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use chromacheck_core::model::{Language, Stage};
use chromacheck_rules::Finding;

use crate::build::Build;
use crate::compiler::{Advice, Compiler, Installation, Invocation, LibraryWorker};
use crate::depfile::DEPFILE;
use crate::flags::{Arguments, Shift, joined, needs_vulkan_1_2};
use crate::glslang::{Glslang, advice_for_flag, stage_word};
use crate::job::Source;
use crate::preset::Preset;
use crate::program::{Form, Origin, Program, SHADERC_WORKER, executable};
use crate::setup::{Package, Platform};

const COMBINING_FLAG: &str = "-fauto-combined-image-sampler";

pub struct Shaderc;

impl Compiler for Shaderc {
    fn takes(&self, language: Language) -> bool {
        Glslang.takes(language)
    }

    fn lacks_for(&self, source: &Source) -> Option<String> {
        Glslang.lacks_for(source)
    }

    fn may_lack_hlsl(&self) -> bool {
        true
    }
}

impl Installation for Shaderc {
    fn is_optional(&self) -> bool {
        true
    }

    fn file_names(&self) -> Vec<String> {
        vec![executable("glslc")]
    }

    fn pinned(&self, root: &Path) -> Option<(PathBuf, Origin)> {
        let worker = std::env::current_exe().ok()?.with_file_name(executable(SHADERC_WORKER));
        (worker.is_file() && Package::vulkan().folder_in(root).is_dir()).then_some((worker, Origin::Pinned))
    }

    fn library_stems(&self) -> &'static [&'static str] {
        &["shaderc", "glslang", "SPIRV.", "SPIRV-Tools"]
    }

    fn how_to_install(&self, name: &str) -> String {
        match Platform::HERE {
            _ if name.contains('@') => String::new(),
            Platform::Linux => "build its worker with scripts/chromacheck, put glslc on PATH, or ".to_owned(),
            other => format!("{}, or ", other.tools_advice()),
        }
    }
}

impl Invocation for Shaderc {
    fn command_name(&self) -> &'static str {
        "glslc"
    }

    fn arguments(&self, source: &Source, build: &Build, _: &str) -> Arguments {
        let flags = &build.flags;
        let hlsl = source.language != Language::Glsl;
        let needs_target = needs_vulkan_1_2(self.stage(flags).unwrap_or(source.stage));
        let entry_flag = format!("-fentry-point={}", source.entry.as_deref().unwrap_or("main"));
        Arguments::default()
            .add_if(hlsl && joined(flags, "-x").is_none(), &["-x", "hlsl"])
            .add_if(
                joined(flags, "-fshader-stage=").is_none(),
                &[&format!("-fshader-stage={}", stage_word(source.stage))],
            )
            .add_if(hlsl && self.entry(flags).is_none(), &[&entry_flag])
            .add_if(needs_target && joined(flags, "--target-env=").is_none(), &["--target-env=vulkan1.2"])
            .add_build(build)
            .add(&[&source.argument(), "-o", &source.output_name()])
    }

    fn stage(&self, flags: &[String]) -> Option<Stage> {
        joined(flags, "-fshader-stage=")?.replace("tesseval", "tese").parse().ok()
    }

    fn entry<'a>(&self, flags: &'a [String]) -> Option<&'a str> {
        joined(flags, "-fentry-point=")
    }

    fn entry_flags(&self, entry: &str) -> Vec<String> {
        vec![format!("-fentry-point={entry}")]
    }

    fn recognises(&self, flags: &[String]) -> bool {
        ["-fshader-stage=", "-fentry-point=", "-fauto-", "--target-env=", "-std="]
            .iter()
            .any(|start| joined(flags, start).is_some())
    }

    fn other_target(&self, flags: &[String]) -> Option<String> {
        flags
            .iter()
            .find(|flag| ["-S", "-E"].contains(&flag.as_str()) || flag.starts_with("--target-env=opengl"))
            .cloned()
    }

    fn preset_flags(&self, preset: Preset, _: &Build) -> Option<&'static str> {
        match preset {
            Preset::Optimised => Some("-O"),
            Preset::Size => Some("-Os"),
            Preset::Debug => Some("-g"),
            Preset::Vulkan11 => Some("--target-env=vulkan1.1"),
            Preset::Vulkan12 => Some("--target-env=vulkan1.2"),
            Preset::Vulkan13 => Some("--target-env=vulkan1.3"),
            Preset::Unoptimised | Preset::DebugNonSemantic | Preset::Stripped => None,
            Preset::Default | Preset::ViaGlsl | Preset::SpirvOpt => None,
        }
    }

    fn debug_flags(&self) -> &'static [&'static str] {
        &["-g"]
    }

    fn combining_flag(&self) -> Option<&'static str> {
        Some(COMBINING_FLAG)
    }

    fn numbering_flag(&self) -> Option<&'static str> {
        Some("-fauto-bind-uniforms")
    }

    fn shift_flags(&self, Shift { class, by, .. }: &Shift) -> Vec<String> {
        vec![format!("-f{}-binding-base", class.to_lowercase()), by.to_string()]
    }

    fn library_worker(&self, program: &Program, root: &Path) -> Result<Option<LibraryWorker>> {
        let mut worker = Command::new(&program.path);
        let libraries = Package::vulkan().folder_in(root).join("lib");
        worker.envs(libraries.exists().then_some(("LD_LIBRARY_PATH", libraries)));
        Ok((Form::of(&program.path) == Form::Worker).then(|| LibraryWorker { library: program.path.clone(), worker }))
    }

    fn depfile_flags(&self, _: &Program, flags: &[String]) -> Option<&'static [&'static str]> {
        joined(flags, "-M").is_none().then_some(&["-MD", "-MF", DEPFILE])
    }
}

impl Advice for Shaderc {
    fn combining_advice(&self, _: &Finding, _: &str) -> String {
        advice_for_flag(COMBINING_FLAG)
    }

    fn unrolling_advice(&self, language: Language) -> Option<&'static str> {
        match language {
            Language::Glsl => {
                Some("For a loop, use `[[unroll]]` from GL_EXT_control_flow_attributes and compile with `-O`.")
            }
            _ => Glslang.unrolling_advice(language),
        }
    }
}
