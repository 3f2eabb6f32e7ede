//! What a picture's tags say that its samples mean, and the ways in which it may then be read.

use anyhow::{Context, Result, ensure};
use moxcms::{
    Chromaticity, CicpColorPrimaries, CicpProfile, ColorPrimaries, ColorProfile, DataColorSpace, MatrixCoefficients,
    TransferCharacteristics as Curve, curve_from_gamma,
};

use chromacheck_core::model::Transfer;

/// The light of a middle level lies between these for any display, from gamma 2.9 to gamma 1.9.
const DISPLAYS_MIDDLE: std::ops::Range<f32> = 0.134..0.268;
/// A profile whose curve and primaries are this near sRGB's moves no level by much more than one.
const NEAR_SRGB: f64 = 0.002;

/// ITU-T H.273's numbers, as in a PNG file's cICP chunk.
#[derive(Clone, Copy, Debug)]
pub struct CodePoints {
    pub primaries: u8,
    pub transfer: u8,
    pub is_narrow: bool,
}

/// The default is sRGB.
#[derive(Clone, Default)]
pub struct Encoding {
    /// What says so, as it is named in a sentence.
    pub source: &'static str,
    pub transfer: Transfer,
    pub(crate) is_narrow: bool,
    /// `None` for sRGB.
    pub(crate) profile: Option<Box<ColorProfile>>,
    /// Whether the tag may merely repeat a video's own, as those of FFmpeg's frame grabs do.
    is_a_videos: bool,
}

/// One way to take a picture's samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// As they are, in full range.
    Stored,
    /// Converted to sRGB.
    Converted,
    /// As an HDR signal, with BT.2020's primaries.
    Signal,
    /// As an HDR desktop on which sRGB's white has this many nits.
    Desktop { white: f32, rendering: Rendering },
}

/// What HLG's system gamma acts on. BT.2100 says luminance, and many converters take each channel by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rendering {
    Luminance,
    EachChannel,
}

impl Encoding {
    /// In the order of PNG's third edition: cICP, iCCP, sRGB, and then cHRM with gAMA.
    pub(crate) fn of_png(info: &png::Info) -> Result<Self> {
        if let Some(chunk) = info.coding_independent_code_points {
            let (primaries, transfer) = (chunk.color_primaries, chunk.transfer_function);
            let points = CodePoints { primaries, transfer, is_narrow: !chunk.is_video_full_range_image };
            return Self::of_code_points(points, "its cICP chunk");
        }
        if let Some(profile) = &info.icc_profile {
            return Self::of_profile(profile);
        }
        if info.srgb.is_some() {
            return Ok(Self::default());
        }
        let mut profile = ColorProfile::new_srgb();
        if let Some(chunk) = info.chrm_chunk {
            let [white, red, green, blue] = [chunk.white, chunk.red, chunk.green, chunk.blue]
                .map(|(x, y)| Chromaticity { x: x.into_value(), y: y.into_value() });
            profile.update_rgb_colorimetry(white.to_xyyb(), ColorPrimaries { red, green, blue });
        }
        if let Some(gamma) = info.gama_chunk.map(|it| it.into_value()).filter(|gamma| *gamma > 0.0) {
            let curve = Some(curve_from_gamma(gamma.recip()));
            (profile.red_trc, profile.green_trc, profile.blue_trc) = (curve.clone(), curve.clone(), curve);
        }
        profile.cicp = None;
        Ok(Self { is_a_videos: true, ..Self::of(profile, "its gAMA or cHRM chunk")? })
    }

    pub fn of_code_points(points: CodePoints, source: &'static str) -> Result<Self> {
        let unknown =
            || format!("{source} names the primaries {} and the transfer {}", points.primaries, points.transfer);
        let unknown = || format!("{}, and one of those is not known", unknown());
        let curve = Curve::try_from(points.transfer).ok().with_context(unknown)?;
        let is_hdr = matches!(curve, Curve::Smpte2084 | Curve::Hlg);
        let color_primaries = match CicpColorPrimaries::try_from(points.primaries).ok().with_context(unknown)? {
            CicpColorPrimaries::Reserved | CicpColorPrimaries::Unspecified if is_hdr => CicpColorPrimaries::Bt2020,
            CicpColorPrimaries::Reserved | CicpColorPrimaries::Unspecified => CicpColorPrimaries::Bt709,
            named => named,
        };
        let transfer_characteristics =
            if matches!(curve, Curve::Reserved | Curve::Unspecified) { Curve::Srgb } else { curve };
        let profile = ColorProfile::new_from_cicp(CicpProfile {
            color_primaries,
            transfer_characteristics,
            matrix_coefficients: MatrixCoefficients::Identity,
            full_range: true,
        });
        Ok(Self { is_narrow: points.is_narrow, is_a_videos: curve != Curve::Srgb, ..Self::of(profile, source)? })
    }

