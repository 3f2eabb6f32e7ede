//! A module after reflection, rule checks and planning.

use anyhow::Result;
use itertools::Itertools;

use chromacheck_case::{Case, Output, Scenario};
use chromacheck_compilers::{Source, opengl};
use chromacheck_core::frame::raw::Crop;
use chromacheck_core::model::{Blob, DescriptorModel, SamplerState, Stage, Stream};
use chromacheck_core::request::upload::PlaneTexture;
use chromacheck_core::request::{Api, DeviceInfo, HostMistake};
use chromacheck_rules::{self as rules, Breach, Construct, DRIVER_HAZARDS, Finding, Rule, host};
use chromacheck_spirv::planner::{
    BindingSpec, GlesSource, ImageRef, Images, LayoutEntry, Plan, PlanError, Planes, Shader,
};
use chromacheck_spirv::{
    self as spirv, EntryPoint, ImageType, Module, Precision, Reflection, Specialization, YcbcrImage,
};

use crate::verdict::{Addition, Ending};

/// The device extensions that `-fspv-reflect` makes a module need.
const REFLECTION_EXTENSIONS: [&str; 2] = ["VK_GOOGLE_hlsl_functionality1", "VK_GOOGLE_user_type"];

/// One entry point of a module.
pub struct Loaded {
    /// The module as the device gets it, without reflection decorations if the device lacks their extensions.
    spirv: Blob,
    pub module: Module,
    pub reflection: Reflection,
    /// What an OpenGL ES driver gets in place of the module.
    pub gles: Option<GlesSource>,
}

impl Loaded {
    pub fn new(spirv: &Blob, source: &Source, device: &DeviceInfo) -> Result<Self> {
        let mut loaded = Self::of_entry(spirv, source.stage, source.entry.as_deref())?;
        if !REFLECTION_EXTENSIONS.iter().all(|extension| device.has(extension)) {
            loaded.spirv = spirv::strip_reflection(&loaded.module).unwrap_or(loaded.spirv);
        }
        Ok(loaded)
    }

    pub fn of_entry(spirv: &Blob, stage: Stage, name: Option<&str>) -> Result<Self> {
        let module = Module::parse(spirv)?;
        // Some compilers call the entry point `main` whatever the source calls it.
        let entry = module.entry_point(stage, name).or_else(|error| match name {
            Some(_) => module.entry_point(stage, Some("main")).map_err(|_| error),
            None => Err(error),
        })?;
        Ok(Self { spirv: spirv.clone(), reflection: module.reflect(&entry)?, module, gles: None })
    }

    /// This vertex stage with its outputs matched to the inputs of `fragment` by name, as OpenGL matches them.
    pub fn linked_by_name(self, fragment: &Self, source: &Source) -> Result<Self> {
        let linked = opengl::linked_by_name(&self.spirv, &self.reflection, &fragment.reflection, source);
        let Some(spirv) = linked else { return Ok(self) };
        let mut loaded = Self::of_entry(&spirv, Stage::Vertex, Some(&self.reflection.entry.name))?;
        loaded.reflection.take_names_from(&self.reflection);
        Ok(Self { gles: self.gles, ..loaded })
    }

    /// With an edited module in place of its own. That must have the same interface, so that it takes the same plan.
    pub fn edited(self, edit: impl FnOnce(&Module, &EntryPoint) -> Option<Blob>) -> Option<Self> {
        // A driver that compiles the source would not see the edit.
        let spirv = edit(&self.module, &self.reflection.entry).filter(|_| self.gles.is_none())?;
        Some(Self { spirv, ..self })
    }

    fn shader(&self) -> Shader<'_> {
        Shader { spirv: &self.spirv, reflection: &self.reflection, gles: self.gles.as_ref() }
    }
}

/// How a shader gets at one of its images.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Conversion,
    Planes(PlaneAccess),
    FirstPass,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PlaneAccess {
    /// This many views of a multi-planar image.
    Views(usize),
    Textures([Option<PlaneTexture>; 3]),
}

