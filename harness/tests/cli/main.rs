//! Tests that drive the real executable.

mod support;

mod check;

mod compile;

mod custom;

mod lint;

mod pack;

mod verdicts;

#[cfg(unix)]
mod repro;

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod toolchain;

#[cfg(unix)]
mod bisect;

mod compare;

mod report;

#[cfg(target_os = "linux")]
mod ci;
