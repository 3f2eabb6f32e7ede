//! From a module and a case's `BindingSpec` to a render request: the layout, the resources and the other stages.
//!
//! docs/stages.md states what is promised to a shader, and what is asked of it.

mod binding_spec;
mod buffers;
mod contract;
mod error;
mod gles;
mod images;
mod inputs;
mod layout;
mod plan;
mod raw_module;
mod recorded;
mod resources;
mod shader;
mod support;
#[cfg(test)]
mod tests;
mod textures;
mod unset;
mod values;
mod vertices;

pub use binding_spec::{BindingSpec, Feed, ImageRef, LayoutEntry, Planes, Target, Value};
pub use contract::check_target;
pub use error::PlanError;
pub use images::Images;
pub use plan::Plan;
pub use recorded::RecordedValues;
pub use shader::{GlesSource, Shader};
pub use unset::Unset;
