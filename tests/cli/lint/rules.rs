//! Each rule, its legal look-alikes, and the edit that is advised for it.

use super::{SPLIT_HLSL, findings, lint};
use crate::support::{Ran, folder, lacks, write};

/// Lints a shader in which each line that breaks rules says so, as in `// breaks 12203 12204`.
#[track_caller]
fn expect(name: &str, code: &str, arguments: &str) -> Ran {
    let folder = folder();
    write(folder.path(), name, code);
    let ran = lint(folder.path(), &format!("{name} {arguments}"));
    let marks = (1..).zip(code.lines()).filter_map(|(line, text)| Some((line, text.split_once("// breaks ")?.1)));
    let expected: Vec<_> = marks.flat_map(|(line, rules)| rules.split(' ').map(move |rule| (line, rule))).collect();
    let mut found: Vec<(u32, &str)> = findings(&ran)
        .into_iter()
        .map(|it| (it.split(':').nth(1).unwrap().parse().unwrap_or(0), &it[it.len() - 6..it.len() - 1]))
        .collect();
    found.sort();
    assert_eq!(found, expected, "{arguments}\n{}{}", ran.stdout, ran.stderr);
    ran.exits(i32::from(!expected.is_empty()))
}

const GLSL: &str = "#version 450
    #extension GL_EXT_control_flow_attributes : require
    layout(constant_id = 0) const int LAYER = 0;
    layout(binding = 0) uniform sampler2D video;
    layout(binding = 1) uniform sampler2D layers[2];
    layout(binding = 2) uniform sampler2D logos[2];
    layout(location = 0) in vec2 uv;
    layout(location = 1) flat in int index;
    layout(location = 0) out vec4 c;
";

fn glsl(arguments: &str, code: &str) -> Ran {
    expect("a.frag", &format!("{GLSL}{code}"), &format!("--ycbcr video --ycbcr 0:1 {arguments}"))
}

#[test]
fn each_rule_in_glsl() {
    if lacks(&["glslang"]) {
        return;
    }
    let code = "
        vec4 fetch(sampler2D image) { return texelFetch(image, ivec2(0), 0); } // breaks 12207
        void main() {
            c = fetch(logos[0]) + fetch(video);
            c += texture(layers[index], uv); // breaks 12205
            c += textureGather(video, uv); // breaks 12206
            c += textureQueryLod(video, uv).x; // breaks 12206
            c += textureOffset(video, uv, ivec2(0)); // breaks 10718
            c += textureGatherOffset(layers[0], uv, ivec2(1)); // breaks 12206
        }";
    for flags in ["", "-Os", "-g0", "-gV"] {
        glsl(&format!("--with glslang -- {flags}"), code).says("Use `textureLod` at `(texel + 0.5) / size`");
    }
}

#[test]
fn legal_glsl_has_no_finding() {
    if lacks(&["glslang"]) {
        return;
    }
    let code = "
        vec4 tap(sampler2D image) { return texture(image, uv); }
        vec4 fetch(sampler2D image) { return texelFetch(image, ivec2(0), 0) + textureGather(image, uv); }
        vec4 never_called() { return texelFetch(video, ivec2(0), 0); }
        void main() {
            const int first = 0;
            vec2 size = textureSize(video, textureQueryLevels(video) - 1);
            c = tap(video) + tap(logos[index]) + fetch(logos[index]) + textureOffset(logos[0], uv, ivec2(1));
            c += textureLod(video, (vec2(3, 4) + 0.5) / size, 0) + texture(video, uv + vec2(1, 0) / size, 0.5);
            c += textureProj(video, vec3(uv, 2)) + textureGrad(video, uv, uv, uv);
            c += tap(layers[first]) + texture(layers[LAYER], uv) + texture(layers[1 - LAYER], uv);
            switch (index) { case 0: c += tap(layers[0]); break; default: c += tap(layers[1]); }
        }";
    for flags in ["", "-Os", "-gVS", "--target-env vulkan1.3 --keep-uncalled"] {
        glsl(&format!("--with glslang -- {flags}"), code).says("`video` (0:0); `layers` (0:1)");
    }
}

fn an_index_is_constant_only_once_the_optimiser_has_made_it_so(compiler: &str, optimise: &str) {
    if lacks(&[compiler]) {
        return;
    }
    let code = "void main() {
        int one = 1;
        c = texture(layers[one], uv); // breaks 12205
        [[unroll]] for (int i = 0; i < 2; i++) c += texture(layers[i], uv); // breaks 12205
        c += texture(video, uv);
    }";
    glsl(&format!("--with {compiler}"), code).says(&format!("compile with `{optimise}`"));
    glsl(&format!("--with {compiler} -- {optimise}"), &code.replace("breaks", "broke"));
}

#[test]
fn glslang_makes_indices_constant() {
    an_index_is_constant_only_once_the_optimiser_has_made_it_so("glslang", "-Os");
}

#[test]
fn shaderc_makes_indices_constant() {
    an_index_is_constant_only_once_the_optimiser_has_made_it_so("shaderc", "-O");
}

#[test]
fn a_split_pair_in_glsl_is_reported_at_its_declarations_only() {
    if lacks(&["glslang"]) {
        return;
    }
    let code = "#version 450
        layout(binding = 0) uniform texture2D video; // breaks 12204
        layout(binding = 0) uniform sampler state; // breaks 12203
        layout(binding = 1) uniform texture2D logo;
        layout(binding = 2) uniform sampler other;
        layout(location = 0) out vec4 c;
        vec4 tap(texture2D t, sampler s) { return texture(sampler2D(t, s), vec2(textureSize(sampler2D(t, s), 0))); }
        void main() { c = tap(video, state) + tap(logo, other); }";
    expect("a.frag", code, "--ycbcr video --with glslang").says("Declare `video` as a `sampler2D`");
}

