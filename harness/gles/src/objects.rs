//! The objects of one test, which are deleted together.

use glow::HasContext;
use khronos_egl as egl;

use crate::context::Context;
use crate::failure::Result;

pub struct Objects<'a> {
    pub context: &'a Context,
    pub programs: Vec<glow::Program>,
    pub images: Vec<egl::Image>,
    textures: Vec<glow::Texture>,
    buffers: Vec<glow::Buffer>,
    framebuffers: Vec<glow::Framebuffer>,
    vertex_arrays: Vec<glow::VertexArray>,
}

impl<'a> Objects<'a> {
    pub fn new(context: &'a Context) -> Self {
        let (programs, images, textures, buffers, framebuffers, vertex_arrays) = Default::default();
        Self { context, programs, images, textures, buffers, framebuffers, vertex_arrays }
    }

    /// A new texture, bound to `target` of the active unit, which clamps to its edge.
    pub fn texture(&mut self, target: u32, filter: u32) -> Result<glow::Texture> {
        let gl = &self.context.gl;
        let parameters = [
            (glow::TEXTURE_MIN_FILTER, filter),
            (glow::TEXTURE_MAG_FILTER, filter),
            (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
            (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
        ];
        // SAFETY: the context is current.
        unsafe {
            let texture = gl.create_texture()?;
            self.textures.push(texture);
            gl.bind_texture(target, Some(texture));
            parameters.into_iter().for_each(|(name, value)| gl.tex_parameter_i32(target, name, value as i32));
            Ok(texture)
        }
    }

    /// A new buffer, bound to `target`.
    pub fn buffer(&mut self, target: u32, bytes: &[u8]) -> Result<glow::Buffer> {
        let gl = &self.context.gl;
        // SAFETY: the context is current.
        unsafe {
            let buffer = gl.create_buffer()?;
            self.buffers.push(buffer);
            gl.bind_buffer(target, Some(buffer));
            gl.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW);
            Ok(buffer)
        }
    }

    /// Binds a new framebuffer that draws to `texture`, and a new vertex array.
    pub fn draw_to(&mut self, texture: glow::Texture) -> Result<()> {
        let gl = &self.context.gl;
        // SAFETY: the context is current.
        unsafe {
            self.framebuffers.push(gl.create_framebuffer()?);
            gl.bind_framebuffer(glow::FRAMEBUFFER, self.framebuffers.last().copied());
            gl.framebuffer_texture_2d(glow::FRAMEBUFFER, glow::COLOR_ATTACHMENT0, glow::TEXTURE_2D, Some(texture), 0);
            self.vertex_arrays.push(gl.create_vertex_array()?);
            gl.bind_vertex_array(self.vertex_arrays.last().copied());
        }
        Ok(())
    }
}

impl Drop for Objects<'_> {
    fn drop(&mut self) {
        let Context { gl, egl, display, .. } = self.context;
        // SAFETY: the context is current, and each object is one of its own.
        unsafe {
            gl.use_program(None);
            self.programs.iter().for_each(|&it| gl.delete_program(it));
            self.framebuffers.iter().for_each(|&it| gl.delete_framebuffer(it));
            self.vertex_arrays.iter().for_each(|&it| gl.delete_vertex_array(it));
            self.textures.iter().for_each(|&it| gl.delete_texture(it));
            self.buffers.iter().for_each(|&it| gl.delete_buffer(it));
        }
        self.images.iter().for_each(|&it| _ = egl.destroy_image(*display, it));
        // An error that ended this test early must not be laid on the next.
        _ = self.context.check("");
    }
}
