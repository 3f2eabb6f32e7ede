//! Reading a user's flags, so that the harness adds only what they leave open.

use super::{Build, CompilerKind, dxc, glslang, shaderc, slangc};
use crate::model::Stage;

/// The stage and the entry point that `flags` name, where they do.
pub fn stage_and_entry(kind: CompilerKind, flags: &[String]) -> (Option<Stage>, Option<String>) {
    let (stage, entry) = match kind {
        CompilerKind::Glslang => (glslang::stage(flags), glslang::entry(flags)),
        CompilerKind::Shaderc => (shaderc::stage(flags), shaderc::entry(flags)),
        CompilerKind::Dxc => (dxc::profile(flags).and_then(dxc::stage_of), dxc::entry(flags)),
        CompilerKind::Slangc => (slangc::stage(flags), slangc::entry(flags)),
        CompilerKind::Spirv => (None, None),
    };
    (stage, entry.map(str::to_owned))
}

/// The word after the last of `names`.
pub fn after<'a>(flags: &'a [String], names: &[&str]) -> Option<&'a str> {
    flags.windows(2).rfind(|pair| names.contains(&pair[0].as_str())).map(|pair| pair[1].as_str())
}

/// The rest of the last flag that starts with `prefix`.
pub fn joined<'a>(flags: &'a [String], prefix: &str) -> Option<&'a str> {
    flags.iter().rev().find_map(|flag| flag.strip_prefix(prefix))
}

pub fn has(flags: &[String], name: &str) -> bool {
    flags.iter().any(|flag| flag == name)
}

/// Whether the stage needs SPIR-V 1.4, which no compiler but slangc gives unasked.
pub fn needs_vulkan_1_2(stage: Stage) -> bool {
    matches!(stage, Stage::Task | Stage::Mesh) || stage.traces_rays()
}

/// A command line under construction, without the program's name.
#[derive(Default)]
pub struct Arguments(pub Vec<String>);

impl Arguments {
    pub fn add(self, words: &[&str]) -> Self {
        self.add_if(true, words)
    }

    pub fn add_if(mut self, wanted: bool, words: &[&str]) -> Self {
        self.0.extend(words.iter().filter(|_| wanted).map(|&word| word.to_owned()));
        self
    }

    /// The defines, and then the user's flags.
    pub fn add_build(mut self, build: &Build) -> Self {
        self.0.extend(build.defines.iter().map(|define| format!("-D{define}")));
        self.0.extend_from_slice(&build.flags);
        self
    }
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
}