/// The advice for a split pair in HLSL, and the same shader once it has been followed.
fn the_advised_edit_joins_a_pair(compiler: &str, advice: &str, edits: &[(&str, &str)], flags: &str) {
    if lacks(&[compiler]) {
        return;
    }
    let marked = SPLIT_HLSL.replace("]] Texture2D video;", "]] Texture2D video; // breaks 12204");
    let marked = marked.replace("videoSampler;", "videoSampler; // breaks 12203");
    expect("a.hlsl", &marked, &format!("--with {compiler}"))
        .says(advice)
        .says("`video` (0:0) with `videoSampler` (0:1)");
    let mended = edits.iter().fold(SPLIT_HLSL.to_owned(), |code, (from, to)| code.replace(from, to));
    expect("a.hlsl", &mended, &format!("--with {compiler} -- {flags}"));
}

const ATTRIBUTES: &str = "[[vk::combinedImageSampler]] [[vk::binding(0, 0)]]";

#[test]
fn dxc_joins_a_pair() {
    let edits = [("[[vk::binding(0)]]", ATTRIBUTES), ("[[vk::binding(1)]]", ATTRIBUTES)];
    the_advised_edit_joins_a_pair("dxc", ATTRIBUTES, &edits, "");
}

#[test]
fn slangc_joins_a_pair() {
    the_advised_edit_joins_a_pair("slangc", "`Sampler2D`", &[("Texture2D", "Sampler2D"), ("videoSampler, ", "")], "");
}

#[test]
fn glslang_joins_a_pair() {
    the_advised_edit_joins_a_pair("glslang", "`--auto-sampled-textures`", &[], "--auto-sampled-textures");
}

#[test]
fn shaderc_joins_a_pair() {
    the_advised_edit_joins_a_pair("shaderc", "`-fauto-combined-image-sampler`", &[], "-fauto-combined-image-sampler");
}

#[test]
fn each_rule_through_dxc() {
    if lacks(&["dxc"]) {
        return;
    }
    let code = format!(
        "{ATTRIBUTES} Texture2D video;
        {ATTRIBUTES} SamplerState own;
        [[vk::binding(1)]] Texture2D logo;
        [[vk::binding(2)]] SamplerState other;
        float4 main(float2 uv : TEXCOORD0) : SV_Target {{
            float2 size;
            video.GetDimensions(size.x, size.y);
            float4 c = video.SampleLevel(own, 0.5 / size, 0) + logo.Gather(other, uv) + logo.Load(0);
            c += video.Load(0); // breaks 12207
            c += video.Sample(other, uv); // breaks 12207
            c += video.Gather(own, uv); // breaks 12206
            c += video.Sample(own, uv, int2(1, 0)); // breaks 10718
            return c;
        }}"
    );
    for flags in ["", "-O0", "-fspv-reflect", "-fspv-debug=vulkan-with-source"] {
        expect("a.hlsl", &code, &format!("--ycbcr video --with dxc -- {flags}"));
    }
}

#[test]
fn unrolling_mends_a_loop_in_hlsl() {
    if lacks(&["dxc", "glslang"]) {
        return;
    }
    let code = "[[vk::binding(0)]] Texture2D video[2]; // breaks 12204
        [[vk::binding(1)]] SamplerState state; // breaks 12203
        float4 main(float2 uv : TEXCOORD0) : SV_Target {
            float4 c = 0;
            [loop] for (int i = 0; i < 2; i++) c += video[i].Sample(state, uv); // breaks 12205
            return c;
        }";
    for compiler in ["--with dxc", "--with glslang"] {
        expect("a.hlsl", code, compiler).says("use `[unroll]`");
        expect("a.hlsl", &code.replace("[loop]", "[unroll]").replace("breaks 12205", ""), compiler);
    }
}

#[test]
fn each_rule_through_slangc() {
    if lacks(&["slangc"]) {
        return;
    }
    let code = r#"struct Material { Sampler2D video; Sampler2D layers[2]; Texture2D logo; SamplerState state; };
        ParameterBlock<Material> params;
        [shader("fragment")] float4 paint(float2 uv : TEXCOORD0, nointerpolation int index : INDEX) : SV_Target {
            float2 size;
            params.video.GetDimensions(size.x, size.y);
            float4 c = params.video.SampleLevel(0.5 / size, 0) + params.logo.Gather(params.state, uv);
            [ForceUnroll] for (int i = 0; i < 2; i++) c += params.layers[i].Sample(uv);
            c += params.layers[index].Sample(uv); // breaks 12205
            c += params.video.Load(0); // breaks 12207
            c += params.video.Gather(uv); // breaks 12206
            c += params.video.SampleLevel(uv, 0, int2(1, 0)); // breaks 10718
            return c;
        }
        [shader("vertex")] float4 place(float4 at : POSITION) : SV_Position { return at; }"#;
    for flags in ["-O0", "-O2", "-g2", "-emit-spirv-via-glsl"] {
        expect("a.slang", code, &format!("--ycbcr params.video --ycbcr layers -- {flags}")).says("`[ForceUnroll]`");
    }
}
