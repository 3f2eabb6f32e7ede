//! The edit that mends a broken rule, for the compiler in use.

use crate::compile::CompilerKind;
use crate::model::{Language, Slot};
use crate::spirv::{Finding, Rule};
use crate::toolchain::VersionRequirement;

/// One or two sentences. `version` is the compiler's own, and may be unknown.
pub fn advice(finding: &Finding, kind: CompilerKind, version: &str, language: Language) -> String {
    let image = &finding.image;
    let dialect = match language {
        Language::Glsl => &GLSL,
        Language::Hlsl | Language::Slang => &HLSL,
        Language::Spirv | Language::SpirvAsm => &SPIRV,
    };
    let Dialect { sample, sample_level, size } = dialect;
    match (finding.rule, finding.opcode()) {
        (Rule::SeparateSampler, _) if language == Language::Glsl => {
            format!("Make `{image}` a `sampler2D`, and keep no sampler variable for it or on its binding.")
        }
        (Rule::SeparateSampler | Rule::SeparateImage, _) => combine(finding, kind, version, language),
        (Rule::NonConstantIndex, _) => format!(
            "Select `{image}` with a literal or a specialization constant, in a `switch` with one sample in each case if \
             need be.{}",
            unroll(kind, language)
        ),
        (Rule::SampledImageUse, "OpImageQueryLod") => "Use 0: a YCbCr image has one level.".to_owned(),
        (Rule::SampledImageUse, _) => {
            format!("Take four samples with {sample_level}, one at the centre of each texel.")
        }
        (Rule::ImageUse, "OpSampledImage") => format!("Sample `{image}` with its own sampler only."),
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

struct Dialect {
    sample: &'static str,
    sample_level: &'static str,
    size: &'static str,
}

const GLSL: Dialect = Dialect { sample: "`texture`", sample_level: "`textureLod`", size: "`textureSize`" };
const HLSL: Dialect = Dialect { sample: "`Sample`", sample_level: "`SampleLevel`", size: "`GetDimensions`" };
const SPIRV: Dialect =
    Dialect { sample: "OpImageSample*", sample_level: "OpImageSampleExplicitLod", size: "OpImageQuerySizeLod" };

fn combine(finding: &Finding, kind: CompilerKind, version: &str, language: Language) -> String {
    let (image, Slot { set, binding }) = (&finding.image, finding.slot);
    let merges = "It merges every other texture of the shader with its sampler too.";
    match (kind, language) {
        (CompilerKind::Spirv, _) => format!(
            "Make `{image}` one OpTypeSampledImage variable: `sampler2D` in GLSL, `Sampler2D` in Slang, or \
             `[[vk::combinedImageSampler]]` on the texture and its sampler with DXC."
        ),
        (_, Language::Glsl) => format!("Declare `{image}` as a `sampler2D`, and pass it to `texture` as it is."),
        (CompilerKind::Glslang, _) => format!("Compile with `--auto-sampled-textures`. {merges}"),
        (CompilerKind::Shaderc, _) => format!("Compile with `-fauto-combined-image-sampler`. {merges}"),
        (CompilerKind::Slangc, _) => format!(
            "Declare `{image}` as a `Sampler2D` and sample it with no sampler argument. \
             slangc ignores `[[vk::combinedImageSampler]]`."
        ),
        (CompilerKind::Dxc, _) => {
            let attributes = format!(
                "`[[vk::combinedImageSampler]] [[vk::binding({binding}, {set})]]` on both `{image}` and a sampler that \
                 serves it alone"
            );
            match (has_sampled_texture(version), finding.array) {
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
    }
}

const SAMPLED_TEXTURE_SINCE: &str = "1.9.2607";

fn has_sampled_texture(dxc_version: &str) -> bool {
    let since = SAMPLED_TEXTURE_SINCE.parse::<VersionRequirement>();
    since.is_ok_and(|since| since.is_met_by(CompilerKind::Dxc, dxc_version) == Some(true))
}

fn unroll(kind: CompilerKind, language: Language) -> &'static str {
    match (kind, language) {
        (CompilerKind::Spirv, _) => "",
        (CompilerKind::Slangc, _) => " For a loop, use `[ForceUnroll]`.",
        (CompilerKind::Dxc, _) => " For a loop, use `[unroll]` and leave optimisation on.",
        (CompilerKind::Glslang, Language::Glsl) => {
            " For a loop, use `[[unroll]]` from GL_EXT_control_flow_attributes and compile with `-Os`."
        }
        (CompilerKind::Shaderc, Language::Glsl) => {
            " For a loop, use `[[unroll]]` from GL_EXT_control_flow_attributes and compile with `-O`."
        }
        (CompilerKind::Glslang | CompilerKind::Shaderc, _) => " For a loop, use `[unroll]`.",
    }
}
