//! The source in which the sampled image is the output of Vulkan Video.

use std::ptr::null_mut;
use std::rc::Rc;

use ash::vk::{self, ImageAspectFlags as Aspect, ImageLayout, ImageUsageFlags as Usage};
use itertools::Itertools;

use chromacheck_core::model::Blob;
use chromacheck_core::request::{Codec, VideoSetup};

use super::parameters::with_profile;
use super::session::{Decoder, Session};
use super::video::{Piece, SAMPLED, VideoImage};
use crate::bitstream::Bitstream;
use crate::commands::{Commands, EVERYTHING, NOTHING, TRANSFER_READ};
use crate::failure::{Failure, Result};
use crate::gpu::Gpu;
use crate::image::Image;
use crate::memory::{Buffer, Place};

pub fn decode(video: &VideoImage, commands: &mut Commands) -> Result<Image> {
    let codec = Codec::of(video.setup.format).ok_or_else(|| Failure::malformed("no codec has the format"))?;
    let pieces = video.pieces()?;
    let mut reader = Commands::new(&commands.gpu)?;
    reader.begin()?;
    let (image, layout) = with_profile(codec, |profile| decode_layers(video, codec, profile, &reader))?;

    let reading = (TRANSFER_READ, ImageLayout::TRANSFER_SRC_OPTIMAL);
    image.transition(&reader, (EVERYTHING, layout), reading);
    let spans = pieces.iter().map(|piece| reader.arena.reserve(piece.bytes.len())).collect::<Result<Vec<_>>>()?;
    for (piece, &span) in pieces.iter().zip(&spans) {
        // SAFETY: the image is in that layout, and the span has the plane's size.
        reader.record(|device, buffer| unsafe {
            device.cmd_copy_image_to_buffer(buffer, image.raw(), reading.1, span.buffer, &[piece.region(span)]);
        });
    }
    reader.execute()?;
    pieces.iter().zip(spans).try_for_each(|(piece, span)| compare(&video.setup, piece, reader.arena.bytes(span)))?;
    image.transition(commands, reading, SAMPLED);
    Ok(image)
}

/// Decodes each layer on the decode queue, and hands the image over to `reader`'s in the layout that is returned.
fn decode_layers(
    video: &VideoImage,
    codec: Codec,
    profile: &vk::VideoProfileInfoKHR,
    reader: &Commands,
) -> Result<(Image, ImageLayout)> {
    let gpu = &reader.gpu;
    let queue = gpu.decode_queues.iter().find(|queue| queue.codecs.contains(profile.video_codec_operation));
    let queue =
        queue.ok_or_else(|| Failure::Unsupported(format!("the device lacks a queue for {}", codec.extension())))?;
    let decoder = Decoder::new(gpu, codec, profile, video.setup.size)?;
    let (as_output, as_reference) = (Usage::VIDEO_DECODE_DST_KHR, Usage::VIDEO_DECODE_DPB_KHR);
    let info = video.info();
    let (usage, layout, apart) = match decoder.output_is_reference {
        true => (as_output | as_reference, ImageLayout::VIDEO_DECODE_DPB_KHR, None),
        false => {
            let apart = picture(gpu, video, info.usage(as_reference).flags(Default::default()), profile)?;
            (as_output, ImageLayout::VIDEO_DECODE_DST_KHR, Some(apart))
        }
    };
    let image = picture(gpu, video, info.usage(info.usage | usage), profile)?;
    let session = Session::new(gpu, &decoder, profile, queue.family, &video.setup)?;

    let mut commands = Commands::on_queue(gpu, queue.handle, queue.family)?;
    commands.begin()?;
    let unused = (NOTHING, ImageLayout::UNDEFINED);
    image.transition(&commands, unused, (EVERYTHING, layout));
    apart.iter().for_each(|apart| apart.transition(&commands, unused, (EVERYTHING, ImageLayout::VIDEO_DECODE_DPB_KHR)));
    for (layer, planes) in (0..).zip(&video.layers) {
        let stream = stream(gpu, &decoder, profile, &video.setup, planes)?;
        let view = |image: &Image, usage| image.layer_view(gpu, info.format, Aspect::COLOR, layer, usage);
        let (output, reference) = (view(&image, usage)?, apart.as_ref().map(|it| view(it, as_reference)).transpose()?);
        session.decode(&commands, &stream, output.raw(), reference.as_ref().unwrap_or(&output).raw());
        commands.barrier(EVERYTHING, EVERYTHING);
        commands.keep((stream, output, reference));
    }
    let families = [queue.family, gpu.queue_family];
    image.hand_over(&commands, layout, families);
    commands.submit()?;
    image.hand_over(reader, layout, families);
    Ok((image, layout))
}

