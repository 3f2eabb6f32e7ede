//! The values of constant instructions.

use std::collections::HashMap;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::Op;

use super::operands::{Id, Operands};

/// The bits of a scalar constant, given the values of the constants declared before it.
pub(super) fn evaluate(instruction: &Instruction, known: &HashMap<Id, u64>) -> Option<u64> {
    match (instruction.op(), instruction.operands.first()) {
        (Op::ConstantTrue | Op::SpecConstantTrue, _) => Some(1),
        (Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull, _) => Some(0),
        (Op::Constant | Op::SpecConstant, Some(&Operand::LiteralBit32(bits))) => Some(bits.into()),
        (Op::Constant | Op::SpecConstant, Some(&Operand::LiteralBit64(bits))) => Some(bits),
        (Op::SpecConstantOp, Some(&Operand::LiteralSpecConstantOpInteger(op))) => {
            operation(op, |position| u32::try_from(*known.get(&instruction.id(position + 1))?).ok()).map(u64::from)
        }
        _ => None,
    }
}

/// The result of a 32-bit or Boolean operation, if the operands that are known decide it.
pub(super) fn operation(op: Op, mut operand: impl FnMut(usize) -> Option<u32>) -> Option<u32> {
    match op {
        Op::Select => operand(0).and_then(|condition| operand(if condition != 0 { 1 } else { 2 })),
        Op::SConvert | Op::UConvert | Op::Bitcast | Op::CopyObject => operand(0),
        Op::SNegate => Some(operand(0)?.wrapping_neg()),
        Op::Not => Some(!operand(0)?),
        Op::LogicalNot => Some((operand(0)? == 0).into()),
        _ => match (op, operand(0), operand(1)) {
            (Op::LogicalAnd | Op::BitwiseAnd, Some(0), _) | (Op::LogicalAnd | Op::BitwiseAnd, _, Some(0)) => Some(0),
            (Op::LogicalOr, Some(1), _) | (Op::LogicalOr, _, Some(1)) => Some(1),
            (_, a, b) => binary(op, a?, b?),
        },
    }
}

fn binary(op: Op, a: u32, b: u32) -> Option<u32> {
    let (signed_a, signed_b) = (a.cast_signed(), b.cast_signed());
    let order = f32::from_bits(a).partial_cmp(&f32::from_bits(b));
    Some(match op {
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv => a.checked_div(b)?,
        Op::SDiv => signed_a.checked_div(signed_b)?.cast_unsigned(),
        Op::UMod => a.checked_rem(b)?,
        Op::SRem => signed_a.checked_rem(signed_b)?.cast_unsigned(),
        Op::SMod if signed_b > 0 => signed_a.rem_euclid(signed_b).cast_unsigned(),
        Op::ShiftLeftLogical => a.checked_shl(b)?,
        Op::ShiftRightLogical => a.checked_shr(b)?,
        Op::ShiftRightArithmetic => signed_a.checked_shr(b)?.cast_unsigned(),
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseXor => a ^ b,
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (signed_a < signed_b).into(),
        Op::SLessThanEqual => (signed_a <= signed_b).into(),
        Op::SGreaterThan => (signed_a > signed_b).into(),
        Op::SGreaterThanEqual => (signed_a >= signed_b).into(),
        Op::FOrdEqual | Op::FUnordEqual => order?.is_eq().into(),
        Op::FOrdNotEqual | Op::FUnordNotEqual => order?.is_ne().into(),
        Op::FOrdLessThan | Op::FUnordLessThan => order?.is_lt().into(),
        Op::FOrdLessThanEqual | Op::FUnordLessThanEqual => order?.is_le().into(),
        Op::FOrdGreaterThan | Op::FUnordGreaterThan => order?.is_gt().into(),
        Op::FOrdGreaterThanEqual | Op::FUnordGreaterThanEqual => order?.is_ge().into(),
        _ => return None,
    })
}
