//! What `watch` saw of a program that its replay cannot show. The comments here are the descriptions in the JSON Schema.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::reference::Fault;
use chromacheck_rules::Breach;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Recorded {
    /// The rules for the host that the program's calls break.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub breaches: Vec<Breach>,
    /// How the conversions that the host sets up differ from the stream's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mismatches: Vec<Mismatch>,
    /// What the replay has in place of the program's own, and that may bear on the conversion.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub substitutions: Vec<String>,
    /// The same for values that bear only on what the shader does after the conversion.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assumptions: Vec<String>,
    /// Planes that the replay does not feed, and why.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
    /// What the program's own picture showed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<OwnPicture>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mismatch {
    pub fault: Fault,
    pub explanation: String,
    /// The call that set it up, if that is not vkCreateSamplerYcbcrConversion.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct OwnPicture {
    pub shows: Shown,
    /// Faults that could be there without showing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unseen: Vec<Fault>,
    /// What was held against what, and what was not judged.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub account: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Shown {
    /// No picture was taken, or the frames were blank.
    #[default]
    Nothing,
    Right,
    /// No standard and no fault fits it, as when the video is graded or part of a scene.
    Altered,
    /// It is black although the frames are not, as it also is before a fade.
    Black,
    /// The program could mean it.
    Suspicious(PictureFault),
    Wrong(PictureFault),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PictureFault {
    pub fault: Fault,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub second_fault: Option<Fault>,
    pub particulars: String,
    pub origin: Origin,
}

/// Where on the way to the picture a fault arises.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// Before any shader reads the planes.
    Planes,
    /// In a conversion by hand.
    OwnConversion,
    /// In a pass whose sampler converts, so the driver has a part in it.
    SampledPass,
    /// After the conversion: in the target's format, or in a later pass.
    Afterwards,
}

impl PictureFault {
    pub fn new(diagnosis: Diagnosis, origin: Origin) -> Self {
        let particulars = diagnosis.particulars.unwrap_or_default();
        Self { fault: diagnosis.fault, second_fault: diagnosis.second, particulars, origin }
    }

    pub fn diagnosis(&self) -> Diagnosis {
        Diagnosis { second: self.second_fault, ..Diagnosis::of(self.fault, &self.particulars) }
    }
}

impl Recorded {
    pub fn has_findings(&self) -> bool {
        !self.breaches.is_empty() || !self.mismatches.is_empty()
    }

    /// Whether `watch` made the case. It has none of the options with which `check` declares what a shader is for.
    pub fn is_of_program(&self) -> bool {
        self.picture.is_some()
    }

    pub fn shown(&self) -> &Shown {
        self.picture.as_ref().map_or(&Shown::Nothing, |picture| &picture.shows)
    }

    /// The substitutions and assumptions as a sentence, if there are any.
    pub fn doubt(&self) -> Option<String> {
        let all = [&self.substitutions[..], &self.assumptions].concat();
        (!all.is_empty()).then(|| format!("in place of the program's own, the replay has {}", all.join("; ")))
    }
}
