//! Ordinary images and texel buffers.

use ash::vk::{self, FormatFeatureFlags as Feature};

use chromacheck_core::model::{DescriptorKind, Size};
use chromacheck_core::request::{Texture, TextureShape, Tiling};

use super::arena::Span;
use super::commands::{Commands, SHADERS};
use super::failure::{Failure, Result};
use super::gpu::Gpu;
use super::image::{Image, image_info, region};

pub fn create(commands: &mut Commands, texture: &Texture, kind: DescriptorKind) -> Result<Image> {
    let image = unfilled(commands, texture, kind)?;
    fill(commands, &image, texture, kind)?;
    Ok(image)
}

pub fn unfilled(commands: &Commands, texture: &Texture, kind: DescriptorKind) -> Result<Image> {
    let (usage, feature) = texture.usage_and_feature(kind);
    let (depth, layers) = texture.depth_and_layers();
    let mut info = image_info(texture.format.vk_format(), texture.size, usage)
        .image_type(texture.shape.into())
        .flags(texture.image_flags())
        .array_layers(layers);
    info.extent.depth = depth;
    require(commands.gpu.physical().format_features(info.format, Tiling::Optimal), feature, info.format)?;
    check_limits(&commands.gpu, texture, &info)?;
    Image::new(&commands.gpu, &info, texture.format.aspect(), 1)
}

/// `image` was made for a texture of the same format, shape and size.
pub fn fill(commands: &mut Commands, image: &Image, texture: &Texture, kind: DescriptorKind) -> Result<()> {
    check_contents(texture)?;
    let Texture { format, size, rows, .. } = texture;
    let mut copies = Vec::new();
    for (index, bytes) in (0..).zip(&texture.layers) {
        let span = commands.arena.store(bytes)?;
        let (layer, z) = if texture.shape == TextureShape::Volume { (0, index as i32) } else { (index, 0) };
        let copy = |stored: u32, y: i32, height: u32| {
            let offset = span.offset + u64::from(stored) * u64::from(size.width) * format.bytes() as u64;
            let copy = region(span, format.aspect(), layer, Size::new(size.width, height)).buffer_offset(offset);
            (span.buffer, copy.image_offset(vk::Offset3D { x: 0, y, z }))
        };
        copies.extend(rows.is_empty().then(|| copy(0, 0, size.height)));
        copies.extend(rows.iter().zip(0..).map(|(&stored, y)| copy(stored, y, 1)));
    }
    image.upload(commands, &copies, (SHADERS, kind.image_layout()));
    Ok(())
}

/// The view lives until the submission has ended.
pub fn texel_view(
    commands: &mut Commands,
    span: Span,
    format: vk::Format,
    kind: DescriptorKind,
) -> Result<vk::BufferView> {
    let feature = match kind {
        DescriptorKind::StorageTexelBuffer => Feature::STORAGE_TEXEL_BUFFER,
        _ => Feature::UNIFORM_TEXEL_BUFFER,
    };
    let gpu = &commands.gpu;
    require(gpu.physical().format_properties(format).buffer_features, feature, format)?;
    let info =
        vk::BufferViewCreateInfo::default().buffer(span.buffer).format(format).offset(span.offset).range(span.size);
    // SAFETY: the format has the feature, and the span is aligned and holds whole texels.
    let view = gpu.create("vkCreateBufferView", |device| unsafe { device.create_buffer_view(&info, None) })?;
    let raw = view.raw();
    commands.keep(view);
    Ok(raw)
}

fn require(offered: Feature, feature: Feature, format: vk::Format) -> Result<()> {
    let lack = || format!("the device lacks VK_FORMAT_FEATURE_{feature:?}_BIT for VK_FORMAT_{format:?}");
    if offered.contains(feature) { Ok(()) } else { Err(Failure::Unsupported(lack())) }
}

fn check_contents(texture: &Texture) -> Result<()> {
    let Texture { size, layers, shape, rows, .. } = texture;
    let shaped = match shape {
        TextureShape::Line | TextureShape::LineArray => size.height == 1,
        TextureShape::Cube => size.width == size.height && layers.len() == 6,
        TextureShape::CubeArray => size.width == size.height && layers.len() % 6 == 0,
        TextureShape::Flat | TextureShape::FlatArray | TextureShape::Volume => true,
    };
    let stored = rows.iter().max().map_or(size.height, |last| last + 1) as usize;
    let filled = [0, size.height as usize].contains(&rows.len())
        && layers.iter().all(|layer| layer.len() == stored * size.width as usize * texture.format.bytes());
    match shaped && filled && !layers.is_empty() {
        true => Ok(()),
        false => Err(Failure::malformed(format!("{} layers do not make a {size} {shape:?} texture", layers.len()))),
    }
}

fn check_limits(gpu: &Gpu, texture: &Texture, info: &vk::ImageCreateInfo) -> Result<()> {
    let query = vk::PhysicalDeviceImageFormatInfo2::default().format(info.format).ty(info.image_type);
    let limits = gpu.physical().image_limits(&query.usage(info.usage).flags(info.flags));
    let Texture { size, shape, .. } = texture;
    match limits.filter(|most| size.width <= most.size[0] && size.height <= most.size[1]) {
        Some(most) if info.array_layers <= most.layers => Ok(()),
        _ => Err(Failure::Unsupported(format!(
            "the device lacks {size} {shape:?} textures of VK_FORMAT_{:?}",
            info.format
        ))),
    }
}
