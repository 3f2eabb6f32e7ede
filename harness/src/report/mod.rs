//! Results in the forms that people and tools read.

mod progress;
mod sarif;
mod table;
pub mod terminal;

pub use progress::Progress;
pub use sarif::sarif;
