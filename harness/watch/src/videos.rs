//! The videos that a shader reads, as a case would describe them.

use ash::vk;
use itertools::Itertools;

use chromacheck_core::frame::Format;
use chromacheck_core::model::words::Word;
use chromacheck_core::model::{AddressMode, Filter, SamplerMisuse, SamplerState, Slot, Stream, VariableRef};
use chromacheck_core::request::{HostMistake, Tiling};
use chromacheck_rules::host::draws::{ConversionDefinition, Descriptor, Image, Role, Sampler, SamplerDefinition, View};
use chromacheck_rules::host::words::{self, SWAPPED};
use chromacheck_spirv::Variable;
use chromacheck_spirv::planner::{ImageRef, Planes};

use super::pictures::TexelFormat;

/// A texture that the shader reads, and what the program gave it.
#[derive(Clone, Copy)]
pub struct Texture<'a> {
    pub variable: &'a Variable,
    pub descriptor: &'a Descriptor,
    pub view: &'a View,
    /// Its descriptor's, or else the separate one that the shader uses with it.
    pub sampler: Option<&'a Sampler>,
    /// Whether the shader uses any separate sampler with it. A plane that is only fetched from needs none.
    pub is_paired: bool,
}

#[derive(Clone, PartialEq)]
pub enum Access {
    Conversion(Slot),
    Planes(Vec<Slot>),
    /// Images of their own. That they are planes, and which, is a guess until the shader is seen to convert them.
    LoosePlanes(Vec<Slot>),
}

#[derive(Clone, PartialEq)]
pub struct Video {
    pub access: Access,
    pub format: Format,
    pub tiling: Tiling,
    pub disjoint: bool,
    pub state: SamplerState,
    pub mistake: Option<HostMistake>,
}

impl Video {
    pub fn planes(&self) -> &[Slot] {
        match &self.access {
            Access::Conversion(_) => &[],
            Access::Planes(slots) | Access::LoosePlanes(slots) => slots,
        }
    }

    pub fn image_ref(&self) -> ImageRef {
        match self.access {
            Access::Conversion(slot) => ImageRef::Variable { variable: VariableRef::Slot(slot), element: None },
            _ => ImageRef::Planes(Planes::Views(self.planes().iter().copied().map(VariableRef::Slot).collect())),
        }
    }

    /// The standard that its sampler converts by.
    pub fn asked(&self) -> Option<Stream> {
        Stream::new(self.state.model, self.state.range).ok().filter(|_| self.planes().is_empty())
    }

    /// Whether the shader gets codes that are not RGB yet.
    pub fn is_by_hand(&self) -> bool {
        !self.planes().is_empty() || !self.state.model.has_matrix()
    }
}

#[derive(Clone, Default)]
pub struct Videos {
    pub all: Vec<Video>,
    /// What the program asked for, a line for each video.
    pub summaries: Vec<String>,
    /// Where a replay cannot do as the program did, each as what the replay has instead.
    pub substitutions: Vec<String>,
    /// Planes that a case cannot feed, and why.
    pub left_out: Vec<String>,
    /// Whether the view of a plane has an `_SRGB` format.
    pub decodes_srgb: bool,
}

impl Videos {
    pub fn of(textures: &[Texture]) -> Self {
        let mut videos = Self::default();
        let converts = |it: &&Texture| it.sampler.is_some_and(|sampler| sampler.conversion.is_some());
        let with_role = |role| textures.iter().filter(move |it| it.view.role == role);
        with_role(Role::Video).for_each(|texture| videos.add_converted(texture));
        // With no video beside it, an ordinary texture under a conversion's sampler stands where a video should.
        if videos.all.is_empty() {
            textures.iter().filter(converts).for_each(|texture| videos.add_converted(texture));
        }
        let mut frames: Vec<Vec<&Texture>> = Vec::new();
        for plane in with_role(Role::Plane).filter(|it| !converts(it)) {
            let format = |it: &Texture| it.view.image.as_ref().map(|image| (image.format, image.size));
            let fits = |other: &&Texture| format(other) == format(plane) && other.view.plane != plane.view.plane;
            match frames.iter_mut().find(|frame| frame.iter().all(fits)) {
                Some(frame) => frame.push(plane),
                None => frames.push(vec![plane]),
            }
        }
        frames.into_iter().for_each(|frame| videos.add_planes(frame));
        if videos.summaries.is_empty() {
            videos.add_loose_planes(&with_role(Role::LoosePlane).collect_vec());
        }
        videos.substitutions = videos.substitutions.into_iter().unique().collect();
        videos
    }

    /// Takes `instead` if chromacheck has no word for what the program passed, and notes the substitution.
    fn or_substitute<T>(&mut self, word: Option<T>, instead: T, substitution: &str) -> T {
        self.substitutions.extend(word.is_none().then(|| substitution.to_owned()));
        word.unwrap_or(instead)
    }

