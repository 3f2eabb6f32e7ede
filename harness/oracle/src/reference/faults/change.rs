//! The steps from a frame to the display that a mistake can change.

use std::fmt;
use std::sync::Arc;

use chromacheck_core::model::{ColourModel, Filter, Range};

use crate::curve::Curve;
use crate::reference::conversion::{Clamps, Converter, Expansion};
use crate::reference::shortcut::Shortcut;
use crate::reference::texels::Misread;
use crate::reference::ycbcr::{Input, Sampling};

/// Writes a mistake's particulars, when they are to be shown.
pub(super) type Words = Arc<dyn Fn(&mut fmt::Formatter) -> fmt::Result + Send + Sync>;
/// One way to have a fault.
pub(super) type Variant = (Change, Words);

/// What a mistake does, with its parameters.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Misread(Misread),
    /// Along x and along y.
    Mirror([bool; 2]),
    /// The chroma offset along each axis on which it is wrong.
    Siting([Option<f64>; 2]),
    /// Chroma is addressed as 4:2:0, with this offset along y.
    As420(f64),
    /// A share of the chroma offset, and how far that share varies from pixel to pixel.
    PartOfOffset(f64, f64),
    ChromaFilter(Filter),
    BothFilters(Filter),
    /// Whether chroma is reconstructed explicitly.
    Explicit(bool),
    Shortcut(Shortcut),
    /// What the conversion gets as Y, Cb and Cr, out of what it should have got.
    Inputs([Input; 3]),
    /// No conversion: these go straight to red, green and blue, perhaps with another chroma filter.
    Raw([Input; 3], Option<Filter>),
    Range(Range),
    Expansion(Expansion),
    /// The model that was used, and the one that was asked.
    Model(ColourModel, ColourModel),
    /// Which of red, green and blue comes out in each place.
    Outputs([usize; 3]),
    /// Leaves the sampling right, and changes its result.
    Recolour(Recolouring),
}

impl Change {
    pub(super) fn apply(self, mut sampling: Sampling) -> Sampling {
        let (state, offsets, inputs) = (&mut sampling.state, &mut sampling.chroma_offset, &mut sampling.inputs);
        match self {
            Self::Misread(misread) => sampling.misread = misread,
            Self::Mirror(mirrored) => sampling.mirrored = mirrored,
            Self::Siting(wrong) => *offsets = [0, 1].map(|axis| wrong[axis].unwrap_or(offsets[axis])),
            Self::As420(down) => (sampling.halved, offsets[1]) = ([true; 2], down),
            Self::PartOfOffset(share, by) => (*offsets, sampling.offset_spread) = (offsets.map(|it| it * share), by),
            Self::ChromaFilter(filter) => state.chroma_filter = filter,
            Self::BothFilters(filter) => (state.filter, state.chroma_filter) = (filter, filter),
            Self::Explicit(explicit) => sampling.explicit = explicit,
            Self::Shortcut(shortcut) => sampling.shortcut = Some(shortcut),
            Self::Inputs(taken) => *inputs = taken.map(|it| if let Input::Channel(at) = it { inputs[at] } else { it }),
            Self::Raw([red, green, blue], filter) => {
                (*inputs, state.model) = ([green, blue, red], ColourModel::RgbIdentity);
                state.chroma_filter = filter.unwrap_or(state.chroma_filter);
            }
            Self::Range(range) => state.range = range,
            Self::Expansion(expansion) => sampling.expansion = Some(expansion),
            Self::Model(used, _) => state.model = used,
            Self::Outputs(outputs) => sampling.outputs = outputs,
            Self::Recolour(_) => {}
        }
        sampling
    }
}

/// What happens to a colour after it is sampled.
#[derive(Clone, Copy, PartialEq)]
pub enum Recolouring {
    /// The channel that each of red, green and blue shows. `None` is zero.
    Channels([Option<usize>; 3]),
    /// Another conversion, which takes these channels for Y, Cb and Cr.
    Convert([usize; 3], ColourModel, Range),
    Encode(Curve),
    Decode(Curve),
    /// The colour keeps this share of itself, and takes the rest from the other.
    Blend(f64, [f64; 3]),
}

impl Recolouring {
    #[inline]
    pub fn apply(self, colour: [f64; 3]) -> [f64; 3] {
        match self {
            Self::Channels(shown) => shown.map(|channel| channel.map_or(0.0, |channel| colour[channel])),
            Self::Convert(order, model, range) => {
                Converter::new(model, range, 8).exact(order.map(|channel| 255.0 * colour[channel]), Clamps::default())
            }
            Self::Encode(curve) => colour.map(|light| curve.encode(light)),
            Self::Decode(curve) => colour.map(|signal| curve.decode(signal)),
            Self::Blend(alpha, behind) => {
                [0, 1, 2].map(|at| alpha * colour[at].clamp(0.0, 1.0) + (1.0 - alpha) * behind[at])
            }
        }
    }
}
