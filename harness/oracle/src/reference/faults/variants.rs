//! The mistakes that give each fault. Each function lists them for one sampling, with the words for each.

use std::sync::Arc;

use itertools::{Itertools, iproduct};

use chromacheck_core::frame::{CB, CR, Y};
use chromacheck_core::model::words::Word;
use chromacheck_core::model::{ColourModel, Filter, Range};

use super::change::{Change, Recolouring, Variant};
use crate::curve::Curve;
use crate::reference::accuracy::Accuracy;
use crate::reference::channels::RGB_NAMES;
use crate::reference::conversion::Expansion;
use crate::reference::shortcut::{COORDINATE_BITS, Shortcut};
use crate::reference::texels::Misread;
use crate::reference::ycbcr::Input::{Channel, Neutral, Zero};
use crate::reference::ycbcr::Sampling;

/// A change, and the arguments of `write!` that describe it.
macro_rules! variant {
    ($change:expr, $($words:tt)+) => {{
        let variant: Variant = ($change, Arc::new(move |f| write!(f, $($words)+)));
        variant
    }};
}

fn plane_names(order: [usize; 3]) -> String {
    order.map(|channel| ["Y", "Cb", "Cr"][channel]).join(", ")
}

fn other_range(asked: Range) -> Range {
    if asked == Range::Full { Range::Narrow } else { Range::Full }
}

pub fn luma_only(_: Sampling) -> Vec<Variant> {
    let luma = Channel(Y);
    vec![
        variant!(Change::Raw([luma, Zero, Zero], None), "red: the raw luma code is in R, and G and B are zero"),
        variant!(Change::Inputs([luma, Neutral, Neutral]), "grey: luma was converted with neutral chroma"),
        variant!(Change::Raw([luma; 3], None), "grey: the raw luma code is in R, G and B"),
        variant!(Change::Raw([Zero, luma, Zero], None), "green: the raw luma code is in G, and R and B are zero"),
        variant!(Change::Raw([Zero, Zero, luma], None), "blue: the raw luma code is in B, and R and G are zero"),
        variant!(Change::Inputs([Zero, Zero, luma]), "the luma plane alone was converted, as if it were Cr"),
    ]
}

pub fn no_conversion(right: Sampling) -> Vec<Variant> {
    let raw = |order: [usize; 3], filter, how: &'static str| {
        variant!(Change::Raw(order.map(Channel), filter), "the shader got raw ({}){how}", plane_names(order))
    };
    let filtered = [[CR, Y, CB], [CB, Y, CR], [Y, CB, CR], [Y, CR, CB]].map(|order| raw(order, None, ""));
    // A sampler that has no conversion has no chroma filter either.
    let unfiltered = raw([CR, Y, CB], Some(Filter::Nearest), ", with nearest chroma");
    filtered.into_iter().chain([unfiltered]).filter(|_| right.state.model != ColourModel::RgbIdentity).collect()
}

pub fn chroma_swapped(_: Sampling) -> Vec<Variant> {
    vec![variant!(Change::Inputs([Y, CR, CB].map(Channel)), "Cb and Cr changed places")]
}

pub fn chroma_zero(_: Sampling) -> Vec<Variant> {
    let zeroed = [("Cb and Cr", Zero, Zero), ("Cr", Channel(CB), Zero), ("Cb", Zero, Channel(CR))];
    zeroed.map(|(which, cb, cr)| variant!(Change::Inputs([Channel(Y), cb, cr]), "{which} read as code 0")).into()
}

pub fn wrong_matrix(right: Sampling) -> Vec<Variant> {
    let asked = right.state.model;
    let variant =
        |used| variant!(Change::Model(used, asked), "{} was used where {} was asked", used.title(), asked.title());
    ColourModel::ALL.iter().copied().filter(|&it| it != asked && it != ColourModel::RgbIdentity).map(variant).collect()
}

pub fn wrong_range(right: Sampling) -> Vec<Variant> {
    let (used, asked) = (other_range(right.state.range), right.state.range);
    vec![variant!(Change::Range(used), "{used} range was used where {asked} was asked")]
}

