//! Devices that build pipelines and draw nothing.
//!
//! Debian's Mesa moves, so no test here needs a driver's bug. A sampler that is not in the layout stands in for a lost
//! conversion, since no driver can compile in what it has not been told.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::shim::SHIM;
use crate::support::{PLAIN_CASE, Ran, chromacheck, find, folder, lacks, repository, run, stored_results, write};

const NO_PIXEL: &str = "No pixel was judged: pipelines were built, and nothing was drawn.";

/// A case whose shader draws `colour`, an expression of the sample `s`.
fn case(name: &str, colour: &str, keys: &str) -> String {
    format!(
        "name: {name}\ncompilers: glslang\n{keys}\nshader:\n  language: glsl\n  source: |\n    #version 450\n    \
         layout(binding = 0) uniform sampler2D video;\n    layout(location = 0) in vec2 uv;\n    \
         layout(location = 0) out vec4 colour;\n    void main() {{ vec4 s = texture(video, uv); colour = {colour}; }}\n"
    )
}

const UNTOLD: &str = "host: mutable-sampler";

fn in_folder(folder: &Path, line: &str) -> Ran {
    run(chromacheck().current_dir(folder).args(line.split(' ')))
}

fn results(folder: &Path) -> Vec<Value> {
    stored_results(&folder.join("out"))["results"].as_array().unwrap().clone()
}

/// A library that does nothing. With it as the shim, any driver only builds.
fn idle_shim(folder: &Path) -> PathBuf {
    let library = folder.join("idle.so");
    run(Command::new("cc").args(["-shared", "-o"]).arg(&library).arg(write(folder, "idle.c", "int idle;"))).exits(0);
    library
}

#[test]
fn smoke_runs_on_all_six_and_every_output_says_that_nothing_was_drawn() {
    if lacks(&["mesa", "glslang", "shaderc", "dxc", "slangc"]) {
        return;
    }
    let folder = folder();
    let ran = in_folder(folder.path(), "run --suite smoke --driver mesa --out out");
    // A driver may have a fault of its own, and then the run is rightly red.
    assert!(matches!(ran.code, Some(0 | 1)), "{ran:?}");
    assert_eq!(ran.stdout.lines().last(), Some(NO_PIXEL));
    assert!(!ran.stdout.split_whitespace().any(|word| word.trim_end_matches(',') == "pass"), "{}", ran.stdout);
    let all = results(folder.path());
    assert!(all.iter().all(|it| it["drawn"] == false && it["status"] != "error" && it["max_error"].is_null()));
    let plain = all.iter().filter(|it| it["build"] == "founding/glsl-sampler2d/glslang" && it["ending"] == "built");
    assert_eq!(plain.map(|it| it["device"].as_str()).collect::<HashSet<_>>().len(), 6);
    for (file, text) in [
        ("index.html", NO_PIXEL),
        ("junit.xml", "built, not drawn"),
        ("results.csv", "no pixel was judged"),
        ("device-0/next-baseline.txt", "# drawn: false"),
    ] {
        assert!(std::fs::read_to_string(folder.path().join("out").join(file)).unwrap().contains(text), "{file}");
    }
}

