//! What a chart says of itself, and the rows of light and dark squares that say it.

use itertools::Itertools;

use chromacheck_core::frame::{Format, Packing};
use chromacheck_core::model::words::Word;
use chromacheck_core::model::{ColourModel, Range, SamplerState, Siting, Size, Transfer};

use crate::grid::{Rgb, channels, distance, is_known, quantile, ranked};
use crate::placement::Placement;
use crate::screenshot::Screenshot;

/// The chart's columns and rows of patches, and the rows that hold a copy of the label.
pub(super) const PATCHES: [usize; 2] = [16, 9];
pub(super) const LABEL_ROWS: [usize; 2] = [2, 6];
/// The squares of one copy.
pub(super) const SQUARES: [usize; 2] = [32, 2];

const COUNT: usize = SQUARES[0] * SQUARES[1];
/// How many squares may be guessed. The checksum keeps ten bits to tell the guesses apart.
const MOST_RESTORED: usize = 12;

const DEPTHS: [u32; 4] = [8, 10, 12, 16];
const SUBSAMPLINGS: [[bool; 2]; 3] = [[true, true], [true, false], [false, false]];
const TRANSFERS: [Transfer; 3] = [Transfer::Sdr, Transfer::Pq, Transfer::Hlg];
const PACKINGS: [Packing; 6] =
    [Packing::ThreePlanes, Packing::TwoPlanes, Packing::Yuyv, Packing::Uyvy, Packing::Vyua, Packing::Uyva];
/// The bits of each field, in the order of [`Label::fields`]. A checksum of 22 bits follows.
const WIDTHS: [u32; 10] = [2, 1, 2, 2, 3, 1, 1, 1, 15, 14];
const CHECK_BITS: u32 = 22;
/// Keeps the squares about half light, whatever the label.
const WHITENING: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Label {
    pub format: Format,
    pub size: Size,
    pub model: ColourModel,
    pub range: Range,
    pub siting: [Siting; 2],
    pub transfer: Transfer,
    /// Whether its file names the matrix.
    pub is_tagged: bool,
}

impl Default for Label {
    /// The width is no multiple of 32, so that decoders pad its rows and a wrong pitch shows. The siting is H.264's.
    fn default() -> Self {
        Self {
            format: Format::NV12,
            size: Size::new(1360, 768),
            model: ColourModel::Bt709,
            range: Range::Narrow,
            siting: [Siting::Cosited, Siting::Midpoint],
            transfer: Transfer::Sdr,
            is_tagged: false,
        }
    }
}

impl Label {
    pub fn state(&self) -> SamplerState {
        SamplerState { model: self.model, range: self.range, siting: self.siting, ..SamplerState::default() }
    }

    fn fields(&self) -> [usize; 10] {
        fn index<T: PartialEq>(all: &[T], one: T) -> usize {
            all.iter().position(|it| *it == one).expect("a chart's model has a matrix, and each format has a place")
        }
        [
            index(&ColourModel::WITH_MATRIX, self.model),
            usize::from(self.range == Range::Full),
            index(&DEPTHS, self.format.bits()),
            index(&SUBSAMPLINGS, self.format.halved()),
            index(&PACKINGS, self.format.packing()),
            usize::from(self.siting[0] == Siting::Midpoint),
            usize::from(self.siting[1] == Siting::Midpoint),
            usize::from(self.is_tagged),
            self.size.width as usize,
            self.size.height as usize - 1,
        ]
    }

    /// A bit for each square, row by row from the highest. The second copy starts half a row on, so that a bar at each
    /// side of the picture leaves every bit in one of them.
    pub(super) fn squares(&self, copy: usize) -> u64 {
        let data = self.fields().into_iter().zip(WIDTHS).fold(0, |bits, (field, width)| bits << width | field as u64);
        let bits = (data << CHECK_BITS | checksum(data, self.transfer)) ^ WHITENING;
        bits.rotate_right((copy * SQUARES[0] / 2) as u32)
    }

    fn parse(squares: u64) -> Option<Self> {
        let data = (squares ^ WHITENING) >> CHECK_BITS;
        let check = (squares ^ WHITENING) & ((1 << CHECK_BITS) - 1);
        let transfer = TRANSFERS.into_iter().find(|&transfer| checksum(data, transfer) == check)?;
        let mut left: u32 = WIDTHS.iter().sum();
        let [model, full, depth, halved, packing, x, y, tagged, width, height] = WIDTHS.map(|width| {
            left -= width;
            (data >> left & ((1 << width) - 1)) as usize
        });
        let wanted = (DEPTHS[depth], *SUBSAMPLINGS.get(halved)?, *PACKINGS.get(packing)?);
        let format = *Format::ALL.iter().find(|it| (it.bits(), it.halved(), it.packing()) == wanted)?;
        let label = Self {
            format,
            size: Size::checked(width as u64, height as u64 + 1).ok()?,
            model: *ColourModel::WITH_MATRIX.get(model)?,
            range: [Range::Narrow, Range::Full][full],
            siting: [x, y].map(|midpoint| [Siting::Cosited, Siting::Midpoint][midpoint]),
            transfer,
            is_tagged: tagged == 1,
        };
        label.misfit().is_none().then_some(label)
    }

