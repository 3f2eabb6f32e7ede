//! The state that a device samples an image in. Vulkan's is the one that it is given. An OpenGL ES driver chooses, so
//! a plain sample shows its choice, and every other shader is held to that.

use std::collections::HashMap;
use std::sync::Mutex;

use itertools::Itertools;

use chromacheck_case::Image;
use chromacheck_core::frame::Format;
use chromacheck_core::model::{SamplerState, Size};
use chromacheck_oracle::reading::departures;
use chromacheck_spirv::planner::Target;

/// One driver's choice for each format and state, and for a sample or a fetch.
pub type Readings = Mutex<HashMap<(Format, SamplerState, Lookup), SamplerState>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lookup {
    Sample,
    Fetch,
}

impl Lookup {
    /// The size of the frame that shows a driver's choice.
    pub const FRAME: Size = Size::new(16, 16);

    pub fn target(self) -> Target {
        match self {
            // Only between texels does it show what is filtered. No pixel lies on a texel's border.
            Self::Sample => Target { size: Size::new(32, 32), uv: [0.01, 0.97] },
            Self::Fetch => Target { size: Self::FRAME, uv: [0.0, 1.0] },
        }
    }
}

/// Says how the driver departs from what it was asked, if it does.
pub fn note(images: &[Image], readings: &[SamplerState]) -> Option<String> {
    let all = images.iter().zip(readings).flat_map(|(image, &read)| departures(image.sampler, read));
    let listed = all.map(|departure| departure.to_string()).unique().join(", ");
    (!listed.is_empty()).then(|| format!("the driver lawfully departs from what it is asked, with {listed}"))
}
