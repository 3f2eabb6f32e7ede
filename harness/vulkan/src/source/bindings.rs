//! The sources that bind a disjoint image's planes in a way of their own: under other images, or in one allocation.

use ash::vk::{self, FormatFeatureFlags as Feature, ImageAspectFlags as Aspect, ImageLayout};

use super::copies::{fill, fillable};
use super::video::{SAMPLED, VideoImage};
use crate::commands::{Commands, NOTHING, TRANSFER_WRITE};
use crate::failure::Result;
use crate::image::{Image, extent, region};
use crate::memory::Memory;

/// Writes each plane through a single-plane image that is bound to the same memory.
pub fn through_aliases(video: &VideoImage, commands: &mut Commands) -> Result<Image> {
    let (gpu, info, pieces) = (commands.gpu.clone(), video.info(), video.pieces()?);
    video.require_feature(&gpu, Feature::TRANSFER_DST)?;
    video.require(&gpu, &info, Default::default(), "VK_IMAGE_CREATE_ALIAS_BIT")?;
    let mut image = Image::unbound(&gpu, &info, Aspect::COLOR, video.plane_count())?;
    let (mut aliases, mut memory) = (Vec::new(), Vec::new());
    for (plane, needs) in video.setup.format.planes(video.setup.size).into_iter().zip(image.requirements(&gpu)) {
        // Aliases agree on what memory means only if all else about them is the same.
        let format = vk::Format::from_raw(plane.vk_view_format);
        let alias_info = info.format(format).extent(extent(plane.size).into());
        video.require(&gpu, &alias_info, Default::default(), &format!("an alias of VK_FORMAT_{format:?}"))?;
        let alias = Image::unbound(&gpu, &alias_info, Aspect::COLOR, 1)?;
        let own = alias.requirements(&gpu)[0];
        let shared = allocate_for(video, commands, &[needs, own], needs.size.max(own.size))?;
        alias.bind(&gpu, [shared.location()])?;
        aliases.push(alias);
        memory.push(shared);
    }
    image.bind(&gpu, memory.iter().map(Memory::location))?;
    image.own(memory);

    // Leaving the first layout may discard what memory holds, so every image does that before any is written.
    let writing = (TRANSFER_WRITE, ImageLayout::GENERAL);
    for each in aliases.iter().chain([&image]) {
        each.transition(commands, (NOTHING, ImageLayout::UNDEFINED), writing);
        commands.barrier(TRANSFER_WRITE, TRANSFER_WRITE);
    }
    for piece in pieces {
        let span = commands.arena.store(piece.bytes)?;
        let copy = region(span, Aspect::COLOR, piece.layer, piece.layout.size);
        // SAFETY: the alias has the plane's size and the layer, and the span holds its texels.
        commands.record(|device, buffer| unsafe {
            device.cmd_copy_buffer_to_image(buffer, span.buffer, aliases[piece.plane].raw(), writing.1, &[copy]);
        });
    }
    // An image's own barrier does not cover what was written through another.
    commands.barrier(TRANSFER_WRITE, (TRANSFER_WRITE.0, TRANSFER_WRITE.1 | vk::AccessFlags::TRANSFER_READ));
    image.transition(commands, writing, SAMPLED);
    image.keep(aliases);
    Ok(image)
}

/// Binds the planes in one allocation, the last one first and each after a gap, and then uploads the frame.
pub fn at_offsets(video: &VideoImage, commands: &mut Commands) -> Result<Image> {
    let gpu = commands.gpu.clone();
    let mut image = Image::unbound(&gpu, &fillable(video), Aspect::COLOR, video.plane_count())?;
    let needs = image.requirements(&gpu);
    let (mut offsets, mut end) = (vec![0; needs.len()], 0_u64);
    for (offset, needs) in offsets.iter_mut().zip(&needs).rev() {
        *offset = (end + 1).next_multiple_of(needs.alignment);
        end = *offset + needs.size;
    }
    let memory = allocate_for(video, commands, &needs, end)?;
    let (block, start) = memory.location();
    image.bind(&gpu, offsets.iter().map(|offset| (block, start + offset)))?;
    image.own(vec![memory]);
    fill(video, commands, &mut image, |plane| (0, offsets[plane] as usize))?;
    Ok(image)
}

/// `size` bytes, of a type and at an alignment that suit all of `needs`.
fn allocate_for(
    video: &VideoImage,
    commands: &Commands,
    needs: &[vk::MemoryRequirements],
    size: u64,
) -> Result<Memory> {
    let memory_type_bits = needs.iter().fold(u32::MAX, |types, needs| types & needs.memory_type_bits);
    if memory_type_bits == 0 {
        return Err(video.lack(format!("a memory type that `{}` can share", video.setup.source)));
    }
    let alignment = needs.iter().map(|needs| needs.alignment).fold(1, u64::max);
    let all = vk::MemoryRequirements { size, alignment, memory_type_bits };
    Memory::for_image(&commands.gpu, all, video.setup.tiling)
}
