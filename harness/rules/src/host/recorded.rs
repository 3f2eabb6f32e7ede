//! The rules for the host that decide a video's colour, held against what a program really passed.

use ash::vk::{self, FormatFeatureFlags as Feature};
use itertools::Itertools;

use chromacheck_core::model::words::Word;
use chromacheck_core::model::{DescriptorModel, Slot};

use super::draws::{Conversion, Descriptor, DrawState, Role, Sampler, View};
use super::rule::{self, HostRule};
use super::words::{self, SWAPPED, object};
use crate::breach::Breach;

const CREATE_CONVERSION: &str = "vkCreateSamplerYcbcrConversion";
const CREATE_SAMPLER: &str = "vkCreateSampler";
const CREATE_VIEW: &str = "vkCreateImageView";
const CREATE_LAYOUT: &str = "vkCreateDescriptorSetLayout";
/// That view and sampler have the same conversion, where no rule of a descriptor write says so.
const SAME_IN_SHADER: &str = "VUID-RuntimeSpirv-OpTypeSampledImage-12208";
const LINEAR: i32 = vk::Filter::LINEAR.as_raw();

struct Checker<'a> {
    draw: &'a DrawState,
    has_feature: Option<bool>,
    breaches: Vec<Breach>,
}

/// `has_feature` says whether `samplerYcbcrConversion` is enabled, if that is known. `descriptors` are those that the
/// shader reads.
pub fn check<'a>(
    draw: &DrawState,
    has_feature: Option<bool>,
    descriptors: impl Iterator<Item = &'a Descriptor>,
) -> Vec<Breach> {
    let mut checker = Checker { draw, has_feature, breaches: Vec::new() };
    for descriptor in descriptors {
        checker.descriptor(descriptor);
        descriptor.view.iter().for_each(|view| checker.view(view));
        descriptor.sampler.iter().for_each(|sampler| checker.sampler(sampler, descriptor.view.as_ref()));
    }
    checker.breaches.into_iter().unique().collect()
}

/// A view is known by its image's name if it has none of its own.
fn view_name(view: &View) -> String {
    match view.image.as_ref().filter(|image| view.name.is_none() && image.name.is_some()) {
        Some(image) => format!("the view of {}", object("image", &image.name)),
        None => object("view", &view.name),
    }
}

/// The specification's potential format features: those of any tiling.
fn potential_features(conversion: &Conversion) -> Option<Feature> {
    conversion.features.map(|it| Feature::from_raw(it.optimal | it.linear | it.modifiers))
}

