//! The bug that chromacheck exists for.

use super::*;
use crate::support::lacks;

const COMPILERS: [&str; 3] = ["dxc", "glslang", "slangc"];

fn pair(texture: &str, sampler: &str) -> String {
    let main = "float4 main(float2 uv : TEXCOORD0) : SV_Target { return video.Sample(videoSampler, uv); }";
    format!(
        "compilers: [dxc, glslang, slangc]\nshader:\n  language: hlsl\n  source: |\n    {texture};\n    {sampler};\n    {main}\n"
    )
}

fn two_bindings() -> String {
    pair("[[vk::binding(0)]] Texture2D video", "[[vk::binding(1)]] SamplerState videoSampler")
}

#[test]
fn the_smoke_suite_is_green_and_flags_the_pair_under_every_compiler() {
    if lacks(&COMPILERS) || lacks(&["lavapipe"]) {
        return;
    }
    let folder = folder();
    let (ran, results) = run_in(folder.path(), &["--suite", "smoke", "--verbose"]);
    ran.exits(0).says("luma-only").says(".actual.png");
    let verdicts = |start: &str| {
        results.iter().filter(|result| text(result, "name").starts_with(start)).map(verdict).collect::<Vec<_>>()
    };
    for compiler in COMPILERS {
        assert_eq!(verdicts(&format!("founding/pair-two-bindings/hlsl/{compiler}/")), ["warn luma-only shader"]);
    }
    for cure in
        ["combined-attribute/dxc", "auto-sampled-textures/glslang", "slang-sampler2d/slangc/", "portable-source/slangc"]
    {
        assert_eq!(verdicts(&format!("founding/{cure}")), ["pass"]);
    }
    run_in(folder.path(), &["--suite", "smoke", "--deny", "luma-only", "-t", "two-bindings/glsl"]).0.exits(1);
}

#[test]
fn an_undeclared_pair_fails_as_luma_only_with_its_images() {
    if lacks(&COMPILERS) || lacks(&["lavapipe"]) {
        return;
    }
    let folder = folder();
    write(folder.path(), "pair.yaml", two_bindings());
    let (ran, results) = run_in(folder.path(), &["pair.yaml"]);
    ran.exits(1);
    assert_eq!(results.iter().map(verdict).collect::<Vec<_>>(), ["fail luma-only shader"; 3]);
    assert!(text(&results[0], "evidence").contains("glslang --auto-sampled-textures"));
    let image = |kind: &str| {
        image::open(folder.path().join("out").join(text(&results[0]["images"], kind))).unwrap().into_rgb8()
    };
    assert!(image("actual").pixels().all(|pixel| pixel[0] > 0 && pixel[1] == 0 && pixel[2] == 0));
    assert_eq!(image("expected").get_pixel(0, 0).0, [255; 3]);
    assert_eq!(image("diff").get_pixel(0, 0)[0], 255);
}

#[test]
fn a_pair_whose_pixels_are_right_fails_by_rule() {
    if lacks(&COMPILERS) || lacks(&["lavapipe"]) {
        return;
    }
    let one_binding = pair("Texture2D video : register(t0)", "SamplerState videoSampler : register(s0)");
    let (ran, results) = run_case(&one_binding, &[]);
    ran.exits(1).says("only by luck");
    assert_eq!(results.iter().map(verdict).collect::<Vec<_>>(), ["fail shader"; 3]);
    assert!(results.iter().all(|result| result["rules"][1] == "VUID-RuntimeSpirv-OpTypeImage-12204"));
}

#[test]
fn a_hazard_that_is_declared_and_absent_fails() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    for expect in ["{rule: 12204}", "{fault: luma-only}", "compile-error"] {
        run_case(&format!("{}expect: {expect}", glsl(SAMPLE)), &[]).0.exits(1).says("the case expects");
    }
}

#[test]
fn ready_spirv_is_rendered_as_a_binary_and_as_text() {
    if lacks(&["glslang", "spirv-dis", "lavapipe"]) {
        return;
    }
    let (folder, mut tool) = (folder(), std::process::Command::new(crate::support::find("spirv-dis").unwrap()));
    write(folder.path(), "source.yaml", glsl(SAMPLE));
    run_in(folder.path(), &["source.yaml"]).0.exits(0);
    let module = std::fs::read_dir(folder.path().join("out/spirv")).unwrap().next().unwrap().unwrap().path();
    std::fs::copy(&module, folder.path().join("a.spv")).unwrap();
    write(folder.path(), "a.spvasm", run(tool.arg(module)).exits(0).stdout);
    write(
        folder.path(),
        "ready.yaml",
        "name: binary\nshader: {file: a.spv}\n---\nname: text\nshader: {file: a.spvasm}",
    );
    run_in(folder.path(), &["ready.yaml"]).0.exits(0).says("2 tests: 2 pass");
}