#[test]
fn not_converted_is_said_only_where_the_control_changes() {
    if lacks(&["mesa", "glslang"]) {
        return;
    }
    let folder = folder();
    let cases = [
        (case("whole", "s", ""), "built"),
        (case("lost", "s", UNTOLD), "not-converted"),
        (case("red-lost", "s.rrrr", UNTOLD), "not-converted"),
        (case("alpha", "s.aaaa", ""), "cannot-tell"),
        (case("alpha-lost", "s.aaaa", UNTOLD), "cannot-tell"),
        (case("identity", "s", "sampler: {model: rgb-identity}"), "cannot-tell"),
        (case("injected", "s", "inject: {sampler: {model: bt601}}\nexpect: {fault: wrong-matrix}"), "skip"),
        (case("pixels", "s", "pixels_only: true"), "skip"),
    ];
    write(folder.path(), "a.yaml", cases.each_ref().map(|(case, _)| case.as_str()).join("---\n"));
    in_folder(folder.path(), "run a.yaml --driver mesa:radv --driver mesa:anv --out out --validation")
        .exits(1)
        .says("only about pixels")
        .says("built (cannot tell)");
    let all = results(folder.path());
    assert_eq!(all.len(), 2 * cases.len());
    for result in all {
        let name = result["name"].as_str().unwrap().split('/').nth(1).unwrap();
        let (_, wanted) = cases.iter().find(|(case, _)| case.starts_with(&format!("name: {name}\n"))).unwrap();
        let said = ["fault", "ending", "status"].iter().find_map(|key| result[key].as_str());
        assert_eq!(said, Some(*wanted), "{result}");
        assert_ne!(result["blame"], "driver", "{result}");
    }
}

#[test]
fn a_name_chooses_a_gpu_and_a_mistake_is_explained() {
    if lacks(&["mesa", "glslang"]) {
        return;
    }
    let folder = folder();
    write(folder.path(), "a.yaml", PLAIN_CASE);
    let with = |options: &str| in_folder(folder.path(), &format!("run a.yaml -t /glslang/ --out out {options}"));
    with("--driver mesa:radv:navi21").exits(0).says("RADV NAVI21");
    with("--driver mesa --device hasvk").exits(0).says("1 tests: 1 built");
    with("--driver mesa:radw").exits(2).says("did you mean `radv`?");
    with("--driver mesa --shim a.yaml").exits(2).says("has its own shim");
    with("--shim a.yaml").exits(2).says("--shim needs");
    with("--driver a.yaml --shim none.so").exits(2).says("there is no shim at none.so");
    run(chromacheck().arg("doctor")).says("mesa:honeykrisp").says("navi21");
    run(chromacheck().args(["setup", "mesa"])).exits(0).says(" MB, for `--driver mesa`");
}

#[test]
fn setup_says_why_it_cannot_install_and_what_to_do_instead() {
    let folder = folder();
    let setup = |words: &[&str]| {
        let mirror = format!("file:{}", env!("CARGO_TARGET_TMPDIR"));
        run(chromacheck()
            .args(words)
            .env("CHROMACHECK_TOOLCHAIN", folder.path())
            .env("CHROMACHECK_DEBIAN_MIRROR", mirror))
    };
    setup(&["setup", "mesa"]).exits(2).says("cannot install Mesa").says("--shim");
    setup(&["doctor"]).exits(0).says("run `chromacheck setup mesa`");
}

#[test]
fn a_crash_is_blamed_by_its_controls_and_no_statistics_accuse_nobody() {
    if lacks(&["lavapipe", "glslang", "cc"]) {
        return;
    }
    let folder = folder();
    let keys = "sampler: {model: [bt709, bt2020]}\nframe: {size: [8x8, 16x16], pattern: [bars, chart]}";
    write(folder.path(), "a.yaml", case("a", "s", keys));
    let mut command = chromacheck();
    command.current_dir(&folder).args(["run", "a.yaml", "--out", "out", "--driver"]).arg(&SHIM.manifest);
    command.arg("--shim").arg(idle_shim(folder.path())).envs(SHIM.variables("crash", folder.path()));
    run(&mut command).exits(1).says(NO_PIXEL);
    for result in results(folder.path()) {
        let (wanted, said) = match result["name"].as_str().unwrap().contains("bt2020") {
            true => ("builds it with an RGBA texture", &result["evidence"]),
            false => ("cannot tell whether it converts, since the driver gives no statistics", &result["message"]),
        };
        assert!(said.as_str().unwrap().contains(wanted), "{result}");
    }
}

