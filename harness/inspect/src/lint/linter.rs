//! One shader file through each compiler and the rules.

use std::cell::OnceCell;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use itertools::Itertools;

use chromacheck_case::Variant;
use chromacheck_compilers::causes::KnownCause;
use chromacheck_compilers::opengl::Translation;
use chromacheck_compilers::toolchain::{CompilerOverride, Toolchain};
use chromacheck_compilers::{Build, CompileOutcome, CompilerKind, Compilers, DebugBuilds, Source, explain};
use chromacheck_core::model::{Language, VariableRef};
use chromacheck_core::request::Api;
use chromacheck_spirv::Module;

use super::build_line::BuildLine;
use super::inspect::{Linted, Origin, ReflectedEntry, inspect};
use super::place::SourceFiles;
use super::variants::{BuildOptions, Variants};

pub struct Linter<'a> {
    pub build: BuildOptions<'a>,
    pub ycbcr: &'a [VariableRef],
    pub overrides: &'a [CompilerOverride],
    pub timeout: Duration,
    /// The toolchain is discovered when first needed, since a SPIR-V binary needs none.
    pub tools: OnceCell<(Toolchain, Compilers)>,
}

/// What one compiler made of a file.
pub struct Report {
    /// The compiler's name and version. `None` for precompiled SPIR-V.
    pub compiler: Option<String>,
    pub outcome: LintOutcome,
}

pub enum LintOutcome {
    Checked(Linted),
    /// A compiler that the user did not ask for does not take this source, and another does.
    Refused(String),
    Failed(anyhow::Error),
}

impl Linter<'_> {
    pub fn lint(&self, path: &Path) -> Result<Vec<Report>> {
        let sources = self.build.shader.sources(path, &self.build.pasted.flags)?;
        let language = sources[0].language;
        if CompilerKind::Spirv.takes(language) {
            let outcome = self.check(
                &Origin { path, language, compiler: None, then: &[], format: None, api: Some(Api::Vulkan) },
                &self.ready(&sources[0])?,
                &[None],
            )?;
            return Ok(vec![Report { compiler: None, outcome }]);
        }
        let (toolchain, _) = self.tools()?;
        let Variants { sources, variants, are_named, .. } = Variants::of(path, self.build, toolchain)?;
        let report = |variant: &Variant| {
            let compiler = Some(toolchain.compiler(&variant.compiler)?);
            let origin = &mut Origin { path, language, compiler, then: &[], format: None, api: Some(Api::Vulkan) };
            let outcome = self.compile_and_check(origin, &sources, variant).unwrap_or_else(LintOutcome::Failed);
            let dialect = if origin.api == Some(Api::Vulkan) { "" } else { ", as OpenGL source" };
            anyhow::Ok(Report { compiler: origin.title().map(|title| title + dialect), outcome })
        };
        let mut reports: Vec<_> = variants.iter().map(report).try_collect()?;
        if are_named || reports.iter().all(|report| matches!(report.outcome, LintOutcome::Refused(_))) {
            for report in &mut reports {
                if let LintOutcome::Refused(log) = &report.outcome {
                    report.outcome = LintOutcome::Failed(anyhow!("it does not compile:\n{log}"));
                }
            }
        }
        Ok(reports)
    }

    fn tools(&self) -> Result<&(Toolchain, Compilers)> {
        if let Some(tools) = self.tools.get() {
            return Ok(tools);
        }
        let toolchain = Toolchain::discover(self.overrides)?;
        let compilers = Compilers::new(&toolchain, self.timeout);
        Ok(self.tools.get_or_init(|| (toolchain, compilers)))
    }

    /// Precompiled SPIR-V is taken as it is, valid or not.
    fn ready(&self, source: &Source) -> Result<[Module; 1]> {
        if source.language == Language::Spirv {
            return Ok([Module::parse(&source.contents)?]);
        }
        let BuildLine { flags, program, .. } = self.build.pasted;
        let build = Build::plain(CompilerKind::Spirv, if program.is_some() { Vec::new() } else { flags.clone() });
        let compiled = self.tools()?.1.compile(&Variant::new(build.kind.to_string(), build).job(source));
        match &compiled.outcome {
            CompileOutcome::Module(spirv) | CompileOutcome::Invalid { spirv: Some(spirv), .. } => {
                Ok([Module::parse(spirv)?])
            }
            _ => bail!("it does not assemble:\n{}", explain(source, &compiled)),
        }
    }

    fn compile_and_check(&self, origin: &mut Origin, sources: &[Source], variant: &Variant) -> Result<LintOutcome> {
        let (_, compilers) = self.tools()?;
        let jobs = sources.iter().map(|source| variant.job(source)).collect_vec();
        let mut modules = Vec::new();
        for job in &jobs {
            let compiled = compilers.compile(job);
            origin.api = Translation::converting_api(&job.source, &compiled);
            let log = || KnownCause::after_log(job, &|job| compilers.compile(job));
            match &compiled.outcome {
                CompileOutcome::Module(spirv) => modules.push(Module::parse(spirv)?),
                CompileOutcome::Rejected | CompileOutcome::Unsupported(_) => return Ok(LintOutcome::Refused(log())),
                _ => bail!("there is no valid module to check:\n{}", log()),
            }
        }
        let debug = jobs.iter().map(|job| Some(DebugBuilds::new(job, compilers))).collect_vec();
        self.check(origin, &modules, &debug)
    }

    fn check(&self, origin: &Origin, modules: &[Module], debug: &[Option<DebugBuilds>]) -> Result<LintOutcome> {
        let (stage, name) = (self.build.shader.stage, self.build.shader.entry.as_deref());
        let mut subjects = Vec::new();
        for (module, debug) in modules.iter().zip(debug) {
            // A compiler's only entry point is the one that was asked for, though it may have been renamed.
            let sole = module.entry_points(None, None).ok().filter(|all| origin.compiler.is_some() && all.len() == 1);
            for entry in sole.map_or_else(|| module.entry_points(stage, name), Ok)? {
                subjects.push(ReflectedEntry::new(module, &entry, debug.as_ref()).with_context(|| entry.to_string())?);
            }
        }
        // Each build of a library has all of its entry points.
        let subjects = subjects.into_iter().unique_by(|it| it.reflection.entry.to_string()).collect_vec();
        let sources = debug.iter().flatten().next().map(|debug| SourceFiles::of(origin.path, debug.job).texts());
        let linted = inspect(origin, &subjects, self.ycbcr)?;
        Ok(LintOutcome::Checked(Linted { sources: sources.unwrap_or_default(), ..linted }))
    }
}
