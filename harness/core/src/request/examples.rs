//! A small request and a modest device, for tests to amend.

use ash::vk::FormatFeatureFlags as Feature;
use spirv::{Capability, MAGIC_NUMBER, Op};

use super::*;
use crate::frame::Format;
use crate::model::spirv_words::{instruction, string_words};
use crate::model::{Blob, DescriptorKind, SamplerState, Slot, Stage};

pub fn setup() -> VideoSetup {
    VideoSetup::plain(Format::NV12, Size::new(2, 2), SamplerState::default())
}

/// A module of only a header, capabilities and extensions, which is enough to determine its requirements.
pub fn shader(stage: Stage, minor: u32, capabilities: &[Capability], extensions: &[&str]) -> ShaderStage {
    let mut words = vec![MAGIC_NUMBER, 1 << 16 | minor << 8, 0, 1, 0];
    words.extend(capabilities.iter().flat_map(|&capability| instruction(Op::Capability, &[capability as u32])));
    words.extend(extensions.iter().flat_map(|name| instruction(Op::Extension, &string_words(name))));
    ShaderStage { stage, spirv: Blob::of(&words), entry: "main".to_owned(), constants: Vec::new() }
}

pub fn binding(set: u32, kind: DescriptorKind, resource: Resource) -> Binding {
    Binding { slot: Slot { set, binding: 0 }, kind, elements: vec![resource] }
}

/// A draw that samples one video.
pub fn request(setup: VideoSetup) -> RenderRequest {
    let bytes = setup.format.planes(setup.size).iter().map(|plane| plane.bytes()).sum();
    let video = Video { setup, layers: vec![Blob::new(vec![0x80; bytes])] };
    RenderRequest {
        program: Program {
            stages: [Stage::Vertex, Stage::Fragment].map(|stage| shader(stage, 0, &[Capability::Shader], &[])).into(),
            launch: Launch::Draw { attributes: Vec::new(), vertices: Blob::new([]), vertex_count: 3 },
            needs: Needs::default(),
            gles: None,
        },
        bindings: vec![binding(0, DescriptorKind::CombinedImageSampler, Resource::Video(video))],
        descriptors: DescriptorModel::Sets,
        pipeline: PipelinePath::Whole,
        primers: Vec::new(),
        push_constants: Vec::new(),
        target: setup.size,
        wanted: Vec::new(),
    }
}

/// A Vulkan 1.1 device with one format, which it can upload and sample with optimal tiling and has `features` for.
pub fn device(format: Format, features: Feature) -> DeviceInfo {
    let optimal = TilingSupport {
        features: (features | Feature::SAMPLED_IMAGE | Feature::TRANSFER_DST).as_raw(),
        images: vec![ImageLimits { flags: 0, size: [4096, 4096], layers: 1, descriptors: 2 }],
    };
    DeviceInfo {
        ycbcr_conversion: true,
        properties: ["VK_VERSION_1_1".to_owned()].into(),
        limits: Limits { target_size: [4096, 4096], descriptor_sets: 4, ..Limits::default() },
        formats: [(format.vk_format(), FormatSupport { optimal, ..FormatSupport::default() })].into(),
        ..DeviceInfo::default()
    }
}