pub fn wrong_expansion(right: Sampling) -> Vec<Variant> {
    let (used, asked) = (other_range(right.state.range), right.state.range);
    let expansion = |range| Expansion::new(right.state.model, range, right.picture.format().bits());
    let ([luma, chroma], [other_luma, other_chroma]) = (expansion(asked).0, expansion(used).0);
    let change = |luma, chroma| Change::Expansion(Expansion([luma, chroma]));
    let mut all = vec![
        variant!(change(other_luma, chroma), "{used} range was used for luma where {asked} was asked"),
        variant!(change(luma, other_chroma), "{used} range was used for chroma where {asked} was asked"),
    ];
    if asked == Range::Narrow {
        // Expanding R, G and B again moves luma's black up, and stretches luma and chroma alike.
        let ((black, span), shrunk) = (luma, 219.0 / 255.0);
        let twice = change((black + span * 16.0 / 255.0, span * shrunk), (chroma.0, chroma.1 * shrunk));
        all.push(variant!(twice, "narrow range was expanded twice"));
        all.push(variant!(change((0.0, span), chroma), "black's code was not subtracted from luma"));
        all.push(variant!(change((black, span / shrunk), chroma), "luma was not stretched to full range"));
    }
    all.push(variant!(change(luma, (0.0, chroma.1)), "the neutral code was not subtracted from chroma"));
    all.into_iter().filter(|_| right.state.model != ColourModel::RgbIdentity).collect()
}

/// A scaler has stretched the codes to full range, and the tag still says narrow.
pub fn stretched_codes(right: Sampling) -> Vec<Variant> {
    let expansion = |range| Expansion::new(right.state.model, range, right.picture.format().bits()).0;
    let (narrow, full) = (expansion(Range::Narrow), expansion(Range::Full));
    let twice = [0, 1].map(|plane| {
        let ((zero, span), (full_zero, full_span)) = (narrow[plane], full[plane]);
        (zero + (zero - full_zero) * span / full_span, span * span / full_span)
    });
    let applies = right.state.range == Range::Narrow && right.state.model.has_matrix();
    Vec::from_iter(applies.then(|| variant!(Change::Expansion(Expansion(twice)), "narrow range was expanded twice")))
}

pub fn wrong_siting(right: Sampling) -> Vec<Variant> {
    let (asked, size, halved) = (right.state.siting, right.picture.size(), right.picture.format().halved());
    let offsets = |axis: usize| {
        let all = if halved[axis] { vec![0.25, 0.0, -0.25, 0.5] } else { vec![right.chroma_offset[axis]] };
        all.into_iter().map(move |offset| (offset != right.chroma_offset[axis]).then_some(offset))
    };
    let describe = move |axis: usize, offset: f64| {
        let used = match offset {
            0.25 => "cosited",
            0.0 => "midpoint",
            0.5 => "half a texel before cosited",
            _ => "half a texel past midpoint",
        };
        format!("{used} along {} where {} was asked", ["x", "y"][axis], asked[axis])
    };
    let misplaced = iproduct!(offsets(0), offsets(1)).map(<[_; 2]>::from).filter(|it| *it != [None; 2]).map(|wrong| {
        let axes = move || (0..2).filter_map(|axis| Some(describe(axis, wrong[axis]?))).join(", and ");
        variant!(Change::Siting(wrong), "chroma was sited {}", axes())
    });
    let as_420 = [0.25, 0.0].into_iter().filter(|_| !halved[1] && size.width.min(size.height) > 1).map(|down| {
        variant!(Change::As420(down), "chroma was addressed as if it were 4:2:0, so half of its rows fill the picture")
    });
    misplaced.chain(as_420).collect()
}

pub fn wrong_chroma_filter(right: Sampling) -> Vec<Variant> {
    let asked = right.state.chroma_filter;
    let other = if asked == Filter::Linear { Filter::Nearest } else { Filter::Linear };
    let [used, due] = if right.explicit { ["implicit", "explicit"] } else { ["explicit", "implicit"] };
    vec![
        variant!(Change::ChromaFilter(other), "chroma was filtered {other} where {asked} was asked"),
        variant!(Change::BothFilters(other), "luma and chroma were filtered {other} where {asked} was asked"),
        variant!(Change::Explicit(!right.explicit), "chroma reconstruction was {used} where it must be {due}"),
    ]
}

