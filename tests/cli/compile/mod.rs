//! The compilers, reached through the hidden `compile` subcommand.

#[cfg(target_os = "linux")]
mod faults;
#[cfg(target_os = "linux")]
mod identity;
mod includes;
mod languages;

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{self, chromacheck, run, write};

const COMPILERS: [&str; 4] = ["glslang", "shaderc", "dxc", "slangc"];

const HLSL: &str = "\
[[vk::binding(0)]] Texture2D video;
[[vk::binding(1)]] SamplerState videoSampler;
float4 main(float2 uv : TEXCOORD0) : SV_Target { return video.Sample(videoSampler, uv); }
";

const GLSL: &str = "\
#version 450
layout(binding = 0) uniform sampler2D video;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() { colour = texture(video, uv); }
";

/// A job and its preset, as the subcommand reads them.
#[derive(Clone)]
struct Job(Value);

impl Job {
    fn new(compiler: &str, language: &str, text: &str) -> Self {
        let source = json!({"name": format!("shader.{language}"), "language": language, "stage": "fragment",
            "contents": text, "embedded": []});
        let build = json!({"kind": compiler, "flags": [], "defines": [], "route": "direct", "then": []});
        Self(json!([{"source": source, "build": build, "compiler": compiler}, "default"]))
    }

    fn source(mut self, key: &str, value: impl serde::Serialize) -> Self {
        self.0[0]["source"][key] = json!(value);
        self
    }

    fn build(mut self, key: &str, value: impl serde::Serialize) -> Self {
        self.0[0]["build"][key] = json!(value);
        self
    }

    fn preset(mut self, preset: &str) -> Self {
        self.0[1] = json!(preset);
        self
    }
}

#[derive(Debug, PartialEq)]
struct Outcome {
    /// The name of the variant, or `None` when the preset does not apply.
    kind: String,
    module: Vec<u8>,
    text: String,
}

impl Outcome {
    #[track_caller]
    fn is(&self, kind: &str, says: &str) -> &Self {
        assert!(
            self.kind == kind && self.text.contains(says),
            "not {kind} with `{says}`: {}\n{}",
            self.kind,
            self.text
        );
        self
    }

    fn holds(&self, text: &str) -> bool {
        String::from_utf8_lossy(&self.module).contains(text)
    }
}

fn command(folder: &Path, jobs: &[Job]) -> Command {
    let file = write(folder, "jobs.json", Value::from_iter(jobs.iter().map(|job| job.0.clone())).to_string());
    let mut command = chromacheck();
    command.arg("compile").arg(file).env("CHROMACHECK_CACHE", folder.join("cache"));
    command
}

/// The outcomes, and the seconds spent inside compilers.
fn finish(command: &mut Command) -> (Vec<Outcome>, f64) {
    let printed: Value = serde_json::from_str(&run(command).exits(0).stdout).unwrap();
    let outcome = |result: &Value| Outcome {
        kind: match &result["outcome"] {
            Value::Object(variant) => variant.keys().next().unwrap().clone(),
            other => other.as_str().unwrap_or("None").to_owned(),
        },
        module: serde_json::from_value(result["outcome"]["Module"].clone()).unwrap_or_default(),
        text: result["text"].as_str().unwrap_or_default().to_owned(),
    };
    (printed["results"].as_array().unwrap().iter().map(outcome).collect(), printed["seconds"].as_f64().unwrap())
}

/// Nothing is cached that rests on a file which changed within a tick of the file system's clock.
fn settle() {
    std::thread::sleep(std::time::Duration::from_millis(30));
}

fn compile(jobs: &[Job]) -> Vec<Outcome> {
    finish(&mut command(support::folder().path(), jobs)).0
}
