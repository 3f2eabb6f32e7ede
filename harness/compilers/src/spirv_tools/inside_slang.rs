//! The validator inside slangc's optimiser, for a Windows machine with no Vulkan SDK.
//!
//! It is spirv-val's code, but takes no options: every module is held to Vulkan 1.4, with scalar block layout.

use std::ffi::c_int;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::windows::io::AsRawHandle;
use std::path::Path;

use anyhow::{Context, Result};
use libloading::Library;
use windows_sys::Win32::System::Console::{STD_ERROR_HANDLE, SetStdHandle};

use chromacheck_process::Logged;

/// The library reports no version. This is the release of Slang in the pinned wheel.
const SLANG_RELEASE: &str = "2026.12";

pub struct Validator {
    library: Library,
    /// The library's standard error, which is the only place where it gives a reason.
    reasons: File,
}

impl Validator {
    pub fn load(path: &Path) -> Result<Self> {
        let (reasons, own) = (tempfile::tempfile()?, io::stderr().as_raw_handle());
        // SAFETY: both handles stay open. The library has a C runtime of its own, which takes the handle as it loads.
        let library = unsafe {
            SetStdHandle(STD_ERROR_HANDLE, reasons.as_raw_handle());
            let library = Library::new(path);
            SetStdHandle(STD_ERROR_HANDLE, own);
            library?
        };
        Ok(Self { library, reasons })
    }

    pub fn call(&self, arguments: &[String]) -> Result<Logged> {
        if arguments == ["--version"] {
            return Ok(Ok(SLANG_RELEASE.to_owned()));
        }
        let bytes = std::fs::read(arguments.last().context("expected FLAGS... FILE")?)?;
        if bytes.len() % 4 != 0 {
            return Ok(Err("error: the module is not a whole number of words".to_owned()));
        }
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(&bytes);
        let (mut reasons, mut reason) = (&self.reasons, Vec::new());
        reasons.set_len(0).and_then(|()| reasons.rewind())?;
        // SAFETY: the signature is slang-glslang.h's, and `words` outlives the call.
        let is_valid = unsafe {
            let validate =
                self.library.get::<unsafe extern "C" fn(*const u32, c_int) -> bool>("glslang_validateSPIRV")?;
            validate(words.as_ptr(), words.len().try_into()?)
        };
        reasons.rewind().and_then(|()| reasons.read_to_end(&mut reason))?;
        Ok(if is_valid { Ok(String::new()) } else { Err(String::from_utf8_lossy(&reason).replace('\r', "")) })
    }
}
