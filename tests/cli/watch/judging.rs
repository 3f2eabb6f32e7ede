//! The shader's side: rules, cures, values, streams and conversions by hand.

use super::{Cinema, rules};
use crate::support::run;

#[test]
fn a_sound_player_passes_with_its_own_values() {
    let Some(cinema) = Cinema::new("video.frag -DVALUES") else { return };
    let ran = cinema.watch("--stream bt709,narrow", "fade-out frames=2").exits(0);
    ran.says("the program asks for nv12, BT.709, narrow range, cosited chroma").says("scales it by (1, 0.75, 0.875)");
    // The last frame is black, so the first is replayed.
    assert!(cinema.case(1).contains("push.opacity: [1.0]"), "{}", cinema.case(1));
    run(&mut cinema.chromacheck("run out/uses --out again")).exits(0);
    assert_eq!([&cinema.result("out")["status"], &cinema.result("again")["status"]], ["pass"; 2]);
}

#[test]
fn the_founding_shader_is_red_and_gets_a_cure() {
    let Some(cinema) = Cinema::new("pair.hlsl -D -S frag -e main -DSAMPLER_BINDING=1") else { return };
    let ran = cinema.watch("", "separate").exits(1).says("FAIL luma-only").says("is a separate image variable");
    ran.says("tried: it compiles, keeps the rules and renders right").says("sampled-image -> combined-image-sampler");
    let result = cinema.result("out");
    assert_eq!((rules(&result), &result["blame"]), (vec!["12203", "12204", "01946", "12215"], &"shader".into()));
}

#[test]
fn a_shader_is_cured_although_its_host_is_wrong_too() {
    let Some(cinema) = Cinema::new("pair.hlsl -D -S frag -e main -DSAMPLER_BINDING=0") else { return };
    cinema.watch("", "mutable").exits(1).says("keeps the rules and renders right").says("has no immutable sampler");
    assert_eq!(rules(&cinema.result("out")), ["12203", "12204", "02738"]);
}

#[test]
fn a_fault_of_another_driver_is_a_warning() {
    let Some(cinema) = Cinema::new("video.frag -DPARAMETER") else { return };
    cinema.watch("", "").exits(0).says("[driver-hazard]").says("NVIDIA");
    run(&mut cinema.chromacheck("watch --from out --out out --deny driver-hazard")).exits(1);
}

#[test]
fn a_value_that_is_not_recorded_leaves_it_inconclusive_until_it_is_given() {
    for (shader, options, name) in [("video.frag -DSHADED", "", "shade"), ("video.frag -DVALUES", "uploaded", "tint")] {
        let Some(cinema) = Cinema::new(shader) else { return };
        cinema.watch_blind("", options).exits(1).says("INCONCLUSIVE").says(name);
        let result = cinema.result("out");
        assert!(result["ending"] == "inconclusive" && result["blame"].is_null(), "{result:#}");
        run(&mut cinema.chromacheck(&format!("watch --from out --out out --set {name}=1,1,1,1"))).exits(0);
    }
}

#[test]
fn a_name_that_no_shader_has_is_refused() {
    let Some(cinema) = Cinema::new("video.frag") else { return };
    cinema.watch("--set shad=1", "").exits(2).says("--set names shad");
}

#[test]
fn a_shader_that_is_told_its_size_is_replayed_at_that_size() {
    for (shader, options) in [("video.comp", "compute"), ("video.frag -DBY_PIXEL", "")] {
        let Some(cinema) = Cinema::new(shader) else { return };
        cinema.watch("", &format!("{options} width=96 height=48")).exits(0);
        assert_eq!(cinema.result("out")["status"], "pass");
        assert!(cinema.case(1).contains("push.size: [96.0, 48.0]"), "{}", cinema.case(1));
        assert!(options.is_empty() || cinema.case(1).contains("size: 96x48"), "{}", cinema.case(1));
    }
}

#[test]
fn a_conversion_that_is_not_the_streams_is_the_applications_fault() {
    let Some(cinema) = Cinema::new("video.frag") else { return };
    cinema.watch("--stream bt601,narrow", "").exits(1).says("the program asks for BT.709, and the stream is BT.601");
    let result = cinema.result("out");
    assert_eq!([&result["fault"], &result["blame"]], ["wrong-matrix", "application"]);
    run(&mut cinema.chromacheck("run out/uses --out again")).exits(1).says("wrong-matrix");
    run(&mut cinema.chromacheck("watch --from out --out out --stream bt709,full")).exits(1);
    assert_eq!(cinema.result("out")["fault"], "wrong-range");
}

#[test]
fn a_conversion_by_hand_is_named_and_accused_only_against_a_stream() {
    for (define, options) in
        [("PLANES", "planes"), ("PLANES -DARRAY", "planes array"), ("PLANES", "loose"), ("RAW", "identity")]
    {
        let Some(cinema) = Cinema::new(&format!("video.frag -D{define}")) else { return };
        cinema.watch("", options).exits(0).says("the shader converts by hand, with BT.601 in narrow range");
        if ["planes", "identity"].contains(&options) {
            run(&mut cinema.chromacheck("watch --from out --out out --stream bt709,narrow")).exits(1);
            assert_eq!(cinema.result("out")["fault"], "wrong-matrix", "{options}");
        }
    }
    let Some(cinema) = Cinema::new("video.frag -DPLANES -DSWAPPED") else { return };
    cinema.watch("--stream bt601,narrow", "planes").exits(1).says("FAIL chroma-swapped");
}

#[test]
fn textures_that_only_look_like_planes_are_no_video() {
    let Some(cinema) = Cinema::new("video.frag -DPLANES -DMASKS") else { return };
    cinema.watch("--stream bt709,narrow", "loose").exits(2).says("note: left out").says("no YCbCr sampling was seen");
    // Real planes are, and what the shader makes of them is its own business.
    cinema.watch("--stream bt709,narrow", "planes").exits(0).says("fits no standard conversion");
}

#[test]
fn a_use_that_cannot_be_judged_is_no_pass() {
    let Some(cinema) = Cinema::new("video.frag -DPLANES -DLUMA_ALONE") else { return };
    cinema.watch("", "planes").exits(2).says("reads only some of the planes").says("none of its uses could be judged");
    assert_eq!(cinema.result("out")["status"], "skip");

    // No rule is about planes, so they are not sound by the rules either.
    cinema.compile("video.comp -DPLANES", "shader.spv");
    cinema.watch("", "planes compute").exits(2).says("not judged: not rendered");
}

#[test]
fn the_replay_takes_the_programs_own_path() {
    let Some(cinema) = Cinema::new("video.frag") else { return };
    for (options, descriptors, pipeline) in
        [("template library", "template", "pipeline-library"), ("buffer object", "buffer", "shader-object")]
    {
        cinema.watch("", options).exits(0).says("1 pass");
        let case = cinema.case(1);
        assert!(
            case.contains(&format!("descriptors: {descriptors}")) && case.contains(&format!("pipeline: {pipeline}")),
            "{case}"
        );
    }
}

#[test]
fn each_kind_of_video_in_an_array_is_a_use() {
    let Some(cinema) = Cinema::new("video.frag -DARRAY") else { return };
    cinema.watch("", "array").exits(0).says("2 pass");
    assert!(cinema.case(1).contains("model: bt709") && cinema.case(2).contains("model: bt601"));
}
