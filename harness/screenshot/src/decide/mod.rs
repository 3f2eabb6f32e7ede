//! Turns measurements into a verdict. The limits that they are held to are in [`thresholds`].

mod borders;
mod chroma;
mod colours;
mod displaced;
pub mod examination;
pub mod examine;
pub mod golden;
pub mod good;
mod hdr;
mod offset;
mod padding;
mod places;
mod scrambled;
pub mod thresholds;
mod toned;
pub mod unaided;
pub mod uncropped;
mod whole;

#[cfg(test)]
mod tests;
