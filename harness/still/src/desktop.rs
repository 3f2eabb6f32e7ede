//! The white of an HDR desktop, which the user sets and no tag records.

use std::ops::RangeInclusive;

use anyhow::Result;
use moxcms::TransferCharacteristics as Curve;

use chromacheck_core::request::Pixels;

use crate::decode::Still;
use crate::encoding::{Reading, Rendering};

/// In nits. Windows offers 80 to 480.
pub const DESKTOP_WHITES: RangeInclusive<f32> = 80.0..=500.0;
/// The share of a screenshot that may be brighter than its white, as by ringing or a pointer.
const STRAY_SHARE: f32 = 0.001;
/// The share of a video, from its brightest, by which its white is fitted. A display's curve changes those parts least.
const BRIGHT_SHARE: f32 = 0.1;

impl Still {
    /// The lowest white, in nits, under which none of this HDR picture is clipped.
    pub fn brightest(&self, rendering: Rendering) -> Result<f32> {
        let white = *DESKTOP_WHITES.end();
        let mut counts = [0usize; 256];
        for [r, g, b] in self.levels(Reading::Desktop { white, rendering })? {
            counts[usize::from(r.max(g).max(b))] += 1;
        }
        let mut left = (STRAY_SHARE * self.size.area() as f32) as usize;
        let level = (0..=255).rev().find(|&level| left.checked_sub(counts[level]).map(|rest| left = rest).is_none());
        let light = Curve::Srgb.linearize(level.unwrap_or(0) as f64 / 255.0) as f32;
        Ok((white * light).max(*DESKTOP_WHITES.start()))
    }
}

/// How many times more light `seen` has than `right`, where that is brightest. Both are sRGB. `None` if `right` is black.
pub fn light_ratio(seen: &Pixels, right: &Pixels) -> Option<f32> {
    let light = |&[r, g, b, _]: &[f32; 4]| Curve::Srgb.linearize(r.max(g).max(b).into()) as f32;
    let pairs = right.values.iter().zip(&seen.values).step_by(53).map(|(right, seen)| [light(right), light(seen)]);
    let mut pairs: Vec<_> = pairs.filter(|[right, _]| *right > 0.0).collect();
    pairs.sort_by(|one, other| other[0].total_cmp(&one[0]));
    let bright = (BRIGHT_SHARE * pairs.len() as f32) as usize;
    let mut ratios: Vec<_> = pairs[..bright].iter().map(|[right, seen]| seen / right).collect();
    ratios.sort_by(f32::total_cmp);
    ratios.get(bright / 2).copied()
}
