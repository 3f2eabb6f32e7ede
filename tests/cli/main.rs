//! Tests that drive the real executable.

mod agreement;
#[cfg(unix)]
mod bisect;
#[cfg(target_os = "linux")]
mod bug_reports;
mod check;
#[cfg(target_os = "linux")]
mod ci;
mod colour;
mod compare;
mod compile;
mod confinement;
mod cures;
mod custom;
mod diagnose;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod experimental;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod gles;
#[cfg(unix)]
mod guides;
mod lint;
mod manual;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod mesa;
mod opengl;
mod pack;
#[cfg(target_os = "linux")]
mod play;
mod released;
mod reliability;
mod report;
#[cfg(unix)]
mod repro;
mod safety;
mod saved_files;
mod shader_inputs;
#[cfg(target_os = "linux")]
mod shim;
mod support;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod toolchain;
mod uploads;
mod verdicts;
#[cfg(target_os = "linux")]
mod watch;
mod workflows;
