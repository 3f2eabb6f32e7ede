//! `repro`: its folders are built and run as their readers would.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::pack::on_a_bare_board;
use crate::support::{PLAIN_CASE, Ran, chromacheck, find, folder, lacks, repository, run, write};

const TOOLS: [&str; 4] = ["glslang", "lavapipe", "make", "cc"];

/// Runs `case.yaml` into `results`.
fn record(here: &Path, yaml: &str, more: &[&str]) -> Ran {
    write(here, "case.yaml", yaml);
    run(chromacheck()
        .current_dir(here)
        .args(["run", "case.yaml", "--out", "results", "--driver", "lavapipe"])
        .args(more))
}

fn repro(here: &Path, test: &str, out: &str, more: &[&str]) -> Ran {
    run(chromacheck().current_dir(here).env("CFLAGS", "-O0").args(["repro", "results", test, "--out", out]).args(more))
}

fn sdk() -> PathBuf {
    find("loader").unwrap().ancestors().nth(2).unwrap().to_owned()
}

/// With only Vulkan's headers, its loader and a driver.
fn as_a_vendor(program: &str, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).env("VULKAN_SDK", sdk()).env("VK_DRIVER_FILES", find("lavapipe").unwrap());
    command
}

fn read(path: PathBuf) -> String {
    std::fs::read_to_string(path).unwrap()
}

fn stages_reproduce(stages: &[&str]) {
    if lacks(&TOOLS) || lacks(&["validation layer"]) {
        return;
    }
    let folder = folder();
    let here = folder.path();
    let cases = stages.iter().map(|stage| {
        let all = read(repository(&format!("cases/stages/{stage}.yaml")));
        let glsl = all.split("---\n").find_map(|case| case.strip_prefix("name: glsl\n")).unwrap();
        // The driver gets BT.601, which is right for one test and wrong for the other.
        format!("name: {stage}\n{glsl}frame: {{size: 16x16}}\nsampler: {{model: [bt601, bt709]}}\ninject: {{sampler: {{model: bt601}}}}\n")
    });
    record(here, &cases.collect::<Vec<_>>().join("---\n"), &["--validation", "-t", "/glslang/"]).exits(1);
    for stage in stages {
        for (model, outcome) in [("bt601", "passes"), ("bt709", "draws wrong pixels")] {
            let test = format!("case/{stage}/glslang/nv12-16x16-chart/{model}");
            let ran = repro(here, &test, &format!("{stage}-{model}"), &["--no-shrink", "--verify", "--validation"]);
            let ran = ran.exits(0).says(&format!("Verified: the reproducer {outcome}"));
            assert!(!ran.stdout.contains("VUID"), "{}", ran.stdout);
        }
    }
}

#[test]
fn drawing_stages_pass_and_fail_as_recorded_and_are_valid() {
    stages_reproduce(&["fragment", "vertex", "geometry", "tess-control", "tess-evaluation", "compute", "task", "mesh"]);
}

#[test]
fn ray_stages_pass_and_fail_as_recorded_and_are_valid() {
    stages_reproduce(&["ray-generation", "closest-hit", "any-hit", "miss", "intersection", "callable"]);
}

