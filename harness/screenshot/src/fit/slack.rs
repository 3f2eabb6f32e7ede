//! How far a right picture may be from its prediction, where the player has a choice.

use crate::grid::Rgb;

/// What a player's fixed-point arithmetic may add to each channel, in levels.
pub const ROUNDING_LIMITS: [f32; 2] = [-2.5, 1.5];

/// How far a colour may be from its prediction, in levels, where the player has a choice.
#[derive(Clone, Copy, Default)]
pub struct Slack {
    pub brightness: f32,
    pub saturation: f32,
    pub hue: f32,
}

/// From 0 for linear light that is well within the display's gamut, to 1 for that which is outside it.
pub fn nearness_to_gamut_edge([r, g, b]: Rgb) -> f32 {
    let (least, most) = (r.min(g).min(b), r.max(g).max(b).max(1e-6));
    ((0.35 - least / most) / 0.35).max((most - 0.7) / 0.4).clamp(0.0, 1.0)
}
