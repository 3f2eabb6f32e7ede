//! A frame as `EGL_EXT_image_dma_buf_import` takes it: its FourCC, its buffers and its hints.

use crate::frame::Format;
use crate::model::words::Word;
use crate::model::{ColourModel, Range, Siting};
use crate::request::{FrameSource, Video};

/// A GPU may refuse a pitch or an offset that is no multiple of this.
pub const GPU_ALIGNMENT: usize = 256;
/// What lies round the samples. It is far from grey, so that reading it shows.
const PADDING: u8 = 0xe0;

/// The formats that `drm_fourcc.h` has.
#[rustfmt::skip]
const FOURCCS: [(&str, &str); 32] = [
    ("nv12", "NV12"), ("nv21", "NV21"), ("nv16", "NV16"), ("nv61", "NV61"), ("nv24", "NV24"), ("nv42", "NV42"),
    ("yuv420p", "YU12"), ("yv12", "YV12"), ("yuv422p", "YU16"), ("yv16", "YV16"), ("yuv444p", "YU24"), ("yv24", "YV24"),
    ("yuyv422", "YUYV"), ("yvyu422", "YVYU"), ("uyvy422", "UYVY"), ("vyuy422", "VYUY"),
    ("p010", "P010"), ("p012", "P012"), ("p016", "P016"), ("p210", "P210"),
    ("y210", "Y210"), ("y212", "Y212"), ("y216", "Y216"),
    ("yuv420p10", "S010"), ("yuv422p10", "S210"), ("yuv444p10", "S410"),
    ("yuv420p12", "S012"), ("yuv422p12", "S212"), ("yuv444p12", "S412"),
    ("yuv420p16", "S016"), ("yuv422p16", "S216"), ("yuv444p16", "S416"),
];

