//! Removing what DXC's `-fspv-reflect` adds, for a device that lacks its extensions.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op};

use super::decode::HEADER_WORDS;
use super::module::{Module, Operands};
use crate::model::Blob;

const EXTENSIONS: [&str; 3] = ["SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type", "SPV_GOOGLE_decorate_string"];
const DECORATIONS: [Decoration; 3] = [Decoration::UserSemantic, Decoration::CounterBuffer, Decoration::UserTypeGOOGLE];

/// The module without those extensions and their decorations, or `None` if it declares none of them.
pub fn strip_reflection(module: &Module) -> Option<Blob> {
    module.instructions.iter().find(|instruction| is_extension(instruction))?;
    let instructions = module.instructions.iter().zip(&module.spans);
    let kept = instructions.filter(|(instruction, _)| !is_extension(instruction) && !is_decoration(instruction));
    let body = kept.flat_map(|(_, span)| &module.words[span.clone()]);
    Some(Blob::of(&module.words[..HEADER_WORDS].iter().chain(body).copied().collect::<Vec<u32>>()))
}

fn is_extension(instruction: &Instruction) -> bool {
    instruction.op() == Op::Extension && instruction.text(0).is_some_and(|name| EXTENSIONS.contains(&name))
}

fn is_decoration(instruction: &Instruction) -> bool {
    DECORATIONS.into_iter().any(|decoration| instruction.operands.contains(&Operand::Decoration(decoration)))
}
