//! Whether a shader lets the driver work with less than 32-bit floats on a sample or its coordinates.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use rspirv::dr::Instruction;
use rspirv::spirv::{Decoration, GlslStd450Op, Op, StorageClass};
use serde::{Deserialize, Serialize};

use super::flow::{indices, is_sample};
use super::handles::{join, overlap};
use super::module::Module;
use super::operands::{Id, Operands};
use super::reflect::Reflection;
use super::resolve::YcbcrImage;
use super::types::{MAX_DEPTH, Numeric, ScalarKind};

/// Which values are affected by `RelaxedPrecision` or a 16-bit float.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Precision {
    /// The sampled colour, on its way out of the shader.
    pub result: bool,
    pub coordinates: bool,
    /// The same for the `lowp` of GLSL ES, which SPIR-V cannot express.
    pub low_result: bool,
    pub low_coordinates: bool,
}

/// Past this many steps the search no longer tells members apart, which bounds it by the size of the module.
const MAX_EXACT_STEPS: usize = 1 << 18;

impl Module {
    pub fn precision(&self, reflection: &Reflection, images: &[YcbcrImage]) -> Precision {
        let of_video =
            reflection.accesses.iter().filter(|it| images.iter().any(|video| video.image.id == it.handle.variable));
        let samples =
            of_video.map(|access| &self.instructions[access.instruction]).filter(|it| is_sample(it)).collect_vec();
        let results: HashSet<Id> = samples.iter().filter_map(|sample| sample.result_id).collect();
        let sources = Sources::of(self, reflection);
        // The precision of a sampling instruction is also that of the variable that it samples.
        let relaxed_image = images.iter().any(|video| self.has(video.image.id, None, Decoration::RelaxedPrecision));
        Precision {
            result: sources.any(sources.exports.iter().copied(), |id, reduced| {
                results.contains(&id) && (reduced || relaxed_image)
            }),
            coordinates: sources.any(samples.iter().map(|sample| (sample.id(1), false)), |_, reduced| reduced),
            ..Precision::default()
        }
    }
}

/// A value or the memory behind a pointer, and the indices of the part of it that matters.
type Part = (Id, Vec<u32>);

/// Where values come from, beyond the operands of their own instructions.
struct Sources<'a> {
    module: &'a Module,
    /// For a variable, parameter or function: what is stored, passed or returned there, and at which indices.
    writes: HashMap<Id, Vec<Part>>,
    /// What leaves the shader, and whether it is written with reduced precision.
    exports: Vec<(Id, bool)>,
}

impl<'a> Sources<'a> {
    fn of(module: &'a Module, reflection: &Reflection) -> Self {
        let mut sources = Self { module, writes: HashMap::new(), exports: Vec::new() };
        let mut lent = Vec::new();
        for function in reflection.entry.call_tree(module) {
            for instruction in module.body(function) {
                match instruction.op() {
                    Op::Store | Op::CopyMemory => sources.store(instruction.id(0), instruction.id(1)),
                    Op::ReturnValue => sources.write(function, (instruction.id(0), Vec::new())),
                    Op::FunctionCall => {
                        lent.extend(instruction.ids().skip(1).zip(module.parameters(instruction.id(0))))
                    }
                    Op::ImageWrite => sources.exports.push((instruction.id(2), false)),
                    _ => {}
                }
            }
        }
        // Only a parameter that is written to hands anything back to its caller.
        let mut unwritten = lent.clone();
        for _ in 0..MAX_DEPTH {
            let written =
                unwritten.extract_if(.., |(_, parameter)| sources.writes.contains_key(parameter)).collect_vec();
            written.into_iter().for_each(|(argument, parameter)| sources.store(argument, parameter));
        }
        lent.into_iter().for_each(|(argument, parameter)| sources.write(parameter, (argument, Vec::new())));
        sources
    }

    fn write(&mut self, place: Id, what: Part) {
        self.writes.entry(place).or_default().push(what);
    }

