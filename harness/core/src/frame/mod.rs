//! YCbCr frames: the format table, test patterns, and raw and Y4M files.

mod format;
mod memory;
mod pattern;
mod picture;
pub mod raw;
mod stride;
pub mod y4m;

pub use format::{Format, Packing, PlaneLayout};
pub use memory::pack;
pub use pattern::Pattern;
pub use picture::{CB, CR, Picture, Y};
pub use stride::Stride;
