//! What one stage of a draw can read, at the moment of the submit.

use std::collections::BTreeSet;

use super::commands::{BoundSet, Draw};
use super::descriptor_buffers::{DescriptorBuffers, MOST_ELEMENTS};
use super::descriptors::{Descriptor, ImageDescriptor, LayoutBinding, WITH_TEMPLATE};
use super::driver::Driver;
use super::images::{Role, View, describe_view};
use super::journal::Journal;
use super::json::{Json, hex, object};
use super::memory::Memory;
use super::programs::{Module, Program, Stage};
use super::samplers::{Sampler, describe_sampler};
use super::shapes::{Shape, frames_among};
use super::spirv::{Declared, Kind};
use super::steps::Operand;
use super::table::{Shared, identity};
use super::vk;
use super::vk::descriptor_type::{INLINE_UNIFORM_BLOCK, INPUT_ATTACHMENT, SAMPLER, UNIFORM_BUFFER_DYNAMIC};

/// The most that is read of one uniform block.
const MOST_UNIFORM_BYTES: u32 = 1 << 16;

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub driver: &'a Driver,
    pub memory: &'a Memory,
    pub descriptor_buffers: &'a DescriptorBuffers,
}

/// An image or a sampler that is bound where the shader declares one.
pub struct BoundImage {
    at: Declared,
    element: u32,
    /// With the sampler that is in force, which may not be the one that was written.
    descriptor: ImageDescriptor,
    /// Whether that sampler is fixed in the pipeline's layout.
    is_immutable: bool,
    /// Whether the set's layout and the pipeline's have the same conversion here.
    layouts_agree: bool,
    model: &'static str,
}

impl BoundImage {
    fn identity(&self) -> u64 {
        let ImageDescriptor { kind, view, sampler, .. } = &self.descriptor;
        let definitions = (view.as_ref().map(|it| it.identity), sampler.as_ref().map(|it| it.identity));
        identity((self.at.set, self.at.binding, kind, definitions, self.is_immutable, self.layouts_agree, self.model))
    }

    fn size(&self) -> Option<[u32; 2]> {
        self.descriptor.view.as_ref()?.size()
    }

