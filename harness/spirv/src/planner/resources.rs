//! What goes into each descriptor.

use itertools::Itertools;
use rspirv::spirv::{Dim, ImageFormat};

use chromacheck_core::model::{Blob, DescriptorKind, Filter, Slot};
use chromacheck_core::request::{Binding, Resource};

use super::binding_spec::{Feed, Value};
use super::buffers::{self, Names};
use super::contract::Output;
use super::error::{PlanError, refuse};
use super::images::{Image, Images, View};
use super::layout::Descriptor;
use super::textures;
use super::values::{self, Values};
use crate::{ImageType, Reflection, ScalarKind, Variable};

/// A binding whose images are filled in from the `Feed`s of each render.
#[derive(Debug)]
pub struct Template {
    pub slot: Slot,
    kind: DescriptorKind,
    elements: Vec<Source>,
}

#[derive(Clone, Debug)]
enum Source {
    Feed(usize, View),
    Fixed(Resource),
}

impl Template {
    pub fn fixed(slot: Slot, kind: DescriptorKind, resource: Resource) -> Self {
        Self { slot, kind, elements: vec![Source::Fixed(resource)] }
    }

    /// What its first element holds in every render, unless that is fed.
    pub fn constant(&self) -> Option<&Resource> {
        if let Source::Fixed(resource) = self.elements.first()? { Some(resource) } else { None }
    }

    pub fn bind(&self, feeds: &[Feed]) -> Binding {
        let resource = |source: &Source| match source {
            Source::Fixed(resource) => resource.clone(),
            Source::Feed(feed, view) => match (&feeds[*feed], view) {
                (Feed::Texture(texture), _) => Resource::Texture(texture.clone()),
                (Feed::Planes(planes), View::Uploaded(plane, _)) => Resource::Texture(planes[*plane as usize].clone()),
                (Feed::Planes(_), _) => unreachable!("only an image with uploads is fed its planes"),
                (Feed::Video(video), View::Plane(plane)) => Resource::Plane(video.clone(), *plane),
                (Feed::Video(video), _) => Resource::Video(video.clone()),
            },
        };
        Binding { slot: self.slot, kind: self.kind, elements: self.elements.iter().map(resource).collect() }
    }
}

pub struct Supplier<'a> {
    /// The shader under test, in which the images were found.
    pub shader: &'a Reflection,
    pub images: &'a Images,
    pub target: Option<&'a Output>,
}

