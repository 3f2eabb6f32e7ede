//! Computes the expected picture, compares a render with it, and diagnoses any difference. Pure arithmetic.

mod compare;
mod diagnose;
mod envelope;
pub mod reference;
mod twin_texture;

pub use compare::{Comparator, Comparison, Permitted};
pub use diagnose::{Diagnosis, candidates, diagnose, diagnose_blank};
pub use envelope::{Envelope, Spread, differences};
pub use twin_texture::{FilterAgreement, Perturbation, TwinTexture, converted};
