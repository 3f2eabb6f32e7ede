//! A finding as a compiler would print it, so that an editor can jump to it.

use std::path::Path;

use chromacheck_spirv::{Finding, Location};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiagnosticFormat {
    Gcc,
    Msvc,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub finding: Finding,
    /// The shader's path, where the finding is reported if it has no location of its own.
    pub shader: String,
    /// The compiler's name and version. `None` for precompiled SPIR-V.
    pub compiler: Option<String>,
    pub advice: String,
}

impl Diagnostic {
    pub fn file(&self) -> &Path {
        Path::new(self.finding.location.as_ref().map_or(&self.shader, |location| &location.file))
    }

    /// Three lines: the finding, its instruction and its cure.
    pub fn render(&self, format: DiagnosticFormat) -> String {
        let Finding { rule, explanation, instruction, index, location, .. } = &self.finding;
        let position = location.as_ref().map_or(String::new(), |Location { line, column, .. }| match format {
            DiagnosticFormat::Gcc => format!(":{line}:{}", column.unwrap_or(1)),
            DiagnosticFormat::Msvc => format!("({line},{})", column.unwrap_or(1)),
        });
        let headline = match format {
            DiagnosticFormat::Gcc => format!("error: {explanation} [{rule}]"),
            DiagnosticFormat::Msvc => format!("error {rule}: {explanation}"),
        };
        let file = self.file().display();
        format!("{file}{position}: {headline}\n    instruction {index}: {instruction}\n    fix: {}", self.advice)
    }
}
