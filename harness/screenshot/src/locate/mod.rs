//! Finds where a video may lie in a screenshot. Nothing here knows of faults.

mod changes;
mod correlation;
pub mod cropped;
pub mod frames;
pub mod outlines;
pub mod pairing;
pub mod rectangles;
pub mod slanted;
pub mod streaks;
pub mod template;
