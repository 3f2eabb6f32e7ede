//! Reads codes out of a picture, correctly or with a modelled fault.

use chromacheck_core::frame::{Picture, Y};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Misread {
    #[default]
    None,
    /// Each code moved up by this many bits, or down when negative.
    Shift(i32),
    /// Rows laid out and read with different pitches: in texels, for luma and for chroma.
    Pitch { written: [u32; 2], read: [u32; 2], is_padding_zero: bool },
}

#[derive(Clone, Copy)]
pub struct Texels<'a> {
    picture: &'a Picture,
    misread: Misread,
    channels: [&'a [u16]; 3],
    widths: [usize; 3],
}

impl<'a> Texels<'a> {
    pub fn new(picture: &'a Picture, misread: Misread) -> Self {
        let channels = [0, 1, 2].map(|channel| picture.channel(channel));
        Self {
            picture,
            misread,
            channels,
            widths: [0, 1, 2].map(|channel| picture.channel_size(channel).width as usize),
        }
    }

    /// NaN where a wrong pitch leads to memory that the frame does not define.
    #[inline(always)]
    pub fn code(&self, channel: usize, x: u32, y: u32) -> f64 {
        match self.misread {
            Misread::None => self.channels[channel][y as usize * self.widths[channel] + x as usize].into(),
            _ => self.misread_code(channel, x, y),
        }
    }

    /// Apart from [`Self::code`], so that the common path stays small enough to inline.
    #[inline(never)]
    fn misread_code(&self, channel: usize, x: u32, y: u32) -> f64 {
        match self.misread {
            Misread::None => self.code(channel, x, y),
            Misread::Shift(bits) => {
                let code = u32::from(self.picture.code(channel, x, y));
                let shifted = if bits < 0 { code >> -bits } else { code << bits };
                (shifted % (1 << self.picture.format().bits())).into()
            }
            Misread::Pitch { written, read, is_padding_zero } => {
                let (plane, size) = (usize::from(channel != Y), self.picture.channel_size(channel));
                let at = y * read[plane] + x;
                let (x, y) = (at % written[plane], at / written[plane]);
                // Treat wide padding as zeros: a model that left much of each row unknown would fit unrelated pictures.
                let is_mostly_padding = 2 * written[plane] > 3 * size.width;
                match (x < size.width, y < size.height) {
                    (true, true) => self.picture.code(channel, x, y).into(),
                    (false, _) if is_mostly_padding || is_padding_zero => 0.0,
                    _ => f64::NAN,
                }
            }
        }
    }
}
