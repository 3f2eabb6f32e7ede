//! Does what slangc's `main` does, but keeps the session, whose start is nearly all of a small shader's cost.
//!
//! The signatures are those of the pinned release's headers, and only that release is loaded here.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::Path;

use anyhow::{Result, ensure};
use libloading::Library;

use chromacheck_process::Logged;

use crate::setup::SLANG_GLSLANG_DLL;

type Handle = *mut c_void;

/// The place of `setCommandLineCompilerMode` among `ICompileRequest`'s methods. It has no C function.
const SET_COMMAND_LINE_MODE: usize = 63;

#[repr(C)]
struct SessionDescription {
    size: u32,
    api_version: u32,
    min_language_version: u32,
    enable_glsl: bool,
    reserved: [u32; 16],
}

pub struct Slang {
    library: Library,
    session: Handle,
}

impl Slang {
    pub fn load(path: &Path) -> Result<Self> {
        let description = SessionDescription {
            size: size_of::<SessionDescription>() as u32,
            api_version: 0,
            min_language_version: 2025,
            enable_glsl: true,
            reserved: [0; 16],
        };
        // Windows would look for these beside chromacheck and on PATH, unless they are loaded already.
        for name in ["slang-glsl-module.dll", SLANG_GLSLANG_DLL].iter().filter(|_| cfg!(windows)) {
            // SAFETY: Slang's load-time initialisers have no preconditions.
            std::mem::forget(unsafe { Library::new(path.with_file_name(name)) }?);
        }
        let mut session = std::ptr::null_mut();
        // SAFETY: the signature and the structure are slang.h's, and both pointers outlive the call.
        unsafe {
            let library = Library::new(path)?;
            let create = library
                .get::<unsafe extern "C" fn(&SessionDescription, &mut Handle) -> i32>("slang_createGlobalSession2")?;
            ensure!(create(&description, &mut session) >= 0, "Slang cannot start a session");
            Ok(Self { library, session })
        }
    }

    pub fn compile(&self, arguments: &[String]) -> Result<Logged> {
        type Parse = unsafe extern "C" fn(Handle, *const *const c_char, c_int) -> i32;
        let arguments: Vec<CString> = arguments.iter().map(|word| CString::new(&**word)).collect::<Result<_, _>>()?;
        let pointers: Vec<*const c_char> = arguments.iter().map(|word| word.as_ptr()).collect();
        // SAFETY: the signatures are slang-deprecated.h's. A request starts with the address of its table of
        // methods, and is destroyed only after its log has been copied.
        unsafe {
            let create = self.library.get::<unsafe extern "C" fn(Handle) -> Handle>("spCreateCompileRequest")?;
            let parse = self.library.get::<Parse>("spProcessCommandLineArguments")?;
            let compile = self.library.get::<unsafe extern "C" fn(Handle) -> i32>("spCompile")?;
            let log = self.library.get::<unsafe extern "C" fn(Handle) -> *const c_char>("spGetDiagnosticOutput")?;
            let destroy = self.library.get::<unsafe extern "C" fn(Handle)>("spDestroyCompileRequest")?;

            let request = create(self.session);
            let methods = *request.cast::<*const unsafe extern "C" fn(Handle)>();
            (*methods.add(SET_COMMAND_LINE_MODE))(request);
            let succeeded = parse(request, pointers.as_ptr(), pointers.len() as c_int) >= 0 && compile(request) >= 0;
            let log = log(request).as_ref().map(|text| CStr::from_ptr(text).to_string_lossy().into_owned());
            destroy(request);
            Ok(if succeeded { Ok(log.unwrap_or_default()) } else { Err(log.unwrap_or_default()) })
        }
    }
}
