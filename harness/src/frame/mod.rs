//! YCbCr frames: the format table, test patterns, and raw and Y4M files.

mod format;

pub use format::{Format, Packing, PlaneLayout};
