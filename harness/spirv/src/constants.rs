//! Specialization constants, which the application may set.

use rspirv::dr::Instruction;
use rspirv::spirv::Decoration;

use super::module::Module;
use super::names;
use super::operands::Id;
use super::types::Scalar;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpecConstant {
    /// Its `constantID`.
    pub id: u32,
    pub name: Option<String>,
    pub scalar: Scalar,
    /// The bits of its default value.
    pub default: u64,
    pub(super) result: Id,
}

impl SpecConstant {
    /// Whether `typed` may be this constant's name in the source.
    pub fn is_called(&self, typed: &str) -> bool {
        self.name.as_deref().is_some_and(|name| names::name_match(name, typed).is_some())
    }
}

pub(super) fn specializable(module: &Module) -> Vec<SpecConstant> {
    let constant = |instruction: &Instruction| {
        let result = instruction.result_id?;
        Some(SpecConstant {
            default: *module.scalars.get(&result)?,
            id: module.number(result, None, Decoration::SpecId)?,
            name: module.name(result, None).map(str::to_owned),
            scalar: Scalar::of(module, instruction.result_type?)?,
            result,
        })
    };
    module.instructions.iter().filter_map(constant).collect()
}
