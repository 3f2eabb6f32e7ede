//! The only place that sets a status or a blame, and that says what a whole run comes to. Pure functions.

mod blame;
mod conclusion;
mod ending;
mod judge;
mod known;
mod observation;
mod replay;
mod stored;

pub use blame::{Addition, ControlResult, Controls, OrdinaryPath, OtherBuild};
pub use conclusion::{Conclusion, Objection, conclude, objections, obstacle};
pub use ending::{Ending, OwnFault};
pub use judge::{Context, Verdict, judge};
pub use known::{Setting, known_finding};
pub use observation::Observation;
pub use stored::result_of;
