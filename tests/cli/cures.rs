//! The cures that `check` offers, and the causes that it names.

use std::path::Path;
use std::process::Command;

use crate::support::{Ran, chromacheck, find, folder, lacks, run, stored_results, write};

const GLSL: &str = "#version 450\nlayout(location = 0) in vec2 uv;\nlayout(location = 0) out vec4 colour;\n";
const MAIN: &str = "float4 main(float2 uv : TEXCOORD0) : SV_Target";
const COMBINED: &str = "[[vk::combinedImageSampler]]";

fn command(folder: &Path, line: &str) -> Command {
    let mut command = chromacheck();
    command.current_dir(folder).args(shell_words::split(line).unwrap());
    command
}

fn check_command(folder: &Path, line: &str) -> Command {
    command(folder, &format!("check --out out --driver lavapipe --size 16x16 {line}"))
}

fn check(folder: &Path, line: &str) -> Ran {
    run(&mut check_command(folder, line))
}

/// The rest of the first line that begins so.
#[track_caller]
fn after<'a>(ran: &'a Ran, start: &str) -> &'a str {
    let found = ran.stdout.lines().find_map(|line| line.trim().strip_prefix(start));
    found.unwrap_or_else(|| panic!("no `{start}` in:\n{}\n{}", ran.stdout, ran.stderr))
}

/// Applies the first cure, by the command that is printed.
fn apply(folder: &Path, ran: &Ran) {
    run(Command::new("sh").current_dir(folder).args(["-c", after(ran, "apply with: ")])).exits(0);
}

fn glslang(folder: &Path, line: &str) {
    run(Command::new(find("glslang").unwrap()).current_dir(folder).args(line.split(' '))).exits(0);
}

#[test]
fn a_switch_reaches_every_element_of_a_specialized_array_or_is_not_offered() {
    if lacks(&["glslang", "lavapipe", "patch"]) {
        return;
    }
    let folder = folder();
    let code = "layout(constant_id = 0) const int COUNT = 2;\nlayout(binding = 0) uniform sampler2D videos[COUNT];\n\
                layout(push_constant) uniform P { int which; };\nvoid main() { colour = texture(videos[which], uv); }\n";
    write(folder.path(), "a.frag", format!("{GLSL}{code}"));
    check(folder.path(), "a.frag --with glslang").exits(1).says("No cure").says("give the most that it uses");
    let ran = check(folder.path(), "a.frag --with glslang --set COUNT=4").exits(1).says("`videos[0]` to `videos[3]`");
    apply(folder.path(), &ran);

    let case = |(count, which): (usize, usize)| {
        let others = (0..count).filter(|&other| other != which);
        let others = others.map(|it| format!(", {{image: '0:0[{it}]', frame: {{pattern: noise}}, shown: false}}"));
        format!(
            "name: {which}-of-{count}\nshader: {{file: a.frag}}\ncompilers: [glslang]\nycbcr: ['0:0[{which}]'{}]\n\
             values: {{COUNT: {count}, which: {which}}}\n",
            others.collect::<String>()
        )
    };
    write(folder.path(), "a.yaml", [(4, 0), (4, 1), (4, 2), (4, 3), (2, 1)].map(case).join("---\n"));
    run(&mut command(folder.path(), "run a.yaml --driver lavapipe")).exits(0).says("5 pass");
}

#[test]
fn a_cure_changes_no_byte_outside_its_edit_and_its_diff_applies() {
    if lacks(&["dxc", "slangc", "lavapipe", "patch"]) {
        return;
    }
    let text = |marks: &str, binding: u32| {
        format!(
            "// Vidéo\r\n#include \"note.h\"\r\n\t{marks}[[vk::binding(0, 0)]] Texture2D    video;  // größe\r\n\r\n\
             \t{marks}[[vk::binding({binding}, 0)]] SamplerState state;\r\n{MAIN} {{ return video.Sample(state, uv); }}"
        )
    };
    let latin_1 = |text: &str| text.chars().map(|c| c as u8).collect::<Vec<_>>();
    let utf_16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let with_mark = |text: &str| format!("\u{feff}{text}").into_bytes();
    let encodings: [fn(&str) -> Vec<u8>; 3] = [latin_1, with_mark, utf_16];
    for (number, encode) in encodings.into_iter().enumerate() {
        let folder = folder();
        let (before, cured) = (encode(&text("", 1)), encode(&text(&format!("{COMBINED} "), 0)));
        let shader = write(folder.path(), "my shaders/a.hlsl", &before);
        write(folder.path(), "my shaders/note.h", latin_1("// café\n"));
        let printed = check_command(folder.path(), "'my shaders/a.hlsl' --with dxc").output().unwrap().stdout;
        let ran = Ran { code: None, stdout: String::from_utf8_lossy(&printed).into_owned(), stderr: String::new() };
        assert_eq!(std::fs::read(folder.path().join(after(&ran, "saved as "))).unwrap(), cured);
        apply(folder.path(), &ran);
        assert_eq!(std::fs::read(&shader).unwrap(), cured);
        if number == 0 {
            let saved = std::fs::read(folder.path().join(after(&ran, "apply with: patch -p0 --binary < "))).unwrap();
            assert!(printed.windows(saved.len()).any(|it| it == saved), "the printed diff is the saved one");
            // slangc takes only UTF-8, in an include too.
            ran.says("one Sampler2D (slangc)").says("is deprecated");
            run(&mut command(folder.path(), "lint 'my shaders/a.hlsl' --with slangc")).exits(1).says("12203");
        }
    }
}

