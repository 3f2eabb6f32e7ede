//! Making `pow` and `log` of a negative number show. They are undefined: most drivers give NaN, and some a number.

use rspirv::spirv::{GlslStd450Op, Op};

use chromacheck_core::model::Blob;
use chromacheck_core::model::spirv_words::instruction;

use super::module::Module;
use super::operands::Operands;
use super::rebind::BOUND;

const UNDEFINED_BELOW_ZERO: [GlslStd450Op; 3] = [GlslStd450Op::Pow, GlslStd450Op::Log, GlslStd450Op::Log2];

/// The module with `sqrt(x) - sqrt(x)` added to each such result, which is NaN for a negative `x` and else 0.
/// `None` if it has none.
pub fn with_nan_where_undefined(module: &Module) -> Option<Blob> {
    let glsl = module.all(Op::ExtInstImport).find(|import| import.text(0) == Some("GLSL.std.450"))?.result_id?;
    let is_undefined = |set, function| set == glsl && UNDEFINED_BELOW_ZERO.iter().any(|it| *it as u32 == function);
    let mut words = module.words.header().to_vec();
    for (raw, decoded) in module.words.instructions().zip(&module.instructions) {
        match (decoded.op(), raw.operands()) {
            (Op::ExtInst, operands @ &[kind, result, set, function, x, ..]) if is_undefined(set, function) => {
                words[BOUND] = words[BOUND].checked_add(3)?;
                let [own, root, nothing] = [3, 2, 1].map(|back| words[BOUND] - back);
                words.extend(instruction(Op::ExtInst, &[&[kind, own], &operands[2..]].concat()));
                words.extend(instruction(Op::ExtInst, &[kind, root, set, GlslStd450Op::Sqrt as u32, x]));
                words.extend(instruction(Op::FSub, &[kind, nothing, root, root]));
                words.extend(instruction(Op::FAdd, &[kind, result, own, nothing]));
            }
            _ => words.extend(raw.words),
        }
    }
    (words[BOUND] != module.words.header()[BOUND]).then(|| Blob::of(&words))
}
