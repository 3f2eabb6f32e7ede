//! GL_EXT_YUV_target's sampler, which gives Y, Cb and Cr unconverted, and its function that converts them.

use itertools::Itertools;
use regex::Captures;

use chromacheck_core::model::{Language, text};

use super::code::{self, names_declared, pattern};
use super::draft::Draft;
use crate::job::Source;

const SAMPLER: &str = "__samplerExternal2DY2YEXT";

/// Vulkan's RGB_IDENTITY gives Cr, Y and Cb. The standards are numbered by the order of the extension's names.
const DEFINITIONS: &str = "#define raw_texture(s, at) texture(s, at).gbra
#define raw_textureProj(s, at) textureProj(s, at).gbra
#define raw_texelFetch(s, at, level) texelFetch(s, at, level).gbra
#define raw_textureSize textureSize
#define yuvCscStandardEXT int
const int itu_601 = 0, itu_601_full_range = 1, itu_709 = 2;
vec3 yuv_2_rgb(vec3 codes, int standard) {
    vec3 c = (codes * 255.0 - vec3(0.0, 128.0, 128.0)) / 255.0;
    if (standard != itu_601_full_range) c = (c * 255.0 - vec3(16.0, 0.0, 0.0)) / vec3(219.0, 224.0, 224.0);
    vec2 k = standard == itu_709 ? vec2(0.0722, 0.2126) : vec2(0.114, 0.299);
    vec2 br = c.x + 2.0 * (1.0 - k) * c.yz;
    return vec3(br.y, (c.x - dot(k, br)) / (1.0 - k.x - k.y), br.x);
}";

/// Whether the shader is sure to read its video unconverted, so that the sampler must not convert it.
pub fn reads_raw_samples(source: &Source) -> bool {
    // Every case is asked this, and a pattern takes longer to compile than a case to load.
    source.language == Language::Glsl
        && text::decode(&source.contents).contains(SAMPLER)
        && !names_declared(&code::unconditional(&code::of(source)), SAMPLER).is_empty()
}

/// Each lookup has its channels put in order. If one might be missed, the type stays, and the shader does not compile.
pub fn translate(draft: &mut Draft) {
    let names = names_declared(&code::unconditional(&draft.code), SAMPLER);
    if names.is_empty() {
        return;
    }
    let call = pattern(&format!(r"\b(?:texture|texelFetch)\w*\s*\(\s*(?:{})\b", names.iter().join("|")));
    let mentions = code::words(&draft.code).filter(|word| names.iter().any(|name| name == word)).count();
    if mentions == names.len() + call.find_iter(&draft.code).count() {
        draft.replace(&call, |found: &Captures| format!("raw_{}", &found[0]));
        draft.replace(&pattern(r"#[ \t]*extension[ \t]+GL_EXT_YUV_target.*"), |_| String::new());
        draft.rename(SAMPLER, "sampler2D");
        draft.preamble.push(DEFINITIONS.to_owned());
    }
}
