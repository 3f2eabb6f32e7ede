//! Headerless frames, as a decoder or FFmpeg's `rawvideo` writes them.

use std::io::{Read, Seek, SeekFrom};
use std::str::FromStr;

use anyhow::{Result, anyhow, bail, ensure};

use super::memory::Memory;
use super::{Format, Packing, Picture, Stride};
use crate::model::Size;
use crate::model::words::words;

words! {
    /// Which end of its 16-bit word a 10- or 12-bit code lies at.
    pub enum Alignment as "alignment" {
        Low = "low" | "lsb",
        High = "high" | "msb",
    }
}

impl Alignment {
    /// The alignment that FFmpeg uses: low for `yuv420p10`, high for `p010` and `y210`.
    pub fn usual(format: Format) -> Self {
        if format.packing() == Packing::ThreePlanes { Self::Low } else { Self::High }
    }
}

/// The part of a coded frame that is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Crop {
    pub size: Size,
    pub origin: [u32; 2],
}

impl Crop {
    /// Whether a texel of the first plane is in it.
    pub fn contains(self, x: u32, y: u32) -> bool {
        let [left, top] = self.origin;
        (left..left + self.size.width).contains(&x) && (top..top + self.size.height).contains(&y)
    }

    /// Fails if it ends in half a chroma sample, which a file can hold and a Vulkan image cannot.
    pub fn require_whole_chroma(self, format: Format) -> Result<()> {
        let (Size { width, height }, [x, y], halved) = (self.size, self.origin, format.halved().map(u32::from));
        let even = Size::new(width & !halved[0], height & !halved[1]);
        let cure = if even.area() > 0 { format!("; the `crop` {even}+{x}+{y} would do") } else { String::new() };
        ensure!(
            even == self.size,
            "{} is odd, and an image of {format} holds only whole chroma samples{cure}",
            self.size
        );
        Ok(())
    }

    pub fn fits(self, size: Size) -> bool {
        self.origin[0] + self.size.width <= size.width && self.origin[1] + self.size.height <= size.height
    }
}

impl std::fmt::Display for Crop {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.origin {
            [0, 0] => self.size.fmt(f),
            [x, y] => write!(f, "{}+{x}+{y}", self.size),
        }
    }
}