impl Access {
    /// The ordinary textures that hold the planes. Empty unless the image is uploaded so.
    pub fn textures(self) -> Vec<PlaneTexture> {
        let Self::Planes(PlaneAccess::Textures(textures)) = self else { return Vec::new() };
        textures.into_iter().flatten().collect()
    }
}

pub struct Program {
    pub stage: Stage,
    /// How to render it, or why it is not rendered.
    pub plan: Result<Plan, Ending>,
    pub findings: Vec<Finding>,
    /// Whether it reads a video by its texels, with no filter.
    pub fetches: bool,
    pub precision: Precision,
    pub additions: Vec<Addition>,
    /// What it does that some driver gets wrong, beyond taking a sample.
    pub constructs: Vec<Construct>,
    /// How the shader reads each image.
    pub access: Vec<Access>,
    pub shown: Vec<bool>,
    pub output: Output,
    pub stream: Option<Stream>,
    pub visible: Option<Crop>,
    pub earlier_descriptors: Option<DescriptorModel>,
    pub host_mistake: Option<HostMistake>,
    /// How the case's layout leaves a video without its immutable sampler, if it does.
    pub misplaced_sampler: Option<String>,
}

impl Program {
    pub fn new(
        case: &Case,
        shader: &Loaded,
        vertex: Option<Loaded>,
        binding_spec: &BindingSpec,
    ) -> Result<Self, Ending> {
        let mut program = Self::plain(shader, vertex.as_ref(), binding_spec, case.output)?;
        if !case.execute && program.findings.iter().any(Finding::is_unsafe_to_execute) {
            program.plan = Err(Ending::Withheld);
        }
        Ok(Self {
            shown: case.shown.clone(),
            stream: case.stream,
            visible: case.visible,
            earlier_descriptors: case.earlier_descriptors,
            host_mistake: case.host_mistake.or(program.misplaced_sampler.as_ref().map(|_| HostMistake::MutableSampler)),
            ..program
        })
    }

    /// A program with every image shown and no deliberate host mistake.
    pub fn plain(
        shader: &Loaded,
        vertex: Option<&Loaded>,
        binding_spec: &BindingSpec,
        output: Output,
    ) -> Result<Self, Ending> {
        let Loaded { module, reflection, .. } = shader;
        let resolved = Images::resolve(reflection, &binding_spec.images).map_err(ending)?;
        let images = resolved.ycbcr();
        let access = |(index, image): (usize, &ImageRef)| match image {
            ImageRef::Only | ImageRef::Variable { .. } => Access::Conversion,
            ImageRef::Planes(Planes::Views(variables)) => Access::Planes(PlaneAccess::Views(variables.len())),
            ImageRef::Planes(Planes::Textures { .. }) => {
                Access::Planes(PlaneAccess::Textures([0, 1, 2].map(|plane| resolved.plane_textures(index).nth(plane))))
            }
            ImageRef::Converted(_) => Access::FirstPass,
        };
        let sources = [shader].into_iter().chain(vertex).filter_map(|it| it.gles.as_ref()).collect_vec();
        let mut findings = rules::check(module, reflection, &images);
        let fetches = findings.iter().any(|finding| finding.rule == Rule::ImageUse);
        let precision = if shader.gles.is_some() {
            // The rules are Vulkan's.
            findings.clear();
            opengl::declared_precision(&sources)
        } else {
            module.precision(reflection, &images)
        };
        rules::mark_dead(&mut findings, &Specialization::new(module, reflection, binding_spec));
        let api = if shader.gles.is_some() { Api::Gles } else { Api::Vulkan };
        let risky = DRIVER_HAZARDS.iter().filter(|hazard| hazard.api == api).map(|hazard| hazard.construct);
        let unusual = risky.filter(|&it| it != Construct::Sample).unique().collect_vec();
        let constructs = rules::constructs(module, reflection, &images, &unusual);
        let constructs = constructs.iter().map(|finding| finding.rule).sorted().dedup().collect_vec();
        let has_patch = constructs.contains(&Construct::PatchTessCoord);
        let has_format = images.iter().any(|it| it.image.image.is_some_and(ImageType::has_format));
        Ok(Self {
            stage: reflection.entry.stage,
            plan: Plan::new(shader.shader(), vertex.map(Loaded::shader), binding_spec).map_err(ending),
            findings,
            fetches,
            precision,
            additions: [has_patch.then_some(Addition::PatchOnTessCoord), has_format.then_some(Addition::ImageFormat)]
                .into_iter()
                .flatten()
                .collect(),
            constructs,
            access: binding_spec.images.iter().enumerate().map(access).collect(),
            shown: vec![true; binding_spec.images.len()],
            output,
            stream: None,
            visible: None,
            earlier_descriptors: None,
            host_mistake: None,
            misplaced_sampler: misplaced_sampler(&images, binding_spec.layout.as_deref().unwrap_or_default()),
        })
    }

