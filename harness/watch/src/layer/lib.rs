//! The Vulkan layer of `chromacheck watch`. It records, copies a few frames, and changes nothing that a program gets.
//!
//! This is a crate of its own that needs only `std`: build.rs compiles it, and the executable embeds the library.
//!
//! It follows each video from image to image through the commands that the program submits. Planes are those of a YCbCr
//! image, or images of one or two channels that have the sizes of a frame's planes and meet in one pass. For the first
//! three frames, and then ever fewer, it copies the planes, the first RGB image and the last, and keeps four of each use.
//!
//! An ordinary image is copied. One that is imported, exported or a decoder's keeps its own usage, so it is sampled by a
//! compute shader if it cannot be copied. A release to another queue family is held back until the image has been read.
//! A multisampled image is read where it is resolved. One of several videos in an array is not read.
//!
//! Each device has one file of JSON lines, whose first holds the format's version. A use is written before the driver
//! gets the submit, and its last values and frames are rewritten in place. So the file does not grow with the frames,
//! and one that a crash cuts short can be read up to the cut. A panic here ends the recording, and not the program.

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
