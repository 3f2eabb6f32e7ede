//! Compiles each distinct job once.
//!
//! A result is cached under a hash of the source, the flags and the compiler, with the files that the compiler says it
//! read. What cannot be known is compiled in every run: anything from a launcher, a source with `__has_include`, flags
//! from an `@file`, includes that the compiler does not list or that changed meanwhile, and every crash or time-out.

use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, SystemTime};

use anyhow::{Result, bail};

use chromacheck_core::model::{Blob, Language, Stage};
use chromacheck_process::{Launcher, Reuse};

use super::dependencies::anchor_paths;
use super::inputs::Inputs;
use super::steps::Steps;
use super::{Build, CompileJob, CompileOutcome, Compiled, CompilerKind, Source};
use crate::causes::uncombined;
use crate::diagnostics::first_error;
use crate::opengl::Translation;
use crate::store;
use crate::toolchain::{self, Tool, Toolchain};

/// Raise it when the same job would get other arguments or another outcome.
const CACHE_FORMAT: u32 = 6;

pub struct Compilers {
    toolchain: Toolchain,
    launcher: Launcher,
    reuse: Reuse,
    done: Mutex<HashMap<CompileJob, Arc<OnceLock<Arc<Compiled>>>>>,
}

impl Compilers {
    /// `timeout` is for each step of a job.
    pub fn new(toolchain: &Toolchain, timeout: Duration) -> Self {
        Self::with_reuse(toolchain, timeout, Reuse::Everything)
    }

    pub fn with_reuse(toolchain: &Toolchain, timeout: Duration, reuse: Reuse) -> Self {
        Self { toolchain: toolchain.clone(), launcher: Launcher::new(timeout, reuse), reuse, done: Mutex::default() }
    }

    /// Compilers that reuse nothing, and start each of their processes through `wrapper`.
    pub fn wrapped_in(wrapper: Vec<OsString>, toolchain: &Toolchain, timeout: Duration) -> Self {
        let mut compilers = Self::with_reuse(toolchain, timeout, Reuse::Nothing);
        compilers.launcher.wrapper = wrapper;
        compilers
    }

    /// A thread blocks here only while another is compiling the same job.
    pub fn compile(&self, job: &CompileJob) -> Arc<Compiled> {
        let compile =
            || Arc::new(self.compile_if_supported(job).unwrap_or_else(|error| Compiled::without_steps(error.into())));
        if self.reuse == Reuse::Nothing {
            return compile();
        }
        let mut done = self.done.lock().unwrap();
        let slot = done.get(job).cloned().unwrap_or_else(|| Arc::clone(done.entry(job.clone()).or_default()));
        drop(done);
        Arc::clone(slot.get_or_init(compile))
    }

    pub fn toolchain(&self) -> &Toolchain {
        &self.toolchain
    }

    pub fn forget_deaths(&self) {
        let is_death =
            |it: &Arc<Compiled>| matches!(it.outcome, CompileOutcome::Crashed(_) | CompileOutcome::TimedOut(_));
        self.done.lock().unwrap().retain(|_, slot| !slot.get().is_some_and(is_death));
    }

    fn compile_if_supported(&self, job: &CompileJob) -> Result<Compiled> {
        let CompileJob { source, build, compiler } = job;
        if let Some(answer) = crate::opengl::witness::answer(job, &self.toolchain, &self.launcher) {
            return answer;
        }
        if let Some(lack) = build.kind.compiler().lacks_for(source) {
            return Ok(Compiled::without_steps(CompileOutcome::Unsupported(format!("{compiler} has no {lack}"))));
        }
        let may_lack_it = source.language == Language::Hlsl && build.kind.compiler().may_lack_hlsl();
        let mut compiled = self.compile_or_load(job, None)?;
        if compiled.step > 0 {
            return Ok(compiled);
        }
        // What Vulkan's rules take stays as it is. With `-V` the user has said that the source is meant for them.
        if matches!(compiled.outcome, CompileOutcome::Rejected | CompileOutcome::Invalid { .. })
            && !build.flags.iter().any(|flag| flag.starts_with("-V"))
            && let Some(translation) = Translation::of(job)
        {
            if build.kind.compiler().takes_opengl() {
                return self.compile_or_load(job, Some(&translation));
            }
            let lack = format!("{compiler} takes no OpenGL source, and glslang does");
            return Ok(Compiled::without_steps(CompileOutcome::Unsupported(lack)));
        }
        let refused = matches!(compiled.outcome, CompileOutcome::Rejected)
            || matches!(compiled.outcome, CompileOutcome::Crashed(_)) && !compiled.log.is_empty();
        if may_lack_it && refused && self.lacks_hlsl(job)? {
            compiled.outcome = CompileOutcome::Unsupported(format!("this build of {compiler} has no HLSL front end"));
        }
        if matches!(compiled.outcome, CompileOutcome::Rejected)
            && let Some(model) = build.kind.compiler().imitates().filter(|&model| self.is_taken_by(model, job))
        {
            let error = first_error(&compiled.log);
            let lack = format!("{compiler} as installed does not take this yet, though {model} does: {error}");
            compiled.outcome = CompileOutcome::Unsupported(lack);
        }
        Ok(compiled)
    }