    fn substitute_if(&mut self, holds: bool, substitution: &str) {
        self.substitutions.extend(holds.then(|| substitution.to_owned()));
    }

    fn add_converted(&mut self, &Texture { variable, view, sampler, .. }: &Texture) {
        let of_view = view.conversion.as_ref().map(|it| it.definition);
        let of_sampler = sampler.and_then(|it| it.conversion.as_ref()).map(|it| it.definition);
        let conversion = of_sampler.or(of_view);
        let size = view.image.as_ref().map(size_of).unwrap_or_default();
        self.summaries.push(match conversion {
            Some(conversion) => format!("{variable}{size}: the program asks for {}", words::conversion(&conversion)),
            None => format!("{variable}{size}: {}, with no conversion", words::format_name(view.format)),
        });

        let format = words::format(view.format).or_else(|| words::format(conversion?.format));
        let format =
            self.or_substitute(format, Format::NV12, "nv12, since chromacheck has no frames in the program's format");
        let mut state = conversion.map_or_else(SamplerState::default, |it| self.state_of(it));
        state.filter = self.filter_of(sampler);
        if conversion.is_none() {
            state.chroma_filter = state.filter;
        }
        if let (Some(sampler), Some(_)) = (sampler, of_sampler) {
            state.misuse = self.misuse_of(sampler.definition);
        }
        if let (Some(own), Some(other)) = (of_view, of_sampler) {
            state.misuse.view_model = words::model(own.model).filter(|_| own.model != other.model);
            state.misuse.view_range = words::range(own.range).filter(|_| own.range != other.range);
            state.misuse.view_siting = words::siting(own.siting).filter(|_| own.siting != other.siting);
            let ConversionDefinition { model, range, siting, .. } = own;
            let differs_in_more = own != ConversionDefinition { model, range, siting, ..other };
            self.substitute_if(differs_in_more, "conversions that differ in model, range and siting at most");
        }
        self.substitute_if(conversion.is_none(), "a conversion on the view");
        self.substitute_if(
            conversion.is_some_and(|it| it.format != view.format),
            "one format for image and conversion",
        );
        self.substitute_if(view.components != [0; 4], "no swizzle on the view");
        let mistake = match (of_view, of_sampler) {
            (_, None) => Some(HostMistake::SamplerWithoutConversion),
            (None, _) => Some(HostMistake::ViewWithoutConversion),
            _ => None,
        };
        self.add(Access::Conversion(variable.slot), format, view.image.as_ref(), state, mistake);
    }

    fn add(
        &mut self,
        access: Access,
        format: Format,
        image: Option<&Image>,
        state: SamplerState,
        mistake: Option<HostMistake>,
    ) {
        let is_linear = image.is_some_and(|it| it.tiling == vk::ImageTiling::LINEAR.as_raw());
        let disjoint = image.is_some_and(|it| it.flags & vk::ImageCreateFlags::DISJOINT.as_raw() != 0);
        let tiling = if is_linear { Tiling::Linear } else { Tiling::Optimal };
        self.all.push(Video { access, format, tiling, disjoint, state, mistake });
    }

    fn state_of(&mut self, it: ConversionDefinition) -> SamplerState {
        let (plain, unknown) = (SamplerState::default(), "the default for a member of the conversion that has no name");
        let swap_chroma = it.components[..3] == SWAPPED;
        let is_opaque = [0, vk::ComponentSwizzle::ONE.as_raw()].contains(&it.components[3]);
        self.substitute_if(
            !is_opaque || !(swap_chroma || it.components[..3] == [0; 3]),
            "no swizzle in the conversion",
        );
        SamplerState {
            model: self.or_substitute(words::model(it.model), plain.model, unknown),
            range: self.or_substitute(words::range(it.range), plain.range, unknown),
            siting: self.or_substitute(words::siting(it.siting), plain.siting, unknown),
            chroma_filter: self.or_substitute(words::filter(it.chroma_filter), plain.chroma_filter, unknown),
            force_explicit: it.explicit,
            swap_chroma,
            ..plain
        }
    }

    fn filter_of(&mut self, sampler: Option<&Sampler>) -> Filter {
        let Some(it) = sampler.map(|sampler| sampler.definition) else {
            return self.or_substitute(None, Filter::Linear, "a linear sampler, since the program's was not recorded");
        };
        self.substitute_if(it.unnormalized, "normalized coordinates");
        self.substitute_if(it.reduction != 0, "a filter that averages");
        self.substitute_if(it.min_filter != it.mag_filter, "the sampler's magFilter as its minFilter too");
        self.or_substitute(words::filter(it.mag_filter), Filter::Linear, "a linear filter")
    }

