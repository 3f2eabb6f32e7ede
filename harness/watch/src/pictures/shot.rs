//! An image that the program made of a video.

use anyhow::Result;
use serde::Deserialize;

use super::{Pixels, TexelFormat};

#[derive(Clone, Debug, Deserialize)]
pub struct Shot {
    pub pixels: Pixels,
    /// The image's debug name.
    pub name: Option<String>,
    /// The image's `VkFormat`.
    pub format: i32,
    /// That of the view through which it was written. If that is `_SRGB`, the device encoded the shader's output.
    pub view_format: i32,
    /// The `VkColorSpaceKHR`, if the image is a swapchain's.
    pub colour_space: Option<i32>,
    /// The viewport of the pass that brought the video into this image, or a blit's destination. It may reach past the
    /// image, and vertices may put the video anywhere within it.
    pub viewport: Option<Rectangle>,
    /// What that pass may write to: its scissor within its render area.
    pub scissor: Option<Rectangle>,
    pub fate: Fate,
    pub company: Company,
    /// How many draws, dispatches, blits and copies led from the converting pass to this image, that pass included.
    pub passes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Rectangle {
    pub offset: [i32; 2],
    pub size: [u32; 2],
}

/// What the program does with an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// It was not seen to leave the device.
    Kept,
    Exported,
    ReadBack,
    Presented,
}

/// What else may have gone over the video, or been mixed with it, on its way to an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Company {
    Alone,
    /// Later draws with no video, such as subtitles.
    Overlays,
    /// Another frame or another video, which may hide this one altogether.
    Videos,
}

impl Shot {
    /// R, G, B and A of each texel as the image holds it, row by row. The largest code is 1, and sRGB is not decoded.
    pub fn rgba(&self) -> Result<Vec<[f32; 4]>> {
        let format = self.pixels.texel_format()?;
        let bytes = self.pixels.read(format.bytes)?;
        let texels = bytes.chunks_exact(format.bytes).map(|texel| format.decode(texel));
        Ok(match TexelFormat::of(self.format).filter(|own| own.is_srgb && self.pixels.is_sampled) {
            Some(_) => texels.map(|[r, g, b, a]| [srgb_code(r), srgb_code(g), srgb_code(b), a]).collect(),
            None => texels.collect(),
        })
    }
}

/// Undoes a sampler's sRGB decoding. Every sRGB format has eight bits.
pub(super) fn srgb_code(light: f32) -> f32 {
    let encoded = if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    (encoded * 255.0).round() / 255.0
}
