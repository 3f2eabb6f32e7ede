//! `REPORT.md` for real faults, as their maintainers get it.

use std::path::Path;
use std::process::Command;

use crate::support::{PLAIN_CASE, Ran, chromacheck, find, folder, lacks, run, write};

const TOOLS: [&str; 6] = ["glslang", "lavapipe", "make", "cc", "spirv-reduce", "gdb"];

/// Runs on lavapipe what `selection` names, and makes the reproducer `bug` of the one test.
fn reported(here: &Path, selection: &[&str], options: &[&str]) -> (Ran, String) {
    let chromacheck = |words: &[&str], more: &[&str]| {
        run(chromacheck().current_dir(here).env("CFLAGS", "-O0").args(words).args(more))
    };
    chromacheck(&["run", "--driver", "lavapipe", "--out", "results"], selection).says("1 tests");
    let ran = chromacheck(&["repro", "results", "/", "--out", "bug"], options).exits(0);
    (ran, std::fs::read_to_string(here.join("bug/REPORT.md")).unwrap())
}

#[track_caller]
fn section<'a>(report: &'a str, title: &str) -> &'a str {
    let (_, rest) = report.split_once(&format!("\n## {title}\n")).unwrap_or_else(|| panic!("no {title} in {report}"));
    rest.split("\n## ").next().unwrap()
}

#[test]
fn a_siting_fault_gets_its_instruction_its_passages_and_a_smaller_module_that_means_the_same() {
    if lacks(&TOOLS) {
        return;
    }
    let folder = folder();
    let here = folder.path();
    // The branch is never taken, so it can go. The projection and its divisor cannot.
    let body = "textureProj(video, vec3(uv * 4.0, 4.0)); if (uv.x > 2.0) colour = sin(colour)";
    write(here, "case.yaml", format!("{}compilers: glslang", PLAIN_CASE.replace("texture(video, uv)", body)));
    let (ran, report) = reported(here, &["case.yaml"], &["--verify"]);
    ran.says("Reduced the module").says("Verified: the reproducer draws wrong pixels");
    let title = "# lavapipe: `textureProj` (OpImageSampleProjImplicitLod) of a YCbCr image applies only a part of the \
                 cosited chroma offset\n";
    assert!(report.starts_with(title), "{report}");
    let expected = section(&report, "Expected");
    for part in ["#textures-projection", "#textures-implicit-reconstruction", "u_chroma = 0.5 (u + 0.5)"] {
        assert!(expected.contains(part), "{expected}");
    }
    assert!(!expected.contains("Kr") && !report.contains("## Backtrace"), "{report}");

    let reduced = section(&report, "Reduced module");
    assert!(reduced.contains("OpImageSampleProjImplicitLod") && reduced.contains("OpConstant %float 4"), "{reduced}");
    assert!(!reduced.contains("Sin") && !reduced.contains("OpUndef"), "{reduced}");
    let tool = |name, words: &[&str]| {
        run(Command::new(find(name).unwrap()).current_dir(here.join("bug")).args(words)).exits(0)
    };
    tool("spirv-val", &["--target-env", "vulkan1.1", "reduced.spv"]);
    tool("spirv-as", &["reduced.spvasm"]);
    // A driver without the fault draws the right picture from it.
    if !lacks(&["swiftshader"]) {
        write(here, "reduced.yaml", "shader: {file: bug/reduced.spv, stage: fragment}");
        run(chromacheck().current_dir(here).args(["run", "reduced.yaml", "--driver", "swiftshader"]))
            .exits(0)
            .says("1 pass");
    }
}

#[test]
fn a_drivers_crash_has_its_backtrace_a_smaller_module_and_the_rule_that_allows_the_instruction() {
    if lacks(&TOOLS) {
        return;
    }
    let folder = folder();
    let (_, report) = reported(folder.path(), &["-t", "sample-sparse/glsl/glslang/"], &[]);
    let title = report.lines().next().unwrap();
    assert!(title.starts_with("# lavapipe: `sparseTextureARB` (OpImageSparseSampleImplicitLod) of a YCbCr"), "{title}");
    assert!(title.contains("crashes in pipeline creation with signal 11 (SIGSEGV) in `nir_"), "{title}");
    let backtrace = section(&report, "Backtrace");
    assert!(
        backtrace.contains("#0  libvulkan_lvp.so+0x") && backtrace.contains("CreateGraphicsPipelines"),
        "{backtrace}"
    );
    assert!(!backtrace.contains('/'), "{backtrace}");
    assert!(section(&report, "Expected").contains("OpTypeSampledImage-12206"));
    let reduced = section(&report, "Reduced module");
    assert!(
        reduced.contains("OpImageSparseSample") && reduced.contains("only the creation of its pipeline"),
        "{reduced}"
    );
}

#[test]
fn a_compilers_crash_has_its_backtrace_in_a_program_and_in_a_library_and_needs_no_gdb() {
    if lacks(&TOOLS) || lacks(&["shaderc"]) {
        return;
    }
    for compiler in ["glslang", "shaderc"] {
        let folder = folder();
        let (_, report) = reported(folder.path(), &["-t", &format!("function-result/hlsl/{compiler}")], &[]);
        let title = format!("# {compiler}: signal 11 (SIGSEGV) in `glslang::HlslParseContext::");
        assert!(report.starts_with(&title) && report.contains("on HLSL (A function returns the image)\n"), "{report}");
        assert!(section(&report, "Backtrace").contains("HlslGrammar::accept"), "{report}");

        let mut bare = chromacheck();
        bare.current_dir(&folder).env("PATH", "").args(["repro", "results", "/", "--out", "bare"]);
        run(&mut bare).exits(0).says("No backtrace: gdb is not on PATH");
    }
}

#[test]
fn a_wrong_matrix_gets_the_matrix() {
    if lacks(&TOOLS) {
        return;
    }
    let folder = folder();
    write(folder.path(), "case.yaml", format!("{PLAIN_CASE}compilers: glslang\ninject: {{sampler: {{model: bt601}}}}"));
    let (_, report) = reported(folder.path(), &["case.yaml"], &["--no-shrink"]);
    assert!(
        report.lines().next().unwrap().contains("applies the wrong matrix: BT.601 was used where BT.709"),
        "{report}"
    );
    let expected = section(&report, "Expected");
    assert!(expected.contains("-modelconversion") && expected.contains("Kr = 0.2126"), "{expected}");
    assert!(!expected.contains("Reconstruction"), "{expected}");
}
