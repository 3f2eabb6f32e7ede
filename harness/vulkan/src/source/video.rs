//! A YCbCr image and its contents, as every source sees them.

use ash::vk::{self, ImageAspectFlags as Aspect, ImageLayout};

use chromacheck_core::frame::PlaneLayout;
use chromacheck_core::model::{Blob, SamplerState};
use chromacheck_core::request::{FrameSource, Video, VideoSetup};

use crate::arena::Span;
use crate::commands::{Access, Commands, SHADERS};
use crate::failure::{Failure, Result};
use crate::gpu::Gpu;
use crate::image::{PLANE_ASPECTS, image_info, region};

/// The state in which every source leaves its image.
pub const SAMPLED: (Access, ImageLayout) = (SHADERS, ImageLayout::SHADER_READ_ONLY_OPTIMAL);

/// All that defines a filled YCbCr image. Videos that differ only in their sampler share one.
#[derive(PartialEq, Eq, Hash)]
pub struct VideoImage {
    pub(super) setup: VideoSetup,
    pub(super) flags: vk::ImageCreateFlags,
    pub(super) layers: Vec<Blob>,
}

/// One plane of one layer.
pub struct Piece<'a> {
    pub layer: u32,
    pub plane: usize,
    pub aspect: Aspect,
    pub layout: PlaneLayout,
    pub bytes: &'a [u8],
}

impl VideoImage {
    pub fn of(Video { setup, layers }: &Video, plane_views: bool) -> Self {
        Self {
            setup: VideoSetup { arrayed: false, sampler: SamplerState::default(), mistake: None, ..*setup },
            flags: setup.image_flags(plane_views) | setup.source_flags(),
            layers: layers.clone(),
        }
    }

    pub(super) fn info(&self) -> vk::ImageCreateInfo<'static> {
        image_info(vk::Format::from_raw(self.setup.format.vk_format()), self.setup.size, self.setup.usage())
            .flags(self.flags)
            .tiling(self.setup.tiling.into())
            .array_layers(self.layers.len() as u32)
    }

    pub(super) fn plane_count(&self) -> usize {
        self.setup.format.plane_count()
    }

    pub(super) fn pieces(&self) -> Result<Vec<Piece<'_>>> {
        let VideoSetup { format, size, .. } = self.setup;
        let planes = format.planes(size);
        let expected: usize = planes.iter().map(PlaneLayout::bytes).sum();
        if self.layers.is_empty() || self.layers.iter().any(|layer| layer.len() != expected) {
            return Err(Failure::malformed(format!("a {size} {format} frame takes {expected} bytes")));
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

    /// Stores each piece in the arena, and gives the copies from there.
    pub(super) fn staged(&self, commands: &mut Commands) -> Result<Vec<(vk::Buffer, vk::BufferImageCopy)>> {
        let copy = |piece: Piece| commands.arena.store(piece.bytes).map(|span| (span.buffer, piece.region(span)));
        self.pieces()?.into_iter().map(copy).collect()
    }

    /// The skip for a device that lacks `what` for this image.
    pub(super) fn lack(&self, what: impl std::fmt::Display) -> Failure {
        let VideoSetup { format, tiling, disjoint, .. } = self.setup;
        let disjoint = if disjoint { "disjoint " } else { "" };
        Failure::Unsupported(format!("the device lacks {what} for {disjoint}{format} with {tiling} tiling"))
    }

    /// Asks whether the device can make the image of `info`, and says what its external memory can then do. `query`
    /// holds only the structures to chain, and `what` names the source's own need.
    pub(super) fn require(
        &self,
        gpu: &Gpu,
        info: &vk::ImageCreateInfo,
        query: vk::PhysicalDeviceImageFormatInfo2,
        what: &str,
    ) -> Result<vk::ExternalMemoryFeatureFlags> {
        let query =
            query.format(info.format).ty(info.image_type).tiling(info.tiling).usage(info.usage).flags(info.flags);
        let mut external = vk::ExternalImageFormatProperties::default();
        let mut answer = vk::ImageFormatProperties2::default();
        // SwiftShader crashes if it is asked for this with no handle type.
        if matches!(self.setup.source, FrameSource::Imported | FrameSource::ImportedHost) {
            answer = answer.push_next(&mut external);
        }
        let physical = gpu.physical();
        // SAFETY: the device belongs to the instance, and knows the structures that its sources chain.
        unsafe { physical.instance.get_physical_device_image_format_properties2(physical.raw, &query, &mut answer) }
            .map_err(|_| self.lack(what))?;
        let vk::ImageFormatProperties { max_extent, max_array_layers, .. } = answer.image_format_properties;
        if info.extent.width > max_extent.width || info.extent.height > max_extent.height {
            return Err(self.lack(format!("{what} at {}", self.setup.size)));
        }
        if info.array_layers > max_array_layers {
            return Err(self.lack(format!("{what} with {} layers", info.array_layers)));
        }
        Ok(external.external_memory_properties.external_memory_features)
    }

    pub(super) fn require_feature(&self, gpu: &Gpu, feature: vk::FormatFeatureFlags) -> Result<()> {
        match gpu.physical().format_features(self.info().format, self.setup.tiling).contains(feature) {
            true => Ok(()),
            false => Err(self.lack(format!("VK_FORMAT_FEATURE_{feature:?}_BIT"))),
        }
    }
}

impl Piece<'_> {
    pub fn region(&self, span: Span) -> vk::BufferImageCopy {
        region(span, self.aspect, self.layer, self.layout.size)
    }

    pub fn subresource(&self) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers::default().aspect_mask(self.aspect).base_array_layer(self.layer).layer_count(1)
    }

    /// Copies it into a linear image's memory, at the offset and with the pitch that the driver reports. In a disjoint
    /// image that is the plane's own memory.
    pub fn write_rows(&self, gpu: &Gpu, image: vk::Image, memory: &mut [u8]) -> Result<()> {
        let subresource = vk::ImageSubresource::default().aspect_mask(self.aspect).array_layer(self.layer);
        // SAFETY: the image is linear, and has this layer and aspect.
        let placed = gpu.run(|device| unsafe { device.get_image_subresource_layout(image, subresource) });
        let available = memory.len();
        for (y, row) in (0..).zip(self.bytes.chunks_exact(self.layout.row_bytes)) {
            let start = placed.offset.saturating_add(placed.row_pitch.saturating_mul(y)) as usize;
            let Some(destination) = memory.get_mut(start..).and_then(|rest| rest.get_mut(..row.len())) else {
                return Err(Failure::Refused(format!(
                    "vkGetImageSubresourceLayout puts plane {} (offset {}, row pitch {}) outside its {available} bytes",
                    self.plane, placed.offset, placed.row_pitch
                )));
            };
            destination.copy_from_slice(row);
        }
        Ok(())
    }
}
