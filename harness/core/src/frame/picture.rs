//! One YCbCr frame as three channels of integer codes.

use super::Format;
use crate::model::Size;

pub const Y: usize = 0;
pub const CB: usize = 1;
pub const CR: usize = 2;

/// The codes of one frame, whatever their order in memory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Picture {
    format: Format,
    size: Size,
    /// Y, Cb and Cr, row by row, each code in the low bits.
    channels: [Vec<u16>; 3],
}

impl Picture {
    /// Calls `code(channel, x, y)` with coordinates in that channel's own texels.
    pub fn from_fn(format: Format, size: Size, mut code: impl FnMut(usize, u32, u32) -> u16) -> Self {
        let channels = [Y, CB, CR].map(|channel| {
            let size = channel_size(format, size, channel);
            let mut codes = Vec::with_capacity(size.area());
            for y in 0..size.height {
                codes.extend((0..size.width).map(|x| code(channel, x, y)));
            }
            codes
        });
        Self { format, size, channels }
    }

    /// Calls `codes(x, y)` with coordinates in luma texels. A chroma sample takes those of the first that it covers.
    pub fn from_luma_grid(format: Format, size: Size, codes: impl Fn(u32, u32) -> [u16; 3]) -> Self {
        Self::from_fn(format, size, |channel, x, y| {
            let [right, down] = format.halved().map(|halved| u32::from(halved && channel != Y));
            codes(x << right, y << down)[channel]
        })
    }

    /// At another size, with each code taken from the nearest texel.
    pub fn resized(&self, size: Size) -> Self {
        let channels = [Y, CB, CR].map(|channel| {
            let (from, to) = (self.channel_size(channel), channel_size(self.format, size, channel));
            let nearest = |from: u32, to: u32| (0..to).map(move |at| ((2 * at + 1) * from / (2 * to)) as usize);
            let columns = Vec::from_iter(nearest(from.width, to.width));
            let (mut codes, mut last) = (Vec::with_capacity(to.area()), None);
            for row in nearest(from.height, to.height) {
                let stored = &self.channels[channel][row * from.width as usize..][..from.width as usize];
                match last.replace(stored) == Some(stored) {
                    true => codes.extend_from_within(codes.len() - columns.len()..),
                    false if from.width == 1 => codes.resize(codes.len() + columns.len(), stored[0]),
                    false => codes.extend(columns.iter().map(|&column| stored[column])),
                }
            }
            codes
        });
        Self { format: self.format, size, channels }
    }

    /// Why `format` cannot hold a frame of this size.
    pub fn misfit(format: Format, size: Size) -> Option<String> {
        let [x, y] = format.halved();
        let even = Size::new(size.width + size.width % 2 * u32::from(x), size.height + size.height % 2 * u32::from(y));
        let (subsampling, sides) = if y { ("4:2:0", "width and height") } else { ("4:2:2", "width") };
        (even != size)
            .then(|| format!("{format} is {subsampling} and needs an even {sides}: {size} is odd, {even} would do"))
    }

    #[inline]
    pub fn format(&self) -> Format {
        self.format
    }

    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    #[inline]
    pub fn channel_size(&self, channel: usize) -> Size {
        channel_size(self.format, self.size, channel)
    }

    #[inline]
    pub fn channel(&self, channel: usize) -> &[u16] {
        &self.channels[channel]
    }

    pub fn code(&self, channel: usize, x: u32, y: u32) -> u16 {
        self.channels[channel][y as usize * self.channel_size(channel).width as usize + x as usize]
    }

    /// With its columns reversed for axis 0, or its rows for axis 1.
    pub fn mirrored(&self, axis: usize) -> Self {
        Self::from_fn(self.format, self.size, |channel, x, y| {
            let Size { width, height } = self.channel_size(channel);
            if axis == 0 { self.code(channel, width - 1 - x, y) } else { self.code(channel, x, height - 1 - y) }
        })
    }

    /// Each row of each channel becomes the mean of the four that `sources` names, given the row and their number.
    pub fn with_rows_mixed(&self, sources: &dyn Fn(u32, u32) -> [u32; 4]) -> Self {
        let rows = [Y, CB, CR].map(|channel| self.channel_size(channel).height);
        let sources = rows.map(|rows| Vec::from_iter((0..rows).map(|row| sources(row, rows))));
        Self::from_fn(self.format, self.size, |channel, x, y| {
            let codes = sources[channel][y as usize].map(|row| u32::from(self.code(channel, x, row)));
            ((codes.iter().sum::<u32>() + 2) / 4) as u16
        })
    }

    /// The size without the last rows and columns whose codes are all 0, as a decoder leaves its padding. No colour
    /// has those codes. `None` when there are none, or they take up half of a side.
    pub fn size_without_padding(&self) -> Option<Size> {
        let [right, down] = self.format.halved().map(u32::from);
        let is_zero =
            |x, y| self.code(Y, x, y) == 0 && [CB, CR].iter().all(|&it| self.code(it, x >> right, y >> down) == 0);
        let Size { width, height } = self.size;
        let rows = (0..height).rev().take_while(|&y| (0..width).all(|x| is_zero(x, y))).count() as u32;
        let columns = (0..width).rev().take_while(|&x| (0..height).all(|y| is_zero(x, y))).count() as u32;
        (rows + columns > 0 && 2 * rows < height && 2 * columns < width)
            .then(|| Size::new(width - columns, height - rows))
    }

    /// Whether all chroma is so near neutral that losing it changes nothing that a test could see.
    pub fn is_grey(&self) -> bool {
        let shift = self.format.bits() - 8;
        self.channels[CB..].iter().flatten().all(|code| (code >> shift).abs_diff(128) <= 4)
    }
}

fn channel_size(format: Format, size: Size, channel: usize) -> Size {
    if channel == Y { size } else { format.chroma_size(size) }
}