impl FromStr for Crop {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let mut parts = typed.split('+');
        let size = parts.next().unwrap_or_default().parse()?;
        let origin: Result<Vec<u16>, _> = parts.map(|part| part.trim().parse::<u16>()).collect();
        match origin.as_deref() {
            Ok([]) => Ok(Self { size, origin: [0, 0] }),
            Ok(&[x, y]) => Ok(Self { size, origin: [x.into(), y.into()] }),
            _ => Err(format!("`{typed}` is not a crop; write WIDTHxHEIGHT or WIDTHxHEIGHT+X+Y")),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct RawLayout {
    pub format: Format,
    pub coded: Size,
    pub stride: Option<Stride>,
    pub crop: Crop,
    pub alignment: Alignment,
}

impl RawLayout {
    pub(super) fn memory(&self) -> Result<Memory> {
        let Self { format, coded, crop, .. } = *self;
        let [x, y] = crop.origin;
        ensure!(
            x + crop.size.width <= coded.width && y + crop.size.height <= coded.height,
            "the picture, {}+{x}+{y}, does not lie inside the coded size, {coded}",
            crop.size
        );
        ensure!(
            Picture::misfit(format, Size::new(x, y)).is_none(),
            "the crop's origin, {x},{y}, splits a chroma sample of {format}"
        );
        let strides = self.stride.map(|stride| stride.of_planes(format, coded)).transpose()?;
        let has_even_rows = self.stride == Some(Stride::GStreamer) && format.halved()[1];
        let height = if has_even_rows { coded.height.next_multiple_of(2) } else { coded.height };
        Ok(Memory::new(format, Size { height, ..coded }, strides))
    }

    /// Reads one frame from the current position of `file`.
    pub(super) fn read_frame(&self, memory: &Memory, file: &mut impl Read) -> Result<Picture> {
        let mut bytes = Vec::new();
        file.take(memory.bytes as u64).read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() == memory.bytes,
            "the frame is cut short: it has {} bytes of {}",
            bytes.len(),
            memory.bytes
        );
        let bits = self.format.bits();
        let shift = if self.alignment == Alignment::High { memory.shift } else { 0 };
        let [x, y] = self.crop.origin;
        let chroma = self.format.chroma_size(Size::new(x, y));
        let origins = [[x, y], [chroma.width, chroma.height], [chroma.width, chroma.height]];
        let mut highest = 0;
        let picture = Picture::from_fn(self.format, self.crop.size, |channel, x, y| {
            let word = memory.word(&bytes, channel, origins[channel][0] + x, origins[channel][1] + y);
            highest = highest.max(word);
            word >> shift
        });
        let fits_low_bits = u32::from(highest) >> bits == 0;
        match self.alignment {
            Alignment::Low if !fits_low_bits => Err(anyhow!(
                "it holds the value {highest}, too large for {bits} bits; if its codes are in the high bits, say `alignment: high`"
            )),
            Alignment::High if bits == 10 && fits_low_bits && highest > 0 => Err(anyhow!(
                "no value is above {highest}, but {} keeps its codes in the high bits; if they are in the low bits, say `alignment: low`",
                self.format
            )),
            _ => Ok(picture),
        }
    }
}

/// Reads frame `index`, counted from 0, of a file that holds nothing but whole frames.
pub fn read(file: &mut (impl Read + Seek), layout: &RawLayout, index: u32) -> Result<Picture> {
    let memory = layout.memory()?;
    let (length, frame) = (file.seek(SeekFrom::End(0))?, memory.bytes as u64);
    let fits = |memory: &Memory| length > 0 && length.is_multiple_of(memory.bytes as u64);
    if !fits(&memory) {
        let stride = layout.stride.map(|stride| format!(" with a stride of {stride}")).unwrap_or_default();
        let cure = match (RawLayout { stride: Some(Stride::GStreamer), ..*layout }).memory().is_ok_and(|it| fits(&it)) {
            true => "that length fits GStreamer's layout, so if GStreamer wrote it, set `stride` to `gstreamer`",
            false => "check `format`, `size`, `coded_size` and `stride`",
        };
        let RawLayout { format, coded, .. } = layout;
        bail!("it is {length} bytes long, but a frame of {format} at {coded}{stride} takes {frame} bytes; {cure}");
    }
    ensure!(
        u64::from(index) < length / frame,
        "it holds {} frames, so there is none with index {index}; the first is 0",
        length / frame
    );
    file.seek(SeekFrom::Start(u64::from(index) * frame))?;
    layout.read_frame(&memory, file)
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;
    use crate::frame::{CB, CR, Y};

    fn layout(format: &str, coded: &str, crop: &str) -> RawLayout {
        let format = format.parse().unwrap();
        RawLayout {
            format,
            coded: coded.parse().unwrap(),
            stride: None,
            crop: crop.parse().unwrap(),
            alignment: Alignment::usual(format),
        }
    }

    fn error(bytes: Vec<u8>, layout: RawLayout, index: u32) -> String {
        read(&mut Cursor::new(bytes), &layout, index).unwrap_err().to_string()
    }

    #[test]
    fn a_padded_frame_is_cropped() {
        let layout = RawLayout { stride: Some(Stride::First(8)), ..layout("nv12", "6x4", "2x2+2+2") };
        let picture = read(&mut Cursor::new(Vec::from_iter(0..96)), &layout, 1).unwrap();
        assert_eq!(picture.channel(Y), [66, 67, 74, 75]);
        assert_eq!([picture.channel(CB), picture.channel(CR)], [[90], [91]]);
    }

    #[test]
    fn each_plane_can_have_its_own_stride() {
        let codes = |coded, stride: &str, bytes| {
            let layout = RawLayout { stride: Some(stride.parse().unwrap()), ..layout("i420", coded, "2x2+2+0") };
            let picture = read(&mut Cursor::new(Vec::from_iter(0..bytes)), &layout, 0).unwrap();
            [picture.code(Y, 0, 1), picture.code(CB, 0, 0), picture.code(CR, 0, 0)]
        };
        assert_eq!(codes("4x2", "gstreamer", 16), [6, 9, 13]);
        assert_eq!(codes("4x2", "4,4", 16), [6, 9, 13]);
        assert_eq!(codes("4x2", "5, 3, 2", 15), [7, 11, 14]);
        assert_eq!(codes("5x3", "gstreamer", 48), [10, 33, 41]);
        assert!(error(vec![0; 16], layout("i420", "4x2", "4x2"), 0).contains("`gstreamer`"));
        let nv12 = |stride: &str| RawLayout { stride: Some(stride.parse().unwrap()), ..layout("nv12", "4x2", "4x2") };
        assert!(error(vec![0; 16], nv12("4,2"), 0).contains("plane 2, 2 bytes, is less than a row"));
        assert!(error(vec![0; 16], nv12("4,4,4"), 0).contains("only two planes"));
    }

    #[test]
    fn planar_ten_bit_codes_are_low_and_p010_codes_are_high() {
        let luma = |format, word: u16| {
            let picture = read(&mut Cursor::new(word.to_le_bytes().repeat(6)), &layout(format, "2x2", "2x2"), 0);
            picture.map(|picture| picture.code(Y, 0, 0)).map_err(|error| error.to_string())
        };
        assert_eq!(luma("yuv420p10le", 700), Ok(700));
        assert_eq!(luma("p010", 700 << 6), Ok(700));
        assert!(luma("yuv420p10le", 700 << 6).unwrap_err().contains("alignment: high"));
        assert!(luma("p010", 700).unwrap_err().contains("alignment: low"));
    }

    #[test]
    fn mistakes_are_told_with_their_numbers() {
        assert!(
            error(vec![0; 25], layout("nv12", "4x4", "4x4"), 0)
                .contains("25 bytes long, but a frame of nv12 at 4x4 takes 24")
        );
        assert!(error(vec![0; 48], layout("nv12", "4x4", "4x4"), 2).contains("holds 2 frames"));
        let odd = layout("nv12", "5x4", "5x4");
        assert!(odd.crop.require_whole_chroma(odd.format).unwrap_err().to_string().contains("5x4 is odd"));
        assert!(error(vec![0; 24], layout("nv12", "4x4", "4x4+2+0"), 0).contains("does not lie inside"));
    }
}