#[test]
fn a_pair_on_two_bindings_is_combined_in_spirv_and_its_sampler_still_serves_others() {
    if lacks(&["glslang", "spirv-opt", "lavapipe"]) {
        return;
    }
    let folder = folder();
    let pair = "layout(binding = 0) uniform texture2D video;\nlayout(binding = 1) uniform sampler state;\n";
    let plain = "void main() { colour = texture(sampler2D(video, state), uv); }";
    let shared = "layout(binding = 2) uniform texture2D logo;\n\
                  void main() { colour = texture(sampler2D(video, state), uv) * texture(sampler2D(logo, state), uv); }";
    for (code, flags, file, still_has_sampler) in
        [(plain, "-V --vn code", "a.h", false), (shared, "-V --target-env vulkan1.2", "a.spv", true)]
    {
        write(folder.path(), "a.frag", format!("{GLSL}{pair}{code}"));
        glslang(folder.path(), &format!("{flags} a.frag -o {file}"));
        let ran = check(folder.path(), &format!("{file} --ycbcr video")).exits(1).says("renders right");
        assert_eq!(ran.stdout.contains("`state`: sampler -> nothing"), !still_has_sampler, "{}", ran.stdout);
        check(folder.path(), &format!("{} --ycbcr video", after(&ran, "saved as "))).exits(0);
    }
}

#[test]
fn registers_that_collide_are_named_and_parted() {
    if lacks(&["dxc", "lavapipe", "patch"]) {
        return;
    }
    let pair = |mark| format!("{mark} Texture2D video : register(t0);\n{mark} SamplerState state : register(s0);\n");
    let copy = "RWTexture2D<float4> result : register(u0);\n[numthreads(8, 8, 1)] void main(uint2 id : SV_DispatchThreadID) \
                { result[id] = video.SampleLevel(state, (id + 0.5) / 16, 0); }\n";
    let tint =
        format!("cbuffer C : register(b0)\n{{ float gain; }};\n{MAIN} {{ return video.Sample(state, uv) * gain; }}\n");
    for (name, code) in
        [("a_cs.hlsl", pair(COMBINED) + copy), ("b.hlsl", pair(COMBINED) + &tint), ("c.hlsl", pair("") + &tint)]
    {
        let folder = folder();
        write(folder.path(), name, code);
        let line = format!("{name} --with dxc");
        let ran = check(folder.path(), &line).exits(1).says("collide on the binding 0:0").says("renders right");
        assert_eq!(stored_results(&folder.path().join("out"))["results"][0]["blame"], "shader");
        apply(folder.path(), &ran);
        check(folder.path(), &line).exits(0);
    }
}

#[test]
fn a_register_that_slangc_ignores_is_named_and_pinned() {
    if lacks(&["slangc", "lavapipe", "patch"]) {
        return;
    }
    let folder = folder();
    write(
        folder.path(),
        "a.slang",
        format!("Sampler2D video : register(t3) : register(s3);\n{MAIN} {{ return video.Sample(uv); }}\n"),
    );
    check(folder.path(), "a.slang --layout 0:2=combined").exits(1).says("does not fit");
    let ran = check(folder.path(), "a.slang --layout 0:3=combined").exits(1).says("did not use `video`'s register t3");
    apply(folder.path(), &ran);
    check(folder.path(), "a.slang --layout 0:3=combined").exits(0);
}