    fn store(&mut self, pointer: Id, value: Id) {
        let (mut root, mut path) = (pointer, Vec::new());
        for _ in 0..MAX_DEPTH {
            let Some(chain) = self.module.definition(root).filter(|it| is_chain(it)) else { break };
            (root, path) = (chain.id(0), join(&indices(self.module, chain), &path));
        }
        if !matches!(self.module.storage_class(root), Some(StorageClass::Function | StorageClass::Private)) {
            self.exports.push((value, self.is_reduced(root, &path)));
        }
        self.write(root, (value, path));
    }

    /// Walks back from `starts` until `found` accepts a value, given whether precision is reduced from there on.
    fn any(&self, starts: impl Iterator<Item = (Id, bool)>, found: impl Fn(Id, bool) -> bool) -> bool {
        let mut pending = starts.map(|(id, reduced)| ((id, Vec::new()), reduced)).collect_vec();
        let mut seen = HashSet::new();
        while let Some(((id, mut path), reduced)) = pending.pop() {
            if seen.len() > MAX_EXACT_STEPS {
                path.clear();
            }
            let reduced = reduced || self.is_reduced(id, &path);
            if found(id, reduced) {
                return true;
            }
            if seen.insert((id, path.clone(), reduced)) {
                pending.extend(self.behind(id, &path).into_iter().map(|part| (part, reduced)));
            }
        }
        false
    }

    fn behind(&self, id: Id, path: &[u32]) -> Vec<Part> {
        let Some(instruction) = self.module.definition(id) else { return Vec::new() };
        let operand = |position, path: &[u32]| (instruction.id(position), path.to_vec());
        let within =
            |(value, at): &Part| overlap(at, path).then(|| (*value, path[at.len().min(path.len())..].to_vec()));
        let result_type = self.module.type_of(id).map(Operands::op);
        match instruction.op() {
            Op::Variable | Op::FunctionParameter | Op::Function => {
                self.writes.get(&id).into_iter().flatten().filter_map(within).collect()
            }
            Op::Load | Op::CopyObject | Op::CopyLogical | Op::FunctionCall => vec![operand(0, path)],
            Op::Select => vec![operand(1, path), operand(2, path)],
            Op::Phi => instruction.ids().map(|id| (id, path.to_vec())).collect(),
            Op::CompositeExtract => vec![operand(0, &join(&instruction.literals().collect_vec(), path))],
            Op::CompositeInsert => {
                let part = within(&(instruction.id(0), instruction.literals().collect()));
                part.into_iter().chain([operand(1, path)]).collect()
            }
            Op::CompositeConstruct if result_type != Some(Op::TypeVector) => {
                (0..).zip(instruction.ids()).filter_map(|(n, part)| within(&(part, vec![n]))).collect()
            }
            _ if is_chain(instruction) => vec![operand(0, &join(&indices(self.module, instruction), path))],
            _ => instruction.ids().map(|id| (id, Vec::new())).collect(),
        }
    }

    /// Relaxed integers do not count: they stay exact at the sizes of a frame.
    fn is_reduced(&self, id: Id, path: &[u32]) -> bool {
        let module = self.module;
        let Some(instruction) = module.definition(id) else { return false };
        let halves =
            [GlslStd450Op::PackHalf2x16, GlslStd450Op::UnpackHalf2x16].map(|op| Some(("GLSL.std.450", op as u32)));
        if instruction.op() == Op::QuantizeToF16 || halves.contains(&module.extended(instruction)) {
            return true;
        }
        let mut relaxed = module.has(id, None, Decoration::RelaxedPrecision);
        let mut part = module.pointee(id).or(instruction.result_type).unwrap_or(0);
        let mut path = path.iter().copied();
        for _ in 0..MAX_DEPTH {
            let Some(outer) = module.definition(part) else { break };
            match (outer.op(), path.next()) {
                (Op::TypeStruct, Some(member)) => {
                    relaxed |= module.has(part, Some(member), Decoration::RelaxedPrecision);
                    part = outer.id(member as usize);
                }
                (Op::TypeArray | Op::TypeRuntimeArray, _) => part = outer.id(0),
                _ => break,
            }
        }
        Numeric::of(module, part)
            .is_some_and(|it| it.scalar.kind == ScalarKind::Float && (relaxed || it.scalar.bits < 32))
    }
}

fn is_chain(instruction: &Instruction) -> bool {
    matches!(instruction.op(), Op::AccessChain | Op::InBoundsAccessChain)
}
