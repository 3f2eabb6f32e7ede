//! Installing compilers and drivers in the cache folder.

mod install;
mod mesa;
mod package;

pub use install::install;
pub use mesa::{MESA_DRIVERS, Mesa, MesaGpu};
pub use package::{DXC_NOTICE, Package};
