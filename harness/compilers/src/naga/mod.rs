//! naga, which compiles the WGSL of every wgpu program.

use std::path::{Path, PathBuf};

use chromacheck_core::model::Language;
use chromacheck_rules::Finding;

use crate::build::Build;
use crate::compiler::{Advice, Compiler, Installation, Invocation};
use crate::failure::said;
use crate::flags::{Arguments, after, has};
use crate::job::{CompileOutcome, Source};
use crate::preset::Preset;
use crate::program::{Origin, executable, found_at};
use crate::setup::Package;

const ENTRY: &str = "--entry-point";

pub struct Naga;

impl Compiler for Naga {
    fn takes(&self, language: Language) -> bool {
        language == Language::Wgsl
    }

    fn can_combine(&self) -> bool {
        false
    }
}

impl Installation for Naga {
    fn file_names(&self) -> Vec<String> {
        vec![executable("naga")]
    }

    fn pinned(&self, root: &Path) -> Option<(PathBuf, Origin)> {
        found_at(&Package::naga().folder_in(root), &self.file_names(), Origin::Pinned)
    }

    fn is_on_request(&self) -> bool {
        true
    }
}

impl Invocation for Naga {
    fn command_name(&self) -> &'static str {
        "naga"
    }

    fn arguments(&self, source: &Source, build: &Build, _: &str) -> Arguments {
        let flags = &build.flags;
        let entry = source.entry.as_deref().filter(|_| self.entry(flags).is_none());
        // As in wgpu, the module holds only what its entry point uses.
        let mut arguments = Arguments::default()
            .add_if(!source.name.ends_with(".wgsl") && !has(flags, "--input-kind"), &["--input-kind", "wgsl"])
            .add_if(entry.is_some(), &[ENTRY, entry.unwrap_or_default()])
            .add_if(entry.is_some() && !has(flags, "--compact"), &["--compact"]);
        // WGSL has no preprocessor, so a define sets an `override` constant.
        arguments.0.extend(build.defines.iter().flat_map(|define| ["--override".to_owned(), define.clone()]));
        arguments.0.extend_from_slice(flags);
        arguments.add(&[&source.argument(), &source.output_name()])
    }

    fn entry<'a>(&self, flags: &'a [String]) -> Option<&'a str> {
        after(flags, &[ENTRY])
    }

    fn entry_flags(&self, entry: &str) -> Vec<String> {
        vec![ENTRY.to_owned(), entry.to_owned()]
    }

    /// It tells the target from an output file's name.
    fn other_target(&self, flags: &[String]) -> Option<String> {
        let endings = [".metal", ".hlsl", ".wgsl", ".vert", ".frag", ".comp"];
        flags.iter().find(|flag| endings.iter().any(|ending| flag.ends_with(ending))).cloned()
    }

    /// No flag marks its output file, so a pasted line still has that.
    fn respelt(&self, flags: Vec<String>) -> Vec<String> {
        flags.into_iter().filter(|flag| !flag.ends_with(".spv")).collect()
    }

    fn preset_flags(&self, preset: Preset, build: &Build) -> Option<&'static str> {
        match preset {
            Preset::Debug => Some("-g"),
            _ if has(&build.flags, "--spirv-version") => None,
            Preset::Vulkan11 => Some("--spirv-version 1.3"),
            Preset::Vulkan12 => Some("--spirv-version 1.5"),
            Preset::Vulkan13 => Some("--spirv-version 1.6"),
            _ => None,
        }
    }

    fn debug_flags(&self) -> &'static [&'static str] {
        &["-g"]
    }

    fn failure(&self, log: &str) -> Option<CompileOutcome> {
        if let Some(panic) = said(r"(?m)^thread '.*panicked at .*\n(?<said>.*)", log) {
            return Some(CompileOutcome::Crashed(format!("naga: panic: {panic}")));
        }
        let lack = said(r"(?m)^(?:\s*= )?(?<said>(?:Capability|Using .* requires).*|unimplemented .*)", log)?;
        Some(CompileOutcome::Unsupported(format!("naga cannot write this as SPIR-V: {lack}")))
    }
}

impl Advice for Naga {
    fn combining_advice(&self, Finding { image, .. }: &Finding, _: &str) -> String {
        format!(
            "A YCbCr sampler cannot work from WGSL: Vulkan converts only through a combined image sampler, and WGSL has \
             none. In place of `{image}`, bind a view of each plane (in wgpu, `TextureAspect::Plane0` and `Plane1`) and \
             convert in the shader. If the shader does so already, name those textures: `check --planes luma,chroma`."
        )
    }
}
