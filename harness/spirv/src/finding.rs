//! The YCbCr rules, and the `Finding` that records a violation.

use rspirv::spirv::Op;
use serde::{Deserialize, Serialize};

use chromacheck_core::model::Slot;
use chromacheck_core::model::words::{Word, words};

use super::location::Location;

words! {
    /// A rule is printed and stored as its VUID. The VUID's number alone also parses.
    pub enum Rule as "rule" {
        SeparateSampler = "VUID-RuntimeSpirv-OpTypeSampler-12203" | "12203",
        SeparateImage = "VUID-RuntimeSpirv-OpTypeImage-12204" | "12204",
        NonConstantIndex = "VUID-RuntimeSpirv-None-12205" | "12205",
        SampledImageUse = "VUID-RuntimeSpirv-OpTypeSampledImage-12206" | "12206",
        ImageUse = "VUID-RuntimeSpirv-OpTypeImage-12207" | "12207",
        Offset = "VUID-RuntimeSpirv-ConstOffset-10718" | "10718",
    }
}

impl Rule {
    pub fn vuid(self) -> &'static str {
        self.name()
    }

    /// The rule in one sentence.
    pub fn summary(self) -> &'static str {
        match self {
            Self::SeparateSampler => "A YCbCr sampler must not be a variable of its own",
            Self::SeparateImage => "A YCbCr image must not be a variable of its own",
            Self::NonConstantIndex => "Only constants may select a YCbCr image",
            Self::SampledImageUse => "A YCbCr image must not be gathered from, nor asked for a level of detail",
            Self::ImageUse => "Without its sampler, a YCbCr image may only be asked its size and levels",
            Self::Offset => "A YCbCr image must not be sampled with an offset",
        }
    }

    /// A driver may have no code for YCbCr fetches, gathers and offsets, so executing them can take a GPU down.
    pub fn unsafe_to_execute(self) -> bool {
        matches!(self, Self::SampledImageUse | Self::ImageUse | Self::Offset)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub rule: Rule,
    /// The variable at fault: the YCbCr image, or a sampler of it.
    pub variable: String,
    /// The YCbCr image, with its slot and whether it is an array.
    pub image: String,
    pub slot: Slot,
    pub array: bool,
    /// One sentence, with no full stop.
    pub explanation: String,
    /// The offending instruction, disassembled.
    pub instruction: String,
    /// That instruction's opcode. Only the advice needs it, and the advice is stored instead.
    #[serde(skip)]
    pub op: Option<Op>,
    /// The instruction's line in `Module::disassemble`, from 0.
    pub index: usize,
    pub location: Option<Location>,
}
