//! What each source and each pipeline path asks of a device, and changes in a request's Vulkan objects.

use ash::vk::{self, ImageUsageFlags as Usage};
use itertools::Itertools;
use spirv::{Decoration, Op};

use super::{
    Codec, DeviceInfo, FrameSource, Launch, PipelinePath, Program, RenderRequest, ShaderStage, Tiling, VideoSetup,
};
use crate::model::spirv_words::Words;
use crate::model::{ColourModel, Filter, Range, SamplerState, Siting, Stage};

impl VideoSetup {
    /// The extensions and features that its source requires.
    pub fn source_requirements(&self) -> Vec<&'static str> {
        match self.source {
            FrameSource::Upload | FrameSource::PlaneAlias | FrameSource::PlaneOffsets => Vec::new(),
            FrameSource::PlaneCopy | FrameSource::RegionCopy | FrameSource::CompatibleCopy => Vec::new(),
            FrameSource::Decode => Codec::of(self.format).map(Codec::extension).into_iter().collect(),
            FrameSource::HostCopy => vec!["VK_EXT_host_image_copy", "hostImageCopy"],
            FrameSource::Imported => vec!["VK_KHR_external_memory_fd"],
            FrameSource::ImportedHost => vec!["VK_EXT_external_memory_host"],
            FrameSource::StorageWrite => vec!["shaderStorageImageWriteWithoutFormat"],
            FrameSource::PaddedDmaBuf => vec![super::gles::DMA_BUF_IMPORT],
        }
    }

    /// Why no device can get this frame from its source.
    pub fn source_misfit(&self) -> Option<String> {
        let Self { format, size, .. } = *self;
        match self.source {
            FrameSource::Decode if Codec::of(format).is_none() => {
                Some(format!("`decode` gives nv12 from H.264 and p010 from H.265, and no {format}"))
            }
            FrameSource::Decode if Codec::coded_size(size) != size => Some(format!("{size} is not whole macroblocks")),
            FrameSource::Decode if self.disjoint || self.tiling == Tiling::Linear => {
                Some("`decode` gives an image with optimal tiling that is not disjoint".to_owned())
            }
            FrameSource::StorageWrite if format.plane_count() == 1 => {
                Some(format!("{format} is packed: it has no planes for `storage-write` to view"))
            }
            source if source.needs_disjoint_planes() && !self.disjoint => {
                Some(format!("`{source}` binds each plane by itself, so its frame must be disjoint"))
            }
            _ => None,
        }
    }

    /// The image's usage. A decoder may add that of a reference picture.
    pub fn usage(&self) -> Usage {
        match self.source {
            FrameSource::Upload | FrameSource::ImportedHost | FrameSource::PlaneOffsets | FrameSource::PaddedDmaBuf => {
                self.tiling.usage()
            }
            FrameSource::Decode => Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::VIDEO_DECODE_DST_KHR,
            FrameSource::HostCopy => Usage::SAMPLED | Usage::HOST_TRANSFER_EXT,
            FrameSource::Imported
            | FrameSource::PlaneCopy
            | FrameSource::RegionCopy
            | FrameSource::CompatibleCopy
            | FrameSource::PlaneAlias => Usage::SAMPLED | Usage::TRANSFER_DST,
            FrameSource::StorageWrite => Usage::SAMPLED | Usage::STORAGE,
        }
    }

    /// The creation flags that its source adds.
    pub fn source_flags(&self) -> vk::ImageCreateFlags {
        match self.source {
            FrameSource::StorageWrite => vk::ImageCreateFlags::MUTABLE_FORMAT | vk::ImageCreateFlags::EXTENDED_USAGE,
            FrameSource::PlaneAlias => vk::ImageCreateFlags::ALIAS,
            _ => vk::ImageCreateFlags::empty(),
        }
    }
}

impl PipelinePath {
    pub fn links_libraries(self) -> bool {
        matches!(self, Self::Library | Self::OptimisedLibrary | Self::IndependentLibrary)
    }

