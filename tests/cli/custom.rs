//! `output: custom`, which the twin judges.

use serde_json::Value;

use crate::support::{chromacheck, folder, lacks, run, stored_results, write};

const DRIVERS: [&str; 2] = ["lavapipe", "swiftshader"];

/// A fragment shader that has `video`, `uv`, the sample `c`, and the result `o`.
fn case(name: &str, body: &str, keys: &str) -> String {
    format!(
        "---\nname: {name}\ncompilers: glslang\noutput: custom\n{keys}\nshader:\n  language: glsl\n  source: |\n    \
         #version 450\n    \
         layout(binding = 0) uniform sampler2D video;\n    \
         layout(binding = 1) uniform sampler2D other;\n    \
         layout(binding = 2) uniform Settings {{ float opacity; }};\n    \
         layout(location = 0) in vec2 uv;\n    \
         layout(location = 0) out vec4 o;\n    \
         void main() {{ vec4 c = texture(video, uv); {body} }}\n"
    )
}

fn results(driver: &str, cases: &[String]) -> (tempfile::TempDir, Vec<Value>) {
    let folder = folder();
    write(folder.path(), "a.yaml", cases.concat());
    let ran = run(chromacheck().current_dir(&folder).args(["run", "a.yaml", "--out", "out", "--driver", driver]));
    assert!(folder.path().join("out/results.json").exists(), "{ran:?}");
    let results = stored_results(&folder.path().join("out"))["results"].as_array().unwrap().clone();
    (folder, results)
}

const TINT: &str = "o = vec4(pow(max(c.rgb, 0.0), vec3(2.2)) * vec3(1.0, 0.8, 0.6) + 0.05, 0.5);";

#[test]
fn lawful_differences_from_the_twin_raise_no_alarm() {
    if lacks(&["glslang", "lavapipe", "swiftshader"]) {
        return;
    }
    let sharpen = "vec2 d = vec2(1.3, 0.4) / 64.0; o = 3.0 * c - texture(video, uv + d) - texture(video, uv - d);";
    let key = "if (distance(c.rgb, vec3(0.1, 0.8, 0.1)) < 0.4) discard; o = c;";
    let off_centre = "target: {size: 45x39, uv: [-0.1, 1.1]}";
    let cases = [
        case("tint", TINT, &format!("sampler: {{filter: [linear, nearest]}}\n{off_centre}")),
        case("out-of-gamut", "o = c * c;", &format!("frame: {{pattern: extremes}}\n{off_centre}")),
        case("folded", "o = abs(sin(c * 5.0));", off_centre),
        case("posterised", "o = floor(c * 8.0) / 8.0;", off_centre),
        case("sharpened", sharpen, "frame: {pattern: chart}"),
        case("keyed", key, off_centre),
        case("not-a-number", "o = sqrt(c - 0.5) * 1000.0;", ""),
        case("inset", "o = uv.x < 0.2 && uv.y < 0.2 ? texture(video, uv * 5.0) : vec4(uv, 0.0, 1.0);", ""),
        case("difference", "o = c - texture(other, uv);", "ycbcr: [video, {image: other, frame: {pattern: bars}}]"),
    ];
    for driver in DRIVERS {
        for result in results(driver, &cases).1 {
            assert_eq!(result["status"], "pass", "{result:#}");
        }
    }
}

#[test]
fn a_fault_is_named_through_what_the_shader_does_to_it() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let blend = "o = mix(c, texture(other, uv), 0.3);";
    let cases = [
        case("chroma-swapped", TINT, "inject: {sampler: {swap_chroma: true}}"),
        case("unexplained", TINT, "inject: {frame: {pattern: ramps}}"),
        case("wrong-matrix", TINT, "inject: {sampler: {model: bt601}}"),
        case("wrong-range", blend, "ycbcr: [video, other]\ninject: {sampler: {range: full}}"),
        case("no-conversion", "o = pow(c, vec4(0.45));", "inject: {sampler: {model: rgb-identity}}"),
    ];
    let (folder, results) = results("lavapipe", &cases);
    assert_eq!(results.len(), cases.len());
    for result in results {
        let fault = result["name"].as_str().unwrap().split('/').nth(1).unwrap();
        assert_eq!((result["status"].as_str(), result["fault"].as_str()), (Some("fail"), Some(fault)), "{result:#}");
        assert!(folder.path().join("out").join(result["images"]["diff"].as_str().unwrap()).is_file());
    }
}

