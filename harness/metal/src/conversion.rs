//! A video's sampler and conversion as structures of SPIRV-Cross's C API, set as MoltenVK's `MVKSampler` sets them.

use chromacheck_core::model::{ColourModel, Filter, Range, Siting};
use chromacheck_core::request::VideoSetup;

/// `spvc_msl_constexpr_sampler`.
#[derive(Default)]
#[repr(C)]
pub struct Sampler {
    coord: u32,
    min_filter: u32,
    mag_filter: u32,
    mip_filter: u32,
    address: [u32; 3],
    compare_func: u32,
    border_color: u32,
    lod_clamp: [f32; 2],
    max_anisotropy: i32,
    compare_enable: u8,
    lod_clamp_enable: u8,
    anisotropy_enable: u8,
}

/// `spvc_msl_sampler_ycbcr_conversion`.
#[repr(C)]
pub struct Conversion {
    planes: u32,
    resolution: u32,
    chroma_filter: u32,
    chroma_offset: [u32; 2],
    swizzle: [u32; 4],
    ycbcr_model: u32,
    ycbcr_range: u32,
    bpc: u32,
}

const MIP_FILTER_NEAREST: u32 = 1;
const ADDRESS_CLAMP_TO_EDGE: u32 = 1;
const SWIZZLE_IDENTITY: u32 = 0;
const SWIZZLE_R: u32 = 3;
const SWIZZLE_B: u32 = 5;

/// The same in the C API and in the stand-in.
pub fn filter_number(filter: Filter) -> u32 {
    u32::from(filter == Filter::Linear)
}

/// MoltenVK passes `forceExplicitReconstruction` nowhere.
pub fn of(setup: &VideoSetup) -> (Sampler, Conversion) {
    let VideoSetup { format, sampler: state, .. } = *setup;
    let sampler = Sampler {
        min_filter: filter_number(state.filter),
        mag_filter: filter_number(state.filter),
        mip_filter: MIP_FILTER_NEAREST,
        address: [ADDRESS_CLAMP_TO_EDGE; 3],
        ..Sampler::default()
    };
    let conversion = Conversion {
        planes: format.plane_count() as u32,
        // 4:4:4, 4:2:2 and 4:2:0 count the halved axes.
        resolution: format.halved().into_iter().map(u32::from).sum(),
        chroma_filter: filter_number(state.chroma_filter),
        chroma_offset: state.siting.map(|siting| u32::from(siting == Siting::Midpoint)),
        swizzle: match setup.swaps_red_and_blue() {
            true => [SWIZZLE_B, SWIZZLE_IDENTITY, SWIZZLE_R, SWIZZLE_IDENTITY],
            false => [SWIZZLE_IDENTITY; 4],
        },
        ycbcr_model: match state.model {
            ColourModel::RgbIdentity => 0,
            ColourModel::YcbcrIdentity => 1,
            ColourModel::Bt709 => 2,
            ColourModel::Bt601 => 3,
            ColourModel::Bt2020 => 4,
        },
        ycbcr_range: u32::from(state.range == Range::Narrow),
        bpc: format.bits(),
    };
    (sampler, conversion)
}
