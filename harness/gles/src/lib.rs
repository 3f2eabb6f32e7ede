//! The only calls to EGL and OpenGL ES. Both are loaded at run time, and only in a render worker.
//!
//! Every GL call is `unsafe` for one reason: it needs a current context. A [`context::Context`] is current on the
//! worker's one thread for as long as it lives, so holding one is the proof.

mod context;
mod describe;
mod dma_buf;
mod draw;
mod failure;
mod images;
mod objects;
mod program;
mod renderer;

pub use renderer::Renderer;
