//! Frames drawn to expose faults. Stored goldens depend on them, so a pattern never changes.

use super::{Format, Picture, Y};
use crate::model::Size;
use crate::model::words::words;

words! {
    pub enum Pattern as "pattern" {
        /// Bands of bars, ramps, the siting chart and noise, on which every modelled fault gives a different picture.
        Chart = "chart",
        Bars = "bars",
        Ramps = "ramps" | "ramp",
        Siting = "siting",
        Extremes = "extremes",
        Noise = "noise",
        /// Large flat patches, on which an RGBA twin and a YCbCr sample agree.
        Blocks = "blocks",
        Grey = "grey" | "gray",
        /// Black and white columns of one texel, on which any error in a filter's weights shows in full.
        Stripes = "stripes",
    }
}

/// The 100% bars of BT.709 in narrow range, from white to black.
const BARS: [[u8; 3]; 8] = [
    [235, 128, 128],
    [219, 16, 138],
    [188, 154, 16],
    [173, 42, 26],
    [78, 214, 230],
    [63, 102, 240],
    [32, 240, 118],
    [16, 128, 128],
];

/// The ends of the code range and of the nominal range, and neutral.
const EXTREMES: [f64; 6] = [0.0, 16.0, 128.0, 235.0, 240.0, 256.0];

/// A texel of one channel: its column and row, and how far across and down the frame it is.
struct Spot {
    channel: usize,
    x: u32,
    y: u32,
    across: f64,
    down: f64,
}

impl Pattern {
    pub fn draw(self, format: Format, size: Size, seed: u64) -> Picture {
        let scale = f64::from(1 << (format.bits() - 8));
        let top = f64::from((1u32 << format.bits()) - 1);
        let chroma = format.chroma_size(size);
        Picture::from_fn(format, size, |channel, x, y| {
            let plane = if channel == Y { size } else { chroma };
            let across = (f64::from(x) + 0.5) / f64::from(plane.width);
            let down = (f64::from(y) + 0.5) / f64::from(plane.height);
            (self.level(&Spot { channel, x, y, across, down }, seed) * scale).min(top) as u16
        })
    }

    /// The pattern's value at `spot`, on the scale of 8-bit codes. Deeper formats keep the fraction.
    fn level(self, spot: &Spot, seed: u64) -> f64 {
        let cell = |along: f64, cells: usize| (along * cells as f64) as usize;
        let bar = |index: usize| f64::from(BARS[index % 8][spot.channel]);
        match self {
            Self::Chart => [Self::Bars, Self::Ramps, Self::Siting, Self::Noise][cell(spot.down, 4)].level(spot, seed),
            Self::Bars => bar(cell(spot.across, 8)),
            Self::Ramps => {
                [16.0 + 219.0 * spot.across, 240.0 - 224.0 * spot.down, 208.0 - 160.0 * spot.across][spot.channel]
            }
            Self::Siting => {
                let stripe = |index: u32| if index.is_multiple_of(2) { 64.0 } else { 192.0 };
                [96.0 + 64.0 * spot.across, stripe(spot.x), stripe(spot.y)][spot.channel]
            }
            Self::Extremes => {
                let (column, row) = (cell(spot.across, 6), cell(spot.down, 6));
                EXTREMES[[column, row, (column + 5 * row + 2) % 6][spot.channel]]
            }
            Self::Noise => 16.0 + [219.0, 224.0, 224.0][spot.channel] * random(spot, seed),
            Self::Blocks => {
                let (column, row) = (cell(spot.across, 4), cell(spot.down, 4));
                let saturation = [0.9, 0.75, 0.6, 0.45][row];
                126.0 + (bar(1 + (column + 2 * row) % 6) - 126.0) * saturation
            }
            Self::Grey => [16.0 + 219.0 * spot.across, 128.0, 128.0][spot.channel],
            Self::Stripes => [[16.0, 235.0][spot.x as usize % 2], 112.0, 144.0][spot.channel],
        }
    }
}

/// A number in 0..1, hashed from the texel's position so that it is the same on every machine.
fn random(spot: &Spot, seed: u64) -> f64 {
    let mut state = (u64::from(spot.x) << 34 | u64::from(spot.y) << 2 | spot.channel as u64) ^ seed.rotate_left(48);
    for _ in 0..3 {
        state = (state ^ state >> 29).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
    (state >> 11) as f64 / (1u64 << 53) as f64
}
