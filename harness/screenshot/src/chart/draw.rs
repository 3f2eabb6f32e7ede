//! The chart's picture.

use std::f64::consts::TAU;

use chromacheck_core::frame::{Picture, Y};
use chromacheck_core::model::words::Word;
use chromacheck_core::model::{Siting, Transfer};
use chromacheck_oracle::algebra::times;
use chromacheck_oracle::curve::{Curve, REFERENCE_WHITE, hlg, pq};
use chromacheck_oracle::primaries::{BT709, BT2020};
use chromacheck_oracle::reference::Converter;

use super::font;
use super::label::{LABEL_ROWS, Label, PATCHES, SQUARES};

/// `#` is a dark colour and `.` a light one. They make large shapes that no turn or mirror repeats, so that luma alone
/// places the chart. `v` is a vivid colour, a digit a grey, and `|` and `-` a grating of chroma for siting.
const LAYOUT: [&str; PATCHES[1]] = [
    "                ",
    "0123456789|-vvvv",
    "                ",
    "....######..##-|",
    "....##......##vv",
    "|-..##....####vv",
    "                ",
    "####....vvvvvv..",
    "####....97531-|0",
];
/// From black to white. Those near the ends tell a range from a curve.
const GREYS: [f64; 10] = [0.0, 0.04, 0.1, 0.2, 0.33, 0.5, 0.67, 0.82, 0.94, 1.0];
/// The greys of an HDR chart, in nits: from black, through reference white, to the peak that its file names.
const HDR_GREYS: [f64; 10] = [0.0, 0.5, 2.0, 10.0, 40.0, 100.0, REFERENCE_WHITE, 400.0, 650.0, 1000.0];
/// How many times brighter than in SDR the vivid colours of an HDR chart's first row are, so that highlights have hues.
const HIGHLIGHT: f64 = 4.0;
/// The period of a grating in texels: short enough to show half a texel, and long enough to survive compression.
const PERIOD: f64 = 10.0;

impl Label {
    pub fn caption(&self) -> String {
        let tags = if self.is_tagged { "tagged" } else { "untagged" };
        let transfer = if self.is_hdr() { format!(" {}", self.transfer.name().to_uppercase()) } else { String::new() };
        format!("{}{transfer} {} {}-bit {tags}", self.model.title(), self.range, self.format.bits())
    }

    fn is_hdr(&self) -> bool {
        self.transfer != Transfer::Sdr
    }

    /// The signal for an sRGB colour. An HDR chart has SDR's own colours, with white at `white` nits, so that a right
    /// player has no gamut to map.
    fn signal(&self, colour: [f64; 3], white: f64) -> [f64; 3] {
        let nits = || times(BT709.to(BT2020), colour.map(|level| white * Curve::Srgb.decode(level)));
        match self.transfer {
            Transfer::Sdr => colour,
            Transfer::Pq => nits().map(pq::signal),
            Transfer::Hlg => hlg::signal(nits()),
        }
    }

    pub fn draw(&self) -> Picture {
        let conversion = Converter::new(self.model, self.range, self.format.bits());
        let sides = [self.size.width, self.size.height].map(f64::from);
        let codes = |colour: [f64; 3]| conversion.codes(self.signal(colour, REFERENCE_WHITE));
        let patch = |column: usize, row: usize| match LAYOUT[row].as_bytes()[column] {
            digit @ b'0'..=b'9' if self.is_hdr() => {
                conversion.codes(self.signal([1.0; 3], HDR_GREYS[usize::from(digit - b'0')]))
            }
            b'v' if row == 1 => conversion.codes(self.signal(colour(b'v', column, row), HIGHLIGHT * REFERENCE_WHITE)),
            kind => codes(colour(kind, column, row)),
        };
        let patches: Vec<_> = (0..PATCHES[0] * PATCHES[1]).map(|at| patch(at % PATCHES[0], at / PATCHES[0])).collect();
        let [ink, paper] = [0.9, 0.15].map(|grey| codes([grey; 3]));
        // They differ in every bit, so that the label can be read whichever bits survive.
        let top = u16::MAX >> (16 - self.format.bits());
        let squares = [top / 6, top - top / 6].map(|luma| [luma, paper[1], paper[2]]);
        let squares = if self.is_hdr() { [paper, ink] } else { squares };
        let (caption, copies) = (self.caption().to_uppercase(), [0, 1].map(|copy| self.squares(copy)));
        let dot = (sides[0] / if self.is_hdr() { 210.0 } else { 186.0 }).min(sides[1] / 80.0);

        Picture::from_fn(self.format, self.size, |channel, x, y| {
            // The place of this sample, in luma texels.
            let place = |axis: usize, index: u32| match (channel != Y && self.format.halved()[axis], self.siting[axis])
            {
                (false, _) => f64::from(index) + 0.5,
                (true, Siting::Cosited) => f64::from(2 * index) + 0.5,
                (true, Siting::Midpoint) => f64::from(2 * index) + 1.0,
            };
            // Along an odd side, the last chroma sample may lie on the edge.
            let [x, y] = [place(0, x).min(sides[0] - 0.5), place(1, y).min(sides[1] - 0.5)];
            let [across, down] = [x / sides[0] * PATCHES[0] as f64, y / sides[1] * PATCHES[1] as f64];
            let (column, row) = (across as usize, down as usize);
            let grating = |along: f64| {
                let wave = 0.25 * (TAU * along / PERIOD).sin();
                if channel == Y {
                    patches[row * PATCHES[0] + column]
                } else {
                    codes([0.5 + wave, 0.5 - 0.2 * wave, 0.5 - wave])
                }
            };
            let codes = match (LABEL_ROWS.iter().position(|it| *it == row), LAYOUT[row].as_bytes()[column]) {
                (Some(copy), _) => {
                    let square = (down.fract() * SQUARES[1] as f64) as usize * SQUARES[0]
                        + (x / sides[0] * SQUARES[0] as f64) as usize;
                    squares[(copies[copy] >> (63 - square) & 1) as usize]
                }
                (None, b' ') => {
                    let [x, y] = [x / dot - 3.0, (y - sides[1] / 18.0) / dot + font::SIDE as f64 / 2.0];
                    if x >= 0.0 && y >= 0.0 && font::has_dot(&caption, x as usize, y as usize) { ink } else { paper }
                }
                (None, b'|') => grating(x),
                (None, b'-') => grating(y),
                (None, _) => patches[row * PATCHES[0] + column],
            };
            codes[channel]
        })
    }
}

/// Hue moves a little from each patch to the next. Only the vivid colours leave the gamut under another matrix.
fn colour(kind: u8, column: usize, row: usize) -> [f64; 3] {
    let hue = |turns: f64, middle: f64, swing: f64| {
        [0.0, 1.0, 2.0].map(|third| middle + swing * (TAU * (turns - third / 3.0)).cos())
    };
    let turns = column as f64 / 11.0 + row as f64 / 14.0;
    match kind {
        b'0'..=b'9' => [GREYS[usize::from(kind - b'0')]; 3],
        b'#' => hue(turns, 0.27, 0.17),
        b'.' => hue(turns, 0.68, 0.22),
        b'v' => hue((column + row) as f64 / 6.0, 0.5, 0.8).map(|level| level.clamp(0.12, 0.88)),
        _ => [0.5; 3],
    }
}
