//! Names the fault that a golden has.

use chromacheck_core::request::Pixels;
use chromacheck_oracle::reference::{Fault, Sampling, View};
use chromacheck_oracle::{Diagnosis, diagnose};

use super::examination::{Doubt, Fit};
use super::scrambled::Scramblings;
use super::{colours, thresholds};
use crate::fit::colours::Candidates;
use crate::fit::model::{Stated, Stream};
use crate::fit::scrambled::Grain;
use crate::placement::Placement;
use crate::screenshot::Screenshot;

/// The fault that a golden of `images` shows. It is held to the specification's intervals first, and is then taken as a
/// screenshot that nothing covers, since it may have another converter's rounding or a fault of transfer.
pub fn diagnose_golden(images: &[Sampling], view: View, golden: &Pixels) -> Option<Diagnosis> {
    let exact = Some(diagnose(images, view, golden)).filter(|it| it.fault != Fault::Unexplained);
    let (None, &[right]) = (&exact, images) else { return exact };
    let screenshot = Screenshot::of_pixels(golden);
    let stream = Stream { view, ..Stream::new(right, Stated { matrix: true, ..Stated::default() }) };
    let placement = Placement::upright(screenshot.area());
    let by_colour = colours::explain(&Candidates::new(&stream), &screenshot, placement);
    let examined = match by_colour.fit {
        Fit::Colours { share, .. } if thresholds::is_clean(share) => by_colour,
        _ => Scramblings::new(&stream).explain(&screenshot, &[placement], None, Grain::Fine)?,
    };
    examined.diagnosis.filter(|_| examined.doubt != Some(Doubt::PoorFit))
}
