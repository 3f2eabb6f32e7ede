//! All that the layer knows of each device, behind one lock for each.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use super::area::Area;
use super::batches::{Batch, Batches};
use super::camera::Camera;
use super::commands::{BindPoint, Commands};
use super::copier::bar;
use super::descriptor_buffers::DescriptorBuffers;
use super::descriptors::{Descriptors, Resources, Set};
use super::driver::{Driver, Link};
use super::images::{Images, MemoryPlace};
use super::journal::Journal;
use super::memory::Memory;
use super::passes::Passes;
use super::programs::Programs;
use super::recorder::Recorder;
use super::samplers::Samplers;
use super::snapshot::Reader;
use super::steps::{Barrier, ImageBarrier, Operand, Step};
use super::vk::{self, Command, Dispatchable, Handle, Ptr};

/// By their dispatch keys. A program has few.
static DEVICES: RwLock<Vec<(usize, Arc<Device>)>> = RwLock::new(Vec::new());

pub struct Device {
    pub link: Link,
    /// For each hook, the next layer's command.
    pub next: Vec<Option<Command>>,
    /// `None` when nothing is recorded.
    state: Mutex<Option<State>>,
}

impl Device {
    pub fn add(key: usize, link: Link, next: Vec<Option<Command>>, state: Option<State>) {
        let device = Arc::new(Self { link, next, state: Mutex::new(state) });
        DEVICES.write().unwrap_or_else(PoisonError::into_inner).push((key, device));
    }

    pub fn of(key: usize) -> Option<Arc<Self>> {
        let devices = DEVICES.read().unwrap_or_else(PoisonError::into_inner);
        devices.iter().find(|(other, _)| *other == key).map(|(_, device)| device.clone())
    }

    pub fn remove(key: usize) {
        if let Some(device) = Self::of(key) {
            device.record(&mut |state| {
                state.camera.wait_and_collect(&mut state.recorder.journal);
                Some(())
            });
            // This destroys the layer's own objects, which must not outlast the device.
            device.state.lock().unwrap_or_else(PoisonError::into_inner).take();
        }
        let mut devices = DEVICES.write().unwrap_or_else(PoisonError::into_inner);
        devices.retain(|(other, _)| *other != key);
        // The loader may unload the layer next, which frees nothing that a static holds.
        devices.shrink_to_fit();
    }

    /// A panic ends the recording of this device, and the program goes on. `work` may leave early with `?`.
    pub fn record(&self, work: &mut dyn FnMut(&mut State) -> Option<()>) {
        let mut guard = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(state) = guard.as_mut() else { return };
        if catch_unwind(AssertUnwindSafe(|| work(state))).is_err() {
            state.recorder.journal.gap("everything after a fault in the layer itself, which is a bug in chromacheck");
            // The device may still be using the layer's objects.
            std::mem::forget(guard.take());
        }
    }
}

pub struct State {
    pub driver: Driver,
    pub memory: Memory,
    pub images: Images,
    pub samplers: Samplers,
    pub descriptors: Descriptors,
    pub descriptor_buffers: DescriptorBuffers,
    pub programs: Programs,
    pub commands: Commands,
    pub passes: Passes,
    pub recorder: Recorder,
    pub camera: Camera,
}

// SAFETY: every `Rc` stays inside the one `State`, which is reached only under its lock. Mapped memory may be read from
// any thread.
unsafe impl Send for State {}

impl State {
    /// `pictures` is the folder for them, if they are to be taken.
    pub fn new(driver: Driver, journal: Journal, pictures: Option<PathBuf>) -> Self {
        let (images, samplers, descriptors, descriptor_buffers, programs, commands, passes) = Default::default();
        let (memory, recorder, camera) = (Memory::new(&driver), Recorder::new(journal), Camera::new(&driver, pictures));
        Self {
            driver,
            memory,
            images,
            samplers,
            descriptors,
            descriptor_buffers,
            programs,
            commands,
            passes,
            recorder,
            camera,
        }
    }

