//! Reads FFmpeg's log, since not every FFmpeg comes with ffprobe.

use chromacheck_core::model::{Siting, Size};
use chromacheck_still::CodePoints;

use super::tags::{Coding, SITINGS, Tags, Timing};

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

/// FFmpeg's names for the primaries and transfers that a screen may have, and their numbers in ITU-T H.273.
const PRIMARIES: [(&str, u8); 6] =
    [("bt709", 1), ("bt470bg", 5), ("smpte170m", 6), ("bt2020", 9), ("smpte431", 11), ("smpte432", 12)];
const TRANSFERS: [(&str, u8); 4] = [("linear", 8), ("iec61966-2-1", 13), ("smpte2084", 16), ("arib-std-b67", 18)];
const UNSPECIFIED: u8 = 2;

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
            is_interlaced: matches!(value("i:"), Some("T" | "B")),
            has_display_matrix: self.0.contains("atrix: rotation of"),
        })
    }

    /// From a verbose log, where it ends the brackets after the input's pixel format.
    pub fn stream_siting(&self) -> Option<[Siting; 2]> {
        let stream = self.0.lines().find(|line| line.contains("Stream #0:0") && line.contains("Video:"))?;
        let is_named = |name: &str| stream.split(['(', ' ']).any(|word| word.strip_suffix("),") == Some(name));
        SITINGS.into_iter().find(|(name, _)| is_named(name)).map(|(_, siting)| siting)
    }

    pub fn size(&self) -> Option<Size> {
        self.of_frames("s:").next()?.parse().ok()
    }

    /// The time of each frame. The number may follow its key after a space.
    pub fn times(&self) -> Vec<f64> {
        let lines = self.0.lines().filter(|line| line.starts_with("[Parsed_showinfo"));
        let times = lines.filter_map(|line| line.split_once("pts_time:")?.1.split_whitespace().next());
        times.map(|time| time.parse().unwrap_or(0.0)).collect()
    }

    pub fn timing(&self) -> Timing {
        let after = |key: &str| Some(self.0.split_once(key)?.1.split([',', '\n']).next()?.trim());
        let seconds =
            |clock: &str| clock.split(':').try_fold(0.0, |sum, it| Some(60.0 * sum + it.parse::<f64>().ok()?));
        let ratio = |(above, below): (&str, &str)| Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?);
        Timing {
            duration: after("[info]   Duration:").and_then(seconds),
            rate: after(", frame_rate:").and_then(|it| ratio(it.split_once('/')?)).filter(|it| it.is_normal()),
            seeks_roughly: matches!(after("Input #0,"), Some("mpegts" | "mpeg" | "mpegvideo")),
        }
    }

    /// Of the first frame, once it is RGB in full range.
    pub fn code_points(&self) -> CodePoints {
        let number = |key, names: &[(&str, u8)]| {
            let name = self.of_frames(key).next();
            names.iter().find(|it| Some(it.0) == name).map_or(UNSPECIFIED, |it| it.1)
        };
        let (primaries, transfer) = (number("color_primaries:", &PRIMARIES), number("color_trc:", &TRANSFERS));
        CodePoints { primaries, transfer, is_narrow: false }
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
