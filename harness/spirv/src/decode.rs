//! Decodes a SPIR-V binary into instructions.
//!
//! rspirv decodes one instruction at a time here. Given a whole module it panics on some damage, and refuses some
//! sound modules: source text that is not UTF-8, 8-bit float constants, long `OpSpecConstantOp`s.

use std::fmt;

use rspirv::binary::{Consumer, DecodeError, ParseAction, ParseState, parse_words};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rspirv::spirv::{MAJOR_VERSION, MINOR_VERSION, Op};

use chromacheck_core::model::spirv_words::{Malformed, RawInstruction, Words, string_bytes};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParseError {
    NotSpirv,
    Damaged(String),
    /// The module is well formed, but uses something that our grammar lacks. The text names it.
    TooNew(String),
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotSpirv => write!(f, "not a SPIR-V binary: it does not begin with the magic number"),
            Self::Damaged(cause) => write!(f, "damaged SPIR-V: {cause}"),
            Self::TooNew(unknown) => write!(
                f,
                "the module has {unknown}, which is newer than this chromacheck's SPIR-V grammar \
                 (or the file is damaged); update chromacheck, or compile without that feature"
            ),
        }
    }
}

impl std::error::Error for ParseError {}

pub fn words(bytes: &[u8]) -> Result<Words, ParseError> {
    let words = Words::parse(bytes).map_err(|malformed| match malformed {
        Malformed::NotSpirv => ParseError::NotSpirv,
        damage => ParseError::Damaged(damage.to_string()),
    })?;
    match words.version() {
        (major, minor) if (major, minor) > (MAJOR_VERSION, MINOR_VERSION) => {
            Err(ParseError::TooNew(format!("version {major}.{minor}")))
        }
        _ => Ok(words),
    }
}

pub fn instruction(module: &Words, raw: RawInstruction) -> Result<Instruction, ParseError> {
    let RawInstruction { byte, words } = raw;
    let op = raw.op().ok_or_else(|| ParseError::TooNew(format!("opcode {} at byte {byte}", raw.opcode())))?;
    if let Some(instruction) = by_hand(op, &words[1..]) {
        return Ok(instruction);
    }
    let damaged = || ParseError::Damaged(format!("the Op{op:?} at byte {byte} has the wrong operands"));
    if op == Op::SpecConstantOp {
        return Err(damaged());
    }
    let mut last = Last(None);
    let alone: Vec<u32> = module.header().iter().chain(words).map(|word| word.to_le()).collect();
    match parse_words(alone, &mut last) {
        Ok(()) => last.0.ok_or_else(damaged),
        Err(ParseState::OperandError(
            DecodeError::StreamExpected(_) | DecodeError::LimitReached(_) | DecodeError::DecodeStringFailed(..),
        )) => Err(damaged()),
        Err(ParseState::OperandError(_)) => {
            Err(ParseError::TooNew(format!("an unknown operand value in the Op{op:?} at byte {byte}")))
        }
        Err(_) => Err(damaged()),
    }
}

/// Decodes the instructions that rspirv cannot decode out of context, or sometimes rejects.
fn by_hand(op: Op, operands: &[u32]) -> Option<Instruction> {
    use Operand::{IdRef, LiteralBit32, LiteralBit64};
    let plain = |operands| Instruction::new(op, None, None, operands);
    let typed = |rest| Instruction::new(op, Some(operands[0]), Some(operands[1]), rest);
    Some(match (op, operands) {
        (Op::Constant | Op::SpecConstant, &[_, _, low, high]) => {
            typed(vec![LiteralBit64(u64::from(high) << 32 | u64::from(low))])
        }
        (Op::SpecConstantOp, [_, _, inner, rest @ ..]) => {
            let inner = Op::from_u32(*inner)?;
            let ids = match inner {
                Op::CompositeExtract => 1,
                Op::CompositeInsert | Op::VectorShuffle => 2,
                _ => rest.len(),
            };
            let rest = rest.iter().enumerate().map(|(n, &word)| if n < ids { IdRef(word) } else { LiteralBit32(word) });
            typed([Operand::LiteralSpecConstantOpInteger(inner)].into_iter().chain(rest).collect())
        }
        // The width of the cases depends on the selector's type, which `Module` knows.
        (Op::Switch, [selector, default, cases @ ..]) => plain(
            [IdRef(*selector), IdRef(*default)].into_iter().chain(cases.iter().copied().map(LiteralBit32)).collect(),
        ),
        (Op::String, [id, text @ ..]) => Instruction::new(op, None, Some(*id), vec![string(text)]),
        (Op::SourceContinued | Op::ModuleProcessed, text) => plain(vec![string(text)]),
        (Op::Source, [language, version, rest @ ..]) => {
            let language =
                rspirv::spirv::SourceLanguage::from_u32(*language).map_or(LiteralBit32(*language), Into::into);
            let file = rest.first().copied().map(IdRef);
            let text = (rest.len() > 1).then(|| string(&rest[1..]));
            plain([language, LiteralBit32(*version)].into_iter().chain(file).chain(text).collect())
        }
        _ => return None,
    })
}

fn string(words: &[u32]) -> Operand {
    Operand::LiteralString(String::from_utf8_lossy(&string_bytes(words)).into_owned())
}

struct Last(Option<Instruction>);

impl Consumer for Last {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        self.0 = Some(instruction);
        ParseAction::Continue
    }
}
