//! The renderer, which runs batches of requests on one device.

use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, ensure};

use chromacheck_core::model::{DescriptorModel, Size};
use chromacheck_core::request::{
    self, DeviceInfo, InstanceOptions, LayerMessage, PipelinePath, Pixels, RenderOutcome, RenderRequest, Rendered,
    SENTINEL, Statistics, Step,
};

use super::arena::Span;
use super::cache::Keep;
use super::commands::Commands;
use super::describe;
use super::descriptor_buffer::DescriptorBuffer;
use super::descriptor_sets::DescriptorSets;
use super::failure::{Failure, Result};
use super::gpu::Gpu;
use super::instance::Instance;
use super::launch;
use super::pipeline::Pipelines;
use super::resources::Resources;
use super::target::{Route, Targets};
use super::target_buffer::{self, SharedBuffer};

const HUGE_AREA: usize = 2560 * 1600;

/// How the requests of a submission are spread over command buffers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Buffers {
    /// One buffer for each request, so that a driver that leaks bound state cannot make one test affect the next.
    OneEach,
    Shared,
}

/// One device, with the objects that are cached between requests.
pub struct Renderer {
    // Fields drop in order: command buffers and sets must go before the objects that they refer to.
    commands: Commands,
    sets: DescriptorSets,
    descriptor_buffer: Option<DescriptorBuffer>,
    pipelines: Pipelines,
    resources: Resources,
    targets: Targets,
    target_buffer: SharedBuffer,
    gpu: Rc<Gpu>,
    validation: bool,
    /// Why the device can no longer be used, once that is so.
    lost: Option<Failure>,
}

impl request::Renderer for Renderer {
    fn devices(options: &InstanceOptions) -> anyhow::Result<Vec<DeviceInfo>> {
        describe::devices(options)
    }

    fn open(options: &InstanceOptions, device_index: usize) -> anyhow::Result<Self> {
        let gpu = Gpu::new(Instance::new(options)?, device_index)?;
        let mut renderer = Self {
            commands: Commands::new(&gpu)?,
            sets: DescriptorSets::new(&gpu),
            descriptor_buffer: None,
            pipelines: Pipelines::new(&gpu),
            resources: Resources::new(&gpu),
            targets: Targets::new(&gpu)?,
            target_buffer: SharedBuffer::default(),
            gpu,
            validation: options.validation,
            lost: None,
        };
        let has_cleared = options.builds_only || renderer.clears_a_pixel().context("it fails to clear one pixel")?;
        ensure!(
            has_cleared,
            "it takes work and does not carry it out: a pixel that it should clear is not cleared. \
            If it runs under a drm-shim, name that with --shim"
        );
        Ok(renderer)
    }

    fn device(&self) -> &DeviceInfo {
        &self.gpu.info
    }

    fn driver_time(&self) -> Duration {
        self.gpu.driver_time()
    }

    /// The requests make one submission, and a crash while that is `Executing` may be due to any of them. Under
    /// validation each is submitted alone and shares no object with another, so that it gets all of its messages and
    /// only those. The first request also gets those of the device's creation.
    fn render(&mut self, batch: &[RenderRequest], progress: &mut dyn FnMut(usize, Step)) -> Vec<Rendered> {
        let together = if self.validation { 1 } else { batch.len().max(1) };
        let mut rendered = Vec::with_capacity(batch.len());
        for requests in batch.chunks(together) {
            let first = rendered.len();
            rendered.extend(self.submit(requests, Buffers::OneEach, &mut |index, step| progress(first + index, step)));
        }
        rendered
    }

    /// The steps share a single command buffer.
    fn render_sequence(&mut self, steps: &[RenderRequest], progress: &mut dyn FnMut(usize, Step)) -> Vec<Rendered> {
        self.submit(steps, Buffers::Shared, progress)
    }

    fn builds_pipeline(&mut self, request: &RenderRequest) -> Option<bool> {
        let is_built = self.statistics(request, &mut |_| ()).is_ok();
        self.pipelines.trim(Keep::Nothing);
        Some(is_built)
    }

