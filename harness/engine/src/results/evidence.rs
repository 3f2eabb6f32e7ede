//! The evidence for a blame: what the controls showed, as data, and its wording.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use chromacheck_core::model::Size;
use chromacheck_core::model::words::words;
use chromacheck_oracle::Faults;

use super::detour::Detour;

const UNDEFINED: &str = "so the result is undefined and no fault of the driver";

/// Declares each clue with its fields and its wording. Clues are stored by name, so never rename or remove one.
macro_rules! clues {
    ($($name:ident $({ $($field:ident: $kind:ty),+ })? => ($($wording:tt)+),)+) => {
        /// One thing that is known of a failure.
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Clue {
            $($name $({ $($field: $kind),+ })?,)+
        }

        impl fmt::Display for Clue {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$name $({ $($field),+ })? => write!(f, $($wording)+),)+
                }
            }
        }
    };
}

clues! {
    // The source and its compiler.
    CompilerCrashed => ("the compiler crashed"),
    CompilerHung => ("the compiler did not finish"),
    InvalidSpirv => ("the compiler took the source, but made no valid SPIR-V of it"),
    Rejected => ("the compiler rejected the source"),
    InStep { number: usize, count: usize, step: String } => (", in step {number} of {count}, `{step}`"),
    CompilesUncombined => ("it compiles once its textures and samplers are left apart"),
    ImageFormatAdded => ("the source names no image format, and the compiler gave the YCbCr image one"),
    PatchAdded => ("the compiler decorated TessCoord with Patch, though it varies within a patch"),
    Misfit => ("the shader's bindings cannot be given their descriptors"),
    // The rules.
    Valid => ("valid SPIR-V"),
    BreaksNoRule => ("valid SPIR-V that breaks no YCbCr rule"),
    ConvertsByHand => ("valid SPIR-V that converts by hand"),
    ShaderRule => ("the module breaks a rule, {UNDEFINED}"),
    NoSoundBuild => ("no compiler here makes a sound module of this source"),
    SoundBuilds { labels: Vec<String> } => ("these make a sound module of the same source: {}", labels.join(", ")),
    SoundBefore { steps: String } => ("it breaks none before `{steps}`"),
    HostRule => ("the application's use of the API is invalid, {UNDEFINED}"),
    RecordedRule => ("the recorded calls break a rule, {UNDEFINED}"),
    NotTheStream => ("the conversion that the host sets up is not the stream's"),
    PlanesWrong => ("the planes are wrong before any shader reads them"),
    ProgramConverts => ("the program converts by hand, so no conversion of the driver's has a part in it"),
    AfterConversion => ("it arises after the conversion, in the target's format or in a later pass"),
    OnlyInPicture => ("the program's picture shows it, and the replay does not"),
    ValidationMessages => ("the validation layers object to this use of Vulkan"),
    ValidEssl => ("GLSL ES that glslang accepts"),
    NotValidEssl => ("glslang does not accept the source as GLSL ES"),
    LacksExtension { name: String } => ("the source enables {name}, which the driver lacks"),
    MayNotLink => ("glslang accepts each stage, but the two may not match"),
    // What the driver did.
    Driver { did: DriverFailure } => ("the driver {did}"),
    NotConverted => ("the driver converts once its samples are of a plain sampler2D"),
    Misdecoded => ("PCM blocks hold the samples as they are, and a copy of the decoded planes differs; no sampler took part"),
    BeyondLevel => ("the decoded planes differ, but a PCM picture this large is beyond the stream's level: try a small one"),
    NotTheGolden => ("the golden is not what the specification gives for this frame, state and output"),
    // The plain control.
    ControlRight => ("plain GLSL passes on this device"),
    ControlReadsRight => ("plain GLSL reads this frame right on this device"),
    ControlAlike { faults: Faults } => ("plain GLSL with the same sampler state is {faults} too on this device"),
    ControlWrong { faults: Faults } => ("plain GLSL is {faults} on this device"),
    ControlBlank => ("plain GLSL gave no picture"),
    ControlDies => (", and fails to run plain GLSL too"),
    ControlBuilds => (", but builds plain GLSL with the same sampler state"),
    NothingBuilds => (", and builds no control either, so the shim may be at fault"),
    // The twin.
    TwinRight { faults: Faults } => ("right with an RGBA texture, {faults} with the YCbCr sampler"),
    TwinAsFarOut => ("as far out with an RGBA texture, whose bounds are wider"),
    TwinBlank => ("there is no picture with an RGBA texture to hold it against"),
    TwinReproduces { faults: Faults } => ("the same module draws this very picture from an RGBA texture that is {faults}"),
    TwinDiffers => ("it differs from its twin, but in no way that a known fault explains"),
    TwinWrong => ("wrong with an RGBA texture too"),
    TwinMiscolours => ("the module does the same to known colours in an RGBA texture, with no YCbCr sampler"),
    TwinBuilds => (", but builds it with an RGBA texture"),
    TwinRuns => (", but runs it with an RGBA texture"),
    TwinFailsAlike => (", with an RGBA texture too"),
    TwinDiesLater => ("with an RGBA texture it builds the pipeline and dies while running it, which is another fault"),
    TwinFailsOtherwise => ("with an RGBA texture it fails in another way"),
    MayLoopOrStray => (", but not because of YCbCr: the shader itself may loop or stray"),
    OwnArithmetic => (", and the rest is the shader's arithmetic"),
    OwnConversionWrong => ("the shader's own conversion is wrong"),
    // Other drivers and other builds.
    RightOn { driver: String } => (", but right on {driver}"),
    WrongOn { driver: String } => (", here and on {driver}"),
    NoDriverToTry => (", and there is no second driver to try the shader on"),
    NoDriverToConfirm => ("there is no second driver to confirm it"),
    RightFrom { build: String } => (", but right from {build}"),
    RightBefore { steps: String } => (", but right before `{steps}`"),
    NoOtherCompiler => (", and no other compiler here takes the source"),
    EveryCompiler => (", with every compiler; a shader that changes the sample on purpose needs `output`"),
    AsksItsCompiler => ("the source asks which compiler it is under"),
    FlagChangesMeaning { flag: String } => ("`{flag}` may change what the source means"),
    // Other paths and sizes.
    PassesWithout { detours: Vec<Detour>, drawn: bool, failure: Failure } => (
        "{} {}, {failure} {}",
        if *drawn { "right" } else { "built" },
        ordinary(detours),
        detours.iter().map(|detour| detour.words()).join(" and ")
    ),
    FailsWithout { detours: Vec<Detour> } => ("it fails {} too", ordinary(detours)),
    TriedAt { size: Size } => ("tried at {size}, where it fails alike"),
    // Release 0.1.0 stored only the sentence.
    Worded { text: String } => ("{text}"),
}

words! {
    pub enum DriverFailure as "failure of a driver" {
        Refused = "refused it",
        Crashed = "crashed",
        CrashedBeforeRunning = "crashed before running it",
        Hung = "hung",
    }
}

words! {
    pub enum Failure as "failure" {
        Wrong = "wrong",
        NotConverted = "not converted",
        Refused = "refused",
        Crashes = "crashes",
        Hangs = "hangs",
    }
}

fn ordinary(detours: &[Detour]) -> String {
    detours.iter().map(|detour| detour.ordinary_words()).unique().join(" and ")
}

/// The clues as one sentence. A clue that begins with a comma continues the one before it.
pub fn evidence(clues: &[Clue]) -> String {
    clues.iter().join("; ").replace("; , ", ", ")
}
