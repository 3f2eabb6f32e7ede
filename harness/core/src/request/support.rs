//! Checks a request against a `DeviceInfo`, and says in plain words what the device lacks. No driver is called.

use ash::vk::{self, FormatFeatureFlags as Feature};

use super::{
    Api, DeviceInfo, ImageLimits, Launch, Needs, PipelinePath, RenderRequest, Resource, TextureShape, Tiling, Video,
    VideoSetup, features,
};
use crate::frame::{Format, Packing};
use crate::model::{DescriptorKind, DescriptorModel, Filter, Siting, Stage};

/// A format feature, and what it is needed for.
pub type FormatNeed = (Feature, &'static str);

impl VideoSetup {
    /// What the format must offer for the image alone.
    pub fn image_needs(&self) -> Vec<FormatNeed> {
        wanted([
            (true, (Feature::SAMPLED_IMAGE, "sampling")),
            (self.tiling == Tiling::Optimal, (Feature::TRANSFER_DST, "uploads")),
            (self.disjoint, (Feature::DISJOINT, "disjoint planes")),
        ])
    }

    /// What the format must offer for the conversion and its sampler.
    pub fn conversion_needs(&self) -> Vec<FormatNeed> {
        let state = &self.sampler;
        let sited = |siting| (0..2).any(|axis| self.format.halved()[axis] && state.siting[axis] == siting);
        let linear_chroma = Feature::SAMPLED_IMAGE_YCBCR_CONVERSION_LINEAR_FILTER;
        let separate = Feature::SAMPLED_IMAGE_YCBCR_CONVERSION_SEPARATE_RECONSTRUCTION_FILTER;
        let forceable = Feature::SAMPLED_IMAGE_YCBCR_CONVERSION_CHROMA_RECONSTRUCTION_EXPLICIT_FORCEABLE;
        wanted([
            (sited(Siting::Cosited), (Siting::Cosited.into(), "cosited chroma")),
            (sited(Siting::Midpoint), (Siting::Midpoint.into(), "midpoint chroma")),
            (state.filter == Filter::Linear, (Feature::SAMPLED_IMAGE_FILTER_LINEAR, "linear filtering")),
            (state.chroma_filter == Filter::Linear, (linear_chroma, "a linear chroma filter")),
            (state.chroma_filter != state.filter, (separate, "a chroma filter that differs from the sampler's")),
            (state.force_explicit, (forceable, "forced explicit reconstruction")),
        ])
    }

    /// What the format of a view of this plane must offer.
    pub fn plane_needs(&self, plane: u32) -> Vec<FormatNeed> {
        let linear = self.plane_filter(plane) == Filter::Linear;
        wanted([
            (true, (Feature::SAMPLED_IMAGE, "sampling")),
            (linear, (Feature::SAMPLED_IMAGE_FILTER_LINEAR, "linear filtering")),
        ])
    }

    /// The format's name for messages. The tiling is mentioned only if it is linear.
    fn subject(&self) -> String {
        match self.tiling {
            Tiling::Optimal => self.format.to_string(),
            Tiling::Linear => format!("{} with linear tiling", self.format),
        }
    }
}

fn wanted<T>(candidates: impl IntoIterator<Item = (bool, T)>) -> Vec<T> {
    candidates.into_iter().filter_map(|(wanted, item)| wanted.then_some(item)).collect()
}

impl Format {
    /// The two-plane 4:4:4 formats came with an extension of their own.
    pub fn is_two_plane_444(self) -> bool {
        self.packing() == Packing::TwoPlanes && self.halved() == [false; 2]
    }
}

impl Stage {
    /// The device features that this stage requires.
    pub fn features(self) -> &'static [&'static str] {
        match self {
            Self::Fragment | Self::Vertex | Self::Compute => &[],
            Self::Geometry => &["geometryShader"],
            Self::TessControl | Self::TessEvaluation => &["tessellationShader"],
            Self::Task => &["meshShader", "taskShader"],
            Self::Mesh => &["meshShader"],
            _ => &["rayTracingPipeline", "accelerationStructure", "bufferDeviceAddress"],
        }
    }
}

