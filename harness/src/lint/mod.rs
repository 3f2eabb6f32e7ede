//! The rules as a user meets them: on a shader file, at a line of it, with the edit that mends it.

mod advice;
mod diagnostic;
mod input;
mod inspect;
mod linter;
mod locate;
mod place;
mod scan;

pub use advice::advice;
pub use diagnostic::{Diagnostic, DiagnosticFormat};
pub use input::ShaderOptions;
pub use inspect::{Subject, inspect};
pub use linter::{Linter, Outcome, Report, compilers_for};
pub use locate::DebugBuilds;

pub use scan::without_comments;
