//! From a module and a case's wishes to a render request: the layout, the resources and the other stages.
//!
//! docs/stages.md states what is promised to a shader, and what is asked of it.

mod buffers;
mod contract;
mod error;
mod images;
mod inputs;
mod layout;
mod plan;
mod probe;
mod resources;
mod support;
#[cfg(test)]
mod tests;
mod textures;
mod values;
mod vertices;
mod wishes;

pub use contract::check_target;
pub use error::PlanError;
pub use images::Images;
pub use plan::{Plan, Shader};
pub use wishes::{Feed, ImageRef, LayoutEntry, Target, Value, Wishes};
