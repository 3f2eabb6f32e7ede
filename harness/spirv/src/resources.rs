//! Reflection of the variables that are bound through descriptors.

use std::collections::HashSet;
use std::fmt;

use anyhow::Result;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};

use chromacheck_core::model::{DescriptorKind, Slot};

use super::members::Block;
use super::module::Module;
use super::names;
use super::operands::{Id, Operands};
use super::types::{Budget, Length, Peeled, Scalar};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// Its result id, which tells apart variables on one slot.
    pub id: u32,
    /// The name in the module. A block with no instance name has its type's name.
    pub name: Option<String>,
    pub slot: Slot,
    pub kind: DescriptorKind,
    /// The array dimensions, outermost first; empty unless it is an array.
    pub arrays: Vec<Length>,
    pub image: Option<ImageType>,
    pub block: Option<Block>,
    /// Whether the entry point or a function that it calls refers to it.
    pub used: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageType {
    /// `DimSubpassData` is an input attachment, which is listed among the storage images.
    pub dim: Dim,
    pub arrayed: bool,
    /// Declared as a depth image, or sampled with a depth comparison.
    pub depth: bool,
    pub multisampled: bool,
    pub sampled_type: Scalar,
    pub format: ImageFormat,
}

impl ImageType {
    pub fn has_format(self) -> bool {
        self.format != ImageFormat::Unknown
    }
}

impl Variable {
    /// The number of descriptors with nothing specialized. A runtime array has none.
    pub fn count(&self) -> Option<u32> {
        self.arrays.iter().try_fold(1, |count: u32, length| Some(count.saturating_mul(length.count()?)))
    }

    /// Whether a sampler can read it.
    pub fn is_texture(&self) -> bool {
        matches!(self.kind, DescriptorKind::CombinedImageSampler | DescriptorKind::SampledImage)
    }

    /// Whether `typed` may be this variable's name in the source.
    pub fn is_called(&self, typed: &str) -> bool {
        self.name.as_deref().is_some_and(|name| names::name_match(name, typed).is_some())
    }

    /// Its name, or its slot in a module stripped of names.
    pub fn label(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.slot.to_string())
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "`{name}` ({})", self.slot),
            None => write!(f, "%{} ({})", self.id, self.slot),
        }
    }
}

pub(super) fn all(module: &Module, used: &HashSet<Id>, budget: &mut Budget) -> Result<Vec<Variable>> {
    let mut variables = Vec::new();
    for (id, class) in module.variables() {
        let Some(binding) = module.number(id, None, Decoration::Binding) else { continue };
        let slot = Slot { set: module.number(id, None, Decoration::DescriptorSet).unwrap_or(0), binding };
        let held = Peeled::behind(module, id)?;
        let image = match held.element.op() {
            Op::TypeSampledImage => module.definition(held.element.id(0)),
            _ => Some(held.element),
        };
        let image_type = image.and_then(|image| image_type(module, image));
        let Some(kind) = kind(module, class, &held, image_type) else { continue };
        let block = (held.element.op() == Op::TypeStruct).then(|| Block::of(module, held.id, budget)).transpose()?;
        let name = module.name(id, None).map(str::to_owned).or_else(|| block.as_ref()?.name.clone());
        let arrays = held.lengths();
        variables.push(Variable { id, name, slot, kind, arrays, image: image_type, block, used: used.contains(&id) });
    }
    variables.sort_by_key(|variable| variable.slot);
    Ok(variables)
}

fn kind(module: &Module, class: StorageClass, held: &Peeled, image: Option<ImageType>) -> Option<DescriptorKind> {
    let texel_buffer = image.is_some_and(|image| image.dim == Dim::DimBuffer);
    let storage = held.element.literal(5) == Some(2);
    Some(match held.element.op() {
        Op::TypeImage if texel_buffer && storage => DescriptorKind::StorageTexelBuffer,
        Op::TypeImage | Op::TypeSampledImage if texel_buffer => DescriptorKind::UniformTexelBuffer,
        Op::TypeImage if storage => DescriptorKind::StorageImage,
        Op::TypeImage => DescriptorKind::SampledImage,
        Op::TypeSampledImage => DescriptorKind::CombinedImageSampler,
        Op::TypeSampler => DescriptorKind::Sampler,
        Op::TypeAccelerationStructureKHR => DescriptorKind::AccelerationStructure,
        _ if class == StorageClass::StorageBuffer => DescriptorKind::StorageBuffer,
        _ if module.has(held.id, None, Decoration::BufferBlock) => DescriptorKind::StorageBuffer,
        _ if class == StorageClass::Uniform => DescriptorKind::UniformBuffer,
        _ => return None,
    })
}

fn image_type(module: &Module, image: &Instruction) -> Option<ImageType> {
    let [_, Operand::Dim(dim), _, _, _, _, Operand::ImageFormat(format), ..] = image.operands[..] else { return None };
    let [depth, arrayed, multisampled] = [2, 3, 4].map(|position| image.literal(position) == Some(1));
    Some(ImageType { dim, arrayed, depth, multisampled, sampled_type: Scalar::of(module, image.id(0))?, format })
}
