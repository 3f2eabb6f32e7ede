//! A build of several steps: its blame, its mistakes, and its way through packs, reproducers and bisection.

use super::{ALL, assert_blamed, command, result};
use crate::support::{PLAIN_CASE, find, folder, lacks, write, write_script};

fn case(compilers: &str) -> String {
    let plain = PLAIN_CASE.lines().filter(|line| !line.starts_with("compilers:")).collect::<Vec<_>>().join("\n");
    format!("{plain}\ncompilers: {compilers}\n")
}

/// A SPIRV-Cross that edits what it writes with `sed`.
fn faulty_translator(folder: &std::path::Path, name: &str, edit: &str) {
    let real = find("spirv-cross").unwrap();
    let body = format!(
        "'{}' \"$@\" || exit\nfor last; do :; done\n[ ! -f \"$last\" ] || sed -i '{edit}' \"$last\"",
        real.display()
    );
    write_script(folder, name, &body);
}

#[test]
fn blame_names_the_step_here_and_from_a_pack() {
    if lacks(&ALL) || lacks(&["swiftshader"]) {
        return;
    }
    let folder = folder();
    faulty_translator(folder.path(), "swapping", "s/uv);/uv).bgra;/");
    faulty_translator(folder.path(), "garbling", "s/texture(/textur(/");
    let builds = "
      - {name: glslang, label: sound, then: [spirv-cross, glslang], spirv_opt: -O}
      - {name: glslang, label: swapped, then: [spirv-opt -O, spirv-cross@swapping, glslang, spirv-opt -O]}
      - {name: glslang, label: garbled, then: [spirv-cross@garbling, glslang]}
      - {name: glslang, label: split, then: [spirv-cross --hlsl, dxc]}
      - {name: glslang, label: mistyped, then: [spirv-cross, glslang --no-such-flag]}";
    write(folder.path(), "a.yaml", case(builds));
    let own = "--compiler spirv-cross@swapping=swapping --compiler spirv-cross@garbling=garbling -t 'glslang.\\w+/'";
    command(folder.path(), &format!("pack a.yaml {own} --out a.pack")).exits(0);
    for cases in [&format!("a.yaml {own}"), "a.pack"] {
        command(folder.path(), &format!("run {cases} --driver lavapipe --out out")).exits(1);
        let result = |label| result(&folder.path().join("out"), &format!("a/glslang+{label}"));
        assert_eq!(result("sound")["status"], "pass");
        assert_blamed(&result("swapped"), "fail", "compiler", "but right before `spirv-cross@swapping then glslang`");
        assert_blamed(&result("split"), "fail", "compiler", "it breaks none before `spirv-cross --hlsl then dxc`");
        assert_blamed(&result("mistyped"), "fail", "shader", "in step 3 of 3, `glslang --no-such-flag`");
        let garbled = result("garbled");
        assert_blamed(&garbled, "fail", "compiler", "in step 3 of 3, `glslang`");
        let message = garbled["message"].as_str().unwrap();
        assert!(
            message.contains("= textur(") && message.contains("rejects what `spirv-cross@garbling` wrote"),
            "{message}"
        );
    }
}

#[test]
fn steps_that_do_not_fit_together_are_refused() {
    let folder = folder();
    for (compilers, message) in [
        ("spirv-cross", "spirv-cross is a later step"),
        ("{name: glslang, then: spirv-cross}", "the last step writes glsl"),
        ("{name: glslang, then: [spirv-cross, dxc]}", "the step `dxc` does not take glsl"),
        ("{name: glslang, then: [spirv-cross, spirv-opt -O]}", "the step `spirv-opt -O` does not take glsl"),
        ("{name: glslang, then: [spirv-cross --msl, glslang]}", "`--msl` has spirv-cross write something other"),
        ("{name: glslang, then: spirv-cros}", "did you mean `spirv-cross`"),
        ("{name: glslang, then: spirv}", "is no step"),
        ("{name: glslang, then: ' '}", "a step starts with a program"),
    ] {
        write(folder.path(), "a.yaml", case(compilers));
        command(folder.path(), "list a.yaml").exits(2).says(message);
    }
}

#[test]
fn bisect_finds_the_translator_that_went_bad() {
    if lacks(&ALL) {
        return;
    }
    let folder = folder();
    faulty_translator(folder.path(), "new", "s/uv);/uv).bgra;/");
    write(folder.path(), "a.yaml", case("{name: glslang, then: [spirv-cross, glslang]}"));
    command(folder.path(), "bisect a.yaml --driver lavapipe --compilers spirv-cross spirv-cross=new")
        .exits(0)
        .says("The first bad build is spirv-cross=new");
    command(folder.path(), "list a.yaml --compiler spirv-cross@new=new").says("+spirv-cross+glslang+spirv-cross@new/");
}

#[test]
fn a_reproducer_runs_every_step_and_names_the_one_at_fault() {
    if lacks(&ALL) || lacks(&["make"]) {
        return;
    }
    let folder = folder();
    let builds = [
        ("constructs/expect-assume/required/glslang+cross-glsl", "spirv-cross: "),
        ("constructs/query-size/hlsl/clang", "clang: invalid SPIR-V"),
        ("wgsl/planes/function-array-element/naga", "naga: invalid SPIR-V"),
    ];
    let only = builds.map(|(build, _)| format!("-t ^{}/", build.replace('+', "."))).join(" ");
    command(folder.path(), &format!("run --suite experimental --driver lavapipe --out out {only}")).exits(0);
    for (build, title) in builds {
        let name = result(&folder.path().join("out"), build)["name"].as_str().unwrap().to_owned();
        command(folder.path(), &format!("repro out {name} --out bug --verify")).exits(0);
        let report = std::fs::read_to_string(folder.path().join("bug/REPORT.md")).unwrap();
        assert!(report.lines().next().unwrap().contains(title), "{report}");
    }
}

#[test]
fn check_follows_each_compiler_with_its_steps_and_saves_them() {
    if lacks(&ALL) {
        return;
    }
    let folder = folder();
    let shader = "#version 450
        layout(binding = 0) uniform sampler2D video;
        layout(binding = 1) uniform Settings { float gain; };
        layout(location = 0) in vec4 tint;
        layout(location = 3) in vec2 uv;
        layout(location = 0) out vec4 colour;
        void main() { colour = texture(video, uv) * tint * gain; }";
    write(folder.path(), "a.frag", shader);
    let line = "check a.frag --with glslang --driver lavapipe --set gain=1 --then 'spirv-cross --hlsl' --then dxc";
    command(folder.path(), line).exits(1).says("SPIRV-Cross writes `video` in HLSL").says("combining by spirv-opt");
    let cured = format!("{line} --then 'spirv-opt --convert-to-sampled-image -O' --output rgba --save-case a.yaml");
    command(folder.path(), &cured).exits(0);
    command(folder.path(), "run a.yaml --driver lavapipe").exits(0).says("spirv-cross 1.4");
}
