//! Source to validated SPIR-V, through real compilers.

mod job;

pub use job::{Build, CompileJob, CompileOutcome, Compiled, CompilerKind, Route, Source};
