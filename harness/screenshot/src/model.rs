//! The explanations that are tried: the oracle's right picture and fault models, and the faults of transfer.

use std::sync::OnceLock;

use chromacheck_core::model::{ColourModel, SamplerState, Size};
use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::reference::{Expectation, Fault, FaultModel, Sampling, View, likely_models, pair_models};

use crate::grid::{Grid, Moments, Rgb, UNKNOWN, channels};
use crate::management::{Curve, Table, encode_srgb};

/// What the video should be.
pub struct Stream<'a> {
    /// Each way to read it that is no fault, the likeliest first. There are several where the stream leaves one open.
    pub readings: Vec<Sampling<'a>>,
    pub stated: Stated,
    /// The part of the frame that is shown, and its swizzle. Its size does not count.
    pub view: View,
    /// How many times wider than high a texel is shown.
    pub texel_aspect: f64,
    /// Whether the frame is a smaller copy of the real one, whose rows and codes are then not known.
    pub is_reduced: bool,
}

/// What a player is held to. The rest it may choose.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stated {
    pub matrix: bool,
    pub siting: bool,
    pub chroma_filter: bool,
}

impl<'a> Stream<'a> {
    pub fn new(right: Sampling<'a>, stated: Stated) -> Self {
        let (picture, state) = (right.picture(), right.state());
        let mut readings = vec![right];
        for model in ColourModel::WITH_MATRIX.into_iter().filter(|&model| !stated.matrix && model != state.model) {
            let state = SamplerState { model, ..state };
            readings.push(Sampling::new(picture, state, state.force_explicit));
        }
        Self { readings, stated, view: View::of_centres(picture.size()), texel_aspect: 1.0, is_reduced: false }
    }

    pub(crate) fn sides(&self) -> [f64; 2] {
        let size = self.readings[0].picture().size();
        [size.width, size.height].map(f64::from)
    }

    pub(crate) fn aspect(&self) -> f64 {
        self.texel_aspect * self.sides()[0] / self.sides()[1]
    }

    pub(crate) fn right(&self, reading: usize) -> Model<'a> {
        let (sampling, view) = (self.readings[reading], self.view);
        Model { reading, faults: Vec::new(), particulars: String::new(), sampling, transfer: None, view }
    }

    /// The right pictures, then each fault that shows in the means of cells, alone and in pairs.
    pub(crate) fn colour_models(&self) -> Vec<Model<'a>> {
        let mut models = Vec::new();
        for (reading, &sampling) in self.readings.iter().enumerate() {
            let right = self.right(reading);
            let is_tried = |model: &FaultModel| {
                let matrix = model.sampling.state().model;
                let is_a_reading = !self.stated.matrix && matrix.has_matrix() && matrix != sampling.state().model;
                let is_misaddressed = model.second.is_none() && model.sampling.halved() != sampling.halved();
                (model.shows_in_flat_colours() || is_misaddressed) && !is_a_reading
            };
            let of = |all: Vec<FaultModel<'a>>| all.into_iter().filter(is_tried).map(|model| right.with(model));
            let singles: Vec<_> = [right.clone()].into_iter().chain(of(likely_models(sampling))).collect();
            let transferred = singles.iter().flat_map(|model| Transfer::ALL.map(|transfer| model.then(transfer)));
            models.extend(singles.iter().cloned().chain(transferred).chain(of(pair_models(sampling))));
        }
        models
    }
}

/// A fault in what happens to colours after they are sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Transfer {
    Twice,
    Missing,
}

impl Transfer {
    const ALL: [Self; 2] = [Self::Twice, Self::Missing];

    fn fault(self) -> (Fault, &'static str) {
        match self {
            Self::Twice => (Fault::SrgbTwice, "colours that were already encoded were encoded as sRGB again"),
            Self::Missing => {
                (Fault::SrgbMissing, "colours were decoded from sRGB to linear light, and not encoded again")
            }
        }
    }

    fn table(self) -> &'static Table {
        static TABLES: OnceLock<[Table; 2]> = OnceLock::new();
        &TABLES.get_or_init(|| [Table::of(encode_srgb), Table::of(|signal| Curve::Srgb.decode(signal))])[self as usize]
    }
}

#[derive(Clone)]
pub struct Model<'a> {
    /// Which of the stream's readings it starts from.
    pub reading: usize,
    /// None for a right picture, and at most two.
    pub faults: Vec<Fault>,
    pub particulars: String,
    pub sampling: Sampling<'a>,
    transfer: Option<Transfer>,
    view: View,
}

impl<'a> Model<'a> {
    pub fn with(&self, FaultModel { fault, second, particulars, sampling }: FaultModel<'a>) -> Self {
        Self { faults: [fault].into_iter().chain(second).collect(), particulars, sampling, ..*self }
    }

    pub fn sampled_by(&self, sampling: Sampling<'a>) -> Self {
        Self { sampling, ..self.clone() }
    }

    fn then(&self, transfer: Transfer) -> Self {
        let (fault, how) = transfer.fault();
        let particulars = if self.faults.is_empty() { how.to_owned() } else { format!("{}; {how}", self.particulars) };
        Self { faults: [&self.faults[..], &[fault]].concat(), particulars, transfer: Some(transfer), ..*self }
    }

    /// Whether it has just one of the two faults of `pair`.
    pub fn is_part_of(&self, pair: &Self) -> bool {
        let is_one = matches!(self.faults[..], [fault] if pair.faults.len() == 2 && pair.faults.contains(&fault));
        is_one && self.reading == pair.reading
    }

    pub fn diagnosis(&self) -> Option<Diagnosis> {
        Some(Diagnosis {
            second: self.faults.get(1).copied(),
            ..Diagnosis::of(*self.faults.first()?, &self.particulars)
        })
    }

    /// Its picture at a size of `shape`, to be read a pixel at a time.
    pub fn render(&self, shape: [usize; 2]) -> Rendering<'a> {
        let view = View { size: Size::new(shape[0] as u32, shape[1] as u32), ..self.view };
        Rendering {
            expectation: Expectation::of_ycbcr(&[self.sampling], view),
            transfer: self.transfer.map(Transfer::table),
        }
    }

    /// The mean of each cell, from this many samples a side.
    pub fn means(&self, shape: [usize; 2], samples: usize) -> Grid<Rgb> {
        let rendering = self.render(shape.map(|side| side * samples));
        Grid::from_fn(shape, |x, y| rendering.mean([x, y], [samples; 2]))
    }
}

pub struct Rendering<'a> {
    expectation: Expectation<'a>,
    transfer: Option<&'static Table>,
}

impl Rendering<'_> {
    /// As a screen shows it.
    #[inline]
    pub fn at(&self, x: usize, y: usize) -> Rgb {
        let [r, g, b, _] = self.expectation.exact(x, y);
        let signal = [r as f32, g as f32, b as f32];
        channels(|at| 255.0 * self.transfer.map_or(signal[at].clamp(0.0, 1.0), |table| table.at(signal[at])))
    }

    pub fn moments(&self, [x, y]: [usize; 2], [across, down]: [usize; 2]) -> Moments {
        Moments::of((0..across * down).map(|at| self.at(x * across + at % across, y * down + at / across)))
    }

    /// Of one cell of `samples`. Unknown where much of it comes from memory that the frame does not define.
    pub fn mean(&self, cell: [usize; 2], samples: [usize; 2]) -> Rgb {
        let moments = self.moments(cell, samples);
        if moments.count >= 0.75 * (samples[0] * samples[1]) as f32 { moments.mean() } else { UNKNOWN }
    }
}
