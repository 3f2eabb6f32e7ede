//! A frame as one intra picture of PCM blocks. Those hold the samples as they are, so a decoder must give them back.

mod h264;
mod h265;
#[cfg(test)]
mod tests;
mod writer;

use chromacheck_core::model::Size;
use chromacheck_core::request::Codec;

/// A byte stream in the form of Annex B: the parameter sets, and then one IDR slice.
pub struct Bitstream {
    pub bytes: Vec<u8>,
    /// Where the slice's start code begins. Vulkan Video takes the parameter sets as structures, and only this as bytes.
    pub slice_start: usize,
}

impl Bitstream {
    /// `planes` is NV12 or P010, tightly packed, and `size` is whole blocks. `padding` is the columns and rows to crop.
    pub fn new(codec: Codec, size: Size, padding: [u32; 2], planes: &[u8]) -> Self {
        let (mut bytes, slice) = match codec {
            Codec::H264 => (h264::parameter_sets(size, padding), h264::slice(&Blocks { size, planes, code_bytes: 1 })),
            Codec::H265 => (h265::parameter_sets(size, padding), h265::slice(&Blocks { size, planes, code_bytes: 2 })),
        };
        let slice_start = bytes.len();
        bytes.extend(slice);
        Self { bytes, slice_start }
    }
}

/// A two-plane 4:2:0 frame, cut into blocks.
struct Blocks<'a> {
    size: Size,
    planes: &'a [u8],
    code_bytes: usize,
}

impl Blocks<'_> {
    const SIDE: usize = Codec::BLOCK as usize;

    fn count(&self) -> usize {
        self.size.area() / (Self::SIDE * Self::SIDE)
    }

    /// Writes a block's samples in the order that both standards have: luma, Cb and Cr, each row by row.
    fn write(&self, block: usize, bits: u32, to: &mut writer::Writer) {
        let (width, across) = (self.size.width as usize, self.size.width as usize / Self::SIDE);
        let (left, top) = (block % across * Self::SIDE, block / across * Self::SIDE);
        let chroma = self.size.area() + top / 2 * width + left;
        for (first, step) in [(top * width + left, 1), (chroma, 2), (chroma + 1, 2)] {
            for row in 0..Self::SIDE / step {
                for column in 0..Self::SIDE / step {
                    let at = (first + row * width + column * step) * self.code_bytes;
                    let word = match self.code_bytes {
                        1 => (self.planes[at] as u32) << 8,
                        _ => (self.planes[at + 1] as u32) << 8 | self.planes[at] as u32,
                    };
                    to.bits(bits, word >> (16 - bits));
                }
            }
        }
    }
}
