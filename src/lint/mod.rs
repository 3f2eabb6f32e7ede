//! Checks a shader file against the YCbCr rules, and reports each finding with its line and a fix.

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
