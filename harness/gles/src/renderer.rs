//! The renderer: one context, in which each test compiles its program anew.

use std::time::{Duration, Instant};

use anyhow::{Context as _, ensure};

use chromacheck_core::frame::Format;
use chromacheck_core::model::{Blob, SamplerState, Size};
use chromacheck_core::request::gles::GlesProgram;
use chromacheck_core::request::{
    self, DeviceInfo, InstanceOptions, Pixels, RenderOutcome, RenderRequest, Rendered, SENTINEL, Step, Video,
    VideoSetup,
};

use crate::context::Context;
use crate::describe::describe;
use crate::failure::{Failure, Result};
use crate::objects::Objects;
use crate::{draw, images, program};

pub struct Renderer {
    context: Context,
    device: DeviceInfo,
    driver_time: Duration,
}

impl request::Renderer for Renderer {
    fn devices(options: &InstanceOptions) -> anyhow::Result<Vec<DeviceInfo>> {
        Self::open(options, 0).map(|renderer| vec![renderer.device])
    }

    fn open(options: &InstanceOptions, _: usize) -> anyhow::Result<Self> {
        let context = Context::new(options.loader.as_deref())?;
        let renderer = Self { device: describe(&context)?, context, driver_time: Duration::ZERO };
        renderer.require_basics()?;
        Ok(renderer)
    }

    fn device(&self) -> &DeviceInfo {
        &self.device
    }

    fn driver_time(&self) -> Duration {
        self.driver_time
    }

    /// No two share a program. A driver makes a variant of it for each format and hint, and a stale one would make a
    /// test's picture depend on the tests before it.
    fn render(&mut self, batch: &[RenderRequest], progress: &mut dyn FnMut(usize, Step)) -> Vec<Rendered> {
        let alone = |(index, one)| self.render_sequence(one, &mut |_, step| progress(index, step));
        batch.chunks(1).enumerate().flat_map(alone).collect()
    }

    /// The steps share their program.
    fn render_sequence(&mut self, steps: &[RenderRequest], progress: &mut dyn FnMut(usize, Step)) -> Vec<Rendered> {
        let started = Instant::now();
        let (mut objects, mut built) = (Objects::new(&self.context), None);
        let render = |(index, request)| {
            let pixels = self.draw(&mut objects, request, &mut built, &mut |step| progress(index, step));
            Rendered { outcome: pixels.map_or_else(RenderOutcome::from, RenderOutcome::Pixels), messages: Vec::new() }
        };
        let rendered = steps.iter().enumerate().map(render).collect();
        self.driver_time += started.elapsed();
        rendered
    }
}

impl Renderer {
    /// A driver that cannot take a frame, or that executes nothing, would skip or fail every test alike.
    fn require_basics(&self) -> anyhow::Result<()> {
        let (objects, size, name) = (&mut Objects::new(&self.context), Size::new(64, 64), &self.device.name);
        draw::target(objects, size, &self.device)?;
        ensure!(draw::read(objects, size)?.values[0] == SENTINEL, "{name} does not even clear its target");
        let setup = VideoSetup::plain(Format::NV12, size, SamplerState::default());
        let frame = Video { setup, layers: vec![Blob::new(vec![128; size.area() * 3 / 2])] };
        images::video(objects, &frame, &self.device).map_err(anyhow::Error::from).with_context(|| {
            let has_udmabuf = std::fs::File::options().read(true).write(true).open("/dev/udmabuf").is_ok();
            let cure = ", which needs a real dma-buf: load the udmabuf module, and get access to /dev/udmabuf";
            format!("no frame can be given to {name}{}", if has_udmabuf || self.context.is_angle { "" } else { cure })
        })
    }

    fn draw<'r>(
        &self,
        objects: &mut Objects,
        request: &'r RenderRequest,
        built: &mut Option<(glow::Program, &'r GlesProgram)>,
        progress: &mut dyn FnMut(Step),
    ) -> Result<Pixels> {
        let given = request.program.gles.as_deref();
        let given = given.ok_or_else(|| Failure::Unsupported("OpenGL ES takes no SPIR-V".to_owned()))?;
        progress(Step::BuildingPipeline);
        let program = match built.filter(|(_, source)| *source == given) {
            Some(program) => program,
            None => *built.insert((program::build(objects, given)?, given)),
        };
        progress(Step::CreatingResources);
        let target = draw::target(objects, request.target, &self.device)?;
        draw::bind(objects, request, program, target, &self.device)?;
        progress(Step::Executing);
        draw::launch(objects, &request.program.launch)?;
        draw::read(objects, request.target)
    }
}
