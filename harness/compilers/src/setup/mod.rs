//! Installing compilers and software drivers in the cache folder.

mod install;
mod package;

pub use install::install;
pub use package::{DXC_NOTICE, Package};
