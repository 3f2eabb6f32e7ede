//! Layouts, descriptor sets, and every way of writing to them.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use super::driver::Driver;
use super::images::{Images, Role, View};
use super::memory::{Buffer, Memory};
use super::samplers::{Sampler, Samplers};
use super::table::{Shared, Table, identity};
use super::vk::descriptor_type::*;
use super::vk::{self, Handle, Ptr};

pub const WITH_TEMPLATE: &str = "vkUpdateDescriptorSetWithTemplate";

pub struct LayoutBinding {
    pub kind: i32,
    pub count: u32,
    /// Empty if its samplers are not immutable.
    pub immutable: Vec<Option<Shared<Sampler>>>,
    /// Where it lies in a descriptor buffer.
    pub offset: Option<u64>,
}

impl LayoutBinding {
    pub fn immutable(&self, element: u32) -> Option<Shared<Sampler>> {
        self.immutable.get(element as usize)?.clone()
    }

    pub fn converts(&self) -> bool {
        self.immutable.iter().flatten().any(|sampler| sampler.conversion.is_some())
    }
}

pub struct SetLayout {
    pub identity: u64,
    pub bindings: BTreeMap<u32, LayoutBinding>,
}

impl SetLayout {
    /// The binding and element of each descriptor from this one on, since a write runs over into the next binding.
    fn places(&self, binding: u32, element: u32) -> impl Iterator<Item = (u32, u32)> {
        let mut skipped = element;
        self.bindings.range(binding..).flat_map(move |(&binding, it)| {
            let first = skipped.min(it.count);
            skipped -= first;
            (first..it.count).map(move |element| (binding, element))
        })
    }

    /// How many dynamic offsets the bindings below this one take.
    pub fn dynamic_offsets_before(&self, binding: u32) -> usize {
        let below = self.bindings.range(..binding).map(|(_, it)| it);
        below
            .filter(|it| matches!(it.kind, UNIFORM_BUFFER_DYNAMIC | STORAGE_BUFFER_DYNAMIC))
            .map(|it| it.count as usize)
            .sum()
    }
}

/// By set number. A pipeline library may leave some out.
pub type SetLayouts = Vec<Option<Shared<SetLayout>>>;

#[derive(Clone)]
pub struct ImageDescriptor {
    pub kind: i32,
    pub view: Option<Shared<View>>,
    pub sampler: Option<Shared<Sampler>>,
    pub layout: i32,
    /// The command that wrote it.
    pub call: &'static str,
}

impl ImageDescriptor {
    pub fn role(&self) -> Role {
        self.view.as_ref().map_or(Role::Ordinary, |view| view.role)
    }

    pub fn is_of_video(&self) -> bool {
        matches!(self.role(), Role::Video | Role::Plane) || self.sampler.iter().any(|it| it.conversion.is_some())
    }
}

#[derive(Clone)]
pub enum Descriptor {
    Image(ImageDescriptor),
    Uniforms {
        buffer: Shared<Buffer>,
        offset: u64,
        range: u64,
    },
    /// One byte of an inline uniform block, whose elements are bytes.
    Byte(u8),
}

/// What a descriptor's handles are looked up in.
#[derive(Clone, Copy)]
pub struct Resources<'a> {
    pub images: &'a Images,
    pub samplers: &'a Samplers,
    pub memory: &'a Memory,
}

