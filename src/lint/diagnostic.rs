//! A finding as a compiler would print it, so that an editor can jump to it.

use std::fmt;
use std::path::Path;

use serde_json::{Value, json};

use chromacheck_core::model::words::words;
use chromacheck_spirv::{Finding, Location, Rule};

use super::driver_hazards::DriverHazard;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiagnosticFormat {
    Gcc,
    Msvc,
}

words! {
    /// What can be warned of without rendering. A warning changes the exit code only under `--deny`.
    pub enum Warning as "warning" {
        DriverHazard = "driver-hazard",
    }
}

/// Why an instruction is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Concern {
    Rule(Rule),
    Hazard(&'static DriverHazard),
}

impl Concern {
    pub fn severity(self) -> &'static str {
        match self {
            Self::Rule(_) => "error",
            Self::Hazard(_) => "warning",
        }
    }
}

/// The VUID, or the name that `--deny` takes.
impl fmt::Display for Concern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rule(rule) => rule.fmt(f),
            Self::Hazard(_) => Warning::DriverHazard.fmt(f),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub finding: Finding<Concern>,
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

    /// The place, the finding and its fix.
    pub fn one_line(&self) -> String {
        let Finding { rule, explanation, location, .. } = &self.finding;
        let line = location.as_ref().map(|it| format!(":{}", it.line)).unwrap_or_default();
        format!("{rule}: {}{line}: {explanation}. {}", self.file().display(), self.advice)
    }

    pub fn json(&self) -> Value {
        let Finding { rule, explanation, variable, instruction, location, .. } = &self.finding;
        let mut record = json!({
            "id": rule.to_string(),
            "severity": rule.severity(),
            "file": self.file().to_string_lossy(),
            "line": location.as_ref().map(|it| it.line),
            "column": location.as_ref().and_then(|it| it.column),
            "compiler": self.compiler,
            "variable": variable,
            "instruction": instruction,
            "message": explanation,
            "fix": self.advice,
        });
        if let Concern::Hazard(hazard) = rule {
            record["hazard"] = json!({"id": hazard.id, "driver": hazard.driver, "versions": hazard.versions});
        }
        record
    }

    /// Three lines: the finding, its instruction and its cure.
    pub fn render(&self, format: DiagnosticFormat) -> String {
        let Finding { rule, explanation, instruction, index, location, .. } = &self.finding;
        let position = location.as_ref().map_or(String::new(), |Location { line, column, .. }| match format {
            DiagnosticFormat::Gcc => format!(":{line}:{}", column.unwrap_or(1)),
            DiagnosticFormat::Msvc => format!("({line},{})", column.unwrap_or(1)),
        });
        let headline = match format {
            DiagnosticFormat::Gcc => format!("{}: {explanation} [{rule}]", rule.severity()),
            DiagnosticFormat::Msvc => format!("{} {rule}: {explanation}", rule.severity()),
        };
        let file = self.file().display();
        format!("{file}{position}: {headline}\n    instruction {index}: {instruction}\n    fix: {}", self.advice)
    }
}
