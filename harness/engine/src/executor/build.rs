//! A case under one compiler: from source to a program that can be rendered.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use chromacheck_case::{Case, Includes, Test, Variant};
use chromacheck_compilers::causes::{BindingFault, KnownCause, binding_faults, code_of};
use chromacheck_compilers::opengl::{Translation, as_written};
use chromacheck_compilers::{CompileJob, CompileOutcome, Compiled, CompilerKind, Source, advice};
use chromacheck_core::model::{Blob, Language, text};
use chromacheck_core::request::Needs;
use chromacheck_rules::{Finding, host};
use chromacheck_spirv::planner::{BindingSpec, ImageRef};

use super::Executor;
use super::modules::{other_variants, restore_names};
use super::program::{Loaded, Program};
use crate::results::{BuildRecord, SoundBuild};
use crate::verdict::Ending;

pub struct Built {
    pub record: BuildRecord,
    pub spirv: Option<Blob>,
    pub program: Result<Program, Ending>,
}

impl Executor<'_> {
    /// Why this compiler's version or this device rules the variant out.
    pub(super) fn lacks_for(&self, case: &Case, variant: &Variant) -> Option<String> {
        let device = &self.driver.device;
        (self.lacks_version(variant).or_else(|| self.lacks_for_gles(case, variant)))
            .or_else(|| device.lacks_stage(case.source.stage))
            .or_else(|| device.lacks_needs(&variant.needs))
            .or_else(|| device.lacks_descriptors(case.binding_spec.descriptors))
    }

    pub(super) fn lacks_version(&self, variant: &Variant) -> Option<String> {
        variant.version.as_ref().and_then(|required| {
            let version = self.version_of(variant);
            let is_met = required.is_met_by(variant.build.kind.compiler(), &version) == Some(true);
            (!is_met).then(|| format!("the case needs {} {required}, and this is {version}", variant.build.kind))
        })
    }

    /// What the device lacks for a test's images and pipeline, whatever the shader is.
    pub(super) fn lacks_for_images(&self, Test { case, scenario, .. }: &Test) -> Option<String> {
        let images = scenario.injected.as_ref().unwrap_or(&scenario.images).iter().zip(&case.binding_spec.images);
        let mut converted = images.filter(|(_, image_ref)| !matches!(image_ref, ImageRef::Planes(_)));
        let device = &self.driver.device;
        device
            .lacks_pipeline(scenario.pipeline)
            .or_else(|| converted.find_map(|(image, _)| device.lacks(&image.setup())))
    }

    fn version_of(&self, variant: &Variant) -> String {
        self.compilers.compiler(&variant.compiler).map_or("unknown".to_owned(), |compiler| compiler.version)
    }

    /// The compile job with the `optional` defines that this device supports, and what it then needs of the device.
    pub(super) fn job_for(&self, case: &Case, variant: &Variant) -> (CompileJob, Needs) {
        let (mut job, mut needs) = (variant.job(&case.source), variant.needs.clone());
        for (more, define) in case.optional.iter().filter(|(more, _)| self.driver.device.lacks_needs(more).is_none()) {
            job.build.defines.push(define.clone());
            needs.extensions.extend_from_slice(&more.extensions);
            needs.features.extend_from_slice(&more.features);
        }
        (job, needs)
    }

    pub(super) fn build(&self, case: &Case, variant: &Variant) -> Built {
        let (job, needs) = self.job_for(case, variant);
        let compiled = self.compilers.compile(&case.name, &job);
        let vertex = case
            .vertex
            .as_ref()
            .map(|(source, variant)| variant.job(source))
            .map(|job| (self.compilers.compile(&case.name, &job), job));
        let program = self.load(case, &job, &compiled).and_then(|shader| {
            let vertex = vertex.as_ref().map(|(compiled, job)| self.load(case, job, compiled)).transpose()?;
            let vertex = vertex.map(|vertex| linked(case, vertex, &shader, &compiled)).transpose()?;
            let mut program = Program::new(case, &shader, vertex, &BindingSpec { needs, ..case.binding_spec.clone() })?;
            if compiled.commands.iter().flatten().any(|word| word == "-emit-spirv-via-glsl") {
                program.findings.iter_mut().for_each(drop_numbers);
            }
            if let Err(Ending::Misfit(message)) = &mut program.plan {
                let layout = case.binding_spec.layout.as_deref().unwrap_or_default();
                // The planner's own message says all there is to say of a collision.
                let faults = binding_faults(&shader.reflection, layout, &code_of(&job));
                let faults = faults.iter().filter(|fault| !matches!(fault, BindingFault::Collision(_)));
                message.extend(faults.map(|fault| format!("\n{}", KnownCause::from(fault))));
            }
            Ok(program)
        });
        let all = || [&compiled].into_iter().chain(vertex.as_ref().map(|(compiled, _)| compiled));
        let findings = program.as_ref().map(|program| program.findings.clone()).unwrap_or_default();
        let Source { name, language, contents, .. } = &case.source;
        let record = BuildRecord {
            description: case.description.clone(),
            language: *language,
            file: name.clone(),
            source: if *language == Language::Spirv {
                String::new()
            } else {
                String::from_utf8_lossy(contents).into_owned()
            },
            includes: BTreeMap::new(),
            commands: all().flat_map(|compiled| &compiled.commands).map(shell_words::join).collect(),
            log: all().map(|compiled| compiled.log.trim()).filter(|log| !log.is_empty()).join("\n"),
            spirv: None,
            advice: (case.recorded.breaches.iter().flat_map(|breach| breach.fix.clone()))
                .chain(findings.iter().map(|it| advice(it, &variant.build, &self.version_of(variant), *language)))
                .chain(case.host_mistake.and_then(|mistake| host::of_mistake(mistake).fix))
                .unique()
                .collect(),
            findings,
            sound: None,
        };
        let spirv = match &compiled.outcome {
            CompileOutcome::Module(spirv) | CompileOutcome::Invalid { spirv: Some(spirv), .. } => Some(spirv.clone()),
            _ => None,
        };
        Built { record, spirv, program }
    }

    /// Saves the module, and if it breaks a rule, another build's that breaks none.
    pub(super) fn save_modules(&self, case: &Case, variant: &Variant, built: &mut Built) -> Result<()> {
        let (Some(files), Some(spirv)) = (self.artifacts, &built.spirv) else { return Ok(()) };
        built.record.spirv = Some(files.save_module(spirv)?);
        if built.record.findings.is_empty() {
            return Ok(());
        }
        let sound = other_variants(self.compilers, case, variant).into_iter().find_map(|other| {
            let Built { spirv, program, .. } = self.build(case, &other);
            program.is_ok_and(|it| it.findings.is_empty()).then_some((other.build.to_string(), spirv?))
        });
        if let Some((label, spirv)) = sound {
            built.record.sound = Some(SoundBuild { label, spirv: files.save_module(&spirv)? });
        }
        Ok(())
    }

    /// A variant's shader and the case's own vertex stage, with what they need of this device.
    pub(super) fn stages(&self, case: &Case, variant: &Variant) -> Option<(Loaded, Option<Loaded>, BindingSpec)> {
        let load = |job: CompileJob| self.load(case, &job, &self.compilers.compile(&case.name, &job));
        let (job, needs) = self.lacks_for(case, variant).is_none().then(|| self.job_for(case, variant))?;
        let vertex = case.vertex.as_ref().map(|(source, variant)| load(variant.job(source)));
        let compiled = self.compilers.compile(&case.name, &job);
        let shader = self.load(case, &job, &compiled).ok()?;
        let vertex = vertex.map(|vertex| linked(case, vertex?, &shader, &compiled));
        let vertex = vertex.transpose().ok()?;
        Some((shader, vertex, BindingSpec { needs, ..case.binding_spec.clone() }))
    }

    fn load(&self, case: &Case, job: &CompileJob, compiled: &Arc<Compiled>) -> Result<Loaded, Ending> {
        let compile = &|job: &CompileJob| self.compilers.compile(&case.name, job);
        let told = || KnownCause::after_log(job, compile);
        let spirv = match &compiled.outcome {
            CompileOutcome::Module(spirv) => spirv,
            CompileOutcome::Rejected => return Err(Ending::Rejected(told())),
            // The user supplied this SPIR-V ready-made, so no compiler can be blamed for it.
            CompileOutcome::Invalid { .. } if job.build.kind == CompilerKind::Spirv && compiled.step == 0 => {
                return Err(Ending::Rejected(told()));
            }
            CompileOutcome::Invalid { .. } if KnownCause::of(job, compile).is_some() => {
                return Err(Ending::Uncombinable(told()));
            }
            CompileOutcome::Invalid { .. } => return Err(Ending::InvalidSpirv(told())),
            CompileOutcome::Crashed(_) => return Err(Ending::CompilerCrashed(told())),
            CompileOutcome::TimedOut(_) => return Err(Ending::CompilerTimedOut(told())),
            CompileOutcome::Unsupported(reason) => return Err(Ending::Skipped(reason.clone())),
            CompileOutcome::Error(reason) => return Err(Ending::Error(reason.clone())),
        };
        let mut loaded = Loaded::new(spirv, &job.source, &self.driver.device)
            .map_err(|error| Ending::Error(format!("{error:#}")))?;
        restore_names(self.compilers, &case.name, job, &mut loaded);
        loaded.gles = self.is_gles().then(|| as_written(job)).transpose().map_err(Ending::Skipped)?;
        Ok(loaded)
    }
}

