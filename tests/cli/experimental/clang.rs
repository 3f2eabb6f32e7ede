//! `check` and `lint` through Clang, and its headers.

use super::command;
use crate::support::{folder, lacks, write};

const PAIR: &str = "\
[[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
[[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState state;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    return video.Sample(state, uv);
}
";

#[test]
fn a_pair_stays_split_and_spirv_opt_cures_it() {
    if lacks(&["clang", "dxc", "lavapipe"]) {
        return;
    }
    let folder = folder();
    write(folder.path(), "a.hlsl", PAIR);
    command(folder.path(), "check a.hlsl --driver lavapipe -- clang-dxc -spirv -T ps_6_0 a.hlsl -Fo a.spv")
        .exits(1)
        .says("a.hlsl:1:59: error: `video` is a separate image variable")
        .says("combining by spirv-opt (clang)\n    tried: it compiles, keeps the rules and renders right");
    assert!(!command(folder.path(), "lint a.hlsl").stdout.contains("clang"));
}

#[test]
fn only_what_dxc_takes_counts_as_not_implemented() {
    if lacks(&["clang", "dxc"]) {
        return;
    }
    let folder = folder();
    write(folder.path(), "young.hlsl", PAIR.replace("return", "if (uv.x < 0) discard;\nreturn"));
    command(folder.path(), "lint young.hlsl --with clang").exits(2).says("does not take this yet, though dxc does");
    write(folder.path(), "wrong.hlsl", PAIR.replace("uv);", "uw);"));
    let wrong = command(folder.path(), "lint wrong.hlsl --with clang").exits(2).says(">    4 |");
    assert!(!wrong.stderr.contains("though dxc does"), "{}", wrong.stderr);
}

#[test]
fn its_own_headers_replace_the_stand_in_and_a_change_to_them_is_seen() {
    if lacks(&["clang"]) {
        return;
    }
    let folder = folder();
    write(folder.path(), "a.hlsl", PAIR);
    let own = write(folder.path(), "install/include/hlsl.h", "#include <hlsl/hlsl_basic_types.h>\n");
    let line = format!("lint a.hlsl --with clang -- -resource-dir '{}'", folder.path().join("install").display());
    // As in Debian's build, which has only the outermost header.
    command(folder.path(), &line).exits(1).says("separate image variable");
    let types = "typedef vector<float, 2> float2;\ntypedef vector<float, 4> float4;\n";
    write(own.parent().unwrap(), "hlsl/hlsl_basic_types.h", format!("{types}#error its own header\n"));
    command(folder.path(), &line).exits(2).says("its own header");
}

#[test]
fn the_stand_ins_functions_give_the_picture_that_dxcs_do() {
    if lacks(&["clang", "dxc", "lavapipe"]) {
        return;
    }
    let folder = folder();
    let shader = "
        [[vk::binding(0)]] Texture2D luma;
        [[vk::binding(1)]] Texture2D chroma;
        [[vk::binding(2)]] SamplerState state;
        float4 main(float2 uv : TEXCOORD0) : SV_Target {
            float3 raw = float3(luma.Sample(state, uv).r, chroma.Sample(state, uv).rg);
            float3 ycbcr = (asfloat(asuint(raw)) * 255 - float3(16, 128, 128)) / float3(219, 224, 224);
            float3x3 toRgb = {1, 0, 1.5748, 1, -0.18732427, -0.46812427, 1, 1.8556, 0};
            float3 rgb = lerp(mul(toRgb, ycbcr), mul(ycbcr, transpose(toRgb)), 0.25);
            float3 one = step(-9, rgb) * smoothstep(-9, -8, rgb) * fmod(float3(4, 7, 10), 3) * pow((float3)2, 3) / 8;
            return float4(min(max(clamp(rgb, -3, 3), -4.0), 4.0) * one, length(float2(0.6, 0.8)));
        }";
    write(folder.path(), "a.hlsl", shader);
    let line = "check a.hlsl --with dxc,clang --planes luma,chroma --siting midpoint --output rgba --driver lavapipe";
    command(folder.path(), line).exits(0).says("clang     pass");
}
