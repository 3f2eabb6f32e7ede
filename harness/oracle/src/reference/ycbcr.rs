//! One YCbCr image under one sampler: chroma reconstruction, filtering and conversion.

use std::sync::OnceLock;

use itertools::iproduct;

use chromacheck_core::frame::{CB, CR, Picture, Y};
use chromacheck_core::model::{Filter, SamplerState, Siting};

use super::accuracy::Accuracy;
use super::channels::three;
use super::conversion::{Clamps, Converter, Expansion};
use super::footprint::{Coordinate, Footprint, Tap, blend, spread};
use super::interval::{Grid, Interval};
use super::lookup::{Lookup, Rgb, RgbAnswer};
use super::shortcut::Shortcut;
use super::texels::{Misread, Texels};

/// What feeds one of the conversion's inputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Channel(usize),
    Zero,
    /// The code of chroma that has no colour.
    Neutral,
}

/// The parameters of each sampling step, exposed so that a fault model can get one of them wrong.
#[derive(Clone, Copy)]
pub struct Sampling<'a> {
    pub(super) picture: &'a Picture,
    pub(super) state: SamplerState,
    pub(super) explicit: bool,
    pub(super) misread: Misread,
    pub(super) halved: [bool; 2],
    /// Added to a halved coordinate: a quarter for cosited, nothing for midpoint.
    pub(super) chroma_offset: [f64; 2],
    /// How far that offset may differ from pixel to pixel, as a share of itself.
    pub(super) offset_spread: f64,
    pub(super) inputs: [Input; 3],
    pub(super) expansion: Option<Expansion>,
    /// Which of R, G and B comes out in each place.
    pub(super) outputs: [usize; 3],
    pub(super) mirrored: [bool; 2],
    pub(super) shortcut: Option<Shortcut>,
}

impl<'a> Sampling<'a> {
    /// `explicit` is whether the device reconstructs chroma explicitly for this format and state.
    pub fn new(picture: &'a Picture, state: SamplerState, explicit: bool) -> Self {
        Self {
            picture,
            state,
            explicit,
            misread: Misread::None,
            halved: picture.format().halved(),
            chroma_offset: state.siting.map(|siting| if siting == Siting::Cosited { 0.25 } else { 0.0 }),
            offset_spread: 0.0,
            inputs: if state.swap_chroma { [Y, CR, CB] } else { [Y, CB, CR] }.map(Input::Channel),
            expansion: None,
            outputs: [0, 1, 2],
            mirrored: [false; 2],
            shortcut: None,
        }
    }

