//! From a request to its pixels: translate, compile, draw.

use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use itertools::Itertools;

use chromacheck_core::model::{DescriptorModel, Stage};
use chromacheck_core::request::{
    self, DeviceInfo, InstanceOptions, Launch, PipelinePath, Pixels, RenderOutcome, RenderRequest, Rendered, Step,
};

use crate::arguments::Arguments;
use crate::clang::{Clang, SourceError};
use crate::raster::Draw;
use crate::spirv_cross::{Placement, SpirvCross};
use crate::stage::{CompiledStage, Tables};
use crate::{CLANG_VARIABLE, Outcome, device, lacking};

pub struct Renderer {
    device: DeviceInfo,
    spirv_cross: SpirvCross,
    clang: Clang,
    busy: Duration,
}

fn spirv_cross(options: &InstanceOptions) -> Result<SpirvCross> {
    let library = options.loader.as_deref().context("SPIRV-Cross's library is not given")?;
    SpirvCross::load(library, options.cpp_runtime.as_deref())
}

impl request::Renderer for Renderer {
    fn devices(options: &InstanceOptions) -> Result<Vec<DeviceInfo>> {
        Ok(vec![device::describe(&spirv_cross(options)?.api_version())])
    }

    fn open(options: &InstanceOptions, _: usize) -> Result<Self> {
        let clang = Clang::new(std::env::var_os(CLANG_VARIABLE).context("Clang is not given")?.into())?;
        let spirv_cross = spirv_cross(options)?;
        Ok(Self { device: device::describe(&spirv_cross.api_version()), spirv_cross, clang, busy: Duration::ZERO })
    }

    fn device(&self) -> &DeviceInfo {
        &self.device
    }

    fn driver_time(&self) -> Duration {
        self.busy
    }

    fn render(&mut self, batch: &[RenderRequest], progress: &mut dyn FnMut(usize, Step)) -> Vec<Rendered> {
        let started = Instant::now();
        let answer = |(index, request)| {
            let pixels = self.draw(request, &mut |step| progress(index, step));
            Rendered { outcome: pixels.map_or_else(|outcome| outcome, RenderOutcome::Pixels), messages: Vec::new() }
        };
        let rendered = batch.iter().enumerate().map(answer).collect();
        self.busy += started.elapsed();
        rendered
    }
}

impl Renderer {
    fn draw(&mut self, request: &RenderRequest, progress: &mut dyn FnMut(Step)) -> Outcome<Pixels> {
        let Launch::Draw { attributes, vertices, vertex_count } = &request.program.launch else {
            return Err(lacking("every stage but the vertex and the fragment one"));
        };
        if let Some(lack) = self.device.lacks_for(request) {
            return Err(RenderOutcome::Unsupported(lack));
        }
        if request.pipeline != PipelinePath::Whole || request.descriptors != DescriptorModel::Sets {
            return Err(lacking("other ways to build a pipeline or write descriptors"));
        }
        progress(Step::CreatingResources);
        let arguments = Arguments::of(request)?;
        progress(Step::BuildingPipeline);
        let vertex = self.build(request, Stage::Vertex, &arguments)?;
        let fragment = self.build(request, Stage::Fragment, &arguments)?;
        progress(Step::Executing);
        let draw =
            Draw { vertex: &vertex, fragment: &fragment, tables: Tables::of(&arguments), target: request.target };
        draw.run(attributes, vertices, *vertex_count as usize)
    }

    fn build(&mut self, request: &RenderRequest, stage: Stage, arguments: &Arguments) -> Outcome<Rc<CompiledStage>> {
        let shader = request.program.stages.iter().find(|shader| shader.stage == stage);
        let shader = shader.ok_or_else(|| lacking(format!("a draw with no {stage} stage")))?;
        if !shader.constants.is_empty() {
            return Err(lacking("function constants"));
        }
        let mut compile =
            |placements: &[Placement]| self.clang.compile(self.spirv_cross.translate(shader, placements)?, stage);
        let SourceError { words, own_line } = match compile(&arguments.placements)? {
            Ok(compiled) => return Ok(compiled),
            Err(error) => error,
        };
        // Only Apple's compiler could say that Metal source is wrong. But a conversion adds nothing to the shader's own
        // functions but calls of helpers, so if those functions compile without it, the stand-in is not what is lacking.
        let plain = arguments.placements.iter().map(|&placement| Placement { conversion: None, ..placement });
        Err(match own_line {
            Some(line) if matches!(compile(&plain.collect_vec()), Ok(Ok(_))) => RenderOutcome::Refused(format!(
                "SPIRV-Cross's source compiles only without the conversion: {words}, in `{line}`"
            )),
            _ => lacking(format!("something that this shader needs: {words}")),
        })
    }
}
