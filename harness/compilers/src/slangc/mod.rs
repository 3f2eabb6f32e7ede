//! slangc, the compiler of the Slang project. The pinned release's library takes the same command line.

mod library;

use std::path::{Path, PathBuf};

use anyhow::Result;

use chromacheck_core::model::words::Word;
use chromacheck_core::model::{Language, Stage, text};
use chromacheck_process::{Channel, serve_library, worker_command};
use chromacheck_rules::Finding;

use crate::build::{Build, Route};
use crate::compiler::{Advice, Compiler, Installation, Invocation, LibraryWorker};
use crate::dependencies::Dependencies;
use crate::depfile::DEPFILE;
use crate::dxc::{self, Dxc};
use crate::flags::{Arguments, Shift, after, has, with_value};
use crate::job::Source;
use crate::preset::Preset;
use crate::program::{Origin, Program, executable, found_at};
use crate::setup::Package;

const VIA_GLSL: &str = "-emit-spirv-via-glsl";
const DIRECTLY: &str = "-emit-spirv-directly";

pub struct Slangc;

impl Compiler for Slangc {
    fn takes(&self, language: Language) -> bool {
        matches!(language, Language::Hlsl | Language::Slang)
    }

    /// It reads GLSL, but not enough of it to be among the usual compilers.
    fn accepts(&self, language: Language) -> bool {
        self.takes(language) || language == Language::Glsl
    }
}

impl Installation for Slangc {
    fn file_names(&self) -> Vec<String> {
        vec![executable("slangc")]
    }

    fn pinned(&self, root: &Path) -> Option<(PathBuf, Origin)> {
        found_at(&Package::slang().folder_in(root), &self.file_names(), Origin::Pinned)
    }

    fn is_set_up_on_windows(&self) -> bool {
        true
    }

    fn library_stems(&self) -> &'static [&'static str] {
        &["slang.", "slang-compiler", "slang-gls"]
    }

    fn has_other_versions(&self) -> bool {
        true
    }

    fn version_flag(&self) -> &'static str {
        "-v"
    }
}

impl Invocation for Slangc {
    fn command_name(&self) -> &'static str {
        "slangc"
    }

    fn arguments(&self, source: &Source, build: &Build, version: &str) -> Arguments {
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
            .add_if(self.entry(flags).is_none(), &["-entry", source.entry.as_deref().unwrap_or("main")])
            .add_if(!has(flags, "-stage"), &["-stage", stage_word(self.stage(flags).unwrap_or(source.stage))])
            .add(&["-o", &source.output_name()])
    }

    fn stage(&self, flags: &[String]) -> Option<Stage> {
        after(flags, &["-stage"])
            .and_then(|word| word.parse().ok())
            .or_else(|| dxc::stage_of(after(flags, &["-profile"])?))
    }

    fn entry<'a>(&self, flags: &'a [String]) -> Option<&'a str> {
        after(flags, &["-entry"])
    }

    fn entry_flags(&self, entry: &str) -> Vec<String> {
        vec!["-entry".to_owned(), entry.to_owned()]
    }

    fn recognises(&self, flags: &[String]) -> bool {
        ["-entry", "-stage", "-profile", "-target"].iter().any(|flag| has(flags, flag))
    }

    fn other_target(&self, flags: &[String]) -> Option<String> {
        with_value(flags, "-target", |target| !["spirv", "spv"].contains(&target))
    }

    fn preset_flags(&self, preset: Preset, build: &Build) -> Option<&'static str> {
        let is_direct = build.route == Route::Direct && !has(&build.flags, VIA_GLSL);
        match preset {
            Preset::Unoptimised => Some("-O0"),
            Preset::Optimised => Some("-O3"),
            Preset::Debug => Some("-g1"),
            Preset::DebugNonSemantic => is_direct.then_some("-g2"),
            Preset::Vulkan11 => Some("-profile spirv_1_3"),
            Preset::Vulkan12 => (!is_direct).then_some("-profile spirv_1_5"),
            Preset::Vulkan13 => Some("-profile spirv_1_6"),
            Preset::Size | Preset::Stripped => None,
            Preset::Default | Preset::ViaGlsl | Preset::SpirvOpt => None,
        }
    }

    fn through_glsl(&self, build: &Build) -> Option<Build> {
        let is_open = build.route == Route::Direct && !has(&build.flags, VIA_GLSL) && !has(&build.flags, DIRECTLY);
        is_open.then(|| Build { route: Route::Glsl, ..build.clone() })
    }

    fn debug_flags(&self) -> &'static [&'static str] {
        &["-g1", "-g2"]
    }

    fn shift_flags(&self, shift: &Shift) -> Vec<String> {
        Dxc.shift_flags(shift)
    }

    /// Only the pinned release is known to give the same bytes as its executable.
    fn library_worker(&self, program: &Program, _: &Path) -> Result<Option<LibraryWorker>> {
        let versioned = format!("libslang-compiler.so.0.{}", program.version);
        let library = program.path.with_file_name(if cfg!(windows) { "slang-compiler.dll" } else { &versioned });
        (program.origin == Origin::Pinned)
            .then(|| Ok(LibraryWorker { library, worker: worker_command("slangc")? }))
            .transpose()
    }

    fn depfile_flags(&self, _: &Program, flags: &[String]) -> Option<&'static [&'static str]> {
        (!has(flags, "-depfile")).then_some(&["-depfile", DEPFILE])
    }

    /// It lists a link's target and not the link. It lists no precompiled module, nor what one imports.
    fn beyond_depfile(&self, guessed: &Dependencies) -> Option<Vec<PathBuf>> {
        let is_precompiled = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "slang-module");
        (guessed.is_complete && !guessed.files.keys().any(is_precompiled))
            .then(|| guessed.files.keys().cloned().collect())
    }

    fn serve(&self, channel: Channel) -> Result<()> {
        serve_library(channel, library::Slang::load, library::Slang::compile)
    }

    fn rejects_encoding_of(&self, included: &[u8]) -> bool {
        text::is_legacy_encoded(included)
    }
}

impl Advice for Slangc {
    fn combining_advice(&self, Finding { image, .. }: &Finding, _: &str) -> String {
        format!(
            "Declare `{image}` as a `Sampler2D` and sample it with no sampler argument. \
             slangc ignores `[[vk::combinedImageSampler]]`."
        )
    }

    fn unrolling_advice(&self, _: Language) -> Option<&'static str> {
        Some("For a loop, use `[ForceUnroll]`.")
    }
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
