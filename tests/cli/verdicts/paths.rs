//! Frames' sources and cases' pipelines: a fault on one path is caught there, and the evidence names that path.

use super::*;
use crate::shim::SHIM;
use crate::support::lacks;

/// Each test's name from its frame on, its verdict and its evidence.
fn with_fault(fault: &str, keys: &str) -> Vec<[String; 3]> {
    let folder = folder();
    write(folder.path(), "case.yaml", glsl(SAMPLE) + keys);
    let mut command = chromacheck();
    command.current_dir(&folder).args(["run", "case.yaml", "--out", "out", "--driver"]).arg(&SHIM.manifest);
    run(command.envs(SHIM.variables(fault, folder.path()))).exits(1);
    let stored = crate::support::stored_results(&folder.path().join("out"));
    let row = |result: &Value| {
        let name = text(result, "name").replace("case/glslang/nv12-64x64-chart", "");
        [name.replace("/bt709-narrow-cosited-linear", ""), verdict(result), text(result, "evidence").to_owned()]
    };
    let mut rows: Vec<_> = stored["results"].as_array().unwrap().iter().map(row).collect();
    rows.sort();
    rows
}

#[test]
fn a_cache_that_ignores_the_conversion_fails_the_cached_path_alone() {
    if lacks(&["glslang", "lavapipe", "cc"]) {
        return;
    }
    let rows = with_fault("stale-cache", "pipeline: [whole, cached]\nframe: {source: plane-copy}");
    assert_eq!(rows[0], ["-plane-copy", "pass", ""]);
    assert_eq!(rows[1][..2], ["-plane-copy/cached", "fail no-conversion driver"]);
    let contrast = "; right in a whole pipeline, wrong from a pipeline cache that holds other conversions";
    assert!(rows[1][2].ends_with(contrast), "{rows:?}");
}

#[test]
fn a_copy_that_loses_a_plane_fails_its_source_alone() {
    if lacks(&["glslang", "lavapipe", "cc"]) {
        return;
    }
    let rows = with_fault("copies-luma-only", "frame: {source: [upload, host-copy]}\ndescriptors: template");
    assert_eq!(rows[0], ["", "pass", ""]);
    assert!(rows[1][1].starts_with("fail") && rows[1][1].ends_with("driver"), "{rows:?}");
    assert!(rows[1][2].ends_with("; right when uploaded, wrong when copied by the host"), "{rows:?}");
}

#[test]
fn a_copy_that_ignores_the_crop_fails_its_source_alone() {
    if lacks(&["glslang", "lavapipe", "cc"]) {
        return;
    }
    let rows = with_fault("ignores-crop", "frame: {source: [plane-copy, region-copy]}");
    assert_eq!(rows[0], ["-plane-copy", "pass", ""]);
    assert!(rows[1][1].starts_with("fail") && rows[1][1].ends_with("driver"), "{rows:?}");
    assert!(rows[1][2].ends_with("; right when uploaded, wrong when cropped from a larger image"), "{rows:?}");
}

#[test]
fn regions_aliases_and_offsets_are_right_and_valid() {
    if lacks(&["glslang", "lavapipe", "validation layer"]) {
        return;
    }
    let frames = "frame: {source: [region-copy, compatible-copy, plane-alias, plane-offsets], format: [nv12, yuv420p16], \
        size: 18x10, tiling: [optimal, linear]}";
    let (ran, results) = run_case(&(glsl(SAMPLE) + frames), &["--validation"]);
    ran.exits(0);
    assert_eq!(results.len(), 16);
    for result in &results {
        assert!(verdict(result) == "pass" && result["validation"].is_null(), "{result:#}");
    }
}

#[test]
fn a_shaders_own_fault_is_not_put_down_to_its_path() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let case = glsl("colour = texture(video, uv).bgra;") + "pipeline: shader-object\nframe: {source: imported}";
    let (_, results) = run_case(&case, &[]);
    assert_eq!(verdict(&results[0]), "fail channel-order shader");
    assert!(text(&results[0], "evidence").ends_with("it fails when uploaded and in a whole pipeline too"));
}

#[test]
fn what_a_device_lacks_for_a_path_is_named() {
    if lacks(&["glslang", "lavapipe", "swiftshader"]) {
        return;
    }
    for (keys, driver, lack) in [
        ("frame: {source: decode}", "lavapipe", "VK_KHR_video_decode_h264"),
        ("frame: {source: decode, format: p010}", "lavapipe", "VK_KHR_video_decode_h265"),
        ("frame: {source: decode, format: yuv420p}", "lavapipe", "and no yuv420p"),
        ("frame: {source: plane-alias, disjoint: false}", "lavapipe", "its frame must be disjoint"),
        ("frame: {format: VK_FORMAT_R8G8B8A8_UNORM}", "lavapipe", "VK_FORMAT_FEATURE_COSITED_CHROMA_SAMPLES_BIT"),
        ("pipeline: shader-object", "swiftshader", "VK_EXT_shader_object"),
    ] {
        let (ran, results) = run_case(&(glsl(SAMPLE) + keys), &["--driver", driver, "--allow-empty"]);
        ran.exits(0);
        assert_eq!(verdict(&results[0]), "skip");
        assert!(text(&results[0], "message").contains(lack), "{keys}: {results:?}");
    }
}
