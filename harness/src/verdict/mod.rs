//! Compare, diagnose, blame, and hold against what the case declares. Pure functions.

mod blame;
mod compare;
mod diagnose;
mod envelope;
mod stand_in;
mod status;

pub use blame::{Rival, Seen, Witnesses, blame};
pub use compare::{Comparator, Comparison, Permitted};
pub use diagnose::{Diagnosis, candidates, diagnose, diagnose_blank};
pub use envelope::{Envelope, Spread, differences};
pub use stand_in::{Likeness, Probe, StandIn, converted};
pub use status::{Ending, INCONCLUSIVE, LUCK, NOT_RENDERED, Observation, conclude, same_mistake};
