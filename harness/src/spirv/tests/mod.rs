//! On real output of glslang and spirv-as. The `lint` command's tests cover the other compilers.

mod damage;
mod flow;
mod precision;
mod reflection;

use std::sync::LazyLock;
use std::time::Duration;

use super::{Module, Reflection};
use crate::compile::{Build, CompileJob, CompileOutcome, CompilerKind, Compilers, Reuse, Route, Source, explain};
use crate::model::{Blob, Language, Stage};
use crate::toolchain::{Tool, Toolchain};

/// `None`, after saying so, where the tools are missing.
pub fn compile(language: Language, stage: Stage, flags: &str, code: &str) -> Option<Blob> {
    static TOOLCHAIN: LazyLock<Toolchain> = LazyLock::new(|| Toolchain::discover(&[]).unwrap());
    if let Err(missing) = TOOLCHAIN.compiler("glslang").and(TOOLCHAIN.tool(Tool::SpirvAs)) {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "{missing}");
        eprintln!("skipped: {missing}");
        return None;
    }
    let kind = if language == Language::SpirvAsm { CompilerKind::Spirv } else { CompilerKind::Glslang };
    let source = Source {
        name: format!("test.{language}"),
        language,
        stage,
        entry: None,
        contents: Blob::new(code.as_bytes()),
        folder: None,
        working_folder: None,
        embedded: Vec::new(),
    };
    let flags = shell_words::split(flags).unwrap();
    let build = Build { kind, flags, defines: Vec::new(), route: Route::Direct, spirv_opt: None };
    let job = CompileJob { source, build, compiler: kind.to_string() };
    let compiled = Compilers::with_reuse(&TOOLCHAIN, Duration::from_secs(120), Reuse::Nothing).compile(&job);
    match &compiled.outcome {
        CompileOutcome::Module(spirv) => Some(spirv.clone()),
        // Vulkan allows no image in a phi, a select or a local variable, yet compilers emit them before legalisation.
        CompileOutcome::Invalid { spirv: Some(spirv), .. } if kind == CompilerKind::Spirv => Some(spirv.clone()),
        _ => panic!("{}", explain(&job.source, &compiled)),
    }
}

fn reflect(language: Language, stage: Stage, flags: &str, code: &str) -> Option<(Module, Reflection)> {
    let module = Module::parse(&compile(language, stage, flags, code)?).unwrap();
    let reflection = module.reflect(&module.entry_point(stage, None).unwrap()).unwrap();
    Some((module, reflection))
}
