//! The explanations that are tried: the oracle's right picture and fault models, as a screen shows them.

use itertools::{Itertools, iproduct};

use chromacheck_core::model::{ColourModel, SamplerState, Size, Transfer};
use chromacheck_oracle::Diagnosis;
use chromacheck_oracle::reference::{Expectation, Fault, FaultModel, Recolouring, Rgba, Sampling, Tier, View};

use super::predictions::{Predicted, Predictions, Set};
use crate::grid::{Grid, Moments, Rgb, UNKNOWN, channels, in_parallel, is_known};

/// The mistakes of a shader's own arithmetic, which are rarer than those of a sampler.
const RARE: [Tier; 2] = [Tier::ByHand, Tier::Output];

/// What the video should be.
#[derive(Clone)]
pub struct Stream<'a> {
    /// Each way to read it that is no fault, the likeliest first. There are several where the stream leaves one open.
    pub readings: Vec<Sampling<'a>>,
    pub stated: Stated,
    pub transfer: Transfer,
    /// The part of the frame that is shown, and its swizzle. Its size is ignored.
    pub view: View,
    /// How many times wider than high a texel is shown.
    pub texel_aspect: f64,
    /// Whether the frame is a smaller copy of the real one, whose rows and codes are then not known.
    pub is_reduced: bool,
    /// Whether the frame comes from a screenshot, and so may have controls and colour management of its own.
    pub is_of_screenshot: bool,
    /// For a caller that holds many pictures against one frame.
    pub predictions: Option<&'a Predictions>,
}

/// Which properties the user or the file has stated. A player may choose the others without fault.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stated {
    pub matrix: bool,
    pub siting: bool,
    pub chroma_filter: bool,
    /// That nothing between the player and the screenshot manages colour.
    pub unmanaged: bool,
}

impl<'a> Stream<'a> {
    pub fn new(right: Sampling<'a>, stated: Stated) -> Self {
        let (picture, state) = (right.picture(), right.state());
        let mut readings = vec![right];
        for model in ColourModel::WITH_MATRIX.into_iter().filter(|&model| !stated.matrix && model != state.model) {
            let state = SamplerState { model, ..state };
            readings.push(Sampling::new(picture, state, state.force_explicit));
        }
        let view = View::of_centres(picture.size());
        Self {
            readings,
            stated,
            transfer: Transfer::Sdr,
            view,
            texel_aspect: 1.0,
            is_reduced: false,
            is_of_screenshot: false,
            predictions: None,
        }
    }

    /// What `predict` gives, unless [`Self::predictions`] has this set.
    pub(crate) fn predicted(&self, set: Set, predict: impl FnOnce() -> Predicted) -> Predicted {
        let Some(predictions) = self.predictions else { return predict() };
        let states = self.readings.iter().map(|it| it.state()).collect();
        predictions.of(self.readings[0].picture(), (set, states, [self.stated.matrix, self.stated.unmanaged]), predict)
    }

    pub(crate) fn sides(&self) -> [f64; 2] {
        let size = self.readings[0].picture().size();
        [size.width, size.height].map(f64::from)
    }

    pub(crate) fn aspect(&self) -> f64 {
        self.texel_aspect * self.sides()[0] / self.sides()[1]
    }

