//! The table of driver hazards agrees with the embedded baselines, which are its evidence.

use std::time::Duration;

use itertools::Itertools;
use serde::Deserialize;

use chromacheck_case::{BuiltIn, Goldens, Suite, Test};
use chromacheck_compilers::toolchain::Toolchain;
use chromacheck_compilers::{CompileOutcome, CompilerKind, Compilers, Reuse};
use chromacheck_core::frame::Format;
use chromacheck_core::model::Language;
use chromacheck_core::request::Api;
use chromacheck_core::testing::or_skip;
use chromacheck_rules::{DRIVER_HAZARDS, DriverHazard, constructs};
use chromacheck_spirv::Module;
use chromacheck_spirv::planner::Images;

use super::EMBEDDED;

/// The beginnings of the causes that name a driver and get no warning.
const NOT_WARNED: [&str; 8] = [
    // A shader cannot avoid these, and they are too slight to see.
    "SwiftShader saturates",
    "Under rgb-identity SwiftShader",
    "SwiftShader's filter weights",
    "Mesa OpenGL ES expands the range",
    // Nearly every shader would get it, since few give an external sampler a precision.
    "ANGLE on NVIDIA has NVIDIA's refusal of a YCbCr sample at relaxed precision",
    // These are in how the host fills the image, of which a shader says nothing.
    "NVIDIA puts the planes of a host image copy",
    "NVIDIA reads a linear 4:4:4 chroma plane",
    // The fault is spirv-opt's.
    "spirv-opt puts a DebugNoScope",
];

#[derive(Deserialize)]
struct Evidence {
    baseline: String,
    cause: String,
}

fn evidence() -> Vec<(&'static DriverHazard, Evidence)> {
    let all: Vec<Evidence> = serde_json::from_str(include_str!("../../harness/rules/src/driver_hazards.json")).unwrap();
    DRIVER_HAZARDS.iter().zip(all).collect()
}

fn baseline(name: &str) -> &'static str {
    EMBEDDED.baselines.get_file(name).unwrap().contents_utf8().unwrap()
}

/// Each cause in a baseline, with the names of the tests that fail of it.
fn sections(baseline: &str) -> impl Iterator<Item = (&str, Vec<&str>)> {
    baseline.split("\n\n# ").skip(1).map(|section| {
        let (cause, lines) = section.split_once('\n').unwrap();
        (cause, lines.lines().filter_map(|line| Some(line.split_once(',')?.0)).collect())
    })
}

#[test]
fn the_hazards_are_the_baselines_faults_of_drivers() {
    let evidence = evidence();
    for (hazard, Evidence { baseline: name, cause }) in &evidence {
        let version = baseline(name).lines().next().unwrap().rsplit(' ').next().unwrap();
        assert!(hazard.versions.iter().any(|it| it == version), "{} lacks {version}", hazard.id);
        let is_of_a_gpu = !["lavapipe", "swiftshader", "mesa-", "gles-llvmpipe", "angle-lavapipe"]
            .iter()
            .any(|start| name.starts_with(start));
        let device = baseline(name).lines().find_map(|line| line.strip_prefix("# device: "));
        assert_eq!(hazard.gpu.as_deref(), device.filter(|_| is_of_a_gpu), "{}", hazard.id);
        assert!(cause.contains(&hazard.driver) && sections(baseline(name)).any(|(it, _)| it == cause), "{cause}");
    }
    for file in EMBEDDED.baselines.files() {
        for (cause, _) in sections(file.contents_utf8().unwrap()) {
            let is_a_drivers = DRIVER_HAZARDS.iter().any(|hazard| cause.contains(&hazard.driver));
            let is_known = evidence.iter().any(|(_, it)| it.cause == cause);
            assert!(!is_a_drivers || is_known || NOT_WARNED.iter().any(|it| cause.starts_with(it)), "{cause}");
        }
    }
}

#[test]
fn a_built_in_test_is_warned_of_just_where_a_baseline_has_it_fail() {
    warnings_match_failures(BuiltIn::Full, Api::Vulkan, "constructs/");
}

#[test]
fn so_is_a_test_of_opengl_es() {
    warnings_match_failures(BuiltIn::Gles, Api::Gles, "gles/");
}

/// Tries the cases of `suite` whose names begin with `start`.
fn warnings_match_failures(suite: BuiltIn, api: Api, start: &str) {
    let toolchain = Toolchain::discover(&[]).unwrap();
    let Some(_) = or_skip(toolchain.compiler("glslang")) else { return };
    let compilers = Compilers::with_reuse(&toolchain, Duration::from_secs(120), Reuse::Nothing);
    let suite = Suite::built_in(suite, Goldens::Read, &EMBEDDED).unwrap();
    let evidence = evidence();
    let failing = |it: &Evidence| sections(baseline(&it.baseline)).find(|(cause, _)| *cause == it.cause).unwrap().1;
    let evidence = evidence.iter().filter(|(hazard, _)| hazard.api == api);
    let evidence = evidence.map(|(hazard, it)| (*hazard, it, failing(it))).collect_vec();

    // Each construct in plain GLSL, and for each cause one test whatever it is.
    let by_glslang = || suite.tests().filter(|test| test.variant.build.kind == CompilerKind::Glslang);
    let is_plain = |Test { case, variant, .. }: &Test| {
        case.name.starts_with(start) && case.source.language == Language::Glsl && variant.label == "glslang"
    };
    let plain = by_glslang().filter(is_plain).unique_by(|test| &test.case.name);
    let examples = evidence.iter().map(|(.., names)| *names.iter().find(|it| it.contains("/glslang")).unwrap());
    let examples = examples.collect_vec();
    let has_its_format =
        |test: &Test| evidence.iter().any(|(it, ..)| it.format == Some(test.scenario.images[0].frame.format));
    let is_example = |test: &Test| {
        examples.iter().any(|it| it.starts_with(&test.case.name) && (*it == test.name() || has_its_format(test)))
    };
    let mut seen = Vec::new();
    for test in plain.chain(by_glslang().filter(is_example)) {
        let (Test { case, variant, scenario }, name) = (test, test.name());
        let CompileOutcome::Module(spirv) = &compilers.compile(&variant.job(&case.source)).outcome else {
            continue;
        };
        let module = Module::parse(spirv).unwrap();
        let reflection = module.reflect(&module.entry_point(case.source.stage, None).unwrap()).unwrap();
        let images = Images::resolve(&reflection, &case.binding_spec.images).unwrap().ycbcr();
        let warned = DriverHazard::all_for(api, Some(scenario.images[0].frame.format));
        let warned = warned.filter(|it| !constructs(&module, &reflection, &images, &[it.construct]).is_empty());
        let warned = warned.collect_vec();
        for (hazard, it, names) in &evidence {
            let is_explained = evidence.iter().any(|(other, its, _)| its.cause == it.cause && warned.contains(other));
            assert!(is_explained || !names.contains(&name.as_str()), "{name} gets no warning: {}", it.cause);
            // ANGLE skips every other format.
            let is_run =
                !hazard.driver.starts_with("ANGLE") || scenario.images.iter().all(|it| it.frame.format == Format::NV12);
            assert!(
                !(is_run && warned.contains(hazard)) || baseline(&it.baseline).contains(&name),
                "{name}: {}",
                hazard.id
            );
        }
        seen.extend(warned);
    }
    assert!(evidence.iter().all(|(hazard, ..)| seen.contains(hazard)));
}
