//! A SPIR-V binary cut into instructions. It needs no grammar, so it also takes a module newer than this program.

use std::fmt;
use std::ops::Range;

use spirv::{MAGIC_NUMBER, Op};

use super::Blob;

const HEADER_WORDS: usize = 5;

/// Why bytes cannot be cut into instructions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Malformed {
    NotSpirv,
    CutShort { bytes: usize },
    EmptyInstruction { byte: usize },
    InstructionPastTheEnd { byte: usize },
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotSpirv => write!(f, "it does not begin with the magic number"),
            Self::CutShort { bytes } => write!(f, "it is cut short at {bytes} bytes"),
            Self::EmptyInstruction { byte } => write!(f, "the instruction at byte {byte} has no length"),
            Self::InstructionPastTheEnd { byte } => {
                write!(f, "the instruction at byte {byte} runs past the end of the file")
            }
        }
    }
}

/// Whether the bytes begin with SPIR-V's magic number, in either byte order.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) || bytes.starts_with(&MAGIC_NUMBER.to_be_bytes())
}

/// The words of a module, in this machine's byte order.
#[derive(Clone, Debug, Default)]
pub struct Words {
    words: Vec<u32>,
    spans: Vec<Range<usize>>,
}

/// One instruction, not decoded.
#[derive(Clone, Copy)]
pub struct RawInstruction<'a> {
    /// Its offset in the file.
    pub byte: usize,
    /// The word that holds the length and the opcode, then the operands.
    pub words: &'a [u32],
}

impl<'a> RawInstruction<'a> {
    pub fn opcode(self) -> u32 {
        self.words[0] & 0xffff
    }

    /// `None` for an opcode that is newer than this program.
    pub fn op(self) -> Option<Op> {
        Op::from_u32(self.opcode())
    }

    pub fn operands(self) -> &'a [u32] {
        &self.words[1..]
    }
}

impl Words {
    pub fn parse(bytes: &[u8]) -> Result<Self, Malformed> {
        if !is_binary(bytes) {
            return Err(Malformed::NotSpirv);
        }
        let (chunks, rest) = bytes.as_chunks::<4>();
        if !rest.is_empty() || chunks.len() < HEADER_WORDS {
            return Err(Malformed::CutShort { bytes: bytes.len() });
        }
        let word = if chunks[0] == MAGIC_NUMBER.to_le_bytes() { u32::from_le_bytes } else { u32::from_be_bytes };
        let words: Vec<u32> = chunks.iter().copied().map(word).collect();
        let (mut spans, mut start) = (Vec::new(), HEADER_WORDS);
        while let Some(first) = words.get(start) {
            let (end, byte) = (start + (first >> 16) as usize, start * 4);
            if end == start {
                return Err(Malformed::EmptyInstruction { byte });
            }
            if end > words.len() {
                return Err(Malformed::InstructionPastTheEnd { byte });
            }
            spans.push(start..end);
            start = end;
        }
        Ok(Self { words, spans })
    }

    pub fn header(&self) -> &[u32] {
        &self.words[..HEADER_WORDS]
    }

    /// The module's SPIR-V version, as major and minor.
    pub fn version(&self) -> (u8, u8) {
        let [_, major, minor, _] = self.words[1].to_be_bytes();
        (major, minor)
    }

    pub fn instructions(&self) -> impl Iterator<Item = RawInstruction<'_>> {
        self.spans.iter().map(|span| RawInstruction { byte: span.start * 4, words: &self.words[span.clone()] })
    }

    /// The operands of each instruction with this opcode.
    pub fn operands_of(&self, op: Op) -> impl Iterator<Item = &[u32]> {
        self.instructions().filter(move |it| it.opcode() == op as u32).map(RawInstruction::operands)
    }

    /// The module with each instruction replaced by the words that `edit` gives for it.
    pub fn edited(&self, edit: impl FnMut(RawInstruction) -> Vec<u32>) -> Blob {
        Blob::of(&self.header().iter().copied().chain(self.instructions().flat_map(edit)).collect::<Vec<_>>())
    }
}

/// The words of one instruction.
pub fn instruction(op: Op, operands: &[u32]) -> Vec<u32> {
    [&[(operands.len() as u32 + 1) << 16 | op as u32], operands].concat()
}

/// A string as SPIR-V holds it: ended by a NUL, and padded to whole words.
pub fn string_words(text: &str) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(&[text.as_bytes(), &[0]].concat())
}

/// The bytes of the string that `words` start with.
pub fn string_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect()
}
