//! Results in the forms that people and tools read.

mod sarif;

pub use sarif::sarif;
