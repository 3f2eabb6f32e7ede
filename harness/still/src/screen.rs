//! Pictures of a screen: Xvfb's frame buffer, and what has changed between two of them.

use anyhow::{Context, Result, anyhow, ensure};
use image::ImageEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};

use chromacheck_core::frame::raw::Crop;
use chromacheck_core::model::Size;

use crate::decode::Still;
use crate::encoding::Encoding;

/// Dither that moves from frame to frame changes a sample by no more than this many levels of 255.
const NOISE: usize = 3;

impl Still {
    /// From an X window dump with 24 bits in each pixel of 32, as Xvfb keeps its screen.
    pub fn of_xwd(file: &[u8]) -> Result<Self> {
        const COLOUR_BYTES: usize = 12;
        let header = file.first_chunk::<100>().context("the dump is cut short")?.as_chunks().0;
        let [length, version, width, height, byte_order, bits, pitch, red, blue, colours] =
            [0, 1, 4, 5, 7, 11, 12, 14, 16, 19].map(|at| u32::from_be_bytes(header[at]) as usize);
        let size = Size::checked(width as u64, height as u64).map_err(|error| anyhow!(error))?;
        let is_known = (version, bits, red, blue) == (7, 32, 0xff_0000, 0xff) && pitch >= 4 * width;
        ensure!(is_known, "the dump does not have 24 bits in each pixel of 32");
        let rows = file.get(length + COLOUR_BYTES * colours..).and_then(|rest| rest.get(..pitch * height));
        let [r, g, b] = if byte_order == 0 { [2, 1, 0] } else { [1, 2, 3] };
        let mut samples = vec![[0; 3]; size.area()];
        for (row, own) in rows.context("the dump is cut short")?.chunks(pitch).zip(samples.chunks_mut(width)) {
            own.iter_mut().zip(row.as_chunks::<4>().0).for_each(|(own, it)| *own = [it[r], it[g], it[b]]);
        }
        Self::of_rgb(size, samples.into_flattened(), Encoding::default(), false)
    }

    /// The smallest rectangle that holds every pixel in which it differs from `empty`, which has the same layout.
    pub fn drawn_over(&self, empty: &Self) -> Option<Crop> {
        let bytes = usize::from(self.colour.bytes_per_pixel());
        let rows = self.rows().zip(empty.rows()).enumerate().filter(|(_, (own, other))| own != other);
        let bounds = rows.filter_map(|(y, (own, other))| {
            let pairs = || own.iter().zip(other);
            let (first, last) = (pairs().position(|(a, b)| a != b)?, pairs().rposition(|(a, b)| a != b)?);
            Some([first / bytes, y, last / bytes + 1, y + 1].map(|it| it as u32))
        });
        let [left, top, right, bottom] = bounds.reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]])?;
        Some(Crop { size: Size::new(right - left, bottom - top), origin: [left, top] })
    }

    /// `crop` is in the picture as it is stored, and must fit it.
    pub fn cropped(&self, crop: Crop) -> Self {
        let samples = self.rows_in(crop).collect::<Vec<_>>().concat();
        Self { size: crop.size, samples, encoding: self.encoding.clone(), ..*self }
    }

    /// The share of the pixels in `within`, or of all, that differ by more than dither. It is 1 for another layout.
    pub fn change_from(&self, other: &Self, within: Option<Crop>) -> f32 {
        if (self.size, self.colour) != (other.size, other.colour) {
            return 1.0;
        }
        let is_usable = |crop: &Crop| crop.fits(self.size) && crop.size.area() > 0 && self.shown_size() == self.size;
        let crop = within.filter(is_usable).unwrap_or(Crop { size: self.size, origin: [0, 0] });
        let (bytes, noise) = (usize::from(self.colour.bytes_per_pixel()), NOISE * self.top() / 255);
        let differs = |(own, other): &(&[u8], &[u8])| {
            let mut channels = 0..usize::from(self.colour.channel_count());
            channels.any(|channel| self.sample(own, channel).abs_diff(self.sample(other, channel)) > noise)
        };
        let rows = self.rows_in(crop).zip(other.rows_in(crop)).filter(|(own, other)| own != other);
        let changed = rows.map(|(own, other)| own.chunks(bytes).zip(other.chunks(bytes)).filter(differs).count());
        changed.sum::<usize>() as f32 / crop.size.area() as f32
    }

    /// Its samples as they are stored, with no tags.
    pub fn png(&self) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut file, CompressionType::Fast, FilterType::Up);
        encoder.write_image(&self.samples, self.size.width, self.size.height, self.colour.into())?;
        Ok(file)
    }

    fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.rows_in(Crop { size: self.size, origin: [0, 0] })
    }

    fn rows_in(&self, Crop { size, origin: [left, top] }: Crop) -> impl Iterator<Item = &[u8]> {
        let bytes = |pixels: u32| pixels as usize * usize::from(self.colour.bytes_per_pixel());
        let columns = bytes(left)..bytes(left + size.width);
        let rows = self.samples.chunks(bytes(self.size.width)).skip(top as usize).take(size.height as usize);
        rows.map(move |row| &row[columns.clone()])
    }
}
