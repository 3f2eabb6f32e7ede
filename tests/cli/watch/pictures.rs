//! Verdicts that rest on what the program really drew.

use super::rules;
use super::scene::{CHART, FILM, Scene};
use crate::agreement::verdicts;
use crate::support::run;

const STREAM: &str = "--stream bt709,narrow";
const BY_HAND: &str = "-DPLANES -DCONVERT";
const SEPIA: &str = "-DLOOK=sqrt(c)*vec3(1,0.8,0.5)+0.1*c.gbr*c.brg";

#[test]
fn the_chart_is_the_truth_for_the_planes_and_the_conversion() {
    let Some(scene) = Scene::new("") else { return };
    let ran = scene.watch("", CHART, "").exits(0).says("the planes hold the chart");
    let ran = ran.says("the picture that is read back (R8G8B8A8_UNORM) fits BT.709 in narrow range");
    assert!(!ran.stderr.contains("not judged"), "{ran:?}");
    // A raw file names no matrix, so a player has to guess. scripts/test-players plays the chart with tags.
    scene.watch("", CHART, "bt601").exits(0).says("fits BT.601 in narrow range").says("by the chart's label");
    assert!(scene.verdict().starts_with("warn wrong-matrix"));
    run(&mut scene.0.chromacheck("clip --out full.nv12 --size 480x272 --range full")).exits(0);
    scene.watch("", "full.nv12", "").exits(1);
    assert_eq!(scene.verdict(), "fail wrong-range application");
}

#[test]
fn with_no_truth_any_standard_passes_and_the_rest_is_said_to_be_open() {
    let Some(scene) = Scene::new("") else { return };
    let ran = scene.watch("", FILM, "bt601").exits(0).says("fits BT.601 in narrow range");
    ran.says("not judged: decoding and uploading").says("not judged: whether that is the stream's matrix");
    run(&mut scene.0.chromacheck("watch --from out --out out --stream bt709,narrow")).exits(1).says("fits BT.601");
    assert_eq!(scene.verdict(), "fail wrong-matrix application");
}

#[test]
fn a_wrong_pitch_is_found_against_the_chart_or_a_frame() {
    let Some(scene) = Scene::new("") else { return };
    let frame = "--frame film.nv12 --size 480x272";
    for (own, played) in [("", CHART), (frame, FILM)] {
        scene.watch(own, played, "pitch").exits(1);
        assert_eq!(scene.verdict(), "fail plane-pitch application", "{played}");
    }
    scene.watch(frame, FILM, "bt601").exits(0).says("the planes hold").says("not judged: whether that is the stream's");
    scene.watch(frame, CHART, "").exits(0).says("no frame that was taken has the codes of");
}

#[test]
fn an_srgb_target_fails_unless_the_shader_decodes_for_it() {
    let Some(scene) = Scene::new("") else { return };
    scene.watch("", FILM, "srgb").exits(1).says("R8G8B8A8_SRGB");
    assert_eq!(scene.verdict(), "fail srgb-twice application");
    run(&mut scene.0.chromacheck("run out/uses --out again")).exits(1);
    assert_eq!(verdicts(&scene.0.path("again")), verdicts(&scene.0.path("out")));

    scene.shade("scene", "-DLOOK=mix(c/12.92,pow((c+0.055)/1.055,vec3(2.4)),step(0.04045,c))");
    scene.watch("", FILM, "srgb").exits(0);
    assert_eq!(scene.verdict(), "pass");
}

#[test]
fn a_model_left_at_zero_is_no_pass_unless_a_later_pass_converts() {
    let Some(scene) = Scene::new("") else { return };
    scene.watch("", FILM, "raw").exits(0);
    assert_eq!(scene.verdict(), "warn no-conversion");
    scene.watch("", CHART, "raw").exits(1).says("FAIL no-conversion");
    scene.shade("scene", "-DLOOK=c");
    scene.shade("later", "-DLOOK=converted(c.gbr)");
    scene.watch("", CHART, "raw").exits(0).says("fits BT.709 in narrow range");
}

#[test]
fn a_fade_or_a_black_lead_in_neither_accuses_nor_excuses() {
    let Some(scene) = Scene::new("-DLOOK=c*pushed.opacity") else { return };
    for words in ["fade", "lead-in"] {
        scene.watch("", CHART, words).exits(0).says("fits BT.709 in narrow range");
        scene.watch("", CHART, &format!("{words} srgb")).exits(1).says("FAIL srgb-twice");
    }
}

#[test]
fn a_grade_or_a_scene_is_judged_by_the_first_rgb_image() {
    let Some(scene) = Scene::new("") else { return };
    for (look, words) in [(SEPIA, ""), ("-DLOOK=c*light", "cube")] {
        scene.shade("later", look);
        scene.watch("", CHART, words).exits(0).says("the first RGB image (R16G16B16A16_SFLOAT) fits BT.709");
        assert_eq!(scene.verdict(), "pass", "{look}");
        scene.watch(STREAM, CHART, &format!("{words} bt601")).exits(1).says("FAIL wrong-matrix");
    }
}

