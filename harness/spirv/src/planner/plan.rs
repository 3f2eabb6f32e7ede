//! Everything about a render that follows from the shader, worked out once for all its tests.

use std::sync::Arc;

use itertools::Itertools;
use rspirv::spirv::{Capability, ImageFormat};

use chromacheck_core::model::{DescriptorKind, DescriptorModel, Slot, Stage};
use chromacheck_core::request::gles::GlesProgram;
use chromacheck_core::request::{Needs, PipelinePath, Program, RenderRequest, Resource, ShaderStage};

use super::binding_spec::{BindingSpec, Feed, Target, Value};
use super::buffers::{self, Names};
use super::contract::{self, BufferOutput, Output, Spare, Start};
use super::error::{PlanError, refuse};
use super::gles;
use super::images::Images;
use super::layout;
use super::raw_module::RawModule;
use super::resources::{self, Supplier, Template};
use super::shader::{GlesSource, Shader};
use super::support::rays;
use super::unset::Unset;
use super::values::{self, Values};
use crate::{Module, Reflection};

#[derive(Debug)]
pub struct Plan {
    /// The stage under test.
    stage: Stage,
    stages: Vec<ShaderStage>,
    gles: Option<Arc<GlesProgram>>,
    start: Start,
    bindings: Vec<Template>,
    push_constants: Vec<u8>,
    descriptors: DescriptorModel,
    needs: Needs,
    arrayed: Vec<bool>,
    channels: u32,
    buffer_output: Option<BufferOutput>,
    host_setup: Vec<String>,
    unset: Vec<Unset>,
    assumed: Vec<(String, Value)>,
}

impl Plan {
    /// `vertex` is the user's own vertex stage for a fragment shader.
    pub fn new(shader: Shader, vertex: Option<Shader>, binding_spec: &BindingSpec) -> Result<Self, PlanError> {
        let mut values = Values::new(&binding_spec.values);
        let mut tested = Prepared::new(shader, &mut values)?;
        let vertex = vertex.map(|vertex| Prepared::new(vertex, &mut values)).transpose()?;
        let images = Images::resolve(&tested.reflection, &binding_spec.images)?;
        let target = if shader.stage().receives_uv() { None } else { Some(tested.declare_target(&mut values)?) };
        let own = || std::iter::once(&tested).chain(&vertex);

        let fed = images.0.iter().flat_map(|it| std::iter::once(&it.variables.image).chain(&it.variables.samplers));
        let (used, unused): (Vec<_>, Vec<_>) = own().flat_map(|it| &it.reflection.variables).partition(|it| it.used);
        let descriptors = layout::describe(fed.chain(used), &images, binding_spec.layout.as_deref())?;
        let supplier = Supplier { shader: &tested.reflection, images: &images, target: target.as_ref() };
        let mut bindings: Vec<Template> =
            descriptors.iter().map(|it| supplier.supply(it, &mut values)).try_collect()?;
        let spare = spare(bindings.iter().map(|it| it.slot).chain(unused.iter().map(|it| it.slot)).collect());
        bindings.extend(ray_bindings(shader.stage(), spare));
        bindings.sort_by_key(|binding| binding.slot);
        unused.iter().for_each(|variable| resources::excuse_unused(variable, &mut values));

        let push_constants = push_constants(own().map(Prepared::shader), &mut values)?;
        let mut around =
            contract::surround(tested.shader(), vertex.as_ref().map(Prepared::shader), spare, &mut values)?;
        let buffer_output = if let Some(Output::Buffer(output)) = target { Some(output) } else { None };
        if let Some(output) = &buffer_output {
            around.channels = output.buffer.channels as u32;
            if let (Start::Dispatch([x, 1, 1]), false) = (&around.start, tested.reflection.usage.counts_rows) {
                around.start = Start::DispatchInLine(*x);
            }
        }
        if shader.gles.is_some() && tested.stage.spirv != *shader.spirv {
            refuse!(NotRunnable, "on OpenGL ES, the image that it writes must be declared as rgba32f");
        }
        let gles = gles::program(&own().map(Prepared::shader).collect_vec(), &around.fed, &bindings)?;
        let stages = around.stages.into_iter().chain(own().map(|it| it.stage.clone()));
        let arrayed = images.0.iter().unique_by(|image| image.feed);
        let assumed = binding_spec.values.iter().filter(|(name, _)| binding_spec.assumed.contains(*name));
        let (host_setup, unset) = values.finish()?;
        Ok(Self {
            stage: shader.stage(),
            stages: stages.sorted_by_key(|stage| pipeline_order(stage.stage)).collect(),
            gles: gles.map(Arc::new),
            start: around.start,
            bindings,
            push_constants,
            descriptors: binding_spec.descriptors,
            needs: binding_spec.needs.clone(),
            arrayed: arrayed.map(|image| image.variables.image.image.is_some_and(|it| it.arrayed)).collect(),
            channels: around.channels,
            buffer_output,
            host_setup,
            unset,
            assumed: assumed.map(|(name, value)| (name.clone(), value.clone())).collect(),
        })
    }

