//! Cases run on real software drivers, and what is concluded of them.

mod blame;
mod faults;
mod founding;
mod goldens;
#[cfg(target_os = "linux")]
mod metal;
mod mistakes;
#[cfg(target_os = "linux")]
mod paths;
mod sweep;
mod validation;

use std::path::Path;

use serde_json::Value;

use crate::support::{Ran, chromacheck, folder, repository, run, write};

/// A GLSL fragment shader under glslang whose `main` is `body`.
fn glsl(body: &str) -> String {
    let declarations = "layout(binding = 0) uniform sampler2D video; layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;";
    format!(
        "compilers: glslang\nshader:\n  language: glsl\n  source: |\n    #version 450\n    {declarations}\n    void main() {{ {body} }}\n"
    )
}

const SAMPLE: &str = "colour = texture(video, uv);";

/// `chromacheck run ARGUMENTS` in `folder`, with the results that it stored.
fn run_in(folder: &Path, arguments: &[&str]) -> (Ran, Vec<Value>) {
    let driver = if arguments.contains(&"--driver") { &[][..] } else { &["--driver", "lavapipe"] };
    let ran = run(chromacheck().current_dir(folder).args(["run", "--out", "out"]).args(driver).args(arguments));
    let stored: Value = std::fs::read(folder.join("out/results.json"))
        .map_or(Value::Null, |json| serde_json::from_slice(&json).unwrap());
    (ran, stored["results"].as_array().cloned().unwrap_or_default())
}

fn run_case(yaml: &str, arguments: &[&str]) -> (Ran, Vec<Value>) {
    let folder = folder();
    write(folder.path(), "case.yaml", yaml);
    run_in(folder.path(), &[&["case.yaml"], arguments].concat())
}

/// Copies the built-in case files that `wanted` picks by their text, with `keys` added to each document.
fn copy_cases(from: &str, to: &Path, keys: &str, wanted: impl Fn(&str) -> bool) {
    for file in std::fs::read_dir(repository(from)).unwrap().map(Result::unwrap) {
        let (name, text) = (file.file_name().into_string().unwrap(), std::fs::read_to_string(file.path()).unwrap());
        if !name.ends_with(".yaml") {
            write(to, &name, text);
        } else if wanted(&text) {
            write(to, &name, text.replace("\n---\n", &format!("\n{keys}\n---\n")) + keys);
        }
    }
}

/// `status fault blame`, leaving out those that the result lacks.
fn verdict(result: &Value) -> String {
    ["status", "fault", "blame"].iter().filter_map(|key| result[key].as_str()).collect::<Vec<_>>().join(" ")
}

fn text<'a>(result: &'a Value, key: &str) -> &'a str {
    result[key].as_str().unwrap_or_default()
}

/// Those that were not skipped.
fn executed(results: &[Value]) -> Vec<&Value> {
    results.iter().filter(|result| result["status"] != "skip").collect()
}
