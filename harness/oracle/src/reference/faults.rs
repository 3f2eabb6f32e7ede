//! Fault models: the reference with one mistake applied.

use itertools::{Itertools, iproduct};

use chromacheck_core::frame::{CB, CR, Y};
use chromacheck_core::model::words::{Word, words};
use chromacheck_core::model::{ColourModel, Filter, Range, SamplerState};

use super::texels::Misread;
use super::ycbcr::{Input, Sampling, chroma_offset};

words! {
    /// What a wrong picture shows. Where two fit equally, the earlier is named.
    pub enum Fault as "fault" {
        NotWritten = "not-written",
        Black = "black",
        LumaOnly = "luma-only",
        NoConversion = "no-conversion",
        ChromaSwapped = "chroma-swapped",
        ChromaZero = "chroma-zero",
        WrongMatrix = "wrong-matrix",
        WrongRange = "wrong-range",
        WrongSiting = "wrong-siting",
        WrongChromaFilter = "wrong-chroma-filter",
        BitShift = "bit-shift",
        ChannelOrder = "channel-order",
        PlanePitch = "plane-pitch",
        Flipped = "flipped",
        Unexplained = "unexplained",
        // Found in a shader's own arithmetic, with no model.
        OneChannel = "one-channel",
        LostChannel = "lost-channel",
        Grey = "grey" | "gray",
        NearlyFlat = "nearly-flat",
        Undrawn = "undrawn",
        PaddingRead = "padding-read",
        ConvertedTwice = "converted-twice",
        NotANumber = "not-a-number",
        // Found in a pipeline's statistics, where nothing is drawn.
        NotConverted = "not-converted",
        // Small errors, which are tried last.
        PartialSiting = "partial-siting",
        Saturated = "saturated",
        WrongScale = "wrong-scale",
        CoarseFilter = "coarse-filter",
        // Found in a screenshot or a golden, since they happen after sampling.
        SrgbTwice = "srgb-twice",
        SrgbMissing = "srgb-missing",
    }
}

impl Fault {
    /// Whether release 0.1.0 had this name. It called any other fault, and any pair, `unexplained`.
    pub fn is_of_first_release(self) -> bool {
        self <= Self::Unexplained
    }

    /// Whether slightly wrong arithmetic of any kind, anyone's, could give this picture.
    pub fn may_be_any_slip(self) -> bool {
        matches!(
            self,
            Self::Unexplained | Self::PartialSiting | Self::Saturated | Self::WrongScale | Self::CoarseFilter
        )
    }

    /// Whether the fault is in where the frame is read, and so leaves a flat colour right.
    pub fn is_of_place(self) -> bool {
        use Fault::*;
        matches!(self, WrongSiting | WrongChromaFilter | PlanePitch | Flipped | PartialSiting | CoarseFilter)
    }
}

#[derive(Clone)]
pub struct FaultModel<'a> {
    pub fault: Fault,
    /// Another fault that is applied with the first.
    pub second: Option<Fault>,
    /// The details of the fault: which matrix, which order, which axis.
    pub particulars: String,
    pub sampling: Sampling<'a>,
}

impl FaultModel<'_> {
    pub fn shows_in_flat_colours(&self) -> bool {
        !self.second.into_iter().chain([self.fault]).any(Fault::is_of_place)
    }
}

pub(super) type Variants<'a> = Vec<(String, Sampling<'a>)>;
pub(super) type Mistake<'a> = fn(Sampling<'a>) -> Variants<'a>;

