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

    /// Why `format` cannot hold a frame of this size.
    pub fn misfit(format: Format, size: Size) -> Option<String> {
        let [x, y] = format.halved();
        let even = Size::new(size.width + size.width % 2 * u32::from(x), size.height + size.height % 2 * u32::from(y));
        let (subsampling, sides) = if y { ("4:2:0", "width and height") } else { ("4:2:2", "width") };
        (even != size)
            .then(|| format!("{format} is {subsampling} and needs an even {sides}: {size} is odd, {even} would do"))
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn channel_size(&self, channel: usize) -> Size {
        channel_size(self.format, self.size, channel)
    }

    pub fn channel(&self, channel: usize) -> &[u16] {
        &self.channels[channel]
    }

    pub fn code(&self, channel: usize, x: u32, y: u32) -> u16 {
        self.channels[channel][y as usize * self.channel_size(channel).width as usize + x as usize]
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
