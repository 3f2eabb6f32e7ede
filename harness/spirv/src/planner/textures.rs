//! Ordinary textures in the shape and format that a variable calls for: of one colour, or identity look-up tables.

use ash::vk::Format;
use half::f16;
use itertools::{Itertools, iproduct};
use rspirv::spirv::{Dim, ImageFormat};

use chromacheck_core::model::{Blob, Filter, Size};
use chromacheck_core::request::{TexelFormat, Texture, TextureShape};

use super::binding_spec::Value;
use super::error::{PlanError, refuse};
use super::unset::Unset;
use super::values;
use crate::{ImageType, Scalar, ScalarKind, Variable};

/// The default target's size, so that a fetch at the pixel's position stays inside.
pub const SIDE: u32 = 64;
/// The usual sizes of a curve and of a colour cube.
const CURVE_ENTRIES: u32 = 256;
const CUBE_ENTRIES: u32 = 33;
/// Each element of an array travels to the worker with every request.
const MOST_TABLES: u32 = 64;

#[derive(Clone, Copy, PartialEq)]
enum Coding {
    Float,
    Unorm,
    Snorm,
    Signed,
    Unsigned,
}

/// The format, and the bits of each channel from the lowest up.
type Layout = (Format, Coding, &'static [u32]);

/// The default image type, where no variable declares one: a 2D texture of floats.
pub const PLAIN: ImageType = ImageType {
    dim: Dim::Dim2D,
    arrayed: false,
    depth: false,
    multisampled: false,
    sampled_type: Scalar { kind: ScalarKind::Float, bits: 32 },
    format: ImageFormat::Unknown,
};

/// Whether it holds neither integers nor depths, each of which needs a sampler of its own kind.
pub fn is_colour(image: &ImageType) -> bool {
    image.sampled_type.kind == ScalarKind::Float && !image.depth
}

pub fn default_colour(image: &ImageType) -> [f64; 4] {
    if is_colour(image) { [0.5, 0.5, 0.5, 1.0] } else { [1.0; 4] }
}

fn can_be_table(image: &ImageType) -> bool {
    is_colour(image) && image.dim != Dim::DimCube
}

pub fn unset(variable: &Variable, image: &ImageType) -> Unset {
    let is_picture = image.dim == Dim::Dim2D;
    // A picture may be an overlay, which hides nothing when it is transparent, or a mask.
    let colours = [0.0, 1.0].map(|all| Value::Numbers(vec![all; 4])).into_iter().filter(|_| is_picture);
    Unset {
        names: vec![variable.label(), variable.slot.to_string()],
        default: Value::Numbers(default_colour(image).into()),
        neutral: colours.chain(can_be_table(image).then_some(Value::Identity)).collect(),
        multiplies: !is_picture,
        is_constant: false,
    }
}

/// A table whose entries run from 0 to 1 along each axis: a cube of colours, or else one row of greys.
pub fn identity(name: &str, image: &ImageType, count: u32) -> Result<Texture, PlanError> {
    if !can_be_table(image) || count > MOST_TABLES {
        refuse!(
            Mistake,
            "{name} cannot be `identity`, which is for up to {MOST_TABLES} 1D, 2D or 3D textures of floats"
        );
    }
    let (_, coding, channels) = layout(image);
    let is_cube = image.dim == Dim::Dim3D;
    let (width, depth) = if is_cube { (CUBE_ENTRIES, CUBE_ENTRIES) } else { (CURVE_ENTRIES, 1) };
    let slice = |z| {
        let texels = iproduct!(0..depth, 0..width).map(|(y, x)| {
            let [r, g, b] = if is_cube { [x, y, z] } else { [x; 3] }.map(|at| f64::from(at) / f64::from(width - 1));
            texel(name, coding, channels, &[r, g, b, 1.0])
        });
        texels.flatten_ok().collect::<Result<Vec<u8>, _>>().map(Blob::new)
    };
    let layers = (0..depth).map(slice).try_collect()?;
    Ok(Texture { size: Size::new(width, depth), layers, ..flat(name, image, &default_colour(image), 1)? })
}

/// A texel buffer is a `Line`.
pub fn flat(name: &str, image: &ImageType, colour: &[f64], side: u32) -> Result<Texture, PlanError> {
    let (shape, size, layers) = match (image.dim, image.arrayed) {
        _ if image.multisampled => refuse!(NotRunnable, "{name} is a multisampled image, which cannot be supplied"),
        (Dim::DimBuffer, _) => (TextureShape::Line, Size::new(side * side, 1), 1),
        (Dim::Dim1D, false) => (TextureShape::Line, Size::new(side, 1), 1),
        (Dim::Dim1D, true) => (TextureShape::LineArray, Size::new(side, 1), 1),
        (Dim::Dim2D, false) => (TextureShape::Flat, Size::new(side, side), 1),
        (Dim::Dim2D, true) => (TextureShape::FlatArray, Size::new(side, side), 1),
        (Dim::Dim3D, _) => (TextureShape::Volume, Size::new(side, side), 1),
        (Dim::DimCube, false) => (TextureShape::Cube, Size::new(1, 1), 6),
        (Dim::DimCube, true) => (TextureShape::CubeArray, Size::new(1, 1), 6),
        _ => refuse!(NotRunnable, "{name} is an input attachment or the like, which cannot be supplied"),
    };
    let (format, coding, channels) = layout(image);
    let texel = texel(name, coding, channels, colour)?;
    let format = match format {
        Format::R32G32B32A32_SFLOAT => TexelFormat::Rgba32Float,
        Format::R16G16B16A16_SFLOAT => TexelFormat::Rgba16Float,
        Format::R8G8B8A8_UNORM => TexelFormat::Rgba8Unorm,
        other => TexelFormat::Other { vk_format: other.as_raw(), bytes: texel.len() as u32 },
    };
    // Of the formats here, only this one is sure to have linear filtering. One colour looks the same without it.
    let filter = if format == TexelFormat::Rgba16Float { Filter::Linear } else { Filter::Nearest };
    Ok(Texture {
        format,
        shape,
        size,
        layers: vec![Blob::new(texel.repeat(size.area())); layers],
        rows: Vec::new(),
        filter,
    })
}

fn texel(name: &str, coding: Coding, channels: &[u32], colour: &[f64]) -> Result<Vec<u8>, PlanError> {
    let (mut packed, mut shift) = (0u128, 0);
    for (&bits, &number) in channels.iter().zip(colour) {
        let mask = u128::MAX >> (128 - bits);
        let whole = |kind| values::encode(name, Scalar { kind, bits: bits.next_multiple_of(8) }, number);
        let code = match coding {
            Coding::Float if bits == 32 => (number as f32).to_bits().into(),
            Coding::Float if bits == 16 => f16::from_f64(number).to_bits().into(),
            // The small floats are halves without the sign and the last bits.
            Coding::Float => (f16::from_f64(number.max(0.0)).to_bits() >> (15 - bits)).into(),
            Coding::Unorm => (number.clamp(0.0, 1.0) * mask as f64).round() as i128,
            Coding::Snorm => (number.clamp(-1.0, 1.0) * (mask / 2) as f64).round() as i128,
            Coding::Signed => whole(ScalarKind::Signed).map(|_| number as i128)?,
            Coding::Unsigned => whole(ScalarKind::Unsigned).map(|_| number as i128)?,
        };
        packed |= (code as u128 & mask) << shift;
        shift += bits;
    }
    Ok(packed.to_le_bytes()[..shift as usize / 8].to_vec())
}

fn layout(image: &ImageType) -> Layout {
    use Coding::{Float, Signed, Snorm, Unorm, Unsigned};
    use ImageFormat as Declared;
    let declared = match (image.format, image.sampled_type.kind) {
        (Declared::Unknown, ScalarKind::Signed) => Declared::Rgba32i,
        (Declared::Unknown, ScalarKind::Unsigned) => Declared::Rgba32ui,
        (format, _) => format,
    };
    match declared {
        Declared::Unknown if image.depth => (Format::D16_UNORM, Unorm, &[16]),
        Declared::Unknown | Declared::Rgba16f => (Format::R16G16B16A16_SFLOAT, Float, &[16; 4]),
        Declared::Rgba32f => (Format::R32G32B32A32_SFLOAT, Float, &[32; 4]),
        Declared::Rg32f => (Format::R32G32_SFLOAT, Float, &[32; 2]),
        Declared::Rg16f => (Format::R16G16_SFLOAT, Float, &[16; 2]),
        Declared::R32f => (Format::R32_SFLOAT, Float, &[32]),
        Declared::R16f => (Format::R16_SFLOAT, Float, &[16]),
        Declared::R11fG11fB10f => (Format::B10G11R11_UFLOAT_PACK32, Float, &[11, 11, 10]),
        Declared::Rgba16 => (Format::R16G16B16A16_UNORM, Unorm, &[16; 4]),
        Declared::Rgba8 => (Format::R8G8B8A8_UNORM, Unorm, &[8; 4]),
        Declared::Rg16 => (Format::R16G16_UNORM, Unorm, &[16; 2]),
        Declared::Rg8 => (Format::R8G8_UNORM, Unorm, &[8; 2]),
        Declared::R16 => (Format::R16_UNORM, Unorm, &[16]),
        Declared::R8 => (Format::R8_UNORM, Unorm, &[8]),
        Declared::Rgb10A2 => (Format::A2B10G10R10_UNORM_PACK32, Unorm, &[10, 10, 10, 2]),
        Declared::Rgba16Snorm => (Format::R16G16B16A16_SNORM, Snorm, &[16; 4]),
        Declared::Rgba8Snorm => (Format::R8G8B8A8_SNORM, Snorm, &[8; 4]),
        Declared::Rg16Snorm => (Format::R16G16_SNORM, Snorm, &[16; 2]),
        Declared::Rg8Snorm => (Format::R8G8_SNORM, Snorm, &[8; 2]),
        Declared::R16Snorm => (Format::R16_SNORM, Snorm, &[16]),
        Declared::R8Snorm => (Format::R8_SNORM, Snorm, &[8]),
        Declared::Rgba32i => (Format::R32G32B32A32_SINT, Signed, &[32; 4]),
        Declared::Rgba16i => (Format::R16G16B16A16_SINT, Signed, &[16; 4]),
        Declared::Rgba8i => (Format::R8G8B8A8_SINT, Signed, &[8; 4]),
        Declared::Rg32i => (Format::R32G32_SINT, Signed, &[32; 2]),
        Declared::Rg16i => (Format::R16G16_SINT, Signed, &[16; 2]),
        Declared::Rg8i => (Format::R8G8_SINT, Signed, &[8; 2]),
        Declared::R64i => (Format::R64_SINT, Signed, &[64]),
        Declared::R32i => (Format::R32_SINT, Signed, &[32]),
        Declared::R16i => (Format::R16_SINT, Signed, &[16]),
        Declared::R8i => (Format::R8_SINT, Signed, &[8]),
        Declared::Rgba32ui => (Format::R32G32B32A32_UINT, Unsigned, &[32; 4]),
        Declared::Rgba16ui => (Format::R16G16B16A16_UINT, Unsigned, &[16; 4]),
        Declared::Rgba8ui => (Format::R8G8B8A8_UINT, Unsigned, &[8; 4]),
        Declared::Rg32ui => (Format::R32G32_UINT, Unsigned, &[32; 2]),
        Declared::Rg16ui => (Format::R16G16_UINT, Unsigned, &[16; 2]),
        Declared::Rg8ui => (Format::R8G8_UINT, Unsigned, &[8; 2]),
        Declared::R64ui => (Format::R64_UINT, Unsigned, &[64]),
        Declared::R32ui => (Format::R32_UINT, Unsigned, &[32]),
        Declared::R16ui => (Format::R16_UINT, Unsigned, &[16]),
        Declared::R8ui => (Format::R8_UINT, Unsigned, &[8]),
        Declared::Rgb10a2ui => (Format::A2B10G10R10_UINT_PACK32, Unsigned, &[10, 10, 10, 2]),
    }
}
