//! OpenGL ES drivers. Debian's Mesa and ANGLE move, so no test here needs a driver's bug: faults are injected.

use std::path::Path;

use serde_json::Value;

use crate::support::{Ran, chromacheck, folder, lacks, run, skip, stored_results, write};

const LLVMPIPE: &str = "--driver gles:llvmpipe";
const ANGLE: &str = "--driver angle --driver lavapipe";

const PLAYER: &str = "#extension GL_OES_EGL_image_external : require\nprecision mediump float;\nvarying vec2 at;\n\
    uniform samplerExternalOES video;\nuniform float opacity;\n\
    void main() { gl_FragColor = texture2D(video, at) * opacity; }\n";

fn in_folder(folder: &Path, line: &str) -> Ran {
    run(chromacheck().current_dir(folder).env("CFLAGS", "-O0").args(line.split(' ')))
}

fn results(folder: &Path) -> Vec<Value> {
    stored_results(&folder.join("out"))["results"].as_array().unwrap().clone()
}

/// Whether `setup` has yet to install the driver, in which case the test is skipped.
fn lacks_driver(name: &str) -> bool {
    static DOCTOR: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| run(chromacheck().arg("doctor")).stdout);
    let is_missing = !DOCTOR.lines().any(|it| it.trim_start().starts_with(name) && it.contains(", driver "));
    if is_missing {
        skip(&format!("{name} is missing; scripts/test installs it"));
    }
    is_missing || lacks(&["glslang", "lavapipe"])
}

/// A case that draws `colour`, an expression of `video` and `uv`.
fn case(name: &str, colour: &str, keys: &str) -> String {
    format!(
        "name: {name}\ncompilers: glslang\noutput: rgba\n{keys}\nshader:\n  language: glsl\n  source: |\n    \
         #version 300 es\n    #extension GL_OES_EGL_image_external_essl3 : require\n    precision highp float;\n    \
         uniform highp samplerExternalOES video;\n    in vec2 uv;\n    out vec4 colour;\n    \
         void main() {{ colour = {colour}; }}\n"
    )
}

#[test]
fn a_sample_of_the_suite_is_green_under_the_baselines() {
    for (name, driver) in [("gles:llvmpipe", LLVMPIPE), ("angle", ANGLE)] {
        if lacks_driver(name) {
            return;
        }
        let folder = folder();
        let tests = "-t nv12-.*/bt709-narrow-cosited-linear$ -t formats/.*/(yv12|yuyv422|yuv420p10)-";
        let ran = in_folder(folder.path(), &format!("run --suite gles {driver} {tests} --out out"));
        // With a newer driver there is no baseline, and its faults rightly make the run red.
        assert!(ran.code == Some(0) || (ran.code == Some(1) && !ran.stdout.contains("embedded")), "{ran:?}");
        let all = results(folder.path());
        assert!(all.iter().all(|it| it["status"] != "error"), "{}", ran.stdout);
        assert!(all.iter().filter(|it| it["status"] == "pass").count() > 30, "{}", ran.stdout);
        assert_eq!(stored_results(&folder.path().join("out"))["environment"]["devices"][0]["api"], "gles");
    }
}

#[test]
fn what_is_left_to_the_driver_is_reported_and_a_wrong_picture_fails() {
    if lacks_driver("gles:llvmpipe") || lacks_driver("angle") {
        return;
    }
    let folder = folder();
    let cases = [
        case("plain", "texture(video, uv)", ""),
        case("red", "vec4(texture(video, uv).r, 0.0, 0.0, 1.0)", ""),
        case("shifted", "texture(video, uv + vec2(0.25 / 64.0, 0.0))", ""),
        case("invalid", "textureLod(video, uv, 0.0)", ""),
    ];
    write(folder.path(), "a.yaml", cases.join("---\n"));
    for driver in [LLVMPIPE, ANGLE] {
        in_folder(folder.path(), &format!("run a.yaml {driver} --out out")).exits(1);
        let all = results(folder.path());
        let of = |name: &str| all.iter().find(|it| it["build"] == format!("a/{name}/glslang")).unwrap();
        assert_eq!(["plain", "red", "shifted"].map(|name| &of(name)["status"]), ["pass", "fail", "fail"]);
        assert!(of("plain")["warnings"].to_string().contains("lawfully departs"), "{}", of("plain"));
        for name in ["red", "shifted", "invalid"] {
            assert!(of(name)["status"] != "pass" && of(name)["blame"] != "driver", "{}", of(name));
        }
    }
}

