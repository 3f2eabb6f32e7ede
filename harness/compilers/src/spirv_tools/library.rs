//! spirv-val as a library, inside a worker.

use std::ffi::{CString, c_char, c_int, c_void};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use libloading::Library;

use chromacheck_process::Logged;

type Handle = *mut c_void;

#[repr(C)]
struct Binary {
    words: *const u32,
    count: usize,
}

pub struct Validator(Library);

impl Validator {
    pub fn load(path: &Path) -> Result<Self> {
        // SAFETY: SPIRV-Tools' load-time initialisers have no preconditions.
        Ok(Self(unsafe { Library::new(path) }?))
    }

    /// Says only whether the module is valid. The executable gives the reason.
    pub fn validate(&self, arguments: &[String]) -> Result<Logged> {
        type Validate = unsafe extern "C" fn(Handle, Handle, &Binary, &mut Handle) -> c_int;
        let [_, environment, flags @ .., file] = arguments else { bail!("expected --target-env ENV FLAGS... FILE") };
        let environment = CString::new(environment.as_str())?;
        let bytes = std::fs::read(file)?;
        ensure!(bytes.len() % 4 == 0, "not a whole number of words");
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(&bytes);
        let setters = flags.iter().map(|flag| match flag.as_str() {
            "--scalar-block-layout" => Ok("spvValidatorOptionsSetScalarBlockLayout"),
            "--allow-localsizeid" => Ok("spvValidatorOptionsSetAllowLocalSizeId"),
            _ => bail!("no option stands for {flag}"),
        });
        let library = &self.0;
        // SAFETY: the signatures are libspirv.h's, every pointer outlives its call, and each handle is freed once.
        let status = unsafe {
            let parse = library.get::<unsafe extern "C" fn(*const c_char, &mut c_int) -> bool>("spvParseTargetEnv")?;
            let mut target = 0;
            ensure!(parse(environment.as_ptr(), &mut target), "unknown target environment");
            let context = library.get::<unsafe extern "C" fn(c_int) -> Handle>("spvContextCreate")?(target);
            let options = library.get::<unsafe extern "C" fn() -> Handle>("spvValidatorOptionsCreate")?();
            for setter in setters {
                library.get::<unsafe extern "C" fn(Handle, bool)>(setter?)?(options, true);
            }
            let mut diagnostic = std::ptr::null_mut();
            let binary = Binary { words: words.as_ptr(), count: words.len() };
            let status = library.get::<Validate>("spvValidateWithOptions")?(context, options, &binary, &mut diagnostic);
            let handles = [
                ("spvDiagnosticDestroy", diagnostic),
                ("spvValidatorOptionsDestroy", options),
                ("spvContextDestroy", context),
            ];
            for (destroy, handle) in handles {
                library.get::<unsafe extern "C" fn(Handle)>(destroy)?(handle);
            }
            status
        };
        Ok(if status == 0 { Ok(String::new()) } else { Err(String::new()) })
    }
}
