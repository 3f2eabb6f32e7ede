//! What a stream says of its frames, read from FFmpeg's log. Not every FFmpeg comes with ffprobe.

use chromacheck_core::model::{ColourModel, Range, Siting, Transfer};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tags {
    pub coding: Coding,
    pub model: Option<ColourModel>,
    pub range: Option<Range>,
    pub siting: Option<[Siting; 2]>,
    /// The width of a texel over its height.
    pub texel_aspect: Option<f64>,
    pub transfer: Transfer,
    /// In nits: the mastering display's peak, and MaxCLL.
    pub mastering_peak: Option<f64>,
    pub brightest_content: Option<f64>,
}

/// What a stream's three channels hold.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Coding {
    /// Under the tagged model, or an unnamed one.
    #[default]
    Ycbcr,
    /// RGB, a palette or grey.
    Rgb,
    /// Under a matrix that Vulkan has no model for, with its name.
    OtherMatrix(&'static str),
    /// Dolby's IPT, reshaped frame by frame, with the Dolby Vision profile.
    DolbyVision(u32),
}

/// FFmpeg's names for the sitings that Vulkan has.
pub const SITINGS: [(&str, [Siting; 2]); 4] = [
    ("left", [Siting::Cosited, Siting::Midpoint]),
    ("center", [Siting::Midpoint; 2]),
    ("topleft", [Siting::Cosited; 2]),
    ("top", [Siting::Midpoint, Siting::Cosited]),
];

/// How the names of FFmpeg's other matrices begin, and their titles.
const OTHER_MATRICES: [(&str, &str); 9] = [
    ("fcc", "FCC"),
    ("smpte240m", "SMPTE 240M"),
    ("ycgco", "YCgCo"),
    ("bt2020c", "BT.2020 with constant luminance"),
    ("smpte2085", "SMPTE 2085"),
    ("chroma-derived", "one derived from its primaries"),
    ("ictcp", "ICtCp"),
    ("ipt", "IPT"),
    ("gbr", "the identity"),
];

/// The profiles whose base layer is IPT when it is compatible with nothing else.
const IPT_PROFILES: [u32; 3] = [5, 10, 20];

/// The log of a run whose first filter is `showinfo`.
pub(super) struct Log(pub String);

impl Log {
    /// The values of `key` that `showinfo` printed, frame by frame.
    pub fn of_frames<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        let lines = self.0.lines().filter(|line| line.starts_with("[Parsed_showinfo"));
        lines.flat_map(str::split_whitespace).filter_map(move |word| word.strip_prefix(key))
    }

    /// The number after `key`, in the first line that is about `topic` and has one.
    fn number(&self, topic: &str, key: &str) -> Option<f64> {
        self.0.lines().filter(|line| line.contains(topic)).find_map(|line| {
            let rest = line.split_once(key)?.1.trim_start();
            rest.split([',', ' ']).next()?.parse().ok()
        })
    }

    /// FFmpeg's name for the layout that the decoder gave.
    pub fn pixel_format(&self) -> &str {
        self.of_frames("fmt:").next().unwrap_or_default()
    }

    /// Of the first frame. `None` if there was none.
    pub fn tags(&self) -> Option<Tags> {
        let value = |key| self.of_frames(key).next();
        let (width, height) = value("sar:")?.split_once('/')?;
        Some(Tags {
            coding: self.coding(),
            model: value("color_space:").and_then(|name| name.parse().ok()),
            range: value("color_range:").and_then(|name| name.parse().ok()),
            siting: SITINGS.into_iter().find(|(name, _)| Some(*name) == value("cl:")).map(|(_, siting)| siting),
            texel_aspect: Some(width.parse::<f64>().ok()? / height.parse::<f64>().ok()?)
                .filter(|it| (0.25..=4.0).contains(it)),
            transfer: value("color_trc:").and_then(|name| name.parse().ok()).unwrap_or_default(),
            mastering_peak: self.number("has_luminance:1", "max_luminance="),
            brightest_content: self.number("MaxFALL=", "MaxCLL="),
        })
    }

    fn coding(&self) -> Coding {
        let dolby = |key| self.number("DOVI configuration record", key).map(|number| number as u32);
        let is_compatible = dolby("compatibility id:").is_some_and(|id| id != 0);
        let is_rgb = ["rgb", "bgr", "gbr", "pal", "gray", "mono", "xyz", "bayer"]
            .iter()
            .any(|part| self.pixel_format().contains(part))
            || self.pixel_format().starts_with("ya");
        let matrix = self.of_frames("color_space:").next().unwrap_or_default();
        match (dolby("profile:"), OTHER_MATRICES.iter().find(|(name, _)| matrix.starts_with(name))) {
            (Some(profile), _) if IPT_PROFILES.contains(&profile) && !is_compatible => Coding::DolbyVision(profile),
            _ if is_rgb => Coding::Rgb,
            (_, Some((_, title))) => Coding::OtherMatrix(title),
            _ => Coding::Ycbcr,
        }
    }
}
