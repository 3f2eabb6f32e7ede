//! Whose fault it is, on real drivers.

use super::*;
use crate::support::lacks;

#[test]
fn a_source_that_is_rejected_shows_the_command_the_log_and_the_line() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let (ran, results) = run_case(&glsl("colour = texture(vidoe, uv);"), &[]);
    ran.exits(1).says("glslang ").says("undeclared identifier").says("3 | void main()");
    assert_eq!(verdict(&results[0]), "fail shader");
    run_case(&(glsl("colour = texture(vidoe, uv);") + "expect: compile-error"), &[]).0.exits(0);
}

#[test]
fn a_real_driver_fault_is_blamed_on_the_driver() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    // The pinned lavapipe adds the chroma offset before the projective division.
    let (_, results) = run_case(&glsl("colour = textureProj(video, vec3(uv * 4, 4));"), &[]);
    assert_eq!(verdict(&results[0]), "fail partial-siting driver");
    assert!(text(&results[0], "evidence").contains("plain GLSL"));
    assert!(text(&results[0], "particulars").contains("1/4"));
    let (_, results) = run_case(&glsl("colour = textureProj(video, vec3(uv, 1) * (2 + 5 * uv.y));"), &[]);
    assert_eq!(verdict(&results[0]), "fail partial-siting driver");
    assert!(text(&results[0], "particulars").contains("varying"));
}

#[test]
fn an_image_format_is_the_fault_of_whoever_named_it() {
    if lacks(&["slangc", "lavapipe"]) {
        return;
    }
    let rows = [
        ("Sampler2D<half4>", "[]", "fail compiler"),
        ("Sampler2D<half4>", "[-default-image-format-unknown]", "pass"),
        ("[format(\"rgba16f\")] Sampler2D<half4>", "[]", "fail shader"),
    ];
    for (declaration, flags, expected) in rows {
        let case = format!(
            "compilers: {{name: slangc, flags: {flags}}}\nshader:\n  language: slang\n  source: |
    [[vk::binding(0)]] {declaration} video;
    float4 main(float2 uv : TEXCOORD0) : SV_Target {{ return float4(video.Sample(uv)); }}"
        );
        assert_eq!(verdict(&run_case(&case, &[]).1[0]), expected, "{declaration} {flags}");
    }
}

#[cfg(unix)]
#[test]
fn a_compiler_is_blamed_only_when_another_compiler_and_another_driver_agree() {
    use crate::support::{find, write_script};

    if lacks(&["glslang", "dxc", "lavapipe", "swiftshader"]) {
        return;
    }
    let folder = folder();
    let miscompiler =
        write_script(folder.path(), "glslang", &format!("exec '{}' -DSLIP \"$@\"", find("glslang").unwrap().display()));
    let case = |condition: &str| {
        format!(
            "compilers: {{name: glslang, flags: --auto-sampled-textures}}\nshader:\n  language: hlsl\n  source: |
    [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
    [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
    float4 main(float2 uv : TEXCOORD0) : SV_Target {{
    #if {condition}
        return video.Sample(videoSampler, uv).bgra;
    #endif
        return video.Sample(videoSampler, uv);
    }}"
        )
    };
    let verdict_of = |condition| {
        verdict(&run_case(&case(condition), &["--compiler", &format!("glslang={}", miscompiler.display())]).1[0])
    };
    assert_eq!(verdict_of("defined(SLIP)"), "fail channel-order compiler");
    assert_eq!(verdict_of("!defined(__hlsl_dx_compiler)"), "fail channel-order unknown");
    assert_eq!(verdict_of("1"), "fail channel-order shader");
}

#[test]
fn a_small_slip_in_the_shader_is_not_laid_on_the_driver() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let faint = glsl("colour = texture(video, uv) + vec4(0.0005, 0, 0, 0);")
        + "frame: {format: p016}\nsampler: {filter: nearest}";
    let shifted = glsl("colour = texture(video, uv + 0.5 / 64);") + "frame: {pattern: siting}";
    let within_a_texel = glsl("colour = texture(video, (floor(uv * 64) + 0.75) / 64);")
        + "frame: {pattern: noise}\nsampler: {filter: nearest}\ntarget: {size: 128x128}";
    for case in [faint, shifted, within_a_texel] {
        let (_, results) = run_case(&case, &[]);
        assert_eq!(results[0]["status"], "fail");
        assert_ne!(results[0]["blame"], "driver", "{:#}", results[0]);
    }
}

#[test]
fn a_large_failure_is_blamed_at_a_small_size_only_if_it_shows_there() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    for (from, is_reduced) in [(10, true), (500, false)] {
        let body = format!("colour = texture(video, uv); if (gl_FragCoord.x > {from}) colour.b += 0.2;");
        let (_, results) = run_case(&(glsl(&body) + "frame: {size: 640x360}"), &[]);
        assert_eq!(verdict(&results[0]), "fail unexplained shader");
        assert!(text(&results[0], "message").contains("on a grid"), "{results:?}");
        assert_eq!(text(&results[0], "evidence").contains("tried at 160x90"), is_reduced, "{results:?}");
    }
}

#[test]
fn one_wrong_pixel_of_a_large_picture_is_found() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let body = "colour = texture(video, uv); if (ivec2(gl_FragCoord) == ivec2(601, 1)) colour.b += 0.2;";
    let (_, results) = run_case(&(glsl(body) + "frame: {size: 640x360}"), &[]);
    assert!(text(&results[0], "message").contains("1 of 230400 pixels are wrong"), "{results:?}");
}

#[test]
fn a_mistake_of_the_host_is_the_applications() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let (_, results) = run_case(&(glsl(SAMPLE) + "host: mutable-sampler"), &[]);
    assert_eq!(text(&results[0], "blame"), "application");
}
