//! What the validation layers say about the invalid use that a request makes on purpose.

use std::collections::BTreeSet;

use super::{Binding, HostMistake, Launch, RenderRequest, Resource, Video};
use crate::model::words::Word;
use crate::model::{AddressMode, DescriptorKind, DescriptorModel, SamplerMisuse, SamplerState};

/// A conversion's sampler clamps to the edge, and has no anisotropy.
pub const SAMPLER_STATE_RULE: &str = "VUID-VkSamplerCreateInfo-addressModeU-01646";

/// The VUID of each rule for the host that a test can break.
pub fn host_rules() -> impl Iterator<Item = &'static str> {
    HostMistake::ALL.iter().map(|mistake| mistake.vuid()).chain([SAMPLER_STATE_RULE])
}

impl SamplerState {
    /// The VUID of each rule that this state breaks, and how.
    pub fn broken_rules(self) -> Vec<(&'static str, String)> {
        let SamplerMisuse { address_mode, anisotropy, .. } = self.misuse;
        let forbidden = [
            (address_mode != AddressMode::ClampToEdge).then(|| format!("the address mode {address_mode}")),
            (anisotropy > 0).then(|| "anisotropy".to_owned()),
        ];
        let forbidden = forbidden.into_iter().flatten().reduce(|one, other| format!("{one} and {other}"));
        let state = forbidden.map(|it| (SAMPLER_STATE_RULE, format!("a sampler with a conversion cannot have {it}")));
        let differs = "the image view's conversion is not defined as the sampler's is";
        let view = (self.of_view() != self).then(|| (HostMistake::ViewWithoutConversion.vuid(), differs.to_owned()));
        state.into_iter().chain(view).collect()
    }
}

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
        let (mistake, state) = (video.setup.mistake, video.setup.sampler);
        ids.extend(state.broken_rules().into_iter().map(|(vuid, _)| vuid));
        if mistake.is_none() && state.of_view() == state {
            return ids;
        }
        ids.extend(mistake.map(HostMistake::vuid));
        ids.extend(match mistake {
            Some(HostMistake::MutableSampler) => Some("VUID-VkDescriptorImageInfo-sampler-01564"),
            Some(HostMistake::ViewWithoutConversion) => Some("VUID-VkImageViewCreateInfo-format-06415"),
            Some(HostMistake::SamplerWithoutConversion) | None => None,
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
