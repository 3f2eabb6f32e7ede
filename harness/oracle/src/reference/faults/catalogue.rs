//! One entry for each fault: its name, what it means, who can see it, and the mistakes that model it.

use chromacheck_core::model::words::words;

use super::change::Variant;
use super::variants::*;
use crate::reference::ycbcr::Sampling;

/// A way of looking at a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Judge {
    /// Holds each pixel of a render to the specification's intervals, as `run` does.
    Render,
    /// Feeds a shader known flat colours, as `check` and `watch` do. Those hide where the frame is read.
    Probe,
    /// Compares the means of small cells, as `diagnose` does.
    Screenshot,
}

/// A group of mistakes that are tried together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tier {
    /// Large mistakes of a sampler. Every judge tries these first.
    Likely,
    /// Large mistakes in handing planes to a sampler. A test's own planes have none, so only a screenshot needs these.
    Upload,
    /// Wrong row pitches, of which there are hundreds.
    Pitch,
    /// Chroma planes that are looked for after a wrong number of rows. A screenshot measures a small offset directly,
    /// and needs these for one that leaves little of a plane in the picture.
    Offset,
    /// Small errors of real drivers. They are near the truth, so they are tried only when no other single fault fits.
    Slight,
    /// Mistakes that only a conversion written by hand can make.
    ByHand,
    /// What a shader does to a rightly converted colour. Only a screenshot needs these: the probe measures it directly.
    Output,
    /// Mistakes on the way to the display.
    Display,
}

type Variants = fn(Sampling) -> Vec<Variant>;

pub struct Entry {
    /// The fault in a sentence, for the report.
    pub meaning: &'static str,
    pub seen_by: &'static [Judge],
    /// The functions that list the fault's mistakes for a sampling, the likeliest first.
    pub(super) variants: &'static [(Tier, Variants)],
    /// What a driver with this fault does, for the title of a bug report.
    pub symptom: Option<&'static str>,
    /// What usually causes it in an application, for `diagnose`.
    pub causes: Option<&'static str>,
    /// How to mend a shader that has it, for `check`.
    pub advice: Option<&'static str>,
    /// Whether it changes one step alone, and so is tried in pairs with other such faults.
    pub(super) pairs: bool,
    /// Whether no shader does this on purpose, so that it is a failure and not a warning.
    pub is_never_meant: bool,
    /// Whether the picture has so little of the video left that a matrix of zeros or ones could give it.
    pub is_degenerate: bool,
    /// Whether the shader is a likelier cause than the host's set-up.
    pub is_often_the_shaders: bool,
}

/// Declares [`Fault`] and [`Fault::entry`]. A field that an entry leaves out is empty or false.
macro_rules! catalogue {
    ($($fault:ident = $($name:literal)|+ seen by [$($judge:ident),*] { $($field:ident: $value:expr,)+ })+) => {
        words! {
            /// What a wrong picture shows. Where two fit equally, the earlier is named.
            pub enum Fault as "fault" { $($fault = $($name)|+,)+ }
        }

        impl Fault {
            pub fn entry(self) -> &'static Entry {
                use Tier::*;
                const EMPTY: Entry = Entry {
                    meaning: "", seen_by: &[], variants: &[], symptom: None, causes: None, advice: None,
                    pairs: false, is_never_meant: false, is_degenerate: false, is_often_the_shaders: false,
                };
                match self {
                    $(Self::$fault => &Entry { seen_by: &[$(Judge::$judge),*], $($field: $value,)+ ..EMPTY },)+
                }
            }
        }
    };
}