fn shifted(change: Change, bits: i32) -> Variant {
    variant!(change, "the codes were shifted {} by {} bits", if bits < 0 { "down" } else { "up" }, bits.abs())
}

pub fn bit_shift(right: Sampling) -> Vec<Variant> {
    let most = (right.picture.format().bits() as i32 - 2).min(8);
    (1..=most).flat_map(|bits| [-bits, bits]).map(|bits| shifted(Change::Misread(Misread::Shift(bits)), bits)).collect()
}

/// A shift in a shader multiplies floats, which neither wrap nor truncate as codes do.
pub fn scaled_codes(right: Sampling) -> Vec<Variant> {
    let Expansion(parts) = Expansion::new(right.state.model, right.state.range, right.picture.format().bits());
    let scaled = |factor: f64| Expansion(parts.map(|(offset, span)| (offset / factor, span / factor)));
    [2, -2, 4, -4, 6, -6, 8, -8].map(|bits| shifted(Change::Expansion(scaled(2f64.powi(bits))), bits)).into()
}

pub fn channel_order(right: Sampling) -> Vec<Variant> {
    let identity = !right.state.model.has_matrix();
    let orders = [[1, 2, 0], [2, 0, 1], [2, 1, 0], [1, 0, 2], [0, 2, 1]];
    let after = orders.map(|order| {
        let reason = match order {
            [1, 2, 0] if identity => ": OpenGL's (Y, Cb, Cr) in place of Vulkan's (Cr, Y, Cb)",
            [1, 2, 0] => ", the reordering that turns Vulkan's (Cr, Y, Cb) into OpenGL's (Y, Cb, Cr)",
            [2, 0, 1] => ", the reordering that turns OpenGL's (Y, Cb, Cr) into Vulkan's (Cr, Y, Cb)",
            _ => "",
        };
        let [a, b, c] = order.map(|output| ['r', 'g', 'b'][output]);
        variant!(Change::Outputs(order), "the channels came out as .{a}{b}{c}{reason}")
    });
    // With luma in its place, the only other order is `chroma-swapped`.
    let before = orders.into_iter().filter(|order| !identity && order[0] != Y).map(|order| {
        let is_rotated = order[1] == (order[0] + 1) % 3;
        let reason = if is_rotated { ": Vulkan's (Cr, Y, Cb) and OpenGL's order were confused" } else { "" };
        variant!(Change::Inputs(order.map(Channel)), "the matrix took ({}) for (Y, Cb, Cr){reason}", plane_names(order))
    });
    after.into_iter().chain(before).collect()
}

/// Padded rows that are read as tightly packed, or the other way round, in all planes or in some.
pub fn plane_pitch(Sampling { picture, .. }: Sampling) -> Vec<Variant> {
    let tight = [Y, CB].map(|channel| picture.channel_size(channel).width);
    let planes = picture.format().planes(picture.size());
    let texel_bytes = [0, 1].map(|plane| planes.get(plane).map(|it| it.row_bytes as u32 / it.size.width));
    let in_proportion = |luma: u32| [luma, luma * tight[1] / tight[0]];
    let alignments = (2..=10).map(|power| 1u32 << power);
    let aligned =
        |plane: usize, bytes| Some((planes.get(plane)?.row_bytes as u32).next_multiple_of(bytes) / texel_bytes[plane]?);
    let widths = alignments.clone().filter_map(|bytes| aligned(0, bytes));
    let widths = widths.chain((1..=64).chain([tight[0]]).map(|texels| tight[0] + texels));
    let each_aligned = alignments.filter_map(|bytes| Some([aligned(0, bytes)?, aligned(1, bytes)?]));
    let paddings = widths.map(in_proportion).chain(each_aligned).flat_map(|[luma, chroma]| {
        [[luma, chroma], [luma, tight[1]], [tight[0], chroma]].into_iter().take(if planes.len() > 1 { 3 } else { 1 })
    });
    let variant = |(written, read): ([u32; 2], [u32; 2])| {
        let describe = move |plane: usize| {
            let bytes = texel_bytes[plane].filter(|_| written[plane] != read[plane])?;
            let [written, read] = [written, read].map(|pitch| pitch[plane] * bytes);
            Some(format!("{} rows {written} bytes apart were read {read} apart", ["luma", "chroma"][plane]))
        };
        let change = Change::Misread(Misread::Pitch { written, read, is_padding_zero: false });
        variant!(change, "{}", (0..2).filter_map(describe).format(", and "))
    };
    paddings.unique().filter(|it| *it != tight).flat_map(|it| [(it, tight), (tight, it)]).map(variant).collect()
}