    fn misuse_of(&mut self, it: SamplerDefinition) -> SamplerMisuse {
        let modes = it.address_modes.map(words::address_mode);
        let wrong = modes.into_iter().find(|mode| *mode != Some(AddressMode::ClampToEdge));
        let address_mode =
            self.or_substitute(wrong.unwrap_or(modes[0]), AddressMode::Repeat, "the address mode repeat");
        self.substitute_if(modes[..2].iter().any(|mode| *mode != Some(address_mode)), "one address mode on every axis");
        let anisotropy = it.anisotropy.map_or(0, |most| most.clamp(1, 16) as u8);
        SamplerMisuse { address_mode, anisotropy, ..SamplerMisuse::default() }
    }

    fn add_planes(&mut self, mut planes: Vec<&Texture>) {
        planes.sort_by_key(|it| it.view.plane);
        let image = planes[0].view.image.as_ref();
        let name = image.map_or("an image".to_owned(), |image| words::format_name(image.format));
        let variables = planes.iter().map(|it| it.variable).dedup().join(", ");
        let size = image.map(size_of).unwrap_or_default();
        self.summaries.push(format!("{variables}{size}: planes of {name}, as ordinary textures"));
        let format = image.and_then(|image| words::format(image.format));
        let is_in_order =
            |it: &&Texture| it.variable.slot == planes[0].variable.slot && it.view.plane == Some(it.descriptor.element);
        match format.filter(|format| format.plane_count() == planes.len()) {
            _ if planes.iter().any(|it| !it.variable.arrays.is_empty()) && !planes.iter().all(is_in_order) => {
                self.left_out.push(format!("the planes in {variables} are not one array's first elements, in order"));
            }
            None => self.left_out.push(format!("the shader reads only some of the planes of {name}, in {variables}")),
            Some(_) if planes.len() == 1 => self.left_out.push(format!("{name} has no planes for {variables} to view")),
            Some(format) => {
                let (state, slots) = self.of_planes(&planes);
                self.add(Access::Planes(slots), format, image, state, None);
            }
        }
    }

    fn of_planes(&mut self, planes: &[&Texture]) -> (SamplerState, Vec<Slot>) {
        self.decodes_srgb |= planes.iter().any(|it| TexelFormat::of(it.view.format).is_some_and(|it| it.is_srgb));
        self.substitute_if(planes.iter().any(|it| it.view.components != [0; 4]), "no swizzle on the planes' views");
        let [filter, chroma_filter] = [planes[0], planes[1]]
            .map(|it| if it.sampler.is_some() || it.is_paired { self.filter_of(it.sampler) } else { Filter::Linear });
        let state = SamplerState { filter, chroma_filter, ..SamplerState::default() };
        (state, planes.iter().map(|it| it.variable.slot).collect())
    }

    fn add_loose_planes(&mut self, textures: &[&Texture]) {
        let Some((planes, format)) = textures.iter().find_map(|luma| loose_planes_of(luma, textures)) else { return };
        let size = planes[0].view.image.as_ref().map(size_of).unwrap_or_default();
        let variables = planes.iter().map(|it| it.variable).join(", ");
        self.summaries.push(format!("{variables}{size}: images of their own, laid out as the planes of {format}"));
        let (state, slots) = self.of_planes(&planes);
        self.add(Access::LoosePlanes(slots), format, None, state, None);
    }
}

fn size_of(image: &Image) -> String {
    format!(", {}x{}", image.size[0], image.size[1])
}

/// The textures that would be the planes of one frame with this as its luma, and that frame's format.
fn loose_planes_of<'a, 't>(luma: &'a Texture<'t>, all: &[&'a Texture<'t>]) -> Option<(Vec<&'a Texture<'t>>, Format)> {
    let size = |it: &Texture| it.view.image.as_ref().filter(|_| it.variable.arrays.is_empty()).map(|image| image.size);
    let [width, height] = size(luma)?;
    let even =
        chromacheck_core::model::Size::new(width.checked_next_multiple_of(2)?, height.checked_next_multiple_of(2)?);
    Format::ALL.iter().filter(|format| format.halved()[0] && format.plane_count() > 1).find_map(|&format| {
        let layouts = format.planes(even);
        let chroma_size = [width.div_ceil(2), if format.halved()[1] { height.div_ceil(2) } else { height }];
        let is_chroma = |it: &&&Texture| it.view.format == layouts[1].vk_view_format && size(it) == Some(chroma_size);
        let planes = [luma].into_iter().chain(all.iter().filter(is_chroma).copied()).collect_vec();
        (luma.view.format == layouts[0].vk_view_format && planes.len() == layouts.len()).then_some((planes, format))
    })
}
