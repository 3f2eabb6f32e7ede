//! A conformance harness for YCbCr sampling on Vulkan, across shader compilers.
//!
//! The command line is the product's interface. This library exists for its binaries.

// First, since its macros stand in for the standard ones.
#[macro_use]
mod output;

mod case;
mod check;
mod cli;
mod compile;
mod frame;
mod lint;
mod model;
mod pack;
mod png;
mod reference;
mod report;
mod request;
mod results;
mod run;
mod runner;
mod scene;
mod spirv;
#[cfg(test)]
mod testing;
mod timing;
mod tool;
mod toolchain;
mod triage;
mod verdict;
mod vulkan;
mod worker;

pub use cli::main;
#[doc(hidden)]
pub use tool::serve_shaderc;
