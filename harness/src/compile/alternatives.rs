//! Other ways to build the same source, to tell a compiler's doing from the source's.

use std::fmt;

use itertools::Itertools;

use super::{Build, CompilerKind, Preset, Route, Source, stage_and_entry};
use crate::model::Language;
use crate::model::words::Word;

/// Flags that choose optimisation, debug information, a target or an entry point, and leave the source's meaning alone.
const NEUTRAL_FLAGS: [&str; 16] = [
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
];

/// Each compiler with the same defines, includes and entry point, plainly and with the flags that are known to matter.
pub fn alternatives(build: &Build, source: &Source) -> Vec<Build> {
    let entry = stage_and_entry(build.kind, &build.flags).1;
    let plain = |&kind: &CompilerKind| {
        let entry_flags = entry.iter().flat_map(|entry| match kind {
            CompilerKind::Dxc => vec!["-E".to_owned(), entry.clone()],
            CompilerKind::Slangc => vec!["-entry".to_owned(), entry.clone()],
            CompilerKind::Shaderc => vec![format!("-fentry-point={entry}")],
            _ => vec!["-e".to_owned(), entry.clone()],
        });
        let flags = preprocessor_flags(&build.flags).into_iter().chain(entry_flags).collect();
        Build { kind, flags, defines: build.defines.clone(), route: Route::Direct, spirv_opt: None }
    };
    let forms = |plain: Build| {
        let combining = match (plain.kind, source.language) {
            (CompilerKind::Glslang, Language::Hlsl) => Some("--auto-sampled-textures"),
            (CompilerKind::Shaderc, Language::Hlsl) => Some("-fauto-combined-image-sampler"),
            _ => None,
        };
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

/// `-D` and `-I`, joined to their values, as every compiler takes them.
pub fn preprocessor_flags(flags: &[String]) -> Vec<String> {
    let joined = |(flag, next): (&String, Option<&String>)| match flag.as_str() {
        "-D" | "-I" | "/D" | "/I" => next.filter(|it| !it.starts_with('-')).map(|it| format!("-{}{it}", &flag[1..])),
        _ => (flag.starts_with("-D") || flag.starts_with("-I")).then(|| flag.clone()),
    };
    flags.iter().zip(flags.iter().skip(1).map(Some).chain([None])).filter_map(joined).collect()
}

/// A flag of the build that its alternatives lack and that may make it a different program.
pub fn may_change_meaning(build: &Build) -> Option<&String> {
    build
        .flags
        .iter()
        .find(|flag| flag.starts_with('-') && !NEUTRAL_FLAGS.iter().any(|neutral| flag.starts_with(neutral)))
}

/// As one would say it: `glslang --auto-sampled-textures`, or `dxc, then spirv-opt -O`.
impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let route = (self.route == Route::Glsl).then_some("-emit-spirv-via-glsl");
        write!(
            f,
            "{}",
            [self.kind.name()].into_iter().chain(route).chain(self.flags.iter().map(String::as_str)).format(" ")
        )?;
        self.spirv_opt.iter().try_for_each(|flags| write!(f, " then spirv-opt {}", flags.join(" ")))
    }
}