#[test]
fn every_way_to_bind_and_to_store_a_frame_passes_and_fails_as_recorded_and_is_valid() {
    if lacks(&TOOLS) || lacks(&["validation layer"]) {
        return;
    }
    let buffers = "layout(binding = 1) uniform Block { float gain; }; layout(binding = 2) uniform samplerBuffer texels; layout(binding = 0)";
    let buffered = PLAIN_CASE
        .replace("layout(binding = 0)", buffers)
        .replace("uv);", "uv) * gain + 0 * texelFetch(texels, 0).r * gain;");
    let planes = PLAIN_CASE
        .replace("sampler2D video;", "sampler2D luma; layout(binding = 1) uniform sampler2D chroma;")
        .replace("texture(video, uv)", "vec4(texture(chroma, uv).g, texture(luma, uv).r, texture(chroma, uv).r, 1)");
    let of_planes = "ycbcr: {planes: [luma, chroma]}\nsampler: {model: rgb-identity, filter: nearest}";
    let ways = [
        ("descriptor-buffer", buffered.as_str(), "descriptors: buffer\nvalues: {gain: 1}", "vkGetDescriptorEXT"),
        ("push-descriptors", &buffered, "descriptors: push\nvalues: {gain: 1}", "vkCmdPushDescriptorSetKHR"),
        ("buffers", &buffered, "values: {gain: 1}", "vkCreateBufferView"),
        ("disjoint", PLAIN_CASE, "frame: {disjoint: true}", "vkBindImageMemory2"),
        ("linear", PLAIN_CASE, "frame: {tiling: linear}", "vkGetImageSubresourceLayout"),
        ("planes", &planes, of_planes, "VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT"),
    ];
    let folder = folder();
    let here = folder.path();
    // The driver gets the chart, which is right for one test and wrong for the other.
    let case = |(name, shader, keys, _)| {
        let case = format!("name: {name}\n{shader}compilers: glslang\n{keys}\ninject: {{frame: {{pattern: chart}}}}\n");
        let patterns = "frame: {pattern: [chart, bars], ";
        if !case.contains("\nframe: {") {
            case + patterns + "}\n"
        } else {
            case.replacen("\nframe: {", &format!("\n{patterns}"), 1)
        }
    };
    record(here, &ways.map(case).join("---\n"), &["--validation"]).exits(1);
    for (name, _, _, word) in ways {
        for (pattern, outcome) in [("chart", "passes"), ("bars", "draws wrong pixels")] {
            let (test, out) = (format!("case/{name}/glslang/nv12-64x64-{pattern}"), format!("{name}-{pattern}"));
            let ran = repro(here, &test, &out, &["--no-shrink", "--verify", "--validation"]);
            let ran = ran.exits(0).says(&format!("Verified: the reproducer {outcome}"));
            assert!(!ran.stdout.contains("VUID"), "{}", ran.stdout);
            assert!(read(here.join(out).join("repro.c")).contains(word), "{name}");
        }
    }
}

#[test]
fn every_source_and_pipeline_passes_and_fails_as_recorded_and_is_valid() {
    if lacks(&TOOLS) || lacks(&["validation layer"]) {
        return;
    }
    let ways = [
        ("source: host-copy", "pipeline: pipeline-library", "vkCopyMemoryToImageEXT"),
        ("source: host-copy, disjoint: true", "descriptors: template", "vkUpdateDescriptorSetWithTemplate"),
        ("source: imported", "pipeline: pipeline-library-optimised", "vkGetMemoryFdKHR"),
        ("source: imported-host", "pipeline: pipeline-library-independent", "INDEPENDENT_SETS"),
        ("source: imported-host, tiling: linear", "pipeline: shader-object", "vkCreateShadersEXT"),
        ("source: plane-copy", "pipeline: cached", "vkGetPipelineCacheData"),
        ("source: storage-write, format: p010", "", "VK_FORMAT_R16G16_UINT"),
        ("source: region-copy, format: yuv420p16", "", "crop_video_from_image"),
        ("source: compatible-copy", "", "VK_FORMAT_R16_UINT"),
        ("source: plane-alias", "", "VK_IMAGE_CREATE_ALIAS_BIT"),
        ("source: plane-offsets, tiling: linear", "", "load_video_at_offsets"),
    ];
    let folder = folder();
    let here = folder.path();
    // The driver gets BT.601, which is right for one test and wrong for the other.
    let states = "sampler: {model: [bt601, bt709]}\ninject: {sampler: {model: bt601}}";
    let case = |(index, (frame, keys, _))| {
        format!(
            "name: way{index:02}\n{PLAIN_CASE}compilers: glslang\nframe: {{size: 16x16, {frame}}}\n{keys}\n{states}\n"
        )
    };
    record(here, &ways.into_iter().enumerate().map(case).collect::<Vec<_>>().join("---\n"), &["--validation"]).exits(1);
    let stored = crate::support::stored_results(&here.join("results"));
    assert_eq!(stored["results"].as_array().unwrap().len(), 2 * ways.len());
    for (index, result) in stored["results"].as_array().unwrap().iter().enumerate() {
        let (name, out) = (result["name"].as_str().unwrap(), format!("out{index}"));
        let outcome = if name.contains("/bt709") { "draws wrong pixels" } else { "passes" };
        let ran = repro(here, name, &out, &["--no-shrink", "--verify", "--validation"]);
        let ran = ran.exits(0).says(&format!("Verified: the reproducer {outcome}"));
        assert!(!ran.stdout.contains("VUID"), "{}", ran.stdout);
        assert!(read(here.join(out).join("repro.c")).contains(ways[index / 2].2), "{name}");
    }
}

