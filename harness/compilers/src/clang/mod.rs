//! Clang's front end for HLSL, which takes DXC's command line and is to succeed it.

use std::path::{Path, PathBuf};

use chromacheck_core::model::{Language, Slot, Stage};
use chromacheck_rules::Finding;

use crate::build::Build;
use crate::compiler::{Advice, Compiler, Installation, Invocation};
use crate::dxc::Dxc;
use crate::failure::said;
use crate::flags::{Arguments, Shift, has, joined};
use crate::job::{CompileOutcome, Source};
use crate::kind::CompilerKind;
use crate::preset::Preset;
use crate::program::{Origin, executable, found_at};
use crate::setup::Package;

const DXC_MODE: &str = "--driver-mode=dxc";
/// Packages put the major version in the program's name. Textures came in 23.
const MAJOR_VERSIONS: std::ops::Range<u32> = 20..40;

pub struct Clang;

impl Compiler for Clang {
    fn takes(&self, _: Language) -> bool {
        false
    }

    fn accepts(&self, language: Language) -> bool {
        language == Language::Hlsl
    }

    fn imitates(&self) -> Option<CompilerKind> {
        Some(CompilerKind::Dxc)
    }

    fn can_combine(&self) -> bool {
        false
    }
}

impl Installation for Clang {
    fn file_names(&self) -> Vec<String> {
        let numbered = MAJOR_VERSIONS.rev().map(|major| executable(&format!("clang-{major}")));
        [executable("clang")].into_iter().chain(numbered).collect()
    }

    fn pinned(&self, root: &Path) -> Option<(PathBuf, Origin)> {
        found_at(&Package::clang().folder_in(root), &self.file_names(), Origin::Pinned)
    }

    fn is_on_request(&self) -> bool {
        true
    }

    /// The one on `PATH` is the system's C compiler, which is seldom new enough or built for SPIR-V.
    fn is_known_by_name(&self) -> bool {
        false
    }

    fn library_stems(&self) -> &'static [&'static str] {
        &["clang", "LLVM"]
    }

    fn mark(&self) -> &'static [u8] {
        b"__builtin_hlsl_"
    }
}

impl Invocation for Clang {
    fn command_name(&self) -> &'static str {
        "clang"
    }

    fn arguments(&self, source: &Source, build: &Build, version: &str) -> Arguments {
        let flags = &build.flags;
        let mut arguments = Arguments::default()
            .add_if(!has(flags, DXC_MODE), &[DXC_MODE])
            // chromacheck runs the validator itself.
            .add(&["--no-default-config", "-fno-crash-diagnostics", "-Vd"])
            .add(&["-Iclang-headers"])
            // By default it uses every extension that LLVM knows, and spirv-opt refuses some.
            .add_if(joined(flags, "-fspv-extension=").is_none(), &["-fspv-extension=DXC"]);
        arguments.0.extend(Dxc.arguments(source, build, version).0);
        arguments
    }

    fn support_files(&self) -> &'static [(&'static str, &'static str)] {
        &[("clang-headers/hlsl.h", include_str!("hlsl.h"))]
    }

    fn stage(&self, flags: &[String]) -> Option<Stage> {
        Dxc.stage(flags)
    }

    fn entry<'a>(&self, flags: &'a [String]) -> Option<&'a str> {
        Dxc.entry(flags)
    }

    fn entry_flags(&self, entry: &str) -> Vec<String> {
        Dxc.entry_flags(entry)
    }

    fn recognises(&self, flags: &[String]) -> bool {
        has(flags, DXC_MODE)
    }

    fn other_target(&self, flags: &[String]) -> Option<String> {
        Dxc.other_target(flags)
    }

    fn preset_flags(&self, preset: Preset, _: &Build) -> Option<&'static str> {
        match preset {
            Preset::Unoptimised => Some("-Od"),
            Preset::DebugNonSemantic => Some("-Zi"),
            Preset::Vulkan12 => Some("-fspv-target-env=vulkan1.2"),
            _ => None,
        }
    }

    fn debug_flags(&self) -> &'static [&'static str] {
        &["-Zi"]
    }

    fn shift_flags(&self, shift: &Shift) -> Vec<String> {
        Dxc.shift_flags(shift)
    }

    fn failure(&self, log: &str) -> Option<CompileOutcome> {
        if let Some(error) =
            said(r"(?m)^(?:fatal error: (?:error in backend: )?|LLVM ERROR: )(?<said>.*)\nPLEASE submit", log)
        {
            return Some(CompileOutcome::Crashed(format!("clang: {error}")));
        }
        if let Some(error) = said(r"(?m)^\S+: error: (?<said>clang frontend command failed .*)", log) {
            return Some(CompileOutcome::Crashed(format!("clang: {error}")));
        }
        let no_target = r"(?m)^(?:\S+: )?error: (?<said>unable to create target.*|(?:unknown|unsupported) .*'(?:-spirv|--driver-mode=.*)')";
        let error = said(no_target, log)?;
        Some(CompileOutcome::Error(format!("this build of Clang cannot make SPIR-V of HLSL: {error}")))
    }
}

impl Advice for Clang {
    fn combining_advice(&self, Finding { image, slot: Slot { set, binding }, array, .. }: &Finding, _: &str) -> String {
        let lack = "Clang ignores `[[vk::combinedImageSampler]]`, and has no `vk::SampledTexture2D`.";
        if *array {
            return format!("{lack} spirv-opt combines no arrays, so declare each element of `{image}` by itself.");
        }
        format!(
            "{lack} Put `{image}` and its sampler on one binding, and then run \
             `spirv-opt --convert-to-sampled-image={set}:{binding} -O`."
        )
    }

    fn unrolling_advice(&self, _: Language) -> Option<&'static str> {
        Some("For a loop, use `[unroll]`.")
    }
}
