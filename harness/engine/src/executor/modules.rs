//! Where a run gets its SPIR-V, and the compile jobs that it can ask for.

use std::sync::Arc;

use anyhow::{Result, ensure};
use itertools::Itertools;

use chromacheck_case::{Case, Variant};
use chromacheck_compilers::causes::KnownCause;
use chromacheck_compilers::opengl::witness_job;
use chromacheck_compilers::toolchain::Tool;
use chromacheck_compilers::{CompileJob, CompileOutcome, Compiled, Compilers, DebugBuilds, alternatives};

use super::program::Loaded;
use crate::results::CompilerRecord;

/// A limit is needed because every combination of `optional` defines is compiled ahead.
const MAX_OPTIONAL_DEFINES: usize = 8;

/// A source of SPIR-V: the real compilers, or a pack of their earlier output.
pub trait Modules: Sync {
    /// Looks up a compiler. The error tells the user how to get a missing one.
    fn compiler(&self, name: &str) -> Result<CompilerRecord>;

    /// Whether a SPIR-V tool is there, or is not needed. The error tells the user how to get a missing one.
    fn tool(&self, _: Tool) -> Result<()> {
        Ok(())
    }

    /// `case` is the name of the case that the job is for.
    fn compile(&self, case: &str, job: &CompileJob) -> Arc<Compiled>;

    /// Forgets compiler crashes and hangs, so that those jobs are tried again.
    fn forget_deaths(&self) {}
}

impl Modules for Compilers {
    fn compiler(&self, name: &str) -> Result<CompilerRecord> {
        self.toolchain().compiler(name).map(CompilerRecord::from)
    }

    fn tool(&self, tool: Tool) -> Result<()> {
        self.toolchain().tool(tool).map(drop)
    }

    fn compile(&self, _: &str, job: &CompileJob) -> Arc<Compiled> {
        Compilers::compile(self, job)
    }

    fn forget_deaths(&self) {
        Compilers::forget_deaths(self);
    }
}

/// The other builds of the source that blame may try.
pub(super) fn other_variants(modules: &dyn Modules, case: &Case, variant: &Variant) -> Vec<Variant> {
    let others = alternatives(&variant.build, &case.source)
        .into_iter()
        .map(|build| Variant { needs: variant.needs.clone(), ..Variant::new(build.kind.to_string(), build) })
        .filter(|other| modules.compiler(&other.compiler).is_ok())
        .filter(|other| !other.build.runs_spirv_opt() || modules.tool(Tool::SpirvOpt).is_ok());
    shortened(variant).chain(others).unique_by(|other| (other.compiler.clone(), other.build.clone())).collect()
}

/// The variant without its last steps, the longest first.
pub(super) fn shortened(variant: &Variant) -> impl Iterator<Item = Variant> {
    let with = |build| Variant { needs: variant.needs.clone(), ..Variant::new(variant.compiler.clone(), build) };
    variant.build.shortened().map(with)
}

pub(super) fn restore_names(modules: &dyn Modules, case: &str, job: &CompileJob, loaded: &mut Loaded) {
    DebugBuilds::made_by(job, Box::new(|job| modules.compile(case, job))).restore_names(&mut loaded.reflection);
}

/// Every compile job that one variant's tests can start from, on any device.
pub fn jobs_ahead(modules: &dyn Modules, case: &Case, variant: &Variant) -> Result<Vec<CompileJob>> {
    ensure!(
        case.optional.len() <= MAX_OPTIONAL_DEFINES,
        "{} has more than the limit of {MAX_OPTIONAL_DEFINES} `optional` defines for a pack",
        case.name
    );
    let variants = [variant.clone()].into_iter().chain(other_variants(modules, case, variant));
    let earned = case.optional.iter().map(|(_, define)| define.clone()).powerset().collect_vec();
    let own = variants.cartesian_product(earned).map(|(variant, defines)| {
        let mut job = variant.job(&case.source);
        job.build.defines.extend(defines);
        job
    });
    let jobs = own.chain(case.vertex.iter().map(|(source, variant)| variant.job(source)));
    Ok(jobs.flat_map(|job| witness_job(&job).into_iter().chain([job])).collect())
}

/// Compiles `job`, and the further builds that a run would ask for to restore its names or explain its failure.
pub fn compile_ahead(modules: &dyn Modules, case: &str, job: &CompileJob) {
    KnownCause::of(job, &|job| modules.compile(case, job));
    if let CompileOutcome::Module(spirv) = &modules.compile(case, job).outcome
        && let Ok(mut loaded) = Loaded::of_entry(spirv, job.source.stage, job.source.entry.as_deref())
    {
        restore_names(modules, case, job, &mut loaded);
    }
}
