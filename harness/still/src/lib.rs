//! Reads a picture file at its full depth, and gives the 8-bit levels that its tags mean.
//!
//! It is a crate of its own because the decoders are generic: they are compiled here, and a quick build optimises this.

mod decode;
mod desktop;
mod encoding;
mod levels;
mod screen;

pub use decode::{START_BYTES, Still, is_still};
pub use desktop::{DESKTOP_WHITES, light_ratio};
pub use encoding::{CodePoints, Encoding, Reading, Rendering};