pub fn flipped(_: Sampling) -> Vec<Variant> {
    vec![
        variant!(Change::Mirror([false, true]), "the picture is upside down"),
        variant!(Change::Mirror([true, false]), "the picture is mirrored left to right"),
        variant!(Change::Mirror([true, true]), "the picture is turned half round"),
    ]
}

pub fn partial_siting(right: Sampling) -> Vec<Variant> {
    const CAUSE: &str = "of its cosited offset, as when a projective sample divides the offset too";
    let is_offset = (0..2).any(|axis| right.halved[axis] && right.chroma_offset[axis] != 0.0);
    let fixed =
        [2.0, 3.0, 4.0, 8.0].map(|by| variant!(Change::PartOfOffset(1.0 / by, 0.0), "chroma got 1/{by} {CAUSE}"));
    // It spans from none of the offset to three quarters, so that rightly sited chroma refutes it.
    let varying = variant!(Change::PartOfOffset(0.375, 1.0), "chroma got a varying part {CAUSE}");
    fixed.into_iter().chain([varying]).filter(|_| is_offset).collect()
}

pub fn saturated(right: Sampling) -> Vec<Variant> {
    let variant = variant!(Change::Shortcut(Shortcut::Saturates), "results stop at -1 and 1");
    Vec::from_iter(right.state.model.has_matrix().then_some(variant))
}

pub fn wrong_scale(right: Sampling) -> Vec<Variant> {
    let bits = right.picture.format().bits();
    let (change, codes) = (Change::Shortcut(Shortcut::ShiftsCodes(bits)), 1 << bits);
    let variant = variant!(change, "codes were truncated, and divided by {codes} in place of {}", codes - 1);
    Vec::from_iter((right.state.model == ColourModel::RgbIdentity).then_some(variant))
}

pub fn coarse_filter(Sampling { picture, state, .. }: Sampling) -> Vec<Variant> {
    let (size, usual, shortcut) = (picture.size(), Accuracy::default(), Shortcut::FixedPointCoordinates);
    let bits = shortcut.accuracy(usual, size.width.max(size.height)).sub_texel_bits;
    let shows = bits < usual.sub_texel_bits && [state.filter, state.chroma_filter].contains(&Filter::Linear);
    Vec::from_iter(shows.then_some(variant!(
        Change::Shortcut(shortcut),
        "filter weights have about {bits} bits, as when coordinates are {COORDINATE_BITS}-bit fractions"
    )))
}

/// The output shows `channel(place)` in each place.
fn showing(channel: impl Fn(usize) -> Option<usize>) -> Change {
    Change::Recolour(Recolouring::Channels([0, 1, 2].map(channel)))
}

