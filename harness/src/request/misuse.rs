//! What the validation layers say about the invalid use that a request makes on purpose.

use std::collections::BTreeSet;

use super::{Binding, HostMistake, RenderRequest};
use crate::model::DescriptorKind;

impl RenderRequest {
    /// The ids of the validation messages that this request's host side may draw. Empty when it is valid.
    ///
    /// Which of them appear depends on the descriptor model and on the version of the layers.
    pub fn predicted_messages(&self) -> BTreeSet<&'static str> {
        self.bindings.iter().flat_map(predicted).copied().collect()
    }
}

fn predicted(binding: &Binding) -> impl Iterator<Item = &'static &'static str> {
    let for_kind: &[&str] = match binding.kind {
        DescriptorKind::SampledImage => &["VUID-VkWriteDescriptorSet-descriptorType-01946"],
        DescriptorKind::Sampler => &["VUID-VkDescriptorSetLayoutBinding-descriptorType-12215"],
        _ => &[],
    };
    binding.videos().flat_map(move |video| for_kind.iter().chain(video.setup.mistake.map_or(&[][..], for_mistake)))
}

fn for_mistake(mistake: HostMistake) -> &'static [&'static str] {
    match mistake {
        HostMistake::MutableSampler => &["VUID-VkWriteDescriptorSet-descriptorType-02738"],
        HostMistake::ViewWithoutConversion => {
            &["VUID-VkImageViewCreateInfo-format-06415", "VUID-VkWriteDescriptorSet-descriptorType-01948"]
        }
        HostMistake::SamplerWithoutConversion => &["VUID-VkWriteDescriptorSet-descriptorType-01948"],
    }
}
