//! Results in the forms that people and tools read.

mod csv;
mod folder;
mod junit;
mod progress;
mod sarif;
mod table;
pub mod terminal;

pub use folder::write_folder;
pub use progress::Progress;
pub use sarif::sarif;
