//! Bad input and bad set-up end with exit code 2 and the cause.

use super::*;
use crate::support::lacks;

#[test]
fn a_mistake_in_a_case_shows_its_place_its_line_and_the_nearest_word() {
    let (ran, _) = run_case("shader: {language: glsl, source: x}\nsampler:\n  modle: bt709\n", &[]);
    ran.exits(2).says("case.yaml:3:3").says("  modle: bt709").says("did you mean `model`?");
}

#[test]
fn a_frame_file_of_the_wrong_length_is_told_in_numbers() {
    let folder = folder();
    write(folder.path(), "frame.nv12", [0; 6000]);
    write(folder.path(), "case.yaml", glsl(SAMPLE) + "frame: {file: frame.nv12}");
    run_in(folder.path(), &["case.yaml"]).0.exits(2).says("6000 bytes").says("6144 bytes");
}

#[test]
fn an_image_that_the_shader_lacks_is_an_error() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    run_case(&(glsl(SAMPLE) + "ycbcr: [vidoe]"), &[]).0.exits(2).says("`video`");
}

/// Under a cap of 1 GB of address space and 20 seconds of processor time.
#[cfg(unix)]
#[test]
fn input_past_a_limit_is_refused_quickly() {
    let laughs: String =
        (1..12).map(|level| format!("  - &a{level} [{}]\n", vec![format!("*a{}", level - 1); 10].join(", "))).collect();
    let seeds = format!("[{}]", (0..300).map(|seed| seed.to_string()).collect::<Vec<_>>().join(", "));
    let aliases = format!("ycbcr:\n  - &e {{image: a, frame: {{seed: {seeds}}}}}\n{}", "  - *e\n".repeat(5000));
    let rows = [
        (format!("expect:\n  rule:\n  - &a0 [x]\n{laughs}"), "case.yaml:"),
        (aliases, "limit"),
        (format!("description: {}{}", "[".repeat(100_000), "]".repeat(100_000)), "case.yaml:"),
        ("frame: {size: 100000x100000}".to_owned(), "outside the limits"),
        ("target: {size: 16384x16384}".to_owned(), "outside the limits"),
        (
            format!(
                "frame: {{seed: {seeds}}}\nafter: {{frame: {{seed: {seeds}}}}}\ninject: {{frame: {{seed: {seeds}}}}}"
            ),
            "the limit for one case",
        ),
        ("frame: {file: huge.y4m}".to_owned(), "outside the limits"),
        ("frame: {file: short.y4m}".to_owned(), "cut short"),
        ("vertex: {file: huge.vert}".to_owned(), "larger than the limit"),
    ];
    let folder = folder();
    write(folder.path(), "huge.y4m", "YUV4MPEG2 W4000000000 H4000000000\nFRAME\n");
    write(folder.path(), "short.y4m", "YUV4MPEG2 W8192 H8192 C444p16\nFRAME\n");
    std::fs::File::create(folder.path().join("huge.vert")).unwrap().set_len(1 << 33).unwrap();
    let capped = |command: &str, path: &Path| {
        let script = r#"ulimit -v 1000000 && ulimit -t 20 && exec "$0" "$@""#;
        run(std::process::Command::new("sh").args(["-c", script, crate::support::EXECUTABLE, command]).arg(path))
    };
    std::fs::File::create(folder.path().join("results.json")).unwrap().set_len(1 << 34).unwrap();
    capped("report", folder.path()).exits(2).says("larger than the limit");
    for (keys, cause) in rows {
        let case = write(folder.path(), "case.yaml", glsl(SAMPLE) + &keys);
        capped("list", &case).exits(2).says(cause);
    }
}
