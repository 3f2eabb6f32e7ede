//! What tests must share to count as one finding.

use itertools::Itertools;
use serde::Serialize;

use chromacheck_core::model::words::Word;
use chromacheck_engine::results::{Blame, Status, TestResult};
use chromacheck_oracle::reference::Fault;
use chromacheck_spirv::Rule;

use crate::report::headline;

const MOST_CHARACTERS: usize = 400;
/// Where a long message is cut depends on the length of the names in it, so only its start is compared.
const COMPARED_CHARACTERS: usize = 100;

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Cause<'a> {
    #[serde(skip)]
    status: Status,
    #[serde(rename = "status")]
    status_word: &'static str,
    headline: String,
    fault: Option<Fault>,
    blame: Option<Blame>,
    rules: &'a [String],
    about: String,
}

impl<'a> Cause<'a> {
    pub fn of(result: &'a TestResult) -> Self {
        let TestResult { status, fault, blame, .. } = *result;
        let rule = result.rules.last().and_then(|vuid| Rule::parse(vuid).ok());
        let about = match (fault, rule) {
            (Some(fault), _) => [fault].into_iter().chain(result.second_fault).map(meaning).join(". "),
            _ if status == Status::Pass && !result.is_built() => String::new(),
            (None, Some(rule)) => rule.summary().to_owned(),
            (None, None) => result.gist().chars().take(MOST_CHARACTERS).collect(),
        };
        Self {
            status,
            status_word: result.status_word(),
            headline: headline(result),
            fault,
            blame,
            rules: &result.rules,
            about,
        }
    }

    /// The key for grouping: failures whose messages differ only in numbers and quoted names have one cause.
    pub fn in_general(&self) -> Self {
        if !self.status.is_bad() {
            return self.clone();
        }
        let unquoted = self.about.split(['\'', '"', '`']).step_by(2).flat_map(str::chars);
        Self { about: unquoted.filter(|c| !c.is_ascii_digit()).take(COMPARED_CHARACTERS).collect(), ..self.clone() }
    }
}

fn meaning(fault: Fault) -> &'static str {
    match fault {
        Fault::NotWritten => "Nothing was written to the target",
        Fault::Black => "The picture is black",
        Fault::LumaOnly => "Only luma was sampled, so the picture is red or grey",
        Fault::NoConversion => "Cr, Y and Cb came back as they are, with no conversion to RGB",
        Fault::ChromaSwapped => "Cb and Cr have changed places",
        Fault::ChromaZero => "Chroma was read as code 0, so the picture is green",
        Fault::WrongMatrix => "Another colour model's matrix was applied",
        Fault::WrongRange => "Narrow and full range were confused",
        Fault::WrongSiting => "Chroma was taken to lie at another position",
        Fault::WrongChromaFilter => "Chroma was reconstructed with the other filter",
        Fault::BitShift => "The codes were read from the wrong bits",
        Fault::ChannelOrder => "The channels are in another order",
        Fault::PlanePitch => "A plane was read with the wrong row pitch",
        Fault::Flipped => "The picture is flipped",
        Fault::Unexplained => "The pixels are wrong, and no known mistake accounts for them",
        Fault::OneChannel => "The shader shows one channel alone",
        Fault::LostChannel => "The shader drops a channel",
        Fault::Grey => "The shader turns the picture grey",
        Fault::NearlyFlat => "The shader's picture is nearly one flat colour",
        Fault::Undrawn => "The shader leaves much of the target without the video",
        Fault::PaddingRead => "The shader reads the padding outside the frame's visible part",
        Fault::ConvertedTwice => "The shader converts a sample that the sampler has converted already",
        Fault::NotConverted => "The pipeline was built without the conversion. Nothing was drawn",
        Fault::PartialSiting => "Chroma got only a part of its cosited offset",
        Fault::Saturated => "Results stop at -1 and 1",
        Fault::WrongScale => "Codes were divided by a power of two, so white is not reached",
        Fault::CoarseFilter => "The filter's weights are coarser than the device promises",
        Fault::NotANumber => "The shader writes NaN or infinity",
    }
}
