//! Reads codes out of a picture, correctly or with a modelled fault.

use chromacheck_core::frame::{CB, Picture, Y};
use chromacheck_core::model::Size;

use super::footprint::{Tap, blend};
use crate::curve::Curve;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Misread {
    #[default]
    None,
    /// Each code moved up by this many bits, or down when negative.
    Shift(i32),
    /// Rows laid out and read with different pitches: in texels, for luma and for chroma.
    Pitch { written: [u32; 2], read: [u32; 2], is_padding_zero: bool },
    /// Cb and Cr are each shown this far to the right and down, in their own texels.
    Displaced([[f64; 2]; 2]),
    /// Chroma in two planes is read as pairs in one, or the reverse. `is_swapped` if Cb comes first in only one of the two.
    Layout { is_read_as_pairs: bool, is_swapped: bool },
    /// The planes of a 4:2:0 frame follow each other, and were laid out and read as if it had these numbers of rows.
    /// The rows that pad a plane repeat its last if `repeats_edge`, and are otherwise zero, as is memory after the frame.
    Offset { written: u32, read: u32, is_planar: bool, repeats_edge: bool },
    /// Luma and chroma, where marked, are encoded as sRGB or else decoded from it.
    Srgb { is_encoded: bool, planes: [bool; 2] },
}

#[derive(Clone, Copy)]
pub struct Texels<'a> {
    picture: &'a Picture,
    misread: Misread,
    channels: [&'a [u16]; 3],
    sizes: [Size; 3],
}

impl<'a> Texels<'a> {
    pub fn new(picture: &'a Picture, misread: Misread) -> Self {
        let channels = [0, 1, 2].map(|channel| picture.channel(channel));
        Self { picture, misread, channels, sizes: [0, 1, 2].map(|channel| picture.channel_size(channel)) }
    }

    #[inline(always)]
    pub fn stored(&self, channel: usize, x: u32, y: u32) -> u16 {
        self.channels[channel][y as usize * self.sizes[channel].width as usize + x as usize]
    }

    /// NaN where a wrong pitch leads to memory that the frame does not define.
    #[inline(always)]
    pub fn code(&self, channel: usize, x: u32, y: u32) -> f64 {
        match self.misread {
            Misread::None => self.stored(channel, x, y).into(),
            _ => self.misread_code(channel, x, y),
        }
    }

    /// Apart from [`Self::code`], so that the common path stays small enough to inline.
    #[inline(never)]
    fn misread_code(&self, channel: usize, x: u32, y: u32) -> f64 {
        match self.misread {
            Misread::None => self.code(channel, x, y),
            Misread::Shift(bits) => {
                let code = u32::from(self.stored(channel, x, y));
                let shifted = if bits < 0 { code >> -bits } else { code << bits };
                (shifted & ((1 << self.picture.format().bits()) - 1)).into()
            }
            Misread::Pitch { written, read, is_padding_zero } => {
                let (plane, size) = (usize::from(channel != Y), self.sizes[channel]);
                let at = y * read[plane] + x;
                let (x, y) = (at % written[plane], at / written[plane]);
                // Treat wide padding as zeros: a model that left much of each row unknown would fit unrelated pictures.
                let is_mostly_padding = 2 * written[plane] > 3 * size.width;
                match (x < size.width, y < size.height) {
                    (true, true) => self.stored(channel, x, y).into(),
                    (false, _) if is_mostly_padding || is_padding_zero => 0.0,
                    _ => f64::NAN,
                }
            }
            Misread::Srgb { is_encoded, planes } if planes[usize::from(channel != Y)] => {
                let top = f64::from((1u32 << self.picture.format().bits()) - 1);
                let value = f64::from(self.stored(channel, x, y)) / top;
                top * if is_encoded { Curve::Srgb.encode(value) } else { Curve::Srgb.decode(value) }
            }
            Misread::Displaced(by) if channel != Y => {
                let ([right, down], size) = (by[channel - CB], self.sizes[channel]);
                let taps = [Tap::at(f64::from(x) - right, size.width), Tap::at(f64::from(y) - down, size.height)];
                blend(taps[0], taps[1], |x, y| self.stored(channel, x, y).into())
            }
            Misread::Layout { is_read_as_pairs, is_swapped } if channel != Y => {
                self.in_other_layout((channel - CB) ^ usize::from(is_swapped), [x, y], is_read_as_pairs)
            }
            Misread::Offset { written, read, is_planar, repeats_edge } if channel != Y => {
                self.at_other_offset(channel, [x, y], [written, read], is_planar, repeats_edge).into()
            }
            Misread::Srgb { .. } | Misread::Displaced(_) | Misread::Layout { .. } | Misread::Offset { .. } => {
                self.stored(channel, x, y).into()
            }
        }
    }

    /// The code that lies where a frame of `read` rows would have this texel of chroma. Memory is counted in codes.
    fn at_other_offset(
        &self,
        channel: usize,
        [x, y]: [u32; 2],
        [written, read]: [u32; 2],
        is_planar: bool,
        repeats_edge: bool,
    ) -> u16 {
        let (width, half, which) = (self.sizes[Y].width, self.sizes[CB].width, (channel - CB) as u32);
        let in_chroma = if is_planar { (which * read.div_ceil(2) + y) * half + x } else { 2 * (y * half + x) + which };
        let (at, plane) = (read * width + in_chroma, written.div_ceil(2) * half);
        let (channel, at) = match at.checked_sub(written * width) {
            None => (Y, at),
            Some(at) if at >= 2 * plane => return 0,
            Some(at) if is_planar => (CB + (at / plane) as usize, at % plane),
            Some(at) => (CB + (at % 2) as usize, at / 2),
        };
        let Size { width, height } = self.sizes[channel];
        if at / width < height || repeats_edge {
            self.stored(channel, at % width, (at / width).min(height - 1))
        } else {
            0
        }
    }

    /// The code that the other layout has for the first or the second chroma channel. Pairs that are read as planes
    /// alternate from texel to texel and from row to row, so they give the mean of each 2x2, as a screen shows it.
    fn in_other_layout(&self, which: usize, [x, y]: [u32; 2], is_read_as_pairs: bool) -> f64 {
        let (width, area) = (self.sizes[CB].width as usize, self.channels[CB].len());
        let at = y as usize * width + x as usize;
        if is_read_as_pairs {
            let at = 2 * at + which;
            return self.channels[CB + at / area][at % area].into();
        }
        let pair = |row: u32| {
            let at = ((which * area + row as usize * width + x as usize) / 2).min(area - 1);
            f64::from(self.channels[CB][at]) + f64::from(self.channels[CB + 1][at])
        };
        (pair(y & !1) + pair(y | 1)) / 4.0
    }
}
