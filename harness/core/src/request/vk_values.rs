//! Maps a request's enums to Vulkan values. The renderer passes the values, and the reproducer prints their names.

use ash::vk;

use super::{
    AttributeFormat, Launch, Program, RenderRequest, ShaderStage, TexelFormat, Texture, TextureShape, Tiling,
    VideoSetup,
};
use crate::model::{AddressMode, ColourModel, DescriptorKind, DescriptorModel, Filter, Range, Siting, Stage};

/// Converts each variant to the constant named beside it.
macro_rules! to_vulkan {
    ($ours:ident => $theirs:ident { $($variant:ident => $constant:ident,)+ }) => {
        impl From<$ours> for vk::$theirs {
            fn from(word: $ours) -> Self {
                match word {
                    $($ours::$variant => Self::$constant,)+
                }
            }
        }
    };
}

to_vulkan!(ColourModel => SamplerYcbcrModelConversion {
    Bt601 => YCBCR_601,
    Bt709 => YCBCR_709,
    Bt2020 => YCBCR_2020,
    YcbcrIdentity => YCBCR_IDENTITY,
    RgbIdentity => RGB_IDENTITY,
});
to_vulkan!(Range => SamplerYcbcrRange { Narrow => ITU_NARROW, Full => ITU_FULL, });
to_vulkan!(Siting => ChromaLocation { Cosited => COSITED_EVEN, Midpoint => MIDPOINT, });
to_vulkan!(Siting => FormatFeatureFlags { Cosited => COSITED_CHROMA_SAMPLES, Midpoint => MIDPOINT_CHROMA_SAMPLES, });
to_vulkan!(Filter => Filter { Nearest => NEAREST, Linear => LINEAR, });
to_vulkan!(AddressMode => SamplerAddressMode {
    ClampToEdge => CLAMP_TO_EDGE,
    Repeat => REPEAT,
    MirroredRepeat => MIRRORED_REPEAT,
    ClampToBorder => CLAMP_TO_BORDER,
});
to_vulkan!(Tiling => ImageTiling { Optimal => OPTIMAL, Linear => LINEAR, });
to_vulkan!(DescriptorKind => DescriptorType {
    CombinedImageSampler => COMBINED_IMAGE_SAMPLER,
    SampledImage => SAMPLED_IMAGE,
    Sampler => SAMPLER,
    StorageImage => STORAGE_IMAGE,
    UniformBuffer => UNIFORM_BUFFER,
    StorageBuffer => STORAGE_BUFFER,
    UniformTexelBuffer => UNIFORM_TEXEL_BUFFER,
    StorageTexelBuffer => STORAGE_TEXEL_BUFFER,
    AccelerationStructure => ACCELERATION_STRUCTURE_KHR,
});
to_vulkan!(Stage => ShaderStageFlags {
    Fragment => FRAGMENT,
    Vertex => VERTEX,
    Compute => COMPUTE,
    Geometry => GEOMETRY,
    TessControl => TESSELLATION_CONTROL,
    TessEvaluation => TESSELLATION_EVALUATION,
    Task => TASK_EXT,
    Mesh => MESH_EXT,
    RayGeneration => RAYGEN_KHR,
    ClosestHit => CLOSEST_HIT_KHR,
    AnyHit => ANY_HIT_KHR,
    Miss => MISS_KHR,
    Intersection => INTERSECTION_KHR,
    Callable => CALLABLE_KHR,
});
to_vulkan!(TextureShape => ImageViewType {
    Line => TYPE_1D,
    LineArray => TYPE_1D_ARRAY,
    Flat => TYPE_2D,
    FlatArray => TYPE_2D_ARRAY,
    Volume => TYPE_3D,
    Cube => CUBE,
    CubeArray => CUBE_ARRAY,
});
to_vulkan!(TextureShape => ImageType {
    Line => TYPE_1D,
    LineArray => TYPE_1D,
    Flat => TYPE_2D,
    FlatArray => TYPE_2D,
    Volume => TYPE_3D,
    Cube => TYPE_2D,
    CubeArray => TYPE_2D,
});

impl TexelFormat {
    pub fn vk_format(self) -> vk::Format {
        match self {
            Self::Rgba32Float => vk::Format::R32G32B32A32_SFLOAT,
            Self::Rgba16Float => vk::Format::R16G16B16A16_SFLOAT,
            Self::Rgba8Unorm => vk::Format::R8G8B8A8_UNORM,
            Self::Other { vk_format, .. } => vk::Format::from_raw(vk_format),
        }
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::Rgba32Float => 16,
            Self::Rgba16Float => 8,
            Self::Rgba8Unorm => 4,
            Self::Other { bytes, .. } => bytes as usize,
        }
    }

    pub fn is_depth(self) -> bool {
        matches!(self.vk_format(), vk::Format::D16_UNORM | vk::Format::D32_SFLOAT)
    }

    pub fn aspect(self) -> vk::ImageAspectFlags {
        if self.is_depth() { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR }
    }
}

