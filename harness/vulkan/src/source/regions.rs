//! The sources that copy between images that differ: in their size, or in their format.

use ash::vk::{self, FormatFeatureFlags as Feature, ImageAspectFlags as Aspect, ImageUsageFlags as Usage};
use itertools::{Itertools, iproduct};

use chromacheck_core::frame::Format;
use chromacheck_core::model::{Blob, Size};
use chromacheck_core::request::{Codec, VideoSetup};

use super::copies::{READING, copy_images, staging_image};
use super::video::{Piece, VideoImage};
use crate::commands::Commands;
use crate::failure::Result;
use crate::image::{Image, extent, image_info, region};

/// Where the frame begins in the image that it is cropped from, in luma texels.
const CROP_ORIGIN: Size = Size::new(6, 2);
/// Every byte round the frame in that image. It makes a colour that no pattern's border has.
const SURROUND: u8 = 0xc0;

/// Crops the frame from a larger image of whole macroblocks, a quarter of each plane at a time.
pub fn cropped(video: &VideoImage, commands: &mut Commands) -> Result<Image> {
    let pieces = video.pieces()?;
    let larger = staging_image(&surrounded(video, &pieces), commands)?;
    let origins = video.setup.format.planes(CROP_ORIGIN);
    let copies = pieces.iter().flat_map(|piece| {
        let (origin, size) = (origins[piece.plane].size, piece.layout.size);
        let offset = |x: u32, y: u32| vk::Offset3D { x: x as i32, y: y as i32, z: 0 };
        iproduct!(halves(size.height), halves(size.width)).map(move |((y, height), (x, width))| {
            vk::ImageCopy::default()
                .src_subresource(piece.subresource())
                .src_offset(offset(origin.width + x, origin.height + y))
                .dst_subresource(piece.subresource())
                .dst_offset(offset(x, y))
                .extent(extent(Size::new(width, height)).into())
        })
    });
    copy_images(video, commands, vec![(larger, copies.collect())])
}

/// The start and length of each half that is not empty. The cut is even, since a packed format has two texels to a block.
fn halves(length: u32) -> Vec<(u32, u32)> {
    let cut = length / 4 * 2;
    [(0, cut), (cut, length - cut)].into_iter().filter(|&(_, length)| length > 0).collect()
}

fn surrounded(video: &VideoImage, pieces: &[Piece]) -> VideoImage {
    let VideoSetup { format, size, .. } = video.setup;
    let size = Codec::coded_size(Size::new(size.width + CROP_ORIGIN.width, size.height + CROP_ORIGIN.height));
    let (planes, origins) = (format.planes(size), format.planes(CROP_ORIGIN));
    let plane_of = |piece: &Piece| {
        let (plane, origin) = (planes[piece.plane], origins[piece.plane]);
        let mut bytes = vec![SURROUND; plane.bytes()];
        let rows = bytes.chunks_exact_mut(plane.row_bytes).skip(origin.size.height as usize);
        for (row, own) in rows.zip(piece.bytes.chunks_exact(piece.layout.row_bytes)) {
            row[origin.row_bytes..][..own.len()].copy_from_slice(own);
        }
        bytes
    };
    let layers = pieces.chunks(planes.len()).map(|layer| Blob::new(layer.iter().map(plane_of).concat()));
    VideoImage { setup: VideoSetup { size, ..video.setup }, flags: video.flags, layers: layers.collect() }
}

/// Copies each plane from an ordinary image of integers, whose texels are as large as the plane's blocks.
pub fn from_compatible(video: &VideoImage, commands: &mut Commands) -> Result<Image> {
    video.require_feature(&commands.gpu, Feature::TRANSFER_DST)?;
    video.require(&commands.gpu, &video.info(), Default::default(), "VK_IMAGE_USAGE_TRANSFER_DST_BIT")?;
    let mut sources = Vec::new();
    for piece in video.pieces()? {
        let (format, size) = as_integers(video.setup.format, &piece);
        // Every device can copy to and from these formats.
        let info = image_info(format, size, Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        let (source, span) = (Image::new(&commands.gpu, &info, Aspect::COLOR, 1)?, commands.arena.store(piece.bytes)?);
        let upload = region(span, Aspect::COLOR, 0, size);
        let copy = vk::ImageCopy::default()
            .src_subresource(upload.image_subresource)
            .dst_subresource(piece.subresource())
            .extent(upload.image_extent);
        source.upload(commands, &[(span.buffer, upload)], READING);
        sources.push((source, vec![copy]));
    }
    copy_images(video, commands, sources)
}

/// The format and size of an image that has one texel for each block of this piece.
fn as_integers(format: Format, piece: &Piece) -> (vk::Format, Size) {
    let size = Size::new(piece.layout.size.width / format.block_width(), piece.layout.size.height);
    let format = match piece.layout.row_bytes / size.width as usize {
        1 => vk::Format::R8_UINT,
        2 => vk::Format::R16_UINT,
        4 => vk::Format::R32_UINT,
        _ => vk::Format::R32G32_UINT,
    };
    (format, size)
}
