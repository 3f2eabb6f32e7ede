//! What a shader is given: values, the search for neutral ones, vertex attributes, and a buffer to write to.

use tempfile::TempDir;

use crate::support::{Ran, chromacheck, folder, lacks, run, write};

struct Project(TempDir);

impl Project {
    fn with(name: &str, code: &str) -> Self {
        Self(folder()).and(name, code)
    }

    /// `s.frag`, which has `video`, `uv`, the sample `c`, and the result `o`.
    fn fragment(declarations: &str, body: &str) -> Self {
        let ends = "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 o;";
        let video = "layout(binding = 0) uniform sampler2D video;";
        let main = format!("void main() {{ vec4 c = texture(video, uv); {body} }}");
        Self::with("s.frag", &format!("#version 450\n{ends}\n{video}\n{declarations}\n{main}\n"))
    }

    fn and(self, name: &str, contents: &str) -> Self {
        write(self.0.path(), name, contents);
        self
    }

    fn run(&self, line: &str) -> Ran {
        let words = shell_words::split(line).unwrap();
        run(chromacheck().current_dir(&self.0).arg(&words[0]).args(["--driver", "lavapipe"]).args(&words[1..]))
    }

    fn check(&self, options: &str) -> Ran {
        self.run(&format!("check s.frag --with glslang --ycbcr video {options}"))
    }
}

/// The rest of the line that holds `label`, or nothing.
fn after<'a>(ran: &'a Ran, label: &str) -> &'a str {
    ran.stdout.lines().find_map(|line| Some(line.split_once(label)?.1)).unwrap_or_default()
}

fn assumed(ran: &Ran) -> String {
    after(ran, "assumed, to show it: ").replace("--set ", "").replace('\'', "")
}

fn pushed(members: &str) -> String {
    format!("layout(push_constant) uniform P {{ {members} }};")
}

#[test]
fn only_the_values_that_it_takes_to_show_the_video_are_assumed() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let texture = |kind: &str, name: &str| format!("layout(binding = 1) uniform {kind} {name};");
    let curve =
        "o = vec4(texture(t, vec2(c.r, 0.5)).r, texture(t, vec2(c.g, 0.5)).g, texture(t, vec2(c.b, 0.5)).b, 1);";
    let rows = [
        (pushed("float bias, fade;"), "o = c + bias * (1.0 - fade);", ""),
        (pushed("float a, b, d, e;"), "o = mix(c * a * b + d, vec4(1), e);", "a=1 b=1"),
        (pushed("float r, g, b;"), "o = vec4(c.r * r, c.g * g, c.b * b, 1);", "r=1 g=1 b=1"),
        (pushed("vec2 a, b;"), "o = texture(video, uv * a + b);", "a=1,1"),
        (pushed("float x, y;"), "o = texture(video, (uv - 0.5) * vec2(x, y) + 0.5);", "x=1 y=1"),
        (pushed("vec4 st;"), "o = texture(video, uv * st.xy + st.zw);", "st=1,1,0,0"),
        (pushed("mat3x2 m;"), "o = texture(video, m * vec3(uv, 1));", "m=identity"),
        (pushed("vec2 size;"), "o = texture(video, gl_FragCoord.xy / size);", "size=64,64"),
        (pushed("int invert, on; float k;"), "o = on == 1 ? (invert == 1 ? 1.0 - c : c) * k : vec4(0);", "on=1 k=1"),
        ("layout(constant_id = 3) const bool on = false;".into(), "o = on ? c : vec4(0);", "on=1"),
        (texture("sampler3D", "t"), "o = texture(t, c.rgb);", "t=identity"),
        (texture("sampler2D", "t"), curve, "t=identity"),
        (texture("sampler2D", "t"), "vec4 top = texture(t, uv); o = mix(c, top, top.a);", "t=0,0,0,0"),
    ];
    for (declarations, body, wanted) in rows {
        let ran = Project::fragment(&declarations, body).check("").exits(0);
        assert_eq!(assumed(&ran), wanted, "{body}\n{}", ran.stdout);
    }
}

