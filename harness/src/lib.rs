//! A conformance harness for YCbCr sampling on Vulkan, across shader compilers.
//!
//! The command line is the product's interface. This library exists for its binaries.

#![allow(dead_code, unused_imports)] // Until the modules are joined up.

mod cli;

mod compile;

mod frame;

mod lint;

mod model;

mod reference;

mod report;

mod request;

mod scene;

mod vulkan;

mod toolchain;

mod worker;

mod spirv;

#[cfg(test)]
mod testing;

pub use cli::main;
#[doc(hidden)]
pub use compile::serve_shaderc;
