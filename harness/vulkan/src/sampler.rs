//! Conversions and samplers.

use std::rc::Rc;

use ash::vk;

use chromacheck_core::model::{Filter, SamplerMisuse, SamplerState};
use chromacheck_core::request::{HostMistake, Resource, VideoSetup};

use super::cache::{Cache, Keep, Weigh};
use super::failure::Result;
use super::gpu::Gpu;
use super::owned::Owned;

/// The state from which a `VkSamplerYcbcrConversion` is created.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ConversionKey {
    format: vk::Format,
    state: SamplerState,
}

impl ConversionKey {
    pub fn of(gpu: &Gpu, setup: &VideoSetup) -> Self {
        let (siting, swap_chroma) = (gpu.info.siting_for(setup), setup.swaps_red_and_blue());
        let state = SamplerState { siting, swap_chroma, ..setup.sampler };
        Self { format: vk::Format::from_raw(setup.format.vk_format()), state }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SamplerKey {
    Converting(ConversionKey),
    Plain(Filter),
    Comparing(Filter),
}

impl SamplerKey {
    pub fn of(gpu: &Gpu, resource: &Resource) -> Self {
        match resource {
            Resource::Video(video) if video.setup.mistake != Some(HostMistake::SamplerWithoutConversion) => {
                Self::Converting(ConversionKey::of(gpu, &video.setup))
            }
            _ if resource.compares() => Self::Comparing(resource.filter()),
            _ => Self::Plain(resource.filter()),
        }
    }
}

pub struct Conversion(Owned<vk::SamplerYcbcrConversion>);

impl Weigh for Conversion {}

impl Conversion {
    fn new(gpu: &Rc<Gpu>, &ConversionKey { format, state }: &ConversionKey) -> Result<Self> {
        let unchanged = vk::ComponentMapping::default();
        let swapped = unchanged.r(vk::ComponentSwizzle::B).b(vk::ComponentSwizzle::R);
        let info = vk::SamplerYcbcrConversionCreateInfo::default()
            .format(format)
            .ycbcr_model(state.model.into())
            .ycbcr_range(state.range.into())
            .components(if state.swap_chroma { swapped } else { unchanged })
            .x_chroma_offset(state.siting[0].into())
            .y_chroma_offset(state.siting[1].into())
            .chroma_filter(state.chroma_filter.into())
            .force_explicit_reconstruction(state.force_explicit);
        // SAFETY: the renderer has checked the format's features against this state.
        let create = |device: &ash::Device| unsafe { device.create_sampler_ycbcr_conversion(&info, None) };
        gpu.create("vkCreateSamplerYcbcrConversion", create).map(Self)
    }

    pub fn info(&self) -> vk::SamplerYcbcrConversionInfo<'static> {
        vk::SamplerYcbcrConversionInfo::default().conversion(self.0.raw())
    }
}

pub struct Sampler {
    pub handle: Owned<vk::Sampler>,
    _conversion: Option<Rc<Conversion>>,
}

impl Weigh for Sampler {}

pub struct Samplers {
    gpu: Rc<Gpu>,
    samplers: Cache<SamplerKey, Sampler>,
    conversions: Cache<ConversionKey, Conversion>,
}

impl Samplers {
    /// With the samplers that cached layouts and pipelines hold, this stays below the 4000 that every device allows.
    const CAPACITY: usize = 512;

    pub fn new(gpu: &Rc<Gpu>) -> Self {
        Self { gpu: gpu.clone(), samplers: Cache::new(Self::CAPACITY), conversions: Cache::new(Self::CAPACITY) }
    }

    pub fn conversion(&mut self, key: ConversionKey) -> Result<Rc<Conversion>> {
        self.conversions.get_or_make(key, |key| Conversion::new(&self.gpu, key))
    }

    pub fn sampler(&mut self, key: SamplerKey) -> Result<Rc<Sampler>> {
        let (filter, conversion) = match key {
            SamplerKey::Converting(conversion) => (conversion.state.filter, Some(self.conversion(conversion)?)),
            SamplerKey::Plain(filter) | SamplerKey::Comparing(filter) => (filter, None),
        };
        self.samplers.get_or_make(key, |key| {
            let misuse = if let SamplerKey::Converting(it) = key { it.state.misuse } else { SamplerMisuse::default() };
            let address_mode = misuse.address_mode.into();
            let mut chained = conversion.as_deref().map(Conversion::info);
            let mut info = vk::SamplerCreateInfo::default()
                .mag_filter(filter.into())
                .min_filter(filter.into())
                .address_mode_u(address_mode)
                .address_mode_v(address_mode)
                .address_mode_w(address_mode)
                .anisotropy_enable(misuse.anisotropy > 0)
                .max_anisotropy(misuse.anisotropy.into());
            if let SamplerKey::Comparing(_) = key {
                info = info.compare_enable(true).compare_op(vk::CompareOp::LESS_OR_EQUAL);
            }
            if let Some(chained) = &mut chained {
                info = info.push_next(chained);
            }
            // SAFETY: the sampler holds its conversion. A state that is invalid on purpose gets a worker to itself.
            let handle = self.gpu.create("vkCreateSampler", |device| unsafe { device.create_sampler(&info, None) })?;
            Ok(Sampler { handle, _conversion: conversion })
        })
    }

    pub fn trim(&mut self, keep: Keep) {
        self.samplers.trim(keep);
        self.conversions.trim(keep);
    }
}
