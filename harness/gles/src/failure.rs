//! Why a request gave no pixels.

use chromacheck_core::request::RenderOutcome;

pub enum Failure {
    /// The driver lacks something, as the extensions allow.
    Unsupported(String),
    /// The driver refused what it must take.
    Refused(String),
    Lost(String),
    Error(String),
}

pub type Result<T> = std::result::Result<T, Failure>;

/// glow gives a string when it cannot create an object.
impl From<String> for Failure {
    fn from(error: String) -> Self {
        Self::Error(error)
    }
}

impl From<Failure> for RenderOutcome {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Unsupported(why) => Self::Unsupported(why),
            Failure::Refused(why) => Self::Refused(why),
            Failure::Lost(why) => Self::DeviceLost(why),
            Failure::Error(why) => Self::Error(why),
        }
    }
}

impl From<Failure> for anyhow::Error {
    fn from(failure: Failure) -> Self {
        let (Failure::Unsupported(why) | Failure::Refused(why) | Failure::Lost(why) | Failure::Error(why)) = failure;
        Self::msg(why)
    }
}
