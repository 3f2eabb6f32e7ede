//! How a test ended, as its result keeps it.

use std::fmt;
use std::time::Duration;

use chromacheck_core::model::words::words;
use chromacheck_core::request::Step;
use chromacheck_process::Crash;

words! {
    #[derive(Default)]
    pub enum EndingKind as "ending" {
        /// There is no picture, and the status, the fault and the rules say why.
        #[default]
        NoPicture = "no-picture",
        Skipped = "skipped",
        Error = "error",
        Right = "right",
        Wrong = "wrong",
        Rejected = "rejected",
        InvalidSpirv = "invalid-spirv",
        CompilerDied = "compiler-died",
        Misfit = "misfit",
        Refused = "refused",
        /// It was rendered, but the picture can prove nothing.
        Inconclusive = "inconclusive",
        /// The video is in the screenshot, which shows neither that it is right nor that it is wrong.
        Undecided = "undecided",
        /// The screenshot shows no fault, and the result has a warning.
        RightWithWarning = "right-with-warning",
        /// The program that `play` ran gave no picture of its chart.
        NotShown = "not-shown",
        /// The shader cannot be run here, so only the rules have judged it.
        NotRendered = "not-rendered",
        /// The sampling is right, and nothing says what the shader's own conversion should give.
        ConversionUnjudged = "conversion-unjudged",
        /// The sampling is right, and the fault is in what the shader makes of it.
        OwnArithmetic = "own-arithmetic",
        /// The verdict rests on the picture that a recorded program drew, and not on its replay.
        OwnPicture = "own-picture",
        /// The pixels fit the specification, but not the case's golden.
        NotTheGolden = "not-the-golden",
        /// The picture that is wrong is the one that `after` draws first.
        WrongInEarlierDraw = "wrong-in-earlier-draw",
        /// The decoder's planes are not those of the stream, so nothing was sampled.
        Misdecoded = "misdecoded",
        /// The pipeline was built and not drawn. Its statistics show that some sample is converted.
        Built = "built",
        /// The pipeline was built and not drawn. Nothing shows whether it converts.
        CannotTell = "cannot-tell",
    }
}

impl EndingKind {
    /// Whether a result's other keys imply it, in which case it is not stored.
    pub(super) fn is_implied(&self) -> bool {
        matches!(self, Self::NoPicture | Self::Skipped | Self::Error | Self::Right | Self::Wrong)
    }

    /// Whether a picture was judged.
    pub fn has_picture(self) -> bool {
        use EndingKind::*;
        matches!(
            self,
            Right
                | RightWithWarning
                | Wrong
                | WrongInEarlierDraw
                | ConversionUnjudged
                | OwnArithmetic
                | OwnPicture
                | NotTheGolden
        )
    }

    /// Whether the compiler gave no valid module.
    pub fn is_of_compiler(self) -> bool {
        matches!(self, Self::Rejected | Self::InvalidSpirv | Self::CompilerDied)
    }
}

/// How a render worker died during a test.
#[derive(Clone, Debug, PartialEq)]
pub struct DriverDeath {
    pub cause: DeathCause,
    pub step: Step,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DeathCause {
    Crashed(Crash),
    /// Holds the Vulkan call that reported the loss.
    DeviceLost(String),
    TimedOut(Duration),
}

impl DriverDeath {
    pub fn is_hang(&self) -> bool {
        matches!(self.cause, DeathCause::TimedOut(_))
    }

    /// Whether a reset of the GPU, which another worker may have caused, would look like this.
    pub fn can_be_a_reset(&self) -> bool {
        !matches!(self.cause, DeathCause::Crashed(_))
    }

    /// Whether both died the same way in the same step, ignoring what they printed.
    pub fn is_like(&self, other: &Self) -> bool {
        use DeathCause::{Crashed, DeviceLost, TimedOut};
        self.step == other.step
            && match (&self.cause, &other.cause) {
                (Crashed(one), Crashed(other)) => one.exit == other.exit,
                (DeviceLost(_), DeviceLost(_)) | (TimedOut(_), TimedOut(_)) => true,
                _ => false,
            }
    }
}

impl fmt::Display for DriverDeath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let during = match self.step {
            Step::CreatingResources => "while the images and samplers were created",
            Step::BuildingPipeline => "while the pipeline was built",
            Step::Executing => "while the shader was run",
        };
        match &self.cause {
            DeathCause::Crashed(crash) => write!(f, "the driver crashed {during}: {crash}"),
            DeathCause::DeviceLost(call) => write!(f, "the driver lost the device {during}: {call}"),
            DeathCause::TimedOut(limit) => write!(f, "the driver hung {during}: no answer in {limit:?}"),
        }
    }
}