impl Supplier<'_> {
    pub fn supply(&self, descriptor: &Descriptor, values: &mut Values) -> Result<Template, PlanError> {
        let &Descriptor { slot, kind, count, .. } = descriptor;
        let (elements, contents) = match self.images_on(descriptor)[..] {
            [] => {
                let (resource, contents) = self.placeholder(descriptor, values)?;
                (vec![Source::Fixed(resource); count as usize], contents)
            }
            ref images => (fed_elements(images, descriptor)?, self.describe_fed(images, descriptor)),
        };
        let names = descriptor.variables.iter().filter_map(|it| Some(format!("`{}`", it.name.as_ref()?))).unique();
        let names = Some(names.collect_vec().join(" and ")).filter(|names| !names.is_empty());
        let names = names.map(|names| format!(" for {names}")).unwrap_or_default();
        let count = if count == 1 { String::new() } else { format!(" x {count}") };
        values.assume(format!("{slot} {kind}{count}{names}: {contents}"));
        Ok(Template { slot, kind, elements })
    }

    /// The images on this binding. A video's sampler on another texture's binding belongs to that texture.
    fn images_on(&self, descriptor: &Descriptor) -> Vec<&Image> {
        let has_texture = descriptor.variables.iter().any(|variable| variable.is_texture());
        let here = |image: &&Image| match has_texture {
            true => image.variables.image.slot == descriptor.slot,
            false => image.variables.samplers.iter().any(|sampler| sampler.slot == descriptor.slot),
        };
        self.images.0.iter().filter(here).collect()
    }

    fn describe_fed(&self, images: &[&Image], descriptor: &Descriptor) -> String {
        let mut words = match (images[0].view, descriptor.kind) {
            (View::Ycbcr, DescriptorKind::Sampler) => "the immutable sampler with the YCbCr conversion".to_owned(),
            (View::Ycbcr, DescriptorKind::SampledImage) => "the view with the YCbCr conversion".to_owned(),
            (View::Ycbcr, _) => "the view with the YCbCr conversion, and an immutable sampler with the same".to_owned(),
            (_, DescriptorKind::Sampler) => "an ordinary sampler".to_owned(),
            (View::Plane(plane), _) => format!("a view of plane {plane}, without a conversion"),
            (View::Uploaded(plane, upload), _) => format!("an ordinary texture of plane {plane}, uploaded as {upload}"),
            (View::Converted, _) => "an RGBA texture of the converted frame".to_owned(),
        };
        let is_fed = |texture: &&Variable| self.images.0.iter().any(|it| it.variables.image.slot == texture.slot);
        let others = self.textures_sampled_with(descriptor).filter(|texture| !is_fed(texture)).join(", ");
        if images[0].view == View::Ycbcr && !others.is_empty() {
            words += &format!("; the shader also uses that sampler on {others}, which needs an ordinary one");
        }
        words
    }

    fn textures_sampled_with(&self, descriptor: &Descriptor) -> impl Iterator<Item = &Variable> {
        let here = |sampler: &&Variable| sampler.slot == descriptor.slot;
        self.shader.textures().filter(move |texture| self.shader.samplers_of(texture).iter().any(here))
    }

    fn placeholder(&self, descriptor: &Descriptor, values: &mut Values) -> Result<(Resource, String), PlanError> {
        match self.target {
            Some(Output::Image { variable, .. }) if variable.slot == descriptor.slot => {
                return Ok((Resource::Target, "the RGBA32F target".to_owned()));
            }
            Some(Output::Buffer(output)) if output.slot == descriptor.slot => {
                return Ok((Resource::TargetBuffer(output.buffer.clone()), output.description.clone()));
            }
            _ => {}
        }
        match descriptor.kind {
            DescriptorKind::AccelerationStructure => Ok((Resource::Scene, "a scene that fills z = 0".to_owned())),
            DescriptorKind::UniformBuffer | DescriptorKind::StorageBuffer => buffer(descriptor, values),
            _ => self.texture(descriptor, values),
        }
    }

    fn texture(&self, descriptor: &Descriptor, values: &mut Values) -> Result<(Resource, String), PlanError> {
        let declared = descriptor.variables.iter().find_map(|variable| Some((*variable, variable.image?)));
        // A sampler on its own must suit the most demanding texture that it is used on.
        let demanding =
            self.textures_sampled_with(descriptor).filter_map(|it| it.image).find(|it| !textures::is_colour(it));
        let unseen = (format!("the texture that {} samples", descriptor.slot), demanding.unwrap_or(textures::PLAIN));
        let (name, image) = declared.map_or(unseen, |(it, image)| (it.to_string(), image));
        let mut colour = textures::default_colour(&image).to_vec();
        if let Some((variable, _)) = declared {
            let fits = |typed: &str| variable.is_called(typed) || typed.parse() == Ok(descriptor.slot);
            match values.take_one(&variable.label(), fits)? {
                Some((_, Value::Identity)) => {
                    let table = textures::identity(&name, &image, descriptor.count)?;
                    let contents = format!("an identity look-up table of {} texels a side", table.size.width);
                    return Ok((Resource::Texture(table), contents));
                }
                Some((typed, value)) => colour = values::numbers(typed, 4, value)?.to_vec(),
                None if variable.kind == DescriptorKind::StorageImage && !self.shader.usage.reads(variable.id) => {}
                None => values.note_unset([textures::unset(variable, &image)]),
            }
        }
        // Each element travels to the worker with every request.
        let side = if declared.is_some() && descriptor.count <= 16 { textures::SIDE } else { 1 };
        let mut texture = textures::flat(&name, &image, &colour, side)?;
        if demanding.is_some() {
            texture.filter = Filter::Nearest;
        }
        let contents = match descriptor.kind {
            DescriptorKind::Sampler => format!("an ordinary {} sampler that clamps to the edge", texture.filter),
            _ => format!("{} texels of {}", texture.size, values::show(&colour)),
        };
        Ok((Resource::Texture(texture), contents))
    }
}

