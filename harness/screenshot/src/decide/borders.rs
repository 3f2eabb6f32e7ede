//! What the borders round a place say of it.

use super::thresholds;
use crate::placement::{Area, Placement};
use crate::screenshot::Screenshot;

/// Whether it has the shape `aspect`, and borders where it is on the screen.
pub fn is_outline(screenshot: &Screenshot, placement: Placement, aspect: f64) -> bool {
    let borders = screenshot.borders().supports(placement.area.within(screenshot.area()), 2);
    placement.window.is_none() && thresholds::has_shape(placement.stretch(aspect)) && thresholds::is_enclosed(borders)
}

/// Whether borders run all round it, or it is the whole screen.
pub fn is_framed(screenshot: &Screenshot, area: Area) -> bool {
    let (screen, shown) = (screenshot.area(), area.within(screenshot.area()));
    let of_screen =
        shown.0.as_flattened().iter().zip(screen.0.as_flattened()).filter(|(own, side)| own == side).count();
    shown == screen || thresholds::is_framed(screenshot.borders().supports(shown, 2), of_screen)
}
