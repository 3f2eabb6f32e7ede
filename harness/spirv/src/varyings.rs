//! The inputs and outputs of a stage.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use rspirv::dr::Operand;
use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass};

use chromacheck_core::model::Stage;

use super::entry::EntryPoint;
use super::module::Module;
use super::names;
use super::operands::{Id, Operands};
use super::types::{Budget, MAX_DEPTH, Numeric, Peeled};

/// A scalar, vector or matrix with a location, or an array of them. Blocks and structures are taken apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Varying {
    /// The variable's name as compiled, then the path of the member. Empty in a module stripped of names.
    pub name: String,
    /// The HLSL semantic in capitals, such as `TEXCOORD0`.
    pub semantic: Option<String>,
    pub location: u32,
    pub component: u32,
    pub numeric: Numeric,
    /// The array lengths, outermost first, without the dimension that counts vertices or primitives.
    pub arrays: Vec<u32>,
    /// Its decorations among Flat, NoPerspective, Centroid, Sample, Patch, PerPrimitiveEXT and PerVertexKHR.
    pub qualifiers: Vec<Decoration>,
    /// The result id of its variable, which the members of one block or structure share.
    pub variable: u32,
    /// Whether it is a member of an interface block.
    pub in_block: bool,
    /// Whether the entry point or a function that it calls refers to the variable.
    pub used: bool,
}

impl Varying {
    /// How many locations it takes.
    pub fn locations(&self) -> u32 {
        let Numeric { scalar, rows, columns } = self.numeric;
        self.arrays.iter().copied().fold((scalar.bits * rows).div_ceil(128) * columns, u32::saturating_mul)
    }

    /// Whether `typed` is this varying's semantic, or may be its name in the source.
    pub fn is_called(&self, typed: &str) -> bool {
        let typed_semantic = typed.to_uppercase();
        let is_typed = |semantic: &String| *semantic == typed_semantic || *semantic == format!("{typed_semantic}0");
        names::name_match(&self.name, typed).is_some() || self.semantic.as_ref().is_some_and(is_typed)
    }
}

impl Module {
    /// The input variable whose value is all that `output` is ever given.
    pub fn input_passed_to(&self, output: Id) -> Option<Id> {
        let mut variable = output;
        // A compiler that does not optimise hands it through variables of the function.
        for _ in 0..MAX_DEPTH {
            let is_written_otherwise = |op| self.all(op).any(|it| it.ids().any(|id| id == variable));
            let mut stores = self.all(Op::Store).filter(|store| store.id(0) == variable);
            let (Some(store), None) = (stores.next(), stores.next()) else { return None };
            if [Op::AccessChain, Op::InBoundsAccessChain, Op::FunctionCall].into_iter().any(is_written_otherwise) {
                return None;
            }
            variable = self.definition(store.id(1)).filter(|value| value.op() == Op::Load)?.id(0);
            if self.storage_class(variable) == Some(StorageClass::Input) {
                return Some(variable);
            }
        }
        None
    }
}

const QUALIFIERS: [Decoration; 7] = [
    Decoration::Flat,
    Decoration::NoPerspective,
    Decoration::Centroid,
    Decoration::Sample,
    Decoration::Patch,
    Decoration::PerPrimitiveEXT,
    Decoration::PerVertexKHR,
];

/// Either the inputs or the outputs of a stage.
#[derive(Default)]
pub(super) struct Interface {
    pub varyings: Vec<Varying>,
    pub built_ins: Vec<BuiltIn>,
}

pub(super) fn of(
    module: &Module,
    entry: &EntryPoint,
    class: StorageClass,
    used: &HashSet<Id>,
    budget: &mut Budget,
) -> Result<Interface> {
    let mut interface = Interface::default();
    for &variable in entry.interface.iter().filter(|&&variable| module.storage_class(variable) == Some(class)) {
        let mut held = Peeled::behind(module, variable)?;
        let has = |decoration| module.has(variable, None, decoration) || module.has(held.id, Some(0), decoration);
        let per_vertex = match (entry.stage, class) {
            (Stage::TessControl, _) | (Stage::TessEvaluation, StorageClass::Input) => !has(Decoration::Patch),
            (Stage::Geometry, StorageClass::Input) | (Stage::Mesh, StorageClass::Output) => true,
            _ => has(Decoration::PerVertexKHR),
        };
        if per_vertex && !held.arrays.is_empty() {
            held.arrays.remove(0);
        }
        let in_block = module.has(held.id, None, Decoration::Block);
        let used = used.contains(&variable);
        let mut walk = Walk { module, budget, interface: &mut interface, variable, in_block, used, location: 0 };
        walk.visit((variable, None), &held, &[], &[])?;
    }
    interface.varyings.sort_by_key(|varying| (varying.location, varying.component));
    Ok(interface)
}

struct Walk<'a> {
    module: &'a Module,
    budget: &'a mut Budget,
    interface: &'a mut Interface,
    variable: Id,
    in_block: bool,
    used: bool,
    /// The location of the next member, unless that has a `Location` of its own.
    location: u32,
}

impl Walk<'_> {
    fn visit(&mut self, subject: (Id, Option<u32>), held: &Peeled, path: &[&str], outer: &[Decoration]) -> Result<()> {
        let (module, (id, member)) = (self.module, subject);
        self.budget.spend(16 + path.iter().map(|name| name.len()).sum::<usize>())?;
        ensure!(path.len() < MAX_DEPTH, "structures nest more than {MAX_DEPTH} deep");
        if let Some([Operand::BuiltIn(built_in)]) = module.decoration(id, member, Decoration::BuiltIn) {
            self.interface.built_ins.push(*built_in);
            return Ok(());
        }
        let path = [path, &[module.name(id, member).unwrap_or_default()]].concat();
        let applies = |qualifier: &Decoration| outer.contains(qualifier) || module.has(id, member, *qualifier);
        let qualifiers: Vec<Decoration> = QUALIFIERS.into_iter().filter(applies).collect();
        let arrays: Vec<u32> = held.lengths().iter().map(|length| length.count().unwrap_or(1)).collect();
        self.location = module.number(id, member, Decoration::Location).unwrap_or(self.location);
        if let Some(numeric) = Numeric::of(module, held.id) {
            let name = path.iter().copied().filter(|name| !name.is_empty()).collect::<Vec<_>>().join(".");
            let varying = Varying {
                semantic: semantic(module.decoration(id, member, Decoration::UserSemantic), &name),
                name,
                location: self.location,
                component: module.number(id, member, Decoration::Component).unwrap_or(0),
                numeric,
                arrays,
                qualifiers,
                variable: self.variable,
                in_block: self.in_block,
                used: self.used,
            };
            self.location = self.location.saturating_add(varying.locations());
            self.interface.varyings.push(varying);
        } else if held.element.op() == Op::TypeStruct {
            for _ in 0..arrays.into_iter().fold(1, u32::saturating_mul) {
                self.budget.spend(1)?;
                for (index, member_type) in (0..).zip(held.element.ids()) {
                    self.visit((held.id, Some(index)), &Peeled::of(module, member_type)?, &path, &qualifiers)?;
                }
            }
        }
        Ok(())
    }
}

/// DXC records a semantic in the variable's name even when it is not asked for the decoration.
fn semantic(decoration: Option<&[Operand]>, name: &str) -> Option<String> {
    match decoration {
        Some([Operand::LiteralString(semantic)]) => Some(semantic.as_str()),
        _ => name.strip_prefix("in.var.").or_else(|| name.strip_prefix("out.var.")),
    }
    .map(str::to_uppercase)
}
