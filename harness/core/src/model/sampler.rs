//! The state of a YCbCr conversion and its sampler.

use serde::{Deserialize, Serialize};

use super::words::words;

words! {
    pub enum ColourModel as "model" {
        Bt601 = "bt601" | "601" | "rec601" | "smpte170m" | "bt470bg" | "ycbcr-601" | "VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_601",
        Bt709 = "bt709" | "709" | "rec709" | "ycbcr-709" | "VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_709",
        Bt2020 = "bt2020" | "2020" | "rec2020" | "bt2020nc" | "ycbcr-2020" | "VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_2020",
        YcbcrIdentity = "ycbcr-identity" | "VK_SAMPLER_YCBCR_MODEL_CONVERSION_YCBCR_IDENTITY",
        RgbIdentity = "rgb-identity" | "VK_SAMPLER_YCBCR_MODEL_CONVERSION_RGB_IDENTITY",
    }
}

impl ColourModel {
    /// The models that convert to RGB. The two identity models leave that to the shader.
    pub const WITH_MATRIX: [Self; 3] = [Self::Bt601, Self::Bt709, Self::Bt2020];

    pub fn has_matrix(self) -> bool {
        Self::WITH_MATRIX.contains(&self)
    }

    /// Its name in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::Bt601 => "BT.601",
            Self::Bt709 => "BT.709",
            Self::Bt2020 => "BT.2020",
            Self::YcbcrIdentity => "YCbCr identity",
            Self::RgbIdentity => "RGB identity",
        }
    }
}

words! {
    pub enum Range as "range" {
        Narrow = "narrow" | "limited" | "tv" | "mpeg" | "studio" | "itu-narrow" | "VK_SAMPLER_YCBCR_RANGE_ITU_NARROW",
        Full = "full" | "pc" | "jpeg" | "itu-full" | "VK_SAMPLER_YCBCR_RANGE_ITU_FULL",
    }
}

words! {
    /// The kind of curve that relates a video's R'G'B' to light. No sampler applies it.
    #[derive(Default)]
    pub enum Transfer as "transfer" {
        #[default]
        Sdr = "sdr",
        Pq = "pq" | "smpte2084" | "st2084",
        Hlg = "hlg" | "arib-std-b67",
    }
}

words! {
    pub enum Siting as "siting" {
        Cosited = "cosited" | "cosited-even" | "VK_CHROMA_LOCATION_COSITED_EVEN",
        Midpoint = "midpoint" | "VK_CHROMA_LOCATION_MIDPOINT",
    }
}

words! {
    pub enum Filter as "filter" {
        Nearest = "nearest" | "point" | "VK_FILTER_NEAREST",
        Linear = "linear" | "bilinear" | "VK_FILTER_LINEAR",
    }
}

words! {
    #[derive(Default)]
    pub enum AddressMode as "address mode" {
        #[default]
        ClampToEdge = "clamp-to-edge" | "clamp" | "VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE",
        Repeat = "repeat" | "wrap" | "VK_SAMPLER_ADDRESS_MODE_REPEAT",
        MirroredRepeat = "mirrored-repeat" | "mirror" | "VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT",
        ClampToBorder = "clamp-to-border" | "border" | "VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER",
    }
}

/// The true model and range of a frame whose sampler does not convert it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, serde::Deserialize)]
pub struct Stream {
    pub model: ColourModel,
    pub range: Range,
}

impl Stream {
    pub fn new(model: ColourModel, range: Range) -> Result<Self, String> {
        let stream = model.has_matrix().then_some(Self { model, range });
        stream.ok_or(format!("a stream's model is bt601, bt709 or bt2020, and not {model}"))
    }

    /// The state of the sampler that would convert this stream.
    pub fn converted_by(self, sampler: SamplerState) -> SamplerState {
        SamplerState { model: self.model, range: self.range, ..sampler }
    }
}

impl std::str::FromStr for Stream {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let (model, range) = typed.split_once(',').ok_or("write MODEL,RANGE, as in bt601,full")?;
        Self::new(model.trim().parse()?, range.trim().parse()?)
    }
}

/// A conversion and the sampler that carries it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SamplerState {
    pub model: ColourModel,
    pub range: Range,
    /// The chroma location along x, then y.
    pub siting: [Siting; 2],
    /// Both the minification and the magnification filter.
    pub filter: Filter,
    pub chroma_filter: Filter,
    pub force_explicit: bool,
    /// The conversion's swizzle exchanges R and B, which is how NV21 and YV12 are read.
    pub swap_chroma: bool,
    #[serde(default)]
    pub misuse: SamplerMisuse,
}

/// State that Vulkan forbids with a conversion, and that applications set. The reference takes no notice of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SamplerMisuse {
    pub address_mode: AddressMode,
    /// `maxAnisotropy`, or 0 for none.
    pub anisotropy: u8,
    /// This and the next two are for the view's conversion alone.
    pub view_model: Option<ColourModel>,
    pub view_range: Option<Range>,
    pub view_siting: Option<[Siting; 2]>,
}

impl SamplerState {
    /// The state of the view's conversion, which should be the sampler's.
    pub fn of_view(self) -> Self {
        let SamplerMisuse { view_model, view_range, view_siting, .. } = self.misuse;
        let (model, range) = (view_model.unwrap_or(self.model), view_range.unwrap_or(self.range));
        Self { model, range, siting: view_siting.unwrap_or(self.siting), ..self }
    }
}

impl Default for SamplerState {
    fn default() -> Self {
        Self {
            model: ColourModel::Bt709,
            range: Range::Narrow,
            siting: [Siting::Cosited; 2],
            filter: Filter::Linear,
            chroma_filter: Filter::Linear,
            force_explicit: false,
            swap_chroma: false,
            misuse: SamplerMisuse::default(),
        }
    }
}