/// Blocks that share a binding are views of one buffer.
fn buffer(descriptor: &Descriptor, values: &mut Values) -> Result<(Resource, String), PlanError> {
    let mut bytes: Vec<u8> = vec![0; 16];
    let mut descriptions = Vec::new();
    for variable in &descriptor.variables {
        let Some(block) = &variable.block else { continue };
        let names = Names { place: descriptor.slot.to_string(), is_called: &|typed| variable.is_called(typed) };
        let contents = buffers::fill(block, &names, values)?;
        buffers::overlay(&mut bytes, &contents.bytes);
        descriptions.push(contents.description);
    }
    // A driver may read a whole vector where a block ends in a part of one.
    bytes.resize(bytes.len().next_multiple_of(16), 0);
    let description =
        if descriptions.is_empty() { "all zeros".into() } else { descriptions.iter().unique().join("; ") };
    Ok((Resource::Buffer(Blob::new(bytes)), description))
}

/// An element that no image names takes the image that names the whole array, or else the first.
fn fed_elements(images: &[&Image], descriptor: &Descriptor) -> Result<Vec<Source>, PlanError> {
    for image in images.iter().filter(|image| image.variables.image.slot == descriptor.slot) {
        check(image, descriptor.count)?;
    }
    let naming = |element: Option<u32>| images.iter().find(|image| image.element == element);
    let source = |element| {
        let image = naming(Some(element)).or(naming(None)).unwrap_or(&images[0]);
        Source::Feed(image.feed, image.view)
    };
    Ok((0..descriptor.count).map(source).collect())
}

fn check(image: &Image, count: u32) -> Result<(), PlanError> {
    let variable = &image.variables.image;
    let is_flat = |it: &ImageType| it.dim == Dim::Dim2D && !it.multisampled;
    match (image.view, variable.image.filter(is_flat).map(|it| it.sampled_type.kind)) {
        (_, Some(ScalarKind::Float)) | (View::Uploaded(..), Some(ScalarKind::Unsigned)) => {}
        (View::Uploaded(..), _) => refuse!(
            Mistake,
            "{variable} cannot hold a plane, which is a 2D texture of floats or unsigned integers with one sample"
        ),
        _ => refuse!(Mistake, "{variable} cannot be the YCbCr image, which is a 2D texture of floats with one sample"),
    }
    let declared = variable.image.map_or(ImageFormat::Unknown, |it| it.format);
    if image.view == View::Ycbcr && declared != ImageFormat::Unknown {
        refuse!(
            Misfit,
            "{variable} is declared with the image format {declared:?}, so what it reads from a YCbCr view is undefined. \
             slangc infers a format from a texel type such as half4: pass -default-image-format-unknown, or use float4"
        );
    }
    match (image.element, variable.count().unwrap_or(count)) {
        (Some(element), _) if variable.arrays.is_empty() => {
            refuse!(Mistake, "{variable} is not an array, so it has no element {element}")
        }
        (Some(element), count) if element >= count => {
            refuse!(Mistake, "{variable} has {count} elements, so it has no element {element}")
        }
        _ => Ok(()),
    }
}

/// Lets `values` name what the shader declares and does not use, since other flags or defines may use it.
pub fn excuse_unused(variable: &Variable, values: &mut Values) {
    let names = Names { place: variable.slot.to_string(), is_called: &|typed| variable.is_called(typed) };
    let members = variable.block.iter().flat_map(|block| &block.members);
    members.for_each(|member| drop(values.take_all(&member.name, |typed| buffers::names(member, &names, typed))));
    if variable.kind != DescriptorKind::Sampler {
        values.take_all(&variable.label(), |typed| variable.is_called(typed) || typed == names.place);
    }
}
