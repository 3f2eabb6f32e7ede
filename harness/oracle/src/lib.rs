//! Computes the expected picture, compares a render with it, and diagnoses any difference. Pure arithmetic.

pub mod algebra;
mod bracket;
pub mod colour;
mod compare;
pub mod curve;
mod diagnose;
mod envelope;
pub mod primaries;
pub mod reading;
pub mod reference;
mod twin_texture;

pub use bracket::Bracket;
pub use compare::{Comparator, Permitted, Unjudged, grid_step};
pub use diagnose::{Diagnosis, Faults, candidates, diagnose, diagnose_blank};
pub use envelope::{Envelope, Likeness, Spread, differences};
pub use reference::Comparison;
pub use twin_texture::{FilterAgreement, Perturbation, TwinTexture, converted};
