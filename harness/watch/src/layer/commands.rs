//! A command buffer's steps, and what is bound at each draw. The contents of sets and buffers are left until it is
//! submitted.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::area::{Area, Window};
use super::descriptors::{Descriptors, Set, SetLayouts};
use super::passes::Instance;
use super::programs::{Program, Programs};
use super::steps::{Barrier, Step};
use super::table::Shared;
use super::vertices::{Counts, Geometry};
use super::vk::{self, Dispatchable, Handle};

/// No device has more push constants, or binds more sets.
const MOST_PUSHED_BYTES: usize = 1 << 16;
const MOST_SETS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum BindPoint {
    Graphics,
    Compute,
    RayTracing,
}

impl BindPoint {
    /// All the stages of a `VkPipelineBindPoint`.
    pub fn stages_of(bind_point: i32) -> u32 {
        match bind_point {
            vk::bind_point::GRAPHICS => Self::Graphics.stages(),
            vk::bind_point::COMPUTE => Self::Compute.stages(),
            vk::bind_point::RAY_TRACING_KHR => Self::RayTracing.stages(),
            _ => 0,
        }
    }

    fn stages(self) -> u32 {
        use vk::stage::*;
        match self {
            Self::Graphics => ALL_GRAPHICS | TASK_EXT | MESH_EXT,
            Self::Compute => COMPUTE,
            Self::RayTracing => 2 * CALLABLE_KHR - RAYGEN_KHR,
        }
    }
}

#[derive(Clone)]
pub enum BoundSet {
    Allocated { set: Rc<RefCell<Set>>, dynamic_offsets: Vec<u32> },
    Pushed(Rc<Set>),
    InBuffer { address: u64 },
}

#[derive(Clone, Default)]
pub struct Bindings {
    /// Each with the stages that it is bound for. A pipeline that the layer never saw whole is `None`.
    pub programs: Vec<(u32, Option<Shared<Program>>)>,
    pub sets: Vec<Option<BoundSet>>,
}

impl Bindings {
    fn set(&mut self, number: usize) -> &mut Option<BoundSet> {
        let number = number.min(MOST_SETS);
        self.sets.resize(self.sets.len().max(number + 1), None);
        &mut self.sets[number]
    }

    fn bind(&mut self, stages: u32) -> &mut Vec<(u32, Option<Shared<Program>>)> {
        self.programs.retain(|(bound, _)| bound & stages == 0);
        &mut self.programs
    }
}

#[derive(Clone)]
pub struct Draw {
    pub command: &'static str,
    pub bindings: Rc<Bindings>,
    pub push_constants: Rc<Vec<Option<u8>>>,
    /// The size of the render area.
    pub target: Option<[u32; 2]>,
    pub point: BindPoint,
    pub window: Window,
    pub geometry: Rc<Geometry>,
    pub counts: Option<Counts>,
}

/// Draws share its state until that changes.
#[derive(Default)]
pub struct CommandBuffer {
    pool: Handle,
    pub family: u32,
    /// Whether the layer can submit a command buffer of its own right behind it.
    pub can_be_followed: bool,
    bindings: [Rc<Bindings>; 3],
    push_constants: Rc<Vec<Option<u8>>>,
    descriptor_buffers: Vec<u64>,
    pub window: Window,
    geometry: Rc<Geometry>,
    render_area: Option<Area>,
    /// What is left of the render pass that it is in.
    pass: Instance,
    pub draws: Vec<Draw>,
    pub steps: Vec<Step>,
    /// Releases of ownership that the layer has held back, and makes itself once it has had its turn at the images.
    pub held: Vec<Barrier>,
}

impl CommandBuffer {
    pub fn begin(&mut self) {
        *self = Self { pool: self.pool, family: self.family, can_be_followed: self.can_be_followed, ..Self::default() };
    }

    pub fn geometry(&mut self) -> &mut Geometry {
        Rc::make_mut(&mut self.geometry)
    }

