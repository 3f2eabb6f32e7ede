//! Sets of primaries, and the matrices between them.

use crate::algebra::solve;

pub type Matrix = [[f64; 3]; 3];

/// A name, and the chromaticities of red, green and blue. White is D65.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Primaries(pub &'static str, [[f64; 2]; 3]);

pub const BT709: Primaries = Primaries("BT.709", [[0.64, 0.33], [0.30, 0.60], [0.15, 0.06]]);
pub const BT601_525: Primaries = Primaries("SMPTE 170M", [[0.63, 0.34], [0.31, 0.595], [0.155, 0.07]]);
pub const BT601_625: Primaries = Primaries("BT.470 BG", [[0.64, 0.33], [0.29, 0.60], [0.15, 0.06]]);
pub const BT2020: Primaries = Primaries("BT.2020", [[0.708, 0.292], [0.17, 0.797], [0.131, 0.046]]);
pub const DISPLAY_P3: Primaries = Primaries("Display P3", [[0.68, 0.32], [0.265, 0.69], [0.15, 0.06]]);
pub const ADOBE_RGB: Primaries = Primaries("Adobe RGB", [[0.64, 0.33], [0.21, 0.71], [0.15, 0.06]]);

impl Primaries {
    /// From linear RGB to XYZ.
    fn matrix(self) -> Matrix {
        let xyz = |[x, y]: [f64; 2]| [x / y, 1.0, (1.0 - x - y) / y];
        let unscaled = [0, 1, 2].map(|row| self.1.map(|primary| xyz(primary)[row]));
        let scales = solve(unscaled, xyz([0.3127, 0.329]));
        unscaled.map(|row| [0, 1, 2].map(|column| row[column] * scales[column]))
    }

    /// The share of luminance that each primary has.
    pub fn weights(self) -> [f64; 3] {
        self.matrix()[1]
    }

    /// For linear RGB.
    pub fn to(self, other: Self) -> Matrix {
        let columns = [0, 1, 2].map(|column| solve(other.matrix(), self.matrix().map(|row| row[column])));
        [0, 1, 2].map(|row| columns.map(|column| column[row]))
    }
}