    /// Why no chart can be drawn like this.
    pub fn misfit(&self) -> Option<String> {
        let Size { width, height } = self.size;
        let is_usable = width.min(height) >= 144 && width.max(height) <= 3 * width.min(height);
        let unusable =
            format!("a chart is at least 144 a side, and no side is over three times the other: {} is not", self.size);
        let matrix = format!("a chart's model is bt601, bt709 or bt2020, and not {}", self.model);
        let is_hdr_in_other_model = self.transfer != Transfer::Sdr && self.model != ColourModel::Bt2020;
        (!self.model.has_matrix())
            .then_some(matrix)
            .or(is_hdr_in_other_model.then(|| format!("an HDR chart's model is bt2020, and not {}", self.model)))
            .or((!is_usable).then_some(unusable))
    }

    pub(super) fn read(screenshot: &Screenshot, placement: Placement) -> Option<Self> {
        leanings(screenshot, placement).into_iter().find_map(|leaning| Self::parse_either(rounded(leaning)))
    }

    /// For a place that is known to be a chart's: tries both colours for the squares that are hidden or least clear.
    /// Each try could meet the checksum by chance, so the label must be the only one, and give the chart its shape.
    pub(super) fn restore(screenshot: &Screenshot, placement: Placement) -> Option<Self> {
        let tries = |leaning: [f32; COUNT]| {
            let (squares, unclear) = (rounded(leaning), ranked(&leaning.map(|it| -it.abs())));
            let masks = unclear.into_iter().take(MOST_RESTORED).map(|at| 1u64 << (COUNT - 1 - at));
            masks.fold(vec![squares], |all, mask| all.into_iter().flat_map(|it| [it, it ^ mask]).collect())
        };
        let labels = leanings(screenshot, placement).into_iter().flat_map(tries).filter_map(Self::parse_either);
        let has_shape = |it: &Self| placement.stretch(f64::from(it.size.width) / f64::from(it.size.height)) < 1.03;
        labels.filter(has_shape).all_equal_value().ok()
    }

    /// Nothing says which of the squares' two colours is the light one.
    fn parse_either(squares: u64) -> Option<Self> {
        Self::parse(squares).or_else(|| Self::parse(!squares))
    }
}

/// How far each square is towards one colour or the other, and 0 if it is not seen: in each copy, and in both. A fault
/// may have given the squares any two colours, so they are told apart by their distance alone.
fn leanings(screenshot: &Screenshot, placement: Placement) -> [[f32; COUNT]; 4] {
    let copies = [0, 1].map(|copy| {
        let rows = [0, 1].map(|end| (LABEL_ROWS[copy] + end) as f64 / PATCHES[1] as f64);
        let thirds = screenshot.view(placement.part([[0.0, 1.0], rows]), SQUARES.map(|side| 3 * side));
        let square = |at: usize| thirds.at(3 * (at % SQUARES[0]) + 1, 3 * (at / SQUARES[0]) + 1);
        let colours: [_; COUNT] = std::array::from_fn(|at| square((at + copy * SQUARES[0] / 2) % COUNT));
        let poles = commonest_two(&colours);
        // From -1 at one colour to 1 at the other, and towards 0 for a colour that is neither.
        colours.map(|it| {
            (distance(it, poles[0]) - distance(it, poles[1])) / (distance(it, poles[0]) + distance(it, poles[1]))
        })
    });
    [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|weights| {
        let weighted = |at: usize| [0, 1].map(|copy| weights[copy] * copies[copy][at]);
        std::array::from_fn(|at| weighted(at).into_iter().filter(|it| !it.is_nan()).sum())
    })
}

fn rounded(leaning: [f32; COUNT]) -> u64 {
    leaning.into_iter().fold(0, |bits, it| bits << 1 | u64::from(it > 0.0))
}

/// The two colours that most of these have. Medians leave out the squares that something is drawn over.
fn commonest_two(colours: &[Rgb]) -> [Rgb; 2] {
    let level = |at: usize, share: f32, is_counted: &dyn Fn(&Rgb) -> bool| {
        quantile(colours.iter().filter(|it| is_known(**it) && is_counted(it)).map(|it| it[at]).collect(), share)
    };
    let [low, high] = [0.2, 0.8].map(|share| channels(|at| level(at, share, &|_| true)));
    let widest = (1..3).fold(0, |best, at| if high[at] - low[at] > high[best] - low[best] { at } else { best });
    let is_high = |colour: &Rgb| 2.0 * colour[widest] > low[widest] + high[widest];
    [false, true].map(|side| channels(|at| level(at, 0.5, &|colour| is_high(colour) == side)))
}

/// The top bits of a 64-bit mix, in which every bit of `data` counts. The transfer has no field: it is the one under
/// which the sum agrees, so a release that knows no HDR cannot take an HDR chart for an SDR one.
fn checksum(data: u64, transfer: Transfer) -> u64 {
    let salt = TRANSFERS.iter().take_while(|it| **it != transfer).count() as u64;
    (0..3).fold(data | salt << (64 - CHECK_BITS), |state, _| {
        (state ^ state >> 31).wrapping_add(1).wrapping_mul(WHITENING)
    }) >> (64 - CHECK_BITS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_is_read_back_and_no_wrong_square_goes_unnoticed() {
        for (&format, transfer) in itertools::iproduct!(Format::ALL.iter().filter(|it| !it.cr_first()), TRANSFERS) {
            let (size, model) = (Size::new(7680, 4320), ColourModel::Bt2020);
            let label = Label { format, size, model, range: Range::Full, transfer, ..Label::default() };
            assert_eq!(Label::parse(label.squares(0)), Some(label));
            assert!((0..64).all(|square| Label::parse(label.squares(0) ^ 1 << square).is_none()));
        }
    }
}
