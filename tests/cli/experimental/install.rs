//! `setup NAME` and `--compiler NAME=PATH`. The downloads themselves are exercised by scripts/test.

use std::process::Command;

use super::{ALL, command};
use crate::support::{chromacheck, find, folder, lacks, run, write, write_script};

/// A toolchain with only what `setup` installs for these arguments.
fn toolchain_of(packages: &[&str]) -> tempfile::TempDir {
    let toolchain = folder();
    for path in run(chromacheck().args(["setup", "--print-paths"]).args(packages)).exits(0).stdout.lines() {
        run(Command::new("ln").args(["-s", path]).arg(toolchain.path())).exits(0);
    }
    toolchain
}

#[test]
fn each_pinned_install_works_from_another_folder_with_nothing_on_path() {
    if lacks(&ALL) {
        return;
    }
    let moved = toolchain_of(&["clang", "naga", "spirv-cross"]);
    let found = run(chromacheck().arg("doctor").env("CHROMACHECK_TOOLCHAIN", moved.path()).env("PATH", "")).stdout;
    let rows =
        found.lines().map(|row| row.split_whitespace().take(3).collect::<Vec<_>>().join(" ")).collect::<Vec<_>>();
    for row in ["clang 23.1.3 pinned", "naga 30.0.1 pinned", "spirv-cross 1.4.304.1 pinned"] {
        assert!(rows.iter().any(|it| it == row), "no `{row}` in:\n{found}");
    }
}

#[test]
fn a_missing_one_is_an_error_with_its_cure_or_a_skip_if_that_is_allowed() {
    if lacks(&ALL) {
        return;
    }
    let (toolchain, folder) = (toolchain_of(&[]), folder());
    // The system's C compiler is not taken for it.
    write_script(folder.path(), "clang", "echo clang version 14.0.6");
    write(folder.path(), "a.wgsl", "@fragment fn main() {}");
    let without = |line: &str| {
        let mut command = chromacheck();
        command.current_dir(&folder).env("CHROMACHECK_TOOLCHAIN", toolchain.path()).env("PATH", folder.path());
        run(command.env_remove("VULKAN_SDK").args(line.split(' ')))
    };
    let line = "run --suite experimental --driver lavapipe -t ^constructs/sample-lod/";
    without(line).exits(2).says("clang was not found: run `chromacheck setup clang`, or pass --compiler clang=PATH");
    without(&format!("{line}glsl/")).exits(2).says("run `chromacheck setup spirv-cross`");
    without("lint a.wgsl").exits(2).says("run `chromacheck setup naga`");
    let own = format!("--compiler=spirv-cross={}", find("spirv-cross").unwrap().display());
    let ran = without(&format!("{line} --allow-missing-compilers {own}"));
    ran.exits(0).says("skipped 2: clang is not installed");
}

#[test]
fn one_that_is_not_needed_is_never_started() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let (toolchain, folder) = (toolchain_of(&[]), folder());
    for name in ["naga", "spirv-cross"] {
        write_script(folder.path(), name, ": > \"$0.started\"");
    }
    let is_started_by = |line: &str| {
        let mut command = chromacheck();
        command.current_dir(&folder).env("CHROMACHECK_TOOLCHAIN", toolchain.path()).env("PATH", folder.path());
        run(command.env_remove("VULKAN_SDK").args(line.split(' '))).exits(0);
        ["naga.started", "spirv-cross.started"].map(|mark| folder.path().join(mark).exists())
    };
    assert_eq!(is_started_by("run --driver lavapipe -t ^founding/glsl-sampler2d/glslang/"), [false; 2]);
    assert_eq!(is_started_by("doctor"), [true; 2]);
}

#[test]
fn a_version_that_setup_cannot_have_is_refused() {
    let folder = folder();
    command(folder.path(), "setup clang@newest").exits(2).says("give a version");
    command(folder.path(), "setup spirv-cross@1.3").exits(2).says("spirv-cross@sid");
}
