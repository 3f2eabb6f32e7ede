//! What a shader does to colour, worked out from what it draws of known flat colours.

mod by_hand;
mod effect;
mod fit;
mod response;
mod summary;

#[cfg(test)]
mod tests;

pub use by_hand::{Encoding, Reading, conversion_matrix, encoded, plane_contrasts};
pub use effect::{Effect, number};
pub use response::{Response, Rgb, swatches};
pub use summary::Summary;
