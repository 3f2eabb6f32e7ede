//! The vocabulary that every other module shares. It depends on none of them.

mod blob;
mod sampler;
mod shader;
mod size;
pub mod spirv_array;
pub mod spirv_words;
pub mod text;
pub mod words;

pub use blob::Blob;
pub use sampler::{AddressMode, ColourModel, Filter, Range, SamplerMisuse, SamplerState, Siting, Stream, Transfer};
pub use shader::{DescriptorKind, DescriptorModel, FloatLayout, Language, Slot, Stage, VariableRef};
pub use size::Size;
