//! The `experimental` suite, and the findings that came of it.

use std::process::Command;

use super::{ALL, assert_blamed, command, result};
use crate::support::{find, folder, lacks, repository, run};

const SAMPLE: &str = "-t ^constructs/(sample-implicit|function-global|query-size|array-constant|sample-sparse)/ \
    -t ^stages/(fragment|compute)/ -t ^wgsl/sampler/ \
    -t ^wgsl/planes/(sample-gather|loop-local|function-array-element|ten-bits|stage-)";

#[test]
fn a_sample_is_green_under_its_baseline_and_each_failure_has_a_cause() {
    if lacks(&ALL) {
        return;
    }
    let folder = folder();
    command(folder.path(), &format!("run --suite experimental --driver lavapipe --out out {SAMPLE}")).exits(0);
    let result = |build: &str| result(&folder.path().join("out"), build);
    for passing in [
        "constructs/sample-implicit/hlsl/clang+combined",
        "constructs/sample-implicit/hlsl/dxc+cross-glsl",
        "stages/compute/glsl/glslang+cross-glsl",
        // Its inputs are all TEXCOORDs by now, and only the first step's names tell which is uv.
        "stages/fragment/glsl/glslang+cross-hlsl+combined",
        "wgsl/planes/ten-bits/naga",
    ] {
        assert_eq!(result(passing)["status"], "pass", "{passing}");
    }
    assert_eq!(result("constructs/sample-implicit/hlsl/clang")["status"], "warn");
    for (skipped, reason) in [
        ("stages/fragment/hlsl/clang", "though dxc does: shader.hlsl:6:5: error: unknown type name 'nointerpolation'"),
        ("constructs/sample-sparse/glsl/glslang+cross-hlsl", "Sparse feedback not yet supported"),
        ("wgsl/sampler/external/naga", "TEXTURE_EXTERNAL"),
    ] {
        let result = result(skipped);
        assert!(result["status"] == "skip" && result["message"].as_str().unwrap().contains(reason), "{result:#}");
    }
    for (failing, status, evidence, cause) in [
        ("constructs/function-global/hlsl/clang+combined", "crash", "in step 1 of 2, `clang`", "not static"),
        ("constructs/query-size/hlsl/clang", "fail", "no valid SPIR-V", "OpImageQuerySize"),
        ("constructs/array-constant/glsl/glslang+cross-hlsl+combined", "fail", "before `spirv-cross --hlsl", "array"),
        ("wgsl/planes/function-array-element/naga", "fail", "no valid SPIR-V", "binding array"),
    ] {
        let result = result(failing);
        assert_blamed(&result, status, "compiler", evidence);
        assert!(result["remark"].as_str().unwrap().contains(cause), "{result:#}");
    }
}

#[test]
fn no_other_suite_runs_them() {
    let folder = folder();
    let listed = command(folder.path(), "list --suite full -t /(clang|naga)|cross-|^wgsl/");
    assert!(listed.stdout.is_empty(), "{}", listed.stdout);
    listed.says("no test matches");
}

#[test]
fn each_findings_reproducer_shows_its_fault_with_the_compilers_alone() {
    let programs = ["clang", "naga", "spirv-cross", "glslang", "spirv-opt", "spirv-val", "spirv-dis"];
    if lacks(&programs) {
        return;
    }
    let (folder, page) = (folder(), std::fs::read_to_string(repository("docs/findings-compilers.md")).unwrap());
    programs.iter().for_each(|it| std::os::unix::fs::symlink(find(it).unwrap(), folder.path().join(it)).unwrap());
    let path = format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap());
    let files: Vec<_> = repository("docs/findings").read_dir().unwrap().map(Result::unwrap).collect();
    assert_eq!(files.len(), page.matches("](findings/").count());
    for file in files {
        let text = std::fs::read_to_string(file.path()).unwrap();
        std::fs::write(folder.path().join(file.file_name()), &text).unwrap();
        let after = |mark| text.lines().filter_map(|line| line.strip_prefix(mark)).collect::<Vec<_>>();
        let script = after("// RUN: ").join(" && ");
        let ran = run(Command::new("sh").args(["-c", &script]).current_dir(&folder).env("PATH", &path));
        assert_ne!(ran.says(after("// SHOWS: ")[0]).code, Some(0), "{script}");
    }
}