    pub fn picture(&self) -> &'a Picture {
        self.picture
    }

    pub fn state(&self) -> SamplerState {
        self.state
    }

    /// Whether chroma is addressed as halved, along x and along y.
    pub fn halved(&self) -> [bool; 2] {
        self.halved
    }

    /// What is added to a halved coordinate: a quarter for cosited, nothing for midpoint.
    pub fn chroma_offset(&self) -> [f64; 2] {
        self.chroma_offset
    }

    /// The same, with any other mistake that it has, but with chroma sited and filtered like this.
    pub fn with_chroma(self, chroma_offset: [f64; 2], chroma_filter: Filter) -> Self {
        Self { chroma_offset, state: SamplerState { chroma_filter, ..self.state }, ..self }
    }

    /// The same, with Cb and Cr each shown this many texels of luma to the right and down.
    pub fn with_displaced_chroma(self, by: [[f64; 2]; 2]) -> Self {
        let own = by.map(|by| [0, 1].map(|axis| if self.halved[axis] { by[axis] / 2.0 } else { by[axis] }));
        Self { misread: Misread::Displaced(own), ..self }
    }

    /// The same, with zeros where a wrong pitch reads the padding of a row, which is otherwise not known.
    pub fn with_zero_padding(mut self) -> Self {
        if let Misread::Pitch { is_padding_zero, .. } = &mut self.misread {
            *is_padding_zero = true;
        }
        self
    }

    /// Whether neither Cb nor Cr feeds the conversion.
    pub fn ignores_chroma(&self) -> bool {
        self.inputs.iter().all(|input| !matches!(input, Input::Channel(CB | CR)))
    }

    /// How many bits each code is shifted down by.
    pub fn lost_bits(&self) -> i32 {
        if let Misread::Shift(bits) = self.misread { -bits } else { 0 }
    }

    pub fn has_pitch_of_chroma_alone(&self) -> bool {
        matches!(self.misread, Misread::Pitch { written, read, .. } if written[0] == read[0])
    }

    /// Whether a wrong pitch pads a row to no multiple of 16 texels of luma, or 8 of chroma, as few decoders do.
    pub fn has_unusual_pitch(&self) -> bool {
        let Misread::Pitch { written, read, .. } = self.misread else { return false };
        (0..2).any(|plane| written[plane] != read[plane] && written[plane].max(read[plane]) % (16 >> plane) != 0)
    }

    /// Whether both give the conversion the same codes at every coordinate, whatever each then makes of them.
    pub fn reads_like(&self, other: &Self) -> bool {
        let reads = |it: &Self| {
            let filters = [it.state.filter, it.state.chroma_filter];
            (it.explicit, it.misread, it.halved, it.chroma_offset, it.inputs, it.mirrored, filters)
        };
        std::ptr::eq(self.picture, other.picture) && reads(self) == reads(other)
    }

    /// What the shader gets for filtered codes, as [`super::Expectation::codes`] gives them.
    pub fn converting(self) -> impl Fn([f64; 3]) -> Rgb + Sync {
        let conversion = self.converter();
        move |codes| self.result(conversion.exact(codes, Clamps::default()))
    }

    fn converter(&self) -> Converter {
        Converter::with_expansion(self.state.model, self.state.range, self.picture.format().bits(), self.expansion)
    }

    /// The converted colour as the shader gets it.
    #[inline]
    fn result(&self, colour: Rgb) -> Rgb {
        let ordered = three(|at| colour[self.outputs[at]]);
        self.shortcut.map_or(ordered, |shortcut| three(|at| shortcut.result(ordered[at])))
    }

    /// The normalised coordinate that is sampled, and the texels of luma along this axis.
    fn along(&self, axis: usize, normalised: f64) -> (f64, u32) {
        let size = self.picture.size();
        (if self.mirrored[axis] { 1.0 - normalised } else { normalised }, [size.width, size.height][axis])
    }

    /// The exact taps of [`Self::axis`] alone, for luma and for chroma. They are far cheaper than its intervals.
    fn exact_taps(&self, axis: usize, normalised: f64) -> [Tap; 2] {
        let (normalised, texels) = self.along(axis, normalised);
        let luma = normalised * f64::from(texels);
        let (chroma, own) =
            if self.halved[axis] { (luma / 2.0 + self.chroma_offset[axis], texels / 2) } else { (luma, texels) };
        [Tap::filtering(luma, self.state.filter, texels), Tap::filtering(chroma, self.state.chroma_filter, own)]
    }

    fn axis(&self, axis: usize, normalised: f64, accuracy: Accuracy) -> Axis {
        let (normalised, texels) = self.along(axis, normalised);
        let accuracy = self.shortcut.map_or(accuracy, |shortcut| shortcut.accuracy(accuracy, texels));
        let luma = Coordinate::new(normalised, texels, accuracy);
        let chroma = |offset: f64| {
            let coordinate =
                if self.halved[axis] { luma.halved(offset).straying(offset * self.offset_spread) } else { luma };
            coordinate.footprints(self.state.chroma_filter, accuracy.sub_texel_bits)
        };
        let may_use_midpoint = self.state.chroma_filter == Filter::Nearest && self.chroma_offset != [0.0; 2];
        Axis {
            luma: luma.footprints(self.state.filter, accuracy.sub_texel_bits),
            chroma: chroma(self.chroma_offset[axis]),
            midpoint_chroma: if may_use_midpoint { chroma(0.0) } else { Vec::new() },
        }
    }

    /// Prepares for the normalised coordinates of a target's columns and rows.
    pub(super) fn over(self, coordinates: [&[f64]; 2], accuracy: Accuracy) -> YcbcrLookup<'a> {
        let format = self.picture.format();
        let bits = accuracy.result_bits(format.bits());
        let conversion = self.converter();
        let radius = conversion.gain(f64::from(1u32 << (format.bits() - bits)));
        // Without subsampling there is nothing to reconstruct, and chroma is filtered as luma is.
        let per_texel = self.explicit || self.halved == [false; 2];
        let line = |axis: usize, normalised: f64| {
            let [luma, chroma] = self.exact_taps(axis, normalised);
            Line { normalised, taps: [luma, if per_texel { luma } else { chroma }], footprints: OnceLock::new() }
        };
        YcbcrLookup {
            per_texel,
            is_plain: !self.explicit && self.misread == Misread::None && self.inputs == [Y, CB, CR].map(Input::Channel),
            texels: Texels::new(self.picture, self.misread),
            lines: [0, 1].map(|axis| coordinates[axis].iter().map(|&at| line(axis, at)).collect()),
            accuracy,
            grid: Grid::of_depth(bits),
            radius: self.outputs.map(|output| radius[output]),
            conversion,
            sampling: self,
        }
    }
}