#[test]
fn a_build_line_chooses_its_compiler_and_no_cure_repeats_its_flag() {
    if lacks(&["glslang", "dxc", "lavapipe"]) {
        return;
    }
    let folder = folder();
    let pair = "Texture2D video : register(t0);\nSamplerState state : register(s0);\n";
    write(folder.path(), "a.hlsl", format!("{pair}{MAIN} {{ return video.Sample(state, uv); }}"));
    let line = "-- glslangValidator -D -V -S frag -e main --auto-sampled-textures a.hlsl -o a.spv";
    check(folder.path(), &format!("a.hlsl {line}")).exits(0).says("chooses glslang");
    run(&mut command(folder.path(), &format!("lint a.hlsl {line}"))).exits(0).says("no findings");
    run(&mut command(folder.path(), &format!("lint a.hlsl --with dxc {line}"))).exits(1).says("12203");
    let ran = check(folder.path(), &format!("a.hlsl --with glslang,dxc {line}")).exits(1);
    let ran = ran.says("the same source through glslang");
    assert!(ran.stdout.lines().all(|line| line.matches("--auto-sampled-textures").count() < 2), "{}", ran.stdout);
    assert!(!folder.path().join("a.spv").exists());
    check(folder.path(), "a.hlsl -- glslang --no-such-flag a.hlsl").exits(2).says("it does not compile");
}

#[test]
fn a_fetch_is_rendered_only_while_the_constants_keep_it_dead() {
    if lacks(&["glslang", "shaderc", "lavapipe"]) {
        return;
    }
    let folder = folder();
    let code = "layout(binding = 0) uniform sampler2D video;\nlayout(constant_id = 3) const bool exact = false;\n\
                void main() { if (exact) colour = texelFetch(video, ivec2(uv), 0); else colour = texture(video, uv); }";
    write(folder.path(), "a.frag", format!("{GLSL}{code}"));
    let was_drawn = || stored_results(&folder.path().join("out"))["results"][0]["max_error"].is_number();
    check(folder.path(), "a.frag --with glslang --set exact=0").exits(1).says("12207").says("dead with exact=0");
    assert!(was_drawn());
    // `-O` strips the constant's name.
    let ran = check(folder.path(), "a.frag --with shaderc --set exact=1 -- -O").exits(1).says("not rendered");
    assert!(!was_drawn() && !ran.stdout.contains("dead"), "{}", ran.stdout);
}

#[test]
fn the_vertex_stage_has_its_own_defines() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let folder = folder();
    let code = "#version 450\n#ifdef VERT\nlayout(location = 0) out vec2 uv;\n\
                void main() { uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2; gl_Position = vec4(uv * 2 - 1, 0, 1); }\n\
                #endif\n#ifdef FRAG\nlayout(location = 0) in vec2 uv;\nlayout(location = 0) out vec4 colour;\n\
                layout(binding = 0) uniform sampler2D video;\nvoid main() { colour = texture(video, uv); }\n#endif\n";
    write(folder.path(), "a.glsl", code);
    let with = |flags| {
        check(folder.path(), &format!("a.glsl --with glslang --vertex a.glsl --vertex-flags='{flags}' -- -DFRAG"))
    };
    with("-DVERT").exits(2).says("--vertex-flags=-UNAME");
    with("-UFRAG -DVERT").exits(0);
    with("glslang -V -S vert -DVERT a.glsl -o a.spv").exits(0);
}

#[test]
fn a_compile_error_with_a_known_cause_gets_the_cause_and_no_other_does() {
    if lacks(&["glslang", "dxc"]) {
        return;
    }
    let folder = folder();
    let hlsl =
        |declarations: &str, sample| format!("{}\n{MAIN} {{ return {sample}; }}", declarations.replace('@', COMBINED));
    let glsl = |declarations, sample| format!("{GLSL}{declarations}\nvoid main() {{ colour = {sample}; }}");
    let pair = "@ Texture2D video : register(t0); @ SamplerState state : register(s0);";
    let split = "layout(binding = 0) uniform texture2D video; layout(binding = 1) uniform sampler state;\n\
                 vec4 tap(sampler2D source) { return texture(source, uv); }";
    for (name, code, cause) in [
        (
            "a.hlsl",
            hlsl("@ Texture2D video; SamplerState state;", "video.Sample(state, uv)"),
            Some("only if both have it"),
        ),
        (
            "a.hlsl",
            hlsl(&pair.replace("video", "video[2]"), "video[0].Sample(state, uv)"),
            Some("cannot combine an array"),
        ),
        ("a.hlsl", hlsl("Sampler2D video;", "video.Sample(uv)"), Some("Slang's combined image sampler")),
        (
            "a.hlsl",
            hlsl(&format!("{pair} Texture2D logo : register(t1);"), "video.Sample(state, uv) * logo.Sample(state, uv)"),
            Some("cannot sample `logo` too"),
        ),
        ("a.hlsl", hlsl(pair, "video.Sample(state, vu)"), None),
        ("a.frag", glsl("uniform samplerExternalOES video;", "texture(video, uv)"), Some("OpenGL ES's way")),
        ("a.frag", glsl(split, "tap(sampler2D(video, state))"), Some("joined in the shader")),
        ("a.frag", glsl("// samplerExternalOES\nuniform samplr2D video;", "texture(video, uv)"), None),
    ] {
        write(folder.path(), name, &code);
        let with = if name == "a.hlsl" { "dxc" } else { "glslang" };
        let ran = run(&mut command(folder.path(), &format!("lint {name} --ycbcr video --with {with}"))).exits(2);
        assert_eq!(ran.stderr.contains("\ncause: "), cause.is_some(), "{code}\n{}", ran.stderr);
        ran.says(cause.unwrap_or_default());
    }
}

