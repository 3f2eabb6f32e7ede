//! Records the layer's own command buffers, which copy images right after the program's have used them.
//!
//! They go in the program's own batch, so that whatever waits for the program's work waits for the copies too.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ptr::null;
use std::rc::Rc;
use std::time::Duration;

use super::calls::{Calls, Owned, SharedCalls, succeeded};
use super::driver::Driver;
use super::images::{Image, Surface, View};
use super::missing::{Missing, Taken};
use super::sampling::{self, Method, Order, Sampling};
use super::shapes::{planes_of, texel_bytes};
use super::staging::Staging;
use super::steps::Barrier;
use super::store::Stored;
use super::texels::TexelFormat;
use super::vk::layout::*;
use super::vk::{self, Dispatchable, Handle};

/// What the copies that the device has not finished may take, in bytes and in allocations.
const MOST_BYTES: usize = 1 << 30;
const MOST_BUFFERS: usize = 1024;
/// The least `maxStorageBufferRange`.
const MOST_SAMPLED_BYTES: usize = 1 << 27;

/// The texels of one plane or image within a capture.
pub struct Part {
    pub bytes: std::ops::Range<usize>,
    pub size: [u32; 2],
    pub format: i32,
    pub is_sampled: bool,
}

/// A copy that has been asked for.
pub struct Capture {
    pub parts: Vec<Part>,
    /// Until it is stored.
    pub staging: RefCell<Option<Rc<Staging>>>,
    /// A file for each part, and how much there is to see in the first.
    pub stored: OnceCell<Taken<(Vec<Rc<Stored>>, f32)>>,
}

pub struct Request<'a> {
    pub surface: &'a Surface,
    /// The layout that each plane is in.
    pub layouts: [Option<i32>; 3],
    /// Whether barriers name its planes one by one.
    pub is_split: bool,
    /// The view through which the program reads it as video.
    pub view: Option<&'a View>,
}

/// What one call of `vkQueueSubmit` got from the layer.
struct Batch {
    queue: Dispatchable,
    /// Each with its pool.
    commands: Vec<(Handle, Dispatchable)>,
    objects: Vec<Owned>,
    stagings: Vec<Rc<Staging>>,
    progress: Progress,
}

enum Progress {
    Recording,
    Submitted(Owned),
    /// There is no telling when the device has finished with it.
    Lost,
}

/// In the order in which they are destroyed.
pub struct Copier {
    batches: Vec<Batch>,
    sampling: Sampling,
    /// By queue family.
    pools: HashMap<u32, Owned>,
    calls: SharedCalls,
    memory_types: Vec<u32>,
    family_flags: Vec<u32>,
}

/// One command buffer of the layer's, which is begun when it is first needed.
pub struct Insertion<'a> {
    copier: &'a mut Copier,
    driver: &'a Driver,
    queue: Dispatchable,
    family: u32,
    commands: Option<Dispatchable>,
}

impl Copier {
    pub fn new(driver: &Driver) -> Option<Self> {
        let (batches, sampling, pools) = Default::default();
        let (memory_types, family_flags) = (driver.memory_types()?, driver.family_flags()?);
        Some(Self { batches, sampling, pools, calls: Rc::new(Calls::new(driver)?), memory_types, family_flags })
    }

    pub fn calls(&self) -> SharedCalls {
        self.calls.clone()
    }

    pub fn insertion<'a>(&'a mut self, driver: &'a Driver, queue: Dispatchable, family: u32) -> Insertion<'a> {
        Insertion { copier: self, driver, queue, family, commands: None }
    }

    /// The batch that is being recorded for this queue.
    fn batch(&mut self, queue: Dispatchable) -> &mut Batch {
        let known = self.batches.iter().position(|it| it.queue == queue && matches!(it.progress, Progress::Recording));
        let index = known.unwrap_or_else(|| {
            let (commands, objects, stagings) = Default::default();
            self.batches.push(Batch { queue, commands, objects, stagings, progress: Progress::Recording });
            self.batches.len() - 1
        });
        &mut self.batches[index]
    }

    /// Follows the program's submit with a fence. The program still has the queue to itself.
    pub fn submitted(&mut self, queue: Dispatchable, is_accepted: bool) {
        let calls = &self.calls;
        for batch in
            self.batches.iter_mut().filter(|it| it.queue == queue && matches!(it.progress, Progress::Recording))
        {
            // SAFETY: the structure is whole, and the fence is new.
            let fence = is_accepted.then(|| unsafe {
                let fence = calls.make(calls.create_fence, &vk::blank(null()), calls.destroy_fence)?;
                succeeded((calls.queue_submit)(queue, 0, null(), fence.handle)).map(|()| fence)
            });
            batch.progress = fence.and_then(Result::ok).map_or(Progress::Lost, Progress::Submitted);
        }
    }