impl Resources<'_> {
    pub fn image(self, kind: i32, info: vk::DescriptorImageInfo, call: &'static str) -> Descriptor {
        let view = self.images.views.get(info.image_view).filter(|_| kind != SAMPLER);
        let has_sampler = matches!(kind, SAMPLER | COMBINED_IMAGE_SAMPLER);
        let sampler = self.samplers.samplers.get(info.sampler).filter(|_| has_sampler);
        Descriptor::Image(ImageDescriptor { kind, view, sampler, layout: info.image_layout, call })
    }

    /// # Safety
    ///
    /// `data` must have what describes a descriptor of this kind at `offset`.
    unsafe fn descriptor(self, kind: i32, data: Ptr<u8>, offset: usize, call: &'static str) -> Option<Descriptor> {
        // SAFETY: the caller's promise. Each is called only for the kinds that it describes.
        let (image, buffer, byte) =
            unsafe { (|| data.at(offset), || data.at::<vk::DescriptorBufferInfo>(offset), || data.at(offset)) };
        match kind {
            SAMPLER | COMBINED_IMAGE_SAMPLER | SAMPLED_IMAGE | STORAGE_IMAGE | INPUT_ATTACHMENT => {
                Some(self.image(kind, image(), call))
            }
            UNIFORM_BUFFER | UNIFORM_BUFFER_DYNAMIC => {
                let vk::DescriptorBufferInfo { buffer, offset, range } = buffer();
                Some(Descriptor::Uniforms { buffer: self.memory.buffers.get(buffer)?, offset, range })
            }
            STORAGE_BUFFER | STORAGE_BUFFER_DYNAMIC => {
                self.memory.note_device_write(buffer().buffer);
                None
            }
            INLINE_UNIFORM_BLOCK => Some(Descriptor::Byte(byte())),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub struct Set {
    pub layout: Shared<SetLayout>,
    /// By binding and element. Of an array, only the first element and those that may have a video in them are kept.
    descriptors: BTreeMap<(u32, u32), Descriptor>,
    pub has_held_video: bool,
}

impl Set {
    pub fn new(layout: Shared<SetLayout>) -> Self {
        Self { layout, descriptors: BTreeMap::new(), has_held_video: false }
    }

    pub fn binding(&self, binding: u32) -> Vec<(u32, Descriptor)> {
        let own = self.descriptors.range((binding, 0)..=(binding, u32::MAX));
        own.map(|(&(_, element), descriptor)| (element, descriptor.clone())).collect()
    }

    fn put(&mut self, place: (u32, u32), descriptor: Option<Descriptor>) {
        let has_video = matches!(&descriptor, Some(Descriptor::Image(image)) if image.is_of_video());
        self.has_held_video |= has_video;
        let converts = || self.layout.bindings[&place.0].immutable(place.1).is_some_and(|it| it.conversion.is_some());
        let matters = |descriptor: &Descriptor| match descriptor {
            Descriptor::Image(image) => has_video || image.view.iter().any(|view| view.may_carry_video()) || converts(),
            Descriptor::Uniforms { .. } => false,
            Descriptor::Byte(_) => true,
        };
        match descriptor.filter(|it| place.1 == 0 || matters(it)) {
            Some(descriptor) => self.descriptors.insert(place, descriptor),
            None => self.descriptors.remove(&place),
        };
    }

    /// # Safety
    ///
    /// `data` must be null, or laid out as `entry` says.
    pub unsafe fn update(
        &mut self,
        entry: &vk::DescriptorUpdateTemplateEntry,
        data: Ptr<u8>,
        resources: Resources,
        call: &'static str,
    ) {
        let (kind, layout) = (entry.descriptor_type, self.layout.clone());
        let stride = if kind == INLINE_UNIFORM_BLOCK { 1 } else { entry.stride };
        let places = layout.places(entry.dst_binding, entry.dst_array_element);
        for (index, place) in places.take(entry.descriptor_count as usize).enumerate() {
            let is_given = !data.raw().is_null();
            // SAFETY: the entry has a descriptor at this index.
            let read = || unsafe { resources.descriptor(kind, data, entry.offset + index * stride, call) };
            self.put(place, is_given.then(read).flatten());
        }
    }

    /// A write is a template of one entry.
    pub fn write(&mut self, write: &vk::WriteDescriptorSet, resources: Resources, call: &'static str) {
        let &vk::WriteDescriptorSet { dst_binding, dst_array_element, descriptor_count, descriptor_type, .. } = write;
        let (data, stride) = match write.p_next.find::<vk::WriteDescriptorSetInlineUniformBlock>() {
            Some(inline) if descriptor_type == INLINE_UNIFORM_BLOCK => (inline.p_data, 1),
            _ if descriptor_type <= STORAGE_IMAGE || descriptor_type == INPUT_ATTACHMENT => {
                (write.p_image_info, size_of::<vk::DescriptorImageInfo>())
            }
            _ => (write.p_buffer_info, size_of::<vk::DescriptorBufferInfo>()),
        };
        let entry = vk::DescriptorUpdateTemplateEntry {
            dst_binding,
            dst_array_element,
            descriptor_count,
            descriptor_type,
            offset: 0,
            stride,
        };
        // SAFETY: `data` is the write's array for its type of descriptor, and has `descriptor_count` elements.
        unsafe { self.update(&entry, data, resources, call) };
    }
}

pub struct Template {
    pub entries: Vec<vk::DescriptorUpdateTemplateEntry>,
    /// Of a template that is pushed.
    pub bind_point: i32,
}

#[derive(Default)]
pub struct Descriptors {
    pub set_layouts: Table<SetLayout>,
    pub pipeline_layouts: Table<SetLayouts>,
    pub templates: Table<Template>,
    pub sets: HashMap<Handle, Rc<RefCell<Set>>>,
    pools: HashMap<Handle, HashSet<Handle>>,
}

impl Descriptors {
    pub fn create_set_layout(
        &mut self,
        info: &vk::DescriptorSetLayoutCreateInfo,
        handle: Handle,
        samplers: &Samplers,
        driver: &Driver,
    ) {
        use vk::set_layout_flag::{DESCRIPTOR_BUFFER_EXT, PUSH_DESCRIPTOR_KHR};
        let is_in_buffer = info.flags & (DESCRIPTOR_BUFFER_EXT | PUSH_DESCRIPTOR_KHR) == DESCRIPTOR_BUFFER_EXT;
        let (mut bindings, mut sum) = (BTreeMap::new(), 0u64);
        for it in info.bindings().iter().filter(|it| it.descriptor_count > 0) {
            let (kind, count) = (it.descriptor_type, it.descriptor_count);
            let sampler_count = if matches!(kind, SAMPLER | COMBINED_IMAGE_SAMPLER) { count } else { 0 };
            // SAFETY: for these two kinds it is null, or has a sampler for each descriptor.
            let handles = unsafe { it.p_immutable_samplers.slice(sampler_count) };
            let immutable: Vec<_> = handles.iter().map(|it| samplers.samplers.get(*it)).collect();
            let identities: Vec<_> = immutable.iter().flatten().map(|sampler| sampler.identity).collect();
            // A sum, since the order of the bindings means nothing.
            sum = sum.wrapping_add(identity((it.binding, kind, count, identities)));
            let offset = is_in_buffer.then(|| driver.binding_offset(handle, it.binding)).flatten();
            bindings.insert(it.binding, LayoutBinding { kind, count, immutable, offset });
        }
        self.set_layouts.insert(handle, SetLayout { identity: sum, bindings });
    }

    pub fn layouts_of(&self, handles: &[Handle]) -> SetLayouts {
        handles.iter().map(|handle| self.set_layouts.get(*handle)).collect()
    }

    pub fn create_pipeline_layout(&mut self, info: &vk::PipelineLayoutCreateInfo, handle: Handle) {
        self.pipeline_layouts.insert(handle, self.layouts_of(info.set_layouts()));
    }

    /// The set layouts of a command's `layout`, which may also be defined in place, in its chain.
    pub fn pipeline_layout(&self, handle: Handle, chain: Option<Ptr<vk::BaseInStructure>>) -> SetLayouts {
        let in_place = chain.as_ref().and_then(Ptr::find::<vk::PipelineLayoutCreateInfo>);
        let in_place = || Some(self.layouts_of(in_place?.set_layouts()));
        self.pipeline_layouts.get(handle).map(|layouts| layouts.to_vec()).or_else(in_place).unwrap_or_default()
    }

    pub fn create_template(&mut self, info: &vk::DescriptorUpdateTemplateCreateInfo, handle: Handle) {
        self.templates
            .insert(handle, Template { entries: info.entries().to_vec(), bind_point: info.pipeline_bind_point });
    }

    pub fn allocate(&mut self, info: &vk::DescriptorSetAllocateInfo, sets: &[Handle]) {
        for (&handle, layout) in sets.iter().zip(self.layouts_of(info.set_layouts())) {
            self.pools.entry(info.descriptor_pool).or_default().insert(handle);
            self.sets.extend(layout.map(|layout| (handle, Rc::new(RefCell::new(Set::new(layout))))));
        }
    }

    pub fn free(&mut self, pool: Handle, sets: &[Handle]) {
        for set in sets {
            self.sets.remove(set);
            self.pools.get_mut(&pool).map(|pool| pool.remove(set));
        }
    }

    pub fn empty_pool(&mut self, pool: Handle) {
        for set in self.pools.remove(&pool).unwrap_or_default() {
            self.sets.remove(&set);
        }
    }

    pub fn update(&self, writes: &[vk::WriteDescriptorSet], copies: &[vk::CopyDescriptorSet], resources: Resources) {
        for write in writes {
            if let Some(set) = self.sets.get(&write.dst_set) {
                set.borrow_mut().write(write, resources, "vkUpdateDescriptorSets");
            }
        }
        copies.iter().for_each(|copy| _ = self.copy(copy));
    }

    fn copy(&self, copy: &vk::CopyDescriptorSet) -> Option<()> {
        let source = self.sets.get(&copy.src_set)?.borrow();
        let places = source.layout.places(copy.src_binding, copy.src_array_element);
        let copied = |place: (u32, u32)| {
            let mut descriptor = source.descriptors.get(&place)?.clone();
            if let Descriptor::Image(image) = &mut descriptor {
                image.sampler = source.layout.bindings[&place.0].immutable(place.1).or(image.sampler.take());
            }
            Some(descriptor)
        };
        let descriptors: Vec<_> = places.take(copy.descriptor_count as usize).map(copied).collect();
        // The two may be one set.
        drop(source);
        let mut target = self.sets.get(&copy.dst_set)?.borrow_mut();
        let layout = target.layout.clone();
        layout
            .places(copy.dst_binding, copy.dst_array_element)
            .zip(descriptors)
            .for_each(|(at, it)| target.put(at, it));
        Some(())
    }

    /// # Safety
    ///
    /// `data` must be laid out as the template says.
    pub unsafe fn update_with_template(&self, set: Handle, template: Handle, data: Ptr<u8>, resources: Resources) {
        let (Some(set), Some(template)) = (self.sets.get(&set), self.templates.get(template)) else { return };
        for entry in &template.entries {
            // SAFETY: the caller's promise.
            unsafe { set.borrow_mut().update(entry, data, resources, WITH_TEMPLATE) };
        }
    }
}
