//! Giving each separate YCbCr image a sampler on its own binding, since spirv-opt combines no other pair.

use std::collections::HashMap;

use rspirv::spirv::{Decoration, Op, StorageClass};

use chromacheck_core::model::spirv_words::instruction;
use chromacheck_core::model::{Blob, Slot};

use super::module::Module;
use super::operands::{Id, Operands};
use super::reflect::Reflection;
use super::resolve::YcbcrImage;

/// The header's word that is greater than every id.
pub(super) const BOUND: usize = 3;

/// The module with a new sampler for each image whose sampler is elsewhere. The old one may serve other textures, and
/// stays. `None` if there is no such image.
pub fn with_own_samplers(module: &Module, reflection: &Reflection, images: &[YcbcrImage]) -> Option<Blob> {
    let sampler_type = module.all(Op::TypeSampler).next()?.result_id?;
    let class = StorageClass::UniformConstant as u32;
    let mut bound = module.words.header()[BOUND];
    let mut fresh = || -> Option<Id> {
        bound = bound.checked_add(1)?;
        Some(bound - 1)
    };
    let (mut variables, mut decorations, mut declarations) = (Vec::new(), Vec::new(), Vec::new());
    let mut joins = HashMap::new();
    for video in images.iter().filter(|video| video.samplers.iter().any(|it| it.slot != video.image.slot)) {
        let (pointer, variable, Slot { set, binding }) = (fresh()?, fresh()?, video.image.slot);
        decorations.extend(instruction(Op::Decorate, &[variable, Decoration::DescriptorSet as u32, set]));
        decorations.extend(instruction(Op::Decorate, &[variable, Decoration::Binding as u32, binding]));
        declarations.extend(instruction(Op::TypePointer, &[pointer, class, sampler_type]));
        declarations.extend(instruction(Op::Variable, &[pointer, variable, class]));
        variables.push(variable);
        for join in reflection.accesses.iter().filter(|it| it.handle.variable == video.image.id && it.sampler.is_some())
        {
            joins.insert(join.instruction, (variable, fresh()?));
        }
    }
    variables.first()?;
    let lists_resources = module.words.version() >= (1, 4);
    let mut words = module.words.header().to_vec();
    words[BOUND] = bound;
    for (index, raw) in module.words.instructions().enumerate() {
        match (module.instructions[index].op(), joins.get(&index), raw.operands()) {
            (Op::SampledImage, Some(&(variable, loaded)), &[result_type, result, image, _]) => {
                words.extend(instruction(Op::Load, &[sampler_type, loaded, variable]));
                words.extend(instruction(Op::SampledImage, &[result_type, result, image, loaded]));
            }
            (Op::EntryPoint, _, operands) if lists_resources => {
                words.extend(instruction(Op::EntryPoint, &[operands, &variables].concat()));
            }
            (Op::Decorate, ..) => words.extend(decorations.drain(..).chain(raw.words.iter().copied())),
            (Op::Function, ..) => words.extend(declarations.drain(..).chain(raw.words.iter().copied())),
            _ => words.extend(raw.words),
        }
    }
    Some(Blob::of(&words))
}
