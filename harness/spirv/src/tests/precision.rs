//! Tests of detecting reduced precision in a sample or its coordinates.

use chromacheck_core::model::{Language, Stage};

use super::reflect;
use crate::Precision;

const SHADER: &str = "#version 450
    #extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
    layout(binding = 0) uniform SAMPLER sampler2D video;
    layout(binding = 1) uniform mediump sampler2D logo;
    layout(binding = 2) uniform Settings { vec2 scale; mediump vec2 shift; mediump int taps; };
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    struct Mixed { vec2 fine; f16vec2 coarse; };
    mediump vec4 narrow(mediump vec4 value) { return value; }
    void narrow_in_place(inout vec2 value) { value = vec2(f16vec2(value)); }
    void main() { BODY }";

#[test]
fn reduced_precision_counts_only_on_the_way_to_or_from_the_sample() {
    for (sampler, body, result, coordinates) in [
        ("highp", "colour = texture(video, uv * scale * taps) + texture(logo, uv + shift);", false, false),
        ("highp", "colour = texture(video, uv); mediump vec4 unused = colour;", false, false),
        ("highp", "Mixed m = Mixed(uv, f16vec2(uv)); Mixed n = m; colour = texture(video, n.fine);", false, false),
        ("mediump", "colour = texture(video, uv);", true, false),
        ("highp", "colour = narrow(texture(video, uv));", true, false),
        ("highp", "colour = vec4(unpackHalf2x16(packHalf2x16(texture(video, uv).rg)), 0, 1);", true, false),
        ("highp", "colour = texture(video, uv + shift);", false, true),
        ("highp", "vec2 at = uv; narrow_in_place(at); colour = texture(video, at);", false, true),
        ("highp", "colour = vec4(f16vec4(texture(video, vec2(f16vec2(uv)))));", true, true),
    ] {
        let code = SHADER.replace("SAMPLER", sampler).replace("BODY", body);
        let Some((module, reflection)) = reflect(Language::Glsl, Stage::Fragment, "", &code) else { return };
        let video = reflection.resolve(Some(&"video".parse().unwrap())).unwrap();
        assert_eq!(
            module.precision(&reflection, &[video]),
            Precision { result, coordinates, ..Precision::default() },
            "{body}"
        );
    }
}