/// One column or row of a target.
struct Line {
    normalised: f64,
    /// The exact taps, for luma and for chroma.
    taps: [Tap; 2],
    /// Computed when first needed: most fault models are refuted within a few pixels, and a screenshot needs none.
    footprints: OnceLock<Box<Axis>>,
}

/// The legal footprints of one column or row.
struct Axis {
    luma: Vec<Footprint>,
    chroma: Vec<Footprint>,
    /// With a nearest chroma filter, an implementation may take midpoint on both axes whatever was asked.
    midpoint_chroma: Vec<Footprint>,
}

/// One legal footprint along x and y, for luma and for chroma.
#[derive(Clone, Copy)]
struct Choice<'a> {
    luma: [&'a Footprint; 2],
    chroma: [&'a Footprint; 2],
}

pub(super) struct YcbcrLookup<'a> {
    sampling: Sampling<'a>,
    /// Each luma texel gets its chroma first, and all three channels are then filtered alike.
    per_texel: bool,
    /// Whether the filter sees the stored codes as they are, and in their order.
    is_plain: bool,
    texels: Texels<'a>,
    conversion: Converter,
    /// The columns and the rows.
    lines: [Vec<Line>; 2],
    accuracy: Accuracy,
    grid: Grid,
    radius: Rgb,
}