    /// The extensions, features and versions that it requires.
    pub fn requirements(self) -> &'static [&'static str] {
        match self {
            Self::Whole | Self::Cached => &[],
            Self::Library | Self::OptimisedLibrary | Self::IndependentLibrary => {
                &["VK_EXT_graphics_pipeline_library", "graphicsPipelineLibrary"]
            }
            Self::ShaderObject => &["VK_EXT_shader_object", "shaderObject", "VK_VERSION_1_3", "dynamicRendering"],
        }
    }

    /// Why no device can take this launch along this path.
    pub fn misfit(self, launch: &Launch) -> Option<String> {
        match launch {
            Launch::Dispatch { .. } | Launch::TraceRays if self.links_libraries() => {
                Some(format!("`{self}` is for graphics stages only"))
            }
            Launch::TraceRays if self == Self::ShaderObject => Some("ray tracing has no shader objects".to_owned()),
            _ => None,
        }
    }
}

impl RenderRequest {
    /// The same request along another path, with the primers that this device can make.
    pub fn along(self, pipeline: PipelinePath, device: &DeviceInfo) -> Self {
        let videos = || self.bindings.iter().flat_map(|binding| binding.videos());
        let own = videos().next().filter(|_| pipeline == PipelinePath::Cached).map(|video| video.setup.sampler);
        let is_offered = |&sampler: &SamplerState| {
            videos().all(|video| device.lacks(&VideoSetup { sampler, ..video.setup }).is_none())
        };
        let primers = own.into_iter().flat_map(neighbours).filter(is_offered).collect();
        Self { pipeline, primers, ..self }
    }

    /// The requests whose pipelines fill the cache before this one's is built from it.
    pub fn priming_requests(&self) -> impl Iterator<Item = Self> {
        self.primers.iter().map(|&sampler| self.with_videos(|video| video.setup.sampler = sampler))
    }

    /// The stages that see a set. A library can leave a set out only if none of its own stages sees it.
    pub fn stages_of_set(&self, set: u32) -> vk::ShaderStageFlags {
        let is_independent = self.pipeline == PipelinePath::IndependentLibrary;
        let declaring = self.program.stages.iter().filter(|shader| is_independent && shader.declares_set(set));
        let stages = declaring.map(|shader| vk::ShaderStageFlags::from(shader.stage)).reduce(|all, one| all | one);
        stages.unwrap_or_else(|| self.program.stage_flags())
    }
}

/// States that each differ from `own` in one thing. If a cache's key leaves that thing out, `own` gets their code.
fn neighbours(own: SamplerState) -> impl Iterator<Item = SamplerState> {
    fn other<T: PartialEq>(own: T, [one, another]: [T; 2]) -> T {
        if own == one { another } else { one }
    }
    let filter = other(own.filter, [Filter::Nearest, Filter::Linear]);
    let all = [
        SamplerState { model: ColourModel::RgbIdentity, ..own },
        SamplerState { model: other(own.model, [ColourModel::Bt601, ColourModel::Bt709]), ..own },
        SamplerState { range: other(own.range, [Range::Narrow, Range::Full]), ..own },
        SamplerState { swap_chroma: !own.swap_chroma, ..own },
        SamplerState { siting: own.siting.map(|siting| other(siting, [Siting::Cosited, Siting::Midpoint])), ..own },
        SamplerState { filter, chroma_filter: filter, ..own },
    ];
    all.into_iter().filter(move |state| *state != own)
}

impl Program {
    /// A shader object's creation flags, and the stage that follows it.
    pub fn shader_object_flags(&self, stage: Stage) -> (vk::ShaderCreateFlagsEXT, vk::ShaderStageFlags) {
        use Stage::{Fragment, Geometry, Mesh, Task, TessControl, TessEvaluation, Vertex};
        let order = [Vertex, TessControl, TessEvaluation, Geometry, Task, Mesh, Fragment];
        let next = order.into_iter().skip_while(|&other| other != stage).skip(1).find(|&other| self.has(other));
        let is_first_mesh = stage == Mesh && !self.has(Task);
        let flags = is_first_mesh.then_some(vk::ShaderCreateFlagsEXT::NO_TASK_SHADER);
        (flags.unwrap_or_default(), next.map(Into::into).unwrap_or_default())
    }
}

impl ShaderStage {
    fn declares_set(&self, set: u32) -> bool {
        let wanted = [Decoration::DescriptorSet as u32, set];
        Words::parse(&self.spirv).is_ok_and(|words| {
            let decorations = words.instructions().filter(|instruction| instruction.op() == Some(Op::Decorate));
            decorations.map(|it| it.operands().get(1..) == Some(&wanted[..])).contains(&true)
        })
    }
}
