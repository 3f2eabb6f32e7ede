//! glslang as the reference compiler of GLSL ES: it says whether a source is valid, and makes no module.

use anyhow::Result;

use chromacheck_core::model::Blob;
use chromacheck_process::Launcher;

use super::as_written;
use crate::build::Build;
use crate::job::{CompileJob, CompileOutcome, Compiled, Source};
use crate::kind::CompilerKind;
use crate::toolchain::Toolchain;
use crate::workspace::Workspace;

/// Marks a job as the witness's. It is one like any other, so that a pack holds its answer.
const MARK: &str = "--as-opengl-es";

/// The job that asks whether `job`'s source is valid GLSL ES. `None` if no OpenGL ES driver can be given it.
pub fn witness_job(job: &CompileJob) -> Option<CompileJob> {
    let contents = Blob::new(as_written(job).ok()?.text.into_bytes());
    let flags = job.build.flags.iter().cloned().chain([MARK.to_owned()]).collect();
    Some(CompileJob {
        source: Source { contents, embedded: Vec::new(), ..job.source.clone() },
        build: Build { defines: job.build.defines.clone(), ..Build::plain(CompilerKind::Glslang, flags) },
        compiler: CompilerKind::Glslang.to_string(),
    })
}

/// `None` unless the job is the witness's. A valid source gives an empty module.
pub(crate) fn answer(job: &CompileJob, toolchain: &Toolchain, launcher: &Launcher) -> Option<Result<Compiled>> {
    job.build.flags.last().is_some_and(|flag| flag == MARK).then(|| {
        let (workspace, Source { stage, contents, .. }) = (Workspace::new()?, &job.source);
        let name = format!("shader.{}", crate::glslang::stage_word(*stage));
        workspace.write(&name, contents)?;
        let program = &toolchain.compiler(&job.compiler)?.program.path;
        let (outcome, log) = match launcher.execute(program, std::slice::from_ref(&name), workspace.folder())? {
            Ok(reply) if reply.succeeded => (CompileOutcome::Module(Blob::new([])), String::new()),
            Ok(reply) => (CompileOutcome::Rejected, reply.log.replacen(&name, "", 1).trim().to_owned()),
            Err(_) => (CompileOutcome::Error("glslang crashed or hung on the source".to_owned()), String::new()),
        };
        Ok(Compiled { outcome, commands: vec![vec!["glslang".to_owned(), name]], log, step: 0 })
    })
}