    /// There must be a feed for each of the binding spec's images, and the target must pass [`contract::check_target`].
    pub fn request(&self, feeds: &[Feed], target: &Target) -> RenderRequest {
        let mut stages = self.stages.clone();
        let supplied_generation =
            stages.iter_mut().find(|it| it.stage == Stage::RayGeneration && it.stage != self.stage);
        if let Some(generation) = supplied_generation {
            generation.constants =
                rays::UV_CONSTANTS.into_iter().zip(target.uv.map(|end| end.to_le_bytes().into())).collect();
        }
        RenderRequest {
            program: Program {
                stages,
                launch: self.start.launch(target),
                needs: self.needs.clone(),
                gles: self.gles.clone(),
            },
            bindings: self.bindings.iter().map(|binding| binding.bind(feeds)).collect(),
            descriptors: self.descriptors,
            pipeline: PipelinePath::Whole,
            primers: Vec::new(),
            push_constants: self.push_constants.clone(),
            target: target.size,
            wanted: Vec::new(),
        }
    }

    /// Whether its invocations are numbered along x alone, and not in rows.
    pub fn is_in_line(&self) -> bool {
        matches!(self.start, Start::DispatchInLine(_))
    }

    /// Why the shader cannot draw a picture of the target's size.
    pub fn cannot_fill(&self, target: &Target) -> Option<String> {
        self.buffer_output.as_ref()?.misfit(target.size)
    }

    /// For each of the binding spec's images, whether the shader sees it as a 2D array. Its feed must agree.
    pub fn arrayed(&self) -> &[bool] {
        &self.arrayed
    }

    /// How many components of each pixel the shader writes. The rest are undefined.
    pub fn channels(&self) -> usize {
        self.channels as usize
    }

    /// In words, each descriptor and each value that the render assumes of the application.
    pub fn host_setup(&self) -> Vec<String> {
        self.host_setup.clone()
    }

    /// What the user's stages read and the case does not set, so that it holds a default.
    pub fn unset(&self) -> &[Unset] {
        &self.unset
    }

    /// The values that are guesses, and not the application's.
    pub fn assumed(&self) -> &[(String, Value)] {
        &self.assumed
    }
}

/// One of the user's stages as the driver will get it.
struct Prepared {
    stage: ShaderStage,
    /// With its constants specialized, since they may set array lengths and the local size.
    reflection: Reflection,
    gles: Option<GlesSource>,
}

impl Prepared {
    fn new(shader: Shader, values: &mut Values) -> Result<Self, PlanError> {
        let Shader { spirv, reflection, gles } = shader;
        if reflection.capabilities.contains(&Capability::PhysicalStorageBufferAddresses) {
            refuse!(NotRunnable, "it reaches buffers by address, and only its application knows what they hold");
        }
        let constants = constants(reflection, values)?;
        let entry = &reflection.entry;
        let reflection = if constants.is_empty() {
            reflection.clone()
        } else {
            let module = Module::parse(&RawModule::new(spirv).specialized(&constants)).map_err(anyhow::Error::from);
            let specialized = module.and_then(|module| module.reflect(entry));
            let mut specialized = specialized
                .map_err(|error| PlanError::Mistake(format!("with the constants in `values`: {error:#}")))?;
            specialized.take_names_from(reflection);
            specialized
        };
        let stage = ShaderStage { stage: entry.stage, spirv: spirv.clone(), entry: entry.name.clone(), constants };
        Ok(Self { stage, reflection, gles: gles.cloned() })
    }