/// On its way through GLSL, slangc numbers every name: `video` becomes `video_0`. The user knows only the first.
fn drop_numbers(Finding { variable, image, explanation, .. }: &mut Finding) {
    for name in [variable, image] {
        if let Some((own, _)) = name.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok()) {
            *explanation = explanation.replace(&format!("`{name}`"), &format!("`{own}`"));
            *name = own.to_owned();
        }
    }
}

/// The files that a case's source includes. A built-in case comes with its whole folder, so each must be mentioned.
pub(super) fn includes(case: &Case) -> BTreeMap<String, String> {
    let all = Includes::of(case).files.into_iter().chain(case.source.embedded.iter().cloned());
    let all = all.map(|(name, contents)| (name, text::decode(&contents))).collect_vec();
    let source = text::decode(&case.source.contents);
    let is_mentioned = |name: &str| {
        let stem = name.rsplit('/').next().and_then(|file| file.split('.').next()).unwrap_or(name);
        all.iter().filter(|(other, _)| other != name).map(|(_, text)| text).chain([&source]).any(|it| it.contains(stem))
    };
    all.iter().filter(|(name, _)| is_mentioned(name)).cloned().collect()
}

/// The case's vertex stage as it goes with `shader`, which was made by `compiled`.
fn linked(case: &Case, vertex: Loaded, shader: &Loaded, compiled: &Compiled) -> Result<Loaded, Ending> {
    if !Translation::was_used(&case.source, compiled) {
        return Ok(vertex);
    }
    vertex.linked_by_name(shader, &case.source).map_err(|error| Ending::Error(format!("{error:#}")))
}
