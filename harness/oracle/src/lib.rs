//! What a picture ought to be, whether it is, and which mistake accounts for it if not. Arithmetic alone.

mod compare;
mod diagnose;
mod envelope;
pub mod reference;
mod twin_texture;

pub use compare::{Comparator, Comparison, Permitted};
pub use diagnose::{Diagnosis, candidates, diagnose, diagnose_blank};
pub use envelope::{Envelope, Spread, differences};
pub use twin_texture::{FilterAgreement, Perturbation, TwinTexture, converted};
