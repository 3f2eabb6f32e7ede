//! Reading SPIR-V: what an entry point needs, and whether it keeps the rules for YCbCr images.
//!
//! [`planner`] turns that into a request for a driver.

mod constants;
mod constructs;
mod dead_code;
mod decode;
mod entry;
mod evaluate;
mod finding;
mod flow;
mod handles;
mod listing;
mod location;
mod members;
mod module;
mod names;
mod operands;
mod plain_samples;
pub mod planner;
mod precision;
mod rebind;
mod reflect;
mod renaming;
mod resolve;
mod resources;
mod rules;
mod specialization;
mod strip;
#[cfg(test)]
mod tests;
mod types;
mod undefined;
mod usage;
mod uses;
mod varyings;

pub use constructs::{Construct, constructs};
pub use entry::EntryPoint;
pub use finding::{Finding, Rule};
pub use location::Location;
pub use members::{Block, Member};
pub use module::Module;
pub use names::name_match;
pub use plain_samples::{with_plain_samples, with_repeated_samples};
pub use precision::Precision;
pub use rebind::with_own_samplers;
pub use reflect::Reflection;
pub use resolve::YcbcrImage;
pub use resources::{ImageType, Variable};
pub use rspirv::spirv::Op;
pub use rules::check;
pub use specialization::{Setting, Specialization};
pub use strip::strip_reflection;
pub use types::{Length, Scalar, ScalarKind};
pub use undefined::with_nan_where_undefined;
pub use varyings::Varying;
