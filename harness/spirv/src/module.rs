//! A decoded module, indexed by id. Nothing here assumes that it is valid.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::OnceLock;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass};

use chromacheck_core::model::Blob;
use chromacheck_core::model::spirv_words::Words;

use super::decode::{self, ParseError};
use super::evaluate::evaluate;
use super::operands::{Id, Operands};

/// An id, or one member of the structure type that it names.
type Subject = (Id, Option<u32>);

#[derive(Debug, Default)]
pub struct Module {
    pub(super) words: Words,
    pub instructions: Vec<Instruction>,
    /// The instructions of each function, from `OpFunction` to before `OpFunctionEnd`.
    pub(super) functions: HashMap<Id, Range<usize>>,
    /// The bits of each scalar constant, with specialization constants at their defaults.
    pub(super) scalars: HashMap<Id, u64>,
    definitions: HashMap<Id, usize>,
    /// The instructions that name or decorate each id or structure member.
    annotations: HashMap<Subject, Vec<usize>>,
    /// The instructions that begin or end a source position, in order.
    pub(super) line_markers: OnceLock<Vec<usize>>,
}

impl Module {
    pub fn parse(spirv: &Blob) -> Result<Self, ParseError> {
        let words = decode::words(spirv)?;
        let mut module = Self::default();
        let mut open_function = None;
        for (index, raw) in words.instructions().enumerate() {
            let mut instruction = decode::instruction(&words, raw)?;
            match (instruction.op(), open_function) {
                (Op::Function, None) => open_function = instruction.result_id.map(|id| (id, index)),
                (Op::FunctionEnd, Some((id, start))) => {
                    module.functions.insert(id, start..index);
                    open_function = None;
                }
                (Op::Function | Op::FunctionEnd, _) => return Err(ParseError::Damaged("functions overlap".into())),
                (Op::Switch, _) => module.mark_case_labels(&mut instruction),
                _ => {}
            }
            module.add(instruction)?;
        }
        if open_function.is_some() || !module.is_whole() {
            return Err(ParseError::Damaged("it is cut short, or lacks a function that it refers to".into()));
        }
        Ok(Self { words, ..module })
    }

    /// Detects a file cut between two instructions, which would otherwise pass for a shader that breaks no rule.
    fn is_whole(&self) -> bool {
        let entries = self.all(Op::EntryPoint).map(|entry| entry.id(1));
        let mut wanted = entries.chain(self.all(Op::FunctionCall).map(|call| call.id(0)));
        self.all(Op::MemoryModel).next().is_some() && wanted.all(|function| self.functions.contains_key(&function))
    }

    fn add(&mut self, instruction: Instruction) -> Result<(), ParseError> {
        let index = self.instructions.len();
        if let Some(id) = instruction.result_id {
            if self.definitions.insert(id, index).is_some() {
                return Err(ParseError::Damaged(format!("%{id} is defined twice")));
            }
            if let Some(bits) = evaluate(&instruction, &self.scalars) {
                self.scalars.insert(id, bits);
            }
        }
        let subjects = match instruction.op() {
            Op::Name | Op::Decorate | Op::DecorateString => vec![(instruction.id(0), None)],
            Op::MemberName | Op::MemberDecorate | Op::MemberDecorateString => {
                vec![(instruction.id(0), instruction.literal(1))]
            }
            Op::GroupDecorate => instruction.ids().skip(1).map(|id| (id, None)).collect(),
            Op::GroupMemberDecorate => {
                let pairs = (1..instruction.operands.len()).step_by(2);
                pairs.map(|n| (instruction.id(n), instruction.literal(n + 1))).collect()
            }
            _ => Vec::new(),
        };
        for subject in subjects {
            self.annotations.entry(subject).or_default().push(index);
        }
        self.instructions.push(instruction);
        Ok(())
    }

    fn mark_case_labels(&self, switch: &mut Instruction) {
        let wide = self.type_of(switch.id(0)).and_then(|selector| selector.literal(0)) == Some(64);
        for case in switch.operands[2..].chunks_mut(if wide { 3 } else { 2 }) {
            if let Some(last) = case.last_mut()
                && let Operand::LiteralBit32(label) = *last
            {
                *last = Operand::IdRef(label);
            }
        }
    }

