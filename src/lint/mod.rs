//! The rules as a user meets them: on a shader file, at a line of it, with the edit that mends it.

mod diagnostic;
mod input;
mod inspect;
mod linter;
mod place;
mod scan;

pub use diagnostic::{Diagnostic, DiagnosticFormat};
pub use input::ShaderOptions;
pub use inspect::{Subject, inspect};
pub use linter::{LintOutcome, Linter, Report, compilers_for};
pub use scan::without_comments;