/// Every model but those of `plane-pitch`, which are many, and the slight ones.
pub fn likely_models(right: Sampling<'_>) -> Vec<FaultModel<'_>> {
    let faults = [
        (Fault::LumaOnly, luma_only(right)),
        (Fault::NoConversion, no_conversion(right)),
        (Fault::ChromaSwapped, chroma_swapped(right)),
        (Fault::ChromaZero, chroma_zero(right)),
        (Fault::WrongMatrix, wrong_matrix(right)),
        (Fault::WrongRange, wrong_range(right)),
        (Fault::WrongSiting, wrong_siting(right)),
        (Fault::WrongChromaFilter, wrong_chroma_filter(right)),
        (Fault::BitShift, bit_shift(right)),
        (Fault::ChannelOrder, channel_order(right)),
        (Fault::Flipped, flipped(right)),
    ];
    faults.into_iter().flat_map(|(fault, variants)| models(fault, variants)).collect()
}

/// One model of each fault that a driver commonly has, and every wrong matrix. A picture that can show these can show
/// the grosser ones.
pub fn telltale_models(right: Sampling<'_>) -> Vec<FaultModel<'_>> {
    let mut all = Vec::new();
    if right.state.model.has_matrix() {
        let matrices = wrong_matrix(right).into_iter().filter(|(_, sampling)| sampling.state.model.has_matrix());
        all.extend(models(Fault::WrongMatrix, matrices.collect()));
    }
    if right.state.model != ColourModel::RgbIdentity {
        all.extend(models(Fault::WrongRange, wrong_range(right)));
    }
    all.extend(models(Fault::ChromaSwapped, chroma_swapped(right)));
    if right.picture.format().halved()[0] {
        all.extend(models(Fault::WrongSiting, wrong_siting(right)).take(1));
        all.extend(models(Fault::WrongChromaFilter, wrong_chroma_filter(right)).take(1));
    }
    all
}

/// Two mistakes at once, of those that each change a different step.
pub fn pair_models<'a>(right: Sampling<'a>) -> Vec<FaultModel<'a>> {
    let faults: [(Fault, Mistake<'a>); 8] = [
        (Fault::ChromaSwapped, chroma_swapped),
        (Fault::WrongMatrix, wrong_matrix),
        (Fault::WrongRange, wrong_range),
        (Fault::WrongSiting, wrong_siting),
        (Fault::WrongChromaFilter, wrong_chroma_filter),
        (Fault::BitShift, bit_shift),
        (Fault::ChannelOrder, channel_order),
        (Fault::Flipped, flipped),
    ];
    faults.into_iter().array_combinations().flat_map(|pair| both(pair, right)).collect()
}

pub(super) fn both<'a>(pair: [(Fault, Mistake<'a>); 2], right: Sampling<'a>) -> Vec<FaultModel<'a>> {
    let [(fault, first_variants), (second, second_variants)] = pair;
    let mut pairs = Vec::new();
    for (first, sampling) in first_variants(right) {
        pairs.extend(second_variants(sampling).into_iter().map(|(other, sampling)| FaultModel {
            fault,
            second: Some(second),
            particulars: format!("{first}; {other}"),
            sampling,
        }));
    }
    pairs
}

