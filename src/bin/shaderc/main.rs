//! The worker that links shaderc, so that the main executable need not. It takes glslc's arguments.

mod options;

use anyhow::{Result, bail};
use shaderc::{Compiler, Error};

fn main() -> Result<()> {
    let compiler = Compiler::new()?;
    chromacheck::serve_shaderc(|arguments| {
        let [flags @ .., name, _, output] = arguments else { bail!("expected FLAGS... SOURCE -o OUTPUT") };
        let request = options::Request::from_flags(flags)?;
        let source = chromacheck_core::model::text::read(name.as_ref())?;
        // The shaderc crate panics on a NUL, and glslc would refuse it.
        if source.contains('\0') {
            return Ok(Err(format!("{name}: error: the source holds a NUL character")));
        }
        match compiler.compile_into_spirv(&source, request.stage, name, &request.entry, Some(&request.options)) {
            Ok(module) => {
                std::fs::write(output, module.as_binary_u8())?;
                if let Some(path) = &request.depfile {
                    chromacheck_compilers::depfile::write(path, name, &request.included.borrow())?;
                }
                Ok(Ok(module.get_warning_messages()))
            }
            Err(Error::CompilationError(_, log) | Error::InternalError(log) | Error::InvalidStage(log)) => Ok(Err(log)),
            Err(other) => Ok(Err(format!("internal error: {other}"))),
        }
    })
}
