//! What the stage contracts must know of a module beyond its reflection, and the two edits that a plan makes.

use std::collections::HashMap;

use rspirv::spirv::{Decoration, ImageFormat, Op, StorageClass};

use chromacheck_core::model::Blob;
use chromacheck_core::model::spirv_words::{RawInstruction, Words, instruction, string_words};

/// The words of a module that has already been parsed, and so is well formed.
pub struct RawModule(Words);

/// The type of a ray payload or a hit attribute, as far as the contracts tell them apart.
#[derive(Debug, PartialEq, Eq)]
pub enum Data {
    /// A vector of so many 32-bit floats.
    Floats(u32),
    Struct(Vec<Data>),
    Other,
}

impl RawModule {
    pub fn new(spirv: &Blob) -> Self {
        Self(Words::parse(spirv).expect("the module was reflected"))
    }

    fn all(&self, op: Op) -> impl Iterator<Item = &[u32]> {
        self.0.operands_of(op)
    }

    /// The operands after the id of the type that `op` declares as `id`.
    fn declared(&self, op: Op, id: u32) -> Option<&[u32]> {
        self.all(op).find_map(|operands| operands.strip_prefix(&[id]))
    }

    /// The storage class of a variable, and the type that it holds.
    fn variable(&self, id: u32) -> Option<(u32, u32)> {
        let pointer = self.all(Op::Variable).find(|operands| operands.get(1) == Some(&id))?[0];
        let &[class, held] = self.declared(Op::TypePointer, pointer)? else { return None };
        Some((class, held))
    }

    /// What the entry point's variables of one class hold. Since SPIR-V 1.4, which ray tracing needs, it lists them all.
    pub fn interface(&self, entry: &str, class: StorageClass) -> Vec<Data> {
        let name = string_words(entry);
        let listed = self.all(Op::EntryPoint).filter_map(|operands| operands.get(2..)?.strip_prefix(&name[..]));
        let variables = listed.flatten().filter_map(|id| self.variable(*id));
        variables.filter(|(it, _)| *it == class as u32).map(|(_, held)| self.data(held)).collect()
    }

    fn data(&self, ty: u32) -> Data {
        let floats = |ty| match self.declared(Op::TypeVector, ty) {
            Some(&[scalar, count]) if self.declared(Op::TypeFloat, scalar) == Some(&[32]) => Data::Floats(count),
            _ => Data::Other,
        };
        let members = self.declared(Op::TypeStruct, ty);
        members.map_or_else(|| floats(ty), |members| Data::Struct(members.iter().copied().map(floats).collect()))
    }

    pub fn writes_images(&self) -> bool {
        self.all(Op::ImageWrite).next().is_some()
    }

    /// The variables that image writes go straight to, in the order of the code.
    pub fn written_images(&self) -> Vec<u32> {
        let loads = self.all(Op::Load).filter_map(|operands| Some((*operands.get(1)?, *operands.get(2)?)));
        let loaded_from: HashMap<u32, u32> = loads.collect();
        self.all(Op::ImageWrite).filter_map(|operands| loaded_from.get(operands.first()?).copied()).collect()
    }

    /// The module with the type of a storage image declared as RGBA32F, unless it has that type already: SPIR-V
    /// forbids two alike.
    pub fn with_rgba32f(&self, variable: u32) -> Option<Blob> {
        const FORMAT: usize = 7;
        let (_, held) = self.variable(variable)?;
        let declared = self.all(Op::TypeImage).find(|operands| operands.len() > FORMAT && operands[0] == held)?;
        let mut changed = declared.to_vec();
        changed[FORMAT] = ImageFormat::Rgba32f as u32;
        let is_taken = self.all(Op::TypeImage).any(|other| other.get(1..) == changed.get(1..));
        let edit = |raw: RawInstruction| match raw.op() {
            Some(Op::TypeImage) if raw.operands() == declared => instruction(Op::TypeImage, &changed),
            _ => raw.words.to_vec(),
        };
        (!is_taken).then(|| self.0.edited(edit))
    }

    /// The module with these defaults for its specialization constants.
    pub fn specialized(&self, constants: &[(u32, Vec<u8>)]) -> Blob {
        let setting = |decoration: &[u32]| {
            let &[result, kind, id] = decoration else { return None };
            let (_, bytes) = constants.iter().find(|it| kind == Decoration::SpecId as u32 && it.0 == id)?;
            Some((result, bytemuck::pod_collect_to_vec::<u8, u32>(bytes)))
        };
        let by_result: HashMap<u32, Vec<u32>> = self.all(Op::Decorate).filter_map(setting).collect();
        self.0.edited(|raw| {
            let value = raw.operands().get(1).and_then(|result| by_result.get(result).cloned());
            match (raw.op(), value) {
                (Some(Op::SpecConstantTrue | Op::SpecConstantFalse), Some(value)) => {
                    instruction(if value == [0] { Op::SpecConstantFalse } else { Op::SpecConstantTrue }, raw.operands())
                }
                (Some(Op::SpecConstant), Some(value)) => {
                    let mut words = raw.words.to_vec();
                    words[3..].iter_mut().zip(value).for_each(|(word, new)| *word = new);
                    words
                }
                _ => raw.words.to_vec(),
            }
        })
    }
}
