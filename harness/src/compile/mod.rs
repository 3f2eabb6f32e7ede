//! Source to validated SPIR-V, through real compilers.

mod alternatives;
mod compilers;
mod dependencies;
mod diagnostics;
mod dxc;
mod flags;
mod glslang;
mod job;
mod preset;
mod shaderc;
mod slangc;
mod steps;
mod validate;
mod workspace;

pub use alternatives::{alternatives, may_change_meaning, preprocessor_flags};
pub use compilers::Compilers;
pub use dependencies::{Dependencies, anchor_paths, include_folder, included};
pub use diagnostics::explain;
pub use dxc::profile as dxc_profile;
pub use flags::{after, stage_and_entry};
pub use job::{Build, CompileJob, CompileOutcome, Compiled, Route, Source};
pub use preset::Preset;

pub use crate::model::CompilerKind;
pub use crate::tool::Reuse;
