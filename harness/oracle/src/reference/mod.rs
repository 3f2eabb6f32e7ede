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
mod slight_faults;
pub mod survey;
mod swizzle;
mod texels;
mod view;
mod ycbcr;

#[cfg(test)]
mod tests;

pub use accuracy::Accuracy;
pub use answer::{Answer, Fit, Rgba};
pub use conversion::{Clamps, Conversion, luma_weights};
pub use expectation::Expectation;
pub use faults::{Fault, FaultModel, likely_models, pair_models, pitch_models, telltale_models};
pub use interval::Interval;
pub(crate) use slight_faults::{slight_models, slight_pair_models};
pub use swizzle::Swizzle;
pub use view::View;
pub use ycbcr::Sampling;
