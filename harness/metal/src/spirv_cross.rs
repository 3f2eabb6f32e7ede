//! SPIRV-Cross's C API, which alone can ask for a YCbCr conversion: its program cannot.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::Path;
use std::ptr::{null, null_mut};

use anyhow::{Context, Result};
use libloading::Library;
use spirv::ExecutionModel;

use chromacheck_core::model::{Slot, Stage};
use chromacheck_core::request::{RenderOutcome, ShaderStage, VideoSetup};

use crate::Outcome;
use crate::conversion::{self, Conversion, Sampler};

const BACKEND_MSL: u32 = 3;
const CAPTURE_MODE_TAKE_OWNERSHIP: u32 = 1;
const OPTION_MSL_VERSION: u32 = 17 | 0x800_0000;
const MSL_3_0: u32 = 30000;

/// The slot by which the C API knows the push constants.
pub const PUSH_CONSTANTS: Slot = Slot { set: u32::MAX, binding: 0 };

/// Which of Metal's arguments a binding becomes.
#[derive(Clone, Copy)]
pub struct Placement {
    pub slot: Slot,
    pub count: u32,
    /// Its first buffer, texture and sampler.
    pub indices: [u32; 3],
    /// That of its immutable sampler.
    pub conversion: Option<VideoSetup>,
}

/// `spvc_msl_resource_binding_2`.
#[repr(C)]
struct ResourceBinding {
    stage: u32,
    set: u32,
    binding: u32,
    count: u32,
    indices: [u32; 3],
}

type Handle = *mut c_void;

macro_rules! functions {
    ($($name:ident($($argument:ty),*) $(-> $result:ty)?;)+) => {
        struct Functions {
            $($name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)+
        }

        impl Functions {
            fn of(library: &Library) -> Result<Self> {
                // SAFETY: each has the type that spirv_cross_c.h gives it, and that API keeps its ABI.
                Ok(unsafe { Self { $($name: *library.get(concat!("spvc_", stringify!($name)))?,)+ } })
            }
        }
    };
}

functions! {
    get_version(&mut u32, &mut u32, &mut u32);
    context_create(&mut Handle) -> c_int;
    context_destroy(Handle);
    context_get_last_error_string(Handle) -> *const c_char;
    context_parse_spirv(Handle, *const u32, usize, &mut Handle) -> c_int;
    context_create_compiler(Handle, u32, Handle, u32, &mut Handle) -> c_int;
    compiler_set_entry_point(Handle, *const c_char, u32) -> c_int;
    compiler_create_compiler_options(Handle, &mut Handle) -> c_int;
    compiler_options_set_uint(Handle, u32, u32) -> c_int;
    compiler_install_compiler_options(Handle, Handle) -> c_int;
    compiler_msl_add_resource_binding_2(Handle, &ResourceBinding) -> c_int;
    compiler_msl_remap_constexpr_sampler_by_binding_ycbcr(Handle, u32, u32, &Sampler, &Conversion) -> c_int;
    compiler_compile(Handle, &mut *const c_char) -> c_int;
}

pub struct SpirvCross {
    api: Functions,
    _libraries: Vec<Library>,
}

impl SpirvCross {
    /// `runtime` is a C++ library to load first.
    pub fn load(path: &Path, runtime: Option<&Path>) -> Result<Self> {
        // SAFETY: these libraries do nothing as they load but set up their own state.
        let open =
            |path: &Path| unsafe { Library::new(path) }.with_context(|| format!("cannot load {}", path.display()));
        let (runtime, library) = (runtime.map(open).transpose()?, open(path)?);
        let api = Functions::of(&library).with_context(|| format!("{} lacks SPIRV-Cross's C API", path.display()))?;
        Ok(Self { api, _libraries: [library].into_iter().chain(runtime).collect() })
    }

    pub fn api_version(&self) -> String {
        let (mut major, mut minor, mut patch) = (0, 0, 0);
        // SAFETY: it only writes the three numbers.
        unsafe { (self.api.get_version)(&mut major, &mut minor, &mut patch) };
        format!("{major}.{minor}.{patch}")
    }

    /// The Metal source of a vertex or a fragment shader.
    pub fn translate(&self, shader: &ShaderStage, placements: &[Placement]) -> Outcome<String> {
        let entry = CString::new(&*shader.entry).map_err(|error| RenderOutcome::Error(error.to_string()))?;
        let mut context = null_mut();
        // SAFETY: the context is used only if it was made, and what it owns is copied before it is destroyed.
        unsafe {
            if (self.api.context_create)(&mut context) != 0 {
                return Err(RenderOutcome::Error("SPIRV-Cross is out of memory".to_owned()));
            }
            let text = |text: *const c_char| CStr::from_ptr(text).to_string_lossy().into_owned();
            let source = self.compile(context, shader, &entry, placements).map(text).ok_or_else(|| {
                RenderOutcome::Refused(format!(
                    "SPIRV-Cross: {}",
                    text((self.api.context_get_last_error_string)(context))
                ))
            });
            (self.api.context_destroy)(context);
            source
        }
    }

    /// # Safety
    /// `context` is alive. It owns the result, and has the error if there is none.
    unsafe fn compile(
        &self,
        context: Handle,
        shader: &ShaderStage,
        entry: &CStr,
        placements: &[Placement],
    ) -> Option<*const c_char> {
        let stage =
            if shader.stage == Stage::Vertex { ExecutionModel::Vertex } else { ExecutionModel::Fragment } as u32;
        let (api, words) = (&self.api, bytemuck::pod_collect_to_vec::<u8, u32>(&shader.spirv));
        let (mut module, mut compiler, mut options, mut source) = (null_mut(), null_mut(), null_mut(), null());
        let check = |result: c_int| (result == 0).then_some(());
        // SAFETY: each handle is used only after the call that makes it has succeeded, and the rest is copied.
        unsafe {
            check((api.context_parse_spirv)(context, words.as_ptr(), words.len(), &mut module))?;
            check((api.context_create_compiler)(
                context,
                BACKEND_MSL,
                module,
                CAPTURE_MODE_TAKE_OWNERSHIP,
                &mut compiler,
            ))?;
            check((api.compiler_set_entry_point)(compiler, entry.as_ptr(), stage))?;
            check((api.compiler_create_compiler_options)(compiler, &mut options))?;
            check((api.compiler_options_set_uint)(options, OPTION_MSL_VERSION, MSL_3_0))?;
            check((api.compiler_install_compiler_options)(compiler, options))?;
            for &Placement { slot: Slot { set, binding }, count, indices, conversion } in placements {
                let placed = ResourceBinding { stage, set, binding, count, indices };
                check((api.compiler_msl_add_resource_binding_2)(compiler, &placed))?;
                if let Some((sampler, conversion)) = conversion.as_ref().map(conversion::of) {
                    let remap = api.compiler_msl_remap_constexpr_sampler_by_binding_ycbcr;
                    check(remap(compiler, set, binding, &sampler, &conversion))?;
                }
            }
            check((api.compiler_compile)(compiler, &mut source))?;
        }
        Some(source)
    }
}
