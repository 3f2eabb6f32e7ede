//! What the stage contracts must know of a module beyond its reflection, and the two edits that a plan makes.

use std::collections::HashMap;
use std::ops::Range;

use rspirv::spirv::{Decoration, ImageFormat, Op, StorageClass};

use crate::model::Blob;

const HEADER_WORDS: usize = 5;

/// The words of a module that has already been parsed, and so is whole.
pub struct Probe {
    words: Vec<u32>,
    /// Each instruction's opcode, and where its operands lie.
    instructions: Vec<(u32, Range<usize>)>,
}

/// The type of a ray payload or a hit attribute, as far as the contracts tell them apart.
#[derive(Debug, PartialEq, Eq)]
pub enum Data {
    /// A vector of so many 32-bit floats.
    Floats(u32),
    Struct(Vec<Data>),
    Other,
}

impl Probe {
    pub fn new(spirv: &Blob) -> Self {
        let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(spirv);
        if words.first() != Some(&rspirv::spirv::MAGIC_NUMBER) {
            words.iter_mut().for_each(|word| *word = word.swap_bytes());
        }
        let mut instructions = Vec::new();
        let mut at = HEADER_WORDS;
        while let Some(first) = words.get(at) {
            let end = (at + (first >> 16).max(1) as usize).min(words.len());
            instructions.push((first & 0xffff, at + 1..end));
            at = end;
        }
        Self { words, instructions }
    }

    fn spans(&self, op: Op) -> impl Iterator<Item = Range<usize>> {
        self.instructions.iter().filter(move |(code, _)| *code == op as u32).map(|(_, span)| span.clone())
    }

    fn all(&self, op: Op) -> impl Iterator<Item = &[u32]> {
        self.spans(op).map(|span| &self.words[span])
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
        let name = literal(entry);
        let listed = self.all(Op::EntryPoint).filter_map(|operands| operands.get(2..)?.strip_prefix(&name[..]));
        let variables = listed.flatten().filter_map(|id| self.variable(*id));
        variables.filter(|(it, _)| *it == class as u32).map(|(_, held)| self.data(held)).collect()
    }

    /// Whether a variable of that class has that name.
    pub fn declares(&self, class: StorageClass, name: &str) -> bool {
        let name = literal(name);
        let mut named = self.all(Op::Name).filter_map(|operands| operands.strip_suffix(&name[..]));
        named.any(|rest| matches!(rest, &[id] if self.variable(id).is_some_and(|(it, _)| it == class as u32)))
    }

    fn data(&self, ty: u32) -> Data {
        let floats = |ty| match self.declared(Op::TypeVector, ty) {
            Some(&[scalar, count]) if self.declared(Op::TypeFloat, scalar) == Some(&[32]) => Data::Floats(count),
            _ => Data::Other,
        };
        let members = self.declared(Op::TypeStruct, ty);
        members.map_or_else(|| floats(ty), |members| Data::Struct(members.iter().copied().map(floats).collect()))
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
        let span = self.spans(Op::TypeImage).find(|span| span.len() > FORMAT && self.words[span.start] == held)?;
        let mut words = self.words.clone();
        words[span.start + FORMAT] = ImageFormat::Rgba32f as u32;
        let is_twin = |other: &[u32]| other.get(1..) == Some(&words[span.start + 1..span.end]);
        (!self.all(Op::TypeImage).any(is_twin)).then(|| Blob::of(&words))
    }

    /// The module with these defaults for its specialization constants.
    pub fn specialized(&self, constants: &[(u32, Vec<u8>)]) -> Blob {
        let value_of = |result: u32| {
            let is_set = |id: u32| self.all(Op::Decorate).any(|it| it == [result, Decoration::SpecId as u32, id]);
            constants
                .iter()
                .find(|(id, _)| is_set(*id))
                .map(|(_, bytes)| bytemuck::pod_collect_to_vec::<u8, u32>(bytes))
        };
        let mut words = self.words.clone();
        let scalars = [Op::SpecConstant, Op::SpecConstantTrue, Op::SpecConstantFalse];
        for span in scalars.into_iter().flat_map(|op| self.spans(op)).filter(|span| span.len() >= 2) {
            let Some(value) = value_of(words[span.start + 1]) else { continue };
            if span.len() == 2 {
                let op = if value == [0] { Op::SpecConstantFalse } else { Op::SpecConstantTrue };
                words[span.start - 1] = 3 << 16 | op as u32;
            }
            words[span.start + 2..span.end].iter_mut().zip(value).for_each(|(word, new)| *word = new);
        }
        Blob::of(&words)
    }
}

/// A string as SPIR-V holds it.
fn literal(text: &str) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(&[text.as_bytes(), &[0]].concat())
}