    /// Frees what the device has finished with, or finishes with in this time.
    pub fn retire(&mut self, patience: Duration) {
        let (calls, started) = (&self.calls, std::time::Instant::now());
        self.batches.retain(|batch| {
            let Progress::Submitted(fence) = &batch.progress else { return true };
            let left = patience.saturating_sub(started.elapsed()).as_nanos() as u64;
            // SAFETY: the fence has been submitted, and once it is signalled the command buffers are not in use.
            unsafe {
                let is_done = (calls.wait_for_fences)(calls.device, 1, &fence.handle, 1, left) == vk::result::SUCCESS;
                let done = batch.commands.iter().filter(|_| is_done);
                done.for_each(|(pool, commands)| (calls.free_commands)(calls.device, *pool, 1, commands));
                !is_done
            }
        });
    }

    fn staging(&self, length: usize) -> Taken<Rc<Staging>> {
        let held = || self.batches.iter().flat_map(|batch| &batch.stagings);
        if held().count() >= MOST_BUFFERS || held().map(|it| it.length).sum::<usize>() + length > MOST_BYTES {
            return Err(Missing::NoRoom);
        }
        Staging::new(&self.calls, &self.memory_types, length).map(Rc::new)
    }
}

/// Why the layer must keep away from an image, whatever its state.
pub fn bar(image: &Image) -> Option<Missing> {
    match () {
        () if image.flags & vk::image_flag::PROTECTED != 0 => Some(Missing::Protected),
        () if image.usage & vk::usage::TRANSIENT_ATTACHMENT != 0 => Some(Missing::Transient),
        () if image.usage & (vk::usage::TRANSFER_SRC | vk::usage::SAMPLED) == 0 => Some(Missing::Unreadable),
        () if !image.is_flat || image.flags & vk::image_flag::SPARSE_BINDING != 0 => Some(Missing::Unreadable),
        () => None,
    }
}

impl Request<'_> {
    fn plane(&self) -> Option<usize> {
        self.view?.plane
    }

    /// The aspect, format and size of each plane that is wanted.
    fn planes(&self) -> Vec<(u32, i32, [u32; 2])> {
        let (format, size) = (self.surface.image.format, self.surface.size());
        let planes = planes_of(format, size).into_iter().enumerate();
        let wanted = planes.filter(|(index, _)| self.plane().is_none_or(|plane| plane == *index));
        let wanted = Vec::from_iter(wanted.map(|(index, (format, size))| (vk::aspect::PLANE_0 << index, format, size)));
        if wanted.is_empty() { vec![(vk::aspect::COLOR, format, size)] } else { wanted }
    }

    /// The aspects that a barrier must name, with their layouts.
    fn standing(&self) -> Taken<Vec<(u32, i32)>> {
        let aspects =
            if self.is_split { self.planes().iter().map(|it| it.0).collect() } else { vec![vk::aspect::COLOR] };
        let with_layout = |aspect: u32| {
            let layout = self.layouts[(aspect / vk::aspect::PLANE_1) as usize];
            Some((aspect, layout.filter(|it| !matches!(*it, UNDEFINED | PREINITIALIZED))?))
        };
        aspects.into_iter().map(with_layout).collect::<Option<_>>().ok_or(Missing::Unreadable)
    }

    /// The layout to read it in, which is its own if that is among `fit`, and the barriers into that and back.
    fn transitions(&self, fit: &[i32]) -> Taken<(i32, [Vec<vk::ImageMemoryBarrier>; 2])> {
        let standing = self.standing()?;
        let own = Some(standing[0].1).filter(|own| fit.contains(own) || [GENERAL, SHARED_PRESENT_KHR].contains(own));
        let layout = own.unwrap_or(fit[0]);
        let barrier = |aspect, layouts| {
            let (image, families) = (self.surface.image.clone(), [vk::FAMILY_IGNORED; 2]);
            Barrier { image, range: self.surface.range(aspect), layouts, families }.to_vulkan()
        };
        let others = || standing.iter().filter(|(_, own)| *own != layout);
        let there = others().map(|&(aspect, own)| barrier(aspect, [own, layout])).collect();
        Ok((layout, [there, others().map(|&(aspect, own)| barrier(aspect, [layout, own])).collect()]))
    }
}

