//! Reading SPIR-V: what an entry point needs, and what it does with its images.
//!
//! [`planner`] turns that into a request for a driver.

mod additions;
mod constants;
mod dead_code;
mod decode;
mod entry;
mod evaluate;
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
mod specialization;
mod strip;
mod taps;
#[cfg(test)]
mod tests;
mod types;
mod undefined;
mod usage;
mod uses;
mod varyings;

pub use decode::ParseError;
pub use entry::EntryPoint;
pub use flow::{Access, has_operand, is_constant_index, is_sample};
pub use location::Location;
pub use members::{Block, Member};
pub use module::Module;
pub use names::name_match;
pub use operands::{Id, Operands};
pub use plain_samples::{with_plain_samples, with_repeated_samples};
pub use precision::Precision;
pub use rebind::with_own_samplers;
pub use reflect::Reflection;
pub use resolve::YcbcrImage;
pub use resources::{ImageType, Variable};
pub use rspirv::spirv::Op;
pub use specialization::{Setting, Specialization};
pub use strip::strip_reflection;
pub use taps::{Tap, tap_at, taps, with_taps_held, with_taps_shown};
pub use types::{Length, MAX_DEPTH, Numeric, Scalar, ScalarKind};
pub use undefined::with_nan_where_undefined;
pub use varyings::Varying;
