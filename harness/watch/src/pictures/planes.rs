//! A frame's planes, and the codes that they hold.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde::Deserialize;

use chromacheck_core::frame::{CB, CR, Format, Packing, Picture, Y};
use chromacheck_core::model::Size;
use chromacheck_core::model::words::Word;
use chromacheck_rules::host::draws::ConversionDefinition;
use chromacheck_rules::host::words::{self, SWAPPED};

use super::shot::srgb_code;
use super::{Pixels, TexelFormat};

#[derive(Clone, Deserialize)]
pub struct Planes {
    /// The `VkFormat` of the one image that holds them. `None` for images of their own, which are only shaped and used
    /// like a frame's: that they are video, their depth, and which is Cb are then guesses.
    pub format: Option<i32>,
    /// That of the view, if the program samples them through one.
    pub conversion: Option<ConversionDefinition>,
    /// Luma first, and then chroma in the order of the image's planes, or else of the shaders' bindings. A packed
    /// format has one, and so has an image that the layer had to sample through a conversion.
    pub planes: Vec<Plane>,
}

#[derive(Clone, Deserialize)]
pub struct Plane {
    pub pixels: Pixels,
    /// The image's debug name.
    pub name: Option<String>,
    /// The `VkFormat` of the image, and of the view that the program reads.
    pub format: i32,
    pub view_format: i32,
    /// The view's swizzle, with each identity as 0.
    pub components: [i32; 4],
}

/// One file, as words of 16 bits. A code of 8 bits fills both bytes, as a sampler would widen it.
struct Words {
    words: Vec<u16>,
    size: Size,
    per_texel: usize,
}

impl Words {
    fn at(&self, x: u32, y: u32, first: usize, step: usize) -> u16 {
        let row = &self.words[y.min(self.size.height - 1) as usize * self.size.width as usize * self.per_texel..];
        row[first + x.min(self.size.width - 1) as usize * step]
    }
}

impl Plane {
    fn words(&self) -> Result<Words> {
        let Pixels { size: [width, height], format, is_sampled, .. } = self.pixels;
        let is_packed = |it: &Format| matches!(it.packing(), Packing::Yuyv | Packing::Uyvy) && width % 2 == 0;
        let (per_texel, word_bytes) = match words::format(format).filter(is_packed) {
            Some(packed) => (2, packed.bytes_per_code()),
            None => self.pixels.texel_format().map(|it| (it.channels, it.bytes / it.channels))?,
        };
        ensure!(matches!(word_bytes, 1 | 2), "a plane has the format {format}, which holds no codes");
        let bytes = self.pixels.read(per_texel * word_bytes)?;
        let word = |bytes: &[u8]| u16::from_le_bytes([bytes[0], bytes[word_bytes - 1]]);
        let mut words = bytes.chunks_exact(word_bytes).map(word).collect_vec();
        if is_sampled && TexelFormat::of(self.view_format).is_some_and(|it| it.is_srgb) {
            words.iter_mut().for_each(|it| *it = (srgb_code(f32::from(*it) / 65535.0) * 65535.0).round() as u16);
        }
        Ok(Words { words, size: Size::new(width, height), per_texel })
    }
}

impl Planes {
    /// The codes, at the size of the luma image, padding included. Cb and Cr are exchanged if the conversion says so.
    pub fn picture(&self) -> Result<Picture> {
        let planes: Vec<Words> = self.planes.iter().map(Plane::words).try_collect()?;
        let size = planes.first().context("a frame has no planes")?.size;
        let (format, shift) = self.layout(&planes).context("the planes have no format that chromacheck knows")?;
        let is_swapped = self.conversion.is_some_and(|it| it.components[..3] == SWAPPED);
        let stored = if is_swapped { [Y, CR, CB] } else { [Y, CB, CR] };
        let is_converted = planes.len() == 1 && self.planes[0].pixels.is_sampled;
        let places = if is_converted { Packing::Vyua.places() } else { format.packing().places() };
        let fits = |&(plane, first, step): &(usize, usize, usize)| {
            planes
                .get(plane)
                .is_some_and(|it| if planes.len() == 1 { step <= 2 * it.per_texel } else { first < it.per_texel })
        };
        if !places.iter().all(fits) || (!is_converted && planes.len() != format.plane_count()) {
            bail!("the recorded planes are not those of {format}");
        }
        let [right, down] = format.halved().map(|halved| u32::from(halved && is_converted));
        Ok(Picture::from_fn(format, size, |channel, x, y| {
            let (plane, first, step) = places[stored[channel]];
            // A sampled plane has four channels, whatever the image had.
            let step = if planes.len() == 1 { step } else { planes[plane].per_texel };
            let (x, y) = if channel == Y { (x, y) } else { (x << right, y << down) };
            planes[plane].at(x, y, first, step) >> shift
        }))
    }

    pub fn has_low_codes(&self) -> bool {
        let is_deep = self.planes.first().and_then(|it| TexelFormat::of(it.view_format)?.bits()) > Some(8);
        let layout = || self.layout(&self.planes.iter().map(|it| it.words().ok()).collect::<Option<Vec<_>>>()?);
        is_deep && layout().is_some_and(|(format, shift)| format.bits() + shift < 16)
    }

    /// The format whose planes these are, and how far its codes are shifted up in their words.
    ///
    /// A sampler's conversion takes them where the image's format says. A shader that reads the planes itself may take
    /// them anywhere, as players do that upload a decoder's low bits into any format of 16.
    fn layout(&self, planes: &[Words]) -> Option<(Format, u32)> {
        let own = self.format.and_then(words::format).map(|format| (format, 16 - format.bits()));
        if self.conversion.is_some() || planes.len() == 1 || own.is_some_and(|(format, _)| format.bits() == 8) {
            return own;
        }
        let (luma, chroma) = (planes[0].size, planes.get(1)?.size);
        let halved = [chroma.width < luma.width, chroma.height < luma.height];
        let packing = if planes.len() == 2 { Packing::TwoPlanes } else { Packing::ThreePlanes };
        // Neutral chroma is half of the range, so the chroma of any frame shows whether codes lie in the low bits.
        let own_channels = 4 - planes.len();
        let codes = |plane: &Words, channels| {
            let texels = plane.words.chunks_exact(plane.per_texel);
            texels.flat_map(|texel| texel.iter().take(channels)).fold(0, |all, word| all | word)
        };
        let used = planes[1..].iter().fold(codes(&planes[0], 1), |all, plane| all | codes(plane, own_channels));
        let (bits, shift) = match TexelFormat::of(self.planes[0].view_format)?.bits()? {
            10.. if used < 1 << 10 => (10, 0),
            10.. if used < 1 << 12 => (12, 0),
            10.. if used < 1 << 14 => (12, 2),
            16 if used.trailing_zeros() >= 6 => (10, 6),
            16 if used.trailing_zeros() >= 4 => (12, 4),
            bits => (bits, 16 - bits),
        };
        let is_it = |it: &&Format| (it.packing(), it.halved(), it.bits()) == (packing, halved, bits);
        Format::ALL.iter().find(is_it).map(|format| (*format, shift)).or(own)
    }
}