#[test]
fn with_no_driver_it_says_how_to_get_one() {
    let folder = folder();
    let bare = |line: &str| {
        let arguments = line.split(' ').chain(["--allow-missing-compilers"]);
        run(chromacheck().current_dir(&folder).env("CHROMACHECK_TOOLCHAIN", folder.path()).args(arguments))
    };
    bare("run --suite gles --driver gles:llvmpipe").exits(2).says("chromacheck setup gles");
    bare("run --suite gles --driver gles:lvmpipe").exits(2).says("did you mean `llvmpipe`?");
    if !lacks(&["lavapipe"]) {
        in_folder(folder.path(), "run --suite gles --driver angle:. --driver lavapipe").exits(2).says("libEGL");
    }
}

#[test]
fn check_runs_a_shader_on_both_apis() {
    if lacks_driver("gles:llvmpipe") {
        return;
    }
    let folder = folder();
    write(folder.path(), "a.frag", PLAYER);
    let line = format!("check a.frag --set opacity=1 --size 16x16 --driver lavapipe {LLVMPIPE} --out out");
    let ran = in_folder(folder.path(), &line).exits(0).says("OpenGL ES on llvmpipe");
    assert!(!ran.stdout.contains("differs"), "{}", ran.stdout);
    assert_eq!(results(folder.path()).iter().filter(|it| it["status"] == "pass").count(), 2);
}

#[test]
fn lint_warns_an_external_sampler_of_the_faults_of_opengl_es_alone() {
    if lacks(&["glslang"]) {
        return;
    }
    let folder = folder();
    let projective = PLAYER.replace("texture2D(video, at)", "texture2DProj(video, vec3(at, 2.0))");
    write(folder.path(), "plain.frag", PLAYER);
    write(folder.path(), "external.frag", &projective);
    write(folder.path(), "ordinary.frag", projective.replace("samplerExternalOES", "sampler2D"));
    in_folder(folder.path(), "lint plain.frag ordinary.frag --deny").exits(0);
    let ran = in_folder(folder.path(), "lint external.frag --deny").exits(1).says("external.frag:6:");
    let ran = ran.says("OpenGL ES allows that, but ANGLE on NVIDIA");
    assert!(!ran.stdout.contains("but NVIDIA"), "{}", ran.stdout);
}

#[test]
fn a_reproducer_in_c_passes_and_fails_as_recorded() {
    if lacks_driver("gles:llvmpipe") || lacks_driver("angle") || lacks(&["make", "cc"]) {
        return;
    }
    let folder = folder();
    let keys = "frame: {size: 16x16}";
    let cases = [case("right", "texture(video, uv)", keys), case("wrong", "texture(video, uv).bgra", keys)];
    write(folder.path(), "a.yaml", cases.join("---\n"));
    for (number, driver) in [LLVMPIPE, ANGLE].into_iter().enumerate() {
        in_folder(folder.path(), &format!("run a.yaml {driver} --out out")).exits(1);
        for (name, outcome) in [("right", "passes"), ("wrong", "draws wrong pixels")] {
            let line = format!("repro out a/{name} --no-shrink --verify {driver} --out {name}{number}");
            in_folder(folder.path(), &line).exits(0).says(&format!("Verified: the reproducer {outcome}"));
        }
    }
}

#[test]
fn a_build_with_later_compilers_is_skipped_since_the_driver_would_not_run_them() {
    if lacks_driver("gles:llvmpipe") || lacks(&["spirv-cross"]) {
        return;
    }
    let folder = folder();
    let steps = "compilers: [glslang, {name: glslang, then: [spirv-cross, glslang]}]";
    write(folder.path(), "a.yaml", case("a", "texture(video, uv)", "").replace("compilers: glslang", steps));
    in_folder(folder.path(), &format!("run a.yaml {LLVMPIPE} --out out")).exits(0).says("later steps have no part");
}
