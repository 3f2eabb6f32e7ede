//! The `pNext` chain with which device features are queried and enabled.

use std::collections::BTreeSet;

use ash::vk;

use chromacheck_core::request::features::{FeatureGroup, GROUPS};

/// The feature structures that a device knows, linked behind `VkPhysicalDeviceFeatures2`.
pub struct FeatureChain {
    /// Each structure is stored as `u64`s, for its alignment.
    structures: Vec<(&'static FeatureGroup, Vec<u64>)>,
}

impl FeatureChain {
    /// Every feature is off. The device must have Vulkan 1.1.
    pub fn new(device_has: impl Fn(&str) -> bool) -> Self {
        let known = GROUPS.iter().filter(|group| group.providers.iter().any(|provider| device_has(provider)));
        Self { structures: known.map(|group| (group, vec![0; group.bytes.div_ceil(8)])).collect() }
    }

    pub fn head(&mut self) -> &mut vk::PhysicalDeviceFeatures2<'_> {
        let mut next = std::ptr::null_mut::<vk::BaseOutStructure>();
        for (group, words) in self.structures.iter_mut().rev() {
            let header = vk::BaseOutStructure { s_type: group.structure_type, p_next: next, ..Default::default() };
            next = words.as_mut_ptr().cast();
            // SAFETY: every structure begins with this header, and its words are large and aligned enough.
            unsafe { next.write(header) };
        }
        // SAFETY: the first group is `VkPhysicalDeviceFeatures2`, for which zeros are valid.
        unsafe { next.cast::<vk::PhysicalDeviceFeatures2>().as_mut() }.expect("Vulkan 1.1 provides the core features")
    }

    pub fn switched_on(&mut self) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        self.visit(|name, value| names.extend((*value == vk::TRUE).then(|| name.to_owned())));
        names
    }

    pub fn switch_on(&mut self, names: &BTreeSet<String>) {
        self.visit(|name, value| *value = names.contains(name).into());
    }

    fn visit(&mut self, mut visitor: impl FnMut(&str, &mut vk::Bool32)) {
        for (group, words) in &mut self.structures {
            let values: &mut [vk::Bool32] = bytemuck::cast_slice_mut(words);
            for (name, offset) in &group.members {
                visitor(name, &mut values[offset / size_of::<vk::Bool32>()]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_sets_its_own_member_and_no_other() {
        let mut chain = FeatureChain::new(|name| name == "VK_VERSION_1_1");
        chain.switch_on(&["shaderInt64", "samplerYcbcrConversion", "meshShader"].map(String::from).into());
        let core = chain.head().features;
        assert_eq!((core.shader_int64, core.shader_int16, core.robust_buffer_access), (1, 0, 0));
        assert_eq!(chain.switched_on(), ["shaderInt64", "samplerYcbcrConversion"].map(String::from).into());
    }
}
