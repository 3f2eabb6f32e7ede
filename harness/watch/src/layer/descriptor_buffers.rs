//! Descriptor buffers. Their bytes are opaque, so each descriptor is recognised by what `vkGetDescriptorEXT` gave.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};

use super::descriptors::{Descriptor, LayoutBinding, Resources};
use super::driver::Driver;
use super::memory::Memory;
use super::samplers::Conversion;
use super::table::Shared;
use super::vk::{self, descriptor_type::*};

/// How many elements of an array are looked at.
pub const MOST_ELEMENTS: u32 = 64;

#[derive(Default)]
pub struct DescriptorBuffers {
    /// By type and bytes. A driver that converts in the shader gives the same bytes for different conversions.
    known: HashMap<(i32, Vec<u8>), Vec<Descriptor>>,
    /// Each type and size that has been seen.
    shapes: BTreeSet<(i32, usize)>,
    size_after_sweep: usize,
    split: OnceCell<Option<[usize; 2]>>,
    pub has_video: bool,
}

fn is_alive(descriptor: &Descriptor) -> bool {
    match descriptor {
        Descriptor::Image(image) => {
            !image.view.iter().any(|it| it.is_destroyed()) && !image.sampler.iter().any(|it| it.is_destroyed())
        }
        Descriptor::Uniforms { buffer, .. } => !buffer.is_destroyed(),
        Descriptor::Byte(_) => true,
    }
}

/// The identity of its view, and of its sampler.
fn definition(descriptor: &Descriptor) -> [Option<u64>; 2] {
    let Descriptor::Image(image) = descriptor else { return [None; 2] };
    [image.view.as_ref().map(|it| it.identity), image.sampler.as_ref().map(|it| it.identity)]
}

impl DescriptorBuffers {
    pub fn learn(&mut self, info: &vk::DescriptorGetInfoEXT, bytes: &[u8], resources: Resources) -> Option<()> {
        let image = |image| resources.image(info.ty, image, "vkGetDescriptorEXT");
        let data = info.data.pointer()?;
        // SAFETY: each is called only for the types of descriptor whose data it is.
        let (sampler, texture, uniforms) = unsafe { (|| data.at(0), || data.at(0), || data.at(0)) };
        let descriptor = match info.ty {
            SAMPLER => image(vk::DescriptorImageInfo { sampler: sampler(), image_view: 0, image_layout: 0 }),
            COMBINED_IMAGE_SAMPLER | SAMPLED_IMAGE | STORAGE_IMAGE | INPUT_ATTACHMENT => image(texture()),
            UNIFORM_BUFFER => {
                let vk::DescriptorAddressInfoEXT { address, range, .. } = uniforms();
                let (buffer, offset) = resources.memory.locate(address)?;
                Descriptor::Uniforms { buffer, offset, range }
            }
            _ => return None,
        };
        self.has_video |= matches!(&descriptor, Descriptor::Image(image) if image.is_of_video());
        self.shapes.insert((info.ty, bytes.len()));
        let alike = self.known.entry((info.ty, bytes.to_vec())).or_default();
        alike.retain(|other| is_alive(other) && definition(other) != definition(&descriptor));
        alike.push(descriptor);
        if self.known.len() > 2 * self.size_after_sweep {
            self.known.retain(|_, alike| alike.iter().any(is_alive));
            self.size_after_sweep = self.known.len().max(32);
        }
        Some(())
    }

    /// The descriptors of a binding of the set at `address`. `None` if the host cannot read them.
    pub fn read(
        &self,
        address: u64,
        binding: &LayoutBinding,
        memory: &Memory,
        driver: &Driver,
    ) -> Option<Vec<(u32, Descriptor)>> {
        // A binding that is nothing but immutable samplers may have no buffer behind it.
        if binding.kind == SAMPLER && !binding.immutable.is_empty() {
            return Some(Vec::new());
        }
        let (buffer, offset) = memory.locate(address.checked_add(binding.offset?)?)?;
        if binding.kind == INLINE_UNIFORM_BLOCK {
            let bytes = buffer.read(driver, offset, binding.count.into())?;
            return Some((0..).zip(bytes.into_iter().map(Descriptor::Byte)).collect());
        }
        let shapes = self.shapes.iter().rev().filter(|(kind, _)| [*kind, MUTABLE_EXT].contains(&binding.kind));
        for &(kind, size) in shapes.filter(|(_, size)| *size > 0) {
            let array =
                |start, size| buffer.read(driver, start, size as u64 * u64::from(binding.count.min(MOST_ELEMENTS)));
            // Some devices store an array's images first, and then its samplers. A video takes several of each.
            let split = self.split.get_or_init(|| driver.split_descriptor());
            let split = split.filter(|_| binding.kind == COMBINED_IMAGE_SAMPLER);
            let head = split.map_or(size, |[image, whole]| size.min(size / whole * image));
            let tails_start = offset + head as u64 * u64::from(binding.count);
            let (heads, tails) = (array(offset, head)?, array(tails_start, size - head).unwrap_or_default());
            let recognise = |(element, start): (u32, &[u8])| {
                let bytes = [start, tails.get(element as usize * (size - head)..)?.get(..size - head)?].concat();
                let wanted = binding.immutable(element).and_then(|sampler| sampler.conversion.clone());
                let alike = self.known.get(&(kind, bytes))?.iter().filter(|it| is_alive(it));
                Some((element, alike.max_by_key(|it| has_conversion(it, wanted.as_ref()))?.clone()))
            };
            let found: Vec<_> = (0..).zip(heads.chunks_exact(head)).filter_map(recognise).collect();
            if !found.is_empty() {
                return Some(found);
            }
        }
        Some(Vec::new())
    }
}

fn has_conversion(descriptor: &Descriptor, wanted: Option<&Shared<Conversion>>) -> bool {
    let Descriptor::Image(image) = descriptor else { return false };
    image.view.as_ref().and_then(|view| view.conversion.as_ref()).map(|it| it.identity) == wanted.map(|it| it.identity)
}