    /// A dropped renderer prints the messages instead.
    fn finish(self) -> Vec<LayerMessage> {
        let inbox = self.gpu.instance.inbox.clone();
        drop(self);
        inbox.take()
    }
}

impl Renderer {
    /// On a device that executes nothing, every test would look like a YCbCr fault. No shader is compiled for this.
    fn clears_a_pixel(&mut self) -> Result<bool> {
        self.commands.begin()?;
        let readback = self.commands.arena.store(&[0; size_of_val(&SENTINEL)])?;
        self.targets.get(Size::new(1, 1), Route::Attachment)?.render(
            &self.commands,
            readback,
            &[],
            PipelinePath::Whole,
            || {},
        );
        self.commands.execute()?;
        let is_cleared = self.commands.arena.bytes(readback) == bytemuck::bytes_of(&SENTINEL);
        self.tidy(Keep::Nothing)?;
        Ok(is_cleared)
    }

    fn submit(
        &mut self,
        requests: &[RenderRequest],
        buffers: Buffers,
        progress: &mut dyn FnMut(usize, Step),
    ) -> Vec<Rendered> {
        if self.gpu.info.builds_only {
            let build = |(index, request)| self.build(request, &mut |step| progress(index, step));
            return requests.iter().enumerate().map(build).collect();
        }
        // A huge picture is held twice at a time. Nothing else of its size is kept beside it.
        let is_huge = requests.iter().any(|request| request.wanted.is_empty() && request.target.area() > HUGE_AREA);
        if is_huge {
            self.resources.trim(Keep::Nothing);
        }
        let inbox = self.gpu.instance.inbox.clone();
        // Set when nothing that was recorded can run.
        let mut batch_failure = self.lost.clone();
        let mut recorded = Vec::new();
        for (index, request) in requests.iter().enumerate() {
            if batch_failure.is_none() && (index == 0 || buffers == Buffers::OneEach) {
                batch_failure = self.commands.begin().err();
            }
            let readback =
                batch_failure.clone().map_or_else(|| self.record(request, &mut |step| progress(index, step)), Err);
            if let Err(lost @ Failure::DeviceLost(_)) = &readback {
                batch_failure = Some(lost.clone());
            }
            recorded.push((readback, inbox.take()));
        }
        let Some(last) = requests.len().checked_sub(1) else { return Vec::new() };
        if let Some(index) = recorded.iter().rposition(|(readback, _)| readback.is_ok()).filter(|&index| index < last) {
            progress(index, Step::Executing);
        }
        let executed = batch_failure.map_or_else(|| self.commands.execute(), Err);
        if is_huge {
            self.targets.trim(Keep::Nothing);
        }
        let answer = |((readback, messages), request): ((Result<Span>, _), &RenderRequest)| {
            let pixels = readback.and_then(|span| executed.clone().map(|()| self.pixels(span, request)));
            Rendered { outcome: pixels.map_or_else(RenderOutcome::from, RenderOutcome::Pixels), messages }
        };
        let mut rendered: Vec<_> = recorded.into_iter().zip(requests).map(answer).collect();
        // After a failed submission the caches hold images that were never filled.
        let keep = if executed.is_ok() && !self.validation { Keep::Recent } else { Keep::Nothing };
        self.lost = match executed {
            Err(lost @ Failure::DeviceLost(_)) => Some(lost),
            _ => self.tidy(keep).err().map(|failure| Failure::DeviceLost(failure.to_string())),
        };
        rendered[last].messages.extend(inbox.take());
        rendered
    }

    /// Builds the request's pipeline and no more, so that as little as possible rests on a shim.
    fn build(&mut self, request: &RenderRequest, progress: &mut dyn FnMut(Step)) -> Rendered {
        let outcome = self.statistics(request, progress).map_or_else(RenderOutcome::from, RenderOutcome::Built);
        let keep = if self.validation { Keep::Nothing } else { Keep::Recent };
        self.pipelines.trim(keep);
        self.resources.trim(keep);
        Rendered { outcome, messages: self.gpu.instance.inbox.take() }
    }

