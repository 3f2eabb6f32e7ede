//! DXC as a library, inside a worker.

use std::ffi::c_void;
use std::path::Path;

use anyhow::{Context, Result, bail};
use hassle_rs::{DxcBlob, DxcCompiler, DxcIncludeHandler, DxcLibrary};

use chromacheck_core::model::text;
use chromacheck_process::Logged;

use super::command_line::{entry, profile};
use crate::depfile;

/// The worker's own flag, which comes last and which DXC never sees.
pub const DEPFILE_FLAG: &str = "--depfile";

pub struct Library {
    compiler: DxcCompiler,
    library: DxcLibrary,
    /// Last, so that the code outlives its objects.
    _code: hassle_rs::Dxc,
}

impl Library {
    pub fn load(path: &Path) -> Result<Self> {
        // DXC converts paths through the C library, and in the default locale fails without a word on any accent.
        #[cfg(unix)]
        // SAFETY: the name is a C string, and no other thread of a worker uses the locale.
        unsafe {
            libc::setlocale(libc::LC_CTYPE, c"C.UTF-8".as_ptr());
        }
        let load = || -> hassle_rs::Result<Self> {
            let code = hassle_rs::Dxc::new(Some(path.to_owned()))?;
            Ok(Self { compiler: code.create_compiler()?, library: code.create_library()?, _code: code })
        };
        load().with_context(|| format!("cannot load {} as DXC", path.display()))
    }

    pub fn call(&self, arguments: &[String]) -> Result<Logged> {
        if arguments == ["--version"] { self.version().map(Ok) } else { self.compile(arguments) }
    }

    fn compile(&self, arguments: &[String]) -> Result<Logged> {
        let [entry, profile] = [entry, profile].map(|of| of(arguments).unwrap_or_default());
        let [flags @ .., _, depfile, name, _, output] = arguments else {
            bail!("expected FLAGS... {DEPFILE_FLAG} FILE SOURCE -Fo OUTPUT")
        };
        if let Some(file) = flags.iter().find(|flag| flag.starts_with('@')) {
            bail!("DXC's library cannot read flags from {file}: write them out, or pass --compiler dxc=EXECUTABLE");
        }
        let source = text::read(Path::new(name))?;
        let blob = self.library.create_blob_with_encoding_from_str(&source)?;
        let flags: Vec<&str> = flags.iter().map(String::as_str).collect();
        let mut files = Files::default();
        let compiled = self.compiler.compile(&blob, name, entry, profile, &flags, Some(&mut files), &[]);
        let (Ok(result) | Err((result, _))) = &compiled;
        let log = text_of(&result.get_error_buffer()?.into());
        if compiled.is_err() {
            return Ok(Err(log));
        }
        std::fs::write(output, bytes_of(&result.get_result()?))?;
        depfile::write(depfile, name, &files.read)?;
        Ok(Ok(log))
    }

    /// Reads the version from the preprocessor's macros, which every build has.
    fn version(&self) -> Result<String> {
        let macros = "__DXC_VERSION_MAJOR __DXC_VERSION_MINOR __DXC_VERSION_RELEASE __DXC_VERSION_COMMITS";
        let blob = self.library.create_blob_with_encoding_from_str(macros)?;
        let Ok(result) = self.compiler.preprocess(&blob, "version", &[], None, &[]) else { return Ok(String::new()) };
        let expanded = text_of(&result.get_result()?);
        Ok(expanded.trim_end().lines().last().unwrap_or_default().trim().replace(' ', "."))
    }
}

fn text_of(blob: &DxcBlob) -> String {
    String::from_utf8_lossy(bytes_of(blob)).replace('\0', "")
}

/// An empty blob has a null address, from which hassle-rs would make a slice, and it offers no way to ask the size.
fn bytes_of(blob: &DxcBlob) -> &[u8] {
    type GetBufferSize = unsafe extern "system" fn(*const c_void) -> usize;
    const { assert!(size_of::<DxcBlob>() == size_of::<*const c_void>()) };
    // SAFETY: a `DxcBlob` is one pointer to a live `IDxcBlob`, whose fifth method is `GetBufferSize`.
    let size = unsafe {
        let object: *const *const GetBufferSize = std::mem::transmute_copy(blob);
        (*(*object).add(4))(object.cast())
    };
    if size == 0 { &[] } else { blob.as_slice() }
}

#[derive(Default)]
struct Files {
    read: Vec<String>,
}

impl DxcIncludeHandler for Files {
    fn load_source(&mut self, name: String) -> Option<String> {
        let text = text::read(Path::new(&name)).ok()?;
        self.read.push(name);
        // An empty blob would read as a missing file.
        Some(if text.is_empty() { "\n".to_owned() } else { text })
    }
}
