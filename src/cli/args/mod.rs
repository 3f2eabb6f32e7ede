//! Options that several subcommands share, and the plain settings that they become.

mod deny;
mod image;
mod logs;
mod out;
mod run;
mod shader;

pub use deny::DenyArgs;
pub use image::{ImageArgs, siting};
pub use logs::LogArgs;
pub use out::{ForceArg, OutArgs};
pub use run::{DriverArgs, FractionArgs, Images, RunArgs, SuiteArgs, seconds};
pub use shader::{MessageFormat, ShaderArgs};