    fn describe(&self, driver: &Driver) -> Json {
        object! {
            set: self.at.set,
            binding: self.at.binding,
            element: self.element,
            kind: self.descriptor.kind,
            model: self.model,
            call: self.descriptor.call,
            view: self.descriptor.view.as_ref().map(|view| describe_view(view, driver)),
            sampler: self.descriptor.sampler.as_ref().map(|sampler| describe_sampler(sampler, driver)),
            immutable: self.is_immutable,
            layouts_agree: self.layouts_agree,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub reader: Reader<'a>,
    pub draw: &'a Draw,
    pub program: &'a Shared<Program>,
    pub stage: &'a Stage,
    pub module: &'a Shared<Module>,
}

/// An image that a shader reads or writes.
pub struct Access {
    pub view: Shared<View>,
    pub operand: Operand,
    pub reads: bool,
    pub writes: bool,
    /// The set and binding, if it is an element of an array.
    pub array: Option<[u32; 2]>,
    /// A descriptor buffer's bytes do not tell which layout the descriptor was made for.
    pub has_sure_layout: bool,
}

/// Each stage of a draw whose SPIR-V is known.
fn stages<'a>(draw: &'a Draw, reader: Reader<'a>) -> impl Iterator<Item = Snapshot<'a>> {
    draw.bindings.programs.iter().filter_map(|(_, program)| program.as_ref()).flat_map(move |program| {
        program
            .stages
            .iter()
            .filter_map(move |stage| Some(Snapshot { reader, draw, program, stage, module: stage.module.as_ref()? }))
    })
}

/// Each stage of a draw that has images.
pub fn snapshots<'a>(draw: &'a Draw, reader: Reader<'a>) -> impl Iterator<Item = Snapshot<'a>> {
    stages(draw, reader).filter(|it| it.stage.may_use_images())
}

impl<'a> Snapshot<'a> {
    /// The vertex shader whose outputs are this fragment shader's inputs.
    pub fn vertex_stage(&self) -> Option<Snapshot<'a>> {
        use vk::stage::{FRAGMENT, GEOMETRY, TESSELLATION_EVALUATION, VERTEX};
        let find = |flags: u32| stages(self.draw, self.reader).find(|it| it.stage.flag & flags != 0);
        find(VERTEX).filter(|_| self.stage.flag == FRAGMENT && find(GEOMETRY | TESSELLATION_EVALUATION).is_none())
    }

    pub fn accesses(&self) -> Vec<Access> {
        let mut accesses = Vec::new();
        for &at in self.module.declared.iter().filter(|it| it.is_read || it.is_written) {
            let array = self.layout(at).is_some_and(|it| it.count > 1).then_some([at.set, at.binding]);
            let has_sure_layout = !matches!(self.bound(at), Some(BoundSet::InBuffer { .. }));
            for (_, descriptor) in self.descriptors(at).unwrap_or_default() {
                if let Descriptor::Image(ImageDescriptor { kind, view: Some(view), layout, .. }) = descriptor
                    && let Some(operand) = Operand::of_view(&view, Some(layout)).filter(|_| !view.is_destroyed())
                {
                    let (reads, writes) = (at.is_read, at.is_written && kind != INPUT_ATTACHMENT);
                    accesses.push(Access { view, operand, reads, writes, array, has_sure_layout });
                }
            }
        }
        accesses
    }

    fn bound(&self, at: Declared) -> Option<&BoundSet> {
        self.draw.bindings.sets.get(at.set as usize)?.as_ref()
    }

    fn layout(&self, at: Declared) -> Option<&LayoutBinding> {
        self.program.layouts.get(at.set as usize)?.as_ref()?.bindings.get(&at.binding)
    }

    fn declared(&self, kind: Kind) -> impl Iterator<Item = Declared> {
        self.module.declared.iter().copied().filter(move |it| it.kind == kind)
    }

    /// By element. `None` for a descriptor buffer that the host cannot read.
    fn descriptors(&self, at: Declared) -> Option<Vec<(u32, Descriptor)>> {
        let Reader { driver, memory, descriptor_buffers } = self.reader;
        match (self.bound(at), self.layout(at)) {
            (Some(BoundSet::Allocated { set, .. }), _) => Some(set.borrow().binding(at.binding)),
            (Some(BoundSet::Pushed(set)), _) => Some(set.binding(at.binding)),
            (Some(&BoundSet::InBuffer { address }), Some(layout)) => {
                descriptor_buffers.read(address, layout, memory, driver)
            }
            _ => Some(Vec::new()),
        }
    }

    fn bound_image(&self, at: Declared, element: u32, written: ImageDescriptor) -> BoundImage {
        let of_pipeline = self.layout(at).and_then(|layout| layout.immutable(element));
        let (model, of_set) = match self.bound(at) {
            Some(BoundSet::Allocated { set, .. }) => (
                if written.call == WITH_TEMPLATE { "template" } else { "sets" },
                set.borrow().layout.bindings.get(&at.binding).and_then(|it| it.immutable(element)),
            ),
            Some(BoundSet::Pushed(set)) => {
                ("push", set.layout.bindings.get(&at.binding).and_then(|it| it.immutable(element)))
            }
            Some(BoundSet::InBuffer { .. }) | None => ("buffer", of_pipeline.clone()),
        };
        let conversion = |it: &Option<Shared<Sampler>>| Some(it.as_ref()?.conversion.as_ref()?.identity);
        let (is_immutable, layouts_agree) = (of_pipeline.is_some(), conversion(&of_pipeline) == conversion(&of_set));
        let descriptor = ImageDescriptor { sampler: of_pipeline.or(of_set).or(written.sampler), ..written };
        BoundImage { at, element, descriptor, is_immutable, layouts_agree, model }
    }

    fn bound_images(&self, kind: Kind, journal: &mut Journal) -> Vec<BoundImage> {
        let mut bound_images = Vec::new();
        for at in self.declared(kind) {
            let (found, layout) = (self.descriptors(at), self.layout(at));
            if matches!(self.bound(at), Some(BoundSet::InBuffer { .. })) && self.reader.descriptor_buffers.has_video {
                note_gaps(found.as_deref(), layout.filter(|_| kind == Kind::Texture), journal);
            }
            let mut found = found.unwrap_or_default();
            // An immutable sampler on its own need not be written.
            if found.is_empty() && layout.is_some_and(|it| it.kind == SAMPLER && !it.immutable.is_empty()) {
                let call = "vkCreateDescriptorSetLayout";
                found.push((
                    0,
                    Descriptor::Image(ImageDescriptor { kind: SAMPLER, view: None, sampler: None, layout: 0, call }),
                ));
            }
            for (element, descriptor) in found {
                // A descriptor that no shader reaches may outlive its view.
                if let Descriptor::Image(written) = descriptor
                    && !written.view.iter().any(|view| view.is_destroyed())
                {
                    bound_images.push(self.bound_image(at, element, written));
                }
            }
        }
        bound_images
    }

    /// The videos and planes, and then the separate samplers that may go with them. Empty if there is no video.
    pub fn videos(&self, journal: &mut Journal) -> Vec<BoundImage> {
        let mut videos = self.bound_images(Kind::Texture, journal);
        let has_loose_planes = has_loose_planes(&videos);
        videos
            .retain(|it| it.descriptor.is_of_video() || (has_loose_planes && it.descriptor.role() == Role::LoosePlane));
        if !videos.is_empty() {
            let samplers = self.bound_images(Kind::Sampler, journal);
            videos.extend(samplers);
        }
        // Which element of an array holds a video may change with every frame.
        let mut seen = BTreeSet::new();
        videos.retain(|it| seen.insert(it.identity()));
        videos
    }

    /// Leaves out handles, names, sizes and values.
    pub fn identity(&self, videos: &[BoundImage]) -> u64 {
        let layouts = self.program.layouts.iter().flatten().map(|layout| layout.identity);
        let sum = videos.iter().map(BoundImage::identity).chain(layouts).fold(0, u64::wrapping_add);
        identity((self.stage.identity, self.program.path, sum))
    }

    pub fn describe(&self, id: usize, videos: &[BoundImage]) -> Json {
        let mut layout = Vec::new();
        for (set, own) in self.program.layouts.iter().enumerate().filter_map(|(set, it)| Some((set, it.as_ref()?))) {
            layout.extend(own.bindings.iter().map(|(&binding, it)| {
                object! {
                    set: set, binding: binding, kind: it.kind, count: it.count, converts: it.converts(), name: own.name,
                }
            }));
        }
        object! {
            id: id,
            command: self.draw.command,
            pipeline: self.program.name,
            path: self.program.path,
            module: self.module_id(),
            module_name: self.module.name,
            stage: self.stage.flag,
            entry: self.stage.entry,
            constants: self.constants(),
            layout: layout,
            descriptors: videos.iter().map(|it| it.describe(self.reader.driver)).collect::<Vec<_>>(),
        }
    }

    pub fn module_id(&self) -> String {
        format!("{:016x}", self.module.identity)
    }

    pub fn constants(&self) -> Vec<Json> {
        let constant = |(id, bytes): &(u32, Vec<u8>)| object! { id: *id, bytes: hex(bytes.iter().copied().map(Some)) };
        self.stage.constants.iter().map(constant).collect()
    }

    fn all_uniforms(&self) -> Vec<Json> {
        let uniforms = self.module.declared.iter().filter_map(|&at| {
            let Kind::Uniforms(size) = at.kind else { return None };
            Some(object! { set: at.set, binding: at.binding, bytes: self.uniforms(at, size.min(MOST_UNIFORM_BYTES))? })
        });
        uniforms.collect()
    }

    pub fn vertices(&self) -> Option<Json> {
        Some(self.draw.geometry.describe(self.draw.counts?, self.vertex_stage()?.all_uniforms(), self.reader.driver))
    }

    pub fn values(&self, id: usize, videos: &[BoundImage], vertices: Option<Json>) -> Json {
        let stored = self.declared(Kind::StorageImage).find_map(|at| match self.descriptors(at)?.first()? {
            (_, Descriptor::Image(image)) => image.view.as_ref()?.size(),
            _ => None,
        });
        object! {
            id: id,
            frame: videos.iter().filter_map(BoundImage::size).max(),
            target: self.draw.target.or(stored),
            push_constants: hex(self.draw.push_constants.iter().copied()),
            uniforms: self.all_uniforms(),
            vertices: vertices,
        }
    }

    fn uniforms(&self, at: Declared, size: u32) -> Option<Json> {
        let (layout, descriptors) = (self.layout(at)?, self.descriptors(at)?);
        if layout.kind == INLINE_UNIFORM_BLOCK {
            let mut bytes = vec![None; size as usize];
            for (element, descriptor) in descriptors {
                if let (Some(place), Descriptor::Byte(byte)) = (bytes.get_mut(element as usize), descriptor) {
                    *place = Some(byte);
                }
            }
            return Some(hex(bytes.into_iter()));
        }
        let (_, Descriptor::Uniforms { buffer, offset, range }) = descriptors.first().filter(|_| layout.count == 1)?
        else {
            return None;
        };
        let dynamic = match self.bound(at)? {
            BoundSet::Allocated { set, dynamic_offsets } if layout.kind == UNIFORM_BUFFER_DYNAMIC => {
                *dynamic_offsets.get(set.borrow().layout.dynamic_offsets_before(at.binding))?
            }
            _ => 0,
        };
        let bytes = buffer.read(self.reader.driver, offset.checked_add(dynamic.into())?, (*range).min(size.into()))?;
        Some(hex(bytes.into_iter().map(Some)))
    }
}

/// Whether some of the textures are shaped like the planes of one frame.
fn has_loose_planes(textures: &[BoundImage]) -> bool {
    let views = textures.iter().filter_map(|it| it.descriptor.view.as_ref()).filter(|it| it.role == Role::LoosePlane);
    !frames_among(&Vec::from_iter(views.map(|view| Shape::of(view.format, view.size()?)))).is_empty()
}

/// For a binding in a descriptor buffer, in a program that has made a descriptor of a video.
fn note_gaps(found: Option<&[(u32, Descriptor)]>, texture: Option<&LayoutBinding>, journal: &mut Journal) {
    match (found, texture) {
        (None, _) => journal.gap("a descriptor buffer that the host cannot read, or that the device writes"),
        (Some([]), Some(layout)) if layout.converts() => {
            journal.gap("a video's binding in a descriptor buffer whose bytes are not as vkGetDescriptorEXT gave them");
        }
        (_, Some(layout)) if layout.count > MOST_ELEMENTS => {
            journal.gap("the elements after the 64th of an array of textures in a descriptor buffer");
        }
        _ => {}
    }
}
