//! A run as CI sees it: baselines, guards, shards, faults, and other people's runners.

mod baselines;
mod deqp_runner;
mod devices;
mod faults;
mod guards;
mod interruptions;
mod machine;
mod reproducers;
mod shards;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::shim::SHIM;
use crate::support::{Ran, chromacheck, find, folder, lacks, run, stored_results, write};

const SOUND: &str = concat!(include_str!("../plain.yaml"), "compilers: [glslang]\n");

/// Luma-only on lavapipe.
const SPLIT: &str = "shader:
  language: glsl
  source: |
    #version 450
    layout(binding = 0) uniform texture2D video;
    layout(binding = 1) uniform sampler videoSampler;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(sampler2D(video, videoSampler), uv); }
compilers: [glslang]
";

const HAZARD: &str = "expect: {rule: 12204}\n";
/// Three tests in one batch. The shim's faults strike the one in the middle.
const MODELS: &str = "sampler: {model: [bt601, bt2020, bt709]}\n";

/// The name of the test of `case` that has every default.
fn name(case: &str) -> String {
    format!("{case}/glslang/nv12-64x64-chart/bt709-narrow-cosited-linear")
}

/// A folder with `cases/`, in which commands run.
struct Farm(tempfile::TempDir);

impl Farm {
    /// `None` when the test is skipped.
    #[track_caller]
    fn with(cases: &[(&str, &[&str])]) -> Option<Self> {
        let farm = Self(folder());
        for (name, parts) in cases {
            farm.write(&format!("cases/{name}.yaml"), parts.concat());
        }
        (!lacks(&["glslang", "lavapipe", "cc"])).then_some(farm)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        write(self.0.path(), name, contents);
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `words` are split at spaces.
    fn command(&self, words: &str) -> Command {
        let mut command = chromacheck();
        command.current_dir(self.0.path()).args(words.split_whitespace());
        command
    }

    /// The cases on lavapipe.
    fn run(&self, options: &str) -> Ran {
        run(&mut self.command(&format!("run cases --driver lavapipe --out out {options}")))
    }

    /// The cases on lavapipe with the faults of `shim.c`.
    fn faulty(&self, faults: &str, options: &str) -> Command {
        let mut command = self.command(&format!("run cases --out out {options}"));
        command.arg("--driver").arg(&SHIM.manifest).envs(self.shim_variables(faults));
        command
    }

    fn shim_variables(&self, faults: &str) -> [(&str, PathBuf); 3] {
        SHIM.variables(faults, self.0.path())
    }

    fn json(&self, folder: &str) -> Value {
        stored_results(&self.path(folder))
    }

    /// One key of each result in `out`, in the order of the names.
    fn column(&self, key: &str) -> Vec<String> {
        let results = self.json("out")["results"].as_array().unwrap().clone();
        results.iter().map(|result| result[key].as_str().unwrap_or_default().to_owned()).collect()
    }

    /// The first two fields of each line.
    fn csv(&self, name: &str) -> BTreeMap<String, String> {
        let fields = |line: &str| {
            let mut fields = line.split(',').map(str::to_owned);
            (fields.next().unwrap(), fields.next().unwrap())
        };
        self.read(name).lines().map(fields).collect()
    }
}
