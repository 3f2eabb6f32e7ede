//! Results in the forms that people and tools read.

mod baseline;
mod causes;
mod csv;
pub mod deqp;
mod detail;
pub mod diagnostics;
mod findings;
mod folder;
pub mod html;
pub mod inspection;
mod junit;
pub mod markdown;
mod sarif;
mod table;
pub mod terminal;
mod words;

pub use detail::Detail;
pub use diagnostics::DiagnosticFormat;
pub use folder::{write_folder, write_reports};
pub use junit::details;
pub use sarif::sarif;
pub use table::{headline, style as status_style};
