//! Tests of loading, expanding and writing cases.

use std::path::Path;

use itertools::Itertools;

use chromacheck_core::model::Blob;
use chromacheck_core::testing::{damaged, property};

use super::check::CaseFile;
use super::*;
use crate::embedded::OF_THE_CHECKOUT;

const SHADER: &str = "shader: {language: glsl, source: x}\n";

fn load(yaml: &[u8]) -> anyhow::Result<Vec<Case>> {
    load_beside(yaml, &[])
}

fn load_beside(yaml: &[u8], others: &[(&str, &[u8])]) -> anyhow::Result<Vec<Case>> {
    let files = others.iter().copied().chain([("a.yaml", yaml)]);
    let files = Files::Memory(files.map(|(name, bytes)| (name.into(), Blob::new(bytes).into())).collect());
    CaseFile {
        files: &files,
        path: Path::new("a.yaml"),
        name: "a",
        goldens: Goldens::Read,
        embedded: &OF_THE_CHECKOUT,
        is_built_in: false,
    }
    .load(&|_| true)
}

fn names(yaml: &str) -> Vec<String> {
    load(yaml.as_bytes()).unwrap().iter().flat_map(Case::tests).map(|test| test.name()).collect()
}

fn mistake(rest: &str) -> String {
    load(format!("{SHADER}{rest}").as_bytes()).unwrap_err().to_string()
}

#[test]
fn only_the_shader_is_required() {
    assert_eq!(
        names("shader: {language: glsl, source: '#version 450'}"),
        ["glslang", "shaderc"].map(|compiler| format!("a/{compiler}/nv12-64x64-chart/bt709-narrow-cosited-linear"))
    );
}

#[test]
fn a_source_and_a_pipeline_are_named_unless_they_are_the_ordinary_ones() {
    let axes =
        "compilers: glslang\nframe: {size: 1920x1080, source: [upload, decode]}\npipeline: [whole, Shader_Object]";
    let ends =
        names(&format!("{SHADER}{axes}")).into_iter().map(|name| name.replace("/bt709-narrow-cosited-linear", ""));
    let frames = ["a/glslang/nv12-1920x1080-chart", "a/glslang/nv12-1920x1080in1920x1088-chart-decode"];
    assert_eq!(ends.collect_vec(), frames.map(|frame| [frame.to_owned(), format!("{frame}/shader-object")]).concat());
    assert!(mistake("frame: {source: dma-buf}").contains("imports neither dma-bufs"));
    assert!(mistake("descriptors: heap").contains("does not test descriptor heaps"));
}

#[test]
fn a_decoded_file_is_padded_with_its_edge() {
    use chromacheck_core::frame::{Format, Pattern, Y, pack};
    let picture = Pattern::Noise.draw(Format::NV12, "20x6".parse().unwrap(), 0);
    let load = |yaml: &str, clip: Vec<u8>| {
        let files = [("a.yaml", yaml.into()), ("clip.yuv", clip)].map(|(name, it)| (name.into(), Blob::new(it).into()));
        let (files, path) = (&Files::Memory(files.into()), Path::new("a.yaml"));
        CaseFile { is_built_in: false, files, path, name: "a", goldens: Goldens::Read, embedded: &OF_THE_CHECKOUT }
            .load(&|_| true)
            .unwrap()
            .remove(0)
    };
    let case = load(&format!("{SHADER}frame: {{file: clip.yuv, size: 20x6, source: decode}}"), pack(&picture));
    let padded = case.scenarios[0].images[0].frame.picture();
    assert_eq!((padded.size().to_string(), padded.code(Y, 31, 15)), ("32x16".to_owned(), picture.code(Y, 19, 5)));
    let files = FileNames { shader: None, vertex: None, frame: &|_| "clip.yuv".to_owned(), golden: None };
    let back = load(&yaml(&case, &case.scenarios[0], &files), pack(&padded));
    assert_eq!(essence(&back, &back.scenarios[0]), essence(&case, &case.scenarios[0]));
}