pub(super) fn models(fault: Fault, variants: Variants<'_>) -> impl Iterator<Item = FaultModel<'_>> {
    variants.into_iter().map(move |(particulars, sampling)| FaultModel { fault, second: None, particulars, sampling })
}

fn with_state(right: Sampling<'_>, state: SamplerState) -> Sampling<'_> {
    Sampling { state, ..right }
}

/// Sampling that skips conversion, and puts these inputs straight into red, green and blue.
fn raw(right: Sampling<'_>, [red, green, blue]: [Input; 3]) -> Sampling<'_> {
    Sampling {
        inputs: [green, blue, red],
        ..with_state(right, SamplerState { model: ColourModel::RgbIdentity, ..right.state })
    }
}

fn channel_names(order: &[usize]) -> String {
    order.iter().map(|&channel| ["Y", "Cb", "Cr"][channel]).join(", ")
}

fn luma_only(right: Sampling<'_>) -> Variants<'_> {
    let (luma, zero) = (Input::Channel(Y), Input::Code(0.0));
    let neutral = Input::Code(f64::from(1u32 << (right.picture.format().bits() - 1)));
    let variants = [
        ("red: the raw luma code is in R, and G and B are zero", raw(right, [luma, zero, zero])),
        ("grey: luma was converted with neutral chroma", Sampling { inputs: [luma, neutral, neutral], ..right }),
        ("grey: the raw luma code is in R, G and B", raw(right, [luma; 3])),
        ("green: the raw luma code is in G, and R and B are zero", raw(right, [zero, luma, zero])),
        ("blue: the raw luma code is in B, and R and G are zero", raw(right, [zero, zero, luma])),
        ("the luma plane alone was converted, as if it were Cr", Sampling { inputs: [zero, zero, luma], ..right }),
    ];
    variants.map(|(particulars, sampling)| (particulars.to_owned(), sampling)).into()
}

fn no_conversion(right: Sampling<'_>) -> Variants<'_> {
    if right.state.model == ColourModel::RgbIdentity {
        return Vec::new();
    }
    let orders = [[CR, Y, CB], [CB, Y, CR], [Y, CB, CR], [Y, CR, CB]];
    let variant = |order: [usize; 3]| {
        (format!("the shader got raw ({})", channel_names(&order)), raw(right, order.map(Input::Channel)))
    };
    // A sampler that has no conversion has no chroma filter either.
    let unfiltered = with_state(right, SamplerState { chroma_filter: Filter::Nearest, ..right.state });
    let unfiltered = (
        "the shader got raw (Cr, Y, Cb), with nearest chroma".to_owned(),
        raw(unfiltered, orders[0].map(Input::Channel)),
    );
    orders.map(variant).into_iter().chain([unfiltered]).collect()
}

fn chroma_swapped(right: Sampling<'_>) -> Variants<'_> {
    let [luma, cb, cr] = right.inputs;
    vec![("Cb and Cr changed places".to_owned(), Sampling { inputs: [luma, cr, cb], ..right })]
}

fn chroma_zero(right: Sampling<'_>) -> Variants<'_> {
    let ([luma, cb, cr], zero) = (right.inputs, Input::Code(0.0));
    let variants = [("Cb and Cr", [luma, zero, zero]), ("Cr", [luma, cb, zero]), ("Cb", [luma, zero, cr])];
    variants.map(|(which, inputs)| (format!("{which} read as code 0"), Sampling { inputs, ..right })).into()
}

fn wrong_matrix(right: Sampling<'_>) -> Variants<'_> {
    let asked = right.state.model;
    let others = ColourModel::ALL.iter().filter(|&&model| model != asked && model != ColourModel::RgbIdentity);
    let variant = |&model: &ColourModel| {
        (
            format!("{} was used where {} was asked", model.title(), asked.title()),
            with_state(right, SamplerState { model, ..right.state }),
        )
    };
    others.map(variant).collect()
}

fn wrong_range(right: Sampling<'_>) -> Variants<'_> {
    let asked = right.state.range;
    let range = if asked == Range::Full { Range::Narrow } else { Range::Full };
    vec![(
        format!("{range} range was used where {asked} was asked"),
        with_state(right, SamplerState { range, ..right.state }),
    )]
}

pub(super) fn wrong_siting(right: Sampling<'_>) -> Variants<'_> {
    let asked = right.state.siting;
    let halved = right.picture.format().halved();
    let offsets =
        |axis: usize| if halved[axis] { vec![0.25, 0.0, -0.25, 0.5] } else { vec![chroma_offset(asked[axis])] };
    let describe = |axis: usize, offset: f64| {
        let used = match offset {
            0.25 => "cosited",
            0.0 => "midpoint",
            0.5 => "half a texel before cosited",
            _ => "half a texel past midpoint",
        };
        format!("{used} along {} where {} was asked", ["x", "y"][axis], asked[axis])
    };
    let variant = |chroma_offset: [f64; 2]| {
        let wrong = (0..2).filter(|&axis| chroma_offset[axis] != right.chroma_offset[axis]);
        let axes = wrong.map(|axis| describe(axis, chroma_offset[axis])).join(", and ");
        (format!("chroma was sited {axes}"), Sampling { chroma_offset, ..right })
    };
    let others =
        iproduct!(offsets(0), offsets(1)).map(<[f64; 2]>::from).filter(|offsets| *offsets != right.chroma_offset);
    let as_420 = [0.25, 0.0].into_iter().filter(|_| !halved[1]).map(|down| {
        let sampling = Sampling { halved: [true; 2], chroma_offset: [right.chroma_offset[0], down], ..right };
        ("chroma was addressed as if it were 4:2:0, so half of its rows fill the picture".to_owned(), sampling)
    });
    others
        .map(variant)
        .chain(as_420.filter(|_| right.picture.size().width.min(right.picture.size().height) > 1))
        .collect()
}

fn wrong_chroma_filter(right: Sampling<'_>) -> Variants<'_> {
    let asked = right.state.chroma_filter;
    let other = if asked == Filter::Linear { Filter::Nearest } else { Filter::Linear };
    let state = SamplerState { chroma_filter: other, ..right.state };
    let [used, reported] = if right.explicit { ["implicit", "explicit"] } else { ["explicit", "implicit"] };
    vec![
        (format!("chroma was filtered {other} where {asked} was asked"), with_state(right, state)),
        (
            format!("luma and chroma were filtered {other} where {asked} was asked"),
            with_state(right, SamplerState { filter: other, ..state }),
        ),
        (
            format!("chroma reconstruction was {used} where it must be {reported}"),
            Sampling { explicit: !right.explicit, ..right },
        ),
    ]
}

fn bit_shift(right: Sampling<'_>) -> Variants<'_> {
    let most = (right.picture.format().bits() as i32 - 2).min(8);
    let variant = |bits: i32| {
        let direction = if bits < 0 { "down" } else { "up" };
        (
            format!("the codes were shifted {direction} by {} bits", bits.abs()),
            Sampling { misread: Misread::Shift(bits), ..right },
        )
    };
    (1..=most).flat_map(|bits| [-bits, bits]).map(variant).collect()
}

fn channel_order(right: Sampling<'_>) -> Variants<'_> {
    let mut variants = Vec::new();
    let identity = matches!(right.state.model, ColourModel::RgbIdentity | ColourModel::YcbcrIdentity);
    let orders = [[1, 2, 0], [2, 0, 1], [2, 1, 0], [1, 0, 2], [0, 2, 1]];
    for outputs in orders {
        let letters: String = outputs.iter().map(|&output| ['r', 'g', 'b'][output]).collect();
        let reason = match outputs {
            [1, 2, 0] if identity => ": OpenGL's (Y, Cb, Cr) in place of Vulkan's (Cr, Y, Cb)",
            [1, 2, 0] => ", the reordering that turns Vulkan's (Cr, Y, Cb) into OpenGL's (Y, Cb, Cr)",
            [2, 0, 1] => ", the reordering that turns OpenGL's (Y, Cb, Cr) into Vulkan's (Cr, Y, Cb)",
            _ => "",
        };
        variants.push((format!("the channels came out as .{letters}{reason}"), Sampling { outputs, ..right }));
    }
    // With luma in its place, the only other order is `chroma-swapped`.
    for order in orders.into_iter().filter(|order| !identity && order[0] != Y) {
        let reason =
            if order[1] == (order[0] + 1) % 3 { ": Vulkan's (Cr, Y, Cb) and OpenGL's order were confused" } else { "" };
        let particulars = format!("the matrix took ({}) for (Y, Cb, Cr){reason}", channel_names(&order));
        variants.push((particulars, Sampling { inputs: order.map(|input| right.inputs[input]), ..right }));
    }
    variants
}

fn flipped(right: Sampling<'_>) -> Variants<'_> {
    let variants = [
        ("upside down", [false, true]),
        ("mirrored left to right", [true, false]),
        ("turned half round", [true, true]),
    ];
    variants.map(|(how, mirrored)| (format!("the picture is {how}"), Sampling { mirrored, ..right })).into()
}

/// Models of padded rows read as tightly packed, or the other way round, in all planes or in some.
pub fn pitch_models(right: Sampling<'_>) -> Vec<FaultModel<'_>> {
    let picture = right.picture;
    let tight = [Y, CB].map(|channel| picture.channel_size(channel).width);
    let planes = picture.format().planes(picture.size());
    let texel_bytes = |plane: usize| planes[plane].row_bytes as u32 / planes[plane].size.width;
    let in_proportion = |luma: u32| [luma, luma * tight[1] / tight[0]];
    let alignments = (2..=10).map(|power| 1u32 << power);
    let aligned =
        |plane: usize, bytes: u32| (planes[plane].row_bytes as u32).next_multiple_of(bytes) / texel_bytes(plane);
    let mut paddings: Vec<[u32; 2]> = alignments.clone().map(|bytes| in_proportion(aligned(0, bytes))).collect();
    paddings.extend((1..=64).chain([tight[0]]).map(|texels| in_proportion(tight[0] + texels)));
    if planes.len() > 1 {
        paddings.extend(alignments.map(|bytes| [aligned(0, bytes), aligned(1, bytes)]));
        paddings = paddings
            .into_iter()
            .flat_map(|[luma, chroma]| [[luma, chroma], [luma, tight[1]], [tight[0], chroma]])
            .collect();
    }
    let variant = |(written, read): ([u32; 2], [u32; 2])| {
        let wrong = (0..planes.len().min(2)).filter(|&plane| written[plane] != read[plane]).map(|plane| {
            let [written, read] = [written, read].map(|pitch| pitch[plane] * texel_bytes(plane));
            format!("{} rows {written} bytes apart were read {read} apart", ["luma", "chroma"][plane])
        });
        (
            { wrong }.join(", and "),
            Sampling { misread: Misread::Pitch { written, read, is_padding_zero: false }, ..right },
        )
    };
    let pitches = paddings
        .into_iter()
        .unique()
        .filter(|padded| *padded != tight)
        .flat_map(|padded| [(padded, tight), (tight, padded)]);
    models(Fault::PlanePitch, pitches.map(variant).collect()).collect()
}