/// An image for the profile's pictures.
fn picture(
    gpu: &Rc<Gpu>,
    video: &VideoImage,
    info: vk::ImageCreateInfo,
    profile: &vk::VideoProfileInfoKHR,
) -> Result<Image> {
    let list = || vk::VideoProfileListInfoKHR::default().profiles(std::slice::from_ref(profile));
    let (mut for_formats, mut for_limits, mut for_image) = (list(), list(), list());
    let what = format!("decoded images with the usage {:?}", info.usage);
    let query = vk::PhysicalDeviceVideoFormatInfoKHR::default().image_usage(info.usage).push_next(&mut for_formats);
    let is_wanted = |offered: &vk::VideoFormatPropertiesKHR| {
        (offered.format, offered.image_tiling) == (info.format, info.tiling)
            && offered.image_create_flags.contains(info.flags)
    };
    if !video_formats(gpu, &query).unwrap_or_default().iter().any(is_wanted) {
        let flags = if info.flags.is_empty() { String::new() } else { format!(" and the flags {:?}", info.flags) };
        return Err(video.lack(what + &flags));
    }
    video.require(gpu, &info, vk::PhysicalDeviceImageFormatInfo2::default().push_next(&mut for_limits), &what)?;
    Image::new(gpu, &info.push_next(&mut for_image), Aspect::COLOR, video.plane_count())
}

fn video_formats(
    gpu: &Gpu,
    query: &vk::PhysicalDeviceVideoFormatInfoKHR,
) -> ash::prelude::VkResult<Vec<vk::VideoFormatPropertiesKHR<'static>>> {
    let (list, mut count) = (gpu.instance.video.fp().get_physical_device_video_format_properties_khr, 0);
    // SAFETY: the query holds a profile that the device has.
    unsafe { list(gpu.physical().raw, query, &mut count, null_mut()) }.result()?;
    let mut all = vec![vk::VideoFormatPropertiesKHR::default(); count as usize];
    // SAFETY: there is room for that many.
    unsafe { list(gpu.physical().raw, query, &mut count, all.as_mut_ptr()) }.result().map(|()| all)
}

/// A buffer that holds one layer's slice, and then the zeros that may trail any NAL unit.
fn stream(
    gpu: &Rc<Gpu>,
    decoder: &Decoder,
    profile: &vk::VideoProfileInfoKHR,
    setup: &VideoSetup,
    planes: &Blob,
) -> Result<Buffer> {
    let Bitstream { bytes, slice_start } = Bitstream::new(decoder.codec, setup.size, setup.padding, planes);
    let slice = &bytes[slice_start..];
    let mut list = vk::VideoProfileListInfoKHR::default().profiles(std::slice::from_ref(profile));
    let info = vk::BufferCreateInfo::default()
        .size((slice.len() as u64).next_multiple_of(decoder.stream_alignment))
        .usage(vk::BufferUsageFlags::VIDEO_DECODE_SRC_KHR);
    let mut buffer = Buffer::of(gpu, &info.push_next(&mut list), Place::Host)?;
    let (start, rest) = buffer.memory.bytes().split_at_mut(slice.len());
    start.copy_from_slice(slice);
    rest.fill(0);
    Ok(buffer)
}

/// The low bits of a word that its code does not fill are undefined, and so are not compared.
fn compare(setup: &VideoSetup, piece: &Piece, decoded: &[u8]) -> Result<()> {
    if piece.bytes == decoded {
        return Ok(());
    }
    let width = setup.format.bytes_per_code();
    let unused_bits = width as u32 * 8 - setup.format.bits();
    let code = |word: &[u8]| word.iter().rfold(0, |code, &byte| code << 8 | u32::from(byte)) >> unused_bits;
    let pairs = piece.bytes.chunks(width).map(code).zip(decoded.chunks(width).map(code));
    let wrong = pairs.enumerate().filter(|(_, (sent, got))| sent != got).collect_vec();
    let Some(&(index, (sent, got))) = wrong.first() else { return Ok(()) };
    let texel_bytes = piece.layout.row_bytes / piece.layout.size.width as usize;
    let (x, y) = (index * width % piece.layout.row_bytes / texel_bytes, index * width / piece.layout.row_bytes);
    Err(Failure::Misdecoded(format!(
        "{} of {} codes differ in plane {} of layer {}; the first, at {x},{y}, is {got} and should be {sent}",
        wrong.len(),
        decoded.len() / width,
        piece.plane,
        piece.layer
    )))
}

#[cfg(test)]
mod tests {
    use chromacheck_core::model::{SamplerState, Size};

    use super::*;

    #[test]
    fn a_wrong_code_is_the_decoders_fault_and_unused_bits_are_not() {
        let setup = VideoSetup::plain("p010".parse().unwrap(), Size::new(4, 4), SamplerState::default());
        let (layout, sent) = (setup.format.planes(setup.size)[1], [0x40, 0].repeat(8));
        let piece = Piece { layer: 2, plane: 1, aspect: Aspect::PLANE_1, layout, bytes: &sent };
        let mut decoded = [0x7f, 0].repeat(8);
        assert_eq!(compare(&setup, &piece, &decoded), Ok(()));
        decoded[15] = 1;
        let difference = "1 of 8 codes differ in plane 1 of layer 2; the first, at 1,1, is 5 and should be 1";
        assert_eq!(compare(&setup, &piece, &decoded), Err(Failure::Misdecoded(difference.to_owned())));
    }
}