#[test]
fn a_grade_or_a_scene_in_the_converting_pass_is_judged_by_the_replay() {
    let Some(scene) = Scene::new("") else { return };
    for (look, words) in [(SEPIA, ""), ("-DLOOK=c*light", "cube")] {
        scene.shade("scene", look);
        scene.watch("", CHART, words).exits(0).says("not judged: the last picture");
        scene.watch(STREAM, CHART, &format!("{words} bt601")).exits(1).says("FAIL wrong-matrix");
    }
}

#[test]
fn planes_that_are_fetched_need_no_sampler_for_their_replay() {
    let Some(scene) = Scene::new(&format!("{BY_HAND} -DFETCHED {SEPIA}")) else { return };
    scene.watch(STREAM, FILM, "planes fetched").exits(0).says("converts by hand, with BT.709 in narrow range");
}

#[test]
fn a_part_that_is_spoilt_is_not_taken_for_an_overlay() {
    let Some(scene) = Scene::new("") else { return };
    scene.shade("later", "-DLOOK=place.x>0.75?vec3(0):c");
    scene.watch("", CHART, "").exits(0).says("not judged: the last picture");
}

#[test]
fn a_decoders_padding_is_no_part_of_the_frame() {
    let Some(scene) = Scene::new("") else { return };
    for played in [CHART, FILM] {
        scene.watch("", played, "padded").exits(0).says("fits BT.709 in narrow range");
        scene.watch("", played, "padded srgb").exits(1).says("with srgb-twice");
    }
}

#[test]
fn a_fault_of_a_later_pass_is_found() {
    let Some(scene) = Scene::new("") else { return };
    scene.shade("later", "");
    scene.watch("", FILM, "srgb").exits(1).says("the first RGB image (R16G16B16A16_SFLOAT) fits BT.709");
    assert_eq!(scene.verdict(), "fail srgb-twice application");
}

#[test]
fn what_a_program_could_mean_is_no_failure() {
    let Some(scene) = Scene::new("-DPLACE=vec2(1-place.x,place.y)") else { return };
    scene.watch("", CHART, "").exits(0).says("mirrored");
    assert_eq!(scene.verdict(), "pass");
    scene.shade("scene", "-DLOOK=vec3(dot(c,vec3(0.2126,0.7152,0.0722)))");
    scene.watch("", CHART, "").exits(0);
    assert_eq!(scene.verdict(), "warn grey");
}

#[test]
fn a_brightness_in_the_matrix_is_no_failure() {
    let Some(scene) = Scene::new(&format!("{BY_HAND} -DBRIGHTNESS=0.04 -DLOOK=c")) else { return };
    for own in ["", STREAM] {
        scene.watch(own, FILM, "planes").exits(0).says("converts by hand, with BT.709 in narrow range");
    }
    scene.watch(STREAM, FILM, "planes bt601").exits(1).says("FAIL wrong-matrix");
}

#[test]
fn a_wrong_matrix_belongs_to_whoever_supplied_it() {
    let Some(scene) = Scene::new(BY_HAND) else { return };
    scene.watch(STREAM, CHART, "planes").exits(0).says("converts by hand, with BT.709 in narrow range");
    let ran = scene.watch(STREAM, CHART, "planes bt601").exits(1);
    assert_eq!(scene.verdict(), "fail wrong-matrix application");
    assert!(!ran.stderr.contains("--output"), "{ran:?}");
    scene.shade("scene", &format!("{BY_HAND} -DWEIGHTS=vec4(1.402,-0.344136,-0.714136,1.772)"));
    let ran = scene.watch(STREAM, CHART, "planes").exits(1);
    assert_eq!(scene.verdict(), "fail wrong-matrix shader");
    assert!(!ran.stderr.contains("--output"), "{ran:?}");
}

#[test]
fn a_converting_pass_that_is_wrong_fails_with_no_truth() {
    let Some(scene) = Scene::new(&format!("{BY_HAND} -DTRANSPOSED")) else { return };
    scene.watch("", FILM, "planes").exits(1).says("transposed");
    scene.shade("scene", BY_HAND);
    scene.watch("", FILM, "planes srgb-luma").exits(1).says("a plane is viewed in an _SRGB format");
}

#[test]
fn a_conversion_needs_its_feature() {
    let Some(scene) = Scene::new("") else { return };
    scene.watch("", FILM, "no-feature").exits(1).says("samplerYcbcrConversion");
    assert_eq!((rules(&scene.0.result("out")), scene.verdict().as_str()), (vec!["01648"], "fail application"));
}

#[test]
fn pipelines_with_one_verdict_are_one_entry() {
    let Some(scene) = Scene::new("") else { return };
    let ran = scene.watch("", CHART, "pipelines").exits(0).says("fits BT.709");
    assert_eq!(ran.stderr.matches("the program asks for").count(), 1, "{ran:?}");
}

#[test]
fn the_replay_is_small_and_has_the_vertex_data() {
    let Some(scene) = Scene::new("-DLOOK=c*light") else { return };
    let cinema = &scene.0;
    run(cinema.here(std::process::Command::new("sh")).arg("-c").arg(Scene::words(FILM, "")).envs(cinema.variables()))
        .exits(0);
    run(&mut cinema.chromacheck("watch --from out --out out")).exits(0).says("made without --keep-pictures");
    let case = std::fs::read_to_string(cinema.path("out/uses/scene-1.yaml")).unwrap();
    assert!(case.contains("location:0") && case.contains("64x64") && !case.contains("assumptions"), "{case}");
}
