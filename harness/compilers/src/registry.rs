//! Maps each `CompilerKind` to its implementation, and reads or translates flags for any of them.

use chromacheck_core::model::{Language, Stage};

use crate::clang::Clang;
use crate::compiler::Compiler;
use crate::dxc::Dxc;
use crate::flags::{Shift, preprocessor_flags};
use crate::glslang::Glslang;
use crate::job::Source;
use crate::kind::CompilerKind;
use crate::naga::Naga;
use crate::opengl::Dialect;
use crate::shaderc::Shaderc;
use crate::slangc::Slangc;
use crate::spirv_cross::SpirvCross;
use crate::spirv_tools::SpirvTools;

impl CompilerKind {
    pub fn compiler(self) -> &'static dyn Compiler {
        match self {
            Self::Glslang => &Glslang,
            Self::Shaderc => &Shaderc,
            Self::Dxc => &Dxc,
            Self::Slangc => &Slangc,
            Self::Clang => &Clang,
            Self::Naga => &Naga,
            Self::SpirvCross => &SpirvCross,
            Self::Spirv => &SpirvTools,
        }
    }

    /// See [`Compiler::takes`].
    pub fn takes(self, language: Language) -> bool {
        self.compiler().takes(language)
    }

    /// Whether it is given this source when no compiler is named.
    pub fn is_usual_for(self, source: &Source) -> bool {
        self.takes(source.language) && (self.compiler().takes_opengl() || !Dialect::is_certain(source))
    }
}

/// The stage and the entry point that `flags` name, where they do.
pub fn stage_and_entry(kind: CompilerKind, flags: &[String]) -> (Option<Stage>, Option<String>) {
    (kind.compiler().stage(flags), kind.compiler().entry(flags).map(str::to_owned))
}

/// Translates the flags that keep the program and its bindings the same: defines, includes and register shifts.
pub fn carried(flags: &[String], to: CompilerKind, language: Language) -> Vec<String> {
    let compiler = to.compiler();
    let numbering = compiler.numbering_flag().filter(|_| language == Language::Hlsl);
    let shifts = (0..flags.len()).filter_map(|at| Shift::read(&flags[at..])).flat_map(|it| compiler.shift_flags(&it));
    preprocessor_flags(flags).into_iter().chain(numbering.map(str::to_owned)).chain(shifts).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stage_and_entry_are_read_in_each_compilers_spelling() {
        for (kind, flags, stage, entry) in [
            (CompilerKind::Dxc, "-T ps_6_0 -E PSMain", Some(Stage::Fragment), Some("PSMain")),
            (CompilerKind::Dxc, "/Tcs_6_6 -EScale", Some(Stage::Compute), Some("Scale")),
            (CompilerKind::Dxc, "-T lib_6_3 -I /Textures", None, None),
            (CompilerKind::Glslang, "-S tesc -e Hull", Some(Stage::TessControl), Some("Hull")),
            (CompilerKind::Shaderc, "-fshader-stage=tesseval -fentry-point=D", Some(Stage::TessEvaluation), Some("D")),
            (CompilerKind::Slangc, "-entry hit -stage closesthit", Some(Stage::ClosestHit), Some("hit")),
            (CompilerKind::Slangc, "-profile vs_6_0", Some(Stage::Vertex), None),
        ] {
            let found = stage_and_entry(kind, &shell_words::split(flags).unwrap());
            assert_eq!(found, (stage, entry.map(str::to_owned)), "{flags}");
        }
    }

    #[test]
    fn only_defines_includes_and_shifts_reach_another_compiler() {
        let flags =
            shell_words::split("-T ps_6_0 -HV 2021 /D A=1 -I inc -fvk-t-shift 10 all -fvk-s-shift 20 1").unwrap();
        let carried = |kind| carried(&flags, kind, Language::Hlsl).join(" ");
        assert_eq!(carried(CompilerKind::Slangc), "-DA=1 -Iinc -fvk-t-shift 10 all -fvk-s-shift 20 1");
        assert_eq!(
            carried(CompilerKind::Glslang),
            "-DA=1 -Iinc --auto-map-bindings --shift-texture-binding 10 --shift-sampler-binding 20 1"
        );
    }
}
