//! Installing compilers and drivers in the cache folder.

mod install;
mod mesa;
mod package;
mod platform;

pub use install::install;
pub use mesa::{MESA_DRIVERS, Mesa, MesaGpu};
pub use package::{DXC_NOTICE, Package};
pub use platform::Platform;

pub(crate) use package::SLANG_GLSLANG_DLL;
