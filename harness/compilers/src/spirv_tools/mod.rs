//! SPIRV-Tools. They act as the compiler for precompiled SPIR-V, and every module goes through their validator.

#[cfg(windows)]
mod inside_slang;
mod library;
pub mod optimise;
pub mod validate;

use std::path::{Path, PathBuf};

use anyhow::Result;

use chromacheck_core::model::{Language, text};
use chromacheck_process::{Channel, Logged, serve_library, worker_command};
use chromacheck_rules::Finding;

use crate::build::Build;
use crate::compiler::{Advice, Compiler, Installation, Invocation, LibraryWorker};
use crate::flags::{Arguments, joined};
use crate::job::Source;
use crate::program::{self, Form, Origin, Program, executable, found_at};
use crate::setup::Package;

pub struct SpirvTools;

impl Compiler for SpirvTools {
    fn takes(&self, language: Language) -> bool {
        matches!(language, Language::Spirv | Language::SpirvAsm)
    }
}

impl Installation for SpirvTools {
    fn file_names(&self) -> Vec<String> {
        vec![executable(self.command_name())]
    }

    fn pinned(&self, root: &Path) -> Option<(PathBuf, Origin)> {
        found_at(&Package::vulkan().folder_in(root), &self.file_names(), Origin::Pinned)
    }

    fn library_stems(&self) -> &'static [&'static str] {
        &["SPIRV-Tools"]
    }
}

impl Invocation for SpirvTools {
    fn command_name(&self) -> &'static str {
        "spirv-as"
    }

    fn arguments(&self, source: &Source, build: &Build, _: &str) -> Arguments {
        // spirv-dis notes the version in a comment. Without one, the module is the newest that Vulkan 1.1 takes.
        let text = text::decode(&source.contents);
        let version = text.lines().find_map(|line| line.trim().strip_prefix("; Version: 1.")).unwrap_or("3");
        let is_open = joined(&build.flags, "--target-env").is_none();
        let mut arguments = Arguments::default().add_if(is_open, &["--target-env", &format!("spv1.{version}")]);
        arguments.0.extend_from_slice(&build.flags);
        arguments.add(&[&source.argument(), "-o", &source.output_name()])
    }

    /// The library replaces spirv-val, so `program` must be spirv-val.
    fn library_worker(&self, program: &Program, _: &Path) -> Result<Option<LibraryWorker>> {
        let folder = program.path.with_file_name(if cfg!(windows) { "." } else { "../lib" });
        let library = match Form::of(&program.path) {
            Form::Library => program.path.clone(),
            Form::Executable | Form::Worker => folder.join(program::library("SPIRV-Tools-shared")),
        };
        Ok(Some(LibraryWorker { library, worker: worker_command("spirv")? }))
    }

    fn serve(&self, channel: Channel) -> Result<()> {
        serve_library(channel, load_validator, |validate, arguments| validate(arguments))
    }
}

impl Advice for SpirvTools {
    fn combining_advice(&self, Finding { image, .. }: &Finding, _: &str) -> String {
        format!(
            "Make `{image}` one OpTypeSampledImage variable: `sampler2D` in GLSL, `Sampler2D` in Slang, or \
             `[[vk::combinedImageSampler]]` on the texture and its sampler with DXC."
        )
    }
}

/// It takes spirv-val's arguments.
type Validate = Box<dyn Fn(&[String]) -> Result<Logged>>;

fn load_validator(path: &Path) -> Result<Validate> {
    #[cfg(windows)]
    if path.ends_with(crate::setup::SLANG_GLSLANG_DLL) {
        let validator = inside_slang::Validator::load(path)?;
        return Ok(Box::new(move |arguments| validator.call(arguments)));
    }
    let validator = library::Validator::load(path)?;
    Ok(Box::new(move |arguments| validator.validate(arguments)))
}
