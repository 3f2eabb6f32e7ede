//! DXC, Microsoft's compiler for HLSL. Its library takes the same command line as its executable.

mod command_line;
mod library;

use std::path::{Path, PathBuf};

use anyhow::Result;
use regex::Regex;

use chromacheck_core::model::{Language, Slot, Stage};
use chromacheck_process::{Channel, serve_library, worker_command};
use chromacheck_rules::Finding;

use crate::build::Build;
use crate::compiler::{Advice, Compiler, Installation, Invocation, LibraryWorker};
use crate::depfile::DEPFILE;
use crate::flags::{Arguments, Shift, has, joined, needs_vulkan_1_2};
use crate::job::Source;
use crate::preset::Preset;
use crate::program::{self, Form, Origin, Program, executable, found_at};
use crate::requirement::VersionRequirement;
use crate::setup::Package;
use crate::version::first_version_in;
use command_line::{PROFILES, entry};

pub use command_line::{profile, stage_of};

const SAMPLED_TEXTURE_SINCE: &str = "1.9.2607";

pub struct Dxc;

impl Compiler for Dxc {
    fn takes(&self, language: Language) -> bool {
        language == Language::Hlsl
    }
}

impl Installation for Dxc {
    fn file_names(&self) -> Vec<String> {
        vec![program::library("dxcompiler"), executable("dxc")]
    }

    fn pinned(&self, root: &Path) -> Option<(PathBuf, Origin)> {
        let origin = if cfg!(windows) { Origin::Pinned } else { Origin::ThirdParty };
        found_at(&Package::dxc().folder_in(root), &self.file_names(), origin)
    }

    fn is_set_up_on_windows(&self) -> bool {
        true
    }

    fn library_stems(&self) -> &'static [&'static str] {
        &["dxcompiler"]
    }

    fn version_in(&self, printed: &str) -> Option<String> {
        let find = |pattern: &str| Regex::new(pattern).expect("the patterns are constant").captures(printed);
        let between_releases = || find(r"(\d+\.\d+)\((?:dev;)?(\d+)-").map(|it| format!("{}.0.{}", &it[1], &it[2]));
        let release = find(r"\d+\.\d+\.\d+\.\d+").map(|it| it[0].to_owned());
        release.or_else(between_releases).or_else(|| first_version_in(printed))
    }

    /// A build between releases has 0 in place of the release's date, as in 1.8.0.4597.
    fn is_undated(&self, numbers: &[u32]) -> bool {
        numbers.get(2).is_none_or(|&date| date == 0)
    }
}

impl Invocation for Dxc {
    fn command_name(&self) -> &'static str {
        "dxc"
    }

    fn arguments(&self, source: &Source, build: &Build, _: &str) -> Arguments {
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

    fn stage(&self, flags: &[String]) -> Option<Stage> {
        stage_of(profile(flags)?)
    }

    fn entry<'a>(&self, flags: &'a [String]) -> Option<&'a str> {
        entry(flags)
    }

    fn entry_flags(&self, entry: &str) -> Vec<String> {
        vec!["-E".to_owned(), entry.to_owned()]
    }

    fn recognises(&self, flags: &[String]) -> bool {
        profile(flags).is_some() || ["-spirv", "/spirv", "-E", "/E", "-metal"].iter().any(|flag| has(flags, flag))
    }

    fn other_target(&self, flags: &[String]) -> Option<String> {
        flags.iter().find(|flag| matches!(flag.strip_prefix(['-', '/']), Some("metal" | "P" | "ast-dump"))).cloned()
    }

    fn preset_flags(&self, preset: Preset, _: &Build) -> Option<&'static str> {
        match preset {
            Preset::Unoptimised => Some("-Od"),
            Preset::Debug => Some("-Zi"),
            Preset::DebugNonSemantic => Some("-fspv-debug=vulkan-with-source"),
            Preset::Vulkan11 => Some("-fspv-target-env=vulkan1.1"),
            Preset::Vulkan12 => Some("-fspv-target-env=vulkan1.2"),
            Preset::Vulkan13 => Some("-fspv-target-env=vulkan1.3"),
            Preset::Optimised | Preset::Size | Preset::Stripped => None,
            Preset::Default | Preset::ViaGlsl | Preset::SpirvOpt => None,
        }
    }

    fn debug_flags(&self) -> &'static [&'static str] {
        &["-Zi", "-fspv-debug=vulkan"]
    }

    fn shift_flags(&self, Shift { letter, by, space, .. }: &Shift) -> Vec<String> {
        vec![format!("-fvk-{letter}-shift"), by.to_string(), space.map_or("all".to_owned(), |it| it.to_string())]
    }

    fn library_worker(&self, program: &Program, _: &Path) -> Result<Option<LibraryWorker>> {
        let library_worker = || Ok(LibraryWorker { library: program.path.clone(), worker: worker_command("dxc")? });
        (Form::of(&program.path) == Form::Library).then(library_worker).transpose()
    }

    /// Only the worker's include handler is asked. The executable's own depfile takes a second run.
    fn depfile_flags(&self, program: &Program, _: &[String]) -> Option<&'static [&'static str]> {
        (Form::of(&program.path) == Form::Library).then_some(&[library::DEPFILE_FLAG, DEPFILE])
    }

    fn serve(&self, channel: Channel) -> Result<()> {
        serve_library(channel, library::Library::load, library::Library::call)
    }
}

impl Advice for Dxc {
    fn combining_advice(&self, finding: &Finding, version: &str) -> String {
        let (image, Slot { set, binding }) = (&finding.image, finding.slot);
        let since = SAMPLED_TEXTURE_SINCE.parse::<VersionRequirement>();
        let has_sampled_texture = since.is_ok_and(|since| since.is_met_by(self, version) == Some(true));
        let attributes = format!(
            "`[[vk::combinedImageSampler]] [[vk::binding({binding}, {set})]]` on both `{image}` and a sampler that \
                 serves it alone"
        );
        match (has_sampled_texture, finding.array) {
            (true, true) => format!("Declare `{image}` as an array of `vk::SampledTexture2D`."),
            (true, false) => format!("Declare `{image}` as a `vk::SampledTexture2D`, or put {attributes}."),
            (false, false) => format!("Put {attributes}."),
            (false, true) => format!(
                "This DXC cannot combine arrays. Declare each element of `{image}` by itself, with \
                     `[[vk::combinedImageSampler]]` and one binding on it and its sampler; or move to DXC \
                     {SAMPLED_TEXTURE_SINCE} or later for `vk::SampledTexture2D`."
            ),
        }
    }

    fn unrolling_advice(&self, _: Language) -> Option<&'static str> {
        Some("For a loop, use `[unroll]` and leave optimisation on.")
    }
}
