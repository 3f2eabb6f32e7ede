//! Running other people's tools, as processes or as libraries in workers, and keeping what they give.

mod launcher;
mod library;
pub mod store;

pub use launcher::{Launcher, Ran, Reuse, dxc_library_version};
pub use library::{Call, Library, serve_libraries, serve_shaderc};