#[test]
fn an_empty_layout_gets_advice() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let folder = folder();
    write(
        folder.path(),
        "a.frag",
        format!("{GLSL}layout(binding = 0) uniform sampler2D video;\nvoid main() {{ colour = texture(video, uv); }}"),
    );
    write(folder.path(), "layout.yaml", "# nothing yet\n");
    check(folder.path(), "a.frag --with glslang --layout layout.yaml").exits(2).says("layout.yaml is empty");
}

#[test]
fn metal_and_other_targets_are_refused_and_nobody_is_blamed() {
    if lacks(&["glslang", "dxc", "slangc", "lavapipe"]) {
        return;
    }
    let folder = folder();
    write(folder.path(), "a.metal", "fragment half4 paint() { return 1; }");
    write(folder.path(), "metal.frag", "// Copied.\n#include <metal_stdlib>\nfragment half4 paint() { return 1; }");
    write(
        folder.path(),
        "a.hlsl",
        format!("#ifdef __METAL__\n#include <metal_stdlib>\n#endif\n{MAIN} {{ return 1; }}"),
    );
    write(folder.path(), "a.frag", format!("{GLSL}void main() {{}}"));
    for (file, compiler, flags, reason) in [
        ("a.metal", "glslang", "", "it is Metal source"),
        ("metal.frag", "glslang", "", "it is Metal source"),
        ("a.hlsl", "slangc", "-target wgsl", "`-target wgsl` has slangc write something other"),
        ("a.hlsl", "dxc", "-metal", "`-metal` has dxc"),
        ("a.frag", "glslang", "--target-env opengl", "`--target-env opengl` has glslang"),
    ] {
        let case = format!("shader: {{file: {file}}}\ncompilers: [{{name: {compiler}, flags: '{flags}'}}]\n");
        write(folder.path(), "a.yaml", case);
        for line in [format!("check {file} -- {flags}"), format!("lint {file} -- {flags}"), "run a.yaml".to_owned()] {
            let ran = run(&mut command(folder.path(), &line)).exits(2).says(reason);
            assert!(!ran.stdout.contains("blame"), "{}", ran.stdout);
        }
    }
}

#[test]
fn registers_that_collide_are_parted_in_a_conversion_by_hand() {
    if lacks(&["dxc", "lavapipe", "patch"]) {
        return;
    }
    let folder = folder();
    let code = format!(
        "Texture2D planeY : register(t0);\nTexture2D planeC : register(t1);\nSamplerState state : register(s0);\n\
         cbuffer Fade : register(b0) {{ float lift; }};\n{MAIN} {{\n    float y = planeY.Sample(state, uv).r + lift;\n\
         float2 c = planeC.Sample(state, uv).rg - 128.0 / 255;\n\
         return float4(y + 1.402 * c.y, y - 0.344136 * c.x - 0.714136 * c.y, y + 1.772 * c.x, 1);\n}}\n"
    );
    write(folder.path(), "a.hlsl", code);
    let line = "a.hlsl --with dxc --planes planeY,planeC --stream bt601,full";
    let ran = check(folder.path(), line).exits(1).says("a binding of its own for what collides").says("renders right");
    apply(folder.path(), &ran);
    check(folder.path(), line).exits(0);
}

#[test]
fn a_cure_of_an_include_says_so_and_leaves_its_other_users_as_they_were() {
    if lacks(&["dxc", "slangc", "lavapipe", "patch"]) {
        return;
    }
    for compiler in ["dxc", "slangc"] {
        let folder = folder();
        write(
            folder.path(),
            "common.h",
            "[[vk::binding(0)]] Texture2D image;\n[[vk::binding(1)]] SamplerState state;\n",
        );
        for name in ["video.hlsl", "sprite.hlsl"] {
            write(
                folder.path(),
                name,
                format!("#include \"common.h\"\n{MAIN} {{ return image.Sample(state, uv); }}\n"),
            );
        }
        let line = format!("video.hlsl --with {compiler}");
        let ran = check(folder.path(), &line).exits(1).says("it edits common.h, which other shaders may share");
        apply(folder.path(), &ran);
        check(folder.path(), &line).exits(0);
        // It still compiles, and still has its separate texture and sampler.
        run(&mut command(folder.path(), &format!("lint sprite.hlsl --with {compiler}"))).exits(1).says("12204");
    }
}
