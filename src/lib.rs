//! A conformance harness for YCbCr sampling on Vulkan, across shader compilers.
//!
//! The command line is the product's interface. This library exists for its binaries.

// First, since its macros stand in for the standard ones.
#[macro_use]
mod output;

mod check;
mod cli;
mod clip;
mod diagnose;
mod embedded;
mod ffmpeg;
mod interrupt;
mod lint;
mod report;
mod triage;
mod watch;

pub use cli::main;
#[doc(hidden)]
pub use cli::serve_shaderc;
