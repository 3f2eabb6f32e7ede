//! Why a child gave no answer.

use super::exit::Crash;
use super::trouble::Trouble;

/// In each case its process is gone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Death {
    Crashed(Crash),
    TimedOut,
    /// The machine stopped it, so it is to blame for nothing.
    Machine(Trouble),
}
