//! Finding the compilers, tools and software drivers that this machine has.

mod choice;
mod discover;
mod identity;

pub use choice::CompilerOverride;
pub use discover::Toolchain;

pub use crate::folders::{cache_folder, install_folder};
pub use crate::kind::compiler_name;
pub use crate::program::{Form, InstalledCompiler, Origin, Program, Tool};
pub use crate::requirement::VersionRequirement;
pub use crate::setup::{DXC_NOTICE, MESA_DRIVERS, Mesa, MesaGpu, Package, Platform, install};
