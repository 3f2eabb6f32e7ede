//! The samples of a picture file, and its tags.

use std::io::Cursor;

use anyhow::{Context, Result, anyhow, bail, ensure};
use image::codecs::{bmp::BmpDecoder, jpeg::JpegDecoder, png::PngDecoder, pnm::PnmDecoder};
use image::codecs::{qoi::QoiDecoder, tiff::TiffDecoder, webp::WebPDecoder};
use image::metadata::Orientation;
use image::{ColorType, ImageDecoder, ImageFormat};

use chromacheck_core::model::Size;

use crate::encoding::Encoding;

const FORMATS: [(ImageFormat, &str); 7] = [
    (ImageFormat::Png, "PNG"),
    (ImageFormat::Jpeg, "JPEG"),
    (ImageFormat::WebP, "WebP"),
    (ImageFormat::Bmp, "BMP"),
    (ImageFormat::Tiff, "TIFF"),
    (ImageFormat::Pnm, "PPM"),
    // Its flag for linear light only informs, and writers set it on sRGB pictures, so it is not heeded.
    (ImageFormat::Qoi, "QOI"),
];
/// How many bytes of a file [`is_still`] needs.
pub const START_BYTES: usize = 1024;
const BIG_TIFF_STARTS: [&[u8]; 2] = [b"II+\0", b"MM\0+"];

#[derive(Clone)]
pub struct Still {
    /// As it is stored, before `orientation`.
    pub(crate) size: Size,
    pub(crate) colour: ColorType,
    /// In this machine's byte order.
    pub(crate) samples: Vec<u8>,
    pub(crate) orientation: Orientation,
    pub encoding: Encoding,
    /// Whether it was compressed in blocks, with loss.
    pub is_lossy: bool,
}

/// Whether a file that begins like this is one that [`Still::decode`] reads, whatever its name.
pub fn is_still(start: &[u8]) -> bool {
    format_of(start).is_some() || damage_in_transit(start).is_some()
}

/// What has happened to a PNG file that came through a program's standard output, as a phone's screenshots do.
fn damage_in_transit(start: &[u8]) -> Option<&'static str> {
    const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
    let is_text = |bytes: &[u8]| bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    let signature = start.windows(SIGNATURE.len()).take(START_BYTES).position(|it| it == SIGNATURE);
    match start {
        [0x89, b'P', b'N', b'G', b'\n', ..] | [0x89, b'P', b'N', b'G', b'\r', b'\r', ..] => {
            Some("whose line ends were changed, as `adb shell` does; take it with `adb exec-out`")
        }
        [0xff, 0xfe, _, _, b'P', 0, b'N', 0, b'G', 0, ..] => {
            Some("that was saved as text, as `>` does in Windows PowerShell; redirect it in cmd")
        }
        _ if signature.is_some_and(|at| at > 0 && is_text(&start[..at])) => {
            Some("with text before it, such as a warning of the program that wrote it")
        }
        _ => None,
    }
}

fn format_of(start: &[u8]) -> Option<(ImageFormat, &'static str)> {
    let is_big_tiff = BIG_TIFF_STARTS.iter().any(|it| start.starts_with(it));
    let guess = if is_big_tiff { ImageFormat::Tiff } else { image::guess_format(start).ok()? };
    FORMATS.into_iter().find(|(format, _)| *format == guess)
}

impl Still {
    pub fn decode(file: &[u8]) -> Result<Self> {
        let (format, name) = format_of(file).with_context(|| match damage_in_transit(file) {
            Some(damage) => format!("it is a PNG file {damage}"),
            None => "it is not PNG, JPEG, WebP, BMP, TIFF, PPM or QOI".to_owned(),
        })?;
        // The decoders' errors repeat their causes.
        Self::decode_as(format, file)
            .map_err(|error| anyhow!("it is a {name} file that cannot be read: {}", error.to_string().trim()))
    }

    /// From rows of RGB, with samples of one byte or of two.
    pub fn of_rgb(size: Size, samples: Vec<u8>, encoding: Encoding, is_lossy: bool) -> Result<Self> {
        let fits = |colour: &ColorType| samples.len() == size.area() * usize::from(colour.bytes_per_pixel());
        let colour = [ColorType::Rgb8, ColorType::Rgb16].into_iter().find(fits).context("the frame is cut short")?;
        Ok(Self { size, colour, samples, orientation: Orientation::NoTransforms, encoding, is_lossy })
    }

    fn decode_as(format: ImageFormat, file: &[u8]) -> Result<Self> {
        let (mut decoder, is_lossy): (Box<dyn ImageDecoder>, _) = match format {
            ImageFormat::Png => (Box::new(PngDecoder::new(Cursor::new(file))?), false),
            ImageFormat::Jpeg => (Box::new(JpegDecoder::new(Cursor::new(file))?), true),
            ImageFormat::WebP => {
                let is_lossy = image_webp::WebPDecoder::new(Cursor::new(file))?.is_lossy();
                (Box::new(WebPDecoder::new(Cursor::new(file))?), is_lossy)
            }
            ImageFormat::Bmp => (Box::new(BmpDecoder::new(Cursor::new(file))?), false),
            ImageFormat::Pnm => (Box::new(PnmDecoder::new(Cursor::new(file))?), false),
            ImageFormat::Qoi => (Box::new(QoiDecoder::new(Cursor::new(file))?), false),
            _ => (Box::new(TiffDecoder::new(Cursor::new(file))?), false),
        };
        let (width, height) = decoder.dimensions();
        let size = Size::checked(width.into(), height.into()).map_err(|error| anyhow!(error))?;
        ensure!(format != ImageFormat::Jpeg || has_its_end(file), "it is cut short");
        let encoding = match format {
            ImageFormat::Png => Encoding::of_png(png::Decoder::new(Cursor::new(file)).read_info()?.info())?,
            _ => decoder.icc_profile()?.map_or(Ok(Encoding::default()), |profile| Encoding::of_profile(&profile))?,
        };
        let (colour, orientation) = (decoder.color_type(), decoder.orientation()?);
        if matches!(colour, ColorType::Rgb32F | ColorType::Rgba32F) {
            bail!("its samples are floats, which do not say what white is; save it with 16 bits");
        }
        let mut samples = vec![0; decoder.total_bytes() as usize];
        decoder.read_image_boxed(&mut samples)?;
        Ok(Self { size, colour, samples, orientation, encoding, is_lossy })
    }
}

/// The decoder fills in what a JPEG file lacks, which would look like a fault. A thumbnail has an end of its own, so
/// the segments before the first scan are passed over.
fn has_its_end(jpeg: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    let mut rest = &jpeg[2..];
    while let &[0xff, marker, high, low, ..] = rest
        && marker != START_OF_SCAN
    {
        let length = if marker == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    rest.windows(2).rev().any(|pair| pair == [0xff, 0xd9])
}
