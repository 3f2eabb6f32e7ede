//! Makes the module of a driver's fault smaller, while it stays valid and keeps that fault.
//!
//! A step is kept only if the module passes spirv-val with no new `OpUndef`, and its verdict, its evidence and the place
//! of its crash stay the same. So must its picture and its twin's, bit for bit, so that it is still the same shader. On a
//! GPU no changed module with a loop is run, since it might never end.

use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use chromacheck_compilers::toolchain::Tool;
use chromacheck_compilers::{Build, CompileJob, CompileOutcome, Compiled, CompilerKind, Compilers, Reuse, Source};
use chromacheck_core::model::spirv_words::Words;
use chromacheck_core::model::{Blob, Language};
use chromacheck_core::request::Step;
use chromacheck_engine::executor::{Driver, Executor, Isolation, Modules, SerialExecutor};
use chromacheck_engine::results::{Blame, CompilerRecord, TestResult};
use chromacheck_process::{Scratch, run_to_end};
use chromacheck_spirv::Op;

use super::backtrace::Backtrace;
use super::recorded::Replay;
use super::reduced::{MODULE_FILE, Reduced};
use super::shrink::Symptom;
use super::{Options, Reproducer, spirv_reduce};

const LONGEST: Duration = Duration::from_secs(120);

/// Whether the fault is one that a smaller module could show a driver's maintainers.
pub fn applies_to(result: &TestResult) -> bool {
    let is_before_any_shader = result.death.as_ref().is_some_and(|death| death.step == Step::CreatingResources);
    result.blame == Some(Blame::Driver) && result.fault.is_none_or(|_| result.drawn) && !is_before_any_shader
}

/// The run's modules, with a candidate in place of one job's.
struct Candidates<'a> {
    replay: Replay<'a>,
    job: &'a CompileJob,
    candidate: Mutex<Option<Arc<Compiled>>>,
}

impl Modules for Candidates<'_> {
    fn compiler(&self, name: &str) -> Result<CompilerRecord> {
        self.replay.compiler(name)
    }

    fn compile(&self, case: &str, job: &CompileJob) -> Arc<Compiled> {
        let candidate = self.candidate.lock().unwrap().clone().filter(|_| job == self.job);
        candidate.unwrap_or_else(|| self.replay.compile(case, job))
    }
}

/// `driver` shows the fault. The error says why there is no smaller module.
pub fn reduce(reproducer: &Reproducer, driver: &Driver, options: &Options) -> Result<Reduced> {
    let Reproducer { recorded, subject, result, parts, .. } = reproducer;
    let ((job, _), test) = (&parts.builds[0], subject.test());
    let whole = reproducer.module().context("there is no module")?;
    let modules = Candidates { replay: Replay::new(recorded, options), job, candidate: Mutex::default() };
    let mut executor = Executor::new(options.toolchain, &modules, driver, options.timeout);
    executor.isolation = Isolation::Alone;
    let mut serial = SerialExecutor::new(&executor);

    // Any change to a shader makes its picture wrong, so the picture and its twin must both stay exactly as they are.
    let twin = result.drawn.then(|| serial.twin_picture(test)).flatten();
    let picture = result.ending.has_picture().then(|| serial.picture(test)).flatten();
    let has_run = result.ending.has_picture() || result.death.as_ref().is_some_and(|it| it.step == Step::Executing);
    ensure!(
        twin.is_some() || !has_run,
        "with no picture from an RGBA texture, nothing shows that it stays the same shader"
    );
    let may_hang_a_gpu = result.drawn && !driver.device.software;
    let validator = Compilers::with_reuse(options.toolchain, options.timeout, Reuse::Nothing);
    let keeps = |candidate: &Blob| {
        if candidate == whole {
            return Ok(true);
        }
        // Reject a new undefined value, which would make the report invalid. On a GPU reject any loop too, since the
        // reducer may have removed its exit.
        if count(candidate, Op::Undef) > count(whole, Op::Undef)
            || (may_hang_a_gpu && count(candidate, Op::LoopMerge) > 0)
        {
            return Ok(false);
        }
        let validated = validator.compile(&as_ready_module(candidate, job));
        if !matches!(validated.outcome, CompileOutcome::Module(_)) {
            return Ok(false);
        }
        *modules.candidate.lock().unwrap() = Some(validated);
        if (twin.is_some() && serial.twin_picture(test) != twin)
            || (picture.is_some() && serial.picture(test) != picture)
        {
            return Ok(false);
        }
        let now = serial.result(test)?;
        Ok(Symptom::of(&now).keeps(&Symptom::of(result)) && now.clues == result.clues)
    };
    let steps = spirv_reduce::reduce(options.toolchain, whole, LONGEST, keeps)?;
    let spirv = last_that_crashes_alike(&steps, reproducer, options)
        .context("spirv-reduce does not take the module, or has no `sh` to run its test")?
        .clone();
    let sizes = [whole, &spirv].map(|module| Words::parse(module).map_or(0, |words| words.instructions().count()));
    ensure!(sizes[1] < sizes[0], "spirv-reduce finds none with fewer instructions that keeps the fault");
    Ok(Reduced { assembly: assembly(&spirv, options)?, spirv, sizes, has_same_meaning: twin.is_some() })
}

/// A signal does not tell one crash from another, so a step may have led to a different bug.
fn last_that_crashes_alike<'a>(steps: &'a [Blob], reproducer: &Reproducer, options: &Options) -> Option<&'a Blob> {
    let Some(Ok(whole)) = &reproducer.backtrace else { return steps.last() };
    let is_alike =
        |step: &&Blob| Backtrace::of_driver(reproducer, Some(step), options).is_ok_and(|it| it.ends_like(whole));
    let rest = steps.get(1..)?;
    steps.last().filter(is_alike).or_else(|| steps.get(rest.partition_point(|step| is_alike(&step))))
}

fn count(module: &Blob, op: Op) -> usize {
    Words::parse(module).map_or(0, |words| words.operands_of(op).count())
}

/// The job that only validates `module`.
fn as_ready_module(module: &Blob, like: &CompileJob) -> CompileJob {
    let (name, contents) = (MODULE_FILE.to_owned(), module.clone());
    let source = Source { name, language: Language::Spirv, contents, embedded: Vec::new(), ..like.source.clone() };
    CompileJob {
        source,
        build: Build::plain(CompilerKind::Spirv, Vec::new()),
        compiler: CompilerKind::Spirv.to_string(),
    }
}

fn assembly(module: &Blob, Options { toolchain, timeout, .. }: &Options) -> Result<String> {
    let scratch = Scratch::new()?;
    std::fs::write(scratch.path().join(MODULE_FILE), &**module)?;
    let mut command = Command::new(&toolchain.tool(Tool::SpirvDis)?.path);
    command.args(["--no-color", "--no-indent", MODULE_FILE]).current_dir(scratch.path());
    let finished = run_to_end(command, *timeout)?;
    ensure!(finished.status.is_some_and(|status| status.success()), "spirv-dis failed: {}", finished.printed);
    Ok(finished.printed)
}