#[test]
fn every_list_is_an_axis() {
    let matrix = "compilers: glslang\nframe: {format: [nv12, p010]}\nsampler: {model: [601, bt709, BT.709], siting: [midpoint, {x: [cosited, midpoint]}]}";
    let names = names(&format!("{SHADER}{matrix}"));
    assert_eq!(names.iter().unique().count(), 2 * 2 * 3);
    assert_eq!(names[11], "a/glslang/p010-64x64-chart/bt709-narrow-midpoint_cosited-linear");
}

#[test]
fn files_as_people_save_them_give_the_same_tests() {
    let clean = "shader: {language: hlsl, source: x}\ncompilers:\n- name: dxc\n  flags: [-O0, -I, a b]\nframe: {format: nv12}\nsampler: {model: bt709, range: narrow}\n";
    let forms = [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}---\n# comment\n{}", clean.trim_end()),
        clean.replace("nv12", "NV12").replace("bt709", "BT.709").replace("narrow", "tv"),
        clean
            .replace("nv12", "VK_FORMAT_G8_B8R8_2PLANE_420_UNORM")
            .replace("narrow", "VK_SAMPLER_YCBCR_RANGE_ITU_NARROW"),
        clean.replace("[-O0, -I, a b]", "-O0 -I 'a b'"),
        clean.replace("{model: bt709, range: narrow}", "{<<: &usual {model: bt601, range: limited}, model: bt709}"),
    ];
    for form in forms {
        assert_eq!(names(&form), names(clean), "{form}");
    }
}

#[test]
fn a_mistake_has_its_place_its_line_and_the_nearest_word() {
    assert_eq!(
        mistake("sampler:\n  range: narow\n"),
        "a.yaml:3:10: unknown range `narow`; did you mean `narrow`? Valid: narrow, full\n 3 |   range: narow\n   |          ^"
    );
    for (rest, start) in [
        ("samplr: {}", "a.yaml:2:1: unknown key `samplr`; did you mean `sampler`?"),
        ("sampler:\n  model: [bt601, bt790]", "a.yaml:3:18: unknown model `bt790`; did you mean `bt709`?"),
        ("compilers:\n- glslang\n- name: shaderc\n  flag: -O", "a.yaml:5:3: unknown key `flag`; did you mean `flags`?"),
        ("compilers: [glsland]", "a.yaml:2:13: unknown compiler `glsland`; did you mean `glslang`?"),
        ("compilers: [dxc]", "a.yaml:2:13: dxc does not take glsl"),
        ("frame: {size: 63x64}", "a.yaml:2:15: nv12 is 4:2:0 and needs an even width and height: 63x64 is odd"),
        ("frame: {size: 99999x2}", "a.yaml:2:15: the size 99999x2 is outside the limits"),
        ("expect: {rule: 12240}", "a.yaml:2:16: unknown rule `12240`; did you mean `12204`?"),
        ("golden: bar.png", "a.yaml:2:9: the golden `bar.png` is missing"),
        (
            "golden: bars.png\nframe: {size: 8x8}",
            "a.yaml:2:9: the golden `bars.png` is 64x64, but the target's size is 8x8",
        ),
        ("frame: {file: gone.y4m}", "a.yaml:2:15: the frame file `gone.y4m`: there is no file"),
        ("frame: {}\nframe: {}", "a.yaml:3:1: duplicate"),
    ] {
        assert!(mistake(rest).starts_with(start), "{}", mistake(rest));
    }
}

#[test]
fn a_matrix_past_the_limit_is_refused_before_it_is_expanded() {
    let values = (0..2000).join(", ");
    assert!(
        mistake(&format!("frame: {{seed: [{values}], layer: [{values}]}}"))
            .contains("the limit for one case is 2000000")
    );
}