    fn shader(&self) -> Shader<'_> {
        Shader { spirv: &self.stage.spirv, reflection: &self.reflection, gles: self.gles.as_ref() }
    }

    /// Finds what the shader writes its picture to, and makes an image's declaration agree with the target.
    fn declare_target(&mut self, values: &mut Values) -> Result<Output, PlanError> {
        let output = contract::output(self.shader(), values)?;
        if let Output::Image { variable, redeclared: Some(spirv) } = &output {
            self.stage.spirv = spirv.clone();
            values.assume(format!("{variable} is redeclared as rgba32f, so that nothing is rounded or clamped"));
            let alike = self.reflection.variables.iter_mut().filter_map(|it| it.image.as_mut());
            alike.filter(|image| Some(**image) == variable.image).for_each(|image| image.format = ImageFormat::Rgba32f);
        }
        Ok(output)
    }
}

fn constants(shader: &Reflection, values: &mut Values) -> Result<Vec<(u32, Vec<u8>)>, PlanError> {
    let mut constants = Vec::new();
    for constant in shader.spec_constants.iter().unique_by(|constant| constant.id) {
        let place = format!("constant:{}", constant.id);
        let label = constant.name.as_ref().unwrap_or(&place);
        let given = values.take_one(label, |typed| constant.is_called(typed) || typed == place)?;
        let given = given.map(|(name, value)| values::numbers(name, 1, value)).transpose()?;
        if let Some(value) = given {
            constants.push((constant.id, values::encode(label, constant.scalar, value[0])?));
        } else {
            let default = values::decode(constant.scalar, constant.default);
            let unset = Unset::numbers(vec![label.clone(), place.clone()], default, 1, false);
            values.note_unset([Unset { is_constant: true, ..unset }]);
        }
        let words = given.map_or("the shader's default".to_owned(), values::show);
        let name = constant.name.as_ref().map(|name| format!(" for `{name}`")).unwrap_or_default();
        values.assume(format!("specialization constant {}{name}: {words}", constant.id));
    }
    Ok(constants)
}

fn push_constants<'a>(shaders: impl Iterator<Item = Shader<'a>>, values: &mut Values) -> Result<Vec<u8>, PlanError> {
    let mut bytes = Vec::new();
    for block in shaders.filter_map(|shader| shader.reflection.push_constants.as_ref()) {
        let is_called = |typed: &str| [&block.name, &block.instance].iter().any(|name| name.as_deref() == Some(typed));
        let names = Names { place: "push".to_owned(), is_called: &is_called };
        let contents = buffers::fill(block, &names, values)?;
        buffers::overlay(&mut bytes, &contents.bytes);
        values.assume(format!("{} bytes of push constants: {}", contents.bytes.len(), contents.description));
    }
    Ok(bytes)
}

/// The first two bindings of set 0 that are not taken.
fn spare(taken: Vec<Slot>) -> Spare {
    let mut free = (0..).map(|binding| Slot { set: 0, binding }).filter(|slot| !taken.contains(slot));
    let (target, scene) = free.next_tuple().expect("a module cannot take every binding");
    Spare { target, scene }
}

/// The bindings of the ray generation shader that the harness supplies.
fn ray_bindings(stage: Stage, spare: Spare) -> impl Iterator<Item = Template> {
    let supplied = stage.traces_rays() && stage != Stage::RayGeneration;
    let target = supplied.then(|| Template::fixed(spare.target, DescriptorKind::StorageImage, Resource::Target));
    let scene = (supplied && stage != Stage::Callable)
        .then(|| Template::fixed(spare.scene, DescriptorKind::AccelerationStructure, Resource::Scene));
    target.into_iter().chain(scene)
}

fn pipeline_order(stage: Stage) -> (u8, Stage) {
    let place = match stage {
        Stage::Geometry => 1,
        Stage::Fragment => 2,
        _ => 0,
    };
    (place, stage)
}
