//! Cures: fixes for a shader. Each is applied to a copy, compiled, rule-checked and rendered before it is offered.

mod candidates;
mod combine;
mod copy;
mod descriptors;
mod switch;
mod text;

use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use chromacheck_compilers::CompilerKind;
use chromacheck_core::model::VariableRef;
use chromacheck_core::model::words::Word;
use chromacheck_core::request::Pixels;
use chromacheck_engine::case::{Case, Test, Variant};
use chromacheck_engine::executor::SerialExecutor;
use chromacheck_engine::results::{Status, TestResult};
use chromacheck_spirv::Rule;
use chromacheck_spirv::planner::{BindingSpec, ImageRef};

use super::pictures::apart;
use super::rule_check::{RuleCheck, RuleChecker};
use candidates::Attempt;
use copy::ShaderCopy;

pub struct CureSearch<'a> {
    pub case: &'a Case,
    /// Never empty.
    pub failing: Vec<FailingBuild<'a>>,
    pub checker: &'a RuleChecker<'a>,
}

/// A build that breaks a rule, or that the driver gets wrong.
pub struct FailingBuild<'a> {
    pub variant: &'a Variant,
    pub rule_check: &'a RuleCheck,
    pub result: &'a TestResult,
}

impl FailingBuild<'_> {
    fn breaks(&self, rule: Rule) -> bool {
        self.rule_check.diagnostics.iter().any(|diagnostic| diagnostic.finding.rule == rule)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Proof {
    Rendered,
    /// Only the rules were checked: no picture of this shader can be judged, before or after the cure.
    RulesAlone,
}

pub struct Cure {
    pub title: String,
    pub compilers: Vec<String>,
    /// Whether the cure uses only compilers other than the failing ones.
    pub changes_compiler: bool,
    pub proof: Proof,
    /// Empty when the source stays as it is.
    pub diff: String,
    pub saved: Option<PathBuf>,
    /// The cure's compile commands, where they differ from the user's own.
    pub commands: Vec<String>,
    pub descriptors: Vec<String>,
}

impl CureSearch<'_> {
    /// The cures that work, the least invasive first. Their sources are saved under `folder`.
    pub fn cures(&self, serial: &mut SerialExecutor, folder: &Path) -> Result<Vec<Cure>> {
        let every_build = CompilerKind::ALL.iter().filter_map(|&kind| self.build_with(kind));
        let variants = self.case.variants.iter().cloned().chain(every_build).collect();
        let copy = ShaderCopy::of(&Case { variants, vertex: None, ..self.case.clone() }, self.checker.path)?;
        let scenario = &self.case.scenarios[0];
        let twin_of =
            |failing: &FailingBuild| serial.twin_picture(Test { case: self.case, variant: failing.variant, scenario });
        let twins = self.failing.iter().map(twin_of).collect_vec();
        let mut cures: Vec<Cure> = Vec::new();
        for candidate in self.candidates(&copy.original) {
            for attempt in &candidate.attempts {
                let Some(mut cure) = self.trial(attempt, &copy, &twins, serial)? else { continue };
                cure.title = candidate.title.clone();
                cure.saved =
                    (!cure.diff.is_empty()).then(|| copy.save(&attempt.texts, folder, &cure.title)).transpose()?;
                match cures.iter_mut().find(|it| (&it.diff, &it.commands) == (&cure.diff, &cure.commands)) {
                    Some(same) if !same.diff.is_empty() => same.compilers.extend(cure.compilers),
                    _ => cures.push(cure),
                }
                break;
            }
        }
        cures.sort_by_key(|cure| (cure.changes_compiler, cure.descriptors.len(), cure.diff.lines().count()));
        Ok(cures.into_iter().unique_by(|cure| (cure.title.clone(), cure.compilers.clone())).collect())
    }

    /// The YCbCr images, by name where they have one, since a cure may move a binding.
    fn videos(&self) -> Vec<VariableRef> {
        let named = |variable: &VariableRef| {
            let found =
                self.failing[0].rule_check.reflection.resolve(Some(variable)).ok().and_then(|video| video.image.name);
            found.filter(|_| matches!(variable, VariableRef::Slot(_))).map_or(variable.clone(), VariableRef::Name)
        };
        let variables = self.case.binding_spec.images.iter().filter_map(|image| match image {
            ImageRef::Variable { variable, .. } => Some(named(variable)),
            _ => None,
        });
        variables.collect()
    }

    fn is_sound_under(&self, variants: &[Variant]) -> bool {
        let rule_check = |variant| self.checker.check(&self.case.source, variant, &self.videos());
        variants
            .iter()
            .all(|variant| matches!(rule_check(variant), Ok(Some(rule_check)) if rule_check.diagnostics.is_empty()))
    }

    /// Tries one attempt; `None` if it does not work. `twins` are the pictures that the failing builds should draw.
    fn trial(
        &self,
        attempt: &Attempt,
        copy: &ShaderCopy,
        twins: &[Option<Pixels>],
        serial: &mut SerialExecutor,
    ) -> Result<Option<Cure>> {
        let mut cure = Cure {
            title: String::new(),
            compilers: attempt.variants.iter().map(|variant| variant.compiler.clone()).collect(),
            changes_compiler: true,
            proof: Proof::Rendered,
            diff: copy.diff(&attempt.texts),
            saved: None,
            commands: Vec::new(),
            descriptors: Vec::new(),
        };
        for variant in &attempt.variants {
            let own = self.failing.iter().position(|failing| failing.variant.compiler == variant.compiler);
            let (failing, twin) = (&self.failing[own.unwrap_or(0)], &twins[own.unwrap_or(0)]);
            let (source, cured) = copy.build(&attempt.texts, variant);
            let rule_check = self.checker.check(&source, &cured, &self.videos()).ok().flatten();
            let Some(rule_check) = rule_check.filter(|rule_check| rule_check.diagnostics.is_empty()) else {
                return Ok(None);
            };
            let case = Case { source, variants: vec![cured], binding_spec: self.binding_spec(), ..self.case.clone() };
            let Some(proof) = proof(&case, failing, twin.as_ref(), serial)? else { return Ok(None) };
            cure.proof = cure.proof.max(proof);
            cure.changes_compiler &= own.is_none();
            cure.descriptors.extend(descriptors::changes(&failing.rule_check.reflection, &rule_check.reflection));
            if failing.variant.build != variant.build {
                let compiled = self.checker.compilers.compile(&variant.job(&self.case.source));
                cure.commands.extend(compiled.commands.iter().map(shell_words::join));
            }
        }
        Ok(Some(Cure { descriptors: cure.descriptors.iter().unique().cloned().collect(), ..cure }))
    }

    /// The case's binding spec without the application's layout, which has to change with the cure.
    fn binding_spec(&self) -> BindingSpec {
        let named =
            self.videos().into_iter().map(|variable| ImageRef::Variable { variable, element: None }).collect_vec();
        let images = if named.is_empty() { self.case.binding_spec.images.clone() } else { named };
        BindingSpec { images, layout: None, ..self.case.binding_spec.clone() }
    }
}

/// `None` unless the cured case is right, and draws what the shader was meant to.
fn proof(
    cured: &Case,
    failing: &FailingBuild,
    meant: Option<&Pixels>,
    serial: &mut SerialExecutor,
) -> Result<Option<Proof>> {
    let test = Test { case: cured, variant: &cured.variants[0], scenario: &cured.scenarios[0] };
    if meant.is_some_and(|meant| serial.twin_picture(test).is_none_or(|drawn| apart(meant, &drawn).is_some())) {
        return Ok(None);
    }
    let result = serial.result(test)?;
    let is_unjudged = result.status == Status::Skip || result.is_inconclusive();
    let may_go_unjudged = failing.result.max_error.is_none() && !failing.rule_check.diagnostics.is_empty();
    Ok(match result.status {
        Status::Pass => Some(Proof::Rendered),
        _ => (is_unjudged && may_go_unjudged).then_some(Proof::RulesAlone),
    })
}
