//! What `check` says of a shader's own arithmetic.

mod account;
mod catalogue;
mod large;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Ran, chromacheck, folder, lacks, run, stored_results, write};

const RED: &str = "o = vec4(V(uv).r, 0, 0, 1);";
const BY_HAND: &str = "o = vec4(narrow709(PLANES), 1);";

/// A folder with `s.frag`, which is prelude.frag with this body for `main`.
struct Shader(TempDir);

impl Shader {
    fn new(body: &str) -> Self {
        let folder = folder();
        write(folder.path(), "s.frag", format!("{}void main() {{ {body} }}\n", include_str!("prelude.frag")));
        Self(folder)
    }

    fn chromacheck(&self, line: &str) -> Ran {
        run(chromacheck().current_dir(&self.0).args(line.split_whitespace()))
    }

    fn check(&self, options: &str) -> Ran {
        self.chromacheck(&format!("check s.frag --with glslang --driver lavapipe {options}"))
    }

    fn results(&self) -> Vec<Value> {
        stored_results(&self.0.path().join("chromacheck-results"))["results"].as_array().unwrap().clone()
    }
}

/// As in `fail wrong-matrix+wrong-range`.
fn verdict(result: &Value) -> String {
    let faults: Vec<_> = ["fault", "second_fault"].iter().filter_map(|key| result[key].as_str()).collect();
    format!("{} {}", result["status"].as_str().unwrap(), faults.join("+")).trim().to_owned()
}

/// The rows of table.txt: the verdict, the options and the shader's body.
fn rows() -> impl Iterator<Item = [&'static str; 3]> {
    let lines = include_str!("table.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| line.splitn(3, '|').map(str::trim).collect::<Vec<_>>().try_into().expect(line))
}

fn the_table_holds_on(driver: &str, one_row_in: usize) {
    if lacks(&["glslang", driver]) {
        return;
    }
    let wrong = rows().step_by(one_row_in).filter_map(|row @ [expected, options, body]| {
        let shader = Shader::new(body);
        let ran = shader.chromacheck(&format!("check s.frag --with glslang --driver {driver} {options}"));
        let result = &shader.results()[0];
        let is_green = expected == "pass" || expected.starts_with("warn");
        let blame = expected.starts_with("fail").then_some("shader");
        let is_right = (verdict(result).as_str(), ran.code, result["blame"].as_str())
            == (expected, Some(i32::from(!is_green)), blame);
        (!is_right).then(|| format!("{row:?}\n{}{}", ran.stdout, ran.stderr))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_table_holds_on_lavapipe() {
    the_table_holds_on("lavapipe", 1);
}

#[test]
fn a_sample_of_the_table_holds_on_swiftshader() {
    the_table_holds_on("swiftshader", 4);
}

#[test]
#[ignore = "it takes minutes, so it is run by hand"]
fn the_table_holds_on_swiftshader() {
    the_table_holds_on("swiftshader", 1);
}

#[test]
fn a_warning_gives_the_output_that_declares_it_and_fails_when_denied() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let shader = Shader::new(RED);
    let ran = shader
        .check("--save-case s.yaml")
        .exits(0)
        .says("The shader shows the red channel alone.")
        .says("--output r001");
    assert!(!ran.stdout.contains("It passes"), "{ran:?}");
    shader.chromacheck("repro chromacheck-results s/ --driver lavapipe --out bug").exits(2).says("own arithmetic");
    shader.check("--deny").exits(1);
    shader.check("--deny one-channel").exits(1);
    shader.check("--deny grey").exits(0);
    shader.check("--deny unexplained").exits(0);
    shader.check("--deny --output r001").exits(0).says("pass");
    shader.chromacheck("run s.yaml --driver lavapipe").exits(0).says("warn one-channel");
}

#[test]
fn a_mistyped_output_is_an_error_and_makes_no_folder() {
    let shader = Shader::new(RED);
    for typo in ["bgr", "results", "gray"] {
        shader.check(&format!("--output {typo}")).exits(2).says("--output");
        assert!(!shader.0.path().join(typo).exists());
    }
}

#[test]
fn planes_that_are_named_as_videos_get_advice_and_no_cure() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let shader = Shader::new(BY_HAND);
    for options in ["--ycbcr video", "--ycbcr video,other --format p010", ""] {
        assert!(!shader.check(options).exits(2).says("--planes video,other").stdout.contains("Cure"));
    }
    shader.check("--planes video").exits(2).says("two or three");
    shader.check("--planes video,other --format yuv420p").exits(2).says("has 3 planes");
    shader.check("--stream bt601,full --model bt709").exits(2).says("the sampler converts");
}

#[test]
fn a_matrix_that_is_not_set_is_assumed_to_be_the_streams() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let shader = Shader::new("o = matrix * vec4(PLANES, 1);");
    let ran = shader.check("--planes video,other --stream bt601,full").exits(0).says("assumed, as the right matrix");
    let matrix = ran.stdout.split_whitespace().find(|word| word.starts_with("matrix=")).unwrap();
    shader.check(&format!("--planes video,other --stream bt601,full --set {matrix}")).exits(0);
    shader.check(&format!("--planes video,other --set {matrix}")).exits(1).says("wrong-matrix+wrong-range");
}

#[test]
fn a_conversion_under_an_identity_sampler_is_said_to_be_unjudged_without_a_stream() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let shader = Shader::new("o = vec4(narrow709(V(uv).gbr), 1);");
    shader.check("--model rgb-identity").exits(0).says("--stream MODEL,RANGE").says("could not have seen");
}

#[test]
fn the_zeros_that_end_a_frame_are_taken_for_padding() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let shader = Shader::new("o = V(uv * vec2(1.0, 24.0 / 32.0));");
    let planes = [(90, 24), (0, 8), (200, 12), (0, 4)].map(|(code, rows)| vec![code; 32 * rows]);
    write(shader.0.path(), "f.nv12", planes.concat());
    shader.check("--frame f.nv12 --size 32x32").exits(0).says("around 32x24").says("warn padding-read");
    shader.check("--frame f.nv12 --size 32x32 --visible 32x32").exits(0).says("It passes");
}

#[test]
fn a_shader_that_returns_the_sample_is_judged_by_the_arithmetic_at_any_size() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    Shader::new("o = V(uv);").check("--size 1280x90").exits(0).says("the specification's arithmetic");
    Shader::new("o = V(uv) * 0.999;").check("--size 1280x90 --format p010").exits(0).says("its twin");
}

#[test]
fn a_case_that_converts_by_hand_has_two_faults_named_and_an_old_pin_still_holds() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let shader = Shader::new(
        "vec3 c = (PLANES * 255.0 - vec3(16, 128, 128)) / vec3(219, 224, 224); \
         o = vec4(mat3(1, 1, 1, 0, -0.187324, 1.8556, 1.5748, -0.468124, 0) * c, 1);",
    );
    let case = "{shader: {file: s.frag}, compilers: glslang, ycbcr: {planes: [video, other]}, \
                sampler: {model: bt601, range: full, siting: midpoint}}";
    write(shader.0.path(), "a.yaml", case);
    shader.chromacheck("run a.yaml --driver lavapipe").exits(1);
    let result = &shader.results()[0];
    assert_eq!((verdict(result).as_str(), result["blame"].as_str()), ("fail wrong-matrix+wrong-range", Some("shader")));
    write(shader.0.path(), "b.txt", format!("{},Fail,unexplained\n", result["name"].as_str().unwrap()));
    shader
        .chromacheck("run a.yaml --driver lavapipe --baseline b.txt")
        .exits(0)
        .says("this version names wrong-matrix+wrong-range");
}
