//! No miss: each fault is made through the real GPU path, and must get its own name.

use super::*;
use crate::support::lacks;

/// Each layout, subsampling and depth that lavapipe has, with the Y4M colour space that holds it.
const FORMATS: [(&str, &str); 7] = [
    ("nv12", "420"),
    ("yv12", "420"),
    ("p010", "420p10"),
    ("yuv422p16", "422p16"),
    ("uyvy", "422"),
    ("nv24", "444"),
    ("p412", "444p12"),
];
const SIZE: usize = 24;
/// lavapipe has one for planar formats and the other for packed ones.
const EITHER_SITING: &str = "siting: [cosited, midpoint]";

/// A Y4M file whose codes `mistake` makes from the true ones: `(truth, plane, x, y, width of the plane)`.
fn y4m(
    space: &str,
    mistake: impl Fn(&dyn Fn(usize, usize, usize) -> usize, usize, usize, usize, usize) -> usize,
) -> Vec<u8> {
    let bits: usize = space.split_once('p').map_or(8, |(_, bits)| bits.parse().unwrap());
    let truth = |plane: usize, x: usize, y: usize| {
        (40 + (x * x * 31 + y * y * 17 + x * y * 7 + plane * (59 + 13 * x + 29 * y)) % 176) << (bits - 8)
    };
    let mut file = format!("YUV4MPEG2 W{SIZE} H{SIZE} F25:1 C{space}\nFRAME\n").into_bytes();
    for plane in 0..3 {
        let width = if plane == 0 || space.starts_with("444") { SIZE } else { SIZE / 2 };
        let height = if plane > 0 && space.starts_with("420") { SIZE / 2 } else { SIZE };
        for at in 0..width * height {
            file.extend(&mistake(&truth, plane, at % width, at / width, width).to_le_bytes()[..bits.div_ceil(8)]);
        }
    }
    file
}

#[track_caller]
fn assert_named(results: &[Value], at_least: usize) {
    let executed = executed(results);
    assert!(executed.len() >= at_least, "only {} ran", executed.len());
    for result in executed {
        let mut parts = text(result, "name").split('/').nth(1).unwrap().split('.');
        assert_eq!((text(result, "status"), text(result, "fault")), ("fail", parts.next().unwrap()), "{result:#}");
        assert!(parts.all(|word| text(result, "particulars").contains(word)), "{result:#}");
    }
}

/// Cases named `FAULT.WORD.WORD`, where each word must be among the fault's particulars.
fn documents(rows: &[(&str, String)]) -> String {
    rows.iter().map(|(name, keys)| format!("name: {name}\n{keys}\n")).collect::<Vec<_>>().join("---\n")
}

fn every_format() -> String {
    format!("frame: {{format: [{}], size: 32x32}}", FORMATS.map(|(format, _)| format).join(", "))
}

#[test]
fn a_wrong_upload_is_named() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let folder = folder();
    for (format, space) in FORMATS {
        let neutral = 128 << (space.split_once('p').map_or(0, |(_, bits)| bits.parse::<usize>().unwrap() - 8));
        let padded = |truth: &dyn Fn(usize, usize, usize) -> usize, plane, x, y, width: usize| {
            let (at, pitch) = (y * width + x, width * 4 / 3);
            if at % pitch < width { truth(plane, at % pitch, at / pitch) } else { 0 }
        };
        let uploads = [
            ("chroma-swapped", y4m(space, |truth, plane, x, y, _| truth([0, 2, 1][plane], x, y))),
            ("chroma-zero", y4m(space, |truth, plane, x, y, _| if plane == 0 { truth(0, x, y) } else { 0 })),
            ("luma-only.grey", y4m(space, |truth, plane, x, y, _| if plane == 0 { truth(0, x, y) } else { neutral })),
            ("bit-shift.down.2", y4m(space, |truth, plane, x, y, _| truth(plane, x, y) >> 2)),
            ("plane-pitch", y4m(space, padded)),
        ];
        write(folder.path(), &format!("{format}.y4m"), y4m(space, |truth, plane, x, y, _| truth(plane, x, y)));
        let rows = uploads.map(|(name, file)| {
            write(folder.path(), &format!("{format}-{name}.y4m"), file);
            (name, format!("{}sampler: {{{EITHER_SITING}}}\nframe: {{format: {format}, file: {format}.y4m}}\ninject: {{frame: {{file: {format}-{name}.y4m}}}}", glsl(SAMPLE)))
        });
        write(folder.path(), &format!("{format}.yaml"), documents(&rows));
    }
    assert_named(&run_in(folder.path(), &["."]).1, 5 * FORMATS.len());
}