    /// PQ or HLG, with BT.2020's primaries and in full range.
    pub fn of_hdr_signal(transfer: Transfer, source: &'static str) -> Result<Self> {
        let curve = if transfer == Transfer::Pq { Curve::Smpte2084 } else { Curve::Hlg };
        let primaries = CicpColorPrimaries::Bt2020 as u8;
        Self::of_code_points(CodePoints { primaries, transfer: curve as u8, is_narrow: false }, source)
    }

    pub(crate) fn of_profile(bytes: &[u8]) -> Result<Self> {
        let mut profile = ColorProfile::new_from_slice(bytes).context("its ICC profile is damaged")?;
        if profile.color_space == DataColorSpace::Gray {
            let curve = profile.gray_trc;
            profile = ColorProfile::new_srgb();
            (profile.red_trc, profile.green_trc, profile.blue_trc) = (curve.clone(), curve.clone(), curve);
            profile.cicp = None;
        }
        ensure!(profile.color_space == DataColorSpace::Rgb, "its ICC profile is for print, and not for a screen");
        // An HDR profile's own curves and tables map its tones, so its code points are taken in their place.
        match profile.cicp.filter(|it| matches!(it.transfer_characteristics, Curve::Smpte2084 | Curve::Hlg)) {
            Some(cicp) => {
                let (primaries, transfer) = (cicp.color_primaries as u8, cicp.transfer_characteristics as u8);
                Self::of_code_points(CodePoints { primaries, transfer, is_narrow: false }, "its ICC profile")
            }
            None => Self::of(profile, "its ICC profile"),
        }
    }

    fn of(profile: ColorProfile, source: &'static str) -> Result<Self> {
        let transfer = match profile.cicp.map(|it| it.transfer_characteristics) {
            Some(Curve::Smpte2084) => Transfer::Pq,
            Some(Curve::Hlg) => Transfer::Hlg,
            _ => Transfer::Sdr,
        };
        let matrix = profile.transform_matrix(&ColorProfile::new_srgb()).v;
        ensure!(matrix.as_flattened().iter().all(|it| it.is_finite()), "{source} has impossible primaries");
        let has_its_primaries = (0..9).all(|at| (matrix[at / 3][at % 3] - f64::from(at % 4 == 0)).abs() < NEAR_SRGB);
        let has_its_curve = [0.1, 0.5].into_iter().all(|level| {
            light_of(&profile, level)
                .is_some_and(|it| (f64::from(it) - Curve::Srgb.linearize(level.into())).abs() < NEAR_SRGB)
        });
        let profile = (!has_its_primaries || !has_its_curve).then(|| Box::new(profile));
        Ok(Self { source, transfer, profile, ..Self::default() })
    }

    /// The ways to read an SDR picture, the likeliest first.
    ///
    /// A system tags a screenshot with its display's profile whether or not the player managed colour, and FFmpeg tags
    /// a frame with the video's own curve and primaries. So a tag that a display or a video could have leaves it open
    /// that the stored levels are the player's.
    pub fn readings(&self) -> Vec<Reading> {
        let Some(profile) = &self.profile else { return vec![Reading::Stored] };
        match light_of(profile, 0.5).is_some_and(|light| DISPLAYS_MIDDLE.contains(&light)) {
            true if self.is_a_videos => vec![Reading::Stored, Reading::Converted],
            true => vec![Reading::Converted, Reading::Stored],
            false => vec![Reading::Converted],
        }
    }
}

/// `None` for a profile that has tables and no curves.
fn light_of(profile: &ColorProfile, level: f32) -> Option<f32> {
    Some(profile.green_trc.as_ref()?.make_linear_evaluator().ok()?.evaluate_value(level))
}
