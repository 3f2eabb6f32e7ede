//! Pictures as PNG files.

use std::io::{BufRead, Seek};

use anyhow::{Result, anyhow};
use image::codecs::png::{PngDecoder, PngEncoder};
use image::{DynamicImage, ImageBuffer, ImageDecoder, Rgb, Rgba};

use crate::model::Size;
use crate::request::Pixels;

#[derive(Debug)]
pub struct Png {
    pub pixels: Pixels,
    /// The distance between two of its levels.
    pub step: f64,
}

pub fn decode(file: impl BufRead + Seek) -> Result<Png> {
    let decoder = PngDecoder::new(file)?;
    let (width, height) = decoder.dimensions();
    let size = Size::checked(width.into(), height.into()).map_err(|error| anyhow!(error))?;
    let deep = decoder.color_type().bytes_per_pixel() > decoder.color_type().channel_count();
    let values = DynamicImage::from_decoder(decoder)?.into_rgba32f().pixels().map(|pixel| pixel.0).collect();
    Ok(Png { pixels: Pixels { size, values }, step: if deep { 1.0 / 65535.0 } else { 1.0 / 255.0 } })
}

/// Sixteen bits a channel, clamped to 0..1, without alpha.
pub fn encode_rgb(pixels: &Pixels) -> Vec<u8> {
    let Size { width, height } = pixels.size;
    encode(
        ImageBuffer::from_fn(width, height, |x, y| Rgb([0, 1, 2].map(|channel| level(pixels, x, y, channel)))).into(),
    )
}

/// The same, with alpha if some pixel is not opaque.
pub fn encode_rgba(pixels: &Pixels) -> Vec<u8> {
    if pixels.values.iter().all(|pixel| pixel[3] >= 1.0) {
        return encode_rgb(pixels);
    }
    let Size { width, height } = pixels.size;
    encode(
        ImageBuffer::from_fn(width, height, |x, y| Rgba([0, 1, 2, 3].map(|channel| level(pixels, x, y, channel))))
            .into(),
    )
}

fn level(pixels: &Pixels, x: u32, y: u32, channel: usize) -> u16 {
    (pixels.values[y as usize * pixels.size.width as usize + x as usize][channel] * 65535.0).round() as u16
}

fn encode(image: DynamicImage) -> Vec<u8> {
    let mut bytes = Vec::new();
    image.write_with_encoder(PngEncoder::new(&mut bytes)).expect("a picture of a checked size encodes into memory");
    bytes
}

/// Whether both are PNG files of the same pixels, however they are compressed.
pub fn look_the_same(one: &[u8], other: &[u8]) -> bool {
    let [one, other] = [one, other].map(|bytes| decode(std::io::Cursor::new(bytes)).ok().map(|png| png.pixels));
    one.is_some() && one == other
}
