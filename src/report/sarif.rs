//! Findings as SARIF 2.1.0, for code-scanning services and editors.

use std::path::{Component, Path};

use itertools::Itertools;
use serde_json::{Value, json};

use chromacheck_core::model::words::Word;
use chromacheck_spirv::Rule;

use crate::lint::Diagnostic;

/// `errors` are what kept shaders from being checked, so that an empty log is not taken for a clean one.
pub fn sarif(diagnostics: &[Diagnostic], errors: &[String]) -> String {
    let notifications = errors.iter().map(|error| json!({"level": "error", "message": {"text": error}}));
    let log = json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "chromacheck",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Rule::ALL.iter().copied().map(rule).collect_vec(),
            }},
            "invocations": [{
                "executionSuccessful": errors.is_empty(),
                "toolExecutionNotifications": notifications.collect_vec(),
            }],
            "columnKind": "unicodeCodePoints",
            "results": diagnostics.iter().map(result).collect_vec(),
        }],
    });
    format!("{log:#}\n")
}

fn rule(rule: Rule) -> Value {
    json!({
        "id": rule.vuid(),
        "name": format!("{rule:?}"),
        "shortDescription": {"text": rule.summary()},
        "helpUri": format!("https://docs.vulkan.org/spec/latest/appendices/spirvenv.html#{rule}"),
        "defaultConfiguration": {"level": "error"},
    })
}

fn result(diagnostic: &Diagnostic) -> Value {
    let Diagnostic { finding, compiler, advice, .. } = diagnostic;
    let mut place = json!({"artifactLocation": {"uri": uri(diagnostic.file())}});
    if let Some(location) = &finding.location {
        place["region"] = json!({"startLine": location.line, "startColumn": location.column.unwrap_or(1)});
    }
    let built = compiler.as_ref().map(|compiler| format!("With {compiler}, ")).unwrap_or_default();
    // In a message, square brackets make links.
    let text = format!("{built}{}. {advice}", finding.explanation).replace('[', r"\[").replace(']', r"\]");
    json!({
        "ruleId": finding.rule.vuid(),
        "ruleIndex": Rule::ALL.iter().position(|rule| *rule == finding.rule),
        "level": "error",
        "message": {"text": text},
        "locations": [{
            "physicalLocation": place,
            "logicalLocations": [{"name": finding.variable, "kind": "variable"}],
        }],
        "properties": {"instruction": finding.instruction, "instructionIndex": finding.index, "compiler": compiler},
    })
}

fn uri(path: &Path) -> String {
    let escape = |&byte: &u8| match byte {
        b'-' | b'.' | b'_' | b'~' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let segment = |component: Component| match component {
        Component::RootDir | Component::CurDir => None,
        Component::Prefix(drive) => Some(drive.as_os_str().to_string_lossy().replace('\\', "/")),
        _ => Some(component.as_os_str().as_encoded_bytes().iter().map(escape).collect()),
    };
    let segments = path.components().filter_map(segment).join("/");
    if path.has_root() { format!("file:///{segments}") } else { segments }
}