impl Checker<'_> {
    fn add(&mut self, vuid: impl ToString, (call, object): (&str, &str), explanation: impl ToString, fix: &str) {
        let (call, fix) = (Some(format!("{call}, for {object}")), Some(fix.to_owned()));
        self.breaches.push(Breach { call, fix, ..Breach::new(vuid, explanation) });
    }

    /// A rule of every draw and dispatch is numbered under the command's core name.
    fn of_command(&self, rule: &str) -> String {
        let command = self.draw.command.as_str();
        let core =
            command.strip_suffix("KHR").filter(|_| !command.contains("TraceRays")).or(command.strip_suffix("AMD"));
        format!("VUID-{}-{rule}", core.unwrap_or(command))
    }

    fn layout_name(&self, slot: Slot) -> String {
        let binding = self.draw.layout.iter().find(|binding| binding.slot.set == slot.set);
        object("set layout", binding.map_or(&None, |binding| &binding.name))
    }

    fn descriptor(&mut self, descriptor: &Descriptor) {
        let Descriptor { slot, call, view, sampler, .. } = descriptor;
        let of_sampler = sampler.as_ref().and_then(|sampler| sampler.conversion.as_ref());
        let (layout, combine) = (self.layout_name(*slot), "bind the video as one combined image sampler");
        if !descriptor.layouts_agree {
            self.add(
                self.of_command("None-08600"),
                (&self.draw.command, &object("pipeline", &self.draw.pipeline)),
                format!("the pipeline's layout and the bound set's do not have the same conversion at {slot}"),
                "the conversion is compiled into a pipeline, so build one for each layout",
            );
        }
        match (vk::DescriptorType::from_raw(descriptor.kind), view) {
            (vk::DescriptorType::COMBINED_IMAGE_SAMPLER, Some(view)) => self.combined(descriptor, view),
            (vk::DescriptorType::SAMPLED_IMAGE, Some(view)) if view.conversion.is_some() => self.add(
                HostRule::NoSampledImage,
                (call, &view_name(view)),
                format!("the sampled-image descriptor at {slot} gets a view with a conversion"),
                combine,
            ),
            (vk::DescriptorType::SAMPLER, _) if of_sampler.is_some() && descriptor.immutable => self.add(
                HostRule::NoSamplerBinding,
                (CREATE_LAYOUT, &layout),
                format!("the sampler binding {slot} has an immutable sampler with a conversion"),
                combine,
            ),
            _ => {}
        }
    }

    fn combined(&mut self, descriptor: &Descriptor, view: &View) {
        let Descriptor { slot, call, sampler, .. } = descriptor;
        let of_sampler = sampler.as_ref().and_then(|sampler| sampler.conversion.as_ref());
        let sampler = object("sampler", sampler.as_ref().map_or(&None, |sampler| &sampler.name));
        let (layout, viewed) = (self.layout_name(*slot), view_name(view));
        let mutable = HostRule::ImmutableSampler;
        let differs = match descriptor.model {
            DescriptorModel::Buffer => SAME_IN_SHADER,
            _ => HostRule::SameConversion.name(),
        };
        let same = "chain one conversion to both the view and the sampler";
        if view.conversion.is_some() && !descriptor.immutable {
            let elsewhere = self.draw.layout.iter().filter(|it| it.converts).map(|it| it.slot).join(", ");
            let place =
                if elsewhere.is_empty() { String::new() } else { format!(": the layout has one on {elsewhere}") };
            self.add(
                mutable,
                (CREATE_LAYOUT, &layout),
                format!("the video at {slot} has no immutable sampler{place}"),
                &format!(
                    "give the binding {slot} the conversion's sampler in pImmutableSamplers, and rebuild the pipeline"
                ),
            );
        }
        match (&view.conversion, of_sampler) {
            (Some(_), None) if descriptor.immutable => {
                let explanation = format!("the sampler at {slot} lacks the conversion that {viewed} has");
                self.add(mutable, (CREATE_SAMPLER, &sampler), explanation, same);
            }
            (None, Some(_)) if view.role == Role::Video => {
                let explanation = format!("the view at {slot} lacks the conversion that {sampler} has");
                self.add(differs, (CREATE_VIEW, &viewed), explanation, same);
            }
            (None, Some(_)) => self.add(
                if descriptor.immutable { differs } else { SAME_IN_SHADER },
                (call, &viewed),
                format!(
                    "{slot} has a conversion in its sampler, and gets a view of {}",
                    words::format_name(view.format)
                ),
                "an ordinary texture needs a binding with an ordinary sampler",
            ),
            (Some(own), Some(other)) if own.definition != other.definition => {
                let (own, other) = (&own.definition, &other.definition);
                let (own, other) = (words::difference(own, other), words::difference(other, own));
                let explanation =
                    format!("the conversions at {slot} differ: {viewed} has {own}, and {sampler} has {other}");
                self.add(differs, (call, &viewed), explanation, same);
            }
            _ => {}
        }
    }

    fn view(&mut self, view: &View) {
        let (name, format) = (view_name(view), words::format_name(view.format));
        let Some(conversion) = &view.conversion else {
            if view.role == Role::Video {
                self.add(
                    HostRule::ViewHasConversion,
                    (CREATE_VIEW, &name),
                    format!("a view of the whole {format} image has no conversion"),
                    "chain a VkSamplerYcbcrConversionInfo, or view each plane by itself and convert in the shader",
                );
            }
            return;
        };
        if conversion.definition.format != view.format {
            self.add(
                "VUID-VkImageViewCreateInfo-pNext-06658",
                (CREATE_VIEW, &name),
                format!(
                    "the view is {format}, and its conversion is for {}",
                    words::format_name(conversion.definition.format)
                ),
                "make a conversion, a sampler and a pipeline for each format",
            );
        }
        if view.components != [0; 4] {
            self.add(
                "VUID-VkImageViewCreateInfo-pNext-01970",
                (CREATE_VIEW, &name),
                "a view with a conversion has a swizzle of its own",
                "put the swizzle in the conversion",
            );
        }
        self.conversion(conversion);
    }

    fn sampler(&mut self, sampler: &Sampler, view: Option<&View>) {
        let Some(conversion) = &sampler.conversion else { return };
        self.conversion(conversion);
        let (it, name) = (sampler.definition, object("sampler", &sampler.name));
        let modes = it.address_modes.map(vk::SamplerAddressMode::from_raw).into_iter().zip(['U', 'V', 'W']);
        let modes = modes.filter(|(mode, _)| *mode != vk::SamplerAddressMode::CLAMP_TO_EDGE);
        let wrapping = modes.map(|(mode, axis)| format!("addressMode{axis} = {mode:?}")).collect();
        let call = Some(format!("{CREATE_SAMPLER}, for {name}"));
        let breach = rule::of_sampler(wrapping, it.anisotropy.is_some(), it.unnormalized);
        self.breaches.extend(breach.map(|breach| Breach { call, ..breach }));
        if it.reduction != 0 {
            self.add(
                "VUID-VkSamplerCreateInfo-None-01647",
                (CREATE_SAMPLER, &name),
                "a sampler with a conversion takes a minimum or a maximum",
                "leave the reduction mode out",
            );
        }
        let (Some(features), Some(potential)) = (conversion.features, potential_features(conversion)) else { return };
        let (filters, format) = ([it.min_filter, it.mag_filter], words::format_name(conversion.definition.format));
        if filters != [conversion.definition.chroma_filter; 2]
            && !potential.contains(Feature::SAMPLED_IMAGE_YCBCR_CONVERSION_SEPARATE_RECONSTRUCTION_FILTER)
        {
            self.add(
                "VUID-VkSamplerCreateInfo-minFilter-01645",
                (CREATE_SAMPLER, &name),
                format!(
                    "the sampler's filters differ from the chroma filter, which the device does not allow for {format}"
                ),
                "give minFilter, magFilter and chromaFilter one value",
            );
        }
        let own = match view.and_then(|view| view.image.as_ref()).map(|image| vk::ImageTiling::from_raw(image.tiling)) {
            Some(vk::ImageTiling::OPTIMAL) => Feature::from_raw(features.optimal),
            Some(vk::ImageTiling::LINEAR) => Feature::from_raw(features.linear),
            _ => potential,
        };
        let is_its_format = view.is_some_and(|view| view.format == conversion.definition.format);
        if is_its_format && filters.contains(&LINEAR) && !own.contains(Feature::SAMPLED_IMAGE_FILTER_LINEAR) {
            self.add(
                self.of_command("magFilter-04553"),
                (CREATE_SAMPLER, &name),
                format!("the device has no linear filter for {format} with this tiling"),
                "use VK_FILTER_NEAREST where the format lacks SAMPLED_IMAGE_FILTER_LINEAR",
            );
        }
    }

    fn conversion(&mut self, conversion: &Conversion) {
        let (it, name) = (conversion.definition, object("conversion", &conversion.name));
        if self.has_feature == Some(false) {
            self.add(
                "VUID-vkCreateSamplerYcbcrConversion-None-01648",
                (CREATE_CONVERSION, &name),
                "the device was made without the feature samplerYcbcrConversion",
                "enable it in the VkPhysicalDeviceVulkan11Features that vkCreateDevice gets",
            );
        }
        let mut add = |rule: &str, explanation: String, fix: &str| {
            let vuid = format!("VUID-VkSamplerYcbcrConversionCreateInfo-{rule}");
            self.add(vuid, (CREATE_CONVERSION, &name), explanation, fix);
        };
        let (format, halved) =
            (words::format_name(it.format), words::format(it.format).map_or([false; 2], |it| it.halved()));
        let [red, green, blue, alpha] = it.components;
        let [zero, one] = [vk::ComponentSwizzle::ZERO, vk::ComponentSwizzle::ONE].map(|it| it.as_raw());
        let swizzles = [
            (green != 0, "02581"),
            (![0, zero, one].contains(&alpha), "02582"),
            (![0, SWAPPED[0]].contains(&red), "02583"),
            (![0, SWAPPED[2]].contains(&blue), "02584"),
            ((red == 0) != (blue == 0), "02585"),
        ];
        if let Some((_, number)) = swizzles.iter().find(|(is_broken, _)| halved[0] && *is_broken) {
            let explanation = format!("the conversion's swizzle is not one that {format} allows");
            add(&format!("components-{number}"), explanation, "leave it as the identity, or exchange R and B");
        }

        let Some(offered) = potential_features(conversion) else { return };
        if !offered.intersects(Feature::COSITED_CHROMA_SAMPLES | Feature::MIDPOINT_CHROMA_SAMPLES) {
            let fix = "use a format that has a chroma location among its features, or convert in the shader";
            return add("format-01650", format!("the device has no conversion for {format}"), fix);
        }
        let is_sited = |at: vk::ChromaLocation| (0..2).any(|axis| halved[axis] && it.siting[axis] == at.as_raw());
        let linear = Feature::SAMPLED_IMAGE_YCBCR_CONVERSION_LINEAR_FILTER;
        let forceable = Feature::SAMPLED_IMAGE_YCBCR_CONVERSION_CHROMA_RECONSTRUCTION_EXPLICIT_FORCEABLE;
        let (cosited, midpoint) = (is_sited(vk::ChromaLocation::COSITED_EVEN), is_sited(vk::ChromaLocation::MIDPOINT));
        for (is_asked, feature, rule, what, instead) in [
            (cosited, Feature::COSITED_CHROMA_SAMPLES, "xChromaOffset-01651", "cosited chroma", "midpoint"),
            (midpoint, Feature::MIDPOINT_CHROMA_SAMPLES, "xChromaOffset-01652", "midpoint chroma", "cosited"),
            (it.chroma_filter == LINEAR, linear, "chromaFilter-01657", "a linear chroma filter", "nearest"),
            (it.explicit, forceable, "forceExplicitReconstruction-01656", "explicit reconstruction", "the default"),
        ] {
            if is_asked && !offered.contains(feature) {
                add(
                    rule,
                    format!("the conversion asks for {what}, which the device lacks for {format}"),
                    &format!("ask for {instead} where the format lacks VK_FORMAT_FEATURE_{feature:?}_BIT"),
                );
            }
        }
    }
}
