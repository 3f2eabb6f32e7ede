//! What a request holds for an OpenGL ES driver, and which requests one can take.

mod dma_buf;
mod support;

use super::{RenderRequest, Resource};

pub use super::program::{GlesProgram, NamedResource, Uniform};
pub use dma_buf::{DmaBufPlane, DmaBufs, GPU_ALIGNMENT};

/// The EGL extension by which a frame is imported from dma-bufs.
pub const DMA_BUF_IMPORT: &str = "EGL_EXT_image_dma_buf_import";
/// The GL extension by which ANGLE takes a frame as a texture. It has no hints.
pub const ANGLE_YUV: &str = "GL_ANGLE_yuv_internal_format";

impl RenderRequest {
    /// Each name of its OpenGL ES program, with what is bound to it.
    pub fn named_resources(&self) -> impl Iterator<Item = (&str, &Resource)> {
        self.program.gles.iter().flat_map(|gles| &gles.resources).filter_map(|named| {
            let binding = self.bindings.iter().find(|binding| binding.slot == named.slot)?;
            Some((named.name.as_str(), binding.elements.get(named.element)?))
        })
    }
}
