//! How one test ended.

use chromacheck_case::Origin;
use chromacheck_compilers::first_error;
use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::reference::Fault;

use crate::results::{DriverDeath, EndingKind, Status};

static NOT_CONVERTED: Diagnosis =
    Diagnosis { fault: Fault::NotConverted, second: None, particulars: None, also: Vec::new() };

/// How far a test got. Each text is a message for the user.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Skipped(String),
    Error(String),
    /// The compiler rejected the source.
    Rejected(String),
    InvalidSpirv(String),
    /// DXC makes no valid module, since the source marks a texture and a sampler that cannot be combined.
    Uncombinable(String),
    CompilerCrashed(String),
    CompilerTimedOut(String),
    /// The shader does not fit the layout, or its bindings collide.
    Misfit(String),
    /// The shader cannot be run alone, so only the rules judge it.
    NotRendered(String),
    /// The shader breaks a rule in a way that can crash a driver, so it was not rendered.
    Withheld,
    /// It was rendered, but the picture can prove nothing.
    Inconclusive(String),
    /// The video is in a screenshot, which shows neither that it is right nor that it is wrong.
    Undecided(String),
    /// The pipeline was built and not drawn, and some sample in it is converted.
    Built,
    /// The pipeline was built and not drawn. Holds why nothing shows whether it converts.
    CannotTell(&'static str),
    /// The pipeline was built and not drawn. It has no conversion, although its control has one.
    NotConverted,
    /// Holds the Vulkan command, with what it returned.
    Refused(String),
    /// The decoder's planes are not the stream's, so nothing was sampled. Holds where they differ.
    Misdecoded(String),
    DriverDied(DriverDeath),
    /// The program that `play` ran ended with no picture of its chart.
    PlayerRefused(String),
    PlayerCrashed(String),
    PlayerTimedOut(String),
    /// The picture is right. Holds the largest error, on a scale of 0 to 1.
    Right(f64),
    /// A screenshot shows no fault, but something else that the user should know of, such as clipped highlights.
    RightWithWarning(String),
    Wrong {
        max_error: f64,
        diagnosis: Diagnosis,
        description: String,
    },
    /// The sampling is right, and the shader converts by hand, but nothing says what it should give. Holds the largest
    /// error of the sampling.
    ConversionUnjudged(f64),
    /// The sampling is right, and the shader's own arithmetic does something that is seldom meant.
    Suspicious(OwnFault),
    /// The sampling is right, and the shader's own arithmetic is wrong.
    Miscoloured(OwnFault),
    /// A recorded program's own picture is right, and its replay adds nothing to that.
    DrewRight,
    /// Its own picture has something that is seldom meant.
    DrewOddly(Diagnosis),
    DrewWrong(Diagnosis, Origin),
    /// The pixels fit the specification but not the case's golden.
    NotTheGolden {
        max_error: f64,
        /// The fault that the golden shows, if it fits one.
        diagnosis: Option<Diagnosis>,
        description: String,
    },
}

/// A fault in what a shader makes of right samples.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnFault {
    pub diagnosis: Diagnosis,
    /// What the user can do about it.
    pub advice: String,
    /// As measured when the sampling was judged.
    pub max_error: f64,
}

