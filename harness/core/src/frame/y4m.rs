//! YUV4MPEG2 files. The `y4m` crate reads no 16-bit frames and cannot seek past frames, so the header is read here.

use std::io::{BufRead, Read, Seek, SeekFrom};

use anyhow::{Context, Result, anyhow, ensure};

use super::raw::{Alignment, Crop, RawLayout};
use super::{Format, Picture};
use crate::model::{Range, Siting, Size};

pub const MAGIC: &[u8] = b"YUV4MPEG2";

pub struct Header {
    /// The three-plane format that the file is in.
    pub format: Format,
    pub size: Size,
    pub tags: Tags,
    /// Frames a second.
    pub rate: Option<f64>,
    /// The width of a texel over its height.
    pub texel_aspect: Option<f64>,
    pub is_interlaced: bool,
}

/// What a header says of how its codes are meant.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tags {
    pub range: Option<Range>,
    pub siting: Option<[Siting; 2]>,
}

fn line(file: &mut impl BufRead) -> Result<String> {
    let mut bytes = Vec::new();
    file.take(4096).read_until(b'\n', &mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub fn read_header(file: &mut impl BufRead) -> Result<Header> {
    let line = line(file)?;
    ensure!(line.as_bytes().starts_with(MAGIC) && line.ends_with('\n'), "it does not start with a YUV4MPEG2 header");
    let field = |key: &str| line.split_whitespace().skip(1).find_map(|field| field.strip_prefix(key));
    let side = |key| {
        field(key).and_then(|side| side.parse().ok()).with_context(|| format!("its header has no number after {key}"))
    };
    let size = Size::checked(side("W")?, side("H")?).map_err(|error| anyhow!(error))?;
    let name = match field("C").unwrap_or("420") {
        "420" | "420jpeg" | "420mpeg2" | "420paldv" => "yuv420p".to_owned(),
        plain @ ("422" | "444") => format!("yuv{plain}p"),
        deep => format!("yuv{deep}"),
    };
    let format = name.parse().map_err(|_| {
        anyhow!(
            "its colour space, C{}, has no Vulkan format; use 4:2:0, 4:2:2 or 4:4:4 at 8, 10, 12 or 16 bits",
            field("C").unwrap_or_default()
        )
    })?;
    let siting = match field("C") {
        Some("420jpeg") => Some([Siting::Midpoint; 2]),
        Some("420mpeg2") => Some([Siting::Cosited, Siting::Midpoint]),
        Some("420paldv") => Some([Siting::Cosited; 2]),
        _ => None,
    };
    let range = field("XCOLORRANGE=").and_then(|range| range.parse().ok());
    let ratio = |key| {
        let (above, below) = field(key)?.split_once(':')?;
        Some(f64::from(above.parse::<u32>().ok()?) / f64::from(below.parse::<u32>().ok()?)).filter(|it| it.is_normal())
    };
    let (rate, texel_aspect, is_interlaced) = (ratio("F"), ratio("A"), matches!(field("I"), Some("t" | "b" | "m")));
    Ok(Header { format, size, tags: Tags { range, siting }, rate, texel_aspect, is_interlaced })
}

/// Reads frame `index`, counted from 0, as a picture in `format`.
pub fn read(file: &mut (impl BufRead + Seek), format: Format, crop: Option<Crop>, index: u32) -> Result<Picture> {
    let header = read_header(file)?;
    ensure!(
        header.format.halved() == format.halved() && header.format.bits() <= format.bits(),
        "it holds {}, which cannot be uploaded as {format}: the subsampling must be the same, and the bits no fewer",
        header.format
    );
    let crop = crop.unwrap_or(Crop { size: header.size, origin: [0, 0] });
    let layout = RawLayout { format: header.format, coded: header.size, stride: None, crop, alignment: Alignment::Low };
    let memory = layout.memory()?;
    for frames in 0..=index {
        if frames > 0 {
            file.seek(SeekFrom::Current(memory.bytes as i64))?;
        }
        let marker = line(file)?;
        ensure!(!marker.is_empty(), "it holds {frames} frames, so there is none with index {index}; the first is 0");
        ensure!(marker.starts_with("FRAME"), "frame {frames} does not start with FRAME");
    }
    let stored = layout.read_frame(&memory, file)?;
    let deepening = format.bits() - header.format.bits();
    Ok(Picture::from_fn(format, crop.size, |channel, x, y| stored.code(channel, x, y) << deepening))
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;
    use crate::frame::{CR, Y};
    use crate::testing::{damaged, property};

    fn two_frames() -> Vec<u8> {
        b"YUV4MPEG2 W2 H2 F25:1 C420mpeg2 XCOLORRANGE=FULL\nFRAME\nabcdefFRAME Ip\nuvwxyz".to_vec()
    }

    #[test]
    fn the_indexed_frame_is_read() {
        let picture = read(&mut Cursor::new(two_frames()), Format::NV12, None, 1).unwrap();
        assert_eq!((picture.channel(Y), picture.channel(CR)), (&[117, 118, 119, 120][..], &[122][..]));
        let past_the_end = read(&mut Cursor::new(two_frames()), Format::NV12, None, 2).unwrap_err();
        assert!(past_the_end.to_string().contains("holds 2 frames"));
    }

    #[test]
    fn an_odd_size_has_its_chroma_rounded_up() {
        let file = b"YUV4MPEG2 W3 H3\nFRAME\n.................FRAME\nabcdefghiJKLMnopq";
        let read =
            |crop: Option<&str>| read(&mut Cursor::new(file), Format::NV12, crop.map(|it| it.parse().unwrap()), 1);
        let picture = read(Some("2x2")).unwrap();
        assert_eq!((picture.channel(Y), picture.channel(CR)), (&[97, 98, 100, 101][..], &[110][..]));
        assert_eq!(read(None).unwrap().channel(CR), b"nopq".map(u16::from));
    }

    #[test]
    fn a_damaged_file_gives_an_error_or_a_whole_picture() {
        property(damaged(two_frames()), |bytes| {
            assert!(
                read(&mut Cursor::new(bytes), Format::NV12, None, 1)
                    .map_or(true, |picture| picture.channel(Y).len() == picture.size().area())
            );
        });
    }
}
