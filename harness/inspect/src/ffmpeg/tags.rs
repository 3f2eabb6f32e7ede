//! What a stream says of its frames.

use chromacheck_core::model::{ColourModel, Range, Siting, Transfer};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tags {
    pub coding: Coding,
    pub model: Option<ColourModel>,
    pub range: Option<Range>,
    pub siting: Option<[Siting; 2]>,
    /// The width of a texel over its height.
    pub texel_aspect: Option<f64>,
    pub transfer: Transfer,
    /// In nits: the mastering display's peak, and MaxCLL.
    pub mastering_peak: Option<f64>,
    pub brightest_content: Option<f64>,
    pub is_interlaced: bool,
    /// Whether it asks to be shown turned or mirrored.
    pub has_display_matrix: bool,
}

/// In seconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub duration: Option<f64>,
    /// Frames a second.
    pub rate: Option<f64>,
    /// Whether the file has no index, so that a seek may land after the key frame that is needed.
    pub seeks_roughly: bool,
}

/// How a display matrix asks for a frame to be shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Orientation {
    /// The axis that is reversed before any turn, if it is mirrored.
    pub mirrored: Option<usize>,
    pub is_turned: bool,
}

/// What a stream's three channels hold.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Coding {
    /// Under the tagged model, or an unnamed one.
    #[default]
    Ycbcr,
    /// RGB, a palette or grey.
    Rgb,
    /// Under a matrix that Vulkan has no model for, with its name.
    OtherMatrix(&'static str),
    /// Dolby's IPT, reshaped frame by frame, with the Dolby Vision profile.
    DolbyVision(u32),
}

/// FFmpeg's names for the sitings that Vulkan has, in the order of their numbers in ITU-T H.273.
pub const SITINGS: [(&str, [Siting; 2]); 4] = [
    ("left", [Siting::Cosited, Siting::Midpoint]),
    ("center", [Siting::Midpoint; 2]),
    ("topleft", [Siting::Cosited; 2]),
    ("top", [Siting::Midpoint, Siting::Cosited]),
];
