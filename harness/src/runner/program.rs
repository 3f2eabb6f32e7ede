//! A module that has been inspected and planned for.

use anyhow::Result;
use itertools::Itertools;

use crate::case::{Case, Output};
use crate::compile::Source;
use crate::model::{Blob, DescriptorModel, Stage};
use crate::request::{DeviceInfo, HostMistake};
use crate::scene::{ImageRef, Images, Plan, PlanError, Shader, Wishes};
use crate::spirv::{self, Finding, Module, Precision, Reflection};
use crate::verdict::{Ending, NOT_RENDERED};

/// What `-fspv-reflect` asks of a device.
const REFLECTION_EXTENSIONS: [&str; 2] = ["VK_GOOGLE_hlsl_functionality1", "VK_GOOGLE_user_type"];

/// One entry point of a module.
pub struct Loaded {
    /// As the device gets it.
    spirv: Blob,
    module: Module,
    pub reflection: Reflection,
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
        Ok(Self { spirv: spirv.clone(), reflection: module.reflect(&entry)?, module })
    }

    fn shader(&self) -> Shader<'_> {
        Shader { spirv: &self.spirv, reflection: &self.reflection }
    }
}

/// How a shader gets at one of its images.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Conversion,
    Planes(usize),
    FirstPass,
}

pub struct Program {
    pub stage: Stage,
    /// Or why it is not rendered.
    pub plan: Result<Plan, Ending>,
    pub findings: Vec<Finding>,
    pub precision: Precision,
    /// For each image.
    pub access: Vec<Access>,
    pub shown: Vec<bool>,
    pub output: Output,
    pub earlier_descriptors: Option<DescriptorModel>,
    pub host_mistake: Option<HostMistake>,
    /// The names that `values` could set, and does not.
    pub unset: Vec<String>,
}

impl Program {
    pub fn new(case: &Case, shader: Loaded, vertex: Option<Loaded>, wishes: &Wishes) -> Result<Self, Ending> {
        let mut program = Self::plain(&shader, vertex.as_ref(), wishes, case.output)?;
        if !case.execute && program.findings.iter().any(|finding| finding.rule.unsafe_to_execute()) {
            let reason =
                "not rendered, since a fetch, gather or offset can take a driver down; `execute: true` renders it";
            program.plan = Err(Ending::NotRendered(reason.to_owned()));
        }
        Ok(Self {
            shown: case.shown.clone(),
            earlier_descriptors: case.earlier_descriptors,
            host_mistake: case.host_mistake,
            ..program
        })
    }

    /// With every image shown, and a host that makes no mistake.
    pub fn plain(shader: &Loaded, vertex: Option<&Loaded>, wishes: &Wishes, output: Output) -> Result<Self, Ending> {
        let Loaded { module, reflection, .. } = shader;
        let images = Images::resolve(reflection, &wishes.images).map_err(ending)?.ycbcr();
        let access = |image: &ImageRef| match image {
            ImageRef::Only | ImageRef::Variable { .. } => Access::Conversion,
            ImageRef::Planes(planes) => Access::Planes(planes.len()),
            ImageRef::Converted(_) => Access::FirstPass,
        };
        Ok(Self {
            stage: reflection.entry.stage,
            plan: Plan::new(shader.shader(), vertex.map(Loaded::shader), wishes).map_err(ending),
            findings: spirv::check(module, reflection, &images),
            precision: module.precision(reflection, &images),
            access: wishes.images.iter().map(access).collect(),
            shown: vec![true; wishes.images.len()],
            output,
            earlier_descriptors: None,
            host_mistake: None,
            unset: unset(reflection, wishes),
        })
    }

    /// The VUID of each broken rule, and how it is broken.
    pub fn broken(&self) -> Vec<(&'static str, String)> {
        let findings = self.findings.iter().unique_by(|finding| finding.rule);
        let by_module = findings.map(|finding| (finding.rule.vuid(), finding.explanation.clone()));
        by_module.chain(self.host_mistake.map(|mistake| (mistake.vuid(), mistake.explanation().to_owned()))).collect()
    }
}

fn unset(shader: &Reflection, wishes: &Wishes) -> Vec<String> {
    let typed = || wishes.values.keys();
    let blocks = shader.variables.iter().filter(|it| it.used).filter_map(|it| it.block.as_ref());
    let members = blocks.chain(&shader.push_constants).flat_map(|block| &block.members);
    let members = members.filter(|it| !typed().any(|name| it.is_called(name))).map(|it| it.name.clone());
    let constants = shader.spec_constants.iter().filter(|it| !typed().any(|name| it.is_called(name)));
    members.chain(constants.map(|it| it.name.clone().unwrap_or(format!("constant:{}", it.id)))).unique().collect()
}

fn ending(error: PlanError) -> Ending {
    match error {
        PlanError::Mistake(mistake) => Ending::Error(mistake),
        PlanError::Misfit(misfit) => Ending::Misfit(misfit),
        PlanError::NotRunnable(reason) => Ending::NotRendered(format!("{NOT_RENDERED}: {reason}")),
    }
}
