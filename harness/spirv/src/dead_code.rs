//! Which instructions can run, given the values of some specialization constants.
//!
//! It starts from everything being live and drops only what known values rule out, so each step is safe to stop at.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, StorageClass};

use super::entry::EntryPoint;
use super::evaluate::operation;
use super::module::Module;
use super::operands::{Id, Operands};
use super::types::Scalar;

/// A further round helps only where dead code was all that kept a value from being known.
const MAX_ROUNDS: usize = 8;
const MAX_EXPRESSION_DEPTH: usize = 64;

pub(super) struct LiveCode<'a> {
    module: &'a Module,
    constants: HashMap<Id, u32>,
    /// The indices of the instructions that may run.
    live: HashSet<usize>,
    /// For a variable or parameter, each value that live code may put there. A pointer stands for what it points at.
    sources: HashMap<Id, Vec<Id>>,
    values: HashMap<Id, Option<u32>>,
}

/// A source that has no known value. No id is 0.
const UNKNOWN: Id = 0;

impl<'a> LiveCode<'a> {
    pub fn of(module: &'a Module, entry: &EntryPoint, constants: HashMap<Id, u32>) -> Self {
        let live = module.functions.values().cloned().flatten().collect();
        let mut code = Self { module, constants, live, sources: HashMap::new(), values: HashMap::new() };
        for _ in 0..MAX_ROUNDS {
            (code.sources, code.values) = (code.sources(), HashMap::new());
            let reached = code.reached_from(entry.function);
            if reached.len() >= code.live.len() {
                break;
            }
            code.live = reached;
        }
        code
    }

    pub fn contains(&self, index: usize) -> bool {
        self.live.contains(&index)
    }

    /// The bits of a Boolean or 32-bit scalar that is the same on every run.
    pub fn value(&mut self, id: Id) -> Option<u32> {
        self.value_within(id, MAX_EXPRESSION_DEPTH)
    }

    fn reached_from(&mut self, function: Id) -> HashSet<usize> {
        let module = self.module;
        let (mut reached, mut pending) = (HashSet::new(), vec![function]);
        while let Some(start) = pending.pop() {
            let Some(start) = module.index_of(start) else { continue };
            for (index, instruction) in module.instructions.iter().enumerate().skip(start) {
                if !reached.insert(index) {
                    break;
                }
                if instruction.op() == Op::FunctionCall {
                    pending.push(instruction.id(0));
                } else if rspirv::grammar::reflect::is_block_terminator(instruction.op()) {
                    pending.extend(self.successors(instruction));
                    break;
                }
            }
        }
        reached
    }

    fn successors(&mut self, terminator: &Instruction) -> Vec<Id> {
        match (terminator.op(), self.value(terminator.id(0))) {
            (Op::Branch, _) => vec![terminator.id(0)],
            (Op::BranchConditional, Some(condition)) => vec![terminator.id(if condition != 0 { 1 } else { 2 })],
            (Op::Switch, Some(selector)) => {
                let mut cases = (2..terminator.operands.len()).step_by(2);
                vec![terminator.id(cases.find(|&at| terminator.literal(at) == Some(selector)).map_or(1, |at| at + 1))]
            }
            (Op::BranchConditional | Op::Switch, None) => terminator.ids().skip(1).collect(),
            _ => Vec::new(),
        }
    }

    fn sources(&self) -> HashMap<Id, Vec<Id>> {
        let module = self.module;
        let is_pointer = |id: &Id| module.pointee(*id).is_some();
        let (mut writes, mut lent) = (Vec::new(), Vec::new());
        for instruction in self.live.iter().sorted().map(|&index| &module.instructions[index]) {
            match instruction.op() {
                Op::Store => writes.push((instruction.id(0), instruction.id(1))),
                Op::FunctionCall => lent.extend(instruction.ids().skip(1).zip(module.parameters(instruction.id(0)))),
                Op::Load | Op::Variable => {}
                _ if module.is_non_semantic(instruction) => {}
                _ => writes.extend(instruction.ids().filter(is_pointer).map(|pointer| (pointer, UNKNOWN))),
            }
        }
        // What a function may write through a parameter, or pass on to be written, reaches its caller's variable.
        let written: HashSet<Id> = writes.iter().chain(&lent).map(|(place, _)| *place).filter(is_pointer).collect();
        let returned = lent.iter().filter(|(_, parameter)| written.contains(parameter));
        let returned = returned.map(|&(argument, _)| (argument, UNKNOWN));
        let passed = lent.iter().map(|&(argument, parameter)| (parameter, argument));
        writes.iter().copied().chain(returned).chain(passed).into_group_map()
    }

    fn value_within(&mut self, id: Id, depth: usize) -> Option<u32> {
        if let Some(known) = self.values.get(&id) {
            return *known;
        }
        // A value that depends on itself is not known.
        self.values.insert(id, None);
        let value = self.evaluate(id, depth.checked_sub(1)?);
        self.values.insert(id, value);
        value
    }

    fn evaluate(&mut self, id: Id, depth: usize) -> Option<u32> {
        let module = self.module;
        let instruction = module.definition(id)?;
        Scalar::of(module, module.pointee(id).or(instruction.result_type)?).filter(|scalar| scalar.bits == 32)?;
        let is_local = matches!(module.storage_class(id), Some(StorageClass::Function | StorageClass::Private));
        let sources = || self.sources.get(&id).into_iter().flatten().copied();
        let alternatives = match (instruction.op(), instruction.operands.first()) {
            (Op::Constant | Op::ConstantTrue | Op::ConstantFalse | Op::ConstantNull, _) => {
                return module.scalars.get(&id).map(|&bits| bits as u32);
            }
            (Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse, _) => {
                return self.constants.get(&id).copied();
            }
            (Op::SpecConstantOp, Some(&Operand::LiteralSpecConstantOpInteger(op))) => {
                return operation(op, |position| self.value_within(instruction.id(position + 1), depth));
            }
            (Op::Load, _) => vec![instruction.id(0)],
            (Op::Variable, _) if is_local => instruction.ids().chain(sources()).collect(),
            (Op::FunctionParameter, _) => sources().collect(),
            (Op::Phi, _) => {
                let is_live = |label: Id| module.index_of(label).is_some_and(|index| self.contains(index));
                instruction.ids().tuples().filter(|&(_, from)| is_live(from)).map(|(value, _)| value).collect()
            }
            (op, _) => return operation(op, |position| self.value_within(instruction.id(position), depth)),
        };
        alternatives.into_iter().map(|source| self.value_within(source, depth)).all_equal_value().ok()?
    }
}
