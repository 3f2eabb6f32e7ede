//! The sources that copy a frame: from a buffer, from the host's memory, or from another image.

use std::rc::Rc;

use ash::vk::{self, FormatFeatureFlags as Feature, ImageAspectFlags as Aspect, ImageLayout, ImageUsageFlags as Usage};
use itertools::Itertools;

use chromacheck_core::request::Tiling;

use super::video::{Piece, SAMPLED, VideoImage};
use crate::commands::{Access, Commands, HOST_WRITE, NOTHING, TRANSFER_READ, TRANSFER_WRITE};
use crate::failure::Result;
use crate::gpu::Gpu;
use crate::image::{Image, all_layers, extent};

/// The state of an image that is copied from.
pub const READING: (Access, ImageLayout) = (TRANSFER_READ, ImageLayout::TRANSFER_SRC_OPTIMAL);

pub fn upload(video: &VideoImage, commands: &mut Commands) -> Result<Image> {
    let mut image = Image::new(&commands.gpu, &fillable(video), Aspect::COLOR, video.plane_count())?;
    fill(video, commands, &mut image, |plane| (if video.setup.disjoint { plane } else { 0 }, 0))?;
    Ok(image)
}

/// The create info of an image for [`fill`].
pub fn fillable(video: &VideoImage) -> vk::ImageCreateInfo<'static> {
    let is_linear = video.setup.tiling == Tiling::Linear;
    video.info().initial_layout(if is_linear { ImageLayout::PREINITIALIZED } else { ImageLayout::UNDEFINED })
}

/// Uploads to a bound image. For a plane, `bound_at` gives the index of its memory and its offset there.
pub fn fill(
    video: &VideoImage,
    commands: &mut Commands,
    image: &mut Image,
    bound_at: impl Fn(usize) -> (usize, usize),
) -> Result<()> {
    if video.setup.tiling == Tiling::Linear {
        for piece in video.pieces()? {
            let (raw, (part, offset)) = (image.raw(), bound_at(piece.plane));
            piece.write_rows(&commands.gpu, raw, &mut image.memory[part].bytes()[offset..])?;
        }
        image.transition(commands, (HOST_WRITE, ImageLayout::PREINITIALIZED), SAMPLED);
    } else {
        let copies = video.staged(commands)?;
        image.upload(commands, &copies, SAMPLED);
    }
    Ok(())
}

pub fn by_host(video: &VideoImage, commands: &mut Commands) -> Result<Image> {
    const FEATURE: &str = "VK_FORMAT_FEATURE_2_HOST_IMAGE_TRANSFER_BIT";
    let (gpu, info, pieces) = (&commands.gpu, video.info(), video.pieces()?);
    if !copies_on_host(gpu, &info) {
        return Err(video.lack(FEATURE));
    }
    video.require(gpu, &info, Default::default(), "VK_IMAGE_USAGE_HOST_TRANSFER_BIT")?;
    let image = Image::new(gpu, &info, Aspect::COLOR, video.plane_count())?;
    // The one layout that every device must take for these copies.
    let layout = ImageLayout::GENERAL;
    if video.setup.disjoint {
        // The validation layers crash when the host changes a disjoint image's layout.
        image.open_to_host(gpu)?;
    } else {
        let transition = vk::HostImageLayoutTransitionInfoEXT::default()
            .image(image.raw())
            .new_layout(layout)
            .subresource_range(all_layers(Aspect::COLOR));
        // SAFETY: the image is bound, has the usage, and is not yet known to the device.
        gpu.call("vkTransitionImageLayoutEXT", |_| unsafe { gpu.host_copy.transition_image_layout(&[transition]) })?;
    }
    let regions = pieces.iter().map(|piece| {
        vk::MemoryToImageCopyEXT::default()
            .host_pointer(piece.bytes.as_ptr().cast())
            .image_subresource(piece.subresource())
            .image_extent(extent(piece.layout.size).into())
    });
    let regions = regions.collect_vec();
    let copy =
        vk::CopyMemoryToImageInfoEXT::default().dst_image(image.raw()).dst_image_layout(layout).regions(&regions);
    // SAFETY: each piece holds exactly its region's texels.
    gpu.call("vkCopyMemoryToImageEXT", |_| unsafe { gpu.host_copy.copy_memory_to_image(&copy) })?;
    image.transition(commands, (HOST_WRITE, layout), SAMPLED);
    Ok(image)
}

fn copies_on_host(gpu: &Gpu, info: &vk::ImageCreateInfo) -> bool {
    let (physical, mut wide) = (gpu.physical(), vk::FormatProperties3::default());
    let mut head = vk::FormatProperties2::default().push_next(&mut wide);
    // SAFETY: the extension for host copies depends on the one for these flags.
    unsafe { physical.instance.get_physical_device_format_properties2(physical.raw, info.format, &mut head) };
    let is_linear = info.tiling == vk::ImageTiling::LINEAR;
    let features = if is_linear { wide.linear_tiling_features } else { wide.optimal_tiling_features };
    features.contains(vk::FormatFeatureFlags2::HOST_IMAGE_TRANSFER_EXT)
}

/// The other image differs only in its usage.
pub fn from_image(video: &VideoImage, commands: &mut Commands) -> Result<Image> {
    let whole = |piece: &Piece| {
        vk::ImageCopy::default()
            .src_subresource(piece.subresource())
            .dst_subresource(piece.subresource())
            .extent(extent(piece.layout.size).into())
    };
    let copies = video.pieces()?.iter().map(whole).collect();
    let first = staging_image(video, commands)?;
    copy_images(video, commands, vec![(first, copies)])
}

/// An image that holds the frame, to be copied into another of its format and tiling.
pub fn staging_image(video: &VideoImage, commands: &mut Commands) -> Result<Image> {
    let (gpu, info) = (commands.gpu.clone(), video.info().usage(Usage::TRANSFER_SRC | Usage::TRANSFER_DST));
    video.require_feature(&gpu, Feature::TRANSFER_SRC)?;
    video.require_feature(&gpu, Feature::TRANSFER_DST)?;
    video.require(&gpu, &info, Default::default(), "VK_IMAGE_USAGE_TRANSFER_SRC_BIT")?;
    video.require(&gpu, &video.info(), Default::default(), "VK_IMAGE_USAGE_TRANSFER_DST_BIT")?;
    let (image, copies) = (Image::new(&gpu, &info, Aspect::COLOR, video.plane_count())?, video.staged(commands)?);
    image.upload(commands, &copies, READING);
    Ok(image)
}

/// Makes the video's image of regions of other images, which are in the state [`READING`].
pub fn copy_images(
    video: &VideoImage,
    commands: &mut Commands,
    sources: Vec<(Image, Vec<vk::ImageCopy>)>,
) -> Result<Image> {
    // Keep the sources: a later image that reused their memory would hold the right frame even if its own copy failed.
    let sources = Rc::new(sources);
    commands.keep(sources.clone());
    let mut image = Image::new(&commands.gpu, &video.info(), Aspect::COLOR, video.plane_count())?;
    let writing = (TRANSFER_WRITE, ImageLayout::TRANSFER_DST_OPTIMAL);
    image.transition(commands, (NOTHING, ImageLayout::UNDEFINED), writing);
    for (source, regions) in sources.iter() {
        // SAFETY: each region lies within both images, which are in those layouts.
        commands.record(|device, buffer| unsafe {
            device.cmd_copy_image(buffer, source.raw(), READING.1, image.raw(), writing.1, regions);
        });
    }
    image.transition(commands, writing, SAMPLED);
    image.keep(sources);
    Ok(image)
}
