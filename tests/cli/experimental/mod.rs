//! Builds of several steps, and the compilers that are used on request: Clang, naga and SPIRV-Cross.

mod clang;
mod install;
mod steps;
mod suite;
mod wgsl;

use std::path::Path;

use serde_json::Value;

use crate::support::{Ran, chromacheck, run, stored_results};

const ALL: [&str; 6] = ["clang", "naga", "spirv-cross", "glslang", "dxc", "lavapipe"];

/// Runs a command line in `folder`.
fn command(folder: &Path, line: &str) -> Ran {
    run(chromacheck().current_dir(folder).args(shell_words::split(line).unwrap()))
}

/// The one result in `folder` of the build with that name.
#[track_caller]
fn result(folder: &Path, build: &str) -> Value {
    let stored = stored_results(folder);
    let found = stored["results"].as_array().unwrap().iter().find(|result| result["build"] == build);
    found.unwrap_or_else(|| panic!("no result of {build}")).clone()
}

#[track_caller]
fn assert_blamed(result: &Value, status: &str, blame: &str, evidence: &str) {
    assert!(result["status"] == status && result["blame"] == blame, "{result:#}");
    assert!(result["evidence"].as_str().unwrap().contains(evidence), "{result:#}");
}
