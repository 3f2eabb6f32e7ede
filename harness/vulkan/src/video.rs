//! Making a YCbCr image and filling it.

use ash::vk::{self, ImageAspectFlags as Aspect, ImageLayout};

use chromacheck_core::frame::{Format, PlaneLayout};
use chromacheck_core::model::{Blob, Size};
use chromacheck_core::request::{Tiling, Video};

use super::commands::{Commands, SHADERS};
use super::failure::{Failure, Result};
use super::gpu::Gpu;
use super::image::{Image, PLANE_ASPECTS, image_info, region};

/// All that defines a filled YCbCr image. Videos that differ only in their sampler share one.
#[derive(PartialEq, Eq, Hash)]
pub struct VideoImage {
    format: Format,
    size: Size,
    tiling: Tiling,
    flags: vk::ImageCreateFlags,
    layers: Vec<Blob>,
}

/// One plane of one layer.
struct Piece<'a> {
    layer: u32,
    plane: usize,
    aspect: Aspect,
    layout: PlaneLayout,
    bytes: &'a [u8],
}

impl VideoImage {
    pub fn of(video: &Video, plane_views: bool) -> Self {
        let Video { setup, layers } = video;
        let flags = setup.image_flags(plane_views);
        Self { format: setup.format, size: setup.size, tiling: setup.tiling, flags, layers: layers.clone() }
    }

    pub fn create(&self, commands: &mut Commands) -> Result<Image> {
        let pieces = self.pieces()?;
        let linear = self.tiling == Tiling::Linear;
        let info = image_info(vk::Format::from_raw(self.format.vk_format()), self.size, self.tiling.usage())
            .flags(self.flags)
            .tiling(self.tiling.into())
            .array_layers(self.layers.len() as u32)
            .initial_layout(if linear { ImageLayout::PREINITIALIZED } else { ImageLayout::UNDEFINED });
        let mut image = Image::new(&commands.gpu, &info, Aspect::COLOR, self.format.plane_count())?;
        if linear {
            pieces.iter().try_for_each(|piece| write_rows(&commands.gpu, &mut image, piece))?;
            let written = ((vk::PipelineStageFlags::HOST, vk::AccessFlags::HOST_WRITE), ImageLayout::PREINITIALIZED);
            image.transition(commands, written, (SHADERS, ImageLayout::SHADER_READ_ONLY_OPTIMAL));
        } else {
            let copies = pieces.iter().map(|piece| {
                let span = commands.arena.store(piece.bytes)?;
                Ok((span, region(span, piece.aspect, piece.layer, piece.layout.size)))
            });
            let copies = copies.collect::<Result<Vec<_>>>()?;
            image.upload(commands, &copies, ImageLayout::SHADER_READ_ONLY_OPTIMAL);
        }
        Ok(image)
    }

    fn pieces(&self) -> Result<Vec<Piece<'_>>> {
        let planes = self.format.planes(self.size);
        let expected: usize = planes.iter().map(PlaneLayout::bytes).sum();
        if self.layers.is_empty() || self.layers.iter().any(|layer| layer.len() != expected) {
            return Err(Failure::malformed(format!("a {} {} frame takes {expected} bytes", self.size, self.format)));
        }
        let mut pieces = Vec::new();
        for (layer, frame) in (0..).zip(&self.layers) {
            let mut rest = &frame[..];
            for (plane, &layout) in planes.iter().enumerate() {
                let bytes;
                (bytes, rest) = rest.split_at(layout.bytes());
                let aspect = if planes.len() == 1 { Aspect::COLOR } else { PLANE_ASPECTS[plane] };
                pieces.push(Piece { layer, plane, aspect, layout, bytes });
            }
        }
        Ok(pieces)
    }
}

/// Copies a plane into a linear image, at the offset and with the pitch that the driver reports.
fn write_rows(gpu: &Gpu, image: &mut Image, piece: &Piece) -> Result<()> {
    let subresource = vk::ImageSubresource::default().aspect_mask(piece.aspect).array_layer(piece.layer);
    // SAFETY: the image is linear, and has this layer and aspect.
    let placed = gpu.run(|device| unsafe { device.get_image_subresource_layout(image.raw(), subresource) });
    // In a disjoint image the offset counts from the start of the plane's own memory.
    let part = if image.memory.len() > 1 { piece.plane } else { 0 };
    let memory = image.memory[part].bytes();
    let available = memory.len();
    for (y, row) in (0..).zip(piece.bytes.chunks_exact(piece.layout.row_bytes)) {
        let start = placed.offset.saturating_add(placed.row_pitch.saturating_mul(y)) as usize;
        let Some(destination) = memory.get_mut(start..).and_then(|rest| rest.get_mut(..row.len())) else {
            return Err(Failure::Refused(format!(
                "vkGetImageSubresourceLayout puts plane {} (offset {}, row pitch {}) outside its {available} bytes",
                piece.plane, placed.offset, placed.row_pitch
            )));
        };
        destination.copy_from_slice(row);
    }
    Ok(())
}