    /// Whether another compiler's front end finds no fault with the job's source and flags.
    fn is_taken_by(&self, kind: CompilerKind, job: &CompileJob) -> bool {
        let build = Build { kind, then: Vec::new(), ..job.build.clone() };
        let job = CompileJob { source: job.source.clone(), build, compiler: kind.to_string() };
        // Only DXC's own back end minds how a pair is marked.
        let job = uncombined(&job).unwrap_or(job);
        matches!(self.compile(&job).outcome, CompileOutcome::Module(_) | CompileOutcome::Invalid { .. })
    }

    /// Whether this build has no HLSL front end. No error message is reliable, so it tries a tiny shader per language.
    fn lacks_hlsl(&self, job: &CompileJob) -> Result<bool> {
        let takes = |language, text: &str| {
            let source = Source {
                name: format!("probe.{language}"),
                language,
                stage: Stage::Fragment,
                entry: None,
                contents: Blob::new(text.as_bytes()),
                folder: None,
                working_folder: None,
                embedded: Vec::new(),
            };
            let kind = job.build.kind;
            let build = Build::plain(kind, Vec::new());
            match self.compile_or_load(&CompileJob { source, build, compiler: job.compiler.clone() }, None)?.outcome {
                CompileOutcome::Error(reason) => bail!(reason),
                outcome => Ok(matches!(outcome, CompileOutcome::Module(_))),
            }
        };
        Ok(!takes(Language::Hlsl, "float4 main() : SV_Target { return 0; }\n")?
            && takes(Language::Glsl, "#version 450\nvoid main() {}\n")?)
    }

    fn compile_or_load(&self, job: &CompileJob, translation: Option<&Translation>) -> Result<Compiled> {
        let job = &with_absolute_folders(job)?;
        let flags = anchor_paths(&job.build.flags, job.source.working_folder.as_deref());
        let folder = toolchain::cache_folder().join("modules");
        let key = self.key(job, &flags)?.filter(|_| self.reuse == Reuse::Everything);
        let key = key.map(|key| match translation {
            Some(it) => blake3::keyed_hash(key.as_bytes(), &[it.flags.join(" ").as_bytes(), &it.contents].concat()),
            None => key,
        });
        if let Some((inputs, compiled)) = key.and_then(|key| store::load::<(Inputs, Compiled)>(&folder, &key))
            && inputs.are_unchanged()
        {
            return Ok(compiled);
        }
        let start = SystemTime::now();
        let (compiled, read) = Steps::new(&self.toolchain, &self.launcher, job, translation)?.run(&flags);
        if let Some((key, read)) = key.zip(read).filter(|_| is_repeatable(&compiled.outcome))
            && let Some(inputs) = Inputs::of(&job.source, &flags, read, start)
        {
            store::save(&folder, &key, &(inputs, &compiled));
        }
        Ok(compiled)
    }

    /// `None` when a program is a launcher, behind which anything may have changed.
    fn key(&self, job: &CompileJob, flags: &[String]) -> Result<Option<blake3::Hash>> {
        let mut programs = vec![self.toolchain.tool(Tool::SpirvVal)?];
        programs.extend([Tool::SpirvAs, Tool::SpirvOpt].into_iter().flat_map(|tool| self.toolchain.tool(tool)));
        for (name, _) in job.compilers() {
            programs.push(&self.toolchain.compiler(name)?.program);
        }
        let hashes: Vec<_> = programs.iter().map(|program| &program.hash).collect();
        let format = (env!("CARGO_PKG_VERSION"), CACHE_FORMAT);
        let key = blake3::hash(&postcard::to_stdvec(&(format, job, flags, hashes))?);
        Ok(programs.iter().all(|program| !program.is_launcher).then_some(key))
    }
}

fn with_absolute_folders(job: &CompileJob) -> Result<CompileJob> {
    let mut job = job.clone();
    for folder in [&mut job.source.folder, &mut job.source.working_folder].into_iter().flatten() {
        *folder = std::path::absolute(std::path::Path::new(".").join(&folder))?;
    }
    Ok(job)
}

/// Whether the outcome may be cached. A missing or truncated output may be due to a full disk, so it is retried.
fn is_repeatable(outcome: &CompileOutcome) -> bool {
    matches!(outcome, CompileOutcome::Module(_) | CompileOutcome::Rejected)
}