#[test]
fn it_shrinks_while_the_fault_remains_and_says_what_matters() {
    if lacks(&TOOLS) {
        return;
    }
    let folder = folder();
    let here = folder.path();
    let rest = "compilers: [{name: glslang, flags: [-Od, -DIDLE]}]
frame: {format: p010}
sampler: {model: bt2020, range: full}
inject: {sampler: {swap_chroma: true}}
";
    let flipping = PLAIN_CASE.replace("texture(video, uv)", "texture(video, vec2(uv.x, Y))");
    record(here, &format!("{flipping}{}", rest.replace("-DIDLE", "-DY=1-uv.y").replace("inject", "#")), &[]).exits(1);
    repro(here, "case", "out", &["--verify"]).exits(0).says("It does not need -Od").says("only with flag -DY=1-uv.y");
    let (report, case) = (read(here.join("out/REPORT.md")), read(here.join("out/case.yaml")));
    assert!(report.contains("flipped") && report.contains("bt601: the same"), "{report}");
    assert!(
        case.contains("nv12") && case.contains("bt709") && !case.contains("64x64") && !case.contains("-Od"),
        "{case}"
    );

    run(as_a_vendor("make", &here.join("out")).arg("run")).exits(2).says("expected").says("FAIL");
    run(chromacheck().current_dir(here).args(["run", "out/case.yaml", "--driver", "lavapipe"]))
        .exits(1)
        .says("flipped");
    // The reader mends the shader, and the same folder then passes.
    write(here, "out/source/shader.glsl", read(here.join("out/source/shader.glsl")).replace("Y))", "uv.y))"));
    run(Command::new("sh").arg(here.join("out/compile.sh")).env("GLSLANG", find("glslang").unwrap())).exits(0);
    run(as_a_vendor("make", &here.join("out")).arg("run")).exits(0).says("PASS");

    repro(here, "case", "out", &[]).exits(2).says("would be overwritten");
    repro(here, "case", "results", &[]).exits(2).says("holds no reproducer");
    repro(here, "nothing", "other", &[]).exits(2).says("no test in the results");
}

#[test]
fn it_needs_neither_the_case_files_nor_the_device_and_names_no_path() {
    if lacks(&TOOLS) {
        return;
    }
    let (folder, headers) = (folder(), folder());
    let here = folder.path();
    write(headers.path(), "swizzle.h", "#extension GL_EXT_made_up : warn\n#define SWIZZLE bgra\n");
    write(here, "common/uv.h", "layout(location = 0) in vec2 uv;\n");
    let source = "#version 450
#extension GL_GOOGLE_include_directive : require
#include <swizzle.h>
#include \"../common/uv.h\"
// ```
// # @everyone
layout(binding = 0) uniform sampler2D video;
layout(location = 0) out vec4 colour;
void main() { colour = texture(video, uv).SWIZZLE; }
";
    write(here, "shaders/a.frag", source);
    let flag = format!("-I{}", headers.path().display());
    record(
        here,
        &format!("shader: {{file: shaders/a.frag}}\ncompilers: [{{name: glslang, flags: ['{flag}']}}]\n"),
        &[],
    )
    .exits(1);
    let secrets = [here, headers.path()].map(|path| path.to_str().unwrap().rsplit(' ').next().unwrap().to_owned());
    drop(headers);
    ["shaders", "common"].iter().for_each(|name| std::fs::remove_dir_all(here.join(name)).unwrap());
    std::fs::remove_file(here.join("case.yaml")).unwrap();

    let mut elsewhere = on_a_bare_board(here);
    elsewhere.env("VK_DRIVER_FILES", "none.json").args(["repro", "results", "case", "--out", "out"]);
    run(&mut elsewhere).exits(0).says("Not shrunk: the device");
    for name in ["REPORT.md", "case.yaml", "compile.sh"] {
        let text = read(here.join("out").join(name));
        assert!(!text.contains("chroma é") && secrets.iter().all(|secret| !text.contains(secret)), "{text}");
    }
    assert!(read(here.join("out/REPORT.md")).contains("````glsl\n#version 450"));
    run(Command::new("sh").arg(here.join("out/compile.sh")).env("GLSLANG", find("glslang").unwrap())).exits(0);
    run(as_a_vendor("make", &here.join("out")).arg("run")).exits(2).says("FAIL");
    run(chromacheck().current_dir(here).args(["run", "out/case.yaml", "--driver", "lavapipe"]))
        .exits(1)
        .says("channel-order");
}

