//! A large frame, of which the probes read only some pixels and the twin draws only a few pictures.

use super::{Shader, rows, verdict};
use crate::shim::SHIM;
use crate::support::{chromacheck, lacks, run};

const LARGE: &str = "--no-mesa --size 512x320";
const GRADE: &str = "o = vec4(pow(S, vec3(2.2)), 1);";

#[test]
fn a_sample_of_the_table_has_the_verdicts_that_it_has_on_a_small_frame() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let is_of_any_size = |[_, options, body]: &[&str; 3]| {
        !["--size", "--target", "--visible", "--frame"].iter().any(|it| options.contains(it)) && !body.contains("64")
    };
    let passing_or_not = |is_pass| rows().filter(is_of_any_size).filter(move |it| (it[0] == "pass") == is_pass);
    for row @ [expected, options, body] in passing_or_not(true).step_by(9).chain(passing_or_not(false).step_by(23)) {
        let shader = Shader::new(body);
        let ran = shader.check(&format!("{LARGE} {options}"));
        assert_eq!(verdict(&shader.results()[0]), expected, "{row:?} {ran:?}");
    }
}

#[test]
fn a_fault_that_only_the_large_size_has_is_found() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let by_height = "o = vec4(textureSize(video, 0).y > 300 ? full601(PLANES) : narrow709(PLANES), 1);";
    let one_pixel = "o = vec4(pow(S, vec3(2.2)), 1); if (gl_FragCoord.xy == vec2(501.5, 303.5)) o.r = sqrt(-uv.x);";
    for (body, options, expected) in [
        (by_height, "--planes video,other --stream bt709,narrow", "fail wrong-matrix+wrong-range"),
        (one_pixel, "", "fail not-a-number"),
    ] {
        let shader = Shader::new(body);
        shader.check(options).exits(0);
        shader.check(&format!("{LARGE} {options}")).exits(1);
        assert_eq!(verdict(&shader.results()[0]), expected);
    }
}

#[test]
fn a_drivers_slight_fault_is_not_lost_under_a_grade() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let shader = Shader::new(GRADE);
    let mut command = chromacheck();
    command.current_dir(&shader.0).args(format!("check s.frag --with glslang --model bt2020 {LARGE}").split(' '));
    run(command.arg("--driver").arg(&SHIM.manifest).envs(SHIM.variables("wrong-matrix", shader.0.path()))).exits(1);
    assert_eq!(verdict(&shader.results()[0]), "fail wrong-matrix");
}

#[test]
fn the_draws_are_valid_and_a_pass_still_has_its_pictures_on_request() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let shader = Shader::new(GRADE);
    shader.check(&format!("{LARGE} --validation --images all")).exits(0).says("It shows the whole frame");
    assert!(shader.results()[0]["images"]["diff"].is_string());
}