impl DescriptorModel {
    /// The extensions and features that this descriptor model requires.
    pub fn requirements(self) -> &'static [&'static str] {
        match self {
            Self::Sets | Self::Template => &[],
            Self::Push => &["VK_KHR_push_descriptor"],
            Self::Buffer => &["VK_EXT_descriptor_buffer", "descriptorBuffer", "bufferDeviceAddress"],
        }
    }
}

impl Resource {
    /// The device features that this resource requires.
    pub fn features(&self) -> &'static [&'static str] {
        match self {
            Self::Video(video) if video.setup.sampler.misuse.anisotropy > 0 => {
                &["samplerYcbcrConversion", "samplerAnisotropy"]
            }
            Self::Video(_) | Self::Plane(..) => &["samplerYcbcrConversion"],
            Self::Scene => &["accelerationStructure", "bufferDeviceAddress"],
            Self::Texture(texture) if texture.shape == TextureShape::CubeArray => &["imageCubeArray"],
            Self::Texture(_) | Self::Buffer(_) | Self::Target | Self::TargetBuffer(_) => &[],
        }
    }
}

impl DeviceInfo {
    /// Whether the renderer's device has this feature, extension, core version or property.
    pub fn has(&self, name: &str) -> bool {
        self.features.contains(name) || self.extensions.contains(name) || self.properties.contains(name)
    }

    /// Why the device cannot sample this video through a conversion.
    pub fn lacks(&self, setup: &VideoSetup) -> Option<String> {
        if self.api == Api::Gles {
            return self.lacks_external_image(setup);
        }
        self.lacks_image(setup, false, 1 + u32::from(setup.arrayed)).or_else(|| self.lacks_conversion(setup))
    }

    /// Why the device cannot sample each plane of this video through a view of its own.
    pub fn lacks_plane_views(&self, setup: &VideoSetup) -> Option<String> {
        let mut planes = 0..setup.format.plane_count() as u32;
        let image = self.lacks_image(setup, true, 1 + u32::from(setup.arrayed));
        image.or_else(|| planes.find_map(|plane| self.lacks_plane(setup, plane)))
    }

    pub fn lacks_needs(&self, needs: &Needs) -> Option<String> {
        let missing = needs.extensions.iter().chain(&needs.features).find(|name| !self.has(name))?;
        Some(match features::extensions().chain(features::names()).any(|known| known == missing) {
            true => format!("the device lacks {missing}"),
            false => format!("{missing} is not among the extensions and features that chromacheck can enable"),
        })
    }

    pub fn lacks_stage(&self, stage: Stage) -> Option<String> {
        self.first_missing(stage.features()).map(|name| format!("the device lacks {stage} shaders ({name})"))
    }

    pub fn lacks_descriptors(&self, model: DescriptorModel) -> Option<String> {
        self.first_missing(model.requirements()).map(|name| format!("the device lacks {name}"))
    }

    pub fn lacks_pipeline(&self, path: PipelinePath) -> Option<String> {
        self.first_missing(path.requirements()).map(|name| format!("the device lacks {name}"))
    }

    /// The first thing that the device lacks for a whole request, limits included.
    pub fn lacks_for(&self, request: &RenderRequest) -> Option<String> {
        let stages = &request.program.stages;
        (stages.iter().find_map(|shader| self.lacks_stage(shader.stage)))
            .or_else(|| self.lacks_needs(&request.program.needs))
            .or_else(|| self.lacks_descriptors(request.descriptors))
            .or_else(|| request.pipeline.misfit(&request.program.launch))
            .or_else(|| self.lacks_pipeline(request.pipeline))
            .or_else(|| request.resources().find_map(|resource| self.lacks_resource(request, resource)))
            .or_else(|| stages.iter().find_map(|shader| self.lacks_for_module(shader)))
            .or_else(|| self.exceeded_limit(request))
    }

    pub fn reconstructs_explicitly(&self, setup: &VideoSetup) -> bool {
        let always = Feature::SAMPLED_IMAGE_YCBCR_CONVERSION_CHROMA_RECONSTRUCTION_EXPLICIT;
        setup.sampler.force_explicit || self.video_features(setup).contains(always)
    }

