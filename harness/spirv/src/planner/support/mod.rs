//! The stages that the harness puts around a shader. They are built here, so that a run needs no compiler for them.

pub mod raster;
pub mod rays;
pub mod tessellation;
mod varyings;
mod writer;
