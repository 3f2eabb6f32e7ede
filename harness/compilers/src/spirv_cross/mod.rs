//! SPIRV-Cross, which translates a module into GLSL or HLSL for a later step to compile.

use std::path::{Path, PathBuf};

use chromacheck_core::model::{Language, Slot, Stage};
use chromacheck_rules::Finding;
use chromacheck_spirv::Module;

use crate::build::Build;
use crate::compiler::{Advice, Compiler, Installation, Invocation};
use crate::failure::said;
use crate::flags::{Arguments, has};
use crate::glslang::stage_word;
use crate::job::{CompileOutcome, Source};
use crate::program::{Origin, executable, found_at};
use crate::setup::Package;
use crate::version::first_version_in;

pub struct SpirvCross;

impl Compiler for SpirvCross {
    fn takes(&self, _: Language) -> bool {
        false
    }

    fn accepts(&self, language: Language) -> bool {
        language == Language::Spirv
    }

    fn output(&self, flags: &[String]) -> Language {
        if has(flags, "--hlsl") { Language::Hlsl } else { Language::Glsl }
    }
}

impl Installation for SpirvCross {
    fn file_names(&self) -> Vec<String> {
        vec![executable("spirv-cross")]
    }

    fn pinned(&self, root: &Path) -> Option<(PathBuf, Origin)> {
        found_at(&Package::spirv_cross().folder_in(root), &self.file_names(), Origin::Pinned)
    }

    fn is_on_request(&self) -> bool {
        true
    }

    fn version_flag(&self) -> &'static str {
        "--revision"
    }

    /// A build from Git between the SDK's releases knows only its commit.
    fn version_in(&self, printed: &str) -> Option<String> {
        first_version_in(printed).or_else(|| said(r"Git commit: (?<said>\w+)", printed).map(str::to_owned))
    }
}

impl Invocation for SpirvCross {
    fn command_name(&self) -> &'static str {
        "spirv-cross"
    }

    fn arguments(&self, source: &Source, build: &Build, _: &str) -> Arguments {
        let (flags, language) = (&build.flags, self.output(&build.flags));
        let is_glsl = language == Language::Glsl;
        let model = if matches!(source.stage, Stage::Task | Stage::Mesh) { "65" } else { "60" };
        let entry = entry_among_several(source).filter(|_| !has(flags, "--entry"));
        Arguments::default()
            .add(&[&source.argument()])
            .add_if(is_glsl && !has(flags, "-V") && !has(flags, "--vulkan-semantics"), &["--vulkan-semantics"])
            .add_if(is_glsl && !has(flags, "--version") && !has(flags, "--es"), &["--version", "460", "--no-es"])
            .add_if(!is_glsl && !has(flags, "--shader-model"), &["--shader-model", model])
            .add_if(entry.is_some(), &["--entry", &entry.unwrap_or_default(), "--stage", stage_word(source.stage)])
            .add_build(build)
            .add(&["--output", &source.translated_name(language)])
    }

    fn other_target(&self, flags: &[String]) -> Option<String> {
        flags.iter().find(|flag| ["--msl", "--cpp", "--reflect"].contains(&flag.as_str())).cloned()
    }

    fn failure(&self, log: &str) -> Option<CompileOutcome> {
        let lack = said(
            r"(?m)^SPIRV-Cross threw an exception: (?<said>Unsupported .*|.* not (?:yet )?supported.*|.* in HLSL must .*)",
            log,
        )?;
        Some(CompileOutcome::Unsupported(format!("spirv-cross does not translate it: {lack}")))
    }
}

impl Advice for SpirvCross {
    fn combining_advice(&self, Finding { image, slot: Slot { set, binding }, .. }: &Finding, _: &str) -> String {
        format!(
            "SPIRV-Cross writes `{image}` in HLSL as a texture and a sampler, with no mark that joins them. Translate \
             into GLSL, or end the build with `spirv-opt --convert-to-sampled-image={set}:{binding} -O`."
        )
    }
}

/// Left to itself, it would take the module's first.
fn entry_among_several(source: &Source) -> Option<String> {
    let module = Module::parse(&source.contents).ok()?;
    let has_several = module.entry_points(None, None).ok()?.len() > 1;
    has_several.then(|| module.entry_point(source.stage, source.entry.as_deref()).ok()).flatten().map(|it| it.name)
}
