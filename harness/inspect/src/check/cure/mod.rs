//! Cures: fixes for a shader. Each is applied to a copy, compiled, rule-checked and rendered before it is offered.

mod candidates;
mod combine;
mod copy;
mod descriptors;
mod opt_in;
mod patch;
mod rebind;
mod stored_text;
mod switch;
mod text;

use anyhow::Result;
use itertools::Itertools;

use chromacheck_case::{Case, Output, Test, Variant};
use chromacheck_compilers::causes::BindingFault;
use chromacheck_compilers::{CompilerKind, Source, deprecation};
use chromacheck_core::model::VariableRef;
use chromacheck_core::model::words::Word;
use chromacheck_core::request::Pixels;
use chromacheck_engine::executor::{Artifacts, SerialExecutor};
use chromacheck_engine::results::inspection::{Cure, Proof};
use chromacheck_engine::results::{CURES, Status, TestResult};
use chromacheck_rules::{Concern, Rule};
use chromacheck_spirv::planner::{BindingSpec, ImageRef, Planes};

use super::assume::neutral_values;
use super::judging::with_own_siting;
use super::pictures::apart;
use super::rule_check::{RuleCheck, RuleChecker};
use super::stream_matrix;
use candidates::Attempt;
use copy::ShaderCopy;
use opt_in::opted_in;
use patch::Patch;
use text::Texts;

/// The macro by which a shader asks for the edits to its includes.
const OPT_IN: &str = "YCBCR_VIDEO";

pub struct CureSearch<'a> {
    pub case: &'a Case,
    /// Never empty.
    pub failing: Vec<FailingBuild<'a>>,
    pub checker: &'a RuleChecker<'a>,
}

/// A build that breaks a rule or cannot be bound, or that the driver gets wrong.
pub struct FailingBuild<'a> {
    pub variant: &'a Variant,
    pub rule_check: &'a RuleCheck,
    pub result: &'a TestResult,
    pub binding_faults: Vec<BindingFault>,
    /// False if `rule_check` is of a stand-in, since the build itself fails.
    pub has_module: bool,
}

impl FailingBuild<'_> {
    fn breaks(&self, rule: Rule) -> bool {
        self.rule_check.diagnostics.iter().any(|diagnostic| diagnostic.finding.rule == Concern::Rule(rule))
    }

    /// If so, it is the driver that gets it wrong.
    pub fn is_sound(&self) -> bool {
        self.rule_check.diagnostics.is_empty() && self.binding_faults.is_empty()
    }
}

/// A cure that has been proved, with what is needed to rank it and to merge it with its like.
#[derive(Default)]
struct Proved {
    cure: Cure,
    patch: Patch,
    /// Whether it uses any of the compilers that fail.
    keeps_compiler: bool,
    /// Whether it rests on a compiler that is deprecated for the language.
    is_deprecated: bool,
    /// The cured shader under each of its compilers.
    cases: Vec<Case>,
}

