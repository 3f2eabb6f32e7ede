//! The ways in which a test leaves the ordinary path: an uploaded frame, a whole pipeline and written descriptors.

use serde::{Deserialize, Serialize};

use chromacheck_core::request::{FrameSource, PipelinePath};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Detour {
    Source(FrameSource),
    Pipeline(PipelinePath),
    Template,
}

impl Detour {
    pub fn ordinary_words(self) -> &'static str {
        match self {
            Self::Source(_) => Self::Source(FrameSource::Upload).words(),
            Self::Pipeline(_) => Self::Pipeline(PipelinePath::Whole).words(),
            Self::Template => "with vkUpdateDescriptorSets",
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Source(FrameSource::Upload) => "when uploaded",
            Self::Source(FrameSource::Decode) => "when decoded",
            Self::Source(FrameSource::HostCopy) => "when copied by the host",
            Self::Source(FrameSource::Imported) => "when imported from another logical device",
            Self::Source(FrameSource::ImportedHost) => "when imported from a host pointer",
            Self::Source(FrameSource::PlaneCopy) => "when copied from another image",
            Self::Source(FrameSource::StorageWrite) => "when written by a compute shader",
            Self::Source(FrameSource::RegionCopy) => "when cropped from a larger image",
            Self::Source(FrameSource::CompatibleCopy) => "when copied from images of a compatible format",
            Self::Source(FrameSource::PlaneAlias) => "when written through images that alias its planes",
            Self::Source(FrameSource::PlaneOffsets) => "when its planes are bound at offsets in one allocation",
            Self::Source(FrameSource::PaddedDmaBuf) => "when its planes have offsets and padded rows",
            Self::Pipeline(PipelinePath::Whole) => "in a whole pipeline",
            Self::Pipeline(PipelinePath::Library) => "in fast-linked pipeline libraries",
            Self::Pipeline(PipelinePath::OptimisedLibrary) => "in pipeline libraries linked with optimisation",
            Self::Pipeline(PipelinePath::IndependentLibrary) => "in pipeline libraries with independent sets",
            Self::Pipeline(PipelinePath::ShaderObject) => "as a shader object",
            Self::Pipeline(PipelinePath::Cached) => "from a pipeline cache that holds other conversions",
            Self::Template => "with a descriptor update template",
        }
    }
}
