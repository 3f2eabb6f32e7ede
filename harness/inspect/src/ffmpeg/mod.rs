//! The user's own FFmpeg, which reads and writes compressed video.

mod decode;
mod log;
mod run;
mod tags;

pub use decode::{Excerpt, Extracted, Grabbed, Thumbnails, extract, grab, orientation, siting, thumbnails};
pub use run::{Missing, convert};
pub use tags::{Coding, Orientation, SITINGS, Tags, Timing};
