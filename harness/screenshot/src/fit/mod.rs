//! Measures how well each fault model matches a located video. Nothing here names a fault.

pub mod blend;
pub mod chroma;
pub mod colours;
pub mod detail;
pub mod edges;
pub mod evidence;
pub mod kinship;
pub mod management;
pub mod model;
pub mod overlays;
pub mod predictions;
mod primaries;
pub mod scrambled;
pub mod shift;
mod slack;
pub mod tones;
