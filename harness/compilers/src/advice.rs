//! The edit that mends a broken rule, for the compiler in use.

use chromacheck_core::model::Language;
use chromacheck_rules::{Finding, Rule};
use chromacheck_spirv::Op;

use crate::build::Build;
use crate::kind::CompilerKind;

/// A few sentences. `version` is that of the compiler that reads the source, and may be unknown.
pub fn advice(finding: &Finding, build: &Build, version: &str, language: Language) -> String {
    let (image, kind) = (&finding.image, build.kind);
    // HLSL has no combined image sampler, so a translation into it parts them whatever the source says.
    let translator = build.then.iter().find(|it| it.output() == Language::Hlsl).and_then(|it| it.compiler.as_ref());
    let dialect = match language {
        Language::Glsl => &GLSL,
        Language::Hlsl | Language::Slang => &HLSL,
        Language::Wgsl => &WGSL,
        Language::Spirv | Language::SpirvAsm => &SPIRV,
    };
    let Dialect { sample, sample_level, size } = dialect;
    if let (Rule::SeparateSampler | Rule::SeparateImage, Some((_, translator))) = (finding.rule, translator) {
        return translator.compiler().combining_advice(finding, "");
    }
    match (finding.rule, finding.op) {
        (Rule::SeparateSampler, _) if language == Language::Glsl => {
            format!("Make `{image}` a `sampler2D`, and keep no sampler variable for it or on its binding.")
        }
        (Rule::SeparateImage, _) if language == Language::Glsl => {
            format!("Declare `{image}` as a `sampler2D`, and pass it to `texture` as it is.")
        }
        (Rule::SeparateSampler | Rule::SeparateImage, _) => {
            let caveat = deprecation(kind, language)
                .map(|note| format!(" But {note}, so prefer DXC or slangc."))
                .unwrap_or_default();
            kind.compiler().combining_advice(finding, version) + &caveat
        }
        (Rule::NonConstantIndex, _) => format!(
            "Select `{image}` with a literal or a specialization constant, in a `switch` with one sample in each case if \
             need be.{}",
            kind.compiler().unrolling_advice(language).map(|advice| format!(" {advice}")).unwrap_or_default()
        ),
        (Rule::SampledImageUse, Some(Op::ImageQueryLod)) => "Use 0: a YCbCr image has one level.".to_owned(),
        (Rule::SampledImageUse, _) => {
            format!("Take four samples with {sample_level}, one at the centre of each texel.")
        }
        (Rule::ImageUse, Some(Op::SampledImage)) => format!("Sample `{image}` with its own sampler only."),
        (Rule::ImageUse, _) => {
            format!("Use {sample_level} at `(texel + 0.5) / size` and level 0, with the size from {size}.")
        }
        (Rule::Offset, _) => {
            format!(
                "Use {sample} with no offset, and add `offset / size` to the coordinates, with the size from {size}."
            )
        }
    }
}

/// What to tell whoever is pointed to this compiler for this language.
pub fn deprecation(kind: CompilerKind, language: Language) -> Option<&'static str> {
    // The compilers that can be built without HLSL are those that have glslang's front end for it.
    (language == Language::Hlsl && kind.compiler().may_lack_hlsl())
        .then_some("glslang's HLSL front end, which shaderc uses too, is deprecated and will be removed")
}

struct Dialect {
    sample: &'static str,
    sample_level: &'static str,
    size: &'static str,
}

const GLSL: Dialect = Dialect { sample: "`texture`", sample_level: "`textureLod`", size: "`textureSize`" };
const HLSL: Dialect = Dialect { sample: "`Sample`", sample_level: "`SampleLevel`", size: "`GetDimensions`" };
const WGSL: Dialect =
    Dialect { sample: "`textureSample`", sample_level: "`textureSampleLevel`", size: "`textureDimensions`" };
const SPIRV: Dialect =
    Dialect { sample: "OpImageSample*", sample_level: "OpImageSampleExplicitLod", size: "OpImageQuerySizeLod" };
