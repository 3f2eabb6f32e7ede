//! The device, with the format features that MoltenVK gives. Those decide what the reference expects.

use ash::vk::{self, FormatFeatureFlags as Feature};

use chromacheck_core::frame::Format;
use chromacheck_core::model::Size;
use chromacheck_core::model::words::Word;
use chromacheck_core::request::{Api, DeviceInfo, FormatSupport, ImageLimits, Limits, TilingSupport};

use crate::stage::LOCATIONS;

const LARGEST_SIDE: u32 = 16384;
const ORDINARY: Feature = Feature::from_raw(
    Feature::SAMPLED_IMAGE.as_raw() | Feature::SAMPLED_IMAGE_FILTER_LINEAR.as_raw() | Feature::TRANSFER_DST.as_raw(),
);

/// `version` is that of SPIRV-Cross's C API.
pub fn describe(version: &str) -> DeviceInfo {
    let planar = Format::ALL.iter().filter(|format| format.plane_count() > 1);
    let planes = planar.flat_map(|format| format.planes(Size::new(2, 2))).map(|plane| (plane.vk_view_format, ORDINARY));
    let videos = Format::ALL.iter().filter_map(|&format| Some((format.vk_format(), features(format)?)));
    let names = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
    DeviceInfo {
        api: Api::Metal,
        name: "Metal source on the CPU (no Apple device)".to_owned(),
        software: true,
        driver_name: "SPIRV-Cross".to_owned(),
        driver_version: version.to_owned(),
        driver_info: format!("C API {version}, with MoltenVK's settings"),
        api_version: "3.0".to_owned(),
        ycbcr_conversion: true,
        sub_texel_bits: 8,
        filters_rgba32f: true,
        features: names(&["samplerYcbcrConversion"]),
        properties: names(&["VK_VERSION_1_1", "VK_VERSION_1_2", "VK_VERSION_1_3"]),
        limits: Limits {
            target_size: [LARGEST_SIDE; 2],
            descriptor_sets: 8,
            push_constant_bytes: 4096,
            uniform_buffer_bytes: 1 << 16,
            vertex_attributes: LOCATIONS as u32,
            ..Limits::default()
        },
        formats: planes.chain(videos).map(|(vk_format, features)| (vk_format, support(features))).collect(),
        ..DeviceInfo::default()
    }
}

fn features(format: Format) -> Option<Feature> {
    let any = ORDINARY | Feature::MIDPOINT_CHROMA_SAMPLES;
    let linear_chroma = Feature::SAMPLED_IMAGE_YCBCR_CONVERSION_LINEAR_FILTER;
    let planar = Feature::COSITED_CHROMA_SAMPLES
        | Feature::SAMPLED_IMAGE_YCBCR_CONVERSION_SEPARATE_RECONSTRUCTION_FILTER
        | Feature::SAMPLED_IMAGE_YCBCR_CONVERSION_CHROMA_RECONSTRUCTION_EXPLICIT
        | Feature::SAMPLED_IMAGE_YCBCR_CONVERSION_CHROMA_RECONSTRUCTION_EXPLICIT_FORCEABLE;
    match format.block_width() {
        _ if format.is_ordinary() => None,
        _ if format.plane_count() > 1 => Some(any | linear_chroma | planar),
        1 => Some(any | linear_chroma),
        // Apple's hardware filters packed chroma, not SPIRV-Cross, so a linear filter would test only a guess at that.
        _ => (format.bits() == 8).then_some(any),
    }
}

/// Optimal tiling and one layer. Where a frame's bytes lie makes no difference to the source.
fn support(features: Feature) -> FormatSupport {
    let limits = |flags: vk::ImageCreateFlags| ImageLimits {
        flags: flags.as_raw(),
        size: [LARGEST_SIDE; 2],
        layers: 1,
        descriptors: 1,
    };
    let images = [vk::ImageCreateFlags::empty(), vk::ImageCreateFlags::MUTABLE_FORMAT].map(limits).into();
    FormatSupport { optimal: TilingSupport { features: features.as_raw(), images }, linear: TilingSupport::default() }
}
