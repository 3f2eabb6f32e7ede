//! An OpenGL ES 3 context with no surface.

use std::ffi::c_void;
use std::path::Path;
use std::ptr::{null, null_mut};

use anyhow::{Context as _, anyhow, ensure};
use glow::HasContext;
use khronos_egl as egl;

use crate::failure::{Failure, Result};

const SYSTEM_LIBRARY: &str = if cfg!(windows) { "libEGL.dll" } else { "libEGL.so.1" };
const PLATFORM_SURFACELESS: egl::Enum = 0x31dd;
const PLATFORM_ANGLE: egl::Enum = 0x3202;
/// ANGLE's Vulkan back end, on the loader's devices, with no window system.
const ANGLE_ON_VULKAN: [egl::Attrib; 7] =
    [0x3203, 0x3450, 0x3209, 0x320a, 0x348f, PLATFORM_SURFACELESS as egl::Attrib, egl::ATTRIB_NONE];

type TargetTexture = unsafe extern "system" fn(u32, *mut c_void);

pub struct Context {
    pub gl: glow::Context,
    /// Never unloaded, since a driver's threads outlive its context.
    pub egl: &'static egl::DynamicInstance<egl::EGL1_5>,
    pub display: egl::Display,
    pub handle: egl::Context,
    pub is_angle: bool,
    /// `glEGLImageTargetTexture2DOES`, which glow lacks.
    pub target_texture: TargetTexture,
}

impl Context {
    /// `library` takes the place of the system's EGL.
    pub fn new(library: Option<&Path>) -> anyhow::Result<Self> {
        let library = library.unwrap_or(Path::new(SYSTEM_LIBRARY));
        // SAFETY: the library is an implementation of EGL, and this worker exists to contain what it does.
        let egl = unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required_from_filename(library) };
        let egl = &*Box::leak(Box::new(egl.map_err(|error| anyhow!("cannot load EGL 1.5: {error}"))?));
        let platforms = egl.query_string(None, egl::EXTENSIONS).map(|it| it.to_string_lossy()).unwrap_or_default();
        let is_angle = platforms.contains("EGL_ANGLE_platform_angle");
        let (platform, attributes) = match is_angle {
            true => (PLATFORM_ANGLE, &ANGLE_ON_VULKAN[..]),
            false => (PLATFORM_SURFACELESS, &[egl::ATTRIB_NONE][..]),
        };
        // SAFETY: neither platform takes a native display.
        let display = unsafe { egl.get_platform_display(platform, null_mut(), attributes) };
        let display = display.map_err(|error| anyhow!("EGL has no driver that needs no window ({error:?})"))?;
        egl.initialize(display).map_err(|error| anyhow!("EGL finds no device ({error:?})"))?;
        // SAFETY: a null handle is EGL_NO_CONFIG_KHR.
        let no_config = unsafe { egl::Config::from_ptr(null_mut()) };
        let handle = egl.create_context(display, no_config, None, &[egl::CONTEXT_MAJOR_VERSION, 3, egl::NONE]);
        let handle = handle.map_err(|error| anyhow!("the driver lacks OpenGL ES 3.0 ({error:?})"))?;
        egl.make_current(display, None, None, Some(handle)).map_err(|error| anyhow!("eglMakeCurrent: {error:?}"))?;
        let address = |name: &str| egl.get_proc_address(name).map_or(null(), |function| function as *const c_void);
        // SAFETY: the context is current, and EGL 1.5 gives the address of every GL function.
        let gl = unsafe { glow::Context::from_loader_function(address) };
        for needed in ["GL_OES_EGL_image_external", "GL_EXT_color_buffer_float"] {
            ensure!(gl.supported_extensions().contains(needed), "the driver lacks {needed}");
        }
        let target_texture = egl.get_proc_address("glEGLImageTargetTexture2DOES");
        let target_texture = target_texture.context("the driver lacks glEGLImageTargetTexture2DOES")?;
        // SAFETY: this is the function's type in GL_OES_EGL_image_external.
        let target_texture = unsafe { std::mem::transmute::<extern "system" fn(), TargetTexture>(target_texture) };
        Ok(Self { gl, egl, display, handle, is_angle, target_texture })
    }

    pub fn egl_extensions(&self) -> String {
        let listed = self.egl.query_string(Some(self.display), egl::EXTENSIONS);
        listed.map(|it| it.to_string_lossy().into_owned()).unwrap_or_default()
    }

    /// Fails if a call since the last check has failed. `what` names those calls.
    pub fn check(&self, what: &str) -> Result<()> {
        // SAFETY: the context is current.
        let error = unsafe { self.gl.get_error() };
        let name = match error {
            glow::NO_ERROR => return Ok(()),
            glow::CONTEXT_LOST => return Err(Failure::Lost(format!("{what}: GL_CONTEXT_LOST"))),
            glow::OUT_OF_MEMORY => return Err(Failure::Error(format!("{what}: GL_OUT_OF_MEMORY"))),
            glow::INVALID_ENUM => "GL_INVALID_ENUM".to_owned(),
            glow::INVALID_VALUE => "GL_INVALID_VALUE".to_owned(),
            glow::INVALID_OPERATION => "GL_INVALID_OPERATION".to_owned(),
            other => format!("error {other:#x}"),
        };
        Err(Failure::Refused(format!("{what}: {name}")))
    }

    /// The same for calls that no shader or frame bears on, whose failure says nothing of YCbCr.
    pub fn check_own(&self, what: &str) -> Result<()> {
        self.check(what)
            .map_err(|failure| if let Failure::Refused(why) = failure { Failure::Error(why) } else { failure })
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // A newer context may have taken its place, and must stay current.
        if self.egl.get_current_context() == Some(self.handle) {
            _ = self.egl.make_current(self.display, None, None, None);
        }
        _ = self.egl.destroy_context(self.display, self.handle);
    }
}
