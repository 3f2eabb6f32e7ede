//! What the validation layers say about the invalid use that a request makes on purpose.

use std::collections::BTreeSet;

use super::{Binding, HostMistake, Launch, RenderRequest, Resource, Video};
use crate::model::{DescriptorKind, DescriptorModel};

impl RenderRequest {
    /// The ids of the validation messages that this request's API calls may trigger. Empty when they are valid.
    ///
    /// None of them is certain: which appear depends on the descriptor model and on the version of the layers.
    pub fn predicted_messages(&self) -> BTreeSet<&'static str> {
        let mut ids = BTreeSet::new();
        for binding in &self.bindings {
            ids.extend(binding.videos().flat_map(|video| self.for_video(binding, video)));
            if binding.has_immutable_samplers() && mixes_samplers(binding) {
                ids.insert("VUID-VkDescriptorSetLayoutBinding-descriptorType-12200");
            }
        }
        ids
    }

    fn for_video(&self, binding: &Binding, video: &Video) -> Vec<&'static str> {
        let mut ids = match binding.kind {
            DescriptorKind::SampledImage => vec!["VUID-VkWriteDescriptorSet-descriptorType-01946"],
            DescriptorKind::Sampler => vec!["VUID-VkDescriptorSetLayoutBinding-descriptorType-12215"],
            _ => Vec::new(),
        };
        let Some(mistake) = video.setup.mistake else { return ids };
        ids.push(mistake.vuid());
        ids.extend(match mistake {
            HostMistake::MutableSampler => Some("VUID-VkDescriptorImageInfo-sampler-01564"),
            HostMistake::ViewWithoutConversion => Some("VUID-VkImageViewCreateInfo-format-06415"),
            HostMistake::SamplerWithoutConversion => None,
        });
        ids.push(match (self.descriptors, &self.program.launch) {
            (DescriptorModel::Buffer, _) => "VUID-vkGetDescriptorEXT-dataSize-08125",
            // The layers report the invalid descriptor again at the draw, dispatch or trace.
            (_, Launch::Draw { .. }) => "VUID-vkCmdDraw-None-08114",
            (_, Launch::Dispatch { .. }) => "VUID-vkCmdDispatch-None-08114",
            (_, Launch::MeshTasks { .. }) => "VUID-vkCmdDrawMeshTasksEXT-None-08114",
            (_, Launch::TraceRays) => "VUID-vkCmdTraceRaysKHR-None-08114",
        });
        ids
    }
}

/// Whether some of the binding's samplers convert and others do not.
fn mixes_samplers(binding: &Binding) -> bool {
    let converts = |element: &Resource| matches!(element, Resource::Video(video) if video.setup.mistake != Some(HostMistake::SamplerWithoutConversion));
    binding.elements.iter().any(converts) && !binding.elements.iter().all(converts)
}

impl HostMistake {
    /// The VUID that this mistake violates.
    pub fn vuid(self) -> &'static str {
        match self {
            Self::MutableSampler => "VUID-VkWriteDescriptorSet-descriptorType-02738",
            Self::ViewWithoutConversion | Self::SamplerWithoutConversion => {
                "VUID-VkWriteDescriptorSet-descriptorType-01948"
            }
        }
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::MutableSampler => "the conversion's sampler is not an immutable sampler of the layout",
            Self::ViewWithoutConversion => "the image view lacks the conversion that the sampler has",
            Self::SamplerWithoutConversion => "the sampler lacks the conversion that the image view has",
        }
    }
}
