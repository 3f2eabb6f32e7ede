//! Finds a video in a screenshot, and fits the oracle's fault models to what it shows. Pure arithmetic.
//!
//! A screenshot has been scaled, compressed and drawn over, so no single pixel can be held to the specification. The
//! means of small cells can. `docs/diagnose.md` gives the method.

mod algebra;
mod borders;
mod changes;
pub mod chart;
mod chroma;
mod colours;
mod evidence;
mod examine;
mod finding;
mod good;
mod grid;
mod locate;
mod management;
mod model;
mod pairing;
mod pictures;
mod placement;
mod scrambled;
mod screenshot;
mod unaided;

pub use borders::SMALLEST;
pub use examine::{diagnose_golden, examine, examine_scrambled};
pub use finding::{Assumption, Doubt, Finding, Fit, Grounds, Unseen};
pub use good::GoodPicture;
pub use management::Management;
pub use model::{Stated, Stream};
pub use pairing::{Pairing, pairings};
pub use pictures::{Pictures, outlined};
pub use placement::{Area, Placement};
pub use screenshot::Screenshot;
pub use unaided::examine_unaided;
