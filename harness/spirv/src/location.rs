//! Source positions from `OpLine` and non-semantic debug information.

use rspirv::dr::Instruction;
use rspirv::spirv::Op;
use serde::{Deserialize, Serialize};

use super::module::Module;
use super::operands::{Id, Operands};

/// Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Location {
    /// The file's name as the compiler recorded it.
    pub file: String,
    pub line: u32,
    pub column: Option<u32>,
}

const DEBUG_GLOBAL_VARIABLE: u32 = 18;
const DEBUG_LINE: u32 = 103;
const DEBUG_NO_LINE: u32 = 104;

impl Module {
    pub fn location(&self, index: usize) -> Option<Location> {
        let (before, instruction) = (&self.instructions[..index], &self.instructions[index]);
        if instruction.op() == Op::Variable {
            // An earlier `OpLine` is in force too, but it was written for some other declaration.
            let own_line = before.last().filter(|it| it.op() == Op::Line);
            return self.declared_at(instruction.result_id?).or_else(|| self.line(own_line?));
        }
        let markers = self.line_markers();
        let marker = &self.instructions[*markers[..markers.partition_point(|&at| at < index)].last()?];
        match marker.op() {
            Op::Label => None,
            Op::Line | Op::NoLine => self.line(marker),
            _ => self.debug_position(marker.id(2), marker.id(3), marker.id(5)),
        }
    }

    /// A position holds until the next of these. A new block has none.
    fn line_markers(&self) -> &[usize] {
        let is_marker = |it: &Instruction| {
            matches!(it.op(), Op::Label | Op::Line | Op::NoLine)
                || matches!(self.debug_number(it), Some(DEBUG_LINE | DEBUG_NO_LINE))
        };
        self.line_markers
            .get_or_init(|| (0..self.instructions.len()).filter(|&at| is_marker(&self.instructions[at])).collect())
    }

    fn declared_at(&self, variable: Id) -> Option<Location> {
        let is_its = |it: &&Instruction| it.id(9) == variable && self.debug_number(it) == Some(DEBUG_GLOBAL_VARIABLE);
        let record = self.instructions.iter().find(is_its)?;
        self.debug_position(record.id(4), record.id(5), record.id(6))
    }

    fn debug_number(&self, instruction: &Instruction) -> Option<u32> {
        let (set, number) = self.extended(instruction)?;
        set.starts_with("NonSemantic.Shader.DebugInfo.").then_some(number)
    }

    fn line(&self, line: &Instruction) -> Option<Location> {
        self.position(line.id(0), line.literal(1)?, line.literal(2)?)
    }

    fn debug_position(&self, source: Id, line: Id, column: Id) -> Option<Location> {
        let number = |id| self.definition(id)?.literal(0);
        self.position(self.definition(source)?.id(2), number(line)?, number(column)?)
    }

    /// Compilers write 0 for what they do not know.
    fn position(&self, file: Id, line: u32, column: u32) -> Option<Location> {
        let file = self.definition(file)?.text(0)?.to_owned();
        (line > 0).then_some(Location { file, line, column: (column > 0).then_some(column) })
    }
}