#[test]
fn states_with_one_pipeline_share_its_build() {
    if lacks(&["lavapipe", "glslang", "cc"]) {
        return;
    }
    // The driver counts its crashes, and no worker's cache outlives a crash.
    let crashes = |frames: &str| {
        let folder = folder();
        write(folder.path(), "a.yaml", case("a", "s", &format!("sampler: {{model: bt2020}}\nframe: {frames}")));
        write(folder.path(), "known", in_folder(folder.path(), "list a.yaml").stdout.replace('\n', ",Crash\n"));
        let mut command = chromacheck();
        command.current_dir(&folder).args("run a.yaml --baseline known --driver".split(' ')).arg(&SHIM.manifest);
        command.arg("--shim").arg(idle_shim(folder.path())).envs(SHIM.variables("tallied crash", folder.path()));
        run(&mut command).exits(0);
        std::fs::read(folder.path().join("tally")).unwrap().len()
    };
    let one = crashes("{size: 8x8}");
    assert!(one > 0 && one == crashes("{size: [8x8, 16x16], pattern: [bars, chart]}"));
}

#[test]
fn check_ends_with_the_table_and_keeps_its_exit_code() {
    if lacks(&["mesa", "dxc", "glslang", "lavapipe"]) {
        return;
    }
    let folder = folder();
    let check = |shader: &Path, options: &str| {
        let mut command = chromacheck();
        run(command
            .current_dir(&folder)
            .env_remove("CHROMACHECK_NO_MESA")
            .arg("check")
            .arg(shader)
            .args(options.split(' ')))
    };
    let split = repository("tests/shaders/blit.hlsl");
    let table = check(&split, "--with dxc --driver lavapipe").exits(1).says("honeykrisp").says("built, and not drawn");
    assert!(["this shader (dxc)", "cure 1 ("].iter().all(|row| table.stdout.lines().any(|it| it.starts_with(row))));
    let page = std::fs::read_to_string(folder.path().join("chromacheck-results/index.html")).unwrap();
    assert!(["On Mesa", "Apple honeykrisp", "<td>this shader (dxc)</td>"].iter().all(|text| page.contains(text)));
    assert!(!check(&split, "--with dxc --driver lavapipe --no-mesa").exits(1).stdout.contains("On Mesa"));
    let named =
        check(&split, "--with dxc --driver mesa:radv").exits(1).says("builds with the conversion; nothing was drawn");
    assert!(
        !named.stdout.contains("renders right") && named.stdout.lines().last() == Some(NO_PIXEL),
        "{}",
        named.stdout
    );

    let source = case("a", "s", "").split_once("|\n").unwrap().1.trim_start().to_owned();
    let plain = write(folder.path(), "plain.frag", source);
    check(&plain, "--with glslang --driver lavapipe").exits(0).says("this shader (glslang)");
    assert!(!check(&plain, "--with glslang --driver mesa:nvk").exits(0).stdout.contains("pass"));
}

#[test]
fn a_reproducer_shows_the_lost_conversion_under_the_shim() {
    if lacks(&["mesa", "glslang", "cc", "make", "lavapipe"]) {
        return;
    }
    let (folder, mesa) = (folder(), find("mesa").unwrap());
    write(folder.path(), "a.yaml", [case("lost", "s", UNTOLD), case("whole", "s", "")].join("---\n"));
    in_folder(folder.path(), "run a.yaml --driver mesa:radv:navi21 --out out").exits(1);
    in_folder(folder.path(), "repro out lost --out lost --verify").exits(0).says("lacks the conversion");
    in_folder(folder.path(), "repro out whole --out whole --verify --device radv")
        .exits(0)
        .says("some sample is converted");
    in_folder(folder.path(), "repro out lost --out drawn --driver lavapipe").exits(2).says("runs under a shim");
    assert!(!folder.path().join("lost/expected.png").exists());

    let sdk = find("lavapipe").unwrap().ancestors().nth(4).unwrap().to_owned();
    let mut script = Command::new("sh");
    script.arg(folder.path().join("lost/under-shim.sh")).env("VULKAN_SDK", sdk).env("CFLAGS", "-Werror");
    script.args([mesa.join("radeon_icd.json"), mesa.join("lib/libamdgpu_noop_drm_shim.so")]);
    run(&mut script).exits(1).says("NAVI21").says("Not converted. Nothing was drawn");
}