#[test]
fn a_damaged_file_gives_cases_or_a_placed_error() {
    let yaml = format!(
        "{SHADER}compilers: [glslang, {{name: shaderc, flags: -O, expect: {{rule: 12204}}}}]\nframe: &f {{size: [2x2, 18x10], layers: 2}}\nycbcr: [\"0:1[1]\", {{image: b, frame: *f}}]\ntarget: {{uv: [0, 2]}}\n"
    );
    load(yaml.as_bytes()).unwrap();
    property(damaged(yaml.into_bytes()), |bytes| {
        assert!(load(&bytes).err().is_none_or(|error| error.to_string().starts_with("a.yaml:")));
    });
}

#[test]
fn built_in_names_are_unique_and_plain_and_each_suite_holds_the_one_before() {
    let names = |suite| {
        Suite::built_in(suite, Goldens::Read, &OF_THE_CHECKOUT).unwrap().tests().map(|test| test.name()).collect_vec()
    };
    let [smoke, core, full] = [BuiltIn::Smoke, BuiltIn::Core, BuiltIn::Full].map(names);
    let all: std::collections::HashSet<_> = full.iter().collect();
    assert_eq!(all.len(), full.len());
    assert!(full.len() >= 100_000);
    assert!(full.iter().all(|name| !name.contains([',', ' '])));
    assert!(smoke.iter().all(|name| core.contains(name)) && core.iter().all(|name| all.contains(name)));
}

/// Everything that a test's outcome can depend on.
fn essence(case: &Case, scenario: &Scenario) -> String {
    let source = |it: &Source| format!("{:?}", (it.language, it.stage, &it.entry, &it.contents));
    let variant = |it: &Variant| format!("{:?}", Variant { presence: Presence::Required, ..it.clone() });
    let vertex = case.vertex.as_ref().map(|(own, compiler)| (source(own), variant(compiler)));
    let variants = case.variants.iter().map(variant).collect_vec();
    let Case { description, binding_spec, shown, output, host_mistake, optional, execute, .. } = case;
    let rest = (description, binding_spec, shown, output, host_mistake, optional, execute);
    format!("{:?}", (source(&case.source), vertex, variants, rest, Scenario { golden: None, ..scenario.clone() }))
}

#[test]
fn each_built_in_case_is_written_as_yaml_that_loads_back_to_the_same_tests() {
    let inline = FileNames { shader: None, vertex: None, frame: &|_| unreachable!(), golden: None };
    for case in Suite::built_in(BuiltIn::Core, Goldens::Read, &OF_THE_CHECKOUT).unwrap().cases {
        for scenario in case.scenarios.iter().step_by(case.scenarios.len().div_ceil(5)) {
            let written = yaml(&case, scenario, &inline);
            let back = load(written.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{written}")).remove(0);
            assert_eq!(back.scenarios.len(), 1);
            assert_eq!(essence(&back, &back.scenarios[0]), essence(&case, scenario), "{written}");
        }
    }
}

#[test]
fn a_written_case_keeps_awkward_text_and_a_frame_from_a_file() {
    let picture = chromacheck_core::frame::Pattern::Noise.draw("yuv420p10".parse().unwrap(), "8x4".parse().unwrap(), 0);
    let clip = chromacheck_core::frame::pack(&picture);
    let load = |yaml: &str| load_beside(yaml.as_bytes(), &[("clip.yuv", &clip)]).unwrap().remove(0);
    let case = load(
        r##"
        shader: {language: hlsl, source: "  #x\n\t\n--- y \f\n\n"}
        compilers: {name: dxc, flags: [-D, "1.0", "007", "a, b]", 'C:\x', "#", "null", ""]}
        values: {"0:1": [1e-9, -2], "yes": true}
        frame: {file: clip.yuv, format: yuv420p10, size: 8x4, alignment: high}"##,
    );
    let files = FileNames { shader: None, vertex: None, frame: &|_| "clip.yuv".to_owned(), golden: None };
    let back = load(&yaml(&case, &case.scenarios[0], &files));
    assert_eq!(essence(&back, &back.scenarios[0]), essence(&case, &case.scenarios[0]));
}
