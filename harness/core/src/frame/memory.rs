//! Where each code lies in a frame's bytes.

use super::{CB, CR, Format, Packing, Picture, Y};
use crate::model::Size;

impl Packing {
    /// For Y and then the chroma channels in Vulkan's order: the plane, the first code in a row, and the codes from one
    /// sample to the next.
    pub fn places(self) -> [(usize, usize, usize); 3] {
        match self {
            Self::TwoPlanes => [(0, 0, 1), (1, 0, 2), (1, 1, 2)],
            Self::ThreePlanes => [(0, 0, 1), (1, 0, 1), (2, 0, 1)],
            Self::Yuyv => [(0, 0, 2), (0, 1, 4), (0, 3, 4)],
            Self::Uyvy => [(0, 1, 2), (0, 0, 4), (0, 2, 4)],
            Self::Vyua => [(0, 1, 4), (0, 2, 4), (0, 0, 4)],
            Self::Uyva => [(0, 1, 4), (0, 0, 4), (0, 2, 4)],
        }
    }
}

/// A frame's planes one after another.
pub(super) struct Memory {
    format: Format,
    /// Each plane's offset and row pitch, in bytes.
    planes: Vec<(usize, usize)>,
    pub bytes: usize,
    /// How far a code is shifted up in its word.
    pub shift: u32,
}

impl Memory {
    /// `strides` has each plane's row pitch in bytes. Without it the rows are tight.
    pub fn new(format: Format, coded: Size, strides: Option<Vec<usize>>) -> Self {
        let mut bytes = 0;
        let mut planes = Vec::new();
        for (index, layout) in format.planes(coded).into_iter().enumerate() {
            let pitch = strides.as_ref().map_or(layout.row_bytes, |strides| strides[index]);
            planes.push((bytes, pitch));
            bytes += pitch * layout.size.height as usize;
        }
        Self { format, planes, bytes, shift: format.bytes_per_code() as u32 * 8 - format.bits() }
    }

    fn offset(&self, channel: usize, x: u32, y: u32) -> usize {
        let stored = if self.format.cr_first() { [Y, CR, CB][channel] } else { channel };
        let (plane, first, step) = self.format.packing().places()[stored];
        let (start, pitch) = self.planes[plane];
        start + y as usize * pitch + (first + x as usize * step) * self.format.bytes_per_code()
    }

    /// The byte or little-endian word that holds a code.
    pub fn word(&self, bytes: &[u8], channel: usize, x: u32, y: u32) -> u16 {
        let at = self.offset(channel, x, y);
        match self.format.bytes_per_code() {
            1 => bytes[at].into(),
            _ => u16::from_le_bytes([bytes[at], bytes[at + 1]]),
        }
    }
}

/// The bytes that Vulkan takes: tight rows, codes in the high bits, alpha opaque.
pub fn pack(picture: &Picture) -> Vec<u8> {
    let format = picture.format();
    let memory = Memory::new(format, picture.size(), None);
    let width = format.bytes_per_code();
    let mut bytes = (u16::MAX << memory.shift).to_le_bytes().repeat(memory.bytes / 2);
    bytes.resize(memory.bytes, 0);
    for channel in [Y, CB, CR] {
        let step = format.packing().places()[channel].2;
        let write_row = match (width, step) {
            (1, 1) => write_row::<1, 1>,
            (1, 2) => write_row::<1, 2>,
            (1, _) => write_row::<1, 4>,
            (_, 1) => write_row::<2, 2>,
            (_, 2) => write_row::<2, 4>,
            (_, _) => write_row::<2, 8>,
        };
        let rows = picture.channel(channel).chunks(picture.channel_size(channel).width as usize);
        for (y, row) in (0..).zip(rows) {
            write_row(&mut bytes[memory.offset(channel, 0, y)..], row, memory.shift);
        }
    }
    bytes
}

/// Writes codes of `WIDTH` bytes, `STEP` bytes apart. With those as constants, the compiler writes many at a time.
fn write_row<const WIDTH: usize, const STEP: usize>(bytes: &mut [u8], codes: &[u16], shift: u32) {
    let write = |slot: &mut [u8], code: &u16| slot[..WIDTH].copy_from_slice(&(code << shift).to_le_bytes()[..WIDTH]);
    // The frame may end before the last code's step does.
    let Some((last, others)) = codes.split_last() else { return };
    bytes.as_chunks_mut::<STEP>().0.iter_mut().zip(others).for_each(|(slot, code)| write(slot, code));
    write(&mut bytes[others.len() * STEP..], last);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::Pattern;
    use crate::model::words::Word;
    use crate::testing::property;

    #[test]
    fn packing_and_unpacking_round_trip() {
        let formats = proptest::sample::select(Format::ALL);
        property((formats, 1..12u32, 1..12u32, 0..1000u64), |(format, half_width, half_height, seed)| {
            let size = Size::new(2 * half_width, 2 * half_height);
            let picture = Pattern::Noise.draw(format, size, seed);
            let (memory, bytes) = (Memory::new(format, size, None), pack(&picture));
            let read =
                Picture::from_fn(format, size, |channel, x, y| memory.word(&bytes, channel, x, y) >> memory.shift);
            assert_eq!(read, picture);
        });
    }

    #[test]
    fn codes_lie_in_the_order_that_the_format_names() {
        let packed = |name: &str| {
            let codes = |channel, x, y| [1 + x as u16 + 2 * y as u16, 10 + y as u16, 20 + y as u16][channel];
            pack(&Picture::from_fn(name.parse().unwrap(), Size::new(2, 2), codes))
        };
        assert_eq!(packed("nv12"), [1, 2, 3, 4, 10, 20]);
        assert_eq!(packed("nv21"), [1, 2, 3, 4, 20, 10]);
        assert_eq!(packed("yuv422p"), [1, 2, 3, 4, 10, 11, 20, 21]);
        assert_eq!(packed("yuyv"), [1, 10, 2, 20, 3, 11, 4, 21]);
        assert_eq!(packed("uyvy"), [10, 1, 20, 2, 11, 3, 21, 4]);
        assert_eq!(packed("R8G8B8A8_UNORM")[..4], [20, 1, 10, 255]);
        assert_eq!(packed("B8G8R8A8_UNORM")[..4], [10, 1, 20, 255]);
        assert_eq!(packed("p010")[..4], [0x40, 0, 0x80, 0]);
        assert_eq!(packed("vyua12")[..8], [0x40, 1, 0x10, 0, 0xa0, 0, 0xf0, 0xff]);
    }
}
