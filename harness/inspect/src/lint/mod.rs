//! Checks a shader file against the YCbCr rules and known driver faults, and reports each finding with its line and a fix.

mod build_line;
mod input;
mod inspect;
mod linter;
mod place;
mod variants;

pub use build_line::BuildLine;
pub use input::ShaderOptions;
pub use inspect::{Origin, ReflectedEntry, inspect};
pub use linter::{LintOutcome, Linter, Report};
pub use place::SourceFiles;
pub use variants::{BuildOptions, Variants, compilers};
