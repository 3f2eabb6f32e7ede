//! OpenGL and OpenGL ES source. glslang compiles a copy of it in Vulkan's GLSL, which has the same lines.

mod as_written;
mod code;
mod dialect;
mod draft;
mod interface;
mod raw_samples;
mod rectangle;
mod translation;
pub(crate) mod witness;

pub use as_written::{as_written, declared_precision, extensions};
pub use dialect::Dialect;
pub(crate) use draft::MARK;
pub use interface::linked_by_name;
pub(crate) use interface::with_own_bindings;
pub use raw_samples::reads_raw_samples;
pub use translation::Translation;
pub use witness::witness_job;