    pub fn begin_pass(&mut self, pass: Option<Instance>, area: &vk::Rect2D) {
        self.render_area = Some(area.into());
        self.pass = pass.unwrap_or_else(|| [vec![Step::Targets(Vec::new(), area.into())]].into());
        self.advance_pass();
    }

    /// To the next subpass, or out of the last.
    pub fn advance_pass(&mut self) {
        self.steps.extend(self.pass.pop_front().unwrap_or_default());
    }

    /// Whether it may have read a video or made a picture of one so far.
    pub fn may_have_pictures(&self) -> bool {
        !self.draws.is_empty()
            || self.steps.iter().any(|step| matches!(step, Step::Transfer { .. } | Step::ReadBack(_)))
    }

    /// Gives the releases that must now be made after all.
    pub fn let_go(&mut self, is_wanted: &dyn Fn(&Barrier) -> bool) -> Vec<Barrier> {
        let releases = Vec::from_iter(self.held.extract_if(.., |it| is_wanted(it)));
        self.steps.extend(releases.iter().cloned().map(Step::Barrier));
        releases
    }

    fn bindings(&mut self, stages: u32) -> impl Iterator<Item = &mut Bindings> {
        let all = [BindPoint::Graphics, BindPoint::Compute, BindPoint::RayTracing].into_iter().zip(&mut self.bindings);
        all.filter(move |(point, _)| point.stages() & stages != 0).map(|(_, bindings)| Rc::make_mut(bindings))
    }

    pub fn bind_pipeline(&mut self, stages: u32, pipeline: Handle, programs: &Programs) {
        let program = programs.pipelines.get(pipeline);
        self.bindings(stages).for_each(|it| it.bind(stages).push((stages, program.clone())));
        let Some(program) = program else { return };
        self.window = program.fixed.window.or(self.window);
        if let Some(input) = &program.fixed.vertex_input {
            self.geometry().input = input.clone();
        }
    }

    /// `shaders` is empty, or has null handles, for stages that get none.
    pub fn bind_shaders(&mut self, stages: &[u32], shaders: &[Handle], programs: &Programs) {
        for (index, &stage) in stages.iter().enumerate() {
            let shader = shaders.get(index).and_then(|handle| programs.shaders.get(*handle));
            self.bindings(stage).for_each(|it| it.bind(stage).extend(shader.clone().map(|it| (stage, Some(it)))));
        }
    }

    pub fn bind_sets(&mut self, stages: u32, first: u32, sets: &[Handle], offsets: &[u32], descriptors: &Descriptors) {
        for bindings in self.bindings(stages) {
            let mut offsets = offsets.iter().copied();
            for (number, handle) in (first as usize..).zip(sets) {
                *bindings.set(number) = descriptors.sets.get(handle).map(|set| {
                    let count = set.borrow().layout.dynamic_offsets_before(u32::MAX);
                    BoundSet::Allocated { set: set.clone(), dynamic_offsets: offsets.by_ref().take(count).collect() }
                });
            }
        }
    }

    /// What is not written keeps what was pushed before.
    pub fn push_set(&mut self, stages: u32, layouts: &SetLayouts, number: u32, write: &dyn Fn(&mut Set)) {
        let Some(Some(layout)) = layouts.get(number as usize) else { return };
        for bindings in self.bindings(stages) {
            let bound = bindings.set(number as usize);
            let mut set = match bound.take() {
                Some(BoundSet::Pushed(set)) if set.layout.identity == layout.identity => set,
                _ => Rc::new(Set::new(layout.clone())),
            };
            write(Rc::make_mut(&mut set));
            *bound = Some(BoundSet::Pushed(set));
        }
    }

    pub fn bind_descriptor_buffers(&mut self, infos: &[vk::DescriptorBufferBindingInfoEXT]) {
        self.descriptor_buffers = infos.iter().map(|info| info.address).collect();
    }

