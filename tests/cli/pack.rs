//! `pack`, and `run` and `list` on what it writes.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::{chromacheck, find, folder, lacks, run, stored_results, write};

/// Each needs a module that a plain test does not: a vertex stage, an optional define, names that `-O` strips, and
/// the other builds that blame tries.
const CASES: &str = r#"
name: vertex
vertex:
  language: glsl
  source: |
    #version 450
    layout(location = 0) out vec2 uv;
    void main() { uv = vec2((gl_VertexIndex << 1) & 2, gl_VertexIndex & 2); gl_Position = vec4(uv * 2 - 1, 0, 1); }
shader: {file: ../shaders/plain.frag}
compilers: [glslang, {name: glslang, flags: [-g0]}]
ycbcr: [video]
optional: {features: [shaderInt16], define: EARNED}
frame: {file: long.y4m, index: 20}
sampler: {model: [bt601, bt709]}
---
name: pair
shader:
  language: hlsl
  source: |
    [[vk::binding(0)]] Texture2D video;
    [[vk::binding(0)]] SamplerState videoSampler;
    float4 main(float2 uv : TEXCOORD0) : SV_Target { return video.Sample(videoSampler, uv); }
compilers: [dxc]
---
name: typo
shader: {language: glsl, source: "void main() { oops; }"}
compilers: [glslang]
"#;

const SHADER: &str = "#version 450
#ifndef EARNED
#error lavapipe has the feature
#endif
layout(binding = 0) uniform sampler2D video;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() { colour = texture(video, uv); }
";

const FRAME_BYTES: usize = 256 * 256 * 3 / 2;

fn write_cases(folder: &Path) {
    let mut noise = blake3::Hasher::new().finalize_xof();
    let mut video = b"YUV4MPEG2 W256 H256 C420\n".to_vec();
    for _ in 0..40 {
        let mut frame = vec![0; FRAME_BYTES];
        noise.fill(&mut frame);
        video.extend(b"FRAME\n".iter().chain(&frame));
    }
    write(folder, "own/cases/long.y4m", video);
    write(folder, "own/cases/a.yaml", CASES);
    write(folder, "own/shaders/plain.frag", SHADER);
}

/// With no toolchain, nothing on PATH, and a cache that cannot be written.
pub fn on_a_bare_board(folder: &Path) -> Command {
    let mut command = chromacheck();
    let nowhere = write(folder, "a file", "").join("below");
    command.env("CHROMACHECK_TOOLCHAIN", &nowhere).env("CHROMACHECK_CACHE", &nowhere).env("PATH", &nowhere);
    command.env_remove("VULKAN_SDK").current_dir(folder);
    if let Some(loader) = find("loader") {
        command.env("LD_LIBRARY_PATH", loader.parent().unwrap());
    }
    command
}

fn findings(folder: &Path) -> Value {
    let mut stored = stored_results(folder);
    stored["results"].as_array_mut().unwrap().iter_mut().for_each(|result| result["seconds"] = 0.into());
    [&stored["results"], &stored["builds"], &stored["environment"]["compilers"]].into_iter().cloned().collect()
}

#[test]
fn a_run_from_a_pack_needs_no_tools_and_finds_what_a_run_from_source_finds() {
    if lacks(&["glslang", "dxc", "slangc", "lavapipe"]) {
        return;
    }
    let (folder, driver) = (folder(), find("lavapipe").unwrap());
    let here = folder.path();
    write_cases(here);
    let selection = [here.join("own/cases").into_os_string(), "-t".into(), "bt709".into()];
    run(chromacheck().current_dir(here).args(["run", "--out", "source", "--driver"]).arg(&driver).args(&selection))
        .exits(1);
    run(chromacheck().current_dir(here).args(["pack", "--out", "a.pack"]).args(&selection)).exits(0).says("4 tests");
    std::fs::remove_dir_all(here.join("own")).unwrap();

    run(on_a_bare_board(here).args(["run", "a.pack", "--out", "packed", "--driver"]).arg(&driver))
        .exits(1)
        .says("2 pass");
    let found = findings(&here.join("packed"));
    assert_eq!(found, findings(&here.join("source")));
    assert!(found.to_string().contains("these make a sound module of the same source"), "{found}");
    assert_eq!(run(on_a_bare_board(here).args(["list", "a.pack", "-t", "vertex"])).exits(0).stdout.lines().count(), 2);
    let size = here.join("a.pack").metadata().unwrap().len();
    assert!(size < 4 * FRAME_BYTES as u64, "the frames that are not used are left out, yet it has {size} bytes");
}

#[test]
fn a_packed_built_in_suite_has_the_same_tests() {
    if lacks(&["glslang", "dxc", "slangc"]) {
        return;
    }
    let folder = folder();
    let selection = ["--suite", "full", "-t", "^constructs/sample-implicit/glsl/glslang"];
    run(chromacheck().current_dir(&folder).args(["pack", "--out", "full.pack"]).args(selection)).exits(0);
    let packed = run(on_a_bare_board(folder.path()).args(["list", "full.pack"])).exits(0).says("/p010-");
    assert_eq!(packed.stdout, run(chromacheck().arg("list").args(selection)).stdout);
}

#[test]
fn a_pack_in_format_1_still_runs() {
    if lacks(&["lavapipe"]) {
        return;
    }
    let folder = folder();
    write(folder.path(), "old.pack", include_bytes!("pack/format-1.pack"));
    let ran = run(on_a_bare_board(folder.path()).args(["run", "old.pack", "--driver"]).arg(find("lavapipe").unwrap()));
    ran.exits(1).says("6 tests: 4 pass, 2 fail").says("glslang 16.6.0").says("these make a sound module");
}

#[test]
fn what_is_no_sound_pack_is_refused_with_the_cause() {
    let folder = folder();
    let pack = include_bytes!("pack/format-1.pack");
    let list = |bytes: &[u8]| run(chromacheck().arg("list").arg(write(folder.path(), "x.pack", bytes))).exits(2);
    list(&pack[..pack.len() - 1]).says("damaged or cut short");
    list(b"chromacheck-pack 2 \n").says("from a newer chromacheck");
    list(b"").says("does not start as a pack");

    let notes = write(folder.path(), "notes.txt", "mine");
    run(chromacheck().args(["pack", "--suite", "smoke", "--out"]).arg(&notes)).exits(2).says("is not a pack");
    assert_eq!(std::fs::read(notes).unwrap(), b"mine");
}
