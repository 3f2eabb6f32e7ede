//! The compute shader that writes a plane, and its inputs. The renderer and the reproducer both use them.

use ash::vk;

use chromacheck_core::frame::{Format, PlaneLayout};

/// `write_plane.comp`.
pub const PLANE_WRITER: &[u8] = include_bytes!("write_plane.spv");

fn texel_bytes(plane: &PlaneLayout) -> usize {
    plane.row_bytes / plane.size.width as usize
}

/// The integer format that is compatible with a plane's own.
pub fn storage_format(format: Format, plane: &PlaneLayout) -> vk::Format {
    match (format.bytes_per_code(), texel_bytes(plane)) {
        (1, 1) => vk::Format::R8_UINT,
        (1, _) => vk::Format::R8G8_UINT,
        (_, 2) => vk::Format::R16_UINT,
        _ => vk::Format::R16G16_UINT,
    }
}

/// A word for each texel, with its first code in the low half and any second one in the high half.
pub fn storage_texels(format: Format, plane: &PlaneLayout, bytes: &[u8]) -> Vec<u32> {
    let shift = 16 / format.bytes_per_code();
    let word = |texel: &[u8]| texel.iter().rfold(0, |word, &byte| word << shift | u32::from(byte));
    bytes.chunks_exact(texel_bytes(plane)).map(word).collect()
}