    fn statistics(&mut self, request: &RenderRequest, progress: &mut dyn FnMut(Step)) -> Result<Statistics> {
        self.check(request)?;
        progress(Step::CreatingResources);
        let target = self.targets.get(Size::new(1, 1), Route::of(&request.program.launch))?;
        let samplers = &mut self.resources.samplers;
        let pipeline = self.pipelines.get(request, &target, samplers, || progress(Step::BuildingPipeline))?;
        // That the driver cannot describe a pipeline is no refusal of it.
        Ok(pipeline.statistics(&self.gpu).unwrap_or_default())
    }

    fn check(&self, request: &RenderRequest) -> Result<()> {
        match self.gpu.info.lacks_for(request) {
            Some(lack) => Err(Failure::Unsupported(lack)),
            None => launch::check(&request.program),
        }
    }

    fn pixels(&mut self, readback: Span, request: &RenderRequest) -> Pixels {
        let (bytes, size) = (self.commands.arena.bytes(readback), request.target);
        let wanted = (!request.wanted.is_empty()).then(|| Size::new(request.wanted.len() as u32, 1));
        let Some(buffer) = request.target_buffer() else {
            return Pixels { size: wanted.unwrap_or(size), values: bytemuck::cast_slice(bytes).to_vec() };
        };
        let all = buffer.pixels(bytemuck::cast_slice(bytes), size);
        match wanted {
            Some(size) => Pixels { size, values: request.wanted.iter().map(|&at| all.values[at as usize]).collect() },
            None => all,
        }
    }

    /// Records a request, and returns its readback span. All that can fail comes before the target is touched.
    fn record(&mut self, request: &RenderRequest, progress: &mut dyn FnMut(Step)) -> Result<Span> {
        self.check(request)?;
        progress(Step::CreatingResources);
        let commands = &mut self.commands;
        let target = self.targets.get(request.target, Route::of(&request.program.launch))?;
        let cleared = request.target_buffer().map(|buffer| buffer.cleared(request.target));
        let buffer =
            cleared.as_deref().map(|floats| self.target_buffer.reserve(commands, size_of_val(floats))).transpose()?;
        let bound = self.resources.bind(commands, request, &target, buffer)?;
        let vertices = launch::store_vertices(commands, &request.program.launch)?;
        let readback = match cleared {
            Some(floats) => commands.arena.store(bytemuck::cast_slice(&floats))?,
            None => target.reserve_readback(commands, &request.wanted)?,
        };
        let samplers = &mut self.resources.samplers;
        let pipeline = self.pipelines.get(request, &target, samplers, || progress(Step::BuildingPipeline))?;
        progress(Step::Executing);
        match request.descriptors {
            DescriptorModel::Sets | DescriptorModel::Push | DescriptorModel::Template => {
                self.sets.bind(commands, request, &pipeline.layout, &bound)?
            }
            DescriptorModel::Buffer => (self.descriptor_buffer.get_or_insert_with(|| DescriptorBuffer::new(&self.gpu)))
                .bind(commands, request, &pipeline.layout, &bound)?,
        }
        let work = || launch::record(commands, request, &pipeline, vertices);
        match buffer {
            Some(buffer) => target_buffer::render(commands, buffer, readback, work),
            None => target.render(commands, readback, &request.wanted, request.pipeline, work),
        }
        Ok(readback)
    }

    fn tidy(&mut self, keep: Keep) -> Result<()> {
        self.commands.reset()?;
        self.target_buffer = SharedBuffer::default();
        self.sets.reset()?;
        if let Some(buffer) = &mut self.descriptor_buffer {
            buffer.arena.reset();
        }
        self.pipelines.trim(keep);
        self.resources.trim(keep);
        self.targets.trim(keep);
        Ok(())
    }
}