#[test]
fn a_wrong_conversion_is_named() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let case = |frame: &str, asked: &str, given: &str| {
        format!("{}{frame}\nsampler: {{{asked}}}\ninject: {{sampler: {{{given}}}}}", glsl(SAMPLE))
    };
    let (all, subsampled) = (every_format(), "frame: {format: [nv12, p010, yuv420p16], size: 32x32}");
    let rows = [
        ("wrong-matrix.601", case(&all, EITHER_SITING, "model: bt601")),
        ("wrong-matrix.2020", case(&all, EITHER_SITING, "model: bt2020")),
        ("wrong-range.full", case(&all, EITHER_SITING, "range: full")),
        ("no-conversion", case(&all, EITHER_SITING, "model: rgb-identity")),
        ("chroma-swapped", case(&all, EITHER_SITING, "swap_chroma: true")),
        ("wrong-siting.x", case(subsampled, "siting: {x: midpoint}", "siting: cosited")),
        ("wrong-siting.y", case(subsampled, "siting: {y: midpoint}", "siting: cosited")),
        ("wrong-chroma-filter.nearest", case(subsampled, "filter: linear", "filter: nearest")),
    ];
    assert_named(&run_case(&documents(&rows), &[]).1, 5 * FORMATS.len() + 9);
}

#[test]
fn a_shader_that_makes_the_mistake_is_named_and_blamed() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let case = |body: &str, sampler: &str| {
        format!("{}{}\nsampler: {{{EITHER_SITING}, {sampler}}}", glsl(body), every_format())
    };
    let rows = [
        ("flipped.upside", case("colour = texture(video, vec2(uv.x, 1 - uv.y));", "")),
        ("flipped.mirrored", case("colour = texture(video, vec2(1 - uv.x, uv.y));", "")),
        ("channel-order.bgr", case("colour = texture(video, uv).bgra;", "")),
        ("channel-order.OpenGL", case("colour = texture(video, uv).gbra;", "model: rgb-identity")),
        ("luma-only.red", case("colour = vec4(texture(video, uv).g, 0, 0, 1);", "model: rgb-identity")),
        ("black", case("colour = texture(video, uv) * vec4(0, 0, 0, 1);", "")),
        ("not-written", case("if (uv.x >= 0) discard; colour = texture(video, uv);", "")),
        ("unexplained", case("colour = texture(video, uv) * vec4(0.9, 1, 1, 1);", "")),
    ];
    let (ran, results) = run_case(&documents(&rows), &[]);
    ran.exits(1).says("permitted");
    assert_named(&results, rows.len() * FORMATS.len());
    for result in executed(&results) {
        assert_eq!(result["blame"], "shader", "{result:#}");
    }
}

#[test]
fn every_stage_catches_an_injected_fault() {
    if lacks(&["glslang", "dxc", "slangc", "lavapipe"]) {
        return;
    }
    let folder = folder();
    copy_cases("cases/stages", folder.path(), "inject: {sampler: {model: bt601}}", |_| true);
    let (_, results) = run_in(folder.path(), &[".", "-t", "^[a-z-]+/glsl/glslang/"]);
    let caught = results.iter().filter(|result| verdict(result) == "fail wrong-matrix");
    assert_eq!(caught.map(|result| text(result, "stage")).collect::<std::collections::HashSet<_>>().len(), 14);
    assert!(results.iter().all(|result| result["status"] != "pass"));
}

#[test]
fn a_grey_frame_draws_a_warning() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    run_case(&format!("{}frame: {{pattern: grey}}", glsl(SAMPLE)), &[]).0.exits(0).says("cannot reveal luma-only");
}
