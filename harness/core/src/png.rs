//! Pictures as PNG files.

use std::io::{BufRead, Cursor, Seek};

use anyhow::{Result, anyhow};
use png::{BitDepth, ColorType, Compression, Decoder, Encoder, Transformations};

use crate::model::Size;
use crate::ownership::mark;
use crate::request::Pixels;

#[derive(Debug)]
pub struct Png {
    pub pixels: Pixels,
    /// The quantisation step of the file's bit depth.
    pub step: f64,
}

/// The size, the kind of sample, and the samples.
fn read(file: impl BufRead + Seek, transformations: Transformations) -> Result<(Size, (ColorType, BitDepth), Vec<u8>)> {
    let mut decoder = Decoder::new(file);
    decoder.set_transformations(transformations);
    let mut reader = decoder.read_info()?;
    let size =
        Size::checked(reader.info().width.into(), reader.info().height.into()).map_err(|error| anyhow!(error))?;
    let (colour, depth) = reader.output_color_type();
    let mut bytes = vec![0; size.area() * colour.samples() * (depth as usize / 8)];
    reader.next_frame(&mut bytes)?;
    Ok((size, (colour, depth), bytes))
}

pub fn decode(file: impl BufRead + Seek) -> Result<Png> {
    let (size, (colour, depth), bytes) = read(file, Transformations::EXPAND)?;
    let (sample_bytes, top) = if depth == BitDepth::Sixteen { (2, 65535.0) } else { (1, 255.0) };
    let pixel = |samples: &[u8]| {
        let sample = |at: usize| {
            samples[at * sample_bytes..][..sample_bytes].iter().fold(0.0, |sum, &byte| sum * 256.0 + f32::from(byte))
                / top
        };
        match colour.samples() {
            1 => [sample(0), sample(0), sample(0), 1.0],
            2 => [0, 0, 0, 1].map(sample),
            3 => [sample(0), sample(1), sample(2), 1.0],
            _ => [0, 1, 2, 3].map(sample),
        }
    };
    let values = bytes.chunks_exact(colour.samples() * sample_bytes).map(pixel).collect();
    Ok(Png { pixels: Pixels { size, values }, step: 1.0 / f64::from(top) })
}

/// Sixteen bits a channel, clamped to 0..1, without alpha.
pub fn encode_rgb(pixels: &Pixels) -> Vec<u8> {
    encode(pixels, ColorType::Rgb, false)
}

/// Like `encode_rgb`, but with alpha if some pixel is not opaque.
pub fn encode_rgba(pixels: &Pixels) -> Vec<u8> {
    encode(pixels, colour_of(pixels), false)
}

/// Like `encode_rgba`, with a mark by which [`is_unedited`] knows it.
pub fn encode_marked(pixels: &Pixels) -> Vec<u8> {
    encode(pixels, colour_of(pixels), true)
}

/// An editor may keep the text of a PNG, so the mark is of the samples.
pub fn is_unedited(file: &[u8]) -> bool {
    let (Ok((_, _, samples)), Ok(reader)) =
        (read(Cursor::new(file), Transformations::EXPAND), Decoder::new(Cursor::new(file)).read_info())
    else {
        return false;
    };
    reader.info().uncompressed_latin1_text.iter().any(|chunk| chunk.text == mark(&samples))
}

fn colour_of(pixels: &Pixels) -> ColorType {
    if pixels.values.iter().all(|pixel| pixel[3] >= 1.0) { ColorType::Rgb } else { ColorType::Rgba }
}

fn encode(pixels: &Pixels, colour: ColorType, is_marked: bool) -> Vec<u8> {
    let level = |value: f32| ((f64::from(value * 65535.0) + 0.5) as u16).to_be_bytes();
    let levels = match colour.samples() {
        3 => Vec::from_iter(pixels.values.iter().map(|&[r, g, b, _]| [level(r), level(g), level(b)])).into_flattened(),
        _ => Vec::from_iter(pixels.values.as_flattened().iter().map(|&value| level(value))),
    };
    let levels = levels.into_flattened();
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, pixels.size.width, pixels.size.height);
    encoder.set_color(colour);
    encoder.set_depth(BitDepth::Sixteen);
    if is_marked {
        encoder.add_text_chunk("Comment".to_owned(), mark(&levels)).expect("the mark is plain ASCII");
    }
    encoder.set_compression(Compression::Fast);
    // Trying each filter on each row takes longer than all the rest.
    encoder.set_filter(png::Filter::Up);
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&levels))
        .expect("a picture of a checked size encodes into memory");
    bytes
}

/// Whether both are PNG files of the same pixels, however they are compressed.
pub fn look_the_same(one: &[u8], other: &[u8]) -> bool {
    let [one, other] = [one, other].map(|bytes| decode(Cursor::new(bytes)).ok().map(|png| png.pixels));
    one.is_some() && one == other
}