    pub fn resources(&self) -> Resources<'_> {
        Resources { images: &self.images, samplers: &self.samplers, memory: &self.memory }
    }

    pub fn set_name(&self, info: &vk::DebugUtilsObjectNameInfoEXT) {
        use vk::object_type::*;
        let (handle, name) = (info.object_handle, info.p_object_name.text());
        match info.object_type {
            IMAGE => self.images.images.set_name(handle, name),
            IMAGE_VIEW => self.images.views.set_name(handle, name),
            SAMPLER => self.samplers.samplers.set_name(handle, name),
            SAMPLER_YCBCR_CONVERSION => self.samplers.conversions.set_name(handle, name),
            DESCRIPTOR_SET_LAYOUT => self.descriptors.set_layouts.set_name(handle, name),
            SHADER_MODULE => self.programs.modules.set_name(handle, name),
            PIPELINE => self.programs.pipelines.set_name(handle, name),
            SHADER_EXT => self.programs.shaders.set_name(handle, name),
            _ => {}
        }
    }

    pub fn learn_descriptor(&mut self, info: &vk::DescriptorGetInfoEXT, bytes: &[u8]) {
        let resources = Resources { images: &self.images, samplers: &self.samplers, memory: &self.memory };
        self.descriptor_buffers.learn(info, bytes, resources);
    }

    pub fn push(&mut self, buffer: Dispatchable, place: PushPlace, writes: &[vk::WriteDescriptorSet]) {
        self.push_with(buffer, place, &|set, resources| {
            writes.iter().for_each(|write| set.write(write, resources, "vkCmdPushDescriptorSet"));
        });
    }

    /// The template says which stages it is for.
    ///
    /// # Safety
    ///
    /// `data` must be laid out as the template says.
    pub unsafe fn push_template(&mut self, buffer: Dispatchable, place: PushPlace, template: Handle, data: Ptr<u8>) {
        let Some(template) = self.descriptors.templates.get(template) else { return };
        let stages = BindPoint::stages_of(template.bind_point);
        self.push_with(buffer, PushPlace { stages, ..place }, &|set, resources| {
            for entry in &template.entries {
                // SAFETY: the caller's promise.
                unsafe { set.update(entry, data, resources, "vkCmdPushDescriptorSetWithTemplate") };
            }
        });
    }

    fn push_with(&mut self, buffer: Dispatchable, place: PushPlace, write: &dyn Fn(&mut Set, Resources)) {
        let resources = Resources { images: &self.images, samplers: &self.samplers, memory: &self.memory };
        let layouts = self.descriptors.pipeline_layout(place.layout, place.chain);
        self.commands.of(buffer).push_set(place.stages, &layouts, place.set, &|set| write(set, resources));
    }

    pub fn bind_image(&self, image: Handle, memory: Handle, offset: u64) {
        let is_host_visible = self.memory.allocations.get(memory).is_some_and(|it| it.is_host_visible);
        self.images.bind(image, MemoryPlace { memory, offset, is_host_visible });
    }

    pub fn destroy_image(&mut self, handle: Handle) {
        self.images.images.get(handle).inspect(|image| self.camera.flow.tracks.forget(image.serial));
        self.images.images.remove(handle);
    }

    pub fn add_steps(&mut self, buffer: Dispatchable, steps: impl FnOnce(&Images) -> Vec<Step>) {
        self.commands.of(buffer).steps.extend(steps(&self.images));
    }

    /// Makes the releases that were held back and that `is_wanted`, at this point of the program's command buffer.
    pub fn let_go(&mut self, buffer: Dispatchable, is_wanted: &dyn Fn(&Barrier) -> bool) {
        let releases = Vec::from_iter(self.commands.of(buffer).let_go(is_wanted).iter().map(Barrier::to_vulkan));
        if let Some(copier) = self.camera.copier.as_ref().filter(|_| !releases.is_empty()) {
            // SAFETY: the program gave these barriers earlier, and is now at a command that is outside a render pass.
            unsafe { copier.calls().barrier(buffer, &releases) };
        }
    }

    /// Notes a command's barriers, and gives those to pass on if any is held back. `flags` are its dependency flags, if
    /// its barriers may be.
    pub fn barriers<B: ImageBarrier>(
        &mut self,
        buffer: Dispatchable,
        given: &[B],
        flags: Option<u32>,
    ) -> Option<Vec<B>> {
        let read = Vec::from_iter(given.iter().map(|it| it.read(&self.images)));
        self.let_go(buffer, &|held| read.iter().flatten().any(|it| it.image.serial == held.image.serial));
        let commands = self.commands.of(buffer);
        let may_hold = flags.is_some_and(|flags| flags & !vk::dependency_flag::BY_REGION == 0)
            && self.camera.copier.is_some()
            && self.images.may_have_video
            && commands.can_be_followed;
        let mut passed = Vec::new();
        for (&original, barrier) in given.iter().zip(read) {
            let is_worth =
                |it: &Barrier| it.is_release(commands.family) && bar(&it.image).is_none() && !original.has_chain();
            match barrier {
                Some(barrier) if may_hold && is_worth(&barrier) && commands.may_have_pictures() => {
                    commands.held.push(barrier)
                }
                _ => {
                    commands.steps.extend(barrier.map(Step::Barrier));
                    passed.push(original);
                }
            }
        }
        (passed.len() < given.len()).then_some(passed)
    }

    pub fn execute(&mut self, primary: Dispatchable, secondaries: &[Dispatchable]) {
        let steps = secondaries.iter().filter_map(|it| self.commands.get(*it)).flat_map(|it| &it.steps);
        let suspends = steps.clone().any(|step| matches!(step, Step::Suspend(true)));
        let named = Vec::from_iter(
            steps.filter_map(|step| if let Step::Barrier(it) = step { Some(it.image.serial) } else { None }),
        );
        self.let_go(primary, &|held| suspends || named.contains(&held.image.serial));
        self.commands.execute(primary, secondaries);
    }

    pub fn transition_on_host(&mut self, info: &vk::HostImageLayoutTransitionInfoEXT) -> Option<()> {
        let (image, range) = (self.images.images.get(info.image)?, info.subresource_range);
        let (layouts, families) = ([info.old_layout, info.new_layout], [vk::FAMILY_IGNORED; 2]);
        self.camera.flow.tracks.pass_barrier(&Barrier { image, range, layouts, families }, 0);
        Some(())
    }

    pub fn write_on_host(&mut self, image: Handle) -> Option<()> {
        let surface = self.images.first_surface(image)?;
        let (area, format) = (Area::whole(surface.size()), surface.image.format);
        self.camera.flow.tracks.erase(&Operand { surface, aspect: vk::aspect::COLOR, layout: None, format }, area);
        Some(())
    }

    pub fn collect(&mut self) {
        self.camera.collect(&mut self.recorder.journal);
    }

    /// Gives the batches to submit in place of these, if the layer has anything to add.
    pub fn submit<B: Batch>(&mut self, queue: Dispatchable, batches: &[B]) -> Option<Batches<B>> {
        if !self.images.may_have_video && !self.samplers.has_conversion {
            return None;
        }
        self.collect();
        let Self { driver, memory, descriptor_buffers, commands, recorder, camera, .. } = self;
        let reader = Reader { driver, memory, descriptor_buffers };
        let mut follow = |batch: &B, entry: &B::Buffer| {
            let buffer = commands.get(B::handle(entry))?;
            let uses = recorder.submit(&buffer.draws, reader);
            camera.flow.walk(buffer, &uses, reader, recorder);
            let follower = camera.settle(buffer, (queue, batch.ban()), driver, &mut recorder.journal);
            buffer.held.iter().for_each(|release| camera.flow.tracks.pass_barrier(release, buffer.family));
            follower
        };
        let followers = batches.iter().map(|batch| batch.entries().iter().map(|it| follow(batch, it)).collect());
        Batches::new(batches, &Vec::from_iter(followers))
    }
}

/// Which set a command pushes.
#[derive(Clone, Copy)]
pub struct PushPlace {
    pub stages: u32,
    pub layout: Handle,
    pub set: u32,
    pub chain: Option<Ptr<vk::BaseInStructure>>,
}