    pub fn reads_planes(&self) -> bool {
        self.access.iter().any(|access| matches!(access, Access::Planes(_)))
    }

    /// The sampler state that would do to an image what the shader must do by hand. `None` if it need do nothing.
    pub fn by_hand(&self, index: usize, sampler: SamplerState) -> Option<SamplerState> {
        let declared = self.stream.map(|stream| stream.converted_by(sampler));
        match self.access[index] {
            Access::Planes(_) => declared.or(Some(sampler)).filter(|state| state.model.has_matrix()),
            Access::Conversion | Access::FirstPass => declared.filter(|_| !sampler.model.has_matrix()),
        }
    }

    pub fn converts_by_hand(&self) -> bool {
        self.reads_planes() || self.stream.is_some()
    }

    /// The rules that the module and the case's host set-up break, each once.
    pub fn broken(&self) -> Vec<Breach> {
        let findings = self.findings.iter().sorted_by_key(|it| (it.rule, it.is_dead));
        let by_module = findings.map(|finding| {
            let dead = if finding.is_dead { ", even in code that these constants never run" } else { "" };
            Breach::new(finding.rule, format!("{}{dead}", finding.explanation))
        });
        let by_layout = self.misplaced_sampler.iter().map(|how| Breach::new(host::HostRule::ImmutableSampler, how));
        let all = by_module.chain(by_layout).chain(self.host_mistake.map(host::of_mistake));
        all.unique_by(|breach| breach.rule.clone()).collect()
    }

    /// The same, with the rules that the scenario's sampler states break.
    pub fn broken_in(&self, scenario: &Scenario) -> Vec<Breach> {
        let given = scenario.earlier.iter().chain([scenario.injected.as_ref().unwrap_or(&scenario.images)]);
        let images = given.flat_map(|images| images.iter().zip(&self.access));
        let converted = images.filter(|(_, access)| !matches!(access, Access::Planes(_)));
        let by_state = converted.flat_map(|(image, _)| host::of_state(image.sampler));
        self.broken().into_iter().chain(by_state).unique_by(|breach| breach.rule.clone()).collect()
    }
}

/// A layout that says where the immutable sampler is has it nowhere else.
fn misplaced_sampler(videos: &[YcbcrImage], layout: &[LayoutEntry]) -> Option<String> {
    let slots_of = |video: &YcbcrImage| video.samplers.iter().chain([&video.image]).map(|it| it.slot).collect_vec();
    let marked = |immutable| layout.iter().filter(move |it| it.immutable == Some(immutable)).map(|it| it.slot);
    let elsewhere = marked(true).filter(|slot| !videos.iter().any(|it| slots_of(it).contains(slot))).join(", ");
    let is_marked = |video, immutable| marked(immutable).any(|slot| slots_of(video).contains(&slot));
    let video = videos.iter().find(|it| !is_marked(it, true) && (is_marked(it, false) || !elsewhere.is_empty()))?;
    let place = if elsewhere.is_empty() { String::new() } else { format!(": it is on {elsewhere}") };
    Some(format!("the layout has no immutable sampler with the conversion for {}{place}", video.image))
}

fn ending(error: PlanError) -> Ending {
    match error {
        PlanError::Mistake(mistake) => Ending::Error(mistake),
        PlanError::Misfit(misfit) => Ending::Misfit(misfit),
        PlanError::NotRunnable(reason) => Ending::NotRendered(reason),
    }
}
