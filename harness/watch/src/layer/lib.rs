//! The Vulkan layer of `chromacheck watch`. It records, copies a few frames, and changes nothing that a program gets.
//!
//! This is a crate of its own that needs only `std`: build.rs compiles it, and the executable embeds the library.
//! docs/watch.md describes what it writes.

mod area;
mod batches;
mod calls;
mod camera;
mod commands;
mod content;
mod copier;
mod descriptor_buffers;
mod descriptors;
mod devices;
mod driver;
mod flow;
mod hooks;
mod images;
mod journal;
mod json;
mod loader;
mod memory;
mod missing;
mod passes;
mod programs;
mod recorder;
mod routes;
mod samplers;
mod sampling;
mod shapes;
mod snapshot;
mod spirv;
mod staging;
mod steps;
mod store;
mod table;
mod texels;
mod tracks;
mod usage;
mod vertices;
mod vk;