impl YcbcrLookup<'_> {
    #[inline]
    fn axis(&self, axis: usize, index: usize) -> &Axis {
        let line = &self.lines[axis][index];
        line.footprints.get_or_init(|| Box::new(self.sampling.axis(axis, line.normalised, self.accuracy)))
    }

    #[inline]
    fn first_choice(&self, x: usize, y: usize) -> Choice<'_> {
        let (column, row) = (self.axis(0, x), self.axis(1, y));
        let luma = [&column.luma[0], &row.luma[0]];
        Choice { luma, chroma: if self.per_texel { luma } else { [&column.chroma[0], &row.chroma[0]] } }
    }

    fn choices(&self, x: usize, y: usize) -> Vec<Choice<'_>> {
        let (column, row) = (self.axis(0, x), self.axis(1, y));
        let lumas = iproduct!(&column.luma, &row.luma).map(<[_; 2]>::from);
        let separate =
            iproduct!(&column.chroma, &row.chroma).chain(iproduct!(&column.midpoint_chroma, &row.midpoint_chroma));
        let separate = iproduct!(lumas.clone(), separate).map(|(luma, chroma)| Choice { luma, chroma: chroma.into() });
        let together = lumas.map(|luma| Choice { luma, chroma: luma });
        let state = &self.sampling.state;
        match (self.sampling.explicit, self.per_texel) {
            (_, false) => separate.collect(),
            // The implicit formulas can also be read as giving 4:4:4 chroma its own filter.
            (false, true) if state.filter != state.chroma_filter => together.chain(separate).collect(),
            _ => together.collect(),
        }
    }

    /// Where explicit reconstruction looks for the chroma of a luma texel.
    fn reconstruction_taps(&self, x: u32, y: u32) -> [Tap; 2] {
        let Sampling { picture, state, halved, chroma_offset, .. } = &self.sampling;
        let size = picture.channel_size(CB);
        [(0, x, size.width), (1, y, size.height)].map(|(axis, index, texels)| {
            let position = match (halved[axis], state.chroma_filter) {
                (false, _) => f64::from(index),
                (true, Filter::Nearest) => f64::from(index / 2),
                (true, Filter::Linear) => f64::from(index) / 2.0 + chroma_offset[axis] - 0.25,
            };
            Tap::at(position, texels)
        })
    }

    /// The code that the final filter sees.
    #[inline]
    fn texel(&self, channel: usize, x: u32, y: u32) -> f64 {
        if channel == Y || !self.sampling.explicit {
            return self.texels.code(channel, x, y);
        }
        let [along, down] = self.reconstruction_taps(x, y);
        blend(along, down, |x, y| self.texels.code(channel, x, y))
    }

    #[inline]
    fn inputs<T: Copy>(&self, constant: impl Fn(f64) -> T, channel: impl Fn(usize) -> T) -> [T; 3] {
        three(|at| match self.sampling.inputs[at] {
            Input::Channel(index) => channel(index),
            Input::Zero => constant(0.0),
            Input::Neutral => constant((self.top() + 1.0) / 2.0),
        })
    }

    /// `taps` are those along x and along y, each for luma and for chroma.
    #[inline(always)]
    fn blended(&self, taps: [&[Tap; 2]; 2]) -> [f64; 3] {
        let code = |channel: usize| {
            let [x, y] = [taps[0][usize::from(channel != Y)], taps[1][usize::from(channel != Y)]];
            blend(x, y, |x, y| self.texel(channel, x, y))
        };
        // With the channels as constants, the usual case needs no call and no branch for each.
        if self.is_plain {
            let (luma, chroma) = ([taps[0][0], taps[1][0]], [taps[0][1], taps[1][1]]);
            let stored = |channel| move |x, y| self.texels.stored(channel, x, y).into();
            return [
                blend(luma[0], luma[1], stored(Y)),
                blend(chroma[0], chroma[1], stored(CB)),
                blend(chroma[0], chroma[1], stored(CR)),
            ];
        }
        self.inputs(|code| code, code)
    }

    fn codes(&self, Choice { luma, chroma }: Choice) -> [f64; 3] {
        self.blended([&[luma[0].exact, chroma[0].exact], &[luma[1].exact, chroma[1].exact]])
    }

    #[inline(always)]
    fn exact_codes(&self, x: usize, y: usize) -> [f64; 3] {
        self.blended([&self.lines[0][x].taps, &self.lines[1][y].taps])
    }

    /// Explicit reconstruction converts, and so clamps, each texel before the filter blends them.
    fn converts_before_blending(&self, choice: Choice) -> bool {
        self.sampling.explicit && choice.luma.iter().any(|axis| axis.exact.weight != 0.0)
    }

    fn clamps(&self, choice: Choice, codes: [f64; 3]) -> impl Iterator<Item = Clamps> {
        self.conversion.clamps((!self.converts_before_blending(choice)).then_some(codes))
    }

    fn clamps_before_blending(&self, choice: Choice, clamps: Clamps) -> bool {
        clamps != Clamps::default() && self.converts_before_blending(choice)
    }

    fn colour(&self, choice: Choice, codes: [f64; 3], clamps: Clamps) -> Rgb {
        if !self.clamps_before_blending(choice, clamps) {
            return self.conversion.exact(codes, clamps);
        }
        let converted =
            |x, y| self.conversion.exact(self.inputs(|code| code, |channel| self.texel(channel, x, y)), clamps);
        [0, 1, 2].map(|output| blend(choice.luma[0].exact, choice.luma[1].exact, |x, y| converted(x, y)[output]))
    }

    fn top(&self) -> f64 {
        f64::from((1u32 << self.sampling.picture.format().bits()) - 1)
    }

    fn rounded_code(&self, code: f64) -> Interval {
        let mut value = self.grid.round(Interval::at(code / self.top()));
        // The Khronos suite allows a 10-bit texel this extra error.
        if self.sampling.picture.format().bits() == 10 {
            value.low -= value.width() / 2.0;
            value.high += value.width() / 2.0;
        }
        value
    }

    fn rounded_blend(&self, x: Tap, y: Tap, texel: impl Fn(u32, u32) -> Interval) -> Interval {
        let round = |value| self.grid.round(value);
        iproduct!(y.terms(), x.terms()).fold(Interval::at(0.0), |sum, ((row, down), (column, along))| {
            let weight = round(round(Interval::at(along)) * round(Interval::at(down)));
            round(sum + round(texel(column, row) * weight))
        })
    }

    fn rounded_texel(&self, channel: usize, x: u32, y: u32) -> Interval {
        let stored = |x, y| self.rounded_code(self.texels.code(channel, x, y));
        if channel == Y || !self.sampling.explicit {
            return stored(x, y);
        }
        let [along, down] = self.reconstruction_taps(x, y);
        self.rounded_blend(along, down, stored)
    }

    /// A filtered channel, normalised: wherever the weights may fall, plus whatever rounding may add.
    fn filtered(&self, channel: usize, [x, y]: [&Footprint; 2]) -> Interval {
        let exact = |x, y| self.texel(channel, x, y) / self.top();
        let rounding = iproduct!(&x.snapped, &y.snapped)
            .map(|(&x, &y)| self.rounded_blend(x, y, |x, y| self.rounded_texel(channel, x, y)) - blend(x, y, exact));
        spread(x, y, exact) + Interval::hull_of(rounding)
    }

    /// One for each set of clamps. `filtered` bounds a channel over its footprints.
    fn answers_of(
        &self,
        choice: Choice,
        filtered: impl Fn(usize, [&Footprint; 2]) -> Interval,
    ) -> impl Iterator<Item = RgbAnswer> {
        let codes = self.codes(choice);
        let filtered = |channel| filtered(channel, if channel == Y { choice.luma } else { choice.chroma });
        let values = self.inputs(|code| self.rounded_code(code), filtered);
        self.clamps(choice, codes).map(move |clamps| {
            let exact = self.colour(choice, codes, clamps);
            let (bounded, centre) = match self.clamps_before_blending(choice, clamps) {
                true => (Clamps::default(), self.conversion.exact(codes, Clamps::default())),
                false => (clamps, exact),
            };
            let bounds = self.conversion.bounds(values, bounded, self.grid);
            let bounds = three(|output| bounds[output] - (centre[output] - exact[output]));
            let (low, high) =
                (self.sampling.result(bounds.map(|it| it.low)), self.sampling.result(bounds.map(|it| it.high)));
            let bounds = three(|output| Interval { low: low[output], high: high[output] });
            RgbAnswer { exact: self.sampling.result(exact), bounds }
        })
    }
}

