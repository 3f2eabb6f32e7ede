//! SPIRV-Cross's Metal conversion on the CPU: the stand-in, the suite and the findings' reproducer.

use std::path::PathBuf;
use std::process::Command;

use super::*;
use crate::support::{find, lacks, stored_results, write_script};

const NEEDED: [&str; 4] = ["glslang", "clang", "spirv-cross", "ld"];

/// The folder of a package that `setup` has installed.
fn installed(package: &str) -> PathBuf {
    run(chromacheck().args(["setup", "--quiet", "--print-paths", package])).exits(0).stdout.trim().into()
}

fn run_suite(arguments: &[&str]) -> (Ran, Value) {
    let folder = folder();
    let ran = run(chromacheck().current_dir(&folder).args(["run", "--suite", "metal", "--out", "out"]).args(arguments));
    (ran.exits(0), stored_results(&folder.path().join("out")))
}

fn verdicts(stored: &Value) -> Vec<String> {
    stored["results"].as_array().unwrap().iter().map(verdict).collect()
}

#[test]
fn the_stand_in_samples_an_rgba_texture_as_the_reference_says() {
    if lacks(&NEEDED) {
        return;
    }
    assert_eq!(verdicts(&run_suite(&["-t", "^metal/stand-in/"]).1), ["pass"; 12]);
}

#[test]
fn nothing_is_judged_by_a_stand_in_that_samples_wrongly() {
    if lacks(&NEEDED) {
        return;
    }
    let folder = folder();
    let shifting = "[ ! -e metal_stdlib ] || sed -i 's/u - 0.5/u - 0.4/g' metal_stdlib";
    let clang = write_script(
        folder.path(),
        "clang",
        &format!("{shifting}\nexec '{}' \"$@\"", find("clang").unwrap().display()),
    );
    let (ran, results) =
        run_case(&glsl(SAMPLE), &["--driver", "metal", "--compiler", &format!("clang={}", clang.display())]);
    ran.exits(2).says("the stand-in for Metal fails an ordinary RGBA texture").says("pixels are wrong");
    assert!(results.is_empty());
}

#[test]
fn a_sample_of_the_suite_is_as_its_baseline_says_and_names_no_apple_device() {
    if lacks(&NEEDED) {
        return;
    }
    let (ran, stored) = run_suite(&["--fraction", "7"]);
    ran.says("No Apple device drew");
    assert!(stored["run"]["notes"].to_string().contains("No Apple device drew"));
    let verdicts = verdicts(&stored);
    let (passes, failures): (Vec<_>, Vec<_>) = verdicts.iter().partition(|it| *it == "pass");
    assert!(passes.len() > 20 && failures.len() > 5, "{verdicts:?}");
    assert!(failures.iter().all(|it| it.starts_with("fail") && it.ends_with("driver")), "{failures:?}");
}

#[test]
fn lavapipe_passes_what_spirv_cross_fails() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let (_, stored) =
        run_suite(&["--driver", "lavapipe", "-t", "/(420|422)/.*-cosited-linear(/|$)", "-t", "/array/.*/nv12"]);
    assert_eq!(verdicts(&stored), ["pass"; 11]);
}

#[test]
fn an_array_of_samplers_is_refused_and_what_the_stand_in_lacks_is_a_skip() {
    if lacks(&NEEDED) {
        return;
    }
    let array = glsl("colour = texture(video[1], uv);").replace("sampler2D video", "sampler2D video[2]");
    for (case, expected, words) in [
        (array, "fail driver", "video[1]Plane1"),
        (glsl("colour = textureGrad(video, uv, dFdx(uv), dFdy(uv));"), "skip", "undeclared identifier 'dfdx'"),
        (glsl(SAMPLE) + "frame: {source: plane-copy}", "skip", "lacks the source `plane-copy`"),
        (glsl(SAMPLE) + "pipeline: cached", "skip", "lacks other ways to build a pipeline"),
    ] {
        let (_, results) = run_case(&case, &["--driver", "metal", "--allow-empty"]);
        assert_eq!(verdict(&results[0]), expected, "{case}");
        assert!(text(&results[0], "message").contains(words), "{results:?}");
    }
}

#[test]
fn a_failure_is_shrunk_and_its_report_says_where_it_ran() {
    if lacks(&NEEDED) {
        return;
    }
    let folder = folder();
    write(folder.path(), "case.yaml", glsl(SAMPLE) + "frame: {size: 16x16}");
    run_in(folder.path(), &["case.yaml", "--driver", "metal"]).0.exits(1);
    let ran = run(chromacheck().current_dir(&folder).args(["repro", "out", "case", "--out", "bug"])).exits(0);
    assert!(!ran.stdout.contains("Not shrunk"), "{}", ran.stdout);
    assert!(
        std::fs::read_to_string(folder.path().join("bug/REPORT.md")).unwrap().contains("No Apple device drew this")
    );
}

#[test]
fn the_reproducer_prints_what_the_manual_shows() {
    if lacks(&NEEDED) || lacks(&["cc"]) {
        return;
    }
    let (folder, glslang) = (folder(), find("glslang").unwrap());
    let path = format!("{}:{}", glslang.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut command = Command::new(repository("harness/metal/reproducer/run"));
    command
        .arg(installed("spirv-cross"))
        .env("CLANG", find("clang").unwrap())
        .env("PATH", path)
        .env("TMPDIR", folder.path());
    let ran = run(&mut command).exits(1).says("videos[1]Plane1").says("does not compile");
    let rows = |name: &str| -> Vec<String> {
        let numbers = ran.stdout.lines().filter_map(|line| line.trim().strip_prefix(name));
        numbers.map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
    };
    let (specified, drawn) = (rows("Vulkan"), rows("SPIRV-Cross"));
    assert_eq!((drawn.len(), &specified[0]), (5, &drawn[0]), "the control is right");
    let manual = std::fs::read_to_string(repository("docs/metal.md")).unwrap();
    for (specified, drawn) in specified.iter().zip(&drawn).skip(1) {
        assert!(manual.contains(&format!("| {specified} | {drawn} |")), "{specified} | {drawn}");
    }
}