impl CureSearch<'_> {
    /// Each cure with its cases, the least invasive first. The cured sources and their pictures are saved.
    pub fn cures(&self, serial: &mut SerialExecutor, saved: &Artifacts) -> Result<Vec<(Cure, Vec<Case>)>> {
        let every_build = CompilerKind::ALL.iter().filter_map(|&kind| self.build_with(kind));
        let vertex = self.shared_vertex().map(|(_, variant)| variant.clone());
        let variants = self.case.variants.iter().cloned().chain(every_build).chain(vertex).collect();
        let copy = ShaderCopy::of(&Case { variants, vertex: None, ..self.case.clone() }, self.checker.path)?;
        let scenario = &self.case.scenarios[0];
        let twin_of =
            |failing: &FailingBuild| serial.twin_picture(Test { case: self.case, variant: failing.variant, scenario });
        let twins = self.failing.iter().map(twin_of).collect_vec();
        let mut all: Vec<Proved> = Vec::new();
        for candidate in self.candidates(&copy.original) {
            for attempt in candidate.attempts.iter().flat_map(|attempt| self.sparing_others(attempt, &copy)) {
                let attempt = &attempt;
                let Some(mut new) = self.trial(attempt, &copy, &twins, serial)? else { continue };
                let is_edit = !new.patch.diff.is_empty();
                match all
                    .iter_mut()
                    .find(|it| is_edit && it.patch == new.patch && it.cure.commands == new.cure.commands)
                {
                    Some(Proved { cure, cases, .. }) => {
                        cure.compilers.extend(new.cure.compilers);
                        cure.notes = cure.notes.drain(..).chain(new.cure.notes).unique().collect();
                        cases.extend(new.cases);
                    }
                    None => {
                        let module = attempt.module.iter().map(|it| (it.name.clone(), it.contents.clone()));
                        let files = if is_edit { copy.files(&attempt.texts) } else { module.collect() };
                        new.cure.title = candidate.title.clone();
                        copy::save(&mut new.cure, &files, &new.patch, &saved.folder.join(CURES))?;
                        all.push(new);
                    }
                }
                break;
            }
        }
        all.sort_by_key(|it| {
            (!it.keeps_compiler, it.is_deprecated, it.cure.descriptors.len(), it.cure.diff.lines().count())
        });
        let distinct = all.into_iter().unique_by(|it| (it.cure.title.clone(), it.cure.compilers.clone()));
        let with_picture = |Proved { mut cure, cases, .. }| {
            let drawn = cases.iter().flat_map(Case::tests).next().filter(|_| cure.proof == Proof::Rendered);
            let pixels = drawn.and_then(|test| serial.picture(test));
            cure.picture = pixels.map(|pixels| saved.save_picture(&pixels)).transpose()?;
            Ok((cure, cases))
        };
        distinct.map(with_picture).collect()
    }

    /// The forms of an attempt to try. One that edits an include first keeps the edit from the include's other users.
    /// That cannot work for a Slang module, which sees no macro of its importer.
    fn sparing_others(&self, attempt: &Attempt, copy: &ShaderCopy) -> Vec<Attempt> {
        let files = copy.edited_includes(&attempt.texts).join(" and ");
        if files.is_empty() {
            return vec![attempt.clone()];
        }
        let form = |texts, consequence: &str| {
            let note = format!("it edits {files}, which other shaders may share: {consequence}");
            Attempt { texts, notes: attempt.notes.iter().cloned().chain([note]).collect(), ..attempt.clone() }
        };
        let is_free = |name: &String| copy.original.0.iter().all(|text| !text.contains(name));
        let name = (2..).map(|number| format!("{OPT_IN}_{number}"));
        let name = [OPT_IN.to_owned()].into_iter().chain(name).find(is_free).expect("a text has only so many names");
        let texts = opted_in(&copy.original, &attempt.texts, &name);
        // The shader as it was stands for the others.
        let other = Texts(copy.original.0[..1].iter().chain(&texts.0[1..]).cloned().collect());
        let spares_others = self.failing.iter().filter(|failing| failing.has_module).all(|failing| {
            let (source, variant) = copy.build(&other, failing.variant);
            self.checker.try_out(&source, &variant, &self.case.binding_spec.images).is_some()
        });
        let sparing = spares_others.then(|| form(texts, &format!("they see no change unless they define {name}")));
        sparing.into_iter().chain([form(attempt.texts.clone(), "they may need the same edits to compile")]).collect()
    }

    /// The vertex stage, if it is in the same file, and so is edited too.
    fn shared_vertex(&self) -> Option<&(Source, Variant)> {
        self.case.vertex.as_ref().filter(|(vertex, _)| vertex.contents == self.case.source.contents)
    }

    /// A YCbCr image by its name where it has one, since a cure may move its binding.
    fn by_name(&self, variable: &VariableRef) -> VariableRef {
        let found = self.failing[0].rule_check.reflection.resolve(Some(variable)).ok().and_then(|it| it.image.name);
        found.filter(|_| matches!(variable, VariableRef::Slot(_))).map_or(variable.clone(), VariableRef::Name)
    }

    /// `None` unless it compiles and keeps the rules.
    fn sound(&self, source: &Source, variant: &Variant) -> Option<RuleCheck> {
        let images = self.binding_spec(false).images;
        self.checker.try_out(source, variant, &images).filter(|rule_check| rule_check.diagnostics.is_empty())
    }

    /// Tries one attempt; `None` if it does not work. `twins` are the pictures that the failing builds should draw.
    fn trial(
        &self,
        attempt: &Attempt,
        copy: &ShaderCopy,
        twins: &[Option<Pixels>],
        serial: &mut SerialExecutor,
    ) -> Result<Option<Proved>> {
        let mut proved = Proved { patch: copy.patch(&attempt.texts)?, ..Proved::default() };
        let Proved { cure, keeps_compiler, is_deprecated, cases, .. } = &mut proved;
        cure.compilers = attempt.variants.iter().map(|variant| variant.compiler.clone()).collect();
        cure.notes = attempt.notes.clone();
        let edited_vertex = self.shared_vertex().map(|(vertex, variant)| {
            let (source, variant) = copy.build(&attempt.texts, variant);
            (Source { stage: vertex.stage, entry: vertex.entry.clone(), ..source }, variant)
        });
        let vertex = edited_vertex.or_else(|| self.case.vertex.clone());
        for variant in &attempt.variants {
            let own = self.failing.iter().position(|failing| failing.variant.compiler == variant.compiler);
            let (failing, twin) = (&self.failing[own.unwrap_or(0)], &twins[own.unwrap_or(0)]);
            let (source, cured) = copy.build(&attempt.texts, variant);
            let source = attempt.module.clone().unwrap_or(source);
            let Some(rule_check) = self.sound(&source, &cured) else { return Ok(None) };
            let binding_spec = self.binding_spec(attempt.keeps_layout);
            // A cure changes only the sampling, so the shader's own arithmetic is not judged again.
            let output = self.case.output.swizzle().map_or(Output::Custom, Output::Swizzle);
            let mut case = Case {
                source,
                vertex: vertex.clone(),
                variants: vec![cured],
                binding_spec,
                output,
                visible: None,
                ..self.case.clone()
            };
            if !failing.has_module || !failing.binding_faults.is_empty() {
                // The shader could not be run before, so no values that show the video have been looked for.
                neutral_values(&mut case, serial);
                // Planes have no twin, so the picture can be judged only as a conversion.
                let mut measured = Case { output: self.case.output, ..case.clone() };
                measured = stream_matrix::assumed(&measured, serial).map_or(measured, |(assumed, _)| assumed);
                measured = with_own_siting(&measured, serial).unwrap_or(measured);
                if measured.tests().any(|test| serial.converts_the_stream(test)) {
                    case = measured;
                }
            }
            let Some(proof) = proof(&case, failing, twin.as_ref(), serial)? else { return Ok(None) };
            cure.proof = cure.proof.max(proof);
            cases.push(case);
            *keeps_compiler |= own.is_some();
            if !attempt.keeps_layout {
                cure.descriptors.extend(descriptors::changes(&failing.rule_check.reflection, &rule_check.reflection));
            }
            if failing.variant.build != variant.build && attempt.module.is_none() {
                let compiled = self.checker.compilers.compile(&variant.job(&self.case.source));
                cure.commands.extend(compiled.commands.iter().map(shell_words::join));
            }
            let deprecation = deprecation(variant.build.kind, self.case.source.language);
            *is_deprecated |= deprecation.is_some();
            cure.notes
                .extend(deprecation.map(str::to_owned).into_iter().chain(new_hazards(failing.rule_check, &rule_check)));
        }
        let once = |lines: &[String]| lines.iter().unique().cloned().collect();
        (cure.descriptors, cure.notes) = (once(&cure.descriptors), once(&cure.notes));
        Ok(Some(proved))
    }

    /// The case's binding spec for a cure. The application's layout has to change with most.
    fn binding_spec(&self, keeps_layout: bool) -> BindingSpec {
        let mut binding_spec = self.case.binding_spec.clone();
        for image in &mut binding_spec.images {
            match image {
                ImageRef::Variable { variable, .. } => *variable = self.by_name(variable),
                ImageRef::Planes(Planes::Views(planes) | Planes::Textures { variables: planes, .. }) => {
                    planes.iter_mut().for_each(|plane| *plane = self.by_name(plane))
                }
                ImageRef::Only | ImageRef::Converted(_) => {}
            }
        }
        BindingSpec { layout: binding_spec.layout.take().filter(|_| keeps_layout), ..binding_spec }
    }
}

/// The driver hazards that a cure brings with it.
fn new_hazards(before: &RuleCheck, after: &RuleCheck) -> Vec<String> {
    let new = after.hazards.iter().filter(|it| before.hazards.iter().all(|old| old.finding.rule != it.finding.rule));
    new.map(|it| format!("{}. {}", it.finding.explanation, it.advice)).collect()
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
    let is_unjudged = result.status == Status::Skip || result.is_inconclusive() || result.cannot_tell();
    let may_go_unjudged = !failing.result.ending.has_picture() && !failing.is_sound();
    Ok(match result.status {
        Status::Pass if result.is_built() && !result.cannot_tell() => Some(Proof::Built),
        // A warning is about the shader's own arithmetic, which a cure does not change.
        Status::Pass | Status::Warn if result.drawn => Some(Proof::Rendered),
        _ => (is_unjudged && may_go_unjudged).then_some(Proof::RulesAlone),
    })
}