    pub fn set_buffer_offsets(&mut self, stages: u32, first: u32, indices: &[u32], offsets: &[u64]) {
        for (number, (&index, &offset)) in (first as usize..).zip(indices.iter().zip(offsets)) {
            let address = self.descriptor_buffers.get(index as usize).map(|start| start.wrapping_add(offset));
            self.bindings(stages)
                .for_each(|it| *it.set(number) = address.map(|address| BoundSet::InBuffer { address }));
        }
    }

    pub fn push_constants(&mut self, offset: u32, bytes: &[u8]) {
        let (all, offset) = (Rc::make_mut(&mut self.push_constants), offset as usize);
        all.resize(all.len().max(offset.saturating_add(bytes.len())).min(MOST_PUSHED_BYTES), None);
        all.iter_mut().skip(offset).zip(bytes).for_each(|(place, byte)| *place = Some(*byte));
    }

    pub fn draw(&mut self, point: BindPoint, command: &'static str, counts: Option<Counts>) {
        let (bindings, push_constants) = (&self.bindings[point as usize], &self.push_constants);
        let is_repeat = |last: &Draw| {
            Rc::ptr_eq(&last.bindings, bindings)
                && Rc::ptr_eq(&last.push_constants, push_constants)
                && last.window == self.window
        };
        if !matches!(self.steps.last(), Some(Step::Draw)) || !self.draws.last().is_some_and(is_repeat) {
            let target = self.render_area.filter(|_| point == BindPoint::Graphics).map(|it| it.size);
            let (bindings, push_constants, geometry) =
                (bindings.clone(), push_constants.clone(), self.geometry.clone());
            self.draws.push(Draw {
                command,
                bindings,
                push_constants,
                target,
                point,
                window: self.window,
                geometry,
                counts,
            });
            self.steps.push(Step::Draw);
        }
    }
}

#[derive(Default)]
pub struct Commands {
    buffers: HashMap<Dispatchable, CommandBuffer>,
    /// Each pool's queue family and flags.
    pools: HashMap<Handle, (u32, u32)>,
}

impl Commands {
    pub fn of(&mut self, buffer: Dispatchable) -> &mut CommandBuffer {
        self.buffers.entry(buffer).or_default()
    }

    pub fn get(&self, buffer: Dispatchable) -> Option<&CommandBuffer> {
        self.buffers.get(&buffer)
    }

    pub fn create_pool(&mut self, info: &vk::CommandPoolCreateInfo, pool: Handle) {
        self.pools.insert(pool, (info.queue_family_index, info.flags));
    }

    pub fn allocate(&mut self, info: &vk::CommandBufferAllocateInfo, buffers: &[Dispatchable]) {
        let (pool, (family, flags)) =
            (info.command_pool, self.pools.get(&info.command_pool).copied().unwrap_or_default());
        let can_be_followed = info.level == vk::level::PRIMARY && flags & vk::pool_flag::PROTECTED == 0;
        let new = || CommandBuffer { pool, family, can_be_followed, ..CommandBuffer::default() };
        self.buffers.extend(buffers.iter().map(|buffer| (*buffer, new())));
    }

    pub fn free(&mut self, buffers: &[Dispatchable]) {
        buffers.iter().for_each(|buffer| _ = self.buffers.remove(buffer));
    }

    pub fn destroy_pool(&mut self, pool: Handle) {
        self.pools.remove(&pool);
        self.buffers.retain(|_, buffer| buffer.pool != pool);
    }

    pub fn execute(&mut self, primary: Dispatchable, secondaries: &[Dispatchable]) {
        let (area, window) = (self.of(primary).render_area.map(|it| it.size), self.of(primary).window);
        let secondaries = secondaries.iter().filter_map(|secondary| self.get(*secondary));
        let inherited =
            |draw: &Draw| Draw { target: draw.target.or(area), window: draw.window.or(window), ..draw.clone() };
        let draws = Vec::from_iter(secondaries.clone().flat_map(|it| &it.draws).map(inherited));
        let steps = Vec::from_iter(secondaries.flat_map(|it| &it.steps).cloned());
        self.of(primary).draws.extend(draws);
        self.of(primary).steps.extend(steps);
    }
}
