//! Cases, their execution on a device, blame, and results. It prints nothing.

pub mod case;
mod embedded;
pub mod executor;
pub mod pack;
pub mod results;
pub mod run;
pub mod verdict;

pub use embedded::Embedded;
