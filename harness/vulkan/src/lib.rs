//! The only place that calls Vulkan: render requests in, pixels out.
//!
//! A driver can take its process down, so this runs in workers only.

mod arena;
mod bound;
mod cache;
mod commands;
mod describe;
mod descriptor_buffer;
mod descriptor_sets;
mod failure;
mod feature_chain;
mod geometry;
mod gpu;
mod image;
mod instance;
mod launch;
mod layout;
mod memory;
mod owned;
mod pipeline;
mod ray_tracing;
mod recipe;
mod renderer;
mod resources;
mod sampler;
mod statistics;
mod target;
mod target_buffer;
mod texture;
mod video;

pub use describe::devices;
pub use renderer::Renderer;