#[test]
fn a_shader_that_no_value_helps_is_inconclusive_and_names_what_is_unset() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let declarations = pushed("float gain[4]; int mode, idle;") + "layout(location = 1) flat in float fade;";
    let project = Project::fragment(&declarations, "o = mode == 7 ? c * gain[0] * gain[2] * fade : vec4(0);");
    let ran = project.check("--set gain[0]=1").exits(1).says("INCONCLUSIVE");
    assert_eq!((after(&ran, "Not set: "), &*assumed(&ran)), ("gain[2], mode, fade", ""));
    assert_eq!(assumed(&project.check("--set gain=1 --set mode=7").exits(0)), "fade=1");
}

#[test]
fn a_saved_case_keeps_what_was_assumed_apart_from_what_was_given() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let declarations = pushed("float fade, bias;") + "layout(binding = 1) uniform sampler1D lut;";
    let body = "o = vec4(texture(lut, c.r).r, texture(lut, c.g).g, texture(lut, c.b).b, 1) * fade + bias;";
    let project = Project::fragment(&declarations, body);
    project.check("--set lut=identity --save-case s.yaml").exits(0).says("still not set: bias");
    let saved = std::fs::read_to_string(project.0.path().join("s.yaml")).unwrap();
    assert!(saved.contains("values:\n  lut: identity\nassumed:\n  fade: [1"), "{saved}");
    project.run("run s.yaml").exits(0);
    project.check("--set fade=identity").exits(2).says("only a matrix or a look-up table can be `identity`");
    let project = project.and("twice.yaml", &saved.replace("values:", "values:\n  fade: 2"));
    project.run("run twice.yaml").exits(2).says("`fade` is in `values`, so take it out of `assumed`");
}

#[test]
fn the_vertex_stages_values_are_searched_too() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let vertex = "#version 450
        layout(location = 0) in vec2 position; layout(location = 1) in vec2 texCoord; layout(location = 2) in float zoom;
        layout(location = 0) out vec2 uv; layout(push_constant) uniform P { vec2 scale, shift; };
        void main() { uv = texCoord * zoom; gl_Position = vec4(position * scale + shift, 0, 1); }";
    let ran = Project::fragment("", "o = c;").and("s.vert", vertex).check("--vertex s.vert").exits(0);
    assert_eq!((&*assumed(&ran), after(&ran, "still not set: ")), ("scale=1,1 zoom=1", "shift"));
    ran.says("the specification's arithmetic");
}

#[test]
fn an_assumed_value_reaches_every_compiler() {
    if lacks(&["glslang", "dxc", "slangc", "lavapipe"]) {
        return;
    }
    let code = "[[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
        [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState videoSampler;
        struct Look { float gain; }; [[vk::binding(1)]] cbuffer Settings { Look look; };
        struct In { float2 uv : TEXCOORD0; float fade : FADE; };
        float4 main(In given) : SV_Target { return video.Sample(videoSampler, given.uv) * given.fade * look.gain; }";
    let ran = Project::with("s.hlsl", code).run("check s.hlsl --with glslang,dxc,slangc");
    assert_eq!(assumed(&ran), "look.gain=1 fade=1", "{ran:?}");
    assert!(!ran.stdout.contains("unknown name") && ran.stdout.contains("same as"), "{ran:?}");
}

#[test]
fn names_survive_a_flag_that_strips_them() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let declarations = "layout(binding = 1) uniform B { float pad, a; } block; layout(location = 1) in float b;
        layout(push_constant) uniform P { float d; } pushed; layout(constant_id = 0) const float e = 0;";
    let project = Project::fragment(declarations, "o = c * block.a * b * pushed.d * e;");
    for member in ["block.a", "_m1"] {
        let ran = project.check(&format!("--set {member}=1 --set b=1 --set pushed.d=1 --set e=1 -- -g0")).exits(0);
        assert_eq!(assumed(&ran.says("the specification's arithmetic")), "");
    }
    assert_eq!(assumed(&project.check("-- -g0").exits(0)), "e=1 a=1 d=1 b=1");
}

impl Project {
    /// The reproducer of the test that was last run builds, and agrees that it passes.
    fn reproduces(&self) {
        self.run("repro chromacheck-results glslang --out repro --verify").exits(0).says("Verified");
    }
}