catalogue! {
    NotWritten = "not-written" seen by [Render] {
        meaning: "Nothing was written to the target",
        symptom: Some("leaves the target unwritten"),
    }
    Black = "black" seen by [Render, Screenshot] {
        meaning: "The picture is black",
        symptom: Some("returns black"),
        causes: Some("protected video or an overlay plane, which screenshots leave out; an image that was never \
            written, or is in the wrong layout; a descriptor that is not bound"),
    }
    LumaOnly = "luma-only" seen by [Render, Probe, Screenshot] {
        meaning: "Only luma was sampled, so the picture is red or grey",
        variants: &[(Likely, luma_only)], is_often_the_shaders: true,
        symptom: Some("returns luma alone"),
        causes: Some("the shader's texture and sampler are separate variables; the sampler is not immutable, or it or \
            the image view lacks the conversion; only the first plane is bound"),
    }
    NoConversion = "no-conversion" seen by [Render, Probe, Screenshot] {
        meaning: "Cr, Y and Cb came back as they are, with no conversion to RGB",
        variants: &[(Likely, no_conversion)],
        symptom: Some("returns unconverted codes"),
        causes: Some("the conversion's model is an identity, as some Android buffers suggest; the shader was meant to \
            convert, and does not"),
    }
    ChromaSwapped = "chroma-swapped" seen by [Render, Probe, Screenshot] {
        meaning: "Cb and Cr have changed places",
        variants: &[(Likely, chroma_swapped)], pairs: true,
        symptom: Some("swaps Cb and Cr"),
        causes: Some("NV21 or YV12 is read as NV12 or I420, or the reverse; the conversion's swizzle exchanges R and B"),
    }
    ChromaZero = "chroma-zero" seen by [Render, Probe, Screenshot] {
        meaning: "Chroma was read as code 0, so the picture is green",
        variants: &[(Likely, chroma_zero)],
        symptom: Some("reads chroma as 0"),
        causes: Some("a chroma plane was never uploaded or bound; its offset is wrong; a copy used the first plane's \
            aspect alone"),
    }
    EmptyFrame = "empty-frame" seen by [Screenshot] {
        meaning: "The frame was never written, so the picture is flat green",
        variants: &[(Upload, empty_frame)],
        causes: Some("the decoder's image was never written, copied or imported; it is shown before the decoder or the \
            upload has finished; its contents were discarded by a change of layout from UNDEFINED"),
    }
    WrongMatrix = "wrong-matrix" seen by [Render, Probe, Screenshot] {
        meaning: "Another colour model's matrix was applied",
        variants: &[(Likely, wrong_matrix)], pairs: true,
        symptom: Some("applies the wrong matrix"),
        causes: Some("the matrix is fixed in the code, or guessed from the frame's size; the file's tag is wrong, or \
            was lost on its way to the sampler"),
    }
    WrongRange = "wrong-range" seen by [Render, Probe, Screenshot] {
        meaning: "Narrow and full range were confused",
        variants: &[(Likely, wrong_range), (Upload, stretched_codes), (ByHand, wrong_expansion), (Output, squeezed_output)], pairs: true,
        symptom: Some("applies the wrong range"),
        causes: Some("the range is fixed in the code; the file's tag is wrong, or was lost on its way to the sampler; \
            the driver's or the display's RGB output is set to limited range; two stages each expand it"),
    }
    WrongSiting = "wrong-siting" seen by [Render, Screenshot] {
        meaning: "Chroma was taken to lie at another position",
        variants: &[(Likely, wrong_siting)], pairs: true,
        symptom: Some("reads chroma from the wrong place"),
        causes: Some("xChromaOffset or yChromaOffset is not the stream's; planes are sampled by hand with the luma \
            plane's coordinates"),
    }
    WrongChromaFilter = "wrong-chroma-filter" seen by [Render, Screenshot] {
        meaning: "Chroma was reconstructed with the other filter",
        variants: &[(Likely, wrong_chroma_filter)], pairs: true,
        symptom: Some("reconstructs chroma with the wrong filter"),
        causes: Some("the conversion's chromaFilter is not the one that was meant, or the device cannot filter this format"),
    }
    BitShift = "bit-shift" seen by [Render, Probe, Screenshot] {
        meaning: "The codes were read from the wrong bits",
        variants: &[(Likely, bit_shift), (ByHand, scaled_codes)], pairs: true,
        symptom: Some("reads the wrong bits"),
        causes: Some("planar 10-bit codes, which lie in the low bits, are read as P010, which has them in the high \
            bits; or the reverse"),
    }
    ChannelOrder = "channel-order" seen by [Render, Probe, Screenshot] {
        meaning: "The channels are in another order",
        variants: &[(Likely, channel_order)], pairs: true, is_often_the_shaders: true,
        symptom: Some("returns its channels in the wrong order"),
        causes: Some("BGRA is taken for RGBA; a swizzle in the view or the shader; Vulkan's (Cr, Y, Cb) is taken for \
            OpenGL's (Y, Cb, Cr)"),
    }
    PlanePitch = "plane-pitch" seen by [Render, Screenshot] {
        meaning: "A plane was read with the wrong row pitch",
        variants: &[(Pitch, plane_pitch)],
        symptom: Some("uses the wrong row pitch"),
        causes: Some("the width is used in place of the decoder's stride; bufferRowLength or rowPitch is ignored, or \
            counted in bytes where texels are meant"),
    }
    Flipped = "flipped" seen by [Render, Screenshot] {
        meaning: "The picture is flipped",
        variants: &[(Likely, flipped)], pairs: true, is_often_the_shaders: true,
        symptom: Some("gives a flipped picture"),
        causes: Some("OpenGL's and Vulkan's y axes differ; a negative viewport height; a surface's transform is ignored"),
    }
    Unexplained = "unexplained" seen by [Render, Probe, Screenshot] {
        meaning: "The pixels are wrong, and no known mistake accounts for them", is_degenerate: true,
        causes: Some("another frame is shown; a filter, a night mode or a dimmed player covers the whole video; a fault \
            that has no model"),
    }
    OneChannel = "one-channel" seen by [Probe, Screenshot] {
        meaning: "The shader shows one channel alone",
        variants: &[(Output, one_channel)], is_degenerate: true, is_often_the_shaders: true,
        causes: Some("the shader takes a converted sample for one plane, and reads a single component of it"),
    }
    LostChannel = "lost-channel" seen by [Probe, Screenshot] {
        meaning: "The shader drops a channel",
        variants: &[(Output, lost_channel)], is_degenerate: true, is_often_the_shaders: true,
        causes: Some("the shader or a colour write mask leaves a component out; a target on the way has two channels"),
    }
    // In a screenshot this is the picture of `luma-only`, and gets that name.
    Grey = "grey" | "gray" seen by [Probe] { meaning: "The shader turns the picture grey", is_degenerate: true, }
    NearlyFlat = "nearly-flat" seen by [Probe] {
        meaning: "The shader's picture is nearly one flat colour", is_degenerate: true,
    }
    Undrawn = "undrawn" seen by [Probe] { meaning: "The shader leaves much of the target without the video", }
    PaddingRead = "padding-read" seen by [Probe, Screenshot] {
        meaning: "The padding outside the frame's visible part is shown",
        causes: Some("the decoder's crop is ignored, as when 1088 rows are shown for 1080; a linear filter reaches past \
            the last row or column; an odd size is rounded down for chroma; a copy leaves the last rows out"),
        advice: Some("the filter blends it in: clamp the coordinate to the centre of the last visible chroma sample"),
    }
    ConvertedTwice = "converted-twice" seen by [Probe, Screenshot] {
        meaning: "The shader converts a sample that the sampler has converted already",
        variants: &[(Output, converted_twice)], is_never_meant: true, is_often_the_shaders: true,
        causes: Some("a shader that converts by hand is given a sampler that converts, or a frame that is RGB already"),
        advice: Some("the sampler's conversion has made it RGB already. Take the shader's conversion out; or, if the \
            application gives it raw codes, tell `check` so with --stream MODEL,RANGE or --planes"),
    }
    NotANumber = "not-a-number" seen by [Probe] {
        meaning: "The shader writes NaN or infinity", is_never_meant: true,
        advice: Some("the usual cause is that a converted sample can be below 0 or above 1, where pow, log and sqrt are \
            undefined: clamp it first. A division by a sample meets 0 at black"),
    }
    // Found in a pipeline's statistics, where there is no picture to judge.
    NotConverted = "not-converted" seen by [] {
        meaning: "The pipeline was built without the conversion. Nothing was drawn",
        symptom: Some("is compiled without its conversion"),
    }
    PartialSiting = "partial-siting" seen by [Render] {
        meaning: "Chroma got only a part of its cosited offset",
        variants: &[(Slight, partial_siting)],
        symptom: Some("applies only a part of the cosited chroma offset"),
    }
    Saturated = "saturated" seen by [Render] {
        meaning: "Results stop at -1 and 1",
        variants: &[(Slight, saturated)], pairs: true,
        symptom: Some("clamps its result to [-1, 1]"),
    }
    WrongScale = "wrong-scale" seen by [Render] {
        meaning: "Codes were divided by a power of two, so white is not reached",
        variants: &[(Slight, wrong_scale)], pairs: true,
        symptom: Some("normalises codes by the wrong divisor"),
    }
    CoarseFilter = "coarse-filter" seen by [Render] {
        meaning: "The filter's weights are coarser than the device promises",
        variants: &[(Slight, coarse_filter)], pairs: true,
        symptom: Some("filters more coarsely than subTexelPrecisionBits allows"),
    }
    // The probe takes a curve to be meant, since it does not know the target's format.
    SrgbTwice = "srgb-twice" seen by [Screenshot] {
        meaning: "Colours were encoded as sRGB a second time, so the picture is washed out",
        variants: &[(Display, srgb_twice)],
        causes: Some("the swapchain or render target has an _SRGB format, and the shader writes the sample without \
            decoding it first"),
    }
    SrgbMissing = "srgb-missing" seen by [Screenshot] {
        meaning: "Colours were decoded to linear light and not encoded again, so the picture is dark",
        variants: &[(Display, srgb_missing)], is_often_the_shaders: true,
        causes: Some("the shader or an _SRGB texture decodes to linear light, and the swapchain has a _UNORM format"),
    }
    Misplaced = "misplaced" seen by [Probe] {
        meaning: "The shader shows mostly the frame's clamped edge, or only a line or a small corner of it",
        advice: Some("a sampler takes coordinates from 0 to 1, and not texels or clip space"),
    }
    Transparent = "transparent" seen by [Probe] {
        meaning: "The shader's alpha is always 0",
        advice: Some("the video is invisible wherever alpha is heeded, as under blending or a compositor"),
    }
    ChromaDisplaced = "chroma-displaced" seen by [Screenshot] {
        meaning: "Chroma lies beside its luma, further than any siting puts it",
        causes: Some("a crop or an offset is applied to luma alone, or to chroma without being halved; chroma is sampled \
            with coordinates that are scaled for another size; a plane's offset is wrong"),
    }
    PlaneOffset = "plane-offset" seen by [Screenshot] {
        meaning: "A chroma plane was read from the wrong place in memory",
        variants: &[(Offset, plane_offset)],
        causes: Some("the offset is worked out from the visible height and not the decoder's, or the reverse, as with \
            1080 and 1088; the planes are taken to follow each other, and the buffer's own offsets are ignored"),
    }
    PlaneLayout = "plane-layout" seen by [Screenshot] {
        meaning: "Planar chroma was read as interleaved, or the reverse",
        variants: &[(Upload, plane_layout)],
        causes: Some("the layout is fixed in the code, and the decoder gives another: software decoders give I420, and \
            hardware NV12; Android's YUV_420_888 is read without its pixel stride"),
    }
    SrgbPlanes = "srgb-planes" seen by [Screenshot] {
        meaning: "The planes went through the sRGB curve before the matrix",
        variants: &[(Upload, srgb_planes)],
        causes: Some("a plane's texture, view or render target has an _SRGB format, as an engine gives every texture in \
            its linear colour mode"),
    }
    Blended = "blended" seen by [Screenshot] {
        meaning: "The video is blended with what lies behind it",
        causes: Some("the shader's alpha is not 1 while blending is on, or the window is composited with its alpha; a \
            paused player dims its whole picture"),
    }
    NotToneMapped = "not-tone-mapped" seen by [Screenshot] {
        meaning: "PQ video is shown as if it were SDR, so the picture is grey and flat",
        causes: Some("the transfer's tag is ignored, or was lost on its way to the shader; the player has no tone \
            mapping; the picture is HDR, and the program that took the screenshot did not tag it so"),
    }
    WrongPrimaries = "wrong-primaries" seen by [Screenshot] {
        meaning: "HDR video's BT.2020 colours were not converted, so the picture is dull",
        causes: Some("the primaries' tag is ignored; a filter chain converts the transfer and not the primaries; HLG is \
            passed through as SDR"),
    }
}

impl Fault {
    /// Whether any small error of arithmetic, the shader's or the driver's, could give this picture.
    pub fn may_be_any_slip(self) -> bool {
        self == Self::Unexplained || self.entry().variants.iter().any(|(tier, _)| *tier == Tier::Slight)
    }

    pub fn meaning(self) -> &'static str {
        self.entry().meaning
    }
}
