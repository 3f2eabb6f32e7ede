//! Source to validated SPIR-V, through real compilers.

mod alternatives;
mod compilers;
mod dependencies;
mod diagnostics;
mod dxc;
mod flags;
mod glslang;
mod job;
mod launcher;
mod library;
mod preset;
mod shaderc;
mod slangc;
mod steps;
pub mod store;
mod validate;
mod workspace;

pub use alternatives::{alternatives, may_change_meaning, preprocessor_flags};
pub use compilers::{Compilers, Reuse};
pub use dependencies::{Dependencies, anchor_paths, include_folder, included};
pub use diagnostics::explain;
pub use dxc::profile as dxc_profile;
pub use flags::{after, stage_and_entry};
pub use job::{Build, CompileJob, CompileOutcome, Compiled, CompilerKind, Route, Source};
pub use launcher::dxc_library_version;
pub use library::{serve_libraries, serve_shaderc};
pub use preset::Preset;