#[test]
fn integer_attributes_reach_the_vertex_stage_and_its_reproducer() {
    if lacks(&["glslang", "lavapipe", "cc", "make"]) {
        return;
    }
    let vertex = "#version 450
        layout(location = 0) in ivec2 position; layout(location = 1) in vec2 texCoord; layout(location = 2) in uint colour;
        layout(location = 3) in ivec2 key; layout(location = 0) out vec2 uv; layout(location = 1) out vec4 tint;
        void main() {
            uv = texCoord; gl_Position = vec4(position, 0, 1);
            tint = key == ivec2(-3, 70000) ? unpackUnorm4x8(colour) : vec4(0);
        }";
    let project = Project::fragment("layout(location = 1) in vec4 tint;", "o = c * tint;").and("s.vert", vertex);
    let ran = project.check("--vertex s.vert --set key=-3,70000 --validation").exits(0);
    assert_eq!(assumed(&ran.says("the specification's arithmetic")), "colour=4294967295");
    project.reproduces();
}

/// `s.comp` and its case. `store` has the sample `c` of pixel `i` of `n`.
fn storing(members: &str, store: &str, keys: &str) -> Project {
    let code = format!(
        "#version 450
        layout(local_size_x = 8, local_size_y = 8) in;
        layout(binding = 0) uniform sampler2D video; layout(binding = 1) buffer Out {{ {members} }};
        void main() {{
            ivec2 size = textureSize(video, 0), at = ivec2(gl_GlobalInvocationID.xy);
            if (any(greaterThanEqual(at, size))) return;
            vec4 c = texture(video, (vec2(at) + 0.5) / vec2(size));
            int i = at.y * size.x + at.x, n = size.x * size.y;
            {store}
        }}"
    );
    let case = format!("shader: {{file: s.comp}}\ncompilers: [glslang]\nframe: {{size: 20x12}}\n{keys}\n");
    Project::with("s.comp", &code).and("s.yaml", &case)
}

#[test]
fn a_picture_in_a_storage_buffer_is_judged() {
    if lacks(&["glslang", "lavapipe", "cc", "make"]) {
        return;
    }
    let planar = "for (int k = 0; k < 3; k++) t[k * n + i] = c[k] * gain;";
    let rows = [
        ("vec4 t[];", "t[i] = c;", "sampler: {model: [bt601, bt709]}", 0, "2 pass"),
        ("vec3 t[240];", "t[i] = c.rgb;", "descriptors: buffer", 0, "1 pass"),
        ("float t[];", "for (int k = 0; k < 3; k++) t[3 * i + k] = c[k];", "values: {t: rgb}", 0, "1 pass"),
        ("float t[];", "for (int k = 0; k < 4; k++) t[4 * i + k] = c[k];", "values: {Out: rgba}", 0, "1 pass"),
        ("vec4 t[];", "t[i] = c;", "inject: {sampler: {model: bt601}}", 1, "BT.601"),
        ("vec4 t[];", "if (i < 0) t[i] = c;", "", 1, "not-written"),
        ("vec4 t[100];", "t[i] = c;", "", 2, "holds 100 pixels, and the target is 20x12"),
        ("float gain, t[];", planar, "", 2, "--set t=planar, rgb or rgba"),
    ];
    for (members, store, keys, code, words) in rows {
        storing(members, store, keys).run("run s.yaml --validation").exits(code).says(words);
    }
    let project = storing("float gain, t[];", planar, "");
    let ran = project.run("check s.comp --with glslang --set t=planar").exits(0);
    assert_eq!(assumed(&ran.says("the specification's arithmetic")), "gain=1");
    project.reproduces();
}

#[test]
fn a_shader_that_numbers_its_pixels_gets_an_invocation_for_each() {
    if lacks(&["dxc", "slangc", "lavapipe"]) {
        return;
    }
    let code = "#ifdef __SLANG_COMPILER__
        [[vk::binding(0)]] Sampler2D video;
        #define SAMPLE(uv) video.SampleLevel(uv, 0)
        #else
        [[vk::combinedImageSampler]] [[vk::binding(0)]] Texture2D video;
        [[vk::combinedImageSampler]] [[vk::binding(0)]] SamplerState state;
        #define SAMPLE(uv) video.SampleLevel(state, uv, 0)
        #endif
        [[vk::binding(1)]] RWStructuredBuffer<float4> pixels;
        [numthreads(64, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
            pixels[id.x] = SAMPLE((float2(id.x % 64, id.x / 64) + 0.5) / 64);
        }";
    let ran = Project::with("s.hlsl", code).run("check s.hlsl --stage compute --with dxc,slangc").exits(0);
    ran.says("the specification's arithmetic").says("same as");
}