impl Ending {
    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        match self {
            Self::Wrong { diagnosis, .. } | Self::DrewOddly(diagnosis) | Self::DrewWrong(diagnosis, _) => {
                Some(diagnosis)
            }
            Self::NotTheGolden { diagnosis, .. } => diagnosis.as_ref(),
            Self::NotConverted => Some(&NOT_CONVERTED),
            Self::Suspicious(own) | Self::Miscoloured(own) => Some(&own.diagnosis),
            _ => None,
        }
    }

    pub fn death(&self) -> Option<&DriverDeath> {
        if let Self::DriverDied(death) = self { Some(death) } else { None }
    }

    pub fn kind(&self) -> EndingKind {
        match self {
            Self::Skipped(_) => EndingKind::Skipped,
            Self::Error(_) => EndingKind::Error,
            Self::Rejected(_) => EndingKind::Rejected,
            Self::InvalidSpirv(_) | Self::Uncombinable(_) => EndingKind::InvalidSpirv,
            Self::CompilerCrashed(_) | Self::CompilerTimedOut(_) => EndingKind::CompilerDied,
            Self::PlayerRefused(_) | Self::PlayerCrashed(_) | Self::PlayerTimedOut(_) => EndingKind::NotShown,
            Self::Misfit(_) => EndingKind::Misfit,
            Self::Refused(_) => EndingKind::Refused,
            Self::Withheld | Self::NotConverted | Self::DriverDied(_) => EndingKind::NoPicture,
            Self::NotRendered(_) => EndingKind::NotRendered,
            Self::Inconclusive(_) => EndingKind::Inconclusive,
            Self::Undecided(_) => EndingKind::Undecided,
            Self::RightWithWarning(_) => EndingKind::RightWithWarning,
            Self::Built => EndingKind::Built,
            Self::CannotTell(_) => EndingKind::CannotTell,
            Self::Misdecoded(_) => EndingKind::Misdecoded,
            Self::Right(_) => EndingKind::Right,
            Self::Wrong { .. } => EndingKind::Wrong,
            Self::ConversionUnjudged(_) => EndingKind::ConversionUnjudged,
            Self::Suspicious(_) | Self::Miscoloured(_) => EndingKind::OwnArithmetic,
            Self::DrewRight | Self::DrewOddly(_) | Self::DrewWrong(..) => EndingKind::OwnPicture,
            Self::NotTheGolden { .. } => EndingKind::NotTheGolden,
        }
    }

    /// The one line in which a compiler, a driver or the planner says why there is no picture.
    pub(super) fn complaint(&self) -> Option<String> {
        let said = match self {
            Self::Refused(text) | Self::Misfit(text) | Self::Misdecoded(text) => text,
            Self::PlayerRefused(text) | Self::PlayerCrashed(text) | Self::PlayerTimedOut(text) => text,
            Self::DriverDied(death) => &death.to_string(),
            _ if self.kind().is_of_compiler() => return Some(first_error(&self.message()).to_owned()),
            _ => return None,
        };
        said.lines().next().map(str::to_owned)
    }

    pub fn max_error(&self) -> Option<f64> {
        match self {
            Self::Right(max_error)
            | Self::ConversionUnjudged(max_error)
            | Self::Wrong { max_error, .. }
            | Self::NotTheGolden { max_error, .. } => Some(*max_error),
            Self::Suspicious(own) | Self::Miscoloured(own) => Some(own.max_error),
            _ => None,
        }
    }

    /// The status if no rule is broken and the case has no `expect`.
    pub(super) fn status(&self) -> Status {
        match self {
            Self::Right(_) | Self::Built | Self::CannotTell(_) => Status::Pass,
            Self::NotConverted | Self::Misdecoded(_) | Self::Misfit(_) | Self::Refused(_) => Status::Fail,
            Self::DrewRight => Status::Pass,
            Self::DrewOddly(_) => Status::Warn,
            Self::DrewWrong(..) => Status::Fail,
            Self::Skipped(_) | Self::NotRendered(_) | Self::Withheld => Status::Skip,
            Self::Error(_) | Self::Inconclusive(_) | Self::Undecided(_) => Status::Error,
            Self::DriverDied(death) if death.is_hang() => Status::Timeout,
            Self::CompilerCrashed(_) | Self::DriverDied(_) | Self::PlayerCrashed(_) => Status::Crash,
            Self::CompilerTimedOut(_) | Self::PlayerTimedOut(_) => Status::Timeout,
            Self::Rejected(_) | Self::InvalidSpirv(_) | Self::Uncombinable(_) | Self::PlayerRefused(_) => Status::Fail,
            Self::Wrong { .. } | Self::NotTheGolden { .. } | Self::Miscoloured(_) => Status::Fail,
            Self::Suspicious(_) | Self::ConversionUnjudged(_) | Self::RightWithWarning(_) => Status::Warn,
        }
    }

    pub fn message(&self) -> String {
        match self {
            Self::Right(_) | Self::DrewRight => String::new(),
            Self::DrewOddly(diagnosis) => format!("{diagnosis}: the program may mean that"),
            Self::DrewWrong(diagnosis, _) => {
                let causes = [diagnosis.fault].into_iter().chain(diagnosis.second).filter_map(|it| it.entry().causes);
                causes.fold(diagnosis.to_string(), |message, causes| format!("{message}\nusual causes: {causes}"))
            }
            Self::ConversionUnjudged(_) => "the frame is read right, but the shader's own conversion is not judged. That \
                 needs --stream MODEL,RANGE (`stream` in a case), and an output other than custom".to_owned(),
            Self::Built => "built, not drawn: some sample is converted".to_owned(),
            Self::CannotTell(reason) => format!("built, not drawn: cannot tell whether it converts, since {reason}"),
            Self::NotConverted => {
                "not-converted: built, not drawn: the colour model's matrix leaves the pipeline's statistics as they \
                 are, but changes those of a control that uses a plain sample in the same way"
                    .to_owned()
            }
            Self::Wrong { diagnosis, description, .. } => format!("{diagnosis}: {description}"),
            Self::Miscoloured(own) if own.advice.is_empty() => own.diagnosis.to_string(),
            Self::Suspicious(own) | Self::Miscoloured(own) => format!("{}: {}", own.diagnosis, own.advice),
            Self::NotTheGolden { diagnosis, description, .. } => {
                let shown = diagnosis.as_ref().map(|it| format!(", which shows {it}")).unwrap_or_default();
                format!("the picture fits the specification, but not the golden{shown}: {description}")
            }
            Self::NotRendered(reason) => format!("not rendered, only compiled and checked by rule: {reason}"),
            Self::Withheld => {
                "not rendered, since a fetch, gather or offset can take a driver down; in a case, `execute: true` renders it"
                    .to_owned()
            }
            Self::Misdecoded(difference) => format!("the decoder is wrong, so sampling was not judged: {difference}"),
            Self::Inconclusive(reason) => format!("inconclusive: {reason}"),
            Self::Undecided(reason) => format!("undecided: {reason}"),
            Self::DriverDied(death) => death.to_string(),
            Self::Skipped(message)
            | Self::RightWithWarning(message)
            | Self::Error(message)
            | Self::Rejected(message)
            | Self::InvalidSpirv(message)
            | Self::CompilerCrashed(message)
            | Self::CompilerTimedOut(message)
            | Self::PlayerRefused(message)
            | Self::PlayerCrashed(message)
            | Self::PlayerTimedOut(message)
            | Self::Uncombinable(message)
            | Self::Misfit(message) => message.clone(),
            Self::Refused(call) => format!("the driver refused it: {call}"),
        }
    }
}
