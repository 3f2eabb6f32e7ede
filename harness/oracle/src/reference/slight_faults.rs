//! Models of small errors that real drivers make. Each is near the truth, so it is tried only when no other fits.

use chromacheck_core::model::{ColourModel, Filter};

use super::accuracy::Accuracy;
use super::faults::{Fault, FaultModel, Mistake, Variants, both, models, wrong_siting};
use super::shortcut::{COORDINATE_BITS, Shortcut};
use super::ycbcr::Sampling;

fn shortcuts<'a>() -> impl Iterator<Item = (Fault, Mistake<'a>)> {
    let all: [(Fault, Mistake<'a>); 3] =
        [(Fault::Saturated, saturated), (Fault::WrongScale, wrong_scale), (Fault::CoarseFilter, coarse_filter)];
    all.into_iter()
}

pub fn slight_models(right: Sampling<'_>) -> Vec<FaultModel<'_>> {
    let shortcuts = shortcuts().flat_map(|(fault, variants)| models(fault, variants(right)));
    models(Fault::PartialSiting, partial_siting(right)).chain(shortcuts).collect()
}

/// A sampler's shortcut stays with it when it misplaces chroma too.
pub fn slight_pair_models(right: Sampling<'_>) -> Vec<FaultModel<'_>> {
    shortcuts().flat_map(|shortcut| both([(Fault::WrongSiting, wrong_siting), shortcut], right)).collect()
}

fn partial_siting(right: Sampling<'_>) -> Variants<'_> {
    let is_offset = (0..2).any(|axis| right.halved[axis] && right.chroma_offset[axis] != 0.0);
    let variant = |divisor: f64| {
        let particulars =
            format!("chroma got 1/{divisor} of its cosited offset, as when a projective sample divides the offset too");
        (particulars, Sampling { chroma_offset: right.chroma_offset.map(|offset| offset / divisor), ..right })
    };
    // From none of the offset to three quarters, so that rightly sited chroma refutes it.
    let varying = (
        "chroma got a varying part of its cosited offset, as when a projective sample divides the offset too"
            .to_owned(),
        Sampling { offset_spread: 1.0, chroma_offset: right.chroma_offset.map(|offset| offset * 0.375), ..right },
    );
    [2.0, 3.0, 4.0, 8.0].into_iter().map(variant).chain([varying]).filter(|_| is_offset).collect()
}

fn taking<'a>(shortcut: Shortcut, particulars: String, is_possible: bool, right: Sampling<'a>) -> Variants<'a> {
    is_possible.then_some((particulars, Sampling { shortcut: Some(shortcut), ..right })).into_iter().collect()
}

fn saturated(right: Sampling<'_>) -> Variants<'_> {
    taking(Shortcut::Saturates, "results stop at -1 and 1".to_owned(), right.state.model.has_matrix(), right)
}

fn wrong_scale(right: Sampling<'_>) -> Variants<'_> {
    let bits = right.picture.format().bits();
    let particulars = format!("codes were truncated, and divided by {} in place of {}", 1 << bits, (1 << bits) - 1);
    taking(Shortcut::ShiftsCodes(bits), particulars, right.state.model == ColourModel::RgbIdentity, right)
}

fn coarse_filter(right: Sampling<'_>) -> Variants<'_> {
    let (size, usual) = (right.picture.size(), Accuracy::default());
    let bits = Shortcut::FixedPointCoordinates.accuracy(usual, size.width.max(size.height)).sub_texel_bits;
    let particulars =
        format!("filter weights have about {bits} bits, as when coordinates are {COORDINATE_BITS}-bit fractions");
    let is_possible =
        bits < usual.sub_texel_bits && [right.state.filter, right.state.chroma_filter].contains(&Filter::Linear);
    taking(Shortcut::FixedPointCoordinates, particulars, is_possible, right)
}
