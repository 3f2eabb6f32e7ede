//! Removing what DXC's `-fspv-reflect` adds, for a device that lacks its extensions.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op};

use chromacheck_core::model::Blob;

use super::module::Module;
use super::operands::Operands;

const EXTENSIONS: [&str; 3] = ["SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type", "SPV_GOOGLE_decorate_string"];
const DECORATIONS: [Decoration; 3] = [Decoration::UserSemantic, Decoration::CounterBuffer, Decoration::UserTypeGOOGLE];

/// The module without those extensions and their decorations, or `None` if it declares none of them.
pub fn strip_reflection(module: &Module) -> Option<Blob> {
    module.instructions.iter().find(|instruction| is_extension(instruction))?;
    let mut are_stripped = module.instructions.iter().map(|it| is_extension(it) || is_decoration(it));
    Some(module.words.edited(|raw| if are_stripped.next() == Some(true) { Vec::new() } else { raw.words.to_vec() }))
}

fn is_extension(instruction: &Instruction) -> bool {
    instruction.op() == Op::Extension && instruction.text(0).is_some_and(|name| EXTENSIONS.contains(&name))
}

fn is_decoration(instruction: &Instruction) -> bool {
    DECORATIONS.into_iter().any(|decoration| instruction.operands.contains(&Operand::Decoration(decoration)))
}
