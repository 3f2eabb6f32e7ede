//! The specification's arithmetic: exact values, permitted intervals and fault models. No Vulkan.
//!
//! `docs/reference.md` gives the method.

mod accuracy;
mod answer;
pub(crate) mod channels;
mod conversion;
mod expectation;
mod faults;
mod footprint;
mod interval;
mod lookup;
mod ordinary;
mod pixel_cache;
mod shortcut;
pub mod survey;
mod swizzle;
mod texels;
mod view;
mod ycbcr;

#[cfg(test)]
mod tests;

pub use accuracy::Accuracy;
pub use answer::{Answer, Comparison, Fit, Rgba};
pub use conversion::{Clamps, Converter, luma_weights};
pub use expectation::Expectation;
pub use faults::{Change, Entry, Fault, FaultModel, Judge, Mistake, Recolouring, Tier};
pub use interval::Interval;
pub use swizzle::Swizzle;
pub use view::View;
pub use ycbcr::Sampling;