    /// The siting to pass to the driver. Where an axis is not halved it means nothing, and any supported one will do.
    pub fn siting_for(&self, setup: &VideoSetup) -> [Siting; 2] {
        let offered = self.video_features(setup);
        setup.sampler.siting.map(|siting| match siting {
            _ if offered.contains(siting.into()) => siting,
            Siting::Cosited => Siting::Midpoint,
            Siting::Midpoint => Siting::Cosited,
        })
    }

    /// How many descriptors one combined image sampler of this video takes.
    pub fn descriptor_count(&self, setup: &VideoSetup) -> u32 {
        self.image_limits(setup, false).map_or(1, |limits| limits.descriptors.max(1))
    }

    fn first_missing(&self, names: &[&'static str]) -> Option<&'static str> {
        names.iter().copied().find(|name| !self.has(name))
    }

    fn format_features(&self, vk_format: i32, tiling: Tiling) -> Feature {
        Feature::from_raw(self.formats.get(&vk_format).map_or(0, |format| format.with(tiling).features))
    }

    fn video_features(&self, setup: &VideoSetup) -> Feature {
        self.format_features(setup.format.vk_format(), setup.tiling)
    }

    fn image_limits(&self, setup: &VideoSetup, plane_views: bool) -> Option<&ImageLimits> {
        let images = &self.formats.get(&setup.format.vk_format())?.with(setup.tiling).images;
        images.iter().find(|limits| limits.flags == setup.image_flags(plane_views).as_raw())
    }

    fn lacks_resource(&self, request: &RenderRequest, resource: &Resource) -> Option<String> {
        let image =
            |video: &Video| self.lacks_image(&video.setup, request.views_planes_of(video), video.layers.len() as u32);
        match resource {
            Resource::Video(video) => image(video).or_else(|| self.lacks_conversion(&video.setup)),
            Resource::Plane(video, plane) => image(video).or_else(|| self.lacks_plane(&video.setup, *plane)),
            _ => self.first_missing(resource.features()).map(|name| format!("the device lacks {name}")),
        }
    }

    fn lacks_image(&self, setup: &VideoSetup, plane_views: bool, layers: u32) -> Option<String> {
        let VideoSetup { format, size, .. } = *setup;
        if !self.ycbcr_conversion {
            return Some("the device lacks YCbCr conversion (samplerYcbcrConversion)".to_owned());
        }
        if format.plane_count() == 1 && (setup.disjoint || plane_views) {
            return Some(format!("{format} is packed: it has no planes to bind or view apart"));
        }
        if [size.width, size.height].iter().zip(format.halved()).any(|(side, halved)| halved && side % 2 == 1) {
            return Some(format!("{format} cannot have the odd size {size}"));
        }
        let missing = || self.first_missing(&setup.source_requirements());
        if let Some(lack) = setup.source_misfit().or_else(|| missing().map(|name| format!("the device lacks {name}"))) {
            return Some(lack);
        }
        let offered = self.video_features(setup);
        let enabled = !format.is_two_plane_444() || self.has("ycbcr2plane444Formats") || self.has("VK_VERSION_1_3");
        if !enabled || !offered.contains(Feature::SAMPLED_IMAGE) {
            return Some(format!("the device lacks the format {} ({})", setup.subject(), format.vk_name()));
        }
        first_unmet(offered, &setup.image_needs(), || setup.subject()).or_else(|| {
            let lack = match self.image_limits(setup, plane_views) {
                None if plane_views => "plane views".to_owned(),
                None if setup.disjoint => "disjoint images".to_owned(),
                None => "images".to_owned(),
                Some(limits) if layers > limits.layers && limits.layers == 1 => "image arrays".to_owned(),
                Some(limits) if layers > limits.layers => format!("arrays of more than {} images", limits.layers),
                Some(ImageLimits { size: [width, height], .. }) if size.width > *width || size.height > *height => {
                    format!("images larger than {width}x{height}")
                }
                Some(_) => return None,
            };
            Some(format!("the device lacks {lack} for {}", setup.subject()))
        })
    }

    fn lacks_conversion(&self, setup: &VideoSetup) -> Option<String> {
        let offered = self.video_features(setup);
        if !offered.intersects(Feature::COSITED_CHROMA_SAMPLES | Feature::MIDPOINT_CHROMA_SAMPLES) {
            return Some(format!(
                "the device lacks a YCbCr conversion for {} (VK_FORMAT_FEATURE_COSITED_CHROMA_SAMPLES_BIT or \
                 VK_FORMAT_FEATURE_MIDPOINT_CHROMA_SAMPLES_BIT)",
                setup.subject()
            ));
        }
        if setup.sampler.misuse.anisotropy > 0 && !self.has("samplerAnisotropy") {
            return Some("the device lacks samplerAnisotropy".to_owned());
        }
        first_unmet(offered, &setup.conversion_needs(), || setup.subject())
    }

    fn lacks_plane(&self, setup: &VideoSetup, plane: u32) -> Option<String> {
        let Some(layout) = setup.format.planes(setup.size).get(plane as usize).copied() else {
            return Some(format!("{} has no plane {plane}", setup.format));
        };
        let name = vk::Format::from_raw(layout.vk_view_format);
        let subject = || format!("VK_FORMAT_{name:?}, a plane of {}", setup.subject());
        first_unmet(self.format_features(layout.vk_view_format, setup.tiling), &setup.plane_needs(plane), subject)
    }

    fn exceeded_limit(&self, request: &RenderRequest) -> Option<String> {
        let limits = &self.limits;
        let pushed_set = request.pushed_set();
        let pushed = request.bindings.iter().filter(|binding| Some(binding.slot.set) == pushed_set);
        let uniforms = request.bindings.iter().filter(|binding| binding.kind == DescriptorKind::UniformBuffer);
        let uniform_bytes = uniforms.flat_map(|binding| &binding.elements).map(|element| match element {
            Resource::Buffer(bytes) => bytes.len(),
            _ => 0,
        });
        let mut uses = vec![
            ("pixels across the target", request.target.width as usize, limits.target_size[0]),
            ("pixels down the target", request.target.height as usize, limits.target_size[1]),
            ("descriptor sets", request.set_count() as usize, limits.descriptor_sets),
            ("push descriptors", pushed.map(|binding| binding.elements.len()).sum(), limits.push_descriptors),
            ("bytes of push constants", request.push_constants.len(), limits.push_constant_bytes),
            ("bytes in a uniform buffer", uniform_bytes.max().unwrap_or(0), limits.uniform_buffer_bytes),
        ];
        let target_bytes = request.target_buffer().map(|buffer| buffer.bytes(request.target));
        uses.extend(target_bytes.map(|bytes| ("bytes in a storage buffer", bytes, limits.storage_buffer_bytes)));
        match &request.program.launch {
            Launch::Draw { attributes, .. } => {
                uses.extend(
                    attributes
                        .iter()
                        .map(|it| ("vertex attributes", it.location as usize + 1, limits.vertex_attributes)),
                );
            }
            Launch::Dispatch { groups } => {
                uses.extend((0..3).map(|axis| ("workgroups", groups[axis] as usize, limits.dispatch_groups[axis])));
            }
            Launch::MeshTasks { groups } => {
                uses.push(("mesh workgroups", groups.iter().map(|&n| n as usize).product(), limits.mesh_groups));
            }
            Launch::TraceRays => {}
        }
        let (what, used, limit) = uses.into_iter().find(|(_, used, limit)| *used > *limit as usize)?;
        Some(format!("the device allows {limit} {what}, and the test needs {used}"))
    }
}

fn first_unmet(offered: Feature, needs: &[FormatNeed], subject: impl Fn() -> String) -> Option<String> {
    let (feature, purpose) = needs.iter().find(|(feature, _)| !offered.contains(*feature))?;
    Some(format!("the device lacks {purpose} for {} (VK_FORMAT_FEATURE_{feature:?}_BIT)", subject()))
}
