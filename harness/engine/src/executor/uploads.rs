//! Feeds for planes that are ordinary textures.

use itertools::{Itertools, iproduct};

use chromacheck_case::Frame;
use chromacheck_core::frame::PlaneLayout;
use chromacheck_core::model::{Blob, Filter, Size};
use chromacheck_core::request::upload::{PlaneTexture, Upload, uploaded_shift};
use chromacheck_core::request::{FrameSource, Texture, TextureShape, Tiling, VideoSetup};
use chromacheck_spirv::planner::Feed;

/// Why these textures cannot hold the frame.
pub fn misfit(textures: &[PlaneTexture], frame: &Frame) -> Option<String> {
    let Frame { format, size, .. } = *frame;
    if frame.tiling != Tiling::Optimal || frame.disjoint || frame.source != FrameSource::Upload {
        return Some(
            "`tiling`, `disjoint` and `source` are those of a YCbCr image, and `upload` makes none".to_owned(),
        );
    }
    if textures.len() != format.plane_count() {
        return Some(format!("`planes` names {} textures, but {format} has {}", textures.len(), format.plane_count()));
    }
    let is_ragged = |(texture, plane): &(&PlaneTexture, PlaneLayout)| texture.size(format, *plane).is_none();
    let (texture, _) = textures.iter().zip(format.planes(size)).find(is_ragged)?;
    Some(format!("a row of {format} at {size} does not fill whole {} texels", texture.upload))
}

fn shape(setup: &VideoSetup) -> TextureShape {
    if setup.arrayed { TextureShape::FlatArray } else { TextureShape::Flat }
}

/// Integers cannot be filtered.
fn filter(texture: PlaneTexture, setup: &VideoSetup, plane: u32) -> Filter {
    if texture.is_integer { Filter::Nearest } else { setup.plane_filter(plane) }
}

/// `layers` are packed frames, for which `textures` have no [`misfit`].
pub fn feed(textures: &[PlaneTexture], setup: &VideoSetup, layers: &[Blob]) -> Feed {
    let (format, mut end) = (setup.format, 0);
    let planes = textures.iter().zip(format.planes(setup.size)).zip(0..).map(|((&texture, layout), plane)| {
        let bytes = end..end + layout.bytes();
        end = bytes.end;
        Texture {
            format: texture.texel_format(format),
            shape: shape(setup),
            size: texture.size(format, layout).expect("the frame was seen to fit"),
            layers: layers.iter().map(|layer| texture.texels(format, &layer[bytes.clone()])).collect(),
            rows: Vec::new(),
            filter: filter(texture, setup, plane),
        }
    });
    Feed::Planes(planes.collect())
}

/// Stands in for any upload: each plane has four components, and is as wide as its widest upload, so that no fetch falls
/// outside. `texel` takes a plane and a place from 0 to 1, and gives shares of the highest code.
pub fn stand_in(
    textures: &[PlaneTexture],
    setup: &VideoSetup,
    layers: u32,
    texel: impl Fn(u32, [f64; 2]) -> [f64; 4],
) -> Feed {
    let format = setup.format;
    let highest = f64::from(((1u32 << format.bits()) - 1) << uploaded_shift(format));
    let planes = textures.iter().zip(format.planes(setup.size)).zip(0..).map(|((&texture, layout), plane)| {
        let size = Size::new((layout.row_bytes / format.bytes_per_code()) as u32, layout.size.height);
        let words = iproduct!(0..size.height, 0..size.width).flat_map(|(y, x)| {
            let place = [(x, size.width), (y, size.height)].map(|(at, side)| (f64::from(at) + 0.5) / f64::from(side));
            texel(plane, place).map(|share| (share * highest).round() as u16)
        });
        let bytes = words.flat_map(|word| word.to_le_bytes().into_iter().take(format.bytes_per_code()));
        Texture {
            format: PlaneTexture { upload: Upload::Rgba, ..texture }.texel_format(format),
            shape: shape(setup),
            size,
            layers: vec![Blob::new(bytes.collect_vec()); layers as usize],
            rows: Vec::new(),
            filter: Filter::Nearest,
        }
    });
    Feed::Planes(planes.collect())
}
