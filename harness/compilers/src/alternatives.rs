//! Other ways to build the same source, to tell a compiler's fault from a fault in the source.

use chromacheck_core::model::words::Word;
use chromacheck_core::model::{Language, Stage};

use crate::build::{Build, Step};
use crate::flags::{needs_vulkan_1_2, preprocessor_flags};
use crate::job::Source;
use crate::kind::CompilerKind;
use crate::preset::Preset;
use crate::registry::stage_and_entry;

/// Flags that choose optimisation, debug information, a target or an entry point, and leave the source's meaning alone.
const NEUTRAL_FLAGS: [&str; 17] = [
    "-O",
    "-g",
    "-Zi",
    "-fspv-",
    "--target-",
    "-profile",
    "-T",
    "-S",
    "-stage",
    "-E",
    "-e",
    "-D",
    "-I",
    "-V",
    "--auto-sampled",
    "-fauto-combined",
    "--hlsl",
];

/// Builds under each compiler with the same defines, includes and entry point, with and without flags known to matter.
pub fn alternatives(build: &Build, source: &Source) -> Vec<Build> {
    let entry = stage_and_entry(build.kind, &build.flags).1;
    let plain = |&kind: &CompilerKind| {
        let entry_flags = entry.iter().flat_map(|entry| kind.compiler().entry_flags(entry));
        let flags = preprocessor_flags(&build.flags).into_iter().chain(entry_flags).collect();
        Build { defines: build.defines.clone(), ..Build::plain(kind, flags) }
    };
    let forms = |plain: Build| {
        let combining = plain.kind.compiler().combining_flag().filter(|_| source.language == Language::Hlsl);
        let combined = combining.map(|flag| Build {
            flags: plain.flags.iter().cloned().chain([flag.to_owned()]).collect(),
            ..plain.clone()
        });
        let presets = [Preset::Default, Preset::ViaGlsl, Preset::SpirvOpt]
            .map(|preset| preset.apply(&plain, source.language, source.stage));
        presets.into_iter().chain([combined]).flatten()
    };
    let compilers =
        CompilerKind::ALL.iter().filter(|kind| kind.takes(source.language) && **kind != CompilerKind::Spirv);
    compilers.map(plain).flat_map(forms).filter(|other| other != build).collect()
}

impl Preset {
    /// `build` with this preset added. `None` when the compiler has no such option or does it anyway, the stage cannot
    /// use it, or the build's own flags already make the choice.
    pub fn apply(self, build: &Build, language: Language, stage: Stage) -> Option<Build> {
        let (compiler, mut changed) = (build.kind.compiler(), build.clone());
        let own_flags = compiler.preset_flags(self, build);
        match self {
            Self::Default => {}
            _ if !compiler.accepts(language) => return None,
            Self::SpirvOpt if !build.runs_spirv_opt() => changed.then.push(Step::spirv_opt(vec!["-O".to_owned()])),
            Self::Stripped if own_flags.is_none() && !build.runs_spirv_opt() => {
                changed.then.push(Step::spirv_opt(vec!["--strip-debug".to_owned()]));
            }
            Self::ViaGlsl => return compiler.through_glsl(build),
            // These stages cannot have less than Vulkan 1.2, and get that much anyway.
            Self::Vulkan11 | Self::Vulkan12 if needs_vulkan_1_2(stage) => return None,
            _ if self.is_settled_by(&build.flags) => return None,
            _ => changed.flags.extend(own_flags?.split(' ').map(str::to_owned)),
        }
        Some(changed)
    }
}

/// A flag of the build that its alternatives lack and that may make it a different program.
pub fn may_change_meaning(build: &Build) -> Option<&String> {
    let of_later_compilers = build.then.iter().filter(|step| step.compiler.is_some()).flat_map(|step| &step.flags);
    let mut flags = build.flags.iter().chain(of_later_compilers);
    flags.find(|flag| flag.starts_with('-') && !NEUTRAL_FLAGS.iter().any(|neutral| flag.starts_with(neutral)))
}