    pub(crate) fn right(&self, reading: usize) -> Model<'a> {
        Model { reading, faults: Vec::new(), source: FaultModel::right(self.readings[reading]), view: self.view }
    }

    /// The right pictures, then each fault that shows in the means of cells, alone and in pairs. `with_rare` adds [`RARE`].
    pub(crate) fn colour_models(&self, with_rare: bool) -> Vec<Model<'a>> {
        let of_reading = |(reading, sampling): (usize, &Sampling)| {
            let is_tried = |model: &FaultModel| {
                let matrix = model.sampling.state().model;
                let is_a_reading = !self.stated.matrix && matrix.has_matrix() && matrix != sampling.state().model;
                let is_misaddressed = model.mistakes.len() == 1 && model.sampling.halved() != sampling.halved();
                // Only deeper codes have a layout in which they can lose most of their bits.
                let is_emptied = sampling.picture().format().bits() == 8 && model.sampling.lost_bits() > 4;
                (model.shows_in_flat_colours() || is_misaddressed) && !is_a_reading && !is_emptied
            };
            let right = self.right(reading);
            let mut others = [Tier::Likely, Tier::Upload].map(|tier| right.source.with_pairs(tier)).concat();
            if with_rare {
                others.extend(RARE.into_iter().flat_map(|tier| right.source.with_each(tier)));
                others.extend(right.source.with_pairs(Tier::ByHand));
            }
            let stretched = right.source.with_fault(Fault::WrongRange, Tier::Upload);
            let singles =
                [right.source.clone()].into_iter().chain(right.source.with_each(Tier::Likely)).filter(is_tried);
            let displayed = singles.clone().chain(stretched).flat_map(|model| model.with_each(Tier::Display));
            let uploaded = right.source.with_each(Tier::Upload);
            singles
                .chain(displayed)
                .chain(uploaded)
                .chain(others.into_iter().filter(is_tried))
                .map(|it| right.with(it))
                .collect_vec()
        };
        self.readings.iter().enumerate().flat_map(of_reading).collect()
    }

    /// Each right picture, and its wrong offsets.
    pub(crate) fn offset_models(&self) -> Vec<Model<'a>> {
        let with_offsets = |right: Model<'a>| {
            let wrong = right.source.with_each(Tier::Offset).into_iter().map(|it| right.with(it));
            [right.clone()].into_iter().chain(wrong).collect_vec()
        };
        (0..self.readings.len()).flat_map(|reading| with_offsets(self.right(reading))).collect()
    }
}

#[derive(Clone)]
pub struct Model<'a> {
    /// Which of the stream's readings it starts from.
    pub reading: usize,
    /// The faults of `source`: none for a right picture, and at most two.
    pub faults: Vec<Fault>,
    pub source: FaultModel<'a>,
    view: View,
}

impl<'a> Model<'a> {
    pub fn with(&self, source: FaultModel<'a>) -> Self {
        Self { faults: source.faults(), source, ..*self }
    }

    pub fn sampled_by(&self, sampling: Sampling<'a>) -> Self {
        self.with(FaultModel { sampling, ..self.source.clone() })
    }

    pub fn is_rare(&self) -> bool {
        self.source.mistakes.iter().any(|mistake| RARE.contains(&mistake.tier) || mistake.fault == Fault::Blended)
    }

    /// Whether its colours come from luma alone.
    pub fn ignores_chroma(&self) -> bool {
        self.source.sampling.ignores_chroma()
    }

    /// Whether chroma is read from other memory than its own, so that its place and its edges say nothing more.
    pub fn misreads_chroma(&self) -> bool {
        self.faults.iter().any(|fault| matches!(fault, Fault::PlaneLayout | Fault::PlaneOffset))
    }

    /// Whether it has just one of the two faults of `pair`.
    pub fn is_part_of(&self, pair: &Self) -> bool {
        let is_one = matches!(self.faults[..], [fault] if pair.faults.len() == 2 && pair.faults.contains(&fault));
        is_one && self.reading == pair.reading
    }

    /// `None` for a right picture. The particulars also give up to two of `rivals`, which fit as well.
    pub fn diagnosis(&self, rivals: &[&Self]) -> Option<Diagnosis> {
        let particulars = [&self].into_iter().chain(rivals).map(|model| model.source.to_string());
        let particulars = Some(particulars.unique().take(3).join("; or else "));
        (!self.faults.is_empty()).then(|| Diagnosis { particulars, ..Diagnosis::of_model(&self.source) })
    }

