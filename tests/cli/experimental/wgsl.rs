//! `check` and `lint` of WGSL.

use super::command;
use crate::support::{folder, lacks, write};

const PAIR: &str = "\
@group(0) @binding(0) var video: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;
@fragment fn shade(@location(0) uv: vec2f) -> @location(0) vec4f {
    return textureSample(video, bilinear, uv);
}
";

const PLAYER: &str = "\
struct Corner { @builtin(position) position: vec4f, @location(0) uv: vec2f }
@group(0) @binding(0) var bilinear: sampler;
@group(0) @binding(1) var luma: texture_2d<f32>;
@group(0) @binding(2) var chroma: texture_2d<f32>;
@vertex fn cover(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(f32((index << 1) & 2), f32(index & 2));
    return Corner(vec4f(uv * vec2f(2, -2) + vec2f(-1, 1), 0, 1), uv);
}
@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
    let y = 1.164 * (textureSample(luma, bilinear, corner.uv).r - 0.0627);
    let c = textureSample(chroma, bilinear, corner.uv).rg - 0.502;
    return vec4f(y + 1.596 * c.y, y - 0.392 * c.x - 0.813 * c.y, y + 2.017 * c.x, 1);
}
";

#[test]
fn a_conversion_by_hand_is_judged_with_the_sources_names_and_lines() {
    if lacks(&["naga", "lavapipe"]) {
        return;
    }
    let folder = folder();
    write(folder.path(), "a.wgsl", PLAYER);
    let line = "check a.wgsl --driver lavapipe --planes luma,chroma";
    command(folder.path(), line).exits(1).says("BT.601 was used where BT.709 was asked").says("a.wgsl:13: return");
    command(folder.path(), &format!("{line} --stream bt601,narrow --vertex a.wgsl")).exits(0).says("in `shade`");
    command(folder.path(), "check a.wgsl --driver lavapipe").exits(2).says("--planes luma,chroma");
}

#[test]
fn a_ycbcr_sampler_is_explained_and_cured() {
    if lacks(&["naga", "spirv-opt", "lavapipe"]) {
        return;
    }
    let folder = folder();
    write(folder.path(), "a.wgsl", PAIR);
    command(folder.path(), "check a.wgsl --ycbcr video --driver lavapipe")
        .exits(1)
        .says("a.wgsl:1:27: error: `video` is a separate image variable")
        .says("A YCbCr sampler cannot work from WGSL")
        .says("tried: it compiles, keeps the rules and renders right")
        .says("descriptor 0:0 `video`: sampled-image -> combined-image-sampler");
}

#[test]
fn lint_places_a_broken_rule_and_an_error() {
    if lacks(&["naga"]) {
        return;
    }
    let folder = folder();
    write(folder.path(), "offset.txt", PAIR.replace("uv);", "uv, vec2i(1));"));
    command(folder.path(), "lint offset.txt --language wgsl -- naga offset.txt out.spv")
        .exits(1)
        .says("offset.txt:4:12: error: `video` is sampled with a texel offset");
    write(folder.path(), "bad.wgsl", PAIR.replace("uv);", "1);"));
    let refused = command(folder.path(), "lint bad.wgsl").exits(2).says(">    4 |     return textureSample");
    assert!(!refused.stderr.contains("[0m"), "{}", refused.stderr);
}
