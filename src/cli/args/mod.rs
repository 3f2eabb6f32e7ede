//! Options that several subcommands share, and the plain settings that they become.

mod image;
mod run;
mod shader;

pub use image::ImageArgs;
pub use run::{DriverArgs, FractionArgs, RunArgs, seconds};
pub use shader::{MessageFormat, ShaderArgs};
