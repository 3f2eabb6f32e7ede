//! Conversions and samplers.

use super::driver::Driver;
use super::json::{Json, object};
use super::table::{Shared, Table, identity};
use super::vk::{self, Handle};

pub struct Conversion {
    pub identity: u64,
    format: i32,
    pub siting: [i32; 2],
    pub definition: Json,
}

pub struct Sampler {
    pub identity: u64,
    pub conversion: Option<Shared<Conversion>>,
    definition: Json,
}

#[derive(Default)]
pub struct Samplers {
    pub conversions: Table<Conversion>,
    pub samplers: Table<Sampler>,
    /// Whether any conversion has been made so far.
    pub has_conversion: bool,
}

impl Samplers {
    pub fn create_conversion(&mut self, info: &vk::SamplerYcbcrConversionCreateInfo, handle: Handle) {
        let definition = object! {
            format: info.format,
            model: info.ycbcr_model,
            range: info.ycbcr_range,
            components: components(info.components),
            siting: [info.x_chroma_offset, info.y_chroma_offset],
            chroma_filter: info.chroma_filter,
            explicit: info.force_explicit_reconstruction != 0,
        };
        let siting = [info.x_chroma_offset, info.y_chroma_offset];
        let conversion = Conversion { identity: identity(&definition.0), format: info.format, siting, definition };
        self.conversions.insert(handle, conversion);
        self.has_conversion = true;
    }

    pub fn chained_conversion(&self, chain: vk::Ptr<vk::BaseInStructure>) -> Option<Shared<Conversion>> {
        self.conversions.get(chain.find::<vk::SamplerYcbcrConversionInfo>()?.conversion)
    }

    pub fn create_sampler(&mut self, info: &vk::SamplerCreateInfo, handle: Handle) {
        let conversion = self.chained_conversion(info.p_next);
        let definition = object! {
            mag_filter: info.mag_filter,
            min_filter: info.min_filter,
            address_modes: [info.address_mode_u, info.address_mode_v, info.address_mode_w],
            anisotropy: (info.anisotropy_enable != 0).then(|| info.max_anisotropy.ceil() as u32),
            unnormalized: info.unnormalized_coordinates != 0,
            reduction: info.p_next.find::<vk::SamplerReductionModeCreateInfo>().map_or(0, |it| it.reduction_mode),
        };
        let identity = identity((&definition.0, conversion.as_ref().map(|it| it.identity)));
        self.samplers.insert(handle, Sampler { identity, conversion, definition });
    }
}

/// A swizzle with each identity spelt as 0, since `r = R` defines the same.
pub fn components(mapping: [i32; 4]) -> [i32; 4] {
    const R: i32 = 3;
    std::array::from_fn(|channel| if mapping[channel] == R + channel as i32 { 0 } else { mapping[channel] })
}

pub fn describe_conversion(conversion: &Option<Shared<Conversion>>, driver: &Driver) -> Option<Json> {
    let conversion = conversion.as_ref()?;
    // Format 0 goes with an Android buffer's own format, of which the driver cannot be asked.
    let features = (conversion.format != 0).then(|| driver.format_features(conversion.format)).flatten();
    Some(object! { name: conversion.name, definition: conversion.definition, features: features })
}

pub fn describe_sampler(sampler: &Shared<Sampler>, driver: &Driver) -> Json {
    object! {
        name: sampler.name,
        definition: sampler.definition,
        conversion: describe_conversion(&sampler.conversion, driver),
    }
}