#[test]
fn a_wrong_range_or_matrix_that_fits_the_twins_bounds_is_seen() {
    if lacks(&["glslang", "lavapipe", "swiftshader"]) {
        return;
    }
    let sharpen = "vec2 d = vec2(1.0, 0.0) / 64.0; o = 3.0 * c - texture(video, uv + d) - texture(video, uv - d);";
    let shaders = [
        ("dim", "o = c * 0.85;"),
        ("zoom", "o = texture(video, uv * 0.4 + 0.2) * 0.8;"),
        ("sharp", sharpen),
        ("tint", TINT),
    ];
    let faults = [("wrong-range", "range: full"), ("wrong-matrix", "model: bt2020")];
    let cases = shaders.iter().flat_map(|(name, body)| {
        faults
            .map(|(fault, state)| case(&format!("{fault}.{name}"), body, &format!("inject: {{sampler: {{{state}}}}}")))
    });
    let cases: Vec<_> = cases.collect();
    for driver in DRIVERS {
        let results = results(driver, &cases).1;
        assert_eq!(results.len(), cases.len());
        for result in results {
            let fault = result["name"].as_str().unwrap().split(['/', '.']).nth(1);
            assert_eq!((result["status"].as_str(), result["fault"].as_str()), (Some("fail"), fault), "{result:#}");
        }
    }
}

#[test]
fn a_pass_names_the_faults_that_it_could_not_have_seen() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let cases = [case("a", "o = c * 0.9;", ""), case("b", "o = c * 0.9;", "frame: {pattern: grey}")];
    let (_folder, results) = results("lavapipe", &cases);
    assert_eq!([&results[0]["status"], &results[1]["status"]], ["pass", "pass"], "{results:#?}");
    assert_eq!(results[0]["unseen"], Value::Null);
    let unseen = results[1]["unseen"].as_array().unwrap();
    assert!(unseen.contains(&"wrong-matrix".into()) && !unseen.contains(&"wrong-range".into()), "{unseen:?}");
}

#[test]
fn an_output_that_proves_nothing_does_not_pass() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let chaotic = "o = uv.x < 0.9 ? vec4(uv, 0.0, 1.0) : fract(sin(c * 9000.0) * 400.0);";
    let rows = [
        (case("a", "o = c * opacity;", ""), "does not depend on the video at all", "Not set: opacity"),
        (case("b", "o = mix(c, texture(other, uv), opacity);", "ycbcr: [video, other]"), "on video 2", "--set"),
        (case("c", chaotic, ""), "inconclusive: of the 384 pixels that show the video", "stable"),
        (
            case("d", "o = c + texture(other, uv);", "ycbcr: [video, {image: other, shown: false}]"),
            "on video 2",
            "shown: false",
        ),
    ];
    let (_folder, results) = results("lavapipe", &rows.clone().map(|(case, ..)| case));
    assert_eq!(results.len(), rows.len());
    for (result, (_, cause, hint)) in results.iter().zip(rows) {
        let message = result["message"].as_str().unwrap_or_default();
        assert!(result["status"] == "error" && message.contains(cause) && message.contains(hint), "{result:#}");
    }
}

#[test]
fn a_golden_supplies_the_centre_values() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let cases = [case("a", "o = c;", "golden: blocks.png"), case("b", TINT, "golden: blocks.png")];
    let (_folder, results) = results("lavapipe", &cases);
    assert_eq!([&results[0]["status"], &results[1]["status"]], ["pass", "fail"], "{results:#?}");
    assert!(results[1]["message"].as_str().unwrap().contains("not the golden"));
}
