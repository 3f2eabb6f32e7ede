//! The user's own FFmpeg, which reads and writes compressed video.

mod decode;
mod run;
mod tags;

pub use decode::extract;
pub use run::{Missing, convert};
pub use tags::{Coding, SITINGS, Tags};
