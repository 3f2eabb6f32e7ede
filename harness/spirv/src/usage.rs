//! What an entry point does with its inputs: which parts of a block it reads or writes, and which values multiply.
//!
//! Where the code is too tangled to follow, a part counts as read.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{BuiltIn, Decoration, GlslStd450Op, Op, StorageClass};

use super::entry::EntryPoint;
use super::members::Block;
use super::module::Module;
use super::operands::{Id, Operands};
use super::types::MAX_DEPTH;
use super::uses::{Path, Role, Use};

#[derive(Clone, Debug, Default)]
pub struct Usage {
    by_variable: HashMap<Id, Vec<Use>>,
    /// Whether it may read more than the x of its invocation's or its workgroup's id.
    pub counts_rows: bool,
}

impl Usage {
    pub(super) fn of(module: &Module, entry: &EntryPoint) -> Self {
        let code = entry.call_tree(module).into_iter().flat_map(|function| module.body(function));
        let code = code.filter(|it| !module.is_non_semantic(it)).collect_vec();
        let factors = sources(module, &code, code.iter().flat_map(|it| factors(module, it)).collect());
        let outer = module.variables().filter(|(_, class)| *class != StorageClass::Function);
        let mut parts: HashMap<Id, (Id, Path)> = outer.map(|(id, _)| (id, (id, Path::new()))).collect();
        let mut others = Vec::new();
        for instruction in code {
            let whole = parts.get(&instruction.id(0));
            match whole.zip(narrowing(module, instruction)).zip(instruction.result_id) {
                Some((((variable, path), further), id)) => {
                    let path = path.iter().copied().chain(further).take(2 * MAX_DEPTH).collect();
                    parts.insert(id, (*variable, path));
                }
                None => others.push((instruction, 0)),
            }
            // The indices of an access chain are read too.
            if instruction.result_id.is_some_and(|id| parts.contains_key(&id)) {
                others.push((instruction, 1));
            }
        }
        let uses = others.into_iter().flat_map(|(instruction, skipped)| {
            instruction.ids().enumerate().skip(skipped).map(move |(position, id)| (instruction.op(), position, id))
        });
        let uses = uses.filter_map(|(op, position, id)| {
            let (variable, path) = parts.get(&id)?;
            let role = match (op, position) {
                (Op::ArrayLength | Op::ImageQuerySize, _) => return None,
                (Op::Store | Op::CopyMemory | Op::ImageWrite, 0) => Role::Written,
                _ if factors.contains(&id) => Role::Factor,
                _ => Role::Read,
            };
            Some((*variable, Use { path: path.clone(), role }))
        });
        let by_variable = uses.unique().into_group_map();
        let is_id = |variable: Id| {
            let built_in = module.decoration(variable, None, Decoration::BuiltIn);
            matches!(built_in, Some([Operand::BuiltIn(BuiltIn::GlobalInvocationId | BuiltIn::WorkgroupId)]))
        };
        let mut of_ids = by_variable.iter().filter(|(variable, _)| is_id(**variable)).flat_map(|(_, uses)| uses);
        Self { counts_rows: of_ids.any(|it| it.path != [Some(0)]), by_variable }
    }

    /// Tells a block of its variable. The first `arrays` indices only choose among that variable's descriptors.
    pub(super) fn mark(&self, module: &Module, block: &mut Block, variable: Id, arrays: usize) {
        let inside = |it: &Use| Use { path: it.path.iter().copied().skip(arrays).collect(), role: it.role };
        block.uses = self.by_variable.get(&variable).into_iter().flatten().map(inside).collect();
        block.instance = module.name(variable, None).map(str::to_owned);
    }

    pub fn has(&self, variable: Id, role: Role) -> bool {
        self.by_variable.get(&variable).is_some_and(|uses| uses.iter().any(|it| it.role == role))
    }

    pub fn reads(&self, variable: Id) -> bool {
        self.has(variable, Role::Read) || self.has(variable, Role::Factor)
    }
}

/// The indices that an instruction adds, if all it does is select or load a part of its first operand.
fn narrowing(module: &Module, instruction: &Instruction) -> Option<Path> {
    let constant = |id: Id| {
        let is_fixed = module.definition(id)?.op() == Op::Constant;
        u32::try_from(*module.scalars.get(&id).filter(|_| is_fixed)?).ok()
    };
    match instruction.op() {
        Op::AccessChain | Op::InBoundsAccessChain => Some(instruction.ids().skip(1).map(constant).collect()),
        Op::CompositeExtract => Some(instruction.literals().map(Some).collect()),
        Op::Load | Op::CopyObject | Op::CopyLogical => Some(Path::new()),
        _ => None,
    }
}

fn factors(module: &Module, instruction: &Instruction) -> Vec<Id> {
    let is = |op: GlslStd450Op| module.extended(instruction) == Some(("GLSL.std.450", op as u32));
    match instruction.op() {
        Op::FMul
        | Op::FDiv
        | Op::Dot
        | Op::VectorTimesScalar
        | Op::VectorTimesMatrix
        | Op::MatrixTimesScalar
        | Op::MatrixTimesVector
        | Op::MatrixTimesMatrix => instruction.ids().collect(),
        Op::ExtInst if is(GlslStd450Op::Pow) || is(GlslStd450Op::Fma) => instruction.ids().skip(1).take(2).collect(),
        _ => Vec::new(),
    }
}

/// `ids`, and every id whose value reaches one of them with no arithmetic on the way.
fn sources(module: &Module, code: &[&Instruction], mut ids: Vec<Id>) -> HashSet<Id> {
    let mut feeders: HashMap<Id, Vec<Id>> = HashMap::new();
    let mut flows = |from: Id, to: Id| feeders.entry(to).or_default().push(from);
    let (mut function, mut wholes) = (0, HashMap::new());
    for instruction in code {
        let (first, result) = (instruction.id(0), instruction.result_id.unwrap_or(0));
        let whole = wholes.get(&first).copied().unwrap_or(first);
        match instruction.op() {
            Op::Function => function = result,
            Op::ReturnValue => flows(first, function),
            Op::Store => flows(instruction.id(1), whole),
            Op::FunctionCall => {
                flows(first, result);
                instruction.ids().skip(1).zip(module.parameters(first)).for_each(|(from, to)| flows(from, to));
            }
            Op::AccessChain | Op::InBoundsAccessChain => {
                wholes.insert(result, whole);
                flows(first, result);
            }
            Op::Load
            | Op::CopyObject
            | Op::CopyLogical
            | Op::CompositeExtract
            | Op::CompositeConstruct
            | Op::CompositeInsert
            | Op::VectorShuffle
            | Op::Transpose
            | Op::FConvert
            | Op::ConvertSToF
            | Op::ConvertUToF
            | Op::Phi => instruction.ids().for_each(|from| flows(from, result)),
            _ => {}
        }
    }
    let mut reached = HashSet::new();
    while let Some(id) = ids.pop() {
        reached.insert(id);
        ids.extend(feeders.remove(&id).unwrap_or_default());
    }
    reached
}
