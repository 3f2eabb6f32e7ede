//! The only place that calls Vulkan: render requests in, pixels out.
//!
//! A driver can take its process down, so all but `loader_environment` runs in workers only.

mod arena;
mod bitstream;
mod bound;
mod cache;
mod commands;
mod describe;
mod descriptor_buffer;
mod descriptor_sets;
mod direct_drivers;
mod failure;
mod feature_chain;
mod geometry;
mod gpu;
mod image;
mod instance;
mod launch;
mod layout;
mod library;
pub mod loader_environment;
mod memory;
mod owned;
mod pipeline;
mod pipeline_cache;
mod ray_tracing;
mod recipe;
mod renderer;
mod resources;
mod sampler;
mod shader_objects;
mod source;
mod statistics;
mod target;
mod target_buffer;
mod texture;

pub use bitstream::Bitstream;
pub use instance::VALIDATION_LAYER;
pub use renderer::Renderer;
pub use shader_objects::linking;
pub use source::{PLANE_WRITER, PLANE_WRITER_SOURCE};