pub fn one_channel(_: Sampling) -> Vec<Variant> {
    let variant = |((only, name), is_grey): ((usize, &'static str), bool)| {
        let change = showing(|place| (is_grey || place == only).then_some(only));
        variant!(change, "the {name} channel alone is shown{}", if is_grey { ", as grey" } else { "" })
    };
    iproduct!(RGB_NAMES.into_iter().enumerate(), [false, true]).map(variant).collect()
}

pub fn lost_channel(_: Sampling) -> Vec<Variant> {
    let without = |lost| showing(|place| (place != lost).then_some(place));
    [0, 1, 2].map(|lost| variant!(without(lost), "the {} channel is zero", RGB_NAMES[lost])).into()
}

pub fn converted_twice(_: Sampling) -> Vec<Variant> {
    let variant = |(order, model, &range): ([usize; 3], ColourModel, &Range)| {
        let (change, luma) = (Change::Recolour(Recolouring::Convert(order, model, range)), RGB_NAMES[order[0]]);
        variant!(change, "RGB was converted again as {} in {range} range, taking {luma} for luma", model.title())
    };
    iproduct!([[0, 1, 2], [1, 2, 0]], ColourModel::WITH_MATRIX, Range::ALL).map(variant).collect()
}

pub fn srgb_twice(_: Sampling) -> Vec<Variant> {
    let change = Change::Recolour(Recolouring::Encode(Curve::Srgb));
    vec![variant!(change, "colours that were already encoded were encoded as sRGB again")]
}

pub fn srgb_missing(_: Sampling) -> Vec<Variant> {
    let change = Change::Recolour(Recolouring::Decode(Curve::Srgb));
    vec![variant!(change, "colours were decoded from sRGB to linear light, and not encoded again")]
}

/// For a narrow stream this is the picture of full range, which [`wrong_range`] has.
pub fn squeezed_output(right: Sampling) -> Vec<Variant> {
    let change = Change::Recolour(Recolouring::Blend(219.0 / 255.0, [16.0 / 36.0; 3]));
    let variant = variant!(change, "RGB was squeezed into narrow range, from 16 to 235");
    Vec::from_iter((right.state.range == Range::Full).then_some(variant))
}

pub fn blended(alpha: f64, behind: [f64; 3]) -> Variant {
    let [r, g, b] = behind.map(|value| (255.0 * value).round() as u8);
    let change = Change::Recolour(Recolouring::Blend(alpha, behind));
    variant!(change, "the video has an alpha of {alpha:.2}, over about #{r:02x}{g:02x}{b:02x}")
}

pub fn empty_frame(_: Sampling) -> Vec<Variant> {
    vec![variant!(Change::Inputs([Zero; 3]), "every plane is zero")]
}

pub fn plane_layout(_: Sampling) -> Vec<Variant> {
    let rows = [
        (true, false, "planar chroma was read as interleaved, as I420 is when taken for NV12"),
        (true, true, "planar chroma was read as interleaved with Cb and Cr exchanged, as I420 is when taken for NV21"),
        (false, false, "interleaved chroma was read as planar, as NV12 is when taken for I420"),
        (false, true, "interleaved chroma was read as planar with Cb and Cr exchanged, as NV12 is when taken for YV12"),
    ];
    let variant = |(is_read_as_pairs, is_swapped, words): (bool, bool, &'static str)| {
        variant!(Change::Misread(Misread::Layout { is_read_as_pairs, is_swapped }), "{words}")
    };
    rows.map(variant).into()
}

/// A decoder pads a frame's height to a multiple of 16 to 128, and only the writer or only the reader knows.
pub fn plane_offset(Sampling { picture, halved, .. }: Sampling) -> Vec<Variant> {
    let rows = picture.size().height;
    let padded = [16, 32, 64, 128].map(|step| rows.next_multiple_of(step)).into_iter().chain([rows + 16]).unique();
    let heights = padded.filter(|&padded| padded != rows && halved == [true; 2]);
    let ways = heights.flat_map(|padded| [(padded, rows, false), (padded, rows, true), (rows, padded, false)]);
    let variant = |((written, read, repeats_edge), is_planar)| {
        let planes = if is_planar { "three" } else { "two" };
        let change = Change::Misread(Misread::Offset { written, read, is_planar, repeats_edge });
        variant!(change, "a frame of {written} rows in {planes} planes was read as if it had {read}")
    };
    iproduct!(ways, [false, true]).map(variant).collect()
}

pub fn srgb_planes(_: Sampling) -> Vec<Variant> {
    let which = [([true, true], "the planes were"), ([true, false], "luma was"), ([false, true], "chroma was")];
    let variant = |((planes, name), is_encoded): (([bool; 2], &'static str), bool)| {
        let how = if is_encoded { "encoded as" } else { "decoded from" };
        variant!(Change::Misread(Misread::Srgb { is_encoded, planes }), "{name} {how} sRGB before the matrix")
    };
    iproduct!(which, [false, true]).map(variant).collect()
}