impl Format {
    pub fn drm_fourcc(self) -> Option<&'static str> {
        FOURCCS.iter().find(|(name, _)| *name == self.name()).map(|(_, fourcc)| *fourcc)
    }

    /// The token of `GL_ANGLE_yuv_internal_format`. ANGLE uploads only its formats of 8 bits.
    pub fn angle_format(self) -> Option<u32> {
        [("nv12", 0x96b1), ("yuv420p", 0x96b2)].into_iter().find(|(name, _)| *name == self.name()).map(|it| it.1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DmaBufPlane {
    /// An index into [`DmaBufs::buffers`].
    pub buffer: usize,
    pub offset: usize,
    pub pitch: usize,
}

pub struct DmaBufs {
    pub buffers: Vec<Vec<u8>>,
    pub planes: Vec<DmaBufPlane>,
}

impl Video {
    /// The first layer in one buffer, or in one for each plane if it is disjoint. Each pitch and offset is a multiple
    /// of `alignment`. A padded frame also has a gap before each plane, and more padding in the rows of its luma than
    /// in those of its chroma, so that no plane's place follows from another's.
    pub fn dma_bufs(&self, alignment: usize) -> DmaBufs {
        let (format, is_padded) = (self.setup.format, self.setup.source == FrameSource::PaddedDmaBuf);
        // Unlike every other format, DRM's of three planes keep their codes in the low bits.
        let shift = if format.plane_count() == 3 { 8 * format.bytes_per_code() as u32 - format.bits() } else { 0 };
        let mut laid = DmaBufs { buffers: Vec::new(), planes: Vec::new() };
        let mut rest = &self.layers[0][..];
        for (index, plane) in format.planes(self.setup.size).into_iter().enumerate() {
            if index == 0 || self.setup.disjoint {
                laid.buffers.push(Vec::new());
            }
            let buffer = laid.buffers.len() - 1;
            let (bytes, gap) = (&mut laid.buffers[buffer], if is_padded { GPU_ALIGNMENT } else { 0 });
            let pitch = match is_padded {
                true => plane.row_bytes.next_multiple_of(GPU_ALIGNMENT) + if index == 0 { 2 * gap } else { gap },
                false => plane.row_bytes.next_multiple_of(alignment),
            };
            let offset = bytes.len() + gap * (2 * index + 3);
            bytes.resize(offset + pitch * plane.size.height as usize, PADDING);
            let samples = rest.split_off(..plane.bytes()).expect("a layer holds all its planes");
            for (to, row) in bytes[offset..].chunks_mut(pitch).zip(samples.chunks(plane.row_bytes)) {
                to[..row.len()].copy_from_slice(row);
                for word in to[..row.len()].chunks_exact_mut(2).filter(|_| shift > 0) {
                    word.copy_from_slice(&(u16::from_le_bytes([word[0], word[1]]) >> shift).to_le_bytes());
                }
            }
            laid.planes.push(DmaBufPlane { buffer, offset, pitch });
        }
        laid
    }

    /// The attributes that tell EGL the frame's matrix, range and siting: each with its value, by name and number.
    pub fn egl_hints(&self) -> [[(&'static str, usize); 2]; 4] {
        let sampler = self.setup.sampler;
        let model = match sampler.model {
            ColourModel::Bt709 => ("EGL_ITU_REC709_EXT", 0x3280),
            ColourModel::Bt2020 => ("EGL_ITU_REC2020_EXT", 0x3281),
            _ => ("EGL_ITU_REC601_EXT", 0x327f),
        };
        let range = match sampler.range {
            Range::Full => ("EGL_YUV_FULL_RANGE_EXT", 0x3282),
            Range::Narrow => ("EGL_YUV_NARROW_RANGE_EXT", 0x3283),
        };
        let [x, y] = sampler.siting.map(|siting| match siting {
            Siting::Cosited => ("EGL_YUV_CHROMA_SITING_0_EXT", 0x3284),
            Siting::Midpoint => ("EGL_YUV_CHROMA_SITING_0_5_EXT", 0x3285),
        });
        [
            [("EGL_YUV_COLOR_SPACE_HINT_EXT", 0x327b), model],
            [("EGL_SAMPLE_RANGE_HINT_EXT", 0x327c), range],
            [("EGL_YUV_CHROMA_HORIZONTAL_SITING_HINT_EXT", 0x327d), x],
            [("EGL_YUV_CHROMA_VERTICAL_SITING_HINT_EXT", 0x327e), y],
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::{Picture, pack};
    use crate::model::{Blob, SamplerState, Size};
    use crate::request::VideoSetup;

    fn video(format: &str, source: FrameSource, disjoint: bool) -> Video {
        let (format, size) = (format.parse().unwrap(), Size::new(2, 2));
        let picture = Picture::from_fn(format, size, |channel, x, y| [1 + x + 2 * y, 10, 20][channel] as u16);
        let setup = VideoSetup { source, disjoint, ..VideoSetup::plain(format, size, SamplerState::default()) };
        Video { setup, layers: vec![Blob::new(pack(&picture))] }
    }

    #[test]
    fn samples_lie_where_each_plane_says() {
        let tight = video("yuv420p10", FrameSource::Upload, false).dma_bufs(1);
        assert_eq!(tight.buffers, [[1, 0, 2, 0, 3, 0, 4, 0, 10, 0, 20, 0]]);
        for (source, disjoint) in [(FrameSource::Upload, true), (FrameSource::PaddedDmaBuf, false)] {
            let DmaBufs { buffers, planes } = video("nv21", source, disjoint).dma_bufs(GPU_ALIGNMENT);
            let row = |plane: DmaBufPlane, y| &buffers[plane.buffer][plane.offset + y * plane.pitch..][..3];
            assert_eq!([row(planes[0], 1), row(planes[1], 0)], [[3, 4, PADDING], [20, 10, PADDING]]);
            assert_eq!(buffers.len(), 1 + usize::from(disjoint));
            assert!(planes.iter().all(|it| (it.offset | it.pitch).is_multiple_of(GPU_ALIGNMENT)));
        }
        assert!(FOURCCS.iter().all(|(name, fourcc)| Format::parse(name).unwrap().drm_fourcc() == Some(fourcc)));
    }
}
