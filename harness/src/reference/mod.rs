//! The specification's arithmetic: exact values, permitted intervals and fault models. No Vulkan.
//!
//! `docs/reference.md` gives the method.

mod conversion;
mod expectation;
mod faults;
mod footprint;
mod interval;
mod ordinary;
pub mod survey;
mod swizzle;
mod texels;
mod workings;
mod ycbcr;

#[cfg(test)]
mod tests;

pub use conversion::luma_weights;
pub use expectation::{Answer, Expectation, Fit, Rgba, View};
pub use faults::{Fault, FaultModel, likely_models, pitch_models};
pub use interval::Interval;
pub use swizzle::Swizzle;
pub use ycbcr::{Accuracy, Sampling};