    pub fn all(&self, op: Op) -> impl Iterator<Item = &Instruction> {
        self.instructions.iter().filter(move |instruction| instruction.op() == op)
    }

    pub fn index_of(&self, id: Id) -> Option<usize> {
        self.definitions.get(&id).copied()
    }

    pub fn definition(&self, id: Id) -> Option<&Instruction> {
        self.instructions.get(self.index_of(id)?)
    }

    pub fn type_of(&self, id: Id) -> Option<&Instruction> {
        self.definition(self.definition(id)?.result_type?)
    }

    /// The type that a pointer points at.
    pub(super) fn pointee(&self, pointer: Id) -> Option<Id> {
        let pointer_type = self.type_of(pointer)?;
        match pointer_type.op() {
            Op::TypePointer => Some(pointer_type.id(1)),
            Op::TypeUntypedPointerKHR => self.definition(pointer).map(|variable| variable.id(1)),
            _ => None,
        }
    }

    pub(super) fn storage_class(&self, pointer: Id) -> Option<StorageClass> {
        match self.type_of(pointer)?.operands.first()? {
            Operand::StorageClass(class) => Some(*class),
            _ => None,
        }
    }

    pub fn variables(&self) -> impl Iterator<Item = (Id, StorageClass)> {
        let variables = self.instructions.iter().filter(|it| matches!(it.op(), Op::Variable | Op::UntypedVariableKHR));
        variables.filter_map(|variable| variable.result_id).filter_map(|id| Some((id, self.storage_class(id)?)))
    }

    /// Whether a constant instruction defines it. Specialization constants count.
    pub(super) fn is_constant(&self, id: Id) -> bool {
        self.definition(id).is_some_and(|definition| definition.op().is_constant())
    }

    pub(super) fn body(&self, function: Id) -> &[Instruction] {
        &self.instructions[self.functions.get(&function).cloned().unwrap_or_default()]
    }

    pub(super) fn parameters(&self, function: Id) -> impl Iterator<Item = Id> {
        let head = self.body(function).iter().take_while(|it| it.op() != Op::Label);
        head.filter(|it| it.op() == Op::FunctionParameter).filter_map(|it| it.result_id)
    }

    /// The name of an extended instruction's set, and its number there.
    pub(super) fn extended(&self, instruction: &Instruction) -> Option<(&str, u32)> {
        match instruction.operands.get(1)? {
            Operand::LiteralExtInstInteger(number) => Some((self.definition(instruction.id(0))?.text(0)?, *number)),
            _ => None,
        }
    }

    pub(super) fn is_non_semantic(&self, instruction: &Instruction) -> bool {
        self.extended(instruction).is_some_and(|(set, _)| set.starts_with("NonSemantic.") || set.contains("DebugInfo"))
    }

    fn annotations(&self, subject: Subject) -> impl Iterator<Item = &Instruction> {
        self.annotations.get(&subject).into_iter().flatten().map(|&index| &self.instructions[index])
    }

    pub(super) fn name(&self, id: Id, member: Option<u32>) -> Option<&str> {
        let naming = self.annotations((id, member)).find(|it| matches!(it.op(), Op::Name | Op::MemberName))?;
        naming.text(naming.operands.len() - 1).filter(|name| !name.is_empty())
    }

    /// The operands of a decoration, if the id or its member has it.
    pub fn decoration(&self, id: Id, member: Option<u32>, decoration: Decoration) -> Option<&[Operand]> {
        let groups =
            self.annotations((id, member)).filter(|it| matches!(it.op(), Op::GroupDecorate | Op::GroupMemberDecorate));
        let inherited = groups.flat_map(|group| self.annotations((group.id(0), None)));
        self.annotations((id, member)).chain(inherited).find_map(|annotation| {
            let at = annotation.operands.iter().take(3).position(|it| *it == Operand::Decoration(decoration))?;
            Some(&annotation.operands[at + 1..])
        })
    }

    pub fn has(&self, id: Id, member: Option<u32>, decoration: Decoration) -> bool {
        self.decoration(id, member, decoration).is_some()
    }

    pub(super) fn number(&self, id: Id, member: Option<u32>, decoration: Decoration) -> Option<u32> {
        match self.decoration(id, member, decoration)? {
            [Operand::LiteralBit32(number)] => Some(*number),
            _ => None,
        }
    }
}
