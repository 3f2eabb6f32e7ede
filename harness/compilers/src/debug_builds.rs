//! Source positions for the findings in a module that was built without debug information.
//!
//! Debug flags can change the code, so a debug build supplies only positions and names, never findings.

use std::cell::OnceCell;
use std::hash::Hash;
use std::sync::Arc;

use itertools::Itertools;

use chromacheck_core::model::{Language, VariableRef};
use chromacheck_rules::Finding;
use chromacheck_spirv::{Module, Reflection, YcbcrImage};

use crate::{Build, CompileJob, CompileOutcome, Compiled, Compilers};

type Compile<'a> = dyn Fn(&CompileJob) -> Arc<Compiled> + 'a;

/// Rebuilds of a job with debug information, one for each debug flag, each compiled when first needed.
pub struct DebugBuilds<'a> {
    pub job: &'a CompileJob,
    compile: Box<Compile<'a>>,
    builds: Vec<(&'static str, OnceCell<Option<Module>>)>,
}

impl<'a> DebugBuilds<'a> {
    pub fn new(job: &'a CompileJob, compilers: &'a Compilers) -> Self {
        Self::made_by(job, Box::new(|job| compilers.compile(job)))
    }

    pub fn made_by(job: &'a CompileJob, compile: Box<Compile<'a>>) -> Self {
        let flags = job.build.kind.compiler().debug_flags();
        Self { job, compile, builds: flags.iter().map(|&flag| (flag, OnceCell::new())).collect() }
    }

    fn build(&self, flag: &str) -> Option<Module> {
        let mut job = self.job.clone();
        job.build.flags.retain(|flag| flag != "-g0");
        job.build.flags.push(flag.to_owned());
        match &(self.compile)(&job).outcome {
            CompileOutcome::Module(spirv) | CompileOutcome::Invalid { spirv: Some(spirv), .. } => {
                Module::parse(spirv).ok()
            }
            _ => None,
        }
    }

    /// The same entry point in each build that succeeds.
    fn debug_builds(&self, of: &Reflection) -> impl Iterator<Item = (&Module, Reflection)> {
        let entry = of.entry.clone();
        let modules = self.builds.iter().filter_map(|(flag, module)| module.get_or_init(|| self.build(flag)).as_ref());
        modules.filter_map(move |module| {
            let same = module.entry_point(entry.stage, Some(&entry.name)).ok()?;
            Some((module, module.reflect(&same).ok()?))
        })
    }

    /// Gives back the names that a flag such as `-O` or `-g0` has stripped, or that a translation has changed.
    pub fn restore_names(&self, reflection: &mut Reflection) {
        if let Some(original) = self.before_translation() {
            return reflection.rename_after(&original);
        }
        let debug_build = reflection.is_stripped().then(|| self.debug_builds(reflection).next()).flatten();
        if let Some((_, named)) = debug_build {
            reflection.take_names_from(&named);
        }
    }

    /// What the first step gives, with its names, if a later one translates it.
    fn before_translation(&self) -> Option<Reflection> {
        let CompileJob { source, build, .. } = self.job;
        build.then.iter().find(|step| step.output() != Language::Spirv)?;
        let job = CompileJob { build: Build { then: Vec::new(), ..build.clone() }, ..self.job.clone() };
        let CompileOutcome::Module(spirv) = &(self.compile)(&job).outcome else { return None };
        let module = Module::parse(spirv).ok()?;
        let entry = |name| module.entry_point(source.stage, name);
        let mut reflection = module.reflect(&entry(None).or_else(|_| entry(source.entry.as_deref())).ok()?).ok()?;
        DebugBuilds::made_by(&job, Box::new(|job| (self.compile)(job))).restore_names(&mut reflection);
        Some(reflection)
    }

    /// Fills in the locations that the findings lack, as far as the debug builds tell.
    pub fn locate<R: Copy + Eq + Hash>(
        &self,
        findings: &mut [Finding<R>],
        reflection: &Reflection,
        images: &[YcbcrImage],
        find: &impl Fn(&Module, &Reflection, &[YcbcrImage]) -> Vec<Finding<R>>,
    ) {
        let mut debug_builds = self.debug_builds(reflection);
        while findings.iter().any(|finding| finding.location.is_none())
            && let Some((module, debug_build)) = debug_builds.next()
        {
            let same = |video: &YcbcrImage| debug_build.resolve(Some(&VariableRef::Slot(video.image.slot))).ok();
            lend(&find(module, &debug_build, &images.iter().filter_map(same).collect_vec()), findings);
        }
    }
}

/// Copies locations between findings of one kind, in order. If the counts differ, only when all locations agree.
fn lend<R: Copy + Eq + Hash>(from: &[Finding<R>], to: &mut [Finding<R>]) {
    let kind = |finding: &Finding<R>| (finding.rule, finding.variable.clone(), finding.op);
    let places = from.iter().map(|finding| (kind(finding), &finding.location)).into_group_map();
    for (kind, group) in to.iter_mut().into_group_map_by(|finding| kind(finding)) {
        let Some(places) = places.get(&kind).filter(|it| it.len() == group.len() || it.iter().all_equal()) else {
            continue;
        };
        for (finding, &place) in group.into_iter().zip(places.iter().cycle()) {
            finding.location = finding.location.take().or_else(|| place.clone());
        }
    }
}