impl DescriptorKind {
    /// The layout in which a descriptor of this kind holds its image.
    pub fn image_layout(self) -> vk::ImageLayout {
        if self == Self::StorageImage { vk::ImageLayout::GENERAL } else { vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL }
    }
}

impl Texture {
    /// The image's usage in a descriptor of this kind, and the format feature that this takes.
    pub fn usage_and_feature(&self, kind: DescriptorKind) -> (vk::ImageUsageFlags, vk::FormatFeatureFlags) {
        use vk::{FormatFeatureFlags as Feature, ImageUsageFlags as Usage};
        let (usage, feature) = match (kind, self.filter) {
            (DescriptorKind::StorageImage, _) => (Usage::STORAGE, Feature::STORAGE_IMAGE),
            (_, Filter::Linear) if !self.format.is_depth() => (Usage::SAMPLED, Feature::SAMPLED_IMAGE_FILTER_LINEAR),
            _ => (Usage::SAMPLED, Feature::SAMPLED_IMAGE),
        };
        (usage | Usage::TRANSFER_DST, feature)
    }

    pub fn image_flags(&self) -> vk::ImageCreateFlags {
        match self.shape {
            TextureShape::Cube | TextureShape::CubeArray => vk::ImageCreateFlags::CUBE_COMPATIBLE,
            _ => vk::ImageCreateFlags::empty(),
        }
    }

    /// The image's depth and its number of array layers: a volume's `layers` are its slices.
    pub fn depth_and_layers(&self) -> (u32, u32) {
        let count = self.layers.len() as u32;
        if self.shape == TextureShape::Volume { (count, 1) } else { (1, count) }
    }
}

impl Tiling {
    /// The usage of a video image: an optimal one is filled by a copy, a linear one by the host.
    pub fn usage(self) -> vk::ImageUsageFlags {
        match self {
            Self::Optimal => vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST,
            Self::Linear => vk::ImageUsageFlags::SAMPLED,
        }
    }
}

impl VideoSetup {
    pub fn image_flags(&self, plane_views: bool) -> vk::ImageCreateFlags {
        union([(self.disjoint, vk::ImageCreateFlags::DISJOINT), (plane_views, vk::ImageCreateFlags::MUTABLE_FORMAT)])
    }

    pub fn view_type(&self) -> vk::ImageViewType {
        if self.arrayed { vk::ImageViewType::TYPE_2D_ARRAY } else { vk::ImageViewType::TYPE_2D }
    }
}

fn union<F: Default + std::ops::BitOr<Output = F>>(flags: impl IntoIterator<Item = (bool, F)>) -> F {
    flags.into_iter().filter(|(wanted, _)| *wanted).fold(F::default(), |all, (_, flag)| all | flag)
}

impl RenderRequest {
    pub fn set_layout_flags(&self, set: u32) -> vk::DescriptorSetLayoutCreateFlags {
        union([
            (self.descriptors == DescriptorModel::Buffer, vk::DescriptorSetLayoutCreateFlags::DESCRIPTOR_BUFFER_EXT),
            (self.pushed_set() == Some(set), vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR),
        ])
    }

    /// The push constants, padded because Vulkan requires a multiple of four bytes.
    pub fn padded_push_constants(&self) -> Vec<u8> {
        let mut bytes = self.push_constants.clone();
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        bytes
    }
}

impl ShaderStage {
    /// The specialization map entries, and the data that they point into.
    pub fn specialization(&self) -> (Vec<vk::SpecializationMapEntry>, Vec<u8>) {
        let (mut entries, mut values) = (Vec::new(), Vec::new());
        for (id, value) in &self.constants {
            values.resize(values.len().next_multiple_of(value.len().max(1)), 0);
            entries.push(vk::SpecializationMapEntry {
                constant_id: *id,
                offset: values.len() as u32,
                size: value.len(),
            });
            values.extend(value);
        }
        (entries, values)
    }
}

impl Program {
    pub fn topology(&self) -> vk::PrimitiveTopology {
        if self.has(Stage::TessControl) {
            vk::PrimitiveTopology::PATCH_LIST
        } else {
            vk::PrimitiveTopology::TRIANGLE_LIST
        }
    }

    pub fn stage_flags(&self) -> vk::ShaderStageFlags {
        self.stages.iter().fold(vk::ShaderStageFlags::empty(), |all, shader| all | shader.stage.into())
    }

    pub fn bind_point(&self) -> vk::PipelineBindPoint {
        match self.launch {
            Launch::Draw { .. } | Launch::MeshTasks { .. } => vk::PipelineBindPoint::GRAPHICS,
            Launch::Dispatch { .. } => vk::PipelineBindPoint::COMPUTE,
            Launch::TraceRays => vk::PipelineBindPoint::RAY_TRACING_KHR,
        }
    }
}

impl From<AttributeFormat> for vk::Format {
    fn from(format: AttributeFormat) -> Self {
        match format {
            AttributeFormat::Float => Self::R32G32B32A32_SFLOAT,
            AttributeFormat::Signed => Self::R32G32B32A32_SINT,
            AttributeFormat::Unsigned => Self::R32G32B32A32_UINT,
        }
    }
}
