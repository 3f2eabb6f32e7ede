//! Compare, diagnose, blame, and hold against what the case declares. Pure functions.

mod blame;
mod compare;
mod diagnose;
mod status;

pub use blame::{Rival, Seen, Witnesses, blame};
pub use compare::{Comparator, Comparison, Permitted};
pub use diagnose::{Diagnosis, diagnose, diagnose_blank};
pub use status::{Ending, Observation, conclude, same_mistake};