#[test]
fn a_lost_conversion_shows_on_each_pipeline_path_and_in_its_reproducer() {
    if lacks(&["mesa", "glslang", "cc", "make"]) {
        return;
    }
    let (folder, paths) = (folder(), ["pipeline-library-independent", "shader-object", "cached"]);
    let keys = format!("pipeline: [{}]\n", paths.join(", "));
    write(folder.path(), "a.yaml", [case("lost", "s", UNTOLD) + &keys, case("kept", "s", "") + &keys].join("---\n"));
    in_folder(folder.path(), "run a.yaml --driver mesa:radv --out out").exits(1).says("3 built, 3 fail");
    let stored = crate::support::stored_results(&folder.path().join("out"));
    for (index, result) in stored["results"].as_array().unwrap().iter().enumerate() {
        let name = result["name"].as_str().unwrap();
        let finding = if name.starts_with("a/lost") { "lacks the conversion" } else { "some sample is converted" };
        in_folder(folder.path(), &format!("repro out {name} --out {index} --no-shrink --verify"))
            .exits(0)
            .says(finding);
    }
}

#[test]
fn packs_baselines_compare_and_bisect_take_an_own_build() {
    if lacks(&["mesa", "glslang", "lavapipe", "cc"]) {
        return;
    }
    let (folder, mesa) = (folder(), find("mesa").unwrap());
    std::os::unix::fs::symlink(mesa, folder.path().join("own")).unwrap();
    let own = "--driver own/intel_icd.json --shim own/lib/libintel_noop_drm_shim.so";
    let ran = |line: &str| in_folder(folder.path(), line);
    write(folder.path(), "a.yaml", case("a", "s", UNTOLD));
    ran("pack a.yaml --out a.pack").exits(0);
    ran(&format!("run a.pack {own} --out lost")).exits(1).says("FAIL not-converted");
    ran(&format!("run a.pack {own} --baseline lost/next-baseline.txt --out known")).exits(0).says("1 known");
    ran(&format!("bisect a.pack {own} --fault not-converted")).exits(1);
    ran(&format!("bisect a.pack {own} --fault luma-only")).exits(125);

    write(folder.path(), "a.yaml", case("a", "s", ""));
    ran(&format!("bisect a.yaml {own} --fault not-converted")).exits(0);
    ran(&format!("run a.yaml {own} --out built")).exits(0);
    ran("compare built lost").exits(1).says("not-converted").says(NO_PIXEL);
    // A driver with no statistics hides the fault, and does not mend it.
    idle_shim(folder.path());
    ran("run a.yaml --driver lavapipe --shim idle.so --out untold").exits(0);
    ran("bisect a.yaml --driver lavapipe --shim idle.so --fault not-converted").exits(125);
    assert!(!ran("compare lost untold").says("Changed faults").stdout.contains("Fixes"));
}

#[test]
fn bisect_goes_over_builds_under_a_shim() {
    if lacks(&["lavapipe", "glslang", "cc"]) {
        return;
    }
    let folder = folder();
    write(folder.path(), "a.yaml", case("a", "s", "sampler: {model: bt2020}"));
    let mut command = chromacheck();
    command.current_dir(&folder).args(["bisect", "a.yaml", "--drivers", "lavapipe"]).arg(&SHIM.manifest);
    command.arg("--shim").arg(idle_shim(folder.path())).envs(SHIM.variables("crash", folder.path()));
    run(&mut command).exits(0).says("built").says("CRASH");
}