impl Insertion<'_> {
    fn commands(&mut self) -> Taken<Dispatchable> {
        if let Some(commands) = self.commands {
            return Ok(commands);
        }
        let calls = self.copier.calls();
        // SAFETY: each structure is whole. The pool is used only under the device's lock.
        unsafe {
            if !self.copier.pools.contains_key(&self.family) {
                let (flags, queue_family_index) = (vk::pool_flag::TRANSIENT, self.family);
                let info = vk::CommandPoolCreateInfo { flags, queue_family_index, ..vk::blank(null()) };
                let pool = calls.make(calls.create_command_pool, &info, calls.destroy_command_pool)?;
                self.copier.pools.insert(self.family, pool);
            }
            let (command_pool, mut commands) = (self.copier.pools[&self.family].handle, Dispatchable::NULL);
            let info = vk::CommandBufferAllocateInfo { command_pool, command_buffer_count: 1, ..vk::blank(null()) };
            succeeded((calls.allocate_commands)(calls.device, &info, &mut commands))?;
            calls.device.adopt(commands);
            self.copier.batch(self.queue).commands.push((command_pool, commands));
            succeeded((calls.begin)(commands, &vk::blank(null())))?;
            Ok(*self.commands.insert(commands))
        }
    }

    /// The queue must own the image, and nothing else may be writing to it.
    pub fn capture(&mut self, request: &Request) -> Taken<Rc<Capture>> {
        let image = &request.surface.image;
        bar(image).map_or(Ok(()), Err)?;
        // Another queue may be sampling a plane just now, so its layout is left alone if that can be done.
        let is_shared = self.driver.abilities.has_several_queues
            && request.view.is_some_and(|view| view.conversion.is_none())
            && request
                .standing()?
                .iter()
                .all(|(_, layout)| [SHADER_READ_ONLY_OPTIMAL, READ_ONLY_OPTIMAL].contains(layout));
        let (parts, staging) = match (image.usage & vk::usage::TRANSFER_SRC != 0, self.order(request)) {
            (true, Ok(order)) if is_shared => self.sample(request, order)?,
            (true, _) => self.copy(request)?,
            (false, order) => self.sample(request, order?)?,
        };
        let (calls, commands) = (self.copier.calls(), self.commands()?);
        // SAFETY: both ways end in a barrier, and so does the command buffer.
        unsafe { staging.mark_as_written(&calls, commands) };
        self.copier.batch(self.queue).stagings.push(staging.clone());
        Ok(Rc::new(Capture { parts, staging: RefCell::new(Some(staging)), stored: OnceCell::new() }))
    }

    fn copy(&mut self, request: &Request) -> Taken<(Vec<Part>, Rc<Staging>)> {
        let (Surface { image, level, layer }, planes) = (request.surface, request.planes());
        let mut parts: Vec<Part> = Vec::new();
        for &(_, format, size) in &planes {
            let length = texel_bytes(format).ok_or(Missing::UnknownFormat)? * size[0] as usize * size[1] as usize;
            let start = parts.last().map_or(0, |it| it.bytes.end.next_multiple_of(4));
            parts.push(Part { bytes: start..start + length, size, format, is_sampled: false });
        }
        let (layout, [there, back]) = request.transitions(&[TRANSFER_SRC_OPTIMAL])?;
        let staging = self.copier.staging(parts[parts.len() - 1].bytes.end)?;
        let (calls, commands) = (self.copier.calls(), self.commands()?);
        // SAFETY: the image is in these layouts and may be copied from, and each region fits it and the buffer.
        unsafe {
            calls.barrier(commands, &there);
            for (part, (aspect_mask, ..)) in parts.iter().zip(planes) {
                let (mip_level, base_array_layer) = (*level, *layer);
                let region = vk::BufferImageCopy {
                    buffer_offset: part.bytes.start as u64,
                    buffer_row_length: 0,
                    buffer_image_height: 0,
                    image_subresource: vk::ImageSubresourceLayers {
                        aspect_mask,
                        mip_level,
                        base_array_layer,
                        layer_count: 1,
                    },
                    image_offset: [0; 3],
                    image_extent: [part.size[0], part.size[1], 1],
                };
                (calls.copy_image_to_buffer)(commands, image.handle, layout, staging.buffer.handle, 1, &region);
            }
            calls.barrier(commands, &back);
        }
        Ok((parts, staging))
    }

    /// How a shader would read it, if one may.
    fn order(&self, request: &Request) -> Taken<Order> {
        let (image, planes) = (&request.surface.image, request.planes());
        let format = request.view.map_or(image.format, |view| view.format);
        let conversion = request.view.and_then(|view| view.conversion.as_ref()).map(|it| (format, it.siting));
        let texel = TexelFormat::of(format);
        let computes =
            self.copier.family_flags.get(self.family as usize).is_some_and(|it| it & vk::queue_flag::COMPUTE != 0);
        let is_sampled_as = request.view.is_some_and(|view| view.conversion.is_some())
            || (texel.is_some_and(|it| !it.is_integer) && self.driver.can_sample(format, image.tiling));
        if format == 0 {
            return Err(Missing::UnknownFormat);
        } else if image.usage & vk::usage::SAMPLED == 0 || !computes || !is_sampled_as {
            return Err(Missing::Unreadable);
        }
        let (aspect, _, size) = if request.plane().is_some() { planes[0] } else { (vk::aspect::COLOR, 0, planes[0].2) };
        let view = vk::ImageViewCreateInfo {
            image: image.handle,
            view_type: vk::view_type::TYPE_2D,
            format,
            subresource_range: request.surface.range(aspect),
            ..vk::blank(null())
        };
        let method = Method { conversion, is_float: texel.is_some_and(|it| it.bits().is_none()) };
        Ok(Order { method, view, has_view_usage: self.driver.abilities.has_view_usage, layout: GENERAL, size })
    }

    fn sample(&mut self, request: &Request, order: Order) -> Taken<(Vec<Part>, Rc<Staging>)> {
        let (layout, [there, back]) = request.transitions(&[SHADER_READ_ONLY_OPTIMAL, READ_ONLY_OPTIMAL])?;
        let (order, size) = (Order { layout, ..order }, order.size);
        let length = Some(sampling::TEXEL_BYTES * size[0] as usize * size[1] as usize);
        let staging = self.copier.staging(length.filter(|&it| it <= MOST_SAMPLED_BYTES).ok_or(Missing::NoRoom)?)?;
        let (calls, commands) = (self.copier.calls(), self.commands()?);
        // SAFETY: `order` has checked that it may be sampled so, and the image is in these layouts.
        unsafe {
            let prepared = self.copier.sampling.prepare(&calls, &order, &staging)?;
            calls.barrier(commands, &there);
            prepared.record(&calls, commands);
            calls.barrier(commands, &back);
            self.copier.batch(self.queue).objects.extend(prepared.objects);
        }
        let format =
            if order.method.is_float { vk::format::R16G16B16A16_SFLOAT } else { vk::format::R16G16B16A16_UNORM };
        Ok((vec![Part { bytes: 0..staging.length, size, format, is_sampled: true }], staging))
    }

    /// Whether two images lie in the same bytes of one allocation.
    pub fn overlap(&self, one: &Image, other: &Image) -> bool {
        let calls = &self.copier.calls;
        let bytes = |image: &Image, start: u64| {
            let mut needs = vk::MemoryRequirements { size: 0, alignment: 0, memory_type_bits: 0 };
            // SAFETY: the image is alive, and only one that is not disjoint has its place noted.
            unsafe { (calls.image_requirements)(calls.device, image.handle, &mut needs) };
            start..start + needs.size
        };
        let (Some(own), Some(others)) = (one.place.get(), other.place.get()) else { return false };
        own.memory == others.memory && {
            let (own, others) = (bytes(one, own.offset), bytes(other, others.offset));
            own.start < others.end && others.start < own.end
        }
    }

    /// Ends with the program's own `releases`. `None` if there is nothing to submit.
    pub fn finish(mut self, releases: &[Barrier]) -> Option<Dispatchable> {
        let commands = if releases.is_empty() { self.commands? } else { self.commands().ok()? };
        let calls = &self.copier.calls;
        // SAFETY: it is recording, and the program gave those barriers for the end of the command buffer before it.
        unsafe {
            calls.barrier(commands, &Vec::from_iter(releases.iter().map(Barrier::to_vulkan)));
            succeeded((calls.end)(commands)).ok().map(|()| commands)
        }
    }
}

#[test]
fn protected_and_transient_images_are_never_read() {
    use vk::usage::{SAMPLED, TRANSFER_SRC, TRANSIENT_ATTACHMENT};
    let barred = |flags, usage| {
        let (image_type, mut images) = (vk::image_type::TYPE_2D, super::images::Images::default());
        images.create_image(
            &vk::ImageCreateInfo { flags, usage, image_type, samples: 1, ..vk::blank(null()) },
            1,
            false,
        );
        bar(&images.images.get(1).unwrap())
    };
    assert!(barred(0, SAMPLED).is_none() && barred(0, TRANSFER_SRC).is_none());
    assert!(barred(vk::image_flag::PROTECTED, SAMPLED | TRANSFER_SRC) == Some(Missing::Protected));
    assert!(barred(0, TRANSIENT_ATTACHMENT | SAMPLED) == Some(Missing::Transient));
}
