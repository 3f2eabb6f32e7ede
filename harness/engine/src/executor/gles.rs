//! What is known of a test on an OpenGL ES driver before it is drawn. The driver compiles the source itself, so the
//! module only says what to bind, and Vulkan's rules for it do not apply.

use chromacheck_case::{Case, Output, Test, Variant};
use chromacheck_compilers::opengl::{as_written, extensions, witness_job};
use chromacheck_compilers::{CompileJob, CompileOutcome, CompilerKind, first_error};
use chromacheck_core::request::Api;
use chromacheck_spirv::planner::ImageRef;

use super::bound_program::Pass;
use super::{Executor, readings};
use crate::results::{Clue, EndingKind};
use crate::verdict::Ending;

const EXTERNAL_SAMPLER: &str = "samplerExternalOES";

impl Executor<'_> {
    pub(super) fn is_gles(&self) -> bool {
        self.driver.device.api == Api::Gles
    }

    /// The shader's job, and then that of the case's own vertex stage. None unless the driver is one of OpenGL ES.
    fn gles_jobs(&self, case: &Case, variant: &Variant) -> Vec<CompileJob> {
        let vertex = case.vertex.iter().map(|(source, variant)| variant.job(source));
        self.is_gles()
            .then(|| self.job_for(case, variant).0)
            .into_iter()
            .chain(vertex.filter(|_| self.is_gles()))
            .collect()
    }

    /// Why an OpenGL ES driver cannot be given this build.
    pub(super) fn lacks_for_gles(&self, case: &Case, variant: &Variant) -> Option<String> {
        let device = &self.driver.device;
        let of_job = |job: CompileJob| {
            let source = match as_written(&job) {
                Ok(source) => source,
                Err(why) => return Some(why),
            };
            let version = format!("{}.{}", source.version / 100, source.version / 10 % 10);
            let required =
                extensions(&source).into_iter().find(|(name, is_required)| *is_required && !device.has(name));
            let is_tested = job.source.stage == case.source.stage;
            match () {
                () if version > device.api_version => Some(format!("the device lacks OpenGL ES {version}")),
                () if required.is_some() => required.map(|(name, _)| format!("the device lacks {name}")),
                () if is_tested && !source.text.contains(EXTERNAL_SAMPLER) => {
                    Some(format!("the shader has no {EXTERNAL_SAMPLER}, so the driver converts nothing for it"))
                }
                () => None,
            }
        };
        let is_by_hand = |image: &ImageRef| matches!(image, ImageRef::Planes(_) | ImageRef::Converted(_));
        self.gles_jobs(case, variant).into_iter().find_map(of_job).or_else(|| match () {
            () if !self.is_gles() => None,
            () if variant.build.kind != CompilerKind::Glslang => {
                Some(format!("an OpenGL ES driver compiles the source itself, and {} has no part", variant.compiler))
            }
            () if variant.compilers().count() > 1 => {
                Some("an OpenGL ES driver compiles the source itself, so the later steps have no part".to_owned())
            }
            () if case.binding_spec.images.iter().any(is_by_hand) || case.stream.is_some() => {
                Some("the shader converts by hand, so the driver converts nothing for it".to_owned())
            }
            () => None,
        })
    }

    /// What glslang, as the reference compiler, finds wrong with the source that an OpenGL ES driver gets.
    fn objection(&self, case: &Case, variant: &Variant) -> Option<String> {
        self.gles_jobs(case, variant).iter().filter_map(witness_job).find_map(|job| {
            let compiled = self.compilers.compile(&case.name, &job);
            matches!(compiled.outcome, CompileOutcome::Rejected).then(|| compiled.log.clone())
        })
    }

    /// A driver that refuses an invalid source is right to. If only glslang's copy of a valid source fails, nothing is
    /// known of what to bind, and nothing of the driver.
    pub(super) fn witnessed(&self, case: &Case, variant: &Variant, ending: Ending) -> Ending {
        let is_uncopied = ending.kind().is_of_compiler();
        let objection = (is_uncopied || matches!(ending, Ending::Refused(_))).then(|| self.objection(case, variant));
        match (objection, ending) {
            (Some(Some(log)), Ending::Refused(said)) => Ending::Rejected(format!(
                "{log}\nThe driver refuses it too: {}",
                said.lines().next().unwrap_or_default()
            )),
            (Some(Some(log)), _) => Ending::Rejected(log),
            (_, ending) if is_uncopied => Ending::Error(format!(
                "it was not given to the driver, since glslang cannot work out what to bind:\n{}",
                ending.message()
            )),
            (_, ending) => ending,
        }
    }

    /// What a right picture from an OpenGL ES driver leaves unsaid.
    pub(super) fn gles_warnings(
        &self,
        Test { case, variant, .. }: Test,
        pass: Option<&Pass>,
        ending: EndingKind,
    ) -> Vec<String> {
        let Some(pass) = pass.filter(|_| self.is_gles() && ending == EndingKind::Right) else { return Vec::new() };
        let objection = self.objection(case, variant).filter(|_| !variant.expect.compile_error);
        let warnings = [
            readings::note(pass.images, &pass.readings),
            objection.map(|log| format!("this driver takes a source that others may refuse: {}", first_error(&log))),
            (case.output == Output::Auto)
                .then(|| "on OpenGL ES its sampling is judged, and not its own arithmetic".to_owned()),
        ];
        warnings.into_iter().flatten().collect()
    }

    /// Whether the source that an OpenGL ES driver got is above suspicion. `None` on any other driver.
    pub(super) fn standing_of_source(&self, case: &Case, variant: &Variant, is_refused: bool) -> Option<Clue> {
        let jobs = Some(self.gles_jobs(case, variant)).filter(|jobs| !jobs.is_empty())?;
        let is_valid = |job| matches!(self.compilers.compile(&case.name, &job).outcome, CompileOutcome::Module(_));
        let mut named = jobs.iter().flat_map(as_written).flat_map(|source| extensions(&source));
        Some(match named.find(|(name, _)| is_refused && !self.driver.device.has(name)) {
            Some((name, _)) => Clue::LacksExtension { name },
            None if !jobs.iter().filter_map(witness_job).all(is_valid) => Clue::NotValidEssl,
            None if is_refused && case.vertex.is_some() => Clue::MayNotLink,
            None => Clue::ValidEssl,
        })
    }
}