impl Lookup for YcbcrLookup<'_> {
    #[inline]
    fn exact(&self, x: usize, y: usize) -> Rgb {
        self.sampling.result(self.conversion.exact(self.exact_codes(x, y), Clamps::default()))
    }

    fn radius(&self) -> Rgb {
        self.radius
    }

    fn exact_answers(&self, x: usize, y: usize, visit: &mut dyn FnMut(Rgb) -> bool) {
        let mut each_clamp = |choice| {
            let codes = self.codes(choice);
            self.clamps(choice, codes).all(|clamps| visit(self.sampling.result(self.colour(choice, codes, clamps))))
        };
        let _finished = each_clamp(self.first_choice(x, y)) && self.choices(x, y).into_iter().skip(1).all(each_clamp);
    }

    fn answers(&self, x: usize, y: usize) -> Vec<RgbAnswer> {
        let of_choice = |choice| self.answers_of(choice, |channel, footprints| self.filtered(channel, footprints));
        self.choices(x, y).into_iter().flat_map(of_choice).collect()
    }

    /// A driver's coarse weights move a value most, and the filter's own rounding takes longest to bound.
    fn is_quickly_permitted(&self, x: usize, y: usize, permits: &dyn Fn(RgbAnswer) -> bool) -> bool {
        // The full interval is a sum that may come out a last place short of this one.
        const MARGIN: f64 = 1e-12;
        let weighted = |channel, [x, y]: [&Footprint; 2]| {
            let codes = spread(x, y, |x, y| self.texel(channel, x, y));
            let (low, high) = (codes.low / self.top(), codes.high / self.top());
            let margin = MARGIN.min((high - low) / 2.0);
            Interval { low: low + margin, high: high - margin }
        };
        self.answers_of(self.first_choice(x, y), weighted).any(permits)
    }

    fn codes(&self, x: usize, y: usize) -> Option<[f64; 3]> {
        Some(self.exact_codes(x, y))
    }
}
