//! The shapes of a frame's planes: those of the YCbCr formats, and those that images of their own must have.

use super::texels::TexelFormat;
use super::vk::format::*;

/// A program may make a plane's image as wide as its padded rows.
const MOST_PADDING: u32 = 64;
/// Smaller images are the dummies that programs bind where they have nothing to show.
const LEAST_SIDE: u32 = 2;

/// The format and size of each plane of a format with several. Empty for any other.
pub fn planes_of(format: i32, [width, height]: [u32; 2]) -> Vec<(i32, [u32; 2])> {
    // Each depth lists three planes and then two, at 4:2:0 and 4:2:2, and then three at 4:4:4.
    let (depth, layout) = match format - G8B8G8R8_422_UNORM {
        place @ 2..=6 => (0, place - 2),
        place @ 12..=16 => (1, place - 12),
        place @ 22..=26 => (2, place - 22),
        place @ 29..=33 => (3, place - 29),
        _ if (G8_B8R8_2PLANE_444_UNORM..=G16_B16R16_2PLANE_444_UNORM).contains(&format) => {
            (format - G8_B8R8_2PLANE_444_UNORM, 5)
        }
        _ => return Vec::new(),
    };
    let one = [R8_UNORM, R10X6_UNORM_PACK16, R12X4_UNORM_PACK16, R16_UNORM][depth as usize];
    let two = [R8G8_UNORM, R10X6G10X6_UNORM_2PACK16, R12X4G12X4_UNORM_2PACK16, R16G16_UNORM][depth as usize];
    let chroma = [[width.div_ceil(2), height.div_ceil(2)], [width.div_ceil(2), height], [width, height]];
    let (luma, chroma) = ((one, [width, height]), chroma[layout as usize / 2]);
    if layout % 2 == 1 { vec![luma, (two, chroma)] } else { vec![luma, (one, chroma), (one, chroma)] }
}

/// The bytes that a copy takes for each texel, of a format with one plane.
pub fn texel_bytes(format: i32) -> Option<usize> {
    match format.checked_sub(G8B8G8R8_422_UNORM)? {
        // Packed 4:2:2 has two codes for each texel.
        0 | 1 => Some(2),
        10 | 11 | 20 | 21 | 27 | 28 => Some(4),
        _ => TexelFormat::of(format).map(|it| it.bytes),
    }
}

/// An image of one or two channels of codes.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    channels: usize,
    bits: u32,
    size: [u32; 2],
}

impl Shape {
    pub fn of(format: i32, size: [u32; 2]) -> Option<Self> {
        let format = TexelFormat::of(format).filter(|it| it.channels <= 2)?;
        Some(Self { channels: format.channels, bits: format.bits()?, size })
    }

    fn is_subsampled_from(self, luma: Self) -> bool {
        let ([width, height], [whole_width, whole_height]) = (self.size, luma.size);
        let most_padding = if whole_width > 4 * MOST_PADDING { MOST_PADDING } else { 0 };
        let least_width = (whole_width - most_padding) / 2;
        (least_width..=whole_width.div_ceil(2) + most_padding).contains(&width)
            && [whole_height / 2, whole_height.div_ceil(2), whole_height].contains(&height)
    }
}

/// The indices of the images that would be one frame's planes, with luma first, for each frame among `shapes`.
pub fn frames_among(shapes: &[Option<Shape>]) -> Vec<Vec<usize>> {
    let (mut left, mut frames) = (shapes.to_vec(), Vec::new());
    // Subsampled chroma comes first, since an alpha plane has the size of luma.
    let relations: [fn(Shape, Shape) -> bool; 2] = [Shape::is_subsampled_from, |one, other| one.size == other.size];
    for is_related in relations {
        for index in 0..left.len() {
            let is_luma = |it: &Shape| it.channels == 1 && it.size.iter().all(|&side| side >= LEAST_SIDE);
            let Some(luma) = left[index].filter(is_luma) else { continue };
            let fits =
                |at: &usize| *at != index && left[*at].is_some_and(|it| it.bits == luma.bits && is_related(it, luma));
            let chroma = (0..left.len()).filter(fits).find_map(|first| match left[first]?.channels {
                2 => Some(vec![index, first]),
                _ => {
                    Some(vec![index, first, (first + 1..left.len()).filter(fits).find(|&it| left[it] == left[first])?])
                }
            });
            chroma.iter().flatten().for_each(|&at| left[at] = None);
            frames.extend(chroma);
        }
    }
    frames
}

#[cfg(test)]
mod tests {
    use chromacheck_core::frame::Format;
    use chromacheck_core::model::Size;
    use chromacheck_core::model::words::Word;

    use super::*;

    #[test]
    fn each_format_has_the_planes_that_the_harness_gives_it() {
        for format in Format::ALL {
            let planes = format.planes(Size::new(8, 4));
            let expected = planes.iter().map(|it| (it.vk_view_format, [it.size.width, it.size.height]));
            let expected = Vec::from_iter(expected.filter(|_| planes.len() > 1));
            assert_eq!(planes_of(format.vk_format(), [8, 4]), expected, "{format}");
            for plane in planes {
                assert_eq!(texel_bytes(plane.vk_view_format), Some(plane.row_bytes / plane.size.width as usize));
            }
        }
    }

    #[test]
    fn planes_are_told_from_the_images_around_them() {
        let frames = |all: &[(i32, u32, u32)]| {
            frames_among(&Vec::from_iter(all.iter().map(|&(format, width, height)| Shape::of(format, [width, height]))))
        };
        let (dither, luma, half) = ((R8_UNORM, 64, 64), (R8_UNORM, 641, 361), (R8_UNORM, 321, 181));
        assert_eq!(frames(&[dither, half, luma, half, luma]), [[2, 1, 3]]);
        assert_eq!(frames(&[luma, luma, luma]), [[0, 1, 2]]);
        assert_eq!(frames(&[(R16_UNORM, 1376, 768), (R16G16_UNORM, 704, 384)]), [[0, 1]]);
        assert_eq!(frames(&[luma, half, half, luma, half, half]), [[0, 1, 2], [3, 4, 5]]);
        assert!(frames(&[luma, half, dither]).is_empty());
        assert!(frames(&[luma, (R16G16_UNORM, 321, 181)]).is_empty());
        assert!(frames(&[(R8_UNORM, 1, 1); 3]).is_empty());
    }
}