#[test]
fn a_compile_failure_runs_the_compiler() {
    if lacks(&TOOLS) {
        return;
    }
    let folder = folder();
    let here = folder.path();
    let yaml = format!(
        "{}compilers: [{{name: glslang, flags: ['-DX=$(touch hit)']}}]\n",
        PLAIN_CASE.replace("uv);", "uv) X;")
    );
    record(here, &yaml, &[]).exits(1);
    repro(here, "case", "out", &["--verify"]).exits(0).says("the reproducer fails to compile");
    let make =
        || run(Command::new("make").arg("run").current_dir(here.join("out")).env("GLSLANG", find("glslang").unwrap()));
    make().exits(2).says("ERROR");
    assert!(!here.join("out/source/hit").exists());
    write(here, "out/source/shader.glsl", read(here.join("out/source/shader.glsl")).replace(" X;", ";"));
    make().exits(0);
}

#[test]
fn a_custom_output_and_a_hazard_reproduce_and_an_unsafe_module_is_not_run() {
    if lacks(&TOOLS) {
        return;
    }
    let folder = folder();
    let here = folder.path();
    let custom = PLAIN_CASE.replace("texture(video, uv)", "texture(video, uv) * 0.5 + 0.25");
    let fetching = PLAIN_CASE.replace("texture(video, uv)", "texelFetch(video, ivec2(gl_FragCoord.xy), 0)");
    let cases = [
        format!("name: custom\n{custom}output: custom\ninject: {{sampler: {{swap_chroma: true}}}}\n"),
        format!("name: hazard\n{PLAIN_CASE}host: sampler-without-conversion\nexpect: {{rule: 1948}}\n"),
        format!("name: fetch\n{fetching}"),
    ];
    record(here, &cases.join("---\n"), &["-t", "/glslang/"]).exits(1);
    repro(here, "custom", "custom", &["--verify", "--no-shrink"]).exits(0).says("draws wrong pixels");
    repro(here, "hazard", "hazard", &["--verify", "--no-shrink"]).exits(0).says("Verified");
    repro(here, "fetch", "fetch", &["--verify"]).exits(2).says("was not rendered");
    assert!(read(here.join("fetch/REPORT.md")).contains("OpImageFetch"));
}

#[test]
fn a_module_that_is_right_only_by_luck_fails_until_it_is_mended() {
    if lacks(&TOOLS) {
        return;
    }
    let folder = folder();
    let here = folder.path();
    let pair = "uniform texture2D video; layout(binding = 0) uniform sampler state;";
    let split = PLAIN_CASE.replace("uniform sampler2D video;", pair).replace("(video,", "(sampler2D(video, state),");
    record(here, &split, &["-t", "/glslang/"]).exits(1).says("by luck");
    repro(here, "glslang", "bug", &["--verify"]).exits(0).says("Verified: the reproducer breaks a rule");
    let bug = here.join("bug");
    run(as_a_vendor("make", &bug).arg("run")).exits(2).says("breaks VUID-RuntimeSpirv-OpTypeSampler-12203");
    let source = read(bug.join("source/shader.glsl"));
    write(
        &bug,
        "source/shader.glsl",
        source.replace(pair, "uniform sampler2D video;").replace("sampler2D(video, state)", "video"),
    );
    run(as_a_vendor("sh", &bug).arg("compile.sh").env("GLSLANG", find("glslang").unwrap())).exits(0);
    run(as_a_vendor("make", &bug).arg("run")).exits(0).says("is a new module");
}

#[test]
fn a_reproducer_from_a_pack_builds_with_cmake_and_verify_can_disagree() {
    if lacks(&TOOLS) || lacks(&["cmake"]) {
        return;
    }
    let folder = folder();
    let here = folder.path();
    write(here, "old.pack", include_bytes!("pack/format-1.pack"));
    let driver = find("lavapipe").unwrap();
    run(on_a_bare_board(here)
        .args(["run", "old.pack", "-t", "g0.*bt709", "--images", "all", "--out", "results", "--driver"])
        .arg(&driver))
    .exits(0);
    run(on_a_bare_board(here).args(["repro", "results", "g0", "--out", "out", "--driver"]).arg(&driver)).exits(0);
    run(as_a_vendor("cmake", &here.join("out")).args(["-B", "build"])).exits(0);
    run(as_a_vendor("cmake", &here.join("out")).args(["--build", "build", "--target", "run"])).exits(0).says("PASS");

    let stored = read(here.join("results/results.json"));
    write(here, "results/results.json", stored.replace(r#""status":"pass""#, r#""status":"fail","fault":"luma-only""#));
    repro(here, "g0", "mended", &["--verify"]).exits(1).says("gives pass this time").says("but the reproducer passes");
}
