//! The ways in which planning can fail.

use std::fmt;

/// Why a shader has no plan. Each holds a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlanError {
    /// The case is wrong: it names what the shader lacks, or gives a value that does not fit.
    Mistake(String),
    /// A finding against the shader: no application could bind it, or not the one whose layout was given.
    Misfit(String),
    /// The shader may be sound, but it cannot be run alone.
    NotRunnable(String),
}

impl fmt::Display for PlanError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Mistake(message) | Self::Misfit(message) | Self::NotRunnable(message)) = self;
        f.write_str(message)
    }
}

impl std::error::Error for PlanError {}

/// Returns the named kind of [`PlanError`] with a formatted message.
macro_rules! refuse {
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::planner::PlanError::$kind(format!($($message)+)))
    };
}

pub(super) use refuse;