    fn expectation(&self, shape: [usize; 2]) -> Expectation<'a> {
        let view = View { size: Size::new(shape[0] as u32, shape[1] as u32), ..self.view };
        Expectation::of_ycbcr(&[self.source.sampling], view)
    }

    /// Its picture at a size of `shape`, to be read a pixel at a time.
    pub fn render(&self, shape: [usize; 2]) -> Rendering<'a> {
        Rendering { expectation: self.expectation(shape), recolouring: self.source.recolouring() }
    }

    /// The mean of each cell, from this many samples a side.
    pub fn means(&self, shape: [usize; 2], samples: usize) -> Grid<Rgb> {
        means_of_each(&[self], shape, samples).remove(0)
    }
}

/// [`Model::means`] of each. Most models read the same codes and only convert them otherwise, so those are read once.
pub fn means_of_each(models: &[&Model], shape: [usize; 2], samples: usize) -> Vec<Grid<Rgb>> {
    let first_alike =
        |model: &&Model| models.iter().position(|it| it.source.sampling.reads_like(&model.source.sampling));
    let groups = models.iter().map(first_alike).zip(0..).into_group_map().into_values().collect_vec();
    let of_group = |group: &Vec<usize>| {
        let expectation = models[group[0]].expectation(shape.map(|side| side * samples));
        let conversions = group.iter().map(|&at| {
            let Model { source, view, .. } = models[at];
            let (convert, recolouring) = (source.sampling.converting(), source.recolouring());
            move |&codes: &[f64; 3]| {
                let [r, g, b] = convert(codes);
                on_screen(view.output.apply([r, g, b, 1.0], 0.0, 1.0), recolouring)
            }
        });
        let conversions = conversions.collect_vec();
        let row = |&y: &usize| {
            let mut codes = Vec::with_capacity(shape[0] * samples * samples);
            for (cell, down) in iproduct!(0..shape[0], 0..samples) {
                let at = |x: usize| expectation.codes(x, y * samples + down).expect("the frame is YCbCr");
                codes.extend((cell * samples..(cell + 1) * samples).map(at));
            }
            let means = |convert| codes.chunks(samples * samples).map(|cell| mean(cell, convert)).collect_vec();
            conversions.iter().map(means).collect_vec()
        };
        let rows = in_parallel(&(0..shape[1]).collect_vec(), &row);
        let picture = |nth: usize| Grid { shape, cells: rows.iter().flat_map(|row| &row[nth]).copied().collect() };
        group.iter().copied().zip((0..group.len()).map(picture)).collect_vec()
    };
    in_parallel(&groups, &of_group).into_iter().flatten().sorted_by_key(|it| it.0).map(|it| it.1).collect()
}

/// Of one cell. It is unknown where much of it comes from memory that the frame does not define.
fn mean(codes: &[[f64; 3]], convert: &impl Fn(&[f64; 3]) -> Rgb) -> Rgb {
    let (mut sums, mut count) = ([0.0; 3], 0);
    for colour in codes.iter().map(convert).filter(|it| is_known(*it)) {
        (sums, count) = (channels(|at| sums[at] + colour[at]), count + 1);
    }
    if 4 * count >= 3 * codes.len() { channels(|at| sums[at] / count as f32) } else { UNKNOWN }
}

#[inline(always)]
fn on_screen([r, g, b, _]: Rgba, recolouring: Option<Recolouring>) -> Rgb {
    let colour = recolouring.map_or([r, g, b], |recolouring| recolouring.apply([r, g, b]));
    channels(|at| 255.0 * (colour[at] as f32).clamp(0.0, 1.0))
}

pub struct Rendering<'a> {
    expectation: Expectation<'a>,
    recolouring: Option<Recolouring>,
}

impl Rendering<'_> {
    /// As a screen shows it.
    #[inline]
    pub fn at(&self, x: usize, y: usize) -> Rgb {
        on_screen(self.expectation.exact(x, y), self.recolouring)
    }

    pub fn moments(&self, [x, y]: [usize; 2], [across, down]: [usize; 2]) -> Moments {
        Moments::of((0..across * down).map(|at| self.at(x * across + at % across, y * down + at / across)))
    }
}
