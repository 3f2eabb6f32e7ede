//! Planes and textures as the RGBA floats that Metal's pixel formats give a shader.

use ash::vk;
use itertools::Itertools;

use chromacheck_core::frame::{Format, PlaneLayout};
use chromacheck_core::model::Size;
use chromacheck_core::request::{RenderOutcome, Texture, TextureShape, Video};

use crate::{Outcome, lacking};

pub struct Texels {
    pub size: Size,
    pub values: Vec<[f32; 4]>,
}

impl Texels {
    fn new(size: Size, values: Vec<[f32; 4]>) -> Outcome<Self> {
        let is_whole = values.len() == size.area() && !values.is_empty();
        is_whole
            .then_some(Self { size, values })
            .ok_or_else(|| RenderOutcome::Error(format!("too few texels for {size}")))
    }
}

/// A texture for each plane. Metal has no formats of 10 or 12 bits for planes, so MoltenVK takes those of 16.
pub fn of_video(Video { setup, layers }: &Video) -> Outcome<Vec<Texels>> {
    let (format, mut rest) = (setup.format, layers.first().map_or(&[][..], |layer| &layer[..]));
    let plane = |layout: PlaneLayout| {
        let values = normalised(rest.split_off(..layout.bytes()).unwrap_or_default(), format.bytes_per_code());
        let components = layout.row_bytes / format.bytes_per_code() / layout.size.width as usize;
        Texels::new(
            layout.size,
            if format.block_width() == 2 { pairs(format, &values) } else { widened(&values, components) },
        )
    };
    format.planes(setup.size).into_iter().map(plane).collect()
}

pub fn of_texture(texture: &Texture) -> Outcome<Texels> {
    use vk::Format as F;
    let ([bytes], TextureShape::Flat) = (&texture.layers[..], texture.shape) else {
        return Err(lacking("any texture but a plain one of two dimensions"));
    };
    let values = match texture.format.vk_format() {
        F::R32G32B32A32_SFLOAT => bytemuck::pod_collect_to_vec(bytes),
        F::R16G16B16A16_SFLOAT => {
            widened(&bytes.as_chunks().0.iter().map(|&word| half::f16::from_le_bytes(word).to_f32()).collect_vec(), 4)
        }
        F::R8_UNORM | F::R8G8_UNORM | F::R8G8B8A8_UNORM => widened(&normalised(bytes, 1), texture.format.bytes()),
        F::R16_UNORM | F::R16G16_UNORM | F::R16G16B16A16_UNORM => {
            widened(&normalised(bytes, 2), texture.format.bytes() / 2)
        }
        other => return Err(lacking(format!("textures of VK_FORMAT_{other:?}"))),
    };
    Texels::new(texture.size, values)
}

fn normalised(bytes: &[u8], width: usize) -> Vec<f32> {
    match width {
        1 => bytes.iter().map(|&byte| f32::from(byte) / 255.0).collect(),
        _ => bytes.as_chunks().0.iter().map(|&word| f32::from(u16::from_le_bytes(word)) / 65535.0).collect(),
    }
}

/// Missing components are 0, or 1 for alpha.
fn widened(values: &[f32], components: usize) -> Vec<[f32; 4]> {
    let texel = |own: &[f32]| std::array::from_fn(|at| own.get(at).copied().unwrap_or(f32::from(at == 3)));
    values.chunks_exact(components).map(texel).collect()
}

/// `GBGR422` and `BGRG422` under a nearest filter: both texels of a pair have its Cr in red and its Cb in blue.
fn pairs(format: Format, values: &[f32]) -> Vec<[f32; 4]> {
    let [y, cb, cr] = format.packing().places().map(|(_, first, _)| first);
    values.chunks_exact(4).flat_map(|pair| [y, y + 2].map(|y| [pair[cr], pair[y], pair[cb], 1.0])).collect()
}
