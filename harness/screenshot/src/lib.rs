//! Finds a video in a screenshot, and fits the oracle's fault models to what it shows. Pure arithmetic.
//!
//! A screenshot has been scaled, compressed and drawn over, so no single pixel can be held to the specification. The
//! means of small cells can. `docs/diagnose.md` gives the method.

mod borders;
pub mod chart;
mod decide;
mod fit;
mod grid;
mod locate;
mod pictures;
mod placement;
mod screenshot;

pub use borders::SMALLEST;
pub use decide::examination::{Assumption, Doubt, Examination, Fit, Grounds, Tones, Undecided, Unseen};
pub use decide::examine::{examine, examine_copies};
pub use decide::golden::diagnose_golden;
pub use decide::good::{self, GoodPicture, pairings};
pub use decide::thresholds::{fits_more, is_better_reading};
pub use decide::unaided::{examine_empty, examine_unaided};
pub use decide::uncropped::examine_scrambled;
pub use fit::management::Management;
pub use fit::model::{Stated, Stream};
pub use fit::predictions::Predictions;
pub use locate::frames::{Film, Thumbnail};
pub use locate::pairing::{Pairing, twins};
pub use pictures::{Pictures, outlined};
pub use placement::{Area, Placement};
pub use screenshot::Screenshot;
